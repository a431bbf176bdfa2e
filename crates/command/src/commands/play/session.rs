//! One game, from the first board to the review.

use std::io::{BufRead, IsTerminal, Read, Write};

use bouton_front::solve::describe;
use bouton_front::{Kind, Refusal, Result};
use bouton_rules::{Limits, Move, Outcome, Position};
use bouton_solver::Solver;
use bouton_solver::play::{Attempt, Level, choose_move, mistakes};

use super::{board, typed};
use crate::failure::in_one_line;
use crate::output::STRONG;

/// Room for several heaps of the most digits.
const MAX_LINE_BYTES: u64 = 16 << 20;

#[derive(Clone, Copy)]
pub enum Player {
    Person(&'static str),
    Computer { level: Level, seed: u64 },
}

impl Player {
    fn name(self) -> &'static str {
        match self {
            Player::Person(name) => name,
            Player::Computer { .. } => "Computer",
        }
    }
}

pub struct Session<W> {
    players: [Player; 2],
    /// One more than `moves`; the last is the current one.
    positions: Vec<Position>,
    moves: Vec<Move>,
    solver: Solver,
    limits: Limits,
    out: W,
}

impl<W: Write> Session<W> {
    pub fn new(
        start: Position,
        players: [Player; 2],
        solver: Solver,
        limits: Limits,
        out: W,
    ) -> Self {
        Self { players, positions: vec![start], moves: vec![], solver, limits, out }
    }

    fn position(&self) -> Position {
        self.positions[self.moves.len()].clone()
    }

    fn player(&self, turn: usize) -> Player {
        self.players[turn % 2]
    }

    pub fn run(mut self, mut input: impl BufRead) -> Result<()> {
        let game = self.solver.game();
        let goal = if game.is_misere() { "wins" } else { "loses" };
        writeln!(self.out, "{STRONG}{}{STRONG:#}", game.title())?;
        writeln!(self.out, "{}", format!("{} Whoever cannot move {goal}.", game.summary()).trim())?;
        writeln!(
            self.out,
            "Type a heap and an amount, as in `2 3`, or `hint`, `undo`, `help` or `quit`."
        )?;
        loop {
            let (position, turn) = (self.position(), self.moves.len());
            let mover = self.player(turn);
            board::draw(&mut self.out, &position, self.players.map(Player::name), turn % 2)?;
            if let Some(outcome) = position.result(&self.limits)? {
                self.conclude(turn + usize::from(outcome == Outcome::Loss))?;
                break;
            }
            self.out.flush()?;
            if let Player::Computer { level, seed } = mover {
                let chosen = choose_move(&mut self.solver, &position, level, seed)?;
                self.play(chosen.ok_or_else(|| Refusal::no_answer("the computer found no move"))?)?;
            } else if !self.ask(mover, &mut input)? {
                writeln!(self.out, "Game stopped.")?;
                break;
            }
        }
        Ok(self.out.flush()?)
    }

    fn play(&mut self, chosen: Move) -> Result<()> {
        writeln!(self.out, "{}: {chosen}.", self.player(self.moves.len()).name())?;
        self.positions.push(self.position().after(&chosen));
        self.moves.push(chosen);
        Ok(())
    }

    /// Asks until the position changes. False if the player leaves.
    fn ask(&mut self, player: Player, input: &mut impl BufRead) -> Result<bool> {
        loop {
            let whose = if player.name() == "You" { "Your move" } else { player.name() };
            write!(self.out, "{STRONG}{whose}>{STRONG:#} ")?;
            self.out.flush()?;
            let mut bytes = Vec::new();
            let read = input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes);
            let line = String::from_utf8_lossy(&bytes);
            // A terminal echoes what is typed; a pipe does not.
            if bytes.is_empty() || !std::io::stdin().is_terminal() {
                writeln!(self.out, "{:.80}", line.trim().replace(char::is_control, " "))?;
            }
            match read {
                Ok(0) | Err(_) => return Ok(false),
                Ok(count) if count as u64 == MAX_LINE_BYTES => {
                    return Err(Refusal::bad_input("the line is too long"));
                }
                Ok(_) => {}
            }
            let line = line.trim().trim_start_matches('\u{feff}');
            // A token hides a command with its name.
            let is_token = self.position().tokens().iter().any(|token| token.name == line);
            let done = match line.to_lowercase().as_str() {
                _ if is_token => self.attempt(&Attempt::default().spend(line)),
                "quit" | "q" | "exit" => return Ok(false),
                "undo" | "u" => self.undo(),
                command => self.obey(command, line),
            };
            match done {
                Ok(true) => return Ok(true),
                Ok(false) => {}
                Err(refusal) => match refusal.kind {
                    Kind::Input => writeln!(self.out, "Illegal move: {}.", in_one_line(&refusal))?,
                    Kind::Limit => writeln!(self.out, "No answer: {}.", in_one_line(&refusal))?,
                    _ => return Err(refusal),
                },
            }
        }
    }

    /// `command` is the `line` in lower case. True if the position changed.
    fn obey(&mut self, command: &str, line: &str) -> Result<bool> {
        let (position, out) = (self.position(), &mut self.out);
        match command {
            "" => {}
            "hint" | "h" => match self.solver.solve(&position)?.winning_moves().first() {
                Some(found) => writeln!(out, "You can win: {}.", describe(&position, found))?,
                None => writeln!(
                    out,
                    "Every move loses against best play. Take little, and hope for a slip."
                )?,
            },
            "why" | "explain" => write!(out, "{}", self.solver.solve(&position)?.explain())?,
            "shadow" | "s" => match self.solver.solve(&position)?.shadow() {
                Some(shadow) => {
                    writeln!(
                        out,
                        "The shadow game is plain Nim on these heaps (`why` shows its xor):"
                    )?;
                    board::heaps(out, &shadow.heaps)?;
                }
                None => writeln!(out, "This position has no shadow game; `why` explains it.")?,
            },
            "rules" => writeln!(out, "{}", position.game().rules().trim_end())?,
            "help" | "?" => writeln!(out, "{}", typed::HELP)?,
            _ => return self.attempt(&typed::attempt(line, &position)?),
        }
        Ok(false)
    }

    fn attempt(&mut self, attempt: &Attempt) -> Result<bool> {
        self.play(attempt.check(&self.position(), &self.limits)?).map(|()| true)
    }

    /// Goes back to before a person's last move.
    fn undo(&mut self) -> Result<bool> {
        let last =
            (0..self.moves.len()).rfind(|&turn| matches!(self.player(turn), Player::Person(_)));
        match last {
            Some(turn) => {
                self.moves.truncate(turn);
                self.positions.truncate(turn + 1);
                writeln!(self.out, "Taken back.")?;
            }
            None => writeln!(self.out, "There is nothing to undo.")?,
        }
        Ok(last.is_some())
    }

    fn conclude(&mut self, winners_turn: usize) -> Result<()> {
        let (winner, loser) =
            (self.player(winners_turn).name(), self.player(winners_turn + 1).name());
        writeln!(
            self.out,
            "\n{STRONG}{winner} win{}.{STRONG:#}",
            if winner == "You" { "" } else { "s" }
        )?;
        let mistakes = match mistakes(&mut self.solver, &self.positions) {
            Ok(mistakes) => mistakes,
            Err(error) => return Ok(writeln!(self.out, "There is no review: {error}.")?),
        };
        let Some(last) = mistakes.last() else {
            return Ok(writeln!(
                self.out,
                "{loser} never had a winning move: the start was lost against best play."
            )?);
        };
        let (position, played) = (&self.positions[last.turn], &self.moves[last.turn]);
        writeln!(
            self.out,
            "{loser} threw the game away at move {}, from {position:#}.",
            last.turn + 1
        )?;
        writeln!(self.out, "  played:  {played}\n  winning: {}", last.better)?;
        let earlier: Vec<String> =
            mistakes.iter().rev().skip(1).rev().map(|it| (it.turn + 1).to_string()).collect();
        if !earlier.is_empty() {
            writeln!(self.out, "Earlier moves that gave up a win: {}.", earlier.join(", "))?;
        }
        Ok(())
    }
}
