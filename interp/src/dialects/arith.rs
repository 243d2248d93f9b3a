//! The `arith` dialect.

use referee_ir::Operation;
use referee_ir::float::{Format, Rounding};

use super::scalar_ops::{
    self as shared, EITHER_ZERO, FASTMATH, INEXACT, LONG_SHIFT, OUT_OF_RANGE, SIGNED_DIVISOR, WRAPS, ZERO_DIVISOR, int,
};
use crate::decode::Decoder;
use crate::fault::well_formed;
use crate::scalar::{FloatOp, IntFlags, IntOp, Kernel};
use crate::table::{OpDef, op};
use crate::{Result, ScalarType};

#[rustfmt::skip]
pub static OPS: &[OpDef] = &[
    op("arith.constant", "Gives the value of its attribute.", shared::constant),
    op("arith.addi", "Adds two integers, wrapping.", |d, op| int(d, op, IntOp::Add)).poison(WRAPS),
    op("arith.subi", "Subtracts the second integer from the first, wrapping.", |d, op| int(d, op, IntOp::Sub)).poison(WRAPS),
    op("arith.muli", "Multiplies two integers, wrapping.", |d, op| int(d, op, IntOp::Mul)).poison(WRAPS),
    op("arith.addui_extended", "Gives the wrapped unsigned sum and its carry.", |d, op| two_results(d, op, IntOp::Add, IntOp::Add, IntFlags::NO_UNSIGNED_WRAP | IntFlags::REPORT)),
    op("arith.mulsi_extended", "Gives the low and the high half of the signed product.", |d, op| two_results(d, op, IntOp::Mul, IntOp::MulHighS, IntFlags::empty())),
    op("arith.mului_extended", "Gives the low and the high half of the unsigned product.", |d, op| two_results(d, op, IntOp::Mul, IntOp::MulHighU, IntFlags::empty())),
    op("arith.divsi", "Divides signed integers, rounding towards zero.", |d, op| int(d, op, IntOp::DivS)).poison(INEXACT).undefined(SIGNED_DIVISOR),
    op("arith.divui", "Divides unsigned integers, rounding down.", |d, op| int(d, op, IntOp::DivU)).poison(INEXACT).undefined(ZERO_DIVISOR),
    op("arith.ceildivsi", "Divides signed integers, rounding up.", |d, op| int(d, op, IntOp::CeilDivS)).undefined(SIGNED_DIVISOR),
    op("arith.ceildivui", "Divides unsigned integers, rounding up.", |d, op| int(d, op, IntOp::CeilDivU)).undefined(ZERO_DIVISOR),
    op("arith.floordivsi", "Divides signed integers, rounding down.", |d, op| int(d, op, IntOp::FloorDivS)).undefined(SIGNED_DIVISOR),
    op("arith.remsi", "Gives the signed remainder, with the sign of the dividend.", |d, op| int(d, op, IntOp::RemS)).undefined(SIGNED_DIVISOR),
    op("arith.remui", "Gives the unsigned remainder.", |d, op| int(d, op, IntOp::RemU)).undefined(ZERO_DIVISOR),
    op("arith.andi", "Keeps the bits that are set in both operands.", |d, op| int(d, op, IntOp::And)),
    op("arith.ori", "Keeps the bits that are set in either operand.", |d, op| int(d, op, IntOp::Or)),
    op("arith.xori", "Keeps the bits in which the operands differ.", |d, op| int(d, op, IntOp::Xor)),
    op("arith.shli", "Shifts left, filling with zeros.", |d, op| int(d, op, IntOp::Shl)).poison(LONG_SHIFT),
    op("arith.shrsi", "Shifts right, filling with the sign.", |d, op| int(d, op, IntOp::ShrS)).poison(LONG_SHIFT),
    op("arith.shrui", "Shifts right, filling with zeros.", |d, op| int(d, op, IntOp::ShrU)).poison(LONG_SHIFT),
    op("arith.minsi", "Gives the lesser signed integer.", |d, op| int(d, op, IntOp::MinS)),
    op("arith.minui", "Gives the lesser unsigned integer.", |d, op| int(d, op, IntOp::MinU)),
    op("arith.maxsi", "Gives the greater signed integer.", |d, op| int(d, op, IntOp::MaxS)),
    op("arith.maxui", "Gives the greater unsigned integer.", |d, op| int(d, op, IntOp::MaxU)),
    op("arith.cmpi", "Compares two integers.", shared::compare_ints),
    op("arith.select", "Gives the second operand if the first is true, else the third. The other may be poison.", shared::select),
    op("arith.extsi", "Widens an integer, filling with the sign.", |d, op| shared::resize(d, op, true)),
    op("arith.extui", "Widens an integer, filling with zeros.", |d, op| shared::resize(d, op, false)),
    op("arith.trunci", "Keeps the low bits of an integer.", |d, op| shared::resize(d, op, false)).poison(WRAPS),
    op("arith.index_cast", "Converts to or from `index`, truncating or filling with the sign.", |d, op| index_cast(d, op, true)),
    op("arith.index_castui", "Converts to or from `index`, truncating or filling with zeros.", |d, op| index_cast(d, op, false)),
    op("arith.bitcast", "Reads the same bits as another type.", bitcast),
    op("arith.addf", "Adds two floats.", |d, op| d.float_op(op, FloatOp::Add)).poison(FASTMATH),
    op("arith.subf", "Subtracts the second float from the first.", |d, op| d.float_op(op, FloatOp::Sub)).poison(FASTMATH),
    op("arith.mulf", "Multiplies two floats.", |d, op| d.float_op(op, FloatOp::Mul)).poison(FASTMATH),
    op("arith.divf", "Divides the first float by the second.", |d, op| d.float_op(op, FloatOp::Div)).poison(FASTMATH),
    op("arith.remf", "Gives the exact remainder of a division rounded towards zero.", |d, op| d.float_op(op, FloatOp::Rem)).poison(FASTMATH),
    op("arith.negf", "Flips the sign of a float.", |d, op| d.float_op(op, FloatOp::Neg)).poison(FASTMATH),
    op("arith.maximumf", "Gives the greater float, or NaN if either is. -0 is below +0.", |d, op| d.float_op(op, FloatOp::Maximum)).poison(FASTMATH),
    op("arith.minimumf", "Gives the lesser float, or NaN if either is. -0 is below +0.", |d, op| d.float_op(op, FloatOp::Minimum)).poison(FASTMATH),
    op("arith.maxf", "The name of `arith.maximumf` in MLIR 16 and 17.", |d, op| d.float_op(op, FloatOp::Maximum)).poison(FASTMATH),
    op("arith.minf", "The name of `arith.minimumf` in MLIR 16 and 17.", |d, op| d.float_op(op, FloatOp::Minimum)).poison(FASTMATH),
    op("arith.maxnumf", "Gives the greater float, ignoring a NaN.", |d, op| d.float_op(op, FloatOp::MaxNum)).poison(FASTMATH).latitude(EITHER_ZERO),
    op("arith.minnumf", "Gives the lesser float, ignoring a NaN.", |d, op| d.float_op(op, FloatOp::MinNum)).poison(FASTMATH).latitude(EITHER_ZERO),
    op("arith.cmpf", "Compares two floats. A NaN makes them unordered.", shared::compare_floats).poison(FASTMATH),
    op("arith.extf", "Converts a float to a wider format.", shared::convert_float).poison(FASTMATH),
    op("arith.truncf", "Rounds a float to a narrower format, once.", shared::convert_float).poison(FASTMATH),
    op("arith.scaling_extf", "Widens a float and multiplies it by the power of two in its scale.", |d, op| scaling(d, op, FloatOp::Mul)),
    op("arith.scaling_truncf", "Divides a float by the power of two in its scale and narrows it.", |d, op| scaling(d, op, FloatOp::Div)),
    op("arith.sitofp", "Rounds a signed integer to a float.", |d, op| shared::int_to_float(d, op, true, Rounding::NearestEven)),
    op("arith.uitofp", "Rounds an unsigned integer to a float.", |d, op| shared::int_to_float(d, op, false, Rounding::NearestEven)),
    op("arith.fptosi", "Gives the whole part of a float as a signed integer.", |d, op| shared::float_to_int(d, op, true, Rounding::TowardZero)).poison(OUT_OF_RANGE),
    op("arith.fptoui", "Gives the whole part of a float as an unsigned integer.", |d, op| shared::float_to_int(d, op, false, Rounding::TowardZero)).poison(OUT_OF_RANGE),
];

fn two_results(d: &mut Decoder, op: &Operation, first: IntOp, second: IntOp, second_flags: IntFlags) -> Result<()> {
    // Each half fetches the operands, and the last use of a tensor can be fetched only once.
    d.keeping_operands(|d| d.int_result(op, 0, first, IntFlags::empty()))?;
    d.int_result(op, 1, second, second_flags)
}

fn index_cast(d: &mut Decoder, op: &Operation, signed: bool) -> Result<()> {
    if d.operand_type(op, 0)?.as_memref().is_some() { bitcast(d, op) } else { shared::resize(d, op, signed) }
}

fn bitcast(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (from, to) = (d.operand_type(op, 0)?, d.result_type(op, 0)?);
    if from.as_memref().is_some() && from.element().bit_width() != to.element().bit_width() {
        return Err(crate::Fault::unsupported("a cast between memrefs of different element widths"));
    }
    well_formed(from.element().bit_width() == to.element().bit_width(), "types of one width")?;
    shared::same_words(d, op)
}

fn scaling(d: &mut Decoder, op: &Operation, apply: FloatOp) -> Result<()> {
    let [from, scale_format, to] =
        [d.operand_value(op, 0)?, d.operand_value(op, 1)?, d.result_value(op, 0)?].map(|value| d.float_format(value));
    let (from, scale_format, to) = (from?, scale_format?, to?);
    let wide = if apply == FloatOp::Mul { to } else { from };
    let convert = |bits, from: Format, to: Format, rounding| to.round(from.unpack(bits), rounding);
    let kernel =
        Kernel::strict([from, scale_format].map(ScalarType::Float), ScalarType::Float(to), move |_, [value, scale]| {
            let scaled = || {
                // Only the exponent of the scale counts.
                let power =
                    convert(scale & !scale_format.sign_mask(), scale_format, Format::F8E8M0FNU, Rounding::TowardZero)?;
                let operands = [
                    convert(value, from, wide, Rounding::NearestEven)?,
                    convert(power, Format::F8E8M0FNU, wide, Rounding::NearestEven)?,
                    0,
                ];
                convert(apply.evaluate(wide, operands, Rounding::NearestEven)?, wide, to, Rounding::NearestEven)
            };
            Ok(scaled())
        });
    d.map_op(op, kernel)
}
