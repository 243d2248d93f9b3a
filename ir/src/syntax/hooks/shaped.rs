//! The irregular parts of `memref`, `tensor`, `vector` and `tosa`.

use super::{Arguments, Hook, cannot_print, prints_nothing};
use crate::affine::{AffineExpr, AffineMap};
use crate::read::{Parser, Result};
use crate::syntax::derive::as_tensor;
use crate::syntax::draft::{Draft, implied};
use crate::syntax::field::{dense_array, dialect_attribute, dialect_body};
use crate::syntax::print::Writer;
use crate::{Attribute, AttributeKind, Dictionary, Elements, Operation, Type};

pub(super) const HOOKS: &[Hook] = &[
    Hook { name: "initial_value", read: read_initial_value, print: print_initial_value },
    Hook { name: "output_shape", read: infer_output_shape, print: cannot_print },
    Hook { name: "transfer", read: set_transfer_defaults, print: hide_transfer_defaults },
    Hook { name: "traits", read: read_traits, print: print_traits },
    Hook { name: "yield_masked", read: yield_masked, print: prints_nothing },
    Hook { name: "tosa_attributes", read: read_tosa_attributes, print: print_tosa_attributes },
    Hook { name: "tosa_variable", read: read_tosa_variable, print: cannot_print },
];

fn initial_type(global: &Operation) -> Option<Type> {
    as_tensor(global.attribute("type")?.as_type()?)
}

/// The contents of a `memref.global`, whose type follows from the global's.
fn read_initial_value(parser: &mut Parser, draft: &mut Draft, _: Arguments) -> Result<()> {
    let value = match parser.eat_word("uninitialized") {
        true => AttributeKind::Unit.into(),
        false => parser.attribute_of(initial_type(&draft.op).as_ref())?,
    };
    draft.set("initial_value", value);
    Ok(())
}

fn print_initial_value(writer: &mut Writer, _: Arguments) -> Option<()> {
    let text = writer.take("initial_value")?.to_string();
    let ty = format!(" : {}", initial_type(writer.op)?);
    writer.put_fact(if text == "unit" { "uninitialized" } else { text.strip_suffix(&ty)? });
    Some(())
}

/// Before MLIR 19, `expand_shape` did not spell its result's sizes. Dynamic ones stay unspelled, as they were then.
fn infer_output_shape(_: &mut Parser, draft: &mut Draft, _: Arguments) -> Result<()> {
    if let Some(shape) = draft.ty('R').static_shape() {
        draft.set("static_output_shape", dense_array(64, &shape));
    }
    Ok(())
}

/// By default a transfer between `memory` and `vector` walks the innermost dimensions and may run out of bounds.
fn transfer_defaults(memory: &Type, vector: &Type) -> Option<[(&'static str, Attribute); 2]> {
    let (dimensions, lanes) = (memory.shape()?.len(), vector.as_vector()?);
    let rank = lanes.shape.len().checked_sub(memory.element().as_vector().map_or(0, |inner| inner.shape.len()))?;
    let results = match dimensions.checked_sub(rank) {
        Some(first) => (first..dimensions).map(AffineExpr::Dimension).collect(),
        // Only a written map makes sense here, unless this is a scalar's broadcast to one lane.
        None => vec![AffineExpr::Constant(0); rank],
    };
    let map = AttributeKind::AffineMap(AffineMap { dimensions, symbols: 0, results });
    let in_bounds = AttributeKind::Array(vec![Attribute::integer(0, Type::integer(1)); rank]);
    Some([("permutation_map", map.into()), ("in_bounds", in_bounds.into())])
}

/// Whether a transfer has dimensions enough to go without a `permutation_map`.
fn has_default_map(memory: &Type, vector: &Type) -> bool {
    let rank = |ty: &Type| ty.shape().map_or(0, |shape| shape.len());
    rank(memory) + rank(memory.element()) >= rank(vector)
}

fn set_transfer_defaults(parser: &mut Parser, draft: &mut Draft, _: Arguments) -> Result<()> {
    let (memory, vector) = (draft.ty('S'), draft.ty('V'));
    // Older releases also let a scalar fill a vector of one lane.
    let is_implied = has_default_map(&memory, &vector) || vector.static_shape() == Some(vec![1]);
    let has_map = is_implied || draft.op.attribute("permutation_map").is_some();
    let Some(defaults) = transfer_defaults(&memory, &vector).filter(|_| has_map) else {
        return draft
            .fail(parser, "needs a vector, and a memref or tensor of at least its rank or a `permutation_map`");
    };
    for (name, value) in defaults {
        if draft.op.attribute(name).is_none() {
            draft.set(name, value);
        }
    }
    Ok(())
}

fn hide_transfer_defaults(writer: &mut Writer, _: Arguments) -> Option<()> {
    let (memory, vector) = (writer.ty('S')?, writer.ty('V')?);
    let defaults = transfer_defaults(&memory, &vector)?;
    if has_default_map(&memory, &vector) {
        for (name, value) in defaults {
            writer.take_if(name, &value);
        }
    }
    Some(())
}

const ITERATORS: &str = "iterator_types";

/// The leading dictionary of `linalg.generic` and `vector.contract`. Its strings stand for the argument's attribute.
fn read_traits(parser: &mut Parser, draft: &mut Draft, iterator: Arguments) -> Result<()> {
    let traits = parser.attribute()?;
    let found = traits.as_dictionary().and_then(|entries| Some((entries, entries.get(ITERATORS)?.as_array()?)));
    let Some((entries, kinds)) = found else { return draft.fail(parser, "needs a dictionary with `iterator_types`") };
    if !kinds.iter().filter_map(Attribute::as_str).all(crate::syntax::field::is_flag_list) {
        return draft.fail(parser, "needs a word for each of its `iterator_types`");
    }
    let convert = |kind: &Attribute| kind.as_str().map_or(kind.clone(), |word| dialect_attribute(iterator[0], word));
    draft.absorb(entries);
    draft.set(ITERATORS, AttributeKind::Array(kinds.iter().map(convert).collect()));
    Ok(())
}

fn print_traits(writer: &mut Writer, iterator: Arguments) -> Option<()> {
    let convert = |kind: &Attribute| dialect_body(iterator[0], kind).or(kind.as_str()).map(Attribute::string);
    let kinds = writer.take(ITERATORS)?.as_array()?.iter().map(convert).collect::<Option<_>>()?;
    let mut entries = Dictionary::default();
    entries.insert(ITERATORS, AttributeKind::Array(kinds).into());
    for name in ["indexing_maps", "kind", "doc", "library_call"] {
        writer.take(name).map(|value| entries.insert(name, value.clone()));
    }
    writer.put(entries);
    Some(())
}

/// `vector.mask` yields the results of the op inside it.
fn yield_masked(parser: &mut Parser, draft: &mut Draft, _: Arguments) -> Result<()> {
    let body = &mut draft.op.regions[0].blocks[0].operations;
    if !body.last().is_some_and(|last| last.is("vector.yield")) {
        let mut end = implied(&mut parser.module, "vector.yield", &draft.op.location);
        end.operands = body.last().map(|masked| masked.results.clone()).unwrap_or_default();
        body.push(end);
    }
    Ok(())
}

/// A dictionary in which TOSA's enums are bare words, or strings before MLIR 22.
fn read_tosa_attributes(parser: &mut Parser, draft: &mut Draft, _: Arguments) -> Result<()> {
    let mut entries = Dictionary::default();
    let entry = |parser: &mut Parser| {
        let (name, has_value) = (parser.name()?, parser.eat("="));
        let is_word = parser.peek().is_some_and(|first| first.is_ascii_uppercase() || first == b'"');
        let value = match &*name {
            _ if !has_value => AttributeKind::Unit.into(),
            // MLIR 21 obeys this string, while 22 accepts and drops it. They disagree, so it stays as written.
            "nan_mode" if parser.peek() == Some(b'"') => {
                draft.op.properties.remove(&name);
                draft.op.attributes.insert(name, parser.attribute()?);
                return Ok(());
            }
            "mode" if is_word => dialect_attribute("#tosa.resize_mode", parser.enum_word()?),
            "nan_mode" | "rounding_mode" | "block_size" if is_word => {
                dialect_attribute(&format!("#tosa.{name}"), parser.enum_word()?)
            }
            _ => parser.attribute()?,
        };
        entries.insert(name, value);
        Ok(())
    };
    if parser.at_brace() {
        parser.list("{", "}", entry)?;
    }
    draft.absorb(&entries);
    Ok(())
}

fn print_tosa_attributes(writer: &mut Writer, _: Arguments) -> Option<()> {
    writer.dictionary();
    Some(())
}

/// `: type`, or `= value : type`.
fn read_tosa_variable(parser: &mut Parser, draft: &mut Draft, _: Arguments) -> Result<()> {
    let value = if parser.eat("=") { Some(parser.attribute()?) } else { None };
    let ty = parser.trailing_type(value.as_ref().and_then(Attribute::ty))?;
    let Some((shape, ty)) = ty.and_then(|ty| Some((ty.shape()?, ty))) else {
        return draft.fail(parser, "needs a ranked tensor type");
    };
    let sizes: Vec<_> = shape.iter().map(|size| size.unwrap_or(-1)).collect();
    let sizes = Elements::from_integers(Type::tensor([Some(sizes.len() as i64)], Type::index()), &sizes);
    sizes.into_iter().for_each(|sizes| draft.set("var_shape", AttributeKind::Dense(sizes)));
    value.into_iter().for_each(|value| draft.set("initial_value", value));
    draft.set("type", AttributeKind::Type(ty.element().clone()));
    Ok(())
}
