//! Reductions, scans and contractions.

use referee_ir::Operation;
use smallvec::smallvec;

use super::access::dubious;
use super::fold::{Fold, Walk};
use super::lanes::{Lanes, lane_count, row_major, strided};
use super::shuffles::{natural, naturals};
use crate::decode::Decoder;
use crate::dialects::combine::Combiner;
use crate::fault::{OrMalformed, well_formed};
use crate::scalar::{Freedom, IntFn, IntOp, Kernel};
use crate::{Fault, Result, ScalarType, Shape, Undefined};

/// The attribute `kind`, which defaults to addition.
fn combiner(op: &Operation, scalar: ScalarType) -> Result<Combiner> {
    let name = match op.keywords("kind").last().unwrap_or("add") {
        "minf" => "minimumf",
        "maxf" => "maximumf",
        name => name,
    };
    Combiner::from_name(name, scalar).ok_or_else(|| Fault::unsupported(format_args!("the combining kind `{name}`")))
}

/// A fold of the kind of `op`, in any order and under the mask around it. Operand `accumulator` may be absent.
fn unordered(
    d: &mut Decoder,
    op: &Operation,
    sizes: Shape,
    factors: Vec<Walk>,
    out: Walk,
    accumulator: usize,
) -> Result<Fold> {
    Ok(Fold {
        initial: op.operands.get(accumulator).map(|&value| d.slot(value)).transpose()?,
        mask: d.take_outer_mask(lane_count(&sizes)?)?,
        combiner: combiner(op, out.lanes.scalar)?,
        freedom: d.freedom(op) | Freedom::REORDER,
        is_fused: false,
        sizes,
        factors,
        out,
    })
}

/// Reduces operand 0 along the dimensions that `is_reduced` picks.
fn reduce_along(d: &mut Decoder, op: &Operation, is_reduced: impl Fn(usize) -> bool) -> Result<()> {
    let (source, out) = (d.operand_lanes(op, 0)?, d.result_lanes(op, 0)?);
    let sizes = source.shape.clone();
    let kept: Shape = sizes.iter().enumerate().map(|(axis, &size)| if is_reduced(axis) { 1 } else { size }).collect();
    let mut strides = row_major(&kept);
    (0..sizes.len()).filter(|&axis| is_reduced(axis)).for_each(|axis| strides[axis] = 0);
    let factors = vec![Walk { strides: source.strides(), lanes: source }];
    unordered(d, op, sizes, factors, Walk { lanes: out, strides }, 1)?.emit(d)
}

pub fn reduction(d: &mut Decoder, op: &Operation) -> Result<()> {
    reduce_along(d, op, |_| true)
}

pub fn multi_reduction(d: &mut Decoder, op: &Operation) -> Result<()> {
    let reduced = naturals(op, "reduction_dims")?;
    // MLIR's own folds differ on whether the accumulator then counts.
    if reduced.is_empty() && d.program.options.explore {
        d.emit(|machine, _| dubious(machine, Undefined::Rule("a reduction has no dimension").into()))?;
    }
    reduce_along(d, op, |axis| reduced.contains(&axis))
}

pub fn scan(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (source, initial, axis) = (d.operand_lanes(op, 0)?, d.operand_lanes(op, 1)?, natural(op, "reduction_dim")?);
    let length = *source.shape.get(axis).or_malformed("a dimension of the source")?;
    let (mut slice_shape, strides) = (source.shape.clone(), source.strides());
    slice_shape[axis] = 1;
    let slice = strided(&slice_shape, &strides);
    well_formed(initial.count() == slice.len() && initial.scalar == source.scalar, "an initial value for each row")?;
    let kernel = combiner(op, source.scalar)?.kernel(d, source.scalar, d.freedom(op) | Freedom::REORDER)?;
    let slice_at = |step: usize| slice.iter().map(|lane| lane + step * strides[axis]).collect::<Vec<_>>();
    let (is_inclusive, mut parts, mut running) = (op.flag("inclusive"), source.pick(0..source.count())?, initial);
    for step in 0..length {
        if step > 0 {
            let term = d.joined(&source.pick(slice_at(if is_inclusive { step } else { step - 1 }))?)?;
            let next = d.temporary(term.len as usize)?;
            d.apply(kernel.clone(), &[std::mem::replace(&mut running.slot, next), term], next)?;
        } else if is_inclusive {
            running.slot = d.joined(&source.pick(slice_at(0))?)?;
        }
        for (from, to) in slice_at(step).into_iter().enumerate() {
            parts[to] = running.lane(from)?;
        }
    }
    d.assemble(op, &parts)?;
    d.alias(op, 1, running.slot)
}

/// `lanes` in the type `to`.
fn promoted(d: &mut Decoder, lanes: Lanes, to: ScalarType) -> Result<Lanes> {
    let kernel = match (lanes.scalar, to) {
        (from, to) if from == to => return Ok(lanes),
        (ScalarType::Float(from), ScalarType::Float(to)) => Kernel::float_to_float(from, to, None, Freedom::empty()),
        (ScalarType::Int(from), ScalarType::Int(to)) => {
            Kernel::int(IntFn::new(IntOp::Resize { signed: true, to }, from))
        }
        _ => return Err(Fault::unsupported("a contraction that mixes kinds of numbers")),
    };
    let slot = d.temporary(lanes.count() * to.words())?;
    d.apply(kernel, &[lanes.slot], slot).map(|()| Lanes { slot, scalar: to, ..lanes })
}

pub fn contract(d: &mut Decoder, op: &Operation) -> Result<()> {
    if op.operands.len() > 3 {
        return Err(Fault::unsupported("a contraction with mask operands"));
    }
    let maps = op.attribute("indexing_maps").and_then(|maps| maps.as_array()).unwrap_or_default();
    let loops = maps.first().and_then(|map| map.as_affine_map()).or_malformed("indexing maps")?.dimensions;
    let out = d.result_lanes(op, 0)?;
    let (left, right) = (d.operand_lanes(op, 0)?, d.operand_lanes(op, 1)?);
    let (left, right) = (promoted(d, left, out.scalar)?, promoted(d, right, out.scalar)?);
    let mut sizes: Vec<Option<usize>> = vec![None; loops];
    let mut walk = |index: usize, lanes: Lanes| -> Result<Walk> {
        let axes = maps.get(index).and_then(|map| map.as_affine_map()?.as_projection());
        let axes = axes.filter(|axes| axes.len() == lanes.shape.len() && axes.iter().all(|&axis| axis < loops));
        let mut strides: Shape = smallvec![0; loops];
        for ((axis, &size), stride) in
            axes.or_malformed("a loop for each dimension")?.into_iter().zip(&lanes.shape).zip(lanes.strides())
        {
            well_formed(*sizes[axis].get_or_insert(size) == size, "dimensions whose sizes agree")?;
            strides[axis] += stride;
        }
        Ok(Walk { lanes, strides })
    };
    let (factors, out) = (vec![walk(0, left)?, walk(1, right)?], walk(2, out)?);
    let fold = unordered(d, op, sizes.into_iter().map(|size| size.unwrap_or(1)).collect(), factors, out, 2)?;
    fold.emit_with_initial_last(d)
}

pub fn outer_product(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (left, right, out) = (d.operand_lanes(op, 0)?, d.operand_lanes(op, 1)?, d.result_lanes(op, 0)?);
    let sizes: Shape = smallvec![left.count(), right.count()];
    let factors = vec![Walk { lanes: left, strides: smallvec![1, 0] }, Walk { lanes: right, strides: smallvec![0, 1] }];
    let out = Walk { lanes: out, strides: row_major(&sizes) };
    Fold { freedom: d.freedom(op), is_fused: true, ..unordered(d, op, sizes, factors, out, 2)? }.emit(d)
}

pub fn matrix_product(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (rows, inner, columns) = (natural(op, "lhs_rows")?, natural(op, "lhs_columns")?, natural(op, "rhs_columns")?);
    let factors = vec![
        Walk { lanes: d.operand_lanes(op, 0)?, strides: smallvec![0, 1, rows] },
        Walk { lanes: d.operand_lanes(op, 1)?, strides: smallvec![inner, 0, 1] },
    ];
    let out = Walk { lanes: d.result_lanes(op, 0)?, strides: smallvec![rows, 1, 0] };
    unordered(d, op, smallvec![columns, rows, inner], factors, out, 2)?.emit(d)
}
