use std::sync::{Arc, Mutex};

use super::*;
use bouton_rules::{Cancel, ErrorKind};
use bouton_solver::Solver;

/// Officers up to heap 99, as version 1 was first written.
const VERSION_1: &[u8] = include_bytes!("officers-v1.checkpoint");

/// Explores from `saved`, and gives the last bytes to save.
fn explore(game: &Game, saved: Option<&[u8]>, max: u64, cancel: bool) -> Vec<u8> {
    let (bytes, switch) = (Arc::new(Mutex::new(Vec::new())), Cancel::default());
    let (kept, trigger) = (bytes.clone(), switch.clone());
    let checkpoint = Checkpoint::new(game).unwrap().on_pause(move |pause| {
        let saved = pause.to_bytes();
        if cancel && saved.len() > 5000 {
            trigger.cancel();
        }
        if pause.is_last() {
            *kept.lock().unwrap() = saved;
        }
    });
    let checkpoint = saved.map_or(checkpoint.clone(), |saved| checkpoint.resume(saved).unwrap());
    let limits = Limits::default().with_checkpoint(checkpoint).with_cancel(switch);
    let explored = Sequence::new(game).unwrap().explore(Some(max), &limits);
    assert_eq!(explored.err().map(|error| error.kind()), cancel.then_some(ErrorKind::Cancelled));
    bytes.lock().unwrap().clone()
}

fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len() - 4);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

#[test]
fn resuming_gives_the_same_values() {
    let halving = "heaps any; move any x: x > 0 and x' == x // 2";
    for name in [
        "officers",
        "grundy",
        "subtract:primes",
        "subtract:squares",
        "subtract:1,9000..9001",
        halving,
    ] {
        let game = game(name);
        let stopped = explore(&game, None, 12_000, true);
        let straight = explore(&game, None, 12_000, false);
        assert!(stopped.len() < straight.len(), "{name}");
        assert_eq!(explore(&game, Some(&stopped), 12_000, false), straight, "{name}");
    }
}

#[test]
fn a_checkpoint_that_covers_the_heaps_gives_the_same_answers() {
    let halving = "heaps any; move any x: x > 0 and x' == x // 2";
    for name in ["officers", "kayles", "grundy", "subtract:primes", "subtract:squares", halving] {
        let normal = game(name);
        let misere = (!normal.setup.rules.splits()).then(|| normal.with_misere());
        for (game, heaps) in [(game(name), 3)].into_iter().chain(misere.zip(Some(1))) {
            let saved = explore(&game, None, 2000, false);
            for size in 1000..1010 {
                let checkpoint = Checkpoint::new(&game).unwrap().resume(&saved).unwrap();
                let position = game.position([size, 700, 301].into_iter().take(heaps)).unwrap();
                let limits = [Limits::default(), Limits::default().with_checkpoint(checkpoint)];
                let [fresh, resumed] = limits.map(|limits| {
                    let answer = Solver::new(&game).with_limits(limits).solve(&position).unwrap();
                    (answer.outcome(), answer.winning_moves().to_vec(), answer.finding.value)
                });
                assert_eq!(fresh, resumed, "{name} {position}");
            }
        }
    }
}

#[test]
fn version_1_is_still_read_and_written() {
    assert_eq!(explore(&game("octal:0.6"), None, 99, false), VERSION_1);
    assert_eq!(Checkpoint::new(&game("officers")).unwrap().resume(VERSION_1).unwrap().heaps(), 100);
}

#[test]
fn saved_values_are_used_rather_than_computed_again() {
    let mut forged = VERSION_1.to_vec();
    forged[VERSION_1.len() - 5] = 77;
    let game = game("officers");
    let checkpoint = Checkpoint::new(&game).unwrap().resume(&with_checksum(forged)).unwrap();
    let mut sequence = Sequence::new(&game).unwrap();
    sequence.explore(Some(200), &Limits::default().with_checkpoint(checkpoint)).unwrap();
    assert_eq!(sequence.at(99), 77);
}

#[test]
fn damaged_and_foreign_bytes_are_refused() {
    let refusal =
        |game: &Game, bytes: &[u8]| Checkpoint::new(game).unwrap().resume(bytes).unwrap_err();
    let officers = game("officers");
    for place in 0..VERSION_1.len() {
        let mut flipped = VERSION_1.to_vec();
        flipped[place] ^= 1;
        assert_eq!(refusal(&officers, &flipped).kind(), ErrorKind::BadInput);
        assert_eq!(refusal(&officers, &VERSION_1[..place]).kind(), ErrorKind::BadInput);
    }
    assert!(refusal(&game("kayles"), VERSION_1).message().contains("another game"));
    let squares = explore(&game("subtract:squares"), None, 50, false);
    for other in [game("subtract:primes"), game("subtract:squares").with_misere()] {
        assert!(refusal(&other, &squares).message().contains("another game"));
    }
}

#[test]
fn nonsense_under_a_right_checksum_never_panics() {
    let mut random = fastrand::Rng::with_seed(10);
    let all_but = "heaps any; move any x: x' < x and x - x' != 50";
    for name in ["officers", "octal:0.3F", "subtract:primes", "subtract:1,70", all_but] {
        let game = game(name);
        let (saved, mut accepted) = (explore(&game, None, 40, false), 0);
        for _ in 0..60 {
            let mut bytes = saved.clone();
            bytes[random.usize(..saved.len())] = random.u8(..);
            let Ok(checkpoint) = Checkpoint::new(&game).unwrap().resume(&with_checksum(bytes))
            else {
                continue;
            };
            let limits = Limits::default().with_checkpoint(checkpoint).with_work(30_000_000);
            let solved =
                Solver::new(&game).with_limits(limits).solve(&game.position([30u64, 150]).unwrap());
            if let Err(error) = solved {
                assert!(
                    error.is_limit() || error.message().contains("checkpoint sound"),
                    "{error}"
                );
            }
            accepted += 1;
        }
        assert!(accepted > 5, "{name}");
    }
}

/// Rule files, each with the checkpoint up to heap 59 that the first release wrote for it.
/// Those that are now refused for their two readings are upgraded.
fn released() -> Vec<(Game, Vec<u8>)> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/src/sequence/tests/released");
    let paths = std::fs::read_dir(folder).unwrap().map(|file| file.unwrap().path());
    let rules = paths.filter(|path| path.extension().unwrap() == "game");
    let both = |path: std::path::PathBuf| {
        let text = std::fs::read_to_string(&path).unwrap();
        let is_doubtful = path.file_name().unwrap().to_string_lossy().starts_with("doubtful");
        assert_eq!(Game::from_rules(&text).is_err(), is_doubtful, "{text}");
        let game = Game::from_rules(&Game::upgrade_rules(&text).unwrap()).unwrap();
        (game, std::fs::read(path.with_extension("checkpoint")).unwrap())
    };
    rules.map(both).collect()
}

#[test]
fn released_files_open_under_their_own_rules_and_no_others() {
    let all = released();
    assert_eq!(all.len(), 20);
    for (game, saved) in &all {
        assert!(
            Checkpoint::new(game).unwrap().resume(saved).unwrap().heaps() > 40,
            "{}",
            game.rules()
        );
        let values = |limits: Limits| {
            let mut sequence = Sequence::new(game).unwrap();
            sequence.explore(Some(75), &limits).unwrap();
            sequence.values().take_while(|&(heap, _)| heap <= 75).collect::<Vec<_>>()
        };
        let resumed = Checkpoint::new(game).unwrap().resume(saved).unwrap();
        assert_eq!(
            values(Limits::default().with_checkpoint(resumed.clone())),
            values(Limits::default())
        );
        assert_eq!(resumed.heaps(), 0, "{}", game.rules());
        // A bound on the heaps changes no value, so Kayles serves for Kayles with one.
        let is_kayles = |game: &Game| game.rules().contains("x - y - z in {1, 2}");
        for (other, _) in all.iter().filter(|(it, _)| it.rules() != game.rules()) {
            let opens = Checkpoint::new(other).unwrap().resume(saved).is_ok();
            assert!(
                !opens || is_kayles(game) && other.rules().contains("<= 40"),
                "{}",
                other.rules()
            );
        }
    }
}

#[test]
fn a_file_opens_under_other_words_for_its_rules() {
    for rules in [
        "heaps any; move any x: x' < x <= 2 * x'",
        "heaps any; move any x: x' < x and x % (x - x') == 0",
        "heaps any; move any x: x' < x and bit_count(x') < isqrt(x) + xor_mod(3, x, x', 5) + x' \
         ** 5",
        "heaps any; move any x: x' < x and is_prime(x - x')",
    ] {
        let saved = explore(&game(rules), None, 30, false);
        for wording in (0..6).map(|seed| bouton_rules::testing::reworded(&game(rules), seed)) {
            assert!(
                Checkpoint::new(&wording).unwrap().resume(&saved).is_ok(),
                "{}",
                wording.rules()
            );
        }
    }
}
