//! How a type lies in words and in memory. Sizes and alignments are those of LLVM on x86-64.

use std::sync::Arc;

use referee_ir::dialects::llvm::LlvmType;
use referee_ir::float::Format;
use referee_ir::{Type, TypeKind, VectorType};

use crate::{Fault, Result, Word};

/// The widest integer that runs. Division is quadratic in the width, so wider ones would seem to hang.
const WIDEST_INTEGER: u32 = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScalarType {
    Int(u32),
    Index,
    Float(Format),
    Pointer,
    /// A value of a type that we do not know. It can only be passed around.
    Opaque,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    pub kind: LayoutKind,
    pub words: usize,
    /// Bytes from one element of an array to the next.
    pub size: u64,
    pub align: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LayoutKind {
    Scalar(ScalarType),
    /// Lanes are packed bit to bit.
    Vector {
        element: ScalarType,
        lanes: usize,
    },
    Array {
        element: Arc<Layout>,
        count: usize,
        stride: u64,
    },
    Struct(Arc<[Field]>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    pub offset: u64,
    pub layout: Layout,
}

impl ScalarType {
    #[inline]
    pub fn width(self) -> u32 {
        match self {
            ScalarType::Int(width) => width,
            ScalarType::Float(format) => format.width(),
            ScalarType::Index | ScalarType::Pointer | ScalarType::Opaque => 64,
        }
    }

    #[inline]
    pub fn words(self) -> usize {
        self.width().div_ceil(64) as usize
    }

    /// The width of each of its words.
    pub fn word_widths(self) -> impl Iterator<Item = u32> + Clone {
        (0..self.width()).step_by(64).map(move |low| (self.width() - low).min(64))
    }

    /// How a lowering carries a word of this type in a `target`, or back: as it is, or as an index of another width.
    pub fn carrier(self, target: ScalarType) -> Option<impl Fn(Word) -> Word + Copy + use<>> {
        let (from, to) = (self.width(), target.width());
        let is_index = |a, b| a == ScalarType::Index && matches!(b, ScalarType::Int(..=64));
        let carry = move |word: Word| if from == to { word } else { word.extended(from).truncated(to) };
        (from == to || is_index(self, target) || is_index(target, self)).then_some(carry)
    }
}

fn too_large() -> Fault {
    Fault::unsupported("a type too large to hold")
}

impl Layout {
    /// Tensors have no layout. A ranked memref is its descriptor; an unranked one, a rank and a pointer to that.
    pub fn of(ty: &Type, vscale: usize) -> Result<Layout> {
        let of = |ty| Layout::of(ty, vscale);
        match ty.kind() {
            &TypeKind::Integer { width: width @ 1..=WIDEST_INTEGER, .. } => Ok(Layout::scalar(ScalarType::Int(width))),
            TypeKind::Index => Ok(Layout::scalar(ScalarType::Index)),
            &TypeKind::Float(format) => Ok(Layout::scalar(ScalarType::Float(format))),
            TypeKind::Function(_) => Ok(Layout::scalar(ScalarType::Pointer)),
            TypeKind::Complex(part) => Layout::structure(vec![of(part)?; 2], false),
            TypeKind::Tuple(items) => Layout::structure(items.iter().map(of).collect::<Result<_>>()?, false),
            TypeKind::Vector(vector) => Layout::of_vector(vector, vscale),
            TypeKind::MemRef(memref) => Layout::descriptor(memref.shape.as_ref().map(Vec::len)),
            TypeKind::None => Ok(Layout::scalar(ScalarType::Opaque)),
            TypeKind::Dialect(_) => match &LlvmType::of(ty) {
                Some(LlvmType::Pointer { .. }) => Ok(Layout::scalar(ScalarType::Pointer)),
                Some(LlvmType::Array { count, element }) => Layout::array(of(element)?, *count as usize),
                Some(LlvmType::Struct { fields, packed }) => {
                    Layout::structure(fields.iter().map(of).collect::<Result<_>>()?, *packed)
                }
                Some(LlvmType::Vector(vector)) => Layout::of_vector(vector, vscale),
                _ => Layout::of_spirv(ty)
                    .or_else(|| crate::dialects::tosa::layout(ty).map(Ok))
                    .or_else(|| crate::dialects::gpu::mma::lane_layout(ty))
                    .or_else(|| referee_ir::dialects::gpu::held_as(ty).map(|held| Layout::of(&held, vscale)))
                    .unwrap_or(Ok(Layout::scalar(ScalarType::Opaque))),
            },
            TypeKind::Integer { width, .. } if *width > WIDEST_INTEGER => Err(Fault::unsupported(format_args!(
                "the type {ty}, which is wider than the limit of {WIDEST_INTEGER} bits"
            ))),
            TypeKind::Integer { .. } | TypeKind::Tensor(_) => {
                Err(Fault::unsupported(format_args!("the type {ty} in this place")))
            }
        }
    }

    /// The sizes of a vector type when `vscale` has the given value.
    pub fn vector_shape(vector: &VectorType, vscale: usize) -> crate::Shape {
        let scaled =
            |(&size, &scalable): (&i64, &bool)| (size as usize).saturating_mul(if scalable { vscale } else { 1 });
        vector.shape.iter().zip(&vector.scalable).map(scaled).collect()
    }

    fn of_vector(vector: &VectorType, vscale: usize) -> Result<Layout> {
        let mut shape = Layout::vector_shape(vector, vscale);
        let (element, lanes) = (Layout::of(&vector.element, vscale)?, shape.pop().unwrap_or(1));
        let row = match element.kind {
            _ if element.words == 0 => return Err(Fault::unsupported("a vector of empty elements")),
            LayoutKind::Scalar(element) => {
                let bits = (lanes as u64)
                    .checked_mul(element.width().into())
                    .filter(|&bits| bits < 1 << 48)
                    .ok_or_else(too_large)?;
                let size = bits.div_ceil(8).next_power_of_two();
                Layout {
                    kind: LayoutKind::Vector { element, lanes },
                    words: lanes * element.words(),
                    size,
                    align: size,
                }
            }
            _ => Layout::array(element, lanes)?,
        };
        shape.into_iter().rev().try_fold(row, Layout::array)
    }

    pub fn scalar(scalar: ScalarType) -> Layout {
        let bytes = u64::from(scalar.width().div_ceil(8));
        let align = bytes.next_power_of_two().min(16);
        Layout { kind: LayoutKind::Scalar(scalar), words: scalar.words(), size: bytes.next_multiple_of(align), align }
    }

    pub fn array(element: Layout, count: usize) -> Result<Layout> {
        let size = element.size.checked_mul(count as u64).filter(|&size| size < 1 << 48).ok_or_else(too_large)?;
        let (words, align, stride) = (element.words * count, element.align, element.size);
        Ok(Layout { kind: LayoutKind::Array { element: Arc::new(element), count, stride }, words, size, align })
    }

    pub fn structure(members: Vec<Layout>, packed: bool) -> Result<Layout> {
        let (mut size, mut align, mut words, mut fields) = (0u64, 1, 0, Vec::new());
        for layout in members {
            let field_align = if packed { 1 } else { layout.align };
            let offset = size.next_multiple_of(field_align);
            size = Some(offset + layout.size).filter(|&size| size < 1 << 48).ok_or_else(too_large)?;
            (align, words) = (align.max(field_align), words + layout.words);
            fields.push(Field { offset, layout });
        }
        Ok(Layout { kind: LayoutKind::Struct(fields.into()), words, size: size.next_multiple_of(align), align })
    }

    /// The layout of a memref of this rank, or of an unranked one.
    pub fn descriptor(rank: Option<usize>) -> Result<Layout> {
        let (pointer, index) = (Layout::scalar(ScalarType::Pointer), Layout::scalar(ScalarType::Index));
        let fields = match rank {
            Some(rank) => vec![pointer.clone(), pointer, Layout::array(index, 1 + 2 * rank)?],
            None => vec![index, pointer],
        };
        Layout::structure(fields, false)
    }

    pub fn as_scalar(&self) -> Option<ScalarType> {
        if let LayoutKind::Scalar(scalar) = self.kind { Some(scalar) } else { None }
    }

    /// The type of the first scalar in it, which for a vector is that of every lane.
    pub fn first_scalar(&self) -> Option<ScalarType> {
        match &self.kind {
            LayoutKind::Scalar(scalar) | LayoutKind::Vector { element: scalar, .. } => Some(*scalar),
            LayoutKind::Array { element, .. } => element.first_scalar(),
            LayoutKind::Struct(fields) => fields.iter().find_map(|field| field.layout.first_scalar()),
        }
    }

    /// The alignment that an access needs when it states none: a scalar's own, and nothing more for the rest.
    pub fn access_align(&self) -> u64 {
        self.as_scalar().map_or(1, |_| self.align)
    }

    /// Every scalar in it, in the order of its words.
    pub fn scalars(&self) -> Vec<ScalarType> {
        match &self.kind {
            LayoutKind::Scalar(scalar) => vec![*scalar],
            LayoutKind::Vector { element, lanes } => vec![*element; *lanes],
            LayoutKind::Array { element, count, .. } => element.scalars().repeat(*count),
            LayoutKind::Struct(fields) => fields.iter().flat_map(|field| field.layout.scalars()).collect(),
        }
    }

    /// Member `index` of an array or struct: its first word, its byte offset and its layout.
    pub fn member(&self, index: usize) -> Option<(usize, u64, &Layout)> {
        match &self.kind {
            LayoutKind::Array { element, count, stride } if index < *count => {
                Some((index * element.words, index as u64 * stride, element))
            }
            LayoutKind::Struct(fields) => {
                let field = fields.get(index)?;
                Some((fields[..index].iter().map(|field| field.layout.words).sum(), field.offset, &field.layout))
            }
            _ => None,
        }
    }
}
