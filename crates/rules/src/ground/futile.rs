//! Statements that can be shown never to apply, or to add stones for ever.

use super::Setup;
use super::lower::{Binding, Lowering};
use crate::Result;
use crate::rules::syntax::{Choice, ExprKind, MoveRule, Stated};
use crate::term::{Term, Var, implies, may_hold};

/// Each statement may take a few times 50 ms, and this comes before any answer.
const MAX_STATEMENTS: usize = 32;
/// Enough for a statement about the neighbours in a row.
const ROW_LENGTH: usize = 4;
/// Far more than a statement that a person writes, and lowered in about a millisecond.
const MAX_NODES: usize = 5000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Futility {
    NeverApplies,
    OnlyGrows,
}

/// What a statement says of one choice of heaps.
struct Sample {
    heaps: usize,
    /// With `Var::Local`s for loop counters and parts.
    condition: Term,
    changes: Vec<usize>,
}

impl Setup {
    pub fn futile_moves(&self) -> impl Iterator<Item = (&Stated<MoveRule>, Futility)> {
        // What cannot be lowered here is reported where the rules are unrolled.
        self.rules.moves.iter().take(MAX_STATEMENTS).filter_map(
            |stated @ Stated { rule, .. }| {
                let sample = self.sample(rule).ok()??;
                match self.never_applies(rule, &sample) {
                    true => Some((stated, Futility::NeverApplies)),
                    false => self
                        .only_grows(rule, &sample)
                        .ok()?
                        .then_some((stated, Futility::OnlyGrows)),
                }
            },
        )
    }

    /// Whether some move was shown to add stones for ever, so that no higher limit can help.
    pub fn grows_for_ever(&self) -> bool {
        self.futile_moves().any(|(_, futility)| futility == Futility::OnlyGrows)
    }

    /// `None` where one choice of heaps does not stand for all.
    fn sample(&self, rule: &MoveRule) -> Result<Option<Sample>> {
        let chosen = match &rule.choice {
            Choice::Each(names) | Choice::Split { heaps: names, .. } => &names[..],
            Choice::Several { name, .. } => std::slice::from_ref(name),
        };
        let named = self.rules.heap_names().len();
        let reads_named = rule.expressions().any(|expr| {
            expr.contains(&|part| {
                matches!(&part.kind, ExprKind::Name { name, .. }
                    if self.rules.named_heap(name).is_some())
            })
        });
        let heaps = match named {
            0 if rule.is_local() => chosen.len().max(1),
            0 => chosen.len().max(ROW_LENGTH),
            _ if chosen.len() > named || !chosen.is_empty() && reads_named => return Ok(None),
            _ => named,
        };
        let now = Term::coordinates(heaps + self.extras());
        let mut lowering = Lowering::new(self, &now[..heaps], &now[heaps..]).limited_to(MAX_NODES);
        let mut tests = Vec::new();
        for (name, source) in &rule.loops {
            let counter = Term::from(Var::Local(lowering.fresh_local()));
            tests.push(lowering.member(&counter, source)?);
            lowering.bindings.push((&name.text, Binding::Value(counter)));
        }
        let bound =
            chosen.iter().enumerate().map(|(heap, name)| (&*name.text, Binding::Heap(heap)));
        lowering.bindings.extend(bound);
        if let Choice::Split { parts, .. } = &rule.choice {
            lowering.name_parts(&Vec::from_iter(0..heaps), parts, &mut tests);
        }
        tests.push(lowering.condition(&rule.condition)?);
        let changes: Vec<usize> = lowering.primed.iter().copied().collect();
        let is_split = matches!(rule.choice, Choice::Split { .. });
        let whole = lowering.unpinned.is_none() && !lowering.primed_all;
        let sample = Sample { heaps, condition: Term::all(tests), changes };
        Ok((whole && (is_split || !sample.changes.is_empty())).then_some(sample))
    }

    /// Not for a statement that other parameters, or more heaps, may bring to life.
    fn never_applies(&self, rule: &MoveRule, sample: &Sample) -> bool {
        let reads_params = rule.expressions().any(|expr| {
            expr.contains(&|part| {
                matches!(&part.kind, ExprKind::Name { name, .. }
                    if self.rules.param(name).is_some())
            })
        });
        let always_a_move = rule.spend.is_some() || matches!(rule.choice, Choice::Split { .. });
        let changed = sample.changes.iter().map(|&coordinate| growth(coordinate).truth());
        let is_move = Term::any(changed.chain([Term::number(always_a_move)]));
        rule.is_local()
            && !reads_params
            && !sample.condition.can_fail()
            && !may_hold(&Term::all([sample.condition.clone(), is_move]))
    }

    /// Whether no heap shrinks, and whatever the move adds it can add again.
    fn only_grows(&self, rule: &MoveRule, sample: &Sample) -> Result<bool> {
        let Sample { heaps, condition, changes } = sample;
        let only_heaps = changes.iter().all(|coordinate| coordinate < heaps);
        if rule.spend.is_some() || matches!(rule.choice, Choice::Split { .. }) || !only_heaps {
            return Ok(false);
        }
        let grows = Term::sum(changes.iter().map(|&heap| growth(heap))).at_least(Term::TRUE);
        let none_shrinks =
            Term::all(changes.iter().map(|&heap| growth(heap).at_least(Term::FALSE)));
        if !implies(condition, &none_shrinks) {
            return Ok(false);
        }
        let after = |times: u8, coordinate: usize| match changes.contains(&coordinate) {
            true => Term::from(Var::Now(coordinate)) + growth(coordinate).times(times),
            false => Var::Now(coordinate).into(),
        };
        let goes_on = |times: u8| {
            let position: Vec<Term> = (0..heaps + self.extras()).map(|c| after(times, c)).collect();
            let mut lowering =
                Lowering::new(self, &position[..*heaps], &position[*heaps..]).limited_to(MAX_NODES);
            let mut tests = Vec::new();
            for require in &self.rules.requires {
                tests.push(lowering.condition(&require.rule)?);
            }
            for ending in &self.rules.endings {
                tests.push(!lowering.condition(&ending.rule.condition)?);
            }
            Ok(Term::all(tests))
        };
        let once = Term::all([condition.clone(), grows, goes_on(0)?, goes_on(1)?]);
        let again = condition.substitute(&|var| match var {
            Var::Now(coordinate) => after(1, coordinate),
            Var::Next(coordinate) => after(2, coordinate),
            Var::Local(_) => var.into(),
        });
        // Token counts change sides from turn to turn.
        let tokens = heaps + self.rules.states.len();
        let reads_tokens = once.reads(|var| matches!(var, Var::Now(at) if at >= tokens));
        Ok(!reads_tokens && may_hold(&once) && implies(&once, &Term::all([again, goes_on(2)?])))
    }
}

fn growth(coordinate: usize) -> Term {
    Term::from(Var::Next(coordinate)) - Var::Now(coordinate).into()
}
