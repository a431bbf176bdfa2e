// The list of the games and rules that this browser keeps.

import { openLink } from "./address.js";
import { button, counted, el, fill, find } from "./dom.js";
import { keptGames, keptRules } from "./keeping.js";
import { describe } from "./messages.js";
import { discard, isAllSaved, shelve } from "./shelf.js";
import { state, update, watch } from "./store.js";

const opener = find("button", "recent");
const dialog = find("dialog", "kept");

/** @param {Shelved} shelved */
function reopen({ record, link }) {
  dialog.close();
  /** @param {Failure} refusal */
  const refuse = (refusal) => {
    show();
    fill(find("p", "kept-objection"), `${record.title} cannot be opened. `, describe(refusal));
  };
  openLink(link, update, refuse, record);
}

/** @param {Shelved} shelved */
function details({ record: { moves }, link: { game, position, question } }) {
  if (moves) {
    const start = `${counted(moves.length, "move")} from ${position?.heaps.join(" ")}`;
    return [el("span", {}, start + (game.misere ? ", misère" : ""))];
  }
  const statements = game.rules?.split("\n").filter((line) => !/^\s*(#|$)/.test(line));
  const texts = [statements?.join("\n"), question.claim];
  return texts.map((text) => text && el("code", {}, text));
}

/**
 * A removed entry stays until the list is closed, so that no other moves under the finger.
 * @param {Shelved} shelved
 */
function entry(shelved) {
  const { record } = shelved;
  const time = new Date(record.saved).toLocaleString([], {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const open = button(el("strong", {}, record.title), () => reopen(shelved));
  open.append(
    ...details(shelved).flatMap((part) => part || []),
    el("span", { class: "quiet" }, time),
  );
  let { key } = shelved;
  const remove = button("Remove", () => {
    open.disabled = !open.disabled;
    remove.textContent = open.disabled ? "Keep" : "Remove";
    if (open.disabled) discard(key);
    else key = shelve(record);
  });
  return el("li", {}, open, remove);
}

function drawWarning() {
  opener.classList.toggle("unsaved", !isAllSaved());
  opener.title = isAllSaved() ? "" : "Your latest work is not saved";
  find("p", "unsaved").hidden = isAllSaved();
}

function show() {
  fill(find("ol", "kept-games"), ...keptGames().map(entry));
  fill(find("ol", "kept-rules"), ...keptRules().map(entry));
  fill(find("p", "kept-objection"));
  dialog.showModal();
}

export function startRecent() {
  watch(() => [state], drawWarning);
  opener.addEventListener("click", show);
  window.addEventListener("popstate", () => dialog.close());
  dialog.addEventListener("close", drawWarning);
  find("button", "close-kept").addEventListener("click", () => dialog.close());
}
