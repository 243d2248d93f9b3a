//! The `nvvm` dialect, whose operations are PTX instructions.

use referee_ir::Operation;

use super::group::{exchange, reduce};
use super::ids::{Id, register};
use super::mma::{BAD_TILE, OPEN_SUM, WHOLE_WARP, pointer};
use super::nvgpu::{self, BAD_ROWS, RECIPROCAL};
use super::{PART_OF_BLOCK, barrier, barriers, nvvm_matrices as matrices};
use crate::decode::Decoder;
use crate::dialects::combine::Combiner;
use crate::dialects::pointer_access::fence;
use crate::exec::{Member, Scope, Slot, WARP_SIZE};
use crate::fault::{OrMalformed, well_formed};
use crate::memory::Ordering;
use crate::scalar::{FloatOp, Freedom, IntOp};
use crate::table::{OpDef, hint, op};
use crate::{Fault, Result, Word};

const OUTSIDE_MASK: &str = "For a lane that is not in its own mask.";

/// A table with three rows for each register that has an x, a y and a z.
macro_rules! with_axes {
    ($($prefix:literal => $id:ident, $meaning:literal;)*) => {
        &[$(
            op(concat!($prefix, ".x"), $meaning, |d, op| register(d, op, Id::$id, 0)),
            op(concat!($prefix, ".y"), $meaning, |d, op| register(d, op, Id::$id, 1)),
            op(concat!($prefix, ".z"), $meaning, |d, op| register(d, op, Id::$id, 2)),
        )*]
    };
}

/// Those of `rocdl` too.
#[rustfmt::skip]
pub static REGISTERS: &[OpDef] = with_axes! {
    "nvvm.read.ptx.sreg.tid" => Thread, "Gives the thread's place in its block.";
    "nvvm.read.ptx.sreg.ntid" => BlockSize, "Gives a block's size in threads.";
    "nvvm.read.ptx.sreg.ctaid" => Block, "Gives the block's place in the grid.";
    "nvvm.read.ptx.sreg.nctaid" => GridSize, "Gives the grid's size in blocks.";
    "nvvm.read.ptx.sreg.clusterid" => Cluster, "Gives the cluster's place in the grid.";
    "nvvm.read.ptx.sreg.nclusterid" => Clusters, "Gives the grid's size in clusters.";
    "nvvm.read.ptx.sreg.cluster.ctaid" => BlockInCluster, "Gives the block's place in its cluster.";
    "nvvm.read.ptx.sreg.cluster.nctaid" => ClusterSize, "Gives a cluster's size in blocks.";
    "rocdl.workitem.id" => Thread, "Gives the thread's place in its block.";
    "rocdl.workgroup.id" => Block, "Gives the block's place in the grid.";
    "rocdl.workgroup.dim" => BlockSize, "Gives a block's size in threads.";
    "rocdl.grid.dim" => GridSize, "Gives the grid's size in blocks.";
};

#[rustfmt::skip]
pub static OPS: &[OpDef] = &[
    op("nvvm.read.ptx.sreg.laneid", "Gives the thread's place in its warp.", |d, op| register(d, op, Id::Lane, 0)),
    op("nvvm.read.ptx.sreg.warpsize", "Gives a warp's size in lanes.", |d, op| register(d, op, Id::SubgroupSize, 0)),
    op("nvvm.barrier0", "Waits for all threads of the block, and orders their memory accesses.", barrier).undefined(PART_OF_BLOCK),
    op("nvvm.barrier", "Waits at a numbered barrier for this many threads, or for the whole block.", numbered_barrier).undefined(PART_OF_BLOCK),
    op("nvvm.bar.warp.sync", "Waits for the active lanes of the warp, and orders their memory accesses.", |d, _| d.collective(Scope::ActiveLanes, |_, _| Ok(()))),
    op("nvvm.shfl.sync", "Gives another lane's value, or the lane's own if the other lies beyond the clamp.", shuffle).poison("For a lane that is not in its own mask, or whose source is not active or not in the mask."),
    op("nvvm.redux.sync", "Combines a value of each lane in the mask.", redux).poison(OUTSIDE_MASK),
    op("nvvm.vote.sync", "Tells whether any, all, or all or none of the lanes in the mask hold true; or which do.", vote).poison(OUTSIDE_MASK),
    op("nvvm.vote.ballot.sync", "Tells which lanes in the mask hold true.", vote).poison(OUTSIDE_MASK),
    op("nvvm.rcp.approx.ftz.f", "Gives 1 / x, with subnormal numbers taken as zero.", nvgpu::reciprocal).latitude(RECIPROCAL),
    op("nvvm.mma.sync", "Gives A * B + C, each lane holding the elements that PTX assigns it. With `satfinite`, integers saturate.", matrices::mma_sync).undefined(WHOLE_WARP).latitude(OPEN_SUM),
    op("nvvm.ldmatrix", "Reads tiles of 8 rows of 16 bytes; lane `8t + r` points to row `r` of tile `t`.", matrices::ldmatrix).undefined(BAD_ROWS),
    op("nvvm.stmatrix", "Writes tiles as `nvvm.ldmatrix` reads them.", matrices::stmatrix).undefined(BAD_ROWS),
    op("nvvm.wmma.load", "Reads a tile into registers, in an arrangement that is not specified.", matrices::wmma_load).undefined(BAD_TILE),
    op("nvvm.wmma.store", "Writes a tile from registers.", matrices::wmma_store).undefined(BAD_TILE),
    op("nvvm.wmma.mma", "Gives A * B + C. Integers wrap.", matrices::wmma).undefined(WHOLE_WARP).latitude(OPEN_SUM),
    op("nvvm.cp.async.shared.global", "Starts a copy, padded with zeros. Until it is waited for, the target is uninitialised.", async_copy).undefined("If it leaves an allocation, is not aligned to its size, or reads more than it writes."),
    op("nvvm.cp.async.commit.group", "Makes a group of the thread's copies that are in none yet.", nvgpu::commit_copies),
    op("nvvm.cp.async.wait.group", "Finishes the thread's groups of copies, but for the newest `n`.", |d, op| nvgpu::await_copies(d, op, "n")),
    op("nvvm.elect.sync", "Gives true to one of the lanes in the mask; here, the first.", elect).poison(OUTSIDE_MASK),
    op("nvvm.memory.barrier", "Makes the relaxed atomic operations around it acquire and release.", |d, _| fence(d, Ordering::BOTH)),
    hint("nvvm.nanosleep", "Lets some time pass."),
    hint("nvvm.setmaxregister", "Changes how many registers the warp has."),
    hint("nvvm.prefetch", "Names memory that will be accessed soon."),
];

fn numbered_barrier(d: &mut Decoder, op: &Operation) -> Result<()> {
    match op.operand_groups().unwrap_or_default()[..] {
        _ if !op.results.is_empty() => Err(Fault::unsupported("a barrier with a reduction")),
        [id, threads, ..] if !op.operands.is_empty() => {
            barriers::numbered(d, d.word_slots(id)?.pop(), d.word_slots(threads)?.pop(), true)
        }
        _ => barrier(d, op),
    }
}

fn elect(d: &mut Decoder, op: &Operation) -> Result<()> {
    let mask = d.word_slots(&op.operands)?.pop().map_or_else(|| d.index_constant(u32::MAX.into()), Ok)?;
    let out = d.result(op, 0)?;
    masked(d, op, [mask, out], move |_, team| {
        team.iter_mut().enumerate().for_each(|(at, member)| member.frame.set_word(out, Word::new((at == 0).into())));
        Ok(())
    })
}

fn is_in(mask: u64, lane: usize) -> bool {
    lane < WARP_SIZE && mask >> lane & 1 == 1
}

/// A collective operation that runs apart for each set of lanes that name the same mask and are in it.
/// Other lanes get poison in `out`.
fn masked(
    d: &mut Decoder,
    op: &Operation,
    [mask, out]: [Slot; 2],
    run: impl Fn(&mut crate::Machine, &mut [Member]) -> Result<()> + Send + Sync + 'static,
) -> Result<()> {
    let poison = Word::POISON.made_by(op.id);
    d.collective(Scope::ActiveLanes, move |machine, members| {
        members.iter().try_for_each(|member| member.frame.word(mask).require("the mask").map(drop))?;
        let team = |member: &Member| Some(member.frame.word(mask).bits).filter(|&mask| is_in(mask, member.lane));
        members.sort_by_key(team);
        for members in members.chunk_by_mut(|a, b| team(a) == team(b)) {
            match team(&members[0]) {
                Some(_) => run(machine, members)?,
                None => members.iter_mut().for_each(|member| member.frame[out].fill(poison)),
            }
        }
        Ok(())
    })
}

#[derive(Clone, Copy)]
enum Direction {
    Up,
    Down,
    Butterfly,
    Index,
}

/// The lane that `lane` reads from, if it lies within bounds. `control` is a clamp, with a mask of segments above it.
fn shuffle_source(direction: Direction, lane: i64, offset: i64, control: i64) -> Option<usize> {
    let (offset, clamp, segment) = (offset & 31, control & 31, control >> 8 & 31);
    let (first, bound) = (lane & segment, lane & segment | clamp & !segment);
    let source = match direction {
        Direction::Up => return Some(lane - offset).filter(|&source| source >= bound).map(|source| source as usize),
        Direction::Down => lane + offset,
        Direction::Butterfly => lane ^ offset,
        Direction::Index => first | offset & !segment,
    };
    (source <= bound).then_some(source as usize)
}

fn shuffle(d: &mut Decoder, op: &Operation) -> Result<()> {
    let direction = match op.keywords("kind").next() {
        Some("up") => Direction::Up,
        Some("down") => Direction::Down,
        Some("bfly") => Direction::Butterfly,
        Some("idx") => Direction::Index,
        _ => return Err(Fault::malformed("expected a kind of shuffle")),
    };
    let [mask, value, offset, control] = d.word_slots(&op.operands)?[..] else {
        return Err(Fault::malformed("expected four operands"));
    };
    let (out, poison) = (d.result(op, 0)?, Word::POISON.made_by(op.id));
    let (result, valid) = (out.part(0, 1)?, out.part(1, 1).ok());
    masked(d, op, [mask, out], move |_, team| {
        exchange(team, (value, result), poison, |lane, frame| {
            let [offset, control] =
                [frame.word(offset).require("the offset")?, frame.word(control).require("the clamp")?];
            let source = shuffle_source(direction, lane as i64, offset as i64, control as i64);
            valid.into_iter().for_each(|valid| frame.set_word(valid, Word::new(source.is_some().into())));
            Ok(source.or(Some(lane)))
        })
    })
}

fn redux(d: &mut Decoder, op: &Operation) -> Result<()> {
    let keeps_nan = op.flag("nan");
    let combiner = match op.keywords("kind").next().filter(|_| !op.flag("abs")) {
        Some("add") => Combiner::Int(IntOp::Add),
        Some("and") => Combiner::Int(IntOp::And),
        Some("or") => Combiner::Int(IntOp::Or),
        Some("xor") => Combiner::Int(IntOp::Xor),
        Some("min") => Combiner::Int(IntOp::MinS),
        Some("max") => Combiner::Int(IntOp::MaxS),
        Some("umin") => Combiner::Int(IntOp::MinU),
        Some("umax") => Combiner::Int(IntOp::MaxU),
        Some("fmin") => Combiner::Float(if keeps_nan { FloatOp::Minimum } else { FloatOp::MinNum }),
        Some("fmax") => Combiner::Float(if keeps_nan { FloatOp::Maximum } else { FloatOp::MaxNum }),
        _ => return Err(Fault::unsupported("this kind of `nvvm.redux.sync`")),
    };
    let kernel = combiner.kernel(d, d.scalar_type(d.result_type(op, 0)?)?, Freedom::empty())?;
    let (value, mask, out) = (d.word_operand(op, 0)?, d.word_operand(op, 1)?, d.result(op, 0)?);
    masked(d, op, [mask, out], move |machine, team| reduce(machine, team, &kernel, (value, out), |_| 0))
}

fn vote(d: &mut Decoder, op: &Operation) -> Result<()> {
    let decide: fn(u64, u64) -> u64 = match op.keywords("kind").next() {
        Some("any") => |ayes, _| (ayes != 0).into(),
        Some("all") => |ayes, voters| (ayes == voters).into(),
        Some("uni") => |ayes, voters| (ayes == 0 || ayes == voters).into(),
        _ => |ayes, _| ayes,
    };
    let (mask, predicate, out) = (d.word_operand(op, 0)?, d.word_operand(op, 1)?, d.result(op, 0)?);
    masked(d, op, [mask, out], move |_, team| {
        let lanes = |vote: &dyn Fn(&Member) -> u64| team.iter().map(|it| (vote(it) & 1) << it.lane).sum();
        let outcome = Word::taint(team.iter().map(|member| member.frame.word(predicate)))
            .unwrap_or(Word::new(decide(lanes(&|it| it.frame.word(predicate).bits), lanes(&|_| 1))));
        team.iter_mut().for_each(|member| member.frame.set_word(out, outcome));
        Ok(())
    })
}

fn async_copy(d: &mut Decoder, op: &Operation) -> Result<()> {
    well_formed(op.operands.len() <= 3, "at most three operands")?;
    let places = [pointer(d.word_operand(op, 0)?), pointer(d.word_operand(op, 1)?)];
    let read = d.trailing_indices(op, 2)?.pop().map(|slot| (slot, 8));
    nvgpu::start_copy(d, places, op.integer("size").or_malformed("a size")? as u64, read)
}
