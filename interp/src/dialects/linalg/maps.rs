//! The indexing maps of structured operations that do not state them.

use referee_ir::Operation;
use referee_ir::affine::{AffineExpr, AffineMap, AffineOperator};

use crate::Result;
use crate::decode::Decoder;
use crate::fault::OrMalformed;

/// A capital in a formula, and the loops over the output and over the window whose sum it is.
const WINDOWS: [(char, char, char); 3] = [('D', 'd', 'z'), ('H', 'h', 'y'), ('W', 'w', 'x')];

fn projection(dimensions: usize, axes: impl IntoIterator<Item = usize>) -> AffineMap {
    AffineMap { dimensions, symbols: 0, results: axes.into_iter().map(AffineExpr::Dimension).collect() }
}

/// The maps in the attribute `indexing_maps`.
pub fn stated(op: &Operation) -> Result<Vec<AffineMap>> {
    let maps = op.attribute("indexing_maps").and_then(|maps| maps.as_array());
    maps.and_then(|maps| maps.iter().map(|map| map.as_affine_map().cloned()).collect()).or_malformed("indexing maps")
}

/// The maps that `op` states, else those of a formula such as `mnk: mk kn mn`.
///
/// It names the loops, outermost first, then the indices of each operand; `-` is an operand without any.
/// `D`, `H` and `W` are `d`, `h` and `w` times a stride, plus `z`, `y` and `x` times a dilation.
pub fn from_formula(op: &Operation, formula: &str) -> Result<Vec<AffineMap>> {
    if let Ok(maps) = stated(op) {
        return Ok(maps);
    }
    let (loops, operands) = formula.split_once(": ").or_malformed("a formula")?;
    let variable = |name: char| loops.find(name).map(AffineExpr::Dimension);
    let scaled = |name: char, factors: &str, position: usize| {
        let factor = match op.integers(factors).as_deref() {
            None => 1,
            Some(&[all]) => all,
            Some(factors) => *factors.get(position)?,
        };
        Some(AffineExpr::binary(AffineOperator::Mul, variable(name)?, AffineExpr::Constant(factor)))
    };
    let index = |name: char| {
        let windows = WINDOWS.iter().filter(|(capital, ..)| operands.contains(*capital));
        let Some((position, &(_, output, window))) = windows.enumerate().find(|(_, it)| it.0 == name) else {
            return variable(name);
        };
        let (start, within) = (scaled(output, "strides", position)?, scaled(window, "dilations", position)?);
        Some(AffineExpr::binary(AffineOperator::Add, start, within))
    };
    let map = |names: &str| {
        let results = names.trim_matches('-').chars().map(index).collect::<Option<_>>()?;
        Some(AffineMap { dimensions: loops.len(), symbols: 0, results })
    };
    operands.split(' ').map(map).collect::<Option<_>>().or_malformed("a stride and a dilation for each window")
}

/// The rank of the last operand, which is an output.
fn output_rank(d: &Decoder, op: &Operation) -> Result<usize> {
    d.rank(*op.operands.last().or_malformed("an output")?)
}

/// Each operand is indexed as the output is, unless it has no dimensions.
pub fn pointwise(d: &Decoder, op: &Operation) -> Result<Vec<AffineMap>> {
    let rank = output_rank(d, op)?;
    let is_array = |value| d.ty(value).as_vector().is_none() && d.rank(value).is_ok_and(|rank| rank > 0);
    let map = |&value| projection(rank, 0..if is_array(value) { rank } else { 0 });
    Ok(stated(op).unwrap_or_else(|_| op.operands.iter().map(map).collect()))
}

/// All loops but those in the attribute `dimensions`.
fn remaining(op: &Operation, rank: usize) -> Result<AffineMap> {
    let dropped = op.integers("dimensions").or_malformed("dimensions")?;
    Ok(projection(rank, (0..rank).filter(|&axis| !dropped.contains(&(axis as i64)))))
}

pub fn reduce(d: &Decoder, op: &Operation) -> Result<Vec<AffineMap>> {
    let (rank, count) = (d.rank(d.operand_value(op, 0)?)?, op.operands.len() / 2);
    Ok([vec![AffineMap::identity(rank); count], vec![remaining(op, rank)?; count]].concat())
}

pub fn broadcast(d: &Decoder, op: &Operation) -> Result<Vec<AffineMap>> {
    let rank = output_rank(d, op)?;
    Ok(vec![remaining(op, rank)?, AffineMap::identity(rank)])
}

pub fn transpose(d: &Decoder, op: &Operation) -> Result<Vec<AffineMap>> {
    let (rank, order) = (output_rank(d, op)?, op.integers("permutation").unwrap_or_default());
    let inverse = (0..rank as i64).map(|axis| order.iter().position(|&source| source == axis));
    let inverse = inverse.collect::<Option<Vec<_>>>().filter(|_| order.len() == rank).or_malformed("a permutation")?;
    Ok(vec![projection(rank, inverse), AffineMap::identity(rank)])
}
