//! Dot products, and matrices, which are arrays of columns.

use referee_ir::{Operation, Type};

use super::casts::regroup;
use super::geometry::formula;
use super::lanes::{self, Formula, concatenate, operand_scalar, operand_width, pick, result_scalar, undefined_result};
use crate::decode::Decoder;
use crate::dialects::combine::Combiner;
use crate::fault::OrMalformed;
use crate::scalar::{FloatOp, IntOp};
use crate::table::{OpDef, op};
use crate::word::mask;
use crate::{Result, ScalarType, Word};

const ANY_ORDER: &str = "The products may be summed in any order, and fused.";
const EARLY_OVERFLOW: &str = "The result is undefined if anything overflows before the last addition.";

#[rustfmt::skip]
pub static OPS: &[OpDef] = &[
    op("spirv.Dot", "Sums the products of the lanes of two float vectors.", |d, op| formula(d, op, |f, [a, b]| f.dot(a, b))).latitude(ANY_ORDER),
    op("spirv.SDot", "Sums the products of signed lanes, wrapping around.", |d, op| integer_dot(d, op, [true, true])),
    op("spirv.UDot", "Sums the products of unsigned lanes, wrapping around.", |d, op| integer_dot(d, op, [false, false])),
    op("spirv.SUDot", "Sums the products of signed and unsigned lanes, wrapping around.", |d, op| integer_dot(d, op, [true, false])),
    op("spirv.SDotAccSat", "Adds a signed dot product to a number, saturating.", |d, op| integer_dot(d, op, [true, true])).latitude(EARLY_OVERFLOW),
    op("spirv.UDotAccSat", "Adds an unsigned dot product to a number, saturating.", |d, op| integer_dot(d, op, [false, false])).latitude(EARLY_OVERFLOW),
    op("spirv.SUDotAccSat", "Adds a dot product of signed and unsigned lanes to a number, saturating.", |d, op| integer_dot(d, op, [true, false])).latitude(EARLY_OVERFLOW),
    op("spirv.VectorTimesScalar", "Multiplies each lane by a float.", scale),
    op("spirv.MatrixTimesScalar", "Multiplies each element by a number.", scale),
    op("spirv.MatrixTimesVector", "Multiplies a matrix by a column.", product).latitude(ANY_ORDER),
    op("spirv.VectorTimesMatrix", "Multiplies a row by a matrix.", product).latitude(ANY_ORDER),
    op("spirv.MatrixTimesMatrix", "Multiplies two matrices.", product).latitude(ANY_ORDER),
    op("spirv.Transpose", "Swaps the rows and columns of a matrix.", transpose),
];

/// `start` plus the sum of the products of `pairs`, in `width` bits. `None` if `saturates` and overflow comes early.
fn integer_sum(
    pairs: impl Iterator<Item = (i128, i128)>,
    start: Word,
    (width, signed): (u32, bool),
    saturates: bool,
) -> Option<u64> {
    let low = if signed { -1i128 << (width - 1) } else { 0 };
    let range = low..=low + i128::from(mask(width));
    let (mut sum, mut fits) = (0i128, true);
    for (a, b) in pairs {
        sum = sum.wrapping_add(a.wrapping_mul(b));
        fits &= a.checked_mul(b).is_some_and(|product| range.contains(&product)) && range.contains(&sum);
    }
    let total = sum.wrapping_add(reading(start, (width, signed)));
    let total = if saturates { fits.then(|| total.clamp(low, *range.end()))? } else { total };
    Some(total as u64 & mask(width))
}

fn reading(word: Word, (width, signed): (u32, bool)) -> i128 {
    if signed { word.signed(width).into() } else { word.bits.into() }
}

fn integer_dot(d: &mut Decoder, op: &Operation, signed: [bool; 2]) -> Result<()> {
    let (mut factors, mut width) = (d.operands::<2>(op)?, operand_width(d, op, 0)?);
    if op.attribute("format").is_some() {
        (factors, width) = ([regroup(d, factors[0], width, 8)?, regroup(d, factors[1], width, 8)?], 8);
    }
    let (saturates, result) = (op.operands.len() > 2, (result_scalar(d, op)?.width(), signed[0]));
    let start = if saturates { d.word_operand(op, 2)? } else { d.constant(&[Word::ZERO])? };
    let out = d.result(op, 0)?.part(0, 1)?;
    d.emit(move |machine, frame| {
        let ([a, b], start) = (factors.map(|slot| &frame[slot]), frame.word(start));
        let pairs = a.iter().zip(b).map(|(&a, &b)| (reading(a, (width, signed[0])), reading(b, (width, signed[1]))));
        let sum = integer_sum(pairs, start, result, saturates).map_or(undefined_result(&machine.latitude), Word::new);
        frame.set_word(out, Word::taint(a.iter().chain(b).copied().chain([start])).unwrap_or(sum));
        Ok(())
    })
}

fn scale(d: &mut Decoder, op: &Operation) -> Result<()> {
    let scalar = operand_scalar(d, op, 0)?;
    let multiply = match scalar {
        ScalarType::Float(_) => Combiner::Float(FloatOp::Mul),
        _ => Combiner::Int(IntOp::Mul),
    };
    lanes::map::<2>(d, op, multiply.kernel(d, scalar, d.freedom(op))?)
}

/// The length of a matrix's columns, or of a vector.
fn rows_of(d: &Decoder, ty: &Type) -> Result<usize> {
    let layout = d.layout(ty)?;
    Some(layout.member(0).map_or(layout.words, |(.., column)| column.words))
        .filter(|&rows| rows > 0)
        .or_malformed("a matrix")
}

/// Each column of the result sums the columns of `a`, weighted by a column of `b`. A vector `a` is one row.
fn product(d: &mut Decoder, op: &Operation) -> Result<()> {
    let ([a, b], inner) = (d.operands(op)?, rows_of(d, d.operand_type(op, 1)?)?);
    let (rows, mut formula, mut columns) = (a.len as usize / inner, Formula::loose(d, op)?, Vec::new());
    for column in 0..b.len as usize / inner {
        let term = |k: usize| formula.step(FloatOp::Mul, &[a.part(k * rows, rows)?, b.part(column * inner + k, 1)?]);
        let terms = (0..inner).map(term).collect::<Result<Vec<_>>>()?;
        columns.push(formula.sum(&terms)?);
    }
    let out = concatenate(d, columns)?;
    d.alias(op, 0, out)
}

fn transpose(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (matrix, rows) = (d.operand(op, 0)?, rows_of(d, d.operand_type(op, 0)?)?);
    let columns = matrix.len as usize / rows;
    let out = pick(d, matrix, (0..rows).flat_map(|row| (0..columns).map(move |column| column * rows + row)))?;
    d.alias(op, 0, out)
}
