//! `--lean` on any number of heaps. These tests fail without Lean 4.

use std::process::Command;

use crate::support::{Ran, bouton_with, file};

const NIM: &str = "heaps any; move any x: x' < x";
const XOR: &str = "xor(heaps) == 0";

/// Runs `prove` with a claim, or else `discover`, and gives the file if there is one.
fn exported(rules: &str, claim: &[&str]) -> (Ran, Option<String>) {
    let folder = tempfile::tempdir().unwrap();
    let game = file(&folder, "rules.game", rules.replace("; ", "\n"));
    let path = folder.path().join("claim.lean").display().to_string();
    let command = if claim.is_empty() { "discover" } else { "prove" };
    let ran = bouton_with(&[&[command, &game, "--lean", &path], claim].concat(), b"");
    (ran, std::fs::read_to_string(path).ok())
}

/// The statement and the proof of a file, to follow another file and use its checker.
fn appended(name: &str, text: &str) -> String {
    let at = |heading: &str| text.find(&format!("/-! # The {heading} -/")).expect(heading);
    let (statement, proof) = (&text[at("statement")..at("checker")], &text[at("proof")..]);
    format!("namespace {name}\n{statement}{proof}end {name}\n")
}

#[test]
fn lean_accepts_the_classics_and_rejects_a_proof_under_another_statement() {
    let written = |rules: &str, claim: &[&str]| {
        let (ran, text) = exported(rules, claim);
        text.unwrap_or_else(|| panic!("{ran:?}"))
    };
    let nim = written(NIM, &[XOR]);
    let greedy = "max(heaps) == 0 or count(h == max(heaps) for h in heaps) % 2 == 0";
    let extras = format!("{NIM}; state s = 3; token t shared; move s' < s; move 1 spend t");
    let others = [
        ("Misere", written(&format!("{NIM}; misere"), &[])),
        ("Moore", written("heaps any; move any 1..2 x: x' < x", &["xor_mod(3, heaps) == 0"])),
        ("Greedy", written(&format!("{NIM} and x == max(heaps)"), &[greedy])),
        ("Extras", written(&extras, &["xor(heaps) ^ s == mine(t)"])),
    ];
    let mut text = nim.clone();
    let mut expected = String::new();
    for name in
        ["claim".into()].into_iter().chain(others.iter().map(|it| it.0.to_owned() + ".claim"))
    {
        expected +=
            &format!("'{name}' depends on axioms: [propext, Classical.choice, Quot.sound]\n");
    }
    text.extend(others.iter().map(|(name, other)| appended(name, other)));
    let changes =
        [("Claim", "p.heaps == 0\n", "p.heaps == 1\n"), ("Rules", "(x' < x :", "(x' + 1 < x :")];
    for (name, old, new) in changes {
        assert_eq!(nim.matches(old).count(), 1);
        text += &appended(name, &nim.replace(old, new));
    }

    let folder = tempfile::tempdir().unwrap();
    let output = Command::new("lean").arg(file(&folder, "all.lean", text)).output();
    let output = String::from_utf8(output.expect("Lean 4 is installed").stdout).unwrap();
    let rejections = output.strip_prefix(&expected).unwrap_or_else(|| panic!("{output}"));
    assert_eq!(rejections.matches("error: Type mismatch").count(), 2, "{output}");
    for (name, ..) in changes {
        let verdict = rejections.lines().find(|it| it.starts_with(&format!("'{name}.claim'")));
        assert!(verdict.is_some_and(|it| it.contains("sorryAx")), "{output}");
    }
}

#[test]
fn what_is_not_covered_gets_a_reason_and_no_file() {
    let sweep = "heaps any; move any 1..len(heaps) x: x' == x - 1";
    let lead = "heaps any; require len(heaps) >= 2; move any x: sorted(heaps)[-2] <= x' < x";
    let far = "param k = 3; heaps any; move any x: 1 <= x - x' <= k";
    for (rules, claim, reason) in [
        ("heaps row; move any x: x' < x", &[XOR][..], "a row of any length"),
        (sweep, &["all(h % 2 == 0 for h in heaps)"], "may change more than 4 heaps"),
        (lead, &["sorted(heaps)[-2] == max(heaps)"], "`sorted(heaps)[-2]` on any number"),
        (far, &["xor(h % (k + 1) for h in heaps) == 0", "--for", "k"], "read more than their heap"),
    ] {
        let (ran, text) = exported(rules, claim);
        ran.says("Proved").refused(0, reason);
        assert_eq!(text, None);
    }
}
