//! Gives SPIR-V code back the names and signatures that it had before it was lowered, so that it can be compared.
//!
//! Only the edges of a function change, and only by unrealized casts, so all of the converted code runs.

mod aliases;
mod globals;
mod ports;
mod signatures;
mod twins;

use std::sync::Arc;

use referee_ir::{Module, Operation};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use ports::{observed_global, pointee_port};

/// What earlier stages have said about the symbols of one module, by name.
#[derive(Default)]
struct Scope {
    functions: FxHashMap<String, signatures::History>,
    globals: FxHashMap<String, Operation>,
    aliased: FxHashSet<globals::Binding>,
}

fn is_module(op: &Operation) -> bool {
    op.name.ends_with(".module")
}

/// The operations directly in a module or a function's first block.
fn contents(op: &mut Operation) -> Option<&mut Vec<Operation>> {
    Some(&mut op.regions.first_mut()?.blocks.first_mut()?.operations)
}

/// Visits the contents of each module, with a path that tells those without a name apart by their order.
fn each_module(op: &mut Operation, path: &str, visit: &mut impl FnMut(&str, &mut Vec<Operation>)) {
    let Some(symbols) = contents(op) else { return };
    visit(path, symbols);
    let mut unnamed = 0..;
    for inner in symbols.iter_mut().filter(|op| is_module(op)) {
        let name = inner.symbol_name().map_or_else(|| format!("#{}", unnamed.next().unwrap_or(0)), String::from);
        each_module(inner, &format!("{path}::{name}"), visit);
    }
}

/// Adapts each stage of a pipeline to those before it. The first is the original.
pub(crate) fn adapt(stages: &mut [Arc<Module>]) {
    let has_spirv = |module: &Arc<Module>| module.root.descendants().any(|op| op.dialect() == "spirv");
    let Some(first_with_spirv) = stages.iter().position(has_spirv) else { return };
    let (original, mut scopes) = (stages[0].clone(), FxHashMap::<String, Scope>::default());
    for (index, stage) in stages.iter_mut().enumerate().skip(first_with_spirv.saturating_sub(1)) {
        let mut module = Module::clone(stage);
        let mut root = std::mem::take(&mut module.root);
        twins::replace_gpu_modules(&mut root, &original);
        each_module(&mut root, "", &mut |path, symbols| {
            let scope = scopes.entry(path.into()).or_default();
            aliases::unify(symbols, &mut scope.aliased);
            globals::restore(symbols, &mut scope.globals);
            signatures::restore(&mut module, symbols, scope);
        });
        if index >= first_with_spirv {
            module.root = root;
            *stage = Arc::new(module);
        }
    }
}

/// Whether SPIR-V code now computes in f32 what `before` computed in narrower floats, as a target without them must.
pub(crate) fn widens_floats(before: &Module, after: &Module) -> bool {
    let count = |module: &Module, is_counted: &dyn Fn(&Operation, bool) -> bool| {
        let is_narrow = |&value| module.type_of(value).element().as_float().is_some_and(|it| it.width() < 32);
        module.root.descendants().filter(|op| is_counted(op, op.results.iter().any(is_narrow))).count()
    };
    let grows = |from, to, is_counted| count(from, is_counted) < count(to, is_counted);
    grows(before, after, &|op, _| op.dialect() == "spirv")
        && grows(after, before, &|op, is_narrow| is_narrow && op.dialect() != "builtin")
        && count(after, &|op, is_narrow| is_narrow && op.dialect() == "spirv") == 0
}
