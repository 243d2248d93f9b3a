//! `--convert-scf-to-spirv`: structured control flow, with the functions, arithmetic and buffers around it.

mod arithmetic;
mod control;

use std::mem::take;

use referee_ir::dialects::spirv::pointer_to;
use referee_ir::{Attribute, Name, Operation, Type, TypeKind, ValueId, VerifyError};
use rustc_hash::FxHashSet;

use super::attributes::{dialect_attribute, dialect_type, int_of, of_type};
use super::rewrite::{Rewriter, Rewritten};
use super::structured::has_known_terminators;

const BUFFER: &str = "StorageBuffer";

pub fn run(b: &Rewriter, root: &mut Operation) -> Result<(), VerifyError> {
    let attributes = root.descendants().flat_map(Operation::all_attributes);
    let referenced: FxHashSet<Name> =
        attributes.filter_map(|(_, attribute)| attribute.as_symbol_ref()).flatten().cloned().collect();
    // A function whose callers stay must keep its signature, and so its buffers.
    let mut buffers = FxHashSet::default();
    let mut functions = FxHashSet::default();
    for op in root.descendants().skip(1).filter(|op| op.is("func.func")) {
        if op.symbol_name().is_some_and(|name| !referenced.contains(name)) && can_change_signature(b, op) {
            functions.insert(op.id);
            buffers.extend(op.descendants().flat_map(|op| op.operands.iter().copied()));
        }
    }
    let frozen: FxHashSet<_> =
        root.descendants().filter(|op| must_stay(op)).flat_map(Operation::descendants).map(|op| op.id).collect();
    b.rewrite(root, &|b, op| match &*op.name {
        _ if frozen.contains(&op.id) => None,
        "func.func" if functions.contains(&op.id) => function(b, op),
        _ if op.dialect() == "scf" && has_known_terminators(op) => control::rewrite(b, op, &buffers),
        "memref.load" | "memref.store" => access(b, op, &buffers),
        _ => arithmetic::rewrite(b, op),
    })
}

/// Affine operations restrict where their indices come from, and a named `linalg` operation fixes its body.
fn must_stay(op: &Operation) -> bool {
    match op.name.strip_prefix("linalg.") {
        Some(name) => !matches!(name, "generic" | "map" | "reduce"),
        None => op.attribute("function_type").is_some() && op.descendants().any(|inner| inner.dialect() == "affine"),
    }
}

/// The SPIR-V type for `ty`. An `index` has 32 bits, and a static buffer becomes a pointer to its elements.
fn convert(ty: &Type) -> Option<Type> {
    match ty.kind() {
        TypeKind::Index => Some(Type::integer(32)),
        TypeKind::Integer { width: 1 | 8 | 16 | 32 | 64, .. } => Some(ty.clone()),
        TypeKind::Float(format) if matches!(format.name(), "f16" | "f32" | "f64") => Some(ty.clone()),
        TypeKind::Vector(vector) if matches!(vector.shape[..], [2..=4]) && vector.scalable == [false] => {
            Some(Type::vector(&vector.shape, convert(&vector.element)?))
        }
        TypeKind::MemRef(memref) if memref.has_identity_layout() && !memref.element.is_index() => {
            memref.memory_space.as_ref()?.keywords().find(|&class| class == BUFFER)?;
            let (element, count) = (convert(&memref.element)?, ty.element_count().filter(|&count| count > 0)?);
            let stride = element.bit_width().filter(|&width| width >= 32)? / 8;
            let block = format!("(!spirv.array<{count} x {element}, stride={stride}> [0])");
            Some(pointer_to(&dialect_type("spirv.struct", Some(block)), BUFFER))
        }
        _ => None,
    }
}

fn convert_all(types: &[Type]) -> Option<Vec<Type>> {
    types.iter().map(convert).collect()
}

/// `values` as their SPIR-V types; one that has none stays as it is.
fn converted(b: &Rewriter, values: &[ValueId]) -> Vec<ValueId> {
    values.iter().map(|&value| convert(&b.ty(value)).map_or(value, |ty| b.cast(value, &ty))).collect()
}

fn constant(b: &Rewriter, value: Attribute, ty: &Type) -> ValueId {
    b.op("spirv.Constant", &[]).with("value", value).result(ty)
}

fn int(b: &Rewriter, value: i64) -> Option<ValueId> {
    Some(constant(b, int_of(&Type::integer(32), value.into())?, &Type::integer(32)))
}

/// Whether each type of the signature converts, and no operation needs a buffer as a memref.
fn can_change_signature(b: &Rewriter, function: &Operation) -> bool {
    let Some(signature) = function.signature().filter(|_| function.body().is_some()) else { return false };
    let takes_pointers = |op: &Operation| op.is("memref.load") || op.is("memref.store") || op.dialect() == "scf";
    let is_buffer = |&value: &ValueId| b.ty(value).as_memref().is_some() && convert(&b.ty(value)).is_some();
    convert_all(&signature.inputs).is_some()
        && convert_all(&signature.results).is_some_and(|results| results.len() <= 1)
        && function.descendants().all(|op| takes_pointers(op) || !op.operands.iter().chain(&op.results).any(is_buffer))
}

fn function(b: &Rewriter, op: &mut Operation) -> Rewritten {
    let mut signature = op.signature()?;
    (signature.inputs, signature.results) = (convert_all(&signature.inputs)?, convert_all(&signature.results)?);
    let mut blocks = op.regions.pop()?.blocks;
    blocks[0] = b.retyped(take(&mut blocks[0]), &signature.inputs);
    for block in blocks.iter_mut().filter(|block| block.terminator().is_some_and(|last| last.is("func.return"))) {
        let name = if signature.results.is_empty() { "spirv.Return" } else { "spirv.ReturnValue" };
        b.terminate(block, |values| b.op(name, &converted(b, values)).done());
    }
    let function = b.op("spirv.func", &[]).with("sym_name", op.attribute("sym_name").cloned());
    let function = function.with("function_type", of_type(TypeKind::Function(signature).into()));
    let function = function.with("function_control", dialect_attribute("spirv.function_control", "None"));
    Some(function.region(blocks).results(&[]))
}

fn access(b: &Rewriter, op: &Operation, buffers: &FxHashSet<ValueId>) -> Rewritten {
    let (stored, rest) = op.operands.split_at_checked(op.is("memref.store").into())?;
    let (&buffer, indices) = rest.split_first().filter(|(buffer, _)| buffers.contains(buffer))?;
    let (ty, zero) = (b.ty(buffer), int(b, 0)?);
    let mut offset = zero;
    for (index, size) in converted(b, indices).into_iter().zip(ty.static_shape()?) {
        let row = if offset == zero { None } else { Some(b.binary("spirv.IMul", offset, int(b, size)?)) };
        offset = row.map_or(index, |row| b.binary("spirv.IAdd", row, index));
    }
    let chain = b.op("spirv.AccessChain", &[b.cast(buffer, &convert(&ty)?), zero, offset]);
    let address = chain.result(&pointer_to(ty.element(), BUFFER));
    let name = if stored.is_empty() { "spirv.Load" } else { "spirv.Store" };
    Some(b.op(name, &[&[address], stored].concat()).results(&b.types(&op.results)))
}
