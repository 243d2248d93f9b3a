//! A whole program: the root operation and the tables that its operations refer to.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::{
    Attribute, AttributeKind, Block, Elements, Location, Name, OpId, Operation, Position, Region, Type, ValueId,
};

/// An MLIR major version. Generic form prints some enums as numbers whose meaning depends on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Release(pub u32);

#[derive(Clone, Debug, Default)]
pub struct Module {
    /// Usually a `builtin.module`.
    pub root: Operation,
    /// The blobs of `dense_resource` attributes, each led by its four-byte alignment.
    pub resources: BTreeMap<Name, Arc<[u8]>>,
    /// The strings of `external_resources`, by owner and key. A crash reproducer keeps its pipeline here.
    pub external_resources: BTreeMap<(Name, Name), Attribute>,
    /// The release that printed the text, if known.
    pub release: Option<Release>,
    types: Vec<Type>,
    /// Where block arguments were declared.
    argument_locations: FxHashMap<ValueId, Location>,
    operation_count: u32,
}

impl Module {
    /// # Panics
    /// If `value` belongs to another module.
    pub fn type_of(&self, value: ValueId) -> &Type {
        &self.types[value.0 as usize]
    }

    pub fn set_type(&mut self, value: ValueId, ty: Type) {
        self.types[value.0 as usize] = ty;
    }

    pub fn new_value(&mut self, ty: Type) -> ValueId {
        self.types.push(ty);
        ValueId(self.types.len() as u32 - 1)
    }

    pub fn value_count(&self) -> usize {
        self.types.len()
    }

    /// An operation with a fresh id and nothing in it.
    pub fn new_operation(&mut self, name: impl Into<Name>) -> Operation {
        self.operation_count += 1;
        Operation { id: OpId(self.operation_count), name: name.into(), ..Operation::default() }
    }

    pub fn argument_location(&self, argument: ValueId) -> Option<&Location> {
        self.argument_locations.get(&argument)
    }

    pub fn set_argument_location(&mut self, argument: ValueId, location: Location) {
        self.argument_locations.insert(argument, location);
    }

    /// Replaces every position in every location.
    pub fn change_positions(&mut self, change: impl Fn(&Position) -> Position) {
        self.root.walk_mut(&mut |op| op.location = op.location.with_positions(&change));
        self.argument_locations.values_mut().for_each(|location| *location = location.with_positions(&change));
    }

    /// Searches the whole tree, so it suits reports and not loops.
    pub fn operation(&self, id: OpId) -> Option<&Operation> {
        self.root.descendants().find(|op| op.id == id)
    }

    /// The numbers of a dense, resource or sparse attribute; `None` if they were elided or are too many.
    pub fn elements(&self, attribute: &Attribute) -> Option<Elements> {
        const LARGEST_EXPANSION: usize = 1 << 30;
        match attribute.kind() {
            AttributeKind::Dense(elements) | AttributeKind::DenseArray(elements) => Some(elements.clone()),
            AttributeKind::DenseResource { key, ty } => Elements::new(ty.clone(), self.resources.get(key)?.get(4..)?),
            AttributeKind::Sparse { indices, values, ty } => {
                let (shape, size) = (ty.static_shape()?, Elements::element_size(ty)?);
                let mut bytes = vec![0; ty.element_count()?.checked_mul(size).filter(|&all| all <= LARGEST_EXPANSION)?];
                let stored: Vec<u8> = values.numbers().flatten().copied().collect();
                for (index, value) in indices.chunks(shape.len().max(1)).zip(stored.chunks(size).cycle()) {
                    let step = |flat: i64, (at, size): (&i64, &i64)| (0..*size).contains(at).then(|| flat * size + at);
                    let flat = index.iter().zip(&shape).try_fold(0, step)?;
                    bytes[flat as usize * size..][..size].copy_from_slice(value);
                }
                Elements::new(ty.clone(), &bytes)
            }
            _ => None,
        }
    }

    /// A copy of this module in which `replacement` may swap an operation for the root of another module.
    ///
    /// Only an operation that uses and defines no outer values, such as a function, can be swapped.
    pub fn spliced<'a>(&self, replacement: &impl Fn(&Operation) -> Option<&'a Module>) -> Module {
        let mut copy = Module { resources: self.resources.clone(), release: self.release, ..Module::default() };
        copy.root = copy.import(self, &self.root, &mut FxHashMap::default(), replacement);
        copy
    }

    fn import<'a>(
        &mut self,
        from: &Module,
        op: &Operation,
        values: &mut FxHashMap<ValueId, ValueId>,
        replacement: &dyn Fn(&Operation) -> Option<&'a Module>,
    ) -> Operation {
        if let Some(other) = replacement(op) {
            self.resources.extend(other.resources.clone());
            return self.import(other, &other.root, &mut FxHashMap::default(), &|_| None);
        }
        let mut copy = Operation {
            successors: op.successors.clone(),
            properties: op.properties.clone(),
            attributes: op.attributes.clone(),
            location: op.location.clone(),
            operands: op.operands.iter().map(|&value| self.import_value(from, value, values)).collect(),
            results: op.results.iter().map(|&value| self.import_value(from, value, values)).collect(),
            ..self.new_operation(op.name.clone())
        };
        for region in &op.regions {
            let blocks = region.blocks.iter().map(|block| Block {
                arguments: block.arguments.iter().map(|&value| self.import_value(from, value, values)).collect(),
                operations: block.operations.iter().map(|op| self.import(from, op, values, replacement)).collect(),
            });
            copy.regions.push(Region { blocks: blocks.collect() });
        }
        copy
    }

    fn import_value(&mut self, from: &Module, value: ValueId, values: &mut FxHashMap<ValueId, ValueId>) -> ValueId {
        *values.entry(value).or_insert_with(|| {
            let copy = self.new_value(from.type_of(value).clone());
            self.argument_locations.extend(from.argument_location(value).map(|location| (copy, location.clone())));
            copy
        })
    }
}
