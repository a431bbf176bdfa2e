//! Finds the row from which the rules stop depending on where the two large heaps lie.
//!
//! The large heaps are written `c` and `c + e`. Each term is brought to the form
//! `slope * c + rest`, true from some `c` on, where `rest` reads `c` only through remainders.
//! The same reasoning about `e` tells how a row goes on beyond its mask.

use rustc_hash::FxHashMap;

use crate::shape::strips::StripRules;
use bouton_rules::number::{Int, floor_div, gcd, is_negative};
use bouton_rules::term::{Binary, Interval, Reduce, Slots, Term, Var, implies};

const MAX_PERIOD: u64 = 4096;
/// The most cells of a row that are looked at one by one, beyond its mask.
const MAX_SCANNED: u64 = 1 << 14;
/// How far a large heap is lowered in the search for a move that is always there.
const ESCAPES: [u8; 12] = [1, 2, 3, 4, 5, 6, 7, 8, 12, 16, 30, 60];

/// For `start <= c <= d`, every condition of the rules is the same at `(c, d)` and at
/// `(c + period, d + period)`. In misère play, each such position also has a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Tail {
    pub start: u64,
    pub period: u64,
}

impl Tail {
    /// For small heaps up to `largest`.
    pub fn of(rules: &StripRules, largest: u16) -> Option<Tail> {
        let (c, e) = (Var::Now(rules.heaps - 2), Var::Now(rules.heaps - 1));
        let mut far = FarOut::new(rules, largest, c);
        let conditions = rules.conditions().map(|term| far.level(&by_difference(rules, term)));
        let require = &conditions.collect::<Option<Vec<Term>>>()?[0];
        if rules.ground.misere {
            far.start += ESCAPES.into_iter().find(|&by| stays_legal(require, c, e, by))?;
        }
        far.tail()
    }

    /// The first row that has the same rules as this one.
    pub fn reduce(self, row: u64) -> u64 {
        match row.checked_sub(self.start) {
            None => row,
            Some(_) if self.period == 1 => self.start,
            Some(beyond) => self.start + beyond % self.period,
        }
    }
}

/// The term with `e` in the place of the last heap, which is `c + e`.
pub(super) fn by_difference(rules: &StripRules, term: &Term) -> Term {
    let [c, e] = [2, 1].map(|back| Term::from(Var::Now(rules.heaps - back)));
    term.replaced(&e, &(c + e.clone()))
}

/// A condition that all open cells meet, and how it repeats as `e` grows, in the rows that come
/// before the end of the tail's first period.
pub(super) fn along_row(rules: &StripRules, largest: u16, tail: Tail) -> (Term, Tail) {
    let mut far = FarOut::new(rules, largest, Var::Now(rules.heaps - 1));
    far.ranges.now[rules.heaps - 2].high = Some((tail.start + tail.period).into());
    let weaker = far.repeating_part(&by_difference(rules, &rules.open));
    (weaker, far.tail().expect("only parts that repeat soon enough were kept"))
}

/// Whether lowering `c` by so much always leads from a position to a position.
fn stays_legal(require: &Term, c: Var, e: Var, by: u8) -> bool {
    let raised = |raised: Var| {
        require
            .substitute(&|var| Term::from(var) + Term::number(if var == raised { by } else { 0 }))
    };
    implies(&raised(c), &raised(e))
}

#[derive(Clone)]
struct Split {
    slope: Int,
    rest: Term,
}

impl Split {
    fn level(rest: Term) -> Split {
        Split { slope: Int::ZERO, rest }
    }

    fn plus(self, factor: &Int, other: Split) -> Split {
        let slope = self.slope + factor * other.slope;
        Split { slope, rest: self.rest + other.rest.times(factor.clone()) }
    }

    fn negated(self) -> Split {
        Split { slope: -self.slope, rest: -self.rest }
    }
}

/// The rewriting, with what it has had to assume so far.
#[derive(Clone)]
struct FarOut {
    /// The variable that grows.
    var: Var,
    ranges: Slots<Interval>,
    start: Int,
    period: Int,
}

impl FarOut {
    fn new(rules: &StripRules, largest: u16, var: Var) -> Self {
        let up_to = |top: i64| Interval::between(Int::ZERO, top.into());
        let mut now = Vec::from_iter(rules.tops(largest.into()).into_iter().map(up_to));
        now[rules.heaps - 2..rules.heaps].fill(Interval::NATURAL);
        Self { var, ranges: Slots { now, ..Slots::default() }, start: Int::ZERO, period: Int::ONE }
    }

    fn tail(&self) -> Option<Tail> {
        let start = u32::try_from(&self.start).ok()?.into();
        Some(Tail { start, period: u64::try_from(&self.period).ok()? })
    }

    /// The condition, with each comparison that is not shown to repeat soon taken for true.
    fn repeating_part(&mut self, condition: &Term) -> Term {
        match condition {
            Term::All(parts) => Term::all(parts.iter().map(|it| self.repeating_part(it))),
            Term::Any(parts) => Term::any(parts.iter().map(|it| self.repeating_part(it))),
            _ if !condition.reads(|var| var == self.var) => condition.clone(),
            _ => {
                let (mut tried, is_late) = (self.clone(), |it: Tail| it.start > MAX_SCANNED);
                if tried.level(condition).and_then(|_| tried.tail()).is_none_or(is_late) {
                    return Term::TRUE;
                }
                *self = tried;
                condition.clone()
            }
        }
    }

    /// The rest of a term that has no slope.
    fn level(&mut self, term: &Term) -> Option<Term> {
        self.split(term).filter(|split| split.slope.is_zero()).map(|split| split.rest)
    }

    /// Whether a term with a slope ends up positive or negative, whatever the other variables are.
    fn ends_positive(&mut self, split: &Split) -> Option<bool> {
        if is_negative(&split.slope) {
            return self.ends_positive(&split.clone().negated()).map(|_| false);
        }
        let least = self.ranges.bounds(&split.rest, &mut false).low?;
        self.start = self.start.clone().max(floor_div(&-least, &split.slope) + Int::ONE);
        Some(true)
    }

    fn split(&mut self, term: &Term) -> Option<Split> {
        if !term.reads(|var| var == self.var) {
            return Some(Split::level(term.clone()));
        }
        match term {
            Term::Var(_) => Some(Split { slope: Int::ONE, rest: Term::FALSE }),
            Term::Sum(constant, parts) => {
                let start = Split::level(Term::Const(constant.clone()));
                parts.iter().try_fold(start, |sum, (k, part)| Some(sum.plus(k, self.split(part)?)))
            }
            Term::Reduce(reduce @ (Reduce::Min | Reduce::Max), operands) => {
                let first = self.split(&operands[0])?;
                operands[1..].iter().try_fold(first, |best, operand| {
                    let next = self.split(operand)?;
                    self.extreme(*reduce, best, next)
                })
            }
            Term::Abs(only) => {
                let only = self.split(only)?;
                self.extreme(Reduce::Max, only.clone(), only.negated())
            }
            Term::If(condition, then, otherwise) => self.choice(condition, then, otherwise),
            Term::Binary(binary @ (Binary::Div | Binary::Mod), left, right) => {
                self.division(*binary, left, right.constant()?)
            }
            Term::NonNegative(only) => Some(Split::level(match self.split(only)? {
                split if split.slope.is_zero() => split.rest.at_least(Term::FALSE),
                split => Term::number(self.ends_positive(&split)?),
            })),
            Term::Zero(only) => Some(Split::level(match self.split(only)? {
                split if split.slope.is_zero() => split.rest.equals(Term::FALSE),
                split => self.ends_positive(&split).map(|_| Term::FALSE)?,
            })),
            _ => {
                let levels = term.children().into_iter().map(|it| Some((it, self.level(it)?)));
                let levels: FxHashMap<&Term, Term> = levels.collect::<Option<_>>()?;
                Some(Split::level(term.map_children(&|child| levels[child].clone())))
            }
        }
    }

    fn extreme(&mut self, reduce: Reduce, a: Split, b: Split) -> Option<Split> {
        if a.slope == b.slope {
            return Some(Split { slope: a.slope, rest: Term::reduce(reduce, [a.rest, b.rest]) });
        }
        let a_is_larger = self.ends_positive(&a.clone().plus(&Int::NEG_ONE, b.clone()))?;
        Some(if a_is_larger == (reduce == Reduce::Max) { a } else { b })
    }

    fn choice(&mut self, condition: &Term, then: &Term, otherwise: &Term) -> Option<Split> {
        match self.level(condition)? {
            Term::Const(value) => self.split(if value.is_zero() { otherwise } else { then }),
            condition => {
                let (then, otherwise) = (self.split(then)?, self.split(otherwise)?);
                let rest = Term::if_else(condition, then.rest, otherwise.rest);
                (then.slope == otherwise.slope).then_some(Split { slope: then.slope, rest })
            }
        }
    }

    fn division(&mut self, binary: Binary, dividend: &Term, divisor: &Int) -> Option<Split> {
        let Split { slope, rest } = self.split(dividend)?;
        let by = Term::Const(divisor.clone());
        if binary == Binary::Div {
            let whole = (&slope % divisor).is_zero();
            return whole
                .then(|| Split { slope: slope / divisor, rest: Term::binary(binary, rest, by) });
        }
        let repeat = divisor.signum() * divisor / gcd(&slope, divisor);
        self.period = &self.period * &repeat / gcd(&self.period, &repeat);
        let rest = Term::binary(binary, Term::from(self.var).times(slope) + rest, by);
        (self.period <= MAX_PERIOD.into()).then_some(Split::level(rest))
    }
}
