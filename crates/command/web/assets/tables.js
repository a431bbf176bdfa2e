// The parts of an explanation, as paragraphs and tables.

import { capital, el, times, withCode } from "./dom.js";

/** @param {number} power */
function placeValue(power) {
  return power < 10 ? String(2 ** power) : el("span", {}, "2", el("sup", {}, String(power)));
}

/**
 * @param {Binary} table
 * @param {boolean} tellsMove Whether to point at the heap of the winning move.
 */
export function binaryTable({ powers, cutLeft, rows, total, deciding }, tellsMove) {
  /** @param {Node[]} cells */
  const withDots = (cells) => [
    cutLeft && el("td", {}, "…"),
    ...cells,
    powers.at(-1) !== 0 && el("td", {}, "…"),
  ];
  /** @param {BinaryRow} row */
  const line = ({ label, number, digits, moved }) => {
    const bits = digits.map((digit, column) => {
      const classes = [
        "bit",
        digit && "one",
        total.digits[column] && "odd",
        column === deciding && "deciding",
      ];
      return el(
        "td",
        { class: classes.filter(Boolean).join(" ") },
        el("span", {}, digit ? "1" : "0"),
      );
    });
    return el(
      "tr",
      {},
      el("th", { scope: "row" }, capital(label)),
      el("td", { class: "decimal" }, number),
      ...withDots(bits),
      el("td", { class: "wins" }, tellsMove && moved && "← move"),
    );
  };
  const values = powers.map((power) => el("th", { scope: "col" }, placeValue(power)));
  const table = el(
    "table",
    { class: "binary", "aria-label": "The heaps in binary, and their xor" },
    el("thead", {}, el("tr", {}, el("td"), el("td"), ...withDots(values), el("td"))),
    el("tbody", {}, ...rows.map(line)),
    el("tfoot", {}, line(total)),
  );
  return scrolling(table, "The binary table");
}

/**
 * The same table for someone who has not met binary: each 1 is the group of stones that it counts.
 * @param {Binary} table
 */
export function groupTable({ powers, rows, total }) {
  /** @param {number} power */
  const group = (power) =>
    el(
      "span",
      { class: "group", role: "img", "aria-label": `a group of ${2 ** power}` },
      ...times(2 ** power, () => el("i")),
    );
  /** @param {(power: number, column: number) => import("./dom.js").Child} content */
  const cells = (content) =>
    powers.map((power, column) =>
      el("td", { class: total.digits[column] ? "odd" : "" }, content(power, column)),
    );
  const lines = rows.map(({ label, number, digits }) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, capital(label)),
      el("td", { class: "decimal" }, number),
      ...cells((power, column) => digits[column] && group(power)),
    ),
  );
  const heads = powers.map((power) => el("th", { scope: "col" }, placeValue(power)));
  const verdicts = cells((_, column) => (total.digits[column] ? "no" : "yes"));
  return el(
    "table",
    { class: "binary groups", "aria-label": "The heaps in groups" },
    el("thead", {}, el("tr", {}, el("td"), el("td"), ...heads)),
    el("tbody", {}, ...lines),
    el("tfoot", {}, el("tr", {}, el("th", { scope: "row", colspan: "2" }, "Paired?"), ...verdicts)),
  );
}

/**
 * A wide table scrolls by itself, also by the keyboard.
 * @param {HTMLElement} table
 * @param {string} name
 */
function scrolling(table, name) {
  return el("div", { class: "scrolls", tabindex: "0", role: "group", "aria-label": name }, table);
}

/** @param {Mirror} mirror */
function mirrorTable({ before, after }) {
  /**
   * @param {number} side
   * @param {number} heap
   */
  const cell = (side, heap) => {
    const [from, to] = [before[side]?.[heap], after?.[side]?.[heap]];
    return el("td", {}, to && to !== from ? el("strong", {}, `${from} → ${to}`) : from);
  };
  const heads = ["Real game", "Shadow"].map((name) => el("th", { scope: "col" }, name));
  const lines = (before[0] ?? []).map((_, heap) =>
    el("tr", {}, el("th", { scope: "row" }, `Heap ${heap + 1}`), cell(0, heap), cell(1, heap)),
  );
  const table = el("table", { class: "mirror" }, el("tr", {}, el("td"), ...heads), ...lines);
  return scrolling(table, "The game and its shadow");
}

/** @param {Part} part */
export function explanationPart(part) {
  if (part.kind === "text") return el("p", {}, ...withCode(part.text));
  return part.kind === "binary" ? binaryTable(part, true) : mirrorTable(part);
}
