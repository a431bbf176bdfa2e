//! Text with two readings is refused by every command, and plain text by none.

use std::path::Path;

use bouton::Game;
use serde_json::Value;

use crate::released::change;
use crate::support::{bouton, bouton_with, file};

#[test]
fn every_command_refuses_doubtful_rules() {
    let folder = tempfile::tempdir().unwrap();
    let game = file(&folder, "idle.game", "heaps any\nmove any x: x - x in {1, 3}\n");
    let rows = file(&folder, "rows.txt", "1\n2\n");
    for command in [
        format!("solve {game} 3"),
        format!("solve nim 3 + {game} 4"),
        format!("solve {game} --file {rows}"),
        format!("table {game} --heaps 1 --max 2"),
        format!("prove {game} --heaps 1 True"),
        format!("discover {game} --heaps 1"),
        format!("quotient {game}"),
        format!("games {game}"),
        format!("play {game} 3"),
    ] {
        let ran = bouton(&command);
        ran.refused(2, "never applies");
        ran.refused(2, "--upgrade");
        assert_eq!(ran.stdout, "", "{command}");
    }
    let ran = bouton_with(&["solve", "nim", "--file", "-"], format!("3 + {game} 4").as_bytes());
    assert!(ran.code == 2 && ran.stdout.contains("never applies"), "{ran:?}");
    bouton("discover nim --heaps 2 --given a<=10^9").refused(2, "`10**9`");
}

/// The text after the `replacement` of a refusal in JSON.
fn applied(replacement: &Value, text: &str) -> String {
    let [line, column, length] = ["line", "column", "length"]
        .map(|it| replacement[it].to_string().parse::<usize>().unwrap());
    let mut lines: Vec<String> = text.split('\n').map(String::from).collect();
    lines[line - 1]
        .replace_range(column - 1..column - 1 + length, replacement["text"].as_str().unwrap());
    lines.join("\n")
}

/// Each line of the file is a run of the first release. `GAME` stands for a file with its `rules`.
#[test]
fn replacements_give_the_answers_of_the_first_release() {
    let folder = tempfile::tempdir().unwrap();
    for line in include_str!("released/0.1.0-doubtful.jsonl").lines() {
        let run: Value = serde_json::from_str(line).unwrap();
        let mut words: Vec<String> = serde_json::from_value(run["arguments"].clone()).unwrap();
        words.push("--json".into());
        let mut rules = run["rules"].as_str().map(String::from);
        let mut refusals = 0;
        let ran = loop {
            if let Some(rules) = &rules {
                words[1] = file(&folder, "step.game", rules);
            }
            let ran = bouton_with(&Vec::from_iter(words.iter().map(String::as_str)), b"");
            if ran.code != 2 {
                break ran;
            }
            refusals += 1;
            assert!(refusals < 10, "{line}");
            let replacement = &ran.json()["replacement"];
            let source = replacement["in"].as_str().unwrap();
            let text = match words.iter().position(|word| word == source) {
                Some(1) => rules.as_mut().unwrap(),
                Some(flag) => &mut words[flag + 1],
                None => &mut words[4],
            };
            *text = applied(replacement, text);
        };
        let lines = change(&run["lines"], &ran.json_lines().into());
        assert_eq!((lines, &run["code"], refusals > 0), (None, &ran.code.into(), true), "{line}");
        if let Some(old) = run["rules"].as_str() {
            let upgraded = bouton(&format!("games {} --upgrade", file(&folder, "old.game", old)));
            assert_eq!(Some(upgraded.stdout), rules);
        }
    }
}

#[test]
fn a_start_that_the_question_would_override_is_refused() {
    for command in [
        "prove fibonacci --heaps 1 limit<zeck_low(n) --state limit=4",
        "prove fibonacci --heaps 1 n==0 --given limit>100 --state limit=4",
        "discover fibonacci --heaps 1 --given limit>2 --state limit=4",
        "prove nim2 --heaps 1 a==0 --given theirs(special)==0 --token special=1,0",
    ] {
        bouton(command).refused(2, "speaks of all its values");
    }
    bouton("prove nim2 --heaps 2 a==b --token special=0,0").says("Proved");
    bouton("table fibonacci --heaps 1 --max 3 --sum limit --state limit=4").says("4");
    bouton("table fibonacci --heaps 1 --max 9 --given limit>2").refused(2, "only as it starts");
}

#[test]
fn rules_that_only_grow_get_no_advice_to_raise_a_limit() {
    let folder = tempfile::tempdir().unwrap();
    let game = file(&folder, "grows.game", "heaps any\nmove any x: (x' - x in {1, 3})\n");
    let ran = bouton(&format!("solve {game} 5 --work 1e7"));
    ran.refused(3, "no higher limit helps");
    assert!(!ran.stderr.contains("raise"), "{ran:?}");
}

/// The manual, the examples and the page's lessons, without the section that shows what is refused.
fn texts_for_readers() -> Vec<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folders = ["docs", "examples"].map(|it| std::fs::read_dir(root.join(it)).unwrap());
    let pages = folders.into_iter().flatten().map(|entry| entry.unwrap().path());
    let others =
        ["README.md", "crates/command/web/assets/lessons.js", "crates/command/web/index.html"];
    let paths = pages.filter(|it| it.is_file()).chain(others.map(|it| root.join(it)));
    let texts = paths.map(|path| std::fs::read_to_string(path).unwrap());
    let plain = |text: String| {
        let sections = text.split("\n## ").filter(|it| !it.starts_with("Text with two readings"));
        sections.collect::<String>().replace("\\|", "|").replace("\\n", "\n").replace("\\\"", "\"")
    };
    texts.map(plain).collect()
}

#[test]
fn nothing_that_readers_are_shown_is_refused_for_two_readings() {
    let declared = "param k = 3\nparam l = 1\nparam r = 2\nstate limit = 1\ntoken special each";
    let headings = ["heaps row", "heaps any", "heaps n", "heaps a, b, c"];
    let nim = Game::from_rules(&format!("heaps any\n{declared}\nmove any x: x' < x")).unwrap();
    let (mut statements, mut formulas) = (0, 0);
    for text in texts_for_readers() {
        let quoted = |mark| text.lines().flat_map(move |line| line.split(mark));
        for piece in quoted('`').chain(quoted('"')).map(|it| it.trim_start_matches([' ', '.'])) {
            let as_statement = headings.map(|it| format!("{it}\n{declared}\nmove False\n{piece}"));
            let as_move = format!("heaps any\n{declared}\nmove any x, y: {piece}");
            let rules = as_statement.into_iter().chain(piece.contains("x'").then_some(as_move));
            let mut results: Vec<_> = rules.map(|it| Game::from_rules(&it).map(drop)).collect();
            statements += usize::from(piece.contains('\'') && results.iter().any(Result::is_ok));
            if piece.contains(['=', '<', '>']) {
                results.push(bouton::proof::Statement::new(&nim, 6, piece).map(drop));
                formulas += usize::from(results.last().unwrap().is_ok());
            }
            for error in results.into_iter().filter_map(Result::err) {
                assert_eq!(error.replacement(), None, "{piece}: {error}");
            }
        }
    }
    assert!(statements > 15 && formulas > 30, "{statements} {formulas}");
}
