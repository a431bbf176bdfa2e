// Testing a formula, or discovering one. Only what is proved is called proved.

import { bringIntoView, button, fill, find } from "./dom.js";
import { applyRules } from "./editor.js";
import { inWords, listing } from "./finding.js";
import { open } from "./match.js";
import { inPlace } from "./messages.js";
import { claim, scope } from "./question.js";
import { state, update, watch } from "./store.js";
import { Work } from "./work.js";

const result = find("div", "finding");
const code = find("div", "code");
const proving = new Work(find("div", "proof-work"), { awaited: true });

/** A verdict must never stand beside other rules or another claim than its own. */
function asked() {
  return JSON.stringify([scope(), state.question, state.text]);
}

function texts() {
  return { claim: claim(), given: state.question.given, rules: state.play?.game.rules };
}

/** @param {Failure} refusal */
function reject(refusal) {
  result.className = "rejected";
  fill(result, inPlace(refusal, texts(), "fault"));
  bringIntoView(result);
}

/** @param {Finding} finding */
function accept(finding) {
  update({ answer: { asked: asked(), finding } });
  bringIntoView(result);
}

/** @param {"prove" | "discover" | "quotient"} task */
function ask(task) {
  update({ answer: undefined });
  fill(result);
  if (task === "prove") proving.run(task, { ...scope(), claim: claim() }, accept, reject);
  else if (task === "quotient") proving.run(task, { game: scope().game }, accept, reject);
  else proving.run(task, { ...scope(), grundy: state.question.grundy }, accept, reject);
}

function draw() {
  proving.stop();
  const finding = state.answer?.asked === asked() ? state.answer.finding : undefined;
  fill(code, ...(finding?.programs ?? []).map(listing));
  if (!finding) return fill(result);
  const { status, lines, warnings, position } = finding;
  const play = () =>
    open({ game: scope().game, position: position ?? undefined }, { view: "play" });
  result.className = status;
  fill(
    result,
    ...warnings.map((warning) => inPlace(warning, texts(), "doubt")),
    ...inWords(status, lines),
    position && button("Play the counterexample", play),
  );
}

export function startProofs() {
  watch(() => [asked(), state.answer], draw);
  find("form", "proofs").addEventListener("submit", (event) => {
    event.preventDefault();
    applyRules(() => ask("prove"));
  });
  for (const task of /** @type {const} */ (["discover", "quotient"]))
    find("button", task).addEventListener("click", () => applyRules(() => ask(task)));
}
