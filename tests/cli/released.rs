//! Scripts that read the JSON of a release keep working.
//!
//! Each line of `released/VERSION*.jsonl` is a run of that version: its exit code, and its JSON
//! `lines`, its `text` if that is data, or neither if it printed for people. Add files, but never
//! change one. The examples in Rust and Python beside them run with the doc tests and with pytest.

use serde_json::Value;

use crate::support::bouton_with;

/// These are for people, or measure the effort, so only their type is promised.
const FREE_FIELDS: [&str; 9] = [
    "method",
    "explanation",
    "remark",
    "reason",
    "error",
    "states",
    "checked_total",
    "checked_sizes",
    "checked_positions",
];

/// The path of the first field of `old` that `new` lacks or has changed.
pub fn change(old: &Value, new: &Value) -> Option<String> {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => old.iter().find_map(|(name, old)| {
            let Some(new) = new.get(name) else { return Some(format!(".{name} is missing")) };
            let same_type = std::mem::discriminant(old) == std::mem::discriminant(new);
            match FREE_FIELDS.contains(&name.as_str()) && (same_type || old.is_null()) {
                true => None,
                false => change(old, new).map(|path| format!(".{name}{path}")),
            }
        }),
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => (0..old.len())
            .find_map(|at| change(&old[at], &new[at]).map(|path| format!("[{at}]{path}"))),
        _ => (old != new).then(|| format!(" was {old} and is {new}")),
    }
}

fn replay(runs: &str) {
    let changes = runs.lines().filter_map(|line| {
        let run: Value = serde_json::from_str(line).unwrap();
        let words = run["arguments"].as_array().unwrap().iter();
        let arguments: Vec<&str> = words.map(|word| word.as_str().unwrap()).collect();
        let ran = bouton_with(&arguments, run["input"].as_str().unwrap().as_bytes());
        let changed = change(&run["code"], &ran.code.into())
            .or_else(|| change(run.get("lines")?, &ran.json_lines().into()))
            .or_else(|| change(run.get("text")?, &ran.stdout.as_str().into()));
        changed.map(|path| format!("{}: {path}", arguments.join(" ")))
    });
    assert_eq!(changes.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn every_released_field_keeps_its_value() {
    replay(include_str!("released/0.1.0.jsonl"));
}

#[test]
fn the_transcripts_of_the_released_manual_keep_their_results() {
    replay(include_str!("released/0.1.0-manual.jsonl"));
}

#[test]
fn a_lost_or_changed_field_is_noticed_and_a_new_one_is_not() {
    let change = |new: &str| {
        change(&r#"{"next":["1"],"method":"a"}"#.parse().unwrap(), &new.parse().unwrap())
    };
    assert_eq!(change(r#"{"next":["1"],"method":"b","more":1}"#), None);
    assert_eq!(change(r#"{"next":[1],"method":"a"}"#).unwrap(), r#".next[0] was "1" and is 1"#);
    assert_eq!(change(r#"{"next":["1"]}"#).unwrap(), ".method is missing");
    assert!(change(r#"{"next":["1"],"method":null}"#).is_some());
}
