//! Solves positions of any number of heaps by a formula that is fitted and then proved.

use super::strategy::{Reason, Strategy, Walk, sorted_parts};
use super::theorem::Attempt;
use crate::fit::Family;
use bouton_engines::plan::effort::{EXTRA, SECOND};
use bouton_kernel::Proved;
use bouton_kernel::induction::general::{Clue, GeneralClaim, Generalisation, Profiling, Sign};
use bouton_rules::budget::{Budget, within_limits};
use bouton_rules::engine::{Basis, Engine, Finding, Question};
use bouton_rules::error::Stop;
use bouton_rules::number::Int;
use bouton_rules::rules::syntax::Expr;
use bouton_rules::words::brief;
use bouton_rules::{Error, ErrorKind, Game, Move, Position, Result};

pub struct GeneralEngine {
    game: Game,
    /// Whether each gives values, and is about the game with a Nim heap.
    theorems: Vec<(bool, Proved<Generalisation>, Strategy)>,
    /// The same, with the token counts for which nothing was proved.
    failures: Vec<(bool, Vec<Int>)>,
}

impl GeneralEngine {
    pub fn new(game: &Game) -> Self {
        Self { game: game.clone(), theorems: Vec::new(), failures: Vec::new() }
    }

    /// Keeps the theorem, if the formula that `guess` gives for the position's tokens is proved.
    pub(super) fn learn(
        &mut self,
        position: &Position,
        values: bool,
        guess: impl FnOnce(&Family) -> Result<Option<Expr>>,
        budget: &Budget,
    ) -> Result<bool> {
        let game = self.game.starting_with(position.extras.iter().cloned().enumerate());
        let played = if values { game.with_nim_heap()? } else { game.clone() };
        let mut free = vec![false; played.setup.extras()];
        free[..usize::from(values)].fill(true);
        let (heaps, params, given, claim) = (None, vec![], None, Expr::number(0));
        let question = GeneralClaim { game: played, heaps, params, given, claim, free };
        // Rules beyond the method are far cheaper to find out than a formula.
        let profiling = Profiling::new(&question, None)?;
        for kind in &profiling.model().kinds {
            profiling.division().guarded(&kind.condition, "a move")?;
        }
        let Some(claim) = guess(&Family { values, ..Family::new(&game) })? else {
            return Ok(false);
        };
        let question = GeneralClaim { claim, ..question };
        let Attempt::Proved(theorem) = Attempt::new(&question, budget)? else {
            return Ok(false);
        };
        let strategy = Strategy::new(&theorem, budget)?;
        self.theorems.push((values, theorem, strategy));
        Ok(true)
    }

    fn answer(&self, question: &Question, budget: &Budget) -> Result<Option<Finding>> {
        let wanted = self.theorems.iter().filter(|it| it.0 == question.target.is_some());
        for (_, theorem, strategy) in wanted {
            let mut position = question.position.clone();
            position.game = theorem.profiling.stated().game.clone();
            position.extras.splice(..0, question.target.clone());
            let Some(walk) = strategy.at(theorem, &position, budget)? else { continue };
            return finding(theorem, walk, question, budget).map(Some);
        }
        Ok(None)
    }
}

impl Engine for GeneralEngine {
    fn solve(&mut self, question: &Question, budget: &Budget) -> Result<Option<Finding>> {
        let key = (question.target.is_some(), question.position.extras.clone());
        // A formula is fitted to starting positions, and play soon leaves a state's start.
        let has_states = !self.game.setup.rules.states.is_empty();
        if self.game.heap_count().is_some() || has_states || self.failures.contains(&key) {
            return Ok(None);
        }
        if let Some(finding) = self.answer(question, budget)? {
            return Ok(Some(finding));
        }
        let guess = |family: &Family| Ok(family.guess(SECOND, budget)?.map(|fitted| fitted.claim));
        match self.learn(question.position, key.0, guess, budget) {
            Ok(true) => {}
            Ok(false) => self.failures.push(key),
            // Higher limits may yet succeed.
            Err(error) if error.stop() == Some(Stop::Limit) => return Err(error),
            Err(error) if error.is_limit() => {
                self.failures.push(key);
                return Err(error);
            }
            // A fault in the rules may lie where play from this position never goes.
            Err(error) if error.kind() == ErrorKind::BadInput => self.failures.push(key),
            Err(error) => return Err(error),
        }
        self.answer(question, budget)
    }

    fn bytes_held(&self) -> u64 {
        self.theorems.iter().map(|(_, _, strategy)| strategy.bytes()).sum()
    }
}

fn finding(
    theorem: &Generalisation,
    mut walk: Walk,
    question: &Question,
    budget: &Budget,
) -> Result<Finding> {
    let (tokens, lost) = (&question.position.extras, walk.is_lost());
    let claim = formula(&theorem.profiling, tokens).condition_text();
    let with_tokens = if tokens.is_empty() { "" } else { " with these tokens" };
    let method = match question.target {
        Some(_) => format!("the formula {claim}, for any number of heaps"),
        None => {
            format!("the rule that any number of heaps{with_tokens} is lost exactly when {claim}")
        }
    };
    let mut finding = Finding::new(lost, vec![], Basis::Proof, method);
    let verdict = if lost { "That holds here." } else { "That does not hold here." };
    finding.reasons.extend(question.target.is_none().then(|| verdict.into()));
    // The Nim heap is the first state, and holds the target. Moves in it are none of the game's.
    let in_game = |found: &Move| question.target.iter().all(|target| found.extras[0] == *target);
    if !finding.lost && question.max_moves > 0 {
        let (first, reasons) = walk.winning_move()?.filter(|it| in_game(&it.0)).unzip();
        let affordable = walk.listing_steps() < EXTRA.min(budget.work_left()) as f64;
        let all = match affordable {
            true => within_limits(walk.winning_moves(question.max_moves, in_game))?,
            false => None,
        };
        finding.exhaustive = all.is_some();
        let key = first.as_ref().map(sorted_parts);
        let others = all.into_iter().flatten().filter(|it| Some(sorted_parts(it)) != key);
        finding.moves = first.clone().into_iter().chain(others).take(question.max_moves).collect();
        let reasons = reasons.iter().flatten().enumerate();
        finding.reasons.extend(reasons.map(|(chosen, reason)| wording(theorem, reason, chosen)));
    }
    if question.target.is_some() {
        let value =
            walk.lost_with(0)?.ok_or_else(|| Error::nothing_found("a value was not found"))?;
        (finding.lost, finding.value) = (value.is_zero(), Some(value));
        finding.moves.iter_mut().for_each(|found| drop(found.extras.remove(0)));
    }
    Ok(finding)
}

/// Which positions with these token counts are lost, if the claim has no given condition.
fn formula<'a>(profiling: &'a Profiling, tokens: &[Int]) -> &'a Expr {
    let is_for = |uses: &[u64]| uses.iter().map(|&n| Int::from(n)).eq(tokens.iter().cloned());
    let mut lemmas =
        profiling.extension().into_iter().flat_map(|it| it.tokens.iter().zip(&it.lemmas));
    lemmas.find(|it| is_for(it.0)).map_or(&profiling.stated().claim, |it| it.1)
}

fn wording(
    theorem: &Generalisation,
    Reason { clue, mark, heap }: &Reason,
    chosen: usize,
) -> String {
    let (heap, mark) = (heap + 1, brief(mark));
    let Clue::Field(field, sign) = *clue else {
        return match clue {
            Clue::Place if chosen == 0 => format!("The proof shows that heap {heap} will do."),
            Clue::Place => format!("The move also needs heap {heap}, for its place in the row."),
            _ => format!("The proof shows that any heap will do, so take heap {heap}."),
        };
    };
    let text = &theorem.profiling.model().profile.fields[field].text;
    let shown = match sign {
        Sign::Digit => {
            format!("{text} has a 1 in the binary place worth {mark}, so some heap adds a 1 there")
        }
        Sign::Extreme => format!("some heap decides the value of {text}"),
        Sign::NoMultipleOf(period) => {
            format!("{text} is no multiple of {period}, so neither is what some heap adds to it")
        }
        Sign::Positive => format!("{text} is not 0, so some heap adds to it"),
    };
    let among = if chosen == 0 { "Over all heaps" } else { "Over the other heaps" };
    format!("{among}, {shown}. The proof shows that any such heap will do, and heap {heap} is one.")
}
