//! Modules, functions and control flow.

use std::mem::take;

use referee_ir::{Attribute, Block, Operation, Region, Type, ValueId};

use super::{Lowering, data, types};
use crate::builtin::attributes::{array, of_type, unit};
use crate::builtin::rewrite::{Draft, Rewriter, Rewritten};

pub fn module(b: &Rewriter, op: &mut Operation) -> Rewritten {
    let module = b.op("builtin.module", &[]).with("sym_name", op.attribute("sym_name").cloned());
    Some(module.region([op.regions.pop()?.blocks.pop().unwrap_or_default()]).results(&[]))
}

pub fn function(b: &Rewriter, op: &mut Operation) -> Rewritten {
    let signature = op.signature().filter(|signature| signature.results.len() <= 1)?;
    let (inputs, results) = (types::convert_all(&signature.inputs)?, types::convert_all(&signature.results)?);
    let mut body = op.regions.pop()?;
    if let Some(entry) = body.blocks.first_mut() {
        *entry = b.retyped(take(entry), &inputs);
    }
    flatten(b, &mut body);
    let hint = |word| op.keywords("function_control").any(|found| found == word).then(unit);
    let function = b.op("llvm.func", &[]).with("sym_name", op.attribute("sym_name").cloned());
    let function = function.with("function_type", of_type(types::function(&inputs, &results)));
    let function = function.with("always_inline", hint("Inline")).with("no_inline", hint("DontInline"));
    Some(function.region(body.blocks).results(&[]))
}

fn is_structured(op: &Operation) -> bool {
    matches!(&*op.name, "spirv.mlir.selection" | "spirv.mlir.loop")
}

/// Moves the blocks of each selection and loop into `region` itself, and gives them `llvm` arguments.
pub fn flatten(b: &Rewriter, region: &mut Region) {
    let mut blocks = Vec::new();
    inline(b, take(&mut region.blocks), None, &mut blocks);
    let branches = blocks.iter().filter_map(Block::terminator).filter(|op| op.dialect() == "llvm");
    let targets: std::collections::BTreeSet<usize> = branches.flat_map(|op| op.successors.clone()).collect();
    for target in targets {
        if let Some(types) = types::convert_all(&b.types(&blocks[target].arguments)) {
            blocks[target] = b.retyped(take(&mut blocks[target]), &types);
        }
    }
    region.blocks = blocks;
}

/// Adds the blocks of one region to `flat`. Where it merges, it goes on to the block `exit`.
fn inline(b: &Rewriter, blocks: Vec<Block>, exit: Option<usize>, flat: &mut Vec<Block>) {
    let first = flat.len();
    flat.resize_with(first + blocks.len(), Block::default);
    for (mut current, block) in (first..).zip(blocks) {
        flat[current].arguments = block.arguments;
        for mut op in block.operations {
            op.successors.iter_mut().for_each(|successor| *successor += first);
            match exit {
                _ if is_structured(&op) && op.body().is_none() && op.results.is_empty() => {}
                _ if is_structured(&op) && op.body().is_some() => {
                    let after = flat.len();
                    flat.push(Block { arguments: op.results.to_vec(), operations: Vec::new() });
                    b.append(&mut flat[current], || b.op("llvm.br", &[]).branch(&[after + 1]));
                    inline(b, op.regions.swap_remove(0).blocks, Some(after), flat);
                    current = after;
                }
                Some(exit) if op.is("spirv.mlir.merge") => b.append(&mut flat[current], || {
                    let convert =
                        |&value: &ValueId| types::convert(&b.ty(value)).map_or(value, |ty| b.cast(value, &ty));
                    b.op("llvm.br", &op.operands.iter().map(convert).collect::<Vec<_>>()).branch(&[exit]);
                }),
                _ => flat[current].operations.push(op),
            }
        }
    }
}

impl Lowering<'_> {
    pub fn control(&self) -> Rewritten {
        let (b, op) = (self.b, self.op);
        let branch = |name| {
            b.op(name, self.operands).with(
                "operandSegmentSizes",
                op.integers("operandSegmentSizes")
                    .or_else(|| op.integers("operand_segment_sizes"))
                    .and_then(|sizes| array(32, sizes)),
            )
        };
        match self.name {
            "Return" | "ReturnValue" => b.op("llvm.return", self.operands).done(),
            "Unreachable" => b.op("llvm.unreachable", &[]).done(),
            "Branch" => branch("llvm.br").branch(&op.successors),
            "BranchConditional" => branch("llvm.cond_br").branch(&op.successors),
            "Switch" => {
                let selector = b.ty(*self.operands.first()?);
                let cases = |literals: &Attribute| {
                    data::signless(literals, &Type::vector(&literals.ty()?.static_shape()?, selector))
                };
                let switch = branch("llvm.switch").with("case_values", op.attribute("literals").and_then(cases));
                switch
                    .with("case_operand_segments", op.attribute("case_operand_segments").cloned())
                    .branch(&op.successors);
            }
            "FunctionCall" => {
                return Some(self.call(op.attribute("callee")?.clone(), self.operands).results(self.results));
            }
            "Kill" => return b.refuse("ends a fragment, which the llvm dialect cannot say"),
            // How a function is launched is for its caller to know.
            "EntryPoint" | "ExecutionMode" | "ExecutionModeId" => {}
            _ => return None,
        }
        Some(Vec::new())
    }

    pub fn call(&self, callee: Attribute, arguments: &[ValueId]) -> Draft<'_> {
        self.b.grouped("llvm.call", &[arguments, &[]]).with("callee", callee).with("op_bundle_sizes", array(32, []))
    }
}
