//! That two games are the same move for move.
//!
//! A certificate gives a region, and completes the map to all coordinates of the other game. For
//! each kind of move in either game, it names the move that answers it in the other. Suppose that
//! for each p in the region, with its legal image f(p):
//!
//! 1. the same ending holds at p and at f(p), if any does;
//! 2. each move p → p' lowers the rank, stays in the region, and its answer leads to f(p');
//! 3. each move f(p) → q has an answer p → p' with f(p') = q.
//!
//! Then the options of f(p) are the images of those of p, so by induction on the rank the two have
//! the same outcome. Since the answers are named, no duty has a quantifier.

use std::sync::Arc;

use super::entailment::{Entailments, Select, agree};
use super::{Case, Reason};
use crate::{Argument, Purpose};
use bouton_rules::ground::{Ground, GroundMove, Ranking, is_faultless, is_safe};
use bouton_rules::term::{Term, Var};
use bouton_rules::{Error, Numeration, Result};

/// Its terms read the position of the first game.
#[derive(Clone, Debug)]
pub struct Copying {
    /// The region is the legal positions that satisfy this and have a legal image.
    pub region: Term,
    /// The other game's states and token counts.
    pub extras: Vec<Term>,
    /// For each game, and each of its kinds of move. One without an answer must be impossible.
    pub answers: [Vec<Option<Answer>>; 2],
    pub ranking: Ranking,
}

/// A move, in terms that also read the unknowns of the move that it answers.
#[derive(Clone, Debug)]
pub struct Answer {
    pub kind: usize,
    /// One for each of [`GroundMove::unknowns`].
    pub unknowns: Vec<Term>,
}

fn natural(terms: &[Term]) -> Vec<Term> {
    terms.iter().map(|term| term.clone().at_least(Term::FALSE)).collect()
}

fn equal(first: &[Term], second: &[Term]) -> Vec<Term> {
    first.iter().zip(second).map(|(first, second)| first.clone().equals(second.clone())).collect()
}

/// What makes it a move from `point` with these unknowns, and where that leads.
fn made(ground: &Ground, rule: &GroundMove, point: &[Term], unknowns: &[Term]) -> [Vec<Term>; 2] {
    let filled = |term: &Term| {
        term.substitute(&|var| match (var, rule.unknowns().position(|it| it == var)) {
            (Var::Now(coordinate), _) => point[coordinate].clone(),
            (_, Some(index)) => unknowns[index].clone(),
            _ => var.into(),
        })
    };
    let conditions = [natural(&unknowns[..rule.changes.len()]), vec![filled(&rule.legal())]];
    [conditions.concat(), ground.successor(rule).iter().map(filled).collect()]
}

/// That an ending holds, and that the first which does is a loss.
fn endings(ground: &Ground, point: &[Term]) -> [Term; 2] {
    ground.endings.iter().rfold([Term::FALSE, Term::FALSE], |[ended, lost], ending| {
        let holds = ending.condition.at(point);
        [Term::any([holds.clone(), ended]), Term::if_else(holds, Term::number(ending.lost), lost)]
    })
}

impl Copying {
    pub fn argument(self, case: &Arc<Case>, select: Select) -> Result<Argument<Reason>> {
        let grounds = [case.scope.game.ground(case.scope.heaps)?, case.other.ground(case.heaps)?];
        let [own, other] = [&*grounds[0], &*grounds[1]];
        self.check_form(case, [own, other])?;
        let map = [&case.image[..case.heaps], &self.extras].concat();
        let image = |point: &[Term]| Vec::from_iter(map.iter().map(|term| term.at(point)));
        let region = |point: &[Term]| {
            let (image, own) = (image(point), [own.require.at(point), self.region.at(point)]);
            [own.into(), natural(&image), vec![other.require.at(&image)]].concat()
        };
        let position = Term::coordinates(own.width);
        let (points, mut inside) = ([&position, &map], region(&position));
        let mut list =
            Entailments { select, coordinates: own.width.max(other.width), duties: vec![] };

        let mut scope = vec![own.require.clone(), case.scope.given.clone()];
        for (index, start) in case.scope.starts()? {
            let about = (Purpose::Meaning, "a state starts below 0");
            list.show(about, &scope, &natural(std::slice::from_ref(&start)))?;
            scope.push(position[index].clone().equals(start));
        }
        let about = (Purpose::Claim, "a position spoken of has no legal image in the region");
        list.show(about, &scope, &[inside.clone(), equal(&map, &case.image)].concat())?;

        let ([ended, lost], [also_ended, also_lost]) =
            (endings(own, &position), endings(other, &map));
        let alike = [agree(ended.clone(), also_ended), agree(lost, also_lost)];
        list.show((Purpose::Outcomes, "the games end differently"), &inside, &alike)?;
        inside.push(!ended);

        for (side, ground) in grounds.iter().enumerate() {
            for (rule, answer) in ground.moves.iter().zip(&self.answers[side]) {
                let unknowns: Vec<Term> = rule.unknowns().map(Term::from).collect();
                let [allowed, result] = made(ground, rule, points[side], &unknowns);
                let (premises, mut conclusions) =
                    ([inside.clone(), allowed].concat(), vec![Term::FALSE]);
                if let Some(Answer { kind, unknowns }) = answer {
                    let answering = &grounds[1 - side];
                    let [allowed, reply] =
                        made(answering, &answering.moves[*kind], points[1 - side], unknowns);
                    let (ours, theirs) =
                        if side == 0 { (&result, &reply) } else { (&reply, &result) };
                    conclusions = [allowed, equal(&image(ours), theirs)].concat();
                }
                if side == 0 {
                    conclusions.extend(region(&result));
                    conclusions.push(self.ranking.lowered(&rule.effect(own.heaps)));
                }
                let about = format!(
                    "a move from line {} of game {} has no copy",
                    rule.place.line,
                    side + 1
                );
                list.show((Purpose::Outcomes, &about), &premises, &conclusions)?;
            }
        }
        Ok(Argument::new(Reason::Copying(case.clone(), self), list.duties, Numeration::BINARY))
    }

    /// That no term can fail or capture a variable, and that each reads only what it may.
    fn check_form(&self, case: &Case, [own, other]: [&Ground; 2]) -> Result<()> {
        let has_loop = |term: &Term| term.contains(&|part| matches!(part, Term::Loop(_)));
        let is_plain = |term: &Term, rule: Option<&GroundMove>| {
            let is_read = |var| {
                matches!(var, Var::Now(coordinate) if coordinate < own.width)
                    || rule.is_some_and(|rule| rule.unknowns().any(|it| it == var))
            };
            is_safe(term, &Term::TRUE) && !has_loop(term) && !term.reads(|var| !is_read(var))
        };
        let is_answered = |ground: &Ground, answers: &[Option<Answer>], answering: &Ground| {
            let fits = |(rule, answer): (&GroundMove, &Option<Answer>)| {
                let is_simple = !rule.is_split() && !has_loop(&rule.legal());
                is_simple
                    && answer.iter().all(|Answer { kind, unknowns }| {
                        answering
                            .moves
                            .get(*kind)
                            .is_some_and(|it| it.unknowns().count() == unknowns.len())
                            && unknowns.iter().all(|term| is_plain(term, Some(rule)))
                    })
            };
            is_faultless(ground)
                && answers.len() == ground.moves.len()
                && ground.moves.iter().zip(answers).all(fits)
        };
        let starts = case.scope.starts()?;
        let mut terms =
            (case.image.iter().chain(&self.extras).chain([&self.region, &case.scope.given]))
                .chain(starts.iter().map(|it| &it.1));
        let is_sound = own.misere == other.misere
            && case.heaps + self.extras.len() == other.width
            && terms.all(|term| is_plain(term, None))
            && is_answered(own, &self.answers[0], other)
            && is_answered(other, &self.answers[1], own);
        is_sound
            .then_some(())
            .ok_or_else(|| Error::not_applicable("the moves cannot be paired off"))
    }
}
