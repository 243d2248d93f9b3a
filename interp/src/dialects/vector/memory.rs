//! Decodes the operations that access a memref or a tensor.

use referee_ir::affine::AffineExpr;
use referee_ir::{Operation, ValueId};

use super::access::{Access, Extent, Pattern, Reach};
use super::lanes::row_major;
use crate::decode::Decoder;
use crate::dialects::llvm::memory::alignment;
use crate::exec::Slot;
use crate::fault::{OrMalformed, well_formed};
use crate::scalar::Kernel;
use crate::{Fault, Layout, LayoutKind, Result, View, Word};

/// The dimensions of `vector` that are not those of the base's own vector element.
fn outer_shape(d: &Decoder, base: ValueId, vector: ValueId) -> Result<crate::Shape> {
    let mut shape = d.shape_of(vector)?;
    shape.truncate(shape.len().saturating_sub(d.vector_shape(d.ty(base).element()).len()));
    Ok(shape)
}

fn transfer(d: &mut Decoder, op: &Operation, groups: [&[ValueId]; 3], vector: ValueId) -> Result<Access> {
    let [&[base], start, mask] = groups else { return None.or_malformed("one base") };
    let map = op.attribute("permutation_map").and_then(|map| map.as_affine_map()).or_malformed("a permutation map")?;
    let in_bounds = op.attribute("in_bounds").and_then(|flags| flags.as_array()).unwrap_or_default();
    let mut extents = Vec::new();
    for (at, (result, size)) in map.results.iter().zip(outer_shape(d, base, vector)?).enumerate() {
        let axis = match result {
            AffineExpr::Dimension(axis) => Some(*axis),
            AffineExpr::Constant(0) => None,
            _ => return None.or_malformed("a map of dimensions and zeros"),
        };
        let is_clipped = in_bounds.get(at).and_then(|flag| flag.as_bool()) != Some(true);
        extents.push(Extent { size, axis, is_clipped, mask_stride: 0 });
    }
    // The mask has the dimensions that are not repeated, in the order of the base.
    let mut masked: Vec<_> = extents.iter_mut().filter(|extent| extent.axis.is_some()).collect();
    masked.sort_by_key(|extent| extent.axis);
    let mut mask_lanes = 1;
    for extent in masked.into_iter().rev() {
        extent.mask_stride = mask_lanes;
        mask_lanes *= extent.size;
    }
    let mut access = Access::new(d, base, start, vector, Pattern::Block(extents), Reach::Dimension)?;
    access.masks.extend(d.take_outer_mask(mask_lanes)?);
    access.masks.extend(mask.first().map(|&mask| d.mask_of(mask, mask_lanes)).transpose()?);
    Ok(access)
}

pub fn transfer_read<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    let [base, start, padding, mask] = d.groups(op)?;
    let access = transfer(d, op, [base, start, mask], d.result_value(op, 0)?)?;
    let (padding, out) = (d.slot(*padding.first().or_malformed("a padding")?)?, d.result(op, 0)?);
    access.emit_read(d, padding, out)
}

pub fn transfer_write<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    let ([_, base, start, mask], value) = (d.groups(op)?, d.operand(op, 0)?);
    transfer(d, op, [base, start, mask], op.operands[0])?.emit_write(d, value, op.results.first().copied())
}

/// The lanes of `vector` over the innermost dimensions of `base`.
fn innermost_block(d: &Decoder, base: ValueId, vector: ValueId) -> Result<Pattern> {
    let (shape, rank) = (outer_shape(d, base, vector)?, d.rank(base)?);
    let extent = |(at, (&size, mask_stride)): (usize, (&usize, usize))| {
        let axis = (rank + at).checked_sub(shape.len());
        (axis.is_some() || size == 1).then_some(Extent { size, axis, is_clipped: false, mask_stride })
    };
    let extents: Option<_> = shape.iter().zip(row_major(&shape)).enumerate().map(extent).collect();
    extents.map(Pattern::Block).ok_or_else(|| Fault::unsupported("a vector of more dimensions than its memref"))
}

fn unmasked(d: &Decoder, op: &Operation, base: usize, vector: ValueId) -> Result<Access> {
    let (base, start) = (d.operand_value(op, base)?, &op.operands[base + 1..]);
    let mut access = Access::new(d, base, start, vector, innermost_block(d, base, vector)?, Reach::Allocation)?;
    access.alignment = alignment(op, 1);
    Ok(access)
}

pub fn load(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (access, out) = (unmasked(d, op, 0, d.result_value(op, 0)?)?, d.result(op, 0)?);
    access.emit_read(d, Slot::EMPTY, out)
}

pub fn store(d: &mut Decoder, op: &Operation) -> Result<()> {
    let value = d.operand(op, 0)?;
    unmasked(d, op, 1, op.operands[0])?.emit_write(d, value, None)
}

#[derive(Clone, Copy)]
enum Spread {
    Block,
    Scattered,
    Packed,
}

/// The access of an operation whose operands are a base, indices, offsets if it is scattered, a mask and a vector.
fn masked(d: &Decoder, op: &Operation, spread: Spread) -> Result<(Access, Slot)> {
    let &[base, ref indices @ .., mask, vector] = &op.operands[..] else { return None.or_malformed("more operands") };
    let (mut start, lanes) = (indices, d.lanes(vector)?);
    let pattern = match spread {
        Spread::Block => innermost_block(d, base, vector)?,
        Spread::Packed if lanes.shape.len() == 1 => Pattern::Packed,
        Spread::Packed => return Err(Fault::unsupported("packing a vector of several dimensions")),
        Spread::Scattered => {
            let offsets = d.lanes(*start.split_off_last().or_malformed("offsets")?)?;
            Pattern::Scattered(offsets.slot, offsets.scalar.width())
        }
    };
    let mut access = Access::new(d, base, start, vector, pattern, Reach::Base)?;
    access.masks.push(d.mask_of(mask, lanes.count())?);
    access.alignment = alignment(op, 1);
    Ok((access, lanes.slot))
}

fn masked_read(d: &mut Decoder, op: &Operation, spread: Spread) -> Result<()> {
    let ((mut access, mut otherwise), out) = (masked(d, op, spread)?, d.result_lanes(op, 0)?);
    well_formed(otherwise.len == out.slot.len, "a pass-through of the result's type")?;
    if let Some(outer) = d.take_outer_mask(out.count())? {
        // The lanes that `vector.mask` turns off have no value of their own.
        let undefined = d.constant(&vec![Word::UNDEFINED; otherwise.len as usize])?;
        let mixed = d.temporary(otherwise.len as usize)?;
        d.apply(Kernel::select(out.scalar.words()), &[outer, otherwise, undefined], mixed)?;
        otherwise = mixed;
        access.masks.insert(0, outer);
    }
    access.emit_read(d, otherwise, out.slot)
}

fn masked_write(d: &mut Decoder, op: &Operation, spread: Spread) -> Result<()> {
    let (access, value) = masked(d, op, spread)?;
    access.emit_write(d, value, op.results.first().copied())
}

pub fn masked_load(d: &mut Decoder, op: &Operation) -> Result<()> {
    masked_read(d, op, Spread::Block)
}

pub fn masked_store(d: &mut Decoder, op: &Operation) -> Result<()> {
    masked_write(d, op, Spread::Block)
}

pub fn expand_load(d: &mut Decoder, op: &Operation) -> Result<()> {
    masked_read(d, op, Spread::Packed)
}

pub fn compress_store(d: &mut Decoder, op: &Operation) -> Result<()> {
    masked_write(d, op, Spread::Packed)
}

pub fn gather(d: &mut Decoder, op: &Operation) -> Result<()> {
    masked_read(d, op, Spread::Scattered)
}

pub fn scatter(d: &mut Decoder, op: &Operation) -> Result<()> {
    masked_write(d, op, Spread::Scattered)
}

/// Whether the lanes of a vector lie in memory as the elements of an array of scalars do.
fn lies_as_scalars(layout: &Layout, is_repeated: bool) -> bool {
    match &layout.kind {
        &LayoutKind::Vector { element, lanes } => {
            let size = Layout::scalar(element).size;
            u64::from(element.width()) == 8 * size && (!is_repeated || layout.size == size * lanes as u64)
        }
        LayoutKind::Array { element, count, .. } => lies_as_scalars(element, is_repeated || *count > 1),
        _ => true,
    }
}

pub fn type_cast(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (source, result) = (d.operand_value(op, 0)?, d.result_value(op, 0)?);
    let has_scalars = [source, result].iter().any(|&memref| d.ty(memref).element().as_vector().is_none());
    for memref in [source, result] {
        if has_scalars && !lies_as_scalars(&d.element_layout(memref)?, d.ty(memref).element_count() != Some(1)) {
            return Err(Fault::unsupported("a cast between scalars and a vector whose rows are padded or packed"));
        }
    }
    let view = View::contiguous(0, &d.ty(result).static_shape().or_malformed("a static shape")?);
    let geometry = d.constant(&view.words().skip(2).collect::<Vec<_>>())?;
    d.assemble(op, &[d.slot(source)?.part(0, 2)?, geometry])
}
