//! `--lower-affine`: maps become `arith`, loops and conditions `scf`, accesses `memref` and `vector`.

use referee_ir::affine::{AffineExpr, AffineMap, AffineOperator};
use referee_ir::dialects::versions::AtomicKind;
use referee_ir::{AttributeKind, Operation, Type, ValueId, VerifyError};

use super::attributes::{float_of, int_of};
use super::rewrite::{Rewriter, Rewritten};
use super::structured::{Compare, has_known_terminators};

pub fn run(b: &Rewriter, root: &mut Operation) -> Result<(), VerifyError> {
    b.rewrite(root, &|b, op| match op.name.strip_prefix("affine.")? {
        _ if !has_known_terminators(op) => b.refuse("has a block that does not end in `affine.yield`"),
        "apply" => take_map(b, op, &["map"], &mut &op.operands[..]),
        "min" => Some(vec![b.fold("arith.minsi", take_map(b, op, &["map"], &mut &op.operands[..])?)?]),
        "max" => Some(vec![b.fold("arith.maxsi", take_map(b, op, &["map"], &mut &op.operands[..])?)?]),
        "load" => access(b, op, "memref.load", 1),
        "store" => access(b, op, "memref.store", 2),
        "prefetch" => access(b, op, "memref.prefetch", 1),
        "vector_load" => access(b, op, "vector.load", 1),
        "vector_store" => access(b, op, "vector.store", 2),
        "dma_start" | "dma_wait" => dma(b, op),
        "for" => for_loop(b, op),
        "if" => conditional(b, op),
        "parallel" => parallel(b, op),
        "delinearize_index" => delinearize(b, op),
        "linearize_index" => linearize(b, op),
        _ => None,
    })
}

/// The value of `expression`, given the dimensions and then the symbols of `map`.
fn expand(b: &Rewriter, expression: &AffineExpr, map: &AffineMap, inputs: &[ValueId]) -> Option<ValueId> {
    let (operator, left, right) = match expression {
        AffineExpr::Dimension(axis) => return inputs.get(*axis).copied(),
        AffineExpr::Symbol(symbol) => return inputs.get(map.dimensions + symbol).copied(),
        AffineExpr::Constant(value) => return Some(b.index(*value)),
        AffineExpr::Binary(operator, left, right) => (*operator, left, right),
    };
    let divides = !matches!(operator, AffineOperator::Add | AffineOperator::Mul);
    if divides && matches!(**right, AffineExpr::Constant(..=0)) {
        return b.refuse("divides by a constant that is not positive");
    }
    let (left, right) = (expand(b, left, map, inputs)?, expand(b, right, map, inputs)?);
    Some(match operator {
        AffineOperator::Add => b.binary("arith.addi", left, right),
        AffineOperator::Mul => b.binary("arith.muli", left, right),
        AffineOperator::FloorDiv => b.binary("arith.floordivsi", left, right),
        AffineOperator::CeilDiv => b.binary("arith.ceildivsi", left, right),
        AffineOperator::Mod => modulo(b, left, right),
    })
}

/// `remsi` takes the sign of the dividend, but `mod` is never negative.
fn modulo(b: &Rewriter, dividend: ValueId, divisor: ValueId) -> ValueId {
    let remainder = b.binary("arith.remsi", dividend, divisor);
    let is_right = b.compare(remainder, Compare::AtLeast, b.index(0));
    b.op("arith.select", &[is_right, remainder, b.binary("arith.addi", remainder, divisor)]).result(&Type::index())
}

/// Evaluates the map that goes by one of `names`, on the operands that it takes from the front of `rest`.
fn take_map(b: &Rewriter, op: &Operation, names: &[&str], rest: &mut &[ValueId]) -> Option<Vec<ValueId>> {
    let map = names.iter().find_map(|name| op.attribute(name))?.as_affine_map()?;
    let inputs = rest.split_off(..map.dimensions + map.symbols)?;
    map.results.iter().map(|result| expand(b, result, map, inputs)).collect()
}

/// The first `fixed` operands stay, and the others go through the map.
fn access(b: &Rewriter, op: &Operation, name: &str, fixed: usize) -> Rewritten {
    let (fixed, mut rest) = op.operands.split_at_checked(fixed)?;
    let access = b.op(name, &[fixed, &take_map(b, op, &["map"], &mut rest)?].concat());
    let hints = ["isWrite", "localityHint", "isDataCache"].into_iter();
    let access = hints.fold(access, |access, hint| access.with(hint, op.attribute(hint).cloned()));
    Some(access.results(&b.types(&op.results)))
}

fn dma(b: &Rewriter, op: &Operation) -> Rewritten {
    let mut rest = &op.operands[..];
    let mut place = |map| Some([vec![*rest.split_off_first()?], take_map(b, op, &[map], &mut rest)?].concat());
    if op.is("affine.dma_wait") {
        let tag = place("tag_map")?;
        return Some(b.op("memref.dma_wait", &[&tag, rest].concat()).results(&[]));
    }
    let (source, target, tag) = (place("src_map")?, place("dst_map")?, place("tag_map")?);
    let (count, strides) = rest.split_at_checked(1)?;
    Some(b.op("memref.dma_start", &[&source, &target, count, &tag, strides].concat()).results(&[]))
}

fn for_loop(b: &Rewriter, op: &mut Operation) -> Rewritten {
    let mut rest = &op.operands[..];
    let lower = b.fold("arith.maxsi", take_map(b, op, &["lowerBoundMap", "lower_bound"], &mut rest)?)?;
    let upper = b.fold("arith.minsi", take_map(b, op, &["upperBoundMap", "upper_bound"], &mut rest)?)?;
    let operands = [&[lower, upper, b.index(op.integer("step")?)], rest].concat();
    Some(with_regions(b, op, "scf.for", &operands))
}

fn conditional(b: &Rewriter, op: &mut Operation) -> Rewritten {
    let AttributeKind::IntegerSet(set) = op.attribute("condition")?.kind() else { return None };
    let mut holds = b.constant(int_of(&Type::integer(1), 1)?, &Type::integer(1));
    for (constraint, &is_equality) in set.map.results.iter().zip(&set.is_equality) {
        let value = expand(b, constraint, &set.map, &op.operands)?;
        let predicate = if is_equality { Compare::Equal } else { Compare::AtLeast };
        holds = b.binary("arith.andi", holds, b.compare(value, predicate, b.index(0)));
    }
    Some(with_regions(b, op, "scf.if", &[holds]))
}

/// The `scf` operation `name`, with the regions and results of `op`.
fn with_regions(b: &Rewriter, op: &mut Operation, name: &str, operands: &[ValueId]) -> Vec<ValueId> {
    let mut draft = b.op(name, operands);
    for mut region in op.regions.drain(..) {
        region.blocks.iter_mut().for_each(|block| b.terminate(block, |values| b.scf_yield(values)));
        draft = draft.region(region.blocks);
    }
    draft.results(&b.types(&op.results))
}

fn parallel(b: &Rewriter, op: &mut Operation) -> Rewritten {
    let mut rest = &op.operands[..];
    let mut bounds = |map, groups, tightest| -> Option<Vec<_>> {
        let mut candidates = take_map(b, op, &[map], &mut rest)?.into_iter();
        op.integers(groups)?.iter().map(|&size| b.fold(tightest, candidates.by_ref().take(size as usize))).collect()
    };
    let lower = bounds("lowerBoundsMap", "lowerBoundsGroups", "arith.maxsi")?;
    let upper = bounds("upperBoundsMap", "upperBoundsGroups", "arith.minsi")?;
    let steps: Vec<_> = op.integers("steps")?.into_iter().map(|step| b.index(step)).collect();
    let types = b.types(&op.results);
    let reductions = op.integers("reductions")?.into_iter().zip(&types).map(|(kind, ty)| reduction(b, kind, ty));
    let (combiners, identities): (Vec<_>, Vec<_>) = reductions.collect::<Option<_>>()?;
    if steps.is_empty() {
        return b.refuse("has no loop, which `scf.parallel` cannot express");
    }

    let mut body = op.regions.pop()?.blocks.pop()?;
    b.terminate(&mut body, |values| {
        let mut reduce = b.op("scf.reduce", values);
        for (combiner, ty) in combiners.iter().zip(&types) {
            let combine = |pair: &[ValueId]| b.op("scf.reduce.return", &[b.op(combiner, pair).result(ty)]).done();
            reduce = reduce.region([b.block(&[ty.clone(), ty.clone()], combine)]);
        }
        reduce.done();
    });
    Some(b.grouped("scf.parallel", &[&lower, &upper, &steps, &identities]).region([body]).results(&types))
}

/// The operation that combines values of `ty` for the kind numbered `kind`, and its identity.
fn reduction(b: &Rewriter, kind: i64, ty: &Type) -> Option<(&'static str, ValueId)> {
    use AtomicKind::*;
    let Some(kind) = AtomicKind::from_number(kind, b.read(|module| module.release)) else {
        return b.refuse(format!("has the reduction kind {kind}, whose meaning depends on the MLIR release"));
    };
    let width = ty.element().bit_width().unwrap_or(0).clamp(1, 128);
    let int = |value| int_of(ty, value).filter(|_| ty.element().is_index() || *ty.element() == Type::integer(width));
    let (combiner, identity) = match kind {
        AddF => ("arith.addf", float_of(ty, 0.0)),
        MulF => ("arith.mulf", float_of(ty, 1.0)),
        MaximumF => ("arith.maximumf", float_of(ty, f64::NEG_INFINITY)),
        MinimumF => ("arith.minimumf", float_of(ty, f64::INFINITY)),
        MaxNumF => ("arith.maxnumf", float_of(ty, f64::NAN)),
        MinNumF => ("arith.minnumf", float_of(ty, f64::NAN)),
        AddI => ("arith.addi", int(0)),
        MulI => ("arith.muli", int(1)),
        AndI => ("arith.andi", int(-1)),
        OrI => ("arith.ori", int(0)),
        XorI => ("arith.xori", int(0)),
        MaxS => ("arith.maxsi", int(i128::MIN >> (128 - width))),
        MinS => ("arith.minsi", int(i128::MAX >> (128 - width))),
        MaxU => ("arith.maxui", int(0)),
        MinU => ("arith.minui", int(-1)),
        Assign => return b.refuse("reduces by `assign`, which has no identity to start from"),
    };
    let identity = identity.or_else(|| b.refuse(format!("cannot reduce {ty} with `{combiner}`")))?;
    Some((combiner, b.constant(identity, ty)))
}

/// The radix of each digit but the first, whose bound is only a hint.
fn radices(b: &Rewriter, op: &Operation, dynamic: &[ValueId], digits: usize) -> Option<Vec<ValueId>> {
    let mut dynamic = dynamic.iter().copied();
    let sizes = op.integers("static_basis").unwrap_or(vec![i64::MIN; dynamic.len()]);
    let basis = sizes.iter().map(|&size| if size == i64::MIN { dynamic.next() } else { Some(b.index(size)) });
    Some(basis.collect::<Option<Vec<_>>>()?.get((sizes.len() + 1).checked_sub(digits)?..)?.into())
}

fn delinearize(b: &Rewriter, op: &Operation) -> Rewritten {
    let (&(mut rest), dynamic) = op.operands.split_first()?;
    let mut digits = Vec::new();
    for &radix in radices(b, op, dynamic, op.results.len())?.iter().rev() {
        digits.push(modulo(b, rest, radix));
        rest = b.binary("arith.floordivsi", rest, radix);
    }
    Some(digits.into_iter().chain([rest]).rev().collect())
}

fn linearize(b: &Rewriter, op: &Operation) -> Rewritten {
    let [digits @ [first, others @ ..], dynamic] = op.operand_groups()?[..] else { return None };
    let step = |sum, (&digit, radix)| b.binary("arith.addi", b.binary("arith.muli", sum, radix), digit);
    Some(vec![others.iter().zip(radices(b, op, dynamic, digits.len())?).fold(*first, step)])
}
