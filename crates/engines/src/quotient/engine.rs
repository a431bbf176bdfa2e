//! The solver's engine for misère play on independent heaps.

use rustc_hash::FxHashSet;

use super::Quotient;
use super::finder::{Finder, may_repeat};
use crate::shape::code::Code;
use crate::shape::examine;
use bouton_kernel::quotient::{Element, Heaps};
use bouton_rules::budget::{Budget, Meter};
use bouton_rules::engine::{Basis, Engine, Finding, Question};
use bouton_rules::narrow::saturated_size;
use bouton_rules::number::Int;
use bouton_rules::words::{brief, counted};
use bouton_rules::{Change, Error, Game, Move, Position, Result};

/// Without a period, every smaller heap has to be taken in first.
const MAX_UNPERIODIC_HEAP: u64 = 1 << 14;
/// An explanation names the elements of so many heaps.
const MAX_SHOWN: usize = 12;

pub struct QuotientEngine {
    game: Game,
    /// Unset until the first question; `None` inside if the rules do not suit.
    heaps: Option<Option<Heaps>>,
    finder: Finder,
    quotient: Option<Quotient>,
    /// The work that was not enough for the next heap.
    failed_with: u64,
}

impl QuotientEngine {
    pub fn new(game: &Game) -> Self {
        Self {
            game: game.clone(),
            heaps: None,
            finder: Finder::new(),
            quotient: None,
            failed_with: 0,
        }
    }

    pub fn is_found(&self) -> bool {
        self.quotient.is_some()
    }

    /// The quotient of the heaps up to `largest`, if the game suits one.
    pub fn into_quotient(mut self, largest: &Int, budget: &Budget) -> Result<Option<Quotient>> {
        let is_covered = self.cover(largest, budget)?.is_some();
        Ok(self.quotient.filter(|_| is_covered))
    }

    fn cover(&mut self, largest: &Int, budget: &Budget) -> Result<Option<(&Quotient, &Heaps)>> {
        if !self.game.last_move_may_lose() {
            return Ok(None);
        }
        let Some(heaps) = self.heaps.get_or_insert_with(|| Heaps::of(examine(&self.game))) else {
            return Ok(None);
        };
        let last = u64::try_from(largest).unwrap_or(u64::MAX);
        if last > MAX_UNPERIODIC_HEAP && !may_repeat(heaps) {
            return Ok(None);
        }
        let covers = |quotient: &Quotient| quotient.element_of(largest).is_some();
        if !self.quotient.as_ref().is_some_and(covers) && budget.work_left() / 2 > self.failed_with
        {
            let allowed = budget.work_left();
            let quotient = Quotient::find(heaps, &mut self.finder, last, u64::MAX, budget)?;
            self.failed_with = if quotient.obstacle.is_some() { allowed } else { 0 };
            self.quotient = Some(quotient);
        }
        match &self.quotient {
            Some(quotient) if !covers(quotient) => Err(falls_short(quotient)),
            found => Ok(found.as_ref().map(|quotient| (quotient, &*heaps))),
        }
    }
}

impl Engine for QuotientEngine {
    fn solve(&mut self, question: &Question, budget: &Budget) -> Result<Option<Finding>> {
        if question.target.is_some() {
            return Ok(None);
        }
        let largest = question.position.heaps.iter().max().expect("a position has a heap");
        let found = self.cover(largest, budget)?;
        found.map(|(quotient, heaps)| answer(quotient, heaps, question, budget)).transpose()
    }

    fn bytes_held(&self) -> u64 {
        self.quotient.as_ref().map_or(0, |it| 4 * (it.order() * it.order()) as u64)
    }
}

fn falls_short(quotient: &Quotient) -> Error {
    let (heap, order) = (quotient.computed(), counted(quotient.order(), "element"));
    let error = Error::nothing_found(format!(
        "the misère quotient was found only up to heap {heap}, with {order}"
    ));
    quotient.obstacle().and_then(Error::shortage).into_iter().fold(error, Error::short_of)
}

fn answer(
    quotient: &Quotient,
    heaps: &Heaps,
    question: &Question,
    budget: &Budget,
) -> Result<Finding> {
    let (position, monoid) = (question.position, &quotient.monoid);
    budget.spend(50 * position.heaps.len() as u64)?;
    let elements: Vec<Element> =
        position.heaps.iter().flat_map(|it| quotient.element_of(it)).collect();
    // For each heap, the product of those from it on.
    let mut tails = vec![0; elements.len() + 1];
    for (heap, &element) in elements.iter().enumerate().rev() {
        tails[heap] = monoid.times(element, tails[heap + 1]);
    }
    let (lost, mut meter) = (monoid.lost.contains(tails[0]), Meter::new(budget));
    let (mut moves, mut head, mut in_vain) = (Vec::new(), 0, FxHashSet::default());
    for (heap, size) in position.heaps.iter().enumerate() {
        if lost || moves.len() == question.max_moves {
            break;
        }
        let (others, before) = (monoid.times(head, tails[heap + 1]), moves.len());
        head = monoid.times(head, elements[heap]);
        let kind = (others, quotient.like(size));
        if in_vain.contains(&kind) {
            continue;
        }
        for parts in quotient.options(heaps, size, question.max_moves) {
            meter.spend(150)?;
            if monoid.lost.contains(monoid.times(others, quotient.product(&parts))) {
                let change =
                    Change::new(heap, size.clone(), heaps.rules().in_allowed_order(size, parts));
                moves.push(position.make_move(vec![change], None));
                if moves.len() == question.max_moves {
                    break;
                }
            }
        }
        in_vain.extend((moves.len() == before).then_some(kind));
    }
    let order = counted(quotient.order(), "element");
    let (basis, method) = match quotient.period() {
        Some(cycle) => {
            (Basis::Period, format!("a misère quotient of {order}, with period {}", cycle.length))
        }
        None => (
            Basis::Proof,
            format!("a misère quotient of {order}, verified up to heap {}", quotient.computed()),
        ),
    };
    let reasons =
        if question.max_moves > 0 { quotient.reasons(position, moves.first()) } else { vec![] };
    Ok(Finding { reasons, ..Finding::new(lost, moves, basis, method) })
}

impl Quotient {
    fn product(&self, heaps: &[Int]) -> Element {
        let elements = heaps.iter().flat_map(|heap| self.element_of(heap));
        elements.fold(0, |product, element| self.monoid.times(product, element))
    }

    /// A small number that only heaps with the same options' elements share.
    fn like(&self, heap: &Int) -> Int {
        match self.period().filter(|_| *heap > self.computed().into()) {
            Some(cycle) => heap % Int::from(cycle.length) + self.computed() + 1u8,
            None => heap.clone(),
        }
    }

    /// All moves of a heap; or for a large one, enough of its splits to hold `most` of each kind.
    fn options<'a>(
        &self,
        heaps: &'a Heaps,
        heap: &'a Int,
        most: usize,
    ) -> Box<dyn Iterator<Item = Vec<Int>> + 'a> {
        match (heaps.code(), self.period()) {
            (Some(code), Some(cycle)) => {
                let part = saturated_size(cycle.length)
                    .saturating_mul(most)
                    .saturating_add(saturated_size(cycle.start));
                Box::new(by_code(code, heap, part))
            }
            _ => {
                let options =
                    usize::try_from(heap).into_iter().flat_map(|heap| &heaps.options()[heap]);
                Box::new(options.map(|parts| parts.iter().map(|&part| part.into()).collect()))
            }
        }
    }

    fn product_in_words(&self, heaps: &[Int]) -> String {
        let product = self.name(self.product(heaps));
        if heaps.len() > MAX_SHOWN {
            return format!("the product over the {} heaps is {product}", heaps.len());
        }
        let name = |heap: &Int| self.name(self.product(std::slice::from_ref(heap)));
        let each: Vec<_> =
            heaps.iter().map(|it| format!("{} for {}", name(it), brief(it))).collect();
        format!(
            "the elements are {}, and their product is {product}",
            bouton_rules::words::listed(&each)
        )
    }

    fn reasons(&self, position: &Position, winning: Option<&Move>) -> Vec<String> {
        let lost = self.lost();
        let which = match lost.len() {
            ..=MAX_SHOWN => format!("one of {}", lost.join(", ")),
            count => format!("one of {count} lost elements"),
        };
        let rule = format!(
            "In misère play, each heap has an element of a commutative monoid, which `bouton \
             quotient` shows. A position is lost exactly when the product of its heaps' elements \
             is {which}."
        );
        let after = winning.map(|it| {
            format!(" After the move, {}.", self.product_in_words(&position.after(it).heaps))
        });
        vec![
            rule,
            format!(
                "Here {}.{}",
                self.product_in_words(&position.heaps),
                after.unwrap_or_default()
            ),
        ]
    }
}

/// What the moves of an octal code leave of a heap: those whose smaller part has at most `part`.
fn by_code<'a>(code: &'a Code, heap: &'a Int, part: usize) -> impl Iterator<Item = Vec<Int>> + 'a {
    let size = usize::try_from(heap).unwrap_or(usize::MAX / 2);
    let clears = code.clear.contains(size as u64).then(|| vec![Int::ZERO]);
    let shrinks = code.shrink.up_to(size.saturating_sub(1)).map(move |it| vec![heap - it]);
    let splits = code.two.up_to(size).flat_map(move |taken| {
        let smaller = 1..=part.min(code.half(size - taken));
        smaller.map(move |smaller| vec![smaller.into(), heap - taken - smaller])
    });
    clears.into_iter().chain(shrinks).chain(splits)
}
