//! Comparisons of sums in digits other than binary.
//!
//! They are worked out from the highest digit, where all that is read so far can be kept as one
//! small sum, or is so large that its sign is settled.

use super::diagram::{Diagram, Link, Meter, check_states};
use super::numbering::{Memo, Numbering};
use super::stream::small_factor;
use super::{Automaton, Compiler, Digitwise, Formula, Order, Track, Value};
use bouton_rules::number::Int;
use bouton_rules::{Numeration, Result};

/// A constant needs about as many states as its size, so a larger one is read as a track.
const MAX_CONSTANT: u64 = 100;

impl Compiler<'_> {
    /// `linear == 0` or `linear >= 0`, for a sum of multiples of tracks.
    pub(super) fn compare(&mut self, linear: &Value, equal: bool) -> Result<Automaton> {
        let constant = linear.summands().1;
        self.budget.spend(self.numeration.coding_steps(&constant))?;
        // Codes are ordered like their numbers, so two of those need no arithmetic.
        let ([left, right], strict) = linear.sides(equal);
        let code = |side| match side {
            Value::Constant(number) => Some(Value::Constant(self.numeration.encode(&number))),
            Value::Track(_) => Some(side),
            _ => None,
        };
        match (code(left).zip(code(right)), equal, strict) {
            (Some((left, right)), true, _) => self.on_codes(right.equals(&left)),
            (Some((left, right)), _, true) => self.on_codes(right.below(&left)),
            (Some((left, right)), ..) => self.on_codes(right.at_most(&left)),
            _ => self.compare_by_sums(linear, equal),
        }
    }

    fn compare_by_sums(&mut self, linear: &Value, equal: bool) -> Result<Automaton> {
        let (parts, constant) = linear.summands();
        let Some(constant) =
            i64::try_from(&constant).ok().filter(|it| it.unsigned_abs() <= MAX_CONSTANT)
        else {
            let (sign, rest) = (constant.signum(), linear.plus(-&constant));
            let code = Value::Constant(self.numeration.encode(&(constant * &sign)));
            return self.hiding(|this, track| {
                let size = Value::Track(track);
                let sum = this.compare_by_sums(&Value::total([rest, size.times(sign)]), equal)?;
                // From the top, the constant could begin anywhere.
                let sum = sum.in_order(Order::LowestFirst, this.budget)?;
                sum.and(&this.on_codes(size.equals(&code))?, this.budget)
            });
        };
        let factors = parts.iter().map(|(part, factor)| match part {
            Value::Track(track) => Ok((*track, small_factor(factor)?.into())),
            _ => unreachable!("obstacles are removed first"),
        });
        let factors: Vec<(Track, i64)> = factors.collect::<Result<_>>()?;
        let (numeration, meter) = (self.numeration, Meter::new(self.budget));
        let (states, links, diagram) = Default::default();
        let sum =
            Sum { numeration, factors: &factors, constant, equal, states, links, diagram, meter };
        // What invalid codes would add only makes later products and reversals larger.
        sum.automaton()?.valid_on(factors.iter().map(|it| it.0), numeration, self.budget)
    }

    /// That `result` is the function's value for `operand`. Both are tracks.
    pub(super) fn digitwise(
        &mut self,
        function: Digitwise,
        operand: &Value,
        result: &Value,
    ) -> Result<Automaton> {
        function.check(self.numeration)?;
        let &Value::Track(track) = operand else { unreachable!("the operand was given a track") };
        self.on_codes(function.on_codes(track, result, self.budget)?)
    }

    fn on_codes(&self, formula: Formula) -> Result<Automaton> {
        Compiler::new(self.budget).compile(&formula)
    }
}

impl Value {
    /// For `self == 0` or `self >= 0`: the two sides, with no negative part, and whether the first
    /// has to be the larger.
    pub fn sides(&self, equal: bool) -> ([Self; 2], bool) {
        let strict = !equal && self.summands().1 == Int::NEG_ONE;
        let (parts, constant) = self.plus(u8::from(strict)).summands();
        let side = |sign: i8| {
            let signed = |number: &Int| (number * sign).max(Int::ZERO);
            Self::sum(parts.iter().map(|(part, k)| (part.clone(), signed(k))), signed(&constant))
        };
        ([side(1), side(-1)], strict)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum State {
    /// No digits can change the answer.
    Settled(bool),
    Open(Reading),
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Reading {
    /// Whether there was a 1. The first is the highest bit of a digit.
    has_begun: bool,
    /// The bits so far add up to `s` times the current place value, and `t` times the one below it.
    s: i64,
    t: i64,
    /// How many bits of this place are yet to come.
    bits: u32,
}

/// The construction of the automaton for one comparison.
struct Sum<'a> {
    numeration: Numeration,
    /// By ascending tracks.
    factors: &'a [(Track, i64)],
    constant: i64,
    equal: bool,
    states: Numbering<State>,
    links: Memo<(usize, Reading), Link>,
    diagram: Diagram,
    meter: Meter<'a>,
}

impl Sum<'_> {
    fn automaton(mut self) -> Result<Automaton> {
        self.states.number(State::Open(Reading::default()));
        let (mut roots, mut accepting) = (Vec::new(), Vec::new());
        while let Some(&state) = self.states.items.get(roots.len()) {
            check_states(self.states.items.len())?;
            let (root, accepts) = match state {
                State::Settled(accepts) => (Link::leaf(roots.len()), accepts),
                State::Open(it) => (self.link(0, self.at_next_bit(it))?, self.holds_at_end(it)),
            };
            roots.push(root);
            accepting.push(accepts);
        }
        self.meter.settle()?;
        let (nodes, order) = (self.diagram.items, Order::HighestFirst);
        Automaton { nodes, roots, accepting, order }.minimised(self.meter.budget)
    }

    fn holds_at_end(&self, Reading { s, t, bits, .. }: Reading) -> bool {
        let total = s + t * i64::from(self.numeration.place_below_one()) + self.constant;
        bits == 0 && (total == 0 || total > 0 && !self.equal)
    }

    /// A place value is `p` times the next lower one, and `q` times the one below that.
    fn at_next_bit(&self, reading @ Reading { s, t, .. }: Reading) -> Reading {
        let [p, q] = self.numeration.factors().map(i64::from);
        match reading.bits {
            0 => Reading { s: p * s + t, t: q * s, bits: self.numeration.width() - 1, ..reading },
            bits => Reading { bits: bits - 1, ..reading },
        }
    }

    /// The decisions on the tracks from this index on.
    fn link(&mut self, index: usize, reading: Reading) -> Result<Link> {
        let Some(&(track, factor)) = self.factors.get(index) else {
            return Ok(Link::leaf(self.states.number(match reading {
                Reading { has_begun: false, .. } => State::Open(Reading::default()),
                _ if self.keeps_sign(reading, 1) => State::Settled(!self.equal),
                _ if self.keeps_sign(reading, -1) => State::Settled(false),
                _ => State::Open(reading),
            })));
        };
        let place = match self.links.get((index, reading)) {
            Ok(known) => return Ok(known),
            Err(place) => place,
        };
        self.meter.visit(1)?;
        let s = reading.s + factor * i64::from(self.numeration.bit_worth(reading.bits));
        let raised = Reading { has_begun: true, s, ..reading };
        let (low, high) = (self.link(index + 1, reading)?, self.link(index + 1, raised)?);
        Ok(self.links.fill(place, self.diagram.append(track, low, high)))
    }

    /// Whether the whole sum is sure to have this sign. Say that it is 1, and that the digits of a
    /// place take at most `most` away. Then the next `s` is at least `ps + t - most`, so `s` never
    /// falls, and all three bounds still hold. Where `t` counts at the end, `p` is 1 and `t >= 0`.
    fn keeps_sign(&self, Reading { s, t, bits, .. }: Reading, sign: i64) -> bool {
        let ([p, q], s, t) = (self.numeration.factors().map(i64::from), sign * s, sign * t);
        let against: i64 = self.factors.iter().map(|it| (-sign * it.1).max(0)).sum();
        let most = against * i64::from(self.numeration.largest_digit());
        bits == 0
            && s > (-sign * self.constant).max(0)
            && (p - 1) * s + t >= most
            && (p - 1 + q) * s >= most
    }
}
