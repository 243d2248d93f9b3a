//! The `func` dialect. `llvm`'s calls are the same.

use referee_ir::{Operation, ValueId};

use crate::decode::Decoder;
use crate::exec::{Call, Callee, Instr};
use crate::fault::OrMalformed;
use crate::table::{OpDef, declaration, op};
use crate::{Result, Word, runtime};

#[rustfmt::skip]
pub static OPS: &[OpDef] = &[
    declaration("func.func", "Defines or declares a function."),
    op("func.return", "Ends the function with these results, and frees its stack allocations.", ret),
    op("func.call", "Runs a function and gives its results.", |d, op| call(d, op, &op.operands)),
    op("func.call_indirect", "Runs the function in its first operand.", |d, op| call(d, op, &op.operands)).undefined("If that operand is not a function."),
    op("func.constant", "Gives a function as a value.", |d, op| function_address(d, op, "value")),
];

pub fn ret(d: &mut Decoder, op: &Operation) -> Result<()> {
    d.push(Instr::Return(d.places(&op.operands)?.into()));
    Ok(())
}

/// Calls the symbol in the attribute `callee` or, with no such attribute, the first of `operands`.
pub fn call(d: &mut Decoder, op: &Operation, mut operands: &[ValueId]) -> Result<()> {
    let callee = match op.attribute("callee") {
        Some(_) => Callee::Direct(d.referenced(op, "callee")?),
        None => Callee::Indirect(d.word_slots(operands.split_off(..1).or_malformed("a callee")?)?[0]),
    };
    if let Callee::Direct(symbol) = callee
        && d.program.is_declared_only(symbol)
    {
        return runtime::call(d, op, d.program.symbols.get(symbol).name, operands);
    }
    let call = Call { callee, arguments: d.places(operands)?, results: d.define_all(&op.results)? };
    d.push(Instr::Call(Box::new(call)));
    Ok(())
}

pub fn function_address(d: &mut Decoder, op: &Operation, attribute: &str) -> Result<()> {
    let slot = d.constant(&[Word::new(d.program.function_address(d.referenced(op, attribute)?))])?;
    d.alias(op, 0, slot)
}
