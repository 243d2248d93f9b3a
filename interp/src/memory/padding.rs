//! Room for code that reaches narrow elements through whole words.

use super::{Memory, index_of};

impl Memory {
    /// Adds uninitialised bytes to the allocation at `address`, until its size is a multiple of `unit`.
    pub(crate) fn pad(&mut self, address: u64, unit: u64) {
        if self.allocation(address).is_none_or(|it| !it.live || it.size.is_multiple_of(unit)) {
            return;
        }
        let allocation = &mut self.allocations[index_of(address)];
        let size = allocation.size.next_multiple_of(unit);
        self.used += size - std::mem::replace(&mut allocation.size, size);
        allocation.bytes.resize(size as usize, 0);
        allocation.known.resize(size as usize, 0);
        self.races.forget(index_of(address));
    }
}
