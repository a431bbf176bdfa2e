//! Who wins a position or a sum, and how.

mod position;
mod sum;

use serde::{Deserialize, Serialize};

pub(super) use position::{ChangeFields, changes};
pub use position::{describe, next_fields};

use super::json::{Joined, Object};
use super::text::{Span, spans};
use super::{Report, Text};
use bouton_rules::narrow::Narrow;
use bouton_rules::{Outcome, Position};
use bouton_solver::explain::Explanation;
use bouton_solver::{Answer, Solver, Solvers, Sum};

/// Even a list this long takes a few hundred megabytes.
#[cfg(feature = "cli")]
const MAX_MOVES: u32 = 1_000_000;

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
pub struct SolveRequest {
    /// Show the reasoning
    #[cfg_attr(feature = "cli", arg(long))]
    pub explain: bool,
    /// List at most this many winning moves; 0 skips the search for them
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", value_parser = move_count))]
    #[cfg_attr(feature = "cli", arg(default_value_t = Self::default().moves))]
    pub moves: u32,
}

#[cfg(feature = "cli")]
fn move_count(text: &str) -> Result<u32, String> {
    let count = super::number(text)?;
    if count <= MAX_MOVES {
        Ok(count)
    } else {
        Err(format!("at most {MAX_MOVES} moves are listed"))
    }
}

impl Default for SolveRequest {
    fn default() -> Self {
        Self { explain: false, moves: Solver::DEFAULT_MAX_MOVES.to_u32() }
    }
}

impl SolveRequest {
    /// Several positions are a sum. `solvers` lists as many moves as this asks for.
    pub fn solve(&self, parts: &[Position], solvers: &mut Solvers) -> bouton_rules::Result<Solved> {
        let subject = match parts {
            [position] => Subject::Position(solvers.solve(position)?),
            _ => Subject::Sum(solvers.sum(parts)?),
        };
        Ok(Solved { subject, request: *self })
    }

    /// The winning moves under a heading that says whether they are all.
    fn list_moves(&self, text: &mut Text, moves: Vec<String>, all: bool) {
        text.paragraph(match moves.len() {
            0 => return,
            1 if all => spans!["The only winning move:"],
            count if all => spans![format!("All {count} winning moves:")],
            count if count == self.moves as usize => {
                let how = Span::from(" (--moves raises that)").or_without_flags("");
                spans![format!("Winning moves, cut off at {count}"), how, ":"]
            }
            _ => spans!["Winning moves (there may be others):"],
        });
        moves.into_iter().for_each(|found| text.item(spans![found]));
    }
}

pub struct Solved {
    subject: Subject,
    request: SolveRequest,
}

enum Subject {
    Position(Answer),
    Sum(Sum),
}

impl Report for Solved {
    fn fields(&self) -> impl Object {
        let fields = match &self.subject {
            Subject::Position(answer) => Joined(Some(position::fields(answer)), None),
            Subject::Sum(sum) => Joined(None, Some(sum::fields(sum))),
        };
        fields.with_some("explanation", self.request.explain.then(|| self.explain().to_string()))
    }

    fn text(&self) -> Text {
        let mut text = match &self.subject {
            Subject::Position(answer) => position::text(answer, self.request),
            Subject::Sum(sum) => sum::text(sum, self.request),
        };
        if self.request.explain {
            text.preformatted(format!("\n{}", self.explain().to_string().trim_end()));
        }
        text
    }
}

impl Solved {
    pub fn explain(&self) -> Explanation {
        match &self.subject {
            Subject::Position(answer) => answer.explain(),
            Subject::Sum(sum) => sum.explain(),
        }
    }

    pub fn in_one_line(&self) -> String {
        let (name, outcome, found) = match &self.subject {
            Subject::Position(answer) => (
                format!("{:#}", answer.position()),
                answer.outcome(),
                position::moves(answer).next(),
            ),
            Subject::Sum(sum) => {
                let has_endings = !sum.parts_that_end_alone().is_empty();
                let remark = if has_endings { " (`lost if` stops only its own part)" } else { "" };
                (sum::name(sum) + remark, sum.outcome(), sum::moves(sum).next())
            }
        };
        match (outcome, found) {
            (Outcome::Loss, _) => format!("{name}: loss"),
            (Outcome::Win, None) => format!("{name}: win"),
            (Outcome::Win, Some(found)) => format!("{name}: win; {found}"),
        }
    }
}
