//! Operations that give another view of the same buffer.

use referee_ir::{Dimension, Operation, Type, ValueId};

use crate::decode::Decoder;
use crate::dialects::affine::eval::map_attribute;
use crate::exec::{Frame, Slot};
use crate::fault::{OrMalformed, check_each, check_equal, check_index, check_size, well_formed};
use crate::view::element_address;
use crate::{Fault, Indices, Memory, Result, Undefined, View};

/// Result 0 is what `make` makes of the view in operand 0.
fn derive(
    d: &mut Decoder,
    op: &Operation,
    make: impl Fn(View, &mut Memory, &Frame) -> Result<View> + Send + Sync + 'static,
) -> Result<()> {
    let (source, types) = (d.operand(op, 0)?, [d.memref_type(op.operands[0])?, d.memref_type(d.result_value(op, 0)?)?]);
    if types.iter().any(|ty| ty.shape.is_some() && ty.strided_layout().is_none()) && types[0].layout != types[1].layout
    {
        return Err(Fault::unsupported("a view of a memref whose layout is not strided"));
    }
    let (is_ranked, layout, out) = (types[1].shape.is_some(), types[1].strided_layout(), d.result(op, 0)?);
    d.emit(move |machine, frame| {
        let source = View::read(&frame[source], &mut machine.memory)?;
        let aligned = source.aligned;
        let mut view =
            make(source, &mut machine.memory, frame).map_err(|fault| machine.memory.locate(fault, aligned))?;
        view.sizes.iter().try_for_each(|&size| check_size("a size", size).map(drop))?;
        layout.iter().for_each(|layout| view.adopt(layout));
        if is_ranked {
            well_formed(view.words().count() == out.len as usize, "a result of the view's rank")?;
            frame.set_words(out, view.words());
        } else {
            frame.set_words(out, view.unranked_words(&mut machine.memory)?);
        }
        Ok(())
    })
}

pub fn cast(d: &mut Decoder, op: &Operation) -> Result<()> {
    let ty = d.memref_type(d.result_value(op, 0)?)?.clone();
    derive(d, op, move |view, _, _| view.check_type(&ty).map(|()| view))
}

/// The offsets, sizes and strides of a slice, and which of its dimensions a rank-reduced type keeps.
pub struct SliceSlots {
    lists: [Vec<Slot>; 3],
    pub kept: Vec<usize>,
}

pub struct Slice {
    pub offsets: Indices,
    pub sizes: Indices,
    pub strides: Indices,
}

impl SliceSlots {
    /// From the usual three attributes of `op` and their `dynamic` operands. `slice` is the type of the slice.
    pub fn new(d: &mut Decoder, op: &Operation, dynamic: [&[ValueId]; 3], slice: &Type) -> Result<SliceSlots> {
        let lists = [
            d.mixed(op, "static_offsets", dynamic[0])?,
            d.mixed(op, "static_sizes", dynamic[1])?,
            d.mixed(op, "static_strides", dynamic[2])?,
        ];
        let (sizes, shape) =
            (op.integers("static_sizes").unwrap_or_default(), slice.shape().or_malformed("a ranked slice")?);
        let mut kept: Vec<usize> = Vec::new();
        for (axis, &size) in sizes.iter().enumerate() {
            let is_needed = sizes.len() - axis == shape.len() - kept.len();
            if shape.get(kept.len()).is_some_and(|&wanted| size != 1 || wanted == Some(1) || is_needed) {
                kept.push(axis);
            }
        }
        let drops_only_ones = sizes.iter().enumerate().all(|(axis, &size)| size == 1 || kept.contains(&axis));
        well_formed(
            drops_only_ones && kept.len() == shape.len() && lists[1].len() == lists[2].len(),
            "sizes and strides that fit the slice's type",
        )?;
        Ok(SliceSlots { lists, kept })
    }

    /// The slice of `source`, which it must lie within.
    pub fn view(&self, frame: &Frame, source: &View) -> Result<View> {
        self.read(frame)?.of(source, &self.kept)
    }

    pub fn read(&self, frame: &Frame) -> Result<Slice> {
        Ok(Slice {
            offsets: frame.indices(&self.lists[0])?,
            sizes: frame.indices(&self.lists[1])?,
            strides: frame.indices(&self.lists[2])?,
        })
    }
}

impl Slice {
    /// Undefined behaviour unless every element that the slice names lies within `bounds`.
    pub fn check_within(&self, bounds: &[i64]) -> Result<()> {
        well_formed(
            self.offsets.len() == bounds.len() && self.sizes.len() == bounds.len(),
            "an offset and a size for each dimension",
        )?;
        check_each(bounds, |axis, &bound| {
            if check_size("the size of a slice", self.sizes[axis])? > 0 {
                check_index(axis, self.offsets[axis], bound)?;
                check_index(
                    axis,
                    self.offsets[axis].saturating_add((self.sizes[axis] - 1).saturating_mul(self.strides[axis])),
                    bound,
                )?;
            }
            Ok(())
        })
    }

    /// The slice of `source`, with the dimensions in `kept`.
    pub fn of(&self, source: &View, kept: &[usize]) -> Result<View> {
        self.check_within(&source.sizes)?;
        let offset = self
            .offsets
            .iter()
            .zip(&source.strides)
            .fold(source.offset, |sum, (offset, stride)| sum.wrapping_add(offset.wrapping_mul(*stride)));
        let strides = kept.iter().map(|&axis| source.strides[axis].wrapping_mul(self.strides[axis])).collect();
        Ok(View { offset, sizes: kept.iter().map(|&axis| self.sizes[axis]).collect(), strides, ..*source })
    }
}

/// The offsets, sizes and strides that follow the source, as in `memref.subview` and `tensor.extract_slice`.
pub fn slice_operands<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<SliceSlots> {
    let [_, offsets, sizes, strides] = d.groups(op)?;
    SliceSlots::new(d, op, [offsets, sizes, strides], d.result_type(op, 0)?)
}

pub fn subview<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    let slots = slice_operands(d, op)?;
    derive(d, op, move |source, _, frame| slots.view(frame, &source))
}

pub fn reinterpret<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    let slots = slice_operands(d, op)?;
    derive(d, op, move |source, _, frame| {
        let Slice { offsets, sizes, strides } = slots.read(frame)?;
        Ok(View { offset: *offsets.first().or_malformed("an offset")?, sizes, strides, ..source })
    })
}

pub fn view(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (shift, result) = (d.word_operand(op, 1)?, d.result_value(op, 0)?);
    let (sizes, size) = (
        d.fill_in(&d.ty(result).shape().or_malformed("a ranked memref")?, &op.operands[2..])?,
        d.element_layout(result)?.size,
    );
    derive(d, op, move |source, _, frame| {
        let (shift, dense) = (frame.index(shift)?, View::contiguous(0, &frame.indices(&sizes)?));
        let bytes = i64::try_from(dense.element_count().saturating_mul(size)).unwrap_or(i64::MAX);
        Slice { offsets: [shift][..].into(), sizes: [bytes][..].into(), strides: [1][..].into() }
            .check_within(&source.sizes)?;
        Ok(View {
            allocated: source.allocated,
            aligned: element_address(source.aligned, source.offset.wrapping_add(shift), 1)?,
            ..dense
        })
    })
}

pub fn reshape(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (shape, element) = (d.operand(op, 1)?, d.element_layout(op.operands[1])?);
    let width = element
        .as_scalar()
        .map(|scalar| scalar.width())
        .filter(|&width| width <= 64)
        .or_malformed("sizes of at most 64 bits")?;
    let ty = d.memref_type(d.result_value(op, 0)?)?.clone();
    derive(d, op, move |source, memory, frame| {
        let words = frame.view(shape)?.load_words(memory, &element)?;
        let sizes: Indices =
            words.iter().map(|word| word.require("a size").map(|_| word.signed(width))).collect::<Result<_>>()?;
        let view = View { strides: View::row_major_strides(&sizes), sizes, ..source };
        check_equal("the number of elements", source.element_count() as i64, view.element_count() as i64)?;
        view.check_type(&ty).map(|()| view)
    })
}

/// For each dimension of the collapsed side, how many dimensions of the expanded side it stands for.
pub fn reassociation(op: &Operation) -> Result<Vec<usize>> {
    let groups = op.attribute("reassociation").and_then(|groups| groups.as_array());
    groups
        .and_then(|groups| groups.iter().map(|group| group.as_array().map(<[_]>::len)).collect())
        .or_malformed("a reassociation")
}

/// The result sizes of an `expand_shape`, on memrefs or on tensors.
pub struct Expansion {
    pub groups: Vec<usize>,
    /// Before MLIR 19, the one dynamic size of a group is not given but follows from the source.
    sizes: Vec<Option<Slot>>,
}

impl Expansion {
    pub fn new(d: &mut Decoder, op: &Operation) -> Result<Expansion> {
        let sizes = if op.attribute("static_output_shape").is_some() {
            d.mixed(op, "static_output_shape", op.operands.get(1..).unwrap_or_default())?
                .into_iter()
                .map(Some)
                .collect()
        } else {
            let shape: Vec<Dimension> = d.result_type(op, 0)?.shape().or_malformed("a ranked result")?;
            shape
                .into_iter()
                .map(|size| size.map(|size| d.index_constant(size)).transpose())
                .collect::<Result<Vec<_>>>()?
        };
        let groups = reassociation(op)?;
        well_formed(groups.is_empty() || groups.iter().sum::<usize>() == sizes.len(), "groups that cover the result")?;
        Ok(Expansion { groups, sizes })
    }

    pub fn sizes(&self, frame: &Frame, source: &[i64]) -> Result<Indices> {
        let mut sizes: Indices =
            self.sizes.iter().map(|slot| slot.map_or(Ok(1), |slot| frame.index(slot))).collect::<Result<_>>()?;
        sizes.iter().try_for_each(|&size| check_size("a size", size).map(drop))?;
        let mut first = 0;
        check_each(self.groups.iter().zip(source), |_, (&count, &whole)| {
            let product = |sizes: &[i64]| {
                sizes[first..first + count].iter().fold(1i64, |product, &size| product.saturating_mul(size))
            };
            if let Some(open) = (first..first + count).find(|&axis| self.sizes[axis].is_none()) {
                sizes[open] = whole.checked_div(product(&sizes)).unwrap_or(0);
            }
            check_equal("the product of the new sizes", whole, product(&sizes))?;
            first += count;
            Ok(())
        })?;
        Ok(sizes)
    }
}

pub fn expand(d: &mut Decoder, op: &Operation) -> Result<()> {
    let expansion = Expansion::new(d, op)?;
    derive(d, op, move |source, _, frame| {
        let sizes = expansion.sizes(frame, &source.sizes)?;
        let (mut strides, mut rest) = (Indices::new(), &sizes[..]);
        for (&count, &stride) in expansion.groups.iter().zip(&source.strides) {
            strides.extend(
                View::row_major_strides(rest.split_off(..count).unwrap_or_default())
                    .into_iter()
                    .map(|inner| inner.wrapping_mul(stride)),
            );
        }
        strides.resize(sizes.len(), 1);
        Ok(View { sizes, strides, ..source })
    })
}

pub fn collapse(d: &mut Decoder, op: &Operation) -> Result<()> {
    let groups = reassociation(op)?;
    derive(d, op, move |source, _, _| {
        let mut view = View { sizes: Indices::new(), strides: Indices::new(), ..source };
        let mut axes = source.sizes.iter().copied().zip(source.strides.iter().copied());
        for &count in &groups {
            let group: Vec<_> = axes.by_ref().take(count).collect();
            let spanning: Vec<_> = group.iter().filter(|(size, _)| *size != 1).collect();
            if source.element_count() > 0
                && spanning.windows(2).any(|pair| pair[0].1 != pair[1].0.wrapping_mul(pair[1].1))
            {
                return Err(Undefined::Rule("the dimensions to collapse are not evenly spaced as one").into());
            }
            view.sizes.push(group.iter().fold(1i64, |product, (size, _)| product.saturating_mul(*size)));
            view.strides.push(spanning.last().copied().or(group.last()).map_or(1, |(_, stride)| *stride));
        }
        Ok(view)
    })
}

pub fn transpose(d: &mut Decoder, op: &Operation) -> Result<()> {
    let rank = d.rank(d.operand_value(op, 0)?)?;
    let order = map_attribute(op, &["permutation"])?
        .as_projection()
        .filter(|order| order.iter().all(|&axis| axis < rank))
        .or_malformed("a permutation")?;
    derive(d, op, move |source, _, _| {
        let permuted = |values: &Indices| order.iter().map(|&axis| values[axis]).collect();
        Ok(View { sizes: permuted(&source.sizes), strides: permuted(&source.strides), ..source })
    })
}
