mod contests;
mod files;
mod mutations;

use super::{Entry, Row, Rows, heaps, integer, number};
use bouton_rules::Position;
use bouton_rules::testing::game;

fn with_settings(position: &Position) -> String {
    let game = position.game();
    let settings = game.params().into_iter().chain(game.starts());
    settings.map(|(name, value)| format!("{name}={value} ")).collect::<String>()
        + &position.to_string()
}

/// The rows without the headings, as in "3 5 / error: …".
fn summary(rows: impl Iterator<Item = std::io::Result<Row>>) -> String {
    let describe = |row: Row| {
        Some(match row.entry {
            Entry::Position(position) => with_settings(&position),
            Entry::Sum(parts) => {
                let part = |it: &Position| format!("{} {}", it.game().name(), with_settings(it));
                parts.iter().map(part).collect::<Vec<_>>().join(" + ")
            }
            Entry::Note(_) => return None,
            Entry::Bad(error) => format!("error: {}", error.message()),
        })
    };
    rows.filter_map(|row| describe(row.unwrap())).collect::<Vec<_>>().join(" / ")
}

/// Input whose writer pauses after each piece.
struct Pausing<'a>(std::vec::IntoIter<Option<&'a [u8]>>);

impl<'a> Pausing<'a> {
    fn between(pieces: impl Iterator<Item = &'a [u8]>) -> Self {
        Self(Vec::from_iter(pieces.flat_map(|piece| [Some(piece), None])).into_iter())
    }
}

impl std::io::Read for Pausing<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.next().unwrap_or(Some(b"")).ok_or(std::io::ErrorKind::TimedOut)?.read(buffer)
    }
}

/// Each row as "line: heaps", "line: note" or "line: error".
fn read(name: &str, bytes: &[u8]) -> Vec<String> {
    let describe = |row: Row| match row.entry {
        Entry::Position(position) => format!("{}: {position}", row.line),
        Entry::Note(_) => format!("{}: note", row.line),
        Entry::Bad(_) | Entry::Sum(_) => format!("{}: error", row.line),
    };
    Rows::new(bytes, &game(name)).map(|row| describe(row.unwrap())).collect()
}

#[test]
fn every_way_to_write_a_row_reads_alike() {
    for line in [
        "3 15 800",
        "3,15,800",
        "3;15;800",
        "3\t15\t800",
        " 3 ,  15 , 800 ",
        "[3, 15, 800],",
        "(3 15 800)",
        "\"3\",\"15\",\"800\"",
        "\"3 15 800\"",
        "'3', '15', '800'",
        "3,15,800,,",
        "3.0,15.0,800.00",
        "| 3 | 15 | 800 |",
        "3\u{a0}15 800",
        "+3 15 800",
        "“3” “15” “800”",
        "003,015,800",
        "3.0E+00 1.5e1 8.000000000000000000e+02",
    ] {
        assert_eq!(heaps(line, None).unwrap(), [3.into(), 15.into(), 800.into()], "{line}");
    }
}

#[test]
fn what_is_ambiguous_or_wrong_is_refused() {
    for (line, reason) in [
        ("1,000 2,000", "one number or two"),
        ("1,000", "one number or two"),
        ("1,200 2,300", "one number or two"),
        ("1,200, 2,300", "one number or two"),
        ("\"1,200\",\"3\"", "one number or two"),
        ("\"1,200\"", "one number or two"),
        ("1,5;2", "one number or two"),
        ("1 200;3", "one number or two"),
        ("1 000", "one number or two"),
        ("1\u{202f}200", "one number or two"),
        ("1'200", "one number or two"),
        ("1.000", "thousands or a decimal"),
        ("3 -5", "negative"),
        ("3 2.5", "not a whole number"),
        ("1E+18", "scientific"),
        ("1.2E+03", "scientific"),
        ("3 five", "not a number"),
        ("3,,5", "empty"),
        ("3\t\t5", "empty"),
        ("| 3 | | 5 |", "empty"),
        ("1,000,000", "one number or several"),
        ("1 000 000", "one number or several"),
        ("1,000.00", "one number or two"),
        ("\"3;5\",7", "one number or two"),
        (",3,5", "empty"),
        ("(1, 2) (3, 4)", "brackets"),
        ("3 (5)", "brackets"),
        ("1000000000000000000.0", "not a whole number"),
    ] {
        assert!(heaps(line, None).unwrap_err().message().contains(reason), "{line}");
    }
}

#[test]
fn encodings_and_line_ends_do_not_matter() {
    let text = "Pozycje, grudzień\n\n# a comment\n3 5 # another\n,,\n1 2";
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
    };
    for end in ["\n", "\r\n", "\r"] {
        let text = text.replace('\n', end);
        let marked = format!("\u{feff}{text}");
        let stray = text.chars().map(|c| u8::try_from(c).unwrap_or(0xf1)).collect();
        let [little, big] = [u16::to_le_bytes, u16::to_be_bytes].map(|order| utf16(&marked, order));
        let unmarked = Rows::new(&little[2..], &game("nim")).next().unwrap().unwrap_err();
        assert!(unmarked.to_string().contains("UTF-8"));
        for bytes in [little, big, stray, marked.into_bytes(), text.into_bytes()] {
            assert_eq!(read("nim", &bytes), ["1: note", "4: 3 5", "6: 1 2"]);
            let by_bytes = Rows::new(Pausing::between(bytes.chunks(1)), &game("nim"));
            assert_eq!(summary(by_bytes.filter(Result::is_ok)), "3 5 / 1 2");
        }
    }
}

#[test]
fn a_damaged_first_row_is_not_taken_for_a_heading() {
    for first in [
        "3 x 5",
        "x 3 5",
        "l 2",
        "3x",
        "-3",
        "2.5",
        "abc,3",
        "#N/A,3",
        "1E+05",
        "NA,NA",
        "Position 1: 3 5",
        "[]",
    ] {
        assert_eq!(
            read("nim", format!("{first}\n1 2").as_bytes()),
            ["1: error", "2: 1 2"],
            "{first}"
        );
    }
    for first in [
        "a,b",
        "heap1 heap2",
        "Heap 1,Heap 2",
        "Nim positions 2024",
        "sep=;",
        "Exported 2026-01-05",
    ] {
        assert_eq!(
            read("nim", format!("{first}\n1 2\nend").as_bytes()),
            ["1: note", "2: 1 2", "3: error"],
            "{first}"
        );
    }
}

#[test]
fn a_header_says_which_columns_are_heaps() {
    for (name, file) in [
        ("nim", "id,a,b\n7,3,5"),
        ("nim", ",a,b\n0,3,5"),
        ("nim", "a,b,grundy\n3,5,6"),
        ("nim", "a b grundy\n3 5 6"),
        ("nim", "heaps,is_p\n3 5,0"),
        ("nim", "Pile 1;score;Pile 2\n3;9;5"),
        ("wythoff", "b,a\n5,3"),
        ("staircase", "heap2,heap1\n5,3"),
        ("nim", "position\tnote\n\"3,5\"\tx"),
    ] {
        assert_eq!(read(name, file.as_bytes()), ["1: note", "2: 3 5"], "{file}");
    }
    assert_eq!(read("nim", b"id,a,b\n3,5"), ["1: note", "2: error"]);
}

#[test]
fn short_forms_of_a_number_are_exact() {
    let quintillion = "1000000000000000000";
    for (text, plain) in [
        ("1e18", quintillion),
        ("1E18", quintillion),
        ("10**18", quintillion),
        ("1_000_000_000_000_000_000", quintillion),
        ("2.5e9", "2500000000"),
        ("2*10**9", "2000000000"),
        ("1e9+7", "1000000007"),
        ("2**64-1", "18446744073709551615"),
        ("3E+00", "3"),
        ("1.20E+02", "120"),
        (" 7 ", "7"),
    ] {
        assert_eq!(number(text).unwrap().to_string(), plain);
    }
    assert_eq!((integer("-1e3"), integer("+4")), (Ok(-1000), Ok(4)));
    assert!(integer("1e39").is_err() && integer("-2**4+1").is_err());
}

#[test]
fn a_number_that_may_not_be_what_it_seems_is_refused() {
    for (text, reason) in [
        ("10^18", "`10**18`"),
        ("1,000,000", "`1_000_000`"),
        ("1.23457E+18", "scientific"),
        ("1.23457e18", "scientific"),
        ("1.0E18", "scientific"),
        ("1e+18", "scientific"),
        ("25e-1", "scientific"),
        ("1.25e1", "scientific"),
        ("１２", "`12`"),
        ("1\u{fffd}200", "UTF-8"),
        ("3_5", "not a number"),
        ("2**3-9", "negative"),
        ("2**3**4", "not a number"),
        ("1e1000000", "digits"),
        ("9**99999999999999999999", "digits"),
    ] {
        assert!(number(text).unwrap_err().to_string().contains(reason), "{text}");
    }
}

#[test]
fn heaps_that_could_be_one_number_are_refused_with_both_spellings() {
    for (text, one, several) in [
        ("1,234,568", "1_234_568", "1, 234, 568"),
        ("1,234.00", "1_234", "1, 234"),
        ("1 234 568", "1_234_568", "[1 234 568]"),
        ("1,234,000", "1_234_000", "1,234,0"),
        ("100 000", "100_000", "100 0"),
        ("5  1  050  7", "1_050", "1 50"),
    ] {
        let error = heaps(text, None).unwrap_err();
        let offered = Vec::from_iter(error.help().unwrap().split('`').skip(1).step_by(2));
        assert_eq!(offered, [one, several]);
        assert_eq!(heaps(one, None).unwrap().len(), 1);
        assert_eq!(heaps(several, None).unwrap().len(), one.split('_').count());
    }
    let beside_another = heaps("1,234,568  5", None).unwrap_err();
    assert_eq!(beside_another.message(), "`1,234,568` could be one number or several");
    let help = "write `1_234_568` for one number, or `1, 234, 568` for 3";
    assert_eq!(beside_another.help(), Some(help));
    assert_eq!(heaps("1, 234, 568  5", None).unwrap().len(), 4);
    for text in ["100 200 300", "1  234", "[100,200]", "1, 234", "3,5,800", "1234,567", "003,015"] {
        assert!(heaps(text, None).is_ok(), "{text}");
    }
    assert!(heaps("1,234", Some(2)).is_ok() && heaps("1,234", Some(1)).is_err());
}

#[test]
fn a_writer_that_waits_gets_a_reply_to_each_row() {
    let (thousands, judges) = ("error: `1,234` could be one number or several", "judge's input");
    for (rows, replies) in [
        (&["5\n", "1,234\n", "3,5\n", "1,234\n"][..], &["5", thousands, "3 5", "1 234", ""][..]),
        (&["1 1\n", "1 2\n", "1 3\n", "2 1\n"], &["1 1", "1 2", "1 3", "2 1", ""]),
        (&["1\n", "3\n1 2 3\n"], &["1", "3 / 1 2 3", judges]),
        (&["a,note,b\n3,\"x\n", "y\",5\n"], &["", "3 5", ""]),
    ] {
        let mut read =
            Rows::new(Pausing::between(rows.iter().map(|it| it.as_bytes())), &game("nim"));
        for reply in replies {
            let before_pause = summary(read.by_ref().take_while(Result::is_ok));
            assert!(before_pause.ends_with(reply), "{rows:?}: {before_pause}");
            assert_eq!(before_pause.is_empty(), reply.is_empty(), "{rows:?}: {before_pause}");
        }
    }
}
