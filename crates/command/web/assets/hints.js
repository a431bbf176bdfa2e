// The list of moves that win and that lose.

import { button, capital, counted, el, fill, find, keepingFocus } from "./dom.js";
import { about, awaitsPerson, board, play, present } from "./match.js";
import { focusBoard, object, showHints } from "./play.js";
import { activeMatch, state, update, watch } from "./store.js";
import { Work } from "./work.js";

const MAX_LISTED = 60;

const toggle = find("button", "hints");
const list = find("div", "hint-list");
const hinting = new Work(find("div", "hint-work"), { solves: true });

/**
 * @param {Hints} found
 * @param {boolean} wins
 */
function group({ moves, complete }, wins) {
  const group = moves.filter((hint) => hint.wins === wins).map((hint) => hint.move);
  if (group.length === 0) return complete && wins && el("p", {}, "No move wins against best play.");
  const kind = wins ? "wins" : "loses";
  const count = counted(group.length, wins ? "winning move" : "losing move");
  const heading = `${wins ? "✓" : "✕"} ${complete ? "" : "at least "}${count}`;
  const choices = group
    .slice(0, MAX_LISTED)
    .map((move) => button(capital(move.text), () => play(move, object), { class: kind }));
  const rest = group.length > MAX_LISTED && el("span", { class: "quiet" }, "and more");
  return el(
    "details",
    wins ? { open: "" } : {},
    el("summary", {}, el("span", { class: kind }, heading)),
    el("div", { class: "row" }, ...choices, rest),
  );
}

function ask() {
  hinting.stop();
  toggle.ariaPressed = String(state.hints);
  keepingFocus(list, () => fill(list), focusBoard);
  showHints(undefined);
  const match = activeMatch();
  const position = state.hints && match && awaitsPerson(match) && present(match)?.position;
  if (!position) return;
  hinting.run("hints", { ...about(match), position }, (found) => {
    fill(list, group(found, true), group(found, false));
    showHints(found);
  });
}

export function startHints() {
  watch(() => [...board(), state.hints], ask);
  toggle.addEventListener("click", () => update({ hints: !state.hints }));
}
