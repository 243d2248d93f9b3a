//! The scalar intrinsics.

use referee_ir::Operation;
use referee_ir::float::{Magnitude, Real, Rounding};

use crate::decode::Decoder;
use crate::dialects::cf;
use crate::dialects::math::approximate;
use crate::dialects::scalar_ops::{self as shared, EITHER_ZERO, FASTMATH, OUT_OF_RANGE, int, math, same_words};
use crate::exec::Instr;
use crate::fault::OrMalformed;
use crate::scalar::{FloatOp, IntFlags, IntFn, IntOp, Kernel, MathFn};
use crate::table::{OpDef, hint, op};
use crate::{Cause, Fault, Result, ScalarType, Undefined, Word};

const SIGNED: IntFlags = IntFlags::NO_SIGNED_WRAP;
const UNSIGNED: IntFlags = IntFlags::NO_UNSIGNED_WRAP;
const ZERO_OPERAND: &str = "If the operand is zero and the flag says so.";
const LONG_SHIFT: &str = "If the amount is not below the width.";

#[rustfmt::skip]
pub static OPS: &[OpDef] = &[
    op("llvm.intr.abs", "Gives the magnitude of a signed integer.", |d, op| flagged(d, op, IntOp::Abs, "is_int_min_poison", SIGNED)).poison("If the operand is the lowest number and the flag says so."),
    op("llvm.intr.ctlz", "Counts the zeros above the highest set bit.", |d, op| flagged(d, op, IntOp::LeadingZeros, "is_zero_poison", IntFlags::ORDINARY_OPERAND)).poison(ZERO_OPERAND),
    op("llvm.intr.cttz", "Counts the zeros below the lowest set bit.", |d, op| flagged(d, op, IntOp::TrailingZeros, "is_zero_poison", IntFlags::ORDINARY_OPERAND)).poison(ZERO_OPERAND),
    op("llvm.intr.ctpop", "Counts the set bits.", |d, op| int(d, op, IntOp::Population)),
    op("llvm.intr.bitreverse", "Reverses the order of the bits.", |d, op| int(d, op, IntOp::ReverseBits)),
    op("llvm.intr.bswap", "Reverses the order of the bytes.", |d, op| int(d, op, IntOp::SwapBytes)),
    op("llvm.intr.fshl", "Shifts two joined integers left and gives the upper one.", |d, op| int(d, op, IntOp::FunnelLeft)),
    op("llvm.intr.fshr", "Shifts two joined integers right and gives the lower one.", |d, op| int(d, op, IntOp::FunnelRight)),
    op("llvm.intr.smax", "Gives the greater signed integer.", |d, op| int(d, op, IntOp::MaxS)),
    op("llvm.intr.smin", "Gives the lesser signed integer.", |d, op| int(d, op, IntOp::MinS)),
    op("llvm.intr.umax", "Gives the greater unsigned integer.", |d, op| int(d, op, IntOp::MaxU)),
    op("llvm.intr.umin", "Gives the lesser unsigned integer.", |d, op| int(d, op, IntOp::MinU)),
    op("llvm.intr.scmp", "Gives -1, 0 or 1 by the signed order.", |d, op| order(d, op, true)),
    op("llvm.intr.ucmp", "Gives -1, 0 or 1 by the unsigned order.", |d, op| order(d, op, false)),
    op("llvm.intr.sadd.sat", "Adds, stopping at the signed limits.", |d, op| d.int_op(op, IntOp::Add, SIGNED | IntFlags::SATURATE)),
    op("llvm.intr.uadd.sat", "Adds, stopping at the unsigned limit.", |d, op| d.int_op(op, IntOp::Add, UNSIGNED | IntFlags::SATURATE)),
    op("llvm.intr.ssub.sat", "Subtracts, stopping at the signed limits.", |d, op| d.int_op(op, IntOp::Sub, SIGNED | IntFlags::SATURATE)),
    op("llvm.intr.usub.sat", "Subtracts, stopping at zero.", |d, op| d.int_op(op, IntOp::Sub, UNSIGNED | IntFlags::SATURATE)),
    op("llvm.intr.sshl.sat", "Shifts left, stopping at the signed limits.", |d, op| d.int_op(op, IntOp::Shl, SIGNED | IntFlags::SATURATE)).poison(LONG_SHIFT),
    op("llvm.intr.ushl.sat", "Shifts left, stopping at the unsigned limit.", |d, op| d.int_op(op, IntOp::Shl, UNSIGNED | IntFlags::SATURATE)).poison(LONG_SHIFT),
    op("llvm.intr.sadd.with.overflow", "Gives the wrapped sum and whether it overflowed as signed.", |d, op| with_overflow(d, op, IntOp::Add, SIGNED)),
    op("llvm.intr.uadd.with.overflow", "Gives the wrapped sum and whether it overflowed as unsigned.", |d, op| with_overflow(d, op, IntOp::Add, UNSIGNED)),
    op("llvm.intr.ssub.with.overflow", "Gives the wrapped difference and whether it overflowed as signed.", |d, op| with_overflow(d, op, IntOp::Sub, SIGNED)),
    op("llvm.intr.usub.with.overflow", "Gives the wrapped difference and whether it overflowed as unsigned.", |d, op| with_overflow(d, op, IntOp::Sub, UNSIGNED)),
    op("llvm.intr.smul.with.overflow", "Gives the wrapped product and whether it overflowed as signed.", |d, op| with_overflow(d, op, IntOp::Mul, SIGNED)),
    op("llvm.intr.umul.with.overflow", "Gives the wrapped product and whether it overflowed as unsigned.", |d, op| with_overflow(d, op, IntOp::Mul, UNSIGNED)),
    op("llvm.intr.fabs", "Clears the sign of a float.", |d, op| d.float_op(op, FloatOp::Abs)).poison(FASTMATH),
    op("llvm.intr.copysign", "Gives the first float with the sign of the second.", |d, op| d.float_op(op, FloatOp::CopySign)).poison(FASTMATH),
    op("llvm.intr.fma", "Multiplies two floats and adds a third, rounding once.", |d, op| d.float_op(op, FloatOp::Fma)).poison(FASTMATH),
    op("llvm.intr.fmuladd", "Multiplies two floats and adds a third.", |d, op| d.float_op(op, FloatOp::MulAdd)).poison(FASTMATH).latitude("The product may be rounded or not."),
    op("llvm.intr.sqrt", "Gives the correctly rounded square root.", |d, op| d.float_op(op, FloatOp::Sqrt)).poison(FASTMATH),
    op("llvm.intr.maximum", "Gives the greater float, or NaN if either is. -0 is below +0.", |d, op| d.float_op(op, FloatOp::Maximum)).poison(FASTMATH),
    op("llvm.intr.minimum", "Gives the lesser float, or NaN if either is. -0 is below +0.", |d, op| d.float_op(op, FloatOp::Minimum)).poison(FASTMATH),
    op("llvm.intr.maxnum", "Gives the greater float, ignoring a NaN.", |d, op| d.float_op(op, FloatOp::MaxNum)).poison(FASTMATH).latitude(EITHER_ZERO),
    op("llvm.intr.minnum", "Gives the lesser float, ignoring a NaN.", |d, op| d.float_op(op, FloatOp::MinNum)).poison(FASTMATH).latitude(EITHER_ZERO),
    op("llvm.intr.ceil", "Rounds up to a whole number.", |d, op| d.float_op(op, FloatOp::Round(Rounding::Up))).poison(FASTMATH),
    op("llvm.intr.floor", "Rounds down to a whole number.", |d, op| d.float_op(op, FloatOp::Round(Rounding::Down))).poison(FASTMATH),
    op("llvm.intr.trunc", "Rounds towards zero to a whole number.", |d, op| d.float_op(op, FloatOp::Round(Rounding::TowardZero))).poison(FASTMATH),
    op("llvm.intr.round", "Rounds to the nearest whole number, halves away from zero.", |d, op| d.float_op(op, FloatOp::Round(Rounding::NearestAway))).poison(FASTMATH),
    op("llvm.intr.roundeven", "Rounds to the nearest whole number, halves to even.", round_to_even).poison(FASTMATH),
    op("llvm.intr.rint", "Rounds to a whole number in the default mode, which is to nearest and even.", round_to_even).poison(FASTMATH),
    op("llvm.intr.nearbyint", "Rounds to a whole number in the default mode, which is to nearest and even.", round_to_even).poison(FASTMATH),
    op("llvm.intr.lround", "Gives the nearest integer, halves away from zero.", |d, op| shared::float_to_int(d, op, true, Rounding::NearestAway)).poison(OUT_OF_RANGE),
    op("llvm.intr.llround", "Gives the nearest integer, halves away from zero.", |d, op| shared::float_to_int(d, op, true, Rounding::NearestAway)).poison(OUT_OF_RANGE),
    op("llvm.intr.lrint", "Gives the nearest integer, halves to even.", |d, op| shared::float_to_int(d, op, true, Rounding::NearestEven)).poison(OUT_OF_RANGE),
    op("llvm.intr.llrint", "Gives the nearest integer, halves to even.", |d, op| shared::float_to_int(d, op, true, Rounding::NearestEven)).poison(OUT_OF_RANGE),
    op("llvm.intr.ldexp", "Multiplies a float by a power of two.", scale),
    op("llvm.intr.is.fpclass", "Tells whether a float is of one of the classes in a mask.", float_class),
    op("llvm.intr.experimental.constrained.fptrunc", "Rounds a float to a narrower format in a given mode.", |d, op| shared::convert_float_with(d, op, Some(rounding_mode(op)?))),
    op("llvm.intr.experimental.constrained.fpext", "Converts a float to a wider format.", |d, op| shared::convert_float_with(d, op, None)),
    op("llvm.intr.experimental.constrained.sitofp", "Rounds a signed integer to a float in a given mode.", |d, op| shared::int_to_float(d, op, true, rounding_mode(op)?)),
    op("llvm.intr.experimental.constrained.uitofp", "Rounds an unsigned integer to a float in a given mode.", |d, op| shared::int_to_float(d, op, false, rounding_mode(op)?)),
    approximate("llvm.intr.acos", "Gives the angle with this cosine.", |d, op| math(d, op, MathFn::Acos)),
    approximate("llvm.intr.asin", "Gives the angle with this sine.", |d, op| math(d, op, MathFn::Asin)),
    approximate("llvm.intr.atan", "Gives the angle with this tangent.", |d, op| math(d, op, MathFn::Atan)),
    approximate("llvm.intr.atan2", "Gives the angle of the point (second operand, first operand).", |d, op| math(d, op, MathFn::Atan2)),
    approximate("llvm.intr.cos", "Gives the cosine.", |d, op| math(d, op, MathFn::Cos)),
    approximate("llvm.intr.cosh", "Gives the hyperbolic cosine.", |d, op| math(d, op, MathFn::Cosh)),
    approximate("llvm.intr.exp", "Raises e to a power.", |d, op| math(d, op, MathFn::Exp)),
    approximate("llvm.intr.exp10", "Raises ten to a power.", |d, op| math(d, op, MathFn::Exp10)),
    approximate("llvm.intr.exp2", "Raises two to a power.", |d, op| math(d, op, MathFn::Exp2)),
    approximate("llvm.intr.log", "Gives the natural logarithm.", |d, op| math(d, op, MathFn::Log)),
    approximate("llvm.intr.log10", "Gives the logarithm to base ten.", |d, op| math(d, op, MathFn::Log10)),
    approximate("llvm.intr.log2", "Gives the logarithm to base two.", |d, op| math(d, op, MathFn::Log2)),
    approximate("llvm.intr.pow", "Raises a float to a float power, as C's `pow` does.", |d, op| math(d, op, MathFn::Pow)),
    approximate("llvm.intr.powi", "Raises a float to a signed integer power.", shared::float_to_int_power),
    approximate("llvm.intr.sin", "Gives the sine.", |d, op| math(d, op, MathFn::Sin)),
    approximate("llvm.intr.sincos", "Gives the sine and the cosine.", sine_and_cosine),
    approximate("llvm.intr.sinh", "Gives the hyperbolic sine.", |d, op| math(d, op, MathFn::Sinh)),
    approximate("llvm.intr.tan", "Gives the tangent.", |d, op| math(d, op, MathFn::Tan)),
    approximate("llvm.intr.tanh", "Gives the hyperbolic tangent.", |d, op| math(d, op, MathFn::Tanh)),
    op("llvm.intr.assume", "Promises that a condition holds.", assume).undefined("If it does not."),
    op("llvm.intr.trap", "Ends the run as a failure.", trap),
    op("llvm.intr.ubsantrap", "Ends the run as a failure.", trap),
    op("llvm.intr.expect", "Gives its first operand.", same_words),
    op("llvm.intr.expect.with.probability", "Gives its first operand.", same_words),
    op("llvm.intr.ssa.copy", "Gives its operand.", same_words),
    op("llvm.intr.annotation", "Gives its first operand.", same_words),
    op("llvm.intr.ptr.annotation", "Gives its first operand.", same_words),
    hint("llvm.intr.var.annotation", "Attaches a note to memory."),
    hint("llvm.intr.dbg.declare", "Tells a debugger where a variable lives."),
    hint("llvm.intr.dbg.value", "Tells a debugger what a variable holds."),
    hint("llvm.intr.dbg.label", "Tells a debugger about a label."),
    hint("llvm.intr.experimental.noalias.scope.decl", "Opens an alias scope."),
];

fn round_to_even(d: &mut Decoder, op: &Operation) -> Result<()> {
    d.float_op(op, FloatOp::Round(Rounding::NearestEven))
}

/// An operation that has `flags` if its attribute `name` is true. MLIR 16 passes a constant operand instead.
fn flagged(d: &mut Decoder, op: &Operation, int_op: IntOp, name: &str, flags: IntFlags) -> Result<()> {
    let by_operand =
        op.operands.get(1).and_then(|&flag| d.definition(flag)).is_some_and(|constant| constant.flag("value"));
    d.int_op(op, int_op, if op.flag(name) || by_operand { flags } else { IntFlags::empty() })
}

fn order(d: &mut Decoder, op: &Operation, signed: bool) -> Result<()> {
    int(d, op, IntOp::Order { signed, to: d.int_width(d.result_value(op, 0)?)? })
}

/// The result is a struct of two members, which `kernels` compute from the operands.
pub fn pair(d: &mut Decoder, op: &Operation, kernels: [Kernel; 2]) -> Result<()> {
    let (layout, out) = (d.layout(d.result_type(op, 0)?)?, d.result(op, 0)?);
    let operands = d.slots(&op.operands)?;
    kernels.into_iter().enumerate().try_for_each(|(index, kernel)| {
        let (first, _, member) = layout.member(index).or_malformed("a struct of two members")?;
        d.apply(kernel, &operands, out.part(first, member.words)?)
    })
}

fn with_overflow(d: &mut Decoder, op: &Operation, int_op: IntOp, wrap: IntFlags) -> Result<()> {
    let plain = IntFn::new(int_op, d.int_width(d.operand_value(op, 1)?)?);
    pair(d, op, [Kernel::int(plain), Kernel::int(IntFn { flags: wrap | IntFlags::REPORT, ..plain })])
}

fn sine_and_cosine(d: &mut Decoder, op: &Operation) -> Result<()> {
    let kernel =
        |function| d.float_kernel(FloatOp::Math(function), d.float_format(d.operand_value(op, 0)?)?, d.freedom(op));
    pair(d, op, [kernel(MathFn::Sin)?, kernel(MathFn::Cos)?])
}

fn scale(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (format, width) = (d.float_format(d.operand_value(op, 0)?)?, d.int_width(d.operand_value(op, 1)?)?.min(64));
    let kernel = Kernel::strict(
        [ScalarType::Float(format), ScalarType::Int(width)],
        ScalarType::Float(format),
        move |_, [bits, power]| {
            let (real, power) =
                (format.unpack(bits), Word::new(power as u64).signed(width).clamp(-100_000, 100_000) as i32);
            Ok(match real.magnitude {
                Magnitude::Finite { significand, exponent } => {
                    format.round(Real::finite(real.negative, significand, exponent + power), Rounding::NearestEven)
                }
                _ => Some(bits),
            })
        },
    );
    d.map_op(op, kernel)
}

fn float_class(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (classes, format) =
        (op.integer("bit").or_malformed("a mask of classes")?, d.float_format(d.operand_value(op, 0)?)?);
    shared::classify(d, op, move |real, bits, is_subnormal| {
        // Bits 2 to 9 of the mask run from -infinity through the zeros to +infinity.
        let distance = match real.magnitude {
            Magnitude::Nan => return classes >> (bits >> format.precision().saturating_sub(2) & 1) & 1 == 1,
            Magnitude::Infinite => 3,
            _ if real.is_zero() => 0,
            _ => 2 - i64::from(is_subnormal),
        };
        classes >> (if real.negative { 5 - distance } else { 6 + distance }) & 1 == 1
    })
}

fn rounding_mode(op: &Operation) -> Result<Rounding> {
    const MODES: [Rounding; 5] =
        [Rounding::TowardZero, Rounding::NearestEven, Rounding::Up, Rounding::Down, Rounding::NearestAway];
    op.integer("roundingmode")
        .and_then(|number| MODES.get(number as usize))
        .copied()
        .ok_or_else(|| Fault::unsupported("a dynamic rounding mode"))
}

fn assume(d: &mut Decoder, op: &Operation) -> Result<()> {
    cf::fail_unless(d, op, Undefined::Rule("an assumption is false").into())
}

fn trap(d: &mut Decoder, _: &Operation) -> Result<()> {
    d.push(Instr::Fail(Cause::AssertionFailed("a trap is reached".into()).into()));
    Ok(())
}
