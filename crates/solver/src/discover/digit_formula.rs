//! Formulas with `isqrt` and `zeck_low`, for automata that read Fibonacci digits and their kin.

use bouton_engines::members::completions;
use bouton_engines::plan::Aside;
use bouton_finders::fit::Space;
use bouton_finders::fit::beatty::{self, Candidate, Pairs};
use bouton_finders::proof::Solution;
use bouton_kernel::automata::Automaton;
use bouton_rules::budget::Budget;
use bouton_rules::narrow::Narrow;
use bouton_rules::number::{Int, bit_length};
use bouton_rules::rules::syntax::{Aggregate, Comparison, Expr, Function, Operator, Unary};
use bouton_rules::words::listed;
use bouton_rules::{Numeration, Result};

/// A longer list says less than the automaton does.
const MAX_EXCEPTIONS: usize = 12;

/// Candidates are first compared with the positions below this side, for one number and for two.
const SIDES: [u64; 2] = [400, 40];

/// The heaps whose partners show a line begin at the first of these that the given condition
/// allows, past any small exceptions. There are enough of them to fix an offset.
const FAR: [u64; 3] = [1_000_000_000_000, 100_000_000, 100_000];
const FAR_HEAPS: u64 = 300;

/// A claim that is proved equal to the solution, and perhaps the same in words.
pub(super) fn of_solution(
    space: &Space,
    solution: &Solution,
    effort: u64,
    budget: &Budget,
) -> Result<Option<(Expr, Option<String>)>> {
    let free: Vec<usize> = (0..space.names.len()).filter(|&it| space.fixed[it].is_none()).collect();
    let is_recurrence = Numeration::RECURRENCES.contains(&solution.numeration());
    if !is_recurrence || space.wants_values() || !(1..=2).contains(&free.len()) {
        return Ok(None);
    }
    let search = |budget: &Budget| best_claim(&Search { space, solution, free, budget });
    Ok(Aside::digit_formula(effort).attempt(budget, search)?.flatten())
}

fn best_claim(search: &Search) -> Result<Option<(Expr, Option<String>)>> {
    let Search { space, budget, .. } = search;
    let (examples, mut best) = (search.examples(), None);
    for candidate in search.lines()?.into_iter().chain(search.lowest_parts()) {
        let claim = space.game.claim_of(&candidate.claim, space.heaps)?.term;
        let mut exceptions = Exceptions::default();
        budget.spend(300 * examples.len() as u64)?;
        let mut wrong = examples.iter().filter(|(point, lost)| {
            space.coordinates(point).is_some_and(|mut values| claim.holds(&mut values) != Ok(*lost))
        });
        let is_near = wrong.all(|(point, lost)| {
            exceptions.0.insert(search.numbers(point, &candidate), *lost);
            exceptions.0.len() <= MAX_EXCEPTIONS
        });
        if is_near
            && best.as_ref().is_none_or(|(_, Exceptions(old))| exceptions.0.len() < old.len())
        {
            best = Some((candidate, exceptions));
        }
    }
    best.map_or(Ok(None), |(candidate, exceptions)| search.prove(candidate, exceptions))
}

struct Search<'a> {
    space: &'a Space,
    solution: &'a Solution,
    /// The one or two numbers of a point that vary.
    free: Vec<usize>,
    budget: &'a Budget,
}

impl Search<'_> {
    fn point(&self, numbers: [u64; 2]) -> Vec<u64> {
        let mut point = self.space.origin();
        self.free.iter().zip(numbers).for_each(|(&index, number)| point[index] = number);
        point
    }

    fn numbers(&self, point: &[u64], candidate: &Candidate) -> Vec<u64> {
        let mut numbers: Vec<u64> = self.free.iter().map(|&index| point[index]).collect();
        if candidate.is_symmetric {
            numbers.sort_unstable();
        }
        numbers
    }

    fn examples(&self) -> Vec<(Vec<u64>, bool)> {
        let side = SIDES[self.free.len() - 1];
        let points =
            (0..side.pow(self.free.len().to_u32())).map(|it| self.point([it % side, it / side]));
        let outcome = |point: Vec<u64>| {
            let lost = self.solution.is_lost(&self.space.coordinates(&point)?.now)?;
            Some((point, lost))
        };
        points.filter_map(outcome).collect()
    }

    fn lines(&self) -> Result<Option<Candidate>> {
        let [first, second] = self.free[..] else { return Ok(None) };
        let lost = self.solution.automaton(self.budget)?.0;
        let sides = [self.far_pairs(&lost, first, second)?, self.far_pairs(&lost, second, first)?];
        let names = [first, second].map(|it| &self.space.names[it]);
        Ok(beatty::lines(sides, names, &[self.solution.numeration()]))
    }

    fn far_pairs(&self, lost: &Automaton, smaller: usize, larger: usize) -> Result<Pairs> {
        let (numeration, mut pairs) = (self.solution.numeration(), Vec::new());
        let mut codes: Vec<Int> =
            self.point([0; 2]).iter().map(|&it| numeration.encode(&it.into())).collect();
        let is_allowed = |&far: &u64| {
            let mut numbers = [4 * far; 2];
            numbers[usize::from(smaller > larger)] = far;
            self.space.coordinates(&self.point(numbers)).is_some()
        };
        let far = FAR.into_iter().find(is_allowed).unwrap_or(FAR[0]);
        for number in (far..far + FAR_HEAPS).map(Int::from) {
            codes[smaller] = numeration.encode(&number);
            let fixed = (codes.iter().map(bit_length).max().unwrap_or(0), |it| &codes[it as usize]);
            // One partner on each side, and one to spoil the fit where there are more.
            let partners = completions(lost, fixed, &[larger.to_u32()], 3, self.budget)?;
            let differences = partners.iter().map(|code| numeration.decode(&code[0]) - &number);
            pairs.extend(differences.filter(|it| *it >= Int::ZERO).map(|it| (number.clone(), it)));
        }
        Ok(pairs)
    }

    /// Comparisons of one number's `zeck_low` with the other, with itself or with a constant.
    fn lowest_parts(&self) -> Vec<Candidate> {
        if self.solution.numeration() != Numeration::FIBONACCI {
            return Vec::new();
        }
        let (names, mut claims) = (self.free.iter().map(|&it| &self.space.names[it]), Vec::new());
        for (index, name) in names.clone().enumerate() {
            let lowest = name.clone().unary(Unary::Apply(Function::ZeckLow));
            claims.push(name.clone().compare(Comparison::Equal, lowest.clone()));
            let other = names.clone().nth(1 - index).cloned();
            let twice = other.clone().map(|it| Expr::number(2).binary(Operator::Mul, it));
            let constants = Numeration::FIBONACCI.small_place_values().take(4).map(Expr::number);
            for bound in other.into_iter().chain(twice).chain(constants) {
                for comparison in [Comparison::Less, Comparison::AtMost, Comparison::Equal] {
                    let claim = bound.clone().compare(comparison, lowest.clone());
                    claims.extend([
                        claim.clone(),
                        Expr::joined(Operator::Or, [name.clone().equals(0), claim]),
                    ]);
                }
            }
        }
        let remark = "zeck_low gives the smallest part of a number that is written as a sum of \
            Fibonacci numbers, no two of them neighbours.";
        let candidate =
            |claim| Candidate { claim, is_symmetric: false, remark: Some(remark.into()) };
        claims.into_iter().map(candidate).collect()
    }

    /// Adds exceptions until there is no counterexample.
    fn prove(
        &self,
        candidate: Candidate,
        mut exceptions: Exceptions,
    ) -> Result<Option<(Expr, Option<String>)>> {
        let mut names: Vec<Expr> =
            self.free.iter().map(|&it| self.space.names[it].clone()).collect();
        if candidate.is_symmetric {
            names = [Aggregate::Min, Aggregate::Max].map(|it| Expr::call(it, names.clone())).into();
        }
        while exceptions.0.len() <= MAX_EXCEPTIONS {
            let claim = exceptions.applied(&candidate.claim, &names);
            let term = self.space.game.claim_of(&claim, self.space.heaps)?.term;
            let Some(wrong) = self.solution.counterexample(&term, self.budget)? else {
                let sentences: Vec<_> =
                    candidate.remark.into_iter().chain(exceptions.in_words()).collect();
                return Ok(Some((claim, (!sentences.is_empty()).then(|| sentences.join(" ")))));
            };
            let lost = self.solution.is_lost(&wrong.coordinates()) == Some(true);
            let Some(point) = self.space.point(&wrong) else { break };
            if exceptions.0.insert(self.numbers(&point, &candidate), lost).is_some() {
                break;
            }
        }
        Ok(None)
    }
}

/// The numbers at which a candidate is wrong, and whether they are lost.
#[derive(Default)]
struct Exceptions(std::collections::BTreeMap<Vec<u64>, bool>);

impl Exceptions {
    fn with(&self, lost: bool) -> impl Iterator<Item = &Vec<u64>> {
        self.0.iter().filter(move |it| *it.1 == lost).map(|it| it.0)
    }

    fn applied(&self, claim: &Expr, names: &[Expr]) -> Expr {
        let each = |numbers: &Vec<u64>, comparison, operator| {
            let tests = names.iter().zip(numbers);
            Expr::joined(
                operator,
                tests.map(|(name, &it)| name.clone().compare(comparison, Expr::number(it))),
            )
        };
        let won = self.with(false).map(|it| each(it, Comparison::Unequal, Operator::Or));
        let lost = self.with(true).map(|it| each(it, Comparison::Equal, Operator::And));
        let narrowed = Expr::joined(Operator::And, [claim.clone()].into_iter().chain(won));
        Expr::joined(Operator::Or, [narrowed].into_iter().chain(lost))
    }

    fn in_words(&self) -> Option<String> {
        let shown = |numbers: &Vec<u64>| match numbers[..] {
            [first, second] => format!("({first}, {second})"),
            _ => numbers[0].to_string(),
        };
        let clauses = [(true, "lost"), (false, "won")].into_iter().filter_map(|(lost, outcome)| {
            let items: Vec<String> = self.with(lost).map(shown).collect();
            let verb = if items.len() == 1 { "is" } else { "are" };
            (!items.is_empty()).then(|| format!("{} {verb} {outcome}", listed(&items)))
        });
        (!self.0.is_empty())
            .then(|| format!("The only exceptions: {}.", Vec::from_iter(clauses).join("; ")))
    }
}
