//! Expressions about a position, as `prove` and `--given` take them.

use super::Game;
use crate::Result;
use crate::ground::Lowering;
use crate::rules::read_claim;
use crate::rules::syntax::{Expr, ExprKind, Name};
use crate::term::{Term, Var};

#[derive(Clone, Debug)]
pub struct Claim {
    /// A condition over `Var::Now`.
    pub term: Term,
    /// For each state and token count, whether the text names it.
    pub mentions: Vec<bool>,
}

impl Game {
    /// Reads a condition on positions of so many heaps.
    pub fn claim(&self, text: &str, heaps: usize) -> Result<Claim> {
        self.check_heap_count(heaps)?;
        self.claim_of(&read_claim(text, &self.setup.rules, heaps)?, heaps)
    }

    /// The same, for an expression that was read for these rules, or made to suit them.
    pub fn claim_of(&self, expr: &Expr, heaps: usize) -> Result<Claim> {
        let width = self.ground(heaps)?.width;
        let now: Vec<Term> = (0..width).map(|coordinate| Var::Now(coordinate).into()).collect();
        let lowering = Lowering::new(&self.setup, &now[..heaps], &now[heaps..]);
        let mut mentions = vec![false; width - heaps];
        self.note_mentions(expr, &mut mentions);
        Ok(Claim { term: lowering.in_given_order().condition(expr)?, mentions })
    }

    /// Reads a number that depends on positions of so many heaps, as a term over `Var::Now`.
    pub fn quantity(&self, text: &str, heaps: usize) -> Result<Term> {
        self.quantity_of(&read_claim(text, &self.setup.rules, heaps)?, heaps)
    }

    /// The same, for an expression that was read for these rules.
    pub fn quantity_of(&self, expr: &Expr, heaps: usize) -> Result<Term> {
        let now: Vec<Term> = (0..self.ground(heaps)?.width).map(|it| Var::Now(it).into()).collect();
        Lowering::new(&self.setup, &now[..heaps], &now[heaps..]).in_given_order().value(expr)
    }

    /// What a claim calls a coordinate.
    pub fn coordinate_expr(&self, coordinate: usize, heaps: usize) -> Expr {
        let name = match coordinate.checked_sub(heaps) {
            None => self.heap_name(coordinate),
            Some(extra) => match self.setup.tokens.iter().rfind(|token| token.mine <= extra) {
                None => self.setup.rules.states[extra].rule.name.text.clone(),
                Some(token) => {
                    let (token, mine) = (Name::new(&*token.name), token.mine == extra);
                    return Expr::new(ExprKind::Uses { token, mine });
                }
            },
        };
        Expr::new(match name.ends_with(']') {
            true => ExprKind::Heap { index: Expr::number(coordinate).into(), primed: false },
            false => ExprKind::Name { name, primed: false },
        })
    }

    fn note_mentions(&self, expr: &Expr, mentions: &mut [bool]) {
        if let ExprKind::Name { name, .. } = &expr.kind
            && let Some(state) = self.setup.rules.state(name)
        {
            mentions[state] = true;
        } else if let ExprKind::Uses { token, .. } = &expr.kind
            && let Ok(token) = self.setup.token(&token.text)
        {
            mentions[token.mine..=token.theirs].fill(true);
        }
        expr.kind.children().into_iter().for_each(|child| self.note_mentions(child, mentions));
    }
}
