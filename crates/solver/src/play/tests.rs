use std::collections::{BTreeSet, HashSet};

use super::{Attempt, Level, Offer, choose_move, guess_move, mistakes};
use crate::Solver;
use bouton_rules::number::Int;
use bouton_rules::testing::{
    Plain, RandomRules, game, positions, positions_with_any_tokens, random_game,
};
use bouton_rules::{Game, Limits, Outcome, Position};

/// Plays the perfect level from a won position against every sequence of replies.
fn always_wins(
    position: &Position,
    solver: &mut Solver,
    plain: &mut Plain,
    seen: &mut HashSet<Vec<Int>>,
) {
    if !seen.insert(position.coordinates()) {
        return;
    }
    let result = |position: &Position| position.result(&Limits::default()).unwrap();
    let Some(found) = choose_move(solver, position, Level::Perfect, 1).unwrap() else {
        return assert_eq!(result(position), Some(Outcome::Win), "{position:?}");
    };
    let next = position.after(&found);
    assert!(plain.successors(position).contains(&next), "{found} is illegal in {position:?}");
    assert_ne!(result(&next), Some(Outcome::Win), "{next:?}");
    plain.successors(&next).iter().for_each(|reply| always_wins(reply, solver, plain, seen));
}

#[test]
fn the_perfect_level_beats_every_sequence_of_replies() {
    for game in Game::catalogue().flat_map(|game| [game.with_misere(), game]) {
        let (mut solver, mut plain, mut seen) =
            (Solver::new(&game), Plain::new(&game), HashSet::new());
        let article = ["nim", "nim2", "nim3"].contains(&game.name());
        let boxes =
            if article { vec![(3, 5), (4, 3)] } else { vec![(game.heap_count().unwrap_or(3), 3)] };
        for position in
            boxes.into_iter().flat_map(|(heaps, max)| positions_with_any_tokens(&game, heaps, max))
        {
            if !plain.is_lost(&position) {
                always_wins(&position, &mut solver, &mut plain, &mut seen);
            }
        }
    }
}

#[test]
fn every_level_plays_legal_moves_and_every_legal_move_is_accepted() {
    for seed in 0..40 {
        let (game, heaps) = random_game(seed, RandomRules { nonlinear: true, splits: true });
        let (mut solver, mut plain) = (Solver::new(&game), Plain::new(&game));
        for position in positions(&game, heaps, 3).into_iter().step_by(3) {
            let successors = plain.successors(&position);
            let limits = Limits::default();
            assert_eq!(position.result(&limits).unwrap().is_some(), successors.is_empty());
            let chosen = [Level::Easy, Level::Perfect]
                .map(|level| choose_move(&mut solver, &position, level, seed));
            for found in chosen.into_iter().chain([guess_move(&position, &limits, seed)]) {
                let next = found.unwrap().map(|it| position.after(&it));
                assert!(
                    next.map_or(successors.is_empty(), |next| successors.contains(&next)),
                    "{}",
                    game.rules()
                );
            }
            for found in position.moves(100, &Limits::default()).unwrap() {
                let mut attempt =
                    found.spend().iter().fold(Attempt::default(), |it, token| it.spend(token));
                attempt =
                    found.changes().iter().fold(attempt, |it, c| it.leave(c.heap, c.to.clone()));
                attempt = position
                    .after(&found)
                    .state()
                    .into_iter()
                    .fold(attempt, |it, (name, n)| it.state(name, n));
                assert_eq!(
                    attempt.check(&position, &Limits::default()).unwrap(),
                    found,
                    "{}",
                    game.rules()
                );
            }
        }
    }
}

#[test]
fn beatable_levels_make_mistakes_and_repeat_with_their_seed() {
    let game = game("nim");
    let (position, mut solver) = (game.position([3, 5, 9]).unwrap(), Solver::new(&game));
    let mut wins = |level| {
        let mut wins_with = |seed| {
            let found = choose_move(&mut solver, &position, level, seed).unwrap().unwrap();
            assert_eq!(choose_move(&mut solver, &position, level, seed).unwrap().unwrap(), found);
            solver.outcome(&position.after(&found)).unwrap() == Outcome::Loss
        };
        (0..100).filter(|&seed| wins_with(seed)).count()
    };
    let (easy, medium, perfect) = (wins(Level::Easy), wins(Level::Medium), wins(Level::Perfect));
    assert!(
        10 < easy && easy < medium && medium < perfect && perfect == 100,
        "{easy} {medium} {perfect}"
    );
}

#[test]
fn when_lost_it_keeps_its_special_move_and_three_heaps() {
    let game = game("nim2");
    for heaps in [[2, 3, 4], [1, 5, 5], [1, 1_000_000_000, 1_000_000_000]] {
        let position = game.position(heaps).unwrap();
        let found =
            choose_move(&mut Solver::new(&game), &position, Level::Perfect, 9).unwrap().unwrap();
        assert!(
            found.spend().is_none() && !position.after(&found).heaps.contains(&Int::ZERO),
            "{found}"
        );
    }
}

fn refusal(game: &Game, heaps: &[u64], attempt: Attempt) -> String {
    let position = game.position(heaps.iter().copied()).unwrap();
    attempt.check(&position, &Limits::default()).unwrap_err().message().into()
}

fn leaving(sizes: &[(usize, &[u64])]) -> Attempt {
    sizes.iter().fold(Attempt::default(), |it, (heap, to)| it.leave(*heap, to.iter().copied()))
}

#[test]
fn illegal_moves_get_plain_sentences() {
    type Case<'a> = (&'a str, &'a [u64], &'a [(usize, &'a [u64])], &'a str);
    let (usual, huge) = (&[3, 5, 8], 1_000_000_000_000);
    let cases: &[Case] = &[
        (
            "nim3",
            usual,
            &[(2, &[5])],
            "that would leave 3 5 5, where heaps 2 and 3 are both 5, and all must be different",
        ),
        ("nim", usual, &[(0, &[1]), (1, &[1])], "choose only one heap"),
        ("moore:2", usual, &[(0, &[1]), (1, &[1]), (2, &[1])], "choose at most two heaps"),
        ("nim", usual, &[(0, &[4])], "heap 1 cannot grow"),
        ("nim", usual, &[(0, &[3])], "a move has to change something"),
        ("nim", usual, &[(3, &[0])], "there is no heap 4; the game has 3 heaps"),
        ("nim", usual, &[(2, &[4, 4])], "a move cannot split a heap"),
        ("subtract:1,3,4", usual, &[(2, &[6])], "take 1, 3 or 4 from heap 3"),
        ("subtract:1..1000", &[huge], &[(0, &[0])], "take at most 1000"),
        ("subtract:5..20", &[50], &[(0, &[48])], "take at least 5"),
        ("subtract:4", usual, &[(0, &[1])], "no move can change heap 1 now"),
        (
            "subtract-square",
            &[100],
            &[(0, &[88])],
            "you cannot take 12; the nearest amounts allowed are 9 and 16",
        ),
        ("fibonacci", &[5], &[(0, &[0])], "take at most 4"),
        ("nim2-reduced", usual, &[(1, &[0])], "take at most 4 from heap 2"),
        ("antonim", usual, &[(1, &[3])], "take 1, 3, 4 or 5 from heap 2"),
        ("wythoff", &[3, 5], &[(0, &[1]), (1, &[1])], "take the same number from both heaps"),
        (
            "staircase",
            usual,
            &[(0, &[1]), (2, &[1])],
            "a move cannot change heaps 1 and 3 together",
        ),
        ("kayles", &[huge], &[(0, &[2, 2])], "take 1 or 2 when you split a heap"),
        ("kayles", &[9], &[(0, &[2, 2, 3])], "split heap 1 into 2 parts"),
        ("lasker", &[9], &[(0, &[2, 2])], "a split takes no stones: the parts add up to 9"),
        ("grundy", &[8], &[(0, &[4, 4])], "the parts must be of different sizes"),
        ("grundy", &[8], &[(0, &[7])], "split heap 1 into 2 parts"),
        ("grundy", &[2, 8], &[(0, &[1, 1])], "heap 1 cannot be split into 2 parts"),
    ];
    for (name, heaps, sizes, sentence) in cases {
        assert_eq!(refusal(&game(name), heaps, leaving(sizes)), *sentence, "{name}");
    }
}

#[test]
fn wrong_tokens_and_states_get_plain_sentences() {
    let (one, two) = (leaving(&[(0, &[1])]), leaving(&[(0, &[1]), (1, &[1])]));
    let spent = game("nim2").with_token("special", &[0, 1]).unwrap();
    for (game, attempt, sentence) in [
        (game("nim2"), one.clone().spend("special"), "choose two heaps"),
        (game("nim2"), Attempt::default().spend("special"), "choose two heaps"),
        (spent, two, "that needs the special move, which is already spent"),
        (game("nim-pass"), one.clone().spend("pass"), "the pass move changes no heap"),
    ] {
        assert_eq!(refusal(&game, &[3, 5, 8], attempt), sentence);
    }
    let wrong = one.state("limit", 9.into());
    assert_eq!(refusal(&game("fibonacci"), &[3], wrong), "that move must leave limit = 4");
}

/// Checks each sentence about amounts against the moves of the plain search.
#[test]
fn advice_on_random_games_is_true_and_quotes_no_code() {
    let mut advised = 0;
    for seed in 0..30 {
        let (game, heaps) = random_game(seed, RandomRules { nonlinear: true, splits: false });
        for position in positions(&game, heaps, 5).into_iter().rev().step_by(7).take(6) {
            let moves = position.moves(usize::MAX, &Limits::default()).unwrap();
            let plain = moves.iter().filter(|it| it.spend.is_none()).flat_map(|it| &it.changes);
            let legal: BTreeSet<Int> =
                plain.filter(|it| it.heap == 0).map(|it| it.taken()).collect();
            for left in 0..u64::try_from(&position.heaps[0]).unwrap() {
                let attempt = Attempt::default().leave(0, [left]);
                let Err(error) = attempt.check(&position, &Limits::default()) else { continue };
                let text = error.message();
                assert!(!text.contains('\''), "{text}");
                let Some(advice) = text.strip_prefix("take ").filter(|_| !legal.is_empty()) else {
                    continue;
                };
                let words = advice.split(" from").next().unwrap().split([' ', ',']);
                let named: BTreeSet<Int> = words.filter_map(|word| word.parse().ok()).collect();
                let expected = match &advice[..advice.len().min(4)] {
                    "at m" => legal.last().into_iter().cloned().collect(),
                    "at l" => legal.first().into_iter().cloned().collect(),
                    _ => legal.clone(),
                };
                assert_eq!(named, expected, "{text} at {position:?} in {}", game.rules());
                advised += 1;
            }
        }
    }
    assert!(advised > 50, "{advised}");
}

#[test]
fn a_board_learns_how_the_rules_split() {
    use super::Splitting;
    for (name, parts, whole, taking) in
        [("nim", 0, false, false), ("kayles", 2, false, true), ("grundy", 2, true, false)]
    {
        assert_eq!(Splitting::of(&game(name), 2).unwrap(), Splitting { parts, whole, taking });
    }
}

#[test]
fn the_rules_fill_in_what_they_force() {
    let position = game("staircase").position([1, 4]).unwrap();
    let found = Attempt::default().leave(1, [1]).check(&position, &Limits::default()).unwrap();
    assert_eq!(position.after(&found).to_string(), "4 1");
}

#[test]
fn the_review_finds_each_lost_win() {
    let game = game("nim");
    let line = [[2, 3], [2, 2], [1, 2], [1, 0], [0, 0]].map(|heaps| game.position(heaps).unwrap());
    let found = mistakes(&mut Solver::new(&game), &line).unwrap();
    assert_eq!(found.len(), 1);
    assert_eq!((found[0].turn, found[0].better.to_string()), (2, "take 1 from heap 2".into()));
}

#[test]
fn a_large_heap_with_sparse_moves_is_played_with_little_work() {
    let limits = Limits::default().with_work(100_000);
    let position = Game::named("subtract-square").unwrap().position([10u64.pow(18) - 1]).unwrap();
    assert_eq!(position.result(&limits).unwrap(), None);
    assert!(Offer::of(&position, &limits).unwrap().takes);
}

#[test]
fn the_offer_describes_the_moves() {
    let offer = |game: Game, heaps: &[u64]| {
        Offer::of(&game.position(heaps.iter().copied()).unwrap(), &Limits::default()).unwrap()
    };
    let named = |name, heaps| offer(Game::named(name).unwrap(), heaps);
    let plain = Offer { takes: true, ..Offer::default() };
    let taking = |amounts: &str| Offer { amounts: Some(amounts.into()), ..plain.clone() };
    for name in ["nim", "nim2", "nim3", "staircase", "lasker"] {
        assert_eq!(named(name, &[3, 5, 8]), plain, "{name}");
    }
    assert_eq!(named("grundy", &[8]), Offer::default());
    assert_eq!(named("kayles", &[1, 9]), taking("1 or 2"));
    assert_eq!(named("fibonacci", &[20]), taking("1 to 19"));
    assert_eq!(named("subtract-square", &[3, 10]), taking("1, 4 or 9"));
    assert_eq!(named("wythoff", &[1 << 40, 1 << 41]), Offer { several: true, ..plain.clone() });
    let pouring = game("heaps a, b\nmove a' < a and b <= b' <= b + 1");
    assert_eq!(offer(pouring, &[3, 5]), Offer { typed: true, ..plain });
}
