//! The ways to read a position, and which of them a table speaks for.

use std::fmt;

use super::classes::{MAX_NUMBERS, Sample};
use super::codings;
use super::guesser::{Coded, SplitSet};
use super::outcomes::Outcomes;
use super::region::Region;
use super::scope::fixed_digits;
use bouton_engines::plan::Aside;
use bouton_engines::plan::effort::QUICK;
use bouton_kernel::Scope;
use bouton_kernel::automata::Order;
use bouton_kernel::logic::Coding;
use bouton_rules::budget::{Budget, Meter, within_limits};
use bouton_rules::term::{Reduce, Term};
use bouton_rules::{Numeration, Result};

/// The positions of the table: one for so many steps of effort, within these bounds.
const STEPS_PER_CELL: u64 = 2000;
const CELLS: (u64, u64) = (1 << 18, 1 << 21);
const MAX_SIDE: u32 = 12_000;

/// With more classes, a table of this size shows no difference between views.
const MAX_CLASSES: usize = 150;

/// The pairs among five heaps. With fewer comparisons the order of reading matters little.
const MANY_COMPARISONS: usize = 10;

/// What an automaton reads of a position. It changes the automaton's size, and nothing that is proved.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct View {
    pub numeration: Numeration,
    pub coding: Coding,
    pub order: Order,
    /// The large heaps are read as the least of them, and the gaps between neighbours in size.
    pub in_gaps: bool,
}

/// A view, and its classes in a corner of a table and in all of it.
struct Evidence {
    view: View,
    early: usize,
    late: usize,
    /// The count has nearly stopped growing.
    has_settled: bool,
}

/// What tables suggest.
#[derive(Default)]
pub(super) struct Survey {
    /// Those in which the lost positions look simpler than in the plain one, the likeliest first.
    pub views: Vec<View>,
    /// The size of table that it stands for, or 0 unless every view was counted.
    cells: u64,
}

impl View {
    /// The gaps are left to the learner.
    pub fn region(&self, scope: &Scope, budget: &Budget) -> Result<Region> {
        let (coding, order) = (self.coding.clone(), self.order);
        let scope = Scope { coding, order, ..scope.in_digits(self.numeration) };
        Region::of(&scope, budget)?.with_free_states(budget)
    }
}

impl Evidence {
    /// In proportion to the classes, if they grow as much again. Gaps and the highest digit first
    /// make more work for the same number, and an export that is harder to check.
    fn forecast(&self) -> usize {
        let weight = if self.view.in_gaps { 4 } else { 2 };
        let weight = weight * if self.view.order == Order::HighestFirst { 3 } else { 2 };
        weight * self.late * self.late / self.early.max(1)
    }
}

impl Survey {
    /// Makes it again, unless its tables were about large enough. `effort` is that for learning in
    /// one view.
    pub fn renew(
        &mut self,
        scope: &Scope,
        outcomes: &mut Outcomes,
        effort: u64,
        budget: &Budget,
    ) -> Result<()> {
        let (cells, mut counted) = ((effort / STEPS_PER_CELL).clamp(CELLS.0, CELLS.1), Vec::new());
        if cells < 2 * self.cells {
            return Ok(());
        }
        let count = |share: &Budget| count_classes(scope, outcomes, cells, &mut counted, share);
        let aside = Aside::choice_of_view(effort);
        let has_whole_amount = aside.fits(budget);
        self.cells = match aside.attempt(budget, count)? {
            // Asked for as much again, it would get no further.
            Some(_) if has_whole_amount => cells,
            affordable => affordable.unwrap_or(0),
        };
        let most = counted.first().map_or(0, |plain| plain.late);
        let is_far_smaller = |it: &Evidence| 2 * it.late <= most && it.view.numeration.width() == 1;
        counted.retain(|it| it.late < most && (it.has_settled || is_far_smaller(it)));
        counted.sort_by_key(Evidence::forecast);
        self.views = counted.into_iter().map(|it| it.view).collect();
        Ok(())
    }
}

/// The likeliest view, if a brief look shows one.
pub(super) fn likeliest(scope: &Scope, budget: &Budget) -> Result<Option<View>> {
    let mut survey = Survey::default();
    survey.renew(scope, &mut Outcomes::new(&scope.game, scope.heaps), QUICK, budget)?;
    Ok(survey.views.into_iter().next())
}

/// Its digits, unless they are the plain ones.
pub(super) fn likely_digits(scope: &Scope, budget: &Budget) -> Result<Option<Numeration>> {
    if fixed_digits(scope, budget)?.is_some() {
        return Ok(None);
    }
    Ok(likeliest(scope, budget)?.map(|view| view.numeration).filter(|digits| !digits.is_binary()))
}

/// Counts them in the plain view, and then in the others. What is counted stays, if the work runs
/// out. Returns how many of the `cells` were affordable.
fn count_classes(
    scope: &Scope,
    outcomes: &mut Outcomes,
    cells: u64,
    counted: &mut Vec<Evidence>,
    budget: &Budget,
) -> Result<u64> {
    let fixed = fixed_digits(scope, budget)?;
    let (numeration, coding) = (fixed.unwrap_or_default(), Coding::default());
    let plain = View { numeration, coding, order: Order::LowestFirst, in_gaps: false };
    let Region { rules, all, .. } = plain.region(scope, budget)?;
    let mut split = SplitSet::new(all, &rules.arena, budget)?;
    if !(1..=MAX_NUMBERS).contains(&split.wide.len()) {
        return Ok(0);
    }
    let examples = &mut Coded(&rules.arena, outcomes);
    let (Some(of_heaps), reached) = largest_sample(&split, examples, cells, budget)? else {
        return Ok(0);
    };
    split.read_gaps(scope.heaps);
    let (of_gaps, reached_in_gaps) = match split.gaps > 1 && of_heaps.can_sort(split.gaps) {
        true => largest_sample(&split, examples, cells, budget)?,
        false => (None, cells),
    };
    // Small digits first. A table has to show two places, and a power has the patterns of its base.
    // No table shows the classes of a recurrence with large digits.
    let mut others = Vec::from_iter(Numeration::all().filter(|it| {
        ![2, 4, 8, 9].map(Numeration::base).contains(it)
            && !Numeration::RECURRENCES[3..].contains(it)
            && it.small_place_values().nth(2) <= Some(2 * u64::from(of_heaps.side))
    }));
    others.sort_by_key(|it| it.largest_digit());
    let meter = &mut Meter::new(budget);
    for numeration in [numeration].into_iter().chain(others) {
        let mut views = Vec::new();
        for order in [Order::LowestFirst, Order::HighestFirst] {
            let view = |in_gaps| View { numeration, order, in_gaps, ..plain.clone() };
            views.push((view(false), &of_heaps));
            views.extend(of_gaps.iter().map(|sample| (view(true), sample)));
        }
        if numeration.is_binary() {
            let codings = codings::suggested(&scope.game, scope.heaps, budget)?.into_iter();
            views.extend(codings.map(|coding| (View { coding, ..plain.clone() }, &of_heaps)));
        }
        for (view, sample) in views {
            counted.push(weighed(view, sample, split.wide.len(), meter)?);
        }
        if fixed.is_some() || counted[0].has_settled {
            break;
        }
    }
    Ok(reached.min(reached_in_gaps))
}

/// Of tables of growing size, up to so many cells, the last that is affordable, and its bound.
fn largest_sample(
    split: &SplitSet,
    examples: &mut Coded,
    most: u64,
    budget: &Budget,
) -> Result<(Option<Sample>, u64)> {
    let cells = |side: u32| {
        let along = |axis: u64| match axis < split.gaps as u64 {
            true => (u64::from(side) + axis) as f64 / (axis + 1) as f64,
            false => f64::from(side),
        };
        (0..split.wide.len() as u64).map(along).product::<f64>()
    };
    let (mut aside, mut largest, mut reached) = (Aside::sample(budget.work_left()), None, 0);
    for part in [64, 16, 4, 1] {
        let bound = most / u64::from(part);
        let fits = |&side: &u32| cells(side) <= bound as f64;
        let Some(side) = (4..=MAX_SIDE / part).take_while(fits).last() else { continue };
        let grow = |share: &Budget| Sample::new(split, (side, largest.as_ref()), examples, share);
        match within_limits(aside.draw(budget, grow))? {
            Some(sample) => (largest, reached) = (Some(sample), bound),
            None => break,
        }
    }
    Ok((largest, reached))
}

fn weighed(view: View, sample: &Sample, numbers: usize, meter: &mut Meter) -> Result<Evidence> {
    let corner = sample.side / if numbers <= 3 { 4 } else { 2 };
    let early = sample.classes(&view, corner, MAX_CLASSES, meter)?;
    // In a wrong view they about double, but less with large digits, which have few places.
    let allowed = early * if view.numeration.largest_digit() < 4 { 145 } else { 110 } / 100;
    // Large digits leave few classes in any table, so only a count that has settled says anything.
    let most =
        if view.numeration.width() == 1 { MAX_CLASSES } else { MAX_CLASSES.min(allowed + 1) };
    let late =
        if early == most { most } else { sample.classes(&view, sample.side, most, meter)? };
    meter.budget.log(|| {
        let shown = |count| format!("{count}{}", if count == most { " or more" } else { "" });
        let (side, early, late) = (sample.side, shown(early), shown(late));
        format!("classes in {view}: {early} below {corner}, {late} below {side}")
    });
    Ok(Evidence { view, early, late, has_settled: late < most && late <= allowed })
}

impl fmt::Display for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match self.in_gaps {
            true => "gaps".into(),
            false if self.coding.is_plain() => "heaps".into(),
            false => format!("heaps divided by {:?}", self.coding.0),
        };
        let end = if self.order == Order::LowestFirst { "lowest" } else { "highest" };
        write!(f, "the {} digits of the {what}, {end} first", self.numeration.adjective())
    }
}

/// The order in which these digits are cheaper to compute with. From the lowest, an automaton has
/// to keep open every carry that the large digits of a recurrence allow.
pub(super) fn order_for(scope: &Scope, budget: &Budget) -> Result<Order> {
    let is_large =
        fixed_digits(scope, budget)?.is_some_and(|it| Numeration::RECURRENCES[2..].contains(&it));
    Ok(if is_large { Order::HighestFirst } else { Order::LowestFirst })
}

/// Whether a claim may well be cheaper to check from the highest digit.
///
/// From the lowest, any comparison may still turn, so an automaton has to remember the order of all
/// heaps that are compared. From the highest, most are soon settled and can be forgotten.
pub(super) fn compares_much(scope: &Scope, claim: &Term) -> Result<bool> {
    let ground = scope.game.ground(scope.heaps)?;
    let is_whole = scope.given == Term::TRUE && scope.free.is_empty();
    let mut terms = ground.moves.iter().map(|rule| &rule.condition).chain([claim]);
    Ok(is_whole && terms.any(|term| comparisons(term) >= MANY_COMPARISONS))
}

/// About how many pairs of numbers a term puts in order.
fn comparisons(term: &Term) -> usize {
    let own = match term {
        Term::Reduce(Reduce::Min | Reduce::Max, parts) => parts.len() * (parts.len() - 1) / 2,
        Term::NonNegative(only) => {
            usize::from(matches!(&**only, Term::Sum(_, parts) if parts.len() > 1))
        }
        _ => 0,
    };
    own + term.children().into_iter().map(comparisons).sum::<usize>()
}
