// One heap on the board: stones to point at, or a number to change.

import { counted, el, times } from "./dom.js";

/** @import { Draft } from "./draft.js" */

/** Larger heaps are shown as numbers. */
export const MAX_STONES = 30;

/**
 * @typedef {object} Hand What a heap may do with the move in the making.
 * @property {() => Draft} draft
 * @property {(draft: Draft) => void} change
 * @property {() => void} commit
 *
 * @typedef {object} Look
 * @property {Game["splits"]} splits Whether stones can be taken from the middle, and gaps opened.
 * @property {boolean} typed There is a field for the new size even where there are stones.
 * @property {boolean} grouped The stones stand in groups of 8, 4, 2 and 1.
 */

export class HeapRow {
  #size;
  #hand;
  #splits;
  /** @type {HTMLElement[]} */
  #stones = [];
  /** @type {HTMLElement[]} */
  #gaps = [];
  /** @type {HTMLElement | undefined} */
  #slider;
  /** @type {HTMLInputElement | undefined} */
  #field;
  #count = el("span", { class: "count" });

  /**
   * @param {number} heap
   * @param {string} size
   * @param {number} gone How many stones the last move took from here.
   * @param {Look} look
   * @param {Hand} hand
   */
  constructor(heap, size, gone, { splits, typed, grouped }, hand) {
    this.heap = heap;
    this.#size = size;
    this.#hand = hand;
    this.#splits = splits;
    const isSmall = Number(size) <= MAX_STONES;
    this.element = el(
      "div",
      { class: "heap", role: "group", "aria-label": `Heap ${heap + 1}` },
      el(
        "div",
        { class: "tag" },
        el("span", { class: "eyebrow" }, `Heap ${heap + 1}`),
        isSmall && this.#count,
      ),
      isSmall ? this.#makeStones(gone, grouped) : el("span", { class: "number" }, size),
      (typed || !isSmall) && this.#makeField(),
    );
  }

  /** @param {FocusOptions} options */
  focus(options) {
    (this.#slider ?? this.#field)?.focus(options);
  }

  /**
   * @param {Draft} draft
   * @param {boolean} enabled
   * @param {Hints | undefined} hints
   * @param {Move | null | undefined} move The draft as the engine read it, if it is legal.
   */
  update(draft, enabled, hints, move) {
    const choice = draft.choices.get(this.heap);
    const read = choice?.typed ? move?.changes.find(({ heap }) => heap === this.heap) : choice;
    const after = read?.to.join(" + ");
    this.#count.textContent = after ? `${this.#size} → ${after}` : this.#size;
    this.element.classList.toggle("idle", !enabled);
    const { taking, whole } = this.#splits;
    /**
     * @param {HTMLElement} part
     * @param {Draft} meant
     */
    const judge = (part, meant) => {
      const wins = enabled && hints ? meant.wins(hints, taking) : undefined;
      part.classList.toggle("wins", wins === true);
      part.classList.toggle("loses", wins === false);
      return wins;
    };
    // Where a move only splits, no stone can be taken and so none is singled out.
    const bars =
      enabled && hints?.complete === true && (taking || !whole || draft.step.offer.takes);
    // What is chosen shows the verdict on the move as it stands, not on putting it back.
    this.#stones.forEach((stone, at) => {
      const isTaken = choice?.taken.has(at) ?? false;
      const wins = judge(stone, isTaken && taking ? draft : this.#pointingAt(draft, at));
      stone.classList.toggle("taken", isTaken);
      stone.classList.toggle("barred", bars && wins === undefined);
    });
    this.#gaps.forEach((gap, at) => {
      const isCut = choice?.cuts.has(at) ?? false;
      judge(gap, isCut ? draft : this.#cuttingAt(draft, at));
      gap.classList.toggle("cut", isCut);
    });
    if (this.#slider) {
      this.#slider.ariaDisabled = String(!enabled);
      this.#slider.ariaValueNow = String(this.#left(draft));
      this.#slider.ariaValueText =
        counted(this.#size, "stone") + (after ? `, leaving ${after}` : "");
    }
    if (this.#field) {
      this.#field.readOnly = !enabled;
      if (document.activeElement !== this.#field) this.#field.value = choice?.typed ?? after ?? "";
    }
  }

  /** @param {Draft} draft */
  #left(draft) {
    return this.#stones.length - (draft.choices.get(this.heap)?.taken.size ?? 0);
  }

  /**
   * @param {Draft} draft
   * @param {number} stone
   */
  #pointingAt(draft, stone) {
    return this.#splits.taking ? draft.picking(this.heap, stone) : draft.lowering(this.heap, stone);
  }

  /**
   * @param {Draft} draft
   * @param {number} gap
   */
  #cuttingAt(draft, gap) {
    return draft.cutting(this.heap, gap, this.#splits.parts - 1);
  }

  /**
   * @param {number} gone
   * @param {boolean} grouped
   */
  #makeStones(gone, grouped) {
    const [hand, size] = [this.#hand, Number(this.#size)];
    this.#stones = times(size, (at) => {
      // A group ends where what is left of the size is its lower binary digits.
      const opensGroup = grouped && at > 0 && (size & at) === at && size - at < (at & -at);
      const stone = el("span", { class: opensGroup ? "stone apart" : "stone" });
      stone.addEventListener("click", () => {
        if (!this.#splits.taking && this.#left(hand.draft()) === at) hand.commit();
        else hand.change(this.#pointingAt(hand.draft(), at));
      });
      return stone;
    });
    this.#gaps = times(this.#splits.whole ? size : 0, (cut) => {
      const gap = el("span", { class: "gap" });
      gap.addEventListener("click", () => hand.change(this.#cuttingAt(hand.draft(), cut)));
      return gap;
    });
    this.#slider = el(
      "div",
      {
        class: `stones${this.#splits.taking ? " pins" : ""}${this.#splits.whole ? " gapped" : ""}`,
        role: "slider",
        tabindex: "0",
        "aria-label": `Stones to leave in heap ${this.heap + 1}`,
        "aria-valuemin": "0",
        "aria-valuemax": this.#size,
      },
      ...this.#stones.flatMap((stone, at) => [at > 0 && this.#gaps[at], stone]),
      ...times(size + gone <= MAX_STONES ? gone : 0, () => el("span", { class: "ghost" })),
    );
    this.#slider.addEventListener("keydown", (event) => this.#press(event));
    return this.#slider;
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const [draft, size] = [this.#hand.draft(), this.#stones.length];
    const left = this.#left(draft);
    const wanted = { ArrowLeft: left - 1, ArrowRight: left + 1, Home: 0, End: size }[event.key];
    if (event.key === "Enter") this.#hand.commit();
    else if (wanted === undefined) return;
    else this.#hand.change(draft.lowering(this.heap, Math.max(0, Math.min(size, wanted))));
    event.preventDefault();
  }

  #makeField() {
    const field = el("input", {
      autocomplete: "off",
      inputmode: this.#splits.parts > 1 ? "text" : "numeric",
      "aria-label": `Leave in heap ${this.heap + 1}`,
    });
    field.addEventListener("input", () =>
      this.#hand.change(this.#hand.draft().typing(this.heap, field.value)),
    );
    this.#field = field;
    return el("label", { class: "leave" }, "Leave", field);
  }
}

/**
 * How many stones each heap lost between two steps; none is known across a split.
 * @param {Ply | undefined} before
 * @param {Ply} after
 */
export function stonesGone(before, { position: { heaps } }) {
  const earlier = before?.position.heaps.length === heaps.length ? before.position.heaps : heaps;
  return heaps.map((size, heap) =>
    Math.max(0, Number(BigInt(earlier[heap] ?? size) - BigInt(size))),
  );
}
