//! Values that cross an edge: calls, returns, branches, and the regions of loops and conditionals.

use super::{Check, Verifier, require};
use crate::dialects::versions::AtomicKind;
use crate::{Block, Operation, Region, Type, ValueId};

fn only_block(op: &Operation, region: usize) -> Check<&Block> {
    match op.regions.get(region).map(|region| &region.blocks[..]) {
        Some([block]) => Ok(block),
        _ => Err(format!("needs one block in region {region}")),
    }
}

impl Verifier<'_> {
    pub(super) fn control(&self, op: &Operation, region: &Region, parent: &Operation) -> Check {
        match &*op.name {
            "func.func" | "gpu.func" | "llvm.func" | "spirv.func" => self.function(op),
            "func.call" | "spirv.FunctionCall" | "llvm.call" => self.call(op),
            "func.constant" => self.referenced(op, "value").map(drop),
            "func.return" if !parent.is("func.func") => Err("must stand directly in a `func.func`".into()),
            "func.return" | "gpu.return" | "llvm.return" | "spirv.Return" | "spirv.ReturnValue" => {
                let signature = parent.signature().filter(|_| parent.dialect() == op.dialect());
                signature.map_or(Ok(()), |ty| self.matching("returns", &op.operands, "its function gives", &ty.results))
            }
            "cf.br" | "llvm.br" | "spirv.Branch" => self.branch(op, &[&op.operands], region),
            "cf.cond_br" | "llvm.cond_br" | "spirv.BranchConditional" => {
                let groups = op.operand_groups().filter(|groups| groups.len() == 3);
                let groups = groups.ok_or("needs `operandSegmentSizes` that split its operands in three")?;
                self.condition(groups[0].first()).and_then(|()| self.branch(op, &groups[1..], region))
            }
            "builtin.unrealized_conversion_cast" => require(!op.results.is_empty(), "needs a result"),
            "cf.assert" => self.condition(op.operands.first()),
            "scf.for" => {
                let (bounds, initial) = op.operands.split_at_checked(3).ok_or("needs two bounds and a step")?;
                let counter = self.ty(bounds[0]);
                self.matching("counts with", bounds, "needs", &[counter.clone(), counter.clone(), counter.clone()])?;
                self.counted_loop(op, counter, initial)
            }
            "affine.for" => {
                let first = op.operands.len().checked_sub(op.results.len());
                self.counted_loop(op, &Type::index(), &op.operands[first.ok_or("has more results than operands")?..])
            }
            "scf.if" | "affine.if" => {
                if op.is("scf.if") {
                    self.condition(op.operands.first())?;
                }
                require(op.regions.len() == 2, "needs two regions")?;
                only_block(op, 0)?;
                require(op.results.is_empty() || !op.regions[1].blocks.is_empty(), "has results, so it needs an else")
            }
            "scf.while" => {
                let [before, after] =
                    [only_block(op, 0)?, only_block(op, 1)?].map(|block| self.types(&block.arguments));
                self.matching("starts from", &op.operands, "its first region takes", &before)?;
                self.matching("gives", &op.results, "its second region takes", &after)
            }
            "scf.condition" => {
                self.condition(op.operands.first())?;
                self.matching("forwards", &op.operands[1..], "its loop gives", &self.types(&parent.results))
            }
            "scf.yield" if parent.is("scf.while") => {
                self.matching("yields", &op.operands, "its loop carries", &self.types(&parent.operands))
            }
            // Until MLIR 18 the results of `scf.parallel` came from `scf.reduce`, before an empty yield.
            "scf.yield" | "affine.yield" if parent.dialect() == op.dialect() && !parent.is("scf.parallel") => {
                self.matching("yields", &op.operands, "its parent gives", &self.types(&parent.results))
            }
            "affine.parallel" => self.reductions(op),
            _ => Ok(()),
        }
    }

    fn function(&self, op: &Operation) -> Check {
        require(op.symbol_name().is_some(), "needs a `sym_name`")?;
        require(op.attribute("function_type").is_some(), "needs a `function_type`")?;
        let (Some(signature), Some(entry)) = (op.signature(), op.body()) else { return Ok(()) };
        // A kernel's buffers follow its parameters.
        let count = if op.is("gpu.func") { signature.inputs.len() } else { usize::MAX };
        let parameters = &entry.arguments[..count.min(entry.arguments.len())];
        self.matching("has a body that takes", parameters, "its signature takes", &signature.inputs)
    }

    /// What the attribute `name` refers to, if it is a plain symbol.
    pub(super) fn referenced(&self, op: &Operation, name: &str) -> Check<Option<&Operation>> {
        let Some([name]) = op.attribute(name).and_then(|symbol| symbol.as_symbol_ref()) else { return Ok(None) };
        self.symbol(name).map(Some).ok_or_else(|| format!("refers to @{name}, which its module does not define"))
    }

    fn call(&self, op: &Operation) -> Check {
        let Some(callee) = self.referenced(op, "callee")? else {
            return require(op.is("llvm.call"), "needs a `callee`");
        };
        // An `llvm.call` may be variadic, and carry operand bundles.
        if op.is("llvm.call") {
            return Ok(());
        }
        let signature = callee.signature().ok_or("calls something that is not a function")?;
        self.matching("passes", &op.operands, "the callee takes", &signature.inputs)?;
        self.matching("expects", &op.results, "the callee gives", &signature.results)
    }

    fn branch(&self, op: &Operation, passed: &[&[ValueId]], region: &Region) -> Check {
        require(op.successors.len() == passed.len(), "has the wrong number of successors")?;
        op.successors.iter().zip(passed).try_for_each(|(&block, values)| {
            self.matching("passes", values, "the block takes", &self.types(&region.blocks[block].arguments))
        })
    }

    fn counted_loop(&self, op: &Operation, counter: &Type, initial: &[ValueId]) -> Check {
        let carried = self.types(&op.results);
        self.matching("starts from", initial, "it gives", &carried)?;
        let arguments = [std::slice::from_ref(counter), &carried].concat();
        self.matching("has a body that takes", &only_block(op, 0)?.arguments, "it passes", &arguments)
    }

    fn reductions(&self, op: &Operation) -> Check {
        only_block(op, 0)?;
        let kinds = op.integers("reductions").unwrap_or_default();
        require(kinds.len() == op.results.len(), "needs one reduction for each result")?;
        for (&number, &result) in kinds.iter().zip(&op.results) {
            let (kind, ty) = (AtomicKind::from_number(number, self.module.release), self.ty(result));
            let is_number = ty.as_memref().is_none() && ty.element().bit_width().is_some();
            if !is_number && kind.is_some_and(|kind| kind != AtomicKind::Assign) {
                return Err(format!("cannot reduce values of type {ty}: this reduction needs numbers"));
            }
        }
        Ok(())
    }
}
