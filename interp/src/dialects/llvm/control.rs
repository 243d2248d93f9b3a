//! Functions, calls and branches.

use referee_ir::Operation;

use crate::decode::Decoder;
use crate::dialects::cf::{self, UNDEFINED_CONDITION};
use crate::dialects::func;
use crate::fault::OrMalformed;
use crate::table::{OpDef, declaration, hint, op};
use crate::{Fault, Result};

#[rustfmt::skip]
pub static OPS: &[OpDef] = &[
    declaration("llvm.func", "Defines or declares a function."),
    op("llvm.return", "Ends the function with its result, and frees its stack allocations.", func::ret),
    op("llvm.call", "Runs a function and gives its result.", call),
    op("llvm.invoke", "Runs a function and goes to the normal block: nothing here throws.", invoke),
    op("llvm.br", "Goes to a block.", cf::jump),
    op("llvm.cond_br", "Goes to the first block if the condition is true, else to the second.", cf::branch).undefined(UNDEFINED_CONDITION),
    op("llvm.switch", "Goes to the block whose case equals the operand, else to the default.", cf::switch).undefined(UNDEFINED_CONDITION),
    op("llvm.unreachable", "Marks a point that no run reaches.", cf::unreachable).undefined("Always."),
    op("llvm.inline_asm", "Runs the PTX that lowerings write for barriers, copies, `stmatrix` and `mma.sp`, or one AVX blend or basic float operation.", super::assembly::inline_assembly),
    hint("llvm.blocktag", "Names a block."),
];

fn call(d: &mut Decoder, op: &Operation) -> Result<()> {
    if let Ok(callee) = d.referenced(op, "callee").map(|symbol| d.program.symbols.get(symbol).op)
        && (0..op.operands.len()).any(|index| callee.argument_attribute(index, "llvm.byval").is_some())
    {
        return Err(Fault::unsupported("an argument that is passed `byval`"));
    }
    func::call(d, op, op.operand_groups().and_then(|groups| groups.first().copied()).unwrap_or(&op.operands))
}

fn invoke(d: &mut Decoder, op: &Operation) -> Result<()> {
    let normal = op.operand_groups().and_then(|groups| groups.get(1).copied()).or_malformed("operand segment sizes")?;
    call(d, op)?;
    d.jump_to_successor(op, 0, normal)
}
