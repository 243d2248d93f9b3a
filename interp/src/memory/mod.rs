//! One memory under memrefs and pointers alike.
//!
//! An address carries its provenance in its high bits: a generation, then the number of its allocation.
//! Each allocation lies in the middle of a zone of its own, so that a stray address is near no other.

mod access;
mod ordering;
mod padding;
mod poison;
mod races;
mod roster;
mod runs;
mod shadow;

use std::collections::VecDeque;

use referee_ir::OpId;
use rustc_hash::FxHashMap;

pub(crate) use access::check_alignment;
pub use ordering::Ordering;
pub(crate) use races::Races;
pub(crate) use roster::{Actor, Role};
pub(crate) use runs::Run;

use crate::{Fault, Limit, Result, Undefined, Word};

const ZONE_BITS: u32 = 34;
const NUMBER_BITS: u32 = 22;
const LARGEST_ALLOCATION: u64 = 1 << (ZONE_BITS - 2);
/// How many freed allocations keep their record, so that a late use can be told where the free was.
const REMEMBERED_FREES: usize = 1 << 14;
/// What an allocation takes beside its bytes.
const RECORD_BYTES: u64 = size_of::<Allocation>() as u64;

/// Where an allocation comes from, which decides how it may end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Heap,
    Stack,
    /// A global, or something else that lasts for the whole run.
    Static,
    Constant,
    /// What an unranked memref points to. Equal ones are shared, so none is ever freed.
    Descriptor,
}

#[derive(Debug)]
pub struct Allocation {
    pub base: u64,
    pub size: u64,
    pub storage: Storage,
    pub live: bool,
    created: Option<OpId>,
    freed: Option<OpId>,
    bytes: Vec<u8>,
    /// A set bit means defined, so that fresh memory is zero pages. An undefined one bit is poison, as in a [`Word`].
    known: Vec<u8>,
    /// For each byte that is poison, the operation that made it. Empty until there is one.
    makers: Vec<Option<OpId>>,
}

#[derive(Default)]
pub struct Memory {
    /// Allocation `n` is at index `n - 1`: zone zero belongs to the null pointer.
    allocations: Vec<Allocation>,
    freed: VecDeque<usize>,
    /// The descriptors that unranked memrefs point to, by content. They are never written, so equal ones are shared.
    pub(crate) descriptors: FxHashMap<Vec<Word>, u64>,
    used: u64,
    /// Tensors lie in frames, but count against the same limit.
    pub(crate) tensor_bytes: u64,
    limit: u64,
    pub(crate) races: Races,
    /// The operation that is running.
    pub(crate) at: Option<OpId>,
    /// Moves every address, to show what depends on addresses.
    pub(crate) displacement: u64,
}

#[inline(always)]
fn index_of(address: u64) -> usize {
    ((address >> ZONE_BITS & ((1 << NUMBER_BITS) - 1)) as usize).wrapping_sub(1)
}

/// Whether two addresses have the same provenance.
#[inline(always)]
pub(crate) fn same_zone(a: u64, b: u64) -> bool {
    (a ^ b) >> ZONE_BITS == 0
}

/// Fails if the system would not grant twice `bytes`, as under `ulimit -v`. A real allocation that fails ends the process.
#[inline]
pub(crate) fn require_address_space(bytes: u64) -> Result<()> {
    const WORTH_ASKING: u64 = 16 << 20;
    let is_granted = || std::hint::black_box(&mut Vec::<[u8; 2]>::new()).try_reserve_exact(bytes as usize).is_ok();
    if bytes < WORTH_ASKING || is_granted() { Ok(()) } else { Err(Limit::System(bytes).into()) }
}

impl Memory {
    pub(crate) fn reset(&mut self, limit: u64) {
        self.release();
        self.races.has_forked = false;
        (self.tensor_bytes, self.limit, self.at, self.displacement) = (0, limit, None, 0);
    }

    /// Gives up every allocation. The machine must be reset before it runs again.
    pub fn release(&mut self) {
        self.allocations.clear();
        self.freed.clear();
        self.descriptors.clear();
        self.races.reset();
        self.used = 0;
    }

    /// Whether any part of the run so far had no fixed order.
    pub fn has_run_in_parallel(&self) -> bool {
        self.races.has_forked
    }

    /// Whether other iterations or threads could be running now.
    pub fn is_running_in_parallel(&self) -> bool {
        self.races.is_watching()
    }

    /// Fails unless `bytes` more would fit the limit.
    pub fn require_room(&self, bytes: u64) -> Result<()> {
        if bytes.saturating_add(self.used + self.tensor_bytes) > self.limit {
            return Err(Limit::Memory(self.limit).into());
        }
        require_address_space(bytes)
    }

    /// Uninitialised memory whose address has this alignment and no more.
    pub fn allocate(&mut self, size: u64, align: u64, storage: Storage) -> Result<u64> {
        let is_full = self.allocations.len() + 1 == 1 << NUMBER_BITS;
        if size > LARGEST_ALLOCATION || align > 1 << 24 || (is_full && self.freed.is_empty()) {
            return Err(Limit::Memory(self.limit.min(LARGEST_ALLOCATION)).into());
        }
        self.require_room(size + RECORD_BYTES)?;
        self.used += size + RECORD_BYTES;
        let reused = if is_full || self.freed.len() > REMEMBERED_FREES { self.freed.pop_front() } else { None };
        let zone = match reused {
            Some(index) => (self.allocations[index].base >> ZONE_BITS).wrapping_add(1 << NUMBER_BITS),
            None => self.allocations.len() as u64 + 1,
        };
        let base =
            (zone << ZONE_BITS) + (1 << (ZONE_BITS - 1)) + align.next_power_of_two() * (1 + 2 * self.displacement);
        let (bytes, known) = (vec![0; size as usize], vec![0; size as usize]);
        let (created, makers) = (self.at, Vec::new());
        let allocation = Allocation { base, size, storage, live: true, created, freed: None, bytes, known, makers };
        match reused {
            Some(index) => self.allocations[index] = allocation,
            None => self.allocations.push(allocation),
        }
        Ok(base)
    }

    /// Ends the allocation that starts at `address`, which must be of this `storage`.
    pub fn free(&mut self, address: u64, storage: Storage) -> Result<()> {
        let allocation = self.allocation(address).ok_or_else(|| self.refusal(address, 0))?;
        let (size, broken) = (allocation.size, |rule| Err(allocation.explain(Undefined::Rule(rule))));
        match allocation {
            Allocation { live: false, .. } => return broken("memory is freed twice"),
            _ if allocation.storage != storage => return broken("memory that is not on the heap is freed"),
            _ if allocation.base != address => return broken("a pointer into the middle of an allocation is freed"),
            _ if storage == Storage::Heap => self.note_write(address, size, false)?,
            _ => {}
        }
        let index = index_of(address);
        let allocation = &mut self.allocations[index];
        (allocation.live, allocation.freed, allocation.bytes, allocation.known, allocation.makers) =
            (false, self.at, Vec::new(), Vec::new(), Vec::new());
        self.races.forget(index);
        self.used -= size + RECORD_BYTES;
        self.freed.push_back(index);
        Ok(())
    }

    /// From now on a write to the allocation at `address` is undefined.
    pub fn make_constant(&mut self, address: u64) {
        self.allocations
            .get_mut(index_of(address))
            .into_iter()
            .for_each(|allocation| allocation.storage = Storage::Constant);
    }

    /// The allocation, live or not, that `address` was derived from.
    #[inline]
    pub fn allocation(&self, address: u64) -> Option<&Allocation> {
        self.allocations.get(index_of(address)).filter(|allocation| same_zone(allocation.base, address))
    }

    /// Whether two addresses lie in one allocation, or at its end.
    #[inline(always)]
    pub(crate) fn holds_both(&self, a: u64, b: u64) -> bool {
        self.allocations
            .get(index_of(a))
            .is_some_and(|it| a.wrapping_sub(it.base).max(b.wrapping_sub(it.base)) <= it.size)
    }

    /// Why `length` bytes at `address` cannot be accessed.
    #[cold]
    fn refusal(&self, address: u64, length: u64) -> Fault {
        let Some(allocation) = self.allocation(address) else {
            let older = |newer: &Allocation| address < newer.base;
            return match self.allocations.get(index_of(address)) {
                _ if same_zone(address, 0) => Undefined::NullPointer,
                Some(reused) if older(reused) => Undefined::UseAfterFree,
                _ => Undefined::WildPointer,
            }
            .into();
        };
        let offset = address.wrapping_sub(allocation.base);
        allocation.explain(match allocation.live {
            false => Undefined::UseAfterFree,
            true if offset.saturating_add(length) <= allocation.size => Undefined::WriteToConstant,
            true => Undefined::OutsideAllocation { offset: offset as i64, length, size: allocation.size },
        })
    }

    /// The number of the allocation that holds `address`, and the operation that made it.
    pub(crate) fn origin(&self, address: u64) -> Option<(usize, Option<OpId>)> {
        self.allocation(address).map(|allocation| (index_of(address) + 1, allocation.created))
    }

    /// Adds to `fault` where the allocation that holds `address` was made.
    pub(crate) fn locate(&self, fault: Fault, address: u64) -> Fault {
        fault.noting(self.allocation(address).and_then(|allocation| allocation.created), ALLOCATED_HERE)
    }
}

const ALLOCATED_HERE: &str = "the buffer was allocated here";

impl Allocation {
    fn explain(&self, cause: Undefined) -> Fault {
        let end = if self.storage == Storage::Heap { "it was freed here" } else { "its scope ended here" };
        Fault::from(cause).noting(self.created, ALLOCATED_HERE).noting(self.freed, end)
    }
}
