//! What is doubtful in a game's rules, and in expressions about it.

use super::Game;
use crate::Warning;
use crate::rules::{doubts, doubts_about_claim};

impl Game {
    /// Whatever in the rules is legal but probably not meant, in the order of the lines.
    /// Parameters count with the values that the rules give them.
    ///
    /// ```
    /// # extern crate bouton_rules as bouton;
    /// let game = bouton::Game::from_rules("heaps a \n require a <= 10^9 \n move a' < a")?;
    /// assert_eq!(game.warnings()[0].message(), "`^` is xor, not a power, so `10^9` is 3");
    /// # Ok::<(), bouton::Error>(())
    /// ```
    pub fn warnings(&self) -> Vec<Warning> {
        let rules = &self.setup.rules;
        let find = || {
            let mut warnings = doubts::of_rules(rules);
            let as_written = Game::from_rules(self.rules());
            warnings.extend(as_written.iter().flat_map(|game| game.setup.doubts_about_moves()));
            warnings.sort_by_key(|warning| warning.place().map(|place| place.line));
            warnings.truncate(doubts::MAX_WARNINGS);
            warnings
        };
        rules.warnings.get_or_init(find).clone()
    }

    /// The same for a claim, a condition or another expression about this game's positions.
    /// Text that cannot be read has none: it is an error where it is used.
    pub fn warnings_about(&self, expression: &str) -> Vec<Warning> {
        doubts_about_claim(expression, &self.setup.rules)
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::game;
    use crate::{Game, Warning};

    fn marked(warning: &Warning) -> String {
        let place = warning.place().unwrap();
        place.text.chars().skip(place.column - 1).take(place.length).collect()
    }

    fn with_k() -> Game {
        game("param k = 2; heaps a, b, c; move a' < a")
    }

    #[test]
    fn doubtful_expressions_are_marked_with_their_reading() {
        for (text, mark, reading) in [
            ("a <= 10^9", "10^9", "10 xor 9, which is 3"),
            ("a <= 10 ^ 9 + 7", "10 ^ 9", "the xor of `10` and `9 + 7`"),
            ("a < 5*10^8", "10^8", "the xor of `5 * 10` and `8`"),
            ("a == 2^b", "2^b", "xor"),
            ("a == 2 ^ k - 1", "2 ^ k", "xor"),
            ("a==b-2^k", "2^k", "the xor of `b - 2` and `k`"),
            ("a == b - 2^c", "2^c", "xor"),
            ("a == 2^(b + 1)", "2^(b + 1)", "xor"),
            ("a == 2^b + 2^c", "2^b", "xor"),
            ("a == 3^k", "3^k", "xor"),
            ("any(a == k ^ i for i in range(5))", "k ^ i", "xor"),
            ("a == (1 or 2)", "1 or 2", "was read as 1"),
            ("a in {1 or 2 or 3}", "1 or 2", "was read as 1"),
            ("a%2^32==0", "2^32", "xor"),
            ("a == b^2", "b^2", "xor"),
            ("a == isqrt(5*(a-b)^2)", "(a-b)^2", "xor"),
            ("any(a == i^3 for i in range(9))", "i^3", "xor"),
            ("a == b-1 | a == b-2", "b-1 | a", "`a == ((b - 1) | a) == b - 2`"),
            ("a < b & b - a <= 3", "b & b - a", "`a < (b & (b - a)) <= 3`"),
            ("a > 0 & b > 0", "0 & b", "`a > (0 & b) > 0`"),
            ("a & 1 == 0 & b & 1 == 0", "0 & b & 1", "(0 & b & 1)"),
            ("a == 1 | b in {2, 3}", "1 | b", "`a == (1 | b) in {2, 3}`"),
            ("a == 0 ^ b == 0", "0 ^ b", "(0 ^ b)"),
            ("(a < b) & b < 3", "(a < b) & b", "`((a < b) & b) < 3`"),
            ("a < b & is_prime(a)", "b & is_prime(a)", "`a < (b & is_prime(a))`"),
            ("~(a == b)", "~(a == b)", "true"),
            ("a == 1 or 2", "a == 1 or 2", "`a == 1 or True`"),
            ("a == 1 | 2", "a == 1 | 2", "one number"),
            ("a != b != c", "a != b != c", "`a != b and b != c`"),
            ("sum({1, 1, 2}) == a", "{1, 1, 2}", "every member"),
            ("xor(h for h in {a, b}) == 0", "{a, b}", "every member"),
            ("sorted({(a), b})[1] == 0", "{(a), b}", "every member"),
        ] {
            let warnings = with_k().warnings_about(text);
            let first = warnings.first().unwrap_or_else(|| panic!("no warning for {text}"));
            assert_eq!(marked(first), mark, "{text}");
            assert!(first.reading().unwrap().contains(reading), "{text}: {first:?}");
        }
    }

    #[test]
    fn sound_expressions_get_no_warning() {
        for text in [
            "a ^ b ^ 2 == 0",
            "a^b^2==0",
            "2 ^ a ^ b == 0",
            "a^2^b == 0",
            "a ^ 2 == b",
            "a^1 == b",
            "a^3 == b",
            "a == 3 ^ b",
            "a % 2 ^ b % 2 == 0",
            "a%2^b%2^c%2==0",
            "a // 2 ^ b // 2 ^ 2 == 0",
            "a % 2 ^ 1 == b",
            "(a+1)^(b+2)^(c+1) == 0",
            "a + 2 ^ b + 2 == 0",
            "a == (2) ^ b",
            "a == 0b10 ^ b",
            "a ^ k == b",
            "any(a == k ^ (i) for i in range(5))",
            "a <= 10**9",
            "a & 1 == 0",
            "a & 1 == b & 1 == 0",
            "a ^ b == c ^ 1 == 0",
            "1 <= a & b <= k",
            "0 < a | b < 4",
            "a == (b | c) == 3",
            "(a < b) & (b < c)",
            "(a < b) | (b < c) == 1",
            "a ^ (b > 0) == 0",
            "a & (1 | 2) == 0",
            "a == (b or 1)",
            "a == 1 or True",
            "a - a == 0",
            "sum({1, 2}) == max({a, b})",
            "sum([a, a]) == 2",
            "a in {1, 1, b}",
            "a <",
        ] {
            assert_eq!(with_k().warnings_about(text), [], "{text}");
        }
    }

    #[test]
    fn moves_that_never_apply_or_only_grow_are_named() {
        for (rules, message) in [
            ("heaps any; move any x: x - x in {1, 3}", "never applies: it has no prime"),
            ("heaps row; move heaps[0] > 0", "never applies: it has no prime"),
            ("heaps any; move any x: x - x' == 1 and x - x' == 2", "never applies"),
            ("heaps a, b; move a' == a", "never applies"),
            ("heaps any; split x into y, z: y + z == 1", "never applies"),
            ("heaps any; move any x: x' - x in {1, 3}", "only adds stones"),
            ("heaps any; param k = 3; move any 1..2 x: 1 <= x' - x <= k", "only adds stones"),
            ("heaps a, b; move for i in range(1, 4): a' == a + i and b' == b + i", "only adds"),
            ("heaps row; move heaps'[0] > heaps[0]", "only adds stones"),
            ("heaps any; move any x: x' < x and x - x <= 3", "`x` stands on both sides"),
            ("heaps any; move for k in range(9): any x: x' == x - 2^k", "is xor"),
            ("heaps any; move any x: x' < x and (x - x') ^ 2 <= x", "is xor"),
            ("param top = 10^6; heaps a; move a' < a", "`10^6` is 12"),
            ("heaps a; move a' < a; lost if a == 1 or 2", "compared with nothing"),
        ] {
            let warnings = game(rules).warnings();
            assert!(
                matches!(&warnings[..], [only] if only.message().contains(message)),
                "{rules}: {warnings:?}"
            );
            assert_eq!(
                game(rules).setup.grows_for_ever(),
                message.contains("only adds"),
                "{rules}"
            );
        }
    }

    #[test]
    fn sound_rules_get_no_warning() {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/games");
        let examples = std::fs::read_dir(folder).unwrap().map(|entry| {
            Game::from_rules(&std::fs::read_to_string(entry.unwrap().path()).unwrap()).unwrap()
        });
        let others = [
            "octal:0.137",
            "octal:0.0",
            "subtract:squares",
            "moore:3",
            "heaps n; require n <= 100; move 1 <= n' - n <= 10",
            "heaps n; won if n >= 100; move 1 <= n' - n <= 10",
            "heaps n; move n % 2 == 1 and n > 1 and n' == n + 1; move n % 2 == 0 and 2 * n' == n",
            "heaps n; token t each; move n' == n + 1 spend t; move n > 0 spend t; move False",
            "heaps n; state left = 3; move n' == n + 1 and left' == left - 1",
            "heaps any; param k = 0; move any x: 1 <= x - x' <= k",
            "heaps any; move any x: x' < x and len(heaps) == 7",
            "heaps a, b; move any x: x' < x and x > a",
        ];
        for game in Game::catalogue().chain(examples).chain(others.map(game)) {
            assert_eq!(game.warnings(), [], "{}", game.rules());
        }
    }
}
