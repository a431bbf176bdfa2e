//! A move as a player types it.

use bouton_front::{Refusal, Result};
use bouton_rules::{Natural, Position};
use bouton_solver::input;
use bouton_solver::play::Attempt;

pub const HELP: &str = "\
Moves:
  2 3               take 3 stones from heap 2 (or: take 3 from 2)
  1 2 3 4           take 2 from heap 1 and 4 from heap 3
  to 3 5 7          leave these heaps
  split 1 into 2 4  replace heap 1 by these parts (or: into 5 heaps of 2); `and take …` may follow
  pass              spend a token, by its name; add NAME=VALUE to choose a state
Commands:
  hint   why   shadow   undo   rules   help   quit";

/// As many as a move lists.
const MAX_EQUAL_PARTS: u64 = 100;

pub fn attempt(line: &str, position: &Position) -> Result<Attempt> {
    check_thousands(line)?;
    let words: Vec<&str> =
        line.split([' ', '\t', ',', ';', ':']).filter(|word| !word.is_empty()).collect();
    let is = |at: usize, word: &str| words.get(at).is_some_and(|it| it.eq_ignore_ascii_case(word));
    let (mut attempt, mut start) = (Attempt::default(), 0);
    // `split 2 into …` is about a heap of its own, and so is a `take` after it.
    for at in 1..words.len() {
        let splits = is(at, "split")
            && !is(at + 1, "rest")
            && is(at + 2 + usize::from(is(at + 1, "heap")), "into");
        if splits || is(at, "take") && (start..at).any(|earlier| is(earlier, "split")) {
            attempt = clause(attempt, &words[start..at], position)?;
            start = at;
        }
    }
    clause(attempt, &words[start..], position)
}

fn clause(mut attempt: Attempt, words: &[&str], position: &Position) -> Result<Attempt> {
    let (mut keywords, mut numbers) = (Vec::new(), Vec::<Natural>::new());
    let mut rest = words;
    while let [word, later @ ..] = rest {
        let (word, lowercase) = (*word, word.to_lowercase());
        rest = later;
        if let ["heaps", "of", size, later @ ..] = later {
            // The rules settle a count that is too long to list.
            let count = input::number(word)?.to_u64().unwrap_or(u64::MAX).min(MAX_EQUAL_PARTS);
            numbers.extend(vec![input::number(size)?; count as usize]);
            rest = later;
            continue;
        }
        if position.tokens().iter().any(|token| token.name == word) {
            attempt = attempt.spend(word);
        } else if let Some((name, value)) =
            word.split_once('=').filter(|(name, _)| !name.is_empty())
        {
            attempt = attempt.state(name, input::number(value)?);
        } else if ["to", "=", "from", "split", "take"].contains(&lowercase.as_str()) {
            keywords.push(lowercase);
        } else if !["and", "heap", "into", "stone", "stones", "spend", "spending", "the", "rest"]
            .contains(&lowercase.as_str())
        {
            numbers.push(input::number(word)?);
        }
    }
    let has = |keyword: &str| keywords.iter().any(|word| word == keyword);
    let heap_count = position.heaps().len();
    match &numbers[..] {
        sizes if has("to") || has("=") => match sizes.len() == heap_count {
            true => Ok(sizes
                .iter()
                .enumerate()
                .fold(attempt, |it, (heap, size)| it.leave(heap, [size.clone()]))),
            false => Err(Refusal::bad_input(format!(
                "`to` needs a size for each of the {heap_count} heaps"
            ))),
        },
        [taken, heap, parts @ ..] if has("split") && has("from") => {
            // The parts settle the move, but the heap must have what is said to be taken.
            Attempt::default().take(position, index(heap)?, taken)?;
            Ok(attempt.leave(index(heap)?, parts.to_vec()))
        }
        [heap, parts @ ..] if has("split") && parts.len() > 1 => {
            Ok(attempt.leave(index(heap)?, parts.to_vec()))
        }
        [stones] if heap_count == 1 && !has("split") => Ok(attempt.take(position, 0, stones)?),
        pairs if pairs.len() % 2 == 0 && !has("split") => {
            pairs.chunks(2).try_fold(attempt, |attempt, pair| {
                let (heap, stones) =
                    if has("from") { (&pair[1], &pair[0]) } else { (&pair[0], &pair[1]) };
                Ok(attempt.take(position, index(heap)?, stones)?)
            })
        }
        _ => Err(Refusal::bad_input("give a heap and an amount, as in `2 3`; `help` shows more")),
    }
}

/// `1,200` and `1 000` must not pass for two numbers.
fn check_thousands(line: &str) -> Result<()> {
    let runs = line.split([' ', '\t', ';', ':', '=']).map(|word| word.trim_matches(','));
    for run in runs.filter(|run| run.contains(',') && !run.contains(char::is_alphabetic)) {
        input::heaps(run, None)?;
    }
    match line
        .split_whitespace()
        .find(|word| word.len() == 3 && word.starts_with('0') && word.parse::<u8>().is_ok())
    {
        Some(group) => Err(Refusal::bad_input(format!("`{group}` could be a number's thousands"))
            .with_help("write each number without spaces, as in `1000` or `1_000`")),
        None => Ok(()),
    }
}

fn index(heap: &Natural) -> Result<usize> {
    let index = heap.to_u64().and_then(|number| usize::try_from(number).ok()?.checked_sub(1));
    index.ok_or_else(|| {
        Refusal::bad_input(format!("there is no heap {heap:.20}; they are numbered from 1"))
    })
}
