//! The rules of an independent heap, as the pieces that the induction reads.

use super::heap::{HeapGame, Piece};
use crate::shape::Examiner;
use crate::shape::code::{Amounts, Code};
use crate::shape::heap_rules::HeapRules;
use crate::shape::take_and_break::{ByAmount, recognise};
use bouton_rules::term::{Term, Var};

impl HeapGame {
    /// If the values of the heaps add up.
    pub fn of_each_heap(examiner: Examiner) -> Option<Self> {
        let each = examiner.uniform().filter(|_| !examiner.game.is_misere())?;
        Some(Self::of(&each[0], false))
    }

    pub fn of(rules: &HeapRules, misere: bool) -> Self {
        let pieces = rules.moves.iter().map(|rule| {
            let same = Term::from(Var::Now(0)).equals(Var::Next(0).into());
            let stays = Term::all([Term::number(rule.parts == 1), same]);
            let condition = Term::all([rule.condition.clone(), !stays]);
            Piece { condition, parts: vec![None; rule.parts], is_move: true }
        });
        let ended = Term::any(rules.endings.clone());
        Self { legal: rules.legal.clone(), ended, misere, pieces: pieces.collect() }
    }

    /// The same game, in smaller pieces if its moves are a take-and-break code.
    pub fn by_amounts(rules: &HeapRules, misere: bool) -> Self {
        match recognise(rules) {
            Some(ByAmount::Coded(code)) => Self::of(rules, misere).with_code(&code),
            _ => Self::of(rules, misere),
        }
    }

    pub(in crate::induction) fn with_code(self, code: &Code) -> Self {
        Self { pieces: pieces(code), ..self }
    }
}

/// Only the total that a move leaves matters to a code, so parts can join two at a time.
fn pieces(code: &Code) -> Vec<Piece> {
    let [whole, first, second] = [Var::Now(0), Var::Next(0), Var::Next(1)].map(Term::from);
    let (taken, filled) = (whole - first.clone(), |part: &Term| part.clone().at_least(Term::TRUE));
    let taking = |amounts: &Amounts, left: Term, part| {
        let takes = Term::any(amounts.ranges().iter().map(|&(low, high)| {
            let bound =
                (high != Amounts::ENDLESS).then(|| Term::number(high).at_least(taken.clone()));
            Term::all(bound.into_iter().chain([taken.clone().at_least(Term::number(low))]))
        }));
        Piece { condition: Term::all([left, takes]), parts: vec![part], is_move: true }
    };
    let mut pieces =
        vec![taking(&code.clear, !first.clone(), None), taking(&code.shrink, filled(&first), None)];
    let order = if code.unequal { first.clone().less_than(second.clone()) } else { Term::TRUE };
    let split =
        Term::all([filled(&first), filled(&second), order, taken.clone().equals(second.clone())]);
    let (mut rest, digits) = (None, [&code.two, &code.three]);
    for amounts in
        &digits[..digits.iter().rposition(|it| !it.is_empty()).map_or(0, |last| last + 1)]
    {
        pieces.push(Piece { condition: split.clone(), parts: vec![None, rest], is_move: false });
        rest = Some(pieces.len() - 1);
        pieces.push(taking(amounts, Term::TRUE, rest));
    }
    pieces
}
