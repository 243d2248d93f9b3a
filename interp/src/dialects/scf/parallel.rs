//! Loops whose iterations may run in any order. They run in row-major order, watched for races.

use referee_ir::{Operation, Region, ValueId};

use super::shared_outputs::{self, SharedOutput};
use crate::Result;
use crate::decode::{Bounds, Decoder};
use crate::exec::{Place, Slot};
use crate::fault::{OrMalformed, well_formed};
use crate::memory::{Actor, Role};
use crate::trace::Moment;

/// Repeats what `body` emits for each point of a grid. It is given the places of the point's coordinates.
pub fn grid<'p>(
    d: &mut Decoder<'p>,
    op: &Operation,
    bounds: &[Bounds],
    body: &mut dyn FnMut(&mut Decoder<'p>, &[Place]) -> Result<()>,
) -> Result<()> {
    fn nest<'p>(
        d: &mut Decoder<'p>,
        bounds: &[Bounds],
        point: Vec<Slot>,
        body: &mut dyn FnMut(&mut Decoder<'p>, Vec<Slot>) -> Result<()>,
    ) -> Result<()> {
        match bounds.split_first() {
            Some((&outer, inner)) => {
                d.counted_loop(outer, |d, variable| nest(d, inner, [point, vec![variable]].concat(), body))
            }
            None => body(d, point),
        }
    }
    d.emit(|machine, _| {
        machine.memory.races.fork();
        Ok(())
    })?;
    nest(d, bounds, Vec::new(), &mut |d, point| {
        let places: Vec<_> = point.iter().copied().map(Place::Words).collect();
        d.emit(move |machine, frame| {
            machine.memory.races.branch(Actor(Role::Iteration, &frame.indices(&point)?));
            Ok(())
        })?;
        d.allocation_scope(op, |d| body(d, &places))
    })?;
    d.emit(|machine, _| {
        machine.memory.races.join();
        Ok(())
    })
}

pub fn zip_bounds(lower: Vec<Slot>, upper: Vec<Slot>, step: Vec<Slot>) -> Result<Vec<Bounds>> {
    well_formed(lower.len() == upper.len() && lower.len() == step.len(), "as many bounds as steps")?;
    Ok(lower
        .into_iter()
        .zip(upper)
        .zip(step)
        .map(|((lower, upper), step)| Bounds::of_indices(lower, upper, step))
        .collect())
}

/// Folds `value` into `total` with `region`.
fn reduce<'p>(d: &mut Decoder<'p>, region: &'p Region, total: Place, value: ValueId) -> Result<()> {
    let (block, new) = (region.blocks.first().or_malformed("a reduction")?, d.fresh(d.ty(value))?);
    d.pass(&[value], &[new])?;
    d.grant_reordering(block, &block.arguments);
    d.inline(region, &[total, new], &[total])
}

pub fn parallel<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    let ([lower, upper, step, initial], block) = (d.groups(op)?, d.block(op, 0)?);
    let bounds = zip_bounds(d.word_slots(lower)?, d.word_slots(upper)?, d.word_slots(step)?)?;
    let totals = super::carry(d, initial)?;
    grid(d, op, &bounds, &mut |d, point| {
        d.bind_all(&block.arguments, point)?;
        d.report_block(block);
        let mut totals = totals.iter();
        // Up to MLIR 17, each reduction is an operation of its own, anywhere in the body.
        for inner in block.operations.iter().filter(|inner| !inner.is("scf.yield")) {
            if !inner.is("scf.reduce") {
                d.step(inner);
                continue;
            }
            d.report_read(Moment::Leave, inner);
            for (region, &value) in inner.regions.iter().zip(&inner.operands) {
                reduce(d, region, *totals.next().or_malformed("a result for each reduction")?, value)?;
            }
        }
        Ok(())
    })?;
    d.bind_all(&op.results, &totals)
}

pub fn forall<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    let bounds = if op.is("scf.forall") {
        let [lower, upper, step, _] = d.groups(op)?;
        zip_bounds(
            d.mixed(op, "staticLowerBound", lower)?,
            d.mixed(op, "staticUpperBound", upper)?,
            d.mixed(op, "staticStep", step)?,
        )?
    } else {
        let ([counts, _], zero, one) = (d.groups(op)?, d.index_constant(0)?, d.index_constant(1)?);
        d.word_slots(counts)?.into_iter().map(|count| Bounds::of_indices(zero, count, one)).collect()
    };
    let block = d.block(op, 0)?;
    let (indices, arguments) = block.arguments.split_at_checked(bounds.len()).or_malformed("an index for each loop")?;
    well_formed(arguments.len() == op.results.len(), "a result for each shared output")?;
    let initial = &op.operands[op.operands.len().saturating_sub(arguments.len())..];
    let outputs = initial.iter().zip(arguments).map(|(&value, &argument)| SharedOutput::begin(d, value, argument));
    let outputs = outputs.collect::<Result<Vec<_>>>()?;
    grid(d, op, &bounds, &mut |d, point| {
        d.bind_all(indices, point)?;
        shared_outputs::iteration(d, block, &outputs)
    })?;
    outputs.into_iter().zip(&op.results).try_for_each(|(output, &result)| output.end(d, result))
}
