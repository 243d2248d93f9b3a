//! Making masks, and running an operation under one.

use referee_ir::Operation;

use super::access::dubious;
use crate::decode::Decoder;
use crate::exec::{Place, Slot};
use crate::fault::{OrMalformed, well_formed};
use crate::scalar::Kernel;
use crate::{Fault, Indices, Result, Undefined, Word, for_each_index};

/// Sets the lanes whose every index is below its bound. A vector of rank 0 counts as one of a single lane.
fn fill_corner(shape: &[usize], bounds: &[i64], out: &mut [Word]) -> Result<()> {
    let mut lanes = out.iter_mut();
    for_each_index(if shape.is_empty() { &[1] } else { shape }, |index| {
        let is_set = index.iter().zip(bounds).all(|(index, bound)| index < bound);
        lanes.next().map(|lane| *lane = Word::new(is_set.into())).or_malformed("a vector of `i1`")
    })
}

pub fn constant(d: &mut Decoder, op: &Operation) -> Result<()> {
    let result = d.result_value(op, 0)?;
    let (shape, ty) = (d.shape_of(result)?, d.ty(result).as_vector().or_malformed("a vector")?);
    let mut bounds = op.integers("mask_dim_sizes").or_malformed("the sizes of the mask")?;
    for (bound, _) in bounds.iter_mut().zip(&ty.scalable).filter(|(_, is_scalable)| **is_scalable) {
        *bound = bound.saturating_mul(d.program.options.vscale as i64);
    }
    let mut words = vec![Word::ZERO; shape.iter().product()];
    fill_corner(&shape, &bounds, &mut words)?;
    let slot = d.constant(&words)?;
    d.alias(op, 0, slot)
}

pub fn create(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (bounds, out) = (d.trailing_indices(op, 0)?, d.result_lanes(op, 0)?);
    well_formed(bounds.len() == out.shape.len().max(1), "a bound for each dimension")?;
    d.emit(move |machine, frame| {
        if let Some(taint) = Word::taint(bounds.iter().map(|&bound| frame.word(bound))) {
            frame[out.slot].fill(taint.truncated(1));
            return Ok(());
        }
        let bounds: Indices = frame.indices(&bounds)?;
        bounds.iter().try_for_each(|&bound| check_32_bits(machine, bound))?;
        machine.has_exceeded_bound |= bounds.iter().zip(&out.shape).any(|(&bound, &size)| bound > size as i64);
        fill_corner(&out.shape, &bounds, &mut frame[out.slot])
    })
}

/// By default, lowering to LLVM takes for granted that whatever bounds a mask fits 32 bits.
pub fn check_32_bits(machine: &crate::Machine, value: i64) -> Result<()> {
    if i32::try_from(value).is_ok() {
        return Ok(());
    }
    dubious(machine, Undefined::Invalid { what: "the bound of a mask", value, rule: "within 32 bits" }.into())
}

impl Decoder<'_> {
    /// The mask of the `vector.mask` around the present operation, which must have `count` lanes.
    pub fn take_outer_mask(&mut self, count: usize) -> Result<Option<Slot>> {
        self.outer_mask.take().map(|mask| self.mask_of(mask, count)).transpose()
    }
}

pub fn masked_region<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    let mask = d.operand_value(op, 0)?;
    let (yielded, inside) = d.block(op, 0)?.operations.split_last().or_malformed("a terminator")?;
    if let Some((masked, before)) = inside.split_last() {
        before.iter().for_each(|op| d.step(op));
        d.outer_mask = Some(mask);
        d.step(masked);
        let is_ignored = d.outer_mask.take().is_some();
        if is_ignored && !is_maskable(masked) {
            return Err(Fault::unsupported(format_args!("`{}` under a mask", masked.name)));
        }
    }
    let sources = d.places(&yielded.operands)?;
    if let Some(&pass_through) = op.operands.get(1) {
        let (others, out) = (d.lanes(pass_through)?, d.result(op, 0)?);
        let value = sources.first().or_malformed("a result")?.slot()?;
        well_formed(value.len == out.len && others.slot.len == out.len, "a pass-through of the result's type")?;
        return d.apply(
            Kernel::select(others.scalar.words()),
            &[d.mask_of(mask, others.count())?, value, others.slot],
            out,
        );
    }
    well_formed(sources.len() == op.results.len(), "a yielded value for each result")?;
    for ((source, &value), &result) in sources.into_iter().zip(&yielded.operands).zip(&op.results) {
        match source {
            // Nothing else can use a tensor that was made inside, so the result takes over its place.
            Place::Tensor(_) if !inside.iter().any(|inner| inner.results.contains(&value)) => {
                let out = d.define(result)?;
                d.transfer(&[source], &[out])?;
            }
            _ => d.bind(result, source)?,
        }
    }
    Ok(())
}

/// One of these that leaves the mask alone has failed to decode, and says why itself.
fn is_maskable(op: &Operation) -> bool {
    let maskable =
        ["transfer_read", "transfer_write", "gather", "contract", "outerproduct", "reduction", "multi_reduction"];
    op.name.strip_prefix("vector.").is_some_and(|name| maskable.contains(&name))
}
