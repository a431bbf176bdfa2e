// A move in the making. Whether it is legal is for the engine to say.

/**
 * What is to become of one heap, with the stones and gaps that were pointed at to say so.
 * A cut at `n` parts stone `n - 1` from stone `n`. What is typed stays text, for the engine to read.
 * @typedef {{ to: string[], typed?: string, taken: Set<number>, cuts: Set<number> }} Choice
 */

/**
 * @param {Choice} choice
 * @param {Change} change
 */
function isSame(choice, change) {
  return String(choice.to.toSorted()) === String(change.to.toSorted());
}

/**
 * Whether the change can be made by taking these stones of a row and some of their neighbours.
 * @param {Choice} choice
 * @param {Change} change
 * @param {number} size
 */
function growsInto({ taken }, change, size) {
  const [one = 0, other = 0, ...more] = change.to.map(Number);
  const [before, after] = [Math.min(...taken), size - 1 - Math.max(...taken)];
  const fits = (one <= before && other <= after) || (other <= before && one <= after);
  return taken.size > 0 && more.length === 0 && fits;
}

/** Immutable: each method gives a new draft. */
export class Draft {
  /**
   * @param {Ply} step
   * @param {boolean} isTyped The player has asked for a field at every heap.
   * @param {Map<number, Choice>} choices
   * @param {string | null} spend
   * @param {State[]} state
   */
  constructor(step, isTyped, choices = new Map(), spend = null, state = []) {
    this.step = step;
    this.isTyped = isTyped;
    this.choices = choices;
    this.spend = spend;
    this.state = state;
  }

  get isEmpty() {
    return this.choices.size === 0 && this.spend === null && this.state.length === 0;
  }

  /** Whether choosing in a second heap adds to the move, rather than starting it anew. */
  get gathers() {
    const { several, typed } = this.step.offer;
    return several || typed || this.isTyped || this.spend !== null;
  }

  /** @returns {Wish} */
  get wish() {
    const changes = [...this.choices].map(([heap, { to, typed }]) => ({ heap, to, typed }));
    return { changes, spend: this.spend, state: this.state };
  }

  /** @param {string} token */
  togglingToken(token) {
    const spend = this.spend === token ? null : token;
    return new Draft(this.step, this.isTyped, spend ? this.choices : new Map(), spend, this.state);
  }

  /**
   * @param {string} name
   * @param {string} value Empty to leave it to the rules.
   */
  withState(name, value) {
    const others = this.state.filter((state) => state.name !== name);
    return new Draft(
      this.step,
      this.isTyped,
      this.choices,
      this.spend,
      value ? [...others, { name, value }] : others,
    );
  }

  /**
   * @param {number} heap
   * @param {string} typed Its new size, or its parts; nothing to leave it alone.
   */
  typing(heap, typed) {
    const choice = { to: [], typed, taken: new Set(), cuts: new Set() };
    return this.#choosing(heap, typed.trim() ? choice : undefined);
  }

  /**
   * Takes stones from the end of a small heap.
   * @param {number} heap
   * @param {number} left
   */
  lowering(heap, left) {
    return this.#taking(heap, left, this.#size(heap));
  }

  /**
   * Takes or puts back one stone of a row. What is taken is always one run of neighbours, since
   * the sizes that are left could not tell the engine otherwise: a stone elsewhere starts anew.
   * @param {number} heap
   * @param {number} stone
   */
  picking(heap, stone) {
    const taken = this.choices.get(heap)?.taken ?? new Set();
    const [from, to] = [Math.min(...taken), Math.max(...taken) + 1];
    if (stone === from - 1) return this.#taking(heap, stone, to);
    if (stone === to) return this.#taking(heap, from, to + 1);
    if (stone === from) return this.#taking(heap, from + 1, to);
    if (stone === to - 1) return this.#taking(heap, from, stone);
    return this.#taking(heap, stone, stone + 1);
  }

  /**
   * Opens or closes one gap of a row.
   * @param {number} heap
   * @param {number} cut
   * @param {number} most How many gaps may be open; one more starts anew.
   */
  cutting(heap, cut, most) {
    let cuts = new Set(this.choices.get(heap)?.cuts);
    if (!cuts.delete(cut)) cuts = new Set(cuts.size < most ? [...cuts, cut] : [cut]);
    const ends = [...cuts, this.#size(heap)].sort((a, b) => a - b);
    const to = ends.map((end, at) => String(end - (ends[at - 1] ?? 0)));
    return this.#choosing(heap, cuts.size > 0 ? { to, taken: new Set(), cuts } : undefined);
  }

  /** @param {number} heap */
  #size(heap) {
    return Number(this.step.position.heaps[heap]);
  }

  /**
   * @param {number} heap
   * @param {number} from The first stone taken.
   * @param {number} end The first one after them.
   */
  #taking(heap, from, end) {
    const parts = [from, this.#size(heap) - end].filter((part) => part > 0).map(String);
    const taken = new Set(Array.from({ length: end - from }, (_, at) => from + at));
    const choice = { to: parts.length > 0 ? parts : ["0"], taken, cuts: new Set() };
    return this.#choosing(heap, taken.size > 0 ? choice : undefined);
  }

  /**
   * @param {number} heap
   * @param {Choice | undefined} choice
   */
  #choosing(heap, choice) {
    const choices = new Map(this.gathers ? this.choices : []);
    if (choice) choices.set(heap, choice);
    else choices.delete(heap);
    return new Draft(this.step, this.isTyped, choices, this.spend, this.state);
  }

  /**
   * Whether this wins, or can be completed to a move that wins. Undefined if no hint says.
   * @param {Hints} hints
   * @param {boolean} inRows Whether stones are picked one by one.
   */
  wins({ moves, complete }, inRows) {
    /** @param {(choice: Choice, change: Change) => boolean} fits */
    const having = (fits) =>
      moves.filter(
        ({ move: { spend, changes } }) =>
          spend === this.spend &&
          [...this.choices].every(([heap, choice]) =>
            changes.some((change) => change.heap === heap && fits(choice, change)),
          ),
      );
    const exact = having(isSame).filter(({ move }) => move.changes.length === this.choices.size);
    if (exact.length > 0) return exact.some((hint) => hint.wins);
    const larger = having(
      (choice, change) =>
        isSame(choice, change) || (inRows && growsInto(choice, change, this.#size(change.heap))),
    );
    return complete && larger.length > 0 ? larger.some((hint) => hint.wins) : undefined;
  }
}
