// The list of moves, and the review of where the game turned.

import { bringIntoView, button, el, fill, find, keepingFocus } from "./dom.js";
import { about, board, changeMatch, goTo, isComputers, nameOf, seat } from "./match.js";
import { focusBoard } from "./play.js";
import { activeMatch, state, watch } from "./store.js";
import { Work } from "./work.js";

const reviewButton = find("button", "review");
const reviewing = new Work(find("div", "review-work"), { solves: true });
const turning = find("p", "turning");
const list = find("ol", "moves");

/** @type {Mistake[]} */
let mistakes = [];

/**
 * Advice is only for people.
 * @param {Match} match
 * @param {Mistake} mistake
 */
function blame(match, { turn, better }) {
  if (isComputers(match, turn)) return "The computer gave up a win.";
  return `${nameOf(match, seat(match, turn))} gave up a win. Better: ${better}.`;
}

/**
 * @param {Match} match
 * @param {Ply} step
 * @param {number} index
 */
function entry(match, { move, position }, index) {
  const mistake = mistakes.find(({ turn }) => turn === index - 1);
  const label = el(
    "span",
    { class: "entry" },
    el("span", { class: "quiet" }, move ? `${index}.` : ""),
    el("span", {}, move ? `${nameOf(match, seat(match, index - 1))}: ${move.text}` : "Start"),
    el("span", { class: "quiet sizes" }, position.heaps.join(" ")),
  );
  const attributes = {
    "aria-current": String(index === match.cursor),
    class: index > match.cursor ? "undone" : "",
  };
  const note = mistake && el("p", { class: "loses small" }, `✕ ${blame(match, mistake)}`);
  return el(
    "li",
    {},
    button(label, () => goTo(index), attributes),
    note,
  );
}

function drawMoves() {
  const match = activeMatch();
  if (!match) return;
  keepingFocus(
    list,
    () => fill(list, ...match.steps.map((step, index) => entry(match, step, index))),
    () => list.children[match.cursor]?.querySelector("button")?.focus(),
  );
}

/**
 * @param {Match} match
 * @param {Mistake[]} found
 */
function showReview(match, found) {
  mistakes = found;
  const last = found.at(-1);
  if (!last) fill(turning, "The game never turned: none of these moves gave up a win.");
  else
    fill(
      turning,
      `The game turned at move ${last.turn + 1}. ${blame(match, last)} `,
      !isComputers(match, last.turn) && button("Go back there", () => goTo(last.turn)),
    );
  drawMoves();
  if (document.activeElement === reviewButton) bringIntoView(turning);
}

/** A review holds until the steps change. The tour has its own way to comment. */
function review() {
  mistakes = [];
  reviewing.stop();
  keepingFocus(turning, () => fill(turning), focusBoard);
  const match = state.view === "tour" ? undefined : state.play;
  reviewButton.hidden = !match;
  reviewButton.ariaDisabled = String(!match?.steps[1]);
  if (!match?.steps[1] || !(match.review || match.steps.at(-1)?.result)) return;
  const positions = match.steps.map((step) => step.position);
  reviewing.run("review", { ...about(match), positions }, (found) => showReview(match, found));
}

export function startMoves() {
  watch(() => [activeMatch()?.steps, activeMatch()?.review, activeMatch()?.seating], review);
  watch(board, drawMoves);
  reviewButton.addEventListener("click", () => changeMatch({ review: true }));
}
