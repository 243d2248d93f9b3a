//! Calls to functions that have no body: models of libc, libm and the runner's library, else the host.
//!
//! A program never reaches the real machine.

mod libc;
mod libm;
mod memrefs;
pub(crate) mod printf;
mod runner;

use std::hash::BuildHasher;

use referee_ir::{FunctionType, Operation, SymbolId, ValueId};

use crate::decode::Decoder;
use crate::dialects::gpu::library;
use crate::dialects::spirv::groups::{builtin_call, builtin_instruction};
use crate::exec::{Call, Frame, Place};
use crate::fault::{OrMalformed, well_formed};
use crate::{ExternalCall, Machine, Result, Value, Word};

/// A library function. It returns its one-word result, which is dropped if the declaration has none.
type Model = fn(&mut Machine, &ExternalCall) -> Result<Word>;

fn model(name: &str) -> Option<Model> {
    libc::model(name).or_else(|| runner::model(name)).or_else(|| memrefs::model(name))
}

/// Whether a function of this name that has no body is modelled, and so is not opaque.
pub fn is_library_function(name: &str) -> bool {
    model(name).is_some()
        || builtin_instruction(name).is_some()
        || library::function(name).is_some()
        || libm::function(library::libm_name(name)).is_some()
}

impl ExternalCall<'_> {
    /// Word `index` of the arguments, counted across all of them.
    pub(crate) fn word(&self, index: usize) -> Result<Word> {
        self.arguments
            .iter()
            .flat_map(Value::each_word)
            .nth(index)
            .or_malformed("more arguments to the library function")
    }

    pub(crate) fn bits(&self, index: usize) -> Result<u64> {
        self.word(index)?.require("an argument of the library function")
    }
}

/// A call site of code that the program does not contain.
struct Site {
    name: String,
    attributes: Option<u64>,
    model: Option<Model>,
    signature: FunctionType,
}

impl Site {
    fn run(&self, machine: &mut Machine, frame: &mut Frame, arguments: &[Place], results: &[Place]) -> Result<()> {
        let arguments = arguments.iter().map(|&place| frame.get(place)).collect::<Result<Vec<_>>>()?;
        let call = ExternalCall {
            name: &self.name,
            attributes: self.attributes,
            signature: &self.signature,
            arguments: &arguments,
        };
        let values = match self.model {
            Some(model) => {
                machine.spend(16)?;
                vec![Value::word(model(machine, &call)?); results.len()]
            }
            None => {
                // A host looks at all that the arguments hold, and may keep it.
                machine.spend(64)?;
                machine.host.call(&mut machine.memory, &call)?
            }
        };
        well_formed(values.len() == results.len(), "a value for each result")?;
        results.iter().zip(values).try_for_each(|(&place, value)| frame.set(place, value))
    }
}

fn emit_site(d: &mut Decoder, op: &Operation, name: &str, attributes: Option<u64>, operands: &[ValueId]) -> Result<()> {
    let types = |values: &[ValueId]| values.iter().map(|&value| d.ty(value).clone()).collect();
    let signature = FunctionType { inputs: types(operands), results: types(&op.results) };
    let site = Site { name: name.into(), attributes, model: model(name), signature };
    let (arguments, results) = (d.places(operands)?, d.define_all(&op.results)?);
    d.emit(move |machine, frame| site.run(machine, frame, &arguments, &results))
}

/// Decodes a call to the declared-only function `name`.
pub(crate) fn call(d: &mut Decoder, op: &Operation, name: &str, operands: &[ValueId]) -> Result<()> {
    if let Some(instruction) = builtin_instruction(name) {
        return builtin_call(d, op, instruction, operands);
    }
    let is_float = |&value: &ValueId| d.ty(value).as_float().is_some();
    if let Some(decode) = library::function(name) {
        return decode(d, op);
    }
    match libm::function(library::libm_name(name)) {
        Some(function)
            if operands.len() == function.arity()
                && op.results.len() == 1
                && operands.iter().chain(&op.results).all(is_float) =>
        {
            d.float_op(op, function)
        }
        _ => emit_site(d, op, name, None, operands),
    }
}

pub(crate) fn call_indirectly(machine: &mut Machine, callee: SymbolId, call: &Call, frame: &mut Frame) -> Result<()> {
    let symbol = machine.program.symbols.get(callee);
    let site = Site {
        name: symbol.name.into(),
        attributes: None,
        model: model(symbol.name),
        signature: symbol.op.signature().or_malformed("a function")?,
    };
    well_formed(site.signature.inputs.len() == call.arguments.len(), "as many arguments as the function declares")?;
    site.run(machine, frame, &call.arguments, &call.results)
}

/// Decodes an operation of an unknown dialect, whose meaning is up to the host.
pub(crate) fn unknown_operation(d: &mut Decoder, op: &Operation) -> Result<()> {
    let attributes = rustc_hash::FxBuildHasher.hash_one((&op.properties, &op.attributes));
    emit_site(d, op, &op.name, Some(attributes), &op.operands)
}
