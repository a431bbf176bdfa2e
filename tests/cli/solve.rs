use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::{BOUTON, bouton, bouton_with, file};

#[track_caller]
fn has(line: &str, fields: Value) {
    let answer = bouton(&format!("solve {line} --json")).json();
    for (name, value) in fields.as_object().unwrap() {
        assert_eq!(answer.get(name), Some(value), "{name} of {line}");
    }
}

#[test]
fn json_has_the_promised_fields() {
    has(
        "nim 3 0 5",
        json!({"game": "nim", "outcome": "win", "next": ["3", "0", "3"], "spend": null,
            "grundy": "6", "basis": "theorem"}),
    );
    has("nim 1 2 3", json!({"outcome": "loss", "next": null, "grundy": "0"}));
    has("nim 1 1 --misere", json!({"outcome": "win", "grundy": null, "misere_grundy": "1"}));
    has("nim 0 --misere", json!({"outcome": "win", "next": null}));
    has(
        "nim2 4 0 7",
        json!({"next": ["0", "0", "0"], "spend": "special", "next_tokens": {"special": "1,0"},
            "grundy": null}),
    );
    has("nim2 3 5 --token special=0,0", json!({"grundy": "6"}));
    has("nim2 2 4 5 9", json!({"outcome": "loss", "basis": "search"}));
    has("nim3 0 1 3", json!({"next": ["0", "1", "2"], "grundy": "1"}));
    has("fibonacci 20", json!({"next": ["18"], "next_state": {"limit": "4"}}));
    has("fibonacci 18 --state limit=4", json!({"outcome": "loss"}));
    has("moore 1 1 1 --set k=3", json!({"next": ["0", "0", "0"], "params": {"k": "3"}}));
    has("wythoff 10 19", json!({"grundy": "23", "basis": "theorem"}));
    has("kayles 7 + nim 3 4 + wythoff 2 5", json!({"grundy": "1", "outcome": "win"}));
    has("grundy 0 3 1", json!({"next": ["0", "1", "2", "1"]}));
}

#[test]
fn the_largest_heap_of_nim2_may_be_huge() {
    has(
        &format!("nim2 2 4 5 1{:0300}", 0),
        json!({"outcome": "win", "next": ["2", "4", "5", "9"]}),
    );
}

#[test]
fn bad_input_names_its_cause() {
    for (line, message) in [
        ("nmi2 1 2", "did you mean `nim2`?"),
        ("nim", "the heaps are missing"),
        ("nim 3 -5", "`-5` is negative"),
        ("nim 2.5", "not a whole number"),
        ("nim 1,000 2,000", "one number or two"),
        ("nim3 4 7 4", "heaps 1 and 3 are both 4"),
        ("wythoff 1 2 3", "has 2 heaps"),
        ("nim2 1 --token special=2,0", "only 1 use"),
        ("nim2 1 --token special=1", "takes two numbers"),
        ("nim 1 --set k=1", "no parameter `k`"),
        ("subtract:0,1 5", "from 1 up"),
        ("octal:1.7 5", "must begin with"),
        ("missing.game 5", "cannot read missing.game"),
        ("nim2 1 2 + nim 3", "no Grundy value"),
        ("nim 1 + nim 3 --misere", "a sum takes no"),
        ("nim 1 +", "must follow"),
    ] {
        bouton(&format!("solve {line}")).refused(2, message);
    }
}

#[test]
fn a_position_beyond_a_limit_is_refused_with_the_way_out() {
    bouton("solve nim2 990 1004 1016 1023 --memory 1M")
        .refused(3, "raise the limit with `--memory");
    bouton("solve nim2 990 1004 1016 1023 --work 1e6").refused(3, "raise the limit with `--work");
}

#[test]
fn errors_in_rules_show_the_line() {
    let folder = tempfile::tempdir().unwrap();
    let rules = file(&folder, "slip.game", "heaps any\r\nmove any x: x' = 0\r\n");
    bouton_with(&["solve", &rules, "3"], b"")
        .refused(2, "slip.game:2:16\n  |\n2 | move any x: x' = 0\n  |                ^\n");
    let rules = file(&folder, "loop.game", "heaps a, b\nmove a' == b and b' == a");
    bouton_with(&["solve", &rules, "3", "4"], b"").refused(2, "the rules loop");
}

#[test]
fn a_printed_game_is_a_rule_file() {
    let folder = tempfile::tempdir().unwrap();
    for (name, heaps) in
        [("nim3", "1 4 6"), ("moore:3", "1 1 1"), ("octal:.137", "9"), ("subtract:1..3,7", "20")]
    {
        let rules = file(&folder, "copy.game", bouton(&format!("games {name}")).stdout);
        let next =
            |game: &str| bouton(&format!("solve {game} {heaps} --json")).json()["outcome"].clone();
        assert_eq!(next(&rules), next(name));
    }
}

#[test]
fn every_row_of_a_file_gets_an_answer_or_an_error_in_its_place() {
    let ran =
        bouton_with(&["solve", "nim3", "--file", "-", "--json"], b"a,b,c\n0,1,2\n\n4,4,1\n1,4,6\n");
    ran.refused(2, "1 of 3 rows");
    let rows = ran.json_lines();
    assert_eq!(rows.iter().map(|row| row["line"].as_u64().unwrap()).collect::<Vec<_>>(), [2, 4, 5]);
    assert!(
        rows[0]["outcome"] == "loss"
            && rows[1]["error"].is_string()
            && rows[2]["outcome"] == "loss"
    );

    let beyond = bouton_with(
        &["solve", "nim2", "--file", "-", "--memory", "1M"],
        b"990 1004 1016 1023\n1 1 1\n",
    );
    beyond.refused(3, "beyond a limit");
    assert!(beyond.stdout.starts_with("line 1: error") && beyond.stdout.ends_with("1 1 1: loss\n"));
}

#[test]
fn rows_are_answered_as_they_come_and_a_closed_pipe_is_no_error() {
    let mut command = Command::new(BOUTON);
    command
        .args(["solve", "nim", "--file", "-"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let (mut stdin, mut answer) = (child.stdin.take().unwrap(), String::new());
    writeln!(stdin, "2 2").unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut answer).unwrap();
    assert_eq!(answer, "2 2: loss\n");
    writeln!(stdin, "2 3").unwrap();
    drop(stdin);
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}

#[test]
fn a_sum_says_that_an_ending_stops_only_its_own_part() {
    let folder = tempfile::tempdir().unwrap();
    let goal = file(&folder, "goal.game", "heaps a\nmove a' < a\nlost if a == 1");
    let sum = format!("solve nim 2 + {goal} 3");
    bouton(&sum).says("The `lost if` of part 2 stops only that part");
    assert_eq!(bouton(&format!("{sum} --json")).json()["parts_that_end_alone"][0], 1);
    let rows = file(&folder, "rows.txt", "2 + 3\n");
    bouton(&format!("solve {goal} --file {rows}")).says("stops only its own part");
}

#[test]
fn json_counts_the_equal_parts_that_it_does_not_list() {
    let solve =
        |k: &str| bouton(&format!("solve examples/games/equal-heaps.game 2 --set k={k} --json"));
    assert_eq!(solve("4").json()["next"], serde_json::json!(["1", "1", "1", "1"]));
    let change = serde_json::json!({ "heap": 0, "to": ["1", "1"], "unlisted": "999999998" });
    assert_eq!(solve("1000000000").json()["moves"][0]["changes"][0], change);
}
