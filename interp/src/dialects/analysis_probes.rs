//! The operations of MLIR's `test` dialect with which its range analyses are probed. The rest of it stays opaque.

use std::hash::BuildHasher;

use referee_ir::Operation;

use super::scalar_ops::same_words;
use crate::decode::Decoder;
use crate::fault::OrMalformed;
use crate::scalar::{IntFn, IntOp, Kernel};
use crate::table::{OpDef, op};
use crate::{Fault, Result, Word};

#[rustfmt::skip]
pub static OPS: &[OpDef] = &[
    op("test.with_bounds", "Gives some integer within a signed and an unsigned range.", |d, op| within(d, op, ["smin", "smax"], Some(["umin", "umax"]))),
    op("test.value_with_bounds", "Gives some index within a range.", |d, op| within(d, op, ["min", "max"], None)),
    op("test.reflect_bounds", "Gives its operand.", same_words),
    op("test.increment", "Adds one to an integer.", increment),
];

/// Whether `dialect` is one of which only these few operations are known.
pub fn is_partly_known(dialect: &str) -> bool {
    dialect == "test"
}

fn within(d: &mut Decoder, op: &Operation, signed: [&str; 2], unsigned: Option<[&str; 2]>) -> Result<()> {
    let width = Some(d.int_width(d.result_value(op, 0)?)?).filter(|&width| width <= 64);
    let width = width.ok_or_else(|| Fault::unsupported("bounds on more than 64 bits"))?;
    let bound = |name| op.integer(name).map(|value| Word::index(value).truncated(width)).or_malformed("bounds");
    let signed = bound(signed[0])?.signed(width)..=bound(signed[1])?.signed(width);
    let unsigned = unsigned.map_or(Ok(0..=u64::MAX), |[low, high]| Result::Ok(bound(low)?.bits..=bound(high)?.bits))?;
    let (key, out) = (rustc_hash::FxBuildHasher.hash_one((&signed, &unsigned)), d.result(op, 0)?);
    d.emit(move |machine, frame| {
        let any = machine.host.choose(key)?;
        let inside =
            |low: u64, high: u64| low.wrapping_add((any >> 3).checked_rem(high.wrapping_sub(low)).unwrap_or(0));
        let ends = [*signed.start() as u64, *signed.end() as u64, *unsigned.start(), *unsigned.end()];
        let candidates = [inside(ends[0], ends[1]), inside(ends[2], ends[3])]
            .into_iter()
            .chain(ends)
            .map(|bits| Word::new(bits).truncated(width));
        let mut tried = candidates.cycle().skip(any as usize % 6).take(6);
        let word = tried.find(|word| signed.contains(&word.signed(width)) && unsigned.contains(&word.bits));
        frame[out].fill(word.unwrap_or(Word::POISON));
        Ok(())
    })
}

fn increment(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (value, one) = (d.word_operand(op, 0)?, d.index_constant(1)?);
    let (add, out) = (IntFn::new(IntOp::Add, d.int_width(op.operands[0])?), d.result(op, 0)?);
    d.apply(Kernel::int(add), &[value, one], out)
}
