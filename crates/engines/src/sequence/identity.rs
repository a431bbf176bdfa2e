//! The text by which a checkpoint names its game. Stored files hold it, so its form is fixed.
//!
//! It is `normal` or `misere`, and then fields, each after one space:
//!
//! - For a code, `0=`, `1=`, `2=` and `3=` give the amounts that may be taken to leave so many
//!   heaps, as ascending ranges like `1..2,5..`. Then comes `unequal` if two parts must differ.
//!   Kayles is `normal 0=1..2 1=1..2 2=1..2 3=`. A code has only one identity.
//! - For other amounts, `take=TERM` says whether `x` stones may be taken, for `x` from 1.
//! - Otherwise `legal=TERM` says whether heap `x` is a position, each `lost=TERM` where the game
//!   is over, and each `N=TERM` whether `x` may become the N heaps `y0`, `y1`, …, for some values
//!   of the counters that no loop binds.
//!
//! A term is `(`, a head, its operands and `)`, with no spaces. A condition is 1 or 0. The heads:
//!
//! - An integer, `x`, `y0`… and the counters `i0`… have no operands. Nor has `fault`: bad input.
//! - `sum:C:W1:W2…` is C plus its operands with these weights.
//! - `natural`, `zero`, `not`, `square` and `prime` say whether their operand is at least 0, is 0,
//!   is 0, is a square, or is prime.
//! - `and`, `or`, `distinct`, `abs`, and the names in `REDUCTIONS`, `BINARIES` and `FUNCTIONS` are
//!   the operations of rule files. `xor_mod` takes the modulus first, and `if` the condition.
//! - `AGGREGATE:iN:STEP` takes from, to, a filter and a body. It aggregates the body over the
//!   counter's values in that range for which the filter holds.
//! - `PICK:LIST` is the `len`, `item` or `turn` (an item, or 0 past the end) of `divisors`, of
//!   `factors`, or of the items `A:B:…`. It takes any number to factor, and then any index.
//!
//! "Take at most half" may be
//! `normal legal=(1) 1=(and(natural(sum:-1:1:-1(x)(y0)))(natural(sum:0:-1:2(x)(y0))))`.
//!
//! The text is read back and compared by meaning, so files outlive changes to the normal form.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::{Recipe, Sequence};
use crate::shape::code::{Amounts, Code};
use crate::shape::heap_rules::{HeapMove, HeapRules};
use bouton_rules::number::Int;
use bouton_rules::term::{
    Aggregate, Binary, Factoring, Fault, Function, List, Loop, Pick, Reduce, Table, Term, Var,
    equivalent,
};

/// Deeper than any term of a rule file, and shallow enough for the stack.
const MAX_DEPTH: usize = 400;

const REDUCTIONS: [(&str, Reduce); 6] = [
    ("xor", Reduce::Xor),
    ("bitand", Reduce::BitAnd),
    ("bitor", Reduce::BitOr),
    ("min", Reduce::Min),
    ("max", Reduce::Max),
    ("gcd", Reduce::Gcd),
];
const BINARIES: [(&str, Binary); 6] = [
    ("mul", Binary::Mul),
    ("div", Binary::Div),
    ("mod", Binary::Mod),
    ("shl", Binary::Shl),
    ("shr", Binary::Shr),
    ("pow", Binary::Pow),
];
const FUNCTIONS: [(&str, Function); 5] = [
    ("isqrt", Function::Isqrt),
    ("bit_count", Function::BitCount),
    ("bit_length", Function::BitLength),
    ("trailing_zeros", Function::TrailingZeros),
    ("zeck_low", Function::ZeckLow),
];
const AGGREGATES: [(&str, Aggregate); 10] = [
    ("sum", Aggregate::Sum),
    ("xor", Aggregate::Xor),
    ("count", Aggregate::Count),
    ("all", Aggregate::All),
    ("any", Aggregate::Any),
    ("min", Aggregate::Min),
    ("max", Aggregate::Max),
    ("gcd", Aggregate::Gcd),
    ("distinct", Aggregate::Distinct),
    ("first", Aggregate::First),
];

fn name_in<T: PartialEq>(table: &[(&str, T)], operation: &T) -> String {
    table.iter().find(|(_, it)| it == operation).expect("each operation has a name").0.into()
}

fn named<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|(it, _)| *it == name).map(|&(_, operation)| operation)
}

impl Sequence {
    /// Text that is equal only for games with equal values.
    pub(super) fn identity(&self) -> String {
        let mut text = String::from(play(self.misere));
        let mut add = |label: &str, term: &Term| text.extend([" ", label, "=", &written(term)]);
        match &self.recipe {
            Recipe::Coded(code, _) => write_code(&mut text, code),
            Recipe::Listed(condition, _) => add("take", condition),
            Recipe::General(_) | Recipe::Partitioned(..) => {
                let HeapRules { legal, endings, moves, .. } = &self.rules;
                add("legal", legal);
                endings.iter().for_each(|ending| add("lost", ending));
                moves.iter().for_each(|rule| add(&rule.parts.to_string(), &rule.condition));
            }
        }
        text
    }
}

fn play(misere: bool) -> &'static str {
    if misere { "misere" } else { "normal" }
}

fn write_code(text: &mut String, code: &Code) {
    for (parts, amounts) in code.sets().into_iter().enumerate() {
        let range = |&(low, high): &(u64, u64)| match high {
            Amounts::ENDLESS => format!("{low}.."),
            _ => format!("{low}..{high}"),
        };
        let ranges: Vec<String> = amounts.ranges().iter().map(range).collect();
        let _ = write!(text, " {parts}={}", ranges.join(","));
    }
    text.push_str(if code.unequal { " unequal" } else { "" });
}

fn written(term: &Term) -> String {
    let head = match term {
        Term::Const(value) => value.to_string(),
        Term::Var(Var::Now(_)) => "x".into(),
        Term::Var(Var::Next(part)) => format!("y{part}"),
        Term::Var(Var::Local(counter)) => format!("i{counter}"),
        Term::Sum(constant, parts) => parts
            .iter()
            .fold(format!("sum:{constant}"), |head, (factor, _)| format!("{head}:{factor}")),
        Term::Reduce(operation, _) => name_in(&REDUCTIONS, operation),
        Term::Binary(operation, ..) => name_in(&BINARIES, operation),
        Term::Apply(function, _) => name_in(&FUNCTIONS, function),
        Term::Loop(it) => {
            format!("{}:i{}:{}", name_in(&AGGREGATES, &it.aggregate), it.counter, it.step)
        }
        Term::Lookup(it) => {
            let pick = match it.pick {
                Pick::Length => "len",
                Pick::Item(_) => "item",
                Pick::Turn(_) => "turn",
            };
            match &it.list {
                List::Given(table) => {
                    table.items().iter().fold(pick.to_owned(), |mut head, item| {
                        let _ = write!(head, ":{item}");
                        head
                    })
                }
                List::Factored(factoring, _) => format!("{pick}:{}", factoring.name()),
            }
        }
        Term::XorMod(..) => "xor_mod".into(),
        Term::Abs(_) => "abs".into(),
        Term::If(..) => "if".into(),
        Term::NonNegative(_) => "natural".into(),
        Term::Zero(_) => "zero".into(),
        Term::Not(_) => "not".into(),
        Term::All(_) => "and".into(),
        Term::Any(_) => "or".into(),
        Term::Distinct(_) => "distinct".into(),
        Term::IsSquare(_) => "square".into(),
        Term::IsPrime(_) => "prime".into(),
        Term::Fail(_) => "fault".into(),
    };
    format!("({head}{})", term.children().into_iter().map(written).collect::<String>())
}

/// Whether an identity that is no code is shown to mean these rules.
pub(super) fn describes(identity: &str, misere: bool, rules: &HeapRules) -> bool {
    let Some(saved) = identity.strip_prefix(play(misere)).and_then(read_rules) else {
        return false;
    };
    let same = |of: &dyn Fn(&HeapRules) -> Term| {
        let (saved, own) = (of(&saved), of(rules));
        written(&saved) == written(&own) || equivalent(&saved, &own)
    };
    let leaving = |parts: usize, rules: &HeapRules| {
        let cases = rules.moves.iter().filter(|rule| rule.parts == parts);
        let changes = Term::from(Var::Now(0)) - Var::Next(0).into();
        let changes = if parts == 1 { changes } else { Term::TRUE };
        Term::all([changes, Term::any(cases.map(|rule| rule.condition.clone()))])
    };
    let parts: BTreeSet<usize> =
        saved.moves.iter().chain(&rules.moves).map(|it| it.parts).collect();
    same(&|rules| rules.legal.clone())
        && same(&|rules| Term::any(rules.endings.clone()))
        && parts.into_iter().all(|parts| same(&|rules| leaving(parts, rules)))
}

fn read_rules(text: &str) -> Option<HeapRules> {
    let mut rules = HeapRules::default();
    for field in text.strip_prefix(' ')?.split(' ') {
        let (label, mut rest) = field.split_once('=')?;
        let term = read_term(&mut rest, MAX_DEPTH).filter(|_| rest.is_empty())?;
        match label {
            "legal" => rules.legal = term,
            "lost" => rules.endings.push(term),
            "take" => {
                let taken = Term::from(Var::Now(0)) - Var::Next(0).into();
                let allowed = term.substitute(&|_| taken.clone());
                let condition = Term::all([taken.at_least(Term::TRUE), allowed]);
                rules.moves.push(HeapMove { parts: 1, condition });
            }
            parts => rules.moves.push(HeapMove { parts: parts.parse().ok()?, condition: term }),
        }
    }
    Some(rules)
}

fn read_term(text: &mut &str, depth: usize) -> Option<Term> {
    let inside = text.strip_prefix('(')?;
    let head;
    (head, *text) = inside.split_at(inside.find(['(', ')'])?);
    let mut operands = Vec::new();
    while text.starts_with('(') {
        operands.push(read_term(text, depth.checked_sub(1)?)?);
    }
    *text = text.strip_prefix(')')?;
    applied(&head.split(':').collect::<Vec<_>>(), operands)
}

fn applied(head: &[&str], operands: Vec<Term>) -> Option<Term> {
    let numbered = |prefix: char, name: &str| name.strip_prefix(prefix)?.parse().ok();
    let first = || operands[0].clone();
    Some(match (head, &operands[..]) {
        ([pick @ ("len" | "item" | "turn"), list @ ..], [.., last]) => {
            let list = match Factoring::ALL.into_iter().find(|it| list == [it.name()]) {
                Some(factoring) => List::Factored(factoring, first()),
                None => {
                    let items = list.iter().map(|item| item.parse().ok());
                    List::Given(Table::new(items.collect::<Option<_>>()?))
                }
            };
            list.pick(match *pick {
                "len" => Pick::Length,
                "item" => Pick::Item(last.clone()),
                _ => Pick::Turn(last.clone()),
            })
        }
        (["x"], []) => Var::Now(0).into(),
        (["fault"], []) => Term::Fail(Fault::DivisionByZero),
        ([name], []) => (numbered('y', name).map(Var::Next))
            .or(numbered('i', name).map(Var::Local))
            .map_or_else(|| name.parse().ok().map(Term::Const), |var| Some(var.into()))?,
        ([name, counter, step], [from, to, filter, body]) => Term::Loop(Box::new(Loop {
            aggregate: named(&AGGREGATES, name)?,
            counter: numbered('i', counter)?,
            step: step.parse().ok()?,
            from: from.clone(),
            to: to.clone(),
            filter: filter.clone(),
            body: body.clone(),
        })),
        (["sum", weights @ ..], _) if weights.len() == operands.len() + 1 => {
            let weights = weights.iter().map(|weight| weight.parse().ok());
            let weights: Vec<Int> = weights.collect::<Option<_>>()?;
            Term::weighted_sum(weights.into_iter().zip([Term::TRUE].into_iter().chain(operands)))
        }
        (["and"], _) => Term::all(operands),
        (["or"], _) => Term::any(operands),
        (["distinct"], _) => Term::distinct(operands),
        (["xor_mod"], [_, rest @ ..]) => Term::xor_mod(first(), rest.to_vec()),
        (["if"], [_, then, otherwise]) => Term::if_else(first(), then.clone(), otherwise.clone()),
        (["abs"], [_]) => first().abs(),
        (["natural"], [_]) => first().at_least(Term::FALSE),
        (["zero"], [_]) => first().equals(Term::FALSE),
        (["not"], [_]) => !first(),
        (["square"], [_]) => first().square_test(),
        (["prime"], [_]) => first().prime_test(),
        ([name], [_]) => first().apply(named(&FUNCTIONS, name)?),
        ([name], [_, right, more @ ..]) => match named(&BINARIES, name) {
            Some(binary) if more.is_empty() => Term::binary(binary, first(), right.clone()),
            _ => Term::reduce(named(&REDUCTIONS, name)?, operands),
        },
        _ => return None,
    })
}
