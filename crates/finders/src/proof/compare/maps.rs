//! Looks for a map among shifts, scalings, gaps and reorderings, by trying each on small positions.

use std::ops::ControlFlow::{Break, Continue};

use rustc_hash::FxHashMap;

use super::scan::{Scan, image};
use super::verdict::{Obstacle, Verdict};
use super::{Stated, decide, general};
use crate::lists::lists;
use bouton_engines::plan::{Aside, MAP_GLANCE};
use bouton_rules::budget::{Budget, within_limits};
use bouton_rules::number::Int;
use bouton_rules::term::{Slots, Term};
use bouton_rules::{Error, Position, Result};

/// A map is fitted to about so many positions, and to only one with this total or more.
const SAMPLES: usize = 1500;
const MAX_TOTAL: u64 = 64;
/// The most maps that fit and are then tried, and the most of those that may stay undecided.
const MAX_TRIED: usize = 24;
const MAX_UNDECIDED: usize = 3;
/// Up to so many heaps are tried in every order, and each with a shift of its own.
const MAX_SEPARATE: usize = 4;
/// Beyond so many heaps, a generator reads better than a list.
const MAX_LISTED: usize = 6;

/// Nothing if the comparison is known to speak of no position.
pub(super) fn search(stated: &Stated, budget: &Budget) -> Result<Option<Verdict>> {
    let mut fitter = Fitter::new(stated, budget)?;
    let (mut fitting, mut tried, mut undecided) = (Aside::FITTING_MAPS, 0, Vec::new());
    let shapes = &fitter.shapes();
    'search: for (tier, shape) in
        TIERS.iter().flat_map(|tier| shapes.iter().map(move |it| (tier, it)))
    {
        let fits = within_limits(
            fitting.draw(&budget.unlogged(), |share| fitter.fits(shape, tier, share)),
        )?;
        let Some(fits) = fits else { break };
        for map in fits {
            budget.log(|| format!("the map {map} fits the small positions"));
            let stated = Stated { map, ..stated.clone() };
            match decide::decide(&stated, true, budget)? {
                Some(Verdict::Refuted(_)) => {}
                Some(Verdict::Unknown(_)) => undecided.push(stated),
                end => return Ok(end),
            }
            tried += 1;
            // With no samples, every map fits.
            if tried == MAX_TRIED || undecided.len() == MAX_UNDECIDED || fitter.samples.is_empty() {
                break 'search;
            }
        }
    }
    for stated in &undecided {
        match decide::decide(stated, false, budget)? {
            Some(Verdict::Refuted(_)) => {}
            end => return Ok(end),
        }
    }
    let reason =
        Error::nothing_found("no map was found among shifts, scalings, gaps and reorderings");
    let reason = reason.with_advice("name one", "map", "h - 1 for h in heaps");
    let mut scans = fitter.scans.iter_mut();
    let unmapped = scans.find_map(|it| it.0.advance(MAP_GLANCE, budget).transpose()).transpose()?;
    let obstacle = Obstacle { unmapped: unmapped.map(Box::new), ..Obstacle::new(reason, None) };
    Ok(Some(Verdict::Unknown(obstacle)))
}

/// `(factor * number + shift) // divisor`
#[derive(Clone, Copy, PartialEq)]
struct Affine {
    factor: i64,
    shift: i64,
    divisor: i64,
}

/// The ways to change the numbers that are tried together, simplest first.
struct Tier {
    /// Each a factor and a divisor.
    scales: &'static [(i64, i64)],
    most_shift: i64,
    /// Up to how many heaps each has a change of its own. With 0, all have the same.
    separate: usize,
}

const TIERS: [Tier; 5] = [
    Tier { scales: &[(1, 1)], most_shift: 0, separate: 0 },
    Tier { scales: &[(1, 1)], most_shift: 8, separate: 0 },
    Tier {
        scales: &[(1, 2), (2, 1), (1, 3), (3, 1), (1, 4), (4, 1), (1, 5), (5, 1)],
        most_shift: 5,
        separate: 0,
    },
    Tier { scales: &[(1, 1)], most_shift: 4, separate: MAX_SEPARATE },
    Tier { scales: &[(1, 1), (1, 2), (2, 1), (1, 3), (3, 1)], most_shift: 3, separate: 3 },
];

/// Which columns become the heaps, in order. Nothing stands for all heaps, however many.
type Shape = Option<Vec<usize>>;

/// Those of the shadows met so far; nothing where one is not legal.
type Scores = FxHashMap<Vec<i64>, Option<Int>>;

struct Sample {
    scan: usize,
    columns: Vec<i64>,
    score: Int,
}

struct Fitter<'a> {
    stated: &'a Stated,
    /// Lists of expressions, each with one for each heap. The first is the heaps themselves.
    columns: Vec<String>,
    scans: Vec<(Scan, Scores)>,
    samples: Vec<Sample>,
}

/// The heaps, their gaps and their running totals from either end, and some of that when sorted.
fn columns(stated: &Stated) -> Vec<String> {
    let Some(count) = stated.heaps else { return vec![] };
    let heaps: Vec<String> = (0..count).map(|heap| stated.game.heap_name(heap)).collect();
    let sorted: Vec<String> = (0..count).map(|rank| format!("sorted(heaps)[{rank}]")).collect();
    let gaps = |of: &[String], step: isize| {
        let gap = |at: usize| match at.checked_add_signed(step).and_then(|it| of.get(it)) {
            Some(neighbour) => format!("{} - {neighbour}", of[at]),
            None => of[at].clone(),
        };
        Vec::from_iter((0..count).map(gap))
    };
    let stairs = |of: &[String], sign: &str| {
        let stair =
            |at: usize| if at == 0 { of[0].clone() } else { format!("{} {sign} {at}", of[at]) };
        Vec::from_iter((0..count).map(stair))
    };
    let mut lists = vec![heaps.clone()];
    if count > 1 {
        lists.extend([gaps(&heaps, 1), gaps(&heaps, -1)]);
        lists.push((0..count).map(|at| heaps[at..].join(" + ")).collect());
        lists.push((0..count).map(|at| heaps[..=at].join(" + ")).collect());
    }
    if count > MAX_SEPARATE {
        lists.extend([stairs(&heaps, "-"), stairs(&heaps, "+")]);
    }
    if (2..=MAX_LISTED).contains(&count) {
        lists.extend([gaps(&sorted, -1), sorted]);
    }
    lists.concat()
}

impl<'a> Fitter<'a> {
    fn new(stated: &'a Stated, budget: &Budget) -> Result<Self> {
        let (columns, instances) = (columns(stated), general::instances(stated)?);
        let (mut scans, mut samples, mut solving) =
            (Vec::new(), Vec::new(), Aside::SAMPLES_FOR_A_MAP);
        for (index, instance) in instances.iter().enumerate() {
            let heaps = instance.heaps.unwrap_or(1);
            let mut scan = Scan::new(instance, heaps)?;
            // Rules may hide `sorted`, and then its columns fit nothing.
            let term =
                |text: &String| instance.game.quantity(text, heaps).unwrap_or(Term::number(-1000));
            let terms = Vec::from_iter(columns.iter().map(term));
            let wanted = samples.len() + SAMPLES.div_ceil(instances.len());
            let solve = |share: &Budget| {
                let share =
                    &share.step(share.work_left() / (instances.len() - index) as u64, u64::MAX);
                let note = &mut |position: Position| {
                    let mut values = Slots { now: position.coordinates(), ..Slots::default() };
                    let numbers = match stated.heaps {
                        Some(_) => terms.iter().flat_map(|it| it.evaluate(&mut values)).collect(),
                        None => position.heaps.clone(),
                    };
                    let small = |number| i64::from(i32::try_from(number).unwrap_or(-1));
                    let columns = numbers.iter().map(small).collect();
                    let score = scan.judges[0].score(&position, stated.values, share)?;
                    samples.push(Sample { scan: index, columns, score });
                    let is_small = position.heaps.iter().sum::<Int>() < MAX_TOTAL.into();
                    Ok(if samples.len() < wanted && is_small { Continue(()) } else { Break(()) })
                };
                let mut total = 0;
                while scan.scan.positions.with_total(total, share, note)?.is_continue() {
                    total += 1;
                }
                Ok(())
            };
            within_limits(solving.draw(&budget.unlogged(), solve))?;
            scans.push((scan, FxHashMap::default()));
        }
        Ok(Self { stated, columns, scans, samples })
    }

    fn shapes(&self) -> Vec<Shape> {
        let (Some(count), other) = (self.stated.heaps, &self.stated.other) else {
            return vec![None];
        };
        let fewest = if count <= MAX_SEPARATE { 1 } else { count - 1 };
        let lengths = other.heap_count().map_or(fewest..=count, |it| it..=it);
        let mut shapes = Vec::new();
        for length in lengths.rev().filter(|&length| length <= count) {
            let mut orders = vec![Vec::from_iter(0..length), Vec::from_iter(count - length..count)];
            if count <= MAX_SEPARATE {
                // Different heaps: ascending, or in every order where that matters.
                let may_follow =
                    |old: usize, it| old < it || old != it && !other.is_interchangeable();
                orders = lists(length, &|earlier| {
                    (0..count)
                        .filter(|&it| earlier.iter().all(|&old| may_follow(old, it)))
                        .collect()
                });
            } else if !other.is_interchangeable() {
                orders.push((0..count).rev().take(length).collect());
            }
            orders.dedup();
            for first in (0..self.columns.len()).step_by(count) {
                shapes
                    .extend(orders.iter().map(|it| Some(it.iter().map(|at| first + at).collect())));
            }
        }
        shapes
    }

    /// The changes of a tier that leave no sample negative in these columns. A division of one
    /// column alone must lose nothing.
    fn changes(&self, tier: &Tier, columns: Option<&[usize]>) -> Vec<Affine> {
        let numbers: Vec<i64> = (self.samples.iter())
            .flat_map(|it| {
                columns.map_or(it.columns.clone(), |all| {
                    all.iter().map(|&at| it.columns[at]).collect()
                })
            })
            .collect();
        let least = numbers.iter().copied().min().unwrap_or(0);
        let mut changes = Vec::new();
        for &(factor, divisor) in tier.scales {
            let small = (0..=tier.most_shift).flat_map(|size| [size, -size]);
            let to_the_floor = [-factor * least, 1 - factor * least]
                .into_iter()
                .filter(|_| tier.most_shift > 0 && least > 0);
            for shift in small.chain(to_the_floor) {
                let change = Affine { factor, shift, divisor };
                let is_exact =
                    || tier.separate == 0 || numbers.iter().all(|it| (it + shift) % divisor == 0);
                if factor * least + shift >= 0 && is_exact() && !changes.contains(&change) {
                    changes.push(change);
                }
            }
        }
        changes
    }

    /// The first few maps of this shape and tier that fit all samples.
    fn fits(&mut self, shape: &Shape, tier: &Tier, budget: &Budget) -> Result<Vec<String>> {
        budget.spend(200 * self.samples.len() as u64)?;
        let choices: Vec<Vec<Affine>> = match shape {
            _ if tier.separate == 0 => vec![self.changes(tier, shape.as_deref())],
            Some(columns) if (2..=tier.separate).contains(&columns.len()) => {
                columns.iter().map(|&at| self.changes(tier, Some(&[at]))).collect()
            }
            _ => return Ok(vec![]),
        };
        let mut found = Vec::new();
        for number in 0..choices.iter().map(Vec::len).product() {
            let mut rest = number;
            let pick = |all: &Vec<Affine>| {
                let change = all[rest % all.len()];
                rest /= all.len();
                change
            };
            let changes: Vec<Affine> = choices.iter().map(pick).collect();
            let is_new = changes.len() == 1 || changes.iter().any(|it| *it != changes[0]);
            if is_new && self.is_right(shape, &changes, budget)? {
                found.push(self.text(shape, &changes));
                if found.len() == MAX_UNDECIDED {
                    break;
                }
            }
        }
        Ok(found)
    }

    /// Whether the map fits all samples. One that it gets wrong is tried first on the next map.
    fn is_right(&mut self, shape: &Shape, changes: &[Affine], budget: &Budget) -> Result<bool> {
        let mut heaps = Vec::new();
        for index in 0..self.samples.len() {
            budget.spend(80)?;
            let Sample { scan, columns, score } = &self.samples[index];
            let numbers = (0..shape.as_ref().map_or(columns.len(), Vec::len))
                .map(|at| columns[shape.as_ref().map_or(at, |it| it[at])]);
            heaps.clear();
            heaps.extend(numbers.zip(changes.iter().cycle()).map(|(number, change)| {
                (change.factor * number + change.shift).div_euclid(change.divisor)
            }));
            let (scan, scores) = &mut self.scans[*scan];
            if !scores.contains_key(&heaps) {
                budget.spend(2000)?;
                let shadow = image(
                    &scan.stated.other,
                    &Vec::from_iter(heaps.iter().copied().map(Int::from)),
                )?;
                let score = |it| scan.judges[1].score(&it, self.stated.values, budget);
                let score = shadow.ok().map(score).transpose()?;
                scores.insert(heaps.clone(), score);
                budget.hold("the shadows of small positions", 150 * scores.len() as u64)?;
            }
            if scores[&heaps].as_ref() != Some(score) {
                self.samples[..=index].rotate_right(1);
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn text(&self, shape: &Shape, changes: &[Affine]) -> String {
        let written = |column: &str, &Affine { factor, shift, divisor }: &Affine| {
            let enclosed =
                |text: &str| if text.contains(' ') { format!("({text})") } else { text.into() };
            let scaled = if factor == 1 {
                column.into()
            } else {
                format!("{factor} * {}", enclosed(column))
            };
            let shifted = match shift {
                0 => scaled,
                ..0 => format!("{scaled} - {}", -shift),
                _ => format!("{scaled} + {shift}"),
            };
            if divisor == 1 { shifted } else { format!("{} // {divisor}", enclosed(&shifted)) }
        };
        let all =
            self.stated.heaps.filter(|&count| count > MAX_LISTED).map(|it| Vec::from_iter(0..it));
        match shape {
            Some(columns) if *shape != all => {
                let each = columns.iter().zip(changes.iter().cycle());
                Vec::from_iter(each.map(|(&at, change)| written(&self.columns[at], change)))
                    .join(", ")
            }
            _ => {
                let name = self.stated.game.setup.rules.unused_name("h");
                format!("{} for {name} in heaps", written(&name, &changes[0]))
            }
        }
    }
}
