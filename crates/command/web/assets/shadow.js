// Beside the board: who wins, the shadow game, and its binary table. It follows the move in the making.

import { MAX_STONES, stonesGone } from "./board.js";
import { counted, el, fill, find, isNarrow, times, withCode } from "./dom.js";
import { about, board, nameOf, offerToGuess, present, seat } from "./match.js";
import { activeMatch, state, update, watch } from "./store.js";
import { binaryTable, explanationPart, groupTable } from "./tables.js";
import { notation } from "./tour.js";
import { Work } from "./work.js";

const panel = find("div", "insight");
const binary = find("div", "binary");
const reveal = find("input", "reveal");
const explaining = new Work(find("div", "insight-work"), { solves: true, escape: offerToGuess });

/** @type {WeakMap<Ply, Explanation>} */
const explained = new WeakMap();

/**
 * @param {number} heap
 * @param {string} size
 * @param {number} shift
 * @param {number} gone
 */
function shadowHeap(heap, size, shift, gone) {
  const [extra, hidden] = [Math.max(shift, 0), Math.max(-shift, 0)];
  /**
   * @param {number} count
   * @param {string} kind
   */
  const stones = (count, kind) => times(count, () => el("span", { class: kind }));
  const isSmall = Number(size) + hidden + gone <= MAX_STONES + 1;
  const drawn = isSmall && [
    ...stones(hidden, "stone concealed"),
    ...stones(extra, "stone extra"),
    ...stones(Number(size) - extra, "stone"),
    ...stones(gone, "ghost"),
  ];
  return el(
    "div",
    {
      class: "heap",
      role: "img",
      "aria-label": `Shadow heap ${heap + 1}: ${counted(size, "stone")}`,
    },
    el("span", { class: drawn ? "count" : "number" }, size),
    drawn && el("div", { class: "stones" }, ...drawn),
  );
}

/** @param {number[]} shifts */
function shadowKey(shifts) {
  /**
   * @param {string} kind
   * @param {string} meaning
   */
  const item = (kind, meaning) =>
    el("p", { class: "key small" }, el("span", { class: kind }), meaning);
  return [
    shifts.some((shift) => shift < 0) &&
      item("stone concealed", "Hidden: on the board, but not in the shadow."),
    shifts.some((shift) => shift > 0) &&
      item("stone extra", "Extra: only in the shadow. Nobody may take it."),
  ];
}

/**
 * @param {Shadow | null} shadow
 * @param {Shadow | null | undefined} earlier The shadow before the move.
 * @param {number[]} gone
 */
function shadowGame(shadow, earlier, gone) {
  const heading = el("h3", {}, "The shadow game");
  if (!shadow?.shifts.some(Boolean)) {
    const lost = !shadow && earlier?.shifts.some(Boolean);
    return lost ? [heading, el("p", {}, "The shadow cannot mirror this move.")] : [];
  }
  const mirrors = String(earlier?.shifts) === String(shadow.shifts);
  const changes = shadow.heaps.flatMap((size, heap) =>
    mirrors && earlier?.heaps[heap] !== size
      ? `heap ${heap + 1} goes from ${earlier?.heaps[heap]} to ${size}`
      : [],
  );
  const heaps = shadow.heaps.map((size, heap) =>
    shadowHeap(heap, size, shadow.shifts[heap] ?? 0, mirrors ? (gone[heap] ?? 0) : 0),
  );
  const mirrored = `Mirrored move: shadow ${changes.join(" and ")}.`;
  return [
    heading,
    el("p", { class: "quiet small" }, "Plain Nim, with the same winner as the real game."),
    el("div", { class: "shadow-heaps" }, ...heaps),
    ...shadowKey(shadow.shifts),
    changes.length > 0 && el("p", { class: "key small" }, el("span", { class: "ghost" }), mirrored),
  ];
}

/**
 * @param {Match} match
 * @param {Explanation} explanation
 */
function verdict(match, { outcome }) {
  if (state.preview)
    return outcome === "loss"
      ? "✓ After this move you can win."
      : "✕ After this move your opponent can win.";
  if (present(match)?.result) return "The game is over.";
  const winner = nameOf(match, outcome === "win" ? seat(match) : 1 - seat(match));
  return `With best play, ${winner === "You" ? "you win" : `${winner.replace("Computer", "the computer")} wins`}.`;
}

/** @param {Binary} table */
function inBinary(table) {
  const isEven = table.total.number === "0";
  if (notation() === "groups") {
    const reading = isEven ? "Every group has a partner." : "A marked column has a group too many.";
    return [
      el("h3", {}, "In groups"),
      groupTable(table),
      el("p", { class: "quiet small" }, reading),
    ];
  }
  const reading = isEven
    ? "Every column is even: the xor is 0."
    : "A column with an odd number of ones puts a 1 in the xor.";
  return [
    el("h3", {}, "In binary"),
    binaryTable(table, state.hints && !state.preview),
    el("p", { class: "quiet small" }, reading),
  ];
}

/**
 * @param {Match} match
 * @param {Ply} step
 * @param {Explanation} explanation
 */
function draw(match, step, explanation) {
  const { parts, shadow, outcome, method } = explanation;
  const before = state.preview ? present(match) : match.steps[match.cursor - 1];
  const line = find("p", "verdict");
  line.textContent = verdict(match, explanation);
  line.className = state.preview ? { loss: "wins", win: "loses" }[outcome] : "";
  fill(
    find("div", "shadow"),
    ...shadowGame(shadow, before && explained.get(before)?.shadow, stonesGone(before, step)),
  );
  const table = parts.find((part) => part.kind === "binary");
  fill(binary, ...(table && notation() !== "none" ? inBinary(table) : []));
  find("details", "why").hidden = notation() !== "binary";
  fill(
    find("div", "reasoning"),
    ...parts.map(explanationPart),
    el("p", { class: "quiet small" }, ...withCode(`Known by ${method}.`)),
  );
  for (const part of [panel, binary]) part.classList.remove("stale");
}

function follow() {
  const match = activeMatch();
  const step = state.preview ?? (match && present(match));
  explaining.stop();
  reveal.checked = state.reveal;
  panel.hidden = binary.hidden = !step || !state.reveal;
  if (!match || !step || panel.hidden || state.view === "explore") return;
  const known = explained.get(step);
  if (known) return draw(match, step, known);
  for (const part of [panel, binary]) part.classList.add("stale");
  explaining.run("explain", { ...about(match), position: step.position }, (explanation) => {
    explained.set(step, explanation);
    draw(match, step, explanation);
  });
}

/** The tour asks to watch the table while choosing stones, so on a phone it stands under them. */
function placeTable() {
  if (isNarrow.matches && state.view === "tour") find("form", "move").after(binary);
  else find("div", "shadow").after(binary);
}

export function startShadow() {
  watch(() => [...board(), state.preview, state.hints, state.reveal, state.view], follow);
  watch(() => [state.view], placeTable);
  isNarrow.addEventListener("change", placeTable);
  reveal.addEventListener("change", () => update({ reveal: reveal.checked }));
}
