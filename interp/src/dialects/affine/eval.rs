//! Evaluates affine expressions over mathematical integers, which must fit `index` at every step.

use num_integer::Integer;
use referee_ir::affine::{AffineExpr, AffineMap, AffineOperator};
use referee_ir::{Operation, ValueId};

use crate::decode::Decoder;
use crate::exec::{Instr, Slot};
use crate::fault::{OrMalformed, check_positive, well_formed};
use crate::scalar::{IntFn, IntOp, Kernel};
use crate::{Assumption, Result, Word};

/// `value`, if it was computed without overflow and fits a signed integer of `width` bits.
#[inline]
pub fn fitting(value: Option<i64>, width: u32) -> Result<i64> {
    value.filter(|&value| Word::index(value).signed(width) == value).ok_or_else(|| Assumption::AffineOverflow.into())
}

/// The value of `expr`, where `input` gives dimension `n` or, after the `dimensions`, a symbol.
pub fn evaluate(expr: &AffineExpr, dimensions: usize, width: u32, input: &impl Fn(usize) -> i64) -> Result<i64> {
    let (operator, left, right) = match expr {
        AffineExpr::Constant(value) => return Ok(*value),
        AffineExpr::Dimension(position) => return Ok(input(*position)),
        AffineExpr::Symbol(position) => return Ok(input(dimensions + position)),
        AffineExpr::Binary(operator, left, right) => (operator, left, right),
    };
    let (a, b) = (evaluate(left, dimensions, width, input)?, evaluate(right, dimensions, width, input)?);
    affine_step(*operator, a, b, width)
}

#[inline(always)]
pub fn affine_step(operator: AffineOperator, a: i64, b: i64, width: u32) -> Result<i64> {
    let divisor = || check_positive("the divisor in an affine expression", b);
    match operator {
        AffineOperator::Add => fitting(a.checked_add(b), width),
        AffineOperator::Mul => fitting(a.checked_mul(b), width),
        AffineOperator::Mod => Ok(a.rem_euclid(divisor()?)),
        AffineOperator::FloorDiv => Ok(a.div_euclid(divisor()?)),
        // MLIR treats `a ceildiv b` and `-(-a floordiv b)` as the same, so `-a` must fit as well.
        AffineOperator::CeilDiv => fitting(a.checked_neg(), width).and(Ok(Integer::div_ceil(&a, &divisor()?))),
    }
}

/// The affine map in the first of these attributes that `op` has.
pub fn map_attribute<'p>(op: &'p Operation, names: &[&str]) -> Result<&'p AffineMap> {
    names.iter().find_map(|name| op.attribute(name)?.as_affine_map()).or_malformed("an affine map")
}

/// Emits the evaluation of `map`, and returns where each result will be.
pub fn map(d: &mut Decoder, map: &AffineMap, operands: &[ValueId]) -> Result<Vec<Slot>> {
    well_formed(operands.len() == map.dimensions + map.symbols, "an operand for each dimension and symbol")?;
    let inputs = d.word_slots(operands)?;
    map.results.iter().map(|expr| emit(d, expr, inputs.split_at(map.dimensions))).collect()
}

fn emit(d: &mut Decoder, expr: &AffineExpr, inputs @ (dimensions, symbols): (&[Slot], &[Slot])) -> Result<Slot> {
    match expr {
        AffineExpr::Constant(value) => d.index_constant(*value),
        AffineExpr::Dimension(position) => dimensions.get(*position).copied().or_malformed("a declared dimension"),
        AffineExpr::Symbol(position) => symbols.get(*position).copied().or_malformed("a declared symbol"),
        AffineExpr::Binary(operator, left, right) => {
            let (a, b, out) = (emit(d, left, inputs)?, emit(d, right, inputs)?, d.temporary(1)?);
            d.push(Instr::Affine(d.scalar_operands(a, b, out), d.program.options.index_width, *operator));
            Ok(out)
        }
    }
}

/// The least or the greatest of `values`, as `pick` says.
pub fn extreme(d: &mut Decoder, values: &[Slot], pick: IntOp) -> Result<Slot> {
    let (&first, rest) = values.split_first().or_malformed("a map with a result")?;
    rest.iter().try_fold(first, |best, &next| {
        let out = d.temporary(1)?;
        d.apply(Kernel::int(IntFn::new(pick, 64)), &[best, next], out).map(|()| out)
    })
}
