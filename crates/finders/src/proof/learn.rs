//! Guessing an automaton from the members of a set that are small enough to look up.
//!
//! Fixing the first digits of all numbers, a *prefix*, leaves a set of the remaining digits, and
//! the states are the distinct such sets. As in Angluin's L*, prefixes are told apart by a growing
//! list of *suffixes*. Unlike there, an answer may be missing, and then it matches anything.

use rustc_hash::FxHashMap;

use super::rule_automata::digits_small;
use bouton_kernel::automata::{Automaton, Order, Track};
use bouton_rules::budget::Budget;
use bouton_rules::narrow::Narrow;
use bouton_rules::random::Portable;
use bouton_rules::{Error, Numeration, Result};

/// The most states of a guess.
const MAX_STATES: usize = 1200;

/// The most numbers that are read digit by digit, since every column is tried.
const MAX_WIDTH: usize = 16;

/// Longer prefixes leave no room for a suffix in a machine word.
const MAX_DEPTH: u32 = 30;

/// The source of the examples. It teaches several sets at once, which may share states.
pub(crate) trait Teacher {
    /// Numbers below this can be looked up.
    fn reach(&self) -> u64;

    /// Whether the answers so far still hold when the reach grows.
    fn is_steady(&self) -> bool {
        true
    }

    /// The learner sees and asks for only the codes of numbers, in these digits.
    fn numeration(&self) -> Numeration {
        Numeration::BINARY
    }

    /// Prefixes of one kind are more likely to be one state. It breaks ties, and no more.
    fn kind(&mut self, set: usize, depth: u32, numbers: &[u64]) -> usize;

    /// Whether the numbers belong to the set, if that is known.
    fn label(&mut self, set: usize, numbers: &[u64]) -> Result<Option<bool>>;
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Prefix {
    order: Order,
    set: usize,
    depth: u32,
    numbers: Vec<u64>,
}

#[derive(PartialEq)]
struct Suffix {
    numbers: Vec<u64>,
    /// Its places, if they lie below the prefix. Above it, they do not matter and count as 0.
    depth: u32,
}

impl Prefix {
    fn extended(&self, column: usize) -> Self {
        let longer = |(index, number): (usize, &u64)| match self.order {
            Order::LowestFirst => number | (column as u64 >> index & 1) << self.depth,
            Order::HighestFirst => number << 1 | column as u64 >> index & 1,
        };
        let numbers = self.numbers.iter().enumerate().map(longer).collect();
        Self { depth: self.depth + 1, numbers, ..*self }
    }

    /// How many bits of a digit it ends with. From the highest, a digit begins at the first 1.
    fn unfinished_bits(&self, width: u32) -> u32 {
        (if self.order == Order::LowestFirst { self.depth } else { digits_small(&self.numbers) })
            % width
    }

    fn joined(&self, suffix: &Suffix) -> [u64; MAX_WIDTH] {
        let shift = if self.order == Order::LowestFirst { self.depth } else { 0 };
        let mut numbers = [0; MAX_WIDTH];
        for ((number, first), last) in numbers.iter_mut().zip(&self.numbers).zip(&suffix.numbers) {
            *number = first << suffix.depth | last << shift;
        }
        numbers
    }

    fn label(&self, suffix: &Suffix, teacher: &mut dyn Teacher) -> Result<Option<bool>> {
        teacher.label(self.set, &self.joined(suffix)[..self.numbers.len()])
    }
}

impl Suffix {
    /// What is left of numbers of this `length` once so many digits are `read`.
    fn of(numbers: &[u64], length: u32, read: u32, order: Order) -> Self {
        let (shift, depth, mask) = match order {
            Order::LowestFirst => (read, 0, u64::MAX),
            Order::HighestFirst => (0, length - read, (1 << (length - read)) - 1),
        };
        Self { numbers: numbers.iter().map(|number| number >> shift & mask).collect(), depth }
    }
}

/// A prefix's answers, one bit for each suffix.
#[derive(Clone, Default)]
struct Row {
    /// Which answers are known, and which of those are yes.
    words: Vec<(u64, u64)>,
    /// So many suffixes have been asked about, at the present reach.
    length: usize,
    kind: usize,
    /// How many bits of a digit the prefix ends with.
    bits: u32,
}

impl Row {
    fn answer(&self, suffix: usize) -> Option<bool> {
        let (known, yes) = self.words[suffix / 64];
        (known >> (suffix % 64) & 1 == 1).then_some(yes >> (suffix % 64) & 1 == 1)
    }

    /// The first suffix with different answers.
    fn conflict(&self, other: &Self) -> Option<usize> {
        self.words.iter().zip(&other.words).enumerate().find_map(|(word, (a, b))| {
            let differences = (a.1 ^ b.1) & a.0 & b.0;
            (differences != 0).then(|| 64 * word + differences.trailing_zeros() as usize)
        })
    }

    fn matches(&self, other: &Self) -> bool {
        self.bits == other.bits && self.conflict(other).is_none()
    }
}

pub(crate) struct Learner {
    order: Order,
    width: usize,
    sets: usize,
    /// The first is empty.
    suffixes: Vec<Suffix>,
    rows: FxHashMap<Prefix, Row>,
    /// The teacher's reach when the rows were filled.
    reach: u64,
    /// The guess: each state's first prefix and its row, each set's start, and the transitions.
    states: Vec<(Prefix, Row)>,
    starts: Vec<usize>,
    transitions: Vec<u32>,
    /// The transitions that several states fit, with those states.
    open: Option<Vec<(usize, Vec<u32>)>>,
    random: fastrand::Rng,
}

impl Learner {
    /// For `sets` sets of tuples of `width` numbers.
    pub fn new(sets: usize, width: usize, order: Order) -> Result<Self> {
        if width > MAX_WIDTH {
            return Err(Error::too_large(format!(
                "a pattern is sought in at most {MAX_WIDTH} numbers"
            )));
        }
        let column = |digits: u64, length| {
            let numbers = Vec::from_iter((0..width).map(|index| digits >> index & 1));
            Suffix::of(&numbers, length, 0, order)
        };
        let mut suffixes = Vec::from_iter((0..1 << width.min(5)).map(|digits| column(digits, 1)));
        if order == Order::HighestFirst {
            suffixes.insert(0, column(0, 0));
        }
        Ok(Self {
            order,
            width,
            sets,
            suffixes,
            rows: FxHashMap::default(),
            reach: 0,
            states: Vec::new(),
            starts: Vec::new(),
            transitions: Vec::new(),
            open: None,
            random: fastrand::Rng::with_seed(1901),
        })
    }

    pub fn states(&self) -> usize {
        self.states.len()
    }

    /// Guesses, and improves the guess until a sample of the teacher's answers shows no mistake.
    pub fn fit(&mut self, teacher: &mut dyn Teacher, budget: &Budget) -> Result<()> {
        if std::mem::replace(&mut self.reach, teacher.reach()) != self.reach {
            // In the rows that are still used, only the missing answers are asked for again.
            self.rows.retain(|_, row| teacher.is_steady() && std::mem::take(&mut row.length) > 0);
        }
        loop {
            self.guess(teacher, budget)?;
            if !self.sample(teacher, budget)? {
                return Ok(());
            }
        }
    }

    /// Decides again each transition that the answers left open, by asking `hint`, which may be
    /// wrong and is not remembered. Returns how many transitions changed.
    pub fn reconsider(
        &mut self,
        hint: &mut dyn FnMut(usize, &[u64]) -> Result<bool>,
        budget: &Budget,
    ) -> Result<usize> {
        if self.open.is_none() {
            self.open = Some(self.open_transitions(budget)?);
        }
        let mut changes = 0;
        for (index, fitting) in self.open.iter().flatten() {
            budget.spend(200 + 10 * fitting.len() as u64)?;
            let prefix = self.states[index >> self.width].0.extended(index % (1 << self.width));
            let row = |state: u32| &self.states[state as usize].1;
            let (mut chosen, mut rivals) = (self.transitions[*index], fitting.clone());
            rivals.retain(|&rival| rival != chosen);
            while let Some(rival) = rivals.pop() {
                let Some(suffix) = row(chosen).conflict(row(rival)) else { continue };
                let numbers = prefix.joined(&self.suffixes[suffix]);
                let answer = hint(prefix.set, &numbers[..self.width])?;
                if row(rival).answer(suffix) == Some(answer) {
                    chosen = rival;
                }
                rivals.retain(|&other| row(other).answer(suffix) != Some(!answer));
            }
            changes +=
                usize::from(std::mem::replace(&mut self.transitions[*index], chosen) != chosen);
        }
        Ok(changes)
    }

    fn open_transitions(&self, budget: &Budget) -> Result<Vec<(usize, Vec<u32>)>> {
        let mut open = Vec::new();
        for index in 0..self.transitions.len() {
            budget.spend(200 + 4 * self.states.len() as u64)?;
            let prefix = self.states[index >> self.width].0.extended(index % (1 << self.width));
            let row = &self.rows[&prefix];
            let states = (0..self.states.len().to_u32()).rev();
            let fitting: Vec<u32> =
                states.filter(|&s| row.matches(&self.states[s as usize].1)).collect();
            open.extend((fitting.len() > 1).then_some((index, fitting)));
        }
        Ok(open)
    }

    /// The guess for one set, with its numbers on `tracks`, which ascend.
    pub fn automaton(&self, set: usize, tracks: &[Track], budget: &Budget) -> Result<Automaton> {
        let (mut order, mut numbers) = (vec![self.starts[set]], vec![None; self.states()]);
        numbers[order[0]] = Some(0);
        let (accepting, mut rows) = (self.accepting(), Vec::new());
        while let Some(&state) = order.get(rows.len()) {
            let targets = self.transitions[state << self.width..][..1 << self.width].iter();
            let targets = targets.map(|&next| {
                *numbers[next as usize].get_or_insert_with(|| {
                    order.push(next as usize);
                    order.len() - 1
                })
            });
            rows.push((accepting[state], targets.collect()));
        }
        Automaton::from_table(self.order, tracks, &rows, budget)
    }

    /// A guess from few answers may change its mind on trailing zeros, which no set of numbers
    /// does. So all states that zeros connect take the answer of the first among them.
    fn accepting(&self) -> Vec<bool> {
        if self.order == Order::HighestFirst {
            return self.states.iter().map(|(_, row)| row.answer(0) == Some(true)).collect();
        }
        let mut answers: Vec<Option<bool>> = vec![None; self.states()];
        for first in 0..self.states() {
            let (mut path, mut state) = (Vec::new(), first);
            let own = self.states[first].1.answer(0) == Some(true);
            while answers[state].is_none() {
                answers[state] = Some(own);
                path.push(state);
                state = self.transitions[state << self.width] as usize;
            }
            let joined = answers[state];
            path.into_iter().for_each(|state| answers[state] = joined);
        }
        answers.into_iter().flatten().collect()
    }

    /// Builds the guess breadth first, so that each state has its shortest prefix, about which the
    /// most is known.
    fn guess(&mut self, teacher: &mut dyn Teacher, budget: &Budget) -> Result<()> {
        self.states.clear();
        self.starts.clear();
        self.transitions.clear();
        self.open = None;
        for set in 0..self.sets {
            let start = Prefix { order: self.order, set, depth: 0, numbers: vec![0; self.width] };
            let state = self.state_of(start, teacher, budget)?;
            self.starts.push(state);
        }
        while let Some((prefix, _)) = self.states.get(self.transitions.len() >> self.width) {
            let column = self.transitions.len() & ((1 << self.width) - 1);
            let next = self.state_of(prefix.extended(column), teacher, budget)?;
            self.transitions.push(next.to_u32());
        }
        let row_bytes = 100 + 8 * self.width + self.suffixes.len() / 4;
        budget.hold("the search for a pattern", (self.rows.len() * row_bytes) as u64)
    }

    fn state_of(
        &mut self,
        prefix: Prefix,
        teacher: &mut dyn Teacher,
        budget: &Budget,
    ) -> Result<usize> {
        let row = self.rows.entry(prefix.clone()).or_insert_with(|| Row {
            kind: teacher.kind(prefix.set, prefix.depth, &prefix.numbers),
            bits: prefix.unfinished_bits(teacher.numeration().width()),
            ..Row::default()
        });
        row.words.resize(self.suffixes.len().div_ceil(64), (0, 0));
        let mut asked = 0;
        for (at, suffix) in self.suffixes.iter().enumerate().skip(row.length) {
            if row.answer(at).is_none() {
                let (label, (known, yes)) =
                    (prefix.label(suffix, teacher)?, &mut row.words[at / 64]);
                *known |= u64::from(label.is_some()) << (at % 64);
                *yes |= u64::from(label == Some(true)) << (at % 64);
                asked += 1;
            }
        }
        row.length = self.suffixes.len();
        let rows = || self.states.iter().map(|(_, row)| row);
        let found = rows().position(|other| row.kind == other.kind && row.matches(other));
        let found = found.or_else(|| rows().position(|other| row.matches(other)));
        let compared = found.unwrap_or(self.states.len());
        budget.spend((200 + 60 * asked + 6 * compared) as u64)?;
        if found.is_none() {
            if self.states.len() == MAX_STATES || prefix.depth == MAX_DEPTH {
                let states = self.states.len();
                return Err(Error::nothing_found(format!(
                    "no automaton of up to {states} states fits"
                )));
            }
            self.states.push((prefix, row.clone()));
        }
        Ok(compared)
    }

    /// Tries the guess on random numbers, the short ones first. True if that gave new suffixes.
    fn sample(&mut self, teacher: &mut dyn Teacher, budget: &Budget) -> Result<bool> {
        let before = self.suffixes.len();
        let enough = before + 8 + before / 4;
        let trials = (8 * self.transitions.len()).clamp(1000, 50_000);
        let mut numbers = vec![0; self.width];
        let numeration = teacher.numeration();
        for digits in 1..=self.reach.next_power_of_two().ilog2() {
            let bound = self.reach.min(1 << digits);
            let bits = 64 - numeration.encode_small(bound - 1).leading_zeros();
            for _ in
                0..trials.min(self.sets.saturating_mul(2 << (digits as usize * self.width).min(20)))
            {
                budget.spend(100 + 40 * u64::from(digits))?;
                if self.random.u8(..4) == 0 {
                    let Prefix { set, numbers, .. } = self.walk(bits);
                    self.correct(set, &numbers, teacher)?;
                }
                // Starting from a state's prefix reaches the rare states too.
                let (prefix, _) = &self.states[self.random.index(self.states.len())];
                let (set, depth) = match prefix.depth < bits && self.random.bool() {
                    true => (prefix.set, prefix.depth),
                    false => (self.random.index(self.sets), 0),
                };
                let shift = if self.order == Order::LowestFirst { 0 } else { bits - depth };
                let kept = ((1 << depth) - 1) << shift;
                for (number, first) in numbers.iter_mut().zip(&prefix.numbers) {
                    let code = numeration.encode_small(self.random.u64(..bound));
                    *number = code & !kept | first << shift & kept;
                }
                self.correct(set, &numbers, teacher)?;
                if self.suffixes.len() >= enough {
                    return Ok(true);
                }
            }
            if self.suffixes.len() > before {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Random numbers of so many bits that the guess is slow to rule out. Where members are rare, no
    /// others show a mistake.
    fn walk(&mut self, bits: u32) -> Prefix {
        let mut state = self.starts[self.random.index(self.sets)];
        let mut prefix = self.states[state].0.clone();
        while prefix.depth < bits {
            let targets = &self.transitions[state << self.width..][..1 << self.width];
            let is_hopeful = |&column: &usize| {
                let next = targets[column] as usize;
                self.states[next].1.words.iter().any(|&(_, yes)| yes != 0)
            };
            let mut columns = (0..32).map(|_| self.random.index(targets.len()));
            let column = columns.find(is_hopeful).unwrap_or(0);
            (prefix, state) = (prefix.extended(column), targets[column] as usize);
        }
        prefix
    }

    /// If the guess is wrong about these numbers, looks for the transition at fault and adds a
    /// suffix that rules it out (Rivest and Schapire). True if there was one.
    pub fn correct(
        &mut self,
        set: usize,
        numbers: &[u64],
        teacher: &mut dyn Teacher,
    ) -> Result<bool> {
        // The work may have run out in the middle of the guess.
        if self.starts.len() < self.sets || self.transitions.len() < self.states() << self.width {
            return Ok(false);
        }
        let length = digits_small(numbers);
        let from_top = self.order == Order::HighestFirst;
        let column = |step: u32| {
            // Past the end, either way, there are zeros.
            let place = if from_top && step < length { length - 1 - step } else { step };
            numbers
                .iter()
                .rev()
                .fold(0, |column, number| 2 * column + (number >> place & 1) as usize)
        };
        let next =
            |state: usize, place| self.transitions[state << self.width | column(place)] as usize;
        let Some(truth) = teacher.label(set, numbers)?.filter(|_| length <= MAX_DEPTH) else {
            return Ok(false);
        };
        let end = (0..length).fold(self.starts[set], next);
        // One more column of zeros shows a guess that changes its mind on them.
        let says = |state: usize| self.states[state].1.answer(0) == Some(true);
        if says(end) == truth && (from_top || says(next(end, length)) == truth) {
            return Ok(false);
        }
        let mut state = self.starts[set];
        for place in 0..=length + u32::from(!from_top) {
            let suffix = Suffix::of(numbers, length, place, self.order);
            if self.states[state].0.label(&suffix, teacher)? == Some(!truth) {
                let new = !self.suffixes.contains(&suffix);
                self.suffixes.extend(new.then_some(suffix));
                return Ok(new);
            }
            state = next(state, place);
        }
        Ok(false)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use bouton_kernel::automata::{Bitwise, Compiler, Formula, Value};
    use bouton_rules::testing::{budget, share};

    #[test]
    fn the_learner_recovers_an_automaton_from_small_members() {
        struct Table(Automaton);
        impl Teacher for Table {
            fn reach(&self) -> u64 {
                256
            }

            fn kind(&mut self, _: usize, _: u32, _: &[u64]) -> usize {
                0
            }

            fn label(&mut self, _: usize, numbers: &[u64]) -> Result<Option<bool>> {
                Ok(numbers
                    .iter()
                    .all(|&n| n < 256)
                    .then(|| self.0.accepts_small(8, |it| numbers[it as usize])))
            }
        }
        let xor = |part: fn(Value) -> Value| {
            Formula::zero(Value::bits(Bitwise::Xor, (0..3).map(|track| part(Value::Track(track)))))
        };
        for formula in [xor(|h| h.plus(1)), xor(|h| h.plus(-1)), xor(|h| h.remainder(&3.into()))] {
            let mut table = Table(Compiler::new(&budget()).compile(&formula).unwrap());
            for order in [Order::LowestFirst, Order::HighestFirst] {
                let mut learner = Learner::new(1, 3, order).unwrap();
                // An interruption leaves it fit to hear of a mistake, and to go on.
                assert!(learner.fit(&mut table, &share(2000)).is_err());
                assert_eq!(learner.correct(0, &[200, 100, 7], &mut table), Ok(false));
                learner.fit(&mut table, &budget()).unwrap();
                let expected = table.0.clone().in_order(order, &budget());
                assert_eq!(learner.automaton(0, &[0, 1, 2], &budget()), expected);
            }
        }
    }
}
