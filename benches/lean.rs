//! How long Lean takes to check our files, each as a user would run it.

mod support;

use support::{bouton, peer, run_once, wanted};

const EXACT_NIM: &str = "heaps any\nmove any x, y: x' < x and y' < y\n";

/// Skip the columns with 0 or 4 ones. Then none is left; or the first has five ones, with only zeros
/// below; or it has a single one, and each lower column has 0 or 3 ones among the other heaps.
fn exact_nim(heaps: usize) -> String {
    let (names, left) = (&["a", "b", "c", "d", "e", "f"][..heaps], "xor_mod(4, heaps)");
    let five = format!("({}) & ({left} - 1) == 0 == xor_mod(5, heaps) & {left}", names.join(" | "));
    let single = names.iter().map(|name| {
        let others = Vec::from_iter(names.iter().copied().filter(|other| other != name));
        let (any, odd) = (others.join(" | "), format!("xor_mod(3, {})", others.join(", ")));
        format!("2 * ({left} & ~({any})) > {left} and ({odd} == 0 or {odd} & -{odd} > {left})")
    });
    Vec::from_iter([format!("{left} == 0"), five].into_iter().chain(single)).join(" or ")
}

fn main() {
    let Some(lean) = peer("LEAN", "lean") else { return };
    let folder = tempfile::tempdir().expect("a temporary folder");
    let [rules, file] = ["exact.game", "claim.lean"].map(|name| folder.path().join(name));
    std::fs::write(&rules, EXACT_NIM).expect("a temporary file");
    let [rules, file] = [rules, file].map(|path| path.display().to_string());
    let [five, six] = [5, 6].map(exact_nim);
    let up_to_k = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/games/at-most-k.game");
    let less_one = "(a-1) ^ (b-1) ^ (c-1) == 0";
    let theorems: [(&str, &str, &[&str]); 12] = [
        ("Nim, 3 heaps", "prove nim --heaps 3", &["a ^ b ^ c == 0"]),
        ("Nim 2, 3 heaps", "prove nim2 --heaps 3", &[less_one, "--given", "min(heaps) >= 1"]),
        ("Nim 3, 3 heaps", "prove nim3 --heaps 3", &["(a+1) ^ (b+1) ^ (c+1) == 0"]),
        ("Nim, any heaps", "prove nim", &["xor(heaps) == 0"]),
        (
            "Taking up to k, 2 heaps",
            "prove --heaps 2 --for k",
            &[up_to_k, "a % (k + 1) == b % (k + 1)"],
        ),
        ("Values of Nim 3 are symmetric", "prove nim3 --heaps 2", &["grundy == grundy(b, a)"]),
        ("Values of Lasker's Nim, 1 heap", "discover lasker --heaps 1 --grundy", &[]),
        (
            "Nim 3 without an empty heap, 3 heaps",
            "compare nim3 nim3 --heaps 3 --grundy",
            &["--given", "min(heaps) == 0", "--map", "h - 1 for h in heaps if h > 0"],
        ),
        ("Nim 3 is Nim, 3 heaps", "compare nim3 nim --heaps 3", &[]),
        (
            "Nim 2 is its reduced game, 4 heaps",
            "compare nim2 nim2-reduced --heaps 4",
            &["--given", "count(heaps) >= 3"],
        ),
        ("Exact Nim, 5 heaps", "prove --heaps 5", &[&rules, &five]),
        ("Exact Nim, 6 heaps", "prove --heaps 6", &[&rules, &six]),
    ];
    println!("| Theorem | Our time | File | Lean's time | Its memory |\n|---|---|---|---|---|");
    for (label, command, more) in theorems.into_iter().filter(|it| wanted(it.0)) {
        let arguments = command.split(' ').chain(more.iter().copied()).chain(["--lean", &file]);
        let ours = bouton(&Vec::from_iter(arguments), "Proved");
        let (size, theirs) =
            (std::fs::metadata(&file).expect(label).len(), run_once(&lean, &[&file]));
        assert!(theirs.code == Some(0) && !theirs.stdout.contains("sorry"), "{}", theirs.stdout);
        std::fs::remove_file(&file).expect(label);
        let (kilobytes, seconds, megabytes) = (size / 1000, theirs.seconds, theirs.megabytes);
        print!("| {label} | {:.2} s | {kilobytes} KB ", ours.seconds);
        println!("| {seconds:.0} s | {megabytes:.0} MB |");
    }
}
