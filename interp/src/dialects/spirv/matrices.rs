//! Dot products, matrices, which are arrays of columns, and cooperative matrices, which are held row by row.

use referee_ir::dialects::spirv::SpirvType;
use referee_ir::{Operation, Type};

use super::casts::regroup;
use super::geometry::formula;
use super::lanes::{self, Formula, concatenate, operand_scalar, operand_width, pick, result_scalar, undefined_result};
use super::memory::{BAD_ACCESS, pointee};
use crate::decode::Decoder;
use crate::dialects::combine::Combiner;
use crate::exec::{Frame, Slot};
use crate::fault::{OrMalformed, well_formed};
use crate::scalar::{FloatOp, Freedom, IntOp, Kernel};
use crate::table::{OpDef, op};
use crate::word::mask;
use crate::{Fault, Layout, Result, ScalarType, Word};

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
    op("spirv.KHR.CooperativeMatrixLoad", "Reads a tile whose rows or columns lie a stride apart.", load_tile).undefined(BAD_ACCESS),
    op("spirv.KHR.CooperativeMatrixStore", "Writes a tile whose rows or columns lie a stride apart.", store_tile).undefined(BAD_ACCESS),
    op("spirv.KHR.CooperativeMatrixMulAdd", "Gives `A * B + C` of tiles, at the precision of the result.", multiply_tiles).latitude(ANY_ORDER),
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

fn tile_shape(ty: &Type) -> Result<(usize, usize)> {
    match SpirvType::of(ty) {
        Some(SpirvType::CooperativeMatrix { rows: rows @ 1.., columns: columns @ 1.., .. }) => {
            Ok((rows as usize, columns as usize))
        }
        _ => None.or_malformed("a cooperative matrix"),
    }
}

/// Where the elements of a tile lie in memory.
#[derive(Clone, Copy)]
struct Tile {
    pointer: Slot,
    stride: Slot,
    /// The stride counts what the pointer points to, which need not be the tile's element.
    stride_unit: u64,
    element: ScalarType,
    columns: usize,
    is_column_major: bool,
}

impl Tile {
    fn new(d: &Decoder, op: &Operation, ty: &Type, stride: usize) -> Result<Tile> {
        let element = Some(d.scalar_type(ty)?).filter(|element| element.words() == 1);
        Ok(Tile {
            pointer: d.word_operand(op, 0)?,
            stride: d.word_operand(op, stride)?,
            stride_unit: pointee(d, d.operand_type(op, 0)?)?.size,
            element: element.ok_or_else(|| Fault::unsupported(format_args!("the type {ty}")))?,
            columns: tile_shape(ty)?.1,
            is_column_major: op.keywords("matrix_layout").any(|layout| layout == "ColumnMajor"),
        })
    }

    /// Gives the address of each element, by its row-major position.
    fn addresses(self, frame: &Frame) -> Result<impl Fn(usize) -> u64 + use<>> {
        let base = frame.word(self.pointer).require("the address")?;
        let pitch = frame.word(self.stride).require("the stride")?.wrapping_mul(self.stride_unit);
        let size = Layout::scalar(self.element).size;
        Ok(move |position: usize| {
            let (row, column) = ((position / self.columns) as u64, (position % self.columns) as u64);
            let (major, minor) = if self.is_column_major { (column, row) } else { (row, column) };
            base.wrapping_add(major.wrapping_mul(pitch)).wrapping_add(minor * size)
        })
    }
}

fn load_tile(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (tile, out) = (Tile::new(d, op, d.result_type(op, 0)?, 1)?, d.result(op, 0)?);
    d.emit(move |machine, frame| {
        let address = tile.addresses(frame)?;
        for (position, word) in frame[out].iter_mut().enumerate() {
            *word = machine.memory.load_word(address(position), tile.element.width())?;
        }
        machine.spend(out.len.into())
    })
}

fn store_tile(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (tile, value) = (Tile::new(d, op, d.operand_type(op, 1)?, 2)?, d.operand(op, 1)?);
    d.emit(move |machine, frame| {
        let address = tile.addresses(frame)?;
        for (position, &word) in frame[value].iter().enumerate() {
            machine.memory.store_word(address(position), tile.element.width(), word)?;
        }
        machine.spend(value.len.into())
    })
}

fn multiply_tiles(d: &mut Decoder, op: &Operation) -> Result<()> {
    let ((rows, inner), (depth, columns)) = (tile_shape(d.operand_type(op, 0)?)?, tile_shape(d.operand_type(op, 1)?)?);
    let [a, b, c] = d.operands(op)?;
    well_formed(inner == depth && c.len as usize == rows * columns, "tiles whose shapes agree")?;
    let ScalarType::Float(format) = result_scalar(d, op)? else {
        return multiply_integer_tiles(d, op, inner, columns);
    };
    let mut widened = |index: usize, slot| {
        let widen = Kernel::float_to_float(lanes::operand_format(d, op, index)?, format, None, Freedom::empty());
        lanes::apply(d, widen, &[slot])
    };
    let (a, b) = (widened(0, a)?, widened(1, b)?);
    let step = d.float_kernel(FloatOp::MulAdd, format, d.freedom(op) | Freedom::REORDER | Freedom::CONTRACT)?;
    let out = d.result(op, 0)?;
    d.copy(c, out)?;
    d.emit(move |machine, frame| {
        machine.spend((rows * inner * columns) as u64)?;
        let (inputs, out) = frame.split(out);
        let (mut factor, mut sums) = (vec![Word::ZERO; columns], vec![Word::ZERO; columns]);
        for (out, row) in out.chunks_mut(columns).zip(inputs[a].chunks(inner)) {
            for (&element, other) in row.iter().zip(inputs[b].chunks(columns)) {
                factor.fill(element);
                sums.copy_from_slice(out);
                step.apply(&mut machine.latitude, [&factor, other, &sums], out)?;
            }
        }
        Ok(())
    })
}

fn multiply_integer_tiles(d: &mut Decoder, op: &Operation, inner: usize, columns: usize) -> Result<()> {
    let has = |flag: &str| op.keywords("matrix_operands").any(|keyword| keyword == flag);
    let kinds = [(operand_width(d, op, 0)?, has("ASigned")), (operand_width(d, op, 1)?, has("BSigned"))];
    let (result, saturates) = ((result_scalar(d, op)?.width(), has("ResultSigned")), has("AccSat"));
    let ([a, b, c], out) = (d.operands(op)?, d.result(op, 0)?);
    well_formed(out.len == c.len, "a result of the accumulator's type")?;
    d.emit(move |machine, frame| {
        machine.spend(u64::from(c.len) * inner as u64)?;
        let (inputs, out) = frame.split(out);
        for (position, (out, &start)) in out.iter_mut().zip(&inputs[c]).enumerate() {
            let row = &inputs[a][position / columns * inner..][..inner];
            let column = inputs[b][position % columns..].iter().step_by(columns);
            let pairs = row.iter().zip(column.clone()).map(|(&a, &b)| (reading(a, kinds[0]), reading(b, kinds[1])));
            let sum =
                integer_sum(pairs, start, result, saturates).map_or(undefined_result(&machine.latitude), Word::new);
            *out = Word::taint(row.iter().chain(column).copied().chain([start])).unwrap_or(sum);
        }
        Ok(())
    })
}
