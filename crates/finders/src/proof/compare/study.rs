//! What is known of the outcomes in one of two games.

use super::verdict::Standing;
use crate::proof::learning::lost_within;
use crate::proof::outcomes::Outcomes;
use crate::proof::region::Region;
use crate::proof::rule_automata::{RuleAutomata, as_formula, at_point, over_moves};
use bouton_engines::plan::Aside;
use bouton_kernel::automata::Automaton;
use bouton_kernel::comparison::Side;
use bouton_rules::Result;
use bouton_rules::budget::Budget;
use bouton_rules::number::Int;

pub(super) struct Study {
    /// The positions that it was asked about are those that are compared.
    pub region: Region,
    /// The rest are parts of the region.
    playing: Automaton,
    /// By an ending, or for want of a move.
    pub over: Automaton,
    pub lost: Automaton,
    pub won: Automaton,
    /// What the kernel has accepted, until more is known.
    side: Option<Side>,
}

impl Study {
    /// At first, only where the game is over.
    pub fn new(rules: RuleAutomata, scope: Automaton, budget: &Budget) -> Result<Self> {
        let region = Region::new(rules, scope, budget)?;
        let rules = &region.rules;
        let playing = region.all.without(&rules.ended, budget)?;
        let stuck = playing.without(&sources(rules, &rules.legal, budget)?, budget)?;
        let over = region.all.and(&rules.ended, budget)?.or(&stuck, budget)?;
        let positions = &rules.arena.positions;
        let mut lost = rules.arena.automaton(&positions.ended_lost, budget)?.and(&over, budget)?;
        if !positions.misere {
            lost = lost.or(&stuck, budget)?;
        }
        let (won, playing) = (over.without(&lost, budget)?, playing.without(&stuck, budget)?);
        Ok(Self { region, playing, over, lost, won, side: None })
    }

    pub fn known(&self, budget: &Budget) -> Result<Automaton> {
        self.lost.or(&self.won, budget)
    }

    fn add(&mut self, lost: &Automaton, won: &Automaton, budget: &Budget) -> Result<()> {
        let (lost, won) = (self.lost.or(lost, budget)?, self.won.or(won, budget)?);
        if lost != self.lost || won != self.won {
            (self.lost, self.won, self.side) = (lost, won, None);
        }
        Ok(())
    }

    /// Adds the positions with a move to a lost one.
    pub fn add_won(&mut self, budget: &Budget) -> Result<()> {
        let won = sources(&self.region.rules, &self.lost, budget)?.and(&self.playing, budget)?;
        self.add(&Automaton::constant(false), &won, budget)
    }

    /// Adds those with moves only to won ones.
    pub fn add_lost(&mut self, budget: &Budget) -> Result<()> {
        let hopeful =
            sources(&self.region.rules, &self.region.all.without(&self.won, budget)?, budget)?;
        self.add(&self.playing.without(&hopeful, budget)?, &Automaton::constant(false), budget)
    }

    /// Tries to learn the whole region, or else the part from which play never returns to the scope.
    pub fn learn(&mut self, is_whole: bool, effort: u64, budget: &Budget) -> Result<()> {
        let learnt = Aside::known_outcomes(effort).attempt(budget, |share| {
            let whole = &self.region;
            let all = match is_whole {
                true => whole.all.clone(),
                false => whole.beyond_return(share)?.unwrap_or(Automaton::constant(false)),
            };
            if all.without(&self.known(share)?, share)?.is_empty() {
                return Ok(None);
            }
            let examples = &mut Outcomes::new(&whole.scope().game, whole.scope().heaps);
            Ok(Some((lost_within(whole.part(&all)?, examples, effort, share)?, all)))
        })?;
        let Some((lost, all)) = learnt.flatten() else { return Ok(()) };
        self.add(&lost, &all.without(&lost, budget)?, budget)?;
        self.add_won(budget)
    }

    /// What is known, once the kernel has checked it.
    pub fn side(&mut self, budget: &Budget) -> Result<Side> {
        if let Some(side) = &self.side {
            return Ok(side.clone());
        }
        let known = Some(self.known(budget)?).filter(|known| *known != self.region.all);
        let lost = as_formula(self.lost.clone());
        let side = Side::new(&self.region.enclosure, &lost, known.map(as_formula).as_ref())?;
        side.known().check(budget)?.map_err(|breach| breach.reason())?;
        Ok(self.side.insert(side).clone())
    }

    /// Beside a Nim heap, this speaks of the position without it.
    pub fn standing(&self, point: &[Int], budget: &Budget) -> Result<Standing> {
        let (rules, arena) = (&self.region.rules, &self.region.rules.arena);
        let Some(nim_heap) = arena.scope.game.nim_heap() else {
            let lost = rules.contains(&self.lost, point);
            let lost = (lost || rules.contains(&self.won, point)).then_some(lost);
            return Ok(Standing { lost, value: None });
        };
        let others = point.iter().enumerate().filter(|it| it.0 != arena.heaps + nim_heap);
        let lost = rules.compile(&at_point(others), budget)?.and(&self.lost, budget)?;
        let value =
            rules.smallest(&lost, budget)?.map(|mut it| it.swap_remove(arena.heaps + nim_heap));
        Ok(Standing { lost: value.as_ref().map(Int::is_zero), value })
    }
}

/// The positions with a move into a set of legal ones, were no game ever over.
fn sources(rules: &RuleAutomata, set: &Automaton, budget: &Budget) -> Result<Automaton> {
    over_moves(&rules.moves, budget, &|it| it.sources(set, budget))
}
