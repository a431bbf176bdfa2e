//! Families of games with an argument. Each member is written out as ordinary rules.

use std::fmt::Write;

use super::Game;
use crate::number::written::{is_digits, number};
use crate::words::{nearest, quoted};
use crate::{Error, Natural, Result};

pub(super) const EXAMPLES: [&str; 3] = ["moore:2", "subtract:1,3,4", "octal:0.77"];

const MAX_CODE_DIGITS: usize = 256;
/// Books print a code's point above the line.
const POINTS: [char; 5] = ['.', '·', '⋅', '∙', '•'];

pub(super) fn member(family: &str, argument: &str) -> Result<Game> {
    let argument = argument.trim();
    match family {
        "moore" => {
            let most = positive(argument, "the number of heaps in a move")?;
            let moore = Game::named("moore")?;
            let rules = moore.rules().replace("param k = 2", &format!("param k = {most}"));
            Game::as_parsed(family, &rules)
        }
        "subtract" => Game::as_parsed(family, &subtraction_rules(argument)?),
        "octal" => Game::as_parsed(family, &octal_rules(argument)?),
        _ => {
            let error = Error::bad_input(format!("there is no family of games {}", quoted(family)));
            Err(error.with_help(match nearest(family, ["moore", "subtract", "octal"]) {
                Some(known) => format!("did you mean `{known}`?"),
                None => format!("the families are like {}", EXAMPLES.join(", ")),
            }))
        }
    }
}

/// The member that a bare argument, such as `0.137` or `1,3,4`, was meant to be.
pub(super) fn meant_by(argument: &str) -> Option<String> {
    let octal = code_digits(argument).is_ok().then_some("octal");
    let family = octal.or_else(|| subtraction_rules(argument).is_ok().then_some("subtract"))?;
    (!is_digits(argument)).then(|| format!("{family}:{argument}"))
}

fn positive(text: &str, role: &str) -> Result<Natural> {
    let refusal = |help: Option<&str>| {
        let message = format!("{role} must be a whole number from 1 up, not {}", quoted(text));
        help.into_iter().fold(Error::bad_input(message), Error::with_help)
    };
    match number(text) {
        Ok(number) if number > 0.into() => Ok(number),
        Ok(_) => Err(refusal(None)),
        Err(error) => Err(refusal(error.help())),
    }
}

fn subtraction_rules(set: &str) -> Result<String> {
    let usage = "write a set like `subtract:1,3,4`, `subtract:1..5,9`, `subtract:squares` or \
        `subtract:primes`";
    let amount = |text| {
        positive(text, "an amount to take")
            .map_err(|error| if error.help().is_some() { error } else { error.with_help(usage) })
    };
    let set = set.trim_start_matches(['{', '[', '(']).trim_end_matches(['}', ']', ')']);
    let set = &set.to_lowercase();
    check_commas(set)?;
    let (mut singles, mut conditions) = (Vec::new(), Vec::new());
    for item in set.split(',').map(str::trim) {
        match (item, item.split_once("..")) {
            ("squares", _) => conditions.push("is_square(x - x')".into()),
            ("primes", _) => conditions.push("is_prime(x - x')".into()),
            (_, Some((least, most))) => {
                let (least, most) = (amount(least)?, amount(most)?);
                if least > most {
                    let error = Error::bad_input(format!("the range {} is empty", quoted(item)));
                    return Err(error.with_help("write the smaller number first"));
                }
                conditions.push(format!("{least} <= x - x' <= {most}"));
            }
            (_, None) => singles.push(amount(item)?.to_string()),
        }
    }
    if !singles.is_empty() {
        conditions.insert(0, format!("x - x' in {{{}}}", singles.join(", ")));
    }
    let moves: String =
        conditions.iter().map(|condition| format!("move any x: {condition}\n")).collect();
    let shown: String = set.split_whitespace().collect();
    let title = if shown.len() > 60 {
        "Subtraction game".into()
    } else {
        format!("Subtraction game {shown}")
    };
    Ok(format!("# {title}\n# Take one of the listed amounts from one heap.\nheaps any\n{moves}"))
}

/// In `1..1,500` and `2,050`, the comma more likely marks thousands than a further amount.
fn check_commas(set: &str) -> Result<()> {
    for [before, group] in set.split(',').collect::<Vec<_>>().array_windows() {
        let (last, next) = (before.rsplit("..").next(), group.split("..").next());
        let (last, next) = (last.unwrap_or(before).trim(), next.unwrap_or(group));
        let is_idle_range = before.split_once("..").is_some_and(|(least, _)| least.trim() == last);
        let fits = is_digits(last) && last.len() <= 3 && is_digits(next) && next.len() == 3;
        if fits && (is_idle_range || (next.starts_with('0') && !last.starts_with('0'))) {
            return Err(Error::bad_input(format!("`{last},{next}` could be one number or two"))
                .with_help(format!("write `{last}{next}`, or a space after the comma")));
        }
    }
    Ok(())
}

fn octal_rules(code: &str) -> Result<String> {
    let digits = code_digits(code)?;
    let written: String = digits[1..].iter().map(|digit| format!("{digit:X}")).collect();
    let mut rules = format!(
        "# Octal game {:X}.{written}\n# Digit k of the code says what taking k stones may leave: \
         nothing (1), one heap (2), two heaps (4) or three (8).\nheaps any\n",
        digits[0]
    );
    let statements = [
        (1, "move any x: x' == 0 and x"),
        (2, "move any x: x' > 0 and x - x'"),
        (4, "split x into y, z: x - y - z"),
        (8, "split x into y, z, w: x - y - z - w"),
    ];
    for (bit, statement) in statements {
        let takes = (0..digits.len()).filter(|&take| digits[take] & bit != 0);
        let takes: Vec<String> = takes.map(|take| take.to_string()).collect();
        if !takes.is_empty() {
            let _ = writeln!(rules, "{statement} in {{{}}}", takes.join(", "));
        }
    }
    if digits.iter().all(|&digit| digit == 0) {
        rules += "move False\n";
    }
    Ok(rules)
}

/// The digit before the point, then those after it.
fn code_digits(code: &str) -> Result<Vec<u32>> {
    let refuse = |problem: &str| {
        Error::bad_input(format!("the code {} {problem}", quoted(code)))
            .with_help("write it like `octal:0.77`, `octal:.77` or `octal:4.07`")
    };
    let (whole, fraction) = match code.split_once(POINTS) {
        Some(parts) => parts,
        // Books write 4 for the code 4.0. Other digits would have to follow a point.
        None if code == "4" => (code, "0"),
        None => return Err(refuse("has no point")),
    };
    let whole = if whole.is_empty() && !fraction.is_empty() { "0" } else { whole };
    let digits: Option<Vec<u32>> =
        whole.chars().chain(fraction.chars()).map(|c| c.to_digit(16)).collect();
    let digits = digits.ok_or_else(|| refuse("has something other than the digits 0 to F"))?;
    if whole.len() != 1 || digits[0] & 3 != 0 {
        return Err(refuse("must begin with 0, 4, 8 or C, since taking nothing can only split"));
    }
    if fraction.len() > MAX_CODE_DIGITS {
        return Err(refuse(&format!("has more than {MAX_CODE_DIGITS} digits")));
    }
    Ok(digits)
}

#[cfg(test)]
mod tests {
    use crate::Game;

    #[test]
    fn arguments_may_be_written_as_in_books_and_programs() {
        let moves = |name: &str| {
            Game::named(name).unwrap().rules().lines().skip(1).collect::<Vec<_>>().join("\n")
        };
        for (typed, plain) in [
            ("octal:·07", "octal:0.07"),
            ("octal:4·07", "octal:4.07"),
            ("octal:4", "octal:4.0"),
            ("subtract:[1, 3, 4]", "subtract:1,3,4"),
            ("subtract:(1,3,4)", "subtract:1,3,4"),
            ("subtract:Squares", "subtract:squares"),
            ("subtract:1..1e9", "subtract:1..1000000000"),
            ("moore:1_000", "moore:1000"),
        ] {
            assert_eq!(moves(typed), moves(plain));
        }
    }

    #[test]
    fn slips_get_a_hint() {
        for (typed, hint) in [
            ("0.137", "`octal:0.137`"),
            ("·07", "`octal:·07`"),
            ("1,3,4", "`subtract:1,3,4`"),
            ("subtract:1..10^9", "`10**9`"),
            ("subtract:1..1,500", "`1500`"),
            ("subtract:2,050", "`2050`"),
        ] {
            assert!(Game::named(typed).unwrap_err().help().unwrap().contains(hint), "{typed}");
        }
    }
}
