//! Arithmetic on `!tosa.shape`.

use referee_ir::Operation;

use super::element::{Int, exact, require};
use super::elementwise::map;
use super::operands::{Input, axis, emit, list_of, size_along};
use crate::Result;
use crate::decode::Decoder;

pub fn dimension(d: &mut Decoder, op: &Operation) -> Result<()> {
    let axis = axis(op)?;
    emit(d, op, [Input::operand(d, op, 0)?], move |_, [input]| Ok(list_of(&[size_along(&input, axis)?])))
}

pub fn each<const N: usize>(d: &mut Decoder, op: &Operation, entry: fn([i128; N]) -> Result<i128>) -> Result<()> {
    map(d, op, N, exact([Int::I64; N], Int::I64, move |operands| Int::I64.fit(entry(operands)?)))
}

/// The quotient and the remainder.
pub fn divide([dividend, divisor]: [i128; 2]) -> Result<(i128, i128)> {
    require(dividend >= 0, "the dividend", dividend, "zero or more")?;
    require(divisor > 0, "the divisor", divisor, "positive").map(|()| (dividend / divisor, dividend % divisor))
}

pub fn power_of_two([exponent]: [i128; 1]) -> Result<i128> {
    require((0..63).contains(&exponent), "the exponent", exponent, "from 0 to 62").map(|()| 1 << exponent)
}

pub fn logarithm(size: i128, rounds_up: bool) -> Result<i128> {
    require(size > 0, "the operand", size, "positive")?;
    Ok(i128::from(size.ilog2()) + i128::from(rounds_up && size.count_ones() > 1))
}
