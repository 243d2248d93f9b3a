//! Questions about a program, and changes to it, that several edits share.

use referee_ir::{AttributeKind, Block, FunctionType, Module, Name, OpId, Operation, Type, TypeKind, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) type Renames = FxHashMap<ValueId, ValueId>;

pub(super) fn is_constant(op: &Operation) -> bool {
    op.operands.is_empty() && op.results.len() == 1 && op.attribute("value").or(op.attribute("values")).is_some()
}

pub(super) fn is_symbol(op: &Operation) -> bool {
    op.symbol_name().is_some() || op.name.ends_with(".module")
}

pub(super) fn is_function(op: &Operation) -> bool {
    op.attribute("function_type").is_some() && op.body().is_some()
}

pub(super) fn is_return(op: &Operation) -> bool {
    op.is("func.return")
}

/// The name that a `func.call` calls.
pub(super) fn callee(op: &Operation) -> Option<&str> {
    op.attribute("callee").filter(|_| op.is("func.call"))?.as_symbol_ref()?.last().map(|name| &**name)
}

pub(super) fn used_values(root: &Operation) -> FxHashSet<ValueId> {
    root.descendants().flat_map(|op| op.operands.iter().copied()).collect()
}

/// The names of the symbols that `operations` mention.
pub(super) fn mentioned<'m>(operations: impl Iterator<Item = &'m Operation>) -> FxHashSet<Name> {
    let attributes = operations.flat_map(Operation::all_attributes).map(|(_, attribute)| attribute);
    attributes.filter_map(|attribute| attribute.as_symbol_ref()).flatten().cloned().collect()
}

/// Runs `change` on the tree, with the module's tables still at hand.
pub(super) fn with_root<T>(module: &mut Module, change: impl FnOnce(&mut Module, &mut Operation) -> T) -> T {
    let mut root = std::mem::take(&mut module.root);
    let result = change(module, &mut root);
    module.root = root;
    result
}

/// The block that holds the operation `id`, and its place there.
pub(super) fn place_of(root: &mut Operation, id: OpId) -> Option<(&mut Block, usize)> {
    root.regions.iter_mut().flat_map(|region| &mut region.blocks).find_map(|block| {
        match block.operations.iter().position(|op| op.id == id) {
            Some(at) => Some((block, at)),
            None => block.operations.iter_mut().find_map(|op| place_of(op, id)),
        }
    })
}

pub(super) fn find_mut(root: &mut Operation, id: OpId) -> Option<&mut Operation> {
    place_of(root, id).map(|(block, at)| &mut block.operations[at])
}

pub(super) fn rename(root: &mut Operation, renames: &Renames) {
    let last = |value| std::iter::successors(Some(value), |it| renames.get(it).copied()).take(renames.len() + 1).last();
    root.walk_mut(&mut |op| op.operands.iter_mut().for_each(|value| *value = last(*value).unwrap_or(*value)));
}

/// Makes the type of `function` match its entry block and what it returns.
pub(super) fn retype(module: &Module, function: &mut Operation) {
    let (Some(old), Some(body)) = (function.signature(), function.body()) else { return };
    let types = |values: &[ValueId]| values.iter().map(|&value| module.type_of(value).clone()).collect::<Vec<_>>();
    let results = function.children().find(|op| is_return(op)).map_or(old.results.clone(), |op| types(&op.operands));
    let new = FunctionType { inputs: types(&body.arguments), results };
    if new == old {
        return;
    }
    for (attributes, has_changed) in
        [("arg_attrs", new.inputs != old.inputs), ("res_attrs", new.results != old.results)]
    {
        if has_changed {
            function.remove_attribute(attributes);
        }
    }
    let ty = if function.is("llvm.func") { llvm_function_type(&new) } else { Some(TypeKind::Function(new).into()) };
    ty.into_iter().for_each(|ty| function.set_attribute("function_type", AttributeKind::Type(ty).into()));
}

fn llvm_function_type(signature: &FunctionType) -> Option<Type> {
    let result = signature.results.first().map_or("void".into(), Type::to_string);
    let inputs: Vec<_> = signature.inputs.iter().map(Type::to_string).collect();
    referee_ir::read_type(&format!("!llvm.func<{result} ({})>", inputs.join(", "))).ok()
}
