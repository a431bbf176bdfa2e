use bouton_engines::search::Search;
use bouton_rules::testing::{
    Plain, RandomRules, budget, game, positions, positions_with_any_tokens, random_game,
};
use bouton_rules::{ErrorKind, Game, Limits, Natural, Position};

use bouton_rules::ground::Descent;

fn successors(position: &Position) -> Vec<Position> {
    let moves = position.moves(usize::MAX, &Limits::default()).unwrap();
    let mut next: Vec<Position> = moves.iter().map(|found| position.after(found)).collect();
    next.sort_by_key(|next| (next.heaps.clone(), next.extras.clone()));
    next.dedup();
    next
}

fn agrees(game: &Game, heaps: usize, max: u64) {
    let (mut plain, mut search) = (Plain::new(game), Search::default());
    for position in positions_with_any_tokens(game, heaps, max) {
        assert_eq!(
            successors(&position),
            plain.successors(&position),
            "{position:?} {}",
            game.rules()
        );
        plain.check(&mut search, &position);
    }
}

#[test]
fn built_in_games_have_the_moves_and_values_of_the_plain_search() {
    for game in Game::catalogue() {
        let heaps = game.heap_count().unwrap_or(3);
        agrees(&game, heaps, [0, 12, 7, 3][heaps]);
        agrees(&game.with_misere(), heaps, 3);
    }
}

#[test]
fn random_games_have_the_moves_and_values_of_the_plain_search() {
    for seed in 0..200 {
        let (game, heaps) = random_game(seed, RandomRules { nonlinear: true, splits: true });
        agrees(&game, heaps, [0, 8, 4, 2][heaps]);
    }
}

#[test]
fn unusual_statements_mean_what_they_say() {
    for rules in [
        "heaps any; move any x, y: x' + y' == x + y and abs(x' - y') <= abs(x - y)",
        "heaps row; state last = 0; move heaps'[last] < heaps[last] and last' == (last + 1) % \
         len(heaps)",
        "heaps row; move for k in range(1, heaps[0] + 1, 2): heaps'[1] == heaps[1] - k",
        "heaps row; move for k in range(heaps[0], 0, -2): heaps'[1] == heaps[1] - k",
        "heaps row; move all(heaps'[i] <= heaps[i] for i in range(len(heaps)))",
        "heaps any; move any x: x' < x and distinct(heaps')",
        "heaps any; move any x: x' == x - 1 | x' == x - 2",
        "heaps any; move any x: x > 0 and x' > 0 and x % x' == 0",
        "heaps any; move sum(heaps') < sum(heaps) and max(heaps') < 2",
        "heaps any; move any x: x' < x and x == min(h for h in heaps if h > 0)",
        "heaps any; move for i in range(len(heaps)): heaps'[i] <= heaps[i]",
        "heaps a, b; move a' < b' and b' < min(a, b); move -a' // 2 == -a // 2 + 1",
        "heaps a, b; move b' - b' // 2 < b - b // 2; move a' > a and a' < 3 and b == 0",
    ] {
        agrees(&game(rules), 2, 5);
    }
}

#[test]
fn few_moves_among_huge_numbers_are_found() {
    let game = game("heaps n; move n' == n // 3 or n - n' in {1, 1000000}; move n' * n' == n");
    let position = game.position([format!("1{:060}", 0).parse::<Natural>().unwrap()]).unwrap();
    assert_eq!(successors(&position).len(), 4);
    assert_eq!(successors(&position)[0].to_string(), format!("1{:030}", 0));
}

#[test]
fn wording_does_not_change_the_terms() {
    let condition =
        |text: &str| game(&format!("heaps x; move {text}")).ground(1).unwrap().moves[0].legal();
    for wording in
        ["x > x'", "x' + 1 <= x", "not x' >= x", "2 * x - 2 * x' >= 1", "x - x' > 0 and True"]
    {
        assert_eq!(condition(wording), condition("x' < x"), "{wording}");
    }
}

#[test]
fn orders_of_descent_are_recognised() {
    for (rules, descent) in [
        ("heaps a, b; move a' <= a and b' <= b", Some(Descent::Total)),
        ("heaps a, b; move a' < a and b' == b + 5", Some(Descent::FromFirst)),
        ("staircase", Some(Descent::FromLast)),
        ("lasker", Some(Descent::Total)),
        ("heaps a, b; move b > 0 and a' == a % b", Some(Descent::Total)),
        ("heaps a, b; token t each; move a' == a + 1 spend t", Some(Descent::Total)),
        ("heaps a, b; move a' == b and b' == a", None),
        ("heaps a, b; move a' < a; move a == 1000000 and a' == a + 1", None),
    ] {
        assert_eq!(game(rules).ground(2).unwrap().descent(), descent, "{rules}");
    }
}

#[test]
fn bad_rules_are_refused_with_a_position() {
    for (rules, message) in [
        ("heaps a, b; move a' > a", "unbounded: 3 2 can become 1006 2"),
        ("heaps a, b; move a' < a or b' < b", "unbounded"),
        ("heaps a, b; move a' < a; move a' == b and b' == a", "the rules loop"),
        ("heaps a, b; move 6 // b > 0 and a' < a; move b' < b", "division by zero at position"),
        ("heaps row; move heaps'[2] < heaps[2]", "out of range at position 3 2"),
        ("heaps a, b; move 1 << (a - 2) > 0 and a' < a", "negative count at position"),
        (
            "heaps any; move any x: min(h for h in heaps if h > 0) > x' and x' < x",
            "empty list at position 0 0",
        ),
    ] {
        let error =
            Search::default().value(&game(rules).position([3, 2]).unwrap(), &budget()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::BadInput, "{error}");
        assert!(error.message().contains(message), "{error}");
    }
}

#[test]
fn guards_keep_faults_from_happening() {
    let game =
        game("heaps a, b; move b > 0 and a % b == 0 and a' < a; move 6 % (b - b') == 0 and b' < b");
    for position in positions(&game, 2, 4) {
        assert!(position.moves(100, &Limits::default()).is_ok(), "{position:?}");
    }
}

#[test]
fn an_equation_hides_no_fault_that_comes_before_it() {
    for rules in [
        "heaps a, b; move b' <= 9 and 6 // (b' - 5) != 0 and a' == a - 1 and b' == 0",
        "heaps a, b; move a' <= a and 6 // (a - a') > 9 and b' == b",
        "heaps a, b; move 6 // (a - 3) > 0 and a' == a - 9 and b' == b",
    ] {
        let error = game(rules).position([3, 2]).unwrap().moves(99, &Default::default());
        assert!(error.unwrap_err().message().contains("zero"), "{rules}");
    }
}
