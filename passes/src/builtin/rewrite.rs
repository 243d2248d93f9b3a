//! The layer that every lowering stands on.
//!
//! A rule looks at one operation, emits what stands in for it, and returns the values that replace its
//! results. `None` leaves the operation as it was, so a rule takes an operation apart only once it is sure.
//! Where a type changes, a cast joins old code and new; casts that cancel are removed at the end.

use std::cell::{Cell, RefCell};
use std::iter::successors;

use referee_ir::{Attribute, Block, Location, Module, Operation, Region, Type, ValueId, VerifyError};
use rustc_hash::{FxHashMap, FxHashSet};

use super::attributes;

/// What a rule returns.
pub type Rewritten = Option<Vec<ValueId>>;

/// Its methods take `&self`, so that calls nest as the expressions that they build do.
pub struct Rewriter {
    module: RefCell<Module>,
    /// The block being built.
    emitted: RefCell<Vec<Operation>>,
    /// New operations point at the one that they replace.
    location: RefCell<Location>,
    replacements: RefCell<FxHashMap<ValueId, ValueId>>,
    /// The source of each cast made here, by its result.
    casts: RefCell<FxHashMap<ValueId, ValueId>>,
    refusal: Cell<Option<String>>,
}

impl Rewriter {
    /// For operations that have been taken out of `module`.
    pub fn new(module: Module) -> Self {
        Rewriter {
            module: RefCell::new(module),
            emitted: RefCell::default(),
            location: RefCell::default(),
            replacements: RefCell::default(),
            casts: RefCell::default(),
            refusal: Cell::default(),
        }
    }

    /// Applies `rule` to everything inside `root`, inner operations first.
    pub fn rewrite(
        &self,
        root: &mut Operation,
        rule: &dyn Fn(&Self, &mut Operation) -> Rewritten,
    ) -> Result<(), VerifyError> {
        for block in root.regions.iter_mut().flat_map(|region| &mut region.blocks) {
            for mut op in std::mem::take(&mut block.operations) {
                self.rewrite(&mut op, rule)?;
                self.location.replace(op.location.clone());
                match (rule(self, &mut op), self.refusal.take()) {
                    (_, Some(reason)) => return Err(VerifyError::new(&op, reason)),
                    (Some(values), None) if values.len() != op.results.len() => {
                        return Err(VerifyError::new(&op, "has the wrong number of results"));
                    }
                    (Some(values), None) => self.replace(&op.results, &values),
                    (None, None) => drop(self.emitted.replace(vec![op])),
                }
                block.operations.append(&mut self.emitted.borrow_mut());
            }
        }
        Ok(())
    }

    /// Points each use in `root` at its replacement, and removes the casts that are no longer needed.
    /// Gives back the module, with that root.
    pub fn finish(self, mut root: Operation) -> Module {
        let (replacements, casts) = (self.replacements.borrow(), self.casts.borrow());
        // In a block that is never reached, values may define each other in a circle.
        let longest = replacements.len() + casts.len() + 1;
        let latest = |value| successors(Some(value), |old| replacements.get(old).copied()).take(longest).last();
        let source = |cast: &ValueId| latest(*casts.get(cast)?);
        let mut used = FxHashSet::default();
        root.walk_mut(&mut |op| {
            let is_cast = op.results.first().is_some_and(|result| casts.contains_key(result));
            for operand in &mut op.operands {
                let chain = successors(latest(*operand), source).take(longest);
                *operand = chain.filter(|&value| self.ty(value) == self.ty(*operand)).last().unwrap_or(*operand);
                if !is_cast {
                    used.extend(
                        successors(Some(*operand), source).take(longest).filter(|value| casts.contains_key(value)),
                    );
                }
            }
        });
        let is_dead = |result: &ValueId| casts.contains_key(result) && !used.contains(result);
        root.walk_mut(&mut |op| {
            for block in op.regions.iter_mut().flat_map(|region| &mut region.blocks) {
                block.operations.retain(|op| !op.results.first().is_some_and(is_dead));
            }
        });
        let mut module = self.module.take();
        module.root = root;
        module
    }

    /// Makes the pass fail at the current operation. `reason` reads on from the operation's name.
    pub fn refuse<T>(&self, reason: impl Into<String>) -> Option<T> {
        self.refusal.set(Some(reason.into()));
        None
    }

    pub fn read<T>(&self, look: impl FnOnce(&Module) -> T) -> T {
        look(&self.module.borrow())
    }

    pub fn ty(&self, value: ValueId) -> Type {
        self.module.borrow().type_of(value).clone()
    }

    pub fn types(&self, values: &[ValueId]) -> Vec<Type> {
        values.iter().map(|&value| self.ty(value)).collect()
    }

    pub fn new_values(&self, types: &[Type]) -> Vec<ValueId> {
        types.iter().map(|ty| self.module.borrow_mut().new_value(ty.clone())).collect()
    }

    /// Uses of `old` will become uses of `new`, cast back if its type differs.
    pub fn replace(&self, old: &[ValueId], new: &[ValueId]) {
        for (&old, &new) in old.iter().zip(new).filter(|(old, new)| old != new) {
            let new = self.cast(new, &self.ty(old));
            self.replacements.borrow_mut().insert(old, new);
        }
    }

    pub fn cast(&self, value: ValueId, ty: &Type) -> ValueId {
        if self.ty(value) == *ty {
            return value;
        }
        let is_numeric = self.ty(value).element().is_index() != ty.element().is_index();
        let name = if is_numeric { "arith.index_cast" } else { "builtin.unrealized_conversion_cast" };
        let cast = self.op(name, &[value]).result(ty);
        self.casts.borrow_mut().insert(cast, value);
        cast
    }

    /// Starts an operation.
    pub fn op(&self, name: &str, operands: &[ValueId]) -> Draft<'_> {
        let mut op = self.module.borrow_mut().new_operation(name);
        (op.operands, op.location) = (operands.into(), self.location.borrow().clone());
        Draft { rewriter: self, op }
    }

    /// Starts an operation whose operands come in groups.
    pub fn grouped(&self, name: &str, groups: &[&[ValueId]]) -> Draft<'_> {
        let sizes = attributes::array(32, groups.iter().map(|group| group.len() as i64));
        self.op(name, &groups.concat()).with("operandSegmentSizes", sizes)
    }

    /// An operation whose result has the type of its operands.
    pub fn binary(&self, name: &str, left: ValueId, right: ValueId) -> ValueId {
        self.op(name, &[left, right]).result(&self.ty(left))
    }

    /// Puts an existing operation here.
    pub fn emit(&self, op: Operation) {
        self.emitted.borrow_mut().push(op);
    }

    /// What `build` emits goes to the end of `block`.
    pub fn append<T>(&self, block: &mut Block, build: impl FnOnce() -> T) -> T {
        let outer = self.emitted.replace(std::mem::take(&mut block.operations));
        let value = build();
        block.operations = self.emitted.replace(outer);
        value
    }

    /// A new block with arguments of `types`, holding what `build` emits.
    pub fn block(&self, types: &[Type], build: impl FnOnce(&[ValueId])) -> Block {
        let arguments = self.new_values(types);
        let mut block = Block { arguments: arguments.clone(), operations: Vec::new() };
        self.append(&mut block, || build(&arguments));
        block
    }

    /// The operations of `block` under new arguments of `types`, which stand in for the old ones.
    pub fn retyped(&self, block: Block, types: &[Type]) -> Block {
        self.block(types, |arguments| {
            self.replace(&block.arguments, arguments);
            block.operations.into_iter().for_each(|op| self.emit(op));
        })
    }

    /// Swaps the terminator of `block` for what `build` makes of its operands.
    pub fn terminate(&self, block: &mut Block, build: impl FnOnce(&[ValueId])) {
        let operands = block.operations.pop().map(|terminator| terminator.operands).unwrap_or_default();
        self.append(block, || build(&operands));
    }
}

/// An operation that is emitted once it is given its results.
#[must_use]
pub struct Draft<'r> {
    rewriter: &'r Rewriter,
    op: Operation,
}

impl Draft<'_> {
    /// Sets a property, unless `value` is `None`.
    pub fn with(mut self, name: &str, value: impl Into<Option<Attribute>>) -> Self {
        if let Some(value) = value.into() {
            self.op.properties.insert(name, value);
        }
        self
    }

    pub fn region(mut self, blocks: impl IntoIterator<Item = Block>) -> Self {
        self.op.regions.push(Region { blocks: blocks.into_iter().collect() });
        self
    }

    pub fn results(mut self, types: &[Type]) -> Vec<ValueId> {
        let results = self.rewriter.new_values(types);
        self.op.results = results[..].into();
        self.rewriter.emit(self.op);
        results
    }

    pub fn result(self, ty: &Type) -> ValueId {
        self.results(std::slice::from_ref(ty))[0]
    }

    /// With no results.
    pub fn done(self) {
        self.results(&[]);
    }

    /// As a terminator that branches to `blocks`.
    pub fn branch(mut self, blocks: &[usize]) {
        self.op.successors = blocks.into();
        self.done();
    }
}
