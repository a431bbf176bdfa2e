use super::summary;
use crate::input::{Cases, Entry, Layout, Rows};
use bouton_rules::Game;
use bouton_rules::testing::game;

fn interval() -> Game {
    Game::from_rules("param l = 1\nparam r = 2\nheaps any\nmove any x: l <= x - x' <= r").unwrap()
}

fn read(game: &Game, layout: &str, input: &str) -> String {
    summary(Cases::new(input.as_bytes(), Layout::new(layout, game, None).unwrap()))
}

#[test]
fn a_layout_names_the_numbers() {
    for (game, layout, input, expected) in [
        (game("nim"), "tests n heaps[n]", "2\n3\n1 2\n3 1 7\n", "1 2 3 / 7"),
        (game("nim"), "heaps[2]", "1 2 3\r\n4", "1 2 / 3 4"),
        (game("nim"), "_ b a _", "-9 1 2 9", "2 1"),
        (game("nim"), "tests heaps[1]", "0", ""),
        (game("wythoff"), "tests b a", "1 3 5", "5 3"),
        (game("moore"), "n sum[n] a k", "2 5 3 6 4", "moore k=3 5 + moore k=4 6"),
        (game("moore"), "k sum[2] n heaps[n]", "3 1 5 2 6 7", "moore k=3 5 + moore k=3 6 7"),
        (game("nim"), "n sum[n] a", "0 1 7", "error: the sum has no part / 7"),
        (game("moore"), "n heaps[n] k[n]", "2 5 6 3 4", "moore k=3 5 + moore k=4 6"),
        (game("moore"), "n (k a)[n] _[2]", "2 3 5 4 6 0 0", "moore k=3 5 + moore k=4 6"),
        (game("wythoff"), "n b[n] a[n]", "2 1 2 3 4", "wythoff 3 1 + wythoff 4 2"),
        (game("wythoff"), "n b a[n]", "2 1 3 x", "error: `x` is not a number"),
        (game("moore"), "k tests a", "3 2 5 6  9 0  4 1 7", "k=3 5 / k=3 6 / k=4 7"),
        (game("wythoff"), "b a=1e1", "3 4", "10 3 / 10 4"),
        (game("fibonacci"), "limit n", "4 18", "limit=4 18"),
        (interval(), "n l r heaps[n]", "1 2 5 9\n2 3 3 7 8", "l=2 r=5 9 / l=3 r=3 7 8"),
        (game("kayles"), "heaps[1] + moore k heaps[k]", "7 2 3 4", "kayles 7 + moore k=2 3 4"),
    ] {
        assert_eq!(read(&game, layout, input), expected, "{layout}");
    }
}

#[test]
fn lists_are_read_in_turn_or_alternately() {
    let graph = game("param u = [0]; param v = []; heaps a; move a' in v and a in u");
    for (layout, input) in [
        ("m u[m] v[m] a", "2 5 6 1 -2 7"),
        ("m (u v)[m] a", "2 5 1 6 -2 7"),
        ("m a (v, u)[m]", "2 7 1 5 -2 6"),
        ("u[2] v[2] tests a", "5 6 1 -2 1 7"),
    ] {
        let mut cases = Cases::new(input.as_bytes(), Layout::new(layout, &graph, None).unwrap());
        let Entry::Position(position) = cases.next().unwrap().unwrap().entry else {
            panic!("{layout}")
        };
        let lists = format!("{:?} {position}", position.game().lists());
        assert_eq!(lists, r#"[("u", ["5", "6"]), ("v", ["1", "-2"])] 7"#, "{layout}");
        assert!(cases.next().is_none(), "{layout}");
    }
    assert!(read(&graph, "m u[m] a", "1 x 3").contains("`u[m]`: `x` is not a number"));
}

#[test]
fn a_typed_list_has_one_reading() {
    let game = game("param s = [1]; heaps a; move a - a' in s");
    let items =
        |text| crate::input::with_param(&game, "s", text).map(|it| it.lists()[0].1.join(" "));
    for text in ["1,30,400", "[1, 30, 4e2]", "{1,30,400,}", "1 30 400"] {
        assert_eq!(items(text).unwrap(), "1 30 400");
    }
    assert_eq!([items(""), items("[]")], [Ok(String::new()), Ok(String::new())]);
    for text in ["1,000", "1,,3", "1..3", "1,3 4", "[1,3", "1.5"] {
        assert!(items(text).is_err(), "{text}");
    }
    assert!(crate::input::position(&game, "s=1, 3 10").is_err());
}

#[test]
fn input_that_does_not_fit_its_layout_gets_an_error_in_its_place() {
    for (input, expected) in [
        ("2 2 3 x 1 7", "error: `x` is not a number / 7"),
        ("2 0 1 7", "error: a position needs at least one heap / 7"),
        ("2 x 3 1 7", "error: the count `n`: `x` is not a number"),
        ("2 1 7", "7 / error: the input ends after 1 of 2 tests"),
        ("1 1 7 8", "7 / error: the input goes on after test 1, the last"),
        ("1 3 7 8", "error: the input ends where `heaps[n]` should be"),
        ("1 2 3,5", "error: `3,5` is not a number"),
        ("1 1e30 7", "error: a position takes at most 4000000 heaps, and a list as many items"),
        ("", "error: the input ends where `tests` should be"),
    ] {
        assert_eq!(read(&game("nim"), "tests n heaps[n]", input), expected, "{input}");
    }
}

#[test]
fn a_layout_that_cannot_be_meant_is_refused() {
    for (name, layout, cause) in [
        ("nim", "tests n", "no heap is read"),
        ("nim", "heaps[n] n", "read before it"),
        ("nim", "n n heaps[n]", "twice"),
        ("nim", "n tests heaps[n]", "first"),
        ("nim", "a sum[2] b", "before the heaps"),
        ("nim", "n a[n]", "one position, or a sum"),
        ("nim", "n heaps[n] z[n]", "neither"),
        ("nim", "a=1", "read some number"),
        ("nim", "a z=1", "is given a value"),
        ("nim", "n (a b)", "need a count"),
        ("moore", "n m a[n] k[m]", "one count"),
        ("moore", "n sum[n] a k[n]", "both count"),
        ("heaps a; param s = [1]; move a - a' in s", "s a", "`n s[n]`"),
        ("wythoff", "a", "`b` is not read"),
        ("wythoff", "a heaps[1]", "both"),
        ("moore", "n K heaps[n]", "write `k` to set it, or `_K`"),
        ("moore", "K heaps[K]", "write `k` to set it, or `_K`"),
        ("moore", "n m heaps[n]", "write `k` to set it, or `_m`"),
        ("nim", "t n heaps[n]", "`tests`"),
    ] {
        let error = Layout::new(layout, &game(name), None).unwrap_err();
        assert!(error.to_string().contains(cause), "{layout}: {error}");
    }
    for layout in ["id n l r heaps[n]", "_ n heaps[n]", "_L heaps[_L]"] {
        assert!(Layout::new(layout, &interval(), None).is_ok(), "{layout}");
    }
}

#[test]
fn every_row_of_a_judges_input_is_refused_with_its_layout() {
    for (name, file, layout) in [
        ("nim", "3 1 2 3\n2 5 5", Some("n heaps[n]")),
        ("nim", "2\n3 1 2 3\n2 5 5", Some("tests n heaps[n]")),
        ("nim", "2\n3\n1 2 3\n1\n5", Some("tests n heaps[n]")),
        ("nim", "3\n1 2 3", Some("n heaps[n]")),
        ("nim", "2\n3 5\n4 4", Some("tests heaps[2]")),
        ("moore", "2\n3 2\n1 2 3\n2 4\n5 10", Some("tests n k heaps[n]")),
        ("nim", "3 2\n1 2 3", None),
        ("nim", "3\n3 5\n4 4", None),
        ("nim", "3 1 2 3\n3 5 5", None),
        ("nim", "2 3 5", None),
        ("nim", "2,3,5\n2,4,6", None),
        ("nim", "2 3 5\n[2 4 6]", None),
        ("nim", "a b c\n2 3 5\n2 4 6", None),
        ("wythoff", "1 2\n1 3\n1 4", None),
    ] {
        let advised =
            Rows::new(file.as_bytes(), &game(name)).filter_map(|row| match row.unwrap().entry {
                Entry::Bad(error) => Some(Some(error.advice().unwrap().value.clone())),
                Entry::Note(_) => None,
                _ => Some(None),
            });
        let rows = file.lines().filter(|line| !line.starts_with('a')).count();
        assert_eq!(Vec::from_iter(advised), vec![layout.map(String::from); rows], "{file}");
        if let Some(layout) = layout {
            assert!(!read(&game(name), layout, file).contains("error"), "{file}");
        }
    }
}
