//! Ballots, and operations that give one invocation the value of another.

use referee_ir::Operation;

use super::groups::{Extent, PART_OF_GROUP, cluster_size, scope};
use super::lanes::{operand_scalar, result_scalar, undefined_result};
use crate::decode::Decoder;
use crate::dialects::gpu::group::exchange;
use crate::exec::{Frame, Member, Scope, Slot, Thread};
use crate::fault::check_equal;
use crate::scalar::FloatPredicate;
use crate::table::{OpDef, op};
use crate::{Fault, Result, ScalarType, Word};

const ABSENT_SOURCE: &str = "The result is undefined if the other invocation is not active.";
const EMPTY_BALLOT: &str = "The result is undefined if no bit is set.";
/// A ballot is four words of this many bits.
const BALLOT_WORD: u32 = 32;

#[rustfmt::skip]
pub static OPS: &[OpDef] = &[
    op("spirv.GroupNonUniformShuffle", "Gives the value of the invocation with an id.", |d, op| shuffle(d, op, |_, id, _| Some(id))).latitude(ABSENT_SOURCE),
    op("spirv.GroupNonUniformShuffleXor", "Gives the value of the invocation whose id differs in the given bits.", |d, op| shuffle(d, op, |own, mask, _| Some(own ^ mask))).latitude(ABSENT_SOURCE),
    op("spirv.GroupNonUniformShuffleUp", "Gives the value of an invocation with a lower id.", |d, op| shuffle(d, op, |own, by, _| own.checked_sub(by))).latitude(ABSENT_SOURCE),
    op("spirv.GroupNonUniformShuffleDown", "Gives the value of an invocation with a higher id.", |d, op| shuffle(d, op, |own, by, _| own.checked_add(by))).latitude(ABSENT_SOURCE),
    op("spirv.GroupNonUniformRotateKHR", "Gives the value of an invocation further on, counting round its cluster.", |d, op| shuffle(d, op, |own, by, size| Some(own - own % size + own.wrapping_add(by) % size))).latitude(ABSENT_SOURCE),
    op("spirv.GroupNonUniformQuadSwap", "Trades values across, down or diagonally within four invocations.", |d, op| shuffle(d, op, |own, direction, _| (direction < 3).then(|| own ^ (direction + 1)))).latitude(ABSENT_SOURCE),
    op("spirv.GroupNonUniformBroadcast", "Gives one invocation's value to the active ones.", broadcast).undefined("If the invocations name different ones.").latitude(ABSENT_SOURCE),
    op("spirv.GroupBroadcast", "Gives one invocation's value to a whole scope.", broadcast).undefined(PART_OF_GROUP).latitude(ABSENT_SOURCE),
    op("spirv.GroupNonUniformElect", "Whether this is the active invocation with the lowest id.", elect),
    op("spirv.GroupNonUniformAllEqual", "Whether all active invocations have equal values.", all_equal),
    op("spirv.GroupNonUniformBallot", "Gives a bit for each active invocation in which a condition holds.", |d, op| ballot(d, op, scope(op)?)),
    op("spirv.KHR.SubgroupBallot", "Gives a bit for each active invocation in which a condition holds.", |d, op| ballot(d, op, Scope::ActiveLanes)),
    op("spirv.GroupNonUniformBallotFindLSB", "Gives the lowest id in a ballot.", |d, op| on_ballot(d, op, |bits, _| (bits != 0).then(|| bits.trailing_zeros()))).latitude(EMPTY_BALLOT),
    op("spirv.GroupNonUniformBallotFindMSB", "Gives the highest id in a ballot.", |d, op| on_ballot(d, op, |bits, _| bits.checked_ilog2())).latitude(EMPTY_BALLOT),
    op("spirv.GroupNonUniformBallotBitCount", "Counts the ids in a ballot: all, or those up to this invocation's.", count_ballot),
];

/// Gives the members their ids within `scope`, and says how many ids it has.
fn number(members: &mut [Member], scope: Scope, thread: &Thread) -> usize {
    if scope != Scope::Block {
        return thread.launch.subgroup_size;
    }
    members.iter_mut().enumerate().for_each(|(id, member)| member.lane = id);
    members.len()
}

/// `source` goes from an invocation's id, its operand and the size of its cluster to the other's id.
fn shuffle(d: &mut Decoder, op: &Operation, source: fn(u64, u64, u64) -> Option<u64>) -> Result<()> {
    let (slots, operand, scope) = ((d.operand(op, 0)?, d.result(op, 0)?), d.word_operand(op, 1)?, scope(op)?);
    let cluster = d.trailing_indices(op, 2)?.pop();
    d.collective(scope, move |machine, members| {
        let ids = number(members, scope, machine.thread()?);
        exchange(members, slots, undefined_result(&machine.latitude), |own, frame| {
            let size = cluster.map_or(Ok(ids), |slot| cluster_size(frame.word(slot), ids))?;
            let operand = Some(frame.word(operand)).filter(|word| word.is_defined());
            Ok(operand.and_then(|operand| source(own as u64, operand.bits, size as u64)).map(|id| id as usize))
        })
    })
}

fn broadcast(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (slots, id, scope) = ((d.operand(op, 0)?, d.result(op, 0)?), d.operand(op, 1)?, scope(op)?);
    d.collective(scope, move |machine, members| {
        let thread = machine.thread()?;
        let [x, y, _] = thread.launch.block;
        let named = |frame: &Frame| {
            let axes = frame[id].iter().zip([1, x, x * y]);
            axes.map(|(at, step)| Ok(at.require("the id")?.saturating_mul(step)))
                .try_fold(0u64, |id, term: Result<u64>| term.map(|term| id.saturating_add(term)))
        };
        let source = named(members[0].frame)?;
        number(members, scope, thread);
        exchange(members, slots, undefined_result(&machine.latitude), |_, frame| {
            check_equal("the id", source as i64, named(frame)? as i64).map(|()| Some(source as usize))
        })
    })
}

fn elect(d: &mut Decoder, op: &Operation) -> Result<()> {
    let out = d.result(op, 0)?;
    d.collective(scope(op)?, move |_, members| {
        members
            .iter_mut()
            .enumerate()
            .for_each(|(at, member)| member.frame.set_words(out, [Word::new((at == 0).into())]));
        Ok(())
    })
}

fn all_equal(d: &mut Decoder, op: &Operation) -> Result<()> {
    const EQUAL: FloatPredicate = FloatPredicate { less: false, equal: true, greater: false, unordered: false };
    let (value, scalar, out) = (d.operand(op, 0)?, operand_scalar(d, op, 0)?, d.result(op, 0)?);
    let is_equal = move |(a, b): (&Word, &Word)| match scalar {
        ScalarType::Float(format) => EQUAL.holds(format, a.bits.into(), b.bits.into()),
        _ => a == b,
    };
    d.collective(scope(op)?, move |_, members| {
        let values = || members.iter().flat_map(|member| &member.frame[value]);
        let are_equal = values().zip(members[0].frame[value].iter().cycle()).all(is_equal);
        let answer = Word::taint(values().copied()).unwrap_or(Word::new(are_equal.into()));
        members.iter_mut().for_each(|member| member.frame.set_words(out, [answer]));
        Ok(())
    })
}

fn check_ballot_size(ids: usize) -> Result<()> {
    (ids <= u128::BITS as usize)
        .then_some(())
        .ok_or_else(|| Fault::unsupported("a ballot of more than 128 invocations"))
}

fn ballot(d: &mut Decoder, op: &Operation, scope: Scope) -> Result<()> {
    let (condition, out) = (d.word_operand(op, 0)?, d.result(op, 0)?);
    d.collective(scope, move |machine, members| {
        check_ballot_size(number(members, scope, machine.thread()?))?;
        let mut words = [Word::ZERO; 4];
        for member in members.iter() {
            let (vote, word) = (member.frame.word(condition), &mut words[member.lane / BALLOT_WORD as usize]);
            let bit = 1 << (member.lane as u32 % BALLOT_WORD);
            if vote.is_defined() { word.bits |= bit * (vote.bits & 1) } else { word.unknown |= bit }
        }
        members.iter_mut().for_each(|member| member.frame.set_words(out, words));
        Ok(())
    })
}

/// `read` is given the bits that stand for invocations, and this invocation's id.
fn on_ballot(
    d: &mut Decoder,
    op: &Operation,
    read: impl Fn(u128, u32) -> Option<u32> + Send + Sync + 'static,
) -> Result<()> {
    let (ballot, width, out): (Slot, _, _) = (d.operand(op, 0)?, result_scalar(d, op)?.width(), d.result(op, 0)?);
    let is_block = scope(op)? == Scope::Block;
    d.emit(move |machine, frame| {
        let thread = machine.thread()?;
        let (ids, own) = match is_block {
            true => (thread.launch.block_threads() as usize, thread.index),
            false => (thread.launch.subgroup_size, thread.lane()),
        };
        check_ballot_size(ids)?;
        let used = frame[ballot].iter().take(ids.div_ceil(BALLOT_WORD as usize));
        let bits = used.clone().rev().fold(0, |bits, word| bits << BALLOT_WORD | u128::from(word.bits));
        let found =
            read(bits & lowest_bits(ids as u32), own as u32).map(|found| Word::new(found.into()).truncated(width));
        let answer = Word::taint(used.copied()).or(found).unwrap_or(undefined_result(&machine.latitude));
        frame.set_words(out, [answer]);
        Ok(())
    })
}

fn lowest_bits(count: u32) -> u128 {
    !u128::MAX.unbounded_shl(count)
}

fn count_ballot(d: &mut Decoder, op: &Operation) -> Result<()> {
    let extent = Extent::named(op.keywords("group_operation").next())?;
    on_ballot(d, op, move |bits, own| {
        let counted = match extent {
            Extent::Whole => u128::BITS,
            Extent::Inclusive => own + 1,
            Extent::Exclusive => own,
        };
        Some((bits & lowest_bits(counted)).count_ones())
    })
}
