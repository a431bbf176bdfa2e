//! A proof in words: which moves are copied, which lose, and to what answer.
//!
//! Each sentence is worked out from the automata of the proof, so it holds at all sizes.

use super::Stated;
use super::matching::{Matcher, projected};
use super::study::Study;
use super::verdict::Story;
use crate::proof::rule_automata::{Relation, at_point, over_moves};
use bouton_engines::plan::Aside;
use bouton_kernel::Argument;
use bouton_kernel::automata::{Automaton, Formula};
use bouton_kernel::comparison::{Matching, Reason, paired};
use bouton_rules::budget::{Budget, within_limits};
use bouton_rules::words::brief_list;
use bouton_rules::{Game, Result};

pub(super) const COPIED: &str =
    "The games are the same move for move: each move in one is copied in the other.";
pub(super) const MATCHED: &str =
    "Whoever can win in one game wins in the other, by copying the moves there.";
pub(super) const HEAP_BY_HEAP: &str = "The heaps are independent, and each move in a heap is \
    copied in its shadow, and back; a part with no move drops out. So each heap has the value of \
    its shadow, and the Sprague–Grundy theorem adds them with xor.";
pub(super) const PERIODS: &str = "The heaps are independent, and in both games their values \
    repeat. Each heap has the value of its shadow, and the Sprague–Grundy theorem adds them \
    with xor.";
const SOLVED: &str = "Both games are solved by automata, and those agree, whatever the moves.";

/// What may set apart the moves that are not copied.
const RESULTS: [(&str, &str); 4] = [
    ("leaves an empty heap", "min(heaps) == 0"),
    ("leaves stones in at most two heaps", "count(heaps) <= 2"),
    ("leaves stones in at most one heap", "count(heaps) <= 1"),
    ("leaves two equal heaps", "not distinct(heaps)"),
];

pub(super) fn by_cases(arguments: &[Argument<Reason>]) -> String {
    let are_copied = arguments.iter().all(|it| matches!(**it, Reason::Copying(..)));
    let how = if are_copied { COPIED } else { "Each is proved on its own." };
    format!("There are {} cases, by which items of the map are there. {how}", arguments.len())
}

pub(super) fn story(
    stated: &Stated,
    argument: &Argument<Reason>,
    matcher: Option<&Matcher>,
    budget: &Budget,
) -> Result<Story> {
    let told = |method: &str, cases| Ok(Story { method: method.into(), cases });
    match (&**argument, matcher) {
        (Reason::HeapByHeap(_, map), _) if map.cycles.is_some() => told(PERIODS, vec![]),
        (Reason::HeapByHeap(..), _) => told(HEAP_BY_HEAP, vec![]),
        (Reason::Matching(matching), Some(matcher)) => {
            // Where there are only finitely many positions, a few moves ahead may settle them all.
            if argument.automaton(&matching.open, budget)?.is_empty() {
                return told(SOLVED, vec![]);
            }
            let sort = |share: &Budget| cases(stated, matching, matcher, share);
            told(MATCHED, Aside::CASES_IN_WORDS.attempt(budget, sort)?.unwrap_or_default())
        }
        _ => told(COPIED, vec![]),
    }
}

fn cases(
    stated: &Stated,
    matching: &Matching,
    matcher: &Matcher,
    budget: &Budget,
) -> Result<Vec<String>> {
    let tellers = |pairs: &Formula| {
        [0, 1].map(|side| Teller { stated, matching, matcher, side, pairs: pairs.clone(), budget })
    };
    // The cases often hold also where the proof does not need them, which makes a simpler story.
    let goes_on = |side: usize| !lift(side, &matcher.pairing.arenas[side].positions.ended);
    let everywhere = tellers(&Formula::all([matching.shadows.clone(), goes_on(0), goes_on(1)]));
    let is_whole = everywhere[0].has_every_case()? && everywhere[1].has_every_case()?;
    let [first, second] = if is_whole { everywhere } else { tellers(&matching.open) };
    let exception = "These cases leave out positions whose outcome is worked out in both games.";
    Ok([first.cases()?, second.cases()?, Vec::from_iter((!is_whole).then(|| exception.into()))]
        .concat())
}

fn lift(side: usize, formula: &Formula) -> Formula {
    formula.renamed(&|track| paired(side, track))
}

struct Teller<'a> {
    stated: &'a Stated,
    matching: &'a Matching,
    matcher: &'a Matcher,
    side: usize,
    /// The pairs of positions that it tells of.
    pairs: Formula,
    budget: &'a Budget,
}

/// Some moves of one game, kind by kind.
type Moves = Vec<Relation>;

impl Teller<'_> {
    fn game(&self, side: usize) -> &Game {
        [&self.stated.game, &self.stated.other][side]
    }

    fn study(&self) -> &Study {
        &self.matcher.studies[self.side]
    }

    /// Each statement with its kinds of move. The last may be that of a Nim heap.
    fn statements(&self) -> Result<Vec<(String, Vec<usize>)>> {
        let scope = &self.study().region.rules.arena.scope;
        let (ground, own) =
            (scope.game.ground(scope.heaps)?, &self.game(self.side).setup.rules.moves);
        let each = (0..scope.game.setup.rules.moves.len()).map(|index| {
            let name = own.get(index).map(|it| format!("`{}`", it.code()));
            let kinds = (0..ground.moves.len()).filter(|&it| ground.moves[it].statement == index);
            (name.unwrap_or("a move in the Nim heap".into()), kinds.collect())
        });
        Ok(each.collect())
    }

    /// The moves of these kinds after which the pair satisfies `fate`.
    fn moves(&self, kinds: &[usize], fate: &Formula) -> Result<Moves> {
        let (pairing, side) = (&self.matcher.pairing, self.side);
        let arena = &pairing.arenas[side];
        let each = kinds.iter().map(|&kind| {
            let lands = [lift(side, &arena.positions.legal), fate.clone()]
                .map(|it| pairing.after(side, kind, &it));
            let made = Formula::all(
                [lift(side, &arena.moves[kind]), self.pairs.clone()].into_iter().chain(lands),
            );
            let pairs = projected(side, &pairing.automaton(&made, self.budget)?, self.budget)?;
            Ok(Relation { changed: arena.transitions[kind].changed.clone(), pairs })
        });
        each.collect()
    }

    fn results(&self, moves: &Moves) -> Result<Automaton> {
        over_moves(moves, self.budget, &|it| it.targets(&Automaton::constant(true), self.budget))
    }

    /// The positions with a move of these kinds into `goal`.
    fn sources(&self, kinds: &[usize], goal: &Automaton) -> Result<Automaton> {
        let moves = kinds.iter().map(|&kind| &self.study().region.rules.moves[kind]);
        over_moves(moves, self.budget, &|it| it.sources(goal, self.budget))
    }

    /// Nothing if the rules give the words another meaning, or automata cannot follow them.
    fn set(&self, condition: &str) -> Result<Option<Automaton>> {
        let rules = &self.study().region.rules;
        let Ok(claim) = self.game(self.side).claim(condition, rules.arena.heaps) else {
            return Ok(None);
        };
        let holds = rules.arena.translate(&claim.term, "a condition");
        within_limits(holds.and_then(|it| rules.compile(&it.meaning, self.budget)))
    }

    fn won(&self) -> Formula {
        let known = self.matching.sides[self.side].known();
        lift(self.side, &(known.known.clone() & !known.lost.clone()))
    }

    /// Whether each move is copied, loses or is undone.
    fn has_every_case(&self) -> Result<bool> {
        let fates = Formula::any(self.matching.returns.iter().cloned().chain([self.won()]));
        let kinds = Vec::from_iter(0..self.study().region.rules.moves.len());
        Ok(self.moves(&kinds, &!fates)?.iter().all(|it| it.pairs.is_empty()))
    }

    fn cases(&self) -> Result<Vec<String>> {
        let (side, budget, won, mut cases) = (self.side, self.budget, self.won(), Vec::new());
        let is_copied = self.matching.returns[1 - side].clone();
        let names = [0, 1].map(|side| self.game(side).title());
        let [own, other] = match names[0] == names[1] {
            true => [["the game", "the shadow"][side], ["the game", "the shadow"][1 - side]],
            false => [&*names[side], &*names[1 - side]],
        };
        let statements = self.statements()?;
        for (index, (name, kinds)) in statements.iter().enumerate() {
            let copied = self.results(&self.moves(kinds, &is_copied)?)?;
            let losing = self.moves(kinds, &(!is_copied.clone() & won.clone()))?;
            let undone = self.results(&self.moves(kinds, &(!is_copied.clone() & !won.clone()))?)?;
            let (mut left, mut sentences) = (self.results(&losing)?, Vec::new());
            let is_mixed = !copied.is_empty() || !undone.is_empty();
            for (words, condition) in RESULTS {
                let set = if is_mixed && !left.is_empty() { self.set(condition)? } else { None };
                let Some(set) = set else { continue };
                let these = left.and(&set, budget)?;
                if !these.is_empty() && copied.or(&undone, budget)?.and(&set, budget)?.is_empty() {
                    let answer = self.answer(&losing, &these, &statements)?;
                    sentences.push(format!("loses if it {words}.{answer}"));
                    left = left.without(&set, budget)?;
                }
            }
            if !left.is_empty() {
                let how =
                    if is_mixed || !sentences.is_empty() { "sometimes loses" } else { "loses" };
                sentences.push(format!("{how}.{}", self.answer(&losing, &left, &statements)?));
            }
            if !undone.is_empty() {
                let how =
                    if copied.is_empty() && sentences.is_empty() { "is" } else { "is sometimes" };
                sentences.push(format!(
                    "{how} undone: the opponent returns to a position with the same shadow."
                ));
            }
            let is_nim_heap = index >= self.game(side).setup.rules.moves.len();
            if !(copied.is_empty() || is_nim_heap && sentences.is_empty()) {
                let how = if sentences.is_empty() { "is" } else { "is otherwise" };
                sentences.push(format!("{how} copied in {other}."));
            }
            cases.extend(
                sentences.into_iter().map(|sentence| format!("In {own}: {name} {sentence}")),
            );
        }
        Ok(cases)
    }

    /// How the opponent wins from these `results` of some `losing` moves, and an example.
    fn answer(
        &self,
        losing: &Moves,
        results: &Automaton,
        statements: &[(String, Vec<usize>)],
    ) -> Result<String> {
        let (study, budget) = (self.study(), self.budget);
        let playing = results.without(&study.over, budget)?;
        if playing.is_empty() {
            let example = self.example(losing, results, None)?;
            return Ok(format!(" It ends the game in the opponent's favour.{example}"));
        }
        let two =
            self.set("count(heaps) == 2")?.map(|it| it.or(&study.over, budget)).transpose()?;
        let goals = [
            (", and ends the game", Some(study.over.clone())),
            (", and makes the xor of the heaps 0", self.set("xor(heaps) == 0")?),
            (", and ends the game or leaves stones in just two heaps", two),
            ("", Some(Automaton::constant(true))),
        ];
        for (effect, goal) in goals {
            let Some(goal) = goal else { continue };
            let goal = goal.and(&study.lost, budget)?;
            let reach =
                statements.iter().map(|(name, kinds)| Ok((name, self.sources(kinds, &goal)?)));
            let mut reach = reach.collect::<Result<Vec<_>>>()?;
            // One statement that always does makes the shortest answer.
            for index in 0..reach.len() {
                if playing.without(&reach[index].1, budget)?.is_empty() {
                    reach.swap(0, index);
                    break;
                }
            }
            let (mut left, mut used) = (playing.clone(), Vec::new());
            for (name, sources) in reach {
                let rest = left.without(&sources, budget)?;
                used.extend((rest != left).then_some(name.as_str()));
                left = rest;
            }
            if left.is_empty() {
                let example = self.example(losing, &playing, Some(&goal))?;
                return Ok(format!(" The answer is {}{effect}.{example}", used.join(" or ")));
            }
        }
        Ok(String::new())
    }

    /// The smallest of the moves to `results`, and a reply that leads into `goal`.
    fn example(
        &self,
        losing: &Moves,
        results: &Automaton,
        goal: Option<&Automaton>,
    ) -> Result<String> {
        let (rules, budget) = (&self.study().region.rules, self.budget);
        // The heaps alone would not tell the story.
        if self.stated.values || !self.stated.params.is_empty() {
            return Ok(String::new());
        }
        let starts = over_moves(losing, budget, &|it| it.sources(results, budget))?;
        let Some(start) = rules.smallest(&starts, budget)? else { return Ok(String::new()) };
        let alone = rules.compile(&at_point(start.iter().enumerate()), budget)?;
        let reached =
            over_moves(losing, budget, &|it| it.targets(&alone, budget))?.and(results, budget)?;
        let Some(result) = rules.smallest(&reached, budget)? else { return Ok(String::new()) };
        let mut line = vec![start, result.clone()];
        if let Some(goal) = goal {
            let reply = rules.moves_into(&result, goal, 1, budget)?.pop();
            line.extend(reply.map(|it| rules.arena.scope.game.at(result).after(&it).coordinates()));
        }
        let line = line.iter().map(|point| brief_list(&point[..rules.arena.heaps]));
        Ok(format!(" For example, {}.", Vec::from_iter(line).join(" → ")))
    }
}
