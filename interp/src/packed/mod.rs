//! The words of a tensor, in about the room that its elements would take in memory.

mod numbers;

use std::cmp::Ordering;
use std::ops::Range;

pub(crate) use numbers::{Narrow, Numbers};

use crate::{Word, Words};

/// How many words are unpacked at a time: few enough to stay in the cache.
pub(crate) const CHUNK: usize = 512;

/// A list of words. It takes no room for bits that are the same in all of them, or that lie above the largest.
///
/// An index out of range panics, as with a slice.
#[derive(Clone, Debug, Default)]
pub struct Packed {
    len: usize,
    bits: Numbers,
    unknown: Numbers,
}

impl Packed {
    pub fn filled(word: Word, len: usize) -> Packed {
        Packed { len, bits: Numbers::Same(word.bits), unknown: Numbers::Same(word.unknown) }
    }

    /// `count` copies of all of it.
    pub fn repeat(self, count: usize) -> Packed {
        match self.len {
            _ if count == 1 => self,
            1 => Packed::filled(self.get(0), count),
            len => (0..len * count).map(|at| self.get(at % len)).collect(),
        }
    }

    /// From a function that is given a position and fills the words from there on, a multiple of `unit` at a time.
    pub fn build<E>(
        len: usize,
        unit: usize,
        mut fill: impl FnMut(usize, &mut [Word]) -> Result<(), E>,
    ) -> Result<Packed, E> {
        let step = CHUNK.next_multiple_of(unit.max(1));
        let (mut packed, mut chunk) = (Packed::filled(Word::ZERO, len), vec![Word::ZERO; step.min(len)]);
        for start in (0..len).step_by(step) {
            let chunk = &mut chunk[..step.min(len - start)];
            fill(start, chunk)?;
            packed.write(start, 1, chunk);
        }
        Ok(packed)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline(always)]
    pub fn get(&self, at: usize) -> Word {
        assert!(at < self.len, "no word {at} among {}", self.len);
        Word { bits: self.bits.get(at), unknown: self.unknown.get(at) }
    }

    #[inline]
    pub fn set(&mut self, at: usize, word: Word) {
        self.bits.write(self.len, at, 0, std::iter::once(word.bits));
        self.unknown.write(self.len, at, 0, std::iter::once(word.unknown));
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Word> + ExactSizeIterator + Clone {
        self.part(0..self.len)
    }

    pub fn part(&self, range: Range<usize>) -> impl DoubleEndedIterator<Item = Word> + ExactSizeIterator + Clone {
        range.map(|at| self.get(at))
    }

    /// A copy of a few words, such as those of one element.
    #[inline]
    pub fn slice(&self, range: Range<usize>) -> Words {
        match range.len() {
            1 => [self.get(range.start)].into(),
            _ => self.part(range).collect(),
        }
    }

    pub fn to_vec(&self) -> Vec<Word> {
        let mut words = vec![Word::ZERO; self.len];
        self.read(0, 1, &mut words);
        words
    }

    /// Fills `out` with the words from number `first` on, `step` apart.
    #[inline]
    pub fn read(&self, first: usize, step: isize, out: &mut [Word]) {
        match (&self.unknown, out) {
            (_, [only]) => *only = self.get(first),
            (&Numbers::Same(unknown), out) => {
                self.bits.read(first, step, out, |word, bits| *word = Word { bits, unknown })
            }
            (_, out) => {
                self.bits.read(first, step, out, |word, bits| word.bits = bits);
                self.unknown.read(first, step, out, |word, unknown| word.unknown = unknown);
            }
        }
    }

    /// The reverse of [`Self::read`].
    pub fn write(&mut self, first: usize, step: isize, new: &[Word]) {
        self.bits.write(self.len, first, step, new.iter().map(|word| word.bits));
        self.unknown.write(self.len, first, step, new.iter().map(|word| word.unknown));
    }

    /// Copies the words of `source` in `range` to number `to` on.
    pub fn copy(&mut self, to: usize, source: &Packed, range: Range<usize>) {
        if range.len() == 1 {
            return self.set(to, source.get(range.start));
        }
        self.bits.copy(self.len, to, &source.bits, range.start, range.len());
        self.unknown.copy(self.len, to, &source.unknown, range.start, range.len());
    }

    pub fn is_defined(&self) -> bool {
        self.len == 0 || self.unknown.is_zero()
    }

    /// Gives up the room for undefined bits, if the last one has been overwritten.
    pub(crate) fn settle(&mut self) {
        if self.is_defined() {
            self.unknown = Numbers::Same(0);
        }
    }

    /// The bits of words that are all defined.
    pub(crate) fn bits(&self) -> &Numbers {
        &self.bits
    }

    pub(crate) fn change_bits(&mut self, change: impl FnOnce(Numbers) -> Numbers) {
        self.bits = change(std::mem::take(&mut self.bits));
    }

    /// The room that it takes beside itself.
    pub fn bytes(&self) -> usize {
        self.bits.bytes() + self.unknown.bytes()
    }
}

impl From<&[Word]> for Packed {
    fn from(words: &[Word]) -> Packed {
        let mut packed = Packed::filled(words.first().copied().unwrap_or_default(), words.len());
        if words.len() > 1 {
            packed.write(0, 1, words);
        }
        packed
    }
}

impl FromIterator<Word> for Packed {
    fn from_iter<I: IntoIterator<Item = Word>>(words: I) -> Packed {
        let mut words = words.into_iter().fuse();
        let mut chunk: Vec<_> = words.by_ref().take(CHUNK).collect();
        let mut packed = Packed::from(&chunk[..]);
        while chunk.len() == CHUNK {
            chunk.clear();
            chunk.extend(words.by_ref().take(CHUNK));
            packed.len += chunk.len();
            [&mut packed.bits, &mut packed.unknown].into_iter().for_each(|numbers| numbers.grow(packed.len));
            packed.write(packed.len - chunk.len(), 1, &chunk);
        }
        packed
    }
}

impl PartialEq for Packed {
    fn eq(&self, other: &Packed) -> bool {
        self.len == other.len
            && self.bits.equals(&other.bits, self.len)
            && self.unknown.equals(&other.unknown, self.len)
    }
}

impl Eq for Packed {}

impl Ord for Packed {
    fn cmp(&self, other: &Packed) -> Ordering {
        self.iter().cmp(other.iter())
    }
}

impl PartialOrd for Packed {
    fn partial_cmp(&self, other: &Packed) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of any width, so that lists are widened at every stage.
    fn any_word(random: &mut fastrand::Rng, rarity: u32) -> Word {
        let mut number = || if random.u32(..rarity) == 0 { random.u64(..) >> random.u32(..64) } else { 0 };
        Word { bits: number(), unknown: number() }
    }

    #[test]
    fn it_holds_what_a_plain_list_would() {
        for seed in 0..200 {
            let random = &mut fastrand::Rng::with_seed(seed);
            let (len, rarity) = (random.usize(1..3 * CHUNK), 1 << random.u32(..12));
            let mut plain: Vec<_> = (0..len).map(|_| any_word(random, rarity)).collect();
            let mut packed: Packed = plain.iter().copied().collect();
            for _ in 0..6 {
                let (first, step) = (random.usize(..len), random.isize(-2..3));
                let positions = (0..9).map_while(|at| first.checked_add_signed(at * step).filter(|&at| at < len));
                let new: Vec<_> = positions.clone().map(|_| any_word(random, 2)).collect();
                positions.clone().zip(&new).for_each(|(at, &word)| plain[at] = word);
                if step == 1 {
                    packed.copy(first, &Packed::from(&new[..]), 0..new.len());
                } else {
                    packed.write(first, step, &new);
                }
                let mut read = vec![Word::POISON; new.len()];
                packed.read(first, step, &mut read);
                assert!(positions.map(|at| plain[at]).eq(read), "seed {seed}");
            }
            assert_eq!(packed.to_vec(), plain, "seed {seed}");
            assert_eq!(packed, plain[..].into(), "seed {seed}");
            let (mut other, at) = (packed.clone(), random.usize(..len));
            other.set(at, Word { bits: plain[at].bits ^ 1 << random.u32(..64), ..plain[at] });
            assert_ne!(packed, other, "seed {seed}");
            assert_eq!(packed.is_defined(), plain.iter().all(|word| word.is_defined()));
        }
    }

    #[test]
    fn it_takes_the_room_of_its_elements() {
        let mut floats = Packed::filled(Word::UNDEFINED.truncated(32), 1000);
        (0..1000).for_each(|at| floats.set(at, Word::new((at as f32).to_bits().into())));
        assert_eq!(floats.bytes(), 8000);
        floats.settle();
        assert_eq!(floats.bytes(), 4000);
    }
}
