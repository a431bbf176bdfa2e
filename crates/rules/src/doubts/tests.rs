use fastrand::Rng;

use super::Role;
use crate::number::Int;
use crate::rules::read_claim;
use crate::rules::syntax::{Aggregate, Comparison, Expr, ExprKind, Operator, Unary};
use crate::term::Slots;
use crate::testing::{game, tuples, upgraded_expression};
use crate::{Error, Game};

fn marked(error: &Error) -> String {
    let place = error.place().unwrap();
    place.text.chars().skip(place.column - 1).take(place.length).collect()
}

fn with_k() -> Game {
    game("param k = 2; heaps a, b, c; move a' < a")
}

/// The marked text, its replacement, and the other spelling that the help shows.
type Expected = (&'static str, &'static str, &'static str);

#[track_caller]
fn assert_refused(text: &str, error: Option<Error>, (mark, replacement, other): Expected) {
    let error = error.unwrap_or_else(|| panic!("{text} is accepted"));
    assert_eq!((&*marked(&error), error.replacement()), (mark, Some(replacement)), "{text}");
    let help = error.help().unwrap();
    assert!(help.contains(other) && help.contains(replacement.trim()), "{text}: {help}");
}

#[test]
fn expressions_with_two_readings_are_refused_with_both_spellings() {
    let game = with_k();
    for (text, expected) in [
        ("a <= 10^9", ("10^9", "xor(10, 9)", "`10**9`")),
        ("a <= 10 ^ 9 + 7", ("10 ^ 9 + 7", "xor(10, 9 + 7)", "`10 ** 9 + 7`")),
        ("a < 5*10^8", ("5*10^8", "xor(5*10, 8)", "`5*10**8`")),
        ("a == 2 ^ k - 1", ("2 ^ k - 1", "xor(2, k - 1)", "2 ** k")),
        ("a == b - 2^c", ("b - 2^c", "xor(b - 2, c)", "2**c")),
        ("a == 2^(b + 1)", ("2^(b + 1)", "xor(2, (b + 1))", "2**(b + 1)")),
        ("a == 3^k", ("3^k", "xor(3, k)", "3**k")),
        ("any(a == k ^ i for i in range(5))", ("k ^ i", "xor(k, i)", "k ** i")),
        ("a%2^32==0", ("a%2^32", "xor(a%2, 32)", "a%2**32")),
        ("a == isqrt(5*(a-b)^2)", ("5*(a-b)^2", "xor(5*(a-b), 2)", "(a-b)**2")),
        ("not(a)^2==b", ("(a)^2", " xor((a), 2)", "(a)**2")),
        ("a > 0 & b > 0", ("a > 0 & b > 0", "a > (0 & b) > 0", "`a > 0 and b > 0`")),
        ("a == 1|b == 2", ("a == 1|b == 2", "a == (1|b) == 2", "`a == 1 or b == 2`")),
        ("a==0 ^ b==0", ("a==0 ^ b==0", "a==(0 ^ b)==0", "`(a==0) != (b==0)`")),
        ("(a < b) & b < 3", ("(a < b) & b < 3", "((a < b) & b) < 3", "(a < b) and b < 3")),
        ("a < b & is_prime(a)", ("a < b & is_prime(a)", "a < (b & is_prime(a))", "and")),
        ("~(a == b)", ("~(a == b)", "(-1 - (a == b))", "`not (a == b)`")),
        ("a != b != c", ("a != b != c", "a != b and b != c", "`distinct(a, b, c)`")),
        ("not a != b != c", ("a != b != c", "(a != b and b != c)", "distinct")),
        ("a == 1 or 2", ("2", "True", "`a in {1, 2}`")),
        ("c > 1 or b > 1 and a == 1 or 0", ("0", "False", "`a in {1, 0}`")),
        ("1 <= a <= 3 or 5", ("5", "True", "`a == 5`")),
        ("a in {1, 2} or 5", ("5", "True", "`a == 5`")),
        ("a != 1 and 2", ("2", "True", "`a not in {1, 2}`")),
        ("a == b or c", ("c", "c != 0", "`a in {b, c}`")),
        ("a == b - 1 or b + 1", ("b + 1", "b + 1 != 0", "`a in {b - 1, b + 1}`")),
        ("a and b == 0", ("a", "a != 0", "`a == 0`")),
        ("a == (1 or 2)", ("1 or 2", "1", "in {1, 2}")),
        ("a == (b or c)", ("b or c", "b if b else c", "`a in {b, c}`")),
        ("a == 1 | 2", ("1 | 2", "3", "`a in {1, 2}`")),
        ("a in {1 | 2 | 4}", ("1 | 2 | 4", "7", "`a in {1, 2, 4}`")),
        ("a == 1 | k", ("1 | k", "(1 | k)", "`a in {1, k}`")),
        ("a == (b-1 | b+1)", ("b-1 | b+1", "(b-1) | (b+1)", "`a in {b-1, b+1}`")),
        ("a == (b-1) | (b+1)", ("(b-1) | (b+1)", "((b-1) | (b+1))", "`a in {b-1, b+1}`")),
        ("3 | a + b", ("3 | a + b", "(3 | (a + b)) != 0", "`(a + b) % 3 == 0`")),
        ("count(d | a for d in range(1, a)) > 2", ("d | a", "(d | a) != 0", "a % d == 0")),
        ("a in [1, 3]", ("[1, 3]", "{1, 3}", "`range(1, 4)`")),
        ("a not in (b, c)", ("(b, c)", "{b, c}", "`range(b + 1, c)`")),
        ("any(a == i for i in [1, k])", ("[1, k]", "{1, k}", "`range(1, k + 1)`")),
        ("a in {1-3}", ("1-3", "-2", "`range(1, 4)`")),
        ("a < min(b, 1,000)", ("1,000", "1, 0", "`1_000`")),
        ("sum({1, 1, 2}) == a", ("{1, 1, 2}", "[1, 1, 2]", "`[1, 2]`")),
        ("sorted({(a), b})[1] == 0", ("{(a), b}", "[(a), b]", "repeats")),
        ("a == b / 2", ("b / 2", "b // 2", "`2 * a == b`")),
        ("a/2 <= b/3", ("a/2", "a//2", "`3 * a <= 2 * b`")),
        ("a <= 2/3 * b", ("2/3", "2//3", "`3 * a <= 2 * b`")),
        ("a == b**(1/2)", ("1/2", "1//2", "2/3 * x`; or")),
        ("is_prime(a / 2)", ("a / 2", "a // 2", "`-(-a // 2)` to round up")),
        ("a == b == c / 2", ("c / 2", "c // 2", "`a == b and 2 * b == c`")),
        ("not a < b < c / 2", ("c / 2", "c // 2", "`(a < b and 2 * b < c)`")),
        ("a == b / 2 + 1", ("b / 2", "b // 2", "`2 * a == b + 2 * 1`")),
        ("a^3 == b", ("a^3", "xor(a, 3)", "`a**3`")),
        ("a==b^10", ("b^10", "xor(b, 10)", "`b**10`")),
        ("(a or b) > 5", ("a or b", "a if a else b", "`a > 5 or b > 5`")),
        ("(a or b) != 0", ("a or b", "a if a else b", "`a != 0 or b != 0`")),
        ("(a and b) > 5", ("a and b", "b if a else 0", "`a > 5 and b > 5`")),
        ("(a and b) == 0", ("a and b", "b if a else 0", "`a == 0 and b == 0`")),
        ("not 1 < (a or b) < 5", ("a or b", "a if a else b", "`(1 < a < 5 or 1 < b < 5)`")),
        ("(a or b) in {1, 2}", ("a or b", "a if a else b", "`a in {1, 2} or b in {1, 2}`")),
        ("a != (1 and 2)", ("1 and 2", "2 if 1 else 0", "`a != 1 and a != 2`")),
        ("a != (1 or 2 or 3)", ("1 or 2 or 3", "1", "`a not in {1, 2, 3}`")),
        ("a == b + (1 or 2 or 3)", ("1 or 2", "1", "`{1, 2, 3}`")),
        ("a not in {1 | 2, 5}", ("1 | 2", "3", "`a not in {1, 2, 5}`")),
        ("a not in {1, 2} or 5", ("5", "True", "`and a != 5`")),
        ("a != 1 and 2 and 3 and b > 0", ("2", "True", "`a not in {1, 2, 3}`")),
        ("a in {1-3, 5}", ("1-3", "-2", "`{1, 2, 3, 5}`")),
        ("a in {1-30, 50}", ("1-30", "-29", "`range(1, 31)` and `{50}`")),
        ("3 in (a, b)", ("(a, b)", "{a, b}", "`range(a + 1, b)`")),
        ("a == 4 / k", ("4 / k", "4 // k", "`k * a == 4`")),
        ("a % 2 == 0 and any(b == a / 2 for a in heaps)", ("a / 2", "a // 2", "2 * b == a")),
        ("a % 2 == 0 or b == a / 2", ("a / 2", "a // 2", "2 * b == a")),
    ] {
        assert_refused(text, game.claim(text, 3).err(), expected);
    }
}

#[test]
fn plain_expressions_are_accepted() {
    let game = with_k();
    let bits = "a ^ b ^ 2 == 0; a^b^2==0; 2 ^ a ^ b == 0; a^2^b == 0; a ^ 2 == b; a^1 == b; \
        a ^ 3 == b; a == 3 ^ b; a % 2 ^ b % 2 == 0; a%2^b%2^c%2==0; a // 2 ^ b // 2 ^ 2 == 0; \
        a % 2 ^ 1 == b; (a+1)^(b+2)^(c+1) == 0; a + 2 ^ b + 2 == 0; a == (2) ^ b; a == 0b10 ^ b; \
        a ^ k == b; any(a == k ^ (i) for i in range(5)); a <= 10**9; a & 1 == 0; \
        a & 1 == b & 1 == 0; a ^ b == c ^ 1 == 0; 1 <= a & b <= k; 0 < a | b < 4; \
        a == (b | c) == 3; (a < b) & (b < c); (a < b) | (b < c) == 1; (a < b) | (b < c); \
        a ^ (b > 0) == 0; a & (1 | 2) == 0; a | b == c; c == a | b; b == a | 1; a | b == a; \
        a & 1 | b & 1; a == 0b01 | 0b10; a | b | c; a & (a - 1) == 0; a == (b + 1) | (c + 1)";
    let logic = "a == (b or 1); a == 1 or True; a - a == 0; a == b or a % 2; a == b or not c; \
        a and b % a == 0; a and b > 0; k and a == 0; a != b and c; a < b or c; a or b; \
        (a or b) and c == 0; (a > 0 or b > 0) == (c > 0); (a > 0 and b > 0) != (c > 0); \
        (b or 1) > 5; 0 in (a, b); 0 not in [a, b]";
    let lists = "sum({1, 2}) == max({a, b}); sum([a, a]) == 2; a in {1, 1, b}; a in [1, 2]; \
        a in (0, 1); a in [3, 1]; a in [1, 3, 4]; a in [b - 1, b]; a in {1, 3}; a in {100,200}; \
        all(h > 0 for h in [a, b]); any(a == i for i in [1, 3]); sum({a}) == 1; a in {5 - 3}";
    let divisions = "a <= b / 2; b / 2 >= a; a > b / k; a <= 2 * b / 3 + 1; c - a / 2 <= b; \
        a <= min(b / 2, c, 7 / k); a <= max(h / 2 for h in heaps); a <= b / 2 / 3; a == 6 / 2; \
        b % 2 == 0 and a == b / 2; a == b / 2 and b % 4 == 0; b % 2 or a == b / 2; \
        b % 2 == 1 and a == (b - 1) / 2; a == (b / 2 if b % 2 == 0 else 3 * b + 1); \
        b % k == 0 and a == b / k; a == b * (b + 1) / 2; a == (2 * b + 4) / 2; \
        a == sum(h / 3 for h in heaps if h % 3 == 0); any(a == i / 2 for i in range(0, b, 2)); \
        a == (b - b % 3) / 3; a == (b / 2) // 3; a / 2 < a + 1; 0 < a - b <= a / 2";
    for text in [bits, logic, lists, divisions].iter().flat_map(|it| it.split("; ")) {
        assert_eq!(game.claim(text, 3).err(), None, "{text}");
    }
    assert!(game.quantity("a | b", 3).is_ok());
}

#[test]
fn moves_with_two_readings_are_refused() {
    for (condition, expected) in [
        ("2/3 * x <= x' < x", ("2/3", "2//3", "`2 * x <= 3 * x' and x' < x`")),
        ("0 < x - x' < x / 2", ("x / 2", "x // 2", "`0 < x - x' and 2 * (x - x') < x`")),
        ("x' < x and x - x' != 1 | 2", ("1 | 2", "3", "`x - x' not in {1, 2}`")),
        ("x' != x - 1 | x - 2", ("x - 1 | x - 2", "((x - 1) | (x - 2))", "not in {x - 1, x - 2}")),
        ("x - x' == 1 or 2 or 3", ("2", "True", "`x - x' in {1, 2, 3}`")),
        ("x'^3 < x", ("x'^3", "xor(x', 3)", "`x'**3`")),
        ("x' < x and (x - x') | x", ("(x - x') | x", "((x - x') | x) != 0", "x % (x - x') == 0")),
        ("x' == x - 1 | x - 2", ("x - 1 | x - 2", "((x - 1) | (x - 2))", "x' in {x - 1, x - 2}")),
        ("x' == x - 1 or x - 2", ("x - 2", "x - 2 != 0", "`x' in {x - 1, x - 2}`")),
        ("x' == (x - 1 or 0)", ("x - 1 or 0", "x - 1 if x - 1 else 0", "`x' in {x - 1, 0}`")),
        ("x - x' == 1 | x", ("1 | x", "(1 | x)", "`x - x' in {1, x}`")),
        ("x - x' in [1, 3]", ("[1, 3]", "{1, 3}", "range(1, 4)")),
        ("x' < x and x - x' % 2 == 1", ("x - x' % 2", "x - (x' % 2)", "`(x - x') % 2`")),
        ("x' < x and x - x <= 3", ("x - x", "x - (x)", "`x - x'`")),
        ("x' < x and (x - x') ^ 2 <= x", ("(x - x') ^ 2", "xor((x - x'), 2)", "** 2")),
        ("x - x in {1, 3}", ("x - x in {1, 3}", "False", "x - x'")),
        ("x' < x < x'", ("x' < x < x'", "False", "x - x'")),
        ("x' - x in {1, 3}", ("x' - x in {1, 3}", "(x' - x in {1, 3})", "x - x'")),
    ] {
        let rules = format!("heaps any\nmove any x: {condition} # why");
        assert_refused(condition, Game::from_rules(&rules).err(), expected);
    }
}

#[test]
fn every_statement_is_looked_at() {
    for (rules, message) in [
        ("heaps row; move heaps[0] > 0", "never applies: it has no prime"),
        ("heaps any; param k = 1; move any x: x > k", "never applies: it has no prime"),
        ("heaps a, b; move a' == a", "never applies"),
        ("heaps any; split x into y, z: y + z == 1", "never applies"),
        ("heaps any; param k = 3; move any 1..2 x: 1 <= x' - x <= k", "only adds stones"),
        ("heaps a, b; move for i in range(1, 4): a' == a + i and b' == b + i", "only adds"),
        ("heaps row; move heaps'[0] > heaps[0]", "only adds stones"),
        ("heaps any; move for k in range(9): any x: x' == x - 2^k", "is xor"),
        ("heaps n; move for k in [1, n]: n' == n - k", "no interval"),
        ("heaps n; move for k in range(1, n / 2): n' == n - k", "rounded"),
        ("heaps any; move any len(heaps) / 2..3 x: x' < x", "rounded"),
        ("heaps any; split x into x / y heaps of y: y < x", "rounded"),
        ("param top = 10^6; heaps a; move a' < a", "`10^6` is 12"),
        ("param k = 4; param half = k / 2; heaps a; move a' < a", "rounded"),
        ("heaps a; state s = a / 2; move a' < a", "rounded"),
        ("heaps a; token t each 3 / 2; move a' < a", "rounded"),
        ("heaps a; require 2 | a; move a' < a", "works on bits"),
        ("heaps a; require a % 2 == 0; move any a: a' == a / 2", "rounded"),
        ("heaps a; move a' < a; lost if a == 1 or 2", "compared with nothing"),
    ] {
        let text = rules.replace(';', "\n");
        let error = Game::from_rules(&text).expect_err(rules);
        assert!(error.message().contains(message), "{rules}: {error}");
        let upgraded = Game::from_rules(&Game::upgrade_rules(&text).unwrap()).unwrap();
        assert_eq!(upgraded.setup.grows_for_ever(), message.contains("only adds"), "{rules}");
    }
}

#[test]
fn plain_rules_are_accepted_and_left_alone() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/games");
    let examples = std::fs::read_dir(folder).unwrap();
    let examples = examples.map(|entry| std::fs::read_to_string(entry.unwrap().path()).unwrap());
    let others = [
        "octal:0.137",
        "octal:0.0",
        "octal:4",
        "octal:C.3F8",
        "subtract:squares,primes,2..2,1,3",
        "moore:3",
        "heaps n; require n <= 100; move 1 <= n' - n <= 10",
        "heaps n; won if n >= 100; move 1 <= n' - n <= 10",
        "heaps n; move n % 2 == 1 and n > 1 and n' == n + 1; move n % 2 == 0 and n' == n / 2",
        "heaps n; token t each; move n' == n + 1 spend t; move n > 0 spend t; move False",
        "heaps n; state left = 3; move n' == n + 1 and left' == left - 1",
        "heaps n; require n % 2 == 0; move n' == n / 2",
        "heaps any; param k = 0; move any x: 1 <= x - x' <= k",
        "heaps any; param k = 3; move any x: 1 <= x - x' <= x / k",
        "heaps any; move any x: x' < x and len(heaps) == 7",
        "heaps any; move any x: x' < x and x' | x == x",
        "heaps any; move any x: x and x' == 0",
        "heaps any; move any 1..len(heaps) / 2 x: x' < x",
        "heaps any; move for t in [1, 3]: any x: x' == x - t",
        "heaps any; split x into x / y heaps of y: x % y == 0 and y < x",
        "heaps a, b; move any x: x' < x and x > a",
    ];
    let games = Game::catalogue().chain(others.map(game));
    for text in games.map(|game| game.rules().to_owned()).chain(examples) {
        assert_eq!(Game::from_rules(&text).err(), None, "{text}");
        assert_eq!(Game::upgrade_rules(&text).unwrap(), text);
    }
}

#[test]
fn an_upgrade_keeps_comments_and_line_ends() {
    let old = "\u{feff}# é 10^9\r\nheaps é\rrequire é<10^9+2^é # 1/2\r\n\nmove é - é in [1, \
        3]\nmove é'<é/2";
    let new =
        "\u{feff}# é 10^9\r\nheaps é\rrequire é<xor(10, 9+2)^é # 1/2\r\n\nmove False\nmove é'<é//2";
    assert_eq!(Game::upgrade_rules(old).unwrap(), new);
}

#[test]
fn a_printed_formula_has_one_reading() {
    let game = with_k();
    for text in ["a == (2) ^ b", "a == ((b - 1) | (b + 1))", "a in {1, 3}", "a == 1 or True"] {
        let printed = read_claim(text, &game.setup.rules, 3).unwrap().to_string();
        assert!(game.claim(&printed, 3).is_ok(), "{printed}");
    }
}

#[test]
fn a_table_takes_no_condition_on_a_state_or_a_token() {
    let game = game("heaps a; state s = a + 1; token t shared 2; move a' < a");
    let refusal = |text| game.claim_at_start(text, 1).err();
    assert_refused("s", refusal("2 * s > 3"), ("s", "(a + 1)", "another start"));
    assert_refused("t", refusal("theirs(t) > 0"), ("theirs(t)", "2", "another start"));
    assert_eq!(refusal("any(s > 3 for s in heaps)"), None);
}

/// `?` stands for a smaller expression. Few forms have brackets, so that most texts are doubtful.
fn careless(rng: &mut Rng, forms: &[&str], depth: usize) -> String {
    if depth == 0 || rng.u8(..5) == 0 {
        return ["a", "b", "c", "a", "b", "k", "0", "1", "2", "2", "3", "10"][rng.usize(..12)]
            .into();
    }
    let mut pieces = forms[rng.usize(..forms.len())].split('?');
    let first = pieces.next().unwrap().to_owned();
    pieces.fold(first, |text, piece| text + &careless(rng, forms, depth - 1) + piece)
}

#[test]
fn replacements_keep_the_value_of_random_expressions() {
    let forms = "?^?;? ^ ?;? | ?;?|?;? & ?;? == ?;? == ?;? != ?;? != ? != ?;? < ?;? or ?;? or ?;? \
        and ?;not ?;~(?);(?);((?));? - ?;?-?;? + ?;? * ?;? / ?;?/+?;? % ?;(? in [?, ?]);(? in \
        (?,?,));(? in {?});sum({?, ?});any(? for i in [1, ?]);count(?, ?);max(?,000);(? if ? else \
        ?)";
    let (game, forms) = (with_k(), Vec::from_iter(forms.split(';')));
    let (mut rng, mut changed) = (Rng::with_seed(1), 0);
    for _ in 0..6000 {
        let text = careless(&mut rng, &forms, 3);
        let Ok(old) = read_claim(&text, &game.setup.rules, 3) else { continue };
        let role = if rng.bool() { Role::Condition } else { Role::Number };
        let new = upgraded_expression(&game, &text, role);
        let terms = match role {
            Role::Condition => {
                [game.claim_of(&old, 3), game.claim(&new, 3)].map(|it| it.unwrap().term)
            }
            Role::Number => [game.quantity_of(&old, 3), game.quantity(&new, 3)].map(Result::unwrap),
        };
        for heaps in tuples(3, 4).into_iter().step_by(3) {
            let now: Vec<Int> = heaps.iter().map(|&heap| heap.into()).collect();
            let [before, after] = terms
                .each_ref()
                .map(|it| it.evaluate(&mut Slots { now: now.clone(), ..Slots::default() }));
            assert_eq!(before.ok(), after.ok(), "{text} and {new} at {heaps:?}");
        }
        changed += usize::from(new != text);
    }
    assert!(changed > 1500, "{changed}");
}

/// A numerator, and a positive denominator.
type Fraction = (i128, i128);

/// The value on paper, or with every `/` rounded down. Nothing for a division by zero.
fn value(expr: &Expr, names: [i128; 4], rounds: bool) -> Option<Fraction> {
    let of = |expr: &Expr| value(expr, names, rounds);
    let compare = |(a, b): Fraction, (c, d): Fraction| (a * d).cmp(&(c * b));
    Some(match &expr.kind {
        ExprKind::Number(number) => (number.try_into().unwrap(), 1),
        ExprKind::Name { name, .. } => (names["abck".find(name).unwrap()], 1),
        ExprKind::Unary(Unary::Negate, inner) => of(inner).map(|(a, b)| (-a, b))?,
        ExprKind::Binary(operator, left, right) => {
            let (first @ (a, b), second @ (c, d)) = (of(left)?, of(right)?);
            let quotient = (c != 0).then_some((a * d * c.signum(), b * c.abs()));
            let floor = quotient.map(|(above, below)| above.div_euclid(below));
            match operator {
                Operator::Add => (a * d + c * b, b * d),
                Operator::Sub => (a * d - c * b, b * d),
                Operator::Mul => (a * c, b * d),
                Operator::Div if rounds => (floor?, 1),
                Operator::Div => quotient?,
                Operator::Mod => (a * d - floor? * c * b, b * d),
                _ if (*operator == Operator::And) == (a == 0) => first,
                _ => second,
            }
        }
        ExprKind::Compare { first, links, .. } => {
            let (mut left, mut holds) = (of(first)?, true);
            for (sign, right) in links {
                let order = compare(std::mem::replace(&mut left, of(right)?), left);
                holds &= match sign {
                    Comparison::Less => order.is_lt(),
                    Comparison::AtMost => order.is_le(),
                    Comparison::Equal => order.is_eq(),
                    Comparison::Unequal => order.is_ne(),
                    Comparison::AtLeast => order.is_ge(),
                    Comparison::Greater => order.is_gt(),
                };
            }
            (holds.into(), 1)
        }
        ExprKind::If { condition, then, otherwise } => {
            of(if of(condition)?.0 != 0 { then } else { otherwise })?
        }
        ExprKind::Aggregate(aggregate, items) => {
            let mut all = items.children().into_iter().map(of).collect::<Option<Vec<_>>>()?;
            all.sort_by(|a, b| compare(*a, *b));
            all[if *aggregate == Aggregate::Min { 0 } else { all.len() - 1 }]
        }
        other => unreachable!("{other:?}"),
    })
}

#[test]
fn an_accepted_slash_agrees_with_exact_fractions() {
    let numbers = "? / 2;? / 2;(?) / 3;(?) / k;(?) / (?);? + ?;? - ?;(? - ?);-?;2 * ?;? * ?;? % 2;\
        min(?, ?);max(?, ?);(? if a % 2 == 0 else ?);a * (a + 1);(? or ?)";
    let conditions = "A <= B;A < B;A >= B;A > B;A == B;A != B;A <= B < c;1 <= A <= B;\
        a % 2 == 0 and A == B;A < B and b % 2 == 1;a % 2 or A < B;A <= a and B > b;A < a or B == b";
    let (numbers, conditions) =
        (Vec::from_iter(numbers.split(';')), Vec::from_iter(conditions.split(';')));
    let (game, mut rng, mut accepted, mut refused) = (with_k(), Rng::with_seed(1), 0, 0);
    for _ in 0..4000 {
        let [a, b] = [2, 1].map(|depth| careless(&mut rng, &numbers, depth));
        let text = conditions[rng.usize(..conditions.len())].replace('A', &a).replace('B', &b);
        if !text.contains('/') || game.claim(&text, 3).is_err() {
            refused += usize::from(text.contains('/'));
            continue;
        }
        let expr = read_claim(&text, &game.setup.rules, 3).unwrap();
        for _ in 0..150 {
            let names = [rng.i128(0..9), rng.i128(0..9), rng.i128(0..9), rng.i128(-3..5)];
            if let [Some(exact), Some(rounded)] = [false, true].map(|it| value(&expr, names, it)) {
                assert_eq!(exact.0 == 0, rounded.0 == 0, "{text} at {names:?}");
            }
        }
        accepted += 1;
    }
    assert!(accepted > 500 && refused > 500, "{accepted} {refused}");
}
