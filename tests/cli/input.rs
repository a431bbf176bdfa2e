//! What is typed and what is piped in, from end to end. The readers' own tests have every form.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::json;

use crate::support::{BOUTON, Ran, bouton, bouton_with, file};

const INTERVAL: &str = "param l = 1\nparam r = 2\nheaps any\nmove any x: l <= x - x' <= r";

fn piped(game: &str, options: &[&str], input: &str) -> Ran {
    bouton_with(&[&["solve", game, "--file", "-"], options].concat(), input.as_bytes())
}

/// Each case has the arguments and the input; what the refusal offers; the edit that follows the
/// offer; and what version 0.1.0 answered before the edit.
#[test]
fn text_with_two_readings_is_refused_and_the_offered_spelling_keeps_the_old_answers() {
    let run = |arguments: &str, input: &str| {
        let file = if input.is_empty() { "" } else { "|--file|-" };
        let line = format!("solve|--json|{arguments}{file}");
        bouton_with(&Vec::from_iter(line.split('|')), input.as_bytes())
    };
    for (arguments, input, offer, old, new, answers) in [
        (
            "subtract:1..3|1,234,568",
            "",
            "`1, 234, 568`",
            "1,234,568",
            "1, 234, 568",
            "1 234 568 win",
        ),
        ("nim|1 234", "", "`[1 234]`", "1 234", "[1 234]", "1 234 win"),
        ("nim|100|000", "", "`100 0`", "|000", "|0", "100 0 win"),
        ("nim", "1,234\n5,678", "`1, 234`", "1,234", "1, 234", "1 234 win / 5 678 win"),
        ("nim", "id,heaps\n1,5 100", "`[5 100]`", "5 100", "[5 100]", "5 100 win"),
        (
            "nim",
            "3 1 2 3\n2 5 5",
            "one row in brackets",
            "2 5 5",
            "[2 5 5]",
            "3 1 2 3 win / 2 5 5 win",
        ),
        ("nim", "2\n3 5\n4 4", "one row in brackets", "4 4", "[4 4]", "2 win / 3 5 win / 4 4 loss"),
        ("nim", "# id,a,b\n1,3,5", "remove the comment", "# id,a,b\n", "", "1 3 5 win"),
        ("nim", "  0  1\n0  3  5", "do not indent line 1", "  0  1", "0  1", "0 1 win / 0 3 5 win"),
        ("nim", "\"3 5\n1 2", "or remove it", "\"", "", "3 5 win / 1 2 win"),
        ("nim|--columns|a,b", "a,b\n3,5,1", "add `,_` to the header", "b\n", "b,_\n", "3 5 win"),
        ("nim|--columns|a,b,c", "a,b,c\n3,5", "add `,` to the row", "3,5", "3,5,", "3 5 win"),
        ("nim|--columns|2,3,4", "1 3 5", "add ` \"\"` to the row", "3 5", "3 5 \"\"", "3 5 win"),
        ("moore|--read|n K heaps[n]", "3 1 1 1 1", "`_K`", "K", "_K", "1 1 1 loss"),
        ("nim|--read|t n heaps[n]", "1 2 3 3", "`_t`", "|t ", "|_t ", "3 3 loss"),
    ] {
        let refused = run(arguments, input);
        let errors = refused.json_lines().into_iter().map(|row| row["error"].clone());
        let said: String = errors.filter_map(|error| error.as_str().map(String::from)).collect();
        assert!(refused.code == 2 && (said + &refused.stderr).contains(offer), "{refused:?}");

        let edited = run(&arguments.replace(old, new), &input.replace(old, new));
        let rows = edited.says("outcome").json_lines().into_iter().map(|row| {
            let words = row["heaps"].as_array().unwrap().iter().chain([&row["outcome"]]);
            Vec::from_iter(words.map(|word| word.as_str().unwrap())).join(" ")
        });
        assert_eq!(Vec::from_iter(rows).join(" / "), answers);
    }
}

#[test]
fn plain_heaps_are_not_refused_and_doubtful_moves_are() {
    bouton("solve nim 1 234 568").says("1 234 568");
    bouton("solve nim2 3 5 --token special=1,100").refused(2, "only 1 use");
    piped("nim", &[], "100,200,300\n3,5,8\n").says("100 200 300: win");
    for (typed, offer) in [("take 1,000 from 1\n", "one number"), ("1,200\n", "`1, 200`")] {
        bouton_with(&["play", "nim", "5000", "1"], typed.as_bytes()).says(offer);
    }
}

#[test]
fn a_program_that_waits_for_each_reply_gets_it() {
    let mut command = Command::new(BOUTON);
    command.args(["solve", "nim", "--file", "-"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.stderr(Stdio::null()).spawn().unwrap();
    let mut replies = BufReader::new(child.stdout.take().unwrap()).lines();
    for (row, reply) in [("5", "5: win"), ("1,234", "line 2: error"), ("3,3", "3 3: loss")] {
        writeln!(child.stdin.as_mut().unwrap(), "{row}").unwrap();
        assert!(replies.next().unwrap().unwrap().starts_with(reply), "{row}");
    }
    assert_eq!(child.wait().unwrap().code(), Some(2));
}

#[test]
fn short_forms_work_in_arguments_flags_and_moves() {
    let answer = bouton("solve nim 1e18 10**18 1_000 3E+00 --moves 1e1 --work 10**9 --json").json();
    assert_eq!(answer["heaps"], json!(["1000000000000000000", "1000000000000000000", "1000", "3"]));
    assert_eq!(bouton("solve moore 1 --set k=1e3 --json").json()["params"]["k"], "1000");
    bouton("solve fibonacci 5 --state limit=2**3").says("limit=8");
    bouton_with(&["play", "nim", "1e3"], b"1_000\n").says("You win");
    bouton("solve nim 10^18").refused(2, "`10**18`");
    bouton("solve nim 1.23457E+18").refused(2, "may have lost digits");
    bouton("solve 0.137 5").refused(2, "`octal:0.137`");
}

#[test]
fn a_doubtful_column_is_named_and_can_be_settled() {
    let table = "a,b,compiled\n3,3,1\n";
    let doubted = piped("nim", &[], table);
    assert!(doubted.code == 2 && doubted.stdout.contains("`compiled`"), "{doubted:?}");
    piped("nim", &["--columns", "a,b"], table).says("3 3: loss");
    assert!(doubted.stdout.contains("`--columns a,b`"), "{doubted:?}");
    let judges = piped("nim", &[], "3 1 2 3\n2 5 5\n");
    judges.refused(2, "2 of 2 rows");
    assert!(judges.stdout.contains("`--read \"n heaps[n]\"`"), "{judges:?}");
}

#[test]
fn a_judge_gets_one_word_for_each_test() {
    let folder = tempfile::tempdir().unwrap();
    let rules = file(&folder, "interval.game", INTERVAL);
    let tests = "3\n1 2 3\n5\n1 2 3\n7\n2 999999999 1000000000\n1999999999000000000 999999998\n";
    let ran = piped(&rules, &["--read", "tests n l r heaps[n]", "--say", "first,second"], tests);
    assert_eq!((ran.code, &*ran.stdout, &*ran.stderr), (0, "second\nfirst\nsecond\n", ""));
    let answer = piped(&rules, &["--read", "r heaps[1]", "--json"], "4 7").json();
    assert_eq!((&answer["params"]["r"], &answer["grundy"]), (&json!("4"), &json!("2")));
    piped(&rules, &["--read", "tests n"], "").refused(2, "--read: no heap is read");
    bouton("solve nim 1 + nim 1 --say yes,no").says("no\n");
}

#[test]
fn each_part_of_a_sum_has_its_own_parameters_in_a_file_too() {
    let folder = tempfile::tempdir().unwrap();
    let rules = file(&folder, "interval.game", INTERVAL);
    let row = format!("r=3 10 + {rules} r=5 13");
    let typed = bouton(&format!("solve {rules} {row} --json")).json();
    let values = |part: usize| &typed["parts"][part]["grundy"];
    assert_eq!((values(0), values(1), &typed["grundy"]), (&json!("2"), &json!("1"), &json!("3")));
    let mut read = piped("nim", &["--json"], &format!("{rules} {row}")).json();
    assert_eq!(read.as_object_mut().unwrap().remove("line"), Some(json!(1)));
    assert_eq!(read, typed);
    piped("kayles", &[], "7 + nim 1 3\n").says("kayles 7 + nim 1 3: loss\n");
}

#[test]
fn no_moves_are_listed_if_none_are_wanted() {
    for position in ["nim 3 5", "nim2 2 4 5 7", "wythoff 10 19", "kayles 7 + nim 3"] {
        let answer = bouton(&format!("solve {position} --moves 0 --json")).json();
        let fields = ["outcome", "moves", "next", "all_moves"].map(|name| answer[name].clone());
        assert_eq!(fields, [json!("win"), json!([]), json!(null), json!(false)], "{position}");
    }
    assert_eq!(bouton("solve nim 3 3 --moves 0 --json").json()["all_moves"], true);
}
