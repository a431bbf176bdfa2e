//! Grundy sequences, beside `ogsolve -m rc` (`cargo install ogsolve`) and a plain loop.

mod support;

use std::time::Instant;

use support::{BOUTON, bouton, bouton_with_vectors, header, peer, row, run, run_once, wanted};

/// A code, a heap and its value, on which both programs must agree.
const OCTAL: [(&str, u32, u32); 3] =
    [("0.6", (1 << 20) - 1, 236), ("0.161", 1 << 18, 29), ("0.007", 1 << 18, 776)];

fn main() {
    header();
    let ogsolve = peer("OGSOLVE", "ogsolve");
    for (code, heap, value) in OCTAL {
        let label = format!("solve octal:{code} {heap}");
        if !wanted(&label) {
            continue;
        }
        let theirs = ogsolve.as_ref().map(|ogsolve| {
            let run = run_once(ogsolve, &["-m", "rc", "-n", &heap.to_string(), code]);
            assert!(run.stdout.contains(&format!("nimber of {heap}: {value} ")), "{}", run.stdout);
            ("`ogsolve -m rc`", run.seconds)
        });
        solve(&label, value, theirs);
        solve(&format!("{label} --threads 1"), value, theirs);
        for set in ["avx2", "portable"] {
            let arguments = Vec::from_iter(label.split(' ').chain(["--json"]));
            let run = bouton_with_vectors(set, &arguments, &format!("\"grundy\":\"{value}\""));
            row(&format!("`BOUTON_VECTORS={set} bouton {label}`"), &run, theirs);
        }
    }
    for line in ["solve officers 1e21", "solve nim-pass 1e9 2e9 3e9"] {
        if wanted(line) {
            let run = run(BOUTON, &Vec::from_iter(line.split(' ')));
            assert_eq!(run.code, Some(3), "{line}");
            row(&format!("`{line}` (refused)"), &run, None);
        }
    }
    solve("solve grundy 1048576", 113, None);
    beside_a_plain_loop("squares", 1_000_000, |amount| amount.isqrt().pow(2) == amount);
    beside_a_plain_loop("primes", 300_000, |n| n > 1 && (2..=n.isqrt()).all(|d| n % d != 0));
    beside_a_plain_loop("3..2000,5000", 1_000_000, |n| (3..=2000).contains(&n) || n == 5000);
    from_rules(
        "Take a proper divisor, heap 10^6",
        "0 < x' < x and x % (x - x') == 0",
        1_000_000,
        6,
    );
    from_rules(
        "Take at most a root, heap 10^18",
        "1 <= x - x' <= isqrt(x)",
        10u64.pow(18),
        10u64.pow(9),
    );
    command("solve kayles 50 --misere", "\"misere_grundy\":\"");
    command("discover octal:0.56 --heaps 1", "\"period\":144,\"preperiod\":326640");
    command("discover octal:0.376 --heaps 1", "\"period\":4,\"preperiod\":2268248");
    command("discover octal:0.3F --heaps 1", "\"period\":6,\"preperiod\":0,\"step\":3");
}

fn solve(line: &str, value: u32, theirs: Option<(&str, f64)>) {
    measure(line, &format!("\"grundy\":\"{value}\""), theirs);
}

fn from_rules(label: &str, condition: &str, heap: u64, value: u64) {
    if wanted(label) {
        let file = tempfile::Builder::new().suffix(".game").tempfile().expect("a temporary file");
        std::fs::write(&file, format!("heaps any\nmove any x: {condition}")).expect("room for it");
        let path = file.path().to_str().expect("a path in UTF-8");
        let arguments = ["solve", path, &heap.to_string(), "--json"];
        row(label, &bouton(&arguments, &format!("\"grundy\":\"{value}\"")), None);
    }
}

fn command(line: &str, expected: &str) {
    measure(line, expected, None);
}

fn measure(line: &str, expected: &str, theirs: Option<(&str, f64)>) {
    if wanted(line) {
        let arguments: Vec<&str> = line.split(' ').chain(["--json"]).collect();
        row(&format!("`{line}`"), &bouton(&arguments, expected), theirs);
    }
}

/// The baseline is the loop that one would write in a contest.
fn beside_a_plain_loop(set: &str, heap: usize, allowed: impl Fn(usize) -> bool) {
    let line = format!("solve subtract:{set} {heap}");
    if !wanted(&line) {
        return;
    }
    let start = Instant::now();
    let amounts: Vec<usize> = (1..=heap).filter(|&amount| allowed(amount)).collect();
    let (mut values, mut seen_at) = (vec![0u32; heap + 1], vec![0; amounts.len() + 1]);
    for size in 1..=heap {
        for amount in amounts.iter().take_while(|&&amount| amount <= size) {
            seen_at[values[size - amount] as usize] = size;
        }
        values[size] = seen_at.iter().take_while(|&&at| at == size).count().try_into().unwrap();
    }
    solve(&line, values[heap], Some(("a plain loop", start.elapsed().as_secs_f64())));
}
