//! How SPIR-V's types lie in memory: at their stated offsets and strides, or else packed, as lowering to LLVM does.

use std::sync::Arc;

use referee_ir::Type;
use referee_ir::dialects::spirv::{Member, SpirvType};

use crate::exec::WARP_SIZE;
use crate::{Fault, Field, Layout, LayoutKind, Result, ScalarType};

/// Decorations and sizes beyond this could overflow an address.
const LARGEST_SIZE: u64 = 1 << 47;

fn bounded(size: Option<u64>) -> Result<u64> {
    size.filter(|&size| size <= LARGEST_SIZE).ok_or_else(|| Fault::unsupported("a type too large to hold"))
}

impl Layout {
    /// A runtime array has no elements of its own. Each lane of a subgroup holds an equal share of a cooperative matrix.
    pub(crate) fn of_spirv(ty: &Type) -> Option<Result<Layout>> {
        let array = |element: &Type, count: i64| Layout::array(Layout::of(element, 1)?, count as usize);
        Some(match SpirvType::of(ty)? {
            SpirvType::Pointer { .. } => Ok(Layout::scalar(ScalarType::Pointer)),
            SpirvType::Array { count, element, stride: None } => array(&element, count.unwrap_or(0)),
            SpirvType::Array { count, element, stride: Some(stride) } => {
                strided_array(&element, count.unwrap_or(0) as usize, stride as u64)
            }
            SpirvType::Struct(members) => structure(&members),
            SpirvType::Matrix { columns, column } => array(&column, columns),
            SpirvType::CooperativeMatrix { rows, columns, element } => {
                array(&element, (rows.saturating_mul(columns) as usize).div_ceil(WARP_SIZE) as i64)
            }
        })
    }
}

fn strided_array(element: &Type, count: usize, stride: u64) -> Result<Layout> {
    let element = Layout::of(element, 1)?;
    let size = bounded(stride.checked_mul(count as u64).map(|size| size.max(element.size * count.min(1) as u64)))?;
    let dense = Layout::array(element.clone(), count)?;
    Ok(Layout { kind: LayoutKind::Array { element: Arc::new(element), count, stride }, size, ..dense })
}

fn structure(members: &[Member]) -> Result<Layout> {
    if members.iter().flat_map(|member| &member.decorations).any(|name| matches!(&**name, "RowMajor" | "MatrixStride"))
    {
        return Err(Fault::unsupported("a matrix with a layout of its own"));
    }
    let layouts = members.iter().map(|member| Layout::of(&member.ty, 1)).collect::<Result<Vec<_>>>()?;
    let packed = Layout::structure(layouts.clone(), true)?;
    let Some(offsets) = members.iter().map(|member| member.offset).collect::<Option<Vec<_>>>() else {
        return Ok(packed);
    };
    let fields: Arc<[Field]> =
        offsets.into_iter().zip(layouts).map(|(offset, layout)| Field { offset: offset as u64, layout }).collect();
    let end = fields.iter().map(|field| field.offset + field.layout.size).max().unwrap_or(0);
    Ok(Layout { size: bounded(Some(end))?, kind: LayoutKind::Struct(fields), ..packed })
}
