//! Writing a heap as a quotient and a remainder, for games and claims that divide.
//!
//! The low digits of `a // 3` depend on all digits of `a`. An automaton that reads the lowest digit
//! first has to guess them, and several such guesses in one xor are too many. So the track of such a
//! heap holds its *code*, `4 * (a // 3) + a % 3`, and the rules are translated to speak of codes.

use crate::automata::{Formula, Value};
use bouton_rules::number::Int;

/// For each heap, the odd divisor of its code. With 1, or none, a number is its own code.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Coding(pub Vec<u64>);

impl Coding {
    pub fn is_plain(&self) -> bool {
        self.0.iter().all(|&divisor| divisor == 1)
    }

    /// Whether each number has a code. Otherwise there would be no positions, and any claim would hold.
    pub fn is_whole(&self) -> bool {
        self.0.iter().all(|&divisor| divisor > 0 && divisor.checked_next_power_of_two().is_some())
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
