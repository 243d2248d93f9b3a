//! Lowering to LLVM spells a global's binding into its name, and forgets what the device provides:
//! built-in values, a runtime array's length, and a copy for each workgroup or invocation.

use referee_interp::Layout;
use referee_ir::dialects::spirv;
use referee_ir::{Attribute, AttributeKind, Operation, Type};
use rustc_hash::FxHashMap;

/// A descriptor set and a binding in it.
pub(super) type Binding = (i64, i64);

/// Replaces a property or an attribute.
pub(super) fn set(op: &mut Operation, name: &str, value: Attribute) {
    op.attributes.remove(name);
    op.properties.insert(name, value);
}

pub(super) fn reference(name: &str) -> Attribute {
    AttributeKind::SymbolRef(vec![name.into()]).into()
}

/// The symbol of the same module that the attribute `name` refers to.
pub(super) fn referenced<'a>(op: &'a Operation, name: &str) -> Option<&'a str> {
    if let [symbol] = op.attribute(name)?.as_symbol_ref()? { Some(symbol) } else { None }
}

pub(super) fn binding(global: &Operation) -> Option<Binding> {
    global.integer("descriptor_set").zip(global.integer("binding"))
}

pub(super) fn pointer_type(global: &Operation) -> Option<&Type> {
    global.attribute("type")?.as_type()
}

/// The SPIR-V global that became the LLVM global `name`, which may start with its module's name.
fn source<'k>(name: &str, known: &'k FxHashMap<String, Operation>) -> Option<&'k Operation> {
    known.get(name).or_else(|| {
        let (stem, suffix) = name.rsplit_once("_descriptor_set")?;
        let tails = std::iter::once(stem).chain(stem.match_indices('_').map(|(at, _)| &stem[at + 1..]));
        let has_suffix = |(set, binding): Binding| suffix == format!("{set}_binding{binding}");
        tails.filter_map(|tail| known.get(tail)).find(|global| binding(global).is_some_and(has_suffix))
    })
}

/// Whether `lowered` is the same memory as `source`, in all that LLVM can say of it.
fn is_faithful(lowered: &Operation, source: &Operation) -> bool {
    let size = |ty: &Type| Layout::of(ty, 1).ok().map(|layout| layout.size);
    let own_size = lowered.attribute("global_type").and_then(|ty| size(ty.as_type()?));
    let is_initialised =
        lowered.attribute("value").or(source.attribute("initializer")).is_some() || lowered.body().is_some();
    let class = pointer_type(source).and_then(spirv::storage_class);
    let may_be_constant = matches!(class.as_deref(), Some("Input" | "UniformConstant"));
    own_size == pointer_type(source).and_then(|ty| size(&spirv::pointee(ty)?))
        && !is_initialised
        && (may_be_constant || !lowered.flag("constant"))
}

/// Turns each lowered global back into the `known` one, or at least gives it that one's name and binding. Then learns the rest.
pub(super) fn restore(symbols: &mut [Operation], known: &mut FxHashMap<String, Operation>) {
    let mut changes = FxHashMap::default();
    for global in symbols.iter_mut().filter(|op| op.is("llvm.mlir.global")) {
        let lowered_name = global.symbol_name().unwrap_or_default().to_string();
        let Some(source) = source(&lowered_name, known) else { continue };
        let (name, is_restored) = (source.symbol_name().unwrap_or_default(), is_faithful(global, source));
        match is_restored {
            true => *global = Operation { id: global.id, ..source.clone() },
            false => {
                let identity = ["sym_name", "descriptor_set", "binding"].map(|key| Some((key, source.attribute(key)?)));
                identity.into_iter().flatten().for_each(|(key, value)| set(global, key, value.clone()));
            }
        }
        changes.insert(lowered_name, (reference(name), is_restored));
    }
    for function in symbols.iter_mut().filter(|op| !changes.is_empty() && op.is("llvm.func")) {
        function.walk_mut(&mut |op| match referenced(op, "global_name").and_then(|name| changes.get(name)) {
            Some((name, true)) => {
                (op.name, op.properties, op.attributes) =
                    ("spirv.mlir.addressof".into(), Default::default(), Default::default());
                set(op, "variable", name.clone());
            }
            Some((name, false)) => set(op, "global_name", name.clone()),
            None => {}
        });
    }
    let globals = symbols.iter().filter(|op| op.is("spirv.GlobalVariable"));
    known.extend(globals.filter_map(|global| Some((global.symbol_name()?.into(), global.clone()))));
}
