//! Remembers which operation made the poison that memory holds, so that reports can name it after a load.

use std::ops::Range;

use super::{Allocation, Memory, index_of};
use crate::Word;

/// Larger allocations do without, since a record takes eight bytes for each of theirs.
const LARGEST_RECORDED: u64 = 1 << 20;

impl Allocation {
    fn range(&self, address: u64, length: usize) -> Range<usize> {
        let start = address.wrapping_sub(self.base) as usize;
        start..start.saturating_add(length)
    }

    fn makers_mut(&mut self, address: u64, length: usize) -> Option<&mut [Option<referee_ir::OpId>]> {
        if self.makers.is_empty() && self.live && self.size <= LARGEST_RECORDED {
            self.makers = vec![None; self.size as usize];
        }
        let range = self.range(address, length);
        self.makers.get_mut(range)
    }
}

impl Memory {
    /// Notes that `poison` goes into `length` bytes, and gives the bits that stand for it there.
    #[cold]
    pub(super) fn storing_poison(&mut self, address: u64, length: usize, poison: Word) -> Word {
        let maker = poison.poison_origin();
        let allocation = self.allocations.get_mut(index_of(address));
        let recorded = allocation.filter(|it| maker.is_some() || !it.makers.is_empty());
        recorded.and_then(|it| it.makers_mut(address, length)).into_iter().for_each(|makers| makers.fill(maker));
        Word::POISON
    }

    /// What a load gives from `length` bytes of which some are poison.
    #[cold]
    pub(super) fn loaded_poison(&self, address: u64, length: usize) -> Word {
        let maker = self.allocation(address).and_then(|it| {
            let first = it.range(address, length).find(|&at| it.bytes[at] & !it.known[at] != 0)?;
            *it.makers.get(first)?
        });
        maker.map_or(Word::POISON, |maker| Word::POISON.made_by(maker))
    }

    /// Follows a copy of `length` bytes.
    pub(super) fn copy_makers(&mut self, from: u64, to: u64, length: usize) {
        let copied = self.allocation(from).and_then(|it| it.makers.get(it.range(from, length))).map(<[_]>::to_vec);
        let target = self.allocations.get_mut(index_of(to)).filter(|it| copied.is_some() || !it.makers.is_empty());
        match (target.and_then(|it| it.makers_mut(to, length)), copied) {
            (Some(makers), Some(copied)) => makers.copy_from_slice(&copied),
            (Some(makers), None) => makers.fill(None),
            (None, _) => {}
        }
    }
}
