//! Expressions as they were written.

use std::collections::BTreeSet;

use super::{Name, Span};
use crate::number::Int;

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    /// The longest path to a leaf; bounded, since every later stage recurses.
    pub height: usize,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Number(Int),
    Name {
        name: String,
        primed: bool,
    },
    Heap {
        index: Box<Expr>,
        primed: bool,
    },
    HeapCount,
    Uses {
        token: Name,
        mine: bool,
    },
    Unary(Unary, Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    /// `first < b <= c`, perhaps ending in `in {…}`.
    Compare {
        first: Box<Expr>,
        links: Vec<(Comparison, Expr)>,
        membership: Option<Membership>,
    },
    If {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    Aggregate(Aggregate, Box<Items>),
    XorMod {
        modulus: Box<Expr>,
        items: Box<Items>,
    },
    /// The first item, or else the default.
    Next {
        items: Box<Items>,
        default: Option<Box<Expr>>,
    },
    /// `sorted(…)[index]`
    Ranked {
        list: Box<Sorted>,
        index: Box<Expr>,
    },
    /// `s[index]` or `factors(n)[index]`. A negative index counts from the end.
    Item {
        list: Box<Items>,
        index: Box<Expr>,
    },
    /// `len(s)` or `len(factors(n))`
    Length(Box<Items>),
    /// `lost(…)` or `grundy(…)` of the position with these heaps. Only an assertion has one.
    Outcome(Asked, Box<Items>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Asked {
    Lost,
    Grundy,
}

impl Asked {
    pub fn name(self) -> &'static str {
        match self {
            Self::Lost => "lost",
            Self::Grundy => "grundy",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Negate,
    Invert,
    Not,
    Abs,
    IsSquare,
    IsPrime,
    Apply(Function),
}

/// A function whose values are natural numbers, and no larger than the argument's magnitude.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Function {
    Isqrt,
    BitCount,
    BitLength,
    TrailingZeros,
    ZeckLow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
    BitOr,
    Xor,
    BitAnd,
    Shl,
    Shr,
    Add,
    Sub,
    Mul,
    Div,
    Mod,
    Pow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

#[derive(Clone, Debug)]
pub struct Membership {
    pub negated: bool,
    pub source: Source,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Aggregate {
    Sum,
    Xor,
    Count,
    All,
    Any,
    Min,
    Max,
    Gcd,
    Distinct,
    /// What [`ExprKind::Next`] becomes in a loop of terms.
    First,
}

/// What an aggregate ranges over.
#[derive(Clone, Debug)]
pub enum Items {
    Plain(Source),
    Generated(Box<Generator>),
}

#[derive(Clone, Debug)]
pub struct Generator {
    pub body: Expr,
    /// Two for `pairs`, otherwise one.
    pub names: Vec<Name>,
    pub source: Source,
    pub filter: Option<Expr>,
}

#[derive(Clone, Debug)]
pub enum Source {
    Heaps {
        primed: bool,
    },
    Pairs {
        primed: bool,
    },
    /// One to three arguments, as in Python.
    Range(Vec<Expr>),
    List(Vec<Expr>),
    Sorted(Box<Sorted>),
    /// A list parameter.
    Param(Name),
    /// `divisors(n)` or `factors(n)`
    Factored(Factoring, Box<Expr>),
}

/// An ascending list that is made from a number, and is empty for 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Factoring {
    Divisors,
    /// The prime factors, with repeats.
    Factors,
}

#[derive(Clone, Debug)]
pub struct Sorted {
    pub items: Items,
    pub reverse: bool,
}

impl Source {
    /// The expressions inside, with those of a generator that is sorted.
    pub fn arguments(&self) -> Vec<&Expr> {
        match self {
            Source::Heaps { .. } | Source::Pairs { .. } | Source::Param(_) => vec![],
            Source::Factored(_, number) => vec![number],
            Source::Range(arguments) | Source::List(arguments) => arguments.iter().collect(),
            Source::Sorted(list) => list.items.children(),
        }
    }

    /// If this runs over all the heaps, sorted or not: whether they are primed.
    pub fn heaps(&self) -> Option<bool> {
        match self {
            Source::Heaps { primed } | Source::Pairs { primed } => Some(*primed),
            Source::Range(_) | Source::List(_) | Source::Param(_) | Source::Factored(..) => None,
            Source::Sorted(list) => list.items.source().heaps(),
        }
    }
}

impl Items {
    pub fn source(&self) -> &Source {
        match self {
            Items::Plain(source) => source,
            Items::Generated(generator) => &generator.source,
        }
    }

    /// These items, and then those that each `sorted` among them sorts.
    pub fn with_sorted(&self) -> impl Iterator<Item = &Items> {
        std::iter::successors(Some(self), |items| match items.source() {
            Source::Sorted(list) => Some(&list.items),
            _ => None,
        })
    }

    pub fn children(&self) -> Vec<&Expr> {
        let mut children = self.source().arguments();
        if let Items::Generated(generator) = self {
            children.extend(generator.filter.iter().chain([&generator.body]));
        }
        children
    }
}

impl Expr {
    /// Whether the form shows that this is meant as true or false.
    pub fn is_condition(&self) -> bool {
        use Operator::{And, BitAnd, BitOr, Or};
        match &self.kind {
            ExprKind::Binary(And | Or | BitAnd | BitOr, a, b) => {
                a.is_condition() && b.is_condition()
            }
            kind => matches!(
                kind,
                ExprKind::Compare { .. }
                    | ExprKind::Outcome(Asked::Lost, _)
                    | ExprKind::Unary(Unary::Not | Unary::IsSquare | Unary::IsPrime, _)
                    | ExprKind::Aggregate(Aggregate::All | Aggregate::Any | Aggregate::Distinct, _)
            ),
        }
    }

    /// Whether it is like `(x - 1) | (x - 2)`, which people read as "one or the other".
    pub fn reads_as_alternatives(&self) -> bool {
        matches!(&self.kind, ExprKind::Binary(Operator::BitOr, left, right)
            if (left.is_arithmetic() || right.is_arithmetic()) && left.names() == right.names())
    }

    pub fn is_arithmetic(&self) -> bool {
        use Operator::{Add, Div, Mod, Mul, Sub};
        matches!(self.kind, ExprKind::Binary(Add | Sub | Mul | Div | Mod, ..))
    }

    /// The names, single heaps and aggregates of heaps that it reads, with or without a prime.
    pub fn names(&self) -> BTreeSet<String> {
        match &self.kind {
            ExprKind::Name { name, .. } => [name.clone()].into(),
            ExprKind::Heap { index, .. } => [format!("[{index}]")].into(),
            kind if kind.source().and_then(Source::heaps).is_some() => [self.to_string()].into(),
            kind => kind.children().into_iter().flat_map(Self::names).collect(),
        }
    }

    /// Whether `test` holds of this expression or of any inside it.
    pub fn contains(&self, test: &impl Fn(&Expr) -> bool) -> bool {
        test(self) || self.kind.children().into_iter().any(|child| child.contains(test))
    }
}

impl ExprKind {
    pub fn children(&self) -> Vec<&Expr> {
        match self {
            Self::Number(_) | Self::Name { .. } | Self::HeapCount | Self::Uses { .. } => vec![],
            Self::Heap { index: only, .. } | Self::Unary(_, only) => vec![only],
            Self::Binary(_, left, right) => vec![left, right],
            Self::Compare { first, links, membership } => {
                let set = membership.iter().flat_map(|test| test.source.arguments());
                [&**first].into_iter().chain(links.iter().map(|link| &link.1)).chain(set).collect()
            }
            Self::If { condition, then, otherwise } => vec![condition, then, otherwise],
            Self::Aggregate(_, items) | Self::Length(items) | Self::Outcome(_, items) => {
                items.children()
            }
            Self::Item { list, index } => [list.children(), vec![index]].concat(),
            Self::XorMod { modulus, items } => [vec![&**modulus], items.children()].concat(),
            Self::Next { items, default } => {
                items.children().into_iter().chain(default.as_deref()).collect()
            }
            Self::Ranked { list, index } => [list.items.children(), vec![index]].concat(),
        }
    }

    /// The list that this node itself ranges over, or looks into.
    pub fn source(&self) -> Option<&Source> {
        match self {
            Self::Compare { membership, .. } => membership.as_ref().map(|test| &test.source),
            _ => self.items().map(Items::source),
        }
    }

    /// The generators whose names this node itself binds.
    pub fn generators(&self) -> impl Iterator<Item = &Generator> {
        self.items().into_iter().flat_map(Items::with_sorted).filter_map(|items| match items {
            Items::Generated(generator) => Some(&**generator),
            Items::Plain(_) => None,
        })
    }

    /// What this node ranges over.
    pub fn items(&self) -> Option<&Items> {
        match self {
            Self::Aggregate(_, items)
            | Self::XorMod { items, .. }
            | Self::Next { items, .. }
            | Self::Outcome(_, items) => Some(items),
            Self::Ranked { list, .. } => Some(&list.items),
            Self::Item { list, .. } | Self::Length(list) => Some(list),
            Self::Number(_)
            | Self::Name { .. }
            | Self::Heap { .. }
            | Self::HeapCount
            | Self::Uses { .. }
            | Self::Unary(..)
            | Self::Binary(..)
            | Self::Compare { .. }
            | Self::If { .. } => None,
        }
    }
}
