//! Turns an expression about any number of heaps into a term over their profile.

use std::collections::BTreeSet;

use super::profile::{Kind, Profile};
use super::symbol::{Part, Symbol, reads_only};
use bouton_rules::ground::{Lowering, Setup, plain_where_faultless};
use bouton_rules::rules::syntax::{Aggregate, Comparison, Expr, ExprKind, Items, Name, Source};
use bouton_rules::term::{Fault, Term, Var, implies};
use bouton_rules::{Error, Result};

#[derive(Clone)]
pub(super) enum Meaning {
    Value(Term),
    /// A touched heap, which may be primed.
    Touched(usize),
    /// Each heap that a sweep changes.
    Swept,
    /// The name of a loop that is unrolled only when the expression around it is lowered.
    Unrolled,
}

/// What the indexes in a statement are taken to pick: a touched heap, or none at all.
#[derive(Clone, Default)]
pub(super) struct Places {
    pub known: Vec<(Term, Option<usize>)>,
    /// An index that is not among them. The caller reads the statement again for each choice.
    pub wanted: Option<Term>,
}

pub(super) struct Reader<'a> {
    pub setup: &'a Setup,
    pub profile: Profile,
    pub names: Vec<(String, Meaning)>,
    /// States, then token counts.
    pub extras: Vec<Term>,
    /// The `Left` and `Next` symbols that were read.
    pub primed: BTreeSet<Symbol>,
    /// Whether `heaps'` was read as a whole.
    pub reads_result: bool,
    /// Whether an aggregate read `heaps'[i]`.
    pub reads_each_result: bool,
    /// How far `sorted(heaps)` is read from its least end, and from its largest.
    pub ranks: [usize; 2],
    /// Only while a statement may touch heaps by their index.
    pub places: Option<Places>,
    /// For each aggregate that is being read, the indexes that depend on its counter.
    pub open: Vec<Vec<Term>>,
}

pub(crate) fn beyond(what: &str) -> Error {
    Error::not_applicable(format!("a proof for any number of heaps cannot follow {what}"))
}

/// The counter of the aggregate at this depth. No lowering has so many loops of its own.
pub(super) fn counter(depth: usize) -> Var {
    Var::Local(usize::MAX / 2 + depth)
}

/// The heap that the aggregate at this depth is looking at.
fn item(depth: usize, primed: bool) -> Term {
    if primed { Symbol::ItemLeft(depth) } else { Symbol::Item(depth) }.term()
}

/// That there is a heap with this index.
pub(super) fn in_row(index: &Term) -> Term {
    Term::all([index.clone().at_least(Term::FALSE), index.clone().less_than(Symbol::Length.term())])
}

/// The condition without those of its parts that follow from `known`.
pub(super) fn knowing(known: &Term, condition: &Term) -> Term {
    let is_news = |part: &&Term| part.can_fail() || !implies(known, part);
    Term::all(condition.conjuncts().iter().filter(is_news).cloned())
}

type Supplied<'e> = Vec<(&'e Expr, Term)>;

impl<'a> Reader<'a> {
    pub fn new(setup: &'a Setup, ranks: [usize; 2]) -> Self {
        Self {
            setup,
            profile: Profile::default(),
            names: vec![],
            extras: (0..setup.extras()).map(|extra| Symbol::Now(extra).term()).collect(),
            primed: BTreeSet::new(),
            reads_result: false,
            reads_each_result: false,
            ranks,
            places: None,
            open: vec![],
        }
    }

    pub fn value(&mut self, expr: &Expr) -> Result<Term> {
        let supplied = self.supply([expr])?;
        let term = self.lowering(&supplied).value(expr)?;
        self.profile.with_remainders(&term)
    }

    pub fn condition(&mut self, expr: &Expr) -> Result<Term> {
        let supplied = self.supply([expr])?;
        let mut term = self.lowering(&supplied).condition(expr)?;
        // As in `any(x' == x - k for k in range(…))`, a loop may only name the amount taken.
        if term.contains(&|part| matches!(part, Term::Loop(_))) {
            term = plain_where_faultless(&term);
        }
        self.profile.with_remainders(&term)
    }

    /// That a list or a range holds the number.
    pub fn member(&mut self, number: &Term, source: &Source) -> Result<Term> {
        let supplied = self.supply(source.arguments())?;
        self.lowering(&supplied).member(number, source)
    }

    /// The numbers of a list, or of a constant range.
    pub fn listed(&mut self, source: &Source) -> Result<Option<Vec<Term>>> {
        let supplied = self.supply(source.arguments())?;
        self.lowering(&supplied).listed_numbers(source)
    }

    fn lowering<'e>(&'e self, supplied: &'e Supplied<'e>) -> Lowering<'e> {
        Lowering::new(self.setup, &[], &self.extras).supplying(supplied)
    }

    /// The terms of all parts that read heaps, or a name of ours.
    fn supply<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Result<Supplied<'e>> {
        let (mut supplied, outer) = (Vec::new(), self.names.len());
        exprs.into_iter().try_for_each(|expr| self.walk(expr, outer, &mut supplied))?;
        Ok(supplied)
    }

    /// The first `outer` names were bound outside the expression that is about to be lowered.
    fn walk<'e>(&mut self, expr: &'e Expr, outer: usize, found: &mut Supplied<'e>) -> Result<()> {
        let term = match &expr.kind {
            ExprKind::Name { name, primed } => self.name(name, *primed, outer)?,
            ExprKind::Heap { index, primed } => Some(self.indexed(expr, index, *primed)?),
            ExprKind::HeapCount => Some(self.length()?),
            kind if kind.source().is_some_and(runs_over_heaps) => Some(self.over_heaps(expr)?),
            _ if let Some((count, items, wants_some)) = asks_for_any(expr) => {
                let found = self.any_heap(count, items)?;
                Some(if wants_some { found } else { !found })
            }
            kind => {
                let before = self.names.len();
                for Name { text: name, .. } in kind.generators().flat_map(|it| &it.names) {
                    if self.names.iter().any(|(known, _)| known == name) {
                        return Err(beyond(&format!("two loops that both name `{name}`")));
                    }
                    self.names.push((name.into(), Meaning::Unrolled));
                }
                kind.children().into_iter().try_for_each(|it| self.walk(it, outer, found))?;
                self.names.truncate(before);
                None
            }
        };
        found.extend(term.map(|term| (expr, term)));
        Ok(())
    }

    fn name(&mut self, name: &str, primed: bool, outer: usize) -> Result<Option<Term>> {
        let bound = self.names.iter().rposition(|(known, _)| known == name);
        let symbol = match bound.map(|at| (at, &self.names[at].1)) {
            Some((_, Meaning::Value(value))) => return Ok(Some(value.clone())),
            Some((_, &Meaning::Touched(heap))) => return Ok(Some(self.touched(heap, primed))),
            Some((_, Meaning::Swept)) => return Ok(Some(item(0, primed))),
            _ if primed => self.setup.rules.state(name).map(Symbol::Next),
            Some((at, Meaning::Unrolled)) if at < outer => {
                return Err(beyond(&format!("heaps that are read anew for each `{name}`")));
            }
            None if !self.setup.rules.declares(name) => return Err(beyond("a heap's letter")),
            _ => None,
        };
        self.primed.extend(symbol);
        Ok(symbol.map(Symbol::term))
    }

    fn touched(&mut self, heap: usize, primed: bool) -> Term {
        self.primed.extend(primed.then_some(Symbol::Left(heap)));
        if primed { Symbol::Left(heap) } else { Symbol::Heap(heap) }.term()
    }

    fn length(&mut self) -> Result<Term> {
        if self.setup.rules.splits() { self.count() } else { Ok(Symbol::Length.term()) }
    }

    /// The number of heaps, as a part of the profile.
    pub fn count(&mut self) -> Result<Term> {
        Ok(self.profile.field(Kind::Sum, vec![Term::TRUE], "len(heaps)", Part::Whole)?.remove(0))
    }

    fn indexed(&mut self, expr: &Expr, index: &Expr, primed: bool) -> Result<Term> {
        let index = self.value(index)?;
        if self.setup.rules.splits() {
            return Err(beyond("indexes of heaps beside splits, which shift them"));
        }
        if index.can_fail() {
            return Err(beyond("an index that may have no value"));
        }
        if let Some(depth) = (0..self.open.len()).rfind(|&at| index.reads(|var| var == counter(at)))
        {
            if primed && self.places.is_none() {
                return Err(beyond("`heaps'[i]` beside heaps that `any` chooses"));
            }
            self.reads_each_result |= primed;
            self.open[depth].push(index);
            return Ok(item(depth, primed));
        }
        let is_item = |symbol| matches!(symbol, Symbol::Item(_) | Symbol::ItemLeft(_));
        match &mut self.places {
            Some(places) if reads_only(&index, |symbol| !is_item(symbol)) => {
                match places.known.iter().find(|(known, _)| *known == index) {
                    Some(&(_, Some(heap))) => Ok(self.touched(heap, primed)),
                    Some((_, None)) => Ok(Term::Fail(Fault::IndexOutOfRange)),
                    None => Ok(places.wanted.get_or_insert(index).clone()),
                }
            }
            None if !primed && reads_only(&index, Symbol::is_constant) => self.at(expr, &index),
            _ => Err(beyond("this index of a heap")),
        }
    }

    /// The heap at a constant index, as a part of the profile.
    fn at(&mut self, expr: &Expr, index: &Term) -> Result<Term> {
        let (here, text) = (Symbol::ItemIndex(0).term().equals(index.clone()), expr.to_string());
        let size = Term::if_else(here.clone(), Symbol::Item(0).term(), Term::FALSE);
        let size = self.profile.field(Kind::Max, vec![size], &text, Part::Whole)?.remove(0);
        let count = self.profile.field(Kind::Sum, vec![here], &text, Part::Whole)?.remove(0);
        let exists = knowing(&Symbol::Length.term().truth(), &in_row(index));
        self.profile.facts.push(count.equals(exists.clone()));
        Ok(Term::if_else(exists, size, Term::Fail(Fault::IndexOutOfRange)))
    }
}

/// Whether the list is as long as the position.
fn runs_over_heaps(source: &Source) -> bool {
    let counts = |expr: &&Expr| expr.contains(&|it| matches!(it.kind, ExprKind::HeapCount));
    source.heaps().is_some()
        || matches!(source, Source::Range(_)) && source.arguments().iter().any(counts)
}

/// For `count(…) > 0` or `count(…) == 0` over the heaps: the count, its items, and whether some
/// must hold.
fn asks_for_any(expr: &Expr) -> Option<(&Expr, &Items, bool)> {
    let ExprKind::Compare { first, links, membership: None } = &expr.kind else { return None };
    let ExprKind::Aggregate(aggregate, items) = &first.kind else { return None };
    let adds_tests = matches!(&**items, Items::Generated(it) if it.body.is_condition());
    let counts = *aggregate == Aggregate::Count || *aggregate == Aggregate::Sum && adds_tests;
    let [(comparison, Expr { kind: ExprKind::Number(bound), .. })] = &links[..] else {
        return None;
    };
    let wants_some = match (comparison, u8::try_from(bound).ok()?) {
        (Comparison::Greater | Comparison::Unequal, 0) | (Comparison::AtLeast, 1) => true,
        (Comparison::Equal | Comparison::AtMost, 0) | (Comparison::Less, 1) => false,
        _ => return None,
    };
    (counts && runs_over_heaps(items.source())).then_some((first, items, wants_some))
}
