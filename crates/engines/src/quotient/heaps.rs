//! The moves of one heap, as the heaps that they leave.

use crate::sequence::Mover;
use crate::shape::code::Code;
use crate::shape::heap_rules::HeapRules;
use crate::shape::last_stone;
use crate::shape::take_and_break::{ByAmount, recognise};
use bouton_rules::budget::Budget;
use bouton_rules::number::Int;
use bouton_rules::term::Term;
use bouton_rules::{Error, Game, Result};

pub(super) struct Heaps {
    pub rules: HeapRules,
    /// Where the moves depend only on the amount taken.
    pub code: Option<Code>,
    mover: Mover,
    /// For each heap so far.
    pub options: Vec<Vec<Vec<usize>>>,
    listed: u64,
}

impl Heaps {
    /// If the game is misère play on independent heaps that all follow the same rules.
    pub fn of(game: &Game) -> Option<Self> {
        let Some(misere) = last_stone::as_misere(game) else {
            return game.is_misere().then(|| Self::without_endings(game))?;
        };
        // A code gives an empty heap no move.
        let heaps = Self::without_endings(&misere)?;
        let code = heaps.code.as_ref().filter(|_| heaps.rules.legal == Term::TRUE)?;
        (game.is_misere() || code.moves_every_heap()).then_some(heaps)
    }

    fn without_endings(game: &Game) -> Option<Self> {
        let count = game.heap_count().unwrap_or(1);
        let each = match game.heap_count() {
            Some(count) => HeapRules::of(game, count)?,
            None => HeapRules::uniform(game)?,
        };
        let rules = each[0].clone();
        let alike = each.iter().all(|it| *it == rules) && (count == 1 || rules.legal == Term::TRUE);
        let code = match recognise(&rules) {
            Some(ByAmount::Coded(code)) => Some(code),
            _ => None,
        };
        let mover = Mover::among(&game.at(vec![Int::ZERO; count]), 0);
        let suits = alike && rules.endings.is_empty();
        suits.then_some(Self { rules, code, mover, options: vec![], listed: 0 })
    }

    /// Whether a period could be proved.
    pub fn may_repeat(&self) -> bool {
        self.code.as_ref().is_some_and(super::check::is_octal)
    }

    /// Lists the options of each heap up to this one.
    pub fn reach(&mut self, last: usize, budget: &Budget) -> Result<()> {
        for heap in self.options.len()..=last {
            let options = match &self.code {
                Some(code) if code.three.is_empty() => {
                    let small = |parts: Vec<Int>| parts.iter().flat_map(usize::try_from).collect();
                    by_code(code, &heap.into(), heap, heap).map(small).collect()
                }
                _ if self.rules.allows(heap) => self.by_rules(heap, budget)?,
                _ => vec![],
            };
            self.listed += options.len() as u64;
            budget.spend(100 * (options.len() as u64 + 1))?;
            budget.hold("the list of moves", 64 * self.listed)?;
            self.options.push(options);
        }
        Ok(())
    }

    fn by_rules(&self, heap: usize, budget: &Budget) -> Result<Vec<Vec<usize>>> {
        let smaller = |part: Int| usize::try_from(part).ok().filter(|&part| part < heap);
        let options = self.mover.options(&heap.into(), budget)?.into_iter();
        let options = options.map(|parts| parts.into_iter().map(smaller).collect());
        options.collect::<Option<_>>().ok_or_else(|| {
            Error::not_applicable(format!("a move from heap {heap} leaves one that is no smaller"))
        })
    }
}

/// What the moves of an octal code leave of a heap: those that take at most `taken` stones or all,
/// and whose smaller part has at most `part`.
pub(super) fn by_code<'a>(
    code: &'a Code,
    heap: &'a Int,
    taken: usize,
    part: usize,
) -> impl Iterator<Item = Vec<Int>> + 'a {
    let size = usize::try_from(heap).unwrap_or(usize::MAX / 2);
    let clears = code.clear.contains(size as u64).then(|| vec![Int::ZERO]);
    let shrinks =
        code.shrink.up_to(taken.min(size.saturating_sub(1))).map(move |it| vec![heap - it]);
    let splits = code.two.up_to(taken.min(size)).flat_map(move |taken| {
        let smaller = 1..=part.min(code.half(size - taken));
        smaller.map(move |smaller| vec![smaller.into(), heap - taken - smaller])
    });
    clears.into_iter().chain(shrinks).chain(splits)
}
