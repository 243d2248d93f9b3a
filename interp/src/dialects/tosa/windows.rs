//! Convolutions and pools. An input is batches, then its spatial dimensions, then channels.

use referee_ir::Operation;

use super::element::{Element, Int, on_words, require};
use super::operands::{Input, attribute_list, emit, position, read, sizes, tabulate, zero_point};
use super::quantised::{Scaling, apply_scale};
use super::reductions::{Accumulator, product_steps};
use crate::decode::Decoder;
use crate::fault::{check_equal, check_index, check_positive, check_size};
use crate::scalar::{FloatOp, Freedom, Latitude};
use crate::{Indices, Machine, Packed, Result, Shape, Tensor, View, Word, for_each_index};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Convolution {
    /// With this many spatial dimensions. With none, it is a fully connected layer.
    Plain(usize),
    Depthwise,
    Transposed,
}

/// How a window moves along one spatial dimension.
struct Sweep {
    before: i64,
    after: i64,
    stride: i64,
    dilation: i64,
    is_transposed: bool,
}

impl Sweep {
    fn all(op: &Operation, rank: usize, is_transposed: bool) -> Result<Vec<Sweep>> {
        let sweep = |axis: usize| {
            let pad = attribute_list(op, if is_transposed { "out_pad" } else { "pad" }, 2 * rank)?;
            let dilation =
                if op.attribute("dilation").is_some() { attribute_list(op, "dilation", rank)?[axis] } else { 1 };
            pad.iter()
                .filter(|_| !is_transposed)
                .try_for_each(|&amount| check_size("the padding", amount).map(drop))?;
            Ok(Sweep {
                before: pad[2 * axis],
                after: pad[2 * axis + 1],
                stride: check_positive("a stride", attribute_list(op, "stride", rank)?[axis])?,
                dilation: check_positive("a dilation", dilation)?,
                is_transposed,
            })
        };
        (0..rank).map(sweep).collect()
    }

    fn output_size(&self, input: i64, kernel: i64) -> Result<i64> {
        let padding = self.before + self.after;
        if self.is_transposed {
            let least = self.before.min(self.after);
            require(least > -kernel, "the padding", least.into(), "above the negated size of the kernel")?;
            return Ok((input - 1) * self.stride + padding + kernel);
        }
        let reach = (kernel - 1) * self.dilation;
        // Said as an index, so that a dynamic size can be grown to fit.
        check_index(1, (reach - padding).max(0), input)?;
        Ok((input - 1 + padding - reach) / self.stride + 1)
    }

    /// The input position that an output position and a kernel position meet, unless it is padding.
    fn source(&self, output: i64, tap: i64, input: i64) -> Option<i64> {
        let at = if self.is_transposed {
            Some(output - self.before - tap).filter(|spread| spread % self.stride == 0)? / self.stride
        } else {
            output * self.stride - self.before + tap * self.dilation
        };
        (0..input).contains(&at).then_some(at)
    }
}

/// A kernel's sizes, moved over an input.
struct Window<'a> {
    sweeps: &'a [Sweep],
    input: &'a [i64],
    kernel: &'a [i64],
}

impl Window<'_> {
    fn output_sizes(&self, channels: i64) -> Result<Vec<i64>> {
        let spatial = self.sweeps.iter().zip(&self.input[1..]).zip(self.kernel);
        let spatial = spatial.map(|((sweep, &input), &kernel)| sweep.output_size(input, kernel));
        [Ok(self.input[0])].into_iter().chain(spatial).chain([Ok(channels)]).collect()
    }

    /// The sums of a convolution, in the order of its `output`, if [`Accumulator::all_sums`] can make them.
    fn all_sums(
        &self,
        machine: &mut Machine,
        accumulator: &Accumulator,
        kind: Convolution,
        [input, weights]: [&Tensor; 2],
        output: &[i64],
    ) -> Result<Option<Packed>> {
        let (mut shape, rank) = (input.shape.clone(), self.sweeps.len());
        let pads_too_much = |(sweep, &size): (&Sweep, &i64)| sweep.before + sweep.after > 2 * size;
        if kind == Convolution::Transposed || self.sweeps.iter().zip(&self.input[1..]).any(pads_too_much) {
            return Ok(None);
        }
        shape[1..].iter_mut().zip(self.sweeps).for_each(|(size, sweep)| *size += (sweep.before + sweep.after) as usize);
        let mut padded = machine.filled(shape, &[Word::ZERO])?;
        let [from, by, to] = [padded.window().strides, weights.window().strides, View::row_major_strides(output)];
        let offset = self.sweeps.iter().zip(&from[1..]).map(|(sweep, stride)| sweep.before * stride).sum();
        padded.paste(&View { offset, sizes: input.sizes(), ..padded.window() }, &input.words, 0, 1)?;

        // Each loop's size, with its strides through the input, the weights and the sums.
        let is_depthwise = kind == Convolution::Depthwise;
        let (mut loops, depth) = (vec![[output[0], from[0], 0, to[0]]], self.input[rank + 1]);
        let sweeps = || self.sweeps.iter().zip(1..);
        loops.extend(sweeps().map(|(sweep, axis)| [output[axis], from[axis] * sweep.stride, 0, to[axis]]));
        loops.extend(sweeps().map(|(sweep, axis)| {
            [self.kernel[axis - 1], from[axis] * sweep.dilation, by[axis - usize::from(is_depthwise)], 0]
        }));
        loops.extend(match is_depthwise {
            true => [[depth, 1, by[2], by[2]], [by[2], 0, 1, 1]],
            false => [[depth, 1, 1, 0], [output[rank + 1], 0, by[0], 1]],
        });
        let [sizes, strides @ ..]: [Vec<i64>; 4] = std::array::from_fn(|at| loops.iter().map(|it| it[at]).collect());
        accumulator.all_sums(machine, &sizes, [&padded, weights], strides.each_ref().map(Vec::as_slice))
    }

    /// Visits each position of the kernel, with the input's index under it (but for the channel) unless that is padding.
    fn each_tap(&self, output: &[i64], mut visit: impl FnMut(&[i64], Option<Indices>) -> Result<()>) -> Result<()> {
        for_each_index(&self.kernel.iter().map(|&size| size as usize).collect::<Shape>(), |tap| {
            let spatial = self.sweeps.iter().enumerate();
            let spatial = spatial.map(|(axis, sweep)| sweep.source(output[axis + 1], tap[axis], self.input[axis + 1]));
            visit(tap, [Some(output[0])].into_iter().chain(spatial).collect())
        })
    }
}

pub fn convolve(d: &mut Decoder, op: &Operation, kind: Convolution) -> Result<()> {
    let rank = if let Convolution::Plain(rank) = kind { rank } else { 2 };
    let sweeps = Sweep::all(op, rank, kind == Convolution::Transposed)?;
    let (from, weighted, to) = (Element::operand(d, op, 0)?, Element::operand(d, op, 1)?, Element::result(d, op)?);
    let (accumulator, finish) = (Accumulator::of(d, op, to)?, Accumulator::new(d, to)?);
    let narrow = accumulator.element.convert(to, Freedom::REORDER);
    let convert_bias = Element::operand(d, op, 2)?.convert(to, Freedom::REORDER);
    let inputs = [
        Input::operand(d, op, 0)?,
        Input::operand(d, op, 1)?,
        Input::operand(d, op, 2)?,
        Input::number(d, op, 3, "input_zp")?,
        Input::number(d, op, 4, "weight_zp")?,
    ];
    emit(d, op, inputs, move |machine, [input, weights, bias, input_zp, weight_zp]| {
        let (own, filter, [biases]) = (input.sizes(), weights.sizes(), sizes(&bias)?);
        [&own, &filter].iter().try_for_each(|sizes| check_equal("the rank", rank as i64 + 2, sizes.len() as i64))?;
        let (kernel, depth, channels) = match kind {
            Convolution::Depthwise => (&filter[..2], filter[2], filter[2] * filter[3]),
            _ => (&filter[1..=rank], filter[rank + 1], filter[0]),
        };
        check_equal("the number of input channels", depth, own[rank + 1])?;
        check_equal("the number of biases", if biases == 1 { 1 } else { channels }, biases)?;
        let input = accumulator.widen(machine, input, from, &input_zp)?;
        let weights = accumulator.widen(machine, weights, weighted, &weight_zp)?;
        let window = Window { sweeps: &sweeps, input: &own, kernel };
        // An implementation may multiply by the zeros of the padding, which matters if a weight is not finite.
        let multiplies_padding = machine.latitude.coin() == (kind == Convolution::Transposed);
        let zeros = Packed::filled(Word::ZERO, depth as usize);
        let sizes = window.output_sizes(channels)?;
        let steps = product_steps(&[&sizes, kernel, &[if kind == Convolution::Depthwise { 1 } else { depth }]]);
        let one_sum = |machine: &mut Machine, index: &[i64]| {
            let (channel, mut sum) = (index[rank + 1], accumulator.element.empty_sum(&mut machine.latitude));
            window
                .each_tap(index, |tap, source| {
                    let (values, first) = match source {
                        Some(source) => (&input.words, position(&input, source.into_iter().chain([0]))?),
                        None if multiplies_padding => (&zeros, 0),
                        None => return Ok(()),
                    };
                    let (planes, first_weight) = if kind == Convolution::Depthwise {
                        let (plane, copy) = (channel / filter[3], channel % filter[3]);
                        (plane as usize..plane as usize + 1, position(&weights, [tap[0], tap[1], plane, copy])?)
                    } else {
                        (
                            0..zeros.len(),
                            position(&weights, [channel].into_iter().chain(tap.iter().copied()).chain([0]))?,
                        )
                    };
                    let pairs = planes
                        .zip(first_weight..)
                        .map(|(plane, at)| (values.get(first + plane), weights.words.get(at)));
                    accumulator.dot(&mut machine.latitude, sum, pairs).map(|more| sum = more)
                })
                .map(|()| sum)
        };
        let all_sums = machine
            .spend_on_sums(steps, |machine| window.all_sums(machine, &accumulator, kind, [&input, &weights], &sizes))?;
        let mut sums = all_sums.iter().flat_map(Packed::iter);
        tabulate(machine, &sizes, |machine, index| {
            let sum = sums.next().map_or_else(|| one_sum(machine, index), Ok)?;
            let (latitude, bias) = (&mut machine.latitude, read(&bias, [index[rank + 1].min(biases - 1)])?);
            let (sum, bias) = (on_words(&narrow, latitude, sum, sum)?, on_words(&convert_bias, latitude, bias, bias)?);
            finish.add(latitude, sum, bias)
        })
    })
}

/// The window of a pool, which must hold an element wherever it stands.
struct Pool {
    sweeps: Vec<Sweep>,
    kernel: Vec<i64>,
}

impl Pool {
    fn new(op: &Operation) -> Result<Pool> {
        let (sweeps, kernel) = (Sweep::all(op, 2, false)?, attribute_list(op, "kernel", 2)?);
        for (sweep, &size) in sweeps.iter().zip(&kernel) {
            let most = sweep.before.max(sweep.after);
            require(most < size, "the padding", most.into(), "below the size of the kernel")?;
        }
        Ok(Pool { sweeps, kernel })
    }

    /// Gives `fold` the elements under each position of the window, without the padding.
    fn run(
        &self,
        machine: &mut Machine,
        input: &Tensor,
        fold: impl Fn(&mut Latitude, &[Word]) -> Result<Word>,
    ) -> Result<Tensor> {
        let (own, mut elements) = (sizes::<4>(input)?, Vec::new());
        let window = Window { sweeps: &self.sweeps, input: &own, kernel: &self.kernel };
        tabulate(machine, &window.output_sizes(own[3])?, |machine, index| {
            machine.spend((self.kernel[0] * self.kernel[1]) as u64)?;
            elements.clear();
            window.each_tap(index, |_, source| {
                let element = source.map(|source| read(input, source.into_iter().chain([index[3]])));
                element.transpose().map(|element| elements.extend(element))
            })?;
            fold(&mut machine.latitude, &elements)
        })
    }
}

pub fn max_pool(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (pool, larger) = (Pool::new(op)?, Element::result(d, op)?.extreme(op, true));
    emit(d, op, [Input::operand(d, op, 0)?], move |machine, [input]| {
        pool.run(machine, &input, |latitude, elements| {
            elements[1..].iter().try_fold(elements[0], |best, &word| on_words(&larger, latitude, best, word))
        })
    })
}

/// `sum / count` as the specification has it: by a multiplier of 31 bits and a shift.
fn integer_mean(sum: i128, count: usize) -> Result<i128> {
    let bits = count.next_power_of_two().ilog2();
    apply_scale(sum, (((1 << 30) + 1) << bits) / count as i128, (30 + bits).into(), Scaling::Single)
}

pub fn average_pool(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (pool, element) = (Pool::new(op)?, Element::result(d, op)?);
    let accumulator = Accumulator::of(d, op, element.int().map_or(element, |_| Element::Int(Int::I32)))?;
    let (wide, freedom) = (accumulator.element, Freedom::APPROXIMATE);
    let divide = wide.float().and_then(|format| d.float_kernel(FloatOp::Div, format, freedom));
    let (convert_count, narrow) = (Element::Int(Int::I64).convert(wide, freedom), wide.convert(element, freedom));
    let inputs =
        [Input::operand(d, op, 0)?, Input::number(d, op, 1, "input_zp")?, Input::number(d, op, 2, "output_zp")?];
    emit(d, op, inputs, move |machine, [input, input_zp, output_zp]| {
        let (input, output_zp) =
            (accumulator.widen(machine, input, element, &input_zp)?, zero_point(&output_zp, element)?);
        pool.run(machine, &input, |latitude, elements| {
            let start = wide.empty_sum(latitude);
            let sum = elements.iter().try_fold(start, |sum, &word| accumulator.add(latitude, sum, word))?;
            match element {
                _ if !sum.is_defined() => Ok(sum),
                Element::Int(int) => {
                    Ok(int.wrap(int.clip(integer_mean(wide.int()?.read(sum), elements.len())? + output_zp)))
                }
                Element::Float(_) => {
                    let count = on_words(&convert_count, latitude, Word::new(elements.len() as u64), Word::ZERO)?;
                    let mean = on_words(divide.as_ref().map_err(Clone::clone)?, latitude, sum, count)?;
                    on_words(&narrow, latitude, mean, mean)
                }
            }
        })
    })
}
