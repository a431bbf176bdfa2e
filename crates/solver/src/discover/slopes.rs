//! What a table of two heaps shows where nothing is proved: lines or a sector from the origin.

use bouton_engines::tabulation::Lookup;
use bouton_rules::budget::{Budget, within_limits};
use bouton_rules::narrow::saturated_size;
use bouton_rules::words::listed;
use bouton_rules::{Game, Result};

/// The tables tried. Slopes are read off the outer half of the largest that is affordable.
const SIDES: [u64; 3] = [250, 500, 1000];

/// In radians: the least gap between two lines, and the most that the points of one may spread.
const GAP: f64 = 0.05;
const SPREAD: f64 = 0.08;

/// More lines than this are a texture.
const MAX_LINES: usize = 6;

/// A line has a point in at least one of so many rows.
const MAX_SPACING: usize = 20;

/// The shape of the lost positions of two heaps in a table. It is not proved.
#[derive(Clone, Debug, PartialEq)]
pub struct Observation {
    slopes: Vec<f64>,
    is_sector: bool,
    text: String,
}

impl Observation {
    /// The second heap divided by the first, ascending: for each line, or for the edges of a sector.
    pub fn slopes(&self) -> &[f64] {
        &self.slopes
    }

    /// Whether the lost positions fill the sector between two slopes, and do not lie along lines.
    pub fn is_sector(&self) -> bool {
        self.is_sector
    }

    /// For a game of two heaps and nothing else.
    pub(super) fn of(game: &Game, budget: &Budget) -> Result<Option<Self>> {
        let mut largest = None;
        for side in SIDES {
            match within_limits(outer_points(game, side, budget))? {
                Some(points) => largest = Some((side, points)),
                None => break,
            }
        }
        let Some((side, points)) = largest.filter(|it| !it.1.is_empty()) else { return Ok(None) };
        let groups: Vec<_> = points.chunk_by(|a, b| angle(b) - angle(a) < GAP).collect();
        let spread = |group: &[[u64; 2]]| angle(&group[group.len() - 1]) - angle(&group[0]);
        let ends = [points[0], points[points.len() - 1]];
        // Along an axis there is no slope to speak of.
        if angle(&ends[0]) < GAP || angle(&ends[1]) > std::f64::consts::FRAC_PI_2 - GAP {
            return Ok(None);
        }
        let is_line = |it: &&[[u64; 2]]| {
            spread(it) < SPREAD && it.len() * MAX_SPACING >= saturated_size(side) / 2
        };
        let is_sector = !(groups.len() <= MAX_LINES && groups.iter().all(is_line));
        let slopes: Vec<f64> = match is_sector {
            true => ends.chunks(1).map(slope).collect(),
            false => groups.into_iter().map(slope).collect(),
        };
        let inside = |it: &[u64; 2]| (angle(&ends[0])..=angle(&ends[1])).contains(&angle(it));
        // The diagonal may be an exception.
        if is_sector && outer(side).filter(inside).count() > points.len() + saturated_size(side) {
            return Ok(None);
        }
        let shape = match (is_sector, slopes.len()) {
            (true, _) => "fill the sector between the slopes",
            (_, 1) => "lie along a line of slope",
            _ => "lie along lines of slopes",
        };
        let figures = listed(&slopes.iter().map(|slope| format!("{slope:.3}")).collect::<Vec<_>>());
        let ratio = format!("{} / {}", game.heap_name(1), game.heap_name(0));
        let text =
            format!("with heaps up to {side}, the lost positions {shape} {figures} ({ratio})");
        Ok(Some(Self { slopes, is_sector, text }))
    }
}

impl std::fmt::Display for Observation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}

fn outer(side: u64) -> impl Iterator<Item = [u64; 2]> {
    (0..=side)
        .flat_map(move |a| (0..=side).map(move |b| [a, b]))
        .filter(move |it| it[0].max(it[1]) > side / 2)
}

/// The lost ones, by their angle.
fn outer_points(game: &Game, side: u64, budget: &Budget) -> Result<Vec<[u64; 2]>> {
    let table = Lookup::build(game, 2, side, budget)?;
    budget.spend(50 * side * side)?;
    let mut points: Vec<_> = outer(side).filter(|point| table.lost(point) == Some(true)).collect();
    points.sort_by(|p, q| (p[1] * q[0]).cmp(&(q[1] * p[0])));
    Ok(points)
}

fn angle(point: &[u64; 2]) -> f64 {
    (point[1] as f64).atan2(point[0] as f64)
}

fn slope(points: &[[u64; 2]]) -> f64 {
    let total = |axis: usize| points.iter().map(|point| point[axis]).sum::<u64>() as f64;
    total(1) / total(0)
}
