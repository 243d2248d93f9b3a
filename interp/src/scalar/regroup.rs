//! The same bits as lanes of another width.

use crate::word::mask;
use crate::{ScalarType, Word};

/// Regroups the bits of lanes of type `from` into lanes of type `to`.
pub fn regroup(input: &[Word], from: ScalarType, out: &mut [Word], to: ScalarType) {
    let mut source = input
        .iter()
        .zip(from.word_widths().cycle())
        .map(|(word, width)| if word.is_poison() { (Word::POISON, width) } else { (*word, width) });
    let (mut bits, mut unknown, mut held) = (0u128, 0u128, 0);
    for lane in out.chunks_mut(to.words()) {
        for (word, width) in lane.iter_mut().zip(to.word_widths()) {
            while held < width {
                let (next, next_width) = source.next().unwrap_or((Word::UNDEFINED, 64));
                bits |= u128::from(next.bits & mask(next_width)) << held;
                unknown |= u128::from(next.unknown & mask(next_width)) << held;
                held += next_width;
            }
            *word = Word { bits: bits as u64 & mask(width), unknown: unknown as u64 & mask(width) };
            (bits, unknown, held) = (bits >> width, unknown >> width, held - width);
        }
        if lane.iter().any(|word| word.is_poison()) {
            lane.fill(Word::POISON);
        }
    }
}
