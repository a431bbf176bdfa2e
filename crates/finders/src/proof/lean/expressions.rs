//! Expressions as they were written: their text in Lean, and the steps that unfold to that text.
//!
//! The text is part of the statement, so it follows the syntax closely and simplifies nothing. It
//! speaks of a position `p`, and in a move of the list `heaps'`. It never depends on a value, so
//! the body of a loop reads the same for each item.

use super::arithmetic::{literal, uncovered};
use super::assertion::Queries;
use super::codes::Code;
use super::game::{Stage, identifier};
use super::steps::{AND, Connective, Number, OR, Steps, Truth};
use bouton_rules::Result;
use bouton_rules::rules::letter;
use bouton_rules::rules::syntax::{
    Aggregate, Asked, Comparison, Expr, ExprKind, Membership, Operator, Source, Unary,
};
use bouton_rules::term::{Term, Var};

/// How tightly a text binds in Lean.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Level {
    /// Like `fun`, which takes all that follows.
    Open,
    Or,
    And,
    Comparison,
    Bits,
    Sum,
    Product,
    Call,
    Atom,
}

/// A text, and what it stands for.
#[derive(Clone)]
pub(super) struct Said<T> {
    pub text: String,
    pub level: Level,
    pub value: T,
}

impl<T> Said<T> {
    pub fn new(level: Level, text: impl Into<String>, value: T) -> Self {
        Self { text: text.into(), level, value }
    }

    /// The text, in brackets if it binds less tightly than this.
    pub fn at(&self, level: Level) -> String {
        if self.level < level { format!("({})", self.text) } else { self.text.clone() }
    }

    pub fn atom(&self) -> String {
        self.at(Level::Atom)
    }
}

impl Said<Number> {
    pub fn literal(number: impl Into<bouton_rules::number::Int>) -> Self {
        let number = number.into();
        Self::new(Level::Atom, literal(&number), Number::Constant(number))
    }
}

/// Lean would read numerals with no name beside them as natural numbers.
pub(super) fn is_untyped(text: &str) -> bool {
    !text.contains(char::is_alphabetic)
}

/// What a loop or a choice of heaps gives a name to.
#[derive(Clone)]
pub(super) enum Binding {
    Value(Number),
    /// The index of a heap.
    Heap(Number),
}

pub(super) struct Reader<'a, 'b> {
    pub steps: &'a mut Steps<'b>,
    pub stage: &'a Stage,
    /// The coordinates of `p`, and those after the move.
    pub now: &'a [Number],
    pub next: Vec<Number>,
    pub bindings: Vec<(String, Binding)>,
    /// On any number of heaps: the aggregates and primed heaps, by how the rules write them.
    pub known: Vec<(String, Said<Number>)>,
    /// Whether `pairs` gives the smaller heap first.
    pub sorts_pairs: bool,
    pub queries: Queries,
}

/// What a name stands for.
pub(super) enum Meaning {
    Value(Number),
    Chosen(Number),
    Coordinate(usize),
    /// A parameter that follows from those that take every value.
    Derived(usize),
}

impl Reader<'_, '_> {
    pub fn meaning(&self, name: &str) -> Result<Meaning> {
        let (setup, heaps) = (&self.stage.game.setup, self.stage.heaps);
        let bound = self.bindings.iter().rev().find(|it| it.0 == name);
        Ok(match (bound, setup.rules.param(name)) {
            (Some((_, Binding::Value(value))), _) => Meaning::Value(value.clone()),
            (Some((_, Binding::Heap(index))), _) => Meaning::Chosen(index.clone()),
            (None, Some(param)) => match setup.param(param) {
                Term::Const(value) => Meaning::Value(Number::of(value)),
                Term::Var(Var::Now(index)) => Meaning::Coordinate(index),
                _ => Meaning::Derived(param),
            },
            (None, None) => Meaning::Coordinate(
                (setup.rules.state(name).map(|state| heaps + state))
                    .or(setup.rules.named_heap(name))
                    .or((0..heaps).find(|&heap| letter(heap) == Some(name)))
                    .ok_or_else(|| uncovered(&format!("`{name}`")))?,
            ),
        })
    }

    pub fn heaps(&self, primed: bool) -> Said<Vec<Number>> {
        let (text, all) = if primed { ("heaps'", &self.next[..]) } else { ("p.heaps", self.now) };
        Said::new(Level::Atom, text, all[..self.stage.heaps].into())
    }

    pub fn coordinate(&self, index: usize, primed: bool) -> Said<Number> {
        let field = &self.stage.fields[index];
        match primed {
            true => Said::new(Level::Atom, format!("{field}'"), self.next[index].clone()),
            false if self.stage.codes[index] == Code::Natural => {
                Said::new(Level::Atom, format!("(p.{field} : Int)"), self.now[index].clone())
            }
            false => Said::new(Level::Atom, format!("p.{field}"), self.now[index].clone()),
        }
    }

    pub fn heap(&mut self, index: &Said<Number>, primed: bool) -> Result<Said<Number>> {
        let heaps = self.heaps(primed);
        let value = self.steps.item(&heaps.value, &index.value)?;
        Ok(Said::new(Level::Atom, format!("{}⟦{}⟧", heaps.text, index.text), value))
    }

    pub fn number(&mut self, expr: &Expr) -> Result<Said<Number>> {
        self.steps.budget.spend(200)?;
        if let Some(known) = self.recalled(expr)? {
            return Ok(known);
        }
        match &expr.kind {
            ExprKind::Number(number) => Ok(Said::literal(number.clone())),
            ExprKind::Name { name, primed } => match self.meaning(name)? {
                Meaning::Value(value) => Ok(Said::new(Level::Atom, identifier(name), value)),
                Meaning::Chosen(index) => {
                    self.heap(&Said::new(Level::Atom, identifier(name), index), *primed)
                }
                Meaning::Coordinate(index) => Ok(self.coordinate(index, *primed)),
                Meaning::Derived(param) => {
                    let (rules, outer) =
                        (&self.stage.game.setup.rules, std::mem::take(&mut self.bindings));
                    let value = self.number(&rules.params[param].rule.value);
                    self.bindings = outer;
                    value
                }
            },
            ExprKind::Heap { index, primed } => {
                self.number(index).and_then(|index| self.heap(&index, *primed))
            }
            ExprKind::HeapCount => {
                Ok(Said::new(Level::Call, "len indices", Number::of(self.stage.heaps)))
            }
            ExprKind::Uses { token, mine } => {
                let token = self.stage.game.setup.token(&token.text)?;
                let extra = if *mine { token.mine } else { token.theirs };
                Ok(self.coordinate(self.stage.heaps + extra, false))
            }
            ExprKind::Binary(Operator::And | Operator::Or, ..) if expr.is_condition() => {
                self.counted(expr)
            }
            ExprKind::Compare { .. }
            | ExprKind::Outcome(Asked::Lost, _)
            | ExprKind::Unary(Unary::Not, _)
            | ExprKind::Aggregate(Aggregate::All | Aggregate::Any | Aggregate::Distinct, _) => {
                self.counted(expr)
            }
            ExprKind::Unary(unary, inner) => self.unary(*unary, inner),
            ExprKind::Binary(operator, left, right) => self.binary(*operator, left, right),
            ExprKind::If { condition, then, otherwise } => self.branch(condition, then, otherwise),
            ExprKind::Aggregate(aggregate, items) => self.aggregate(*aggregate, items),
            ExprKind::XorMod { modulus, items } => self.xor_mod(modulus, items),
            ExprKind::Next { items, default } => self.first(items, default.as_deref()),
            ExprKind::Ranked { list, index } => {
                self.sorted(list).and_then(|list| self.ranked(&list, index))
            }
            ExprKind::Item { list, index } => {
                self.unfiltered(list, "an index").and_then(|list| self.ranked(&list, index))
            }
            ExprKind::Length(list) => self.unfiltered(list, "`len`").map(|list| {
                Said::new(Level::Call, format!("len {}", list.atom()), Number::of(list.value.len()))
            }),
            ExprKind::Outcome(Asked::Grundy, heaps) => self.grundy(heaps),
        }
    }

    fn counted(&mut self, expr: &Expr) -> Result<Said<Number>> {
        self.test(expr).and_then(|test| self.as_number(&test))
    }

    pub fn as_number(&mut self, test: &Said<Truth>) -> Result<Said<Number>> {
        let value = self.steps.number(&test.value)?;
        Ok(Said::new(Level::Call, format!("number {}", test.atom()), value))
    }

    fn branch(&mut self, condition: &Expr, then: &Expr, otherwise: &Expr) -> Result<Said<Number>> {
        let (test, yes, no) = (self.test(condition)?, self.number(then)?, self.number(otherwise)?);
        self.choose(&test, &yes, &no)
    }

    pub fn choose(
        &mut self,
        test: &Said<Truth>,
        yes: &Said<Number>,
        no: &Said<Number>,
    ) -> Result<Said<Number>> {
        let text = format!("(bif {} then {} else {} : Int)", test.text, yes.text, no.text);
        Ok(Said::new(Level::Atom, text, self.steps.choose(&test.value, &yes.value, &no.value)?))
    }

    fn unary(&mut self, unary: Unary, inner: &Expr) -> Result<Said<Number>> {
        let inner = self.number(inner)?;
        let (text, value) = (inner.atom(), &inner.value);
        Ok(match unary {
            Unary::Negate => {
                Said::new(Level::Atom, format!("(-{text})"), self.steps.negate(value)?)
            }
            Unary::Invert => {
                let negative = self.steps.negate(value)?;
                let value = self.steps.subtract(&negative, &Number::of(1))?;
                Said::new(Level::Atom, format!("(-{text} - 1)"), value)
            }
            Unary::Abs => {
                Said::new(Level::Call, format!("magnitude {text}"), self.steps.magnitude(value)?)
            }
            _ => {
                let (word, value) = self.steps.function(unary, value)?;
                Said::new(Level::Call, format!("{word} {text}"), value)
            }
        })
    }

    fn binary(&mut self, operator: Operator, left: &Expr, right: &Expr) -> Result<Said<Number>> {
        let zero = Expr::number(0);
        match operator {
            Operator::And => self.branch(left, right, &zero),
            Operator::Or => self.branch(left, left, right),
            Operator::Mul if left.is_condition() => self.branch(left, right, &zero),
            Operator::Mul if right.is_condition() => self.branch(right, left, &zero),
            _ => {
                let (left, right) = (self.number(left)?, self.number(right)?);
                self.operate(operator, &left, &right)
            }
        }
    }

    pub fn operate(
        &mut self,
        operator: Operator,
        left: &Said<Number>,
        right: &Said<Number>,
    ) -> Result<Said<Number>> {
        let (a, b) = (&left.value, &right.value);
        let between = |level, symbol: &str, tighter, value| {
            // Lean binds the bit operations as Python does, but few readers know how that is.
            let is_xors = left.level == level && !left.text.contains(['&', '|']) && symbol == "^^^";
            let first = left.at(if level != Level::Bits || is_xors { level } else { tighter });
            Said::new(level, format!("{first} {symbol} {}", right.at(tighter)), value)
        };
        let call = |name: &str, value| {
            Said::new(Level::Call, format!("{name} {} {}", left.atom(), right.atom()), value)
        };
        let steps = &mut *self.steps;
        Ok(match operator {
            Operator::Add => between(Level::Sum, "+", Level::Product, steps.add(a, b)?),
            Operator::Sub => between(Level::Sum, "-", Level::Product, steps.subtract(a, b)?),
            Operator::Mul => between(Level::Product, "*", Level::Call, steps.multiply(a, b)?),
            Operator::Div => call("div", steps.divide(a, b)?),
            Operator::Mod => call("mod", steps.remainder(a, b)?),
            Operator::Pow => call("power", steps.power(a, b)?),
            Operator::Xor => between(Level::Bits, "^^^", Level::Call, steps.xor(a, b)?),
            Operator::BitAnd => between(Level::Bits, "&&&", Level::Call, steps.bit_and(a, b)?),
            Operator::BitOr => between(Level::Bits, "|||", Level::Call, steps.bit_or(a, b)?),
            _ => {
                let power = self.operate(Operator::Pow, &Said::literal(2), right)?;
                let plain = if operator == Operator::Shl { Operator::Mul } else { Operator::Div };
                self.operate(plain, left, &power)?
            }
        })
    }

    pub fn test(&mut self, expr: &Expr) -> Result<Said<Truth>> {
        if let Some(known) = self.recalled(expr)? {
            return self.compare(&known, Comparison::Unequal, &Said::literal(0));
        }
        match &expr.kind {
            ExprKind::Binary(operator @ (Operator::And | Operator::Or), left, right) => {
                let (left, right) = (self.test(left)?, self.test(right)?);
                self.connect(if *operator == Operator::And { AND } else { OR }, &left, &right)
            }
            ExprKind::Outcome(Asked::Lost, heaps) => self.lost(heaps),
            ExprKind::Unary(Unary::Not, inner) => self.test(inner).and_then(|it| self.not(&it)),
            ExprKind::Compare { first, links, membership } => {
                self.chain(first, links, membership.as_ref())
            }
            ExprKind::If { condition, then, otherwise } => {
                let (test, yes) = (self.test(condition)?, self.test(then)?);
                self.test(otherwise).and_then(|no| self.choose_test(&test, &yes, &no))
            }
            ExprKind::Aggregate(
                it @ (Aggregate::All | Aggregate::Any | Aggregate::Distinct),
                of,
            ) => self.quantified(*it, of),
            _ => {
                let number = self.number(expr)?;
                self.compare(&number, Comparison::Unequal, &Said::literal(0))
            }
        }
    }

    pub fn choose_test(
        &mut self,
        test: &Said<Truth>,
        yes: &Said<Truth>,
        no: &Said<Truth>,
    ) -> Result<Said<Truth>> {
        let text = format!("(bif {} then {} else {} : Bool)", test.text, yes.text, no.text);
        Ok(Said::new(
            Level::Atom,
            text,
            self.steps.choose_test(&test.value, &yes.value, &no.value)?,
        ))
    }

    pub fn not(&mut self, test: &Said<Truth>) -> Result<Said<Truth>> {
        Ok(Said::new(Level::Comparison, format!("!{}", test.atom()), self.steps.not(&test.value)?))
    }

    pub fn connect(
        &mut self,
        how: Connective,
        a: &Said<Truth>,
        b: &Said<Truth>,
    ) -> Result<Said<Truth>> {
        let (level, symbol, tighter) = match how.is_and() {
            true => (Level::And, "&&", Level::Comparison),
            false => (Level::Or, "||", Level::And),
        };
        let text = format!("{} {symbol} {}", a.at(level), b.at(tighter));
        Ok(Said::new(level, text, self.steps.join(how, &a.value, &b.value)?))
    }

    /// `a && b && c`, or `a || b || c`.
    pub fn connect_all(&mut self, how: Connective, tests: Vec<Said<Truth>>) -> Result<Said<Truth>> {
        let mut tests = tests.into_iter();
        let none = Said::new(Level::Atom, how.is_and().to_string(), Truth::Constant(how.is_and()));
        let first = tests.next().unwrap_or(none);
        tests.try_fold(first, |all, test| self.connect(how, &all, &test))
    }

    pub fn compare(
        &mut self,
        left: &Said<Number>,
        comparison: Comparison,
        right: &Said<Number>,
    ) -> Result<Said<Truth>> {
        let symbol = match comparison {
            Comparison::AtMost => "≤",
            Comparison::AtLeast => "≥",
            other => other.symbol(),
        };
        let (mut first, second) = (left.at(Level::Bits), right.at(Level::Bits));
        if is_untyped(&first) && is_untyped(&second) {
            first = format!("({} : Int)", left.text);
        }
        let value = self.steps.compare(&left.value, comparison, &right.value)?;
        Ok(Said::new(Level::Comparison, format!("{first} {symbol} {second}"), value))
    }

    fn chain(
        &mut self,
        first: &Expr,
        links: &[(Comparison, Expr)],
        membership: Option<&Membership>,
    ) -> Result<Said<Truth>> {
        let (mut left, mut tests) = (self.number(first)?, Vec::new());
        for (comparison, right) in links {
            let right = self.number(right)?;
            tests.push(self.compare(&left, *comparison, &right)?);
            left = right;
        }
        if let Some(Membership { negated, source }) = membership {
            let member = self.member(&left, source)?;
            tests.push(if *negated { self.not(&member)? } else { member });
        }
        self.connect_all(AND, tests)
    }

    pub fn member(&mut self, number: &Said<Number>, source: &Source) -> Result<Said<Truth>> {
        let Source::Range(arguments) = source else {
            let list = self.list(source)?;
            let equal = |it| self.steps.compare(&number.value, Comparison::Equal, it);
            let each = list.value.iter().map(equal).collect::<Result<Vec<_>>>()?;
            let text = format!("{}.any ({} == ·)", list.atom(), number.at(Level::Bits));
            return Ok(Said::new(Level::Call, text, self.steps.any(&each)?));
        };
        let ([start, stop, step], ascends) = self.range(arguments)?;
        let mut tests = match ascends {
            true => vec![
                self.compare(&start, Comparison::AtMost, number)?,
                self.compare(number, Comparison::Less, &stop)?,
            ],
            false => vec![
                self.compare(&start, Comparison::AtLeast, number)?,
                self.compare(number, Comparison::Greater, &stop)?,
            ],
        };
        if arguments.len() == 3 {
            let offset = self.operate(Operator::Sub, number, &start)?;
            let rest = self.operate(Operator::Mod, &offset, &step)?;
            tests.push(self.compare(&rest, Comparison::Equal, &Said::literal(0))?);
        }
        self.connect_all(AND, tests)
    }
}
