// Puts each game with a move, and all typed rules and formulas, on the shelf as soon as they change.

import { shelve, shelved } from "./shelf.js";
import { linkTo, startsWith, state, watch } from "./store.js";

/** So many games are kept, and as many rules, so that playing never pushes out what was typed. */
const MAX_KEPT = 50;

/**
 * The key of the rules that the present spell of typing has made, and may therefore replace.
 * @type {string | undefined}
 */
let draft;

export function keptGames() {
  return shelved().filter(({ record }) => record.moves);
}

export function keptRules() {
  return shelved().filter(({ record }) => !record.moves);
}

/**
 * @param {Match} match
 * @returns {Wish[]}
 */
function movesOf({ steps }) {
  const moves = steps.flatMap(({ move }) => move ?? []);
  return moves.map(({ changes, spend, state }) => {
    return { changes: changes.map(({ heap, to }) => ({ heap, to })), spend, state };
  });
}

/**
 * A record that has all the moves of this match and more, as when the history's copy is old.
 * @param {Match} match
 */
export function laterCopy(match) {
  const known = movesOf(match);
  return keptGames().find(
    ({ record: { match: id, moves = [] } }) =>
      id === match.id && moves.length > known.length && startsWith(moves, known),
  );
}

/**
 * @param {Omit<Kept, "saved">} record
 * @param {Shelved[]} kept The records of its kind.
 * @param {(old: Shelved) => boolean} replaces
 */
function keep(record, kept, replaces) {
  const oldest = kept.filter((old) => !replaces(old)).slice(MAX_KEPT - 1);
  const outdated = [...kept.filter(replaces), ...oldest].map(({ key }) => key);
  return shelve({ saved: Date.now(), ...record }, outdated);
}

/** Where two tabs go on from one match, each line of play has a record. */
function keepGame() {
  const { play } = state;
  if (!play?.steps[1] || laterCopy(play)) return;
  const moves = movesOf(play);
  keep(
    { title: play.game.title, link: linkTo(play, 0, "play"), match: play.id, moves },
    keptGames(),
    ({ record }) => record.match === play.id && startsWith(moves, record.moves ?? []),
  );
}

/** @param {Question} question */
function hasFormula({ claim, given }) {
  return (claim + given).trim() !== "";
}

/** The same rules have one record, with the last formula that was typed for them. */
function keepRules() {
  const { play, text, question, editing } = state;
  if (!editing) draft = undefined;
  const { name, rules } =
    text === undefined ? (play?.spec ?? {}) : { name: undefined, rules: text };
  if (!play || !(rules?.trim() || (name && hasFormula(question)))) return;
  const kept = keptRules();
  const same = kept.filter(
    ({ key, link: { game } }) => key !== draft && game.name === name && game.rules === rules,
  );
  if (!hasFormula(question) && same.some(({ link }) => hasFormula(link.question))) return;
  const title = text === undefined ? play.game.title : "Unfinished rules";
  const key = keep(
    { title, link: linkTo(play, 0, "explore") },
    kept,
    (old) => old.key === draft || same.includes(old),
  );
  draft = editing && same.length === 0 ? key : undefined;
}

export function startKeeping() {
  watch(() => [state.play?.steps, state.play?.seating], keepGame);
  watch(
    () => [state.play?.spec, state.text, state.question, state.table, state.editing],
    keepRules,
  );
}
