//! The theorem about a fixed number of heaps, for every value of some parameters.
//!
//! A parameter is a field of the position that no move changes. The claim is its own certificate.

use super::certificate::Certificate;
use super::codes::Code;
use super::game::{Defined, Stage};
use super::steps::Steps;
use bouton_kernel::induction::general::{Extension, GeneralClaim};
use bouton_rules::Result;
use bouton_rules::budget::Budget;
use bouton_rules::error::if_covered;
use bouton_rules::rules::syntax::{Comparison, Expr, ExprKind, Operator};

/// The same claim about the game that has the parameters as its last states.
fn opened(claim: &GeneralClaim) -> Result<GeneralClaim> {
    let game = claim.game.with_params_as_states(&claim.params, claim.heaps.unwrap_or(0))?;
    let (first, mut free) = (claim.game.setup.rules.states.len(), claim.free.clone());
    free.splice(first..first, vec![true; claim.params.len()]);
    Ok(GeneralClaim { game, free, ..claim.clone() })
}

fn write(
    claim: &GeneralClaim,
    heaps: usize,
    extension: Option<&Extension>,
    budget: &Budget,
) -> Result<String> {
    let claim = &opened(claim)?;
    let (mut stage, rules) = (Stage::new(&claim.game, heaps), &claim.game.setup.rules);
    let moves = rules.moves.iter().map(|it| &it.rule.condition);
    let endings = rules.endings.iter().map(|it| &it.rule.condition);
    let texts = [&claim.claim].into_iter().chain(&claim.given).chain(moves).chain(endings);
    let mut texts = texts.chain(rules.requires.iter().map(|it| &it.rule));
    stage.divisor = texts.find_map(|it| divisor(it, &stage)).cloned();
    let attempt = |stage: Stage| {
        let steps = &mut Steps::new(budget);
        let game = Defined::new(stage, "", steps)?;
        let region = region(claim, &game.stage, extension);
        let certificate = Certificate::stated(&game, &region, &claim.claim, steps)?;
        let said = game.said(&claim.claim, &claim.claim.to_string(), steps)?;
        let given = game.given(&claim.free, claim.given.as_ref(), steps)?;
        super::fixed::file(&certificate, given, said, steps)
    };
    if stage.divisor.is_none() {
        return attempt(stage);
    }
    let states = heaps..heaps + rules.states.len() - claim.params.len();
    stage.codes[..heaps].fill(Code::Divided);
    stage.codes[states.end..][..claim.params.len()].fill(Code::Natural);
    // A state that is compared with a heap has to be divided too, and one in an xor must not be.
    if states.is_empty() {
        return attempt(stage);
    } else if let Some(file) = if_covered(attempt(stage.clone()))? {
        return Ok(file);
    }
    stage.codes[states].fill(Code::Divided);
    attempt(stage)
}

impl Stage {
    /// Whether an expression reads parameters and nothing else.
    fn reads_only_params(&self, expr: &Expr) -> bool {
        let rules = &self.game.setup.rules;
        !expr.contains(&|it| match &it.kind {
            ExprKind::Name { name, .. } => rules.param(name).is_none(),
            ExprKind::Uses { .. } | ExprKind::Heap { .. } => true,
            kind => kind.source().is_some_and(|it| it.heaps().is_some()),
        })
    }

    pub fn is_open_param(&self, expr: &Expr) -> bool {
        let (setup, ExprKind::Name { name, .. }) = (&self.game.setup, &expr.kind) else {
            return false;
        };
        setup.rules.param(name).is_some_and(|it| setup.param(it).constant().is_none())
    }
}

/// The first divisor that follows from the open parameters, the innermost first.
fn divisor<'a>(expr: &'a Expr, stage: &Stage) -> Option<&'a Expr> {
    let inner = expr.kind.children().into_iter().find_map(|it| divisor(it, stage));
    inner.or(match &expr.kind {
        ExprKind::Binary(Operator::Div | Operator::Mod, _, by)
            if stage.reads_only_params(by) && by.contains(&|it| stage.is_open_param(it)) =>
        {
            Some(by)
        }
        _ => None,
    })
}

fn conjuncts(expr: &Expr) -> Vec<Expr> {
    match &expr.kind {
        ExprKind::Binary(Operator::And, a, b) => [conjuncts(a), conjuncts(b)].concat(),
        _ => vec![expr.clone()],
    }
}

/// The conditions on the positions that the proof speaks of.
fn region(claim: &GeneralClaim, stage: &Stage, extension: Option<&Extension>) -> Vec<Expr> {
    let Some(Extension { tokens, .. }) = extension else {
        return stage.scope(&claim.free, claim.given.as_ref());
    };
    let first = stage.heaps + claim.game.setup.rules.states.len();
    let holding = |uses: &Vec<u64>| {
        let count = |at| claim.game.coordinate_expr(at, stage.heaps);
        let each = (first..).zip(uses);
        let each = each.map(|(at, &n)| count(at).compare(Comparison::Equal, Expr::number(n)));
        each.reduce(|a, b| a.binary(Operator::And, b))
    };
    let mut all = Vec::from_iter(claim.given.iter().flat_map(conjuncts));
    all.retain(|it| stage.reads_only_params(it));
    all.extend(tokens.iter().filter_map(holding).reduce(|a, b| a.binary(Operator::Or, b)));
    all
}

/// The file for a claim about any number of heaps, or for every value of a parameter.
pub(in crate::proof) fn general(
    claim: &GeneralClaim,
    extension: Option<&Extension>,
    budget: &Budget,
) -> Result<String> {
    match claim.heaps {
        None => super::any_heaps::write(&opened(claim)?, extension, budget),
        Some(heaps) => write(claim, heaps, extension, budget),
    }
}
