//! GLSL's functions of single numbers, where they differ from the usual scalar operations.

use referee_ir::Operation;
use referee_ir::float::{Magnitude, Real, Rounding};

use super::lanes::{self, Formula, apply, concatenate, map, operand_format, operand_width, partial, undefined_result};
use crate::decode::Decoder;
use crate::exec::Slot;
use crate::scalar::{FloatOp, IntOp, Kernel};
use crate::word::mask;
use crate::{Result, Word};

pub const OUTSIDE_DOMAIN: &str = "Outside its domain the result is undefined, but a NaN or an infinity is kept.";

/// `float_op`, which is defined only where `is_defined` holds of its first and last operand.
///
/// A shader need not preserve NaN and infinities anywhere, so code that is judged is not blamed for those.
pub fn within(d: &mut Decoder, op: &Operation, float_op: FloatOp, is_defined: fn(f64, f64) -> bool) -> Result<()> {
    let operands = [d.operand(op, 0)?, d.operand(op, float_op.arity() - 1)?];
    let mut formula = Formula::exact(d, op)?;
    let (usual, format) = (formula.step(float_op, &operands[..float_op.arity()])?, formula.format);
    let restrict = partial(move |latitude, [x, y, usual]| {
        let [x, y, result] = [x, y, usual].map(|bits| format.to_f64(bits.into()));
        let is_excused = x.is_nan() || y.is_nan() || (!result.is_finite() && !latitude.is_exploring());
        (is_defined(x, y) || is_excused).then_some(usual)
    });
    let out = apply(d, restrict, &[operands[0], operands[1], usual])?;
    d.alias(op, 0, out)
}

/// The larger or smaller of `a` and `b`. Beside a NaN it is `a` in a usual run, so that neither answer is relied on.
fn either_extreme(formula: &mut Formula, float_op: FloatOp, a: Slot, b: Slot) -> Result<Slot> {
    let (ordered, format) = (formula.step(float_op, &[a, b])?, formula.format);
    let choose = partial(move |latitude, [a, b, ordered]| {
        let has_nan = [a, b].into_iter().any(|bits| format.unpack(bits.into()).is_nan());
        Some(if has_nan { [a, b][usize::from(latitude.coin())] } else { ordered })
    });
    apply(formula.d, choose, &[a, b, ordered])
}

pub fn extreme(d: &mut Decoder, op: &Operation, float_op: FloatOp) -> Result<()> {
    let ([a, b], mut formula) = (d.operands(op)?, Formula::exact(d, op)?);
    let out = either_extreme(&mut formula, float_op, a, b)?;
    formula.finish(op, out)
}

pub fn clamp_float(d: &mut Decoder, op: &Operation) -> Result<()> {
    let ([x, low, high], mut formula) = (d.operands(op)?, Formula::exact(d, op)?);
    let raised = either_extreme(&mut formula, FloatOp::MaxNum, x, low)?;
    let (clamped, format) = (either_extreme(&mut formula, FloatOp::MinNum, raised, high)?, formula.format);
    let check = partial(move |_, [clamped, low, high]| {
        let is_crossed = format.to_f64(low.into()) > format.to_f64(high.into());
        (!is_crossed).then_some(clamped)
    });
    let out = apply(d, check, &[clamped, low, high])?;
    d.alias(op, 0, out)
}

pub fn clamp_int(d: &mut Decoder, op: &Operation, signed: bool) -> Result<()> {
    let width = operand_width(d, op, 0)?;
    let clamp = partial(move |_, operands: [u64; 3]| {
        let [x, low, high] =
            operands.map(|bits| if signed { i128::from(Word::new(bits).signed(width)) } else { bits.into() });
        (low <= high).then(|| x.clamp(low, high) as u64 & mask(width))
    });
    map::<3>(d, op, clamp)
}

pub fn float_sign(d: &mut Decoder, op: &Operation) -> Result<()> {
    let format = operand_format(d, op, 0)?;
    let sign = partial(move |latitude, [bits]| {
        let x = format.to_f64(bits.into());
        let sign = match x {
            _ if x.is_nan() => return None,
            0.0 => [0.0, x][usize::from(latitude.coin())],
            _ => x.signum(),
        };
        format.from_f64(sign).map(|bits| bits as u64)
    });
    map::<1>(d, op, sign)
}

pub fn int_sign(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (width, zero) = (operand_width(d, op, 0)?, d.constant(&[Word::ZERO])?);
    let out = lanes::int(d, IntOp::Order { signed: true, to: width }, width, &[d.operand(op, 0)?, zero])?;
    d.alias(op, 0, out)
}

/// To the nearest whole number, where the implementation decides a half.
pub fn nearest(formula: &mut Formula, x: Slot) -> Result<Slot> {
    let format = formula.format;
    let round = partial(move |latitude, [bits]| {
        let x = format.to_f64(bits.into());
        let rounding = match latitude.is_exploring() && x.fract().abs() == 0.5 {
            false => Rounding::NearestEven,
            true if latitude.coin() => Rounding::Up,
            true => Rounding::Down,
        };
        FloatOp::Round(rounding).evaluate(format, [bits.into(), 0, 0], Rounding::NearestEven).map(|bits| bits as u64)
    });
    apply(formula.d, round, &[x])
}

pub fn round(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (x, mut formula) = (d.operand(op, 0)?, Formula::exact(d, op)?);
    let out = nearest(&mut formula, x)?;
    formula.finish(op, out)
}

/// `find` is given the operand's unsigned and signed reading.
pub fn find_bit(d: &mut Decoder, op: &Operation, find: fn(u64, i64) -> Option<u32>) -> Result<()> {
    let width = operand_width(d, op, 0)?;
    map::<1>(
        d,
        op,
        partial(move |_, [bits]| Some(find(bits, Word::new(bits).signed(width)).map_or(mask(width), u64::from))),
    )
}

pub fn split_exponent(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (x, format) = (d.operand(op, 0)?, operand_format(d, op, 0)?);
    let split = move |bits: u64| Some(format.to_f64(bits.into())).filter(|x| x.is_finite()).map(libm::frexp);
    let fraction = partial(move |_, [bits]| format.from_f64(split(bits)?.0).map(|bits| bits as u64));
    let exponent = partial(move |_, [bits]| Some((split(bits)?.1 as u32).into()));
    let parts = vec![apply(d, fraction, &[x])?, apply(d, exponent, &[x])?];
    let both = concatenate(d, parts)?;
    d.alias(op, 0, both)
}

pub fn scale(d: &mut Decoder, op: &Operation) -> Result<()> {
    /// Takes any float to zero, and leaves room in an `i32`.
    const LOWEST_POWER: i64 = -(1 << 16);
    let (format, width) = (operand_format(d, op, 0)?, operand_width(d, op, 1)?);
    let kernel = Kernel::words(move |latitude, [x, power]| {
        let (real, by) = (format.unpack(x.bits.into()), power.signed(width).max(LOWEST_POWER));
        let scaled = match real.magnitude {
            _ if by > i64::from(format.max_exponent()) + 1 => None,
            _ if by < format.min_exponent().into() && latitude.coin() => Some(u128::from(x.bits) & format.sign_mask()),
            Magnitude::Finite { significand, exponent } => format
                .round(Real::finite(real.negative, significand, exponent + by as i32), Rounding::NearestEven)
                .filter(|&bits| !format.unpack(bits).is_infinite()),
            _ => Some(x.bits.into()),
        };
        let result = scaled.map_or_else(|| undefined_result(latitude), |bits| Word::new(bits as u64));
        Ok(Word::taint([x, power]).unwrap_or(result))
    });
    map::<2>(d, op, kernel)
}
