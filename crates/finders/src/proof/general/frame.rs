//! How a sentence about a whole position reads when some heaps are singled out from the rest.

use super::division::Division;
use super::model::{Model, Step};
use super::profile::repetition;
use super::sentence::Sentence;
use super::steps::apart;
use super::symbol::{Part, Symbol};
use bouton_rules::Result;
use bouton_rules::budget::Budget;
use bouton_rules::term::{Binary, Term};

/// Beyond either, the possible profiles are given up, and any profile counts as possible.
const MAX_ROUNDS: usize = 32;
const MAX_STATES: usize = 1000;

#[derive(Debug)]
pub(super) struct Frame {
    pub model: Model,
    pub division: Division,
    pub domain: Sentence,
    /// For each field: `Whole` is `Rest` with `Heap(0)` added.
    adds: Vec<Sentence>,
    /// Holds of `Whole` if one or more heaps have that profile; perhaps of others too.
    pub possible: Sentence,
}

impl Frame {
    pub fn new(model: Model, budget: &Budget) -> Result<Self> {
        let terms = model.terms().into_iter().chain([&model.domain]).cloned();
        let falls = model.steps.iter().map(|step| step.fall().at_least(Term::FALSE));
        let items: Vec<Term> = model.items().cloned().collect();
        let division = Division::new(terms.chain(falls).collect(), &items, &model.domain)?;
        let adds = model.profile.fields.iter().map(|field| {
            let sums = field.added(&field.terms(Part::Rest), 0).into_iter();
            let equal =
                Term::all(field.terms(Part::Whole).into_iter().zip(sums).map(|(a, b)| a.equals(b)));
            let about = format!("One more heap, for {}.", field.text);
            Ok(division.guarded(&equal, &format!("`{}`", field.text))?.meaning.named("add", about))
        });
        let adds = adds.collect::<Result<_>>()?;
        let domain = division.guarded(&model.domain, "the given condition")?.meaning;
        let mut frame = Self { model, division, domain, adds, possible: Sentence::constant(true) };
        if !frame.adds.is_empty() {
            frame.possible = frame.possible_profiles(budget)?;
        }
        Ok(frame)
    }

    /// Refuses moves that automata cannot follow.
    pub fn check_moves(&self) -> Result<()> {
        let mut steps = self.model.steps.iter();
        steps.try_for_each(|step| self.division.guarded(&step.condition, "a move").map(drop))
    }

    /// Adds one heap a round until no new profile appears. A duty checks the result.
    fn possible_profiles(&self, budget: &Budget) -> Result<Sentence> {
        let mut known = Sentence::constant(false);
        for round in 1..=MAX_ROUNDS {
            let about =
                format!("The profiles of up to {round} heaps, and of more that are like them.");
            let more = self.widened(self.one_more(&known)?)?.named("round", about);
            let automaton = more.automaton(budget)?;
            if automaton == known.automaton(budget)? {
                return Ok(known);
            }
            if automaton.states() > MAX_STATES {
                break;
            }
            known = more;
        }
        Ok(Sentence::constant(true))
    }

    /// That `Whole` is the profile of one heap with no others, or with others of these profiles.
    pub fn one_more(&self, others: &Sentence) -> Result<Sentence> {
        let hidden = [self.model.profile.columns(Part::Rest), touched_symbols(0..1)].concat();
        let parts = [self.domain.clone(), self.apart(1)?, self.or_none(others)?, self.add()];
        self.division.exists(&hidden, Sentence::all(parts))
    }

    /// A total takes ever more values, so each one stands for all larger ones that seem alike.
    fn widened(&self, mut profiles: Sentence) -> Result<Sentence> {
        for column in self.model.profile.fields.iter().filter_map(|field| field.total()) {
            let (threshold, period) = repetition(column, &self.model.terms());
            let [new, old] = [Part::Whole, Part::Spare].map(|part| Symbol::Column(column, part));
            let gap = new.term() - old.term();
            let alike = Term::all([
                old.term().at_least(Term::number(threshold)),
                gap.clone().at_least(Term::FALSE),
                !Term::binary(Binary::Mod, gap.clone(), Term::number(period)),
            ]);
            let related = self.division.holds(&Term::any([!gap, alike]))?;
            profiles = self.division.exists(&[old], profiles.renamed(&[(new, old)]) & related)?;
        }
        Ok(profiles)
    }

    /// The sentence for those values of its tracks that mean something.
    pub fn somewhere(&self, sentence: Sentence) -> Result<Sentence> {
        let sentence = self.domain.clone() & sentence;
        let symbols = Vec::from_iter(sentence.symbols());
        Ok(self.division.well_formed(&symbols, &sentence)? & sentence)
    }

    /// `Whole` is `Rest` with `Heap(0)` added.
    pub fn add(&self) -> Sentence {
        Sentence::all(self.adds.iter().cloned())
    }

    /// That `Rest` is one of these profiles, or that of no heaps.
    fn or_none(&self, profiles: &Sentence) -> Result<Sentence> {
        let zeros = self.model.profile.columns(Part::Rest).into_iter().map(|it| !it.term());
        Ok(self.division.holds(&Term::all(zeros))? | self.recast(profiles, Part::Whole, Part::Rest))
    }

    pub fn recast(&self, sentence: &Sentence, from: Part, to: Part) -> Sentence {
        sentence.renamed(&self.model.profile.recast(from, to))
    }

    fn apart(&self, touched: usize) -> Result<Sentence> {
        self.division.holds(&if self.model.indexed { apart(touched) } else { Term::TRUE })
    }

    /// Holds if a position may consist of so many touched heaps and others with the profile `Rest`.
    pub fn setting(&self, touched: usize) -> Result<Sentence> {
        if touched == 0 {
            return Ok(self.recast(&self.possible, Part::Whole, Part::Rest));
        }
        Ok(self.or_none(&self.possible)? & self.apart(touched)?)
    }

    /// The sentence about these heaps, each with the touched heap whose index it has, together with
    /// others. `part` then stands for the others alone.
    fn apart_from(
        &self,
        sentence: &Sentence,
        part: Part,
        heaps: &[(Symbol, usize)],
    ) -> Result<Sentence> {
        let (profile, read) = (&self.model.profile, sentence.symbols());
        let fields = profile.fields.iter().zip(&self.adds).filter(|(field, _)| {
            field.columns.clone().any(|column| read.contains(&Symbol::Column(column, part)))
        });
        let add = Sentence::all(fields.map(|(_, add)| add.clone()));
        heaps.iter().try_fold(sentence.clone(), |whole, &(size, place)| {
            let heap = vec![(Symbol::Heap(0), size), (Symbol::Index(0), Symbol::Index(place))];
            let pairs =
                [profile.recast(Part::Rest, part), profile.recast(Part::Whole, Part::Spare), heap];
            let body = self.recast(&whole, part, Part::Spare) & add.renamed(&pairs.concat());
            self.division.exists(&profile.columns(Part::Spare), body)
        })
    }

    /// A sentence about a position, said of the one with so many touched heaps.
    pub fn before(&self, sentence: &Sentence, touched: usize) -> Result<Sentence> {
        let heaps: Vec<_> = (0..touched).map(|heap| (Symbol::Heap(heap), heap)).collect();
        Ok(self.recast(&self.apart_from(sentence, Part::Whole, &heaps)?, Part::Whole, Part::Rest))
    }

    /// A sentence about a position, said of the one that the move leaves.
    pub fn after(&self, sentence: &Sentence, step: &Step) -> Result<Sentence> {
        let changed: Vec<_> =
            step.changes.iter().map(|&it| (Symbol::Now(it), Symbol::Next(it))).collect();
        let apart = self.apart_from(&sentence.renamed(&changed), Part::Whole, &left(step))?;
        Ok(self.recast(&apart, Part::Whole, Part::Rest))
    }

    /// A sentence about a move, which may read all heaps before and after it.
    pub fn across(&self, sentence: &Sentence, step: &Step) -> Result<Sentence> {
        let ahead = self.apart_from(sentence, Part::After, &left(step))?;
        Ok(self.recast(&self.before(&ahead, step.touched)?, Part::After, Part::Rest))
    }
}

/// The heaps that a move leaves in place of those that it touches.
fn left(step: &Step) -> Vec<(Symbol, usize)> {
    let shifts = step.shifts.iter().take(step.touched).enumerate();
    shifts.flat_map(|(place, shift)| shift.to.iter().map(move |&size| (size, place))).collect()
}

pub(super) fn touched_symbols(heaps: std::ops::Range<usize>) -> Vec<Symbol> {
    heaps.flat_map(|heap| [Symbol::Index(heap), Symbol::Heap(heap)]).collect()
}
