//! Finds data races between the branches of nested forks, which run one after another.
//!
//! A clock ticks at each fork, branch, join and release. An earlier access is concurrent with the present one
//! if its time lies in a finished branch of a fork that is still open, and the present branch has not acquired it.

use std::fmt;

use referee_ir::OpId;
use rustc_hash::FxHashMap;

use super::ordering::{Knowledge, Ordering, Releases};
use crate::{Fault, Indices, Result, Undefined};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Read,
    Write,
    /// A store of the bits that are already there.
    SilentWrite,
}

/// Names a branch in a report, as in `iteration (2, 0)`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Actor {
    pub kind: &'static str,
    pub index: Indices,
}

impl fmt::Display for Actor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let index: Vec<_> = self.index.iter().map(i64::to_string).collect();
        write!(f, "{} ({})", self.kind, index.join(", "))
    }
}

/// An access; time zero is none.
#[derive(Clone, Copy, Default)]
struct Stamp {
    time: u32,
    op: OpId,
}

/// What has happened to one granule of memory.
#[derive(Clone, Copy, Default)]
struct History {
    write: Stamp,
    /// An access that only a change of the bits conflicts with.
    read: Stamp,
    atomic: Stamp,
}

/// Histories per granule. Granules start as large as the first access allows, and split when a finer one comes.
struct Shadow {
    granule_bits: u32,
    histories: Vec<History>,
}

#[derive(Clone, Default)]
struct Moment {
    actor: Actor,
    /// The time of the fork that it is a branch of; zero for none.
    forked: u32,
}

struct Fork {
    start: u32,
    branch_start: u32,
    /// What each branch knows at its start, and what the finished ones know together.
    inherited: Knowledge,
    gathered: Knowledge,
}

#[derive(Default)]
pub(crate) struct Races {
    forks: Vec<Fork>,
    now: u32,
    /// Who was running from each of these times on.
    actors: Vec<(u32, Moment)>,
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
        self.actors.clear();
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

    fn tick(&mut self, moment: Moment) -> u32 {
        self.now = self.now.saturating_add(1);
        self.actors.push((self.now, moment));
        self.now
    }

    fn actor(&self, time: u32) -> Moment {
        let started = self.actors.partition_point(|&(start, _)| start <= time);
        self.actors[..started].last().map(|(_, moment)| moment.clone()).unwrap_or_default()
    }

    /// As in `thread (3, 0, 0) of subgroup (0) of block (1, 0, 0)`.
    fn name(&self, time: u32) -> String {
        let outwards = std::iter::successors(Some(self.actor(time)), |moment| Some(self.actor(moment.forked)));
        let names: Vec<_> = outwards.take_while(|moment| moment.forked != 0).map(|it| it.actor.to_string()).collect();
        names.join(" of ")
    }

    /// Opens a set of branches that may run in any order.
    pub fn fork(&mut self) {
        let start = self.tick(self.actor(self.now));
        self.has_forked = true;
        self.forks.push(Fork { start, branch_start: start, inherited: self.knowledge, gathered: self.knowledge });
    }

    /// Starts the next branch of the innermost fork.
    pub fn branch(&mut self, actor: Actor) {
        let time = self.tick(Moment { actor, forked: self.forks.last().map_or(0, |fork| fork.start) });
        if let Some(fork) = self.forks.last_mut() {
            (fork.branch_start, fork.gathered) = (time, fork.gathered.and(self.knowledge));
            self.knowledge = fork.inherited;
        }
    }

    /// Closes the innermost fork: what follows is ordered after all of its branches.
    pub fn join(&mut self) {
        match self.forks.pop() {
            Some(fork) if self.is_watching() => {
                self.tick(self.actor(fork.start));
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
        size: u64,
        offset: u64,
        length: u64,
        access: Access,
        op: Option<OpId>,
    ) -> Result<()> {
        let bits = (offset | length).trailing_zeros();
        let fresh =
            || Shadow { granule_bits: bits, histories: vec![History::default(); size.div_ceil(1 << bits) as usize] };
        let shadow = self.shadows.entry(allocation).or_insert_with(fresh);
        if bits < shadow.granule_bits {
            let parts = 1 << (shadow.granule_bits - bits);
            shadow.histories =
                shadow.histories.iter().flat_map(|&history| std::iter::repeat_n(history, parts)).collect();
            shadow.granule_bits = bits;
        }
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
        let keep = |slot: &mut Stamp, stamp: Stamp| *slot = if concurrent(slot) { *slot } else { stamp };
        let mut conflict = None;
        for history in &mut shadow.histories[(offset >> shadow.granule_bits) as usize..]
            [..(length >> shadow.granule_bits) as usize]
        {
            let rivals = match (access, self.atomic.is_some()) {
                (Access::Read, false) => [history.write, history.atomic, Stamp::default()],
                (Access::Read, true) => [history.write, Stamp::default(), Stamp::default()],
                (Access::Write, false) => [history.write, history.atomic, history.read],
                (Access::Write, true) => [history.write, history.read, Stamp::default()],
                (Access::SilentWrite, _) => [Stamp::default(); 3],
            };
            conflict = conflict.or(rivals.into_iter().find(concurrent));
            match (access, self.atomic.is_some()) {
                (Access::Read, false) => keep(&mut history.read, now),
                (Access::Write, false) => history.write = now,
                (Access::Write, true) => keep(&mut history.atomic, now),
                (Access::SilentWrite, false) => {
                    // This branch may now read the bits as its own, but not change them.
                    keep(&mut history.read, if concurrent(&history.write) { history.write } else { now });
                    history.write = Stamp::default();
                }
                (_, true) => {}
            }
        }
        conflict.map_or(Ok(()), |earlier| Err(self.race(earlier, now)))
    }

    #[cold]
    fn race(&self, earlier: Stamp, now: Stamp) -> Fault {
        let (first, later) = (self.name(earlier.time), self.name(now.time));
        let part = format!("{first} accessed the same memory here");
        Fault::from(Undefined::Race { earlier: first, later }).noting(Some(earlier.op), part)
    }
}
