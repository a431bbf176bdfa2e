//! The solver's engine for positions whose heaps are independent.

use rustc_hash::FxHashMap;

use super::moves::Options;
use super::{Recipe, Sequence, misere};
use crate::explanation::xor;
use crate::plan::Aside;
use crate::shape::{Independent, examine};
use bouton_rules::budget::{Budget, Meter};
use bouton_rules::engine::{Engine, Finding, Question};
use bouton_rules::narrow::saturated_size;
use bouton_rules::number::Int;
use bouton_rules::{Basis, Change, Error, ErrorKind, Game, Move, Position, Result};

/// The misère search lists the moves of every smaller heap first.
const MAX_MISERE_HEAP: usize = 1 << 20;
/// So few heaps that cannot split, with more positions than this, go faster in a table.
const TABLE_HEAPS: usize = 4;
const TABLE_CELLS: f64 = 2e6;

pub struct SequenceEngine {
    game: Game,
    /// One for each different set of rules that a heap follows.
    sequences: Vec<Sequence>,
    /// For each number of heaps asked about, the sequence of each heap, if they are independent.
    plans: FxHashMap<usize, Option<Vec<usize>>>,
    /// With the sequence that it belongs to.
    misere: Option<(usize, misere::Search)>,
    /// Shares of the work that a misère search outgrew, each with the stones of that position.
    too_dear: Vec<(u64, usize)>,
}

impl Engine for SequenceEngine {
    fn solve(&mut self, question: &Question, budget: &Budget) -> Result<Option<Finding>> {
        let position = question.position;
        let Some(plan) = self.plan(position) else { return Ok(None) };
        let may_move = |heap: &usize| {
            let general = matches!(self.sequences[plan[*heap]].recipe, Recipe::General(_));
            general || !position.heaps[*heap].is_zero()
        };
        let mut active: Vec<usize> = (0..plan.len()).filter(may_move).collect();
        let finding = if !self.game.is_misere() {
            self.by_values(question, &plan, &Vec::from_iter(0..plan.len()), budget).map(Some)
        } else if active.len() <= 1 && !self.game.setup.rules.splits() {
            active.resize(1, 0);
            self.by_values(question, &plan, &active, budget).map(Some)
        } else {
            self.unless_too_dear(position, budget, |engine, _| {
                engine.by_misere_search(question, &plan, budget)
            })
        };
        match finding {
            // A heap that splits into itself is a loop in which no whole position repeats.
            Err(error) if self.game.setup.rules.splits() && error.place().is_none() => Err(error),
            // Other faults and loops are for the search to report, with the whole position.
            Err(error) if error.kind() == ErrorKind::BadInput => Ok(None),
            finding => finding,
        }
    }

    fn bytes_held(&self) -> u64 {
        let searched = self.misere.as_ref().map_or(0, |(_, search)| search.bytes());
        (searched + self.sequences.iter().map(Sequence::bytes).sum::<usize>()) as u64
    }
}

impl SequenceEngine {
    pub fn new(game: &Game) -> Self {
        let (sequences, plans, misere, too_dear) = Default::default();
        Self { game: game.clone(), sequences, plans, misere, too_dear }
    }

    /// The misère value alone. Nobody should wait for it in vain, so the heaps are reckoned as
    /// the one heap that they could have been split from.
    pub fn misere_value(&mut self, position: &Position, budget: &Budget) -> Result<Option<Int>> {
        let Some(plan) = self.plan(position) else { return Ok(None) };
        let question = Question { position, max_moves: 0, target: None };
        let found = self.unless_too_dear(position, budget, |engine, stones| {
            engine.sequences[plan[0]].afford_splits(stones, budget)?;
            engine.by_misere_search(&question, &plan, budget)
        });
        Ok(found?.and_then(|it| it.value))
    }

    /// Spares each row of a file a try that has failed on fewer stones.
    fn unless_too_dear(
        &mut self,
        position: &Position,
        budget: &Budget,
        search: impl FnOnce(&mut Self, usize) -> Result<Option<Finding>>,
    ) -> Result<Option<Finding>> {
        let (share, stones) = (budget.work_left(), position.heaps.iter().sum::<Int>());
        let stones = saturated_size(stones);
        if budget.is_share() && self.too_dear.iter().any(|it| it.0 >= share && it.1 <= stones) {
            return Ok(None);
        }
        search(self, stones).inspect_err(|error| {
            if error.is_limit() && budget.is_share() {
                self.too_dear.retain(|it| it.0 > share || it.1 < stones);
                self.too_dear.push((share, stones));
            }
        })
    }

    pub fn are_independent(&mut self, position: &Position) -> bool {
        self.plan(position).is_some()
    }

    /// Whether the position's heaps are independent, and all split by one code.
    pub fn is_octal(&mut self, position: &Position) -> bool {
        self.plan(position).is_some()
            && matches!(&self.sequences[..], [only] if only.code().is_some_and(|it| it.splits()))
    }

    fn plan(&mut self, position: &Position) -> Option<Vec<usize>> {
        let count = if examine(&self.game).uniform().is_some() { 1 } else { position.heaps.len() };
        if !self.plans.contains_key(&count) {
            let heaps = examine(&self.game).independent(count);
            let plan = heaps.map(|all| (0..count).map(|it| self.sequence_for(&all, it)).collect());
            self.plans.insert(count, plan);
        }
        let plan = self.plans[&count].as_ref()?;
        Some(plan.iter().copied().cycle().take(position.heaps.len()).collect())
    }

    fn sequence_for(&mut self, heaps: &Independent, heap: usize) -> usize {
        self.sequences.iter().position(|known| known.rules == heaps[heap]).unwrap_or_else(|| {
            let misere = self.game.is_misere() && !self.game.setup.rules.splits();
            self.sequences.push(Sequence::of_heap(&self.game, heaps, heap, misere));
            self.sequences.len() - 1
        })
    }

    /// By the xor of the values of these heaps. In misère play there is just one.
    fn by_values(
        &mut self,
        question: &Question,
        plan: &[usize],
        heaps: &[usize],
        budget: &Budget,
    ) -> Result<Finding> {
        let sizes = &question.position.heaps;
        // The largest first: it decides whether there is an answer, and covers the others.
        for (index, sequence) in self.sequences.iter_mut().enumerate() {
            let own = heaps.iter().filter(|&&heap| plan[heap] == index).map(|&heap| &sizes[heap]);
            own.max().map(|largest| sequence.evaluate(largest, budget)).transpose()?;
        }
        let each =
            heaps.iter().map(|&heap| self.sequences[plan[heap]].evaluate(&sizes[heap], budget));
        let values: Vec<Int> = each.collect::<Result<_>>()?;
        let total = xor(&values);

        let by_period = heaps.iter().find_map(|&heap| {
            let sequence = &self.sequences[plan[heap]];
            sequence.law.as_ref().filter(|_| sizes[heap] >= sequence.values.len().into())
        });
        let alike = heaps.iter().all(|&heap| plan[heap] == plan[heaps[0]]);
        let (basis, method) = match by_period {
            Some(law) if alike => (Basis::Period, law.describe()),
            Some(_) => (Basis::Period, "each large heap's own period".into()),
            None => (Basis::Search, "the values of the heaps within reach".into()),
        };
        let mut finding = Finding::new(total.is_zero(), vec![], basis, method);
        let change = &total ^ question.target.as_ref().unwrap_or(&Int::ZERO);
        if !change.is_zero() && question.max_moves > 0 {
            let targets = heaps.iter().zip(&values).map(|(&heap, value)| Target {
                heap,
                sequence: plan[heap],
                lowers: value ^ &change < *value,
                value: value ^ &change,
            });
            self.list_moves(question, &targets.collect::<Vec<_>>(), &mut finding, budget)?;
        }
        finding.value = Some(total);
        finding.heap_values = (!self.game.is_misere()).then_some(values);
        Ok(finding)
    }

    fn list_moves(
        &mut self,
        question: &Question,
        targets: &[Target],
        finding: &mut Finding,
        budget: &Budget,
    ) -> Result<()> {
        let listed = Aside::MOVES_OF_HEAPS.attempt(budget, |share| {
            for target in targets {
                let room = question.max_moves - finding.moves.len();
                if room > 0 {
                    self.moves_to(question.position, target, room, finding, share)?;
                }
            }
            Ok(())
        })?;
        finding.exhaustive &= listed.is_some();
        // A heap can move to any lower value, except that a misère heap with no move has value 1.
        if let Some(certain) =
            targets.iter().find(|target| target.lowers).filter(|_| finding.moves.is_empty())
        {
            self.moves_to(question.position, certain, 1, finding, budget)?;
            if finding.moves.is_empty() && !self.game.is_misere() {
                return Err(Error::bad_input(
                    "the values contradict the rules; is the checkpoint sound?",
                ));
            }
        }
        Ok(())
    }

    fn moves_to(
        &mut self,
        position: &Position,
        target: &Target,
        most: usize,
        finding: &mut Finding,
        budget: &Budget,
    ) -> Result<()> {
        let (size, mut options) = (&position.heaps[target.heap], Options::up_to(most));
        let searched =
            self.sequences[target.sequence].find_moves(size, &target.value, &mut options, budget);
        finding.exhaustive &= options.complete;
        finding
            .moves
            .extend(options.found.into_iter().map(|parts| replace(position, target.heap, parts)));
        searched
    }

    fn by_misere_search(
        &mut self,
        question: &Question,
        plan: &[usize],
        budget: &Budget,
    ) -> Result<Option<Finding>> {
        let position = question.position;
        let small = |heap: &Int| usize::try_from(heap).ok().filter(|&heap| heap <= MAX_MISERE_HEAP);
        let heaps: Option<Vec<usize>> = position.heaps.iter().map(small).collect();
        let Some(heaps) = heaps.filter(|_| plan.iter().all(|&other| other == plan[0])) else {
            return Ok(None);
        };
        let cells: f64 = heaps.iter().map(|&heap| heap as f64 + 1.0).product();
        if !self.game.setup.rules.splits() && heaps.len() <= TABLE_HEAPS && cells > TABLE_CELLS {
            return Ok(None);
        }
        let (sequence, meter) = (&self.sequences[plan[0]], &mut Meter::new(budget));
        let largest = heaps.iter().copied().max().unwrap_or(0);
        let search = match &mut self.misere {
            Some((owner, search)) if *owner == plan[0] && search.largest() >= largest => search,
            slot => &mut slot.insert((plan[0], sequence.misere_search(largest, meter)?)).1,
        };
        search.afford(&heaps, budget)?;
        let Some(value) = search.value(heaps.iter().copied(), meter)? else { return Ok(None) };

        let mut moves = Vec::new();
        for heap in (0..heaps.len()).filter(|_| value != 0) {
            for parts in sequence.mover.options(&position.heaps[heap], budget)? {
                let others =
                    (0..heaps.len()).filter(|&other| other != heap).map(|other| heaps[other]);
                meter.spend(10 * heaps.len() as u64)?;
                match search.value(others.chain(parts.iter().filter_map(small)), meter)? {
                    Some(0) if moves.len() < question.max_moves => {
                        moves.push(replace(position, heap, parts))
                    }
                    Some(_) => {}
                    None => return Ok(None),
                }
            }
        }
        let finding = Finding::new(
            value == 0,
            moves,
            Basis::Search,
            "a search of every position within reach",
        );
        Ok(Some(Finding { value: Some(value.into()), ..finding }))
    }
}

/// The value that one heap would have to move to.
struct Target {
    heap: usize,
    sequence: usize,
    value: Int,
    lowers: bool,
}

fn replace(position: &Position, heap: usize, parts: Vec<Int>) -> Move {
    position.make_move(vec![Change::new(heap, position.heaps[heap].clone(), parts)], None)
}

impl Sequence {
    fn afford_splits(&self, heap: usize, budget: &Budget) -> Result<()> {
        let taken = self.code().and_then(|it| it.two.up_to(64).chain(it.three.up_to(64)).min());
        taken.map_or(Ok(()), |taken| misere::afford_splits(heap, taken, budget))
    }

    fn misere_search(&self, largest: usize, meter: &mut Meter) -> Result<misere::Search> {
        self.afford_splits(largest, meter.budget)?;
        let moves = |heap: usize, meter: &mut Meter| {
            if !self.rules.allows(heap) {
                return Ok(vec![]);
            }
            let options = self.mover.smaller_options(heap, meter.budget)?;
            options.ok_or_else(|| Error::bad_input("a move raises a heap"))
        };
        misere::Search::new(largest, moves, meter)
    }
}
