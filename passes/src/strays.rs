//! Globals that a nested pass adds outside the function that it runs on, where its dump does not show them.

use std::collections::HashSet;
use std::sync::Arc;

use referee_ir::{Module, Name, OpId, Operation};

use crate::Stage;

/// The names of the symbols that the operations inside `op` refer to.
fn references(op: &Operation) -> Vec<&Name> {
    let attributes = op.descendants().flat_map(Operation::all_attributes);
    attributes.filter_map(|(_, attribute)| attribute.as_symbol_ref()?.first()).collect()
}

fn child<'m>(container: &'m Operation, name: Option<&str>) -> Option<&'m Operation> {
    container.children().find(|op| name.is_some() && op.symbol_name() == name)
}

/// Adds to `found` the globals of `complete` that `partial` uses and lacks, each with the module that should hold it.
fn find_missing<'m>(partial: &Operation, complete: &'m Operation, found: &mut Vec<(OpId, &'m Operation)>) {
    let own: HashSet<_> = partial.children().filter_map(Operation::symbol_name).collect();
    let is_new = |op: &&Operation| op.regions.is_empty() && op.symbol_name().is_some_and(|name| !own.contains(name));
    let mut used = None;
    for global in complete.children().filter(is_new) {
        let used: &HashSet<&str> =
            used.get_or_insert_with(|| references(partial).into_iter().map(|name| &**name).collect());
        found.extend(global.symbol_name().filter(|name| used.contains(name)).map(|_| (partial.id, global)));
    }
    for inner in partial.children().filter(|op| op.name.ends_with(".module")) {
        child(complete, inner.symbol_name()).into_iter().for_each(|complete| find_missing(inner, complete, found));
    }
}

/// Gives each stage the globals that it uses and that only `result`, the tool's output, defines.
pub(crate) fn restore(stages: &mut [Stage], result: &Module) {
    for same in stages.chunk_by_mut(|a, b| Arc::ptr_eq(&a.module, &b.module)) {
        let mut missing = Vec::new();
        find_missing(&same[0].module.root, &result.root, &mut missing);
        if missing.is_empty() {
            continue;
        }
        let mut module = Module::clone(&same[0].module);
        for (container, global) in missing {
            let mut copy = Some(Operation { id: module.new_operation("").id, ..global.clone() });
            module.root.walk_mut(&mut |op| {
                let is_container = op.id == container;
                if let Some(block) =
                    op.regions.first_mut().and_then(|it| it.blocks.first_mut()).filter(|_| is_container)
                {
                    block.operations.splice(..0, copy.take());
                }
            });
        }
        let module = Arc::new(module);
        same.iter_mut().for_each(|stage| stage.module = module.clone());
    }
}
