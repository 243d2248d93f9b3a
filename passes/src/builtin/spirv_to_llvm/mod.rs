//! `--convert-spirv-to-llvm`. Each function becomes the work of one invocation.

mod arithmetic;
mod control;
mod data;
mod groups;
mod types;

use referee_ir::{Operation, Type, ValueId, VerifyError};
use rustc_hash::FxHashMap;

use super::attributes::int_of;
use super::rewrite::{Rewriter, Rewritten};
pub use arithmetic::{FLOAT_TESTS, INTEGER_TESTS};

pub fn run(b: &Rewriter, root: &mut Operation) -> Result<(), VerifyError> {
    if !root.is("builtin.module") {
        return Err(VerifyError::new(root, "is not a module, which this pass needs"));
    }
    let constants = root.descendants().filter(|op| op.is("spirv.Constant"));
    let constants = constants.filter_map(|op| Some((*op.results.first()?, op.integer("value")?))).collect();
    b.rewrite(root, &|b, op| rewrite(b, op, &constants))?;
    // These have no meaning outside a SPIR-V function or module, so they cannot be left.
    let is_structure = |op: &&Operation| {
        let is_tied = op.name.contains(".mlir.") || op.name.starts_with("spirv.Return") || op.is("spirv.FunctionCall");
        op.dialect() == "spirv"
            && (is_tied || !op.regions.is_empty() || !op.successors.is_empty() || op.symbol_name().is_some())
    };
    if let Some(op) = root.descendants().filter(is_structure).last() {
        return Err(VerifyError::new(op, "has no form in the llvm dialect, at this place and with these types"));
    }
    groups::declare_callees(b, root);
    Ok(())
}

fn rewrite(b: &Rewriter, op: &mut Operation, constants: &FxHashMap<ValueId, i64>) -> Rewritten {
    match &*op.name {
        "spirv.module" => return control::module(b, op),
        "spirv.func" => return control::function(b, op),
        "func.func" | "gpu.func" | "llvm.func" | "scf.execute_region" => {
            control::flatten(b, op.regions.first_mut()?);
            return None;
        }
        _ => {}
    }
    let name = op.name.strip_prefix("spirv.")?;
    let operands = op.operands.iter().map(|&value| Some(b.cast(value, &types::convert(&b.ty(value))?)));
    let (operands, results) = (operands.collect::<Option<Vec<_>>>()?, types::convert_all(&b.types(&op.results))?);
    let lowering = Lowering { b, op, name, operands: &operands, results: &results };
    let value = || lowering.arithmetic().or_else(|| lowering.value(constants)).map(|value| vec![value]);
    value().or_else(|| lowering.storage()).or_else(|| lowering.control()).or_else(|| lowering.group())
}

/// One operation, with its operands and result types as `llvm` has them.
struct Lowering<'a> {
    b: &'a Rewriter,
    op: &'a Operation,
    /// Without `spirv.`.
    name: &'a str,
    operands: &'a [ValueId],
    results: &'a [Type],
}

impl Lowering<'_> {
    fn int(&self, ty: &Type, value: i64) -> Option<ValueId> {
        Some(self.b.op("llvm.mlir.constant", &[]).with("value", int_of(ty, value.into())?).result(ty))
    }

    fn i32(&self, value: i64) -> Option<ValueId> {
        self.int(&Type::integer(32), value)
    }
}
