//! Expressions in C++, with Python's meaning, and a bound on every number on the way.

use super::bounds::{LARGEST, MOST_HEAPS};
use super::with_commas;
use bouton_rules::number::{Int, approximate, is_negative};
use bouton_rules::rules::syntax::{Expr, ExprKind, Function, Membership, Operator, Source, Unary};

/// How tightly an operator binds, where that needs no brackets to be clear.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Level {
    Choice,
    Or,
    And,
    Bits,
    Xor,
    Comparison,
    Sum,
    Product,
    Prefix,
    Atom,
}

#[derive(Clone)]
pub(super) struct Piece {
    pub text: String,
    pub level: Level,
    /// A bound on the magnitude.
    pub size: f64,
    pub is_natural: bool,
    /// Whether its type is `Int`, and not a narrower one.
    pub is_wide: bool,
}

impl Piece {
    pub fn call(text: String, size: f64, is_natural: bool) -> Self {
        Self { text, level: Level::Atom, size, is_natural, is_wide: true }
    }

    /// A natural number of type `long long`.
    pub fn narrow(text: &str, size: f64) -> Self {
        Self { is_wide: false, ..Self::call(text.into(), size, true) }
    }

    pub fn truth(text: String, level: Level) -> Self {
        Self { text, level, size: 1.0, is_natural: true, is_wide: false }
    }

    /// A variable of type `Int` that holds this.
    pub fn named(&self, name: &str) -> Self {
        Self::call(name.into(), self.size, self.is_natural)
    }

    pub fn at(&self, level: Level) -> String {
        if self.level >= level { self.text.clone() } else { format!("({})", self.text) }
    }

    fn widened(self) -> Self {
        if self.is_wide { self } else { self.named(&format!("Int({})", self.text)) }
    }
}

#[derive(Default)]
pub(super) struct Writer {
    /// Statements that come before the result.
    pub lines: Vec<String>,
    pub names: Vec<(String, Piece)>,
    /// How many of the names are not those of loops, once a loop is open.
    pub outside_loops: Option<usize>,
    /// Whether Python might skip what is being written, which could then divide by zero.
    pub is_guarded: bool,
    /// How many aggregates have been given a number.
    pub aggregates: usize,
    /// Bounds on each heap, and on their number.
    heap: f64,
    pub heap_count: f64,
    /// A bound on all numbers so far.
    pub largest: f64,
    /// The same for those that `is_prime` tests.
    pub largest_prime: f64,
}

impl Writer {
    pub fn new(heap: f64, heap_count: f64) -> Self {
        Self { heap, heap_count, largest: LARGEST, ..Self::default() }
    }

    pub fn heap(&self, text: &str) -> Piece {
        Piece::narrow(text, self.heap)
    }

    pub fn bind(&mut self, name: &str, piece: &Piece) {
        self.names.push((name.into(), piece.clone()));
    }

    /// Writes a part that is evaluated only if the earlier ones call for it.
    pub fn guarded<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.is_guarded, true);
        let written = write(self);
        self.is_guarded = before;
        written
    }

    pub fn condition(&mut self, expr: &Expr) -> Piece {
        match &expr.kind {
            ExprKind::Number(number) => Piece::truth((!number.is_zero()).to_string(), Level::Atom),
            ExprKind::Binary(operator @ (Operator::And | Operator::Or), left, right) => {
                let (left, right) = (self.condition(left), self.guarded(|it| it.condition(right)));
                let (symbol, level) =
                    if *operator == Operator::And { ("&&", Level::And) } else { ("||", Level::Or) };
                let side =
                    |it: &Piece| it.at(if it.level == level { level } else { Level::Comparison });
                Piece::truth(format!("{} {symbol} {}", side(&left), side(&right)), level)
            }
            _ => self.value(expr),
        }
    }

    pub fn value(&mut self, expr: &Expr) -> Piece {
        let piece = match &expr.kind {
            ExprKind::Number(number) => literal(number),
            ExprKind::Name { name, .. } => {
                let known = self.names.iter().rfind(|(known, _)| known == name);
                known.expect("every name was given a value").1.clone()
            }
            ExprKind::Heap { index, .. } => {
                let index = self.value(index);
                self.heap(&format!("heaps[{}]", index.text))
            }
            ExprKind::HeapCount => Piece::call("Int(heaps.size())".into(), self.heap_count, true),
            ExprKind::Uses { .. } => unreachable!("token counts were given names"),
            ExprKind::Unary(unary, only) => {
                let only =
                    if *unary == Unary::Not { self.condition(only) } else { self.value(only) };
                if *unary == Unary::IsPrime {
                    self.largest_prime = self.largest_prime.max(only.size);
                }
                unary_of(*unary, only)
            }
            ExprKind::Binary(Operator::And | Operator::Or, ..) if expr.is_condition() => {
                self.condition(expr)
            }
            ExprKind::Binary(operator @ (Operator::And | Operator::Or), left, right) => {
                binary(*operator, self.value(left), self.guarded(|it| it.value(right)))
            }
            ExprKind::Binary(operator, left, right) => {
                binary(*operator, self.value(left), self.value(right))
            }
            ExprKind::Compare { first, links, membership } => {
                let (mut left, mut tests) = (self.value(first), Vec::new());
                for (comparison, right) in links {
                    let right = match tests.is_empty() {
                        true => self.value(right),
                        false => self.guarded(|it| it.value(right)),
                    };
                    let sides = (left.at(Level::Sum), right.at(Level::Sum));
                    tests.push(format!("{} {} {}", sides.0, comparison.symbol(), sides.1));
                    left = right;
                }
                tests.extend(
                    membership.iter().map(|test| self.guarded(|it| it.member(&left, test))),
                );
                let level = if tests.len() > 1 { Level::And } else { Level::Comparison };
                Piece::truth(tests.join(" && "), level)
            }
            ExprKind::If { condition, then, otherwise } => {
                let test = self.condition(condition);
                self.guarded(|it| choice(&test, it.value(then), it.value(otherwise)))
            }
            ExprKind::Aggregate(aggregate, items) => self.aggregate(*aggregate, items, expr),
            ExprKind::XorMod { modulus, items } => {
                let (modulus, list) = (self.value(modulus), self.list(items, expr));
                let text = format!("xor_mod({}, {})", modulus.text, list.text);
                Piece::call(text, 2.0 * list.size + 1.0, list.is_natural)
            }
            ExprKind::Next { items, default } => self.first(items, default.as_deref(), expr),
            ExprKind::Outcome(..) => unreachable!("only an assertion asks for an outcome"),
            ExprKind::Ranked { list, index } => {
                let (list, index) = (self.sorted(list, expr), self.value(index));
                list.named(&format!("item_at({}, {})", list.text, index.text))
            }
            ExprKind::Item { list, index } => {
                let (list, index) = (self.list(list, expr), self.value(index));
                list.named(&format!("item_at({}, {})", list.text, index.text))
            }
            ExprKind::Length(list) => {
                Piece::call(format!("Int({}.size())", self.list(list, expr).text), MOST_HEAPS, true)
            }
        };
        self.largest = self.largest.max(piece.size);
        piece
    }

    fn member(&mut self, needle: &Piece, Membership { negated, source }: &Membership) -> String {
        let mut values = |list: &[Expr]| with_commas(list.iter().map(|it| self.value(it).text));
        let test = match source {
            Source::Range(arguments) => {
                let from = if arguments.len() == 1 { "0, " } else { "" };
                format!("in_range({}, {from}{})", needle.text, values(arguments))
            }
            Source::List(members) => format!("is_among({}, {{{}}})", needle.text, values(members)),
            Source::Factored(factoring, number) => {
                format!("is_among({}, {})", needle.text, self.factored(*factoring, number).text)
            }
            Source::Param(_) => unreachable!("lists were written out"),
            // A search through all heaps in each turn of a loop would take their square.
            Source::Heaps { .. } if self.outside_loops.is_some() => {
                let all = self.sorted_heaps(false);
                format!("std::binary_search({all}.begin(), {all}.end(), {})", needle.text)
            }
            Source::Heaps { .. } | Source::Pairs { .. } | Source::Sorted(_) => {
                format!("is_among({}, {{heaps.begin(), heaps.end()}})", needle.text)
            }
        };
        if *negated { format!("!{test}") } else { test }
    }
}

fn literal(number: &Int) -> Piece {
    let size = approximate(number).abs();
    match i64::try_from(number) {
        Ok(small) if small > i64::MIN => {
            let level = if small < 0 { Level::Prefix } else { Level::Atom };
            Piece { text: small.to_string(), level, size, is_natural: small >= 0, is_wide: false }
        }
        // C++ has no longer literals.
        _ => {
            let unit = Int::from(10).pow(18);
            let (high, low) = (literal(&(number / &unit)).widened(), number % &unit);
            Piece::call(format!("({} * {unit} + {low})", high.text), size, !is_negative(number))
        }
    }
}

fn choice(test: &Piece, then: Piece, otherwise: Piece) -> Piece {
    Piece {
        text: format!(
            "{} ? {} : {}",
            test.at(Level::Comparison),
            then.at(Level::Or),
            otherwise.text
        ),
        level: Level::Choice,
        size: then.size.max(otherwise.size),
        is_natural: then.is_natural && otherwise.is_natural,
        is_wide: then.is_wide || otherwise.is_wide,
    }
}

fn unary_of(unary: Unary, only: Piece) -> Piece {
    let call = |name: &str, size| Piece::call(format!("{name}({})", only.text), size, true);
    let prefixed = |symbol: &str, only: Piece| Piece {
        text: format!("{symbol}{}", only.at(Level::Atom)),
        level: Level::Prefix,
        size: only.size + 1.0,
        is_natural: false,
        ..only
    };
    match unary {
        Unary::Negate => prefixed("-", only),
        Unary::Invert => prefixed("~", only.widened()),
        Unary::Not => Piece::truth(format!("!{}", only.at(Level::Atom)), Level::Prefix),
        Unary::Abs => call("magnitude", only.size),
        Unary::IsSquare => Piece { is_wide: false, ..call("is_square", 1.0) },
        Unary::IsPrime => Piece { is_wide: false, ..call("is_prime", 1.0) },
        Unary::Apply(function) => call(
            function.name(),
            match function {
                Function::Isqrt => only.size.sqrt(),
                Function::ZeckLow => only.size,
                Function::BitCount | Function::BitLength | Function::TrailingZeros => {
                    only.size.max(1.0).log2().floor() + 1.0
                }
            },
        ),
    }
}

fn binary(operator: Operator, left: Piece, right: Piece) -> Piece {
    let natural = left.is_natural && right.is_natural;
    let call = |name: &str, size, is_natural| {
        Piece::call(format!("{name}({}, {})", left.text, right.text), size, is_natural)
    };
    // The power of two above both, which no bit operation passes.
    let bits = (left.size.max(right.size).max(1.0).log2().floor() + 1.0).exp2();
    let bit_level = if operator == Operator::Xor { Level::Xor } else { Level::Bits };
    let (level, size, is_natural) = match operator {
        Operator::And => return choice(&left.clone(), right, left),
        Operator::Or => return choice(&left.clone(), left, right),
        Operator::Pow => {
            return call("raised", left.size.max(1.0).powf(right.size), left.is_natural);
        }
        Operator::Shl => {
            let two = Piece { is_wide: false, ..Piece::call("2".into(), 2.0, true) };
            return binary(Operator::Mul, left, binary(Operator::Pow, two, right));
        }
        Operator::Shr => return call("shifted_down", left.size, left.is_natural),
        Operator::Div if !natural => return call("floor_div", left.size, false),
        Operator::Mod if !natural => return call("floor_mod", right.size, right.is_natural),
        Operator::Div => match right.text.parse::<f64>() {
            Ok(divisor) if divisor >= 1.0 => (Level::Product, left.size / divisor, true),
            _ => (Level::Product, left.size, true),
        },
        Operator::Mod => (Level::Product, left.size.min(right.size), true),
        Operator::Mul => (Level::Product, left.size * right.size, natural),
        Operator::Add => (Level::Sum, left.size + right.size, natural),
        Operator::Sub if natural => (Level::Sum, left.size.max(right.size), false),
        Operator::Sub => (Level::Sum, left.size + right.size, false),
        Operator::Xor | Operator::BitOr | Operator::BitAnd if natural => {
            (bit_level, bits * (1.0 - 1e-12), true)
        }
        Operator::Xor | Operator::BitOr | Operator::BitAnd => (bit_level, bits, false),
    };
    // Without an `Int`, C++ works in `int`, or in `long long` if a heap takes part.
    let room = if left.size.max(right.size) >= LARGEST { 9.2e18 } else { 2.1e9 };
    let left = if size < room || right.is_wide { left } else { left.widened() };
    let symbol = if operator == Operator::Div { "/" } else { operator.symbol() };
    let (first, second) = match level {
        Level::Xor if left.level == level => (level, Level::Prefix),
        Level::Xor | Level::Bits => (Level::Prefix, Level::Prefix),
        Level::Sum => (level, Level::Product),
        _ => (level, Level::Prefix),
    };
    let text = format!("{} {symbol} {}", left.at(first), right.at(second));
    Piece { text, level, size, is_natural, is_wide: left.is_wide || right.is_wide }
}
