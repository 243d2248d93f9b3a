//! Meanings that users give to the operations of their own dialects.

use std::sync::Arc;

use referee_interp::{ExternalCall, Memory, Value};
use referee_ir::{Attribute, AttributeKind, Module, Name, Operation, SymbolTable};

/// The attribute with which a function says which operation it defines.
const DEFINES: &str = "referee.defines";
/// The nested module that holds those functions.
pub(crate) const DEFINITIONS: &str = "referee.definitions";

/// Gives the results of an operation of an unknown dialect, or `None` to leave it opaque.
pub type Semantics =
    Arc<dyn Fn(&mut Memory, &ExternalCall) -> Option<referee_interp::Result<Vec<Value>>> + Send + Sync>;

/// `module` with each operation that a function of `definitions` defines turned into a call to that function.
///
/// A function defines the operations that its `referee.defines` attribute names, that have its signature, and
/// whose attributes include each `op.NAME` attribute of the function as `NAME`.
pub fn define_operations(module: &Module, definitions: &Module) -> Module {
    let symbols = SymbolTable::new(definitions);
    let functions: Vec<_> =
        symbols.functions().filter(|(_, symbol)| symbol.parent.is_none()).map(|(_, symbol)| symbol).collect();
    let defines = |function: &Operation, op: &Operation| {
        let has_types = |values: &[referee_ir::ValueId], types: &[referee_ir::Type]| {
            values.iter().map(|&value| module.type_of(value)).eq(types)
        };
        let mut required =
            function.all_attributes().filter_map(|(name, value)| Some((name.strip_prefix("op.")?, value)));
        function.string(DEFINES) == Some(&op.name)
            && op.regions.is_empty()
            && function
                .signature()
                .is_some_and(|ty| has_types(&op.operands, &ty.inputs) && has_types(&op.results, &ty.results))
            && required.all(|(name, value)| op.attribute(name) == Some(value))
    };
    let mut library = definitions.clone();
    library.root.properties.remove("sym_name");
    library.root.attributes.insert("sym_name", Attribute::string(DEFINITIONS));
    let mut copy = module.clone();
    copy.root.walk_mut(&mut |op| {
        if let Some(function) = functions.iter().find(|function| defines(function.op, op)) {
            op.name = "func.call".into();
            op.properties
                .insert("callee", AttributeKind::SymbolRef(vec![Name::from(DEFINITIONS), function.name.into()]).into());
        }
    });
    let placeholder = copy.new_operation("builtin.module");
    let id = placeholder.id;
    copy.root
        .regions
        .iter_mut()
        .flat_map(|region| &mut region.blocks)
        .next()
        .into_iter()
        .for_each(|block| block.operations.insert(0, placeholder.clone()));
    copy.spliced(&|op| (op.id == id).then_some(&library))
}
