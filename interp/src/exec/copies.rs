//! Asynchronous copies. One lands as late as it may, so that a missing wait shows.

use std::collections::VecDeque;

use super::Machine;
use super::launch::outside_launch;
use crate::{Memory, Result, Word};

struct Copy {
    target: u64,
    bytes: Vec<Word>,
    group: u64,
}

/// A copy that lands when a thread tests its barrier.
pub(super) struct Tile {
    barrier: u64,
    target: u64,
    bytes: Vec<Word>,
}

fn store(target: u64, bytes: Vec<Word>, memory: &mut Memory) -> Result<()> {
    (target..).zip(bytes).try_for_each(|(address, byte)| memory.store_word(address, 8, byte))
}

/// The copies of one thread that have not landed, oldest first.
#[derive(Default)]
pub(super) struct Copies {
    pending: VecDeque<Copy>,
    /// How many groups the thread has made.
    groups: u64,
}

impl Copies {
    /// Lands the copies of the groups below `end`.
    pub fn land(&mut self, end: u64, memory: &mut Memory) -> Result<()> {
        let count = self.pending.partition_point(|copy| copy.group < end);
        self.pending.drain(..count).try_for_each(|copy| store(copy.target, copy.bytes, memory))
    }
}

impl Machine<'_> {
    fn copies(&mut self) -> Result<(&mut Copies, &mut Memory)> {
        let block = self.block.as_mut().ok_or_else(outside_launch)?;
        Ok((block.copies.entry(block.thread.index).or_default(), &mut self.memory))
    }

    pub(crate) fn start_copy(&mut self, target: u64, bytes: Vec<Word>) -> Result<()> {
        self.spend(4 * bytes.len() as u64)?;
        let (copies, memory) = self.copies()?;
        memory.fill(target, bytes.len() as u64, Word::UNDEFINED)?;
        copies.pending.push_back(Copy { target, bytes, group: copies.groups });
        Ok(())
    }

    pub(crate) fn start_tile(&mut self, barrier: u64, target: u64, bytes: Vec<Word>) -> Result<()> {
        self.memory.fill(target, bytes.len() as u64, Word::UNDEFINED)?;
        let tiles = &mut self.block.as_mut().ok_or_else(outside_launch)?.tiles;
        tiles.push(Tile { barrier, target, bytes });
        let (count, waiting) = (tiles.len() as u64, tiles.iter().map(|tile| size_of_val(&tile.bytes[..]) as u64).sum());
        self.spend(count).and_then(|()| self.memory.require_room(waiting))
    }

    /// Lands the tiles that `barrier` counts, and says how many bytes they had.
    pub(crate) fn land_tiles(&mut self, barrier: u64) -> Result<u64> {
        let tiles = &mut self.block.as_mut().ok_or_else(outside_launch)?.tiles;
        tiles.extract_if(.., |tile| tile.barrier == barrier).try_fold(0, |landed, Tile { target, bytes, .. }| {
            let landed = landed + bytes.len() as u64;
            store(target, bytes, &mut self.memory).map(|()| landed)
        })
    }

    pub(crate) fn commit_copies(&mut self) -> Result<()> {
        self.copies().map(|(copies, _)| copies.groups += 1)
    }

    /// Lands the thread's groups but for the newest `left`.
    pub(crate) fn await_copies(&mut self, left: u64) -> Result<()> {
        let (copies, memory) = self.copies()?;
        copies.land(copies.groups.saturating_sub(left), memory)
    }
}
