//! Division by a parameter, which automata cannot do, is avoided by never needing it.
//!
//! With the divisor `d`, each heap becomes a quotient and a remainder below `d`. A sum of such
//! numbers is `Q * d + R`, where `R` lies within a few multiples of `d`. So its sign, its quotient
//! and its remainder follow from a few cases, none of which multiplies. A second divisor is
//! removed from the result in the same way.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::symbol::{STRIDE, Symbol, reads_only};
use bouton_rules::number::{Int, floor_div, gcd};
use bouton_rules::term::{Binary, Reduce, Slots, Term, Var, implies};
use bouton_rules::{Error, Result};

const MAX_LEVELS: usize = 2;
/// How many multiples of the divisor a remainder may span, on either side of 0.
const MAX_MULTIPLES: i32 = 16;
/// A remainder is copied into each case, so nested divisions would grow without bound.
const MAX_SIZE: usize = 100;
/// The cases of a `min` or `max` double with each operand.
const MAX_OPERANDS: usize = 4;

/// How the symbols are written on tracks.
#[derive(Debug, Default)]
pub struct Division {
    levels: Vec<Level>,
}

#[derive(Debug)]
struct Level {
    /// From 1. A symbol's own variable keeps the remainder, and this says where the quotient is.
    depth: usize,
    divisor: Term,
    /// One symbol for each [`sort`] that is divided.
    sorts: BTreeSet<Symbol>,
    /// What is known of the parameters in the divisor.
    known: Term,
}

/// Symbols that may stand for each other have to be written alike.
fn sort(symbol: Symbol) -> Symbol {
    match symbol {
        Symbol::Heap(_) | Symbol::Left(_) | Symbol::Item(_) | Symbol::ItemLeft(_) => {
            Symbol::Heap(0)
        }
        Symbol::Next(coordinate) => Symbol::Now(coordinate),
        other => other,
    }
}

/// The sorts that a term adds, or chooses between.
fn amounts(term: &Term) -> Vec<Symbol> {
    match term {
        Term::Var(Var::Now(number)) if *number < STRIDE => vec![sort(Symbol::numbered(*number))],
        Term::If(_, then, otherwise) => [amounts(then), amounts(otherwise)].concat(),
        Term::Sum(..) | Term::Abs(_) | Term::Reduce(Reduce::Min | Reduce::Max, _) => {
            term.children().into_iter().flat_map(amounts).collect()
        }
        _ => vec![],
    }
}

/// The dividends and divisors, the innermost first.
fn divisions(terms: &[Term]) -> impl Iterator<Item = (&Term, &Term)> {
    terms.iter().flat_map(Term::subterms).filter_map(|term| match term {
        Term::Binary(Binary::Div | Binary::Mod, dividend, divisor) => {
            Some((&**dividend, &**divisor))
        }
        _ => None,
    })
}

fn is_parametric(divisor: &Term) -> bool {
    let is_param = |(_, part): &(Int, Term)| {
        matches!(part, Term::Var(Var::Now(number)) if *number < STRIDE)
            && reads_only(part, |symbol| matches!(symbol, Symbol::Param(_)))
    };
    divisor.constant().is_none() && divisor.clone().into_sum().1.iter().all(is_param)
}

/// The low digits of `h // 3` depend on all digits of `h`, so constants are worth removing too.
fn constant_divisor(items: &[Term]) -> Option<Term> {
    let of_heaps = divisions(items).filter(|(it, _)| amounts(it).contains(&Symbol::Heap(0)));
    let constants =
        of_heaps.filter_map(|(_, divisor)| divisor.constant().filter(|it| **it > Int::ONE));
    let common = constants.fold(Int::ONE, |common, it| &common * it / gcd(&common, it));
    (!(&common & (&common - Int::ONE)).is_zero()).then_some(Term::Const(common))
}

impl Division {
    /// Suits all these terms. `items` are those of the profile, and `domain` limits the parameters.
    pub fn new(mut terms: Vec<Term>, items: &[Term], domain: &Term) -> Result<Self> {
        let mut levels: Vec<Level> = Vec::new();
        while levels.len() < MAX_LEVELS {
            let parametric = divisions(&terms).map(|it| it.1).find(|it| is_parametric(it)).cloned();
            let constant = || constant_divisor(items).filter(|_| levels.is_empty());
            let Some(divisor) = parametric.or_else(constant) else { break };
            let level = Level::new(divisor, &terms, domain, &levels)?;
            terms = terms.iter().map(|term| level.plain(term)).collect();
            terms.extend(level.sorts.iter().map(|sort| level.is_remainder(sort.term())));
            levels.push(level);
        }
        Ok(Self { levels })
    }

    pub fn is_parametric(&self) -> bool {
        self.levels.iter().any(|level| level.divisor.constant().is_none())
    }

    fn dividing(&self, symbol: Symbol) -> impl DoubleEndedIterator<Item = &Level> {
        self.levels.iter().filter(move |level| level.sorts.contains(&sort(symbol)))
    }

    /// The variables that hold the symbol: the last remainder, then each quotient.
    pub fn variables(&self, symbol: Symbol) -> Vec<usize> {
        let depths = [0].into_iter().chain(self.dividing(symbol).map(|level| level.depth));
        depths.map(|depth| symbol.number() + depth * STRIDE).collect()
    }

    /// The same value, from the variables.
    pub fn rewritten(&self, term: &Term) -> Term {
        self.levels.iter().fold(term.clone(), |term, level| level.plain(&term))
    }

    /// That each remainder is below its divisor. Every number is then written in exactly one way.
    pub fn is_well_formed(&self, symbol: Symbol) -> Term {
        Term::all(self.dividing(symbol).map(|level| {
            let later = self.levels[level.depth..].iter();
            later.fold(level.is_remainder(symbol.term()), |term, later| later.plain(&term))
        }))
    }

    /// The number that the variables of a symbol stand for.
    pub fn decode(&self, symbol: Symbol, values: &mut Slots<Int>) -> Int {
        self.rewritten(&symbol.term()).evaluate(values).unwrap_or_default()
    }

    /// The values of the symbol's variables, where every divisor is constant.
    pub fn encode(&self, symbol: Symbol, number: &Int) -> Vec<Int> {
        let mut values = vec![number.clone()];
        for divisor in self.dividing(symbol).filter_map(|level| level.divisor.constant()) {
            values.push(&values[0] / divisor);
            values[0] %= divisor;
        }
        values
    }

    /// Room for a value of every variable.
    pub fn slots(&self) -> Slots<Int> {
        Slots { now: vec![Int::ZERO; (self.levels.len() + 1) * STRIDE], ..Slots::default() }
    }

    /// Each divisor with its depth.
    pub fn divisors(&self) -> impl Iterator<Item = (usize, &Term)> {
        self.levels.iter().map(|level| (level.depth, &level.divisor))
    }
}

impl Level {
    fn new(divisor: Term, terms: &[Term], domain: &Term, earlier: &[Level]) -> Result<Self> {
        let fixed = amounts(&divisor);
        let is_whole = |symbol| earlier.iter().all(|level| !level.sorts.contains(&symbol));
        let about_divisor = |it: &&Term| reads_only(it, |it| fixed.contains(&it) && is_whole(it));
        let known = domain.conjuncts().iter().filter(about_divisor).filter(|it| !it.can_fail());
        let known = Term::all(known.cloned());
        if !implies(&known, &divisor.clone().at_least(Term::TRUE)) {
            return Err(Error::not_applicable("a divisor is not positive for all the parameters")
                .with_help("narrow them with a given condition, such as `k >= 1`"));
        }
        let may_divide = |symbol: &Symbol| match symbol {
            Symbol::Heap(_) | Symbol::Now(_) | Symbol::Counter(_) => true,
            Symbol::Param(_) => !fixed.contains(symbol),
            _ => false,
        };
        let divided =
            divisions(terms).filter(|(_, it)| **it == divisor).flat_map(|it| amounts(it.0));
        let heaps = divisor.constant().map(|_| Symbol::Heap(0));
        let mut sorts: BTreeSet<Symbol> = divided.chain(heaps).filter(may_divide).collect();
        let is_multiple = |term: &Term| {
            matches!(term, Term::Binary(Binary::Mul, ..)) && term.children().contains(&&divisor)
        };
        // What is compared with a multiple of the divisor, or with a divided number, is divided.
        let mut compared: Vec<Vec<Symbol>> = Vec::new();
        for term in terms.iter().flat_map(Term::subterms) {
            if matches!(term, Term::NonNegative(_) | Term::Zero(_) | Term::Distinct(_)) {
                let group = term.children().into_iter().flat_map(amounts).filter(may_divide);
                sorts.extend(group.clone().filter(|_| term.contains(&is_multiple)));
                compared.push(group.collect());
            }
        }
        while let Some(group) = compared.iter().find(|group| {
            group.iter().any(|it| sorts.contains(it)) && !group.iter().all(|it| sorts.contains(it))
        }) {
            sorts.extend(group);
        }
        Ok(Self { depth: earlier.len() + 1, divisor, sorts, known })
    }

    fn divides(&self, number: usize) -> bool {
        number < STRIDE && self.sorts.contains(&sort(Symbol::numbered(number)))
    }

    fn is_remainder(&self, term: Term) -> Term {
        term.less_than(self.divisor.clone())
    }

    fn multiple(&self, factor: i32) -> Term {
        self.divisor.clone().times(factor)
    }

    /// Exact for every term. Where a product is left, the automata refuse it later.
    fn plain(&self, term: &Term) -> Term {
        self.joined(self.pair(term))
    }

    fn joined(&self, (quotient, rest): (Term, Term)) -> Term {
        match quotient == Term::FALSE {
            true => rest,
            false => Term::binary(Binary::Mul, quotient, self.divisor.clone()) + rest,
        }
    }

    /// `Q` and `R` such that the term is `Q * d + R`.
    fn pair(&self, term: &Term) -> (Term, Term) {
        let is_divided = |term: &Term| amounts(term).iter().any(|it| self.sorts.contains(it));
        let rest = match term {
            Term::Var(Var::Now(number)) if self.divides(*number) => {
                return (Var::Now(number + self.depth * STRIDE).into(), term.clone());
            }
            Term::Sum(constant, parts) => {
                let pairs = parts.iter().map(|(weight, part)| (weight, self.pair(part)));
                let (quotients, rests): (Vec<_>, Vec<_>) =
                    pairs.map(|(k, (q, r))| ((k.clone(), q), (k.clone(), r))).unzip();
                let rest = Term::weighted_sum(rests) + Term::Const(constant.clone());
                return (Term::weighted_sum(quotients), rest);
            }
            Term::If(test, then, otherwise) => {
                let (test, yes, no) = (self.plain(test), self.pair(then), self.pair(otherwise));
                let quotient =
                    if yes.0 == no.0 { yes.0 } else { Term::if_else(test.clone(), yes.0, no.0) };
                return (quotient, Term::if_else(test, yes.1, no.1));
            }
            Term::Reduce(reduce @ (Reduce::Min | Reduce::Max), parts)
                if parts.len() <= MAX_OPERANDS && is_divided(term) =>
            {
                let (first, rest) = (parts[0].clone(), Term::reduce(*reduce, parts[1..].to_vec()));
                let first_is_larger = first.clone().at_least(rest.clone());
                let keeps = if *reduce == Reduce::Max { first_is_larger } else { !first_is_larger };
                if !term.can_fail() {
                    return self.pair(&Term::if_else(keeps, first, rest));
                }
                term.map_children(&|child| self.plain(child))
            }
            Term::Abs(only) if is_divided(term) && !term.can_fail() => {
                let only = (**only).clone();
                return self.pair(&Term::if_else(
                    only.clone().at_least(Term::FALSE),
                    only.clone(),
                    -only,
                ));
            }
            Term::Binary(Binary::Mul, left, right)
                if [left, right].iter().any(|it| ***it == self.divisor) =>
            {
                let other = if **left == self.divisor { right } else { left };
                return (self.plain(other), Term::FALSE);
            }
            Term::Binary(binary @ (Binary::Div | Binary::Mod), dividend, divisor) => {
                self.divided(*binary, self.pair(dividend), divisor)
            }
            Term::NonNegative(only) => self.compared(self.pair(only), Term::at_least),
            Term::Zero(only) => self.compared(self.pair(only), Term::equals),
            _ => term.map_children(&|child| self.plain(child)),
        };
        (Term::FALSE, rest)
    }

    /// The same number with a small `R`, and the values that `R // d` may have.
    fn bounded(
        &self,
        (quotient, rest): &(Term, Term),
    ) -> Option<(Term, Term, RangeInclusive<i32>)> {
        if quotient.can_fail() || rest.can_fail() || rest.size() > MAX_SIZE {
            return None;
        }
        let whole =
            self.divisor.constant().map(|divisor| floor_div(&rest.clone().into_sum().0, divisor));
        let whole = whole.unwrap_or_default();
        let rest = rest.clone() - self.divisor.clone().times(whole.clone());
        let remainders = rest.subterms().into_iter().filter_map(|term| match term {
            Term::Var(Var::Now(number)) if self.divides(*number) => {
                Some(self.is_remainder(term.clone()))
            }
            _ => None,
        });
        let known = Term::all(remainders.chain([self.known.clone()]));
        let below = |factor: i32| rest.clone().less_than(self.multiple(factor));
        if !implies(&known, &Term::all([below(MAX_MULTIPLES), !below(1 - MAX_MULTIPLES)])) {
            return None;
        }
        let most = (0..MAX_MULTIPLES).find(|&most| implies(&known, &below(most + 1)))?;
        let least = (0..MAX_MULTIPLES).find(|&least| implies(&known, &!below(-least)))?;
        Some((quotient.clone() + Term::Const(whole), rest, -least..=most))
    }

    /// `test(Q * d + R, 0)`, for `==` and `>=`. It holds exactly when, for some `i`, it holds of
    /// both `Q + i` and `R - i * d`.
    fn compared(&self, pair: (Term, Term), test: fn(Term, Term) -> Term) -> Term {
        match pair.0.constant().is_none().then(|| self.bounded(&pair)).flatten() {
            Some((quotient, rest, multiples)) => Term::any(multiples.map(|i| {
                Term::all([
                    test(quotient.clone(), Term::number(-i)),
                    test(rest.clone(), self.multiple(i)),
                ])
            })),
            None => test(self.joined(pair), Term::FALSE),
        }
    }

    fn divided(&self, binary: Binary, pair: (Term, Term), divisor: &Term) -> Term {
        if *divisor == self.divisor
            && let Some((quotient, rest, mut multiples)) = self.bounded(&pair)
        {
            let result = |i: i32| match binary {
                Binary::Div => quotient.clone() + Term::number(i),
                _ => rest.clone() - self.multiple(i),
            };
            let lowest = result(multiples.next().unwrap_or(0));
            return multiples.fold(lowest, |lower, i| {
                Term::if_else(rest.clone().at_least(self.multiple(i)), result(i), lower)
            });
        }
        let by = |binary, dividend| Term::binary(binary, dividend, self.plain(divisor));
        let modulus = divisor.constant().filter(|it| **it > Int::ZERO && !pair.0.can_fail());
        let times = modulus.zip(self.divisor.constant()).filter(|(m, d)| (*d % *m).is_zero());
        match (binary, times) {
            (Binary::Div, Some((m, d))) => pair.0.times(d / m) + by(binary, pair.1),
            (_, Some(_)) => by(binary, pair.1),
            (Binary::Mod, None) if modulus.is_some() => {
                by(binary, self.joined((by(binary, pair.0), pair.1)))
            }
            _ => by(binary, self.joined(pair)),
        }
    }
}
