// The form that says what Prove and Discover are asked.

import { counted, el, fill, find } from "./dom.js";
import { state, update, watch } from "./store.js";
import { heapCount } from "./table.js";

const TEXTS = /** @type {const} */ (["claim", "given"]);

const fields = { claim: find("input", "claim"), given: find("input", "given") };
const extent = find("select", "extent");
const goal = find("select", "goal");
const params = find("div", "params");

/** Rules that name their heaps have no other number of them. */
function isForAnyCount() {
  return state.question.anyCount && !state.play?.game.heapCount;
}

/** The request's part that Prove and Discover share. */
export function scope() {
  const { given, free } = state.question;
  return {
    game: state.play?.spec ?? {},
    heaps: isForAnyCount() ? null : heapCount(),
    given: given.trim() ? given : null,
    for: free.filter((name) => state.play?.game.params.some((param) => param.name === name)),
  };
}

/** The claim as the engine takes it. */
export function claim() {
  const { claim, grundy } = state.question;
  return grundy && !/^\s*grundy\s*==/.test(claim) ? `grundy == (${claim})` : claim;
}

/** @param {Partial<Question>} changes */
function change(changes) {
  update({ question: { ...state.question, ...changes } });
}

/** @param {State} param */
function paramChoice({ name }) {
  const box = el("input", { type: "checkbox", value: name });
  box.addEventListener("change", () => {
    const others = state.question.free.filter((other) => other !== name);
    change({ free: box.checked ? [...others, name] : others });
  });
  return el("label", { class: "check" }, box, "For every", el("code", {}, name));
}

function naming() {
  const { game, steps } = state.play ?? {};
  const { tokens = [], state: states = [] } = steps?.[0]?.position ?? {};
  let heaps = game?.heapCount
    ? "The heaps are named in the rules."
    : "The heaps are a, b, c and so on.";
  if (isForAnyCount()) heaps = "Speak of all the heaps, as in max(heaps).";
  const hasExtras = tokens.length + states.length > 0;
  return (
    heaps + (hasExtras ? " Tokens and state are as the game starts, unless you name them." : "")
  );
}

function example() {
  const values = isForAnyCount() ? "xor(heaps)" : ["a", "a ^ b", "a ^ b ^ c"][heapCount() - 1];
  return `${values ?? "xor(heaps)"}${state.question.grundy ? "" : " == 0"}`;
}

function draw() {
  const { question } = state;
  for (const name of TEXTS)
    if (fields[name].value !== question[name]) fields[name].value = question[name];
  find("option", "table-count").textContent = counted(heapCount(), "heap");
  find("option", "any-count").disabled = Boolean(state.play?.game.heapCount);
  extent.value = isForAnyCount() ? "any" : "table";
  goal.value = question.grundy ? "values" : "lost";
  for (const box of params.querySelectorAll("input"))
    box.checked = question.free.includes(box.value);
  find("span", "claim-label").textContent = question.grundy
    ? "The Grundy value is"
    : "A position is lost exactly when";
  fields.claim.placeholder = state.play?.game.heapCount ? "" : example();
  find("p", "scope").textContent = naming();
}

export function startQuestion() {
  watch(
    () => [state.play?.game],
    () => fill(params, ...(state.play?.game.params ?? []).map(paramChoice)),
  );
  watch(() => [state.question, state.play?.game, heapCount()], draw);
  for (const name of TEXTS)
    fields[name].addEventListener("input", () => change({ [name]: fields[name].value }));
  extent.addEventListener("change", () => change({ anyCount: extent.value === "any" }));
  goal.addEventListener("change", () => change({ grundy: goal.value === "values" }));
}
