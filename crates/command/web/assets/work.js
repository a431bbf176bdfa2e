// One request at a time for one part of the page, with its progress, cancelling and failures.

import { ask } from "./transport.js";
import { bringIntoView, button, capital, el, fill, find } from "./dom.js";
import { describe } from "./messages.js";

const banner = find("div", "unreachable");

/**
 * How to resume the work that found the engine gone.
 * @type {Map<Work, () => void>}
 */
const stalled = new Map();

find("button", "reconnect").addEventListener("click", resume);

function resume() {
  const retries = [...stalled.values()];
  stalled.clear();
  for (const retry of retries) retry();
  if (retries.length === 0) banner.hidden = true;
}

/**
 * @typedef {object} Manner
 * @property {boolean} [awaited] A person asked for it, so it is scrolled into view.
 * @property {boolean} [solves] It solves a position on the board.
 * @property {() => Node | undefined} [escape] What to offer in place of waiting for it.
 */

export class Work {
  #place;
  #manner;
  /** @type {AbortController | undefined} */
  #running;
  #bar = el("progress", { "aria-label": "Progress" });
  #label = el("span");

  /**
   * @param {HTMLElement} [place] Where progress and failures are shown, if anywhere.
   * @param {Manner} manner
   */
  constructor(place = el("div"), manner = {}) {
    this.#manner = manner;
    this.#place = place;
    place.classList.add("work");
  }

  get isRunning() {
    return this.#running !== undefined;
  }

  /** Abandons the request, which also stops the engine's work on it. */
  stop() {
    this.#running?.abort();
    this.#running = undefined;
    stalled.delete(this);
    fill(this.#place);
  }

  /**
   * Stops the request, and says so.
   * @param {string} reason
   * @param {() => void} retry
   */
  interrupt(reason, retry) {
    this.stop();
    const again = button("Try again", retry);
    fill(this.#place, el("span", { role: "status" }, reason), again, this.#manner.escape?.());
  }

  /**
   * Replaces any earlier request.
   * @template {keyof Tasks} Task
   * @param {Task} task
   * @param {Tasks[Task][0]} request
   * @param {(result: Tasks[Task][1], file: Blob) => void} done
   * @param {(refusal: Failure) => void} [rejected] Takes over when the input is at fault.
   */
  async run(task, request, done, rejected) {
    this.stop();
    this.#running = new AbortController();
    const { signal } = this.#running;
    const retry = () => void this.run(task, request, done, rejected);
    const answer = await ask(task, request, signal, (progress) => {
      if (!signal.aborted) this.#showProgress(progress, retry);
    });
    if (signal.aborted) return;
    this.#running = undefined;
    fill(this.#place);
    if ("error" in answer && answer.error.kind === "unreachable") {
      fill(find("span", "unreachable-why"), describe(answer.error));
      banner.hidden = false;
      return void stalled.set(this, retry);
    }
    banner.hidden = true;
    if (!("error" in answer)) done(answer.result, answer.file);
    else if (rejected && answer.error.kind === "input") rejected(answer.error);
    else this.#showFailure(answer.error, retry);
    resume();
  }

  /**
   * @param {Progress} progress
   * @param {() => void} retry
   */
  #showProgress({ text, done, total }, retry) {
    if (total) this.#bar.value = done / total;
    else this.#bar.removeAttribute("value");
    this.#label.textContent = `${capital(text)}…`;
    if (this.#place.contains(this.#bar)) return;
    const cancel = button("Cancel", () => {
      this.interrupt("Cancelled.", retry);
      this.#place.querySelector("button")?.focus();
      if (this.#manner.awaited) bringIntoView(this.#place);
    });
    this.#show(this.#label, this.#bar, cancel, this.#manner.escape?.());
  }

  /**
   * @param {Failure} refusal
   * @param {() => void} retry
   */
  #showFailure(refusal, retry) {
    const { solves, escape } = this.#manner;
    const isLimit = refusal.kind === "limit";
    const words = solves ? "The computer cannot solve this position. " : "No answer. ";
    const heading = isLimit && el("strong", {}, words);
    const message = el("span", { role: "alert" }, heading, describe(refusal));
    if (isLimit && solves) this.#show(message, escape?.());
    else this.#show(message, refusal.kind !== "input" && button("Try again", retry));
  }

  /** @param {...import("./dom.js").Child} children */
  #show(...children) {
    fill(this.#place, ...children);
    if (this.#manner.awaited) bringIntoView(this.#place);
  }
}
