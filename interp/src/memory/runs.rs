//! Loads and stores of evenly spaced elements.

use std::ops::Range;

use super::access::gather;
use super::{Memory, Storage, index_of};
use crate::view::element_address;
use crate::{Layout, Packed, Result, Word};

/// `count` elements, `step` apart, from element number `first` after the address `aligned`.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub aligned: u64,
    pub first: i64,
    pub step: i64,
    pub count: usize,
}

impl Run {
    pub fn numbers(self) -> impl Iterator<Item = i64> {
        (0..self.count as i64).map(move |at| self.first.wrapping_add(at.wrapping_mul(self.step)))
    }

    /// Its elements among the `words` of a tensor, which it must lie within.
    #[inline]
    pub fn read(self, words: &Packed, element_words: usize, out: &mut [Word]) {
        if element_words == 1 {
            return words.read(self.first as usize, self.step as isize, out);
        }
        let elements = out.chunks_mut(element_words.max(1)).zip(self.numbers());
        elements.for_each(|(out, number)| words.read(number as usize * element_words, 1, out));
    }

    /// The reverse of [`Self::read`].
    #[inline]
    pub fn write(self, words: &mut Packed, element_words: usize, new: &[Word]) {
        if element_words == 1 {
            return words.write(self.first as usize, self.step as isize, new);
        }
        let elements = new.chunks(element_words.max(1)).zip(self.numbers());
        elements.for_each(|(new, number)| words.write(number as usize * element_words, 1, new));
    }
}

/// Evaluates `$quick` with the constant `$bytes` as the size of `$element`, if that is a number which fills it.
macro_rules! by_size {
    ($bytes:ident = $element:expr, $quick:expr) => {
        by_size!($bytes, $element, $quick, 1 2 4 8)
    };
    ($bytes:ident, $element:expr, $quick:expr, $($size:literal)*) => {
        match ($element.size, $element.as_scalar().map(|scalar| u64::from(scalar.width()))) {
            $(($size, Some(width)) if width == 8 * $size => {
                const $bytes: usize = $size;
                $quick
            })*
            _ => None,
        }
    };
}

impl Memory {
    /// The allocation and the bytes of it that a run spans, if it goes forwards and no race is watched for.
    fn span(&self, run: Run, size: usize) -> Option<(usize, Range<usize>)> {
        let allocation = self.allocation(run.aligned).filter(|_| run.step >= 0 && !self.races.is_watching())?;
        let start = run.first.checked_mul(size as i64)?.checked_add(run.aligned.wrapping_sub(allocation.base) as i64)?;
        let length = (run.count.checked_sub(1)?.checked_mul(run.step as usize)?.checked_add(1)?).checked_mul(size)?;
        let start = usize::try_from(start).ok()?;
        Some((index_of(run.aligned), start..start.checked_add(length)?))
    }

    fn try_load_run<const BYTES: usize>(&self, run: Run, out: &mut [Word]) -> Option<()> {
        let (index, span) = self.span(run, BYTES)?;
        let allocation = &self.allocations[index];
        let [bytes, known] =
            [allocation.bytes.get(span.clone())?, allocation.known.get(span)?].map(|it| it.as_chunks::<BYTES>().0);
        let mut all_known = !0;
        let mut load = |out: &mut Word, bytes: &[u8; BYTES], known: &[u8; BYTES]| {
            (*out, all_known) = (Word::new(gather(bytes)), all_known & gather(known))
        };
        match run.step as usize {
            1 => out.iter_mut().zip(bytes).zip(known).for_each(|((out, bytes), known)| load(out, bytes, known)),
            step => out.iter_mut().enumerate().for_each(|(at, out)| load(out, &bytes[at * step], &known[at * step])),
        }
        (all_known == gather(&[u8::MAX; BYTES])).then_some(())
    }

    fn try_store_run<const BYTES: usize>(&mut self, run: Run, words: &[Word]) -> Option<()> {
        let (index, span) = self.span(run, BYTES)?;
        let allocation = &mut self.allocations[index];
        if allocation.storage == Storage::Constant || words.iter().fold(0, |unknown, word| unknown | word.unknown) != 0
        {
            return None;
        }
        let [bytes, known] = [allocation.bytes.get_mut(span.clone())?, allocation.known.get_mut(span)?]
            .map(|it| it.as_chunks_mut::<BYTES>().0);
        let store = |word: &Word, bytes: &mut [u8; BYTES], known: &mut [u8; BYTES]| {
            bytes.copy_from_slice(&word.bits.to_le_bytes()[..BYTES]);
            *known = [u8::MAX; BYTES];
        };
        match run.step as usize {
            1 => words.iter().zip(bytes).zip(known).for_each(|((word, bytes), known)| store(word, bytes, known)),
            step => words
                .iter()
                .enumerate()
                .for_each(|(at, word)| store(word, &mut bytes[at * step], &mut known[at * step])),
        }
        Some(())
    }

    pub(crate) fn load_run(&mut self, run: Run, element: &Layout, out: &mut [Word]) -> Result<()> {
        if by_size!(BYTES = element, self.try_load_run::<BYTES>(run, out)).is_some() {
            return Ok(());
        }
        out.chunks_mut(element.words.max(1))
            .zip(run.numbers())
            .try_for_each(|(out, number)| self.load(element_address(run.aligned, number, element.size)?, element, out))
    }

    pub(crate) fn store_run(&mut self, run: Run, element: &Layout, words: &[Word]) -> Result<()> {
        if by_size!(BYTES = element, self.try_store_run::<BYTES>(run, words)).is_some() {
            return Ok(());
        }
        words
            .chunks(element.words.max(1))
            .zip(run.numbers())
            .try_for_each(|(new, number)| self.store(element_address(run.aligned, number, element.size)?, element, new))
    }
}
