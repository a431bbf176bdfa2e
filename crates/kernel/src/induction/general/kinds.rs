//! The moves of a game on any number of heaps: each touches a few, and sees the profile of all.
//! A sweep may change the others too.

use super::model::{MoveKind, Shift};
use super::reader::{Meaning, Places, Reader, beyond, in_row};
use super::symbol::{MAX_NAMES, Symbol, reads_only};
use bouton_rules::rules::syntax::{Choice, Expr, ExprKind, MoveRule, Source, Stated};
use bouton_rules::term::{Term, Var, implies, may_hold};
use bouton_rules::{Error, Result};

/// The work grows faster than the number of orders of the heaps that a move touches or leaves.
const MAX_TOUCHED: usize = 5;
/// A longer constant range is a counter, and more kinds of move than this are refused.
const MAX_KINDS: usize = 64;

/// The choices made so far in one statement.
#[derive(Clone, Default)]
struct Instance {
    guards: Vec<Term>,
    counters: Vec<Symbol>,
    /// Counters, with the depth of their loops, from the first whose range reads a heap by its
    /// index. Like the condition, their ranges are read for each thing that an index may pick.
    postponed: Vec<(Symbol, usize)>,
    touched: usize,
    places: Option<Places>,
    /// Of `any least..most`, where they are not plain numbers.
    bounds: Option<[Term; 2]>,
}

struct Unrolling<'a, 'r> {
    reader: &'r mut Reader<'a>,
    stated: &'a Stated<MoveRule>,
    kinds: &'r mut Vec<MoveKind>,
    counters: &'r mut usize,
    /// The instances looked at, most of which may turn out to have no moves.
    tried: usize,
}

pub(super) fn kinds(reader: &mut Reader) -> Result<Vec<MoveKind>> {
    let (mut kinds, mut counters) = (Vec::new(), 0);
    for stated in &reader.setup.rules.moves {
        Unrolling { reader, stated, kinds: &mut kinds, counters: &mut counters, tried: 0 }
            .loops(Instance::default(), 0)
            .map_err(|error| error.at(stated.place()))?;
    }
    Ok(kinds)
}

/// All orders of `0..count`.
pub fn orders(count: usize) -> Vec<Vec<usize>> {
    (0..count).fold(vec![vec![]], |orders, new| {
        let longer = |order: Vec<usize>| {
            (0..=new).rev().map(move |at| [&order[..at], &[new], &order[at..]].concat())
        };
        orders.into_iter().flat_map(longer).collect()
    })
}

impl Unrolling<'_, '_> {
    fn loops(&mut self, mut instance: Instance, depth: usize) -> Result<()> {
        self.count_try()?;
        let Some((name, source)) = self.stated.rule.loops.get(depth) else {
            return self.choose(instance);
        };
        if source.heaps().is_some() {
            return Err(beyond("a move for each of the heaps' sizes"));
        }
        self.reader.places = None;
        let values = if self.picks_heaps(source) || !instance.postponed.is_empty() {
            let counter = self.counter(&mut instance);
            instance.postponed.push((counter, depth));
            vec![counter.term()]
        } else {
            match self.reader.listed(source)? {
                Some(values) if values.len() <= MAX_KINDS => values,
                _ => {
                    let counter = self.counter(&mut instance);
                    let within = self.in_range(counter, source, &instance.guards)?;
                    instance.guards.push(within);
                    vec![counter.term()]
                }
            }
        };
        values.into_iter().try_for_each(|value| {
            self.reader.names.push((name.text.clone(), Meaning::Value(value)));
            self.loops(instance.clone(), depth + 1)?;
            self.reader.names.pop();
            Ok(())
        })
    }

    fn count_try(&mut self) -> Result<()> {
        self.tried += 1;
        if self.kinds.len() > MAX_KINDS
            || self.tried > 16 * MAX_KINDS
            || *self.counters == MAX_NAMES
        {
            return Err(Error::too_large(format!("the rules have over {MAX_KINDS} kinds of move")));
        }
        Ok(())
    }

    /// Whether the statement touches heaps by their index, and this range reads one.
    fn picks_heaps(&self, source: &Source) -> bool {
        let is_heap = |expr: &Expr| matches!(expr.kind, ExprKind::Heap { .. });
        matches!(&self.stated.rule.choice, Choice::Each(names) if names.is_empty())
            && matches!(source, Source::Range(ends) if ends.iter().any(|it| it.contains(&is_heap)))
    }

    fn counter(&mut self, instance: &mut Instance) -> Symbol {
        let counter = Symbol::Counter(*self.counters);
        *self.counters += 1;
        instance.counters.push(counter);
        counter
    }

    fn in_range(&mut self, counter: Symbol, source: &Source, guards: &[Term]) -> Result<Term> {
        let signed = Term::from(Var::Local(0));
        let within = self.reader.member(&signed, source)?;
        let known = Term::all(guards.iter().cloned().chain([within]));
        let is_read = self.reader.places.as_ref().is_none_or(|places| places.wanted.is_none());
        if is_read && !implies(&known, &signed.at_least(Term::FALSE)) {
            return Err(beyond("a counter that may be negative"));
        }
        self.reader.member(&counter.term(), source)
    }

    /// That each postponed counter is in its range. When a range is first read to its end, no guard
    /// speaks of its counter yet, so the check of its sign assumes nothing.
    fn in_postponed_ranges(&mut self, instance: &Instance) -> Result<Vec<Term>> {
        let (loops, mut tests) = (&self.stated.rule.loops, Vec::new());
        for &(counter, depth) in &instance.postponed {
            let inner = self.reader.names.split_off(self.reader.names.len() + depth - loops.len());
            let known = [&instance.guards[..], &tests].concat();
            tests.push(self.in_range(counter, &loops[depth].1, &known)?);
            self.reader.names.extend(inner);
        }
        Ok(tests)
    }

    fn choose(&mut self, instance: Instance) -> Result<()> {
        let touching = |touched| Instance { touched, ..instance.clone() };
        match &self.stated.rule.choice {
            Choice::Each(names) if names.is_empty() => {
                self.read(Instance { places: Some(Places::default()), ..instance })
            }
            Choice::Each(names) => self.read(touching(names.len())),
            Choice::Split { .. } => self.read(touching(1)),
            Choice::Several { least, most, .. } => {
                let bounds = [self.bound(least)?, self.bound(most)?];
                let count = |bound: &Term| {
                    let count = bound.constant()?.clone().max(0.into());
                    Some(usize::try_from(count).unwrap_or(usize::MAX))
                };
                match bounds.each_ref().map(count) {
                    [Some(_), Some(most)] if most > MAX_TOUCHED => Err(too_many()),
                    [Some(least), Some(most)] => {
                        (least.max(1)..=most).try_for_each(|count| self.read(touching(count)))
                    }
                    _ => self.read(Instance { bounds: Some(bounds), ..instance }),
                }
            }
        }
    }

    fn bound(&mut self, expr: &Expr) -> Result<Term> {
        let bound = self.reader.value(expr)?;
        match !bound.can_fail() && reads_only(&bound, Symbol::is_constant) {
            true => Ok(bound),
            false => Err(beyond(&format!("a move on `{expr}` heaps"))),
        }
    }

    /// Adds the move, or one for each thing that an index may pick.
    fn read(&mut self, instance: Instance) -> Result<()> {
        self.count_try()?;
        if instance.touched > MAX_TOUCHED {
            return Err(too_many());
        }
        self.reader.places.clone_from(&instance.places);
        self.reader.primed.clear();
        (self.reader.reads_result, self.reader.reads_each_result) = (false, false);
        let tests = [self.in_postponed_ranges(&instance)?, self.tests(&instance)?].concat();
        let Some(index) = self.reader.places.take().and_then(|places| places.wanted) else {
            return self.add(instance, tests);
        };
        let is = |heap: usize| Symbol::Index(heap).term().equals(index.clone());
        let picks = (0..=instance.touched).map(|heap| (Some(heap), is(heap)));
        for (heap, guard) in picks.chain([(None, !in_row(&index))]) {
            let mut instance = instance.clone();
            instance.guards.push(guard);
            instance.touched += usize::from(heap == Some(instance.touched));
            instance.places.get_or_insert_default().known.push((index.clone(), heap));
            let known = [Symbol::Length.term().truth(), apart(instance.touched)];
            if may_hold(&Term::all(known.into_iter().chain(instance.guards.clone())))
                || instance.guards.iter().any(Term::can_fail)
            {
                self.read(instance)?;
            }
        }
        Ok(())
    }

    /// What the statement itself asks of the touched heaps.
    fn tests(&mut self, instance: &Instance) -> Result<Vec<Term>> {
        let (reader, MoveRule { choice, condition, .. }) = (&mut *self.reader, &self.stated.rule);
        let (outer, mut tests) = (reader.names.len(), Vec::new());
        match choice {
            Choice::Each(names) => {
                let meanings = (0..).map(Meaning::Touched);
                reader.names.extend(names.iter().map(|name| name.text.clone()).zip(meanings));
                tests.push(reader.condition(condition)?);
            }
            Choice::Several { name, .. } if let Some(bounds) = &instance.bounds => {
                tests.push(reader.several(bounds, &name.text, condition)?);
            }
            Choice::Several { name, .. } => {
                for heap in 0..instance.touched {
                    reader.names.push((name.text.clone(), Meaning::Touched(heap)));
                    reader.primed.insert(Symbol::Left(heap));
                    let changes = !Symbol::Left(heap).term().equals(Symbol::Heap(heap).term());
                    let test = reader.condition(condition)?;
                    tests.extend((test.can_fail() || !implies(&test, &changes)).then_some(changes));
                    tests.push(test);
                }
            }
            Choice::Split { heaps, parts } => {
                let ([heap], false) = (&heaps[..], choice.has_equal_parts()) else {
                    return Err(beyond("a split of several heaps, or into equal parts"));
                };
                let parts = &parts[0].names;
                if parts.len() > MAX_TOUCHED {
                    return Err(too_many());
                }
                reader.names.push((heap.text.clone(), Meaning::Value(Symbol::Heap(0).term())));
                for (part, name) in parts.iter().enumerate() {
                    let size = Symbol::Left(part).term();
                    reader.names.push((name.text.clone(), Meaning::Value(size.clone())));
                    tests.push(size.at_least(Term::TRUE));
                }
                tests.push(reader.condition(condition)?);
            }
        }
        reader.names.truncate(outer);
        Ok(tests)
    }

    fn add(&mut self, instance: Instance, tests: Vec<Term>) -> Result<()> {
        // A plain `move` primes every heap that it reads after the move. One that it does not read
        // stays, whereas here it is free to grow; and no proof allows that.
        let primes_all = instance.places.is_some() && self.reader.reads_result;
        let sweeps = primes_all || self.reader.reads_each_result || instance.bounds.is_some();
        let sweep = sweeps.then(|| self.reader.sweep()).transpose()?;
        let touched = instance.touched.max(sweeps.into());
        let (reader, rule) = (&*self.reader, &self.stated.rule);
        let is_primed = |symbol| reader.primed.contains(&symbol);
        let shifts = (0..touched).map(|heap| Shift {
            index: Symbol::Index(heap).term(),
            from: Symbol::Heap(heap),
            to: match &rule.choice {
                Choice::Split { parts, .. } => {
                    (0..parts[0].names.len()).map(Symbol::Left).collect()
                }
                _ if sweeps || reader.reads_result || is_primed(Symbol::Left(heap)) => {
                    vec![Symbol::Left(heap)]
                }
                _ => vec![Symbol::Heap(heap)],
            },
        });
        let setup = reader.setup;
        let spend = rule.spend.as_ref().and_then(|token| setup.rules.token(&token.text));
        let held = spend.map(|token| Symbol::Now(setup.tokens[token].mine).term().truth());
        let states = 0..setup.rules.states.len();
        let mut kind = MoveKind {
            line: self.stated.line,
            touched,
            symmetric: matches!(rule.choice, Choice::Several { .. }),
            shifts: shifts.collect(),
            changes: states.clone().filter(|&state| is_primed(Symbol::Next(state))).collect(),
            counters: instance.counters,
            spend,
            condition: Term::all(held.into_iter().chain(instance.guards).chain(tests)),
            sweep,
        };
        let differs = differs(&kind, setup.rules.interchangeable());
        // In this order, since a fault is bad input even in a statement that changes nothing.
        kind.condition = Term::all([kind.condition, differs]);
        let uses = |extra| Symbol::Now(extra).term();
        kind.pass_turn(states.end, setup.pass_turn(spend, uses, |left| left - Term::TRUE));
        self.kinds.extend((kind.condition != Term::FALSE).then_some(kind));
        Ok(())
    }
}

fn too_many() -> Error {
    Error::too_large(format!("a general proof takes moves on at most {MAX_TOUCHED} heaps"))
}

/// That the first so many touched heaps stand at different places of the row.
pub(super) fn apart(touched: usize) -> Term {
    let indexes = Vec::from_iter((0..touched).map(|heap| Symbol::Index(heap).term()));
    Term::all(indexes.iter().map(in_row).chain(Term::unequal_pairs(&indexes)))
}

/// That the result is not the same position again; true where the condition implies it.
fn differs(kind: &MoveKind, interchangeable: bool) -> Term {
    if kind.spend.is_some() || kind.splits() {
        return Term::TRUE;
    }
    let changed = |&state: &usize| !Symbol::Next(state).term().equals(Symbol::Now(state).term());
    let states = Term::any(kind.changes.iter().map(changed));
    if let Some(sweep) = &kind.sweep {
        // This lets a mere reordering pass, but that raises a heap.
        return Term::any([sweep.changed.clone(), states]);
    }
    if !kind.condition.can_fail() && implies(&kind.condition, &kind.effect(0).fall().truth()) {
        return Term::TRUE;
    }
    let shifts = &kind.shifts;
    let same_as = |order: Vec<usize>| {
        let each = shifts.iter().zip(order);
        Term::all(each.map(|(shift, other)| shift.to[0].term().equals(shifts[other].from.term())))
    };
    let orders =
        orders(shifts.len()).into_iter().take(if interchangeable { usize::MAX } else { 1 });
    Term::any([!Term::any(orders.map(same_as)), states])
}
