//! The value of a heap of Maximum Nim, by the loop that `theorem/maximum.rs` runs.

use bouton_engines::shape::examine;
use bouton_engines::shape::maximum::{Growth, Maximum};
use bouton_rules::number::{Int, is_negative, square_root};
use bouton_rules::rules::read_claim;
use bouton_rules::rules::syntax::Expr;
use bouton_rules::{Game, Result};

/// Declares the loop's variables, which are all natural numbers that are at most the heap.
const VARIABLES: &str = "heaps heap, most, start, place, leap\nmove heap' < heap";

/// Where `place` is 0, the value of `heap` is `most`. Elsewhere it is that of the `next` heap.
pub(crate) struct Recurrence {
    /// In order; each may read `heap` and those before it.
    pub steps: Vec<(&'static str, Expr)>,
    pub next: Expr,
}

impl Recurrence {
    /// If the first heap follows the rules of Maximum Nim. With a cap it has a period instead.
    pub fn of(game: &Game) -> Result<Option<Self>> {
        let each = examine(game).independent(game.heap_count().unwrap_or(1));
        let maximum = each
            .and_then(|each| Maximum::of(&each)?.0.into_iter().next())
            .filter(|_| !game.is_misere());
        let Some(Maximum { growth, offset, cap: None }) = maximum else { return Ok(None) };
        let (plus, minus) = (added(&offset), added(&-&offset));
        let (most, start) = match &growth {
            Growth::Share { times, over } if times.is_one() && offset.is_zero() => {
                (format!("heap // {over}"), format!("most * {over}"))
            }
            Growth::Share { times, over } => (
                format!("({times} * heap{plus}) // {over}"),
                format!("(most * {over}{}) // {times}", added(&(times - Int::ONE - &offset))),
            ),
            Growth::Root if is_negative(&offset) => {
                (format!("isqrt(max(heap{plus}, 0))"), format!("most * most{minus}"))
            }
            Growth::Root => (format!("isqrt(heap{plus})"), format!("most * most{minus}")),
        };
        let mut steps = match offset.is_zero() {
            true => vec![("most", most), ("start", start)],
            false => vec![
                ("most", format!("max(min({most}, heap), 0)")),
                ("start", format!("max({start}, most) if most > 0 else 0")),
            ],
        };
        steps.push(("place", "(heap - start) % (most + 1)".into()));
        let mut next = "start + place - most - 1".to_owned();
        if growth == Growth::Root {
            let regular = square_root(&offset.max(Int::ZERO)) + 2u8;
            steps.push(("leap", format!("max(min(place // 2, most - {regular}), 0)")));
            next = format!("(most - leap)**2{minus} + place - 2 * leap if leap > 0 else {next}");
        }
        let variables = Game::from_rules(VARIABLES)?;
        let read = |text: &str| read_claim(text, &variables.setup.rules, 5);
        let steps = steps.iter().map(|(name, text)| Ok((*name, read(text)?)));
        Ok(Some(Self { steps: steps.collect::<Result<_>>()?, next: read(&next)? }))
    }
}

/// " + 3", " - 3", or nothing.
fn added(number: &Int) -> String {
    match number {
        _ if number.is_zero() => String::new(),
        _ if is_negative(number) => format!(" - {}", -number),
        _ => format!(" + {number}"),
    }
}
