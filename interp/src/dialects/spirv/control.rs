//! Modules, functions and structured control flow.

use referee_ir::Operation;

use crate::decode::Decoder;
use crate::dialects::cf::{self, UNDEFINED_CONDITION};
use crate::dialects::{func, scf};
use crate::table::{OpDef, declaration, op, yielding};
use crate::{Result, Undefined, Word, runtime};

#[rustfmt::skip]
pub static OPS: &[OpDef] = &[
    declaration("spirv.module", "Holds SPIR-V functions and globals."),
    declaration("spirv.func", "Defines or declares a function."),
    declaration("spirv.EntryPoint", "Names a function that the host may start."),
    declaration("spirv.ExecutionMode", "Says how an entry point runs, such as the size of its workgroup."),
    op("spirv.FunctionCall", "Runs a function and gives its result.", |d, op| func::call(d, op, &op.operands)),
    op("spirv.Return", "Ends the function and its variables.", func::ret),
    op("spirv.ReturnValue", "Ends the function and its variables, with a result.", func::ret),
    op("spirv.Branch", "Goes to a block.", cf::jump),
    op("spirv.BranchConditional", "Goes to the first block if the condition is true, else to the second.", cf::branch).undefined(UNDEFINED_CONDITION),
    op("spirv.Switch", "Goes to the block whose literal equals the operand, else to the default.", cf::switch).undefined(UNDEFINED_CONDITION),
    op("spirv.Unreachable", "Marks a point that no run reaches.", cf::unreachable).undefined("Always."),
    op("spirv.KHR.AssumeTrue", "Promises that a condition holds.", assume).undefined("If it does not."),
    op("spirv.CL.printf", "Prints as C's `printf` does, and gives zero.", printf),
    op("spirv.mlir.selection", "Runs blocks that branch apart and meet again.", scf::execute_region),
    op("spirv.mlir.loop", "Runs blocks that may branch back to their header.", scf::execute_region),
    yielding("spirv.mlir.merge", "Leaves a selection or a loop with its results."),
    op("spirv.SpecConstantOperation", "Gives the result of one operation on constants.", scf::execute_region),
    yielding("spirv.mlir.yield", "Gives the value of a `spirv.SpecConstantOperation`."),
];

fn assume(d: &mut Decoder, op: &Operation) -> Result<()> {
    cf::fail_unless(d, op, Undefined::Rule("an assumption does not hold").into())
}

fn printf(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (format, slots) = (d.word_operand(op, 0)?, d.trailing_indices(op, 1)?);
    let types: Vec<_> = op.operands[1..].iter().map(|&value| d.ty(value).clone()).collect();
    d.emit(move |machine, frame| {
        let format = machine.memory.c_string(frame.word(format).require("the format")?)?;
        runtime::printf::print(machine, &format, slots.iter().map(|&slot| frame.word(slot)).zip(&types))
    })?;
    crate::dialects::scalar_ops::uniform(d, op, Word::ZERO)
}
