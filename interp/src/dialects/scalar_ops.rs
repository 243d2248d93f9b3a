//! Decoders that `arith`, `index`, `math` and `llvm` share.

use std::sync::Arc;

use referee_ir::float::{Magnitude, Real, Rounding};
use referee_ir::{Operation, ValueId};

use crate::constant::packed_constant;
use crate::decode::Decoder;
use crate::exec::{Instr, Place};
use crate::fault::{OrMalformed, well_formed};
use crate::scalar::{
    Conversion, FloatFn, FloatOp, FloatPredicate, FloatToInt, Freedom, IntFlags, IntOp, IntPredicate, Kernel, MathFn,
};
use crate::{Layout, Packed, Result, ScalarType, Tensor, Word};

pub const WRAPS: &str = "With `nsw` or `nuw`, if the exact result does not fit as a signed or an unsigned number.";
pub const INEXACT: &str = "With `exact`, if a remainder is left.";
pub const LONG_SHIFT: &str = "If the amount is not below the width, or a promise of `nsw`, `nuw` or `exact` is broken.";
pub const ZERO_DIVISOR: &str = "If the divisor is zero or not defined.";
pub const SIGNED_DIVISOR: &str = "If the divisor is zero or not defined, or the lowest number is divided by -1.";
pub const FASTMATH: &str = "With `nnan` or `ninf`, if an operand or the result is NaN or infinite.";
pub const OUT_OF_RANGE: &str = "If the operand is NaN or its whole part does not fit.";
pub const EITHER_ZERO: &str = "Of two zeros, either may be the result.";
pub const APPROXIMATE: &str = "Argument and result may each be off by a few units in the last place.";

/// The promises of an integer operation, in any dialect's and any release's spelling.
pub fn int_flags(op: &Operation) -> IntFlags {
    let named = op.keywords("overflowFlags").map(|keyword| match keyword {
        "nsw" => IntFlags::NO_SIGNED_WRAP,
        "nuw" => IntFlags::NO_UNSIGNED_WRAP,
        _ => IntFlags::empty(),
    });
    let units =
        [("isExact", IntFlags::EXACT), ("isDisjoint", IntFlags::DISJOINT), ("nonNeg", IntFlags::ORDINARY_OPERAND)];
    let numbered = IntFlags::from_bits_truncate(op.integer("overflowFlags").unwrap_or(0) as u8 & 3);
    named.chain(units.into_iter().filter(|(name, _)| op.flag(name)).map(|(_, flag)| flag)).collect::<IntFlags>()
        | numbered
}

pub fn int(d: &mut Decoder, op: &Operation, int_op: IntOp) -> Result<()> {
    d.int_op(op, int_op, int_flags(op))
}

pub fn math(d: &mut Decoder, op: &Operation, function: MathFn) -> Result<()> {
    d.float_op(op, FloatOp::Math(function))
}

/// The constant in the attribute `value`.
pub fn constant(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (value, module) = (op.attribute("value").or_malformed("a value")?, d.program.module);
    fill(d, op, |layout| packed_constant(module, value, layout))
}

/// A constant whose every word is `word`.
pub fn uniform(d: &mut Decoder, op: &Operation, word: Word) -> Result<()> {
    fill(d, op, |layout| Ok(Packed::filled(word.made_by(op.id), layout.words)))
}

fn fill(d: &mut Decoder, op: &Operation, words: impl FnOnce(&Layout) -> Result<Packed>) -> Result<()> {
    const LARGEST_CONSTANT: usize = 1 << 26;
    let ty = d.result_type(op, 0)?;
    let count = || ty.element_count().ok_or_else(|| crate::Fault::unsupported("a constant tensor of unknown shape"));
    let layout =
        if ty.as_tensor().is_some() { Layout::array(d.layout(ty.element())?, count()?)? } else { d.layout(ty)? };
    if layout.words > LARGEST_CONSTANT {
        return Err(crate::Limit::Memory((LARGEST_CONSTANT * size_of::<Word>()) as u64).into());
    }
    crate::memory::require_address_space((layout.words * size_of::<Word>()) as u64)?;
    let words = words(&layout)?;
    if ty.as_tensor().is_none() {
        let slot = d.constant(&words.to_vec())?;
        return d.alias(op, 0, slot);
    }
    let tensor =
        Arc::new(Tensor { shape: ty.static_shape().into_iter().flatten().map(|size| size as usize).collect(), words });
    let out = d.define(op.results[0])?.tensor()?;
    d.emit(move |_, frame| {
        frame.set_tensor(out, tensor.clone());
        Ok(())
    })
}

/// Result 0 is operand 0, word for word.
pub fn same_words(d: &mut Decoder, op: &Operation) -> Result<()> {
    match d.place(d.operand_value(op, 0)?)? {
        Place::Words(slot) => d.alias(op, 0, slot),
        tensor => {
            let out = d.define(d.result_value(op, 0)?)?;
            d.transfer(&[tensor], &[out])
        }
    }
}

pub fn resize(d: &mut Decoder, op: &Operation, signed: bool) -> Result<()> {
    let (from, to) = (d.int_width(d.operand_value(op, 0)?)?, d.int_width(d.result_value(op, 0)?)?);
    if from == 64 && to == 64 { same_words(d, op) } else { int(d, op, IntOp::Resize { signed, to }) }
}

fn numbered<T: Copy>(op: &Operation, choices: &[T]) -> Result<T> {
    op.integer("predicate")
        .and_then(|number| choices.get(usize::try_from(number).ok()?))
        .copied()
        .or_malformed("a predicate")
}

pub fn compare_ints(d: &mut Decoder, op: &Operation) -> Result<()> {
    int(d, op, IntOp::Compare(numbered(op, &IntPredicate::ALL)?.0))
}

pub fn compare_floats(d: &mut Decoder, op: &Operation) -> Result<()> {
    let predicate = FloatPredicate::named(numbered(op, &FloatPredicate::NAMES)?).or_malformed("a predicate")?;
    d.map_op(op, d.float_comparison(predicate, d.float_format(d.operand_value(op, 1)?)?, d.freedom(op)))
}

pub fn select(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (ty, result) = (d.result_type(op, 0)?, d.result_value(op, 0)?);
    if d.operand_type(op, 0)?.shape().is_some() {
        return d.map_op(op, Kernel::select(d.layout(ty.element())?.words));
    }
    let [condition, a, b] = <[Place; 3]>::try_from(d.places(&op.operands)?).ok().or_malformed("three operands")?;
    let (condition, out) = (condition.slot()?, d.define(result)?);
    if let (Place::Words(a), Place::Words(b), Place::Words(out)) = (a, b, out) {
        well_formed(a.len == out.len && b.len == out.len, "operands of the result's type")?;
        if out.len == 1 {
            d.push(Instr::Select { condition: condition.start, operands: d.scalar_operands(a, b, out) });
            return Ok(());
        }
        let conditions = d.splat(condition, out.len as usize)?;
        return d.apply(Kernel::select(1), &[conditions, a, b], out);
    }
    d.emit(move |_, frame| {
        let (condition, a, b) = (frame.word(condition), frame.tensor(a.tensor()?)?, frame.tensor(b.tensor()?)?);
        let mut chosen = if condition.bits == 1 { a } else { b };
        if !condition.is_defined() {
            let words =
                Packed::filled(if condition.is_poison() { condition } else { Word::UNDEFINED }, chosen.words.len());
            chosen = Arc::new(Tensor { shape: chosen.shape.clone(), words });
        }
        frame.set_tensor(out.tensor()?, chosen);
        Ok(())
    })
}

fn rounding_mode(op: &Operation) -> Result<Option<Rounding>> {
    const MODES: [Rounding; 5] =
        [Rounding::NearestEven, Rounding::Down, Rounding::Up, Rounding::TowardZero, Rounding::NearestAway];
    op.integer("roundingmode")
        .map(|number| MODES.get(number as usize).copied().or_malformed("a rounding mode"))
        .transpose()
}

/// Operand 0 in another float format.
pub fn convert_float_with(d: &mut Decoder, op: &Operation, rounding: Option<Rounding>) -> Result<()> {
    let (from, to) = (d.float_format(d.operand_value(op, 0)?)?, d.float_format(d.result_value(op, 0)?)?);
    d.map_op(op, Kernel::float_to_float(from, to, rounding, d.freedom(op)))
}

pub fn convert_float(d: &mut Decoder, op: &Operation) -> Result<()> {
    let Some(unrounded) = contracted_source(d, op) else { return convert_float_with(d, op, rounding_mode(op)?) };
    let (from, to) = (d.float_format(op.operands[0])?, d.float_format(unrounded)?);
    let widen = Kernel::float_to_float(from, to, None, d.freedom(op));
    let either = Kernel::new(move |latitude, [rounded, unrounded, _], out| {
        widen.apply(latitude, [rounded, &[], &[]], out)?;
        if latitude.coin() {
            out.copy_from_slice(unrounded);
        }
        Ok(())
    });
    d.elementwise(&[op.operands[0], unrounded], op.results[0], either)
}

/// With `contract` on both, widening a narrowed float may give back what was narrowed, for each use on its own.
fn contracted_source(d: &Decoder, widening: &Operation) -> Option<ValueId> {
    let narrowing = d.definition(*widening.operands.first()?).filter(|_| d.program.options.explore)?;
    let (source, ty) = (*narrowing.operands.first()?, d.result_type(widening, 0).ok()?);
    let may_contract = [narrowing, widening].iter().all(|op| d.freedom(op).contains(Freedom::CONTRACT));
    (may_contract && narrowing.is("arith.truncf") && d.ty(source) == ty && ty.as_tensor().is_none()).then_some(source)
}

pub fn int_to_float(d: &mut Decoder, op: &Operation, signed: bool, rounding: Rounding) -> Result<()> {
    let (width, format) = (d.int_width(d.operand_value(op, 0)?)?, d.float_format(d.result_value(op, 0)?)?);
    d.map_op(op, Conversion { format, width, signed, rounding }.int_to_float())
}

pub fn float_to_int(d: &mut Decoder, op: &Operation, signed: bool, rounding: Rounding) -> Result<()> {
    let (format, width) = (d.float_format(d.operand_value(op, 0)?)?, d.int_width(d.result_value(op, 0)?)?);
    d.map_op(op, Conversion { format, width, signed, rounding }.float_to_int(FloatToInt::Poison))
}

/// Whether a float is of the class that `test` picks, given whether it is subnormal.
pub fn classify(
    d: &mut Decoder,
    op: &Operation,
    test: impl Fn(Real, u128, bool) -> bool + Send + Sync + 'static,
) -> Result<()> {
    let (format, freedom) = (d.float_format(d.operand_value(op, 0)?)?, d.freedom(op));
    let kernel = Kernel::strict([ScalarType::Float(format)], ScalarType::Int(1), move |_, [bits]| {
        let real = format.unpack(bits);
        let is_subnormal = matches!(real.magnitude, Magnitude::Finite { significand: significand @ 1.., .. } if significand.ilog2() + 1 < format.precision());
        Ok((!freedom.forbids(format, bits)).then(|| test(real, bits, is_subnormal).into()))
    });
    d.map_op(op, kernel)
}

/// A float to a signed integer power.
pub fn float_to_int_power(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (format, width) = (d.float_format(d.operand_value(op, 0)?)?, d.int_width(d.operand_value(op, 1)?)?);
    if format.width().max(width) > 64 {
        return Err(crate::Fault::unsupported("a power with operands of more than 64 bits"));
    }
    let freedom = d.freedom(op);
    let kernel = Kernel::strict(
        [ScalarType::Float(format), ScalarType::Int(width)],
        ScalarType::Float(format),
        move |latitude, [base, exponent]| {
            let exponent = Word::new(exponent as u64).signed(width);
            let moved = format.to_f64(latitude.nudge_argument(format, base));
            // A large exponent loses its parity as a double, so the sign is settled apart.
            let power = MathFn::Pow.evaluate(moved.abs(), exponent as f64).copysign(if exponent % 2 == 0 {
                1.0
            } else {
                moved
            });
            let Some(mut result) = format.from_f64(power) else { return Ok(None) };
            if latitude.is_exploring() && exponent < 0 && latitude.coin() {
                // As the reciprocal of a power, it may overflow or underflow on the way.
                let divide = FloatFn { op: FloatOp::Div, format, freedom: Freedom::empty() };
                let parts = format.from_f64(1.0).zip(format.from_f64(1.0 / power));
                result =
                    parts.and_then(|(one, inverse)| latitude.evaluate(divide, [one, inverse, 0])).unwrap_or(result);
            }
            Ok(Some(latitude.nudge_result(format, result))
                .filter(|&result| !freedom.forbids(format, base) && !freedom.forbids(format, result)))
        },
    );
    d.map_op(op, kernel)
}
