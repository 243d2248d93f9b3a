//! Values in the terms of the original signature, whatever a later stage passes them as.

use referee_interp::{Fault, Indices, Layout, Packed, Result, ScalarType, Shape, View, Words};
use referee_ir::{Dimension, FunctionType, StridedLayout, Type};

/// The most words that one input or output may have.
pub(crate) const LARGEST_DATUM: usize = 1 << 24;
/// How many bytes a pointer argument points to.
pub(crate) const POINTEE_BYTES: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PortKind {
    /// Scalars, vectors and aggregates.
    Plain,
    Tensor,
    Buffer,
    /// A bare pointer, which stands for the bytes behind it.
    Pointer,
}

/// The type of a parameter or result, as an array of elements.
#[derive(Clone, Debug)]
pub struct Port {
    pub ty: Type,
    pub kind: PortKind,
    /// `None` when unranked.
    pub shape: Option<Vec<Dimension>>,
    pub element_type: Type,
    pub element: Layout,
    /// The scalars of one element.
    pub scalars: Vec<ScalarType>,
    /// A buffer's strides and offset, unless it is row-major.
    pub layout: Option<StridedLayout>,
}

/// The value of a [`Port`].
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Datum {
    pub shape: Shape,
    /// The words of each element, in row-major order.
    pub words: Packed,
    /// Where a buffer's elements lie, unless row-major.
    pub placement: Option<Box<Placement>>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Placement {
    pub offset: i64,
    pub strides: Indices,
}

#[derive(Clone, Debug)]
pub(crate) struct Signature {
    pub parameters: Vec<Port>,
    pub results: Vec<Port>,
}

impl Port {
    pub fn new(ty: &Type, vscale: usize) -> Result<Port> {
        if let Some(held) = referee_ir::dialects::gpu::held_as(ty) {
            return Port::new(&held, vscale);
        }
        let (mut element_type, mut layout) = (ty.element().clone(), None);
        let (kind, shape) = if let Some(memref) = ty.as_memref() {
            layout = memref.strided_layout().filter(|_| !memref.has_identity_layout());
            (PortKind::Buffer, ty.shape())
        } else if ty.as_tensor().is_some() {
            (PortKind::Tensor, ty.shape())
        } else if ty.as_dialect().is_some() && Layout::of(ty, vscale)?.as_scalar() == Some(ScalarType::Pointer) {
            element_type = Type::integer(8);
            (PortKind::Pointer, Some(vec![Some(POINTEE_BYTES as i64)]))
        } else {
            let lanes = ty.as_vector().map(|vector| Layout::vector_shape(vector, vscale)).unwrap_or_default();
            (PortKind::Plain, Some(lanes.into_iter().map(|size| Some(size as i64)).collect()))
        };
        let element = Layout::of(&element_type, vscale)?;
        if element.words == 0 && ty != ty.element() {
            return Err(Fault::unsupported(format_args!("a value of type {ty}, whose elements are empty")));
        }
        let fixed =
            shape.iter().flatten().flatten().fold(element.words, |words, &size| words.saturating_mul(size as usize));
        // Even an empty array's strides have to fit.
        let span = shape.iter().flatten().flatten().try_fold(1i64 << 16, |span, &size| span.checked_mul(size.max(1)));
        if fixed.max(element.words) > LARGEST_DATUM || span.is_none() {
            return Err(Fault::unsupported(format_args!(
                "a value of type {ty}, which has more than {LARGEST_DATUM} numbers"
            )));
        }
        Ok(Port { ty: ty.clone(), kind, shape, element_type, scalars: element.scalars(), element, layout })
    }

    /// Each scalar of a value, as its type and its first word.
    pub(crate) fn scalars_in(&self, words: usize) -> impl Iterator<Item = (ScalarType, usize)> {
        let starts = self
            .scalars
            .iter()
            .cycle()
            .scan(0, |next, &scalar| Some((scalar, std::mem::replace(next, *next + scalar.words()))));
        starts.take_while(move |&(_, start)| start < words)
    }

    pub(crate) fn is_scalar(&self) -> bool {
        self.kind == PortKind::Plain
            && self.element.as_scalar().is_some()
            && self.shape.as_ref().is_some_and(Vec::is_empty)
    }

    /// A value of this port as nested lists of at most `most` elements.
    pub fn show(&self, datum: &Datum, most: usize) -> String {
        referee_interp::show_array(&datum.shape, most, &|position| self.show_element(datum, position))
    }

    pub(crate) fn show_element(&self, datum: &Datum, position: usize) -> String {
        referee_interp::show_element(&self.element_of(datum, position), &self.element_type, &self.element)
    }

    pub(crate) fn element_of(&self, datum: &Datum, position: usize) -> Words {
        datum.words.slice(position * self.element.words..(position + 1) * self.element.words)
    }
}

impl Datum {
    pub(crate) fn new(shape: Shape, words: impl Into<Packed>) -> Datum {
        Datum { shape, words: words.into(), placement: None }
    }

    /// Stands for a buffer that is yet to be written.
    pub(crate) fn unwritten(shape: Shape) -> Datum {
        Datum::new(shape, Packed::default())
    }

    /// The words of the scalar that begins at word `start`.
    pub(crate) fn scalar(&self, scalar: ScalarType, start: usize) -> Words {
        self.words.slice(start..start + scalar.words())
    }

    /// A view of this shape and placement that points nowhere yet.
    pub(crate) fn view(&self) -> View {
        let dense = View::contiguous(0, &self.shape.iter().map(|&size| size as i64).collect::<Indices>());
        match self.placement.as_deref() {
            Some(Placement { offset, strides }) => View { offset: *offset, strides: strides.clone(), ..dense },
            None => dense,
        }
    }
}

impl Signature {
    pub fn new(signature: &FunctionType, vscale: usize) -> Result<Signature> {
        let ports = |types: &[Type]| types.iter().map(|ty| Port::new(ty, vscale)).collect::<Result<_>>();
        Ok(Signature { parameters: ports(&signature.inputs)?, results: ports(&signature.results)? })
    }
}
