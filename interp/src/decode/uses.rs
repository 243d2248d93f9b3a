//! Where each value of a function is defined and last used.

use referee_ir::{OpId, Operation, ValueId};
use rustc_hash::FxHashMap;

struct Use<'p> {
    definition: Option<&'p Operation>,
    /// The stretch of code that defines it. A stretch runs each operation at most once, in the order of the text.
    stretch: u32,
    count: u32,
    /// The operation after which it is certainly dead.
    last: Option<OpId>,
}

#[derive(Default)]
pub(super) struct Uses<'p> {
    values: FxHashMap<ValueId, Use<'p>>,
    stretches: u32,
}

/// Whether each run of `op` runs each of its regions at most once.
fn runs_regions_once(op: &Operation) -> bool {
    matches!(
        &*op.name,
        "scf.if" | "scf.index_switch" | "affine.if" | "scf.execute_region" | "memref.alloca_scope" | "vector.mask"
    )
}

impl<'p> Uses<'p> {
    pub fn of(function: &'p Operation) -> Self {
        let mut uses = Uses::default();
        uses.visit_regions(function, 0);
        uses
    }

    fn visit_regions(&mut self, parent: &'p Operation, outer: u32) {
        for region in &parent.regions {
            for block in region.reverse_postorder().into_iter().map(|index| &region.blocks[index]) {
                self.stretches += 1;
                let stretch =
                    if region.blocks.len() == 1 && runs_regions_once(parent) { outer } else { self.stretches };
                self.define(&block.arguments, None, stretch);
                block.operations.iter().for_each(|op| self.visit(op, stretch));
            }
        }
    }

    fn define(&mut self, values: &[ValueId], definition: Option<&'p Operation>, stretch: u32) {
        self.values.extend(values.iter().map(|&value| (value, Use { definition, stretch, count: 0, last: None })));
    }

    fn visit(&mut self, op: &'p Operation, stretch: u32) {
        for operand in &op.operands {
            let Some(known) = self.values.get_mut(operand) else { continue };
            let is_repeated =
                op.operands.len() > 64 || op.operands.iter().filter(|other| *other == operand).count() > 1;
            known.count += 1;
            known.last = (known.stretch == stretch && !is_repeated).then_some(op.id);
        }
        self.visit_regions(op, stretch);
        self.define(&op.results, Some(op), stretch);
    }

    pub fn definition(&self, value: ValueId) -> Option<&'p Operation> {
        self.values.get(&value)?.definition
    }

    pub fn is_last(&self, value: ValueId, op: OpId) -> bool {
        self.values.get(&value).is_some_and(|known| known.last == Some(op))
    }

    pub fn count(&self, value: ValueId) -> u32 {
        self.values.get(&value).map_or(0, |known| known.count)
    }
}
