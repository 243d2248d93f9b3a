//! Resolves the names of values and blocks, which may be used before they are defined.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Parser, Result};
use crate::{Region, Type, ValueId};

/// `%name#index`, and where it stands.
#[derive(Clone, Copy)]
pub(crate) struct ValueUse<'t> {
    pub name: &'t str,
    pub index: usize,
    pub start: usize,
}

struct Binding {
    values: SmallVec<[ValueId; 2]>,
    region_depth: usize,
}

struct Label {
    first_mention: usize,
    block: Option<usize>,
}

#[derive(Default)]
struct RegionScope<'t> {
    /// The names that this region defined, each with the outer binding that it hides.
    defined: Vec<(&'t str, Option<Binding>)>,
    label_numbers: FxHashMap<&'t str, usize>,
    labels: Vec<Label>,
}

#[derive(Default)]
pub(super) struct Scopes<'t> {
    values: FxHashMap<&'t str, Binding>,
    /// Values used and not yet defined, with the offset of the first use.
    forward: FxHashMap<(&'t str, usize), (ValueId, usize)>,
    current: RegionScope<'t>,
    outer: Vec<RegionScope<'t>>,
}

impl<'t> Parser<'t> {
    pub(crate) fn value_use(&mut self) -> Result<ValueUse<'t>> {
        let (start, name) = (self.at, self.sigil_name(b'%')?);
        let has_index = matches!(self.rest(), [b'#', b'0'..=b'9', ..]) && self.eat("#");
        Ok(ValueUse { name, index: if has_index { self.size()? as usize } else { 0 }, start })
    }

    pub(crate) fn resolve(&mut self, used: ValueUse<'t>, ty: &Type) -> Result<ValueId> {
        let ValueUse { name, index, start } = used;
        let value = match self.scopes.values.get(name).map(|binding| binding.values.get(index)) {
            Some(Some(&value)) => value,
            Some(None) => return self.fail_at(start, format!("`%{name}` has no result number {index}")),
            None => {
                self.scopes.forward.entry((name, index)).or_insert_with(|| (self.module.new_value(ty.clone()), start)).0
            }
        };
        self.require_type(value, ty, name, start).map(|()| value)
    }

    fn defined(&self, used: ValueUse<'t>) -> Option<ValueId> {
        self.scopes.values.get(used.name)?.values.get(used.index).copied()
    }

    pub(crate) fn type_of_defined(&self, used: ValueUse<'t>) -> Option<Type> {
        self.defined(used).map(|value| self.module.type_of(value).clone())
    }

    pub(crate) fn spirv_constant(&self, used: ValueUse<'t>) -> Option<i64> {
        self.spirv_constants.get(&self.defined(used)?).copied()
    }

    fn require_type(&mut self, value: ValueId, ty: &Type, name: &str, start: usize) -> Result<()> {
        match self.module.type_of(value) {
            known if known == ty => Ok(()),
            known => self.fail_at(start, format!("`%{name}` has type {ty} here but {known} elsewhere")),
        }
    }

    /// Binds `%name` to new values of the given types.
    pub(crate) fn define(&mut self, name: &'t str, start: usize, types: &[Type]) -> Result<SmallVec<[ValueId; 2]>> {
        let mut values = SmallVec::new();
        for (index, ty) in types.iter().enumerate() {
            let used = if self.scopes.forward.is_empty() { None } else { self.scopes.forward.remove(&(name, index)) };
            values.push(match used {
                Some((value, _)) => self.require_type(value, ty, name, start).map(|()| value)?,
                None => self.module.new_value(ty.clone()),
            });
        }
        let region_depth = self.scopes.outer.len();
        let hidden = self.scopes.values.insert(name, Binding { values: SmallVec::from_slice(&values), region_depth });
        if hidden.as_ref().is_some_and(|binding| binding.region_depth == region_depth) {
            return self.fail_at(start, format!("`%{name}` is defined twice"));
        }
        self.scopes.current.defined.push((name, hidden));
        Ok(values)
    }

    /// Reads `^name` and returns a number that [`Self::leave_region`] turns into the block's index.
    pub(crate) fn label(&mut self) -> Result<usize> {
        let (first_mention, name) = (self.at, self.sigil_name(b'^')?);
        let scope = &mut self.scopes.current;
        Ok(*scope.label_numbers.entry(name).or_insert_with(|| {
            scope.labels.push(Label { first_mention, block: None });
            scope.labels.len() - 1
        }))
    }

    pub(crate) fn define_label(&mut self, block: usize) -> Result<()> {
        let (start, label) = (self.at, self.label()?);
        match self.scopes.current.labels[label].block.replace(block) {
            Some(_) => self.fail_at(start, "this block is defined twice"),
            None => Ok(()),
        }
    }

    pub(crate) fn enter_region(&mut self) {
        self.scopes.outer.push(std::mem::take(&mut self.scopes.current));
    }

    pub(crate) fn leave_region(&mut self, region: &mut Region) -> Result<()> {
        let scope = std::mem::replace(&mut self.scopes.current, self.scopes.outer.pop().unwrap_or_default());
        for (name, hidden) in scope.defined {
            match hidden {
                Some(binding) => self.scopes.values.insert(name, binding),
                None => self.scopes.values.remove(name),
            };
        }
        for successor in
            region.blocks.iter_mut().flat_map(|block| &mut block.operations).flat_map(|op| &mut op.successors)
        {
            let label = &scope.labels[*successor];
            *successor =
                label.block.map_or_else(|| self.fail_at(label.first_mention, "this block is never defined"), Ok)?;
        }
        Ok(())
    }

    pub(super) fn require_all_defined(&mut self) -> Result<()> {
        match self.scopes.forward.iter().map(|((name, _), (_, start))| (*start, *name)).min() {
            Some((start, name)) => self.fail_at(start, format!("`%{name}` is never defined")),
            None => Ok(()),
        }
    }
}
