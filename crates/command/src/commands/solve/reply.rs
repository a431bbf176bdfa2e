//! What `solve` says about one position or sum, from the command line or from a row of a file.

use std::io::{self, Write};

use bouton_front::solve::Solved;
use bouton_front::{Report, json};
use bouton_rules::{Outcome, Position};
use bouton_solver::Solvers;

use super::Style;
use crate::failure::Result;
use crate::show;

pub enum Reply {
    /// All that `--say` needs.
    Outcome(Outcome),
    Solved(Box<Solved>),
}

impl Reply {
    pub fn to(parts: Vec<Position>, solvers: &mut Solvers, style: &Style) -> Result<Self> {
        Ok(match (&parts[..], style.say.is_some()) {
            ([position], true) => Self::Outcome(solvers.outcome(position)?),
            (_, true) => Self::Outcome(solvers.sum(&parts)?.outcome()),
            (_, false) => Self::Solved(style.request.solve(&parts, solvers)?.into()),
        })
    }

    /// For a row of a file, which has a `line`, the text is one line unless reasons were asked for.
    pub fn write(
        &self,
        out: &mut impl Write,
        line: Option<usize>,
        style: &Style,
    ) -> io::Result<()> {
        let is_brief = line.is_some() && !style.request.explain;
        let gap = if line.is_some() { "\n" } else { "" };
        match self {
            Self::Outcome(outcome) => {
                (style.say.iter()).try_for_each(|words| writeln!(out, "{}", words.about(*outcome)))
            }
            Self::Solved(solved) if style.json => {
                let mut json = solved.json();
                json.line = line;
                json::write_line(out, &json)
            }
            Self::Solved(solved) if is_brief => writeln!(out, "{}", solved.in_one_line()),
            Self::Solved(solved) => show::text(out, &solved.text()).and(write!(out, "{gap}")),
        }
    }
}

/// What `--say` prints.
#[derive(Clone)]
pub struct Words {
    win: String,
    loss: String,
}

impl Words {
    pub fn read(text: &str) -> std::result::Result<Self, &'static str> {
        match text.split(',').map(str::trim).collect::<Vec<_>>()[..] {
            [win, loss] if !win.is_empty() && !loss.is_empty() => {
                Ok(Self { win: win.into(), loss: loss.into() })
            }
            _ => Err("write the word for a win, a comma, and the word for a loss: first,second"),
        }
    }

    fn about(&self, outcome: Outcome) -> &str {
        if outcome == Outcome::Win { &self.win } else { &self.loss }
    }
}
