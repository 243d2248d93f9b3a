//! The `index` dialect.

use referee_ir::Operation;

use super::scalar_ops::{self as shared, SIGNED_DIVISOR, ZERO_DIVISOR, int};
use crate::Result;
use crate::decode::Decoder;
use crate::fault::OrMalformed;
use crate::scalar::{IntOp, IntPredicate};
use crate::table::{OpDef, op};

const LONG_SHIFT: &str = "If the amount is not below the width of `index`.";

#[rustfmt::skip]
pub static OPS: &[OpDef] = &[
    op("index.constant", "Gives an index.", shared::constant),
    op("index.bool.constant", "Gives a boolean.", shared::constant),
    op("index.sizeof", "Gives the number of bits in an index.", size_of_index),
    op("index.add", "Adds two indices, wrapping.", |d, op| int(d, op, IntOp::Add)),
    op("index.sub", "Subtracts the second index from the first, wrapping.", |d, op| int(d, op, IntOp::Sub)),
    op("index.mul", "Multiplies two indices, wrapping.", |d, op| int(d, op, IntOp::Mul)),
    op("index.divs", "Divides as signed, rounding towards zero.", |d, op| int(d, op, IntOp::DivS)).undefined(SIGNED_DIVISOR),
    op("index.divu", "Divides as unsigned, rounding down.", |d, op| int(d, op, IntOp::DivU)).undefined(ZERO_DIVISOR),
    op("index.ceildivs", "Divides as signed, rounding up.", |d, op| int(d, op, IntOp::CeilDivS)).undefined(SIGNED_DIVISOR),
    op("index.ceildivu", "Divides as unsigned, rounding up.", |d, op| int(d, op, IntOp::CeilDivU)).undefined(ZERO_DIVISOR),
    op("index.floordivs", "Divides as signed, rounding down.", |d, op| int(d, op, IntOp::FloorDivS)).undefined(SIGNED_DIVISOR),
    op("index.rems", "Gives the signed remainder, with the sign of the dividend.", |d, op| int(d, op, IntOp::RemS)).undefined(SIGNED_DIVISOR),
    op("index.remu", "Gives the unsigned remainder.", |d, op| int(d, op, IntOp::RemU)).undefined(ZERO_DIVISOR),
    op("index.and", "Keeps the bits that are set in both operands.", |d, op| int(d, op, IntOp::And)),
    op("index.or", "Keeps the bits that are set in either operand.", |d, op| int(d, op, IntOp::Or)),
    op("index.xor", "Keeps the bits in which the operands differ.", |d, op| int(d, op, IntOp::Xor)),
    op("index.shl", "Shifts left, filling with zeros.", |d, op| int(d, op, IntOp::Shl)).poison(LONG_SHIFT),
    op("index.shrs", "Shifts right, filling with the sign.", |d, op| int(d, op, IntOp::ShrS)).poison(LONG_SHIFT),
    op("index.shru", "Shifts right, filling with zeros.", |d, op| int(d, op, IntOp::ShrU)).poison(LONG_SHIFT),
    op("index.mins", "Gives the lesser index, as signed.", |d, op| int(d, op, IntOp::MinS)),
    op("index.minu", "Gives the lesser index, as unsigned.", |d, op| int(d, op, IntOp::MinU)),
    op("index.maxs", "Gives the greater index, as signed.", |d, op| int(d, op, IntOp::MaxS)),
    op("index.maxu", "Gives the greater index, as unsigned.", |d, op| int(d, op, IntOp::MaxU)),
    op("index.cmp", "Compares two indices.", compare),
    op("index.casts", "Converts to or from `index`, truncating or filling with the sign.", |d, op| shared::resize(d, op, true)),
    op("index.castu", "Converts to or from `index`, truncating or filling with zeros.", |d, op| shared::resize(d, op, false)),
];

fn size_of_index(d: &mut Decoder, op: &Operation) -> Result<()> {
    let slot = d.index_constant(d.program.options.index_width.into())?;
    d.alias(op, 0, slot)
}

fn compare(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (predicate, _) = IntPredicate::ALL
        .into_iter()
        .find(|(_, name)| op.keywords("pred").any(|word| word == *name))
        .or_malformed("a predicate")?;
    int(d, op, IntOp::Compare(predicate))
}
