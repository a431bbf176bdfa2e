// All that a person has done on the page, and its history.
//
// The state is plain data, never changed in place. Each entry of the browser's history holds a
// copy, so Reload, Back and Forward bring everything back. A change that would overwrite something
// gets a new entry; that is decided here, and no button has to think of it.

import { BLANK_QUESTION, BLANK_TABLE, writeLink } from "./link.js";

/** Raise it when `PageState` changes: an entry in another format is opened by its address. */
const FORMAT = 1;
/** Safari throws on the 101st write to the history in ten seconds; these two stay below that. */
const WRITE_GAP_MS = 150;
const WRITES_AT_ONCE = 25;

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
let nextWrite = -Infinity;
/** The timer of a write that had to wait, or 0. */
let waiting = 0;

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
  const next = changed(changes);
  if (!needsEntry(state, next)) return keep(next);
  if (waiting) write("replaceState");
  state = next;
  write("pushState");
  notify();
}

/**
 * An update by a link, for which the browser has made a new entry already.
 * @param {Partial<PageState>} changes
 */
export function arrive(changes) {
  keep(changed(changes));
}

/**
 * The browser has gone to another entry, or link.
 * @returns {boolean} Whether that entry had a state.
 */
export function restore() {
  clearTimeout(waiting);
  waiting = 0;
  if (history.state?.format !== FORMAT) return false;
  /** @type {PageState} */
  const restored = history.state.state;
  // The next new entry drops those ahead of it, which may hold the only copy of some work.
  const aside = state.play && lacksWork(restored, state) && { play: state.play, text: state.text };
  keep(aside ? { ...restored, aside } : restored);
  return true;
}

/** @param {Step | undefined} preview Where the move in the making would lead. It is not kept. */
export function setPreview(preview) {
  state = { ...state, preview };
  notify();
}

export function address() {
  const match = activeMatch();
  if (!match) return "";
  const { spec, steps, cursor, seating } = match;
  const first = (seating.first + cursor) % 2;
  const position = steps[cursor]?.position;
  return writeLink({ ...state, game: spec, position, seating: { ...seating, first } });
}

/** @param {Partial<PageState>} changes */
function changed(changes) {
  const next = { ...state, ...changes };
  if (changes.play) next.editing = changes.editing ?? false;
  if (state.play && displacesWork(state, next))
    next.aside = { play: state.play, text: next.editing ? undefined : state.text };
  if (activeMatch(next) !== activeMatch(state)) next.preview = undefined;
  return next;
}

/** @param {PageState} next The state of the present entry from now on. */
function keep(next) {
  state = next;
  const delay = nextWrite - performance.now();
  if (delay <= 0) write("replaceState");
  else waiting ||= window.setTimeout(() => write("replaceState"), delay);
  notify();
}

function notify() {
  for (const watcher of watchers) watcher();
}

/** @param {"pushState" | "replaceState"} how */
function write(how) {
  clearTimeout(waiting);
  waiting = 0;
  nextWrite = Math.max(nextWrite, performance.now() - WRITES_AT_ONCE * WRITE_GAP_MS) + WRITE_GAP_MS;
  history[how]({ format: FORMAT, state: { ...state, preview: undefined } }, "", address());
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
  return (!next.editing && !continues(old.play, next.play)) || !continues(old.tour, next.tour);
}

/**
 * Whether a match still has all the steps that it had.
 * @param {Match | undefined} old
 * @param {Match | undefined} next
 */
function continues(old, next) {
  return !old || (old.game === next?.game && old.steps.every((it, at) => it === next.steps[at]));
}

/**
 * Whether another game takes the place of moves that were played, or of rules that were typed.
 * @param {PageState} old
 * @param {PageState} next
 */
function displacesWork(old, next) {
  if (!old.play || old.play.game === next.play?.game) return false;
  return old.play.steps.length > 1 || (!next.editing && lacksRules(next, old));
}

/**
 * Whether an entry of the history, which is a copy, lacks moves or rules of the present state.
 * @param {PageState} entry
 * @param {PageState} present
 */
function lacksWork(entry, present) {
  const steps = present.play?.steps ?? [];
  const [kept, played] = [entry, present].map(({ play }) =>
    JSON.stringify([play?.spec, play?.steps.slice(0, steps.length)]),
  );
  return (steps.length > 1 && kept !== played) || lacksRules(entry, present);
}

/**
 * @param {PageState} other
 * @param {PageState} present
 */
function lacksRules(other, present) {
  const [typed, kept] = [present, other].map(({ text, play }) => text ?? play?.spec.rules);
  return typed !== undefined && typed !== kept;
}
