//! The command among pipes, redirections and links, and the scripts in the docs.

use std::fs;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use crate::support::{BOUTON, file};

/// Runs a script in the folder, with `bouton` on the PATH.
fn bash(folder: impl AsRef<Path>, script: &str) -> Output {
    let (folder, programs) = (folder.as_ref(), Path::new(BOUTON).parent().unwrap());
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let mut command = Command::new("bash");
    command.args(["-c", script]).current_dir(folder).env("PATH", path).env("HOME", folder);
    command.env("SLURM_ARRAY_TASK_ID", "0").output().unwrap()
}

#[track_caller]
fn printed(folder: impl AsRef<Path>, script: &str) -> String {
    let output = bash(folder, &format!("set -e\n{script}"));
    assert!(output.status.success(), "{script}\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The `sh` block of a page that holds this text.
fn script(page: &str, text: &str) -> String {
    let page = fs::read_to_string(format!("docs/{page}.md")).unwrap();
    let mut blocks = page.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    blocks.find(|block| block.contains(text)).expect(text).into()
}

#[test]
fn a_verdict_keeps_its_code_and_its_file_when_the_reader_has_left() {
    let folder = tempfile::tempdir().unwrap();
    file(&folder, "rows", "3 x\n");
    for (line, code) in [
        ("prove nim --heaps 2 a<b --mona claim.mona", 1),
        ("prove nim --heaps 2 a<b --mona /dev/stdout", 1),
        ("discover officers --heaps 1 --max 50", 3),
        ("solve nim --file rows", 2),
        ("table nim --heaps 2 --max 3", 0),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(BOUTON);
        command.args(line.split(' ')).current_dir(&folder).stdout(writer).stderr(Stdio::null());
        assert_eq!(command.status().unwrap().code(), Some(code), "{line}");
    }
    assert!(folder.path().join("claim.mona").is_file());
}

#[test]
fn files_are_written_through_descriptors_and_links() {
    let folder = tempfile::tempdir().unwrap();
    let prove = "bouton prove nim --heaps 1 'a == 0' --mona";
    let (verdict, proof) =
        (printed(&folder, &format!("{prove} plain")), printed(&folder, "cat plain"));
    for (writing, expected) in [
        ("/dev/stdout >> log", format!("old\n{verdict}{proof}")),
        ("/dev/stdout > log", format!("{verdict}{proof}")),
        ("/dev/fd/3 3>> log > /dev/null", format!("old\n{proof}")),
        ("link > /dev/null; test -L link", proof.clone()),
    ] {
        let script = format!("echo old > log; ln -sf log link; {prove} {writing}; cat log");
        assert_eq!(printed(&folder, &script), expected, "{writing}");
    }
    let dangling = format!("ln -s new far; {prove} far > /dev/null; test -L far; cat new");
    assert_eq!(printed(&folder, &dangling), proof);
}

#[test]
fn the_survey_goes_on_where_it_stopped_and_keeps_one_line_a_game() {
    let folder = tempfile::tempdir().unwrap();
    let few_games = script("surveys", "seq 1023").replace("1023", "3");
    assert_eq!(printed(&folder, &(few_games + "tail -1 games.txt")), "subtract:1,2\n");
    let (survey, again) = (script("surveys", "max_by"), script("surveys", "--resume-failed"));
    // With so little work allowed, the last game stays unknown.
    printed(&folder, "echo octal:0.77 >> games.txt");
    bash(&folder, &survey.replace("--threads 1", "--work 1e5"));
    assert_eq!(printed(&folder, "jq -r .status survey.jsonl | grep -c unknown"), "1\n");
    printed(&folder, &again);
    assert_eq!(printed(&folder, "jq -r .status results.jsonl"), "proved\n".repeat(4));
}

#[test]
fn a_slurm_task_publishes_its_part_only_if_it_is_whole() {
    let (folder, task) = (tempfile::tempdir().unwrap(), script("surveys", "SBATCH"));
    let part = folder.path().join("part-0.jsonl");
    file(&folder, "games.txt", "subtract:1\nsubtract:x\nsubtract:2\n");
    assert!(!bash(&folder, &task).status.success() && !part.exists());
    file(&folder, "games.txt", "subtract:1\nofficers\n");
    printed(&folder, &task.replace("--memory 2G", "--max 50"));
    assert_eq!(printed(&folder, "jq -r .status part-0.jsonl"), "proved\nunknown\n");
}

#[test]
fn the_scripts_in_the_manual_run() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(printed(".", &script("formats", "--say")), "first\nsecond\n");
    assert_eq!(printed(&folder, &script("solving", "--against")).matches("stopped").count(), 3);
    printed(&folder, &script("commands", "completions"));
    assert!(printed(&folder, "cat .local/share/man/man1/bouton.1").contains(".TH"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_game_without_end_stays_within_the_memory_limit() {
    let folder = tempfile::tempdir().unwrap();
    file(&folder, "up.game", "heaps a\nmove (a' == a + 1)");
    let peak = |line: &str| {
        let script =
            format!("command time -qf %M -o peak bouton solve {line} >&2 || true; cat peak");
        printed(&folder, &script).trim().parse::<u64>().unwrap()
    };
    let (idle, full) = (peak("up.game 1 --memory 64K"), peak("up.game 1 --memory 24M"));
    // The peak also counts pages of the program, and the longer run reads about 1 MiB more of them.
    assert!((12 << 10..=26 << 10).contains(&(full - idle)), "{idle} KiB, then {full} KiB");
}

#[cfg(target_os = "linux")]
#[test]
fn progress_on_a_dumb_terminal_has_no_escape_codes() {
    let folder = tempfile::tempdir().unwrap();
    // `script` gives it a terminal, and the work lasts until it is cut off.
    let work = "timeout --foreground 3 bouton solve officers 2e9 --work unlimited --threads 1";
    let shown = printed(&folder, &format!("TERM=dumb script -qc '{work}' /dev/null < /dev/null"));
    assert!(shown.contains(": ") && !shown.contains('\x1b'), "{shown:?}");
}
