use fastrand::Rng;

use super::{Examiner, FindRays, Ray, RayGuess};
use bouton_rules::Game;
use bouton_rules::locality::{Needs, enough_heaps};
use bouton_rules::testing::{Plain, game};

/// With each `#` a number from 1 to 2.
fn filled(template: &str, rng: &mut Rng) -> Game {
    game(&String::from_iter(
        template.chars().map(|c| if c == '#' { rng.char('1'..='2') } else { c }),
    ))
}

/// What the rules say of lowering one heap by a stone: nothing if the position is not legal, and
/// otherwise its ending, and whether that is a move.
fn verdict(game: &Game, heaps: &[u64], lowered: usize) -> Option<(Option<bool>, bool)> {
    let position = game.position(heaps.to_vec()).ok()?;
    let mut next = position.clone();
    next.heaps[lowered] -= 1u8;
    Some((position.ending().unwrap(), Plain::new(game).successors(&position).contains(&next)))
}

/// Whether a random position of so many heaps has one that changes no verdict by being left out.
fn has_spare_heap(games: &[&Game], count: usize, rng: &mut Rng) -> bool {
    let (top, lowered) = (rng.u64(1..=3), rng.usize(..count));
    let heaps = Vec::from_iter((0..count).map(|it| rng.u64(u64::from(it == lowered)..=top)));
    let whole = Vec::from_iter(games.iter().map(|game| verdict(game, &heaps, lowered)));
    (0..count).filter(|&spare| spare != lowered).any(|spare| {
        let rest = [&heaps[..spare], &heaps[spare + 1..]].concat();
        let lowered = lowered - usize::from(spare < lowered);
        games.iter().map(|game| verdict(game, &rest, lowered)).eq(whole.iter().copied())
    })
}

#[test]
fn beyond_the_chosen_heaps_and_the_witnesses_some_heap_is_spare() {
    let facts = [
        "max(heaps) > #",
        "min(heaps) == # - 1",
        "# in heaps",
        "distinct(h for h in heaps if h >= #)",
        "count(h == # for h in heaps) > #",
        "count(h > # for h in heaps) >= #",
        "count(h < # for h in heaps) == #",
        "sum(heaps) < # + #",
        "sum(h for h in heaps if h < 2) > #",
        "any(a + # == b for a, b in pairs(heaps))",
        "any(any(a == b + 2 for a in heaps) for b in heaps)",
    ];
    let statements = [
        "move any x: x' < x and FACT",
        "move any x: x' < x and FACT and not FACT",
        "move any x: x' < x and x' in heaps and FACT",
        "move any x, y: x' < x and y == x and FACT",
        "move any x: x' < x and max(heaps') > x and FACT",
        "move for i in range(len(heaps)): heaps'[i] < heaps[i] and FACT",
        "move any x: x' < x; require FACT",
        "move any x: x' < x; lost if FACT",
    ];
    let (mut rng, mut tried, mut tight) = (Rng::with_seed(1), 0, 0);
    for _ in 0..150 {
        let mut rules = format!("heaps any; {}", rng.choice(statements).unwrap());
        while rules.contains("FACT") {
            rules = rules.replacen("FACT", rng.choice(facts).unwrap(), 1);
        }
        let game = filled(&rules, &mut rng);
        let Some(needs) = Needs::of(&game.setup, &[]).filter(|it| !it.is_capped) else { continue };
        let enough = needs.chosen + needs.witnesses;
        assert!(
            (0..40).all(|_| has_spare_heap(&[&game], enough + 1, &mut rng)),
            "{}",
            game.rules()
        );
        tried += 1;
        tight += usize::from((0..40).any(|_| !has_spare_heap(&[&game], enough, &mut rng)));
    }
    // For these, a count that was one too low would have shown.
    assert!(tried > 100 && tight > 30, "{tight} of {tried}");
}

#[test]
fn a_row_beyond_the_cutoff_has_a_heap_that_is_spare_for_two_sets_of_rules() {
    let statements = [
        "move for i in range(#, len(heaps) - #): heaps'[i] < heaps[i] and heaps[i - 1] != #",
        "move for i in range(len(heaps) - 2): heaps'[i] < heaps[i] and heaps[i + #] > 0 and i != #",
        "move for i in range(len(heaps)): heaps'[i] < heaps[i] and (i < # or i > len(heaps) - #)",
        "move heaps'[#] < heaps[#] and heaps[len(heaps) - #] > #",
    ];
    let mut rng = Rng::with_seed(2);
    for _ in 0..30 {
        let [own, other] = [(); 2]
            .map(|()| filled(&format!("heaps row; {}", rng.choice(statements).unwrap()), &mut rng));
        let enough = enough_heaps([(&own.setup, &[]), (&other.setup, &[])]).unwrap();
        let holds = (0..10).all(|_| has_spare_heap(&[&own, &other], enough + 1, &mut rng));
        assert!(holds, "{}\n{}", own.rules(), other.rules());
    }
}

#[test]
fn a_guess_at_rays_is_taken_only_if_it_is_exact() {
    let even: FindRays = |_, _| {
        let ray = Ray { first: vec![2], step: vec![2] };
        RayGuess { rays: vec![(0, vec![0], ray)], are_rays: vec![true] }
    };
    for (amounts, is_ray) in [
        ("(n - n') % 2 == 0", true),
        ("(n - n') % 2 == 0 and n - n' != 1000", false),
        ("((n - n') % 2 == 0 or n - n' == 1001)", false),
    ] {
        let game = &game(&format!("heaps n; move n' < n and {amounts}"));
        let shape = Examiner { game, find_rays: even }.shape(1).unwrap();
        assert_eq!(Vec::from_iter(shape.rays.iter().map(Option::is_some)), [is_ray], "{amounts}");
    }
}
