//! The shape of a kernel launch, where a thread stands in it, and the memory that its block shares.

use referee_ir::{OpId, Operation, SymbolId, Type, ValueId};
use rustc_hash::FxHashMap;

use super::Machine;
use super::copies::{Copies, Tile};
use crate::{Fault, Result, Storage};

/// The lanes of an NVIDIA warp.
pub const WARP_SIZE: usize = 32;

const DYNAMIC_MEMORY_ALIGNMENT: u64 = 128;

/// Sizes or coordinates along x, y and z.
pub type Dim3 = [u64; 3];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Launch {
    /// Blocks in the grid.
    pub grid: Dim3,
    /// Threads in a block.
    pub block: Dim3,
    /// Blocks in a cluster.
    pub cluster: Dim3,
    pub subgroup_size: usize,
    /// Bytes of workgroup memory that the launch provides.
    pub dynamic_memory: u64,
    /// Whether the threads together stand for one sequential program, and so share all that it allocates.
    pub is_one_program: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Thread {
    pub launch: Launch,
    pub block_id: Dim3,
    /// Its number in the block, with x varying fastest.
    pub index: usize,
}

pub(super) fn volume(sizes: Dim3) -> u64 {
    sizes.into_iter().fold(1, u64::saturating_mul)
}

pub(super) fn coordinates(index: u64, [x, y, _]: Dim3) -> Dim3 {
    [index % x, index / x % y, index / x / y]
}

impl Launch {
    pub fn new(grid: Dim3, block: Dim3) -> Launch {
        Launch { grid, block, cluster: [1; 3], subgroup_size: WARP_SIZE, dynamic_memory: 0, is_one_program: false }
    }

    pub fn block_threads(&self) -> u64 {
        volume(self.block)
    }

    pub fn subgroups(&self) -> u64 {
        self.block_threads().div_ceil(self.subgroup_size as u64)
    }
}

impl Thread {
    /// Its coordinates in the block.
    pub fn id(&self) -> Dim3 {
        coordinates(self.index as u64, self.launch.block)
    }

    pub fn global_id(&self) -> Dim3 {
        std::array::from_fn(|axis| self.block_id[axis] * self.launch.block[axis] + self.id()[axis])
    }

    pub fn lane(&self) -> usize {
        self.index % self.launch.subgroup_size
    }

    pub fn subgroup(&self) -> usize {
        self.index / self.launch.subgroup_size
    }
}

/// What a block's shared buffer belongs to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Owner {
    /// A value that stands for the buffer.
    Value(ValueId),
    /// An operation that allocates it, and how often each thread has run that before.
    Op(OpId, u32),
    Launch,
    /// The state of the barrier that has this number.
    Barrier(u64),
}

/// The state of the block that is running.
pub(crate) struct Block {
    pub(super) thread: Thread,
    /// How many calls the other threads are in.
    pub(super) calls_of_others: usize,
    shared: FxHashMap<Owner, u64>,
    allocations_by_thread: FxHashMap<(OpId, usize), u32>,
    /// By thread.
    pub(super) copies: FxHashMap<usize, Copies>,
    pub(super) tiles: Vec<Tile>,
    /// How often threads have changed a barrier that others may be waiting for.
    pub(super) arrivals: u64,
    /// By address, the first thread that initialised each barrier.
    initialisers: FxHashMap<u64, usize>,
    /// Memory that ends with the block.
    ending: FxHashMap<u64, Storage>,
}

impl Block {
    pub(super) fn has(&self, owner: Owner) -> bool {
        self.shared.contains_key(&owner)
    }
}

/// Whether a memref lies in the memory that a block shares, in any dialect's spelling.
pub(crate) fn is_workgroup_memory(ty: &Type) -> bool {
    ty.as_memref().and_then(|memref| memref.memory_space.as_ref()).is_some_and(|space| {
        space.as_integer() == Some(3)
            || space.keywords().any(|word| matches!(word, "workgroup" | "Workgroup" | "shared"))
    })
}

pub(super) fn is_workgroup_global(global: &Operation) -> bool {
    global.integer("addr_space") == Some(3)
        || global.attribute("type").and_then(|ty| ty.as_type()).is_some_and(is_workgroup_memory)
}

impl Machine<'_> {
    /// The GPU thread that is running.
    #[inline]
    pub(crate) fn thread(&self) -> Result<&Thread> {
        self.block.as_ref().map(|block| &block.thread).ok_or_else(outside_launch)
    }

    /// The block's one buffer for `owner`, which is uninitialised at first and ends with the block.
    /// Outside a launch, each call gives a new one.
    pub(crate) fn block_storage(&mut self, owner: Owner, size: u64, align: u64) -> Result<u64> {
        if let Some(&address) = self.block.as_ref().and_then(|block| block.shared.get(&owner)) {
            return Ok(address);
        }
        let address = self.memory.allocate(size, align, Storage::Stack)?;
        if let Some(block) = &mut self.block {
            block.shared.insert(owner, address);
            block.ending.insert(address, Storage::Stack);
        }
        Ok(address)
    }

    /// Notes that this thread initialises the barrier at `address`, and says whether another did so first.
    pub(crate) fn initialises_late(&mut self, address: u64) -> bool {
        self.block
            .as_mut()
            .is_some_and(|block| *block.initialisers.entry(address).or_insert(block.thread.index) != block.thread.index)
    }

    pub(crate) fn note_arrival(&mut self) {
        self.block.iter_mut().for_each(|block| block.arrivals += 1);
    }

    /// The workgroup memory that the launch provides.
    pub(crate) fn dynamic_memory(&mut self) -> Result<u64> {
        self.block_storage(Owner::Launch, self.thread()?.launch.dynamic_memory, DYNAMIC_MEMORY_ALIGNMENT)
    }

    /// Whether an allocation is one buffer for all threads of the block.
    pub(crate) fn shares_allocation(&self, is_workgroup_memory: bool) -> bool {
        self.thread().is_ok_and(|thread| is_workgroup_memory || thread.launch.is_one_program)
    }

    /// The buffer that all threads get from their next run of `op`. The first to come calls `allocate`.
    pub(crate) fn shared_allocation(
        &mut self,
        op: OpId,
        storage: Storage,
        allocate: impl FnOnce(&mut crate::Memory) -> Result<u64>,
    ) -> Result<u64> {
        let block = self.block.as_mut().ok_or_else(outside_launch)?;
        let count = block.allocations_by_thread.entry((op, block.thread.index)).or_default();
        let key = Owner::Op(op, std::mem::replace(count, *count + 1));
        if let Some(&address) = block.shared.get(&key) {
            return Ok(address);
        }
        let address = allocate(&mut self.memory)?;
        block.shared.insert(key, address);
        block.ending.extend((storage == Storage::Stack).then_some((address, storage)));
        Ok(address)
    }

    /// Frees heap memory. Every thread frees what the block shares, so that lasts until the block ends.
    pub(crate) fn deallocate(&mut self, address: u64) -> Result<()> {
        match &mut self.block {
            Some(block) if block.thread.launch.is_one_program || block.shared.values().any(|&it| it == address) => {
                block.ending.insert(address, Storage::Heap);
                Ok(())
            }
            _ => self.memory.free(address, Storage::Heap),
        }
    }

    /// Each block starts with workgroup globals of its own.
    pub(super) fn start_block(&mut self, thread: Thread) -> Result<()> {
        let symbols = &self.program.symbols;
        let is_stale = |&symbol: &SymbolId, _: &mut u64| is_workgroup_global(symbols.get(symbol).op);
        let stale: Vec<_> = self.globals.extract_if(is_stale).collect();
        for (_, address) in stale {
            let storage = self.memory.allocation(address).map_or(Storage::Static, |it| it.storage);
            self.memory.free(address, storage)?;
        }
        let (shared, allocations_by_thread, copies, tiles, initialisers, ending) = Default::default();
        self.block = Some(Box::new(Block {
            thread,
            calls_of_others: 0,
            shared,
            allocations_by_thread,
            copies,
            tiles,
            arrivals: 0,
            initialisers,
            ending,
        }));
        Ok(())
    }

    pub(super) fn end_block(&mut self) -> Result<()> {
        let mut block = self.block.take().ok_or_else(outside_launch)?;
        block.copies.values_mut().try_for_each(|copies| copies.land(u64::MAX, &mut self.memory))?;
        block.ending.into_iter().try_for_each(|(address, storage)| self.memory.free(address, storage))
    }
}

#[cold]
pub(super) fn outside_launch() -> Fault {
    Fault::unsupported("an operation of a GPU thread outside any launch")
}
