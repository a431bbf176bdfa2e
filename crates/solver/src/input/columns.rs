//! What the names in a header say about their columns.

use rustc_hash::FxHashMap;

use super::parts::is_setting;
use bouton_rules::Game;
use bouton_rules::number::written::is_digits;

/// Names of columns that stand beside heaps in people's tables, and in our own.
const NOT_HEAPS: &str = "|#|№|id|index|no|nr|row|case|name|label|note|notes|comment|comments|\
    remark|remarks|date|outcome|result|winner|win|won|expected|answer|grundy|misere grundy|\
    grundy value|nim sum|xor|value|is p|lost";
/// The last word of a name such as `Game ID`.
const IDENTIFIERS: [&str; 4] = ["id", "no", "nr", "index"];
const HEAP_WORDS: [&str; 4] = ["heap", "heaps", "pile", "piles"];
/// Beside a heap word, these speak of all the heaps together: `n_heaps`, `heap sum`.
const SUMMARIES: [&str; 7] = ["n", "num", "number", "count", "total", "sum", "xor"];
/// Beside a heap word, these leave it a heap: `size of heap 2`.
const SIZES: [&str; 5] = ["size", "sizes", "stones", "of", "in"];
/// Names that belong together, as `x1` and `x2` do.
const SERIES: [&[&str]; 3] = [
    &["x", "y", "z", "w"],
    &["first", "second", "third", "fourth", "fifth", "sixth", "last"],
    &["left", "middle", "right"],
];

/// As many heaps as there are letters.
const ORDERED_BY_NAME: usize = 26;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Heap,
    /// A parameter, a state or a token.
    Setting,
    /// Left out if it holds text. A number there may or may not be a heap.
    Unsure,
    Other,
}

#[derive(Default)]
pub(super) struct Columns {
    pub roles: Vec<Role>,
    /// In the game's order.
    pub heaps: Vec<usize>,
    /// Whether the names say that these are heaps, and not merely fail to rule it out.
    pub heaps_are_named: bool,
    /// Whether each other name is known to be no heap.
    pub others_are_named: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Setting,
    Beside,
    /// `heap`, `Pile 2`, `left heap`.
    Heap,
    /// `red heap`, but also `winning heap`.
    AboutHeap,
    Unknown,
}

impl Columns {
    pub fn by_names(names: &[String], game: &Game) -> Self {
        let mut kinds: Vec<Kind> = names.iter().map(|name| kind(name, game)).collect();
        for column in (1..names.len()).filter(|&column| names[column].is_empty()) {
            kinds[column] = Kind::Unknown;
        }
        let those = |wanted: &[Kind]| -> Vec<usize> {
            (0..names.len()).filter(|&column| wanted.contains(&kinds[column])).collect()
        };
        let (plain, about) = (those(&[Kind::Heap]), those(&[Kind::AboutHeap]));
        let mut unsure = those(&[Kind::Heap, Kind::AboutHeap, Kind::Unknown]);
        let own = own_names(names, game);
        let mut heaps_are_named = true;
        let heaps = if game.heap_count() == Some(own.len()) {
            unsure.clear();
            own
        } else if !plain.is_empty() && own.iter().all(|&column| kinds[column] != Kind::Heap) {
            unsure = [about, own].concat();
            in_order(plain, names, game)
        } else if own.len() < unsure.len() && unsure.iter().all(|&it| is_early_letter(&names[it])) {
            unsure.clone()
        } else if !own.is_empty() {
            if game.is_interchangeable() { sorted(own) } else { own }
        } else if about.len() > 1 {
            unsure.clear();
            in_order(about, names, game)
        } else {
            let position = names.iter().position(|name| name.eq_ignore_ascii_case("position"));
            let single = about.first().copied().or(position).map(|column| vec![column]);
            let in_series =
                |it| if game.is_interchangeable() { it } else { in_order(it, names, game) };
            let named = series(names, &unsure).map(in_series).or(single);
            unsure.retain(|&column| Some(column) != position);
            heaps_are_named = named.is_some();
            named.unwrap_or_else(|| {
                unsure.iter().copied().filter(|&c| !names[c].is_empty()).collect()
            })
        };
        let role = |&kind| if kind == Kind::Setting { Role::Setting } else { Role::Other };
        let mut roles: Vec<Role> = kinds.iter().map(role).collect();
        unsure.iter().for_each(|&column| roles[column] = Role::Unsure);
        heaps.iter().for_each(|&column| roles[column] = Role::Heap);
        let others_are_named = (roles.iter().zip(&kinds)).all(|(role, kind)| {
            *role == Role::Heap || matches!(kind, Kind::Setting | Kind::Beside)
        });
        Self { roles, heaps, heaps_are_named, others_are_named }
    }

    /// Exactly these columns are read. Those that `names` gives a setting's name are settings.
    pub fn chosen(picked: Vec<usize>, names: &[String], game: &Game) -> Self {
        let width = picked.iter().map(|column| column + 1).fold(names.len(), usize::max);
        let mut roles = vec![Role::Other; width];
        for &column in &picked {
            let sets = names.get(column).is_some_and(|name| is_setting(game, name));
            roles[column] = if sets { Role::Setting } else { Role::Heap };
        }
        let heaps = picked.into_iter().filter(|&column| roles[column] == Role::Heap).collect();
        Self { roles, heaps, heaps_are_named: true, others_are_named: true }
    }

    /// Whether a row is just its heaps, in order.
    pub fn are_all_heaps(&self) -> bool {
        self.heaps.iter().copied().eq(0..self.roles.len())
    }
}

/// Finds columns by name: as written, or else in any case. A name that two share finds none.
pub(super) fn finder(names: &[String]) -> impl Fn(&str) -> Option<usize> {
    let index = |key: fn(&str) -> String| {
        let mut columns = FxHashMap::default();
        for (column, name) in names.iter().enumerate() {
            columns.entry(key(name)).and_modify(|it| *it = None).or_insert(Some(column));
        }
        columns
    };
    let (exact, folded) = (index(str::to_owned), index(str::to_lowercase));
    move |name| *exact.get(name).or_else(|| folded.get(&name.to_lowercase()))?
}

/// The columns with the names that the game gives its first heaps.
fn own_names(names: &[String], game: &Game) -> Vec<usize> {
    let (find, mut taken) = (finder(names), vec![false; names.len()]);
    let column = |heap| {
        let column = find(&game.heap_name(heap)).filter(|&it| !is_setting(game, &names[it]))?;
        (!std::mem::replace(&mut taken[column], true)).then_some(column)
    };
    (0..game.heap_count().unwrap_or(usize::MAX)).map_while(column).collect()
}

/// The first set of candidates whose names differ only in a number, or are of one series.
fn series(names: &[String], candidates: &[usize]) -> Option<Vec<usize>> {
    let stem = |column: usize| {
        let name = names[column].to_lowercase();
        let listed = SERIES.iter().find(|series| series.contains(&name.as_str()));
        let stem = name.replace(|c: char| c.is_ascii_digit(), "");
        listed.map(|series| series.concat()).or((stem != name).then_some(stem))
    };
    let mut sets: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    for (stem, column) in candidates.iter().filter_map(|&column| Some((stem(column)?, column))) {
        sets.entry(stem).or_default().push(column);
    }
    sets.into_values().filter(|set| set.len() > 1).min()
}

/// From `g` on, a letter may well be a value, an index or a count.
fn is_early_letter(name: &str) -> bool {
    matches!(name.as_bytes(), [b'a'..=b'f' | b'A'..=b'F'])
}

fn sorted(mut columns: Vec<usize>) -> Vec<usize> {
    columns.sort_unstable();
    columns
}

/// By their numbers; or, where the order matters, by a word such as `b`, `second` or `right`.
fn in_order(mut columns: Vec<usize>, names: &[String], game: &Game) -> Vec<usize> {
    let count = game.heap_count().unwrap_or(columns.len()).min(ORDERED_BY_NAME);
    let own: Vec<String> = (0..count).map(|heap| game.heap_name(heap).to_lowercase()).collect();
    let own: Vec<&str> = own.iter().map(String::as_str).collect();
    // People write both `x, y, z, w` and `w, x, y, z`, so that series has no order.
    for series in [&own, SERIES[1], SERIES[2]].into_iter().filter(|_| !game.is_interchangeable()) {
        let rank = |&column: &usize| {
            words(&names[column]).iter().find_map(|word| series.iter().position(|it| it == word))
        };
        if columns.iter().all(|column| rank(column).is_some()) {
            columns.sort_by_key(rank);
            break;
        }
    }
    columns.sort_by_key(|&column| {
        names[column].trim_matches(|c: char| !c.is_ascii_digit()).parse::<u64>().ok()
    });
    columns
}

pub(super) fn is_beside_heaps(name: &str) -> bool {
    let words = words(name);
    let plain = if words.is_empty() { name.into() } else { words.join(" ") };
    NOT_HEAPS.split('|').any(|known| known == plain)
        || name.ends_with('#')
        || name.starts_with("...")
        || plain.starts_with("unnamed ")
        || words.last().is_some_and(|last| IDENTIFIERS.contains(&last.as_str()))
}

/// Whether a name speaks of one heap, so that its cell holds one number.
pub(super) fn is_one_heap(name: &str, game: &Game) -> bool {
    let words = words(name);
    let is_singular = words.len() < 3 && words.iter().any(|word| word == "heap" || word == "pile");
    is_singular && kind(name, game) == Kind::Heap && !words.contains(&"sizes".into())
        || name == game.heap_name(0)
}

fn kind(name: &str, game: &Game) -> Kind {
    if is_setting(game, name) {
        return Kind::Setting;
    }
    let words = words(name);
    let (heap_words, others): (Vec<&str>, Vec<&str>) =
        words.iter().map(String::as_str).partition(|word| HEAP_WORDS.contains(word));
    let picks_one = |word: &&str| {
        is_digits(word) || word.len() == 1 || SERIES.iter().any(|series| series.contains(word))
    };
    let is_summary = others.iter().any(|word| SUMMARIES.contains(word))
        && others.iter().all(|word| SUMMARIES.contains(word) || *word == "of");
    let has_heap_inside = |word: &&str| word.contains("heap") || word.starts_with("pile");
    match heap_words[..] {
        _ if is_beside_heaps(name) => Kind::Beside,
        [] if others.iter().any(has_heap_inside) => Kind::AboutHeap,
        [] => Kind::Unknown,
        _ if is_summary => Kind::Beside,
        _ if others.iter().all(|word| picks_one(word) || SIZES.contains(word)) => Kind::Heap,
        _ => Kind::AboutHeap,
    }
}

/// In lower case. `n_heaps`, `nHeaps` and `heap1` are two words each.
pub(super) fn words(name: &str) -> Vec<String> {
    let (mut words, mut last) = (Vec::<String>::new(), ' ');
    for c in name.chars() {
        let goes_on = last.is_alphanumeric()
            && last.is_numeric() == c.is_numeric()
            && !(last.is_lowercase() && c.is_uppercase());
        match words.last_mut() {
            _ if !c.is_alphanumeric() => {}
            Some(word) if goes_on => word.extend(c.to_lowercase()),
            _ => words.push(c.to_lowercase().collect()),
        }
        last = c;
    }
    words
}
