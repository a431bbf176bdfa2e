//! Unrolls the statements: one ground move for each choice of heaps.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::Setup;
use super::aggregates::Numbers;
use super::lower::{Binding, Lowering, MAX_NODES};
use super::normal::plain_where_faultless;
use super::reasoner::Reasoner;
use super::{Ending, Ground, GroundMove, Split};
use crate::narrow::whole_size;
use crate::rules::syntax::{Choice, Expr, MoveRule, Name, Stated};
use crate::term::{Term, Var};
use crate::{Error, Result};

/// The most heaps that rules are unrolled for. Theorems and one-heap games do not need it.
const MAX_HEAPS: usize = 1000;
/// The most choices of heaps, over all statements.
const MAX_CHOICES: usize = 20_000;
/// Only this many ground moves are simplified, which takes far longer than making them.
const MAX_SIMPLIFIED: usize = 2000;
/// Each of those adds so much to the fuel for reasoning: more than a plain move needs.
const FUEL_PER_MOVE: usize = 1000;
/// About what a unit of that fuel takes, and a node of a term.
const STEPS_PER_UNIT: u64 = 250;

struct Unrolling<'a> {
    setup: &'a Setup,
    now: &'a [Term],
    ground: Ground,
    fuel: usize,
    reasoner: Reasoner,
    choices: usize,
    seen: FxHashSet<Identity>,
    normalise: bool,
}

/// What makes two ground moves the same.
type Identity = (Vec<usize>, Vec<Split>, Option<usize>, Vec<Term>);

/// The choices made so far in one statement.
#[derive(Clone, Default)]
struct Instance<'a> {
    statement: usize,
    bindings: Vec<(&'a str, Binding)>,
    guards: Vec<Term>,
    /// The `Var::Local`s so far are all unknowns or belong to loops in the guards.
    locals: usize,
    counters: Vec<usize>,
    pins: Vec<(Term, Option<usize>)>,
    /// For `any 1..k x`, and for a split.
    chosen: Vec<usize>,
    /// Whether equal parts are odd in number, where only that counts.
    odd: Option<bool>,
}

impl Ground {
    /// With each statement in normal form.
    pub(super) fn new(setup: &Setup, heaps: usize) -> Result<Ground> {
        Self::unrolled(setup, heaps, true)
    }

    /// What early checkpoints name their game by.
    pub fn as_written(setup: &Setup, heaps: usize) -> Result<Ground> {
        Self::unrolled(setup, heaps, false)
    }

    fn unrolled(setup: &Setup, heaps: usize, normalise: bool) -> Result<Ground> {
        if heaps > MAX_HEAPS {
            return Err(Error::too_large(format!(
                "rules are worked out for at most {MAX_HEAPS} heaps"
            )));
        }
        let width = heaps + setup.extras();
        let now = Term::coordinates(width);
        let ground = Ground {
            heaps,
            states: setup.rules.states.len(),
            width,
            locals: 0,
            interchangeable: setup.rules.interchangeable(),
            misere: setup.misere,
            require: Term::TRUE,
            endings: vec![],
            moves: vec![],
            effort: 0,
            descent: OnceLock::new(),
            legal: OnceLock::new(),
        };
        let (seen, reasoner, fuel) = (FxHashSet::default(), Reasoner::default(), MAX_NODES);
        Unrolling { setup, now: &now, ground, fuel, reasoner, choices: 0, seen, normalise }.run()
    }
}

impl<'a> Unrolling<'a> {
    fn run(mut self) -> Result<Ground> {
        let rules = &self.setup.rules;
        self.ground.require = self.require(self.now, 0)?;
        for Stated { rule, .. } in &rules.endings {
            let condition = self.lower(&Instance::default(), |it| it.condition(&rule.condition))?;
            self.ground.endings.push(Ending { condition, lost: rule.lost });
        }
        for (statement, stated) in rules.moves.iter().enumerate() {
            let instance = Instance { statement, ..Instance::default() };
            self.loops(instance, 0).map_err(|error| error.at(stated.place()))?;
        }
        self.ground.effort = STEPS_PER_UNIT * (self.reasoner.used + MAX_NODES - self.fuel) as u64;
        Ok(self.ground)
    }

    fn rule(&self, instance: &Instance) -> &'a MoveRule {
        &self.setup.rules.moves[instance.statement].rule
    }

    fn lower<'b, T>(
        &mut self,
        instance: &'b Instance<'a>,
        work: impl FnOnce(&mut Lowering<'b>) -> Result<T>,
    ) -> Result<T> {
        let (heaps, extras) = self.now.split_at(self.ground.heaps);
        let mut lowering = Lowering::new(self.setup, heaps, extras);
        lowering.bindings.clone_from(&instance.bindings);
        (lowering.pins, lowering.locals) = (&instance.pins, instance.locals);
        self.account(lowering, work)
    }

    fn account<'b, T>(
        &mut self,
        mut lowering: Lowering<'b>,
        work: impl FnOnce(&mut Lowering<'b>) -> Result<T>,
    ) -> Result<T> {
        lowering.fuel = self.fuel;
        let result = work(&mut lowering);
        self.fuel = lowering.fuel;
        self.ground.locals = self.ground.locals.max(lowering.locals);
        result
    }

    fn require(&mut self, coordinates: &[Term], locals: usize) -> Result<Term> {
        let setup = self.setup;
        let (heaps, extras) = coordinates.split_at(coordinates.len() - setup.extras());
        let mut lowering = Lowering::new(setup, heaps, extras);
        lowering.locals = locals;
        let require = self.account(lowering, |it| {
            let each = setup.rules.requires.iter().map(|require| it.condition(&require.rule));
            each.collect::<Result<Vec<_>>>().map(Term::all)
        })?;
        Ok(if self.normalise { plain_where_faultless(&require) } else { require })
    }

    fn count_choices(&mut self, count: usize) -> Result<()> {
        self.choices = self.choices.saturating_add(count);
        if self.choices <= MAX_CHOICES {
            return Ok(());
        }
        let heaps = self.ground.heaps;
        Err(Error::too_large(format!("on {heaps} heaps the rules make over {MAX_CHOICES} choices")))
    }

    fn loops(&mut self, mut instance: Instance<'a>, depth: usize) -> Result<()> {
        self.count_choices(1)?;
        let Some((name, source)) = self.rule(&instance).loops.get(depth) else {
            return self.choose(instance);
        };
        let (numbers, locals) = self.lower(&instance, |it| Ok((it.numbers(source)?, it.locals)))?;
        instance.locals = locals;
        let values = match numbers {
            Numbers::Listed(values) => values,
            Numbers::Counted(range) => {
                let (guard, value) = range.one_of(Var::Local(locals).into());
                instance.locals += 1;
                instance.counters.push(locals);
                instance.guards.push(guard);
                vec![value]
            }
        };
        values.into_iter().try_for_each(|value| {
            let mut instance = instance.clone();
            instance.bindings.push((&name.text, Binding::Value(value)));
            self.loops(instance, depth + 1)
        })
    }

    fn choose(&mut self, instance: Instance<'a>) -> Result<()> {
        match &self.rule(&instance).choice {
            Choice::Each(names) => self.each(instance, names),
            Choice::Several { least, most, .. } => {
                let mut bound = |expr: &'a Expr| {
                    let count = self.lower(&instance, |it| it.constant(expr))?;
                    Ok(usize::try_from(count.max(0.into())).unwrap_or(usize::MAX))
                };
                let (least, most) = (bound(least)?, bound(most)?);
                self.several(instance, least.max(1), most)
            }
            choice @ Choice::Split { heaps, .. } => (self.setup.parities(choice).iter())
                .try_for_each(|&odd| self.each(Instance { odd, ..instance.clone() }, heaps)),
        }
    }

    fn each(&mut self, instance: Instance<'a>, names: &'a [Name]) -> Result<()> {
        let Some((name, rest)) = names.split_first() else { return self.pin(instance) };
        for heap in (0..self.ground.heaps).filter(|heap| !instance.chosen.contains(heap)) {
            self.count_choices(1)?;
            let mut instance = instance.clone();
            instance.chosen.push(heap);
            instance.bindings.push((&name.text, Binding::Heap(heap)));
            self.each(instance, rest)?;
        }
        Ok(())
    }

    /// All sets of `least` to `most` heaps, the smaller sets first.
    fn several(&mut self, instance: Instance<'a>, least: usize, most: usize) -> Result<()> {
        let heaps = self.ground.heaps;
        let sets = |size| (0..size).fold(1.0, |sets, i| sets * (heaps - i) as f64 / (i + 1) as f64);
        self.count_choices(whole_size((least..=most.min(heaps)).map(sets).sum::<f64>().round()))?;
        for size in least..=most.min(heaps) {
            let mut chosen: Vec<usize> = (0..size).collect();
            loop {
                self.pin(Instance { chosen: chosen.clone(), ..instance.clone() })?;
                let Some(last) = (0..size).rfind(|&i| chosen[i] < heaps - size + i) else { break };
                let first = chosen[last] + 1;
                chosen.splice(last.., first..first + size - last);
            }
        }
        Ok(())
    }

    /// Adds the move, or one for each heap that a computed index of `heaps'` may pick.
    fn pin(&mut self, instance: Instance<'a>) -> Result<()> {
        let (stated, setup) = (&self.setup.rules.moves[instance.statement], self.setup);
        let mut reasoner = std::mem::take(&mut self.reasoner);
        let (rule, unpinned, locals) = self.lower(&instance, |it| {
            let rule = ground_move(it, stated, &instance, setup, &mut reasoner)?;
            Ok((rule, it.unpinned.take(), it.locals))
        })?;
        self.reasoner = reasoner;
        let Some(index) = unpinned else { return self.add(rule, locals) };
        if index.can_fail() {
            return Err(Error::not_applicable(
                "an index of `heaps'` must not divide or shift by a variable",
            ));
        }
        let heaps = self.ground.heaps;
        (0..heaps).map(Some).chain([None]).try_for_each(|heap| {
            self.count_choices(1)?;
            let mut instance = instance.clone();
            instance.guards.push(match heap {
                Some(heap) => index.clone().equals(Term::number(heap)),
                None => !index.is_index_below(heaps),
            });
            instance.pins.push((index.clone(), heap));
            self.pin(instance)
        })
    }

    fn add(&mut self, mut rule: GroundMove, locals: usize) -> Result<()> {
        self.reasoner.extra = FUEL_PER_MOVE * self.ground.moves.len().min(MAX_SIMPLIFIED);
        if self.normalise && self.ground.moves.len() < MAX_SIMPLIFIED {
            rule = rule.normalised(&self.ground.require, &mut self.reasoner);
        }
        let mut conjuncts = rule.condition.conjuncts().to_vec();
        if !rule.condition.can_fail() {
            conjuncts.sort();
        }
        if !self.seen.insert((rule.changes.clone(), rule.splits.clone(), rule.spend, conjuncts)) {
            return Ok(());
        }
        if rule.spend.is_none() && !rule.is_split() {
            if rule.changes.is_empty() {
                // No move, but a fault in the statement is still bad input.
                rule.condition = Term::all([rule.condition, Term::FALSE]);
            } else {
                rule.differs = self.differs(&rule);
            }
        }
        if rule.condition != Term::FALSE {
            rule.lands = self.require(&self.ground.successor(&rule), locals)?;
            self.ground.moves.push(rule);
        }
        Ok(())
    }

    fn differs(&mut self, rule: &GroundMove) -> Term {
        let changed = |c: &usize| !Term::from(Var::Next(*c)).equals(Var::Now(*c).into());
        let (heaps, states) =
            rule.changes.split_at(rule.changes.partition_point(|&c| c < self.ground.heaps));
        let terms = |var: fn(usize) -> Var| heaps.iter().map(move |&heap| Term::from(var(heap)));
        let total_changes = !Term::sum(terms(Var::Now)).equals(Term::sum(terms(Var::Next)));
        let simplify = self.ground.moves.len() < MAX_SIMPLIFIED;
        // A test of the position, such as `x == max(heaps)`, is dear and seldom needed.
        let moving = |it: &&Term| it.reads(|var| !matches!(var, Var::Now(_)));
        let own = Term::all(rule.condition.conjuncts().iter().filter(moving).cloned());
        let mut certain = |claim: &Term| {
            let mut implies = |premise| self.reasoner.implies(premise, claim);
            let is_simpler = own != rule.condition && !own.can_fail();
            simplify && (is_simpler && implies(&own) || implies(&rule.condition))
        };
        let none_rises =
            || Term::all(terms(Var::Now).zip(terms(Var::Next)).map(|(a, b)| a.at_least(b)));
        let may_reorder = self.ground.interchangeable && heaps.len() > 1 && !certain(&none_rises());
        let differs = if may_reorder {
            if certain(&total_changes) {
                total_changes
            } else {
                let copies = |var, of: &Term| Term::sum(terms(var).map(|h| h.equals(of.clone())));
                let fewer =
                    terms(Var::Now).map(|h| copies(Var::Next, &h).less_than(copies(Var::Now, &h)));
                Term::any([total_changes].into_iter().chain(fewer))
            }
        } else {
            Term::any(heaps.iter().map(changed))
        };
        let differs = Term::any([differs].into_iter().chain(states.iter().map(changed)));
        if !rule.condition.can_fail() && certain(&differs) { Term::TRUE } else { differs }
    }
}

/// The move as its statement gives it, before `differs` and `lands` are known.
fn ground_move<'a>(
    lowering: &mut Lowering<'a>,
    stated: &'a Stated<MoveRule>,
    instance: &Instance,
    setup: &Setup,
    reasoner: &mut Reasoner,
) -> Result<GroundMove> {
    let MoveRule { choice, condition, spend, .. } = &stated.rule;
    let heaps = lowering.heaps.len();
    let spend = spend.as_ref().and_then(|token| setup.rules.token(&token.text));
    let held = spend.map(|token| Term::from(Var::Now(heaps + setup.tokens[token].mine)));
    let mut tests: Vec<Term> = held.map(|uses| uses.at_least(Term::TRUE)).into_iter().collect();
    tests.extend(instance.guards.iter().cloned());
    let (mut choices, mut splits) = (instance.counters.clone(), vec![]);
    match choice {
        Choice::Each(_) => tests.push(lowering.condition(condition)?),
        Choice::Several { name, .. } => {
            for &heap in &instance.chosen {
                lowering.bindings.push((&name.text, Binding::Heap(heap)));
                lowering.primed.insert(heap);
                let changes = !Term::from(Var::Next(heap)).equals(Var::Now(heap).into());
                let test = lowering.condition(condition)?;
                if test.can_fail() || !reasoner.implies(&test, &changes) {
                    tests.push(changes);
                }
                tests.push(test);
            }
        }
        Choice::Split { parts, .. } => {
            splits = lowering.name_parts(&instance.chosen, parts, &mut tests);
            tests.push(lowering.condition(condition)?);
            for (split, parts) in splits.iter_mut().zip(parts) {
                tests.push(lowering.repeat_part(split, parts, instance.odd)?);
                choices.extend(&split.parts);
            }
            splits.sort_by_key(|split| split.heap);
        }
    }
    // Beside chosen heaps, a whole `heaps'` only reads the result; alone, it primes them all.
    if lowering.primed_all && instance.chosen.is_empty() {
        lowering.primed.extend(0..heaps);
    } else if lowering.primed_all {
        lowering.primed.extend(&instance.chosen);
    }
    let condition = Term::all(tests).substitute(&|var| match var {
        Var::Next(coordinate) if !lowering.primed.contains(&coordinate) => {
            Var::Now(coordinate).into()
        }
        _ => var.into(),
    });
    let uses = |extra: usize| Term::from(Var::Now(heaps + extra));
    Ok(GroundMove {
        changes: lowering.primed.iter().copied().collect(),
        choices,
        splits,
        spend,
        differs: Term::TRUE,
        condition,
        lands: Term::TRUE,
        tokens_after: setup.pass_turn(spend, uses, |left| left - Term::TRUE),
        statement: instance.statement,
        place: stated.place(),
    })
}
