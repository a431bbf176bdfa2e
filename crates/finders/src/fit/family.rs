//! One formula for several numbers of heaps, or several values of the parameters.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::space::{Space, xor_over_heaps};
use super::{Fitted, Tested, to_tables};
use bouton_engines::plan::effort::SECOND;
use bouton_engines::sequence::{Sequence, values_add_up};
use bouton_rules::budget::{Budget, within_limits};
use bouton_rules::narrow::whole_size;
use bouton_rules::random::Portable;
use bouton_rules::rules::parse_expression;
use bouton_rules::rules::syntax::{Expr, ExprKind};
use bouton_rules::term::Term;
use bouton_rules::{Error, Game, Result};

/// A formula for every number of heaps is fitted to those up to this: without parameters, and with.
const MAX_HEAPS: [usize; 2] = [8, 5];
/// How many settings of the parameters are used: with one number of heaps, and with several.
const SETTINGS: [usize; 2] = [24, 14];
/// Values of the parameters are looked for among so many lists of numbers.
const TRIED_SETTINGS: usize = 2000;

/// What a formula is wanted for.
#[derive(Clone, Debug)]
pub struct Family {
    pub game: Game,
    /// Nothing stands for every number.
    pub heaps: Option<usize>,
    pub given: Option<String>,
    /// The parameters that take every value.
    pub params: Vec<String>,
    /// Whether the formula is to give Grundy values.
    pub values: bool,
}

/// A game with its parameters set, and their values.
type Setting = (Game, Vec<(String, u64)>);

impl Family {
    /// The lost positions of any number of heaps.
    pub fn new(game: &Game) -> Self {
        Self { game: game.clone(), heaps: None, given: None, params: vec![], values: false }
    }

    /// A formula that fits small positions. Finding it takes about `effort` steps at most.
    pub fn guess(&self, effort: u64, budget: &Budget) -> Result<Option<Fitted<()>>> {
        if self.is_sum_of_heaps()
            && let Some(fitted) = self.by_one_heap(effort / 2, budget)?
        {
            return Ok(Some(fitted));
        }
        to_tables(&self.spaces()?, effort, budget, |_| Ok(Ok(())))
    }

    /// Whether it asks about all positions of a game whose heaps are independent.
    pub fn is_sum_of_heaps(&self) -> bool {
        self.given.is_none() && self.params.is_empty() && values_add_up(&self.game)
    }

    /// The xor of a formula for the value of one heap: a short one, or else its period spelt out.
    pub(crate) fn by_one_heap(&self, effort: u64, budget: &Budget) -> Result<Option<Fitted<()>>> {
        let is_single = self.heaps == Some(1);
        let space = match is_single {
            true => Space::new(&self.game, 1, None)?.for_values()?,
            false => Space::for_each_heap(&self.game)?,
        };
        let fitted = to_tables(std::slice::from_ref(&space), effort, budget, |_| Ok(Ok(())))?;
        let (value, tested) = match fitted {
            Some(Fitted { claim, tested, .. }) => match claim.kind {
                ExprKind::Compare { mut links, .. } => (links.remove(0).1, tested),
                _ => unreachable!("a claim about values is an equation"),
            },
            None => {
                let Some(sequence) = Sequence::of(&self.game)? else { return Ok(None) };
                let Some((value, last)) = sequence.expression(&space.names[0], budget) else {
                    return Ok(None);
                };
                let tested = Tested { heaps: vec![(1, last)], positions: last + 1 };
                let name = space.names[0].to_string();
                (if is_single { value } else { xor_over_heaps(value, &name) }, tested)
            }
        };
        let value = if self.game.setup.rules.splits() { value } else { plainest(value) };
        let claim = if self.values { Game::claim_of_value(value) } else { value.equals(0) };
        Ok(Some(Fitted { claim, proof: None, tested }))
    }

    pub(super) fn spaces(&self) -> Result<Vec<Space>> {
        let most = MAX_HEAPS[usize::from(!self.params.is_empty())];
        let mut spaces = Vec::new();
        for (game, params) in self.settings()? {
            for heaps in self.heaps.map_or(1..=most, |heaps| heaps..=heaps) {
                let space = within_limits(Space::new(&game, heaps, self.given.as_deref()))?;
                let Some(mut space) = space else { break };
                (space.params, space.any_count) = (params.clone(), self.heaps.is_none());
                spaces.push(if self.values { space.for_values()? } else { space });
            }
        }
        Ok(spaces)
    }

    /// Small values of the parameters that the given condition allows, the smallest first.
    fn settings(&self) -> Result<Vec<Setting>> {
        let wanted = SETTINGS[usize::from(self.heaps.is_none())];
        let mut settings = self.smallest_settings(3 * wanted)?;
        // With several parameters, the smallest settings differ too little from each other.
        if self.params.len() > 1 && settings.len() > wanted {
            Rng::with_seed(1).mix(&mut settings[wanted / 2..]);
        }
        settings.truncate(wanted);
        settings.sort_by(|a, b| a.1.cmp(&b.1));
        Ok(settings)
    }

    /// The game with small parameters, and with larger ones than a formula is fitted to.
    pub fn games_for_tests(&self) -> Result<Vec<Game>> {
        let settings = self.smallest_settings(2 * SETTINGS[0])?;
        let last = settings.len() - 1;
        let picks = BTreeSet::from([last.min(3), last * 2 / 3, last]);
        Ok(picks.into_iter().map(|pick| settings[pick].0.clone()).collect())
    }

    /// At least one, and at most `count`.
    fn smallest_settings(&self, count: usize) -> Result<Vec<Setting>> {
        let mut settings = Vec::new();
        for values in self.candidates() {
            let params: Vec<(String, u64)> = self.params.iter().cloned().zip(values).collect();
            let mut named = params.iter();
            let game =
                named.try_fold(self.game.clone(), |it, (k, n)| it.with_param(k, (*n).into()))?;
            if self.allows(&game)? {
                settings.push((game, params));
            }
            if settings.len() == count {
                break;
            }
        }
        if settings.is_empty() {
            return Err(Error::nothing_found("no small parameters satisfy the given condition"));
        }
        Ok(settings)
    }

    /// Whether the given condition leaves the parameters of `game` any positions.
    fn allows(&self, game: &Game) -> Result<bool> {
        let Some(given) = &self.given else { return Ok(true) };
        let terms = self.heaps.map_or(1..=MAX_HEAPS[1], |heaps| heaps..=heaps);
        let terms: Vec<Term> =
            terms.map(|heaps| Ok(game.claim(given, heaps)?.term)).collect::<Result<_>>()?;
        Ok(terms.iter().any(|term| *term != Term::FALSE))
    }

    /// Lists of small numbers, and of numbers near those in the given condition, by their largest.
    fn candidates(&self) -> Vec<Vec<u64>> {
        let written = self.given.iter().flat_map(|given| given.split(|it: char| !it.is_numeric()));
        let starts = written.filter_map(|digits| digits.parse::<u32>().ok()).chain([0]);
        let each = whole_size((TRIED_SETTINGS as f64).powf(1.0 / self.params.len().max(2) as f64));
        let starts: BTreeSet<u64> = starts.map(u64::from).collect();
        let near = |&start: &u64| start..start + (each / starts.len()).max(2) as u64;
        let numbers: BTreeSet<u64> = starts.iter().flat_map(near).collect();
        let mut lists = vec![vec![]];
        for _ in &self.params {
            let longer = |list: &Vec<u64>| {
                Vec::from_iter(numbers.iter().map(|&n| [&list[..], &[n]].concat()))
            };
            lists = lists.iter().flat_map(longer).take(2 * TRIED_SETTINGS).collect();
        }
        lists.sort_by_key(|list| (list.iter().copied().max(), list.iter().sum::<u64>()));
        lists
    }
}

/// An xor of zeros and ones is rather said as a parity. Heaps that split have a proof only for the xor.
fn plainest(xor: Expr) -> Expr {
    let parity = match &*xor.to_string() {
        "xor(min(h, 1) for h in heaps)" => "count(h > 0 for h in heaps) % 2",
        "xor(h % 2 for h in heaps)" => "sum(heaps) % 2",
        _ => return xor,
    };
    parse_expression(parity).unwrap_or(xor)
}

/// A guess at the lost positions of any number of heaps, with the tokens and state that `game`
/// starts with. It takes about the budget's work at most, and gives nothing if that is too little.
pub(crate) fn lost_formula(game: &Game, budget: &Budget) -> Result<Option<Expr>> {
    let effort = (budget.work_left() / 2).min(SECOND);
    let guess = within_limits(Family::new(game).guess(effort, budget))?;
    Ok(guess.flatten().map(|fitted| fitted.claim))
}
