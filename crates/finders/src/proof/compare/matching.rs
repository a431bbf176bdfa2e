//! Looks for a relation between two games under which their moves match.

use std::sync::Arc;

use super::Stated;
use super::scan::{Scan, image, with_params};
use super::study::Study;
use super::verdict::{Counterexample, Standing};
use crate::proof::region::EXACT_PASSES;
use crate::proof::rule_automata::{Relation, RuleAutomata, as_formula, over_moves, precedes};
use crate::proof::scope::fixed_digits;
use bouton_kernel::automata::{Automaton, Formula};
use bouton_kernel::comparison::{Case, Pairing, Reason, on_side, paired};
use bouton_kernel::logic::{Coding, Translation};
use bouton_kernel::{Argument, Purpose, Scope};
use bouton_rules::budget::Budget;
use bouton_rules::ground::is_faultless;
use bouton_rules::term::{Slots, Term, Var};
use bouton_rules::{Error, Numeration, Result};

pub(super) struct Matcher {
    pub pairing: Argument<Pairing>,
    pub studies: [Study; 2],
    /// The positions of the case with their legal images.
    pairs: Automaton,
}

/// The relations that are tried, in order.
#[derive(Clone, Copy)]
enum Shadows {
    /// Only the positions of the case have shadows.
    Stated,
    /// All positions have, with the states and tokens of the two games alike.
    Alike,
    /// Those have that matched moves reach.
    Reached,
}

/// A set of one side, as a set of pairs.
pub(super) fn lifted(side: usize, set: &Automaton) -> Automaton {
    set.renamed(|track| paired(side, track))
}

/// What a set of pairs, or of moves from them, holds on one side.
pub(super) fn projected(side: usize, set: &Automaton, budget: &Budget) -> Result<Automaton> {
    let own = set.exists(|track| track as usize / 2 % 2 != side, budget)?;
    Ok(own.renamed(|track| track / 4 * 2 + track % 2))
}

impl Matcher {
    /// In the digits that the case calls for, unless others are named.
    pub fn new(
        stated: &Stated,
        case: &Arc<Case>,
        digits: Option<Numeration>,
        budget: &Budget,
    ) -> Result<Self> {
        let other = Scope::new(&case.other, case.heaps);
        let digits =
            digits.or(fixed_digits(&case.scope, budget)?).or(fixed_digits(&other, budget)?);
        let pairing = Pairing::of(case, digits.unwrap_or_default())?;
        let rules = |side: usize| RuleAutomata::new(pairing.arenas[side].clone(), budget);
        let (first, second) = (rules(0)?, rules(1)?);
        // A fault is reported with its position, and a game with open parameters has none.
        if stated.params.is_empty() {
            for hazard in &pairing.stated.scope_hazards {
                first.avoid(hazard, &Automaton::constant(true), budget)?;
            }
        } else if ![&case.scope, &other]
            .iter()
            .all(|it| it.game.ground(it.heaps).is_ok_and(|it| is_faultless(&it)))
        {
            return Err(Error::not_applicable("a rule may have no value for some parameter"));
        }
        if !pairing.meets(Purpose::Meaning, budget)? {
            return Err(Error::not_applicable(
                "the map or its image has no meaning at some position",
            ));
        }
        let pairs = pairing.automaton(&pairing.pairs, budget)?;
        let studies = [
            Study::new(first, pairing.automaton(&pairing.stated.given, budget)?, budget)?,
            Study::new(second, projected(1, &pairs, budget)?, budget)?,
        ];
        Ok(Self { pairing, studies, pairs })
    }

    pub fn is_vacant(&self) -> bool {
        self.studies[0].region.asked.is_empty()
    }

    /// The pairs whose first position is in one set, and whose second is in the other.
    fn both(sets: [&Automaton; 2], within: &Automaton, budget: &Budget) -> Result<Automaton> {
        within.and(&lifted(0, sets[0]), budget)?.and(&lifted(1, sets[1]), budget)
    }

    /// The pairs that are known to differ.
    fn differing(&self, pairs: &Automaton, budget: &Budget) -> Result<Automaton> {
        let [first, second] = &self.studies;
        Self::both([&first.lost, &second.won], pairs, budget)?
            .or(&Self::both([&first.won, &second.lost], pairs, budget)?, budget)
    }

    /// The smallest position that is known to be wrong.
    pub fn refutation(
        &mut self,
        stated: &Stated,
        budget: &Budget,
    ) -> Result<Option<Counterexample>> {
        let astray = self.pairing.automaton(&self.pairing.astray, budget)?;
        let wrong =
            projected(0, &self.differing(&self.pairs, budget)?.or(&astray, budget)?, budget)?;
        let Some(point) = self.studies[0].region.rules.smallest(&wrong, budget)? else {
            return Ok(None);
        };
        for study in &mut self.studies {
            study.side(budget)?;
        }
        let ([first, second], case) = (&self.studies, &self.pairing.case);
        let settled =
            Self::both([&first.known(budget)?, &second.known(budget)?], &self.pairs, budget)?;
        let open = projected(0, &self.pairs.without(&settled, budget)?, budget)?;
        let first_open = first.region.rules.smallest(&open, budget)?;
        let smallest = first_open.is_none_or(|it| precedes(&point, &it, case.scope.heaps));

        // The open parameters and the Nim heap follow the game's own states.
        let added = case.scope.heaps + stated.game.setup.rules.states.len();
        let params = point[added..][..stated.params.len()].iter().map(i128::try_from);
        let Ok(params) = params.collect::<std::result::Result<Vec<_>, _>>() else {
            return Ok(None);
        };
        let instance = with_params(stated, &params)?;
        let rest = added + params.len() + usize::from(stated.values);
        let position = instance.game.at([&point[..added], &point[rest..]].concat());
        let heaps = Scan::new(&instance, case.scope.heaps)?.mapped(&position)?;
        let shadow = image(&instance.other, &heaps)?;
        let mut values = Slots { now: point.clone(), ..Slots::default() };
        let mapped = case.image.iter().map(|term| term.evaluate(&mut values).ok());
        let theirs = match mapped.collect::<Option<Vec<_>>>().filter(|_| shadow.is_ok()) {
            Some(mapped) => second.standing(&mapped, budget)?,
            None => Standing::default(),
        };
        let standings = [first.standing(&point, budget)?, theirs];
        let smallest = smallest && params.is_empty();
        let stated = instance.into();
        Ok(Some(Counterexample { stated, position, heaps, shadow, standings, smallest }))
    }

    /// An argument that holds, from what is known so far.
    pub fn argument(&mut self, budget: &Budget) -> Result<Argument<Reason>> {
        let sides = [self.studies[0].side(budget)?, self.studies[1].side(budget)?];
        let (mut tried, mut reason) = (Vec::new(), None);
        for kind in [Shadows::Stated, Shadows::Alike, Shadows::Reached] {
            let shadows = self.shadows(kind, budget)?;
            if tried.contains(&shadows) {
                continue;
            }
            // The map itself is a shorter certificate than its automaton.
            let formula = match kind {
                Shadows::Stated => self.pairing.pairs.clone(),
                _ => as_formula(shadows.clone()),
            };
            let argument = self.pairing.matched(sides.clone(), &formula)?;
            match argument.check(budget)? {
                Ok(_) => return Ok(argument),
                Err(breach) => reason = reason.or(Some(breach.reason())),
            }
            tried.push(shadows);
        }
        Err(reason.unwrap_or_else(|| Error::nothing_found("the moves do not match")))
    }

    fn shadows(&self, kind: Shadows, budget: &Budget) -> Result<Automaton> {
        let ([first, second], Case { scope, other, image, heaps, .. }) =
            (&self.studies, &*self.pairing.case);
        let own = |extra: usize| Term::from(Var::Now(scope.heaps + extra));
        let extras = match kind {
            Shadows::Stated => return Ok(self.pairs.clone()),
            Shadows::Alike if scope.free.len() == other.setup.extras() => {
                (0..scope.free.len()).map(own).collect()
            }
            Shadows::Alike => image[*heaps..].to_vec(),
            Shadows::Reached => vec![],
        };
        let nim_heap = other.nim_heap().map(|extra| (heaps + extra, &image[heaps + extra]));
        let equal =
            image[..*heaps].iter().chain(&extras).enumerate().chain(nim_heap).map(|(at, term)| {
                let equal = on_side(1, &Var::Now(at).into()).equals(on_side(0, term));
                Ok(Translation::new("the map", 0, &Coding::default()).condition(&equal)?.meaning)
            });
        let mapped = first
            .region
            .rules
            .compile(&Formula::all(equal.collect::<Result<Vec<_>>>()?), budget)?;
        let mapped = Self::both([&first.region.all, &second.region.all], &mapped, budget)?;
        let mapped = mapped.without(&self.differing(&mapped, budget)?, budget)?;
        if let Shadows::Alike = kind {
            return mapped.or(&self.pairs, budget);
        }
        let mut reached = self.pairs.clone();
        for _ in 0..EXACT_PASSES {
            let further = self.moved(1, &self.moved(0, &reached, budget)?, budget)?;
            let further = further.and(&mapped, budget)?.or(&reached, budget)?;
            if further == std::mem::replace(&mut reached, further.clone()) {
                break;
            }
        }
        Ok(reached)
    }

    /// Where the moves of one side lead from some pairs.
    fn moved(&self, side: usize, pairs: &Automaton, budget: &Budget) -> Result<Automaton> {
        let rules = &self.studies[side].region.rules;
        let playing = pairs.without(&lifted(side, &rules.ended), budget)?;
        over_moves(&rules.moves, budget, &|rule| {
            let changed = rule.changed.iter().map(|coordinate| 2 * coordinate + side).collect();
            Relation { changed, pairs: lifted(side, &rule.pairs) }.targets(&playing, budget)
        })
    }
}
