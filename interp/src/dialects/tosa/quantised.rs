//! Fixed-point scaling and table lookups.

use referee_ir::Operation;

use super::element::{Element, Int, exact, require};
use super::elementwise::broadcast;
use super::operands::{Input, emit, entries, read, tabulate};
use crate::decode::Decoder;
use crate::fault::check_equal;
use crate::scalar::Kernel;
use crate::{Fault, Result, Tensor, Word};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scaling {
    /// A multiplier of 32 bits. The value must fit in as many bits as the shift.
    Single,
    /// As `Single`, and a shift of more than 31 rounds at bit 31 first.
    Double,
    /// A multiplier of 16 bits, for values of up to 48.
    Narrow,
}

/// `value * multiplier / 2^shift`, with halves rounded up.
pub fn apply_scale(value: i128, multiplier: i128, shift: i128, scaling: Scaling) -> Result<i128> {
    require(multiplier >= 0, "the multiplier", multiplier, "zero or more")?;
    require((2..=62).contains(&shift), "the shift", shift, "from 2 to 62")?;
    let half = 1 << (shift - 1);
    let is_allowed = scaling == Scaling::Narrow || (-half..half).contains(&value);
    require(is_allowed, "the scaled value", value, "a signed number of as many bits as the shift")?;
    let first_rounding = if scaling == Scaling::Double && shift > 31 { value.signum() << 30 } else { 0 };
    Int::I32.fit(Int::I64.fit(value.saturating_mul(multiplier).saturating_add(half + first_rounding))? >> shift)
}

/// What `tosa.mul` gives for integers. With no shift it wraps.
pub fn shifted_product(a: i128, b: i128, shift: i128, result: Int) -> Result<i128> {
    match shift {
        0 => Ok(a.wrapping_mul(b)),
        _ => {
            require((1..64).contains(&shift), "the shift", shift, "from 0 to 63")?;
            result.fit(a.saturating_mul(b).saturating_add(1 << (shift - 1)) >> shift)
        }
    }
}

/// `INEXACT_ROUND` may give the result of either other mode.
fn scaling(op: &Operation) -> (Scaling, bool) {
    let is_mode = |name| op.keywords("rounding_mode").any(|mode| mode == name);
    let is_double = op.flag("double_round") || is_mode("DOUBLE_ROUND");
    (if is_double { Scaling::Double } else { Scaling::Single }, is_mode("INEXACT_ROUND"))
}

pub fn scale_op(d: &mut Decoder, op: &Operation) -> Result<()> {
    let int = |index| Element::operand(d, op, index)?.int();
    let (operands, result) = ([int(0)?, int(1)?, int(2)?], Element::result(d, op)?.int()?);
    let (scaling, is_inexact) = scaling(op);
    let kernel_for = |scaling| {
        let scaling = if operands[0].width > 32 && scaling == Scaling::Single { Scaling::Narrow } else { scaling };
        exact(operands, result, move |[value, multiplier, shift]| match scaling {
            // MLIR defines the operation as serving `tosa.mul` too, which asks less of its operands than a scale does.
            Scaling::Single => shifted_product(value, multiplier, shift, Int::I32),
            _ => apply_scale(value, multiplier, shift, scaling),
        })
    };
    let (usual, double) = (kernel_for(scaling), kernel_for(Scaling::Double));
    let either = Kernel::new(move |latitude, operands, out| {
        if is_inexact && latitude.coin() { &double } else { &usual }.apply(latitude, operands, out)
    });
    d.map_op(op, either)
}

pub fn rescale(d: &mut Decoder, op: &Operation) -> Result<()> {
    let reading = |int: Int, flag| Int { unsigned: int.unsigned || op.flag(flag), ..int };
    let from = reading(Element::operand(d, op, 0)?.int()?, "input_unsigned");
    let to = reading(Element::result(d, op)?.int()?, "output_unsigned");
    let (usual, is_inexact) = if op.flag("scale32") { scaling(op) } else { (Scaling::Narrow, false) };
    let per_channel = op.flag("per_channel");
    let inputs = [
        Input::operand(d, op, 0)?,
        Input::list(d, op, 1, "multiplier")?,
        Input::list(d, op, 2, "shift")?,
        Input::number(d, op, 3, "input_zp")?,
        Input::number(d, op, 4, "output_zp")?,
    ];
    emit(d, op, inputs, move |machine, [input, multipliers, shifts, input_zp, output_zp]| {
        let channels = input.shape.last().filter(|_| per_channel).map_or(1, |&size| size as i64);
        check_equal("the number of multipliers", channels, multipliers.words.len() as i64)?;
        check_equal("the number of shifts", channels, shifts.words.len() as i64)?;
        let zero_point = |number, int: Int| {
            let value = int.read(int.wrap(entries::<1>(number)?[0].into()));
            let is_allowed = value == 0 || int.width == 8 || (int.width == 16 && value == 1 << 15);
            require(is_allowed, "a zero point", value, "zero, but for 8 bits or the middle of unsigned 16")
                .map(|()| value)
        };
        let (input_zp, output_zp) = (zero_point(&input_zp, from)?, zero_point(&output_zp, to)?);
        let scaling = if is_inexact && machine.latitude.coin() { Scaling::Double } else { usual };
        let kernel = exact([from, Int::I64, Int::I64], to, move |[value, multiplier, shift]| {
            let scaled = apply_scale(value - input_zp, multiplier, shift, scaling)?;
            Ok(to.clip(Int::I32.fit(scaled + output_zp)?))
        });
        let shape = input.shape.clone();
        broadcast(machine, &kernel, &[input, multipliers, shifts]).map(|result| Tensor { shape, ..result })
    })
}

pub fn table(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (key, entry) = (Int::signed(Element::operand(d, op, 0)?.int()?.width), Element::operand(d, op, 1)?.int()?);
    let result = Element::result(d, op)?.int()?;
    if !matches!(key.width, 8 | 16) {
        return Err(Fault::unsupported("a table whose keys have neither 8 nor 16 bits"));
    }
    emit(d, op, [Input::operand(d, op, 0)?, Input::operand(d, op, 1)?], move |machine, [input, table]| {
        check_equal("the length of the table", if key.width == 8 { 256 } else { 513 }, table.words.len() as i64)?;
        let look_up = |word: Word| {
            let from_lowest = (key.read(word) + (1 << (key.width - 1))) as usize;
            if key.width == 8 {
                return Ok(table.words.get(from_lowest));
            }
            let (ends, fraction) =
                ([0, 1].map(|end| table.words.get((from_lowest >> 7) + end)), from_lowest as i128 & 127);
            let (base, slope) = (entry.read(ends[0]), entry.read(ends[1]) - entry.read(ends[0]));
            require(key.clip(slope) == slope, "a step of the table", slope, "a number of 16 bits")?;
            Ok(Word::taint(ends).unwrap_or(result.wrap((base << 7) + slope * fraction)))
        };
        tabulate(machine, &input.sizes(), |_, index| {
            let word = read(&input, index.iter().copied())?;
            Word::taint([word]).map_or_else(|| look_up(word), Ok)
        })
    })
}
