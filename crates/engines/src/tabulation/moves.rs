//! Compiled moves: forwards from a position, or backwards to it.

use crate::compiled::{Solutions, Space};
use bouton_rules::Result;
use bouton_rules::budget::Meter;
use bouton_rules::ground::{Ground, GroundMove};
use bouton_rules::term::{Term, Var};

pub(super) struct Compiled {
    pub changes: Vec<usize>,
    pub spend: Option<usize>,
    pub solutions: Solutions,
}

impl Compiled {
    fn new(rule: &GroundMove, condition: &Term, unknowns: &[Var], space: &Space) -> Option<Self> {
        let solutions = Solutions::new(condition, unknowns, space)?;
        Some(Self { changes: rule.changes.clone(), spend: rule.spend, solutions })
    }

    /// Solves for the new sizes, whether or not `require` allows them.
    pub fn forwards(rule: &GroundMove, space: &Space) -> Option<Self> {
        Self::new(rule, &rule.allowed(), &Vec::from_iter(rule.unknowns()), space)
    }

    /// Solves for the old sizes, with coordinate `axis` innermost.
    pub fn backwards(
        ground: &Ground,
        rule: &GroundMove,
        axis: usize,
        space: &Space,
    ) -> Option<Self> {
        let mut unknowns: Vec<Var> = rule.changes.iter().map(|&c| Var::Now(c)).collect();
        unknowns.extend(rule.choices.iter().map(|&local| Var::Local(local)));
        unknowns.sort_by_key(|&var| var == Var::Now(axis));
        // Marks on illegal positions do no harm, but the linear bounds of `require` save work.
        let is_curved = |term: &Term| {
            !matches!(term, Term::NonNegative(_) | Term::Sum(..) | Term::Var(Var::Now(_)))
        };
        let bounds =
            ground.require.conjuncts().iter().filter(|it| !it.contains(&is_curved)).cloned();
        Self::new(rule, &Term::all([rule.allowed()].into_iter().chain(bounds)), &unknowns, space)
    }

    /// Writes the heaps and states after the move that stands in the registers.
    #[inline]
    pub fn result(&self, registers: &[i64], width: usize, next: &mut [i64]) {
        next.iter_mut().zip(registers).for_each(|(next, now)| *next = *now);
        self.changes.iter().for_each(|&c| next[c] = registers[width + c]);
    }
}

/// Tells whether a position has a move, which decides the last turn of misère play.
pub(super) struct Mobility(Vec<Solutions>);

impl Mobility {
    /// Holds nothing in normal play.
    pub fn new(ground: &Ground, space: &Space) -> Option<Self> {
        let rules = ground.moves.iter().filter(|_| ground.misere);
        let compiled = rules
            .map(|rule| Solutions::new(&rule.legal(), &Vec::from_iter(rule.unknowns()), space));
        compiled.collect::<Option<_>>().map(Self)
    }

    pub fn has_move(&self, registers: &mut [i64], meter: &mut Meter) -> Result<bool> {
        for rule in &self.0 {
            if rule.exist(registers, meter)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
