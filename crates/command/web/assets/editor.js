// The rule editor. Rules that read well become the game at once; a fault is marked where it is.

import { bringIntoView, el, fill, find } from "./dom.js";
import { prepare } from "./match.js";
import { describe, marked } from "./messages.js";
import { state, update, watch } from "./store.js";
import { heapCount } from "./table.js";
import { Work } from "./work.js";

const TYPING_PAUSE_MS = 350;

const editor = find("textarea", "rules");
const objection = find("p", "rules-objection");
const reading = new Work(find("div", "rules-work"));

let pause = 0;

/** @param {import("./messages.js").Message} message */
function byLine(message) {
  return [message.place && el("strong", {}, `Line ${message.place.line}. `), describe(message)];
}

/**
 * The marks lie under the transparent editor, on a copy of its text that also gives it its height.
 * @param {Failure} [refusal]
 */
function mark(refusal) {
  const place = refusal?.place;
  const lines = editor.value
    .split("\n")
    .map((text, at) => (place?.line === at + 1 ? marked(text, place) : [text]));
  fill(find("pre", "marks"), ...lines.flatMap((line) => [...line, "\n"]));
  fill(objection, ...(refusal ? byLine(refusal) : []));
  editor.ariaInvalid = String(Boolean(refusal));
}

/**
 * Makes sure that the game is the one in the editor, unless its rules have a fault.
 * @param {() => void} [opened]
 * @param {(refusal: Failure) => void} [rejected] Called once the fault is marked.
 */
export function applyRules(opened, rejected) {
  clearTimeout(pause);
  const { text, linked, play: old } = state;
  if (text === undefined) return opened?.();
  const game = { rules: text, misere: old?.spec.misere };
  /** @param {Match} play */
  const ready = (play) => {
    // Rules that fit any number of heaps keep the number that was on show.
    const count = old?.game.heapCount || play.game.heapCount ? undefined : heapCount();
    update({ play, text: undefined, linked: undefined, table: { ...state.table, count } });
    opened?.();
  };
  /** @param {Failure} refusal */
  const refuse = (refusal) => {
    mark(refusal);
    rejected?.(refusal);
  };
  const anywhere = () => prepare({ game }, ready, refuse, reading);
  if (linked) prepare({ game, position: linked, seating: old?.seating }, ready, anywhere, reading);
  else anywhere();
}

/** What a spell of typing leaves is kept, whatever the next one does to it. */
function endSpell() {
  if (state.editing) update({ editing: false });
}

function draw() {
  const text = state.text ?? state.play?.game.rules ?? "";
  if (editor.value !== text) editor.value = text;
  mark();
  reading.stop();
  clearTimeout(pause);
  if (state.text !== undefined) pause = window.setTimeout(() => applyRules(), TYPING_PAUSE_MS);
}

export function startEditor() {
  watch(() => [state.text, state.play?.game], draw);
  editor.addEventListener("input", () => {
    const text = editor.value === state.play?.game.rules ? undefined : editor.value;
    update({ text, editing: true });
  });
  editor.addEventListener("blur", endSpell);
  editor.addEventListener("beforeinput", () => {
    const overwritten = editor.value.slice(editor.selectionStart, editor.selectionEnd);
    if (overwritten.includes("\n")) endSpell();
  });
  find("button", "play-rules").addEventListener("click", () =>
    applyRules(
      () => update({ view: "play" }),
      () => bringIntoView(objection),
    ),
  );
}
