//! Sorting, written with `min`, `max` and comparisons, so that every engine can read it.

use super::{Reduce, Term};

impl Term {
    /// The item that `sorted` puts at `rank`, which must lie in `0..items.len()`.
    pub fn ranked(items: &[Term], rank: &Term) -> Term {
        let count = items.len();
        match rank.constant().and_then(|rank| usize::try_from(rank).ok()) {
            Some(rank) if rank < count && copies_in_subsets(count, rank).is_some() => {
                // Of the largest items of all sets of `rank + 1`, it is the least; or the reverse.
                let (size, inner, outer) = match 2 * rank < count {
                    true => (rank + 1, Reduce::Max, Reduce::Min),
                    false => (count - rank, Reduce::Min, Reduce::Max),
                };
                Term::reduce(
                    outer,
                    subsets(items, size).into_iter().map(|it| Term::reduce(inner, it)),
                )
            }
            // The largest item that has at most `rank` others below it.
            _ => {
                let least = Term::reduce(Reduce::Min, items.iter().cloned());
                let candidate = |item: &Term| {
                    let below = items.iter().map(|other| other.clone().less_than(item.clone()));
                    let early = rank.clone().at_least(Term::sum(below));
                    Term::if_else(early, item.clone(), least.clone())
                };
                Term::reduce(Reduce::Max, items.iter().map(candidate))
            }
        }
    }

    /// About how many nodes `ranked` makes.
    pub fn ranked_size(items: &[Term], rank: &Term) -> usize {
        let constant = rank.constant().and_then(|rank| usize::try_from(rank).ok());
        let count = items.len();
        let copies =
            constant.filter(|&rank| rank < count).and_then(|r| copies_in_subsets(count, r));
        let size = items.iter().map(Term::size).sum::<usize>() + rank.size();
        size.saturating_mul(copies.unwrap_or(COPIES_PER_ITEM * count))
    }
}

/// Counting the items below each item takes about this many nodes for each pair.
const COPIES_PER_ITEM: usize = 5;

/// How often each item occurs in the form with subsets, if that is the smaller form.
fn copies_in_subsets(count: usize, rank: usize) -> Option<usize> {
    (0..rank.min(count - 1 - rank)).try_fold(1, |ways, taken| {
        Some(ways * (count - 1 - taken) / (taken + 1)).filter(|&it| it <= COPIES_PER_ITEM * count)
    })
}

fn subsets(items: &[Term], size: usize) -> Vec<Vec<Term>> {
    if size == 0 {
        return vec![vec![]];
    }
    let starting_at = |first: usize| {
        let rests = subsets(&items[first + 1..], size - 1).into_iter();
        rests.map(move |rest| [&items[first..=first], &rest].concat())
    };
    (0..=items.len() - size).flat_map(starting_at).collect()
}
