//! Finds the uses after which a tensor is dead, so that it can be changed in place.

use referee_ir::{Block, Module, OpId, Operation, Region, ValueId};
use rustc_hash::FxHashSet;

type Tensors = FxHashSet<ValueId>;

pub(super) struct LastUses<'p> {
    module: &'p Module,
    found: FxHashSet<(ValueId, OpId)>,
}

/// Whether each run of `op` runs at most one of its regions, once.
fn runs_one_region(op: &Operation) -> bool {
    matches!(
        &*op.name,
        "scf.if" | "scf.index_switch" | "affine.if" | "scf.execute_region" | "memref.alloca_scope" | "vector.mask"
    )
}

/// The values that `block` defines, at any depth.
fn definitions(block: &Block) -> impl Iterator<Item = &ValueId> {
    let ops = block.operations.iter().flat_map(Operation::descendants);
    let inner = ops.flat_map(|op| op.results.iter().chain(op.blocks().flat_map(|block| &block.arguments)));
    block.arguments.iter().chain(inner)
}

impl<'p> LastUses<'p> {
    pub fn of(module: &'p Module, function: &Operation) -> Self {
        let mut uses = LastUses { module, found: FxHashSet::default() };
        if function.descendants().any(|op| uses.tensors(op).next().is_some()) {
            function.regions.iter().for_each(|region| drop(uses.region(region, &Tensors::default())));
        }
        uses
    }

    pub fn contains(&self, value: ValueId, op: OpId) -> bool {
        self.found.contains(&(value, op))
    }

    fn tensors<'o>(&self, op: &'o Operation) -> impl Iterator<Item = ValueId> + use<'o, 'p> {
        let module = self.module;
        op.operands.iter().copied().filter(move |&value| module.type_of(value).as_tensor().is_some())
    }

    /// What is live before `block`, given what is live after it.
    fn before(&self, block: &Block, mut live: Tensors) -> Tensors {
        live.extend(block.operations.iter().flat_map(Operation::descendants).flat_map(|op| self.tensors(op)));
        definitions(block).for_each(|value| _ = live.remove(value));
        live
    }

    /// Marks the last uses in `region`, and returns what is live before it.
    fn region(&mut self, region: &Region, after: &Tensors) -> Tensors {
        let mut before = vec![Tensors::default(); region.blocks.len()];
        let after_block = |block: &Block, before: &[Tensors]| match block.terminator() {
            Some(jump) if !jump.successors.is_empty() => {
                jump.successors.iter().filter_map(|&next| before.get(next)).flatten().copied().collect()
            }
            _ => after.clone(),
        };
        let (order, mut has_grown) = (region.reverse_postorder(), true);
        while std::mem::take(&mut has_grown) {
            for &index in order.iter().rev() {
                let block = &region.blocks[index];
                let live = self.before(block, after_block(block, &before));
                has_grown |= live.len() > before[index].len();
                before[index] = live;
            }
        }
        for block in &region.blocks {
            let mut live = after_block(block, &before);
            block.operations.iter().rev().for_each(|op| self.operation(op, &mut live));
        }
        before.into_iter().next().unwrap_or_else(|| after.clone())
    }

    /// Marks the last uses in `op`, and turns what is `live` after it into what is live before.
    fn operation(&mut self, op: &Operation, live: &mut Tensors) {
        op.results.iter().for_each(|result| _ = live.remove(result));
        if !op.regions.is_empty() {
            let mut after = live.clone();
            if !runs_one_region(op) {
                // What a region takes from outside, it may need again.
                after.extend(op.blocks().flat_map(|block| self.before(block, Tensors::default())));
            }
            for region in &op.regions {
                live.extend(self.region(region, &after));
            }
        }
        for tensor in self.tensors(op) {
            // An operand that repeats is fetched twice, so neither fetch may take it.
            if live.insert(tensor) {
                self.found.insert((tensor, op.id));
            } else {
                self.found.remove(&(tensor, op.id));
            }
        }
    }
}
