// Leads through the lessons, on the ordinary board but in a match of their own.

import { button, el, fill, find, keepingFocus } from "./dom.js";
import { LESSONS } from "./lessons.js";
import { board, open, prepare, startingWith } from "./match.js";
import { state, update, watch } from "./store.js";
import { Work } from "./work.js";

const task = find("div", "lesson-task");
const feedback = find("div", "lesson-feedback");
const judging = new Work(find("div", "lesson-work"));

/** @param {string | undefined} name The first lesson stands in if there is no such lesson. */
function lessonNamed(name) {
  return LESSONS.find((known) => known.name === name) ?? LESSONS[0];
}

/** How heaps are written out: the tour shows nothing before it has taught it. */
export function notation() {
  return (state.view === "tour" && lessonNamed(state.lesson).notation) || "binary";
}

function hasOwnRules() {
  return (state.text ?? state.play?.spec.rules) !== undefined;
}

/**
 * @param {string | undefined} name
 * @param {(changes: Partial<PageState>) => void} apply
 */
export function openLesson(name, apply = update) {
  const { name: lesson, game, heaps } = lessonNamed(name);
  /** @type {Partial<Seating>} */
  const seating = { against: "computer", level: "perfect" };
  prepare({ game: { name: game }, position: startingWith(heaps), seating }, (tour) =>
    apply({ view: "tour", tour, lesson, answered: 0, reveal: true }),
  );
}

/** @param {1 | -1} direction */
function turnPage(direction) {
  const lesson = lessonNamed(state.lesson);
  const next = LESSONS[LESSONS.indexOf(lesson) + direction];
  if (next) openLesson(next.name);
  else if (hasOwnRules()) update({ view: "explore" });
  else
    open(
      { game: { name: lesson.game }, position: startingWith(lesson.heaps) },
      { view: "explore" },
    );
}

function drawLesson() {
  if (state.view !== "tour") return;
  const lesson = lessonNamed(state.lesson);
  const index = LESSONS.indexOf(lesson);
  find("p", "lesson-count").textContent = `Step ${index + 1} of ${LESSONS.length}`;
  find("h2", "lesson-title").textContent = lesson.title;
  fill(find("div", "lesson-text"), ...lesson.text.map((text) => el("p", {}, text)));
  find("button", "lesson-back").disabled = index === 0;
  find("button", "lesson-next").textContent = LESSONS[index + 1] ? "Next" : "Explore";
  find("h2", "lesson-title").focus();
}

/** @param {import("./lessons.js").Exercise} exercise */
function exercise({ ask, choices, answer, help }) {
  const remark = el("p", { class: "loses", role: "alert" });
  const buttons = choices.map((choice) =>
    button(choice, () =>
      choice === answer ? update({ answered: state.answered + 1 }) : fill(remark, `✕ ${help}`),
    ),
  );
  return [el("p", { class: "ask" }, ask), el("div", { class: "row" }, ...buttons), remark];
}

function drawTask() {
  const lesson = lessonNamed(state.lesson);
  const [solved, next] = [-1, 0].map((offset) => lesson.exercises?.[state.answered + offset]);
  const praise = solved && el("p", { class: "wins" }, `✓ ${solved.praise}`);
  const asking = next ? exercise(next) : [el("p", { class: "ask" }, lesson.task)];
  // The exercises and the task speak of the first position only. They keep their room afterwards,
  // so that the stones below stay where they are.
  const isPast = Boolean(state.tour?.cursor);
  const parts = [
    isPast && el("p", {}, "Undo takes a move back."),
    el("div", { class: isPast ? "past" : "" }, praise, ...asking),
  ];
  keepingFocus(
    task,
    () => fill(task, ...parts),
    () => task.focus(),
  );
}

/**
 * What is true of all the pupil's moves so far. The lesson's own words are about the first.
 * @param {Ply[]} steps
 * @param {Mistake | undefined} slip
 */
function comment(steps, slip) {
  const { praise, nudge } = lessonNamed(state.lesson);
  if (slip?.turn === 0) return `✕ ${nudge}`;
  if (slip)
    return `✕ You gave up the win with “${steps[slip.turn + 1]?.move?.text}”. Undo, and try again.`;
  if (steps.length <= 3) return `✓ ${praise}`;
  return steps.at(-1)?.result ? "✓ Every move of yours was right." : "✓ You are still winning.";
}

function judge() {
  judging.stop();
  fill(feedback);
  if (state.view !== "tour" || !state.tour?.cursor) return;
  const steps = state.tour.steps.slice(0, state.tour.cursor + 1);
  const positions = steps.map((step) => step.position);
  judging.run("review", { game: state.tour.spec, positions }, ([slip]) => {
    fill(feedback, el("p", { class: slip ? "loses" : "wins" }, comment(steps, slip)));
  });
}

export function startTour() {
  watch(() => [state.view, state.lesson], drawLesson);
  watch(() => [state.tour?.game, state.answered, Boolean(state.tour?.cursor)], drawTask);
  watch(board, judge);
  find("button", "lesson-back").addEventListener("click", () => turnPage(-1));
  find("button", "lesson-again").addEventListener("click", () => openLesson(state.lesson));
  find("button", "lesson-next").addEventListener("click", () => turnPage(1));
}
