//! Resizing and Fourier transforms.

use std::f64::consts::TAU;

use referee_ir::Operation;

use super::element::{Element, on_words, require};
use super::operands::{Input, Output, emit, entries, read, sizes, tabulate};
use crate::decode::Decoder;
use crate::dialects::estimate::estimate;
use crate::fault::check_same_shape;
use crate::{Fault, Result, Word};

/// Where the output's positions lie along one dimension of the input: at `(position * step + offset) / unit`.
#[derive(Clone, Copy)]
struct Sampling {
    unit: i64,
    step: i64,
    offset: i64,
    size: i64,
}

impl Sampling {
    fn output_size(self, border: i64) -> Result<i64> {
        const LARGEST_IMAGE: i64 = 16383;
        let Sampling { unit, step, offset, size } = self;
        require((1..=2048).contains(&unit), "the numerator of a scale", unit.into(), "from 1 to 2048")?;
        require((1..16 * unit).contains(&step), "the denominator of a scale", step.into(), "below 16 numerators")?;
        require((-unit..16 * unit).contains(&offset), "an offset", offset.into(), "from -1 to below 16 pixels")?;
        require((-16 * unit..unit).contains(&border), "a border", border.into(), "from -16 to below 1 pixel")?;
        let span = (size - 1) * unit - offset + border;
        require(span % step == 0, "the size of the image", size.into(), "such that the scale divides it")?;
        let largest = size.max(span / step + 1);
        require(largest <= LARGEST_IMAGE, "the size of the image", largest.into(), "below 16384")?;
        Ok(span / step + 1)
    }

    /// The input positions on both sides of an output position, each with its weight out of `unit`.
    fn neighbours(self, position: i64) -> [(i64, i64); 2] {
        let at = position * self.step + self.offset;
        let (whole, fraction) = (at.div_euclid(self.unit), at.rem_euclid(self.unit));
        [(whole.max(0), self.unit - fraction), ((whole + 1).min(self.size - 1), fraction)]
    }
}

pub fn resize(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (from, to) = (Element::operand(d, op, 0)?, Element::result(d, op)?);
    let is_bilinear = op.keywords("mode").any(|mode| mode == "BILINEAR");
    if is_bilinear && from.int().is_ok() && from == to {
        return Err(Fault::unsupported("a bilinear resize of integers that does not widen them"));
    }
    let convert = from.convert(to, Default::default());
    let inputs = [
        Input::operand(d, op, 0)?,
        Input::list(d, op, 1, "scale")?,
        Input::list(d, op, 2, "offset")?,
        Input::list(d, op, 3, "border")?,
    ];
    emit(d, op, inputs, move |machine, [input, scale, offset, border]| {
        let (own, scale, offset, border) =
            (sizes::<4>(&input)?, entries::<4>(&scale)?, entries::<2>(&offset)?, entries::<2>(&border)?);
        let [rows, columns] = [0, 1].map(|axis| Sampling {
            unit: scale[2 * axis],
            step: scale[2 * axis + 1],
            offset: offset[axis],
            size: own[axis + 1],
        });
        let sizes = [own[0], rows.output_size(border[0])?, columns.output_size(border[1])?, own[3]];
        tabulate(machine, &sizes, |machine, index| {
            let (ys, xs) = (rows.neighbours(index[1]), columns.neighbours(index[2]));
            let pixel = |y, x| read(&input, [index[0], y, x, index[3]]);
            if !is_bilinear {
                let [y, x] = [ys, xs].map(|[low, high]| if high.1 >= low.1 { high.0 } else { low.0 });
                return on_words(&convert, &mut machine.latitude, pixel(y, x)?, Word::ZERO);
            }
            let corner = |y: usize, x: usize| pixel(ys[y].0, xs[x].0).map(|word| (word, ys[y].1 * xs[x].1));
            let corners = [corner(0, 0)?, corner(0, 1)?, corner(1, 0)?, corner(1, 1)?];
            match (Word::taint(corners.map(|(word, _)| word)), from) {
                (Some(taint), _) => Ok(taint),
                (None, Element::Int(from)) => {
                    let sum = corners.iter().map(|&(word, weight)| from.read(word) * i128::from(weight)).sum();
                    to.int().and_then(|to| Ok(to.wrap(to.fit(sum)?)))
                }
                (None, Element::Float(format)) => {
                    let (values, whole) =
                        (corners.map(|(word, _)| format.to_f64(word.bits.into())), rows.unit * columns.unit);
                    let sum = values
                        .iter()
                        .zip(corners)
                        .map(|(value, (_, weight))| value * (weight as f64 / whole as f64))
                        .sum();
                    Ok(estimate(&mut machine.latitude, to.float()?, sum, values.iter().map(|value| value.abs()).sum()))
                }
            }
        })
    })
}

/// With one operand the input is real, and only the first half of each row of the result is given.
pub fn fourier(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (format, sign) = (Element::result(d, op)?.float()?, if op.flag("inverse") { 1.0 } else { -1.0 });
    let real = Input::operand(d, op, 0)?;
    let imaginary = op.operands.get(1).map(|&operand| Input::value(d, operand)).transpose()?;
    let outputs = [Output::new(d, op, 0)?, Output::new(d, op, 1)?];
    d.emit(move |machine, frame| {
        let (real, imaginary) = (real.fetch(frame)?, imaginary.as_ref().map(|input| input.fetch(frame)).transpose()?);
        imaginary.iter().try_for_each(|imaginary| check_same_shape(&real.shape, &imaginary.shape))?;
        let [batches, height, width] = sizes(&real)?;
        for size in [height, width] {
            require(size.count_ones() == 1, "a size of a Fourier transform", size.into(), "a power of two")?;
        }
        let (area, columns) = (height * width, if imaginary.is_some() { width } else { width / 2 + 1 });
        for (part, output) in outputs.iter().enumerate() {
            let result = tabulate(machine, &[batches, height, columns], |machine, index| {
                machine.spend(8 * area as u64)?;
                let (mut sum, mut scale) = (0.0, 0.0);
                for at in 0..area {
                    let position = (index[0] * area + at) as usize;
                    let words =
                        [real.words.get(position), imaginary.as_ref().map_or(Word::ZERO, |it| it.words.get(position))];
                    if let Some(taint) = Word::taint(words) {
                        return Ok(taint);
                    }
                    let turns =
                        (at / width * index[1] % height * width + at % width * index[2] % width * height) % area;
                    let (sine, cosine) = libm::sincos(sign * TAU * turns as f64 / area as f64);
                    let [re, im] = words.map(|word| format.to_f64(word.bits.into()));
                    sum += if part == 0 { re * cosine - im * sine } else { re * sine + im * cosine };
                    scale += re.abs() + im.abs();
                }
                Ok(estimate(&mut machine.latitude, format, sum, scale * (area as f64).sqrt()))
            })?;
            output.set(frame, result.into())?;
        }
        Ok(())
    })
}
