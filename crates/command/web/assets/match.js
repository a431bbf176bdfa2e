// Reading a match, and what can be done to the one on the board.

import { button, find } from "./dom.js";
import { BLANK_QUESTION } from "./link.js";
import { newId } from "./shelf.js";
import { activeMatch, state, update, watch } from "./store.js";
import { Work } from "./work.js";

/** Long enough to see one's own move before the computer answers it. */
const REPLY_PAUSE_MS = 700;

/** @type {Seating} */
const USUAL_SEATING = { against: "computer", level: "perfect", first: 0 };

export const opening = new Work(find("div", "open-work"));
const moving = new Work(find("div", "move-work"));
const replying = new Work(find("div", "reply-work"), { solves: true, escape: offerToGuess });
let pause = 0;

/** For `watch`: what the board shows. */
export function board() {
  const match = activeMatch();
  return [match?.game, match?.steps, match?.cursor, match?.seating, match?.hurried];
}

/** @param {Match} match */
export function present({ steps, cursor }) {
  return steps[cursor];
}

/**
 * The seat that moves from a step.
 * @param {Match} match
 */
export function seat(match, index = match.cursor) {
  return (match.seating.first + index) % 2;
}

/**
 * @param {Match} match
 * @param {number} seat
 */
export function nameOf({ seating }, seat) {
  if (seating.against === "person") return `Player ${seat + 1}`;
  return seat === 0 ? "You" : "Computer";
}

/** @param {Match} match */
export function isComputers(match, index = match.cursor) {
  return match.seating.against === "computer" && seat(match, index) === 1;
}

/** @param {Match} match */
export function awaitsPerson(match) {
  return present(match)?.result === null && !isComputers(match);
}

/**
 * The nearest step at which a person decides, or the last one.
 * @param {Match} match
 * @param {1 | -1} direction
 */
export function neighbour(match, direction) {
  let index = match.cursor + direction;
  if (isComputers(match, index) && index !== match.steps.length - 1) index += direction;
  return match.steps[index] ? index : undefined;
}

/**
 * The position with these heaps, and with tokens and state as the game starts.
 * @param {(string | number)[]} heaps
 * @returns {Position}
 */
export function startingWith(heaps) {
  return { heaps: heaps.map(String), tokens: [], state: [] };
}

/**
 * @typedef {object} Start
 * @property {GameSpec} game
 * @property {Position} [position]
 * @property {string} [typed] The heaps as a person typed them, in place of a position.
 * @property {Wish[]} [moves] Those that were played from there.
 * @property {string} [id] For a match that goes on.
 * @property {Partial<Seating>} [seating] Otherwise the opponent stays, and moves second.
 */

/**
 * Has the engine set up a match, and changes nothing.
 * @param {Start} start
 * @param {(match: Match) => void} ready
 * @param {(refusal: Failure) => void} [rejected]
 */
export function prepare(start, ready, rejected, work = opening) {
  const { game: spec, position, typed, moves, id = newId(), seating } = start;
  /** @param {Tasks["open"][1]} opened */
  const begin = ({ game, steps }) =>
    ready({
      id,
      spec,
      game,
      steps,
      cursor: moves?.length ?? 0,
      seating: { ...USUAL_SEATING, ...state.play?.seating, first: 0, ...seating },
      typed,
    });
  work.run("open", { game: spec, position, typed, moves }, begin, rejected);
}

/**
 * What changes when a match takes the place of the present one.
 * @param {Match} play
 * @returns {Partial<PageState>}
 */
export function switchingTo(play) {
  const old = state.play?.spec;
  const always = { play, editing: false, linked: undefined };
  if (old && old.name === play.spec.name && old.rules === play.spec.rules) return always;
  const table = { ...state.table, count: undefined, slice: [] };
  return { ...always, text: undefined, table, question: BLANK_QUESTION };
}

/**
 * Starts a game outside the tour. If it is rejected, the present one goes on.
 * @param {Start} start
 * @param {Partial<PageState>} changes What else changes with it.
 * @param {(refusal: Failure) => void} [rejected]
 */
export function open(start, changes = {}, rejected) {
  prepare(start, (play) => update({ ...switchingTo(play), ...changes }), rejected);
}

/** @param {Partial<Match>} changes */
export function changeMatch(changes) {
  const match = activeMatch();
  if (match) update({ [state.view === "tour" ? "tour" : "play"]: { ...match, ...changes } });
}

/** @param {number | undefined} cursor */
export function goTo(cursor) {
  if (cursor !== undefined) changeMatch({ cursor });
}

/**
 * @param {Wish} move
 * @param {(refusal: Failure) => void} rejected
 */
export function play(move, rejected) {
  const match = activeMatch();
  const position = match && awaitsPerson(match) && present(match)?.position;
  if (!position) return;
  moving.run("move", { game: match.spec, position, move }, (step) => append(match, step), rejected);
}

/**
 * @param {Match} match
 * @param {Ply} step
 */
function append({ id, steps, cursor }, step) {
  changeMatch({
    // A move after Undo begins another match, so that the first stays as it was.
    id: steps[cursor + 1] ? newId() : id,
    steps: [...steps.slice(0, cursor + 1), step],
    cursor: cursor + 1,
    review: false,
  });
}

/** The way out of a position that is too large to solve. */
export function offerToGuess() {
  const match = activeMatch();
  if (match?.seating.against !== "computer" || match.hurried) return undefined;
  return button("Play on without certainty", () => changeMatch({ hurried: true }));
}

/**
 * What the solver is told of a match, along with a position of it.
 * @param {Match} match
 */
export function about({ spec, hurried }) {
  return { game: spec, hurried };
}

function letComputerMove() {
  clearTimeout(pause);
  moving.stop();
  replying.stop();
  const match = activeMatch();
  const step = match && present(match);
  if (!match || step?.result !== null || !isComputers(match) || step !== match.steps.at(-1)) return;
  const seed = Math.floor(Math.random() * 2 ** 32);
  const request = { ...about(match), position: step.position, level: match.seating.level, seed };
  const reply = () => replying.run("reply", request, (next) => append(match, next));
  pause = window.setTimeout(reply, REPLY_PAUSE_MS);
}

export function startMatch() {
  watch(board, letComputerMove);
}
