//! Chooses what to write as code: the shortest of what is proved, or else a known theorem or
//! a conjecture.

use super::Discovered;
use crate::code::{Arguments, Automaton, Language, Program, Recurrence, Rule, Standing};
use crate::{Result, Status};
use bouton_engines::sequence::values_add_up;
use bouton_rules::Error;
use bouton_rules::game::stated_value;
use bouton_rules::rules::read_claim;
use bouton_rules::rules::syntax::Expr;

/// A rule, whether it gives values, and the result that it belongs to.
type Choice<'a> = (Rule, bool, &'a Discovered);

impl Discovered {
    /// Source code that defines `lost`, or `grundy` where values were asked for. Its opening
    /// comment says whether it is proved. A refusal if there is not even a conjecture.
    pub fn code(&self, language: Language) -> Result<String> {
        let single = self.single_heap.as_deref();
        let (is_proved, scope) = (self.status() == Status::Proved, &self.request.scope);
        let is_whole = scope.given.is_none() && scope.every.is_empty();
        let (standing, choice) = if is_proved {
            let source = single.filter(|_| self.found.formula().is_none()).unwrap_or(self);
            (Standing::Proved, source.proved()?)
        } else if is_whole && let Some(recurrence) = self.recurrence()? {
            (Standing::Cited, Some((Rule::Recurrence(recurrence), true, self)))
        } else {
            match (self.guessed()?, single) {
                (None, Some(single)) => (Standing::Conjectured, single.guessed()?),
                (guess, _) => (Standing::Conjectured, guess),
            }
        };
        let (rule, gives_values, source) = choice.ok_or_else(|| match is_proved {
            true => {
                Error::not_applicable("only the length of a period is proved, which gives no code")
            }
            false => Error::nothing_found("no formula, period or automaton was found"),
        })?;
        let read_heaps = if standing == Standing::Cited { Some(1) } else { source.heaps };
        let adds_up =
            gives_values && read_heaps == Some(1) && is_whole && values_add_up(&self.game);
        let heaps = if adds_up { None } else { self.heaps };
        let mut about = vec![format!("For {}.", scope.subject(&self.game, heaps))];
        about.extend(scope.given.iter().map(|given| format!("Only for positions with {given}.")));
        if adds_up {
            about.push(
                "The heaps are independent, so a position's value is the xor of theirs.".into(),
            );
        }
        let evidence = source.found.evidence().filter(|_| standing == Standing::Conjectured);
        about.extend(evidence.map(ToString::to_string));
        let (rules, count) = (&self.game.setup.rules, self.heaps.unwrap_or(1));
        let arguments = Arguments {
            game: self.game.clone(),
            heaps: read_heaps,
            further: self.further_arguments()?,
            given: scope
                .given
                .as_deref()
                .map(|given| read_claim(given, rules, count))
                .transpose()?,
        };
        let wants_values = self.request.grundy;
        let program =
            Program { standing, about, rule, gives_values, adds_up, wants_values, arguments };
        Ok(program.write(language)?)
    }

    fn proved(&self) -> bouton_rules::Result<Option<Choice<'_>>> {
        let (found, values) = (&self.found, self.request.grundy);
        let period = found.sequence().and_then(|it| Some((it, it.period()?.cycle)));
        Ok(match (found.formula(), period, found.pattern().zip(self.heaps)) {
            (Some(_), ..) => self.formula(),
            (_, Some((sequence, cycle)), _) => Some((Rule::period(sequence, cycle)?, true, self)),
            (.., Some((pattern, heaps))) => {
                let automaton = Automaton::of(pattern, &self.game, heaps, values)?;
                Some((Rule::Automaton(automaton), values, self))
            }
            (None, None, None) => None,
        })
    }

    fn recurrence(&self) -> bouton_rules::Result<Option<Recurrence>> {
        let one_heap_decides = self.heaps == Some(1) || values_add_up(&self.game);
        if one_heap_decides { Recurrence::of(&self.game) } else { Ok(None) }
    }

    fn guessed(&self) -> bouton_rules::Result<Option<Choice<'_>>> {
        let period = self.found.sequence().and_then(|it| Some((it, it.conjecture()?)));
        match (self.formula(), period) {
            (None, Some((sequence, cycle))) => {
                Ok(Some((Rule::period(sequence, cycle)?, true, self)))
            }
            (formula, _) => Ok(formula),
        }
    }

    fn formula(&self) -> Option<Choice<'_>> {
        let (claim, values) = (self.found.claim()?, self.request.grundy);
        let formula = if values { stated_value(claim)? } else { claim.clone() };
        Some((Rule::Formula(formula), values, self))
    }

    /// The parameters that take every value, and the states and tokens that the condition mentions.
    fn further_arguments(&self) -> bouton_rules::Result<Vec<Expr>> {
        let (game, scope, heaps) = (&self.game, &self.request.scope, self.heaps.unwrap_or(1));
        let mentions = game.claim(scope.given.as_deref().unwrap_or("True"), heaps)?.mentions;
        let free = (heaps..).zip(mentions).filter(|&(_, is_free)| is_free);
        let free = free.map(|(coordinate, _)| game.coordinate_expr(coordinate, heaps));
        Ok(scope.open_params(game).into_iter().map(Expr::name).chain(free).collect())
    }
}
