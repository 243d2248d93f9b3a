//! Where each value of a function is defined, and how often it is used.

use referee_ir::{Operation, ValueId};
use rustc_hash::FxHashMap;

#[derive(Default)]
struct Use<'p> {
    definition: Option<&'p Operation>,
    count: u32,
}

pub(super) struct Uses<'p> {
    values: FxHashMap<ValueId, Use<'p>>,
}

impl<'p> Uses<'p> {
    pub fn of(function: &'p Operation) -> Self {
        let mut values = FxHashMap::<ValueId, Use>::default();
        for op in function.descendants() {
            op.operands.iter().for_each(|&operand| values.entry(operand).or_default().count += 1);
            op.results.iter().for_each(|&result| values.entry(result).or_default().definition = Some(op));
        }
        Uses { values }
    }

    pub fn definition(&self, value: ValueId) -> Option<&'p Operation> {
        self.values.get(&value)?.definition
    }

    pub fn count(&self, value: ValueId) -> u32 {
        self.values.get(&value).map_or(0, |known| known.count)
    }
}
