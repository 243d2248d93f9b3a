//! Operations that combine or trade the values of several threads.

use referee_ir::Operation;

use crate::decode::Decoder;
use crate::dialects::combine::Combiner;
use crate::exec::{Frame, Member, Scope, Slot};
use crate::fault::{OrMalformed, check_equal};
use crate::scalar::{Freedom, Kernel};
use crate::{Fault, Machine, Result, ScalarType, Word, Words};

/// The combiner that `gpu` calls `name`. Up to MLIR 17, `min` and `max` served every type.
fn combiner(name: &str, scalar: ScalarType) -> Result<Combiner> {
    Combiner::from_name(name, scalar)
        .ok_or_else(|| Fault::unsupported(format_args!("the reduction `{name}`, whose signedness is not stated")))
}

fn named_kernel(d: &Decoder, op: &Operation) -> Result<Kernel> {
    let (name, scalar) = (op.keywords("op").next().or_malformed("a reduction")?, d.scalar_type(d.result_type(op, 0)?)?);
    combiner(name, scalar)?.kernel(d, scalar, Freedom::REORDER)
}

/// The first operand and result of an operation that passes values between lanes.
fn value_and_result(d: &mut Decoder, op: &Operation) -> Result<(Slot, Slot)> {
    crate::fault::well_formed(d.operand_type(op, 0)? == d.result_type(op, 0)?, "a result of the operand's type")?;
    Ok((d.operand(op, 0)?, d.result(op, 0)?))
}

/// Folds `value` over the members of each cluster, and gives each of them the total in `out`.
/// `cluster_of` maps a lane to the first lane of its cluster.
pub fn reduce(
    machine: &mut Machine,
    members: &mut [Member],
    kernel: &Kernel,
    (value, out): (Slot, Slot),
    cluster_of: impl Fn(usize) -> usize,
) -> Result<()> {
    let mut totals: Vec<Option<Words>> = vec![None; machine.thread()?.launch.subgroup_size];
    for member in members.iter() {
        let (total, mut next) = (&mut totals[cluster_of(member.lane)], Words::from(&member.frame[value]));
        if let Some(total) = total {
            kernel.apply(&mut machine.latitude, [total, &member.frame[value], &[]], &mut next)?;
        }
        *total = Some(next);
    }
    for member in members {
        member.frame.set_words(out, totals[cluster_of(member.lane)].iter().flatten().copied());
    }
    Ok(())
}

pub fn all_reduce<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    let (value, out) = value_and_result(d, op)?;
    let Some(block) = op.body() else {
        let kernel = named_kernel(d, op)?;
        return d.collective(Scope::Block, move |machine, all| reduce(machine, all, &kernel, (value, out), |_| 0));
    };
    d.grant_reordering(block, &block.arguments);
    let body = d.body(d.region(op, 0)?)?;
    let (&[left, right], &[result]) = (&body.arguments[..], &body.results[..]) else {
        return Err(Fault::malformed("expected a region from two values to one"));
    };
    d.collective(Scope::Block, move |machine, members| {
        let (first, rest) = members.split_first_mut().or_malformed("a thread")?;
        let mut total = crate::Value::Words(first.frame[value].into());
        for member in rest {
            first.frame.set(left, total)?;
            first.frame.set(right, crate::Value::Words(member.frame[value].into()))?;
            machine.run_body(&body, first.frame)?;
            total = first.frame.get(result)?;
        }
        members.iter_mut().for_each(|member| member.frame.set_words(out, total.words().iter().copied()));
        Ok(())
    })
}

pub fn subgroup_reduce(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (kernel, slots) = (named_kernel(d, op)?, value_and_result(d, op)?);
    let count = |name| op.integer(name).map(|count| count.clamp(1, 1 << 20) as usize);
    let (size, stride) = (count("cluster_size"), count("cluster_stride").unwrap_or(1));
    let scope = if op.flag("uniform") { Scope::Subgroup } else { Scope::ActiveLanes };
    d.collective(scope, move |machine, members| {
        reduce(machine, members, &kernel, slots, |lane| size.map_or(0, |size| lane - lane / stride % size * stride))
    })
}

/// Gives each member, in `out`, the `value` of the lane that `source` picks for it.
/// That is `missing` if it picks none, or a lane that is not active.
pub fn exchange(
    members: &mut [Member],
    (value, out): (Slot, Slot),
    missing: Word,
    mut source: impl FnMut(usize, &mut Frame) -> Result<Option<usize>>,
) -> Result<()> {
    for at in 0..members.len() {
        let lane = source(members[at].lane, members[at].frame)?;
        let from = lane.and_then(|lane| members.binary_search_by_key(&lane, |member| member.lane).ok());
        let words = from.map_or(Words::from_elem(missing, out.len as usize), |from| members[from].frame[value].into());
        members[at].frame.set_words(out, words);
    }
    Ok(())
}

fn int32(frame: &Frame, slot: Slot, role: &'static str) -> Result<i64> {
    frame.word(slot).require(role).map(|bits| (bits as i32).into())
}

/// An exchange among the first `width` lanes.
fn exchange_within(d: &mut Decoder, op: &Operation, [offset, width]: [Slot; 2], step: Step) -> Result<()> {
    let (slots, valid) = (value_and_result(d, op)?, d.result(op, 1)?);
    let poison = Word::POISON.made_by(op.id);
    d.collective(Scope::ActiveLanes, move |machine, members| {
        let lanes = machine.thread()?.launch.subgroup_size as i64;
        let stated = int32(members[0].frame, width, "the width")?;
        if !(1..=lanes).contains(&stated) {
            let rule = "from 1 to the size of a subgroup";
            return Err(crate::Undefined::Invalid { what: "the width", value: stated, rule }.into());
        }
        if members.get(stated as usize - 1).is_none_or(|last| last.lane + 1 != stated as usize) {
            return Err(crate::Undefined::Rule("some of the first `width` lanes are not active").into());
        }
        exchange(members, slots, poison, |lane, frame| {
            check_equal("a lane's width", stated, int32(frame, width, "the width")?)?;
            let (lane, offset) = (lane as i64, int32(frame, offset, "the offset")?);
            let source = step(lane, offset, stated);
            let is_valid = lane < stated && (0..stated).contains(&source);
            // Hardware keeps only the low bits of an offset, and the definition says nothing of the others.
            let is_settled = (0..lanes).contains(&offset);
            frame.set_word(valid, if is_settled { Word::new(is_valid.into()) } else { poison });
            Ok((is_valid && is_settled).then_some(source as usize))
        })
    })
}

/// From a lane, an offset and a width to the lane that it reads.
pub type Step = fn(i64, i64, i64) -> i64;

pub fn shuffle_step(mode: &str) -> Option<Step> {
    Some(match mode {
        "xor" => |lane, offset, _| lane ^ offset,
        "up" => |lane, offset, _| lane - offset,
        "down" => |lane, offset, _| lane + offset,
        "idx" => |_, offset, _| offset,
        _ => return None,
    })
}

pub fn shuffle(d: &mut Decoder, op: &Operation) -> Result<()> {
    let step = op.keywords("mode").next().and_then(shuffle_step).or_malformed("a shuffle mode")?;
    let operands = [d.word_operand(op, 1)?, d.word_operand(op, 2)?];
    exchange_within(d, op, operands, step)
}

pub fn rotate(d: &mut Decoder, op: &Operation) -> Result<()> {
    // MLIR 21 has operands where later releases have attributes.
    let mut number = |name, index| match op.integer(name) {
        Some(value) => d.index_constant(value),
        None => d.word_operand(op, index),
    };
    let operands = [number("offset", 1)?, number("width", 2)?];
    exchange_within(d, op, operands, |lane, offset, width| (lane + offset) % width)
}

pub fn broadcast(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (slots, lane) = (value_and_result(d, op)?, d.trailing_indices(op, 1)?.pop());
    let poison = Word::POISON.made_by(op.id);
    d.collective(Scope::ActiveLanes, move |_, members| {
        let source = lane.map_or(Some(members[0].lane), |lane| {
            let word = members[0].frame.word(lane);
            let is_uniform = members.iter().all(|member| member.frame.word(lane) == word);
            (is_uniform && word.is_defined()).then_some(word.bits as usize)
        });
        exchange(members, slots, poison, |_, _| Ok(source))
    })
}
