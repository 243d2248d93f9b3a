//! Operations that only move lanes.

use referee_ir::dialects::llvm::LlvmType;
use referee_ir::{Operation, Type};

use super::lanes::{Lanes, lane_count, row_major, strided};
use crate::decode::Decoder;
use crate::exec::Slot;
use crate::fault::{OrMalformed, check_equal, check_index, check_size, well_formed};
use crate::{Result, Shape, Word, for_each_index};

/// The attribute `name` as a list of numbers that are not negative.
pub fn naturals(op: &Operation, name: &str) -> Result<Shape> {
    let natural = |number: i64| u32::try_from(number).ok().map(|number| number as usize);
    let numbers = op.integers(name).or_else(|| Some(vec![op.integer(name)?]));
    numbers.and_then(|numbers| numbers.into_iter().map(natural).collect()).or_malformed(name)
}

pub fn natural(op: &Operation, name: &str) -> Result<usize> {
    naturals(op, name)?.first().copied().or_malformed(name)
}

fn result_shape(d: &Decoder, op: &Operation) -> Result<Shape> {
    d.shape_of(d.result_value(op, 0)?)
}

pub fn broadcast(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (source, shape) = (d.operand_lanes(op, 0)?, result_shape(d, op)?);
    let new = shape.len().checked_sub(source.shape.len()).or_malformed("a result of at least the operand's rank")?;
    let kept = source.shape.iter().zip(source.strides()).map(|(&size, stride)| if size == 1 { 0 } else { stride });
    let strides: Shape = std::iter::repeat_n(0, new).chain(kept).collect();
    d.assemble(op, &source.pick(strided(&shape, &strides))?)
}

pub fn transpose(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (source, shape) = (d.operand_lanes(op, 0)?, result_shape(d, op)?);
    let (order, own) = (naturals(op, "permutation").or_else(|_| naturals(op, "transp"))?, source.strides());
    let strides: Option<Shape> = order.iter().map(|&axis| own.get(axis).copied()).collect();
    d.assemble(op, &source.pick(strided(&shape, &strides.or_malformed("a permutation")?))?)
}

pub fn transpose_matrix(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (source, rows, columns) = (d.operand_lanes(op, 0)?, natural(op, "rows")?, natural(op, "columns")?);
    well_formed(rows * columns == source.count(), "a matrix of the stated size")?;
    d.assemble(op, &source.pick(strided(&[rows, columns], &[1, rows]))?)
}

pub fn shuffle(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (first, second) = (d.operand_lanes(op, 0)?, d.operand_lanes(op, 1)?);
    let rows = first.shape.first().copied().unwrap_or(1);
    let row = first.count() / rows;
    let poison = d.poison(op, row * first.scalar.words())?;
    let source = |entry: i64| match usize::try_from(entry) {
        Ok(entry) if entry < rows => first.run(entry * row, row),
        Ok(entry) => second.run((entry - rows).saturating_mul(row), row),
        Err(_) => Ok(poison),
    };
    let parts = op.integers("mask").or_malformed("a mask")?.into_iter().map(source).collect::<Result<Vec<_>>>()?;
    d.assemble(op, &parts)
}

pub fn interleave(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (even, odd) = (d.operand_lanes(op, 0)?, d.operand_lanes(op, 1)?);
    let parts = (0..even.count()).flat_map(|index| [even.lane(index), odd.lane(index)]).collect::<Result<Vec<_>>>()?;
    d.assemble(op, &parts)
}

/// The even and the odd lanes of operand 0.
pub fn alternate_lanes(d: &Decoder, op: &Operation) -> Result<[Vec<Slot>; 2]> {
    let source = d.operand_lanes(op, 0)?;
    let from = |first| source.pick((first..source.count()).step_by(2));
    Ok([from(0)?, from(1)?])
}

pub fn deinterleave(d: &mut Decoder, op: &Operation) -> Result<()> {
    alternate_lanes(d, op)?.iter().enumerate().try_for_each(|(index, parts)| {
        let half = d.joined(parts)?;
        d.alias(op, index, half)
    })
}

/// The lanes of `whole` in a block of this shape, which spans its innermost dimensions from the `offsets` of `op`.
fn block(op: &Operation, whole: &Lanes, shape: &[usize]) -> Result<Vec<usize>> {
    well_formed(naturals(op, "strides")?.iter().all(|&stride| stride == 1), "strides of one")?;
    let strides = whole.strides();
    let outer = strides.len().checked_sub(shape.len()).or_malformed("a block of at most the vector's rank")?;
    let first: usize = naturals(op, "offsets")?.iter().zip(&strides).map(|(offset, stride)| offset * stride).sum();
    Ok(strided(shape, &strides[outer..]).into_iter().map(|lane| first + lane).collect())
}

pub fn extract_block(d: &mut Decoder, op: &Operation) -> Result<()> {
    let whole = d.operand_lanes(op, 0)?;
    d.assemble(op, &whole.pick(block(op, &whole, &result_shape(d, op)?)?)?)
}

pub fn insert_block(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (part, whole) = (d.operand_lanes(op, 0)?, d.operand_lanes(op, 1)?);
    let mut parts = whole.pick(0..whole.count())?;
    for (from, to) in block(op, &whole, &part.shape)?.into_iter().enumerate() {
        *parts.get_mut(to).or_malformed("a block within the vector")? = part.lane(from)?;
    }
    d.assemble(op, &parts)
}

/// The first lane of a run of type `part`, which the attribute `pos` gives.
fn run_start(d: &Decoder, op: &Operation, part: &Type) -> Result<usize> {
    let is_scalable = match LlvmType::of(part) {
        Some(LlvmType::Vector(vector)) => vector.scalable.contains(&true),
        _ => part.as_vector().is_some_and(|vector| vector.scalable.contains(&true)),
    };
    Ok(natural(op, "pos")? * if is_scalable { d.program.options.vscale } else { 1 })
}

pub fn extract_run(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (whole, count) = (d.operand_lanes(op, 0)?, lane_count(&result_shape(d, op)?)?);
    let first = run_start(d, op, d.result_type(op, 0)?)?;
    let run = whole.run(first, count).or_else(|_| d.poison(op, count * whole.scalar.words()))?;
    d.alias(op, 0, run)
}

/// `part` and `whole` are the numbers of the operands.
pub fn insert_run(d: &mut Decoder, op: &Operation, part: usize, whole: usize) -> Result<()> {
    let first = run_start(d, op, d.operand_type(op, part)?)?;
    let (part, whole) = (d.operand_lanes(op, part)?, d.operand_lanes(op, whole)?);
    let end = first + part.count();
    let parts = match whole.count().checked_sub(end) {
        Some(rest) => vec![whole.run(0, first)?, part.slot, whole.run(end, rest)?],
        None => vec![d.poison(op, whole.slot.len as usize)?],
    };
    d.assemble(op, &parts)
}

/// The lane of `vector` that holds each element of an array of these `sizes`, whose last dimensions are cut into tiles.
fn tiled_lanes(vector: &Lanes, sizes: &[i64]) -> Result<Vec<usize>> {
    let (outer, tile) = vector.shape.split_at_checked(sizes.len()).or_malformed("a dimension for each size")?;
    let untiled = sizes.len().checked_sub(tile.len()).or_malformed("a size for each dimension of the tile")?;
    let tile: Shape = std::iter::repeat_n(1, untiled).chain(tile.iter().copied()).collect();
    let (strides, tile_strides) = (vector.strides(), row_major(&tile));
    let mut shape = Shape::new();
    for (axis, &size) in sizes.iter().enumerate() {
        shape.push(check_size("a size", size)?);
        check_index(axis, (size - 1).max(0), (outer[axis] * tile[axis]) as i64)?;
    }
    let mut lanes = Vec::new();
    for_each_index(&shape, |index| {
        let along = |(axis, &at): (usize, &i64)| {
            at as usize / tile[axis] * strides[axis] + at as usize % tile[axis] * tile_strides[axis]
        };
        lanes.push(index.iter().enumerate().map(along).sum());
        Ok(())
    })
    .map(|()| lanes)
}

pub fn reshape_tiles<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    let [_, before, after] = d.groups(op)?;
    let (before, after) = (d.word_slots(before)?, d.word_slots(after)?);
    let (source, out) = (d.operand_lanes(op, 0)?, d.result_lanes(op, 0)?);
    d.emit(move |_, frame| {
        let (from, to) = (tiled_lanes(&source, &frame.indices(&before)?)?, tiled_lanes(&out, &frame.indices(&after)?)?);
        check_equal("the number of elements", from.len() as i64, to.len() as i64)?;
        frame[out.slot].fill(Word::UNDEFINED);
        source.pick(from)?.into_iter().zip(out.pick(to)?).for_each(|(from, to)| frame.copy(from, to));
        Ok(())
    })
}
