//! Welter's function (1954): the Grundy value of Nim 3 on any number of heaps.
//!
//! Bit j of the value is the parity of the heaps with that bit, plus that of the pairs of heaps
//! that agree in all lower bits. Sorted by their low bits, heaps that agree are neighbours.

use dashu_int::{UBig, Word};

use super::Theorem;
use crate::explanation::{BinaryTable, Explainer, xor};
use bouton_rules::budget::Budget;
use bouton_rules::engine::{Finding, Question};
use bouton_rules::number::{Int, bit_length};
use bouton_rules::words::brief;
use bouton_rules::{Basis, Position, Result};

const WORD_BITS: usize = Word::BITS as usize;
/// More heaps have too many pairs to show one by one.
const MAX_SHOWN: usize = 5;

pub(super) struct Welter;

impl Theorem for Welter {
    fn aims_at_values(&self) -> bool {
        true
    }

    fn solve(&self, question: &Question, budget: &Budget) -> Result<Option<Finding>> {
        solve(question, budget).map(Some)
    }

    fn explain(&self, out: &mut Explainer) {
        let heaps = &out.position.heaps;
        let value = brief(&out.finding.value.clone().unwrap_or_default());
        match heaps.len() {
            3 => out.say(
                "Imagine one more stone in each heap, which nobody may take, and play plain Nim \
                 in that shadow game. Its winning moves are always legal here: three numbers with \
                 xor 0 include a 0 only if the other two are equal, and the two heaps that stay \
                 put are different.",
            ),
            4 => out.say(
                "On four heaps, Nim 3 has the same lost positions as plain Nim. A move to xor 0 \
                 is always legal: if it made two heaps equal, the other two would be equal as \
                 well, and they are not.",
            ),
            _ => out.say(
                "Nim 3 is Welter's game. Its Grundy value is the xor of all heaps and of a \
                 correction for each pair of heaps: a run of ones, one longer than the number of \
                 low binary digits that the two share.",
            ),
        }
        if out.shadow_game() {
            if heaps.len() == 3 && !out.finding.lost {
                out.say(format!(
                    "The shadow's xor says who wins, but it need not be the Grundy value. \
                     Welter's function gives that: {value}."
                ));
            }
            return;
        }
        out.written.show(BinaryTable { deciding: None, ..table(heaps, out.finding) });
        out.say(match out.finding.moves.first() {
            None => "The value is 0. Every move changes it, and the opponent can always bring it \
                 back to 0."
                .into(),
            Some(found) => format!(
                "The value is {value}, not 0. For each heap exactly one size makes it 0, and that \
                 size can be worked out digit by digit from the lowest. Where it is smaller than \
                 the heap, it is a winning move: {found}."
            ),
        });
    }

    fn shifts(&self, position: &Position) -> Option<Vec<i64>> {
        match position.heaps.len() {
            3 => Some(vec![1; 3]),
            4 => Some(vec![0; 4]),
            _ => None,
        }
    }
}

/// The numbers whose xor is the value.
fn table(heaps: &[Int], finding: &Finding) -> BinaryTable {
    if heaps.len() > MAX_SHOWN {
        let corrections = xor(heaps) ^ finding.value.clone().unwrap_or_default();
        let label = |index: usize| ["xor of the heaps", "xor of the corrections"][index].into();
        return BinaryTable::new(&[xor(heaps), corrections], label, None);
    }
    let mut labels: Vec<String> = (1..=heaps.len()).map(|heap| format!("heap {heap}")).collect();
    let mut numbers = heaps.to_vec();
    for (index, a) in heaps.iter().enumerate() {
        for b in &heaps[index + 1..] {
            labels.push(format!("correction for {} and {}", brief(a), brief(b)));
            numbers.push((a ^ b) ^ ((a ^ b) - Int::ONE));
        }
    }
    BinaryTable::new(&numbers, |index| labels[index].clone(), None)
}

/// A number's words, with the lowest at hand because it nearly always decides.
#[derive(Clone, Copy)]
struct Digits<'a> {
    lowest: Word,
    words: &'a [Word],
}

impl<'a> Digits<'a> {
    fn of(number: &'a Int) -> Self {
        let words = number.as_sign_words().1;
        Self { lowest: words.first().copied().unwrap_or(0), words }
    }

    fn word(self, index: usize) -> Word {
        if index == 0 { self.lowest } else { self.words.get(index).copied().unwrap_or(0) }
    }

    fn bit(self, index: usize) -> bool {
        self.word(index / WORD_BITS) >> (index % WORD_BITS) & 1 == 1
    }

    /// How many low bits two different numbers share.
    fn shared_bits(self, other: Self) -> usize {
        let mut differences =
            (0..self.words.len().max(other.words.len())).map(|i| (i, self.word(i) ^ other.word(i)));
        let first = differences.find(|&(_, difference)| difference != 0);
        first.map_or(0, |(index, difference)| {
            index * WORD_BITS + difference.trailing_zeros() as usize
        })
    }
}

fn from_bits(bits: &[bool]) -> Int {
    let word = |bits: &[bool]| bits.iter().rfold(0, |word, &bit| word << 1 | Word::from(bit));
    UBig::from_words(&bits.chunks(WORD_BITS).map(word).collect::<Vec<_>>()).into()
}

/// The xor of `mate` over all pairs.
fn mates(sorted: &[Digits]) -> Int {
    // Whether an odd number of pairs share exactly so many bits. A pair shares the least that
    // any neighbours between them do, so a stack of rising minima counts them.
    let mut odd: Vec<bool> = Vec::new();
    let mut rising: Vec<(usize, usize)> = Vec::new();
    for gap in 1..=sorted.len() {
        let shared = sorted.get(gap).map(|next| next.shared_bits(sorted[gap - 1]));
        while let Some((bits, at)) = rising.pop_if(|&mut (bits, _)| Some(bits) > shared) {
            let first = rising.last().map_or(0, |&(_, earlier)| earlier);
            odd.resize(odd.len().max(bits + 1), false);
            odd[bits] ^= (at - first) & (gap - at) & 1 == 1;
        }
        rising.extend(shared.map(|bits| (bits, gap)));
    }
    (1..odd.len()).rev().for_each(|bit| odd[bit - 1] ^= odd[bit]);
    from_bits(&odd)
}

/// Those of a group, which agree below `bit`, that have this value there.
fn narrowed<'a, 'b>(group: &'b [Digits<'a>], bit: usize, value: bool) -> &'b [Digits<'a>] {
    let (zeros, ones) = group.split_at(group.partition_point(|heap| !heap.bit(bit)));
    if value { ones } else { zeros }
}

/// The bits, besides those of `change`, in which a heap must change for the value to change by
/// `change`. They follow from the lowest up, and end where no other heap agrees with either size.
fn corrections(sorted: &[Digits], heap: Digits, change: Digits) -> Vec<bool> {
    let (mut with_old, mut with_new, mut same) = (sorted, sorted, true);
    let mut bits = Vec::new();
    while with_old.len() > 1 || with_new.len() > usize::from(same) {
        let bit = bits.len();
        let correction = (with_old.len() - 1 + with_new.len() - usize::from(same)) % 2 == 1;
        let flips = correction != change.bit(bit);
        with_old = narrowed(with_old, bit, heap.bit(bit));
        with_new = narrowed(with_new, bit, heap.bit(bit) != flips);
        same &= !flips;
        bits.push(correction);
    }
    bits
}

fn solve(question: &Question, budget: &Budget) -> Result<Finding> {
    let heaps = &question.position.heaps;
    let mut sorted: Vec<Digits> = heaps.iter().map(Digits::of).collect();
    sorted.sort_unstable_by(|a, b| {
        let lowest = a.lowest.reverse_bits().cmp(&b.lowest.reverse_bits());
        lowest.then_with(|| a.bit(a.shared_bits(*b)).cmp(&b.bit(a.shared_bits(*b))))
    });
    let value = xor(heaps) ^ mates(&sorted);
    let change = &value ^ question.target.clone().unwrap_or_default();
    let mut moves = Vec::new();
    for (heap, size) in heaps.iter().enumerate() {
        if change.is_zero() || moves.len() == question.max_moves {
            break;
        }
        let corrections = corrections(&sorted, Digits::of(size), Digits::of(&change));
        budget.spend(30 * corrections.len() as u64)?;
        if bit_length(&change) <= bit_length(size).max(corrections.len()) {
            let next = size ^ &change ^ from_bits(&corrections);
            moves.extend((next < *size).then(|| question.position.resize([(heap, next)], None)));
        }
    }
    let found = Finding::new(value.is_zero(), moves, Basis::Theorem, "Welter's function");
    Ok(Finding { value: Some(value), ..found })
}
