//! Tells whether a symbol, with all that it uses, is the same IR in two programs.

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{AttributeKind, Module, Operation, SymbolId, SymbolTable, ValueId};

/// Hashes of each symbol's structure. Locations and value names do not count.
pub struct Fingerprints {
    own: Vec<u64>,
    references: Vec<Vec<SymbolId>>,
}

impl Fingerprints {
    pub fn new(module: &Module, symbols: &SymbolTable) -> Self {
        let own = symbols.iter().map(|(_, symbol)| module.fingerprint(symbol.op)).collect();
        Fingerprints { own, references: symbols.iter().map(|(id, _)| symbols.references(id)).collect() }
    }

    /// `symbol` and everything that it uses, directly or not.
    pub fn closure(&self, symbol: SymbolId) -> Vec<SymbolId> {
        let (mut found, mut seen) = (vec![symbol], FxHashSet::from_iter([symbol]));
        let mut next = 0;
        while let Some(user) = found.get(next) {
            found.extend(self.references[user.0 as usize].iter().filter(|&&used| seen.insert(used)));
            next += 1;
        }
        found
    }

    /// The hash of `symbol` and everything that it uses.
    pub fn of(&self, symbol: SymbolId) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.closure(symbol).iter().for_each(|id| self.own[id.0 as usize].hash(&mut hasher));
        hasher.finish()
    }
}

impl Module {
    /// A copy without the top-level symbols that the symbols called `name` neither are in nor use.
    pub fn only(&self, name: &str) -> Module {
        let symbols = SymbolTable::new(self);
        let fingerprints = Fingerprints::new(self, &symbols);
        let used =
            symbols.iter().filter(|(_, symbol)| symbol.name == name).flat_map(|(id, _)| fingerprints.closure(id));
        let kept: FxHashSet<_> = used
            .flat_map(|id| std::iter::successors(Some(id), |&id| symbols.get(id).parent))
            .map(|id| symbols.get(id).op.id)
            .collect();
        let mut copy = self.clone();
        for block in copy.root.regions.iter_mut().flat_map(|region| &mut region.blocks) {
            block
                .operations
                .retain(|op| kept.contains(&op.id) || !(op.symbol_name().is_some() || op.is("builtin.module")));
        }
        copy
    }

    /// A hash of the structure of `root`. Locations and value names do not count.
    pub fn fingerprint(&self, root: &Operation) -> u64 {
        let (mut hasher, mut numbers) = (DefaultHasher::new(), FxHashMap::default());
        let mut hash_values = |values: &[ValueId], hasher: &mut DefaultHasher| {
            values.len().hash(hasher);
            for &value in values {
                let fresh = numbers.len();
                let number = *numbers.entry(value).or_insert(fresh);
                (number, (number == fresh).then(|| self.type_of(value))).hash(hasher);
            }
        };
        for op in root.descendants() {
            (&op.name, &op.successors, &op.properties, &op.attributes, op.regions.len()).hash(&mut hasher);
            for (_, attribute) in op.all_attributes() {
                if let AttributeKind::DenseResource { key, .. } = attribute.kind() {
                    self.resources.get(key).hash(&mut hasher);
                }
            }
            hash_values(&op.operands, &mut hasher);
            hash_values(&op.results, &mut hasher);
            op.regions.iter().for_each(|region| region.blocks.len().hash(&mut hasher));
            for block in op.blocks() {
                block.operations.len().hash(&mut hasher);
                hash_values(&block.arguments, &mut hasher);
            }
        }
        hasher.finish()
    }
}
