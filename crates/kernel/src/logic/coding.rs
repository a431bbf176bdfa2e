//! Writing a heap as a quotient and a remainder, for games and claims that divide.
//!
//! The low digits of `a // 3` depend on all digits of `a`. An automaton that reads the lowest digit
//! first has to guess them, and several such guesses in one xor are too many. So the track of such a
//! heap holds its *code*, `4 * (a // 3) + a % 3`, and the rules are translated to speak of codes.

use std::collections::BTreeSet;

use crate::automata::{Formula, Value};
use bouton_rules::narrow::Narrow;
use bouton_rules::number::Int;
use bouton_rules::term::{Binary, Reduce, Term, Var};
use bouton_rules::{Game, Result};

const MAX_DIVISOR: u64 = 255;
/// A plain automaton has some states for each combination of the heaps' remainders.
const FEW_REMAINDERS: u64 = 200;

/// For each heap, the odd divisor of its code. With 1, or none, a number is its own code.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Coding(pub Vec<u64>);

impl Coding {
    /// Codes the heaps that a claim divides, where a plain automaton would be large.
    pub fn suiting(claim: &Term, heaps: usize) -> Self {
        let all = divisions(claim);
        let reads = |it: &Division, heap| it.dividend.reads(|var| var == Var::Now(heap));
        // One remainder of several heaps is cheap as it is.
        let matters = |it: &&Division| {
            it.is_quotient || (0..heaps).filter(|&heap| reads(it, heap)).count() == 1
        };
        let divisor =
            |heap| common_multiple(all.iter().filter(matters).filter(|it| reads(it, heap)));
        let divisors: Vec<u64> = (0..heaps).map(divisor).collect();
        let mixes = |term: &Term| {
            matches!(term, Term::Reduce(Reduce::Xor | Reduce::BitAnd | Reduce::BitOr, _))
                && divisions(term).iter().filter(|it| it.is_quotient).count() > 1
        };
        let remainders = divisors.iter().fold(1, |product: u64, &it| product.saturating_mul(it));
        Self(if remainders > FEW_REMAINDERS || claim.contains(&mixes) { divisors } else { vec![] })
    }

    /// Guesses: the period of a single heap; and for each heap, what its moves divide by, their
    /// largest amount, and that plus the least.
    pub fn suggested(game: &Game, heaps: usize, period: u64) -> Result<Vec<Self>> {
        let ground = game.ground(heaps)?;
        let guesses = |heap: usize| {
            let moves = || ground.moves.iter().filter(|rule| rule.changes.contains(&heap));
            let divided: Vec<_> = moves().flat_map(|rule| divisions(&rule.condition)).collect();
            let amounts: BTreeSet<u64> = moves().flat_map(|it| amounts(&it.condition)).collect();
            let [least, most] = [amounts.first(), amounts.last()].map(|it| it.map_or(1, |&it| it));
            let all = [period, common_multiple(&divided), most, most.saturating_add(least)];
            all.map(odd_part).map(|divisor| if divisor > MAX_DIVISOR { 1 } else { divisor })
        };
        let (guesses, mut codings): (Vec<_>, _) = ((0..heaps).map(guesses).collect(), Vec::new());
        for coding in (0..4).map(|kind| Self(guesses.iter().map(|all| all[kind]).collect())) {
            if !coding.is_plain() && !codings.contains(&coding) {
                codings.push(coding);
            }
        }
        Ok(codings)
    }

    pub fn is_plain(&self) -> bool {
        self.0.iter().all(|&divisor| divisor == 1)
    }

    /// The divisor, and the power of two that takes its place in the code.
    fn bases(&self, coordinate: usize) -> (u64, u64) {
        let divisor = self.0.get(coordinate).copied().unwrap_or(1);
        (divisor, divisor.next_power_of_two())
    }

    /// The coordinate that has this code.
    pub fn meaning(&self, coordinate: usize, code: Value) -> Value {
        match self.bases(coordinate) {
            (1, _) => code,
            (divisor, power) => {
                let power = Int::from(power);
                Value::total([code.quotient(&power).times(divisor), code.remainder(&power)])
            }
        }
    }

    /// That this is the code of some number. Each number then has exactly one.
    pub fn is_code(&self, coordinate: usize, code: Value) -> Formula {
        match self.bases(coordinate) {
            (1, _) => Formula::Constant(true),
            (divisor, power) => code.remainder(&power.into()).below(&Value::constant(divisor)),
        }
    }

    pub fn encode(&self, point: &[Int]) -> Vec<Int> {
        let bases = (0..).map(|coordinate| self.bases(coordinate));
        point.iter().zip(bases).map(|(number, (from, to))| rebased(number, from, to)).collect()
    }

    pub fn decode(&self, codes: &[Int]) -> Vec<Int> {
        let bases = (0..).map(|coordinate| self.bases(coordinate));
        codes.iter().zip(bases).map(|(code, (to, from))| rebased(code, from, to)).collect()
    }

    /// What the tracks hold, given the names of the coordinates.
    pub fn names(&self, names: Vec<String>) -> Vec<String> {
        let code = |(coordinate, name)| match self.bases(coordinate) {
            (1, _) => name,
            (divisor, power) => format!("{power} * ({name} // {divisor}) + {name} % {divisor}"),
        };
        names.into_iter().enumerate().map(code).collect()
    }
}

fn rebased(number: &Int, from: u64, to: u64) -> Int {
    if from == to {
        return number.clone();
    }
    number / Int::from(from) * Int::from(to) + number % Int::from(from)
}

/// A `//` or `%` by a constant that is no power of two.
struct Division<'a> {
    dividend: &'a Term,
    odd_divisor: u64,
    is_quotient: bool,
}

fn divisions(term: &Term) -> Vec<Division<'_>> {
    let mut found: Vec<_> = term.children().into_iter().flat_map(divisions).collect();
    // A remainder has few values, so dividing it again is cheap.
    if let Term::Binary(binary @ (Binary::Div | Binary::Mod), dividend, divisor) = term
        && !matches!(**dividend, Term::Binary(Binary::Mod, ..))
        && let Some(Ok(divisor @ 1..)) = divisor.constant().map(u64::try_from)
        && !divisor.is_power_of_two()
    {
        let (odd_divisor, is_quotient) = (odd_part(divisor), *binary == Binary::Div);
        found.push(Division { dividend, odd_divisor, is_quotient });
    }
    found
}

/// The sizes of the constants in a term's sums, but for 0.
fn amounts(term: &Term) -> Vec<u64> {
    let mut found: Vec<_> = term.children().into_iter().flat_map(amounts).collect();
    if let Term::Sum(constant, _) = term {
        found.extend(i64::try_from(constant).ok().map(i64::unsigned_abs).filter(|&size| size > 0));
    }
    found
}

fn odd_part(positive: u64) -> u64 {
    positive >> positive.trailing_zeros()
}

/// Of the divisors, leaving out those that would make it too large.
fn common_multiple<'a>(divisions: impl IntoIterator<Item = &'a Division<'a>>) -> u64 {
    divisions.into_iter().fold(1, |common, division| {
        let mut multiples = (common..=MAX_DIVISOR).step_by(common.to_usize());
        multiples.find(|multiple| multiple % division.odd_divisor == 0).unwrap_or(common)
    })
}
