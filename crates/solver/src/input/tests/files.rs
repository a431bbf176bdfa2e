use super::summary;
use crate::input::{Entry, Rows};
use bouton_rules::Game;
use bouton_rules::testing::game;

/// ` / ` ends a line.
fn read(game: &Game, file: &str, columns: &str) -> String {
    let file = file.replace(" / ", "\n");
    let rows = Rows::new(file.as_bytes(), game);
    match columns {
        "" => summary(rows),
        _ => summary(rows.with_columns(&columns.split(',').collect::<Vec<_>>()).unwrap()),
    }
}

#[test]
fn tables_from_other_programs_give_their_heaps() {
    let nim = game("nim");
    for file in [
        "| id | a | b | / |---|---|---| / | 1 | 3 | 5 |",
        "+---+---+---+ / | # | a | b | / +---+---+---+ / | 1 | 3 | 5 | / +---+---+---+",
        "#,a,b / 1,3,5",
        "Case #,Heap #1,Heap #2 / 1,3,5",
        "\"a\" \"b\" / \"1\" 3 5",
        "\"\",\"a\",\"b\" / \"1\",3,5",
        "\"note\"\t\"who\"\t\"a\"\t\"b\" / \"1\"\t\t\"x\"\t3\t5",
        ",0,1 / 1,3,5",
        "\t0\t1 / 1\t3\t5",
        "   a  b / 0  3  5",
        "  x y / 1 3 5",
        "...1,a,b / 1,3,5",
        "3,5, #first",
        "n_heaps,a,b / 2,3,5",
        "Game ID;red;green / 7;3;5",
        "id left right / 1 3 5",
        "id Heap 1 Heap 2 x / # skipped / a b / 3 5",
        "a,b,compiled / 3,5,yes",
        "a,b,c,Remarks / 3,5,,easy",
        "a,b,Uwagi / 3,5,łatwe",
        "a,note,b / 3,\"see #1\",5",
        "a,note,b / 3,see #1 at http://example.org,5",
        "a, note, b / 3, \"x, y; z\", 5 # a comment",
        "a,\"x;y\",b / 3,text,5",
        "a,note,b / 3,\"one / 1,2,3 / # \"\"two\"\"\",5",
        "\"Heap / 1\",\"Heap / 2\",id / 3,5,1",
        "a,b,note / 3,5",
        "a,b,note / 3,5,3/\"x #\"y/\"",
        "id,a,b / number,stones,stones / 1,3,5",
        "name a b / Ann 3 5",
        "\"id,a,b\" / \"1,3,5\"",
        "a,b / (3, 5)",
        "a,b / 3 5",
        "a,c / 3,5",
        "first heap,last heap / 3,5",
        "#A/B / 3,5 # a,\"b / # c\"",
        "heaps / 3,5",
        "Positions, December, week one / 3,5",
        "Lost heaps / 3 5",
        "#\tsome positions / #TODO more / #1,2 / 3 5#first",
    ] {
        assert_eq!(read(&nim, file, ""), "3 5", "{file}");
    }
    let cases = Game::from_rules("heaps a, A\nmove any x: x' < x").unwrap();
    assert_eq!(read(&cases, "a,A / 3,5", ""), "3 5");
    assert_eq!(read(&cases, "A,id,a / 5,1,3", ""), "3 5");
    let ordered = game("heaps a, b; move a' < a");
    for header in
        ["heap_b,heap_a", "Pile B,Pile A", "h2,h1", "right,left", "second heap,first heap"]
    {
        assert_eq!(read(&ordered, &format!("{header} / 5,3"), ""), "3 5", "{header}");
    }
}

#[test]
fn a_row_that_could_be_misread_gets_an_error_that_names_the_cause() {
    let nim = game("nim");
    for (file, cause) in [
        ("3,3,#SPILL!", "`#SPILL!` is not a number"),
        ("#NV;3;3", "`#NV` is not a number"),
        ("3;#WERT!;3", "`#WERT!`"),
        ("3\t#¡VALOR!", "`#¡VALOR!`"),
        ("3,####", "`####`"),
        ("a,b,c / 3,3,#missing", "`#missing`"),
        ("3,3,#5", "`#5`"),
        ("#Error,3", "`#Error`"),
        ("#Num!;3", "`#Num!`"),
        ("name,a,b / All,10,12", "`All`"),
        ("3\t\t5", "empty"),
        ("name,a,b / Total,10,12", "`Total`"),
        ("a,b,note / 10,12,Grand total:", "`Grand total:`"),
        ("heap / 1,234", "2 cells, but the header `heap` has 1"),
        ("heap / about 1200", "`about` is not a number"),
        ("heap / inf", "`inf` is not a number"),
        ("heap / 1 234", "one number or two"),
        ("id;heap / 1;1,234", "one number or two"),
        ("a;b;c / 1,234;;", "`1,234` could be one number or two"),
        ("a,b,compiled / 3,3,1", "column `compiled` may or may not"),
        ("n,a1,a2 / 2,3,3", "column `n` may or may not"),
        ("heap1,heap2,winning heap / 3,5,2", "column `winning heap`"),
        ("a,b / 1,3,3", "3 cells, but the header `a,b` has 2"),
        ("red,green / 1,3,3", "3 cells"),
        ("a b / 1 3 3", "3 cells"),
        ("\"a\", \"b\" / \"1\", \"3\", \"3\"", "3 cells"),
        ("a,b,c / 3,3", "2 cells"),
        ("id,value / 1,3", "no column"),
        ("id,a,b / 1,3,x", "column `b`: `x` is not a number"),
        ("3,\"see / 1 2 / \",3", "not a number"),
        ("\"3 / 5\"", "one number or two"),
        ("\"3 #1\",5", "`#1` is not a number"),
    ] {
        let read = read(&nim, file, "");
        assert!(read.starts_with("error") && read.contains(cause), "{file}: {read}");
        assert!(!read.contains(" / "), "{file}: {read}");
    }
}

#[test]
fn columns_settle_it() {
    let nim = game("nim");
    for (file, columns, expected) in [
        ("a,b,compiled / 3,5,1", "a,b", "3 5"),
        ("a,b,compiled / 3,5,1", "B,Compiled", "5 1"),
        ("id,value / 1,3", "value", "3"),
        ("a,b / 1,3,5", "2,3", "3 5"),
        ("a,b / 3,5,1", "a,b", "error: the row has 3 cells, but the header `a,b` has 2"),
        ("a,b,_ / 3,5,1", "a,b", "3 5"),
        ("1 3 5 \"\"", "2,3,4", "3 5"),
        ("Ann 3 / Bob 5", "2", "3 / 5"),
        (",0,1 / 1,3,5", "1,0", "5 3"),
        ("   0  1 / 0  3  5", "2,3", "3 5"),
        ("  a b / 1 3 5", "b,a", "5 3"),
        (" 0  1 /  3  5", "1,2", "0 1 / 3 5"),
        ("Title / x y z / 1 3 5", "y,z", "3 5"),
        ("# id,a,b / 1,3,5", "a,b", "3 5"),
        ("a,b / 3,5", "a,c", "error: no single column is named `c`"),
        ("3,5", "a", "error: no single column is named `a`"),
    ] {
        assert_eq!(read(&nim, file, columns), expected, "{file}");
    }
    assert!(Rows::new(&b""[..], &nim).with_columns(&["a", "a"]).is_err());
}

#[test]
fn a_doubtful_row_is_an_error_unless_a_row_a_header_or_the_game_settles_it() {
    for (name, file, expected) in [
        ("nim", "100,200,300 / 7 / 3,5,8 / 100,200", "100 200 300 / 7 / 3 5 8 / 100 200"),
        ("nim", "5 100 / 1 2 3", "5 100 / 1 2 3"),
        ("nim", "100,050 / 003,015", "100 50 / 3 15"),
        ("nim", "a,b / 100,200 / 100,050", "100 200 / 100 50"),
        ("wythoff", "100,200 / 100,050", "100 200 / 100 50"),
        ("nim", "id,heaps / 1,5 100 / 2,3 5", "5 100 / 3 5"),
        ("nim", "5 100 + nim 7 / 3 5", "nim 5 100 + nim 7 / 3 5"),
        ("nim", "size / 1,234 / 12 / 1 234", "? / 12 / ?"),
        ("nim", "1,234 / 3 5", "? / 3 5"),
        ("nim", "1 234 / 3;5", "? / 3 5"),
        ("nim", "100,000 / 3,5", "? / 3 5"),
        ("nim", "a;b / 1,234", "?"),
        ("nim", "# id,a,b / 1,3,5 / 2,4,6", "? / ?"),
        ("nim", "# a,b / 3,5", "3 5"),
        ("nim", "# a grundy / 3 3", "?"),
        ("nim", "# piles, sorted / 3,4", "?"),
        ("nim", "# A win / 3 5", "3 5"),
        ("nim", "# heaps, in any order / 3 5", "3 5"),
        ("nim", "   0  1 / 0  3  5 / 1  3  5", "? / ? / ?"),
        ("nim", " 0 1 /  3 5 / 1 3 5", "0 1 / 3 5 / 1 3 5"),
        ("nim", "\"3 5 / 1 2 / \"4\" \"6\"", "? / 1 2 / 4 6"),
    ] {
        let read = read(&game(name), file, "");
        let rows = read.split(" / ").map(|row| if row.starts_with("error") { "?" } else { row });
        assert_eq!(rows.collect::<Vec<_>>().join(" / "), expected, "{file}: {read}");
    }
}

#[test]
fn rows_are_not_held_without_end() {
    let file = format!("{}3,5", "2**33000\n1,234\n".repeat(10_000));
    let rows = Rows::new(file.as_bytes(), &game("nim")).flatten();
    let is_bad = Vec::from_iter(rows.map(|row| matches!(row.entry, Entry::Bad(_))));
    assert_eq!((is_bad.len(), is_bad[1], is_bad[19_999]), (20_001, true, false));
}

#[test]
fn the_first_row_settles_whether_rows_have_names() {
    for file in [" a b /  3 5 / 10 3 5", "  a b / 1 3 5 / 3 5"] {
        let read = read(&game("nim"), file, "");
        assert!(read.starts_with("3 5 / error"), "{file}: {read}");
    }
}

#[test]
fn a_comment_that_fits_the_columns_is_noted() {
    let rows = Rows::new(&b"id,a,b\n#1,3,3\n# not this\n2,4,5"[..], &game("nim"));
    let noted = rows.flatten().filter(|row| matches!(row.entry, Entry::Note(_)));
    assert_eq!(noted.map(|row| row.line).collect::<Vec<_>>(), [1, 2]);
}

#[test]
fn a_row_after_a_cell_of_several_lines_keeps_its_number() {
    let file = "a,note,b\r\n3,\"x\r\n\r\ny\",5\r\n1,,2";
    let lines = Rows::new(file.as_bytes(), &game("nim")).map(|row| row.unwrap().line);
    assert_eq!(lines.collect::<Vec<_>>(), [1, 2, 5]);
}

#[test]
fn workbooks_and_archives_are_refused_whole() {
    for start in [&b"PK\x03\x04"[..], b"\xd0\xcf\x11\xe0", b"\x1f\x8b\x08"] {
        let bytes = [start, b"\n3 5\n"].concat();
        let rows: Vec<_> = Rows::new(&bytes[..], &game("nim")).collect();
        assert!(matches!(&rows[..], [Err(error)] if error.to_string().contains("workbook")));
    }
}

#[test]
fn rows_may_set_parameters_and_be_sums() {
    for (name, file, expected) in [
        ("moore", "k=3 1 1 / 2 2", "k=3 1 1 / k=2 2 2"),
        ("moore", "k,a,b / 3,1,1", "k=3 1 1"),
        ("fibonacci", "n,limit / 18,4", "limit=4 18"),
        ("fibonacci", "limit=4 18", "limit=4 18"),
        ("nim2", "special=1,0 3 5", "special=1,0 3 5"),
        ("moore", "Nim + Kayles / kayles 7 + nim 3 4", "kayles 7 + nim 3 4"),
        ("moore", "k=3 10 + moore k=5 12 + 1", "moore k=3 10 + moore k=5 12 + moore k=2 1"),
        ("nim", "1 / k=3 1", "1 / error: the game has no parameter `k`"),
        ("nim", "1 + nmi 2", "error: there is no game `nmi`"),
    ] {
        assert_eq!(read(&game(name), file, ""), expected, "{file}");
    }
}
