//! Showing that a move of some kind exists, however many heaps there are.
//!
//! The profile of the heaps not yet chosen shows a *sign*, such as a 1 in some binary digit of
//! their xor. Then one of them shows that sign alone. If every heap that could be this one will
//! do, it is chosen, and the argument goes on with the others. For Nim this is Bouton's own proof.

use super::kinds::{apart, orders};
use super::profile::Sign;
use super::profiling::{Profiling, touched_symbols};
use super::symbol::{Part, Symbol, replaced};
use crate::automata::Formula;
use bouton_rules::Result;
use bouton_rules::term::{Reduce, Term};

/// Why there has to be one more heap of some kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clue {
    /// A field of the profile shows a sign.
    Field(usize, Sign),
    /// `Symbol::Mark` is an index in the row, and no heap chosen so far has it.
    Place,
    /// A position has at least one heap.
    Any,
}

/// What can be done once some heaps are chosen. The formulas read those, and `Part::Rest`.
#[derive(Debug)]
pub struct Stage {
    /// For each clue: it applies with `Symbol::Mark`, and any heap that it points to will do.
    pub clues: Vec<(Clue, Formula)>,
    /// There is such a move, on these heaps and perhaps more.
    pub succeeds: Formula,
}

impl Profiling {
    /// That the clue points to this touched heap.
    pub fn points_to(&self, clue: Clue, heap: usize) -> Term {
        match clue {
            Clue::Field(field, sign) => {
                let field = &self.model.profile.fields[field];
                field.shows(sign, &field.alone(heap))
            }
            Clue::Place => Symbol::Index(heap).term().equals(Symbol::Mark.term()),
            Clue::Any => Term::TRUE,
        }
    }

    /// That the clue applies once so many heaps are chosen.
    fn applies(&self, clue: Clue, chosen: usize) -> Term {
        let mark = Symbol::Mark.term();
        match clue {
            Clue::Field(field, sign) => {
                let field = &self.model.profile.fields[field];
                let one_digit = !Term::reduce(Reduce::BitAnd, [mark.clone(), mark - Term::TRUE]);
                let shown = field.shows(sign, &field.terms(Part::Rest));
                Term::all([shown].into_iter().chain((sign == Sign::Digit).then_some(one_digit)))
            }
            Clue::Place => replaced(&apart(chosen + 1), &[(Symbol::Index(chosen), mark)]),
            Clue::Any => Term::number(chosen == 0),
        }
    }

    /// That one of `moves`, given for each kind, applies to the chosen heaps in some order.
    pub fn on_chosen(&self, moves: &[Formula], chosen: usize) -> Formula {
        let kinds = self.model.kinds.iter().zip(moves).filter(|(kind, _)| kind.touched == chosen);
        Formula::any(kinds.flat_map(|(kind, exists)| {
            let orders = orders(chosen).into_iter().take(kind.orders());
            orders.map(|order| exists.relabelled(&reordering(&order)))
        }))
    }

    /// One stage for each number of chosen heaps, from 0. `aim` is like "a winning move".
    pub fn stages(&self, moves: &[Formula], aim: &str) -> Result<Vec<Stage>> {
        let most = self.model.kinds.iter().map(|kind| kind.touched).max().unwrap_or(0);
        let mut stages: Vec<Stage> = Vec::new();
        for chosen in (0..=most).rev() {
            let clues = match stages.last() {
                Some(later) => self.clues(chosen, &later.succeeds, aim)?,
                None => vec![],
            };
            let further =
                clues.iter().map(|it| self.division.exists(&[Symbol::Mark], it.1.clone()));
            let further = Formula::any(further.collect::<Result<Vec<_>>>()?);
            let about =
                format!("With {chosen} chosen, there is {aim} on those heaps and perhaps more.");
            let succeeds = (self.on_chosen(moves, chosen) | further).named("succeeds", about);
            stages.push(Stage { clues, succeeds });
        }
        stages.reverse();
        Ok(stages)
    }

    /// That `Heap(chosen)` may be among those of `Rest`, and `then` holds once it is chosen too.
    pub fn singled_out(&self, chosen: usize, then: Formula) -> Result<Formula> {
        let profile = &self.model.profile;
        let heap =
            touched_symbols(0..1).into_iter().zip(touched_symbols(chosen..chosen + 1)).collect();
        let pairs = [
            profile.recast(Part::Rest, Part::Spare),
            profile.recast(Part::Whole, Part::Rest),
            heap,
        ];
        let others = self.recast(&(self.setting(chosen + 1)? & then), Part::Rest, Part::Spare);
        let body = others & self.add().relabelled(&pairs.concat());
        self.division.exists(&profile.columns(Part::Spare), body)
    }

    fn clues(&self, chosen: usize, later: &Formula, aim: &str) -> Result<Vec<(Clue, Formula)>> {
        let idle = (self.singled_out(chosen, !later.clone())?)
            .named("idle", format!("Choosing heap {chosen} may not lead to {aim}."));
        let signs = self.signs.iter().map(|&(field, sign)| Clue::Field(field, sign));
        let clues = signs.chain(self.model.indexed.then_some(Clue::Place)).chain([Clue::Any]);
        let each = clues.map(|clue| {
            let misleads = idle.clone() & self.division.holds(&self.points_to(clue, chosen))?;
            let misleads = self.division.exists(&touched_symbols(chosen..chosen + 1), misleads)?;
            let serves = self.division.holds(&self.applies(clue, chosen))? & !misleads;
            let about = match clue {
                Clue::Field(field, _) => {
                    format!("Some heap accounts for {}", self.model.profile.fields[field].text)
                }
                Clue::Place => "Some heap has the index M".into(),
                Clue::Any => "There is a heap".into(),
            };
            Ok((clue, serves.named("serves", about + ", and no such heap is idle.")))
        });
        each.collect()
    }
}

/// Pairs that give touched heap `order[i]` the role `i`.
fn reordering(order: &[usize]) -> Vec<(Symbol, Symbol)> {
    let roles = touched_symbols(0..order.len()).into_iter();
    roles.zip(order.iter().flat_map(|&heap| touched_symbols(heap..heap + 1))).collect()
}
