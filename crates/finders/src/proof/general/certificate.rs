//! Guessing the possible profiles, their signs and a ranking. A wrong guess can only make a proof fail.

use super::sweeps;
use bouton_kernel::automata::{Compiler, Formula};
use bouton_kernel::induction::general::{
    Field, Generalisation, Kind, Model, MoveKind, Part, Profiling, Sign, Symbol, Unranked, reads,
    variable,
};
use bouton_kernel::{Argument, Purpose};
use bouton_rules::Result;
use bouton_rules::budget::Budget;
use bouton_rules::ground::{Descent, Ranking, USUAL_DESCENTS};
use bouton_rules::number::{Int, gcd};
use bouton_rules::term::{Binary, Reduce, Term};

/// Beyond either, the possible profiles are given up, and any profile counts as possible.
const MAX_ROUNDS: usize = 32;
const MAX_STATES: usize = 1000;

/// Each unit of a threshold or a period costs a round in finding the possible profiles.
const MAX_THRESHOLD: u64 = 8;
const MAX_PERIOD: u64 = 16;

/// The argument with the first ranking that holds, or else with the last. Nothing is proved yet.
pub(super) fn argue(profiling: Profiling, budget: &Budget) -> Result<Argument<Generalisation>> {
    let (model, sweeping) = (profiling.model(), sweeps::guess(&profiling, budget)?);
    let possible = match model.profile.fields.is_empty() {
        true => Formula::Constant(true),
        false => closure(&|known| widened(&profiling, profiling.one_more(known)?, larger), budget)?,
    };
    let (terms, fields) = (model.terms(), model.profile.fields.iter().enumerate());
    let signs =
        fields.flat_map(|(at, it)| signs(it, &terms).into_iter().map(move |sign| (at, sign)));
    let (signs, descents, states) = (signs.collect(), descents(model), model.states.clone());
    let profiling = sweeping.into_iter().try_fold(profiling, Profiling::sweeping)?;
    let unranked = Unranked::new(profiling.assuming(possible, signs)?)?;
    let ranked = |of_heaps: &[Descent]| {
        let last = [Descent::Sum(states.clone())];
        unranked.ranked(&Ranking([&[Descent::Tokens], of_heaps, &last].concat()))
    };
    let mut argument = ranked(USUAL_DESCENTS[0])?;
    for of_heaps in descents {
        if argument.meets(Purpose::Ending, budget)? {
            break;
        }
        argument = ranked(of_heaps)?;
    }
    Ok(argument)
}

/// The ways for the heaps to go down that are worth trying after their total.
fn descents(model: &Model) -> Vec<&'static [Descent]> {
    let splits = model.kinds.iter().any(MoveKind::splits);
    let suits = |descent: &Descent| match descent {
        Descent::FromFirst | Descent::FromLast => {
            !splits && (model.indexed || model.kinds.iter().all(|kind| kind.touched == 0))
        }
        Descent::FromSmallest => !splits,
        _ => true,
    };
    USUAL_DESCENTS[1..].iter().copied().filter(|it| it.iter().all(suits)).collect()
}

/// Adds one heap a round until no new profile appears.
pub(super) fn closure(
    one_more: &dyn Fn(&Formula) -> Result<Formula>,
    budget: &Budget,
) -> Result<Formula> {
    let (mut known, mut compiler) = (Formula::Constant(false), Compiler::new(budget));
    for round in 1..=MAX_ROUNDS {
        let about = format!("The profiles of up to {round} heaps, and of more that are like them.");
        let more = one_more(&known)?.named("round", about);
        let automaton = compiler.decide(&more)?;
        if automaton == compiler.decide(&known)? {
            return Ok(known);
        }
        if automaton.states() > MAX_STATES {
            break;
        }
        known = more;
    }
    Ok(Formula::Constant(true))
}

/// A total takes ever more values, so each one stands for all that are `alike`. That is given the
/// field, all terms that read the profile, the value and another.
pub(super) fn widened(
    profiling: &Profiling,
    mut profiles: Formula,
    alike: fn(&Field, &[&Term], Term, Term) -> Term,
) -> Result<Formula> {
    let (model, division) = (profiling.model(), profiling.division());
    let is_total =
        |it: &&Field| matches!(it.kind, Kind::Sum | Kind::Ties { .. } | Kind::Leaders { .. });
    let totals = model.profile.all().filter(is_total);
    let read = Vec::from_iter(profiles.tracks().into_iter().map(variable));
    for (field, part) in totals.flat_map(|field| [(field, Part::Whole), (field, Part::After)]) {
        let [new, old] =
            [part, Part::Spare].map(|part| Symbol::Column(field.columns.end - 1, part));
        if !read.contains(&new.number()) {
            continue;
        }
        let alike = alike(field, &model.terms(), old.term(), new.term());
        let related = division.holds(&Term::any([new.term().equals(old.term()), alike]))?;
        profiles = division.exists(&[old], profiles.relabelled(&[(new, old)]) & related)?;
    }
    Ok(profiles)
}

/// The larger values that seem alike.
fn larger(field: &Field, terms: &[&Term], old: Term, new: Term) -> Term {
    let ((threshold, period), gap) = (repetition(field, terms), new - old.clone());
    Term::all([
        old.at_least(Term::number(threshold)),
        gap.clone().at_least(Term::FALSE),
        !Term::binary(Binary::Mod, gap, Term::number(period)),
    ])
}

/// All values that the terms cannot tell apart. This forgets that a total is at least its items,
/// which would cost far too much where each is there before and after a move.
pub(super) fn indistinct(field: &Field, terms: &[&Term], old: Term, new: Term) -> Term {
    let thresholds = terms.iter().flat_map(|term| term.subterms()).filter_map(|term| {
        let (Term::NonNegative(only) | Term::Zero(only)) = term else { return None };
        let (constant, parts) = only.clone().into_sum();
        let is_it = |part: &Term| matches!(part, Term::Var(_)) && reads_total(part, field);
        let is_lower_bound = matches!(term, Term::NonNegative(_)) && constant < Int::ZERO;
        let threshold = size(&constant).saturating_add((!is_lower_bound).into());
        parts.iter().any(|(_, part)| is_it(part)).then_some(threshold)
    });
    let threshold = Term::number(thresholds.max().unwrap_or(0).min(MAX_THRESHOLD));
    let period = Term::number(repetition(field, terms).1);
    let is_in_step = !Term::binary(Binary::Mod, new.clone() - old.clone(), period);
    Term::all([old.at_least(threshold.clone()), new.at_least(threshold), is_in_step])
}

/// The number of heaps is a total too.
fn reads_total(term: &Term, field: &Field) -> bool {
    reads(term, |symbol| match symbol {
        Symbol::Column(column, _) => column + 1 == field.columns.end,
        _ => symbol == Symbol::Length && field.item == [Term::TRUE],
    })
}

fn size(number: &Int) -> u64 {
    u64::try_from(number.signum() * number).unwrap_or(u64::MAX)
}

/// `terms` are all that read the profile.
fn signs(field: &Field, terms: &[&Term]) -> Vec<Sign> {
    match field.kind {
        Kind::Xor | Kind::XorMod(_) => vec![Sign::Digit],
        Kind::Max | Kind::Min | Kind::Ties { .. } | Kind::Leaders { .. } => vec![Sign::Extreme],
        Kind::Sum => match repetition(field, terms) {
            (_, 1) => vec![Sign::Positive],
            (_, period) => vec![Sign::NoMultipleOf(period), Sign::Positive],
        },
    }
}

/// From where on, and with what period, the terms seem to treat the values of a total alike.
fn repetition(field: &Field, terms: &[&Term]) -> (u64, u64) {
    let (mut threshold, mut period) = (2, 1u64);
    for term in terms.iter().flat_map(|term| term.subterms()).filter(|it| reads_total(it, field)) {
        let (repeat, scale) = match term {
            Term::Sum(constant, _) => {
                threshold = threshold.max(size(constant).saturating_add(1));
                continue;
            }
            Term::Binary(Binary::Mod, _, modulus) => (modulus.constant().map_or(1, size), 1),
            Term::Binary(Binary::Div, _, divisor) => (1, divisor.constant().map_or(1, size)),
            Term::Reduce(Reduce::BitAnd, parts) => {
                let mask = parts[0].constant().map_or(0, size).min(MAX_PERIOD);
                ((mask + 1).next_power_of_two(), 1)
            }
            _ => continue,
        };
        let repeat = repeat.saturating_mul(scale.saturating_mul(scale));
        let common = size(&gcd(&period.into(), &repeat.into()));
        period = Some((period / common).saturating_mul(repeat))
            .filter(|&longer| longer <= MAX_PERIOD)
            .unwrap_or(period);
    }
    (threshold.min(MAX_THRESHOLD), period)
}
