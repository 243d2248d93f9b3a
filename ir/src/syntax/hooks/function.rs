//! Function signatures and the other irregular parts of `func`, `llvm`, `gpu` and `nvvm`.

use super::{Arguments, Hook, cannot_print};
use crate::dialects::llvm::LlvmType;
use crate::print::Commas;
use crate::read::{Parser, Result};
use crate::syntax::draft::Draft;
use crate::syntax::field::dialect_attribute;
use crate::syntax::print::Writer;
use crate::{Attribute, AttributeKind, Dictionary, FunctionType, Type, TypeKind, read_type};

pub(super) const HOOKS: &[Hook] = &[
    Hook { name: "function", read: read_function, print: print_function },
    Hook { name: "attributions", read: read_attributions, print: print_attributions },
    Hook { name: "async", read: read_async, print: print_async },
    Hook { name: "callee", read: read_callee, print: print_callee },
    Hook { name: "callee_type", read: read_callee_type, print: print_callee_type },
    Hook { name: "clauses", read: read_clauses, print: cannot_print },
    Hook { name: "ptx_types", read: infer_ptx_types, print: cannot_print },
    Hook { name: "string_type", read: infer_string_type, print: require_global_type },
];

const ASYNC_TOKEN: &str = "!gpu.async.token";

fn optional_dictionary(parser: &mut Parser) -> Result<Dictionary> {
    if parser.at_brace() { parser.dictionary() } else { Ok(Dictionary::default()) }
}

/// `%name: type {attributes}`; a declaration need not name its arguments.
fn parameter<'t>(parser: &mut Parser<'t>, draft: &mut Draft<'t>) -> Result<(Type, Dictionary)> {
    let name = if parser.peek() == Some(b'%') { Some(parser.argument_name(())?) } else { None };
    if name.is_some() {
        parser.expect(":")?;
    }
    let (ty, attributes, location) = (parser.ty()?, optional_dictionary(parser)?, parser.trailing_location(None)?);
    if let Some(mut name) = name {
        name.location = location.unwrap_or(name.location);
        draft.add_argument(name.with_type(|()| ty.clone()));
    }
    Ok((ty, attributes))
}

/// Keeps the attributes of a list of types under `name`, if there are any, and returns the types.
fn keep_attributes(draft: &mut Draft, name: &str, list: Vec<(Type, Dictionary)>) -> Vec<Type> {
    let (types, attributes): (_, Vec<_>) = list.into_iter().unzip();
    if attributes.iter().any(|entries| !entries.is_empty()) {
        let all = attributes.into_iter().map(|entries| AttributeKind::Dictionary(entries).into());
        draft.set(name, AttributeKind::Array(all.collect()));
    }
    types
}

/// `(parameters) -> results`. With the argument `llvm`, the type is an `!llvm.func`.
fn read_function<'t>(parser: &mut Parser<'t>, draft: &mut Draft<'t>, arguments: Arguments) -> Result<()> {
    let is_llvm = arguments == ["llvm"];
    let parameters = parser.list("(", ")", |parser| {
        if is_llvm && parser.eat("...") { Ok(None) } else { parameter(parser, draft).map(Some) }
    })?;
    let is_variadic = parameters.last() == Some(&None);
    let results = match (parser.eat("->"), parser.peek()) {
        (false, _) => Vec::new(),
        (_, Some(b'(')) => parser.list("(", ")", |parser| Ok((parser.ty()?, optional_dictionary(parser)?)))?,
        _ => vec![(parser.ty()?, Dictionary::default())],
    };
    let inputs = keep_attributes(draft, "arg_attrs", parameters.into_iter().flatten().collect());
    let results = keep_attributes(draft, "res_attrs", results);
    let ty = match &results[..] {
        _ if !is_llvm => Some(TypeKind::Function(FunctionType { inputs, results }).into()),
        [] | [_] => {
            let result = results.first().map_or("void".into(), Type::to_string);
            let inputs = inputs.iter().map(Type::to_string).chain(is_variadic.then(|| "...".into()));
            read_type(&format!("!llvm.func<{result} ({})>", Commas(inputs))).ok()
        }
        _ => None,
    };
    let Some(ty) = ty else { return draft.fail(parser, "has at most one result") };
    draft.set("function_type", AttributeKind::Type(ty));
    Ok(())
}

/// Each type with the attributes that `name` holds for it, and with an argument's name if `named`.
fn spell_parameters(writer: &mut Writer, types: &[Type], name: &str, named: bool) -> Option<Vec<String>> {
    let attributes =
        writer.take(name).map_or(Some(&[][..]), |all| all.as_array().filter(|all| all.len() == types.len()))?;
    let spell = |(index, ty): (usize, &Type)| {
        let name = if named { writer.argument(None, ty)? + ": " } else { String::new() };
        let entries = attributes.get(index).and_then(Attribute::as_dictionary).filter(|entries| !entries.is_empty());
        Some(format!("{name}{ty}{}", entries.map_or(String::new(), |entries| format!(" {entries}"))))
    };
    types.iter().enumerate().map(spell).collect()
}

fn print_function(writer: &mut Writer, _: Arguments) -> Option<()> {
    let (ty, signature) = (writer.take("function_type")?.as_type()?, writer.op.signature()?);
    let mut inputs = spell_parameters(writer, &signature.inputs, "arg_attrs", writer.op.body().is_some())?;
    if let Some(LlvmType::Function { variadic: true, .. }) = LlvmType::of(ty) {
        inputs.push("...".into());
    }
    writer.put(format_args!("({})", Commas(&inputs)));
    match &spell_parameters(writer, &signature.results, "res_attrs", false)?[..] {
        [] => {}
        [only] if !only.starts_with('(') && !only.ends_with('}') => writer.put(format_args!("-> {only}")),
        results => writer.put(format_args!("-> ({})", Commas(results))),
    }
    Some(())
}

const WORKGROUP_COUNT: &str = "workgroup_attributions";

/// The buffers of a kernel, `(%name : type, ...)`, in the memory that the argument names.
fn read_attributions<'t>(parser: &mut Parser<'t>, draft: &mut Draft<'t>, memory: Arguments) -> Result<()> {
    let buffers = parser.list("(", ")", |parser| parameter(parser, draft))?;
    if memory[0] == "workgroup" {
        draft.set(WORKGROUP_COUNT, Attribute::integer(buffers.len(), Type::integer(64)));
    }
    keep_attributes(draft, &format!("{}_attrib_attrs", memory[0]), buffers);
    Ok(())
}

fn print_attributions(writer: &mut Writer, memory: Arguments) -> Option<()> {
    let mut buffers = writer.arguments_left();
    if memory[0] == "workgroup" {
        buffers = buffers.get(..usize::try_from(writer.take(WORKGROUP_COUNT)?.as_integer()?).ok()?)?;
    }
    let buffers = spell_parameters(writer, &writer.types(buffers), &format!("{}_attrib_attrs", memory[0]), true)?;
    (!buffers.is_empty()).then(|| writer.put_fact(format_args!("({})", Commas(&buffers))))
}

/// The word `async` gives an op a token, `Z`, as its last result.
fn read_async(parser: &mut Parser, draft: &mut Draft, _: Arguments) -> Result<()> {
    if parser.eat_word("async") {
        draft.bindings.bind('Z', read_type(ASYNC_TOKEN));
    }
    Ok(())
}

fn print_async(writer: &mut Writer, _: Arguments) -> Option<()> {
    let Some(token) = writer.ty('Z') else { return Some(()) };
    (read_type(ASYNC_TOKEN).ok()? == token).then(|| writer.put("async"))
}

/// The function pointer of an indirect `llvm.call`, which leads its operands.
fn read_callee<'t>(parser: &mut Parser<'t>, draft: &mut Draft<'t>, _: Arguments) -> Result<()> {
    parser.value_use().map(|callee| draft.add_operands(0, [callee]))
}

fn print_callee(writer: &mut Writer, _: Arguments) -> Option<()> {
    let callee = writer.groups[0].split_off(..1).filter(|_| writer.op.attribute("callee").is_none())?;
    let name = writer.operands(callee).concat();
    writer.put(name);
    Some(())
}

fn print_callee_type(writer: &mut Writer, _: Arguments) -> Option<()> {
    let pointer = writer.module.type_of(*writer.op.operands.first()?);
    let signature = FunctionType { inputs: writer.types(writer.groups[0]), results: writer.types(&writer.op.results) };
    writer.put(format_args!("{pointer}, {signature}"));
    Some(())
}

fn read_callee_type(parser: &mut Parser, draft: &mut Draft, _: Arguments) -> Result<()> {
    // MLIR 16 leaves out the pointer's type.
    let known = draft.operands(0).next().and_then(|callee| parser.type_of_defined(callee));
    let pointer = match known {
        Some(pointer) if parser.peek() == Some(b'(') => pointer,
        _ => parser.ty().and_then(|pointer| parser.expect(",").map(|()| pointer))?,
    };
    draft.signature = parser.signature()?;
    draft.signature.inputs.insert(0, pointer);
    Ok(())
}

/// The clauses of `llvm.landingpad`, such as `(catch %value : type)`. Their types are `A`.
fn read_clauses<'t>(parser: &mut Parser<'t>, draft: &mut Draft<'t>, _: Arguments) -> Result<()> {
    let mut types = Vec::new();
    while parser.eat("(") {
        if !parser.eat_word("filter") {
            parser.expect_word("catch")?;
        }
        draft.add_operands(0, [parser.value_use()?]);
        parser.expect(":")?;
        types.push(parser.ty()?);
        parser.expect(")")?;
    }
    draft.bindings.bind('A', types);
    Ok(())
}

/// An `llvm.mlir.global` that holds a string need not give its type.
fn infer_string_type(parser: &mut Parser, draft: &mut Draft, _: Arguments) -> Result<()> {
    if draft.op.attribute("global_type").is_none() {
        let bytes = draft.op.attribute("value").and_then(Attribute::as_bytes);
        let Some(Ok(ty)) = bytes.map(|bytes| read_type(&format!("!llvm.array<{} x i8>", bytes.len()))) else {
            return parser.expected("`:` and a type");
        };
        draft.set("global_type", AttributeKind::Type(ty));
    }
    Ok(())
}

fn require_global_type(writer: &mut Writer, _: Arguments) -> Option<()> {
    writer.op.attribute("global_type").map(drop)
}

/// `nvvm.mma.sync` need not name the PTX types of its multiplicands, `A` and `B`, if they are floats.
fn infer_ptx_types(parser: &mut Parser, draft: &mut Draft, _: Arguments) -> Result<()> {
    for multiplicand in ['A', 'B'] {
        let name = format!("multiplicand{multiplicand}PtxType");
        let ptx_type = match draft.ty(multiplicand).element().as_float().map(|format| format.name()) {
            _ if draft.op.attribute(&name).is_some() => continue,
            Some("f32") => "tf32",
            Some(same @ ("f16" | "f64")) => same,
            _ => return draft.fail(parser, format_args!("needs `{name}`")),
        };
        draft.set(name, dialect_attribute("#nvvm.mma_type", ptx_type));
    }
    Ok(())
}
