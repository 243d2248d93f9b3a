//! Loads and stores: of bytes, of words and of whole layouts.

use super::races::Access;
use super::{Allocation, Memory, Run, Storage, index_of};
use crate::word::mask;
use crate::{Layout, LayoutKind, Result, ScalarType, Undefined, Word};

#[inline(always)]
pub(super) fn gather(bytes: &[u8]) -> u64 {
    let mut all = [0; 8];
    all[..bytes.len()].copy_from_slice(bytes);
    u64::from_le_bytes(all)
}

#[inline(always)]
pub(crate) fn check_alignment(address: u64, align: u64) -> Result<()> {
    if address & (align - 1) == 0 { Ok(()) } else { Err(Undefined::Misaligned(align).into()) }
}

/// The lanes of a vector as elements of their own, if each is a usual number of bytes.
fn whole_lanes(aligned: u64, lane: ScalarType, count: usize) -> Option<(Run, Layout)> {
    matches!(lane.width(), 8 | 16 | 32 | 64).then(|| (Run { aligned, first: 0, step: 1, count }, Layout::scalar(lane)))
}

impl Memory {
    /// The bits and the known bits of `length` bytes.
    #[inline(always)]
    fn bytes(&self, address: u64, length: usize) -> Result<(&[u8], &[u8])> {
        let found = self.allocations.get(index_of(address)).and_then(|allocation| {
            let start = address.wrapping_sub(allocation.base) as usize;
            let range = start..start.checked_add(length)?;
            allocation.bytes.get(range.clone()).zip(allocation.known.get(range))
        });
        found.ok_or_else(|| self.refusal(address, length as u64))
    }

    #[inline(always)]
    fn bytes_mut(&mut self, address: u64, length: usize) -> Result<(&mut [u8], &mut [u8])> {
        self.bytes(address, length)?;
        if self.allocations[index_of(address)].storage == Storage::Constant {
            return Err(self.refusal(address, length as u64));
        }
        let allocation = &mut self.allocations[index_of(address)];
        let start = (address - allocation.base) as usize;
        Ok((&mut allocation.bytes[start..][..length], &mut allocation.known[start..][..length]))
    }

    #[inline(always)]
    fn note(&mut self, address: u64, length: u64, access: Access) -> Result<()> {
        if !self.races.is_watching() || length == 0 {
            return Ok(());
        }
        self.bytes(address, length as usize)?;
        let (index, at) = (index_of(address), self.at);
        let allocation = &self.allocations[index];
        self.races.record(index, address - allocation.base, length, access, at)
    }

    pub(super) fn note_write(&mut self, address: u64, length: u64, is_silent: bool) -> Result<()> {
        self.note(address, length, if is_silent { Access::SilentWrite } else { Access::Write })
    }

    #[inline(always)]
    fn load_bytes(&mut self, address: u64, length: usize, width: u32) -> Result<Word> {
        self.note(address, length as u64, Access::Read)?;
        let (bytes, known) = self.bytes(address, length)?;
        let word = Word { bits: gather(bytes) & mask(width), unknown: !gather(known) & mask(width) };
        Ok(if word.is_poison() { self.loaded_poison(address, length) } else { word })
    }

    #[inline(always)]
    fn store_bytes(&mut self, address: u64, length: usize, bits: u64, unknown: u64) -> Result<()> {
        let (bits, known) = (&bits.to_le_bytes()[..length], &(!unknown).to_le_bytes()[..length]);
        if self.races.is_watching() {
            let is_silent = self.bytes(address, length)? == (bits, known);
            self.note_write(address, length as u64, is_silent)?;
        }
        let target = self.bytes_mut(address, length)?;
        target.0.copy_from_slice(bits);
        target.1.copy_from_slice(known);
        Ok(())
    }

    /// Loads a number, unless there is more to it: a refusal, undefined bits or a race to watch for.
    #[inline(always)]
    pub(crate) fn try_load<const BYTES: usize>(&self, address: u64) -> Option<u64> {
        let allocation = self.allocations.get(index_of(address)).filter(|_| !self.races.is_watching())?;
        let start = address.wrapping_sub(allocation.base) as usize;
        let range = start..start.wrapping_add(BYTES);
        let (bytes, known) = (allocation.bytes.get(range.clone())?, allocation.known.get(range)?);
        (known == [u8::MAX; BYTES]).then(|| gather(bytes))
    }

    /// Stores a defined number, unless there is more to it: a refusal or a race to watch for.
    #[inline(always)]
    pub(crate) fn try_store<const BYTES: usize>(&mut self, address: u64, bits: u64) -> Option<()> {
        let is_plain =
            |allocation: &&mut Allocation| !self.races.is_watching() && allocation.storage != Storage::Constant;
        let allocation = self.allocations.get_mut(index_of(address)).filter(is_plain)?;
        let start = address.wrapping_sub(allocation.base) as usize;
        let range = start..start.wrapping_add(BYTES);
        let (bytes, known) = (allocation.bytes.get_mut(range.clone())?, allocation.known.get_mut(range)?);
        bytes.copy_from_slice(&bits.to_le_bytes()[..BYTES]);
        known.fill(u8::MAX);
        Some(())
    }

    /// Loads a number of 1 to 64 bits.
    #[inline(always)]
    pub fn load_word(&mut self, address: u64, width: u32) -> Result<Word> {
        // With its length constant, each common case is a plain move.
        match width {
            32 => self.load_bytes(address, 4, 32),
            64 => self.load_bytes(address, 8, 64),
            ..=8 => self.load_bytes(address, 1, width),
            16 => self.load_bytes(address, 2, 16),
            _ => self.load_bytes(address, width.div_ceil(8) as usize, width),
        }
    }

    /// Stores a number of 1 to 64 bits. Padding up to a whole byte becomes zero.
    #[inline(always)]
    pub fn store_word(&mut self, address: u64, width: u32, word: Word) -> Result<()> {
        let Word { bits, unknown } =
            if word.is_poison() { self.storing_poison(address, width.div_ceil(8) as usize, word) } else { word };
        match width {
            32 => self.store_bytes(address, 4, bits, unknown),
            64 => self.store_bytes(address, 8, bits, unknown),
            ..=8 => self.store_bytes(address, 1, bits, unknown),
            16 => self.store_bytes(address, 2, bits, unknown),
            _ => self.store_bytes(address, width.div_ceil(8) as usize, bits, unknown),
        }
    }

    /// Loads `words.len()` words of lanes that are packed bit to bit.
    fn load_lanes(&mut self, address: u64, element: ScalarType, words: &mut [Word]) -> Result<()> {
        if let Some((run, lane)) = whole_lanes(address, element, words.len()) {
            return self.load_run(run, &lane, words);
        }
        let mut bit = 0;
        for lane in words.chunks_mut(element.words()) {
            for (word, width) in lane.iter_mut().zip(element.word_widths()) {
                *word = if bit % 8 == 0 {
                    self.load_word(address + bit / 8, width)?
                } else {
                    self.load_bits(address, bit, width)?
                };
                bit += u64::from(width);
            }
            if lane.len() > 1 && lane.iter().any(|word| word.is_poison()) {
                lane.fill(Word::POISON);
            }
        }
        Ok(())
    }

    fn load_bits(&mut self, address: u64, first_bit: u64, width: u32) -> Result<Word> {
        let (start, shift) = (address + first_bit / 8, (first_bit % 8) as u32);
        let length = (shift + width).div_ceil(8) as usize;
        self.note(start, length as u64, Access::Read)?;
        let (bytes, known) = self.bytes(start, length)?;
        let field =
            |bytes: &[u8]| (bytes.iter().rev().fold(0u128, |all, &byte| all << 8 | u128::from(byte)) >> shift) as u64;
        let word = Word { bits: field(bytes) & mask(width), unknown: !field(known) & mask(width) };
        Ok(if word.is_poison() { self.loaded_poison(start, length) } else { word })
    }

    fn store_lanes(&mut self, mut address: u64, element: ScalarType, words: &[Word]) -> Result<()> {
        if let Some((run, lane)) = whole_lanes(address, element, words.len()) {
            return self.store_run(run, &lane, words);
        }
        let (mut bits, mut unknown, mut pending) = (0u128, 0u128, 0);
        for (&word, width) in words.iter().zip(element.word_widths().cycle()) {
            if pending == 0 && width % 8 == 0 {
                self.store_word(address, width, word)?;
                address += u64::from(width / 8);
                continue;
            }
            let length = (pending + width).div_ceil(8) as usize;
            let word = if word.is_poison() { self.storing_poison(address, length, word) } else { word };
            bits |= u128::from(word.bits & mask(width)) << pending;
            unknown |= u128::from(word.unknown & mask(width)) << pending;
            pending += width;
            while pending >= 8 {
                self.store_bytes(address, 1, bits as u64, unknown as u64)?;
                (address, bits, unknown, pending) = (address + 1, bits >> 8, unknown >> 8, pending - 8);
            }
        }
        if pending > 0 { self.store_bytes(address, 1, bits as u64, unknown as u64) } else { Ok(()) }
    }

    /// Loads a value of `layout` into `words`.
    #[inline]
    pub fn load(&mut self, address: u64, layout: &Layout, mut words: &mut [Word]) -> Result<()> {
        match layout.kind {
            LayoutKind::Scalar(scalar) if layout.words == 1 => {
                self.load_word(address, scalar.width()).map(|word| words[0] = word)
            }
            LayoutKind::Scalar(element) | LayoutKind::Vector { element, .. } => {
                self.load_lanes(address, element, words)
            }
            _ => (0..).map_while(|index| layout.member(index)).try_for_each(|(_, offset, member)| {
                self.load(address.wrapping_add(offset), member, words.split_off_mut(..member.words).unwrap_or_default())
            }),
        }
    }

    /// Stores a value of `layout`. Padding between its members keeps what it held.
    #[inline]
    pub fn store(&mut self, address: u64, layout: &Layout, words: &[Word]) -> Result<()> {
        match layout.kind {
            LayoutKind::Scalar(scalar) if layout.words == 1 => self.store_word(address, scalar.width(), words[0]),
            LayoutKind::Scalar(element) | LayoutKind::Vector { element, .. } => {
                self.store_lanes(address, element, words)
            }
            _ => (0..).map_while(|index| layout.member(index)).try_for_each(|(first, offset, member)| {
                self.store(address.wrapping_add(offset), member, &words[first..][..member.words])
            }),
        }
    }

    /// Copies bytes with their definedness. The ranges may overlap.
    pub fn copy(&mut self, from: u64, to: u64, length: u64) -> Result<()> {
        if length == 0 {
            return Ok(());
        }
        let source = self.bytes(from, length as usize)?;
        let is_silent = self.races.is_watching() && self.bytes(to, length as usize)? == source;
        self.note(from, length, Access::Read)?;
        self.note_write(to, length, is_silent)?;
        self.bytes_mut(to, length as usize)?;
        let [start, place] = [from, to].map(|address| (address - self.allocations[index_of(address)].base) as usize);
        let range = start..start + length as usize;
        if let Ok([source, target]) = self.allocations.get_disjoint_mut([from, to].map(index_of)) {
            target.bytes[place..][..range.len()].copy_from_slice(&source.bytes[range.clone()]);
            target.known[place..][..range.len()].copy_from_slice(&source.known[range]);
        } else {
            let Allocation { bytes, known, .. } = &mut self.allocations[index_of(from)];
            [bytes, known].into_iter().for_each(|bytes| bytes.copy_within(range.clone(), place));
        }
        self.copy_makers(from, to, length as usize);
        Ok(())
    }

    /// Sets `length` bytes to `byte`.
    pub fn fill(&mut self, address: u64, length: u64, byte: Word) -> Result<()> {
        if length == 0 {
            return Ok(());
        }
        let Word { bits, unknown } =
            if byte.is_poison() { self.storing_poison(address, length as usize, byte) } else { byte };
        let (bytes, known) = self.bytes(address, length as usize)?;
        let is_silent = bytes.iter().all(|&old| old == bits as u8) && known.iter().all(|&old| old == !unknown as u8);
        self.note_write(address, length, is_silent)?;
        let target = self.bytes_mut(address, length as usize)?;
        target.0.fill(bits as u8);
        target.1.fill(!unknown as u8);
        Ok(())
    }

    /// The bytes of a zero-terminated string.
    pub fn c_string(&mut self, address: u64) -> Result<Vec<u8>> {
        let mut text = Vec::new();
        loop {
            match self.load_word(address + text.len() as u64, 8)?.require("a character of the string")? {
                0 => return Ok(text),
                byte => text.push(byte as u8),
            }
        }
    }

    /// Runs `accesses` as one atomic operation, which races with plain accesses only.
    pub(crate) fn atomically<T>(
        &mut self,
        ordering: super::Ordering,
        accesses: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.races.atomic = Some(ordering);
        let result = accesses(self);
        self.races.atomic = None;
        result
    }
}
