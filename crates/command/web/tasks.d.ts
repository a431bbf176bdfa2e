// Generated from src/front by `UPDATE_TYPES=1 cargo test --lib front::page`.

type About<Request> = { game: GameSpec, } & Request;
type Binary = { powers: Array<number>, cutLeft: boolean, rows: Array<BinaryRow>, total: BinaryRow, deciding: number | null, };
type BinaryRow = { label: string, number: string, digits: Array<boolean>, moved: boolean, };
type Caution = { message: string, help: string | null, place: Place | null, };
type Change = { heap: number, to: Array<string>, 
/**
 * What a person typed, in place of `to`: a size, or parts as in `2 + 3`.
 */
typed?: string, };
type ChangeFields = { heap: number, to: Array<Decimal>, 
/**
 * Further copies of the last part, which cancel in pairs.
 */
unlisted?: Decimal, };
type Decimal = string;
type DiscoverRequest = Partial<{ 
/**
 * Look for the Grundy values in place of the lost positions
 */
grundy?: boolean, 
/**
 * With one heap: look for a period up to this heap
 */
max: number | null, 
/**
 * Look for an automaton, to export or draw, even where a period would be found sooner.
 */
automaton: boolean, 
/**
 * The number of heaps; without it, every number (or those that the rules name)
 */
heaps: number | null, 
/**
 * Speak of every natural value of this parameter; may be repeated
 */
for?: Array<string>, 
/**
 * Speak only of the positions that satisfy this
 */
given: string | null, }>;
type Download = { format: FileKind, game: GameSpec, 
/**
 * The number of heaps, unless the rules name them
 */
heaps: number | null, 
/**
 * The largest heap, included
 */
max: Decimal, 
/**
 * Keep only the positions that satisfy this
 */
given?: string, 
/**
 * Take every order of the heaps as a position of its own
 */
ordered: boolean, 
/**
 * Give every position, with its Grundy value last
 */
grundy: boolean, 
/**
 * Keep only the positions whose first heaps have these sizes, as in 1 or 2,5
 */
slice: Array<number>, };
type Explanation = { outcome: Outcome, method: string, shadow: Shadow | null, parts: Array<Part>, };
type FileKind = "csv" | "png" | "svg";
type Finding = { status: Status, lines: Array<Line>, warnings: Array<Caution>, 
/**
 * A counterexample, to play.
 */
position: Position | null, programs: Array<Program>, };
type Game = { title: string, summary: string, rules: string, misere: boolean, heapCount: number | null, splits: Splitting, params: Array<string>, warnings: Array<Caution>, };
type GameSpec = { name?: string, rules?: string, misere?: boolean, };
type Hint = { move: Move, wins: boolean, };
type Hints = { moves: Array<Hint>, complete: boolean, };
type Level = "easy" | "medium" | "perfect";
type Line = { role: Role, spans: Array<Span>, };
type Listed = { name: string, title: string, };
type Mirror = { before: [Array<string>, Array<string>], after: [Array<string>, Array<string>] | null, };
type Mistake = { turn: number, better: string, };
type Moment = { game: GameSpec, position: Position, };
type Move = { text: string, changes: Array<ChangeFields>, spend: string | null, state: Array<State>, };
type Nothing = Record<symbol, never>;
type Open = { game: GameSpec, position?: Position, 
/**
 * The heaps as a person typed them, in place of a position.
 */
typed?: string, };
type Opened = { game: Game, 
/**
 * Null if no small position has a move.
 */
step: Step | null, 
/**
 * About what was typed.
 */
warnings: Array<Caution>, };
type Outcome = "win" | "loss";
type Part = { "kind": "text", text: string, } | { "kind": "mirror" } & Mirror | { "kind": "binary" } & Binary;
type Picture = { caption: string, names: Array<string>, axes: [string, string], size: [number, number], span: [number, number], scale: Scale | null, cells: Array<number | null>, 
/**
 * The indices of the cells that `require` rules out.
 */
forbidden: Array<number>, };
type Place = { text: Source, line: number, column: number, length: number, };
type Position = { heaps: Array<string>, tokens: Array<Uses>, state: Array<State>, };
type Program = { 
/**
 * As people write it: "C++".
 */
language: string, source: string, };
type Progress = { task: string, done: number, total: number | null, 
/**
 * All that in words, with the unit.
 */
text: string, };
type ProveRequest = Partial<{ 
/**
 * An expression that holds exactly in the lost positions, or `grundy == EXPR`; the heaps are `heaps`, and with --heaps a, b, c, …
 */
claim: string, 
/**
 * The number of heaps; without it, every number (or those that the rules name)
 */
heaps: number | null, 
/**
 * Speak of every natural value of this parameter; may be repeated
 */
for?: Array<string>, 
/**
 * Speak only of the positions that satisfy this
 */
given: string | null, }>;
type QuotientRequest = Partial<{ 
/**
 * Stop at this heap, if no period is proved before
 */
max: number | null, }>;
type Refusal = { kind: RefusalKind, message: string, help: string | null, place: Place | null, };
type RefusalKind = "input" | "limit" | "cancelled" | "busy" | "internal";
type Review = { game: GameSpec, positions: Array<Position>, };
type Role = "paragraph" | "item" | "preformatted" | "help";
type Scale = { name: string, blank: string, };
type Shadow = { shifts: Array<number>, heaps: Array<Decimal>, };
type Source = "rules" | "claim" | "given" | "sum";
type Span = { style: Style, text: string, };
type Splitting = { 
/**
 * The most parts; 0 if nothing splits.
 */
parts: number, 
/**
 * A split may keep all the stones.
 */
whole: boolean, 
/**
 * A split may take some.
 */
taking: boolean, };
type State = { name: string, value: string, };
type Status = "proved" | "refuted" | "unknown";
type Step = { position: Position, move: Move | null, result: Outcome | null, several: boolean, };
type Style = "plain" | "strong" | "good" | "bad" | "code" | "formula";
type TableRequest = Partial<{ 
/**
 * The number of heaps, unless the rules name them
 */
heaps: number | null, 
/**
 * The largest heap, included
 */
max: Decimal, 
/**
 * Keep only the positions that satisfy this
 */
given?: string, 
/**
 * Take every order of the heaps as a position of its own
 */
ordered: boolean, 
/**
 * Give every position, with its Grundy value last
 */
grundy: boolean, 
/**
 * Keep only the positions whose first heaps have these sizes, as in 1 or 2,5
 */
slice: Array<number>, }>;
type Try = { move: Wish, game: GameSpec, position: Position, };
type Turn = { level: Level, seed: number, game: GameSpec, position: Position, };
type Uses = { name: string, uses: Array<number>, };
type Wish = { changes: Array<Change>, spend: string | null, state: Array<State>, };

/** Each task's request and result. */
interface Tasks {
  games: [Nothing, Array<Listed>];
  open: [Open, Opened];
  move: [Try, Step];
  reply: [Turn, Step];
  explain: [Moment, Explanation];
  hints: [Moment, Hints];
  review: [Review, Array<Mistake>];
  table: [About<TableRequest>, Picture];
  download: [Download, number];
  prove: [About<ProveRequest>, Finding];
  discover: [About<DiscoverRequest>, Finding];
  quotient: [About<QuotientRequest>, Finding];
}
