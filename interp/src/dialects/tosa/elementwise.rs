//! Elementwise operations, which broadcast dimensions of size one.

use std::sync::Arc;

use referee_ir::Operation;

use super::element::{Element, Int, checked, exact, on_words, require};
use super::operands::{Input, emit, emit_variadic, entries, read, tabulate, zero_point};
use crate::decode::Decoder;
use crate::fault::{OrMalformed, check_equal, well_formed};
use crate::scalar::{FloatOp, FloatPredicate, Freedom, IntFn, IntOp, Kernel, MathFn};
use crate::{Machine, Result, Tensor, Undefined, Word};

/// Runs `kernel` on `operands` stretched to one shape. Missing outer dimensions count as size one.
pub fn broadcast(machine: &mut Machine, kernel: &Kernel, operands: &[Arc<Tensor>]) -> Result<Tensor> {
    let mut sizes = vec![1; operands.iter().map(|operand| operand.shape.len()).max().unwrap_or(0)];
    for operand in operands {
        for (size, own) in sizes.iter_mut().rev().zip(operand.sizes().into_iter().rev()) {
            match *size {
                1 => *size = own,
                size if own != 1 => check_equal("a size", size, own)?,
                _ => {}
            }
        }
    }
    let stretch = |operand: &Arc<Tensor>| match operand.sizes() {
        own if own[..] == sizes => Ok(operand.clone()),
        own => tabulate(machine, &sizes, |_, index| {
            read(operand, index[index.len() - own.len()..].iter().zip(&own).map(|(&at, &size)| at.min(size - 1)))
        })
        .map(Arc::new),
    };
    let stretched: Vec<_> = operands.iter().map(stretch).collect::<Result<_>>()?;
    let shape = stretched.first().or_malformed("an operand")?.shape.clone();
    machine.map(kernel, &stretched.iter().map(|operand| &operand.words).collect::<Vec<_>>(), shape, 1)
}

/// Ranks must be equal, but early releases let types of known rank differ.
fn rank_check(d: &Decoder, op: &Operation) -> impl Fn(&[Arc<Tensor>]) -> Result<()> + use<> {
    let is_ranked = op.operands.iter().all(|&operand| d.ty(operand).shape().is_some());
    move |operands| {
        let mut ranks = operands.windows(2).filter(|_| !is_ranked).map(|pair| (&pair[0].shape, &pair[1].shape));
        ranks.try_for_each(|(a, b)| check_equal("the rank", a.len() as i64, b.len() as i64))
    }
}

/// Applies a kernel of `arity` operands.
pub fn map(d: &mut Decoder, op: &Operation, arity: usize, kernel: Kernel) -> Result<()> {
    let inputs = (0..arity).map(|index| Input::operand(d, op, index)).collect::<Result<_>>()?;
    let check_ranks = rank_check(d, op);
    emit_variadic(d, op, inputs, move |machine, operands| {
        check_ranks(&operands)?;
        broadcast(machine, &kernel, &operands)
    })
}

pub fn float(d: &mut Decoder, op: &Operation, float_op: FloatOp) -> Result<()> {
    let kernel = d.float_kernel(float_op, Element::result(d, op)?.float()?, Freedom::empty())?;
    map(d, op, float_op.arity(), kernel)
}

pub fn int(d: &mut Decoder, op: &Operation, int_op: IntOp) -> Result<()> {
    map(d, op, int_op.arity(), Kernel::int(IntFn::new(int_op, Element::result(d, op)?.int()?.width)))
}

pub fn not(d: &mut Decoder, op: &Operation) -> Result<()> {
    let int = Element::result(d, op)?.int()?;
    map(d, op, 1, exact([int], int, |[value]| Ok(!value)))
}

pub fn subtract(d: &mut Decoder, op: &Operation) -> Result<()> {
    let Element::Int(int) = Element::result(d, op)? else { return float(d, op, FloatOp::Sub) };
    map(d, op, 2, checked(int.width, |[a, b]| a - b))
}

pub fn absolute(d: &mut Decoder, op: &Operation) -> Result<()> {
    let Element::Int(int) = Element::result(d, op)? else { return float(d, op, FloatOp::Abs) };
    map(d, op, 1, checked(int.width, |[value]| value.abs()))
}

pub fn shift(d: &mut Decoder, op: &Operation, int_op: IntOp) -> Result<()> {
    let (width, rounds) = (Element::result(d, op)?.int()?.width, op.flag("round"));
    let int = Int { width, unsigned: int_op != IntOp::ShrS };
    let kernel = exact([int, Int::signed(width)], int, move |[value, amount]| {
        require((0..width.into()).contains(&amount), "the shift", amount, "from zero to below the width")?;
        let half = if rounds { 1 << amount >> 1 } else { 0 };
        Ok(if int_op == IntOp::Shl { value << amount } else { (value + half) >> amount })
    });
    map(d, op, 2, kernel)
}

pub fn multiply(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (from, to) = ([Element::operand(d, op, 0)?, Element::operand(d, op, 1)?], Element::result(d, op)?);
    let inputs = [Input::operand(d, op, 0)?, Input::operand(d, op, 1)?, Input::number(d, op, 2, "shift")?];
    let (plain, check_ranks) = (to.multiply(d, Freedom::empty())?, rank_check(d, op));
    well_formed(to.int().is_ok() || from == [to; 2], "operands of the result's type")?;
    emit(d, op, inputs, move |machine, [a, b, shift]| {
        let (shift, operands) = (i128::from(entries::<1>(&shift)?[0]), [a, b]);
        let may_shift = matches!(from[0], Element::Int(Int { width: 32.., .. })) && (0..64).contains(&shift);
        require(shift == 0 || may_shift, "the shift", shift, "zero, or below 64 for 32-bit integers")?;
        check_ranks(&operands)?;
        let Element::Int(to) = to else { return broadcast(machine, &plain, &operands) };
        let kernel = exact([from[0].int()?, from[1].int()?], to, move |[a, b]| {
            super::quantised::shifted_product(a, b, shift, to)
        });
        broadcast(machine, &kernel, &operands)
    })
}

pub fn negate(d: &mut Decoder, op: &Operation) -> Result<()> {
    let element = Element::result(d, op)?;
    let on_floats = element.float().and_then(|format| d.float_kernel(FloatOp::Neg, format, Freedom::empty()));
    let inputs =
        [Input::operand(d, op, 0)?, Input::number(d, op, 1, "input_zp")?, Input::number(d, op, 2, "output_zp")?];
    emit(d, op, inputs, move |machine, [input, input_zp, output_zp]| {
        let (input_zp, output_zp) = (zero_point(&input_zp, element)?, zero_point(&output_zp, element)?);
        let Element::Int(int) = element else { return broadcast(machine, &on_floats.clone()?, &[input]) };
        let accumulator = Int::signed(int.width.max(32));
        let kernel = exact([int], int, move |[value]| Ok(int.clip(accumulator.fit(input_zp - value)? + output_zp)));
        broadcast(machine, &kernel, &[input])
    })
}

pub fn compare(d: &mut Decoder, op: &Operation, predicate: &str) -> Result<()> {
    let predicate = FloatPredicate::named(predicate).or_malformed("a predicate")?;
    let kernel = match Element::operand(d, op, 0)? {
        Element::Float(format) => d.float_comparison(predicate, format, Freedom::empty()),
        Element::Int(int) => exact([int; 2], Int::signed(1), move |[a, b]| {
            Ok(((predicate.greater && a > b) || (predicate.equal && a == b)).into())
        }),
    };
    map(d, op, 2, kernel)
}

pub fn power(d: &mut Decoder, op: &Operation) -> Result<()> {
    let format = Element::result(d, op)?.float()?;
    let raise = d.float_kernel(FloatOp::Math(MathFn::Pow), format, Freedom::empty())?;
    let kernel = Kernel::words(move |latitude, [base, exponent]| {
        let [x, y] = [base, exponent].map(|word| format.to_f64(word.bits.into()));
        let is_allowed = x.is_finite() && y.is_finite() && (x > 0.0 || (x == 0.0 && y > 0.0));
        if !is_allowed && base.is_defined() && exponent.is_defined() {
            return Err(Undefined::Rule(
                "a power needs finite operands, and a positive base or else 0 to a positive exponent",
            )
            .into());
        }
        on_words(&raise, latitude, base, exponent)
    });
    map(d, op, 2, kernel)
}

/// One over the operand or, for a sigmoid, over one plus e to its negation.
pub fn reciprocal(d: &mut Decoder, op: &Operation, is_sigmoid: bool) -> Result<()> {
    let format = Element::result(d, op)?.float()?;
    let one = Word::new(format.from_f64(1.0).or_malformed("a format that holds one")? as u64);
    let step = |float_op| d.float_kernel(float_op, format, Freedom::APPROXIMATE);
    let before = if is_sigmoid { &[FloatOp::Neg, FloatOp::Math(MathFn::Exp), FloatOp::Add][..] } else { &[] };
    let (before, divide) = (before.iter().copied().map(step).collect::<Result<Vec<_>>>()?, step(FloatOp::Div)?);
    let kernel = Kernel::words(move |latitude, [word]| {
        let divisor = before.iter().try_fold(word, |word, step| on_words(step, latitude, word, one))?;
        on_words(&divide, latitude, one, divisor)
    });
    map(d, op, 1, kernel)
}

/// An end of the range of `tosa.clamp`. Before MLIR 21 it has one attribute for integers and one for floats.
fn clamp_bound(op: &Operation, end: &str, element: Element) -> Option<Word> {
    let attribute = |older: &str| op.attribute(&format!("{end}_val")).or(op.attribute(&format!("{end}_{older}")));
    match element {
        Element::Int(int) => {
            let attribute = attribute("int")?;
            let (value, has_own_width) = (attribute.as_integer()?.into(), attribute.ty()?.bit_width()? == int.width);
            Some(int.wrap(if has_own_width { value } else { int.clip(value) }))
        }
        Element::Float(format) => Some(Word::new(format.from_f64(attribute("fp")?.as_f64()?)? as u64)),
    }
}

pub fn clamp(d: &mut Decoder, op: &Operation) -> Result<()> {
    let element = Element::result(d, op)?;
    let (low, high) = clamp_bound(op, "min", element).zip(clamp_bound(op, "max", element)).or_malformed("a range")?;
    let is_ordered = match element {
        Element::Int(int) => int.read(low) <= int.read(high),
        Element::Float(format) => format.to_f64(low.bits.into()) <= format.to_f64(high.bits.into()),
    };
    if !is_ordered {
        return Err(Undefined::Rule("the lower end of a clamp is above the upper").into());
    }
    let (larger, smaller) = (element.extreme(op, true), element.extreme(op, false));
    let kernel = Kernel::words(move |latitude, [word]| {
        let raised = on_words(&larger, latitude, word, low)?;
        on_words(&smaller, latitude, raised, high)
    });
    map(d, op, 1, kernel)
}
