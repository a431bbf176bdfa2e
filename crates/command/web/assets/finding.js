// The result of Prove or Discover, in the command's own words.

import { button, el, fill, sentence, withCode } from "./dom.js";

const SIGNS = { proved: "✓", refuted: "✕", unknown: "?" };

/** @param {Span} span */
function styled({ style, text }) {
  if (style === "plain") return withCode(text);
  if (style === "code") return el("code", {}, text);
  if (style === "formula") return el("code", { class: "formula" }, text);
  return el("strong", {}, text);
}

/** @param {Line} line */
function paragraph({ role, spans }) {
  const text = spans.map((span) => span.text).join("");
  if (role === "help") return el("p", {}, sentence(text));
  if (role === "preformatted") return el("pre", { class: "scrolls", tabindex: "0" }, text);
  // A formula stands on a line of its own, where a full stop after it would be alone on the next.
  const endsInFormula = spans.at(-2)?.style === "formula" && spans.at(-1)?.text === ".";
  return el("p", { class: role }, ...(endsInFormula ? spans.slice(0, -1) : spans).flatMap(styled));
}

/**
 * @param {Status} status
 * @param {Line[]} lines
 */
export function inWords(status, lines) {
  // Lists of values are long here, and would bury a formula that follows them.
  const ordered = lines.toSorted((a, b) => Number(a.role === "data") - Number(b.role === "data"));
  const paragraphs = ordered.map(paragraph);
  paragraphs[0]?.prepend(el("strong", { "aria-hidden": "true" }, `${SIGNS[status]} `));
  paragraphs[0]?.classList.add("verdict");
  return paragraphs;
}

/** @param {Program} program */
export function listing({ language, source }) {
  const text = el("pre", { class: "scrolls", tabindex: "0" }, source);
  const outcome = el("span", { role: "status", class: "quiet small" });
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(source);
      fill(outcome, "Copied.");
    } catch {
      // A page that `serve --host` gives to a class has no clipboard, since it is not HTTPS.
      getSelection()?.selectAllChildren(text);
      fill(outcome, "It is selected: copy it as you copy any text.");
    }
  };
  return el(
    "details",
    {},
    el("summary", {}, `Code in ${language}`),
    el("div", { class: "row" }, button(`Copy the ${language}`, copy), outcome),
    text,
  );
}
