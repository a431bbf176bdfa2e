//! A monoid as generators and relations.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use bouton_kernel::quotient::{Element, Monoid};

/// How often each generator occurs, from the last generator to the first. So of two words of one
/// length, the lesser has less of the later generators.
type Word = Vec<u32>;

pub(super) struct Presentation {
    /// Each generator's name, with the first heap that has it as its element.
    pub generators: Vec<(String, u64)>,
    /// Applied from left to right, they turn any word into its element's name.
    pub relations: Vec<(String, String)>,
    /// For each element, its shortest word.
    pub names: Vec<String>,
    /// The elements, from the shortest name.
    pub in_order: Vec<Element>,
}

impl Presentation {
    pub fn of(monoid: &Monoid) -> Self {
        let heaps = generating_heaps(monoid);
        let letters: Vec<String> = (0..heaps.len()).map(letter).collect();
        let mut words: Vec<Option<Word>> = vec![None; monoid.order()];
        let (mut shortest, mut relations, mut in_order) = (FxHashSet::default(), vec![], vec![]);
        let mut level = BTreeSet::from([(vec![0; heaps.len()], 0)]);
        while !level.is_empty() {
            for (word, element) in std::mem::take(&mut level) {
                let changed = |place: usize, by: i32| {
                    let mut word: Word = word.clone();
                    word[place] = word[place].checked_add_signed(by)?;
                    Some(word)
                };
                let mut shorter = (0..word.len()).filter_map(|place| changed(place, -1));
                match &words[element as usize] {
                    // Otherwise a relation for a part of it has already been given.
                    Some(name) if shorter.all(|part| shortest.contains(&part)) => {
                        relations.push((spelt(&word, &letters), spelt(name, &letters)));
                    }
                    Some(_) => {}
                    None => {
                        for (place, &heap) in heaps.iter().rev().enumerate() {
                            let product = monoid.times(element, monoid.heaps[heap]);
                            level.extend(changed(place, 1).map(|longer| (longer, product)));
                        }
                        in_order.push(element);
                        shortest.insert(word.clone());
                        words[element as usize] = Some(word);
                    }
                }
            }
        }
        let names = words.iter().flatten().map(|word| spelt(word, &letters)).collect();
        let generators = letters.into_iter().zip(heaps.into_iter().map(|it| it as u64)).collect();
        Self { generators, relations, names, in_order }
    }
}

/// The heaps whose elements no smaller heaps make, less those that the others make together.
fn generating_heaps(monoid: &Monoid) -> Vec<usize> {
    let made_by = |heaps: &[usize]| {
        let (mut made, mut pending) = (FxHashSet::from_iter([0]), vec![0]);
        while let Some(element) = pending.pop() {
            let products = heaps.iter().map(|&heap| monoid.times(element, monoid.heaps[heap]));
            pending.extend(products.filter(|&product| made.insert(product)));
        }
        made
    };
    let (mut heaps, mut made) = (Vec::new(), made_by(&[]));
    for (heap, element) in monoid.heaps.iter().enumerate() {
        if !made.contains(element) {
            heaps.push(heap);
            made = made_by(&heaps);
        }
    }
    for index in (0..heaps.len()).rev() {
        let heap = heaps.remove(index);
        if made_by(&heaps).len() < monoid.order() {
            heaps.insert(index, heap);
        }
    }
    heaps
}

fn letter(index: usize) -> String {
    ('a'..='z').nth(index).map_or_else(|| format!("g{}", index + 1), String::from)
}

/// As computer algebra systems read it: `a*b^2`, or `1`.
fn spelt(word: &Word, letters: &[String]) -> String {
    let powers = letters.iter().zip(word.iter().rev()).filter_map(|(letter, power)| match power {
        0 => None,
        1 => Some(letter.clone()),
        _ => Some(format!("{letter}^{power}")),
    });
    Some(powers.collect::<Vec<_>>().join("*")).filter(|it| !it.is_empty()).unwrap_or("1".into())
}
