//! Where a thread stands in its launch.

use std::ops::Range;

use referee_ir::Operation;

use crate::decode::Decoder;
use crate::exec::{Slot, Thread};
use crate::fault::OrMalformed;
use crate::{Result, Undefined, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Id {
    Thread,
    Block,
    Global,
    BlockSize,
    GridSize,
    Cluster,
    Clusters,
    BlockInCluster,
    ClusterSize,
    Lane,
    Subgroup,
    SubgroupSize,
    Subgroups,
}

impl Id {
    pub fn of(self, thread: &Thread, axis: usize) -> u64 {
        let launch = &thread.launch;
        match self {
            Id::Thread => thread.id()[axis],
            Id::Block => thread.block_id[axis],
            Id::Global => thread.global_id()[axis],
            Id::BlockSize => launch.block[axis],
            Id::GridSize => launch.grid[axis],
            Id::Cluster => thread.block_id[axis] / launch.cluster[axis],
            Id::Clusters => launch.grid[axis].div_ceil(launch.cluster[axis]),
            Id::BlockInCluster => thread.block_id[axis] % launch.cluster[axis],
            Id::ClusterSize => launch.cluster[axis],
            Id::Lane => thread.lane() as u64,
            Id::Subgroup => thread.subgroup() as u64,
            Id::SubgroupSize => launch.subgroup_size as u64,
            Id::Subgroups => launch.subgroups(),
        }
    }

    /// A size may equal its bound; a place must lie below it.
    fn is_size(self) -> bool {
        matches!(self, Id::BlockSize | Id::GridSize | Id::Clusters | Id::ClusterSize | Id::SubgroupSize | Id::Subgroups)
    }
}

pub fn axis(name: &str) -> Option<usize> {
    ["x", "y", "z"].iter().position(|axis| *axis == name)
}

/// Writes `id` to `out`. A value outside `promised` is undefined behaviour.
pub fn read(d: &mut Decoder, id: Id, axis: usize, promised: Range<u64>, out: Slot) -> Result<()> {
    d.emit(move |machine, frame| {
        let value = id.of(machine.thread()?, axis);
        if !promised.contains(&value) {
            let rule = "within the operation's stated bounds";
            return Err(Undefined::Invalid { what: "a size or place in the launch", value: value as i64, rule }.into());
        }
        frame.set_word(out, Word::new(value));
        Ok(())
    })
}

pub fn id(d: &mut Decoder, op: &Operation, id: Id) -> Result<()> {
    let axis = op.keywords("dimension").next().map_or(Some(0), axis).or_malformed("a dimension")?;
    let end = op.integer("upper_bound").map_or(u64::MAX, |bound| (bound as u64).saturating_add(id.is_size().into()));
    let out = d.result(op, 0)?;
    read(d, id, axis, 0..end, out)
}

/// A hardware register, whose `range` is a promise.
pub fn register(d: &mut Decoder, op: &Operation, id: Id, axis: usize) -> Result<()> {
    let mut bounds = op.keywords("range").filter_map(|word| word.parse::<i64>().ok()).map(|it| u64::from(it as u32));
    let promised = bounds.next().zip(bounds.next()).filter(|(low, end)| low < end).map_or(0..u64::MAX, |it| it.0..it.1);
    let out = d.result(op, 0)?;
    read(d, id, axis, promised, out)
}
