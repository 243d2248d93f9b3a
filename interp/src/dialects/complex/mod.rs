//! The `complex` dialect. A complex number is its real part, then its imaginary part.

mod functions;

use Accuracy::{Absolute, AcrossCuts, Exponential, Power, Relative, Trigonometric};
use functions::Complex;
use referee_ir::Operation;
use referee_ir::float::Format;

use super::estimate::{estimate, is_extreme};
use super::scalar_ops::{self as shared, FASTMATH};
use crate::decode::Decoder;
use crate::exec::Slot;
use crate::fault::{OrMalformed, well_formed};
use crate::scalar::{FloatFn, FloatOp, FloatPredicate, Freedom, IntFn, IntOp, Kernel, Latitude, MathFn};
use crate::table::{Decode, OpDef, op};
use crate::{Fault, Result, ScalarType, Word};

const NO_FORMULA: &str = "Each part may be off by a few units in the last place of the result's magnitude. \
    The result is open if an operand is huge, tiny, infinite or NaN.";

/// An angle with fewer bits than this after the point says nothing of its place in a turn.
const TURN_BITS: i32 = 4;

/// What the error of a function's usual formulas is measured against.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Accuracy {
    /// The result's magnitude.
    Relative,
    /// As `Relative`, and the operand holds an angle.
    Exponential,
    /// The result's magnitude times its logarithm, whose rounding it inherits. Its factors may overflow by themselves.
    Power,
    /// The magnitude or 1, since terms of that size cancel.
    Absolute,
    /// As `Absolute`, and the operand holds an angle.
    Trigonometric,
    /// As `Absolute`, and rounding decides on which side of a branch cut an operand falls.
    AcrossCuts,
}

const fn inexact(name: &'static str, meaning: &'static str, decode: Decode) -> OpDef {
    op(name, meaning, decode).poison(FASTMATH).latitude(NO_FORMULA)
}

#[rustfmt::skip]
pub static OPS: &[OpDef] = &[
    op("complex.constant", "Gives the complex number in its attribute.", shared::constant),
    op("complex.create", "Makes a complex number from its real and imaginary parts.", create),
    op("complex.re", "Gives the real part.", |d, op| d.alias(op, 0, halves(d.operand(op, 0)?)?[0])),
    op("complex.im", "Gives the imaginary part.", |d, op| d.alias(op, 0, halves(d.operand(op, 0)?)?[1])),
    op("complex.bitcast", "Reads the bits of a complex number as one number, or the reverse. The real part is the low half.", bitcast),
    op("complex.add", "Adds part by part, correctly rounded.", |d, op| by_parts(d, op, [Some(FloatOp::Add); 2])).poison(FASTMATH),
    op("complex.sub", "Subtracts part by part, correctly rounded.", |d, op| by_parts(d, op, [Some(FloatOp::Sub); 2])).poison(FASTMATH),
    op("complex.neg", "Flips the sign of both parts.", |d, op| by_parts(d, op, [Some(FloatOp::Neg); 2])).poison(FASTMATH),
    op("complex.conj", "Flips the sign of the imaginary part.", |d, op| by_parts(d, op, [None, Some(FloatOp::Neg)])).poison(FASTMATH),
    op("complex.eq", "Tells whether both parts are equal. NaN equals nothing.", |d, op| compare(d, op, "oeq", IntOp::And)),
    op("complex.neq", "Tells whether either part differs. NaN differs from everything.", |d, op| compare(d, op, "une", IntOp::Or)),
    op("complex.mul", "Multiplies two complex numbers.", multiply).poison(FASTMATH)
        .latitude("Products may be fused with their sums, a zero may have either sign, and the result is open if it is not finite."),
    op("complex.angle", "Gives the angle from the positive real axis, between -pi and pi.", angle).poison(FASTMATH).latitude(shared::APPROXIMATE),
    inexact("complex.abs", "Gives the distance from zero.", |d, op| function(d, op, Relative, |z, _| Complex::real(z.abs()))),
    inexact("complex.div", "Divides two complex numbers.", |d, op| function(d, op, Relative, Complex::over)),
    inexact("complex.sign", "Divides a number by its distance from zero. Zero stays zero.", |d, op| function(d, op, Relative, |z, _| z.sign())),
    inexact("complex.sqrt", "Gives the square root whose real part is not negative.", |d, op| function(d, op, Relative, |z, _| z.sqrt())),
    inexact("complex.rsqrt", "Gives one over the square root.", |d, op| function(d, op, Relative, |z, _| z.rsqrt())),
    inexact("complex.exp", "Raises e to a complex power.", |d, op| function(d, op, Exponential, |z, _| z.exp())),
    inexact("complex.expm1", "Raises e to a complex power and subtracts one.", |d, op| function(d, op, Trigonometric, |z, _| z.expm1())),
    inexact("complex.log", "Gives the logarithm whose imaginary part is between -pi and pi.", |d, op| function(d, op, Absolute, |z, _| z.log())),
    inexact("complex.log1p", "Gives the logarithm of one plus the operand.", |d, op| function(d, op, Absolute, |z, _| z.log1p())),
    inexact("complex.pow", "Raises a complex number to a complex power.", |d, op| function(d, op, Power, Complex::pow)),
    inexact("complex.powi", "Raises a complex number to a signed integer power.", integer_power),
    inexact("complex.sin", "Gives the sine.", |d, op| function(d, op, Trigonometric, |z, _| z.sin())),
    inexact("complex.cos", "Gives the cosine.", |d, op| function(d, op, Trigonometric, |z, _| z.cos())),
    inexact("complex.tan", "Gives the tangent.", |d, op| function(d, op, Trigonometric, |z, _| z.tan())),
    inexact("complex.tanh", "Gives the hyperbolic tangent.", |d, op| function(d, op, Trigonometric, |z, _| z.tanh())),
    inexact("complex.atan2", "Gives the angle of the point (second operand, first operand).", |d, op| function(d, op, AcrossCuts, Complex::atan2)),
];

fn halves(slot: Slot) -> Result<[Slot; 2]> {
    let half = slot.len as usize / 2;
    Ok([slot.part(0, half)?, slot.part(half, half)?])
}

/// The format of the parts of operand 0.
fn part_format(d: &Decoder, op: &Operation) -> Result<Format> {
    let ty = d.operand_type(op, 0)?;
    let part = referee_ir::Elements::number_type(ty);
    part.as_float().filter(|_| part != ty && ty.element() == ty).or_malformed("a complex number of floats")
}

/// As [`part_format`], for an operation that needs each part in one word.
fn narrow_format(d: &Decoder, op: &Operation) -> Result<Format> {
    let format = part_format(d, op)?;
    if format.width() > 64 {
        return Err(Fault::unsupported(format_args!("`{}` in {}", op.name, format.name())));
    }
    Ok(format)
}

/// The slots of the one or two operands, which have the same type. A lone operand is given twice.
fn pair(d: &Decoder, op: &Operation) -> Result<[Slot; 2]> {
    let last = op.operands.len().saturating_sub(1);
    well_formed(d.operand_type(op, 0)? == d.operand_type(op, last)?, "operands of one type")?;
    Ok([d.operand(op, 0)?, d.operand(op, last)?])
}

fn create(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (parts, out) = (d.operands::<2>(op)?, halves(d.result(op, 0)?)?);
    parts.into_iter().zip(out).try_for_each(|(part, out)| d.copy(part, out))
}

fn by_parts(d: &mut Decoder, op: &Operation, steps: [Option<FloatOp>; 2]) -> Result<()> {
    well_formed(d.operand_type(op, 0)? == d.result_type(op, 0)?, "a result of the operand's type")?;
    let (format, [a, b]) = (part_format(d, op)?, pair(d, op)?);
    let (a, b, out) = (halves(a)?, halves(b)?, halves(d.result(op, 0)?)?);
    steps.into_iter().enumerate().try_for_each(|(part, step)| match step {
        Some(step) => d.apply(d.float_kernel(step, format, d.freedom(op))?, &[a[part], b[part]], out[part]),
        None => d.copy(a[part], out[part]),
    })
}

/// Gives its second operand, or the first if the two may be taken for equal.
fn coincidence(format: Format) -> Kernel {
    Kernel::new(move |latitude, [a, b, _], out| {
        let [x, y] = [a, b].map(|parts| [0, 1].map(|part| format.to_f64(parts[part].bits.into())));
        let is_defined = a.iter().chain(b).all(|word| word.is_defined());
        let coincides = latitude.coincides([x[0] - y[0], x[1] - y[1]]);
        out.copy_from_slice(if is_defined && coincides { a } else { b });
        Ok(())
    })
}

fn compare(d: &mut Decoder, op: &Operation, predicate: &str, join: IntOp) -> Result<()> {
    let predicate = FloatPredicate::named(predicate).or_malformed("a predicate")?;
    let (parts, out) = (d.temporary(2)?, d.result(op, 0)?.part(0, 1)?);
    let (format, [a, mut b]) = (part_format(d, op)?, pair(d, op)?);
    if d.program.options.explore && format.width() <= 64 {
        let moved = d.temporary(2)?;
        d.apply(coincidence(format), &[a, std::mem::replace(&mut b, moved)], moved)?;
    }
    d.apply(Kernel::compare_floats(predicate, format, Freedom::empty(), false), &[a, b], parts)?;
    d.apply(Kernel::int(IntFn::new(join, 1)), &halves(parts)?, out)
}

fn angle(d: &mut Decoder, op: &Operation) -> Result<()> {
    let kernel = d.float_kernel(FloatOp::Math(MathFn::Atan2), narrow_format(d, op)?, d.freedom(op))?;
    let ([re, im], out) = (halves(d.operand(op, 0)?)?, d.result(op, 0)?.part(0, 1)?);
    d.apply(kernel, &[im, re], out)
}

fn bitcast(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (from, to) = (d.operand(op, 0)?, d.layout(d.result_type(op, 0)?)?);
    if from.len as usize == to.words {
        return d.alias(op, 0, from);
    }
    let parts = if to.words == 2 { to } else { d.layout(d.operand_type(op, 0)?)? };
    let width = parts.first_scalar().map(ScalarType::width).filter(|&width| width <= 32 && parts.words == 2);
    let (width, out) = (width.ok_or_else(|| Fault::unsupported("a bitcast of this type"))?, d.result(op, 0)?);
    let kernel = Kernel::new(move |_, [from, ..], out| {
        match (from, out) {
            (&[poison, _] | &[_, poison] | &[poison], out) if poison.is_poison() => out.fill(poison),
            ([re, im], [out]) => {
                *out = Word { bits: re.bits | im.bits << width, unknown: re.unknown | im.unknown << width }
            }
            ([whole], [re, im]) => {
                *re = whole.truncated(width);
                *im = Word { bits: whole.bits >> width, unknown: whole.unknown >> width }.truncated(width);
            }
            _ => return Err(Fault::malformed("expected types of one size")),
        }
        Ok(())
    });
    d.apply(kernel, &[from], out)
}

/// Emits `compute` on the parts of two operands. An operand that is not defined passes that on, and flags make poison.
fn emit_parts(
    d: &mut Decoder,
    op: &Operation,
    operands: [Slot; 2],
    compute: impl Fn(&mut Latitude, [u128; 4]) -> [Word; 2] + Send + Sync + 'static,
) -> Result<()> {
    let (format, freedom, out) = (narrow_format(d, op)?, d.freedom(op), d.result(op, 0)?);
    let kernel = Kernel::new(move |latitude, [a, b, _], out| {
        let given = [a[0], a[1], b[0], b[1]];
        let parts = Word::taint(given).map_or_else(|| compute(latitude, given.map(|it| it.bits.into())), |it| [it; 2]);
        let is_poison = given.iter().chain(&parts).any(|it| it.is_defined() && freedom.forbids(format, it.bits.into()));
        out.iter_mut().zip(parts).for_each(|(out, part)| *out = if is_poison { Word::POISON } else { part });
        Ok(())
    });
    d.apply(kernel, &operands, out)
}

fn multiply(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (format, freedom) = (narrow_format(d, op)?, d.freedom(op) | Freedom::CONTRACT | Freedom::NO_SIGNED_ZERO);
    emit_parts(d, op, pair(d, op)?, move |latitude, [a, b, c, d]| {
        let parts = [(FloatOp::Sub, [a, c], [b, d]), (FloatOp::Add, [a, d], [b, c])].map(|(join, first, second)| {
            let mut step = |op, [x, y]: [u128; 2]| latitude.evaluate(FloatFn { op, format, freedom }, [x, y, 0]);
            let products = [step(FloatOp::Mul, first)?, step(FloatOp::Mul, second)?];
            step(join, products)
        });
        if latitude.is_exploring() && parts.into_iter().flatten().any(|bits| !format.to_f64(bits).is_finite()) {
            return [Word::UNDEFINED; 2];
        }
        parts.map(|part| part.map_or(Word::POISON, |bits| Word::new(bits as u64)))
    })
}

fn approximate(
    d: &mut Decoder,
    op: &Operation,
    operands: [Slot; 2],
    accuracy: Accuracy,
    evaluate: fn(Complex, Complex) -> Complex,
) -> Result<()> {
    let (format, any_zero) = (narrow_format(d, op)?, d.freedom(op).contains(Freedom::NO_SIGNED_ZERO));
    let explores = d.program.options.explore;
    emit_parts(d, op, operands, move |latitude, given| {
        let parts = given.map(|bits| format.to_f64(latitude.nudge_argument(format, bits)));
        let error = libm::ldexp(parts.iter().map(|part| part.abs()).sum(), -(format.precision() as i32));
        let moved = parts.map(|part| match latitude.is_exploring() {
            true if accuracy == AcrossCuts => part + if latitude.coin() { error } else { -error },
            true if part == 0.0 && any_zero && latitude.coin() => -part,
            _ => part,
        });
        let (a, b) = (Complex { re: moved[0], im: moved[1] }, Complex { re: moved[2], im: moved[3] });
        let result = evaluate(a, b);
        // Only the run that moves nothing hits a pole that earlier inexact results lead to.
        if explores && (result.re.is_nan() || result.im.is_nan()) {
            return [Word::UNDEFINED; 2];
        }
        // An operand that is exactly at a pole leaves it in the other runs, unless it is zero.
        if latitude.is_mild() && result.abs().is_infinite() && !parts.into_iter().any(|part| is_extreme(format, part)) {
            return [result.re, result.im]
                .map(|part| format.from_f64(part).map_or(Word::POISON, |it| Word::new(it as u64)));
        }
        let logarithm = if accuracy == Power { b.abs() * a.log().abs() } else { 0.0 };
        let overflows = is_extreme(format, libm::exp(logarithm));
        let is_coarse = |part: f64| part.abs() >= libm::ldexp(1.0, format.precision() as i32 - TURN_BITS);
        let loses_turns = matches!(accuracy, Exponential | Trigonometric) && parts.into_iter().any(is_coarse);
        let is_open =
            overflows || loses_turns || parts.into_iter().chain([result.abs()]).any(|part| is_extreme(format, part));
        let least = if matches!(accuracy, Relative | Exponential | Power) { 0.0 } else { 1.0 };
        let scale = if is_open { f64::INFINITY } else { (result.abs() * logarithm.max(1.0)).max(least) };
        [result.re, result.im].map(|part| estimate(latitude, format, part, scale))
    })
}

fn function(
    d: &mut Decoder,
    op: &Operation,
    accuracy: Accuracy,
    evaluate: fn(Complex, Complex) -> Complex,
) -> Result<()> {
    approximate(d, op, pair(d, op)?, accuracy, evaluate)
}

fn integer_power(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (format, width) = (narrow_format(d, op)?, d.int_width(d.operand_value(op, 1)?)?);
    let (exponent, zero) = (d.temporary(2)?, d.constant(&[Word::ZERO])?);
    let ([re, im], rounding) = (halves(exponent)?, referee_ir::float::Rounding::NearestEven);
    let to_float = crate::scalar::Conversion { format, width, signed: true, rounding }.int_to_float();
    d.apply(to_float, &[d.operand(op, 1)?], re)?;
    d.copy(zero, im)?;
    approximate(d, op, [d.operand(op, 0)?, exponent], Power, Complex::pow)
}
