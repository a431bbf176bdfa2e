// Refusals and warnings, with the place that they are about marked in its text.

import { el, sentence } from "./dom.js";

/** @typedef {{ message: string, help?: string | null, place?: Place | null }} Message */

/** @param {Message} message */
export function describe({ message, help }) {
  return el("span", {}, sentence(message), help && " ", help && sentence(help));
}

/**
 * A line with these places marked. Columns count characters, not UTF-16 units.
 * @param {string} line
 * @param {Place[]} places
 * @param {"fault" | "doubt"} kind
 */
export function marked(line, places, kind) {
  const letters = [...line];
  /** @type {(Node | string)[]} */
  const pieces = [];
  let done = 0;
  for (const { column, length } of places.toSorted((a, b) => a.column - b.column)) {
    const [from, to] = [Math.max(done, column - 1), column - 1 + length];
    if (to <= done && done > 0) continue;
    const mark = el("mark", { class: kind }, letters.slice(from, to).join("") || " ");
    pieces.push(letters.slice(done, from).join(""), mark);
    done = to;
  }
  return [...pieces, letters.slice(done).join("")];
}

/**
 * A message under the line that it is about.
 * @param {Message} message
 * @param {Partial<Record<Place["text"], string>>} texts What was typed, by the name that places give it.
 * @param {"fault" | "doubt"} kind
 */
export function inPlace(message, texts, kind) {
  const { place } = message;
  const line = place && texts[place.text]?.split("\n")[place.line - 1];
  return el(
    "p",
    { class: kind === "doubt" ? "warning" : "" },
    kind === "doubt" && el("strong", {}, "Warning. "),
    place?.text === "rules" && `Line ${place.line} of the rules. `,
    describe(message),
    place && line && el("code", { class: "formula" }, ...marked(line, [place], kind)),
  );
}
