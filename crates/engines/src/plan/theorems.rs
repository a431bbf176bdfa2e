//! The plan for a claim about any number of heaps, or about every value of a parameter.

use super::Role::{Attempt, Trial};
use super::effort::{FULL, SECOND};
use super::{Method, Plan, Step};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Generalising {
    /// The values of one heap, and the Sprague–Grundy theorem.
    SingleHeaps,
    Profiles,
    Instances,
}

impl Method for Generalising {
    fn name(self) -> &'static str {
        match self {
            Self::SingleHeaps => "induction on one heap",
            Self::Profiles => "induction on profiles",
            Self::Instances => "look for a counterexample among instances",
        }
    }
}

impl Plan<Generalising> {
    /// A long proof waits until the claim has survived its instances.
    pub fn for_theorem() -> Self {
        use Generalising::*;
        let steps = [
            Step::new(SingleHeaps, Trial).within(FULL),
            Step::new(Profiles, Trial).within(3 * SECOND),
            Step::new(Instances, Trial).within(FULL),
            Step::new(Profiles, Attempt),
        ];
        Self::new("decide a general claim", steps.map(|step| (true, step)))
    }
}
