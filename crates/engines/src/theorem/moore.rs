//! Moore's theorem (1910): lost when each binary column's count of ones is a multiple of k + 1.

use dashu_int::UBig;
use dashu_int::ops::{BitTest, UnsignedAbs};

use super::{Recognised, Theorem, by_model, finding};
use crate::explanation::{Explainer, place_value};
use crate::shape::Play;
use bouton_rules::budget::Budget;
use bouton_rules::engine::{Finding, Question};
use bouton_rules::ground::Ground;
use bouton_rules::number::{Int, bit_length};
use bouton_rules::term::Slots;
use bouton_rules::{Game, Result};

/// Unrolling a model with more sets of heaps than this would take a noticeable time.
const MAX_SETS: f64 = 2000.0;

pub(super) struct Moore {
    /// The most heaps in a move; at least 1.
    most: Int,
}

pub(super) fn recognise(play: Play, moore: &Game, nim: &Game) -> Option<Recognised> {
    if play.game().is_misere() || !play.live_tokens().is_empty() {
        return None;
    }
    if let Some((most, agreement)) = play.several_of(nim) {
        return Some(Recognised::new(Moore { most }, agreement));
    }
    let most = likely_most(&play.shape_beside(moore)?.ground)?;
    by_model(Moore { most: most.into() }, play, &moore.with_param("k", most as i128).ok()?)
}

impl Theorem for Moore {
    fn solve(&self, question: &Question, budget: &Budget) -> Result<Option<Finding>> {
        let (position, heaps) = (question.position, &question.position.heaps);
        let most = usize::try_from(&self.most).map_or(heaps.len(), |most| most.min(heaps.len()));
        let bits = heaps.iter().map(bit_length).max().unwrap_or(0);
        budget.afford("this position", 0.0, 4.0 * bits as f64 * heaps.len() as f64)?;

        // Once a heap has lost a high bit, its lower bits are free to balance their columns.
        let mut untouched: Vec<usize> = (0..heaps.len()).collect();
        let mut lowered: Vec<(usize, UBig)> = Vec::new();
        for bit in (0..bits).rev() {
            budget.spend(4 * heaps.len() as u64)?;
            let mut surplus =
                untouched.iter().filter(|&&heap| heaps[heap].bit(bit)).count() % (most + 1);
            if surplus + lowered.len() > most {
                lowered[..most + 1 - surplus].iter_mut().for_each(|(_, size)| size.set_bit(bit));
                continue;
            }
            untouched.retain(|&heap| {
                let lower = surplus > 0 && heaps[heap].bit(bit);
                if lower {
                    surplus -= 1;
                    lowered.push((heap, (&heaps[heap]).unsigned_abs() >> (bit + 1) << (bit + 1)));
                }
                !lower
            });
        }
        let lost = lowered.is_empty();
        let sizes = lowered.into_iter().map(|(heap, size)| (heap, Int::from(size)));
        let moves = (!lost).then(|| position.resize(sizes, None));
        Ok(Some(Finding {
            exhaustive: lost,
            ..finding(question, lost, moves.into_iter(), "Moore's theorem")
        }))
    }

    fn explain(&self, out: &mut Explainer) {
        let (heaps, most) = (&out.position.heaps, &self.most);
        let modulus = most + Int::ONE;
        out.say(format!(
            "Write the heaps in binary. By Moore's theorem, the player to move loses exactly when \
             the number of ones in every column is a multiple of {modulus}."
        ));
        let bits = heaps.iter().map(bit_length).max().unwrap_or(0);
        let mut counts =
            (0..bits).rev().map(|bit| (bit, heaps.iter().filter(|size| size.bit(bit)).count()));
        out.say(match counts.find(|&(_, ones)| !(Int::from(ones) % &modulus).is_zero()) {
            Some((bit, ones)) => format!(
                "The leftmost column where that fails is the one worth {}: it has {ones}. Heaps \
                 that lose their 1 there may take any digits further right, and so put those \
                 columns in order too.",
                place_value(bit)
            ),
            None => format!(
                "That holds here. A move changes some column by at least 1 and at most {most}, so \
                 it cannot keep it so."
            ),
        });
        out.verdict();
    }
}

/// From how many heaps a stone can be taken at once, both neighbours and far apart.
fn likely_most(ground: &Ground) -> Option<usize> {
    let heaps = ground.heaps;
    let allows = |count: usize, stride: usize| {
        let taken: Vec<usize> = (0..count).map(|index| index * stride).collect();
        let now: Vec<Int> = (0..ground.width).map(|at| Int::from(at < heaps)).collect();
        let mut next = now.clone();
        taken.iter().for_each(|&heap| next[heap] = Int::ZERO);
        let mut point = Slots { now, next, locals: vec![Int::ZERO; ground.locals] };
        ground.moves.iter().any(|rule| {
            taken.iter().all(|heap| rule.changes.contains(heap))
                && rule.legal().holds(&mut point) == Ok(true)
        })
    };
    let most =
        (2..=heaps).take_while(|&count| allows(count, 1) && allows(count, heaps / count)).last()?;
    let sets = |size| (0..size).fold(1.0, |sets, i| sets * (heaps - i) as f64 / (i + 1) as f64);
    ((1..=most).map(sets).sum::<f64>() <= MAX_SETS).then_some(most)
}
