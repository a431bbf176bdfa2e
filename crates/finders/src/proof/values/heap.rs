//! The values of independent heaps, which may split, by induction on the size of one heap.
//!
//! Suppose that a function is right for all smaller heaps. By the Sprague–Grundy theorem, a move
//! then reaches the xor of its values for the parts that it leaves. So it is right for this heap too
//! if it gives the least number that no move reaches.

use crate::proof::mona::{PRELUDE, Writer, comments};
use bouton_engines::sequence::values_add_up;
use bouton_kernel::automata::{Automaton, Bitwise, Compiler, Formula, Track, Value};
use bouton_kernel::logic::{Coding, Translation, before, next, now};
use bouton_rules::budget::Budget;
use bouton_rules::ground::GroundMove;
use bouton_rules::number::{Int, bit_length};
use bouton_rules::term::{Term, Var};
use bouton_rules::{Error, Game, Result};

/// The coordinates of the heap and its value. Each part and its value follow in the same way.
const HEAP: usize = 0;
const VALUE: usize = 1;
/// Each part multiplies the size of the automata.
const MAX_PARTS: usize = 8;
const COORDINATES: usize = 2 + 2 * MAX_PARTS;

fn part(index: usize) -> usize {
    2 + 2 * index
}

/// A function of one heap, with the duties that make it the Grundy value.
#[derive(Debug)]
pub struct HeapValues {
    legal: Formula,
    /// That `VALUE` is the function's value for `HEAP`.
    graph: Formula,
    moves: Vec<Parts>,
    /// The counters of loops in the moves.
    counters: usize,
    /// Whole positions about which a claim would be wrong, if `VALUE` were their value.
    exceptions: Option<Parts>,
    /// The positions that the claim speaks of, or a heap of them.
    positions: Formula,
    /// The size of the automaton of the function, once that is checked.
    states: usize,
}

/// Some heaps, with a condition on them. `VALUE` is the xor of their values.
#[derive(Debug)]
struct Parts {
    count: usize,
    condition: Formula,
}

/// For each kind of move: how many heaps it leaves, and which of them go with `HEAP` and `VALUE`.
pub(super) struct Options(Vec<(usize, Automaton)>);

impl Options {
    /// What moves of `heap` leave, if that has this value: up to `most` of each kind.
    pub fn reaching(
        &self,
        heap: &Int,
        value: &Int,
        most: usize,
        budget: &Budget,
    ) -> Result<Vec<Vec<Int>>> {
        let (length, mut found) = (bit_length(heap).max(bit_length(value)), Vec::new());
        for (count, left) in &self.0 {
            let fixed = (length, |track| if track == now(HEAP) { heap } else { value });
            let parts = Vec::from_iter((0..*count).map(|index| now(part(index))));
            found.extend(left.completions(fixed, &parts, most, budget)?);
        }
        Ok(found)
    }
}

/// The smallest heap about which a function is wrong, with its true value.
pub struct WrongHeap {
    pub heap: Int,
    pub value: Int,
}

fn formula(term: &Term, source: &str) -> Result<Formula> {
    let guarded = Translation::new(source, COORDINATES, &Coding::default()).condition(term)?;
    match guarded.fault == Formula::Constant(false) {
        true => Ok(guarded.meaning),
        false => Err(Error::not_applicable(format!("{source} may have no value somewhere"))),
    }
}

impl Parts {
    fn new(count: usize, condition: &Term, source: &str) -> Result<Self> {
        if count > MAX_PARTS {
            return Err(Error::too_large(format!(
                "a proof adds at most {MAX_PARTS} heaps' values"
            )));
        }
        Ok(Self { count, condition: formula(condition, source)? })
    }

    /// What a move of a single heap leaves.
    fn left_by(rule: &GroundMove) -> Result<Self> {
        let unknowns: Vec<Var> = match rule.split_of(HEAP) {
            Some(split) => split.parts.iter().map(|&local| Var::Local(local)).collect(),
            None => vec![rule.changes.first().map_or(Var::Now(HEAP), |&heap| Var::Next(heap))],
        };
        let condition = rule.legal().substitute(&|var| {
            unknowns.iter().position(|&it| it == var).map_or(var, |i| Var::Now(part(i))).into()
        });
        Self::new(unknowns.len(), &condition, "a move").map_err(|it| it.at(rule.place.clone()))
    }

    fn adds_up(&self) -> Formula {
        let values = (0..self.count).map(|index| before(part(index) + 1));
        before(VALUE).equals(&Value::bits(Bitwise::Xor, values))
    }

    fn are_smaller(&self) -> Formula {
        Formula::all((0..self.count).map(|index| before(part(index)).below(&before(HEAP))))
    }

    /// The pairs of `HEAP` and `VALUE` for which there are such parts.
    fn reached(&self, graph: &Automaton, budget: &Budget) -> Result<Automaton> {
        self.with_values(graph, budget)?.exists(|it| it > now(VALUE), budget)
    }

    /// The same pairs, beside the parts and their values.
    fn with_values(&self, graph: &Automaton, budget: &Budget) -> Result<Automaton> {
        let mut compiler = Compiler::new(budget);
        let counters = |track| track >= now(COORDINATES);
        let mut all = compiler.compile(&self.condition)?.exists(counters, budget)?;
        for index in 0..self.count {
            all = all.and(&graph.renamed(|track| track + now(part(index))), budget)?;
        }
        all.and(&compiler.compile(&self.adds_up())?, budget)
    }
}

impl HeapValues {
    /// `value` is a term over `Var::Now(0)`. Nothing is proved yet.
    pub fn new(game: &Game, value: Term) -> Result<Self> {
        if !values_add_up(game) {
            return Err(Error::not_applicable(
                "`split` changes the number of heaps, and their values do not simply add up",
            ));
        }
        let ground = game.ground(1)?;
        Ok(Self {
            legal: formula(&ground.require, "`require`")?,
            graph: formula(&Term::from(Var::Now(VALUE)).equals(value), "the claim")?,
            moves: ground.moves.iter().map(Parts::left_by).collect::<Result<_>>()?,
            counters: ground.locals,
            exceptions: None,
            positions: formula(&ground.require, "`require`")?,
            states: 0,
        })
    }

    /// Adds the duty that wherever so many `heaps` satisfy `given`, `value` is the xor of theirs.
    pub fn adding_up_to(self, heaps: usize, given: Term, value: Term) -> Result<Self> {
        let to_parts = |term: Term| {
            term.substitute(&|var| match var {
                Var::Now(heap) => Var::Now(part(heap)).into(),
                Var::Next(_) | Var::Local(_) => var.into(),
            })
        };
        let positions = formula(&to_parts(given.clone()), "the given condition")?;
        let wrong = Term::all([to_parts(given), !to_parts(value).equals(Var::Now(VALUE).into())]);
        Ok(Self { exceptions: Some(Parts::new(heaps, &wrong, "the claim")?), positions, ..self })
    }

    /// Proves it, or finds where the function is wrong. A limit error says that it did neither.
    pub fn prove(self, budget: &Budget) -> Result<Result<Self, WrongHeap>> {
        let compile = |formula: &Formula| Compiler::new(budget).compile(formula);
        let (legal, graph) = (compile(&self.legal)?, compile(&self.graph)?);
        // The other provers call that bad input.
        if compile(&self.positions)?.is_empty() {
            return Err(Error::not_applicable("the claim speaks of no position"));
        }
        let mut reached = Automaton::constant(false);
        for parts in &self.moves {
            let grows = Formula::all([parts.condition.clone(), parts.are_smaller().negated()]);
            if !compile(&grows)?.and(&legal, budget)?.is_empty() {
                return Err(Error::not_applicable("a move does not leave smaller heaps"));
            }
            reached = reached.or(&parts.reached(&graph, budget)?, budget)?;
        }
        let (value, lower) = (now(VALUE), next(VALUE));
        let missed =
            reached.complement().renamed(|track| if track == value { lower } else { track });
        let is_lower = compile(&Value::Track(lower).below(&before(VALUE)))?;
        let misses_lower = missed.and(&is_lower, budget)?.exists(|track| track == lower, budget)?;
        let least_missed = legal.without(&reached.or(&misses_lower, budget)?, budget)?;

        // Every heap misses some value, as it has finitely many smaller ones to move to.
        let tracks = [now(HEAP), value];
        if let Some(least) = least_missed.without(&graph, budget)?.least(&[], &tracks, budget)? {
            return Ok(Err(WrongHeap { heap: least[HEAP].clone(), value: least[VALUE].clone() }));
        }
        match self.exceptions.as_ref().map(|it| it.reached(&graph, budget)).transpose()? {
            Some(exceptions) if !exceptions.is_empty() => {
                Err(Error::nothing_found("the claim is not the xor of the heaps' own values"))
            }
            _ => Ok(Ok(Self { states: graph.states(), ..self })),
        }
    }

    pub(super) fn options(&self, budget: &Budget) -> Result<Options> {
        let graph = Compiler::new(budget).compile(&self.graph)?;
        let of_kind = |parts: &Parts| {
            let is_value = |track| (0..parts.count).any(|index| track == now(part(index) + 1));
            Ok((parts.count, parts.with_values(&graph, budget)?.exists(is_value, budget)?))
        };
        self.moves.iter().map(of_kind).collect::<Result<_>>().map(Options)
    }

    pub fn states(&self) -> usize {
        self.states
    }

    /// The duties, without a verdict. `heading` says what they are about.
    pub fn to_mona(&self, heading: &[String]) -> String {
        let name = |track: Track| format!("{}{}", ["X", "Y"][track as usize % 2], track / 2);
        let text = |formula: &Formula| Writer::new(&name).formula(formula);
        let for_some = |parts: &Parts, also: String| {
            let own = (part(0)..part(parts.count)).map(now);
            let counters = (COORDINATES..COORDINATES + 2 * self.counters).map(next);
            let names: Vec<String> = own.chain(counters).map(name).collect();
            format!("(ex2 {}: {} & {also})", names.join(", "), text(&parts.condition))
        };
        let reached = |parts: &Parts| {
            let values =
                (0..parts.count).map(|i| format!("value(X{}, X{}) & ", part(i), part(i) + 1));
            for_some(parts, values.collect::<String>() + &text(&parts.adds_up()))
        };
        let grows = |parts: &Parts| for_some(parts, text(&parts.are_smaller().negated()));
        let any = |each: Vec<String>| [each, vec!["false".into()]].concat().join("\n  | ");
        format!(
            "{}\nws1s;\n\n{PRELUDE}
# The heaps are independent, so by the Sprague-Grundy theorem their values add up as in Nim.
pred legal(var2 X0) =\n  {};\n
# Said to give a heap X0 its value X1.
pred value(var2 X0, X1) =\n  {};\n
# A move leaves heaps whose values have this xor.
pred reaches(var2 X0, X1) =\n  {};\n
# A move leaves a heap that is no smaller.
pred grows(var2 X0) =\n  {};\n
# The claim is wrong about several heaps whose values have this xor.
pred exception(var2 X1) =\n  {};\n
# For all heaps and values:
var2 X0, X1;
(legal(X0) => ~grows(X0) & (ex2 V: value(X0, V)))
  & (legal(X0) & value(X0, X1) => ~reaches(X0, X1) & (all2 V: less(V, X1) => reaches(X0, V)))
  & ~exception(X1);\n",
            comments(heading),
            text(&self.legal),
            text(&self.graph),
            any(self.moves.iter().map(reached).collect()),
            any(self.moves.iter().map(grows).collect()),
            any(self.exceptions.iter().map(reached).collect()),
        )
    }
}
