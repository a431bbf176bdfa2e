use std::collections::BTreeSet;

use super::columns::Columns;
use super::examples::Example;
use super::rotations::Symmetry;
use super::vocabulary::{Extras, enumerate};
use super::{Family, Space, to_oracle};
use bouton_engines::plan::effort::SECOND;
use bouton_rules::rules::read_claim;
use bouton_rules::term::Slots;
use bouton_rules::testing::{budget, game, random_expression};

/// Random points of each space, with no results.
fn examples(spaces: &[Space], count: usize) -> Vec<Example> {
    let mut random = fastrand::Rng::with_seed(1);
    let example = |index: usize| {
        let (space, top) = (index % spaces.len(), random.u64(2..60));
        let fixed = spaces[space].fixed.iter();
        let point = fixed.map(|fixed| fixed.unwrap_or_else(|| random.u64(..top))).collect();
        Example { space, point, result: 0 }
    };
    (0..count).map(example).collect()
}

#[test]
fn columns_agree_with_the_exact_evaluator_where_that_has_no_fault() {
    let spaces = [Space::new(&game("heaps a, b, c; move a' < a"), 3, None).unwrap()];
    let (examples, game, mut compared) = (examples(&spaces, 12), &spaces[0].game, 0);
    for seed in 0..1500 {
        let text = random_expression(&mut fastrand::Rng::with_seed(seed), 2);
        let expr = read_claim(&text, &game.setup.rules, 3).unwrap();
        let column = Columns::new(&spaces, &examples).of(&expr);
        let term = game.quantity_of(&expr, 3).unwrap();
        for (example, &value) in examples.iter().zip(column.iter().flat_map(|it| it.iter())) {
            if let Ok(exact) = term.evaluate(&mut spaces[0].coordinates(&example.point).unwrap()) {
                assert_eq!(exact, value.into(), "{text} at {:?}", example.point);
                compared += 1;
            }
        }
    }
    assert!(compared > 2000, "{compared}");
}

#[test]
fn every_idiom_is_a_claim_with_the_values_that_it_is_given() {
    let (any, row) = ("heaps any; move any x: x' < x", "heaps row; move heaps'[0] < heaps[0]");
    // The names of loops and classes are taken, and must not be confused with these.
    let taken = "param Heap = 1; param h = 2; param _ = 3; heaps x, i; move x' < x";
    let classes =
        ["Test", "Xor", "Operand", "Plain", "Number", "Extreme", "Variable", "Value", "Link"];
    let mut seen = BTreeSet::new();
    for (rules, heaps, given, sorted) in [
        (any, None, None, false),
        (row, None, None, false),
        (any, Some(1), None, false),
        (any, Some(3), None, true),
        (row, Some(4), None, false),
        (row, Some(4), Some("b == 2"), false),
        (taken, Some(2), None, false),
    ] {
        let game = game(rules);
        let params = game.params().into_iter().map(|(name, _)| name.into()).collect();
        let family = Family { heaps, given: given.map(Into::into), params, ..Family::new(&game) };
        let spaces = family.spaces().unwrap();
        let (examples, symmetry) =
            (examples(&spaces, 48), Symmetry { rotation: true, reflection: true });
        let extras = Extras {
            cycle: Some(&[0, 1, 0, 2]),
            symmetry,
            sorted,
            functions: true,
            products: true,
            is_thorough: false,
        };
        let idioms = enumerate(&spaces, &examples, extras, &mut None, &budget()).unwrap();
        for class in classes {
            // Most long ones differ only in their constants.
            let mut members = idioms.members(class);
            // One with a fault in some example has no values, and is never offered.
            members.retain(|member| !member.values.is_empty());
            for (index, member) in members.iter().enumerate().step_by(1 + members.len() / 400) {
                let (text, at) = (member.expr.to_string(), index % examples.len());
                let space = &spaces[examples[at].space];
                let read = read_claim(&text, &game.setup.rules, space.heaps).expect(&text);
                let term = space.game.quantity_of(&read, space.heaps).unwrap();
                let exact = term.evaluate(&mut space.coordinates(&examples[at].point).unwrap());
                assert_eq!(
                    exact,
                    Ok(member.values[at].into()),
                    "{text} at {:?}",
                    examples[at].point
                );
                seen.insert(class);
            }
        }
    }
    assert_eq!(seen, classes.into());
}

#[test]
fn every_class_that_an_idiom_reads_is_filled_earlier() {
    let first = [include_str!("vocabulary.rs"), include_str!("probes.rs")].concat();
    let mut filled = BTreeSet::from(["True"]);
    for line in include_str!("idioms.txt").lines().filter(|line| !line.starts_with('#')) {
        let (head, rest) = line.split_once(' ').unwrap_or_default();
        let words = rest.split(|it: char| !it.is_alphabetic());
        for class in words.filter(|word| word.starts_with(char::is_uppercase)) {
            assert!(filled.contains(class) || first.contains(&format!("\"{class}\"")), "{line}");
        }
        filled.insert(head);
    }
}

#[test]
fn the_plainest_of_equal_formulas_is_guessed() {
    for (rules, heaps, expected) in [
        ("heaps any; move any x: x' == 0 < x", None, "count(h > 0 for h in heaps) % 2 == 0"),
        ("heaps any; move any x: x' == 0 < x", Some(5), "count(h > 0 for h in heaps) % 2 == 0"),
        ("heaps any; move any x: x' == 0 < x", Some(2), "count(h > 0 for h in heaps) % 2 == 0"),
        ("heaps any; move any x: x' == x - 1", None, "sum(heaps) % 2 == 0"),
        ("heaps any; move any x: x' == x - 1", Some(4), "sum(heaps) % 2 == 0"),
    ] {
        let guess = Family { heaps, ..Family::new(&game(rules)) }.guess(SECOND, &budget());
        assert_eq!(guess.unwrap().unwrap().claim.to_string(), expected);
    }
}

/// The first is in hand long before the work runs out in the search for a shorter one.
#[test]
fn expressions_that_no_idiom_has_are_found_in_a_row() {
    for (heaps, formula) in [
        (2, "grundy == (a + b) % 3 + 3 * ((a // 3) ^ (b // 3))"),
        (3, "a & b == c // 2"),
        (3, "a ^ b ^ c == a & b & c"),
    ] {
        let rules = "heaps row; move heaps'[0] < heaps[0]";
        let (space, value) =
            (Space::new(&game(rules), heaps, None).unwrap(), formula.strip_prefix("grundy == "));
        let term = space.game.quantity(value.unwrap_or(formula), heaps).unwrap();
        let oracle = Box::new(|now: &[_]| {
            let found = term.evaluate(&mut Slots { now: now.to_vec(), ..Slots::default() }).ok()?;
            Some(u64::try_from(found).ok()? ^ u64::from(value.is_none()))
        });
        let space = if value.is_some() { space.for_values().unwrap() } else { space };
        let found = to_oracle(&space, (oracle, &[]), SECOND, &budget(), |_| Ok(Ok(()))).unwrap();
        let found = found.expect(formula).claim.to_string();
        assert_eq!(found.len(), formula.len(), "{found} for {formula}");
    }
}

#[test]
fn the_formula_of_a_row_is_fitted_for_every_number_of_heaps() {
    let guess = Family::new(&game("staircase")).guess(SECOND, &budget()).unwrap().unwrap();
    assert_eq!(guess.claim.to_string(), "xor(heaps[i] for i in range(0, len(heaps), 2)) == 0");
}

#[test]
fn the_search_has_the_functions_and_shifts_that_the_rules_use() {
    for lost in ["zeck_low(a) == b", "a >> b == 3", "is_prime(a ^ b)", "(a - b)**2 == a + b"] {
        let rules = format!("heaps a, b; state over = 0; move over' == 1 > over and not ({lost})");
        let guess =
            Family { heaps: Some(2), ..Family::new(&game(&rules)) }.guess(SECOND, &budget());
        let found = guess.unwrap().expect(lost).claim.to_string();
        assert!(found.len() <= lost.len() + 5, "{found} for {lost}");
    }
}

#[test]
fn linear_forms_with_large_factors_or_many_heaps_are_solved_for() {
    // A single move ends the game, and there is none where the condition holds.
    for (heaps, lost) in [
        ("a, b, c", "7 * a + c == 2 * b + 20"),
        ("a, b, c, d, e", "(a + 2 * b + e - c - 2 * d) % 5 == 0"),
    ] {
        let game = game(&format!(
            "heaps {heaps}; state over = 0; move over' == 1 > over and not ({lost})"
        ));
        let guess =
            Family { heaps: game.heap_count(), ..Family::new(&game) }.guess(SECOND, &budget());
        assert_eq!(guess.unwrap().expect(lost).claim.to_string(), lost);
    }
}
