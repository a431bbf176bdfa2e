//! The plan for a claim about any number of heaps, or about every value of a parameter.

use super::Role::{Attempt, Trial};
use super::effort::{EXTRA, FULL, SECOND};
use super::{Aside, Method, Plan, Step};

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

/// The claim for one number of heaps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instance {
    pub heaps: usize,
    /// So many heaps are worth trying only if the claim was proved for each smaller number.
    pub needs_all_fewer: bool,
}

impl Method for Instance {
    fn name(self) -> &'static str {
        "the next number of heaps"
    }
}

impl Plan<Instance> {
    /// `heaps` is the number that the claim speaks of, unless that is any.
    pub fn for_instances(heaps: Option<usize>) -> Self {
        let counts = heaps.map_or(1..=16, |heaps| heaps..=heaps);
        let steps =
            counts.map(|heaps| Step::new(Instance { heaps, needs_all_fewer: heaps > 8 }, Trial));
        Self { goal: "refute an instance", steps: steps.collect() }
    }
}

impl Aside {
    pub const INSTANCE: Self = Self::new("decide an instance", SECOND / 2);
    /// Where there are many, or where a proof is unlikely.
    pub const BRIEF_INSTANCE: Self = Self::new("decide an instance", EXTRA / 4);
    /// With the values of the parameters at which a general proof failed.
    pub const SUSPECT_INSTANCE: Self = Self::new("decide a suspect instance", SECOND);
    pub const INSTANCE_WITH_PARAMETERS: Self =
        Self::new("prove an instance for every parameter", 2 * EXTRA);
}
