//! The profile of some heaps: the aggregates that the rules and the claim read, as a few numbers.
//!
//! No heaps have the profile of zeros, and adding heaps gives the same profile in any order.

use super::symbol::{MAX_COLUMNS, Part, Symbol, reads, replaced};
use bouton_rules::number::Int;
use bouton_rules::term::{Binary, Reduce, Term};
use bouton_rules::words::listed;
use bouton_rules::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Xor,
    /// For each binary place, the number of ones modulo this. Column `j` has digit `j` of each.
    XorMod(usize),
    Sum,
    Max,
    /// Whether there is an item, and the least.
    Min,
    /// Whether there is an item, the largest or least, and the total weight of those equal to it.
    Ties {
        largest: bool,
    },
    /// How many of these two or more places are filled, the largest or least items in order (0 in
    /// an empty place), and how many further items equal the last.
    Leaders {
        largest: bool,
        places: usize,
    },
}

/// One aggregate.
#[derive(Clone, Debug)]
pub struct Field {
    pub kind: Kind,
    /// What a heap adds: natural numbers over `Item(0)`, `ItemIndex(0)` and constants; in a joint
    /// field, also `ItemLeft(0)`.
    pub item: Vec<Term>,
    pub columns: std::ops::Range<usize>,
    /// The expression that first asked for it.
    pub text: String,
}

/// A property that no heaps have together unless one of them has it alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    /// The binary digit `Symbol::Mark` is 1.
    Digit,
    /// The largest or least item is `Symbol::Mark`; or one of the leaders is.
    Extreme,
    NoMultipleOf(u64),
    Positive,
}

#[derive(Clone, Debug, Default)]
pub struct Profile {
    pub fields: Vec<Field>,
    /// The aggregates that read each heap both before and after a sweep. They have no `After`.
    pub joint: Vec<Field>,
    /// What holds of the profile of every whole position: that just one heap has index 0, say.
    pub facts: Vec<Term>,
}

impl Profile {
    /// The columns of this aggregate, which joins the profile if it is new.
    pub fn field(
        &mut self,
        kind: Kind,
        item: Vec<Term>,
        text: &str,
        of: Part,
    ) -> Result<Vec<Term>> {
        if let Some(known) = self.all().find(|it| it.kind == kind && it.item == item) {
            return Ok(known.terms(of));
        }
        let width = match kind {
            Kind::XorMod(modulus) => (modulus - 1).ilog2() as usize + 1,
            Kind::Leaders { places, .. } => places + 2,
            _ => item.len(),
        };
        let columns = self.width()..self.width() + width;
        if columns.end > MAX_COLUMNS {
            return Err(Error::too_large("the rules and the claim read too many aggregates"));
        }
        let is_joint = item.iter().any(|term| reads(term, |it| it == Symbol::ItemLeft(0)));
        let field = Field { kind, item, columns, text: text.into() };
        let terms = field.terms(of);
        if is_joint { &mut self.joint } else { &mut self.fields }.push(field);
        Ok(terms)
    }

    /// The term with each remainder of several sums as that of one sum. Where it is not 0, a single
    /// heap then accounts for that, as in `(sum(heaps) - len(heaps)) % 2`.
    pub fn with_remainders(&mut self, term: &Term) -> Result<Term> {
        let mut merged = Vec::new();
        for whole in term.subterms() {
            let Term::Binary(Binary::Mod, dividend, modulus) = whole else { continue };
            let (constant, parts) = dividend.clone().into_sum();
            let sums = self.fields.iter().filter(|field| field.kind == Kind::Sum);
            let fields = parts.iter().map(|(factor, part)| {
                let is_it = |field: &&Field| field.terms(Part::Whole)[0] == *part;
                sums.clone().find(is_it).map(|field| (factor.clone(), field))
            });
            let fields: Vec<_> = fields.collect::<Option<_>>().unwrap_or_default();
            if fields.len() < 2 || modulus.constant().is_none_or(|it| *it <= Int::ONE) {
                continue;
            }
            let reduced = |term| Term::binary(Binary::Mod, term, (**modulus).clone());
            let items =
                fields.iter().map(|(factor, field)| (factor.clone(), field.item[0].clone()));
            let item = reduced(Term::weighted_sum(items));
            let texts = Vec::from_iter(fields.iter().map(|(_, field)| field.text.as_str()));
            let text = format!("the total made of {}", listed(&texts));
            let total = self.field(Kind::Sum, vec![item], &text, Part::Whole)?.remove(0);
            merged.push((whole, reduced(total + Term::Const(constant))));
        }
        Ok(if merged.is_empty() { term.clone() } else { with_parts(term, &merged) })
    }

    /// Drops the fields that none of the terms reads, unless working one out may be bad input.
    pub fn keep_those_in(&mut self, terms: &[&Term]) {
        let is_needed = |field: &Field| {
            let is_own = |it| matches!(it, Symbol::Column(at, _) if field.columns.contains(&at));
            terms.iter().any(|term| reads(term, is_own)) || field.item.iter().any(Term::can_fail)
        };
        self.fields.retain(is_needed);
        self.joint.retain(is_needed);
    }

    /// The joint fields come last.
    pub fn all(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().chain(&self.joint)
    }

    fn width(&self) -> usize {
        self.all().map(|field| field.columns.end).max().unwrap_or(0)
    }

    /// Those of a position.
    pub fn columns(&self, part: Part) -> Vec<Symbol> {
        self.fields.iter().flat_map(|field| field.symbols(part)).collect()
    }

    /// The same, and then the joint ones.
    pub fn all_columns(&self, part: Part) -> Vec<Symbol> {
        self.all().flat_map(|field| field.symbols(part)).collect()
    }

    /// Pairs that turn the columns of one part into those of another.
    pub fn recast(&self, from: Part, to: Part) -> Vec<(Symbol, Symbol)> {
        self.all_columns(from).into_iter().zip(self.all_columns(to)).collect()
    }
}

impl Field {
    pub fn symbols(&self, part: Part) -> impl Iterator<Item = Symbol> + use<> {
        self.columns.clone().map(move |column| Symbol::Column(column, part))
    }

    pub fn terms(&self, part: Part) -> Vec<Term> {
        self.symbols(part).map(Symbol::term).collect()
    }

    /// What a touched heap adds.
    pub fn item_of(&self, heap: usize) -> Vec<Term> {
        let pairs = [
            (Symbol::Item(0), Symbol::Heap(heap).term()),
            (Symbol::ItemIndex(0), Symbol::Index(heap).term()),
            (Symbol::ItemLeft(0), Symbol::Left(heap).term()),
        ];
        self.item.iter().map(|term| replaced(term, &pairs)).collect()
    }

    /// The columns of a touched heap alone.
    pub fn alone(&self, heap: usize) -> Vec<Term> {
        self.added(&vec![Term::FALSE; self.columns.len()], heap)
    }

    /// The columns once a touched heap joins those with the columns `old`.
    pub fn added(&self, old: &[Term], heap: usize) -> Vec<Term> {
        let new = self.item_of(heap);
        let both = |reduce, at: usize| Term::reduce(reduce, [old[at].clone(), new[at].clone()]);
        let alone_or = |at: usize, joined: Term| {
            let joined = Term::if_else(new[0].clone(), joined, old[at].clone());
            Term::if_else(old[0].clone(), joined, new[at].clone())
        };
        match self.kind {
            Kind::Xor => vec![both(Reduce::Xor, 0)],
            Kind::XorMod(modulus) => counted(old, &new[0], modulus),
            Kind::Sum => vec![old[0].clone() + new[0].clone()],
            Kind::Max => vec![both(Reduce::Max, 0)],
            Kind::Min => vec![both(Reduce::Max, 0), alone_or(1, both(Reduce::Min, 1))],
            Kind::Ties { largest } => {
                let best = both(if largest { Reduce::Max } else { Reduce::Min }, 1);
                let lead = (new[1].clone() - old[1].clone()).times(if largest { 1 } else { -1 });
                let kept =
                    Term::if_else(!lead.clone(), old[2].clone() + new[2].clone(), old[2].clone());
                let weight = Term::if_else(lead.at_least(Term::TRUE), new[2].clone(), kept);
                vec![both(Reduce::Max, 0), alone_or(1, best), alone_or(2, weight)]
            }
            Kind::Leaders { largest, .. } => with_leader(old, &new[0], largest),
        }
    }

    /// That heaps with these columns have the sign.
    pub fn shows(&self, sign: Sign, columns: &[Term]) -> Term {
        let (mark, first) = (Symbol::Mark.term(), columns[0].clone());
        match sign {
            Sign::Digit => {
                let ones = Term::reduce(Reduce::BitOr, columns.to_vec());
                Term::reduce(Reduce::BitAnd, [ones, mark]).truth()
            }
            Sign::Extreme if let Kind::Leaders { places, .. } = self.kind => {
                let holds_it = |place: usize| {
                    let is_filled = first.clone().at_least(Term::number(place));
                    Term::all([is_filled, columns[place].clone().equals(mark.clone())])
                };
                Term::any((1..=places).map(holds_it))
            }
            Sign::Extreme => {
                let extreme = columns.get(1).unwrap_or(&first).clone().equals(mark);
                Term::all([first, extreme].into_iter().chain(columns.get(2).cloned()))
            }
            Sign::NoMultipleOf(period) => {
                Term::binary(Binary::Mod, first, Term::number(period)).truth()
            }
            Sign::Positive => first.truth(),
        }
    }
}

fn with_parts(term: &Term, parts: &[(&Term, Term)]) -> Term {
    match parts.iter().find(|(old, _)| *old == term) {
        Some((_, new)) => new.clone(),
        None => term.map_children(&|child| with_parts(child, parts)),
    }
}

/// Puts `item` in its place among the leaders, whose columns these are.
fn with_leader(columns: &[Term], item: &Term, largest: bool) -> Vec<Term> {
    let (last, at) = (columns.len() - 2, |place: usize| columns[place].clone());
    let is_filled = |place: usize| at(0).at_least(Term::number(place));
    let stays = |place: usize| {
        let lead = (at(place) - item.clone()).times(if largest { 1 } else { -1 });
        Term::all([is_filled(place), lead.at_least(Term::FALSE)])
    };
    let leaders = (1..=last).map(|place| {
        let follows = if place == 1 { Term::TRUE } else { stays(place - 1) };
        Term::if_else(stays(place), at(place), Term::if_else(follows, item.clone(), at(place - 1)))
    });
    let still_last = Term::all([is_filled(last), at(last - 1).equals(at(last))]);
    let pushed = Term::if_else(still_last, at(last + 1) + Term::TRUE, Term::FALSE);
    let further = Term::if_else(stays(last), at(last + 1) + item.clone().equals(at(last)), pushed);
    [at(0) + !is_filled(last)].into_iter().chain(leaders).chain([further]).collect()
}

/// Adds the ones of `item` to counters modulo `modulus`, one for each binary place.
fn counted(digits: &[Term], item: &Term, modulus: usize) -> Vec<Term> {
    let and = |parts: Vec<&Term>| Term::reduce(Reduce::BitAnd, parts.into_iter().cloned());
    let has = |number: usize, digit: usize| number >> digit & 1 == 1;
    let last = (0..digits.len()).filter(|&digit| has(modulus - 1, digit));
    let full = and(last.map(|digit| &digits[digit]).chain([item]).collect());
    let each = (0..digits.len()).map(|digit| {
        let carry = and(digits[..digit].iter().chain([item]).collect());
        let reset = has(modulus, digit).then(|| full.clone());
        Term::reduce(Reduce::Xor, [digits[digit].clone(), carry].into_iter().chain(reset))
    });
    each.collect()
}
