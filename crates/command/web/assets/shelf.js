// Records in the browser's storage. People keep them, so format 1 (docs/formats.md) must open for ever.
//
// Each record has a key of its own and is never changed, so no tab can overwrite another's. What the
// browser refuses to store is held here for as long as the tab lasts, and offered to it again.

import { readLink } from "./link.js";

const PREFIX = "bouton.1.";

/** @type {Map<string, string>} */
const unsaved = new Map();

/** `crypto.randomUUID` is missing where `serve --host` gives the page to a class. */
export function newId() {
  return Date.now().toString(36) + Math.random().toString(36).slice(2);
}

/**
 * A browser may refuse a write for lack of room, or refuse every use of its storage.
 * @template T
 * @param {(storage: Storage) => T} use
 */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

/**
 * Anything but a record of this format is passed over, and so left as it is.
 * @param {[string, string]} item
 * @returns {Shelved[]}
 */
function read([key, value]) {
  if (!key.startsWith(PREFIX)) return [];
  try {
    const { saved, title, link, match, moves } = JSON.parse(value);
    const isGame = typeof match === "string" && Array.isArray(moves);
    if (!Number.isFinite(saved) || typeof title !== "string" || (moves && !isGame)) return [];
    return [{ key, record: { saved, title, link, match, moves }, link: readLink(link) }];
  } catch {
    return [];
  }
}

/** The latest come first. */
export function shelved() {
  const items = [...(withStorage(Object.entries) ?? []), ...unsaved];
  return items.flatMap(read).sort((a, b) => b.record.saved - a.record.saved);
}

export function isAllSaved() {
  return unsaved.size === 0;
}

/**
 * Stored records make way only for one that is stored too.
 * @param {Kept} record
 * @param {string[]} outdated The keys of the records that it takes the place of.
 */
export function shelve(record, outdated = []) {
  const key = PREFIX + newId();
  for (const old of outdated) unsaved.delete(old);
  unsaved.set(key, JSON.stringify(record));
  save();
  if (!unsaved.has(key)) outdated.forEach(discard);
  return key;
}

/** @param {string} key */
export function discard(key) {
  unsaved.delete(key);
  withStorage((storage) => storage.removeItem(key));
  save();
}

function save() {
  for (const [key, value] of unsaved) {
    withStorage((storage) => {
      storage.setItem(key, value);
      unsaved.delete(key);
    });
  }
}
