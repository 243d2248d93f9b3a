//! Gives a function back the signature that it had before it became a `spirv.func` or lost its parameters to globals.

use referee_ir::dialects::spirv::{self, SpirvType};
use referee_ir::{Attribute, AttributeKind, FunctionType, Module, Operation, Type, TypeKind, ValueId};
use rustc_hash::FxHashSet;

use super::globals::{Binding, binding, pointer_type, reference, referenced, set};
use super::{Scope, contents};

/// Added to the name of a copy that keeps the lowered signature, for the function's callers.
const LOWERED_SUFFIX: &str = ".lowered";

/// A function in earlier stages.
pub(super) struct History {
    /// Its last signature before SPIR-V, or its first one.
    wanted: FunctionType,
    /// Its first signature as a `spirv.func`, which says how later stages hold their buffers and scalars.
    converted: Option<FunctionType>,
    /// Where each parameter is to be bound, if the function has said so.
    bindings: Vec<Option<Binding>>,
}

/// Makes operations, and keeps them in order until they are placed.
struct Builder<'m> {
    module: &'m mut Module,
    made: Vec<Operation>,
}

impl Builder<'_> {
    fn push(&mut self, name: &str, operands: &[ValueId], results: &[ValueId]) {
        let op = self.module.new_operation(name);
        self.made.push(Operation { operands: operands.into(), results: results.into(), ..op });
    }

    fn cast_into(&mut self, value: ValueId, result: ValueId) {
        self.push("builtin.unrealized_conversion_cast", &[value], &[result]);
    }

    fn cast(&mut self, value: ValueId, ty: &Type) -> ValueId {
        if self.module.type_of(value) == ty {
            return value;
        }
        let result = self.module.new_value(ty.clone());
        self.cast_into(value, result);
        result
    }

    /// Gives each operation in `function` to `keeps`. What that makes goes before it or, if it is not kept, in its place.
    fn rewrite(&mut self, function: &mut Operation, mut keeps: impl FnMut(&mut Self, &mut Operation) -> bool) {
        function.walk_mut(&mut |parent| {
            for block in parent.regions.iter_mut().flat_map(|region| &mut region.blocks) {
                for mut op in std::mem::take(&mut block.operations) {
                    let is_kept = keeps(self, &mut op);
                    block.operations.append(&mut self.made);
                    block.operations.extend(is_kept.then_some(op));
                }
            }
        });
    }

    /// Gives `function` new arguments and the type `signature`. Returns its old and its new arguments.
    fn retype(&mut self, function: &mut Operation, signature: &FunctionType) -> [Vec<ValueId>; 2] {
        let arguments: Vec<_> = signature.inputs.iter().map(|ty| self.module.new_value(ty.clone())).collect();
        set(function, "function_type", AttributeKind::Type(TypeKind::Function(signature.clone()).into()).into());
        [std::mem::replace(&mut function.regions[0].blocks[0].arguments, arguments.clone()), arguments]
    }

    /// Casts arguments and results between `wanted` and the function's own types, by way of `converted`.
    fn cast_edges(&mut self, function: &mut Operation, wanted: &FunctionType, converted: &FunctionType) {
        self.rewrite(function, |builder, op| {
            if matches!(&*op.name, "spirv.ReturnValue" | "llvm.return") {
                for ((value, converted), wanted) in op.operands.iter_mut().zip(&converted.results).zip(&wanted.results)
                {
                    let in_spirv = builder.cast(*value, converted);
                    *value = builder.cast(in_spirv, wanted);
                }
            }
            true
        });
        let [old, new] = self.retype(function, wanted);
        for ((old, new), converted) in old.into_iter().zip(new).zip(&converted.inputs) {
            let in_spirv = if self.module.type_of(old) == converted { new } else { self.cast(new, converted) };
            self.cast_into(in_spirv, old);
        }
        contents(function).into_iter().for_each(|body| drop(body.splice(..0, self.made.drain(..))));
    }

    /// Gives `function` its parameters back, in place of the globals that are bound where they were to be.
    fn unbind(
        &mut self,
        function: &mut Operation,
        history: &History,
        globals: impl Fn(&str) -> Option<(Binding, Type)>,
    ) {
        let [_, arguments] = self.retype(function, &history.wanted);
        let binding_of = |index: usize| history.bindings.get(index).copied().flatten().unwrap_or((0, index as i64));
        self.rewrite(function, |builder, op| {
            let bound = referenced(op, "variable").and_then(&globals).and_then(|(binding, pointer)| {
                Some((arguments[(0..arguments.len()).find(|&index| binding_of(index) == binding)?], pointer))
            });
            let (Some((argument, pointer)), &[result]) = (bound, &op.results[..]) else { return true };
            let address = builder.address_of(argument, &pointer);
            builder.cast_into(address, result);
            false
        });
    }

    /// A `pointer` to the buffer that `argument` is, or to a new struct that holds it.
    fn address_of(&mut self, argument: ValueId, pointer: &Type) -> ValueId {
        let ty = self.module.type_of(argument);
        let is_buffer = ty.as_memref().is_some() || spirv::pointee(ty).is_some();
        let member = match spirv::pointee(pointer).and_then(|pointee| SpirvType::of(&pointee)) {
            Some(SpirvType::Struct(members)) if !is_buffer && members.len() == 1 => members[0].ty.clone(),
            _ => return self.cast(argument, pointer),
        };
        let (value, address) = (self.cast(argument, &member), self.module.new_value(pointer.clone()));
        self.push("spirv.Variable", &[], &[address]);
        self.push("spirv.Store", &[address, value], &[]);
        address
    }
}

/// The set and the binding in each parameter's `#spirv.interface_var_abi<(set, binding), ...>`.
fn stated_bindings(function: &Operation) -> Option<Vec<Option<Binding>>> {
    let binding = |attributes: &Attribute| {
        let text = attributes.as_dictionary()?.get("spirv.interface_var_abi")?.as_dialect()?.body.as_deref()?;
        let mut numbers = text.split(['(', ',', ')']).filter_map(|word| word.trim().parse().ok());
        numbers.next().zip(numbers.next())
    };
    let bindings: Vec<_> = function.attribute("arg_attrs")?.as_array()?.iter().map(binding).collect();
    bindings.iter().any(Option::is_some).then_some(bindings)
}

fn counts(signature: &FunctionType) -> [usize; 2] {
    [signature.inputs.len(), signature.results.len()]
}

pub(super) fn restore(module: &mut Module, symbols: &mut Vec<Operation>, Scope { functions, globals, .. }: &mut Scope) {
    let all_operations = symbols.iter().flat_map(Operation::descendants);
    let called: FxHashSet<_> = all_operations.filter_map(|op| referenced(op, "callee")).map(String::from).collect();
    let (mut builder, mut copies) = (Builder { module, made: Vec::new() }, Vec::new());
    for function in symbols.iter_mut().filter(|op| op.body().is_some()) {
        let (Some(name), Some(own)) = (function.symbol_name().map(String::from), function.signature()) else {
            continue;
        };
        let fresh = || History { wanted: own.clone(), converted: None, bindings: Vec::new() };
        let history = functions.entry(name.clone()).or_insert_with(fresh);
        if let Some(bindings) = stated_bindings(function) {
            history.bindings = bindings;
        }
        if history.converted.is_none() {
            match function.is("spirv.func") {
                true => history.converted = Some(own.clone()),
                false => history.wanted = own.clone(),
            }
        }
        let (wanted, Some(converted)) = (&history.wanted, &history.converted) else { continue };
        if counts(&own) == [0, 0] && !wanted.inputs.is_empty() && wanted.results.is_empty() {
            let bound = |name: &str| globals.get(name).and_then(|it| binding(it).zip(pointer_type(it).cloned()));
            // With no bound global at all, the parameters were dropped and not moved.
            if globals.values().any(|global| binding(global).is_some()) {
                builder.unbind(function, history, bound);
            }
        } else if wanted != converted && counts(wanted) == counts(converted) && counts(wanted) == counts(&own) {
            copies.extend(called.contains(&name).then(|| function.clone()));
            builder.cast_edges(function, wanted, converted);
        }
    }
    redirect_calls(symbols, copies);
}

/// Adds `copies` under new names, and makes the calls to their namesakes go to them.
fn redirect_calls(symbols: &mut Vec<Operation>, mut copies: Vec<Operation>) {
    let names: FxHashSet<_> = copies.iter().filter_map(Operation::symbol_name).map(String::from).collect();
    for copy in &mut copies {
        let name = format!("{}{LOWERED_SUFFIX}", copy.symbol_name().unwrap_or_default());
        set(copy, "sym_name", Attribute::string(&name));
    }
    symbols.extend(copies);
    for function in symbols.iter_mut().filter(|op| !names.is_empty() && !super::is_module(op)) {
        function.walk_mut(&mut |op| {
            if let Some(callee) = referenced(op, "callee").filter(|callee| names.contains(*callee)) {
                set(op, "callee", reference(&format!("{callee}{LOWERED_SUFFIX}")));
            }
        });
    }
}
