//! Expressions about a position, as `prove` and `--given` take them.

use super::{Game, stated_value};
use crate::doubts::{self, Role};
use crate::ground::Lowering;
use crate::rules::syntax::{Expr, ExprKind, Line, Name};
use crate::rules::{claim_as_written, one_line, read_claim};
use crate::term::Term;
use crate::{Error, Result};

#[derive(Clone, Debug)]
pub struct Claim {
    /// A condition over `Var::Now`.
    pub term: Term,
    /// For each state and token count, whether the text names it.
    pub mentions: Vec<bool>,
}

impl Game {
    /// Reads a condition on positions of so many heaps.
    #[doc(hidden)]
    pub fn claim(&self, text: &str, heaps: usize) -> Result<Claim> {
        self.check_heap_count(heaps)?;
        let expr = read_claim(text, &self.setup.rules, heaps)?;
        // `value_claim` has looked at a claim about values as it was typed. This is its reprint.
        if !(self.nim_heap().is_some() && stated_value(&expr).is_some()) {
            self.refuse_doubts(text, &expr, Role::Condition)?;
        }
        self.claim_of(&expr, heaps)
    }

    /// Reads a condition for a table, which has each state and token count only as it starts.
    #[doc(hidden)]
    pub fn claim_at_start(&self, text: &str, heaps: usize) -> Result<Claim> {
        let (claim, text) = (self.claim(text, heaps)?, &one_line(text)?);
        let (expr, line) = (read_claim(text, &self.setup.rules, heaps)?, Line { number: 1, text });
        let doubts = doubts::of_fixed_names(&expr, &self.extras_as_written(), line, &self.setup);
        doubts::refuse(text, doubts).map(|()| claim)
    }

    /// `expr` is what `text` was read as.
    pub(super) fn refuse_doubts(&self, text: &str, expr: &Expr, role: Role) -> Result<()> {
        let (text, rules) = (&one_line(text)?, &self.setup.rules);
        let written =
            (!rules.lets.is_empty()).then(|| claim_as_written(text, rules)).transpose()?;
        let expr = written.as_ref().unwrap_or(expr);
        doubts::refuse(
            text,
            doubts::of_expression(expr, role, Line { number: 1, text }, &self.setup),
        )
    }

    /// A theorem speaks of every value of what its claim or its condition names. So that is bad
    /// input for a state or a token whose start was set.
    #[doc(hidden)]
    pub fn check_starts_are_kept(&self, mentions: &[bool]) -> Result<()> {
        let is_overridden = |extra: &usize| mentions[*extra] && self.starts[*extra].is_some();
        let Some(extra) = (0..self.starts.len()).find(is_overridden) else { return Ok(()) };
        let name = self.coordinate_expr(extra, 0);
        let start = self.starts[extra].clone().unwrap_or_default();
        Err(Error::bad_input(format!(
            "`{name}` is set to start at {start}, but a claim or a condition that names it speaks \
             of all its values"
        ))
        .with_help("leave the start unset, to speak of all its values")
        .with_advice(
            "then a condition can pick one",
            "given",
            format!("{name} == {start}"),
        ))
    }

    /// A condition from an expression that was read for these rules, or made to suit them.
    #[doc(hidden)]
    pub fn claim_of(&self, expr: &Expr, heaps: usize) -> Result<Claim> {
        let now = Term::coordinates(self.ground(heaps)?.width);
        Ok(Claim { term: self.reading_at(&now).condition(expr)?, mentions: self.mentions(expr) })
    }

    /// Lowers claims about the position with these coordinates.
    pub(super) fn reading_at<'a>(&'a self, point: &'a [Term]) -> Lowering<'a> {
        let (heaps, extras) = point.split_at(point.len() - self.setup.extras());
        Lowering::new(&self.setup, heaps, extras).in_given_order()
    }

    /// Reads a number that depends on positions of so many heaps, as a term over `Var::Now`.
    #[doc(hidden)]
    pub fn quantity(&self, text: &str, heaps: usize) -> Result<Term> {
        let expr = read_claim(text, &self.setup.rules, heaps)?;
        self.refuse_doubts(text, &expr, Role::Number)?;
        self.quantity_of(&expr, heaps)
    }

    /// The same, for an expression that was read for these rules.
    #[doc(hidden)]
    pub fn quantity_of(&self, expr: &Expr, heaps: usize) -> Result<Term> {
        self.reading_at(&Term::coordinates(self.ground(heaps)?.width)).value(expr)
    }

    /// What a claim calls a coordinate.
    #[doc(hidden)]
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

    /// For each state and token count, whether the expression names it.
    #[doc(hidden)]
    pub fn mentions(&self, expr: &Expr) -> Vec<bool> {
        let mut mentions = vec![false; self.setup.extras()];
        self.note_mentions(expr, &mut mentions);
        mentions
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
