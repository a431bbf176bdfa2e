//! The automata of a Lean file, and the machines that the checker compares them with.
//!
//! They read integers in two's complement, from the signs down. Each machine here has a twin in
//! `checker/Machines.lean`, and must number its states as that does.

use std::fmt::Write;
use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use bouton_kernel::automata::{Automaton, Track};
use bouton_rules::budget::Budget;
use bouton_rules::narrow::Narrow;
use bouton_rules::number::Int;
use bouton_rules::{Error, Result};

/// A set of columns is one numeral with a bit for each.
const MAX_TRACKS: usize = 14;
/// The checker packs a state into 15 bits.
const MAX_STATES: usize = 1 << 15;
/// Lean holds all that it has worked out until a theorem ends.
const MAX_WORK_AT_ONCE: u64 = 400_000;

/// A minimal automaton. State 0 reads the signs, and nothing else leads there.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Table {
    pub tracks: usize,
    pub accepting: Vec<bool>,
    /// For each state, where each column leads. The first track is a column's highest bit.
    pub rows: Vec<Vec<u16>>,
}

/// A table, with what the checker needs to see that it is a machine's.
pub(super) struct Minimised {
    pub table: Table,
    /// Each state of the machine, with one more than the table's.
    pub labels: Vec<(Int, Int)>,
    /// About how many transitions the checker follows.
    pub work: u64,
}

pub(super) fn too_long() -> Error {
    Error::too_large("Lean would take too long to check this proof")
}

/// Runs a machine on all columns. `row` gives the states after one, or after the start, and the
/// checker's work for them.
fn minimised<K: Clone + Eq + Hash>(
    tracks: usize,
    mut row: impl FnMut(Option<&K>) -> (Vec<K>, u64),
    accepts: impl Fn(&K) -> bool,
    number: impl Fn(&K) -> Int,
    budget: &Budget,
) -> Result<Minimised> {
    let (mut states, mut known) = (Vec::new(), FxHashMap::default());
    let (mut rows, mut work) = (Vec::<Vec<u16>>::new(), 0);
    while rows.len() <= states.len() {
        let (targets, cost) = row(rows.len().checked_sub(1).map(|index| &states[index]));
        work += cost;
        budget.spend((40 << tracks) + 100 * cost)?;
        budget.hold("an automaton for Lean", (rows.len() as u64 * 4) << tracks)?;
        let mut numbered = Vec::new();
        for target in targets {
            numbered.push(*known.entry(target).or_insert_with_key(|new: &K| {
                states.push(new.clone());
                states.len().narrow::<u16>()
            }));
        }
        rows.push(numbered);
        if states.len() >= MAX_STATES || work > MAX_WORK_AT_ONCE {
            return Err(too_long());
        }
    }
    let accepting = Vec::from_iter([false].into_iter().chain(states.iter().map(accepts)));
    let classes = classes(&rows, &accepting, budget)?;
    let mut table = Table { tracks, accepting: Vec::new(), rows: Vec::new() };
    for (state, row) in rows.iter().enumerate() {
        if usize::from(classes[state]) == table.rows.len() {
            table.accepting.push(accepting[state]);
            table.rows.push(row.iter().map(|&next| classes[usize::from(next)]).collect());
        }
    }
    let labels = states.iter().zip(&classes[1..]);
    let labels = labels.map(|(state, &class)| (number(state), Int::from(class + 1))).collect();
    Ok(Minimised { table, labels, work })
}

/// Moore's refinement. Classes are numbered in the order of their first states.
fn classes(rows: &[Vec<u16>], accepting: &[bool], budget: &Budget) -> Result<Vec<u16>> {
    let mut classes = Vec::from_iter(accepting.iter().map(|&accepts| 1 + u16::from(accepts)));
    classes[0] = 0;
    loop {
        budget.spend(4 * rows.len() as u64 * (20 + rows[0].len() as u64))?;
        let mut seen = FxHashMap::default();
        let finer = Vec::from_iter(rows.iter().zip(&classes).map(|(row, &own)| {
            let after = Vec::from_iter(row.iter().map(|&next| classes[usize::from(next)]));
            let new = seen.len().narrow::<u16>();
            *seen.entry((own, after)).or_insert(new)
        }));
        if finer == classes {
            return Ok(classes);
        }
        classes = finer;
    }
}

pub(in crate::proof) fn check_width(tracks: usize) -> Result<()> {
    column_count(tracks).map(drop)
}

fn column_count(tracks: usize) -> Result<usize> {
    if tracks > MAX_TRACKS {
        let message = format!("the checker for Lean relates at most {MAX_TRACKS} numbers at once");
        return Err(Error::too_large(message));
    }
    Ok(1 << tracks)
}

/// For each column of so many tracks, the column on those that are picked.
fn picked(tracks: usize, picks: &[usize]) -> Result<Vec<usize>> {
    let digit = |column: usize, track: usize| column >> (tracks - 1 - track) & 1;
    let pick = |column| picks.iter().fold(0, |high, &track| 2 * high + digit(column, track));
    Ok((0..column_count(tracks)?).map(pick).collect())
}

/// The checker's work for these successors of a state. It finds each in a tree of them all.
fn different<K: Eq + Hash>(items: impl IntoIterator<Item = K>) -> u64 {
    let count = FxHashSet::from_iter(items).len() as u64;
    count * (4 + u64::from(count.max(2).ilog2())) / 5
}

/// A table on some of a machine's tracks.
pub(super) type Operand<'a> = (&'a Table, &'a [usize]);

pub(super) fn product(
    join: fn(bool, bool) -> bool,
    [(a, on_a), (b, on_b)]: [Operand; 2],
    tracks: usize,
    budget: &Budget,
) -> Result<Minimised> {
    let (on_a, on_b) = (picked(tracks, on_a)?, picked(tracks, on_b)?);
    let row = |pair: Option<&(u16, u16)>| {
        let (x, y) = pair.copied().unwrap_or_default();
        let (x, y) = (&a.rows[usize::from(x)], &b.rows[usize::from(y)]);
        let row = Vec::from_iter(on_a.iter().zip(&on_b).map(|(&i, &j)| (x[i], y[j])));
        let work = 2 + different(&row);
        (row, work)
    };
    let accepts =
        |&(x, y): &(u16, u16)| join(a.accepting[usize::from(x)], b.accepting[usize::from(y)]);
    let number = |&(x, y): &(u16, u16)| Int::from(usize::from(x) * MAX_STATES + usize::from(y));
    minimised(tracks, row, accepts, number, budget)
}

/// Hides the first of one more than so many tracks.
pub(super) fn powerset((a, picks): Operand, tracks: usize, budget: &Budget) -> Result<Minimised> {
    let columns = picked(tracks + 1, picks)?;
    let (low, high) = columns.split_at(columns.len() / 2);
    let targets = |set: &[u16], column: usize| {
        let rows = set.iter().map(|&state| &a.rows[usize::from(state)]);
        Vec::from_iter(rows.flat_map(|row| [row[low[column]], row[high[column]]]))
    };
    let as_set = |mut states: Vec<u16>| {
        states.sort_unstable();
        states.dedup();
        states
    };
    let settled = |column| {
        let mut set = vec![0];
        loop {
            let next = as_set(targets(&set, column));
            if next == set {
                return set;
            }
            set = next;
        }
    };
    let row = |set: Option<&Vec<u16>>| {
        let row = Vec::from_iter(
            (0..low.len()).map(|it| set.map_or_else(|| settled(it), |set| targets(set, it))),
        );
        let longest = row.iter().map(Vec::len).max().unwrap_or(0) as u64;
        let work = 4 + different(&row) * longest.div_ceil(2);
        (row.into_iter().map(as_set).collect(), work)
    };
    let accepts = |set: &Vec<u16>| set.iter().any(|&state| a.accepting[usize::from(state)]);
    let number = |set: &Vec<u16>| bits(set.iter().map(|&state| usize::from(state)));
    minimised(tracks, row, accepts, number, budget)
}

/// A machine that goes through the columns one by one, at this work of the checker for each.
fn small(
    (tracks, work): (usize, u64),
    next: &dyn Fn(Option<i64>, &[i64]) -> i64,
    accepts: &dyn Fn(i64) -> bool,
    budget: &Budget,
) -> Result<Minimised> {
    let digits = |column: usize| (0..tracks).rev().map(move |it| (column >> it & 1) as i64);
    let columns = Vec::from_iter((0..column_count(tracks)?).map(|it| Vec::from_iter(digits(it))));
    let row = |state: Option<&i64>| {
        let row = columns.iter().map(|column| next(state.copied(), column));
        (row.collect(), work << tracks)
    };
    minimised(tracks, row, |&state| accepts(state), |&state| state.into(), budget)
}

/// The sum of the tracks with these factors is in `low..high`. It is cut off at `±far`.
pub(super) fn between(
    factors: &[i64],
    (low, high): (Option<i64>, i64),
    far: i64,
    budget: &Budget,
) -> Result<Minimised> {
    let next = |state: Option<i64>, column: &[i64]| {
        let sum: i64 = factors.iter().zip(column).map(|(factor, digit)| factor * digit).sum();
        state.map_or(-sum, |state| 2 * (state - far) + sum).clamp(-far, far) + far
    };
    let accepts = |state| low.is_none_or(|low| low <= state - far) && state - far < high;
    small((factors.len(), 4), &next, &accepts, budget)
}

/// The first track has a 1 where the count of ones on so many others passes the test.
pub(super) fn columnwise(
    test: &dyn Fn(i64) -> bool,
    operands: usize,
    budget: &Budget,
) -> Result<Minimised> {
    let next = |state: Option<i64>, column: &[i64]| {
        i64::from(state != Some(0) && (column[0] == 1) == test(column[1..].iter().sum()))
    };
    small((operands + 1, 4), &next, &|state| state == 1, budget)
}

/// The count of ones, which starts again at `last` or else stays there, is `value`. That of a
/// negative number is -1.
pub(super) fn tallies(last: i64, wraps: bool, value: i64, budget: &Budget) -> Result<Minimised> {
    let next = |state: Option<i64>, column: &[i64]| match state {
        None => 1 - column[0],
        Some(0) => 0,
        Some(state) if wraps => (state - 1 + column[0]) % last + 1,
        Some(state) => (state - 1 + column[0]).min(last) + 1,
    };
    small((1, 4), &next, &|state| state - 1 == value, budget)
}

/// The first track has ones from the second's highest 1 on.
pub(super) fn smears(budget: &Budget) -> Result<Minimised> {
    let next = |state: Option<i64>, column: &[i64]| match (state.unwrap_or(1), column[1]) {
        (0, _) => 0,
        (1, 0) => 1 - column[0],
        _ => 2 * column[0],
    };
    small((2, 4), &next, &|state| state != 0, budget)
}

/// The natural numbers that an automaton accepts on these tracks, from the highest digit.
pub(super) fn of_set(set: &Automaton, tracks: &[Track], budget: &Budget) -> Result<Minimised> {
    let next = |state: Option<i64>, column: &[i64]| match state.map(usize::try_from) {
        None if !column.contains(&1) => 0,
        Some(Ok(state)) => {
            set.next(state, |track| tracks.iter().zip(column).any(|it| it == (&track, &1))) as i64
        }
        _ => -1,
    };
    let accepts = |state| usize::try_from(state).is_ok_and(|state| set.is_accepting(state));
    small((tracks.len(), 0), &next, &accepts, budget)
}

fn bits(places: impl IntoIterator<Item = usize>) -> Int {
    let mut bytes = Vec::new();
    for place in places {
        // A last byte of zeros keeps the number positive.
        bytes.resize(bytes.len().max(place / 8 + 2), 0u8);
        bytes[place / 8] |= 1 << (place % 8);
    }
    Int::from_le_bytes(&bytes)
}

/// Of 24 bits each, the first lowest.
fn words(each: impl Iterator<Item = usize>) -> Int {
    let bytes = each.flat_map(|word| word.to_u32().to_le_bytes().into_iter().take(3));
    Int::from_le_bytes(&Vec::from_iter(bytes.chain([0])))
}

/// Sets of columns as a decision diagram that skips no track. Node 0 is the empty set, and 1 the end.
#[derive(Default)]
struct Diagram {
    /// For each node from 2 on, where a 0 and a 1 lead.
    sides: Vec<usize>,
    nodes: FxHashMap<[usize; 2], usize>,
}

impl Diagram {
    /// The columns ascend, and differ only on so many last tracks.
    fn node(&mut self, columns: &[usize], tracks: usize) -> usize {
        if columns.is_empty() || tracks == 0 {
            return columns.len();
        }
        let (low, high) =
            columns.split_at(columns.partition_point(|it| it >> (tracks - 1) & 1 == 0));
        let sides = [self.node(low, tracks - 1), self.node(high, tracks - 1)];
        *self.nodes.entry(sides).or_insert_with(|| {
            self.sides.extend(sides);
            self.sides.len() / 2 + 1
        })
    }
}

impl Table {
    pub fn constant(tracks: usize, accepts: bool) -> Self {
        Self { tracks, accepting: vec![false, accepts], rows: vec![vec![1; 1 << tracks]; 2] }
    }

    pub fn is_constant(&self, accepts: bool) -> bool {
        self.accepting[1..] == [accepts]
    }

    pub fn complement(&self) -> Self {
        Self { accepting: self.accepting.iter().map(|it| !it).collect(), ..self.clone() }
    }

    /// As a `Table` of the checker. A row is a balanced tree of masks, laid out like a heap.
    /// It comes with the number of nodes, which the checker works out whenever it reads the table.
    pub fn packed(&self) -> (String, u64) {
        let (mut diagram, mut rows) = (Diagram::default(), Vec::new());
        for (state, row) in self.rows.iter().enumerate() {
            let mut targets = row.clone();
            targets.sort_unstable();
            targets.dedup();
            let splits = targets.len() - 1;
            let mut columns = vec![Vec::new(); 2 * splits + 1];
            for (column, target) in row.iter().enumerate() {
                let mut node = splits + targets.partition_point(|other| other < target);
                while node > 0 {
                    columns[node].push(column);
                    node = (node - 1) / 2;
                }
            }
            let masks = (0..splits).map(|it| diagram.node(&columns[2 * it + 1], self.tracks));
            let leaves = targets.iter().map(|&target| 2 * usize::from(target));
            rows.push((state.into(), words(masks.map(|node| 2 * node + 1).chain(leaves))));
        }
        let nodes = diagram.nodes.len() as u64;
        let sides = [vec![0; 4], diagram.sides].concat();
        let pages = (0..).zip(sides.chunks(128));
        let pages =
            pages.map(|(page, sides): (u32, _)| (page.into(), words(sides.iter().copied())));
        let accepting = bits((0..self.rows.len()).filter(|&state| self.accepting[state]));
        let (tracks, pages, rows) = (self.tracks, tree(pages.collect()), tree(rows));
        (format!("⟨{tracks}, {accepting:#x},\n  {pages},\n  {rows}⟩"), nodes)
    }

    /// As the list that `accepted` reads.
    pub fn listed(&self) -> String {
        let rows = self.accepting.iter().zip(&self.rows);
        Vec::from_iter(rows.map(|(accepts, row)| format!("({accepts}, {row:?})"))).join(",\n  ")
    }
}

/// A `Tree` of the checker, from its keys and values.
pub(super) fn tree(mut entries: Vec<(Int, Int)>) -> String {
    fn write(entries: &[(Int, Int)], text: &mut String) {
        let Some((key, value)) = entries.get(entries.len() / 2) else { return *text += "nil" };
        *text += "(node ";
        write(&entries[..entries.len() / 2], text);
        let _ = write!(text, " {key:#x} {value:#x} ");
        write(&entries[entries.len() / 2 + 1..], text);
        text.push(')');
    }
    entries.sort();
    let mut text = String::new();
    write(&entries, &mut text);
    text
}
