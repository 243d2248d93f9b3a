//! The extended instructions that are formulas over vectors.

use referee_ir::Operation;
use referee_ir::float::{Format, Rounding};

use super::casts::regroup;
use super::lanes::{Formula, apply, partial, pick};
use crate::Result;
use crate::decode::Decoder;
use crate::exec::Slot;
use crate::scalar::FloatOp::{Add, Div, MaxNum, MinNum, Mul, Round, Sqrt, Sub};
use crate::scalar::{Conversion, FloatToInt, Freedom, Kernel};

/// Makes the result what `build` gives for the first `N` operands, with the freedom of a formula.
pub fn formula<const N: usize>(
    d: &mut Decoder,
    op: &Operation,
    build: impl FnOnce(&mut Formula, [Slot; N]) -> Result<Slot>,
) -> Result<()> {
    let (operands, mut formula) = (d.operands(op)?, Formula::loose(d, op)?);
    let out = build(&mut formula, operands)?;
    formula.finish(op, out)
}

pub fn fraction(d: &mut Decoder, op: &Operation) -> Result<()> {
    formula(d, op, |f, [x]| {
        let floor = f.step(Round(Rounding::Down), &[x])?;
        f.step(Sub, &[x, floor])
    })
}

pub fn weighted_mix(d: &mut Decoder, op: &Operation) -> Result<()> {
    formula(d, op, |f, [x, y, weight]| {
        let one = f.number(1.0)?;
        let rest = f.step(Sub, &[one, weight])?;
        let terms = [f.step(Mul, &[x, rest])?, f.step(Mul, &[y, weight])?];
        f.step(Add, &terms)
    })
}

pub fn stepped_mix(d: &mut Decoder, op: &Operation) -> Result<()> {
    formula(d, op, |f, [x, y, weight]| {
        let span = f.step(Sub, &[y, x])?;
        let step = f.step(Mul, &[span, weight])?;
        f.step(Add, &[x, step])
    })
}

/// The length of a scalar is its magnitude, which does not overflow.
fn norm(f: &mut Formula, x: Slot) -> Result<Slot> {
    if x.len == 1 {
        return f.step(crate::scalar::FloatOp::Abs, &[x]);
    }
    let square = f.dot(x, x)?;
    f.step(Sqrt, &[square])
}

pub fn length(d: &mut Decoder, op: &Operation) -> Result<()> {
    formula(d, op, |f, [x]| norm(f, x))
}

pub fn distance(d: &mut Decoder, op: &Operation) -> Result<()> {
    formula(d, op, |f, [a, b]| f.step(Sub, &[a, b]).and_then(|difference| norm(f, difference)))
}

pub fn normalize(d: &mut Decoder, op: &Operation) -> Result<()> {
    formula(d, op, |f, [x]| norm(f, x).and_then(|length| f.step(Div, &[x, length])))
}

pub fn cross(d: &mut Decoder, op: &Operation) -> Result<()> {
    formula(d, op, |f, [a, b]| {
        let mut product = |first, second| {
            let factors = [pick(f.d, first, [1, 2, 0])?, pick(f.d, second, [2, 0, 1])?];
            f.step(Mul, &factors)
        };
        let terms = [product(a, b)?, product(b, a)?];
        f.step(Sub, &terms)
    })
}

pub fn reflect(d: &mut Decoder, op: &Operation) -> Result<()> {
    formula(d, op, |f, [incident, normal]| {
        let along = f.dot(normal, incident)?;
        let twice = f.step(Add, &[along, along])?;
        let step = f.step(Mul, &[twice, normal])?;
        f.step(Sub, &[incident, step])
    })
}

pub fn pack_halves(d: &mut Decoder, op: &Operation) -> Result<()> {
    let narrow = Kernel::float_to_float(Format::F32, Format::F16, None, Freedom::CONTRACT);
    let halves = apply(d, narrow, &[d.operand(op, 0)?])?;
    let packed = regroup(d, halves, 16, 32)?;
    d.alias(op, 0, packed)
}

pub fn unpack_halves(d: &mut Decoder, op: &Operation) -> Result<()> {
    let halves = regroup(d, d.operand(op, 0)?, 32, 16)?;
    let out = apply(d, Kernel::float_to_float(Format::F16, Format::F32, None, Freedom::empty()), &[halves])?;
    d.alias(op, 0, out)
}

const SIGNED_BYTE: Conversion =
    Conversion { format: Format::F32, width: 8, signed: true, rounding: Rounding::NearestEven };

pub fn pack_bytes(d: &mut Decoder, op: &Operation) -> Result<()> {
    formula(d, op, |f, [x]| {
        let (low, high, unit) = (f.number(-1.0)?, f.number(1.0)?, f.number(127.0)?);
        let raised = f.step(MaxNum, &[x, low])?;
        let clamped = f.step(MinNum, &[raised, high])?;
        let scaled = f.step(Mul, &[clamped, unit])?;
        let whole = super::numeric::nearest(f, scaled)?;
        let bytes = apply(f.d, SIGNED_BYTE.float_to_int(FloatToInt::Saturate), &[whole])?;
        regroup(f.d, bytes, 8, 32)
    })
}

pub fn unpack_bytes(d: &mut Decoder, op: &Operation) -> Result<()> {
    let bytes = regroup(d, d.operand(op, 0)?, 32, 8)?;
    let scale = partial(|_, [byte]| Some((f32::from(byte as i8) / 127.0).max(-1.0).to_bits().into()));
    let out = apply(d, scale, &[bytes])?;
    d.alias(op, 0, out)
}
