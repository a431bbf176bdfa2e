//! The period where the given condition fixes all heaps but two.

use crate::Text;
use crate::scope::settings;
use crate::text::{code, good, spans};
use bouton_engines::strip::{Period, Strip};
use bouton_rules::Game;

pub fn say(text: &mut Text, strip: &Strip, game: &Game, given: &str, period: &Period) {
    let given = code(&given.split_whitespace().collect::<Vec<_>>().join(" "));
    let proved = |fact: &str| spans![good("Proved:"), " where ", given, settings(game), ", ", fact];
    let Some(difference) = period.max_difference() else {
        return text.paragraph(proved("no position is lost."));
    };
    let [c, d] = strip.free_heaps().map(|heap| game.heap_name(heap));
    let (length, start) = (period.length(), period.start());
    text.paragraph(proved(&format!("the lost positions have period {length} from {start} on.")));
    let when = if start > 0 { format!(" at least {start}") } else { String::new() };
    text.say(format!("For all {c} and {d}{when}, adding {length} to both keeps the winner."));
    let bound = code(&format!("abs({d} - {c}) <= {difference}"));
    text.paragraph(spans!["In every lost position, ", bound, "."]);
    text.say("This holds for heaps of any size, because a finite state repeats.");
}
