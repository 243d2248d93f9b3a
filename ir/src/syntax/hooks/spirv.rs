//! SPIR-V's pointers, whose types the text gives in parts. The pointer's type is `P`.

use super::{Arguments, Hook, cannot_print};
use crate::dialects::spirv::{pointee, pointer_to, storage_class};
use crate::read::{Parser, Result};
use crate::syntax::derive::member;
use crate::syntax::draft::Draft;
use crate::syntax::field::dialect_attribute;
use crate::syntax::notation::variable;
use crate::syntax::print::Writer;
use crate::{Attribute, Type, TypeKind};

pub(super) const HOOKS: &[Hook] = &[
    Hook { name: "storage", read: read_storage, print: print_storage },
    Hook { name: "pointee", read: read_pointee, print: print_pointee },
    Hook { name: "storage_class", read: set_storage_class, print: hide_storage_class },
    Hook { name: "chain_result", read: infer_chain_result, print: cannot_print },
];

/// The storage class of the pointer whose variable is the argument. Its pointee comes later.
fn read_storage(parser: &mut Parser, draft: &mut Draft, pointer: Arguments) -> Result<()> {
    let unfinished = pointer_to(&TypeKind::None.into(), parser.raw_string()?);
    variable(pointer[0]).inspect(|&pointer| draft.bindings.bind(pointer, [unfinished]));
    Ok(())
}

fn print_storage(writer: &mut Writer, _: Arguments) -> Option<()> {
    storage_class(&writer.ty('P')?).map(|storage| writer.put(format_args!("\"{storage}\"")))
}

fn read_pointee(parser: &mut Parser, draft: &mut Draft, pointers: Arguments) -> Result<()> {
    let pointee = parser.ty()?;
    for pointer in pointers.iter().filter_map(|name| variable(name)) {
        let finished = storage_class(&draft.ty(pointer)).map(|storage| pointer_to(&pointee, &storage));
        draft.bindings.bind(pointer, finished);
    }
    Ok(())
}

fn print_pointee(writer: &mut Writer, _: Arguments) -> Option<()> {
    pointee(&writer.ty('P')?).map(|pointee| writer.put(pointee))
}

fn storage_attribute(pointer: &Type) -> Option<Attribute> {
    storage_class(pointer).map(|storage| dialect_attribute("#spirv.storage_class", &storage))
}

fn set_storage_class(parser: &mut Parser, draft: &mut Draft, _: Arguments) -> Result<()> {
    let Some(storage) = storage_attribute(&draft.ty('P')) else { return draft.fail(parser, "needs a pointer type") };
    draft.set("storage_class", storage);
    Ok(())
}

fn hide_storage_class(writer: &mut Writer, _: Arguments) -> Option<()> {
    writer.take_if("storage_class", &storage_attribute(&writer.ty('P')?)?)
}

/// Before MLIR 20, an access chain did not spell its result, `R`. The indices are the last group.
fn infer_chain_result(parser: &mut Parser, draft: &mut Draft, _: Arguments) -> Result<()> {
    let result = pointee(&draft.ty('P')).zip(storage_class(&draft.ty('P'))).and_then(|(pointee, storage)| {
        let mut indices = draft.operands(draft.form.operands.len() - 1);
        Some(pointer_to(&indices.try_fold(pointee, |ty, index| member(&ty, parser.spirv_constant(index)))?, &storage))
    });
    draft.bindings.bind('R', result);
    Ok(())
}
