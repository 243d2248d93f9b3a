//! Finds data races between the branches of nested forks, which run one after another.
//!
//! A clock ticks at each fork, branch, join and release. An earlier access is concurrent with the present one
//! if its time lies in a finished branch of a fork that is still open, and the present branch has not acquired it.

use referee_ir::OpId;
use rustc_hash::FxHashMap;

use super::ordering::{Knowledge, Ordering, Releases};
use super::roster::{Actor, Roster};
use super::shadow::{Shadow, Stamp, Stamps};
use crate::{Fault, Result, Undefined};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Read,
    Write,
    /// A store of the bits that are already there.
    SilentWrite,
}

struct Fork {
    start: u32,
    branch_start: u32,
    /// That of the branch that forked.
    depth: usize,
    /// What each branch knows at its start, and what the finished ones know together.
    inherited: Knowledge,
    gathered: Knowledge,
}

#[derive(Default)]
pub(crate) struct Races {
    forks: Vec<Fork>,
    now: u32,
    roster: Roster,
    knowledge: Knowledge,
    releases: Releases,
    shadows: FxHashMap<usize, Shadow>,
    /// That of the atomic operation that accesses are part of.
    pub(super) atomic: Option<Ordering>,
    pub(super) has_forked: bool,
}

impl Races {
    pub(super) fn reset(&mut self) {
        self.forks.clear();
        self.roster.clear();
        self.shadows.clear();
        self.releases.clear();
        (self.now, self.knowledge, self.atomic) = Default::default();
    }

    #[inline(always)]
    pub fn is_watching(&self) -> bool {
        !self.forks.is_empty()
    }

    /// How many forks are open.
    pub fn depth(&self) -> usize {
        self.forks.len()
    }

    fn tick(&mut self) -> u32 {
        self.now = self.now.saturating_add(1);
        self.now
    }

    /// Opens a set of branches that may run in any order.
    pub fn fork(&mut self) {
        let (start, depth) = (self.tick(), self.roster.depth());
        self.has_forked = true;
        self.forks.push(Fork {
            start,
            branch_start: start,
            depth,
            inherited: self.knowledge,
            gathered: self.knowledge,
        });
    }

    /// Starts the next branch of the innermost fork.
    pub fn branch(&mut self, actor: Actor) {
        let time = self.tick();
        if let Some(fork) = self.forks.last_mut() {
            (fork.branch_start, fork.gathered) = (time, fork.gathered.and(self.knowledge));
            self.knowledge = fork.inherited;
            self.roster.enter(fork.depth, actor, time);
        }
    }

    /// Closes the innermost fork: what follows is ordered after all of its branches.
    pub fn join(&mut self) {
        match self.forks.pop() {
            Some(fork) if self.is_watching() => {
                let time = self.tick();
                self.roster.resume(fork.depth, time);
                self.knowledge = fork.gathered.and(self.knowledge);
            }
            _ => self.reset(),
        }
    }

    pub fn fence(&mut self, ordering: Ordering) {
        if self.is_watching() {
            self.knowledge.fence(ordering, self.now);
            self.now = self.now.saturating_add(ordering.releases.into());
        }
    }

    pub(super) fn forget(&mut self, allocation: usize) {
        if self.is_watching() {
            self.shadows.remove(&allocation);
        }
    }

    #[inline(never)]
    pub(super) fn record(
        &mut self,
        allocation: usize,
        offset: u64,
        length: u64,
        access: Access,
        op: Option<OpId>,
    ) -> Result<()> {
        if self.now == u32::MAX {
            return Err(Fault::unsupported("more than 2^32 parallel iterations or turns of threads at a stretch"));
        }
        self.roster.list();
        let shadow = self.shadows.entry(allocation).or_default();
        let now = Stamp { time: self.now, op: op.unwrap_or_default() };
        match (access, self.atomic) {
            (_, None) => {}
            (Access::Read, Some(ordering)) => self.releases.read((allocation, offset), ordering, &mut self.knowledge),
            (_, Some(ordering)) => {
                self.releases.write((allocation, offset), ordering, self.knowledge, self.now);
                self.now = self.now.saturating_add(ordering.releases.into());
            }
        }
        let concurrent = |stamp: &Stamp| {
            stamp.time > self.knowledge.ordered
                && self.forks.iter().any(|fork| (fork.start..fork.branch_start).contains(&stamp.time))
        };
        // Of two accesses, the concurrent one stays: whatever races with the other later races with it too.
        let keep = |stamps: &mut Stamps, granule, stamp| {
            let old = stamps.get(granule);
            if old != stamp && !concurrent(&old) {
                stamps.set(granule, stamp);
            }
        };
        let mut conflict = None;
        for granule in shadow.granules(offset, length) {
            let Shadow { writes, reads, atomics, .. } = shadow;
            let (write, is_atomic) = (writes.get(granule), self.atomic.is_some());
            if access != Access::SilentWrite {
                let atomic = if is_atomic { Stamp::default() } else { atomics.get(granule) };
                let read = if access == Access::Read { Stamp::default() } else { reads.get(granule) };
                conflict = conflict.or([write, atomic, read].into_iter().find(concurrent));
            }
            match (access, is_atomic) {
                (Access::Read, false) => keep(reads, granule, now),
                (Access::Write, false) => writes.set(granule, now),
                (Access::Write, true) => keep(atomics, granule, now),
                (Access::SilentWrite, false) => {
                    // This branch may now read the bits as its own, but not change them.
                    keep(reads, granule, if concurrent(&write) { write } else { now });
                    if write.time != 0 {
                        writes.set(granule, Stamp::default());
                    }
                }
                (_, true) => {}
            }
        }
        conflict.map_or(Ok(()), |earlier| Err(self.race(earlier, now)))
    }

    #[cold]
    fn race(&self, earlier: Stamp, now: Stamp) -> Fault {
        let (first, later) = (self.roster.name(earlier.time), self.roster.name(now.time));
        let part = format!("{first} accessed the same memory here");
        Fault::from(Undefined::Race { earlier: first, later }).noting(Some(earlier.op), part)
    }
}
