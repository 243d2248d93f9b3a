//! The values that a program takes on its witness, and constants that stand for them.

use referee_interp::{Limits, Machine, Options, Printer, Program};
use referee_ir::{Attribute, Module, Operation, Type, ValueId};
use rustc_hash::FxHashMap;

use super::tree;
use crate::{Argument, parse_arguments, show_results};

const MOST_ELEMENTS_OBSERVED: usize = 256;

/// A literal for each value that was seen.
#[derive(Clone, Default)]
pub(super) struct Observed(FxHashMap<ValueId, String>);

fn has_constants(ty: &Type) -> bool {
    ty.element().bit_width().is_some()
        && ty.as_memref().is_none()
        && (ty == ty.element() || ty.element_count().is_some())
}

fn attribute(literal: &str, ty: &Type) -> Option<Attribute> {
    let is_bare = ty != ty.element() && !literal.starts_with("dense");
    let text = if is_bare { format!("dense<{literal}>") } else { literal.into() };
    referee_ir::read_attribute(&text, Some(ty)).ok().filter(|attribute| attribute.ty() == Some(ty))
}

fn function_named<'m>(module: &'m Module, name: &str) -> Option<&'m Operation> {
    module.root.descendants().find(|op| tree::is_function(op) && op.symbol_name() == Some(name))
}

/// What `values` of the function `name` are on `arguments`, seen by returning them.
fn run(module: &Module, name: &str, values: &[ValueId], arguments: &[Argument], limits: Limits) -> Option<Vec<String>> {
    let (mut copy, id) = (module.clone(), function_named(module, name)?.id);
    let signature = tree::with_root(&mut copy, |module, root| {
        let function = tree::find_mut(root, id)?;
        function.children_mut().filter(|op| tree::is_return(op)).for_each(|op| op.operands = values.into());
        tree::retype(module, function);
        function.signature()
    })?;
    let program = Program::new(&copy, Options::default());
    let (function, _) = program.symbols.functions().find(|(_, symbol)| symbol.op.id == id)?;
    let (mut machine, vscale) = (Machine::new(&program, limits, Printer(std::io::sink())), program.options.vscale);
    let arguments = parse_arguments(&signature, arguments, vscale, &mut machine.memory).ok()?.ok()?;
    let results = machine.call(function, &arguments).ok()?;
    show_results(&signature, &results, vscale, &mut machine.memory).ok()
}

impl Observed {
    /// The parameters of the function `name` and, as far as it can be run, the values of its entry block.
    pub fn on(module: &Module, name: &str, witness: &[&str], limits: Limits) -> Observed {
        let Some(function) = function_named(module, name) else { return Observed::default() };
        let Some(body) = function.body() else { return Observed::default() };
        let mut seen = Observed(body.arguments.iter().copied().zip(witness.iter().map(|&it| it.into())).collect());
        let is_small = |ty: &Type| has_constants(ty) && ty.element_count().unwrap_or(1) <= MOST_ELEMENTS_OBSERVED;
        let results = body.operations.iter().flat_map(|op| op.results.iter().copied());
        let values: Vec<_> = results.filter(|&value| is_small(module.type_of(value))).collect();
        let arguments = seen.arguments(module, name).filter(|_| function.is("func.func"));
        let literals = arguments.and_then(|arguments| run(module, name, &values, &arguments, limits));
        seen.0.extend(values.into_iter().zip(literals.unwrap_or_default()));
        seen
    }

    /// The witness, carried over to what the function `name` has become in `module`.
    pub fn arguments(&self, module: &Module, name: &str) -> Option<Vec<Argument>> {
        let parameters = &function_named(module, name)?.body()?.arguments;
        parameters.iter().map(|parameter| self.0.get(parameter).cloned().map(Argument::Literal)).collect()
    }

    /// An operation that defines `value` as what it was seen to be, else as the small number `otherwise`.
    /// `dialect` is that of the code around it.
    pub fn constant(&self, module: &mut Module, value: ValueId, otherwise: u8, dialect: &str) -> Option<Operation> {
        let ty = Some(module.type_of(value).clone()).filter(has_constants)?;
        let fallback = format!("{otherwise}{}", if ty.element().as_float().is_some() { ".0" } else { "" });
        let seen = self.0.get(&value).and_then(|literal| attribute(literal, &ty));
        let mut op = module.new_operation(match dialect {
            "llvm" => "llvm.mlir.constant",
            "spirv" => "spirv.Constant",
            _ => "arith.constant",
        });
        op.attributes.insert("value", seen.or_else(|| attribute(&fallback, &ty))?);
        op.results.push(value);
        Some(op)
    }
}
