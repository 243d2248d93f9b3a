//! Lowering a `gpu.module` to SPIR-V leaves it in place, or leaves stubs in it, and adds a converted twin.
//! The host still launches the old kernels, so the twin must take their place or no SPIR-V would run.

use referee_ir::{Attribute, Module, Operation};
use rustc_hash::FxHashSet;

use super::{contents, is_module};

const TWIN_PREFIX: &str = "__spv__";

pub(super) fn replace_gpu_modules(root: &mut Operation, original: &Module) {
    let known: FxHashSet<_> = original.root.descendants().filter_map(Operation::symbol_name).collect();
    let twin_of = |op: &Operation| {
        let name = op.symbol_name().filter(|name| is_module(op) && !known.contains(name))?;
        name.strip_prefix(TWIN_PREFIX).map(String::from)
    };
    root.walk_mut(&mut |container| {
        let Some(symbols) = Some(container).filter(|op| is_module(op)).and_then(contents) else { return };
        for gpu_module in symbols.iter_mut().filter(|op| op.is("gpu.module")) {
            let is_own_twin =
                |op: &&Operation| twin_of(op).is_some_and(|name| Some(&*name) == gpu_module.symbol_name());
            if let Some(twin) = gpu_module.body().and_then(|body| body.operations.iter().find(is_own_twin)) {
                *gpu_module = twin.clone();
            }
        }
        let replaced: FxHashSet<_> = symbols.iter().filter_map(twin_of).collect();
        symbols.retain(|op| op.symbol_name().is_none_or(|name| !replaced.contains(name)));
        for twin in symbols {
            if let Some(name) = twin_of(twin) {
                super::globals::set(twin, "sym_name", Attribute::string(&name));
            }
        }
    });
}
