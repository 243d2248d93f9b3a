//! What lies behind a SPIR-V pointer, as an input or an observed global.

use referee_interp::{Layout, Result};
use referee_ir::dialects::spirv::{self, SpirvType};
use referee_ir::{Operation, Type};

use crate::port::{Port, PortKind};

/// `ty` as an array of as many dimensions as lie densely in memory.
fn as_array(mut ty: Type) -> Type {
    let mut shape = Vec::new();
    let is_dense = |element: &Type, stride: i64| Layout::of(element, 1).is_ok_and(|it| it.size == stride as u64);
    loop {
        ty = match SpirvType::of(&ty) {
            Some(SpirvType::Struct(members)) if members.len() == 1 && members[0].offset.unwrap_or(0) == 0 => {
                members[0].ty.clone()
            }
            Some(SpirvType::Array { count, element, stride }) if stride.is_none_or(|it| is_dense(&element, it)) => {
                shape.push(count);
                element
            }
            _ => return Type::tensor(shape, ty),
        };
    }
}

/// The port of a parameter that is a SPIR-V pointer: it stands for one value of the type that it points to.
pub(crate) fn pointee_port(pointer: &Type) -> Option<Result<Port>> {
    let port = Port::new(&as_array(spirv::sized_pointee(pointer)?), 1);
    Some(port.map(|port| Port { ty: pointer.clone(), kind: PortKind::Pointer, ..port }))
}

/// The port of a `spirv.GlobalVariable` that a function may write.
pub(crate) fn observed_global(global: &Operation) -> Option<Result<Port>> {
    let pointer = super::globals::pointer_type(global).filter(|_| global.is("spirv.GlobalVariable"))?;
    let is_read_only = matches!(&*spirv::storage_class(pointer)?, "Input" | "UniformConstant" | "PushConstant");
    pointee_port(pointer).filter(|_| !is_read_only)
}
