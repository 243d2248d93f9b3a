//! Finds symbols by name, through nested modules.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Attribute, AttributeKind, Module, Name, Operation};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SymbolId(pub u32);

pub struct Symbol<'m> {
    pub op: &'m Operation,
    /// Empty for a module without a name.
    pub name: &'m str,
    /// The enclosing module; `None` at the top.
    pub parent: Option<SymbolId>,
}

/// Every symbol and nested module of a program.
pub struct SymbolTable<'m> {
    symbols: Vec<Symbol<'m>>,
    by_name: FxHashMap<(Option<SymbolId>, &'m str), SymbolId>,
}

impl<'m> SymbolTable<'m> {
    pub fn new(module: &'m Module) -> Self {
        let mut table = SymbolTable { symbols: Vec::new(), by_name: FxHashMap::default() };
        table.add_children(&module.root, None);
        table
    }

    fn add_children(&mut self, container: &'m Operation, parent: Option<SymbolId>) {
        for op in container.children() {
            let is_module = op.name.ends_with(".module");
            let Some(name) = op.symbol_name().or(is_module.then_some("")) else { continue };
            let id = SymbolId(self.symbols.len() as u32);
            self.symbols.push(Symbol { op, name, parent });
            self.by_name.insert((parent, name), id);
            if op.attribute("function_type").is_none() {
                self.add_children(op, Some(id));
            }
        }
    }

    pub fn get(&self, id: SymbolId) -> &Symbol<'m> {
        &self.symbols[id.0 as usize]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (SymbolId, &Symbol<'m>)> {
        self.symbols.iter().enumerate().map(|(index, symbol)| (SymbolId(index as u32), symbol))
    }

    /// The functions that have a body.
    pub fn functions(&self) -> impl Iterator<Item = (SymbolId, &Symbol<'m>)> {
        self.iter().filter(|(_, symbol)| symbol.op.attribute("function_type").is_some() && symbol.op.body().is_some())
    }

    /// The symbol called `name` directly inside `scope`.
    pub fn child(&self, scope: Option<SymbolId>, name: &str) -> Option<SymbolId> {
        let by_name: &FxHashMap<(Option<SymbolId>, &str), SymbolId> = &self.by_name;
        by_name.get(&(scope, name)).copied()
    }

    /// What `path` means inside the symbol `from`, looking outwards from its module.
    pub fn resolve(&self, from: SymbolId, path: &[Name]) -> Option<SymbolId> {
        let mut scopes =
            std::iter::successors(Some(self.get(from).parent), |scope| scope.map(|id| self.get(id).parent));
        scopes.find_map(|scope| path.iter().try_fold(scope, |inside, name| self.child(inside, name).map(Some))?)
    }

    /// The names from the outermost module down to the symbol.
    pub fn path(&self, id: SymbolId) -> Vec<&'m str> {
        let mut names: Vec<_> =
            std::iter::successors(Some(id), |&id| self.get(id).parent).map(|id| self.get(id).name).collect();
        names.reverse();
        names
    }

    /// The symbols that `user` mentions, once each and in order.
    pub fn references(&self, user: SymbolId) -> Vec<SymbolId> {
        fn collect<'a>(attribute: &'a Attribute, paths: &mut Vec<&'a [Name]>) {
            match attribute.kind() {
                AttributeKind::SymbolRef(path) => paths.push(path),
                AttributeKind::Array(items) => items.iter().for_each(|item| collect(item, paths)),
                AttributeKind::Dictionary(entries) => entries.iter().for_each(|(_, item)| collect(item, paths)),
                _ => {}
            }
        }
        let (mut paths, mut seen) = (Vec::new(), FxHashSet::default());
        let attributes = self.get(user).op.descendants().flat_map(Operation::all_attributes);
        attributes.for_each(|(_, attribute)| collect(attribute, &mut paths));
        // TOSA names its variables by strings.
        let accesses = self.get(user).op.descendants().filter(|op| op.name.starts_with("tosa.variable_"));
        let variables = accesses.filter_map(|op| self.resolve(user, &[op.string("name")?.into()]));
        paths
            .into_iter()
            .filter_map(|path| self.resolve(user, path))
            .chain(variables)
            .filter(|&id| seen.insert(id))
            .collect()
    }
}
