//! A number of heaps from which more make no difference to a comparison of rules.
//!
//! This is a lemma that the kernel trusts. Its `shape/tests.rs` tries it on random rules.
//!
//! **Lemma.** Let [`Needs::of`] give `chosen` and `witnesses` for some rules, and take a position
//! with a change to it. Then at most `chosen + witnesses` heaps, the changed ones among them, are
//! enough: leaving out any of the others alters neither whether the position is legal, nor which
//! ending holds, nor whether the change is a move. Bounds on the total are left aside.
//!
//! **Proof.** A statement sees the heaps that it chooses, and the others only through aggregates
//! whose value the change fixes. One heap keeps the value of a `max` or the truth of an `any`, two
//! that of a `distinct`, and `c + 1` that of a `count` that is compared with `c`. With these
//! *witnesses* kept, each choice of heaps that remains has the same verdict. Keep also one choice
//! that makes the change a move, if there is any.
//!
//! So two sets of rules that differ on many heaps also differ on [`enough_heaps`].

use super::window::radius;
use crate::ground::{Lowering, Setup};
use crate::rules::syntax::{
    Aggregate, Choice, Comparison, Expr, ExprKind, Heaps, Items, MoveRule, Operator, Source,
};

/// Rules that would have to be compared on each number of heaps beyond this are not recognised.
pub const MAX_COMPARED: usize = 12;
/// Larger counts and offsets would give a cutoff too large to unroll.
const MAX_CONSTANT: usize = 16;

/// For two sets of rules, each with the tokens that are used up marked. A bound on the total in a
/// `require` is left aside, which is sound where the moves compared with do not raise the total.
pub fn enough_heaps(both: [(&Setup, &[bool]); 2]) -> Option<usize> {
    let [own, other] = both.map(|(setup, spent)| Needs::of(setup, spent));
    if let (Some(own), Some(other)) = (own, other) {
        return Some(own.chosen.max(other.chosen) + own.witnesses + other.witnesses);
    }
    // A move is 2r + 1 heaps wide, and the statements that can make it test the ends 3r further off.
    Some(8 * radius(both[0].0)?.max(radius(both[1].0)?) + 4)
}

/// Whether a statement chooses one heap, and needs no witness.
pub(super) fn sees_one_heap(setup: &Setup, rule: &MoveRule) -> bool {
    let mut scan = Scan { setup, names: vec![], may_read_result: false };
    !setup.has_open_params() && scan.statement(rule) == Some((1, 0))
}

#[derive(Clone, Copy)]
pub struct Needs {
    /// The most heaps that one statement chooses.
    pub chosen: usize,
    pub witnesses: usize,
    /// A `require` bounds the total of the heaps, or their number.
    pub is_capped: bool,
}

impl Needs {
    pub fn of(setup: &Setup, spent: &[bool]) -> Option<Self> {
        let rules = &setup.rules;
        if matches!(rules.heaps.rule, Heaps::Named(_)) {
            return None;
        }
        let scan = || Scan { setup, names: vec![], may_read_result: false };
        let mut needs = Self { chosen: 1, witnesses: 0, is_capped: false };
        for part in rules.requires.iter().flat_map(|require| conjuncts(&require.rule)) {
            match scan().is_cap(part) {
                true => needs.is_capped = true,
                // Before the move, and after it.
                false => needs.witnesses += 2 * scan().witnesses(part)?,
            }
        }
        for ending in &rules.endings {
            needs.witnesses += scan().witnesses(&ending.rule.condition)?;
        }
        for rule in rules.moves.iter().map(|stated| &stated.rule) {
            let token = rule.spend.as_ref().and_then(|name| rules.token(&name.text));
            if token.is_none_or(|token| spent.get(token) != Some(&true)) {
                let (chosen, witnesses) = scan().statement(rule)?;
                needs.chosen = needs.chosen.max(chosen);
                needs.witnesses += witnesses;
            }
        }
        Some(needs)
    }
}

fn conjuncts(expr: &Expr) -> Vec<&Expr> {
    match &expr.kind {
        ExprKind::Binary(Operator::And, left, right) => {
            [conjuncts(left), conjuncts(right)].concat()
        }
        _ => vec![expr],
    }
}

struct Bound<'a> {
    name: &'a str,
    is_index: bool,
    /// Chosen by the statement, not bound by an aggregate.
    is_chosen: bool,
    /// One move leaves it several values, and an aggregate that reads it needs witnesses for each.
    varies: bool,
}

struct Scan<'a> {
    setup: &'a Setup,
    names: Vec<Bound<'a>>,
    /// Whether `heaps'` only reads the result, and does not prime every heap.
    may_read_result: bool,
}

impl<'a> Scan<'a> {
    /// The heaps chosen, and the witnesses.
    fn statement(&mut self, rule: &'a MoveRule) -> Option<(usize, usize)> {
        let (names, mut chosen) = match &rule.choice {
            Choice::Each(names) => (&names[..], names.len()),
            Choice::Several { least, most, name } => {
                self.constant(least)?;
                (std::slice::from_ref(name), self.constant(most)?)
            }
            Choice::Split { .. } if rule.choice.has_equal_parts() => return None,
            Choice::Split { heaps, .. } => (&heaps[..], heaps.len()),
        };
        let mut witnesses = 0;
        for (name, source) in &rule.loops {
            let width = self.width(source);
            chosen += width.unwrap_or(0);
            if width.is_none() {
                witnesses += self.over_numbers(source)?;
            }
            let is_index = width.is_some() && matches!(source, Source::Range(_));
            self.names.push(Bound { name: &name.text, is_index, is_chosen: true, varies: true });
        }
        // A move that has to change its one chosen heap leaves no doubt which that is.
        let varies = chosen > 1 || rule.spend.is_some() || !self.setup.rules.states.is_empty();
        self.names.iter_mut().filter(|it| it.is_index).for_each(|it| it.varies = varies);
        let parts = if let Choice::Split { parts, .. } = &rule.choice { &parts[..] } else { &[] };
        for name in names.iter().chain(parts.iter().flat_map(|parts| &parts.names)) {
            let varies = varies || !parts.is_empty();
            self.names.push(Bound { name: &name.text, is_index: false, is_chosen: true, varies });
        }
        self.may_read_result = !names.is_empty();
        Some((chosen, witnesses + self.witnesses(&rule.condition)?))
    }

    /// The heaps that keep the value of the expression, besides the chosen ones.
    fn witnesses(&mut self, expr: &'a Expr) -> Option<usize> {
        match &expr.kind {
            ExprKind::HeapCount => return None,
            ExprKind::Name { .. } => return self.index(expr).is_none().then_some(0),
            ExprKind::Heap { index, primed } => {
                return self.index(index).filter(|it| it.is_chosen || !primed).map(|_| 0);
            }
            ExprKind::Compare { first, links, membership: None } => {
                if expr.kind.children().into_iter().all(|side| self.index(side).is_some()) {
                    return Some(0);
                }
                if let [(comparison, second)] = &links[..] {
                    let is_floor = matches!(comparison, Comparison::AtLeast | Comparison::Less);
                    let tally = self.tally(first, second, is_floor);
                    if let Some(witnesses) = tally.or_else(|| self.tally(second, first, false)) {
                        return Some(witnesses);
                    }
                }
            }
            ExprKind::Aggregate(aggregate, items) if self.width(items.source()).is_some() => {
                let copies = match aggregate {
                    Aggregate::All | Aggregate::Any | Aggregate::Min | Aggregate::Max => 1,
                    Aggregate::Distinct => 2,
                    _ => return None,
                };
                return self.is_fixed(expr).then(|| self.over_heaps(*aggregate, items, copies))?;
            }
            ExprKind::Aggregate(_, items) => {
                return Some(self.over_numbers(items.source())? + self.in_generator(items, None)?);
            }
            ExprKind::Compare { membership: Some(test), .. } => match test.source {
                Source::Heaps { .. }
                    if self.is_fixed(expr) && self.width(&test.source).is_some() =>
                {
                    return Some(1 + self.all(expr.kind.children())?);
                }
                Source::Range(_) | Source::List(_) | Source::Param(_) | Source::Factored(..) => {}
                _ => return None,
            },
            other if other.source().is_some() => return None,
            _ => {}
        }
        self.all(expr.kind.children())
    }

    fn all(&mut self, exprs: Vec<&'a Expr>) -> Option<usize> {
        exprs.into_iter().map(|expr| self.witnesses(expr)).sum()
    }

    fn over_numbers(&mut self, source: &'a Source) -> Option<usize> {
        (source.heaps().is_none() && !matches!(source, Source::Sorted(_)))
            .then(|| self.all(source.arguments()))?
    }

    /// For an aggregate whose value is kept by so many of its items.
    fn over_heaps(
        &mut self,
        aggregate: Aggregate,
        items: &'a Items,
        copies: usize,
    ) -> Option<usize> {
        // Its items are indexes, which change when heaps are left out.
        if matches!(items, Items::Plain(Source::Range(_))) {
            return None;
        }
        let nests = matches!(aggregate, Aggregate::All | Aggregate::Any).then_some(aggregate);
        Some(copies * self.width(items.source())? + self.in_generator(items, nests)?)
    }

    /// An aggregate of the kind that `nests` may be the body: together they are one quantifier.
    fn in_generator(&mut self, items: &'a Items, nests: Option<Aggregate>) -> Option<usize> {
        let Items::Generated(generator) = items else { return Some(0) };
        let source = &generator.source;
        let is_index = matches!(source, Source::Range(_)) && self.width(source).is_some();
        let outer = self.names.len();
        let bound = |name: &'a str| Bound { name, is_index, is_chosen: false, varies: true };
        self.names.extend(generator.names.iter().map(|name| bound(&name.text)));
        let body = match &generator.body.kind {
            ExprKind::Aggregate(inner, items)
                if Some(*inner) == nests && self.width(items.source()).is_some() =>
            {
                self.over_heaps(*inner, items, 1)
            }
            _ => self.witnesses(&generator.body),
        };
        let filter = self.all(generator.filter.iter().collect());
        self.names.truncate(outer);
        Some(body? + filter?)
    }

    /// For a count, or a sum of natural numbers, that is compared with a small constant.
    fn tally(&mut self, total: &'a Expr, limit: &'a Expr, is_floor: bool) -> Option<usize> {
        let ExprKind::Aggregate(aggregate, items) = &total.kind else { return None };
        let is_natural = match &**items {
            Items::Plain(source) => matches!(source, Source::Heaps { .. }),
            Items::Generated(generator) => match &generator.body.kind {
                ExprKind::Name { name, .. } => generator.names.iter().any(|it| it.text == *name),
                ExprKind::Number(number) => number.is_one(),
                other => matches!(other, ExprKind::Compare { .. } | ExprKind::Heap { .. }),
            },
        };
        let counts = *aggregate == Aggregate::Count || *aggregate == Aggregate::Sum && is_natural;
        let copies = (self.constant(limit)? + usize::from(!is_floor)).max(1);
        (counts && self.is_fixed(total)).then(|| self.over_heaps(*aggregate, items, copies))?
    }

    /// Whether this is like `sum(heaps) <= 1000`, or without splits `len(heaps) <= 1000`.
    fn is_cap(&self, expr: &'a Expr) -> bool {
        let ExprKind::Compare { first, links, membership: None } = &expr.kind else { return false };
        let (total, limit) = match &links[..] {
            [(Comparison::Less | Comparison::AtMost, limit)] => (&**first, limit),
            [(Comparison::Greater | Comparison::AtLeast, total)] => (total, &**first),
            _ => return false,
        };
        self.is_constant(limit)
            && match &total.kind {
                ExprKind::HeapCount => !self.setup.rules.splits(),
                ExprKind::Aggregate(Aggregate::Sum, items) => {
                    matches!(**items, Items::Plain(Source::Heaps { .. }))
                }
                _ => false,
            }
    }

    /// How many heaps make one item, if the source runs over the heaps or their indexes.
    fn width(&self, source: &Source) -> Option<usize> {
        let is_end =
            |end: &Expr| matches!(end.kind, ExprKind::HeapCount) || self.index(end).is_some();
        let is_start = |start: &Expr| match &start.kind {
            ExprKind::Binary(Operator::Add, index, one) => {
                self.index(index).is_some() && literal(one) == Some(1)
            }
            _ => literal(start) == Some(0) || self.index(start).is_some(),
        };
        match source {
            Source::Heaps { primed } => (!primed || self.may_read_result).then_some(1),
            Source::Pairs { primed } => (!primed || self.may_read_result).then_some(2),
            Source::Range(arguments) => match &arguments[..] {
                [end] => is_end(end).then_some(1),
                [start, end] => (is_start(start) && is_end(end)).then_some(1),
                _ => None,
            },
            Source::List(_) | Source::Sorted(_) | Source::Param(_) | Source::Factored(..) => None,
        }
    }

    fn bound(&self, expr: &Expr) -> Option<&Bound<'a>> {
        let ExprKind::Name { name, .. } = &expr.kind else { return None };
        self.names.iter().rfind(|bound| bound.name == name)
    }

    fn index(&self, expr: &Expr) -> Option<&Bound<'a>> {
        self.bound(expr).filter(|bound| bound.is_index)
    }

    /// Whether the move fixes the value of the expression.
    fn is_fixed(&self, expr: &Expr) -> bool {
        !expr.contains(&|part| self.bound(part).is_some_and(|bound| bound.varies))
    }

    fn is_constant(&self, expr: &Expr) -> bool {
        !expr.contains(&|part| match &part.kind {
            ExprKind::Name { name, .. } => {
                self.bound(part).is_some() || self.setup.rules.param(name).is_none()
            }
            other => {
                !matches!(other, ExprKind::Number(_) | ExprKind::Unary(..) | ExprKind::Binary(..))
            }
        })
    }

    fn constant(&self, expr: &'a Expr) -> Option<usize> {
        let value = || Lowering::new(self.setup, &[], &[]).constant(expr).ok();
        usize::try_from(self.is_constant(expr).then(value)??).ok().filter(|&it| it <= MAX_CONSTANT)
    }
}

pub(super) fn literal(expr: &Expr) -> Option<usize> {
    let ExprKind::Number(number) = &expr.kind else { return None };
    usize::try_from(number).ok().filter(|&it| it <= MAX_CONSTANT)
}
