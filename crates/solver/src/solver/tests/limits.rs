//! Long numbers count by their length, and a refusal advises only what would help.

use crate::table::Table;
use crate::{Solver, Sum};
use bouton_rules::number::Int;
use bouton_rules::testing::game;
use bouton_rules::{Limits, Natural, Shortage};

fn power_of_two(exponent: usize) -> Natural {
    Natural(Int::ONE << exponent)
}

#[test]
fn no_more_moves_are_listed_than_the_limits_have_room_for() {
    let (kayles, roomy) = (game("kayles"), Limits::default());
    let position = kayles.position([power_of_two(100_000)]).unwrap();
    for (limits, expected) in [
        (roomy.clone(), 100..=100),
        (roomy.clone().with_memory(1 << 20), 1..=10),
        (roomy.with_work(100_000_000), 1..=30),
    ] {
        let solver = Solver::new(&kayles).with_limits(limits.clone());
        let answer = solver.with_max_moves(100).solve(&position).unwrap();
        assert!(expected.contains(&answer.winning_moves().len()) && !answer.lists_all_moves());
        let sum = Sum::solve(&vec![position.clone(); 3], 100, &limits).unwrap();
        assert!(expected.contains(&sum.winning_moves().len()) && !sum.lists_all_moves());
    }
}

#[test]
fn a_count_of_long_numbers_is_refused_by_its_estimate() {
    let take = game("subtract:1,2");
    for (game, heaps) in [(take.with_misere(), 100), (take, 100), (game("wythoff"), 2)] {
        let table = Table::up_to(&game, heaps, power_of_two(66_000)).unwrap();
        let limits = Limits::default().with_work(100_000_000).with_memory(32 << 20);
        assert!(table.with_limits(limits).count().unwrap_err().shortage().is_some());
    }
}

#[test]
fn arithmetic_on_long_numbers_is_work() {
    let limits = Limits::default().with_work(1_000_000);
    let refusal = |rules, heaps: &[Natural]| {
        let position = game(rules).position(heaps.to_vec()).unwrap();
        Solver::new(position.game()).with_limits(limits.clone()).solve(&position).unwrap_err()
    };
    let wythoff = refusal("wythoff", &[power_of_two(400_000), power_of_two(500_000)]);
    assert!(matches!(wythoff.shortage(), Some(Shortage::Work(Some(_)))), "{wythoff}");

    let table = Table::new(&game("nim"), 2, 99).unwrap().with_limits(limits);
    table.sum("(a + 2**60) * (b + 2**60) % 7").unwrap();
    assert!(table.sum("(a + 2**60000) * (b + 2**60000) % 7").unwrap_err().is_limit());
}

#[test]
fn a_range_keeps_its_items_only_for_distinct_and_then_not_many() {
    let table = Table::new(&game("nim"), 1, 0).unwrap();
    let sum = table.sum("sum(i + a for i in range(1000000))").unwrap();
    assert_eq!(sum.to_string(), "499999500000");
    let error = table.sum("distinct((i + a) << 60000 for i in range(1000000))").unwrap_err();
    assert!(error.message().contains("ranges have too many numbers") && error.shortage().is_none());
}

#[test]
fn more_work_is_not_advised_where_no_automaton_can_follow_the_rules() {
    let game =
        game("heaps a, b; move a' < a and gcd(a', b) == 1; move b' < b and is_square(a * b')");
    let position = game.position([power_of_two(70), power_of_two(70)]).unwrap();
    let error = Solver::new(&game).solve(&position).unwrap_err();
    assert!(error.shortage().is_none() && error.advice().is_none(), "{error}");
}
