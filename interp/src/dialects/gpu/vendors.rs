//! What `gpu` lowers to on other vendors' devices: ids, barriers and shuffles in `rocdl`, ROCm's library and OpenCL.

use referee_ir::Operation;

use super::group::exchange;
use super::ids::{Id, register};
use super::{PART_OF_BLOCK, barrier};
use crate::decode::Decoder;
use crate::exec::Scope;
use crate::table::{OpDef, op};
use crate::{Fault, Result, Word};

#[rustfmt::skip]
pub static OPS: &[OpDef] = &[
    op("rocdl.barrier", "Waits for all threads of the block, and orders their memory accesses.", barrier).undefined(PART_OF_BLOCK),
    op("rocdl.s.barrier", "Waits for all threads of the block.", barrier).undefined(PART_OF_BLOCK),
    op("rocdl.wavefrontsize", "Gives a subgroup's size in lanes.", |d, op| register(d, op, Id::SubgroupSize, 0)),
    op("rocdl.mbcnt.lo", "Adds to its second operand how many of lanes 0 to 31 are in the mask and below this lane.", |d, op| count_lanes(d, op, 0)),
    op("rocdl.mbcnt.hi", "Adds to its second operand how many of lanes 32 to 63 are in the mask and below this lane.", |d, op| count_lanes(d, op, 32)),
    op("rocdl.ds_bpermute", "Gives the value of the lane whose number is a quarter of the first operand.", permute).poison("If that lane is not active."),
];

fn count_lanes(d: &mut Decoder, op: &Operation, first_lane: usize) -> Result<()> {
    let (mask, base, out) = (d.word_operand(op, 0)?, d.word_operand(op, 1)?, d.result(op, 0)?);
    d.emit(move |machine, frame| {
        let below = (1u64 << machine.thread()?.lane().saturating_sub(first_lane).min(32)) - 1;
        let (mask, base) = (frame.word(mask), frame.word(base));
        let sum = Word::new(base.bits.wrapping_add((mask.bits & below).count_ones().into()));
        frame.set_word(out, Word::taint([mask, base]).unwrap_or(sum).truncated(32));
        Ok(())
    })
}

fn permute(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (address, slots) = (d.word_operand(op, 0)?, (d.word_operand(op, 1)?, d.result(op, 0)?));
    let poison = Word::POISON.made_by(op.id);
    d.collective(Scope::ActiveLanes, move |machine, members| {
        let lanes = machine.thread()?.launch.subgroup_size;
        exchange(members, slots, poison, |_, frame| {
            Ok(Some(frame.word(address).require("the lane")? as usize / 4 % lanes))
        })
    })
}

/// The name in OpenCL C or ROCm's library of a function that a kernel calls.
fn plain_name(function: &str) -> Option<&str> {
    function.strip_prefix("__ockl_").or_else(|| {
        let mangled = function.strip_prefix("_Z")?;
        let (length, rest) = mangled.split_at(mangled.find(|letter: char| !letter.is_ascii_digit())?);
        rest.get(..length.parse().ok()?)
    })
}

fn queried(function: &str) -> Option<Id> {
    Some(match plain_name(function)? {
        "get_local_id" => Id::Thread,
        "get_group_id" => Id::Block,
        "get_global_id" => Id::Global,
        "get_local_size" => Id::BlockSize,
        "get_num_groups" => Id::GridSize,
        "get_sub_group_local_id" => Id::Lane,
        "get_sub_group_id" => Id::Subgroup,
        "get_sub_group_size" => Id::SubgroupSize,
        "get_num_sub_groups" => Id::Subgroups,
        _ => return None,
    })
}

/// Whether a declared-only function of this name is a barrier, or says where the thread stands.
pub fn is_thread_function(function: &str) -> bool {
    queried(function).is_some() || plain_name(function) == Some("barrier")
}

/// The function that `op` calls, by its name.
pub fn callee(op: &Operation) -> Option<&str> {
    Some(op.attribute("callee")?.as_symbol_ref()?.last()?)
}

/// Decodes a call of a function for which [`is_thread_function`] holds.
pub fn thread_function(d: &mut Decoder, op: &Operation) -> Result<()> {
    let Some(id) = callee(op).and_then(queried) else { return barrier(d, op) };
    let (axis, out) = (d.trailing_indices(op, 0)?.pop(), d.result(op, 0)?);
    d.emit(move |machine, frame| match axis.map_or(Ok(0), |axis| frame.index(axis))? {
        axis @ 0..3 => machine.thread().map(|thread| frame.set_word(out, Word::new(id.of(thread, axis as usize)))),
        _ => Err(Fault::unsupported("a dimension beyond the third")),
    })
}
