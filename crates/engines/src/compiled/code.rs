//! Terms compiled to machine arithmetic, for variables whose ranges rule out overflow.
//!
//! Code never faults: a division by zero, say, gives 0. Whoever runs it has to know that the rules
//! have no fault there, so that another condition discards the result.

use bouton_rules::narrow::{Narrow, saturated_size, whole};
use bouton_rules::number::{approximate, is_prime};
use bouton_rules::term::{Binary, Function, Reduce, Term, Var, xor_mod_of};

/// No value in compiled code is larger, which leaves room to add two.
const MAX_MAGNITUDE: f64 = (1u64 << 61) as f64;
/// Stands for any larger divisor.
const CAP: i64 = 1 << 62;

/// The range of each variable. Registers hold the coordinates now, then next, then the locals.
/// The last one adds up the steps that `Code::cost` cannot foresee.
#[derive(Clone)]
pub(crate) struct Space {
    width: usize,
    ranges: Vec<(i64, i64)>,
}

impl Space {
    pub fn new(tops: &[i64], locals: impl IntoIterator<Item = (i64, i64)>) -> Self {
        let coordinates = tops.iter().chain(tops).map(|&top| (0, top));
        Self { width: tops.len(), ranges: coordinates.chain(locals).chain([(0, 0); 2]).collect() }
    }

    pub fn slot(&self, var: Var) -> usize {
        match var {
            Var::Now(coordinate) => coordinate,
            Var::Next(coordinate) => self.width + coordinate,
            Var::Local(local) => 2 * self.width + local,
        }
    }

    /// A variable that no term of the rules reads.
    pub fn spare(&self) -> Var {
        Var::Local(self.ranges.len() - 2 - 2 * self.width)
    }

    pub(super) fn owed_slot(&self) -> usize {
        self.ranges.len() - 1
    }

    /// Takes those steps out of the registers.
    #[inline(always)]
    pub fn owed(registers: &mut [i64]) -> u64 {
        registers.last_mut().map_or(0, std::mem::take).cast_unsigned()
    }

    pub fn range(&self, var: Var) -> (i64, i64) {
        self.ranges[self.slot(var)]
    }

    pub fn set_range(&mut self, var: Var, range: (i64, i64)) {
        let slot = self.slot(var);
        self.ranges[slot] = range;
    }

    /// The largest value of a linear term.
    pub fn largest(&self, term: &Term) -> Option<i64> {
        let (constant, parts) = term.clone().into_sum();
        let total = parts.into_iter().try_fold(constant, |total, (weight, part)| {
            let Term::Var(var) = part else { return None };
            let (low, high) = self.range(var);
            Some(total + (&weight * low).max(&weight * high))
        });
        total?.try_into().ok()
    }

    pub fn registers(&self) -> Vec<i64> {
        vec![0; self.ranges.len()]
    }

    /// `None` if some value in the term might not fit a machine word.
    pub fn compile(&self, term: &Term) -> Option<Code> {
        let sizes = self.ranges.iter().map(|&(low, high)| (low as f64).abs().max(high as f64));
        let mut compiler = Compiler { space: self, sizes: sizes.collect(), cost: 0.0, turns: 1.0 };
        let (node, size) = compiler.node(term)?;
        Some(Code { node, size, cost: whole(compiler.cost.min(1e15)) })
    }
}

pub(crate) struct Code {
    node: Node,
    /// Steps for one evaluation.
    pub cost: u64,
    /// A bound on the magnitude of the value.
    pub size: f64,
}

impl Code {
    #[inline]
    pub fn value(&self, registers: &mut [i64]) -> i64 {
        self.node.value(registers)
    }

    #[inline]
    pub fn holds(&self, registers: &mut [i64]) -> bool {
        self.value(registers) != 0
    }
}

type Closure = dyn Fn(&mut [i64]) -> i64 + Send + Sync;

pub(super) enum Node {
    /// A constant plus multiples of two registers. Most nodes are so, and need no call.
    Short(i64, [(i64, usize); 2]),
    Other(Box<Closure>),
}

impl Node {
    pub fn of(function: impl Fn(&mut [i64]) -> i64 + Send + Sync + 'static) -> Self {
        Node::Other(Box::new(function))
    }

    fn linear(constant: i64, parts: Vec<(i64, usize)>) -> Self {
        if parts.len() <= 2 {
            return Node::Short(
                constant,
                [0, 1].map(|at| parts.get(at).copied().unwrap_or((0, 0))),
            );
        }
        Node::of(move |r| parts.iter().fold(constant, |sum, &(weight, at)| sum + weight * r[at]))
    }

    fn register(&self) -> Option<usize> {
        if let &Node::Short(0, [(1, slot), (0, _)]) = self { Some(slot) } else { None }
    }

    fn with(self, other: Node, apply: impl Fn(i64, i64) -> i64 + Send + Sync + 'static) -> Self {
        match (self.register(), other.register()) {
            (Some(a), Some(b)) => Node::of(move |r| apply(r[a], r[b])),
            _ => Node::of(move |r| apply(self.value(r), other.value(r))),
        }
    }

    #[inline(always)]
    pub fn value(&self, registers: &mut [i64]) -> i64 {
        match self {
            Node::Short(constant, [(a, first), (b, second)]) => {
                constant + a * registers[*first] + b * registers[*second]
            }
            Node::Other(function) => function(registers),
        }
    }
}

pub(super) struct Compiler<'a> {
    pub space: &'a Space,
    /// A bound on the magnitude of each register.
    pub sizes: Vec<f64>,
    pub cost: f64,
    /// How often the enclosing loops may turn.
    pub turns: f64,
}

impl Compiler<'_> {
    /// The node, and a bound on its magnitude.
    pub fn node(&mut self, term: &Term) -> Option<(Node, f64)> {
        self.cost += self.turns;
        let (node, size) = match term {
            Term::Const(_) | Term::Var(_) | Term::Sum(..) => self.sum(term)?,
            Term::Fail(_) => (Node::linear(0, vec![]), 0.0),
            Term::Reduce(reduce, operands) => {
                let (nodes, size) = self.nodes(operands)?;
                (reduced(*reduce, nodes)?, 2.0 * size)
            }
            Term::Binary(binary, left, right) => self.binary(*binary, left, right)?,
            Term::Abs(only) => {
                let (node, size) = self.node(only)?;
                (Node::of(move |r| node.value(r).abs()), size)
            }
            Term::If(condition, then, otherwise) => {
                let (test, (a, first), (b, second)) =
                    (self.node(condition)?.0, self.node(then)?, self.node(otherwise)?);
                let choose = move |r: &mut [i64]| if test.value(r) != 0 { &a } else { &b }.value(r);
                (Node::of(choose), first.max(second))
            }
            Term::Loop(it) => self.repeat(it)?,
            Term::Lookup(it) => self.look_up(it)?,
            &Term::Apply(function, ref only) => {
                let (node, size) = self.node(only)?;
                let (cost, size) = match function {
                    Function::Isqrt => (5.0, size.sqrt()),
                    Function::ZeckLow => (40.0, size),
                    Function::BitCount | Function::BitLength | Function::TrailingZeros => {
                        (1.0, size.max(1.0).log2() + 1.0)
                    }
                };
                self.cost += cost * self.turns;
                (Node::of(move |r| function.apply_to_word(node.value(r))), size)
            }
            Term::XorMod(modulus, operands) => {
                let (modulus, (nodes, size)) = (self.node(modulus)?.0, self.nodes(operands)?);
                self.cost += 4.0 * self.turns * nodes.len() as f64;
                let columns = move |r: &mut [i64]| {
                    let modulus = saturated_size(modulus.value(r).max(1));
                    xor_mod_of(modulus, nodes.iter().map(|node| node.value(r)))
                };
                (Node::of(columns), 2.0 * size)
            }
            Term::NonNegative(only) => (self.test(only, 1.0, |n| n >= 0)?, 1.0),
            Term::Zero(only) | Term::Not(only) => (self.test(only, 1.0, |n| n == 0)?, 1.0),
            Term::IsSquare(only) => {
                (self.test(only, 5.0, |n| n >= 0 && n.isqrt().pow(2) == n)?, 1.0)
            }
            Term::IsPrime(only) => (self.test(only, 200.0, |n| n >= 0 && is_prime(n as u64))?, 1.0),
            Term::All(parts) => (self.junction(parts, false)?, 1.0),
            Term::Any(parts) => (self.junction(parts, true)?, 1.0),
            Term::Distinct(operands) => (self.distinct(operands)?, 1.0),
        };
        (size <= MAX_MAGNITUDE).then_some((node, size))
    }

    fn nodes(&mut self, terms: &[Term]) -> Option<(Vec<Node>, f64)> {
        let compiled = terms.iter().map(|term| self.node(term));
        let (nodes, sizes): (Vec<Node>, Vec<f64>) = compiled.collect::<Option<_>>()?;
        Some((nodes, sizes.into_iter().fold(0.0, f64::max)))
    }

    fn sum(&mut self, term: &Term) -> Option<(Node, f64)> {
        let (constant, parts) = term.clone().into_sum();
        let (mut size, mut linear, mut others) = (approximate(&constant).abs(), vec![], vec![]);
        for (weight, part) in &parts {
            let (factor, weight) = (approximate(weight).abs(), i64::try_from(weight).ok()?);
            if let Term::Var(var) = part {
                size += factor * self.sizes[self.space.slot(*var)];
                linear.push((weight, self.space.slot(*var)));
            } else {
                let (node, part_size) = self.node(part)?;
                size += factor * part_size;
                others.push((weight, node));
            }
        }
        self.cost += self.turns * parts.len().saturating_sub(1) as f64;
        let linear = Node::linear(i64::try_from(constant).ok()?, linear);
        if others.is_empty() {
            return Some((linear, size));
        }
        let total = move |r: &mut [i64]| {
            others.iter().fold(linear.value(r), |sum, (weight, node)| sum + weight * node.value(r))
        };
        Some((Node::of(total), size))
    }

    fn binary(&mut self, binary: Binary, left: &Term, right: &Term) -> Option<(Node, f64)> {
        let (a, first) = self.node(left)?;
        let is_division = matches!(binary, Binary::Div | Binary::Mod);
        let (b, second) = match self.node(right) {
            None if is_division && self.is_natural(left) && self.is_natural(right) => {
                (self.capped(right)?, first)
            }
            fitting => fitting?,
        };
        let twos = right.constant().and_then(|it| u64::try_from(it).ok());
        let twos = twos.filter(|it| it.is_power_of_two()).map(u64::trailing_zeros);
        self.cost += if twos.is_some() { 1.0 } else { 4.0 } * self.turns;
        Some(match (binary, twos) {
            (Binary::Mul, _) => (a.with(b, |a, b| a * b), first * second),
            (Binary::Div, Some(twos)) => (Node::of(move |r| a.value(r) >> twos), first),
            (Binary::Mod, Some(_)) => (a.with(b, |a, b| a & (b - 1)), second),
            (Binary::Div, _) => (a.with(b, floor_div), first),
            (Binary::Mod, _) => {
                (a.with(b, |a, b| if b == 0 { 0 } else { a - b * floor_div(a, b) }), second)
            }
            (Binary::Shl, _) => {
                (a.with(b, |a, b| a << b.clamp(0, 62)), first.max(1.0) * second.exp2())
            }
            (Binary::Shr, _) => (a.with(b, |a, b| a >> b.clamp(0, 63)), first),
            // Only 0, 1 and -1 have large powers that fit, and there the parity decides.
            (Binary::Pow, _) => (
                a.with(b, |a, b| a.wrapping_pow(b.clamp(0, 64 + (b & 1)).to_u32())),
                first.max(1.0).powf(second),
            ),
        })
    }

    fn is_natural(&self, term: &Term) -> bool {
        let natural = |var| Var::Now(self.space.slot(var));
        let signed = |var| if self.space.range(var).0 < 0 { var } else { natural(var) }.into();
        // The range of a loop's counter is not kept.
        self.turns == 1.0 && term.substitute(&signed).is_natural()
    }

    /// For a divisor, such as `p**k`, whose exact size does not matter once it passes the dividend.
    fn capped(&mut self, term: &Term) -> Option<Node> {
        let (left, right, apply): (_, _, fn(i64, i64) -> i64) = match term {
            Term::Binary(Binary::Mul, left, right) => (left, right, i64::saturating_mul),
            Term::Binary(Binary::Pow, left, right) => {
                (left, right, |a, b| a.saturating_pow(b.clamp(0, 64 + (b & 1)).to_u32()))
            }
            _ => return Some(self.node(term)?.0),
        };
        self.cost += 6.0 * self.turns;
        Some(self.capped(left)?.with(self.capped(right)?, move |a, b| apply(a, b).clamp(-CAP, CAP)))
    }

    fn test(
        &mut self,
        operand: &Term,
        cost: f64,
        test: impl Fn(i64) -> bool + Send + Sync + 'static,
    ) -> Option<Node> {
        let (node, _) = self.node(operand)?;
        self.cost += cost * self.turns;
        Some(Node::of(move |r| test(node.value(r)).into()))
    }

    fn junction(&mut self, parts: &[Term], any: bool) -> Option<Node> {
        let nodes = self.nodes(parts)?.0;
        let decided = move |r: &mut [i64]| nodes.iter().any(|n| (n.value(r) != 0) == any);
        Some(Node::of(move |r| (decided(r) == any).into()))
    }

    fn distinct(&mut self, operands: &[Term]) -> Option<Node> {
        let nodes = self.nodes(operands)?.0;
        self.cost += self.turns * nodes.len().pow(2) as f64;
        if let Some(slots) = nodes.iter().map(Node::register).collect::<Option<Vec<_>>>() {
            let earlier =
                |(index, &a): (usize, &usize)| slots[..index].iter().map(move |&b| (a, b));
            let pairs = Vec::from_iter(slots.iter().enumerate().flat_map(earlier));
            return Some(Node::of(move |r| pairs.iter().all(|&(a, b)| r[a] != r[b]).into()));
        }
        Some(Node::of(move |r| {
            let fresh = |(index, node): (usize, &Node)| {
                let value = node.value(r);
                nodes[..index].iter().all(|earlier| earlier.value(r) != value)
            };
            nodes.iter().enumerate().all(fresh).into()
        }))
    }
}

/// Python's `//`, but 0 for a divisor of 0.
#[inline]
pub(super) fn floor_div(a: i64, b: i64) -> i64 {
    match b {
        0 => 0,
        1 => a,
        2.. => a.div_euclid(b),
        _ => (-a).div_euclid(-b),
    }
}

/// By halves, so that many operands need no deep stack.
fn reduced(reduce: Reduce, mut nodes: Vec<Node>) -> Option<Node> {
    if nodes.len() < 2 {
        return nodes.pop();
    }
    let b = reduced(reduce, nodes.split_off(nodes.len() / 2))?;
    let a = reduced(reduce, nodes)?;
    Some(match reduce {
        Reduce::Xor => a.with(b, |a, b| a ^ b),
        Reduce::BitAnd => a.with(b, |a, b| a & b),
        Reduce::BitOr => a.with(b, |a, b| a | b),
        Reduce::Min => a.with(b, i64::min),
        Reduce::Max => a.with(b, i64::max),
        Reduce::Gcd => a.with(b, gcd),
    })
}

pub(super) fn gcd(mut a: i64, mut b: i64) -> i64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a.abs()
}

#[cfg(test)]
mod tests {
    use super::*;
    use bouton_rules::term::Slots;
    use bouton_rules::testing::{game, random_expression, tuples};

    #[test]
    fn code_has_the_value_of_its_term() {
        let (game, mut compared) = (game("heaps a, b, c; state s = 0; move a' < a"), 0);
        let space = Space::new(&[5, 5, 5, 0], [(0, 0); 64]);
        for seed in 0..1500 {
            let text = random_expression(&mut fastrand::Rng::with_seed(seed), 3);
            let claim = game.claim(&format!("{text} + s >= 0"), 3).unwrap().term;
            let Some(&term) = claim.children().first() else { continue };
            let Some(code) = space.compile(term) else { continue };
            for heaps in tuples(3, 5).into_iter().step_by(13) {
                let mut registers = space.registers();
                registers.iter_mut().zip(&heaps).for_each(|(slot, &heap)| *slot = heap as i64);
                let now = registers[..4].iter().map(|&size| size.into()).collect();
                if let Ok(exact) = term.evaluate(&mut Slots { now, ..Slots::default() }) {
                    assert_eq!(exact, code.value(&mut registers).into(), "{text} at {heaps:?}");
                    compared += 1;
                }
            }
        }
        assert!(compared > 10_000, "{compared}");
    }
}
