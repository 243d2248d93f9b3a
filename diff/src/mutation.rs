//! Changes to a test that give its passes more to get wrong.

use referee_ir::{Attribute, AttributeKind, Module, Operation, SymbolTable, Type, TypeKind, ValueId};
use rustc_hash::FxHashSet;

use crate::inputs::{Input, Inputs};
use crate::port::{Port, PortKind, Signature};

/// How many copies of a function get constants for arguments.
const BAKED_COPIES: usize = 24;
const LARGEST_BAKED_WORDS: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mutation {
    /// Return the values that a function computes and drops.
    ReturnUnused,
    /// Add copies of each function in which constants take the place of arguments, so that folders run.
    BakeInputs,
}

impl Mutation {
    /// Functions that are called keep their signatures.
    pub fn apply(self, module: &Module) -> Module {
        let symbols = SymbolTable::new(module);
        let used: FxHashSet<_> = symbols.iter().flat_map(|(id, _)| symbols.references(id)).collect();
        let free = symbols.functions().filter(|(id, symbol)| symbol.op.is("func.func") && !used.contains(id));
        let free: FxHashSet<_> = free.map(|(_, symbol)| symbol.op.id).collect();
        let mut mutant = module.clone();
        let mut root = std::mem::take(&mut mutant.root);
        root.walk_mut(&mut |parent| {
            for block in parent.regions.iter_mut().flat_map(|region| &mut region.blocks) {
                let mut copies = Vec::new();
                for function in block.operations.iter_mut().filter(|op| free.contains(&op.id)) {
                    match self {
                        Mutation::ReturnUnused => return_unused(module, function),
                        Mutation::BakeInputs => copies.extend(baked_copies(&mut mutant, function)),
                    }
                }
                block.operations.splice(..0, copies);
            }
        });
        mutant.root = root;
        mutant
    }
}

fn return_unused(module: &Module, function: &mut Operation) {
    let (Some(mut signature), Some(entry)) = (function.signature(), function.body()) else { return };
    let used: FxHashSet<_> = function.descendants().flat_map(|op| op.operands.iter().copied()).collect();
    // A buffer may be freed by the time that the function returns.
    let is_wanted = |value: &ValueId| {
        !used.contains(value)
            && Port::new(module.type_of(*value), 1)
                .is_ok_and(|port| matches!(port.kind, PortKind::Plain | PortKind::Tensor))
    };
    let unused: Vec<_> = entry.operations.iter().flat_map(|op| op.results.iter().copied()).filter(is_wanted).collect();
    if unused.is_empty() {
        return;
    }
    signature.results.extend(unused.iter().map(|&value| module.type_of(value).clone()));
    function.children_mut().filter(|op| op.is("func.return")).for_each(|op| op.operands.extend(unused.iter().copied()));
    function.set_attribute("function_type", AttributeKind::Type(TypeKind::Function(signature).into()).into());
    function.remove_attribute("res_attrs");
}

/// The attribute of an `arith.constant` for each parameter that can be one.
fn constants(ports: &[Port], input: &Input) -> Vec<Option<Attribute>> {
    let constant = |(port, datum): (&Port, &crate::Datum)| {
        let is_signless = port.element_type.bit_width().is_some_and(|width| port.element_type == Type::integer(width));
        let is_number = is_signless || port.element_type.is_index() || port.element_type.as_float().is_some();
        let is_fixed = port.ty.as_vector().is_none_or(|vector| !vector.scalable.contains(&true))
            && (port.is_scalar() || port.ty.static_shape().is_some());
        let text = (is_number && is_fixed && port.kind != PortKind::Buffer && datum.words.len() <= LARGEST_BAKED_WORDS)
            .then(|| port.literal(datum))?;
        referee_ir::read_attribute(text.split(" : ").next()?, Some(&port.ty)).ok()
    };
    ports.iter().zip(&input.data).map(constant).collect()
}

fn baked_copies(module: &mut Module, function: &Operation) -> Vec<Operation> {
    let Some(signature) = function.signature().and_then(|ty| Signature::new(&ty, 1).ok()) else { return Vec::new() };
    let mut inputs = Inputs::new(&signature.parameters, [(&*module, function)].into_iter(), 0);
    // The first inputs are the plainest, so a wider sample is thinned out.
    let chosen: Vec<_> = (0..BAKED_COPIES * 7)
        .map(|_| inputs.next())
        .step_by(7)
        .map(|input| constants(&signature.parameters, &input))
        .collect();
    let mut seen = FxHashSet::default();
    let mut copy = |(number, values): (usize, Vec<Option<Attribute>>)| {
        seen.insert(values.clone()).then_some(())?;
        // Printing numbers values anew in each function, so a copy may share them with its original.
        let mut copy = function.clone();
        let entry = copy.regions.first_mut()?.blocks.first_mut()?;
        let mut definitions = Vec::new();
        for (argument, value) in entry.arguments.iter_mut().zip(values) {
            let Some(value) = value else { continue };
            let mut constant =
                Operation { location: function.location.clone(), ..module.new_operation("arith.constant") };
            constant.attributes.insert("value", value);
            let unused = module.new_value(module.type_of(*argument).clone());
            constant.results.push(std::mem::replace(argument, unused));
            definitions.push(constant);
        }
        let has_constants = !definitions.is_empty();
        entry.operations.splice(..0, definitions);
        copy.set_attribute("sym_name", Attribute::string(&format!("{}.baked{number}", function.symbol_name()?)));
        has_constants.then_some(copy)
    };
    chosen.into_iter().enumerate().filter_map(&mut copy).collect()
}
