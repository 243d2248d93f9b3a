//! Types that the text leaves out because they follow from those that it has.

use super::form::Types;
use crate::affine::AffineExpr;
use crate::dialects::gpu::MmaMatrix;
use crate::dialects::llvm::LlvmType;
use crate::dialects::spirv::{self, SpirvType};
use crate::{Operation, TensorType, Type, TypeKind, VectorType, read_type};

/// From the types of the named variables, joined, and the op's attributes.
pub(super) type Derivation = fn(&[Type], &Operation) -> Option<Types>;

fn each(types: &[Type], derive: impl Fn(&Type) -> Option<Type>) -> Option<Types> {
    types.iter().map(derive).collect()
}

fn one(ty: Option<Type>) -> Option<Types> {
    ty.map(|ty| Types::from_elem(ty, 1))
}

pub(super) fn derivation(name: &str) -> Derivation {
    match name {
        "element" => |types, _| each(types, |ty| Some(ty.element().clone())),
        "bool" => |types, _| each(types, |ty| Some(with_element(ty, Type::integer(1)))),
        "i1_each" => |types, _| each(types, |_| Some(Type::integer(1))),
        "part" => |types, _| each(types, complex_part),
        "first" => |types, _| one(types.first().cloned()),
        "tensors" => |types, _| Some(types.iter().filter(|ty| ty.as_tensor().is_some()).cloned().collect()),
        "as_tensor" => |types, _| each(types, as_tensor),
        "inputs" => |types, _| Some(types.first()?.as_function()?.inputs.clone().into()),
        "outputs" => |types, _| Some(types.first()?.as_function()?.results.clone().into()),
        "of_value" => |_, op| one(op.attribute("value")?.ty().cloned()),
        "lanes" => |types, _| lanes(types.first()?),
        "pointee" => |types, _| each(types, pointee),
        "member" => |types, op| {
            let path = op.integers("position").or_else(|| op.integers("indices"))?;
            one(path.iter().try_fold(types.first()?.clone(), |ty, &index| member(&ty, Some(index))))
        },
        "first_member" => |types, _| each(types, |ty| member(ty, Some(0))),
        "fragment_element" => |types, _| each(types, |ty| MmaMatrix::of(ty).map(|matrix| matrix.element)),
        "with_flag" => |types, _| each(types, |ty| read_type(&format!("!llvm.struct<({ty}, i1)>")).ok()),
        "extracted" => |types, op| one(extracted(types.first()?, op.integers("static_position")?.len())),
        "shuffled" => |types, op| one(shuffled(types.first()?, op.integers("mask")?.len())),
        "doubled" => |types, _| each(types, doubled),
        "outer" => |types, _| one(outer_product(types)),
        "transfer_mask" => |types, op| one(transfer_mask(types.first()?, op)),
        _ => panic!("`{name}` derives no type"),
    }
}

fn vector_of(dimensions: impl IntoIterator<Item = (i64, bool)>, element: &Type) -> Type {
    let (shape, scalable) = dimensions.into_iter().unzip();
    TypeKind::Vector(VectorType { shape, scalable, element: element.clone() }).into()
}

fn dimensions(vector: &VectorType) -> impl Iterator<Item = (i64, bool)> {
    vector.shape.iter().copied().zip(vector.scalable.iter().copied())
}

fn with_element(ty: &Type, element: Type) -> Type {
    match ty.kind() {
        TypeKind::Vector(vector) => vector_of(dimensions(vector), &element),
        TypeKind::Tensor(tensor) => TypeKind::Tensor(TensorType { element, ..tensor.clone() }).into(),
        _ => element,
    }
}

fn complex_part(ty: &Type) -> Option<Type> {
    if let TypeKind::Complex(part) = ty.kind() { Some(part.clone()) } else { None }
}

pub(super) fn as_tensor(ty: &Type) -> Option<Type> {
    let memref = ty.as_memref()?;
    Some(
        TypeKind::Tensor(TensorType { shape: memref.shape.clone(), element: memref.element.clone(), encoding: None })
            .into(),
    )
}

fn lanes(ty: &Type) -> Option<Types> {
    const MOST_RESULTS: usize = 1 << 16;
    Some(Types::from_elem(ty.element().clone(), ty.element_count().filter(|&count| count <= MOST_RESULTS)?))
}

fn extracted(ty: &Type, depth: usize) -> Option<Type> {
    let vector = ty.as_vector()?;
    Some(if depth < vector.shape.len() {
        vector_of(dimensions(vector).skip(depth), &vector.element)
    } else {
        vector.element.clone()
    })
}

fn shuffled(ty: &Type, count: usize) -> Option<Type> {
    let vector = ty.as_vector().filter(|_| count > 0)?;
    let leading = (count as i64, vector.scalable.first() == Some(&true));
    Some(vector_of([leading].into_iter().chain(dimensions(vector).skip(1)), &vector.element))
}

fn doubled(ty: &Type) -> Option<Type> {
    let mut sizes: Vec<_> = dimensions(ty.as_vector()?).collect();
    let (last, scalable) = sizes.pop().unwrap_or((1, false));
    sizes.push((last.checked_mul(2)?, scalable));
    Some(vector_of(sizes, ty.element()))
}

fn outer_product(types: &[Type]) -> Option<Type> {
    let left = types.first()?.as_vector()?;
    Some(vector_of(types.iter().filter_map(Type::as_vector).flat_map(dimensions), &left.element))
}

/// A transfer's mask has the vector's dimensions in the order of memory, without the broadcast ones.
fn transfer_mask(ty: &Type, op: &Operation) -> Option<Type> {
    let map = op.attribute("permutation_map")?.as_affine_map()?;
    let mut axes: Vec<_> = (map.results.iter().zip(dimensions(ty.as_vector()?)))
        .filter_map(|(result, size)| if let AffineExpr::Dimension(axis) = result { Some((*axis, size)) } else { None })
        .collect();
    axes.sort();
    if axes.is_empty() {
        axes.push((0, (1, false)));
    }
    Some(vector_of(axes.into_iter().map(|(_, size)| size), &Type::integer(1)))
}

fn pointee(ty: &Type) -> Option<Type> {
    match LlvmType::of(ty) {
        Some(LlvmType::Pointer { pointee, .. }) => pointee,
        _ => spirv::pointee(ty),
    }
}

/// A part of a vector or of an llvm or SPIR-V aggregate. Only a struct needs to know which.
pub(super) fn member(ty: &Type, index: Option<i64>) -> Option<Type> {
    let index = index.and_then(|index| usize::try_from(index).ok());
    match (LlvmType::of(ty), SpirvType::of(ty)) {
        (Some(LlvmType::Struct { fields, .. }), _) => fields.into_iter().nth(index?),
        (_, Some(SpirvType::Struct(members))) => members.into_iter().nth(index?).map(|member| member.ty),
        (Some(LlvmType::Array { element, .. }), _)
        | (_, Some(SpirvType::Array { element, .. } | SpirvType::CooperativeMatrix { element, .. })) => Some(element),
        (_, Some(SpirvType::Matrix { column, .. })) => Some(column),
        _ => ty.as_vector().map(|vector| vector.element.clone()),
    }
}
