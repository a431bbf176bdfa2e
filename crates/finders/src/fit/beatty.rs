//! Lost pairs in which the smaller heap is an irrational multiple of the difference, rounded.

use bouton_engines::plan::Aside;
use bouton_engines::tabulation::Lookup;
use bouton_rules::budget::Budget;
use bouton_rules::number::{Int, approximate, gcd, square_root};
use bouton_rules::rules::syntax::{Aggregate, Comparison, Expr, Function, Operator, Unary};
use bouton_rules::term::{Slots, Term, Var};
use bouton_rules::{Game, Numeration, Result};

/// Larger numbers in a slope or an offset make a formula that nobody would prefer to its automaton.
const MAX_NUMBER: i64 = 24;

/// How far a lost pair may lie from its line, in stones.
const TOLERANCE: f64 = 100.0;

/// A table shows lines between these sizes. Below the first, a few positions may be exceptions.
const SIDES: [u64; 2] = [64, 1024];
const MAX_EXCEPTIONS: usize = 24;

/// A claim that may be right but for a few positions.
pub struct Candidate {
    pub claim: Expr,
    /// Whether it treats its two numbers alike.
    pub is_symmetric: bool,
    pub remark: Option<String>,
}

/// Lost pairs, each as its smaller number and the difference.
pub type Pairs = Vec<(Int, Int)>;

/// A line for the pairs in which the first number is the smaller, and one for the others. Their
/// slopes are among those that automata follow in one of these digits.
pub fn lines(sides: [Pairs; 2], [a, b]: [&Expr; 2], digits: &[Numeration]) -> Option<Candidate> {
    let sides = sides.iter().zip([[a, b], [b, a]]).filter(|(pairs, _)| !pairs.is_empty());
    let lines = sides.map(|(pairs, names)| Some((Line::through(pairs, digits)?, names)));
    match &lines.collect::<Option<Vec<_>>>()?[..] {
        [] => None,
        [(line, names), (other, _)] if line == other => Some(line.symmetric(*names)),
        lines => {
            let claim = Expr::joined(Operator::Or, lines.iter().map(|it| it.0.one_sided(it.1)));
            Some(Candidate { claim, is_symmetric: false, remark: None })
        }
    }
}

/// A guess at the lost positions of two heaps. The slope tells which digits to read, long before a
/// table would show an automaton in large ones.
pub(crate) fn of_table(game: &Game, budget: &Budget) -> Result<Option<Term>> {
    let [near, side] = SIDES;
    let table = Aside::TABLE_FOR_LINES.run(budget, |it| Lookup::build(game, 2, side - 1, it))?;
    let square = |side: u64| (0..side * side).map(move |it| [it / side, it % side]);
    let mut sides = [Pairs::new(), Pairs::new()];
    for [a, b] in square(side).filter(|it| it[0].max(it[1]) >= near && table.lost(it) == Some(true))
    {
        let pairs = &mut sides[usize::from(a > b)];
        pairs.push((a.min(b).into(), a.abs_diff(b).into()));
        if pairs.len() as u64 > side {
            return Ok(None);
        }
    }
    budget.spend(20 * side * side)?;
    sides.iter_mut().for_each(|pairs| pairs.reverse());
    let mut digits = Vec::from(Numeration::RECURRENCES);
    digits.retain(|&it| budget.digits().is_none_or(|only| only == it));
    let [a, b] = [0, 1].map(|heap| game.coordinate_expr(heap, 2));
    let Some(found) = lines(sides, [&a, &b], &digits) else { return Ok(None) };
    let claim = game.claim_of(&found.claim, 2)?.term;
    let is_exception = |point: &[u64; 2]| {
        let holds =
            claim.holds(&mut Slots { now: point.map(Int::from).into(), ..Slots::default() });
        table.lost(point).is_some_and(|lost| holds != Ok(lost))
    };
    let is_at = |point: [u64; 2]| {
        Term::all((0..).zip(point).map(|(heap, n)| Term::number(n).equals(Var::Now(heap).into())))
    };
    let exceptions = Vec::from_iter(square(near).filter(is_exception).map(is_at));
    Ok((exceptions.len() <= MAX_EXCEPTIONS)
        .then(|| Term::if_else(Term::any(exceptions), !claim.clone(), claim)))
}

/// The lost pairs on one side of the diagonal. With `d` their difference, `d % step == rest` and the
/// smaller heap is `(wholes * d + isqrt(radicand * (d + shift)**2) + offset) // divisor`. The root
/// is subtracted where `roots` is negative.
#[derive(PartialEq)]
struct Line {
    step: i64,
    rest: i64,
    wholes: i64,
    /// The radicand is the square of this, times `base`.
    roots: i64,
    base: i64,
    shift: i64,
    offset: i64,
    divisor: i64,
}

impl Line {
    /// The first of the `pairs` is far from the origin.
    fn through(pairs: &[(Int, Int)], digits: &[Numeration]) -> Option<Self> {
        let (_, difference) = pairs.first()?;
        let step =
            pairs.iter().fold(Int::ZERO, |step, (_, other)| gcd(&step, &(other - difference)));
        let step = i64::try_from(step).ok().filter(|step| (1..=MAX_NUMBER).contains(step))?;
        let rest = i64::try_from(difference % Int::from(step)).ok()?;
        let points = Vec::from_iter(pairs.iter().map(|it| [&it.0, &it.1].map(approximate)));
        let nearest_first = || (0..=MAX_NUMBER).flat_map(|size| [size, -size]).skip(1);
        let mut lines = Vec::new();
        for numeration in digits {
            // The ratio of the place values is `(p + √(p² + 4)) / 2`.
            let radicand = i64::from(numeration.largest_digit()).pow(2) + 4;
            let root = (1..=radicand.isqrt()).rfind(|root| radicand % (root * root) == 0)?;
            let base = radicand / (root * root);
            for divisor in 1..=MAX_NUMBER {
                for roots in nearest_first().skip(1) {
                    let irrational = roots as f64 * (base as f64).sqrt();
                    let wholes =
                        (points[0][0] / points[0][1] * divisor as f64 - irrational).round();
                    if is_rounded(&points, (wholes + irrational) / divisor as f64) {
                        #[expect(clippy::cast_possible_truncation, reason = "a cast saturates")]
                        let (wholes, shift, offset) = (wholes as i64, 0, 0);
                        lines.push(Self {
                            step,
                            rest,
                            wholes,
                            roots,
                            base,
                            shift,
                            offset,
                            divisor,
                        });
                    }
                }
            }
        }
        let line = lines.into_iter().min_by_key(|line| {
            let [_, roots, divisor] = line.ratio();
            &roots * roots.signum() + divisor
        })?;
        let Self { wholes, roots, base, divisor, .. } = line;
        nearest_first().find_map(|shift| {
            let least_offsets = pairs.iter().map(|(smaller, difference)| {
                let scaled: Int = (difference + shift) * roots;
                let root = square_root(&(&scaled * &scaled * base)) * roots.signum();
                i64::try_from(smaller * divisor - difference * wholes - root).ok()
            });
            let least: Vec<i64> = least_offsets.collect::<Option<_>>()?;
            let (low, high) = (*least.iter().max()?, least.iter().min()? + divisor - 1);
            let offset = (low <= high).then(|| 0.clamp(low, high))?;
            Some(Self { shift, offset, ..line })
        })
    }

    /// How the smaller heap grows from one pair to the next, in lowest terms.
    fn ratio(&self) -> [Int; 3] {
        let parts = [self.wholes * self.step, self.roots * self.step, self.divisor];
        let shared = parts.iter().fold(Int::ZERO, |shared, &part| gcd(&shared, &part.into()));
        parts.map(|part| Int::from(part) / &shared)
    }

    /// For the pairs in either order.
    fn symmetric(&self, [a, b]: [&Expr; 2]) -> Candidate {
        let difference = a.clone().binary(Operator::Sub, b.clone());
        let smaller = Expr::call(Aggregate::Min, vec![a.clone(), b.clone()]);
        let claim = self.claim(smaller, difference.clone().unary(Unary::Abs), difference);
        Candidate { claim, is_symmetric: true, remark: self.in_words() }
    }

    /// For the pairs in which the first heap is the smaller.
    fn one_sided(&self, [a, b]: [&Expr; 2]) -> Expr {
        let difference = b.clone().binary(Operator::Sub, a.clone());
        let claim = self.claim(a.clone(), difference.clone(), difference);
        Expr::joined(Operator::And, [a.clone().compare(Comparison::AtMost, b.clone()), claim])
    }

    /// `signed` is the difference, or its negative.
    fn claim(&self, smaller: Expr, difference: Expr, signed: Expr) -> Expr {
        let times = |factor: i64, part: Expr| match factor.abs() {
            1 => part,
            factor => Expr::number(factor).binary(Operator::Mul, part),
        };
        let squared =
            if self.shift == 0 { signed } else { difference.clone().by(Operator::Add, self.shift) };
        let square = squared.binary(Operator::Pow, Expr::number(2));
        let root =
            times(self.roots * self.roots * self.base, square).unary(Unary::Apply(Function::Isqrt));
        let whole = times(self.wholes, difference.clone());
        let sum = match (self.wholes, self.roots) {
            (0, _) => root,
            (..0, _) => root.binary(Operator::Sub, whole),
            (_, ..0) => whole.binary(Operator::Sub, root),
            _ => whole.binary(Operator::Add, root),
        };
        let floor = sum.by(Operator::Add, self.offset).by(Operator::Div, self.divisor);
        let spaced = difference.binary(Operator::Mod, Expr::number(self.step)).equals(self.rest);
        let spaced = (self.step > 1).then_some(spaced);
        Expr::joined(
            Operator::And,
            spaced.into_iter().chain([smaller.compare(Comparison::Equal, floor)]),
        )
    }

    fn in_words(&self) -> Option<String> {
        let is_plain = (self.rest, self.shift, self.offset) == (0, 0, 0) && self.roots > 0;
        let [wholes, roots, divisor] = self.ratio();
        let root = format!(
            "{}√{}",
            if roots.is_one() { String::new() } else { roots.to_string() },
            self.base
        );
        let sum = match self.wholes {
            0 => root,
            ..0 => format!("({root} - {})", -wholes),
            _ => format!("({wholes} + {root})"),
        };
        let ratio =
            if divisor.is_one() { sum.replace(['(', ')'], "") } else { format!("{sum}/{divisor}") };
        let (pairs, name) = match (self.step, &*ratio) {
            (1, "(1 + √5)/2") => ("⌊nφ⌋, ⌊nφ²⌋".into(), "φ is the golden ratio,"),
            (1, _) => ("⌊nα⌋, ⌊nα⌋ + n".into(), "α is"),
            (step, _) => (format!("⌊nα⌋, ⌊nα⌋ + {step}n"), "α is"),
        };
        is_plain.then(|| {
            format!(
                "The lost pairs are {pairs} for n = 0, 1, 2, …, in either order, where {name} \
                 {ratio}."
            )
        })
    }
}

/// Whether the points lie about a line of this slope as rounding would put them. An irrational
/// slope leaves errors of every size.
fn is_rounded(points: &[[f64; 2]], slope: f64) -> bool {
    let (mut low, mut high) = (f64::MAX, f64::MIN);
    let is_near = points.iter().all(|[smaller, difference]| {
        let error = smaller - slope * difference;
        (low, high) = (low.min(error), high.max(error));
        error.abs() < TOLERANCE && high - low < 1.1
    });
    is_near && high - low > 0.8
}
