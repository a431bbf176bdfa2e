use super::Part;
use crate::Solver;
use bouton_rules::number::Int;
use bouton_rules::testing::{game, positions_with_any_tokens};
use bouton_rules::{Game, Natural, Outcome};

#[test]
fn every_small_position_is_explained_without_contradicting_its_answer() {
    for game in Game::catalogue().flat_map(|game| [game.with_misere(), game]) {
        let mut solver = Solver::new(&game);
        for position in positions_with_any_tokens(&game, game.heap_count().unwrap_or(3), 3) {
            let answer = solver.solve(&position).unwrap();
            let explanation = answer.explain();
            assert!(!explanation.parts().is_empty(), "{game:?} {position}");
            for part in explanation.parts() {
                if let Part::Binary(table) = part {
                    let balanced = !table.total.digits.contains(&true);
                    assert_eq!(balanced, answer.outcome() == Outcome::Loss, "{game:?} {position}");
                }
            }
        }
    }
}

#[test]
fn the_shadow_mirrors_the_winning_move() {
    for (name, heaps) in [("nim2-reduced", 3), ("nim3", 3), ("nim3", 4)] {
        let game = game(name);
        let mut solver = Solver::new(&game);
        for position in positions_with_any_tokens(&game, heaps, 6) {
            let answer = solver.solve(&position).unwrap();
            assert!(answer.shadow().is_some());
            let is_played = |part: &Part| {
                matches!(part, Part::Binary(it)
                if it.rows.iter().any(|row| row.moved))
            };
            let mirrored = answer.explain().parts().iter().any(is_played);
            assert_eq!(mirrored, answer.outcome() == Outcome::Win, "{name} {position}");
        }
    }
}

#[test]
fn huge_positions_stay_readable() {
    let huge = |index: u64| Natural((Int::from(index * index + 3) << 5000) + index);
    for (name, heaps) in
        [("nim", 5000), ("nim2", 3), ("nim3", 3), ("nim3", 5000), ("wythoff", 2), ("moore", 40)]
    {
        let game = game(name);
        let answer =
            Solver::new(&game).solve(&game.position((0..heaps).map(huge)).unwrap()).unwrap();
        let text = answer.explain().to_string();
        assert!(
            text.lines().count() < 50 && text.lines().all(|line| line.chars().count() < 160),
            "{text}"
        );
    }
}

#[test]
fn welters_function_is_shown_pair_by_pair() {
    let game = game("nim3");
    let answer = Solver::new(&game).solve(&game.position([1, 3, 7, 8, 12]).unwrap()).unwrap();
    let explanation = answer.explain();
    let Part::Binary(table) = &explanation.parts()[1] else { panic!("{explanation}") };
    let row = table.rows.iter().find(|row| row.label == "correction for 3 and 7").unwrap();
    assert_eq!((table.rows.len(), &row.number[..]), (15, "7"));
    assert_eq!(table.total.number, answer.grundy().unwrap().to_string());
}
