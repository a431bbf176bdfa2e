// The board: heaps, the move in the making, and the buttons under them.

import { HeapRow, stonesGone } from "./board.js";
import { bringIntoView, button, capital, el, fill, find, isTouched, keepingFocus } from "./dom.js";
import { Draft } from "./draft.js";
import { instructions } from "./instructions.js";
import { awaitsPerson, board, goTo, neighbour, open, play, present } from "./match.js";
import { describe } from "./messages.js";
import { badge, recordedReply } from "./players.js";
import { activeMatch, setPreview, state, update, watch } from "./store.js";
import { notation, openLesson } from "./tour.js";
import { Work } from "./work.js";

/** For so long after the last move the board takes no touch, which would be the second of two. */
const DOUBLE_TAP_MS = 600;

const card = find("section", "board");
const form = find("form", "move");
const status = find("p", "status");
const objection = find("p", "objection");
const commitButton = find("button", "commit");
const typing = find("input", "typing");
const checking = new Work();

/** @type {Draft | undefined} */
let draft;
/** @type {Hints | undefined} */
let hints;
/** @type {HeapRow[]} */
let rows = [];
/** @type {HTMLButtonElement[]} */
let tokenButtons = [];
/** The heap that had the focus last. */
let lastHeap = 0;

/** @param {Failure} refusal */
export function object(refusal) {
  fill(objection, el("strong", {}, "Not allowed. "), describe(refusal));
}

/** @param {Hints | undefined} found */
export function showHints(found) {
  hints = found;
  drawDraft();
}

export function focusBoard() {
  const row = rows.find(({ heap }) => heap >= lastHeap) ?? rows.at(-1);
  if (row && !draft?.step.result) row.focus({ preventScroll: true });
  else status.focus({ preventScroll: true });
}

/** @param {Draft} changed */
function change(changed) {
  const match = activeMatch();
  if (!match || !awaitsPerson(match)) return;
  draft = changed;
  fill(objection);
  checking.stop();
  drawDraft();
  if (changed.isEmpty) return setPreview(undefined);
  const request = { game: match.spec, position: changed.step.position, move: changed.wish };
  checking.run("move", request, setPreview, (refusal) => {
    setPreview(undefined);
    // A move over several heaps or pins may only be unfinished.
    if (!changed.gathers && !match.game.splits.taking) object(refusal);
  });
}

function commit() {
  if (!draft || draft.isEmpty) return;
  play(draft.wish, (refusal) => {
    object(refusal);
    bringIntoView(objection);
  });
}

function drawDraft() {
  const match = activeMatch();
  if (!match || !draft) return;
  const [isOver, looksBack] = [Boolean(draft.step.result), Boolean(recordedReply(match))];
  for (const row of rows) row.update(draft, awaitsPerson(match), hints, state.preview?.move);
  for (const token of tokenButtons) token.ariaPressed = String(token.value === draft.spend);
  commitButton.textContent = capital(state.preview?.move?.text ?? "play the move");
  commitButton.disabled = draft.isEmpty;
  commitButton.hidden = isOver || looksBack;
  find("button", "again").hidden = !isOver;
  find("button", "go-on").hidden = !looksBack;
  find("button", "clear").disabled = draft.isEmpty;
  find("p", "how").textContent =
    isOver || looksBack ? "" : instructions(match.game, draft, hasFields(match.game));
}

/** Whether the move has to be typed, or the player prefers that. */
function isTyped() {
  return state.typing || Boolean(draft?.step.offer.typed);
}

/**
 * Keys can split a heap only by typing its parts. A finger can point, and a phone is short of room.
 * @param {Game} game
 */
function hasFields({ splits }) {
  return isTyped() || (splits.parts > 1 && !isTouched.matches);
}

/** @param {State} state */
function stateControl({ name, value }) {
  const field = el("input", { autocomplete: "off", inputmode: "numeric" });
  field.addEventListener("input", () => draft && change(draft.withState(name, field.value.trim())));
  const next = isTyped() && el("label", { class: "leave" }, `Next ${name}`, field);
  return el("span", { class: "row" }, el("strong", {}, `${capital(name)}: ${value}`), next);
}

/**
 * @param {Match} match
 * @param {Ply} step
 */
function drawExtras(match, { position: { tokens, state } }) {
  tokenButtons = tokens.map(({ name, uses }) => {
    const toggle = () => draft && change(draft.togglingToken(name));
    const token = button(`★ Use the ${name} move`, toggle, { value: name, class: "token" });
    token.disabled = !uses[0] || !awaitsPerson(match);
    return token;
  });
  const shared = tokens.filter(({ uses }) => uses.length === 1);
  const badges = shared.map(({ name, uses }) => badge(`shared ${name}`, uses[0] ?? 0));
  fill(find("div", "extras"), ...tokenButtons, ...badges, ...state.map(stateControl));
}

/**
 * @param {Match} match
 * @param {Ply} step
 */
function drawHeaps({ game, steps, cursor }, step) {
  const { splits } = game;
  const gone = stonesGone(steps[cursor - 1], step);
  const hand = { draft: () => draft ?? new Draft(step, state.typing), change, commit };
  const look = { splits, typed: hasFields(game), grouped: notation() === "groups" };
  // Splits make ever more heaps, and the empty ones would push all else off the screen.
  const hidesEmpty = splits.parts > 1 && !isTyped();
  rows = step.position.heaps.flatMap((size, heap) =>
    hidesEmpty && size === "0" ? [] : new HeapRow(heap, size, gone[heap] ?? 0, look, hand),
  );
  for (const row of rows) row.element.addEventListener("focusin", () => (lastHeap = row.heap));
  fill(find("div", "heaps"), ...rows.map((row) => row.element));
}

function drawBoard() {
  const match = activeMatch();
  const step = match && present(match);
  fill(objection);
  checking.stop();
  typing.checked = state.typing;
  form.hidden = !step;
  draft = step && new Draft(step, state.typing);
  if (!match || !step) return;
  // A button that is really disabled would drop the focus.
  find("button", "undo").ariaDisabled = String(neighbour(match, -1) === undefined);
  find("button", "redo").ariaDisabled = String(neighbour(match, 1) === undefined);
  drawHeaps(match, step);
  drawExtras(match, step);
  drawDraft();
}

function draw() {
  const wasOn = draft?.step.result === null;
  keepingFocus(card, drawBoard, focusBoard);
  if (!wasOn || !draft?.step.result || state.view === "explore") return;
  bringIntoView(status);
  card.classList.add("untouchable");
  setTimeout(() => card.classList.remove("untouchable"), DOUBLE_TAP_MS);
}

function putBack() {
  setPreview(undefined);
  draw();
}

function playAgain() {
  if (state.view === "tour") return openLesson(state.lesson);
  if (!state.play) return;
  const { spec, steps, seating } = state.play;
  // A link to a finished game does not say where it began.
  if (steps[0]?.result) open({ game: spec });
  else open({ game: spec, position: steps[0]?.position, seating });
}

/** @param {1 | -1} direction */
function travel(direction) {
  const match = activeMatch();
  goTo(match && neighbour(match, direction));
}

/** @param {KeyboardEvent} event */
function press(event) {
  if (event.key === "Escape") putBack();
  const focused = rows.findIndex((row) => row.element.contains(document.activeElement));
  const direction = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  const next = focused >= 0 && direction && rows[focused + direction];
  if (!next) return;
  next.focus({ preventScroll: false });
  event.preventDefault();
}

export function startBoard() {
  watch(() => [...board(), state.typing], draw);
  watch(() => [state.preview], drawDraft);
  typing.addEventListener("change", () => update({ typing: typing.checked, preview: undefined }));
  form.addEventListener("keydown", press);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    commit();
  });
  const presses = {
    again: playAgain,
    clear: putBack,
    undo: () => travel(-1),
    redo: () => travel(1),
    "go-on": () => travel(1),
  };
  for (const [id, act] of Object.entries(presses))
    find("button", id).addEventListener("click", act);
}
