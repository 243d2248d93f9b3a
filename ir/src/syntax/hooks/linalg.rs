//! The regions of `linalg` ops that the text leaves out or shortens. The inputs have types `I`, and the outputs `O`.

use super::payload::Payload;
use super::{Arguments, Hook, prints_nothing};
use crate::affine::AffineMap;
use crate::print::Commas;
use crate::read::{Parser, Result};
use crate::syntax::draft::Draft;
use crate::syntax::form::{Bindings, Ending};
use crate::syntax::print::Writer;
use crate::{Attribute, AttributeKind, Dictionary, Type};

pub(super) const HOOKS: &[Hook] = &[
    Hook { name: "body", read: build_body, print: hide_body },
    Hook { name: "identity_maps", read: set_identity_maps, print: prints_nothing },
    Hook { name: "short_body", read: read_short_body, print: prints_nothing },
    Hook { name: "long_body", read: read_long_body, print: print_long_body },
];

fn element_types(bindings: &Bindings) -> Vec<Type> {
    let element = |ty: &Type| if ty.as_vector().is_some() { ty.clone() } else { ty.element().clone() };
    bindings.get('I').iter().chain(bindings.get('O')).map(element).collect()
}

/// The region of a named op, from the steps in the arguments.
fn build_body(parser: &mut Parser, draft: &mut Draft, steps: Arguments) -> Result<()> {
    let Some(payload) = Payload::following(steps, element_types(&draft.bindings), &draft.op) else {
        return draft.fail(parser, "is not defined for these operands");
    };
    draft.op.regions = vec![payload.build(&mut parser.module, &draft.op.location)];
    Ok(())
}

fn hide_body(writer: &mut Writer, steps: Arguments) -> Option<()> {
    // MLIR caches the maps of a named op here.
    writer.take("linalg.memoized_indexing_maps");
    let payload = Payload::following(steps, element_types(&writer.bindings), writer.op)?;
    payload.matches(writer.module, writer.op.body()?).then(|| writer.imply_region())
}

fn identity_maps(bindings: &Bindings) -> Option<Attribute> {
    let map = AttributeKind::AffineMap(AffineMap::identity(bindings.get('O').first()?.shape()?.len()));
    Some(AttributeKind::Array(vec![map.into(); element_types(bindings).len()]).into())
}

fn set_identity_maps(_: &mut Parser, draft: &mut Draft, _: Arguments) -> Result<()> {
    if let (None, Some(maps)) = (draft.op.attribute("indexing_maps"), identity_maps(&draft.bindings)) {
        draft.set("indexing_maps", maps);
    }
    Ok(())
}

/// Where [`read_short_body`] leaves the attributes of the op that it names.
const SHORT_ATTRIBUTES: &str = "payload attributes";

/// `{ arith.addf {attributes} }`, which stands for a region of that one op.
fn read_short_body<'t>(parser: &mut Parser<'t>, draft: &mut Draft<'t>, _: Arguments) -> Result<()> {
    if parser.eat("{") {
        draft.note = parser.word()?;
        let attributes = if parser.at_brace() { parser.dictionary()? } else { Dictionary::default() };
        draft.set(SHORT_ATTRIBUTES, AttributeKind::Dictionary(attributes));
        parser.expect("}")?;
    }
    Ok(())
}

/// `(%name: type, ...) { ... }`, unless the short form came earlier.
fn read_long_body<'t>(parser: &mut Parser<'t>, draft: &mut Draft<'t>, _: Arguments) -> Result<()> {
    let (types, inputs) = (element_types(&draft.bindings), draft.bindings.get('I').len());
    let is_map = draft.op.is("linalg.map");
    let region = match draft.op.properties.remove(SHORT_ATTRIBUTES).as_ref().and_then(Attribute::as_dictionary) {
        // A reduction takes its accumulator first; a map ignores its output.
        Some(attributes) => {
            let operands = (inputs..types.len()).filter(|_| !is_map).chain(0..inputs).collect();
            let Some(payload) = Payload::single(draft.note, attributes, operands, types) else {
                return draft.fail(parser, "needs an output");
            };
            payload.build(&mut parser.module, &draft.op.location)
        }
        None => {
            parser.list("(", ")", |parser| parser.typed_argument().map(|argument| draft.add_argument(argument)))?;
            let mut region = draft.region(parser, Ending::Block)?;
            // Before MLIR 22, the region of a map had no argument for the output.
            let arguments = &mut region.blocks[0].arguments;
            if is_map && arguments.len() == inputs {
                arguments.extend(types[inputs..].iter().map(|ty| parser.module.new_value(ty.clone())));
            }
            region
        }
    };
    draft.op.regions = vec![region];
    Ok(())
}

fn print_long_body(writer: &mut Writer, _: Arguments) -> Option<()> {
    let types = writer.types(writer.arguments_left());
    let arguments = types.iter().map(|ty| Some(format!("{}: {ty}", writer.argument(None, ty)?)));
    let text = format!("({})", Commas(arguments.collect::<Option<Vec<_>>>()?));
    writer.put(text);
    writer.region(writer.op.regions.first()?, Ending::Block)
}
