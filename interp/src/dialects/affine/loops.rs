//! `affine.for` and `affine.parallel`.

use referee_ir::affine::AffineMap;
use referee_ir::{Operation, ValueId};

use super::eval;
use crate::Result;
use crate::decode::{Bounds, Decoder};
use crate::dialects::combine::Combiner;
use crate::dialects::scf::{self, parallel};
use crate::exec::Slot;
use crate::fault::OrMalformed;
use crate::scalar::{Freedom, IntOp};

/// Evaluates `map` on the operands that it takes from the front of `rest`.
pub(super) fn take_map(d: &mut Decoder, map: &AffineMap, rest: &mut &[ValueId]) -> Result<Vec<Slot>> {
    eval::map(d, map, rest.split_off(..map.dimensions + map.symbols).or_malformed("operands for each map")?)
}

pub fn for_loop<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    let mut rest = &op.operands[..];
    let lower = take_map(d, eval::map_attribute(op, &["lowerBoundMap", "lower_bound"])?, &mut rest)?;
    let upper = take_map(d, eval::map_attribute(op, &["upperBoundMap", "upper_bound"])?, &mut rest)?;
    let step = d.index_constant(op.integer("step").or_malformed("a step")?)?;
    let bounds =
        Bounds::of_indices(eval::extreme(d, &lower, IntOp::MaxS)?, eval::extreme(d, &upper, IntOp::MinS)?, step);
    scf::carrying_loop(d, op, bounds, rest)
}

pub fn parallel<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    let mut rest = &op.operands[..];
    let mut side = |d: &mut Decoder, map, groups, pick| {
        let results = take_map(d, eval::map_attribute(op, &[map])?, &mut rest)?;
        let mut results = &results[..];
        let group = |size: i64| {
            eval::extreme(d, results.split_off(..size as usize).or_malformed("bounds for each group")?, pick)
        };
        op.integers(groups).or_malformed(groups)?.into_iter().map(group).collect::<Result<Vec<_>>>()
    };
    let (lower, upper) = (
        side(d, "lowerBoundsMap", "lowerBoundsGroups", IntOp::MaxS)?,
        side(d, "upperBoundsMap", "upperBoundsGroups", IntOp::MinS)?,
    );
    let steps = d.mixed(op, "steps", &[])?;
    let kinds = op
        .integers("reductions")
        .filter(|kinds| kinds.len() == op.results.len())
        .or_malformed("a reduction for each result")?;
    let mut totals = Vec::new();
    for (index, kind) in kinds.into_iter().enumerate() {
        let (combiner, scalar) = (Combiner::from_atomic_kind(d, kind)?, d.scalar_type(d.result_type(op, index)?)?);
        let (total, identity) = (d.result(op, index)?, combiner.identity(scalar)?);
        let start = d.constant(&identity.repeat(total.len as usize / identity.len()))?;
        d.copy(start, total)?;
        totals.push((total, combiner.kernel(d, scalar, Freedom::REORDER)?));
    }
    let block = d.block(op, 0)?;
    parallel::grid(d, op, &parallel::zip_bounds(lower, upper, steps)?, &mut |d, point| {
        d.bind_all(&block.arguments, point)?;
        d.inline_block(block, |d, terminator| {
            totals.iter().enumerate().try_for_each(|(index, (total, kernel))| {
                let (value, next) =
                    (d.operand(terminator, index)?.part(0, total.len as usize)?, d.temporary(total.len as usize)?);
                d.apply(kernel.clone(), &[*total, value], next)?;
                d.copy(next, *total)
            })
        })
    })
}
