//! The `math` dialect.

use referee_ir::Operation;
use referee_ir::float::Rounding;

use super::scalar_ops::{self as shared, APPROXIMATE, FASTMATH, classify, int, math};
use crate::decode::Decoder;
use crate::scalar::{FloatOp, FloatPredicate, IntOp, Kernel, MathFn};
use crate::table::{Decode, OpDef, op};
use crate::{Result, ScalarType};

pub(super) const fn approximate(name: &'static str, meaning: &'static str, decode: Decode) -> OpDef {
    op(name, meaning, decode).poison(FASTMATH).latitude(APPROXIMATE)
}

#[rustfmt::skip]
pub static OPS: &[OpDef] = &[
    op("math.absi", "Gives the magnitude of a signed integer. The lowest number stays as it is.", |d, op| int(d, op, IntOp::Abs)),
    op("math.ctlz", "Counts the zeros above the highest set bit.", |d, op| int(d, op, IntOp::LeadingZeros)),
    op("math.cttz", "Counts the zeros below the lowest set bit.", |d, op| int(d, op, IntOp::TrailingZeros)),
    op("math.ctpop", "Counts the set bits.", |d, op| int(d, op, IntOp::Population)),
    op("math.ipowi", "Raises a signed integer to a signed power, wrapping. A reciprocal rounds towards zero.", |d, op| int(d, op, IntOp::Pow)).undefined("If zero is raised to a negative power, or could be, since an operand is poison."),
    op("math.absf", "Clears the sign of a float.", |d, op| d.float_op(op, FloatOp::Abs)).poison(FASTMATH),
    op("math.copysign", "Gives the first float with the sign of the second.", |d, op| d.float_op(op, FloatOp::CopySign)).poison(FASTMATH),
    op("math.fma", "Multiplies two floats and adds a third, rounding once.", |d, op| d.float_op(op, FloatOp::Fma)).poison(FASTMATH),
    op("math.sqrt", "Gives the correctly rounded square root.", |d, op| d.float_op(op, FloatOp::Sqrt)).poison(FASTMATH),
    op("math.ceil", "Rounds up to a whole number.", |d, op| d.float_op(op, FloatOp::Round(Rounding::Up))).poison(FASTMATH),
    op("math.floor", "Rounds down to a whole number.", |d, op| d.float_op(op, FloatOp::Round(Rounding::Down))).poison(FASTMATH),
    op("math.trunc", "Rounds towards zero to a whole number.", |d, op| d.float_op(op, FloatOp::Round(Rounding::TowardZero))).poison(FASTMATH),
    op("math.round", "Rounds to the nearest whole number, halves away from zero.", |d, op| d.float_op(op, FloatOp::Round(Rounding::NearestAway))).poison(FASTMATH),
    op("math.roundeven", "Rounds to the nearest whole number, halves to even.", |d, op| d.float_op(op, FloatOp::Round(Rounding::NearestEven))).poison(FASTMATH),
    op("math.clampf", "Limits a float to a range. Any NaN gives NaN.", clamp).poison("If the lower end is above the upper."),
    op("math.isnan", "Tells whether a float is NaN.", |d, op| classify(d, op, |real, _, _| real.is_nan())),
    op("math.isinf", "Tells whether a float is infinite.", |d, op| classify(d, op, |real, _, _| real.is_infinite())),
    op("math.isfinite", "Tells whether a float is neither NaN nor infinite.", |d, op| classify(d, op, |real, _, _| !real.is_nan() && !real.is_infinite())),
    op("math.isnormal", "Tells whether a float is finite, and neither zero nor subnormal.", |d, op| classify(d, op, |real, _, subnormal| !(real.is_nan() || real.is_infinite() || real.is_zero() || subnormal))),
    approximate("math.acos", "Gives the angle with this cosine.", |d, op| math(d, op, MathFn::Acos)),
    approximate("math.acosh", "Inverts the hyperbolic cosine.", |d, op| math(d, op, MathFn::Acosh)),
    approximate("math.asin", "Gives the angle with this sine.", |d, op| math(d, op, MathFn::Asin)),
    approximate("math.asinh", "Inverts the hyperbolic sine.", |d, op| math(d, op, MathFn::Asinh)),
    approximate("math.atan", "Gives the angle with this tangent.", |d, op| math(d, op, MathFn::Atan)),
    approximate("math.atan2", "Gives the angle of the point (second operand, first operand).", |d, op| math(d, op, MathFn::Atan2)),
    approximate("math.atanh", "Inverts the hyperbolic tangent.", |d, op| math(d, op, MathFn::Atanh)),
    approximate("math.cbrt", "Gives the cube root.", |d, op| math(d, op, MathFn::Cbrt)),
    approximate("math.cos", "Gives the cosine.", |d, op| math(d, op, MathFn::Cos)),
    approximate("math.cosh", "Gives the hyperbolic cosine.", |d, op| math(d, op, MathFn::Cosh)),
    approximate("math.erf", "Gives the error function.", |d, op| math(d, op, MathFn::Erf)),
    approximate("math.erfc", "Gives one minus the error function.", |d, op| math(d, op, MathFn::Erfc)),
    approximate("math.exp", "Raises e to a power.", |d, op| math(d, op, MathFn::Exp)),
    approximate("math.exp2", "Raises two to a power.", |d, op| math(d, op, MathFn::Exp2)),
    approximate("math.expm1", "Raises e to a power and subtracts one.", |d, op| math(d, op, MathFn::Expm1)),
    approximate("math.fpowi", "Raises a float to a signed integer power.", shared::float_to_int_power),
    approximate("math.log", "Gives the natural logarithm.", |d, op| math(d, op, MathFn::Log)),
    approximate("math.log10", "Gives the logarithm to base ten.", |d, op| math(d, op, MathFn::Log10)),
    approximate("math.log1p", "Gives the natural logarithm of one plus the operand.", |d, op| math(d, op, MathFn::Log1p)),
    approximate("math.log2", "Gives the logarithm to base two.", |d, op| math(d, op, MathFn::Log2)),
    approximate("math.powf", "Raises a float to a float power, as C's `pow` does.", |d, op| math(d, op, MathFn::Pow)),
    approximate("math.rsqrt", "Gives one over the square root.", |d, op| math(d, op, MathFn::Rsqrt)),
    approximate("math.sin", "Gives the sine.", |d, op| math(d, op, MathFn::Sin)),
    approximate("math.sincos", "Gives the sine and the cosine.", sine_and_cosine),
    approximate("math.sinh", "Gives the hyperbolic sine.", |d, op| math(d, op, MathFn::Sinh)),
    approximate("math.tan", "Gives the tangent.", |d, op| math(d, op, MathFn::Tan)),
    approximate("math.tanh", "Gives the hyperbolic tangent.", |d, op| math(d, op, MathFn::Tanh)),
];

fn sine_and_cosine(d: &mut Decoder, op: &Operation) -> Result<()> {
    d.keeping_operands(|d| d.float_result(op, 0, FloatOp::Math(MathFn::Sin)))?;
    d.float_result(op, 1, FloatOp::Math(MathFn::Cos))
}

fn clamp(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (format, freedom) = (d.float_format(d.result_value(op, 0)?)?, d.freedom(op));
    let (ty, above) =
        (ScalarType::Float(format), FloatPredicate { less: false, equal: false, greater: true, unordered: false });
    let kernel = Kernel::strict([ty; 3], ty, move |_, [value, lower, upper]| {
        let is_poison = above.holds(format, lower, upper)
            || [value, lower, upper].into_iter().any(|bits| freedom.forbids(format, bits));
        let capped = FloatOp::Minimum.evaluate(format, [value, upper, 0], Rounding::NearestEven).filter(|_| !is_poison);
        Ok(capped.and_then(|capped| FloatOp::Maximum.evaluate(format, [capped, lower, 0], Rounding::NearestEven)))
    });
    d.map_op(op, kernel)
}
