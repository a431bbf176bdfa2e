// Entries of the browser's history, written no faster than browsers allow.

/** Raise it when `PageState` changes: an entry in another format is opened by its address. */
const FORMAT = 2;
/** Older Safari refuses the 101st write in 30 seconds; these two stay below that. */
const WRITE_GAP_MS = 400;
const WRITES_AT_ONCE = 20;

/**
 * The write that has to wait, or that was refused.
 * @type {{ state: PageState, address: string, isNew: boolean } | undefined}
 */
let owed;
let timer = 0;
let nextWrite = -Infinity;

/**
 * The state of the entry that the browser has gone to. A write that was owed to another is dropped.
 * @returns {PageState | undefined}
 */
export function enterEntry() {
  owed = undefined;
  return history.state?.format === FORMAT ? history.state.state : undefined;
}

/**
 * @param {PageState} state
 * @param {string} address
 */
export function replaceEntry(state, address) {
  owed = { state, address, isNew: owed?.isNew ?? false };
  const delay = nextWrite - performance.now();
  if (delay <= 0) write();
  else timer ||= window.setTimeout(write, delay);
}

/**
 * This does not wait its turn, since Back may follow at once.
 * @param {PageState} state
 * @param {string} address
 */
export function pushEntry(state, address) {
  write();
  owed = { state, address, isNew: true };
  write();
}

function write() {
  clearTimeout(timer);
  timer = 0;
  if (!owed) return;
  const { state, address, isNew } = owed;
  nextWrite = Math.max(nextWrite, performance.now() - WRITES_AT_ONCE * WRITE_GAP_MS) + WRITE_GAP_MS;
  try {
    history[isNew ? "pushState" : "replaceState"]({ format: FORMAT, state }, "", address);
    owed = undefined;
  } catch {
    timer = window.setTimeout(write, WRITE_GAP_MS);
  }
}
