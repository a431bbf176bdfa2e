// How to make a move, in words that fit the position on the board.

import { MAX_STONES } from "./board.js";
import { isTouched } from "./dom.js";

/**
 * @param {Splitting} splits
 * @param {Offer} offer
 */
function pointing(splits, { takes, several, amounts }) {
  const point = isTouched.matches ? "Touch" : "Click";
  const stone = several
    ? `${point} a stone in each heap to take from, then play the move.`
    : `${point} a stone to choose, and again to play.`;
  if (splits.parts < 2) return [stone, !isTouched.matches && "Or use the arrow keys and Enter."];
  const pins = amounts === "1" ? "the stone to take" : "neighbouring stones to take them";
  const taking = splits.taking ? `${point} ${pins}.` : takes && stone;
  return [
    taking,
    splits.whole && `${taking ? "Or split" : "Split"} a heap: ${point.toLowerCase()} a gap.`,
  ];
}

/**
 * @param {Game} game
 * @param {import("./draft.js").Draft} draft
 * @param {boolean} hasFields Whether heaps with stones have a field too.
 */
export function instructions({ splits }, { spend, step: { position, offer } }, hasFields) {
  if (spend) return `Choose all that your ${spend} move changes, then play it.`;
  const sizes = position.heaps.map(Number);
  const hasStones = sizes.some((size) => size > 0 && size <= MAX_STONES);
  const types = hasFields || !hasStones || sizes.some((size) => size > MAX_STONES);
  const typing = `${hasStones ? "Or type" : "Type"} what to leave in ${offer.several ? "each" : "a"} heap`;
  const sentences = [
    offer.amounts && `Take ${offer.amounts}.`,
    ...(hasStones ? pointing(splits, offer) : []),
    types && `${typing}${splits.parts > 1 ? ", or its parts, as in 2 + 3" : ""}.`,
  ];
  return sentences.filter(Boolean).join(" ");
}
