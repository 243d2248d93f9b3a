//! Reductions along an axis, and matrix products.

use std::sync::Arc;

use referee_ir::Operation;

use super::element::{Element, exact, ignores_nan, on_words};
use super::elementwise::broadcast;
use super::operands::{Input, axis, emit, read, size_along, sizes, tabulate, with_entry, zero_point};
use crate::decode::Decoder;
use crate::fault::check_equal;
use crate::scalar::products::{Products, Walk};
use crate::scalar::{Freedom, Kernel, Latitude};
use crate::{Machine, Packed, Result, Shape, Tensor, Word};

/// Sums of products in an accumulator's type. Floats may be added in any order.
pub struct Accumulator {
    pub element: Element,
    add: Kernel,
    multiply: Kernel,
}

impl Accumulator {
    pub fn new(d: &Decoder, element: Element) -> Result<Accumulator> {
        let (add, multiply) = (element.add(d, Freedom::REORDER)?, element.multiply(d, Freedom::CONTRACT)?);
        Ok(Accumulator { element, add, multiply })
    }

    /// In the type that the attribute `acc_type` names, or else in `default`.
    pub fn of(d: &Decoder, op: &Operation, default: Element) -> Result<Accumulator> {
        let named = op.attribute("acc_type").and_then(|attribute| attribute.as_type());
        Accumulator::new(d, named.map_or(Ok(default), Element::of)?)
    }

    /// `tensor` less its zero point, in the accumulator's type.
    pub fn widen(&self, machine: &mut Machine, tensor: Arc<Tensor>, from: Element, zero: &Tensor) -> Result<Tensor> {
        let zero = zero_point(zero, from)?;
        let kernel = match (from, self.element) {
            (Element::Int(from), Element::Int(to)) => exact([from], to, move |[value]| to.fit(value - zero)),
            _ => from.convert(self.element, Freedom::REORDER),
        };
        broadcast(machine, &kernel, &[tensor])
    }

    pub fn add(&self, latitude: &mut Latitude, sum: Word, term: Word) -> Result<Word> {
        on_words(&self.add, latitude, sum, term)
    }

    /// All the sums of a nest of loops, whose `strides` lead through the two factors and the sums.
    /// `None` if they must go one by one through [`Self::dot`], as when one could overflow.
    pub fn all_sums(
        &self,
        machine: &mut Machine,
        loops: &[i64],
        factors: [&Tensor; 2],
        strides: [&[i64]; 3],
    ) -> Result<Option<Packed>> {
        let loops: Shape = loops.iter().map(|&size| size.max(0) as usize).collect();
        let product_of = |is_summed: bool| {
            let chosen = loops.iter().zip(strides[2]).filter(|&(_, &stride)| (stride == 0) == is_summed);
            chosen.fold(1usize, |count, (&size, _)| count.saturating_mul(size))
        };
        let products = match self.element {
            _ if machine.latitude.is_exploring() => None,
            Element::Float(_) => Products::of(&self.multiply, &self.add),
            Element::Int(int) => {
                let largest = |tensor: &Tensor| tensor.words.iter().map(|word| int.read(word).abs()).max().unwrap_or(0);
                let bound = factors.into_iter().map(largest).fold(product_of(true) as i128, i128::saturating_mul);
                (bound < 1 << (int.width - 1)).then_some(Products::Int(int.width))
            }
        };
        let Some(products) = products else { return Ok(None) };
        let mut sums = machine.filled([product_of(false)][..].into(), &[Word::ZERO])?.words;
        let walks = strides.map(|strides| Walk { first: 0, strides: strides.into() });
        Ok(products.accumulate(&loops, walks, factors.map(|it| &it.words), &mut sums).then_some(sums))
    }

    /// `sum` plus the product of each pair.
    pub fn dot(
        &self,
        latitude: &mut Latitude,
        sum: Word,
        mut pairs: impl Iterator<Item = (Word, Word)>,
    ) -> Result<Word> {
        pairs.try_fold(sum, |sum, (a, b)| {
            let product = on_words(&self.multiply, latitude, a, b)?;
            self.add(latitude, sum, product)
        })
    }
}

/// The steps of as many products as all `sizes` multiply to.
pub fn product_steps(sizes: &[&[i64]]) -> u64 {
    const STEPS_PER_PRODUCT: u64 = 4;
    sizes.concat().iter().fold(STEPS_PER_PRODUCT, |steps, size| steps.saturating_mul(size.unsigned_abs()))
}

/// Gives each line along `axis` to `fold`. The result keeps that dimension, with size one.
fn along(
    machine: &mut Machine,
    input: &Tensor,
    axis: usize,
    fold: impl Fn(&mut Latitude, &[Word]) -> Result<Word>,
) -> Result<Tensor> {
    let (length, mut line) = (size_along(input, axis)?, Vec::new());
    machine.spend(input.words.len() as u64)?;
    tabulate(machine, &with_entry(&input.sizes(), axis, 1).collect::<Vec<_>>(), |machine, index| {
        line.clear();
        (0..length).try_for_each(|at| read(input, with_entry(index, axis, at)).map(|word| line.push(word)))?;
        fold(&mut machine.latitude, &line)
    })
}

pub fn reduce(d: &mut Decoder, op: &Operation, kernel: Kernel) -> Result<()> {
    let axis = axis(op)?;
    emit(d, op, [Input::operand(d, op, 0)?], move |machine, [input]| {
        along(machine, &input, axis, |latitude, line| {
            line[1..].iter().try_fold(line[0], |result, &word| on_words(&kernel, latitude, result, word))
        })
    })
}

pub fn sum(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (axis, accumulator) = (axis(op)?, Accumulator::new(d, Element::result(d, op)?)?);
    emit(d, op, [Input::operand(d, op, 0)?], move |machine, [input]| {
        along(machine, &input, axis, |latitude, line| {
            let start = accumulator.element.empty_sum(latitude);
            line.iter().try_fold(start, |sum, &word| accumulator.add(latitude, sum, word))
        })
    })
}

pub fn argmax(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (axis, element, to) = (axis(op)?, Element::operand(d, op, 0)?, Element::result(d, op)?.int()?);
    let nan_rank = if ignores_nan(op) { i128::MIN } else { i128::MAX };
    let rank = move |word: Word| match element {
        Element::Int(int) => int.read(word),
        Element::Float(format) => match format.unpack(word.bits.into()) {
            real if real.is_nan() => nan_rank,
            real if real.is_zero() => 0,
            _ => format.ordinal(word.bits.into()),
        },
    };
    emit(d, op, [Input::operand(d, op, 0)?], move |machine, [input]| {
        let mut result = along(machine, &input, axis, |_, line| {
            // Of equal keys, the last one seen wins, so go backwards to get the first.
            let best = (0..line.len()).rev().max_by_key(|&at| rank(line[at])).unwrap_or(0);
            Ok(Word::taint(line.iter().copied()).unwrap_or(to.wrap(to.fit(best as i128)?)))
        })?;
        result.shape.remove(axis);
        Ok(result)
    })
}

pub fn matmul(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (from, accumulator) = (Element::operand(d, op, 0)?, Accumulator::new(d, Element::result(d, op)?)?);
    let right = Element::operand(d, op, 1)?;
    let inputs = [
        Input::operand(d, op, 0)?,
        Input::operand(d, op, 1)?,
        Input::number(d, op, 2, "a_zp")?,
        Input::number(d, op, 3, "b_zp")?,
    ];
    emit(d, op, inputs, move |machine, [a, b, a_zp, b_zp]| {
        let ([batches, rows, depth], [b_batches, b_depth, columns]) = (sizes(&a)?, sizes(&b)?);
        check_equal("the batch size", batches, b_batches)?;
        check_equal("the inner size", depth, b_depth)?;
        let (a, b) = (accumulator.widen(machine, a, from, &a_zp)?, accumulator.widen(machine, b, right, &b_zp)?);
        let loops = [batches, rows, depth, columns];
        let strides =
            [&[rows * depth, depth, 1, 0][..], &[depth * columns, 0, columns, 1], &[rows * columns, columns, 0, 1]];
        let at_once = |machine: &mut Machine| accumulator.all_sums(machine, &loops, [&a, &b], strides);
        if let Some(words) = machine.spend_on_sums(product_steps(&[&loops]), at_once)? {
            return Ok(Tensor { shape: [batches, rows, columns].iter().map(|&size| size as usize).collect(), words });
        }
        tabulate(machine, &[batches, rows, columns], |machine, index| {
            let row = a.words.part(((index[0] * rows + index[1]) * depth) as usize..a.words.len()).take(depth as usize);
            let column =
                b.words.part((index[0] * depth * columns + index[2]) as usize..b.words.len()).step_by(columns as usize);
            let start = accumulator.element.empty_sum(&mut machine.latitude);
            accumulator.dot(&mut machine.latitude, start, row.zip(column))
        })
    })
}
