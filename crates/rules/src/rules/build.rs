//! Expressions that are made by code, and so stand nowhere in a text.

use std::collections::BTreeMap;

use super::syntax::{
    Aggregate, Comparison, Expr, ExprKind, Generator, Items, Membership, Name, Operator, Source,
    Span, Unary,
};
use crate::number::Int;

const NOWHERE: Span = Span { start: 0, end: 0 };

impl Name {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), span: NOWHERE }
    }
}

impl Expr {
    pub fn new(kind: ExprKind) -> Self {
        let height = kind.children().iter().map(|child| child.height + 1).max().unwrap_or(0);
        Self { kind, span: NOWHERE, height }
    }

    pub fn number(value: impl Into<Int>) -> Self {
        Self::new(ExprKind::Number(value.into()))
    }

    pub fn name(name: impl Into<String>) -> Self {
        Self::new(ExprKind::Name { name: name.into(), primed: false })
    }

    /// `heaps[index]`
    pub fn heap(index: Expr) -> Self {
        Self::new(ExprKind::Heap { index: index.into(), primed: false })
    }

    pub fn unary(self, unary: Unary) -> Self {
        Self::new(ExprKind::Unary(unary, self.into()))
    }

    pub fn binary(self, operator: Operator, right: Expr) -> Self {
        Self::new(ExprKind::Binary(operator, self.into(), right.into()))
    }

    pub fn compare(self, comparison: Comparison, right: Expr) -> Self {
        self.chained([(comparison, right)])
    }

    pub fn aggregate(aggregate: Aggregate, items: Items) -> Self {
        Self::new(match aggregate {
            Aggregate::First => ExprKind::Next { items: items.into(), default: None },
            _ => ExprKind::Aggregate(aggregate, items.into()),
        })
    }

    pub fn is_name(&self, wanted: &str) -> bool {
        matches!(&self.kind, ExprKind::Name { name, primed: false } if name == wanted)
    }

    /// `max(a, b)`
    pub fn call(aggregate: Aggregate, arguments: Vec<Self>) -> Self {
        Self::aggregate(aggregate, Items::Plain(Source::List(arguments)))
    }

    /// The same with a number, leaving out `+ 0`, `* 1` and `// 1`.
    pub fn by(self, operator: Operator, number: i64) -> Self {
        match (operator, number) {
            (Operator::Add, 0) | (Operator::Mul | Operator::Div, 1) => self,
            (Operator::Add, ..0) => self.binary(Operator::Sub, Self::number(-number)),
            _ => self.binary(operator, Self::number(number)),
        }
    }

    /// The operator between all of `operands`, of which there is at least one.
    pub fn joined(operator: Operator, operands: impl IntoIterator<Item = Self>) -> Self {
        let joined = operands.into_iter().reduce(|left, right| left.binary(operator, right));
        joined.expect("there is an operand")
    }

    /// `self < b <= c`
    pub fn chained(self, links: impl IntoIterator<Item = (Comparison, Self)>) -> Self {
        let links = links.into_iter().collect();
        Self::new(ExprKind::Compare { first: self.into(), links, membership: None })
    }

    pub fn equals(self, number: i64) -> Self {
        self.compare(Comparison::Equal, Self::number(number))
    }

    /// `self in {…}`, or `self not in {…}`.
    pub fn among(self, numbers: &[i64], negated: bool) -> Self {
        let source = Source::List(numbers.iter().copied().map(Self::number).collect());
        let membership = Some(Membership { negated, source });
        Self::new(ExprKind::Compare { first: self.into(), links: vec![], membership })
    }

    /// `self if condition else otherwise`
    pub fn if_else(self, condition: Self, otherwise: Self) -> Self {
        let (condition, then, otherwise) = (condition.into(), self.into(), otherwise.into());
        Self::new(ExprKind::If { condition, then, otherwise })
    }

    /// `1 if self in {1, 3} else 2 if self == 4 else otherwise`, from keys and their values.
    pub fn looked_up(&self, entries: impl Iterator<Item = (u64, i64)>, otherwise: Self) -> Self {
        let mut keys: BTreeMap<i64, Vec<i64>> = BTreeMap::new();
        entries.for_each(|(key, value)| keys.entry(value).or_default().push(key as i64));
        keys.into_iter().rev().fold(otherwise, |rest, (value, keys)| {
            let test = match keys[..] {
                [only] => self.clone().equals(only),
                _ => self.clone().among(&keys, false),
            };
            Self::number(value).if_else(test, rest)
        })
    }
}

impl Items {
    pub fn heaps() -> Self {
        Self::Plain(Source::Heaps { primed: false })
    }

    /// `body for names in source if filter`; just the source, if that says the same.
    pub fn each(body: Expr, names: &[String], source: Source, filter: Option<Expr>) -> Self {
        if filter.is_none() && matches!(names, [only] if body.is_name(only)) {
            return Self::Plain(source);
        }
        let names = names.iter().map(|name| Name::new(name.as_str())).collect();
        Self::Generated(Box::new(Generator { body, names, source, filter }))
    }

    /// `body for name in source if filter`
    pub fn generated(body: Expr, name: &str, source: Source, filter: Option<Expr>) -> Self {
        Items::Generated(Generator { body, names: vec![Name::new(name)], source, filter }.into())
    }
}
