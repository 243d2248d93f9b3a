//! The types of the `gpu` and `nvgpu` dialects, and the parameters of kernels.

use crate::read::Parser;
use crate::{Attribute, FunctionType, Operation, Type, read_type};

/// `!gpu.mma_matrix<16x8xf16, "AOp">`: a matrix that the lanes of a subgroup hold together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MmaMatrix {
    pub rows: usize,
    pub columns: usize,
    pub element: Type,
    /// Whether it is the `C` of `A * B + C`.
    pub is_accumulator: bool,
}

impl MmaMatrix {
    pub fn of(ty: &Type) -> Option<MmaMatrix> {
        let text = ty.as_dialect().filter(|text| &*text.name == "gpu.mma_matrix")?;
        let (tile, role) = text.body.as_deref()?.rsplit_once(',')?;
        let tile = Parser::whole(&format!("vector<{tile}>"), |parser| parser.ty()).ok()?;
        let [rows, columns] = <[i64; 2]>::try_from(tile.static_shape()?).ok()?.map(|size| u16::try_from(size).ok());
        Some(MmaMatrix {
            rows: rows?.into(),
            columns: columns?.into(),
            element: tile.element().clone(),
            is_accumulator: role.contains("COp"),
        })
    }
}

/// The type that a value of this `nvgpu` type is lowered to, and that holds it here too.
pub fn held_as(ty: &Type) -> Option<Type> {
    let text = ty.as_dialect()?;
    match &*text.name {
        "nvgpu.mbarrier.group" => {
            let count = text.body.as_deref()?.split_once("num_barriers").map_or("1", |(_, rest)| rest);
            read_type(&format!("memref<{}xi64, 3>", count.trim_matches([' ', '=']))).ok()
        }
        "nvgpu.mbarrier.token" => Some(Type::integer(64)),
        "nvgpu.tensormap.descriptor" => read_type("!llvm.ptr").ok(),
        _ => None,
    }
}

/// The last parameters of a lowered kernel that point to its workgroup buffers: the length and the element of each.
pub fn workgroup_parameters(function: &Operation) -> Vec<(u64, Type)> {
    let buffer = |attributes: &Attribute| {
        let text = attributes.as_dictionary()?.get("llvm.workgroup_attribution")?.as_dialect()?;
        let (length, element) = text.body.as_deref()?.split_once(',')?;
        Some((length.split(':').next()?.trim().parse().ok()?, read_type(element.trim()).ok()?))
    };
    let parameters = function.attribute("arg_attrs").and_then(Attribute::as_array).unwrap_or_default();
    let mut buffers: Vec<_> = parameters.iter().rev().map_while(buffer).collect();
    buffers.reverse();
    buffers
}

/// The signature of `function` as a caller sees it: a launch provides the workgroup buffers.
pub fn passed_signature(function: &Operation) -> Option<FunctionType> {
    let mut signature = function.signature()?;
    signature.inputs.truncate(signature.inputs.len().saturating_sub(workgroup_parameters(function).len()));
    Some(signature)
}
