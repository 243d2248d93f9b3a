//! Constants, arithmetic, comparisons and casts.

use referee_ir::Operation;
use referee_ir::float::Rounding;

use crate::decode::Decoder;
use crate::dialects::scalar_ops::{
    self as shared, FASTMATH, INEXACT, LONG_SHIFT, OUT_OF_RANGE, SIGNED_DIVISOR, WRAPS, ZERO_DIVISOR, int,
};
use crate::fault::well_formed;
use crate::scalar::{FloatOp, IntOp, regroup};
use crate::table::{OpDef, op};
use crate::word::mask;
use crate::{Fault, Result, ScalarType, Word};

#[rustfmt::skip]
pub static OPS: &[OpDef] = &[
    op("llvm.mlir.constant", "Gives the value of its attribute.", shared::constant),
    op("llvm.mlir.zero", "Gives a value whose bits are all zero.", |d, op| shared::uniform(d, op, Word::ZERO)),
    op("llvm.mlir.null", "Gives the null pointer, in MLIR 16 and 17.", |d, op| shared::uniform(d, op, Word::ZERO)),
    op("llvm.mlir.none", "Gives the empty token.", |d, op| shared::uniform(d, op, Word::ZERO)),
    op("llvm.mlir.undef", "Gives a value whose bits are all undefined.", |d, op| shared::uniform(d, op, Word::UNDEFINED)),
    op("llvm.mlir.poison", "Gives poison.", |d, op| shared::uniform(d, op, Word::POISON)).poison("Always."),
    op("llvm.freeze", "Gives its operand, with fixed bits in place of poison and undefined ones.", freeze).latitude("Those bits may be any."),
    op("llvm.add", "Adds two integers, wrapping.", |d, op| int(d, op, IntOp::Add)).poison(WRAPS),
    op("llvm.sub", "Subtracts the second integer from the first, wrapping.", |d, op| int(d, op, IntOp::Sub)).poison(WRAPS),
    op("llvm.mul", "Multiplies two integers, wrapping.", |d, op| int(d, op, IntOp::Mul)).poison(WRAPS),
    op("llvm.sdiv", "Divides signed integers, rounding towards zero.", |d, op| int(d, op, IntOp::DivS)).poison(INEXACT).undefined(SIGNED_DIVISOR),
    op("llvm.udiv", "Divides unsigned integers, rounding down.", |d, op| int(d, op, IntOp::DivU)).poison(INEXACT).undefined(ZERO_DIVISOR),
    op("llvm.srem", "Gives the signed remainder, with the sign of the dividend.", |d, op| int(d, op, IntOp::RemS)).undefined(SIGNED_DIVISOR),
    op("llvm.urem", "Gives the unsigned remainder.", |d, op| int(d, op, IntOp::RemU)).undefined(ZERO_DIVISOR),
    op("llvm.and", "Keeps the bits that are set in both operands.", |d, op| int(d, op, IntOp::And)),
    op("llvm.or", "Keeps the bits that are set in either operand.", |d, op| int(d, op, IntOp::Or)).poison("With `disjoint`, if a bit is set in both."),
    op("llvm.xor", "Keeps the bits in which the operands differ.", |d, op| int(d, op, IntOp::Xor)),
    op("llvm.shl", "Shifts left, filling with zeros.", |d, op| int(d, op, IntOp::Shl)).poison(LONG_SHIFT),
    op("llvm.ashr", "Shifts right, filling with the sign.", |d, op| int(d, op, IntOp::ShrS)).poison(LONG_SHIFT),
    op("llvm.lshr", "Shifts right, filling with zeros.", |d, op| int(d, op, IntOp::ShrU)).poison(LONG_SHIFT),
    op("llvm.icmp", "Compares two integers or pointers.", shared::compare_ints),
    op("llvm.select", "Gives the second operand if the first is true, else the third. The other may be poison.", shared::select),
    op("llvm.fadd", "Adds two floats.", |d, op| d.float_op(op, FloatOp::Add)).poison(FASTMATH),
    op("llvm.fsub", "Subtracts the second float from the first.", |d, op| d.float_op(op, FloatOp::Sub)).poison(FASTMATH),
    op("llvm.fmul", "Multiplies two floats.", |d, op| d.float_op(op, FloatOp::Mul)).poison(FASTMATH),
    op("llvm.fdiv", "Divides the first float by the second.", |d, op| d.float_op(op, FloatOp::Div)).poison(FASTMATH),
    op("llvm.frem", "Gives the exact remainder of a division rounded towards zero.", |d, op| d.float_op(op, FloatOp::Rem)).poison(FASTMATH),
    op("llvm.fneg", "Flips the sign of a float.", |d, op| d.float_op(op, FloatOp::Neg)).poison(FASTMATH),
    op("llvm.fcmp", "Compares two floats. A NaN makes them unordered.", shared::compare_floats).poison(FASTMATH),
    op("llvm.sext", "Widens an integer, filling with the sign.", |d, op| shared::resize(d, op, true)),
    op("llvm.zext", "Widens an integer, filling with zeros.", |d, op| shared::resize(d, op, false)).poison("With `nneg`, if the operand is negative."),
    op("llvm.trunc", "Keeps the low bits of an integer.", |d, op| shared::resize(d, op, false)).poison(WRAPS),
    op("llvm.ptrtoint", "Gives the address in a pointer.", |d, op| shared::resize(d, op, false)).latitude("An address is fixed only in its alignment."),
    op("llvm.inttoptr", "Gives a pointer into the allocation that an address was derived from.", int_to_pointer),
    op("llvm.addrspacecast", "Gives the same pointer in another address space.", shared::same_words),
    op("llvm.bitcast", "Reads the same bits as another type, with lane 0 in the lowest.", bitcast).poison("In a lane that takes bits from a poison one."),
    op("llvm.fpext", "Converts a float to a wider format.", shared::convert_float),
    op("llvm.fptrunc", "Rounds a float to a narrower format, once.", shared::convert_float),
    op("llvm.sitofp", "Rounds a signed integer to a float.", |d, op| shared::int_to_float(d, op, true, Rounding::NearestEven)),
    op("llvm.uitofp", "Rounds an unsigned integer to a float.", |d, op| shared::int_to_float(d, op, false, Rounding::NearestEven)),
    op("llvm.fptosi", "Gives the whole part of a float as a signed integer.", |d, op| shared::float_to_int(d, op, true, Rounding::TowardZero)).poison(OUT_OF_RANGE),
    op("llvm.fptoui", "Gives the whole part of a float as an unsigned integer.", |d, op| shared::float_to_int(d, op, false, Rounding::TowardZero)).poison(OUT_OF_RANGE),
];

fn freeze(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (value, out) = (d.operand(op, 0)?, d.result(op, 0)?);
    let widths: Vec<_> =
        d.layout(d.result_type(op, 0)?)?.scalars().into_iter().flat_map(ScalarType::word_widths).collect();
    d.emit(move |machine, frame| {
        let (inputs, out) = frame.split(out);
        for ((out, word), &width) in out.iter_mut().zip(&inputs[value]).zip(&widths) {
            *out = Word::new((word.bits & !word.unknown | machine.latitude.any_bits() & word.unknown) & mask(width));
        }
        Ok(())
    })
}

fn int_to_pointer(d: &mut Decoder, op: &Operation) -> Result<()> {
    let operand = d.operand_value(op, 0)?;
    if d.int_width(operand)? < 64 && !d.definition(operand).is_some_and(|source| source.is("llvm.mlir.constant")) {
        return Err(Fault::unsupported("a pointer made from fewer than 64 bits"));
    }
    shared::resize(d, op, false)
}

pub fn bitcast(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (from, to) = (d.scalar_type(d.operand_type(op, 0)?)?, d.scalar_type(d.result_type(op, 0)?)?);
    if from.width() == to.width() {
        return shared::same_words(d, op);
    }
    let (value, out) = (d.operand(op, 0)?, d.result(op, 0)?);
    let bits = |words: u32, scalar: ScalarType| words as usize / scalar.words() * scalar.width() as usize;
    well_formed(bits(value.len, from) == bits(out.len, to), "types of one size")?;
    d.emit(move |_, frame| {
        let (inputs, out) = frame.split(out);
        regroup(&inputs[value], from, out, to);
        Ok(())
    })
}
