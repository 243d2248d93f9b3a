//! The order that atomic operations give to the accesses around them.
//!
//! Branches run one after another, so to be ordered after a release is taken to mean after all that ran before it.
//! That can hide a race, but never shows one that is not there.

use referee_ir::Operation;
use rustc_hash::FxHashMap;

/// What an atomic operation or a fence orders.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ordering {
    pub acquires: bool,
    pub releases: bool,
}

impl Ordering {
    pub const RELAXED: Ordering = Ordering { acquires: false, releases: false };
    pub const BOTH: Ordering = Ordering { acquires: true, releases: true };

    /// That of an operation of `llvm`, which numbers them, or of `spirv`.
    pub(crate) fn of(op: &Operation) -> Ordering {
        let number = op.integer("ordering").or(op.integer("success_ordering"));
        let says = |word: &str| {
            let mut words = ["semantics", "equal_semantics", "memory_semantics"].iter().flat_map(|it| op.keywords(it));
            words.any(|it| it.contains(word) || it == "SequentiallyConsistent")
        };
        Ordering {
            acquires: matches!(number, Some(4 | 6 | 7)) || says("Acquire"),
            releases: matches!(number, Some(5..=7)) || says("Release"),
        }
    }
}

/// What a branch has learnt from others, as times of the race detector's clock.
#[derive(Clone, Copy, Default)]
pub(super) struct Knowledge {
    /// All up to this time is ordered before the branch.
    pub ordered: u32,
    /// The latest release that it has read from, which a fence would acquire.
    seen: u32,
    /// Its latest releasing fence.
    fenced: u32,
}

impl Knowledge {
    pub fn and(self, other: Knowledge) -> Knowledge {
        Knowledge {
            ordered: self.ordered.max(other.ordered),
            seen: self.seen.max(other.seen),
            fenced: self.fenced.max(other.fenced),
        }
    }

    pub fn fence(&mut self, ordering: Ordering, now: u32) {
        if ordering.acquires {
            self.ordered = self.ordered.max(self.seen);
        }
        if ordering.releases {
            self.fenced = now;
        }
    }
}

/// By allocation and offset, the time of the latest release there.
#[derive(Default)]
pub(super) struct Releases(FxHashMap<(usize, u64), u32>);

impl Releases {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn read(&self, place: (usize, u64), ordering: Ordering, reader: &mut Knowledge) {
        let released = self.0.get(&place).copied().unwrap_or(0);
        reader.seen = reader.seen.max(released);
        if ordering.acquires {
            reader.ordered = reader.ordered.max(released);
        }
    }

    pub fn write(&mut self, place: (usize, u64), ordering: Ordering, writer: Knowledge, now: u32) {
        let time = if ordering.releases { now } else { writer.fenced };
        if time > 0 {
            self.0.entry(place).and_modify(|known| *known = time.max(*known)).or_insert(time);
        }
    }
}
