//! Lists of small numbers to try: values of parameters, token counts, orders of heaps.

use bouton_rules::Game;

/// The values of parameters are tried up to this total.
const MAX_TOTAL: i128 = 40;

/// In lexicographic order, the lists of this length in which each item is one that `next` gives for
/// the items before it.
pub fn lists<T: Copy>(length: usize, next: &dyn Fn(&[T]) -> Vec<T>) -> Vec<Vec<T>> {
    let longer = |list: Vec<T>| next(&list).into_iter().map(move |it| [&list[..], &[it]].concat());
    (0..length).fold(vec![vec![]], |all, _| all.into_iter().flat_map(longer).collect())
}

/// Values for so many parameters, by their total.
pub(crate) fn small_values(count: usize) -> impl Iterator<Item = Vec<i128>> {
    (0..=if count == 0 { 0 } else { MAX_TOTAL }).flat_map(move |total| {
        lists(count, &|earlier| {
            let left = total - earlier.iter().sum::<i128>();
            (if earlier.len() + 1 == count { left } else { 0 }..=left).collect()
        })
    })
}

/// All uses that the tokens may have left, unless there are more than `most` such lists.
pub(crate) fn token_counts(game: &Game, most: u64) -> Option<Vec<Vec<u64>>> {
    let tokens = game.setup.tokens.iter();
    let uses = Vec::from_iter(tokens.flat_map(|it| (it.mine..=it.theirs).map(|_| it.uses)));
    let count = uses.iter().fold(1, |count: u64, it| count.saturating_mul(it.saturating_add(1)));
    (count <= most).then(|| lists(uses.len(), &|earlier| (0..=uses[earlier.len()]).collect()))
}
