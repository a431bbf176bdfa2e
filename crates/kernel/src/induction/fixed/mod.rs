//! The induction for a fixed number of heaps.
//!
//! The certificate comes in parts, so that a finder can keep those that hold while it looks for the
//! next: an [`Arena`] becomes an [`Enclosure`], then a [`Classification`], then a [`Confirmation`].

mod arena;

use std::sync::Arc;

pub use arena::{Arena, Hazard, Transition};

use super::{Induction, agreement, coverage};
use crate::Argument;
use crate::automata::Formula;
use bouton_rules::ground::Ranking;
use bouton_rules::term::Term;
use bouton_rules::{Error, Result};

/// "Play stays in this region, has a meaning there, and ends."
#[derive(Debug)]
pub struct Enclosure {
    pub arena: Arc<Arena>,
    pub ranking: Ranking,
    induction: Induction,
}

/// "Of the known positions, which include the scope, exactly these are lost."
#[derive(Debug)]
pub struct Classification {
    pub arena: Arc<Arena>,
    pub enclosure: Arc<Enclosure>,
    pub known: Formula,
    pub lost: Formula,
    /// The known positions in play that have no move to a lost one, and in misère play those that
    /// have no move at all. They tell a finder where its guess is wrong.
    pub helpless: Formula,
    pub stuck: Formula,
    /// The lost set as the certificate gave it.
    guess: Formula,
}

/// "A position of the scope is lost exactly when the claim holds."
#[derive(Debug)]
pub struct Confirmation {
    pub classification: Arc<Classification>,
    pub claim: Term,
}

/// A claim as a formula of one arena.
#[derive(Debug)]
pub struct Prediction {
    arena: Arc<Arena>,
    holds: Formula,
    hazard: Hazard,
}

impl Prediction {
    pub fn holds(&self) -> &Formula {
        &self.holds
    }

    pub fn hazard(&self) -> &Hazard {
        &self.hazard
    }
}

impl Arena {
    /// Refuses a part of a certificate that reads anything but the position.
    fn set(&self, formula: &Formula) -> Result<Formula> {
        match formula.tracks().is_subset(&self.tracks().into_iter().collect()) {
            true => Ok(formula.clone()),
            false => Err(Error::not_applicable("a certificate reads more than the position")),
        }
    }
}

impl Argument<Arena> {
    pub fn prediction(&self, claim: &Term) -> Result<Prediction> {
        let guarded = self.translate(claim, "the claim")?;
        let holds = self.set(&guarded.meaning)?.named("claim", "Said to hold exactly when lost.");
        let hazard = Hazard::new(guarded.fault, claim, "the claim");
        Ok(Prediction { arena: self.subject().clone(), holds, hazard })
    }

    /// The region is the legal positions that satisfy `region`.
    pub fn enclosed(&self, region: &Formula, ranking: Ranking) -> Result<Argument<Enclosure>> {
        let arena = self.subject().clone();
        let induction = Induction::new(&*arena, arena.positions.clone(), arena.set(region)?)?;
        let defined = arena.play_hazards.iter().map(|it| it.avoided(&induction.region)).collect();
        let duties = [defined, induction.closure(&*arena)?, induction.descent(&*arena, &ranking)?];
        Ok(self.then(Enclosure { arena, ranking, induction }, duties.concat()))
    }
}

impl Enclosure {
    pub fn region(&self) -> &Formula {
        &self.induction.region
    }
}

impl Argument<Enclosure> {
    /// `lost` speaks for the `part` of the region, or else for all of it.
    pub fn classified(
        &self,
        lost: &Formula,
        part: Option<&Formula>,
    ) -> Result<Argument<Classification>> {
        let arena = self.arena.clone();
        let (guess, part) = (arena.set(lost)?, part.map(|it| arena.set(it)).transpose()?);
        let outcomes = self.induction.outcomes(&*arena, guess.clone(), part)?;
        let duties = [vec![coverage(&arena.given, &outcomes.known)], outcomes.duties].concat();
        let classification = Classification {
            arena,
            enclosure: self.subject().clone(),
            known: outcomes.known,
            lost: outcomes.lost,
            helpless: outcomes.winning.stranded,
            stuck: outcomes.all.map_or(Formula::Constant(false), |all| all.stranded),
            guess,
        };
        Ok(self.then(classification, duties))
    }
}

impl Argument<Classification> {
    pub fn agreeing(&self, prediction: &Prediction) -> Argument<Confirmation> {
        let Prediction { arena, holds, hazard } = prediction;
        assert!(Arc::ptr_eq(arena, &self.arena), "a claim was translated for other rules");
        let mut duties = vec![hazard.avoided(&arena.given)];
        // The claim is often its own certificate.
        duties.extend((*holds != self.guess).then(|| agreement(&arena.given, holds, &self.lost)));
        let classification = self.subject().clone();
        self.then(Confirmation { classification, claim: hazard.term.clone() }, duties)
    }
}
