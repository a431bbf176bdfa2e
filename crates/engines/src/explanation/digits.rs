//! A position written in digits other than binary.

use super::Explainer;
use bouton_rules::Numeration;
use bouton_rules::number::{Int, bit_length};

/// Of a longer string of digits, only so many at each end are shown.
const END_DIGITS: usize = 20;

/// Working out the digits takes time in the square of the length; here it is still not felt.
const MAX_BITS: usize = 1 << 16;

impl Explainer<'_> {
    /// The heaps in these digits, now and after the first winning move.
    pub fn in_digits(&mut self, numeration: Numeration) {
        let position = self.position;
        let next = self.finding.moves.first().map(|winning| position.after(winning));
        let mut all = position.heaps.iter().chain(next.iter().flat_map(|next| &next.heaps));
        if all.any(|heap| bit_length(heap) > MAX_BITS) {
            return;
        }
        let list = |heaps: &[Int]| {
            bouton_rules::words::listed(&Vec::from_iter(
                heaps.iter().map(|it| written(it, numeration)),
            ))
        };
        let (digits, places) = (numeration.adjective(), numeration.places_in_words());
        let subject = if position.heaps.len() == 1 { "heap is" } else { "heaps are" };
        let mut text = format!(
            "In {digits} digits, whose place values from the right are {places}, the {subject} {}.",
            list(&position.heaps)
        );
        text.extend(next.map(|next| format!(" The winning move leaves {}.", list(&next.heaps))));
        self.say(text);
    }
}

fn written(number: &Int, numeration: Numeration) -> String {
    let digits: String = numeration.digits(number).iter().rev().map(u8::to_string).collect();
    match digits.len() {
        0 => "0".into(),
        length if length <= 3 * END_DIGITS => digits,
        length => {
            format!(
                "{}…{} ({length} digits)",
                &digits[..END_DIGITS],
                &digits[length - END_DIGITS..]
            )
        }
    }
}
