//! Finds the xors that are constant in lost positions, by Gaussian elimination on binary digits.
//! Each heap may have a disguise of its own, or be left out.

use super::bits::Bits;
use super::quantity::Quantity;
use bouton_rules::narrow::Narrow;
use bouton_rules::rules::syntax::Operator::Xor;

/// So many lost examples are used: enough to tell many operands apart, and then so few that they
/// are likely to miss a game's exceptions.
const WITNESSES: [usize; 2] = [Bits::CAPACITY / 8, 24];

/// `operands` are the shortest first, and an xor has no more of them than there are `heaps`.
/// `lost` are examples, the most typical first.
pub(super) fn vanishing(
    operands: &[Quantity],
    heaps: &[Quantity],
    lost: &[usize],
) -> Vec<Quantity> {
    let all = WITNESSES.map(|count| dependent_sets(operands, &lost[..count.min(lost.len())]));
    let is_short = |set: &Vec<&Quantity>| (2..=heaps.len()).contains(&set.len());
    let first_heap = |operand: &&Quantity| {
        let text = operand.expr.to_string();
        heaps.iter().position(|heap| text.contains(&heap.expr.to_string()))
    };
    let xors = all.into_iter().flatten().filter(is_short).filter_map(|mut set| {
        set.sort_by_cached_key(first_heap);
        // Operands are often alike, and are then read faster than their symbols.
        let costs = || set.iter().map(|operand| operand.cost);
        let cost = (costs().max()? + costs().sum::<u32>()) / 2 + set.len().to_u32() - 1;
        let xor = set[1..].iter().fold(set[0].clone(), |xor, operand| xor.with(Xor, operand));
        xor.varies().then_some(Quantity { cost, ..xor })
    });
    xors.collect()
}

/// Each operand that is an xor of earlier ones and perhaps 1, in the low bytes of all `witnesses`,
/// together with those.
fn dependent_sets<'a>(operands: &'a [Quantity], witnesses: &[usize]) -> Vec<Vec<&'a Quantity>> {
    // Each row has its pivot, its digits, and the independent operands that it is the xor of.
    let mut rows = vec![(0, Bits::of_bytes(witnesses.iter().map(|_| 1)), Bits::default())];
    let (mut independent, mut sets) = (Vec::new(), Vec::new());
    for operand in operands {
        let bytes = witnesses.iter().map(|&example| operand.values[example].to_le_bytes()[0]);
        let (mut digits, mut parts) = (Bits::of_bytes(bytes), Bits::default());
        for &(pivot, row, of_row) in &rows {
            if digits.contains(pivot) {
                (digits, parts) = (digits ^ row, parts ^ of_row);
            }
        }
        if let Some(pivot) = digits.iter().next() {
            parts.insert(independent.len());
            independent.push(operand);
            rows.push((pivot, digits, parts));
        } else {
            sets.push(parts.iter().map(|part| independent[part]).chain([operand]).collect());
        }
    }
    sets
}
