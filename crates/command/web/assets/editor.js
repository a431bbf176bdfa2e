// The rule editor. Rules that read well become the game at once; a fault is marked where it is.

import { el, fill, find } from "./dom.js";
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
  const warnings = state.text === undefined ? (state.play?.game.warnings ?? []) : [];
  const places = (refusal ? [refusal] : warnings).flatMap(({ place }) => place ?? []);
  const lines = editor.value.split("\n").map((text, at) => {
    const here = places.filter(({ line }) => line === at + 1);
    return marked(text, here, refusal ? "fault" : "doubt");
  });
  fill(find("pre", "marks"), ...lines.flatMap((line) => [...line, "\n"]));
  fill(objection, ...(refusal ? byLine(refusal) : []));
  fill(
    find("div", "rules-warnings"),
    ...warnings.map((warning) => el("p", { class: "warning" }, ...byLine(warning))),
  );
  editor.ariaInvalid = String(Boolean(refusal));
}

/**
 * Makes sure that the game is the one in the editor, unless its rules have a fault.
 * @param {() => void} [opened]
 */
export function applyRules(opened) {
  clearTimeout(pause);
  if (state.text === undefined) return opened?.();
  /** @param {Match} play */
  const ready = (play) => {
    // Rules that fit any number of heaps keep the number that was on show.
    const count = state.play?.game.heapCount || play.game.heapCount ? undefined : heapCount();
    update({ play, text: undefined, editing: true, table: { ...state.table, count } });
    opened?.();
  };
  prepare({ game: { rules: state.text, misere: state.play?.spec.misere } }, ready, mark, reading);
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
  find("button", "play-rules").addEventListener("click", () =>
    applyRules(() => update({ view: "play" })),
  );
}
