// Rules to start from, in Explore.

import { el, find } from "./dom.js";
import { BLANK_QUESTION, BLANK_TABLE } from "./link.js";
import { open, startingWith } from "./match.js";

/** @type {{ title: string, summary: string, statements: string[], heaps: number[] }[]} */
const EXAMPLES = [
  {
    title: "Take at most k",
    summary: "Take from 1 to k stones from the heap.",
    statements: ["param k = 3", "heaps n", "move 1 <= n - n' <= k"],
    heaps: [21],
  },
  {
    title: "Exact Nim",
    summary: "Take from exactly two heaps.",
    statements: ["heaps any", "move any x, y: x' < x and y' < y"],
    heaps: [1, 2, 4, 5, 6],
  },
  {
    title: "Greedy Nim",
    summary: "Take from a largest heap.",
    statements: ["heaps any", "move any x: x' < x and x == max(heaps)"],
    heaps: [3, 5, 8],
  },
  {
    title: "Euclid",
    summary: "Take a multiple of one heap from the other, but never empty it.",
    statements: [
      "heaps a, b",
      "require a > 0 and b > 0",
      "move any x, y: x' < x and (x - x') % y == 0",
    ],
    heaps: [7, 25],
  },
];

const choice = find("select", "examples");

function openExample() {
  const example = EXAMPLES.find(({ title }) => title === choice.value);
  choice.value = "";
  if (!example) return;
  const { title, summary, statements, heaps } = example;
  const rules = [`# ${title}`, `# ${summary}`, ...statements, ""].join("\n");
  const table = { ...BLANK_TABLE, max: heaps.length > 3 ? 15 : BLANK_TABLE.max };
  open(
    { game: { rules }, position: startingWith(heaps) },
    { text: undefined, table, question: BLANK_QUESTION },
  );
}

export function startExamples() {
  choice.append(...EXAMPLES.map(({ title }) => el("option", {}, title)));
  choice.addEventListener("change", openExample);
}
