//! Discoveries in digits other than binary.

use super::*;
use bouton_engines::plan::effort::{QUICK, SECOND};
use bouton_finders::proof::{Seeker, Statement, Verdict};
use bouton_kernel::Scope;
use bouton_rules::Numeration;
use bouton_rules::testing::{self, Plain, budget, game};

const WYTHOFF: &str = "heaps a, b; move any x: x' < x; move a' < a and a - a' == b - b'";
const FRAENKEL: &str = include_str!("../../../../examples/games/fraenkel.game");
const MARK: &str = include_str!("../../../../examples/games/mark3.game");
const GOLDEN: &str = "min(a, b) == (abs(a - b) + isqrt(5 * (a - b)**2)) // 2";

fn pattern(rules: &str, given: Option<&str>, digits: Numeration, wording: u64) -> Pattern {
    let (game, budget) = (game(rules), Budget::new(&Limits::default().with_digits(digits)));
    let heaps = game.heap_count().unwrap();
    let solution =
        Seeker::new(Scope::narrowed(&game, heaps, given).unwrap()).learn(QUICK, &budget).unwrap();
    Pattern::of(&Space::new(&game, heaps, given).unwrap(), solution, wording, &budget).unwrap()
}

#[test]
fn formulas_are_the_known_ones_and_are_accepted_as_claims() {
    let (fibonacci, misere) = (Numeration::FIBONACCI, format!("{WYTHOFF}; misere"));
    let exceptions = "The only exceptions: (0, 1) and (2, 2) are lost; (0, 0) and (1, 2) are won.";
    let root_two = "abs(a - b) % 2 == 0 and min(a, b) == isqrt(2 * (a - b)**2) // 2";
    for (rules, given, digits, formula, remark) in [
        (WYTHOFF, None, fibonacci, GOLDEN, "⌊nφ⌋, ⌊nφ²⌋"),
        (&misere, None, fibonacci, GOLDEN, exceptions),
        (WYTHOFF, Some("a <= b"), fibonacci, "a == (b - a + isqrt(5 * (b - a)**2)) // 2", ""),
        (WYTHOFF, Some("max(heaps) <= 10**9"), fibonacci, GOLDEN, "⌊nφ⌋, ⌊nφ²⌋"),
        (FRAENKEL, None, Numeration::PELL, root_two, "⌊nα⌋, ⌊nα⌋ + 2n"),
        ("fibonacci", None, fibonacci, "n == zeck_low(n)", "Fibonacci"),
        ("fibonacci", Some("limit >= 0"), fibonacci, "n == 0 or limit < zeck_low(n)", "Fibonacci"),
    ] {
        let found = pattern(rules, given, digits, SECOND);
        let text = found.formula().unwrap_or_default();
        assert!(text.contains(formula), "{rules}: {text}");
        assert!(found.remark().unwrap_or_default().contains(remark), "{:?}", found.remark());
        let statement =
            Statement::new(&game(rules), game(rules).heap_count().unwrap(), text).unwrap();
        let verdict = statement.given(given.unwrap_or("True")).unwrap().prove(&Limits::default());
        assert!(matches!(verdict, Ok(Verdict::Proved(_))), "{text}: {verdict:?}");
    }
}

#[test]
fn the_lines_in_a_table_lead_to_large_digits() {
    let fraenkel = |t: u8| FRAENKEL.replace("t = 2", &format!("t = {t}"));
    for (rules, digits, root) in [
        (fraenkel(4), "fibonacci", "isqrt(5 * "),
        (fraenkel(5), "metallic5", "isqrt(29 * "),
        (fraenkel(6) + "misere", "metallic6", "isqrt(10 * "),
        (fraenkel(5) + "lost if a + b <= 1", "metallic5", "isqrt(29 * "),
    ] {
        let game = game(&rules);
        let found = Inquiry::new(&game, 2).unwrap().discover(&Limits::default()).unwrap();
        let (pattern, mut plain) = (found.pattern().expect(&rules), Plain::new(&game));
        assert_eq!(pattern.digits().to_string(), digits);
        let (formula, file) = (pattern.formula().unwrap(), pattern.to_walnut().unwrap());
        assert!(formula.contains(root), "{formula}");
        for position in testing::positions(&game, 2, 14) {
            let numbers =
                Vec::from_iter(position.heaps.iter().map(|it| pattern.digits().digits(it)));
            assert_eq!(walnut_accepts(&file, &numbers), plain.is_lost(&position), "{position}");
        }
    }
}

/// Reads Walnut's format, and runs the automaton on these digits, lowest first.
fn walnut_accepts(file: &str, numbers: &[Vec<u8>]) -> bool {
    let blocks: Vec<&str> = file.split("\n\n").skip(1).collect();
    let mut state = 0;
    // One column of zeros more than is needed, as Walnut may read.
    for place in 0..=numbers.iter().map(Vec::len).max().unwrap() {
        let column: String =
            numbers.iter().map(|it| format!("{} ", it.get(place).unwrap_or(&0))).collect();
        let target = blocks[state].lines().find_map(|it| it.strip_prefix(&format!("{column}-> ")));
        let Some(target) = target else { return false };
        state = target.parse().unwrap();
    }
    blocks[state].lines().next() == Some(&format!("{state} 1"))
}

#[test]
fn walnut_files_accept_the_lost_positions() {
    for (rules, digits, header, side) in [
        (WYTHOFF, Numeration::FIBONACCI, "lsd_fib lsd_fib\n\n0 1\n", 20),
        (FRAENKEL, Numeration::PELL, "lsd_pell lsd_pell\n\n0 1\n", 11),
        (MARK, Numeration::base(3), "lsd_3\n\n0 1\n", 200),
        ("heaps a, b; move a' < a", Numeration::BINARY, "lsd_2 lsd_2\n\n0 1\n", 9),
    ] {
        let (file, game) = (pattern(rules, None, digits, 0).to_walnut().unwrap(), game(rules));
        assert!(file.starts_with(header), "{file}");
        let mut plain = Plain::new(&game);
        for position in testing::positions(&game, game.heap_count().unwrap(), side) {
            let numbers: Vec<_> = position.heaps.iter().map(|heap| digits.digits(heap)).collect();
            assert_eq!(walnut_accepts(&file, &numbers), plain.is_lost(&position), "{position}");
        }
    }
}

#[test]
fn lines_and_sectors_are_observed() {
    let euclid = include_str!("../../../../examples/games/euclid.game");
    let one_and_two = include_str!("../../../../examples/games/one-and-two.game");
    for (rules, is_sector, slopes) in
        [(euclid, true, &[0.618, 1.618][..]), (one_and_two, false, &[0.445, 0.677, 1.478, 2.248])]
    {
        let seen = Observation::of(&game(rules), &testing::share(QUICK)).unwrap().unwrap();
        assert_eq!((seen.is_sector(), seen.slopes().len()), (is_sector, slopes.len()), "{seen}");
        assert!(seen.slopes().iter().zip(slopes).all(|(a, b)| (a - b).abs() < 0.02), "{seen}");
    }
    let lattice = game("heaps a, b; move any x: x' == x - 1");
    assert_eq!(Observation::of(&lattice, &testing::share(QUICK / 10)), Ok(None));
    let theorem = |rules: &str| known::theorem(&game(rules), 2, &budget()).unwrap();
    assert!(theorem(WYTHOFF).unwrap().contains("Wythoff's theorem"));
    assert!(theorem(euclid).unwrap().contains("Straffin"));
    let to_zero = "heaps a, b; move any x, y: y > 0 and x' < x and (x - x') % y == 0";
    assert!(theorem(to_zero).unwrap().contains("Cole and Davie"));
    assert_eq!([one_and_two, &format!("{euclid}misere")].map(theorem), [None, None]);
}
