//! Globals that are `aliased` view one buffer as several types, and a pass may leave any one of them, or a new one.

use referee_ir::{Attribute, AttributeKind, Operation};
use rustc_hash::{FxHashMap, FxHashSet};

use super::globals::{Binding, binding, reference, referenced, set};

/// Has room for a runtime array of the widest vectors.
const BUFFER_TYPE: &str = "!spirv.ptr<!spirv.array<2048 x i32>, StorageBuffer>";

/// Replaces the globals at each binding that is or was `aliased` with one buffer of words.
pub(super) fn unify(symbols: &mut Vec<Operation>, aliased: &mut FxHashSet<Binding>) {
    aliased.extend(symbols.iter().filter(|op| op.flag("aliased")).filter_map(binding));
    let Some(ty) = referee_ir::read_type(BUFFER_TYPE).ok().filter(|_| !aliased.is_empty()) else { return };
    let (mut new_names, mut seen) = (FxHashMap::default(), FxHashSet::default());
    symbols.retain_mut(|global| {
        let Some(place @ (group, number)) = binding(global).filter(|place| aliased.contains(place)) else {
            return true;
        };
        let name = format!("set{group}.binding{number}");
        new_names.insert(global.symbol_name().unwrap_or_default().to_string(), reference(&name));
        global.attributes.remove("aliased");
        set(global, "sym_name", Attribute::string(&name));
        set(global, "type", AttributeKind::Type(ty.clone()).into());
        seen.insert(place)
    });
    for function in symbols.iter_mut().filter(|op| !super::is_module(op)) {
        function.walk_mut(&mut |op| {
            if let Some(name) = referenced(op, "variable").and_then(|name| new_names.get(name)) {
                set(op, "variable", name.clone());
            }
        });
    }
}
