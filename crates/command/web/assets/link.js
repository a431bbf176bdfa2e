// The address of a position. People keep links, so format 1 (docs/formats.md) must open for ever.

const VERSION = "1";

/** The ends of a table that the page offers. */
export const TABLE_ENDS = [7, 15, 31, 63, 127, 255, 511];

/** @type {TableChoice} */
export const BLANK_TABLE = { max: 31, showing: "lost", slice: [] };
/** @type {Question} */
export const BLANK_QUESTION = { claim: "", given: "", anyCount: false, grundy: false, free: [] };

/**
 * @template {string} Choice
 * @param {string | null} text
 * @param {[Choice, ...Choice[]]} choices The first is the default.
 */
function oneOf(text, choices) {
  return choices.find((choice) => choice === text) ?? choices[0];
}

/**
 * @param {string} fragment
 * @returns {Link}
 * @throws {Error} If it is not in a format that this version knows.
 */
export function readLink(fragment) {
  const given = [...new URLSearchParams(fragment.replace(/^#/, ""))];
  const fields = new URLSearchParams(given.filter(([, value]) => value.trim() !== ""));
  if ((fields.get("v") ?? VERSION) !== VERSION) {
    throw new Error("it was made by a newer version of bouton");
  }
  const rules = fields.get("rules");
  const game = rules === null ? { name: fields.get("game") ?? "nim" } : { rules };
  return {
    game: { ...game, misere: fields.get("misere") === "1" },
    position: readPosition(fields),
    seating: {
      against: oneOf(fields.get("against"), ["computer", "person"]),
      level: oneOf(fields.get("level"), ["perfect", "medium", "easy"]),
      first: fields.get("turn") === "2" ? 1 : 0,
    },
    view: oneOf(fields.get("view"), ["play", "tour", "explore"]),
    lesson: fields.get("lesson") ?? undefined,
    table: readTable(fields),
    question: {
      claim: fields.get("claim") ?? "",
      given: fields.get("given") ?? "",
      anyCount: fields.get("scope") === "any",
      grundy: fields.get("goal") === "values",
      free: fields.getAll("for"),
    },
  };
}

/**
 * Earlier versions ignored these fields, so a value that makes no sense is ignored too.
 * @param {URLSearchParams} fields
 * @returns {TableChoice}
 */
function readTable(fields) {
  const [count, slice] = [fields.get("count") ?? "", fields.get("slice") ?? ""];
  return {
    count: /^[1-8]$/.test(count) ? Number(count) : undefined,
    max: TABLE_ENDS.find((end) => String(end) === fields.get("max")) ?? BLANK_TABLE.max,
    showing: oneOf(fields.get("show"), ["lost", "values", "least"]),
    slice: /^\d{1,3}(,\d{1,3})*$/.test(slice) ? slice.split(",").map(Number) : [],
  };
}

/**
 * @param {URLSearchParams} fields
 * @param {TableChoice} table
 * @param {Question} question
 */
function writeExplore(fields, { count, max, showing, slice }, question) {
  if (count) fields.set("count", String(count));
  if (max !== BLANK_TABLE.max) fields.set("max", String(max));
  if (showing !== BLANK_TABLE.showing) fields.set("show", showing);
  if (slice.length > 0) fields.set("slice", slice.join(","));
  if (question.anyCount) fields.set("scope", "any");
  if (question.grundy) fields.set("goal", "values");
  for (const name of question.free) fields.append("for", name);
  if (question.claim) fields.set("claim", question.claim);
  if (question.given) fields.set("given", question.given);
}

/**
 * @param {URLSearchParams} fields
 * @returns {Position | undefined}
 */
function readPosition(fields) {
  const heaps = fields.get("heaps")?.split(",");
  const blank = heaps?.findIndex((size) => size.trim() === "") ?? -1;
  if (blank >= 0) throw new Error(`it gives no size for heap ${blank + 1}`);
  /** @param {string} prefix */
  const named = (prefix) =>
    [...fields]
      .filter(([key]) => key.startsWith(prefix))
      .map(([key, value]) => ({ name: key.slice(prefix.length), value }));
  const tokens = named("token.").map(({ name, value }) => {
    if (!/^\d{1,9}(,\d{1,9})?$/.test(value)) throw new Error(`\`${value}\` is not a count of uses`);
    return { name, uses: value.split(",").map(Number) };
  });
  return heaps && { heaps, tokens, state: named("state.") };
}

/** @param {Link} link */
export function writeLink({ game, position, seating, view, lesson, table, question }) {
  if (view === "tour") return `#${new URLSearchParams({ v: VERSION, view, lesson: lesson ?? "" })}`;
  const fields = new URLSearchParams({ v: VERSION });
  if (game.name) fields.set("game", game.name);
  if (game.misere) fields.set("misere", "1");
  if (position) fields.set("heaps", position.heaps.join(","));
  for (const { name, uses } of position?.tokens ?? []) fields.set(`token.${name}`, uses.join(","));
  for (const { name, value } of position?.state ?? []) fields.set(`state.${name}`, value);
  if (seating.against !== "computer") fields.set("against", seating.against);
  else if (seating.level !== "perfect") fields.set("level", seating.level);
  if (seating.first === 1) fields.set("turn", "2");
  if (view !== "play") fields.set("view", view);
  if (view === "explore") writeExplore(fields, table, question);
  if (game.rules !== undefined) fields.set("rules", game.rules);
  return `#${fields.toString().replaceAll("%2C", ",").replaceAll("%3A", ":")}`;
}
