//! How a TOSA operation gets its inputs and gives its results.
//!
//! Releases differ in whether a list or a zero point is an attribute or an operand. An [`Input`] hides that.

use std::sync::Arc;

use referee_ir::{Operation, ValueId};

use super::element::{Element, Int, require};
use crate::decode::Decoder;
use crate::exec::{Frame, Place};
use crate::fault::{OrMalformed, check_equal, check_index, check_positive, well_formed};
use crate::{Machine, Packed, Result, Shape, Tensor, Value, Word, for_each_index};

pub enum Input {
    Elements(Place),
    /// Integers, which arrive extended to 64 bits.
    Integers(Place, Int),
    Fixed(Arc<Tensor>),
}

/// Where a result goes, and the sizes that its type fixes.
pub struct Output {
    place: Place,
    shape: Option<Vec<Option<i64>>>,
}

fn list(words: Packed) -> Tensor {
    Tensor { shape: Shape::from_elem(words.len(), 1), words }
}

pub fn list_of(values: &[i64]) -> Tensor {
    list(values.iter().copied().map(Word::index).collect())
}

/// The number `name` in an attribute such as `#tosa.conv_quant<input_zp = 1, weight_zp = 2>`.
fn quantisation_field(op: &Operation, name: &str) -> Option<i64> {
    let body = op.attribute("quantization_info")?.as_dialect()?.body.as_deref()?;
    let mut fields = body.split([',', '<', '>']).filter_map(|field| field.split_once('='));
    fields.find(|(key, _)| key.trim() == name)?.1.trim().parse().ok()
}

impl Input {
    pub fn value(d: &Decoder, value: ValueId) -> Result<Input> {
        Element::of(d.ty(value))?;
        d.place(value).map(Input::Elements)
    }

    pub fn operand(d: &Decoder, op: &Operation, index: usize) -> Result<Input> {
        Input::value(d, d.operand_value(op, index)?)
    }

    /// A list of integers: operand `index`, or the attribute `name`.
    pub fn list(d: &Decoder, op: &Operation, index: usize, name: &str) -> Result<Input> {
        match op.operands.get(index) {
            Some(&value) => Ok(Input::Integers(d.place(value)?, Element::of(d.ty(value))?.int()?)),
            None => Ok(Input::Fixed(list_of(&op.integers(name).or_malformed(name)?).into())),
        }
    }

    /// A zero point or a shift: operand `index`, or the number `name` in an attribute, or zero.
    /// A float zero point arrives as the integer of its bits without the sign.
    pub fn number(d: &Decoder, op: &Operation, index: usize, name: &str) -> Result<Input> {
        let Some(&value) = op.operands.get(index) else {
            let number = op.integer(name).or_else(|| quantisation_field(op, name)).unwrap_or(0);
            return Ok(Input::Fixed(list_of(&[number]).into()));
        };
        let int = match Element::of(d.ty(value))? {
            Element::Int(int) => int,
            Element::Float(format) => Int::signed(format.width() - 1),
        };
        Ok(Input::Integers(d.place(value)?, int))
    }

    pub fn fetch(&self, frame: &mut Frame) -> Result<Arc<Tensor>> {
        let place = match self {
            Input::Elements(place) | Input::Integers(place, _) => place,
            Input::Fixed(tensor) => return Ok(tensor.clone()),
        };
        let mut tensor = match frame.get(*place)? {
            Value::Words(words) => Arc::new(list(words[..].into())),
            Value::Tensor(tensor) => check_not_empty(&tensor.shape).map(|()| tensor)?,
        };
        if let Input::Integers(_, int) = self {
            let extended = |word: Word| word.require("a parameter").map(|_| Word::index(int.read(word) as i64));
            let words = tensor.words.iter().map(extended).collect::<Result<_>>()?;
            tensor = Arc::new(Tensor { shape: tensor.shape.clone(), words });
        }
        Ok(tensor)
    }
}

fn check_not_empty(shape: &[usize]) -> Result<()> {
    shape.iter().try_for_each(|&size| check_positive("a size of a TOSA tensor", size as i64).map(drop))
}

impl Output {
    pub fn new(d: &mut Decoder, op: &Operation, index: usize) -> Result<Output> {
        let value = d.result_value(op, index)?;
        Element::of(d.ty(value))?;
        Ok(Output { place: d.define(value)?, shape: d.ty(value).shape() })
    }

    pub fn set(&self, frame: &mut Frame, tensor: Arc<Tensor>) -> Result<()> {
        if let Place::Words(slot) = self.place {
            check_equal("the length of a shape", slot.len.into(), tensor.words.len() as i64)?;
            tensor.words.read(0, 1, &mut frame[slot]);
            return Ok(());
        }
        check_not_empty(&tensor.shape)?;
        if let Some(declared) = &self.shape {
            check_equal("the rank", declared.len() as i64, tensor.shape.len() as i64)?;
            for (declared, &size) in declared.iter().zip(&tensor.shape) {
                check_equal("a size of the result", declared.unwrap_or(size as i64), size as i64)?;
            }
        }
        frame.set(self.place, Value::Tensor(tensor))
    }
}

/// Emits an operation with any number of inputs and one result.
pub fn emit_variadic<T: Into<Arc<Tensor>>>(
    d: &mut Decoder,
    op: &Operation,
    inputs: Vec<Input>,
    compute: impl Fn(&mut Machine, Vec<Arc<Tensor>>) -> Result<T> + Send + Sync + 'static,
) -> Result<()> {
    let (output, id) = (Output::new(d, op, 0)?, op.id);
    d.emit(move |machine, frame| {
        let tensors = inputs.iter().map(|input| input.fetch(frame)).collect::<Result<_>>()?;
        let mut result = compute(machine, tensors)?.into();
        if let Some(fresh) = Arc::get_mut(&mut result).filter(|fresh| !fresh.words.is_defined()) {
            fresh.words = fresh.words.iter().map(|word| word.made_by(id)).collect();
        }
        output.set(frame, result)
    })
}

/// Emits an operation with `N` inputs and one result.
pub fn emit<const N: usize, T: Into<Arc<Tensor>>>(
    d: &mut Decoder,
    op: &Operation,
    inputs: [Input; N],
    compute: impl Fn(&mut Machine, [Arc<Tensor>; N]) -> Result<T> + Send + Sync + 'static,
) -> Result<()> {
    emit_variadic(d, op, inputs.into(), move |machine, tensors| {
        compute(machine, tensors.try_into().ok().or_malformed("a tensor for each input")?)
    })
}

/// The entries of a list or a number.
pub fn integers(list: &Tensor) -> Vec<i64> {
    list.words.iter().map(|word| word.bits as i64).collect()
}

/// The entries of a list that must have `N`.
pub fn entries<const N: usize>(list: &Tensor) -> Result<[i64; N]> {
    check_equal("the length of a list", N as i64, list.words.len() as i64)?;
    Ok(std::array::from_fn(|at| list.words.get(at).bits as i64))
}

/// A zero point for elements of this type. Only 8-bit integers may have one other than zero.
pub fn zero_point(number: &Tensor, element: Element) -> Result<i128> {
    let zero_point = entries::<1>(number)?[0].into();
    let is_allowed = zero_point == 0 || matches!(element, Element::Int(Int { width: 8, .. }));
    require(is_allowed, "a zero point", zero_point, "zero, unless the elements are 8-bit integers").map(|()| zero_point)
}

/// The sizes of a tensor that must have rank `N`.
pub fn sizes<const N: usize>(tensor: &Tensor) -> Result<[i64; N]> {
    check_equal("the rank", N as i64, tensor.shape.len() as i64)?;
    Ok(std::array::from_fn(|axis| tensor.shape[axis] as i64))
}

/// The attribute `axis`.
pub fn axis(op: &Operation) -> Result<usize> {
    op.integer("axis").and_then(|axis| usize::try_from(axis).ok()).or_malformed("an axis that is not negative")
}

/// The size of a dimension that the tensor must have.
pub fn size_along(tensor: &Tensor, axis: usize) -> Result<i64> {
    let rank = tensor.shape.len();
    check_equal("the rank", rank.max(axis + 1) as i64, rank as i64).map(|()| tensor.shape[axis] as i64)
}

/// The attribute `name`, a list of `length` numbers of 32 bits.
pub fn attribute_list(op: &Operation, name: &str, length: usize) -> Result<Vec<i64>> {
    let values = op.integers(name).filter(|values| values.len() == length).or_malformed(name)?;
    well_formed(values.iter().all(|&value| i32::try_from(value).is_ok()), "numbers of 32 bits").map(|()| values)
}

/// The row-major position of an index, which must be in range.
pub fn position(tensor: &Tensor, index: impl IntoIterator<Item = i64>) -> Result<usize> {
    index.into_iter().zip(&tensor.shape).enumerate().try_fold(0, |position, (axis, (index, &size))| {
        check_index(axis, index, size as i64).map(|()| position * size + index as usize)
    })
}

pub fn read(tensor: &Tensor, index: impl IntoIterator<Item = i64>) -> Result<Word> {
    position(tensor, index).map(|position| tensor.words.get(position))
}

/// `index` with another entry at `axis`.
pub fn with_entry(index: &[i64], axis: usize, entry: i64) -> impl Iterator<Item = i64> {
    index.iter().enumerate().map(move |(at, &old)| if at == axis { entry } else { old })
}

/// A tensor from a function of each index.
pub fn tabulate(
    machine: &mut Machine,
    sizes: &[i64],
    mut element: impl FnMut(&mut Machine, &[i64]) -> Result<Word>,
) -> Result<Tensor> {
    let size = |&size: &i64| check_positive("a size of the result", size).map(|size| size as usize);
    let shape: Shape = sizes.iter().map(size).collect::<Result<_>>()?;
    let (mut words, mut positions) = (Packed::filled(Word::ZERO, machine.reserve(&shape, 1)?), 0..);
    for_each_index(&shape, |index| element(machine, index).map(|word| words.set(positions.next().unwrap_or(0), word)))?;
    Ok(Tensor { shape, words })
}
