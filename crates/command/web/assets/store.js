// What the page shows, and which changes are a step in the browser's history.
//
// The state is plain data, never changed in place. Each entry of the history holds a copy, so Reload,
// Back and Forward bring a view back whole. No entry is the only copy of any work: see keeping.js.

import { enterEntry, pushEntry, replaceEntry } from "./history.js";
import { BLANK_QUESTION, BLANK_TABLE, writeLink } from "./link.js";

/** @type {Readonly<PageState>} */
export let state = {
  view: "play",
  answered: 0,
  editing: false,
  table: BLANK_TABLE,
  question: BLANK_QUESTION,
  hints: false,
  reveal: true,
  typing: false,
};

/** @type {(() => void)[]} */
const watchers = [];

/** The match on the board. The tour has its own, so that it leaves the other alone. */
export function activeMatch({ view, play, tour } = state) {
  return view === "tour" ? tour : play;
}

/**
 * Calls `draw` whenever one of the values that `select` lists is no longer the same.
 * @param {() => unknown[]} select
 * @param {() => void} draw
 */
export function watch(select, draw) {
  /** @type {unknown[] | undefined} */
  let seen;
  watchers.push(() => {
    const [before, now] = [seen, select()];
    seen = now;
    if (now.some((value, at) => !before || value !== before[at])) draw();
  });
}

/** @param {Partial<PageState>} changes */
export function update(changes) {
  const next = { ...state, ...changes };
  become(next, needsEntry(state, next) ? pushEntry : replaceEntry);
}

/**
 * An update by a link, for which the browser has made a new entry already.
 * @param {Partial<PageState>} changes
 */
export function arrive(changes) {
  become({ ...state, ...changes }, replaceEntry);
}

/**
 * The browser has gone to another entry, or link. That takes back no move of a game that goes on.
 * @returns {boolean} Whether that entry had a state.
 */
export function restore() {
  const entry = enterEntry();
  if (!entry) return false;
  const { play, table, question, answer, tour, answered } = state;
  const next = {
    ...entry,
    ...(continues(entry.play, play) && { play, table, question, answer }),
    ...(continues(entry.tour, tour) && { tour, answered }),
    editing: false,
  };
  become(next, replaceEntry);
  return true;
}

/** @param {Ply | undefined} preview Where the move in the making would lead. It is not kept. */
export function setPreview(preview) {
  state = { ...state, preview };
  notify();
}

/**
 * The link to a step of a match, in this view. Explore shows the editor's rules, readable or not.
 * @param {Match} match
 * @param {number} index
 * @param {View} view
 */
export function linkTo({ spec, steps, seating }, index, view) {
  const first = (seating.first + index) % 2;
  const isUnread = view === "explore" && state.text !== undefined;
  return writeLink({
    ...state,
    view,
    game: isUnread ? { rules: state.text, misere: spec.misere } : spec,
    position: isUnread ? state.linked : steps[index]?.position,
    seating: { ...seating, first },
  });
}

export function address() {
  const match = activeMatch();
  return match ? linkTo(match, match.cursor, state.view) : "";
}

/**
 * @param {PageState} next
 * @param {(state: PageState, address: string) => void} write
 */
function become(next, write) {
  state = activeMatch(next) === activeMatch(state) ? next : { ...next, preview: undefined };
  write({ ...state, preview: undefined }, address());
  notify();
}

function notify() {
  for (const watcher of watchers) watcher();
}

/**
 * @param {PageState} old
 * @param {PageState} next
 */
function needsEntry(old, next) {
  if (!activeMatch(old)) return false;
  if (old.view !== next.view) return true;
  // A spell of typing in the rules is one entry, however many games it passes through.
  if (next.editing && !old.editing) return true;
  if (old.text !== undefined && old.text === next.play?.spec.rules) return false;
  return /** @type {const} */ (["play", "tour"]).some(
    (place) => old[place] && !continues(old[place], next[place]),
  );
}

/**
 * Whether it is the same match, and still has all the steps that it had.
 * @param {Match | undefined} old
 * @param {Match | undefined} next
 */
function continues(old, next) {
  return old && old.id === next?.id && startsWith(next.steps, old.steps);
}

/**
 * @param {unknown[]} whole
 * @param {unknown[]} beginning
 */
export function startsWith(whole, beginning) {
  return beginning.every(
    (item, at) => item === whole[at] || JSON.stringify(item) === JSON.stringify(whole[at]),
  );
}
