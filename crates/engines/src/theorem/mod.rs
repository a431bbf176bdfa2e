//! Known solutions for heaps of any size. Each applies to all rules that mean its game.

mod antonim;
mod fibonacci;
mod maximum;
mod moore;
mod nim;
mod nim2;
mod nim2_reduced;
mod reduction;
mod staircase;
mod take_range;
#[cfg(test)]
mod tests;
mod welter;
mod wythoff;

use std::sync::{Arc, LazyLock};

pub use reduction::Reduction;
#[cfg(test)]
pub(crate) use tests::Theorems;

use crate::explanation::Explainer;
use crate::shape::{Agreement, Play, examine};
use bouton_rules::budget::Budget;
use bouton_rules::engine::{Basis, Finding, Question};
use bouton_rules::number::Int;
use bouton_rules::{Game, Move, Position, Result};

type Recogniser = fn(Play) -> Option<Recognised>;

/// A built-in game, which is read once.
macro_rules! model {
    ($name:literal) => {{
        static MODEL: LazyLock<Game> = LazyLock::new(|| built_in($name));
        &*MODEL
    }};
}

/// The first that fits is used: on one heap, most of the games are Nim. A range comes first,
/// since only it is recognised without a new look at the rules for each set of parameters.
const ON_INDEPENDENT_HEAPS: &[Recogniser] = &[
    take_range::recognise,
    |play| Some(Recognised::new(nim::Nim, play.agrees_with(model!("nim"))?)),
    maximum::recognise,
];
const ON_OTHER_HEAPS: &[Recogniser] = &[
    |play| by_model(nim2::Nim2 { token: *play.live_tokens().first()? }, play, model!("nim2")),
    |play| by_model(fibonacci::Fibonacci, play, model!("fibonacci")),
    |play| by_model(wythoff::Wythoff, play, model!("wythoff")),
    |play| moore::recognise(play, model!("moore"), model!("nim")),
    |play| by_model(staircase::Staircase, play, model!("staircase")),
    // It has all the moves of the next two, and to prove that takes long before each is ruled out.
    |play| by_model(nim2_reduced::ReducedNim2, play, &nim2_reduced::MODEL),
    |play| by_model(welter::Welter, play, model!("nim3")),
    |play| by_model(antonim::Antonim, play, model!("antonim")),
];

pub trait Theorem: Send + Sync {
    /// Whether it gives Grundy values, and moves to any of them. Otherwise it gets no `target`.
    fn aims_at_values(&self) -> bool {
        false
    }

    /// `None` where the theorem is silent.
    fn solve(&self, question: &Question, budget: &Budget) -> Result<Option<Finding>>;

    /// Explains any answer about its game, whether it gave it or was silent.
    fn explain(&self, out: &mut Explainer);

    /// What to add to each heap for a game of Nim with the same winner.
    fn shifts(&self, _: &Position) -> Option<Vec<i64>> {
        None
    }

    /// The game that positions with these tokens reduce to; see [`Reduction`].
    fn reduced_game(&self, _: &Position) -> Option<&'static Game> {
        None
    }

    /// Where it is silent: whether people have looked for a pattern in vain.
    fn is_open_problem(&self, _: &Position) -> bool {
        false
    }
}

/// A theorem, with the kernel's word that the rules are its game.
struct Recognised {
    theorem: Arc<dyn Theorem>,
    agreement: Agreement,
}

impl Recognised {
    fn new(theorem: impl Theorem + 'static, agreement: Agreement) -> Self {
        Self { theorem: Arc::new(theorem), agreement }
    }
}

/// For a theorem about normal play of the model.
fn by_model(theorem: impl Theorem + 'static, play: Play, model: &Game) -> Option<Recognised> {
    let agreement = (!play.game().is_misere()).then(|| play.agrees_with(model))??;
    Some(Recognised::new(theorem, agreement))
}

/// The theorem about play from a legal position.
pub fn of(position: &Position) -> Option<Arc<dyn Theorem>> {
    known(position)?.iter().find(|it| it.agreement.holds_in(position)).map(|it| it.theorem.clone())
}

/// Whether one theorem is about all starting positions of so many heaps.
pub fn covers_all_starts(game: &Game, heaps: usize) -> bool {
    let known = game.start(vec![Int::ONE; heaps]).ok().and_then(|start| known(&start));
    known.is_some_and(|known| known.iter().any(|it| it.agreement.is_everywhere()))
}

/// The theorems for the position's number of heaps and its tokens.
fn known(position: &Position) -> Option<Arc<Vec<Recognised>>> {
    let (game, heaps) = (&position.game, position.heaps.len());
    // No theorem is about more than one use, so larger counts need not be told apart.
    let left =
        |extra: usize| usize::try_from(&position.extras[extra]).map_or(2, |uses| uses.min(2));
    let uses = game.setup.tokens.iter().map(|token| left(token.mine).max(left(token.theirs)));
    let known = game.setup.remember([heaps].into_iter().chain(uses.clone()), || {
        Ok(recognise(Play { examiner: examine(game), heaps, uses: &uses.collect::<Vec<_>>() }))
    });
    known.ok()
}

fn recognise(play: Play) -> Vec<Recognised> {
    let others = std::iter::once_with(|| match play.examiner.uniform() {
        Some(_) => &[],
        None => ON_OTHER_HEAPS,
    });
    let mut found = Vec::new();
    for recogniser in ON_INDEPENDENT_HEAPS.iter().chain(others.flatten()) {
        found.extend(recogniser(play));
        if found.last().is_some_and(|it: &Recognised| it.agreement.is_everywhere()) {
            break;
        }
    }
    found
}

/// The answer, where the game has a theorem that covers the question.
pub fn solve(question: &Question, budget: &Budget) -> Result<Option<Finding>> {
    match of(question.position) {
        Some(theorem) if question.target.is_none() || theorem.aims_at_values() => {
            theorem.solve(question, budget)
        }
        _ => Ok(None),
    }
}

fn built_in(name: &str) -> Game {
    Game::named(name).expect("the catalogue has it")
}

/// The indexes of the heaps that have stones.
fn non_empty(position: &Position) -> Vec<usize> {
    (0..position.heaps.len()).filter(|&heap| !position.heaps[heap].is_zero()).collect()
}

/// The moves among these new sizes that make their heap smaller.
fn lowerings(
    question: &Question,
    sizes: impl IntoIterator<Item = (usize, Int)>,
) -> impl Iterator<Item = Move> {
    let position = question.position;
    let smaller = sizes.into_iter().filter(|(heap, size)| *size < position.heaps[*heap]);
    smaller.map(|change| position.resize([change], None))
}

fn finding(
    question: &Question,
    lost: bool,
    moves: impl Iterator<Item = Move>,
    method: &str,
) -> Finding {
    Finding::new(lost, moves.take(question.max_moves).collect(), Basis::Theorem, method)
}
