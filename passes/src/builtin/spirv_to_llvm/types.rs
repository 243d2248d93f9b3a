//! SPIR-V types as `llvm` types.

use referee_ir::dialects::spirv::SpirvType;
use referee_ir::{Type, TypeKind};

use crate::builtin::attributes::dialect_type;

pub fn pointer() -> Type {
    dialect_type("llvm.ptr", None)
}

/// Inside an llvm type, other llvm types drop their prefix.
fn listed(types: &[Type]) -> String {
    types.iter().map(|ty| ty.to_string().replace("!llvm.", "")).collect::<Vec<_>>().join(", ")
}

fn array(count: i64, element: &Type) -> Option<Type> {
    Some(dialect_type("llvm.array", Some(format!("{count} x {}", listed(&[convert(element)?])))))
}

pub fn function(inputs: &[Type], results: &[Type]) -> Type {
    let result = if results.is_empty() { "void".into() } else { listed(results) };
    dialect_type("llvm.func", Some(format!("{result} ({})", listed(inputs))))
}

/// `None` for images, and where a stride or an offset is not the one that LLVM would choose.
pub fn convert(ty: &Type) -> Option<Type> {
    match ty.kind() {
        TypeKind::Integer { width, .. } => Some(Type::integer(*width)),
        TypeKind::Float(_) => Some(ty.clone()),
        TypeKind::Vector(vector) if vector.scalable == [false] => {
            Some(Type::vector(&vector.shape, convert(&vector.element)?))
        }
        _ => match SpirvType::of(ty)? {
            SpirvType::Pointer { .. } => Some(pointer()),
            SpirvType::Array { count, element, .. } => natural_layout(ty).and(array(count.unwrap_or(0), &element)),
            SpirvType::Matrix { columns, column } => array(columns, &column),
            SpirvType::Struct(members) => {
                let fields = members.iter().map(|member| convert(&member.ty)).collect::<Option<Vec<_>>>()?;
                natural_layout(ty).map(|_| dialect_type("llvm.struct", Some(format!("({})", listed(&fields)))))
            }
            SpirvType::CooperativeMatrix { .. } => None,
        },
    }
}

pub fn convert_all(types: &[Type]) -> Option<Vec<Type>> {
    types.iter().map(convert).collect()
}

/// LLVM's size and alignment in bytes, unless the type's decorations ask for another layout.
fn natural_layout(ty: &Type) -> Option<(u64, u64)> {
    let repeated = |element: &Type, count: i64, stride: Option<i64>| {
        let (size, align) = natural_layout(element)?;
        stride.is_none_or(|stride| stride as u64 == size).then_some((size.checked_mul(count as u64)?, align))
    };
    if let Some(width) = ty.element().bit_width() {
        let bits = u64::from(width).checked_mul(ty.element_count().unwrap_or(1) as u64)?;
        return bits.div_ceil(8).checked_next_power_of_two().map(|size| (size, size));
    }
    match SpirvType::of(ty)? {
        SpirvType::Pointer { .. } => Some((8, 8)),
        SpirvType::Array { count, element, stride } => repeated(&element, count.unwrap_or(0), stride),
        SpirvType::Matrix { columns, column } => repeated(&column, columns, None),
        SpirvType::Struct(members) => {
            let (mut end, mut widest) = (0u64, 1);
            for member in members {
                let (size, align) = natural_layout(&member.ty)?;
                let offset = end.checked_next_multiple_of(align)?;
                let is_rearranged =
                    member.decorations.iter().any(|name| matches!(&**name, "RowMajor" | "MatrixStride"));
                if is_rearranged || member.offset.is_some_and(|given| given as u64 != offset) {
                    return None;
                }
                (end, widest) = (offset.checked_add(size)?, widest.max(align));
            }
            Some((end.checked_next_multiple_of(widest)?, widest))
        }
        SpirvType::CooperativeMatrix { .. } => None,
    }
}
