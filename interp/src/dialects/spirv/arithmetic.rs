//! Arithmetic, bit, logical and comparison operations.

use referee_ir::Operation;
use referee_ir::float::Real;

use super::lanes::{self, Formula, apply, concatenate, map, operand_format, operand_width, partial, undefined_result};
use crate::decode::Decoder;
use crate::dialects::scalar_ops::{SIGNED_DIVISOR, ZERO_DIVISOR, classify, select};
use crate::exec::Slot;
use crate::fault::OrMalformed;
use crate::scalar::IntPredicate::{Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
use crate::scalar::{FloatOp, FloatPredicate, IntFlags, IntFn, IntOp, IntPredicate, Kernel};
use crate::table::{OpDef, op};
use crate::word::mask;
use crate::{Result, Word};

const LONG_SHIFT: &str = "The result is undefined if the amount is not below the width.";
const LONG_FIELD: &str = "The result is undefined if the field does not lie within the width.";
const WRAP_PROMISE: &str = "If `no_signed_wrap` or `no_unsigned_wrap` is there and the exact result does not fit.";

#[rustfmt::skip]
pub static OPS: &[OpDef] = &[
    op("spirv.IAdd", "Adds integers, wrapping around.", |d, op| binary(d, op, IntOp::Add)).poison(WRAP_PROMISE),
    op("spirv.ISub", "Subtracts integers, wrapping around.", |d, op| binary(d, op, IntOp::Sub)).poison(WRAP_PROMISE),
    op("spirv.IMul", "Multiplies integers, wrapping around.", |d, op| binary(d, op, IntOp::Mul)).poison(WRAP_PROMISE),
    op("spirv.SNegate", "Subtracts an integer from zero.", |d, op| with_constant(d, op, IntOp::Sub, 0)).poison(WRAP_PROMISE),
    op("spirv.SDiv", "Divides signed integers, rounding towards zero.", |d, op| binary(d, op, IntOp::DivS)).undefined(SIGNED_DIVISOR),
    op("spirv.UDiv", "Divides unsigned integers.", |d, op| binary(d, op, IntOp::DivU)).undefined(ZERO_DIVISOR),
    op("spirv.SRem", "Gives the signed remainder that has the dividend's sign.", |d, op| binary(d, op, IntOp::RemS)).undefined(SIGNED_DIVISOR),
    op("spirv.SMod", "Gives the signed remainder that has the divisor's sign.", signed_modulo).undefined(SIGNED_DIVISOR),
    op("spirv.UMod", "Gives the unsigned remainder.", |d, op| binary(d, op, IntOp::RemU)).undefined(ZERO_DIVISOR),
    op("spirv.IAddCarry", "Gives a sum and its carry.", |d, op| with_carry(d, op, IntOp::Add)),
    op("spirv.ISubBorrow", "Gives a difference and its borrow.", |d, op| with_carry(d, op, IntOp::Sub)),
    op("spirv.SMulExtended", "Gives the low and the high half of a signed product.", |d, op| full_product(d, op, IntOp::MulHighS)),
    op("spirv.UMulExtended", "Gives the low and the high half of an unsigned product.", |d, op| full_product(d, op, IntOp::MulHighU)),
    op("spirv.FAdd", "Adds floats.", |d, op| d.float_op(op, FloatOp::Add)),
    op("spirv.FSub", "Subtracts floats.", |d, op| d.float_op(op, FloatOp::Sub)),
    op("spirv.FMul", "Multiplies floats.", |d, op| d.float_op(op, FloatOp::Mul)),
    op("spirv.FDiv", "Divides floats.", |d, op| d.float_op(op, FloatOp::Div)),
    op("spirv.FNegate", "Flips the sign of a float.", |d, op| d.float_op(op, FloatOp::Neg)),
    op("spirv.FRem", "Gives the float remainder that has the dividend's sign.", |d, op| super::numeric::within(d, op, FloatOp::Rem, |_, y| y != 0.0)).latitude(super::numeric::OUTSIDE_DOMAIN),
    op("spirv.FMod", "Gives the float remainder that has the divisor's sign.", float_modulo).latitude(super::numeric::OUTSIDE_DOMAIN),
    op("spirv.BitwiseAnd", "Keeps the bits that are set in both operands.", |d, op| binary(d, op, IntOp::And)),
    op("spirv.BitwiseOr", "Keeps the bits that are set in either operand.", |d, op| binary(d, op, IntOp::Or)),
    op("spirv.BitwiseXor", "Keeps the bits in which the operands differ.", |d, op| binary(d, op, IntOp::Xor)),
    op("spirv.Not", "Flips every bit.", |d, op| with_constant(d, op, IntOp::Xor, !0)),
    op("spirv.ShiftLeftLogical", "Shifts left.", |d, op| shift(d, op, IntOp::Shl)).latitude(LONG_SHIFT),
    op("spirv.ShiftRightLogical", "Shifts right, filling with zeros.", |d, op| shift(d, op, IntOp::ShrU)).latitude(LONG_SHIFT),
    op("spirv.ShiftRightArithmetic", "Shifts right, filling with the sign.", |d, op| shift(d, op, IntOp::ShrS)).latitude(LONG_SHIFT),
    op("spirv.BitCount", "Counts the one bits.", |d, op| unary(d, op, IntOp::Population)),
    op("spirv.BitReverse", "Reverses the order of the bits.", |d, op| unary(d, op, IntOp::ReverseBits)),
    op("spirv.BitFieldInsert", "Replaces a run of bits with the low bits of a value.", insert_field).latitude(LONG_FIELD),
    op("spirv.BitFieldSExtract", "Gives a run of bits, sign-extended.", |d, op| extract_field(d, op, true)).latitude(LONG_FIELD),
    op("spirv.BitFieldUExtract", "Gives a run of bits, zero-extended.", |d, op| extract_field(d, op, false)).latitude(LONG_FIELD),
    op("spirv.LogicalAnd", "Whether both operands are true.", |d, op| binary(d, op, IntOp::And)),
    op("spirv.LogicalOr", "Whether either operand is true.", |d, op| binary(d, op, IntOp::Or)),
    op("spirv.LogicalNot", "Whether the operand is false.", |d, op| with_constant(d, op, IntOp::Xor, 1)),
    op("spirv.LogicalEqual", "Whether two booleans are the same.", |d, op| compare(d, op, Eq)),
    op("spirv.LogicalNotEqual", "Whether two booleans differ.", |d, op| compare(d, op, Ne)),
    op("spirv.Select", "Gives the second operand where the condition is true, else the third.", select),
    op("spirv.IEqual", "Whether two integers are the same.", |d, op| compare(d, op, Eq)),
    op("spirv.INotEqual", "Whether two integers differ.", |d, op| compare(d, op, Ne)),
    op("spirv.SLessThan", "Signed `<`.", |d, op| compare(d, op, Slt)),
    op("spirv.SLessThanEqual", "Signed `<=`.", |d, op| compare(d, op, Sle)),
    op("spirv.SGreaterThan", "Signed `>`.", |d, op| compare(d, op, Sgt)),
    op("spirv.SGreaterThanEqual", "Signed `>=`.", |d, op| compare(d, op, Sge)),
    op("spirv.ULessThan", "Unsigned `<`.", |d, op| compare(d, op, Ult)),
    op("spirv.ULessThanEqual", "Unsigned `<=`.", |d, op| compare(d, op, Ule)),
    op("spirv.UGreaterThan", "Unsigned `>`.", |d, op| compare(d, op, Ugt)),
    op("spirv.UGreaterThanEqual", "Unsigned `>=`.", |d, op| compare(d, op, Uge)),
    op("spirv.FOrdEqual", "Float `==`; false for NaN.", |d, op| compare_floats(d, op, "oeq")),
    op("spirv.FOrdNotEqual", "Float `!=`; false for NaN.", |d, op| compare_floats(d, op, "one")),
    op("spirv.FOrdLessThan", "Float `<`; false for NaN.", |d, op| compare_floats(d, op, "olt")),
    op("spirv.FOrdLessThanEqual", "Float `<=`; false for NaN.", |d, op| compare_floats(d, op, "ole")),
    op("spirv.FOrdGreaterThan", "Float `>`; false for NaN.", |d, op| compare_floats(d, op, "ogt")),
    op("spirv.FOrdGreaterThanEqual", "Float `>=`; false for NaN.", |d, op| compare_floats(d, op, "oge")),
    op("spirv.FUnordEqual", "Float `==`; true for NaN.", |d, op| compare_floats(d, op, "ueq")),
    op("spirv.FUnordNotEqual", "Float `!=`; true for NaN.", |d, op| compare_floats(d, op, "une")),
    op("spirv.FUnordLessThan", "Float `<`; true for NaN.", |d, op| compare_floats(d, op, "ult")),
    op("spirv.FUnordLessThanEqual", "Float `<=`; true for NaN.", |d, op| compare_floats(d, op, "ule")),
    op("spirv.FUnordGreaterThan", "Float `>`; true for NaN.", |d, op| compare_floats(d, op, "ugt")),
    op("spirv.FUnordGreaterThanEqual", "Float `>=`; true for NaN.", |d, op| compare_floats(d, op, "uge")),
    op("spirv.Ordered", "Whether neither operand is NaN.", |d, op| compare_floats(d, op, "ord")),
    op("spirv.Unordered", "Whether either operand is NaN.", |d, op| compare_floats(d, op, "uno")),
    op("spirv.IsNan", "Whether a float is NaN.", |d, op| classify(d, op, |real, _, _| real.is_nan())),
    op("spirv.IsInf", "Whether a float is infinite.", |d, op| classify(d, op, |real, _, _| real.is_infinite())),
    op("spirv.IsFinite", "Whether a float is neither infinite nor NaN.", |d, op| classify(d, op, |real: Real, _, _| !real.is_nan() && !real.is_infinite())),
];

/// `int_op` on the type of operand 0, under the promises that decorate `op`.
fn kernel(d: &Decoder, op: &Operation, int_op: IntOp) -> Result<Kernel> {
    let mut flags = IntFlags::empty();
    flags.set(IntFlags::NO_SIGNED_WRAP, op.flag("no_signed_wrap"));
    flags.set(IntFlags::NO_UNSIGNED_WRAP, op.flag("no_unsigned_wrap"));
    Ok(Kernel::int(IntFn { op: int_op, width: operand_width(d, op, 0)?, flags }))
}

pub fn unary(d: &mut Decoder, op: &Operation, int_op: IntOp) -> Result<()> {
    map::<1>(d, op, kernel(d, op, int_op)?)
}

pub fn binary(d: &mut Decoder, op: &Operation, int_op: IntOp) -> Result<()> {
    map::<2>(d, op, kernel(d, op, int_op)?)
}

/// `int_op` of `first` and the operand.
fn with_constant(d: &mut Decoder, op: &Operation, int_op: IntOp, first: u64) -> Result<()> {
    let first = d.constant(&[Word::new(first).truncated(operand_width(d, op, 0)?)])?;
    let out = apply(d, kernel(d, op, int_op)?, &[first, d.operand(op, 0)?])?;
    d.alias(op, 0, out)
}

fn compare(d: &mut Decoder, op: &Operation, predicate: IntPredicate) -> Result<()> {
    binary(d, op, IntOp::Compare(predicate))
}

fn compare_floats(d: &mut Decoder, op: &Operation, name: &str) -> Result<()> {
    let predicate = FloatPredicate::named(name).or_malformed("a predicate")?;
    map::<2>(d, op, d.float_comparison(predicate, operand_format(d, op, 0)?, d.freedom(op)))
}

/// The amount may have any width.
fn shift(d: &mut Decoder, op: &Operation, int_op: IntOp) -> Result<()> {
    let (shift, width) = (kernel(d, op, int_op)?, operand_width(d, op, 0)?);
    let amount = super::memory::constant_integer(d, d.operand_value(op, 1)?);
    let is_short = amount.is_some_and(|amount| (0..width.into()).contains(&amount));
    map::<2>(d, op, if is_short { shift } else { lanes::without_poison(shift) })
}

fn signed_modulo(d: &mut Decoder, op: &Operation) -> Result<()> {
    let ([a, b], width) = (d.operands(op)?, operand_width(d, op, 0)?);
    let remainder = lanes::int(d, IntOp::RemS, width, &[a, b])?;
    let adjust = partial(move |_, [remainder, divisor]| {
        let is_opposed = remainder != 0 && Word::new(remainder ^ divisor).signed(width) < 0;
        Some(if is_opposed { remainder.wrapping_add(divisor) & mask(width) } else { remainder })
    });
    let out = apply(d, adjust, &[remainder, b])?;
    d.alias(op, 0, out)
}

fn float_modulo(d: &mut Decoder, op: &Operation) -> Result<()> {
    let [a, b] = d.operands(op)?;
    let mut formula = Formula::exact(d, op)?;
    let (remainder, format) = (formula.step(FloatOp::Rem, &[a, b])?, formula.format);
    let moved = formula.step(FloatOp::Add, &[remainder, b])?;
    let adjust = partial(move |latitude, [remainder, moved, divisor]| {
        let [r, y] = [remainder, divisor].map(|bits| format.to_f64(bits.into()));
        match r {
            _ if y == 0.0 && latitude.is_exploring() => None,
            // The sign of a zero is left open.
            0.0 => Some(remainder ^ (format.sign_mask() as u64 * u64::from(latitude.coin()))),
            _ => Some(if (r < 0.0) == (y < 0.0) { remainder } else { moved }),
        }
    });
    let out = apply(d, adjust, &[remainder, moved, b])?;
    d.alias(op, 0, out)
}

fn pair(d: &mut Decoder, op: &Operation, first: Slot, second: Slot) -> Result<()> {
    let both = concatenate(d, vec![first, second])?;
    d.alias(op, 0, both)
}

fn with_carry(d: &mut Decoder, op: &Operation, int_op: IntOp) -> Result<()> {
    let (operands, width) = (d.operands::<2>(op)?, operand_width(d, op, 0)?);
    let wraps = IntFn { op: int_op, width, flags: IntFlags::NO_UNSIGNED_WRAP | IntFlags::REPORT };
    let (low, carry) = (lanes::int(d, int_op, width, &operands)?, apply(d, Kernel::int(wraps), &operands)?);
    pair(d, op, low, carry)
}

fn full_product(d: &mut Decoder, op: &Operation, high: IntOp) -> Result<()> {
    let (operands, width) = (d.operands::<2>(op)?, operand_width(d, op, 0)?);
    let (low, high) = (lanes::int(d, IntOp::Mul, width, &operands)?, lanes::int(d, high, width, &operands)?);
    pair(d, op, low, high)
}

/// Applies `lane` to each lane of the `values`, given the offset and the count in the last two operands.
/// It is a shuffle of bits, so it serves the bits and the mask of undefined ones alike.
fn on_field(
    d: &mut Decoder,
    op: &Operation,
    values: usize,
    lane: impl Fn([u64; 2], u32, u32) -> u64 + Send + Sync + 'static,
) -> Result<()> {
    let (width, base, other) = (operand_width(d, op, 0)?, d.operand(op, 0)?, d.operand(op, values - 1)?);
    let (offset, count, out) = (d.word_operand(op, values)?, d.word_operand(op, values + 1)?, d.result(op, 0)?);
    d.emit(move |machine, frame| {
        let (inputs, out) = frame.split(out);
        let (offset, count) = (inputs[offset][0], inputs[count][0]);
        for ((out, &base), &other) in out.iter_mut().zip(&inputs[base]).zip(&inputs[other]) {
            let poison = [base, other].into_iter().find(|word| word.is_poison());
            *out = match poison.or(Word::taint([offset, count])) {
                Some(taint) => taint,
                None if offset.bits.saturating_add(count.bits) > width.into() => undefined_result(&machine.latitude),
                None => {
                    let field = |operands| lane(operands, offset.bits as u32, count.bits as u32) & mask(width);
                    Word { bits: field([base.bits, other.bits]), unknown: field([base.unknown, other.unknown]) }
                }
            };
        }
        Ok(())
    })
}

fn insert_field(d: &mut Decoder, op: &Operation) -> Result<()> {
    on_field(d, op, 2, |[base, inserted], offset, count| match count {
        0 => base,
        _ => base & !(mask(count) << offset) | (inserted & mask(count)) << offset,
    })
}

fn extract_field(d: &mut Decoder, op: &Operation, signed: bool) -> Result<()> {
    on_field(d, op, 1, move |[base, _], offset, count| match count {
        0 => 0,
        _ if signed => Word::new(base >> offset).signed(count) as u64,
        _ => base >> offset & mask(count),
    })
}
