//! The `gpu` dialect and those that it lowers to. Host operations finish at once, so tokens carry nothing.

pub mod barriers;
pub mod fragment;
pub mod group;
mod host;
pub mod ids;
mod launch;
pub mod library;
pub mod mma;
mod needs;
pub mod nvgpu;
pub mod nvvm;
mod nvvm_matrices;
pub mod product;
pub mod ptx;
mod tensor_map;
pub mod tma;
pub mod vendors;
mod warp;

use referee_ir::Operation;

pub(crate) use launch::function_attributions;
pub use launch::known_sizes;
pub use needs::Needs;

use self::ids::{Id, id};
use crate::decode::Decoder;
use crate::dialects::func;
use crate::exec::Scope;
use crate::fault::OrMalformed;
use crate::table::{OpDef, declaration, hint, op, yielding};
use crate::{Result, runtime};

const BOUND: &str = "If the value breaks `upper_bound`.";
const PART_OF_BLOCK: &str = "If some threads of the block reach it and others do not.";
const WIDTH: &str = "If `width` differs between lanes, or one of the first `width` is not active.";
const ANY_ORDER: &str = "Floats are combined in any order.";

#[rustfmt::skip]
pub static OPS: &[OpDef] = &[
    declaration("gpu.module", "Holds kernels and what they use."),
    declaration("gpu.func", "Defines a kernel or a device function, with its workgroup and private buffers."),
    op("gpu.return", "Ends the function with these results.", func::ret),
    yielding("gpu.terminator", "Ends a thread of `gpu.launch`."),
    yielding("gpu.yield", "Gives the results of a region."),
    op("gpu.launch", "Runs its region on every thread of a grid of blocks.", launch::region).undefined("If two threads race."),
    op("gpu.launch_func", "Runs a kernel on every thread of a grid of blocks.", launch::function).undefined("If two threads race, or a size is not the one that the kernel declares."),
    op("gpu.thread_id", "Gives the thread's place in its block.", |d, op| id(d, op, Id::Thread)).undefined(BOUND),
    op("gpu.block_id", "Gives the block's place in the grid.", |d, op| id(d, op, Id::Block)).undefined(BOUND),
    op("gpu.global_id", "Gives the thread's place in the whole grid.", |d, op| id(d, op, Id::Global)).undefined(BOUND),
    op("gpu.block_dim", "Gives a block's size in threads.", |d, op| id(d, op, Id::BlockSize)).undefined(BOUND),
    op("gpu.grid_dim", "Gives the grid's size in blocks.", |d, op| id(d, op, Id::GridSize)).undefined(BOUND),
    op("gpu.cluster_id", "Gives the cluster's place in the grid.", |d, op| id(d, op, Id::Cluster)).undefined(BOUND),
    op("gpu.cluster_dim", "Gives the grid's size in clusters.", |d, op| id(d, op, Id::Clusters)).undefined(BOUND),
    op("gpu.cluster_block_id", "Gives the block's place in its cluster.", |d, op| id(d, op, Id::BlockInCluster)).undefined(BOUND),
    op("gpu.cluster_dim_blocks", "Gives a cluster's size in blocks.", |d, op| id(d, op, Id::ClusterSize)).undefined(BOUND),
    op("gpu.lane_id", "Gives the thread's place in its subgroup.", |d, op| id(d, op, Id::Lane)).undefined(BOUND),
    op("gpu.subgroup_id", "Gives the subgroup's place in its block.", |d, op| id(d, op, Id::Subgroup)).undefined(BOUND),
    op("gpu.subgroup_size", "Gives a subgroup's size in lanes.", |d, op| id(d, op, Id::SubgroupSize)).undefined(BOUND),
    op("gpu.num_subgroups", "Gives a block's size in subgroups.", |d, op| id(d, op, Id::Subgroups)).undefined(BOUND),
    op("gpu.dynamic_shared_memory", "Gives the bytes of workgroup memory that the launch asked for.", launch::dynamic_memory),
    op("gpu.barrier", "Waits for all threads of the block, and orders their memory accesses.", barrier).undefined(PART_OF_BLOCK),
    op("gpu.all_reduce", "Combines a value of each thread of the block.", group::all_reduce).undefined(PART_OF_BLOCK).latitude(ANY_ORDER),
    op("gpu.subgroup_reduce", "Combines a value of each active lane of a subgroup, or of a cluster of its lanes.", group::subgroup_reduce).undefined("With `uniform`, if only some lanes reach it.").latitude(ANY_ORDER),
    op("gpu.shuffle", "Gives another lane's value, and whether that lane is among the first `width`.", group::shuffle).poison("If either lane is not among the first `width`, or the offset is no lane's number.").undefined(WIDTH),
    op("gpu.rotate", "Gives the value of the lane `offset` further on, counting round the first `width`.", group::rotate).poison("If the lane is not among the first `width`.").undefined(WIDTH),
    op("gpu.subgroup_broadcast", "Gives one lane's value to all.", group::broadcast).poison("If that lane is not active, or lanes disagree on it."),
    op("gpu.warp_execute_on_lane_0", "Runs its region on lane 0, with vectors gathered from all lanes and dealt out to them.", warp::execute_on_lane_0),
    op("vector.warp_execute_on_lane_0", "The name of `gpu.warp_execute_on_lane_0` up to MLIR 19.", warp::execute_on_lane_0),
    op("gpu.printf", "Prints as C's `printf` does.", printf),
    op("gpu.alloc", "Makes an uninitialised buffer.", host::alloc),
    op("gpu.dealloc", "Frees a buffer.", host::dealloc).undefined("If it is not a live allocation."),
    op("gpu.memcpy", "Copies its second buffer into its first.", host::memcpy).undefined("If their shapes differ."),
    op("gpu.memset", "Sets every element of a buffer.", host::memset),
    op("gpu.wait", "Waits for earlier work, which has finished already.", tokens),
    hint("gpu.host_register", "Lets kernels reach a host buffer."),
    hint("gpu.host_unregister", "Undoes `gpu.host_register`."),
    hint("gpu.set_default_device", "Picks a device."),
];

pub fn barrier(d: &mut Decoder, _: &Operation) -> Result<()> {
    d.collective(Scope::Block, |_, _| Ok(()))
}

/// Gives each result that is a token its one value.
pub fn tokens(d: &mut Decoder, op: &Operation) -> Result<()> {
    let token = d.index_constant(0)?;
    (0..op.results.len()).try_for_each(|index| match d.ty(op.results[index]).as_dialect() {
        Some(_) => d.alias(op, index, token),
        None => Ok(()),
    })
}

/// Before a thread writes a whole tile, the other lanes of its subgroup catch up with it. They all hold the same
/// tile, so that reading it, changing it and writing it back is no race.
pub(crate) fn keep_lockstep(d: &mut Decoder, op: &Operation) -> Result<()> {
    let is_tile = || d.operand_type(op, 0).is_ok_and(|ty| ty.as_vector().is_some_and(|it| it.shape.len() > 1));
    if op.is("vector.transfer_write") && op.results.is_empty() && is_tile() {
        d.collective(Scope::Lockstep, |_, _| Ok(()))?;
    }
    Ok(())
}

fn printf(d: &mut Decoder, op: &Operation) -> Result<()> {
    let format = op.attribute("format").and_then(|it| it.as_bytes()).or_malformed("a format")?.to_vec();
    let types: Vec<_> = op.operands.iter().map(|&value| d.ty(value).clone()).collect();
    let slots = d.word_slots(&op.operands)?;
    d.emit(move |machine, frame| {
        runtime::printf::print(machine, &format, slots.iter().map(|&slot| frame.word(slot)).zip(&types))
    })
}
