//! What `gpu` lowers to on other vendors' devices: ids, barriers and shuffles in `rocdl`, ROCm's library and OpenCL.

use referee_ir::{Operation, ValueId};

use super::group::{Step, broadcast, exchange, shuffle_step};
use super::ids::{Id, register};
use super::{PART_OF_BLOCK, barrier};
use crate::decode::Decoder;
use crate::dialects::scalar_ops::uniform;
use crate::exec::Scope;
use crate::runtime::printf;
use crate::table::{OpDef, op};
use crate::{Fault, Result, Word};

#[rustfmt::skip]
pub static OPS: &[OpDef] = &[
    op("rocdl.barrier", "Waits for all threads of the block, and orders their memory accesses.", barrier).undefined(PART_OF_BLOCK),
    op("rocdl.s.barrier", "Waits for all threads of the block.", barrier).undefined(PART_OF_BLOCK),
    op("rocdl.wavefrontsize", "Gives a subgroup's size in lanes.", |d, op| register(d, op, Id::SubgroupSize, 0)),
    op("rocdl.mbcnt.lo", "Adds to its second operand how many of lanes 0 to 31 are in the mask and below this lane.", |d, op| count_lanes(d, op, 0)),
    op("rocdl.mbcnt.hi", "Adds to its second operand how many of lanes 32 to 63 are in the mask and below this lane.", |d, op| count_lanes(d, op, 32)),
    op("rocdl.readfirstlane", "Gives the value of the first active lane to all.", broadcast),
    op("rocdl.readlane", "Gives the value of one lane to all.", read_lane).poison("If that lane is not active, or lanes disagree on it."),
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

/// A subgroup may have 64 lanes on these devices, so the number of a lane that ours lacks is no fault.
fn read_lane(d: &mut Decoder, op: &Operation) -> Result<()> {
    let lane = d.word_operand(op, 1)?;
    d.emit(move |machine, frame| match machine.thread()?.launch.subgroup_size as u64 {
        lanes if (lanes..64).contains(&frame.word(lane).bits) => Err(Fault::unsupported("a subgroup of 64 lanes")),
        _ => Ok(()),
    })?;
    broadcast(d, op)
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

/// A call of `__ockl_printf_append_string_n` or `_args`. Each takes what the one before gave, and the last one prints.
pub fn append_to_message(d: &mut Decoder, op: &Operation) -> Result<()> {
    let unknown = || Fault::unsupported("a ROCm `printf` whose parts are not at hand");
    let stated = |value: &ValueId| d.definition(*value)?.integer("value");
    if op.operands.last().and_then(stated).ok_or_else(unknown)? != 0 {
        let (mut part, mut values) = (op, Vec::new());
        while callee(part) == Some("__ockl_printf_append_args") {
            let count = part.operands.get(1).and_then(stated).ok_or_else(unknown)?;
            values.splice(..0, part.operands[2..].iter().take(count as usize).copied());
            part = d.definition(part.operands[0]).filter(|earlier| earlier.id < part.id).ok_or_else(unknown)?;
        }
        if callee(part) != Some("__ockl_printf_append_string_n") {
            return Err(unknown());
        }
        // Each value comes as 64 bits. The cast that made it knows its type.
        let uncast = |value| {
            let cast = d.definition(value).filter(|it| it.is("llvm.bitcast") || it.is("llvm.zext"));
            cast.and_then(|it| it.operands.first().copied()).unwrap_or(value)
        };
        let values: Vec<_> = values.into_iter().map(uncast).collect();
        let types: Vec<_> = values.iter().map(|&value| d.ty(value).clone()).collect();
        let (format, slots) = (d.word_operand(part, 1)?, d.word_slots(&values)?);
        d.emit(move |machine, frame| {
            let text = machine.memory.c_string(frame.word(format).require("the format")?)?;
            printf::print(machine, &text, slots.iter().map(|&slot| frame.word(slot)).zip(&types))
        })?;
    }
    uniform(d, op, Word::ZERO)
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

fn shuffled(function: &str) -> Option<Step> {
    let mode = plain_name(function)?.strip_prefix("sub_group_shuffle")?;
    shuffle_step(mode.strip_prefix('_').unwrap_or("idx"))
}

/// OpenCL's shuffles give an undefined value for a lane that is not active.
fn shuffle(d: &mut Decoder, op: &Operation, step: Step) -> Result<()> {
    let (slots, offset) = ((d.operand(op, 0)?, d.result(op, 0)?), d.word_operand(op, 1)?);
    let missing = Word::UNDEFINED.truncated(d.scalar_type(d.result_type(op, 0)?)?.width().min(64));
    d.collective(Scope::ActiveLanes, move |_, members| {
        exchange(members, slots, missing, |lane, frame| {
            let offset = Some(frame.word(offset)).filter(|word| word.is_defined());
            Ok(offset.and_then(|offset| usize::try_from(step(lane as i64, (offset.bits as u32).into(), 0)).ok()))
        })
    })
}

/// Whether a declared-only function of this name is a barrier or a shuffle, or says where the thread stands.
pub fn is_thread_function(function: &str) -> bool {
    queried(function).is_some() || shuffled(function).is_some() || plain_name(function) == Some("barrier")
}

/// The function that `op` calls, by its name.
pub fn callee(op: &Operation) -> Option<&str> {
    Some(op.attribute("callee")?.as_symbol_ref()?.last()?)
}

/// Decodes a call of a function for which [`is_thread_function`] holds.
pub fn thread_function(d: &mut Decoder, op: &Operation) -> Result<()> {
    if let Some(step) = callee(op).and_then(shuffled) {
        return shuffle(d, op, step);
    }
    let Some(id) = callee(op).and_then(queried) else { return barrier(d, op) };
    let (axis, out) = (d.trailing_indices(op, 0)?.pop(), d.result(op, 0)?);
    d.emit(move |machine, frame| match axis.map_or(Ok(0), |axis| frame.index(axis))? {
        axis @ 0..3 => machine.thread().map(|thread| frame.set_word(out, Word::new(id.of(thread, axis as usize)))),
        _ => Err(Fault::unsupported("a dimension beyond the third")),
    })
}
