//! `--lean`. These tests fail without Lean 4, which `scripts/test` installs.

use std::process::Command;

use crate::support::{Ran, bouton_with};

/// Runs a command with `--lean`, and has Lean check the file if there is one.
fn exported(command: &str, more: &[&str]) -> (Ran, Option<String>) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("claim.lean").display().to_string();
    let arguments = command.split(' ').chain(more.iter().copied()).chain(["--lean", &path]);
    let ran = bouton_with(&Vec::from_iter(arguments), b"");
    let file = std::fs::read_to_string(&path).ok().inspect(|file| {
        let output = Command::new("lean").arg(&path).output().expect("Lean 4 is installed");
        let axioms = "'claim' depends on axioms: [propext, Classical.choice, Quot.sound]\n";
        assert_eq!(String::from_utf8_lossy(&output.stdout), axioms, "{command}");
        assert!(output.status.success() && !file.contains("\nimport "));
    });
    (ran, file)
}

#[test]
fn lean_accepts_a_formula_that_was_discovered() {
    let (ran, file) = exported("discover nim2 --heaps 3", &["--given", "min(heaps) >= 1"]);
    ran.says("Proved");
    assert!(file.unwrap().contains("-- line 6: move any x, y: x' < x and y' < y spend special\n"));
}

#[test]
fn lean_accepts_a_comparison() {
    let (ran, file) = exported("compare nim-pass nim-pass --heaps 2", &["--map", "b, a"]);
    ran.says("Proved");
    assert!(file.unwrap().contains("def image (p : Position) : List Int := [p.b, p.a]\n"));
}

#[test]
fn too_many_heaps_are_a_case_of_any_number() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("claim.lean").display().to_string();
    let written = |options: &str| {
        crate::support::bouton(&format!("prove nim xor(heaps)==0 --lean {path} {options}"))
            .says("Proved");
        std::fs::read_to_string(&path).unwrap()
    };
    let note = "-- This is for any number of heaps. On 30, it says: xor(heaps)==0\n";
    let (fixed, any) = (written("--heaps 30"), written(""));
    assert!(fixed.contains(note) && fixed.replace(note, "") == any);
}

#[test]
fn a_verdict_stands_where_there_is_no_file() {
    for (command, code, reason) in [
        ("prove nim --heaps 2 a==b+1", 1, "the claim is not proved"),
        ("prove nim --heaps 30 xor(heaps)+a==a", 0, "at most 14 numbers"),
        ("discover wythoff", 0, "other digits than binary"),
        ("compare nim3 nim --heaps 3 --map a,b,c", 1, "only a proved comparison"),
    ] {
        let (ran, file) = exported(command, &[]);
        ran.refused(code, "claim.lean was not written");
        ran.refused(code, reason);
        assert_eq!(file, None);
    }
}
