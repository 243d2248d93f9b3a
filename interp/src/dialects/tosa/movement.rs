//! Operations that move elements and compute nothing.

use std::sync::Arc;

use referee_ir::Operation;

use super::element::{Element, require};
use super::operands::{
    Input, axis, emit, emit_variadic, integers, position, read, size_along, sizes, tabulate, with_entry,
};
use crate::constant::packed_constant;
use crate::decode::Decoder;
use crate::fault::{OrMalformed, check_equal, check_index, check_positive, check_size};
use crate::{Fault, Layout, Limit, Packed, Result, Tensor, Undefined, Word, for_each_index};

const LARGEST_CONSTANT: usize = 1 << 26;

pub fn constant(d: &mut Decoder, op: &Operation) -> Result<()> {
    let value = op.attribute("values").or(op.attribute("value")).or_malformed("values")?;
    let ty = value.ty().or_malformed("values with a type")?;
    let (shape, count) = ty.static_shape().zip(ty.element_count()).or_malformed("values of a static shape")?;
    if count > LARGEST_CONSTANT {
        return Err(Limit::Memory((LARGEST_CONSTANT * size_of::<Word>()) as u64).into());
    }
    Element::of(ty)?;
    let words = packed_constant(d.program.module, value, &Layout::array(d.layout(ty.element())?, count)?)?;
    let tensor = Arc::new(Tensor { shape: shape.into_iter().map(|size| size as usize).collect(), words });
    emit(d, op, [], move |_, []| Ok(tensor.clone()))
}

pub fn identity(d: &mut Decoder, op: &Operation) -> Result<()> {
    emit(d, op, [Input::operand(d, op, 0)?], |_, [input]| Ok(input))
}

/// A list that has `per_axis` entries for each dimension of `tensor`.
fn per_dimension(list: &Tensor, tensor: &Tensor, per_axis: usize) -> Result<Vec<i64>> {
    check_equal("the rank", list.words.len().div_ceil(per_axis) as i64, tensor.shape.len() as i64)?;
    check_equal("the length of a list", (tensor.shape.len() * per_axis) as i64, list.words.len() as i64)?;
    Ok(integers(list))
}

pub fn concat(d: &mut Decoder, op: &Operation) -> Result<()> {
    let inputs = op.operands.iter().map(|&operand| Input::value(d, operand)).collect::<Result<_>>()?;
    let axis = if op.is("tosa.concat_shape") { 0 } else { axis(op)? };
    emit_variadic(d, op, inputs, move |machine, parts| {
        let first = parts.first().or_malformed("an operand")?;
        let mut shape = first.shape.clone();
        size_along(first, axis)?;
        for part in &parts[1..] {
            check_equal("the rank", shape.len() as i64, part.shape.len() as i64)?;
            let mut others = (0..shape.len()).filter(|&other| other != axis);
            others.try_for_each(|other| check_equal("a size", shape[other] as i64, part.shape[other] as i64))?;
            shape[axis] += part.shape[axis];
        }
        let mut words = Packed::filled(Word::ZERO, machine.reserve(&shape, 1)?);
        let (rows, mut end) = (shape[..axis].iter().product(), 0);
        for row in 0..rows {
            for part in &parts {
                let length = part.words.len() / rows;
                words.copy(end, &part.words, row * length..(row + 1) * length);
                end += length;
            }
        }
        Ok(Tensor { shape, words })
    })
}

pub fn pad(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (element, is_given) = (Element::result(d, op)?, op.operands.len() > 2);
    let filler = if is_given { Input::operand(d, op, 2)? } else { Input::number(d, op, 2, "input_zp")? };
    let inputs = [Input::operand(d, op, 0)?, Input::list(d, op, 1, "padding")?, filler];
    emit(d, op, inputs, move |machine, [input, padding, filler]| {
        let padding = per_dimension(&padding, &input, 2)?;
        padding.iter().try_for_each(|&amount| check_size("the padding", amount).map(drop))?;
        check_equal("the number of padding values", 1, filler.words.len() as i64)?;
        let filler = element.int().map_or(filler.words.get(0), |int| filler.words.get(0).truncated(int.width));
        let padded = |(size, ends): (i64, &[i64])| size.saturating_add(ends[0]).saturating_add(ends[1]);
        let own = input.sizes();
        let sizes: Vec<_> = own.iter().copied().zip(padding.chunks(2)).map(padded).collect();
        tabulate(machine, &sizes, |_, index| {
            let inner = index.iter().zip(padding.chunks(2)).map(|(at, ends)| at - ends[0]);
            let is_inside = inner.clone().zip(&own).all(|(at, &size)| (0..size).contains(&at));
            if is_inside { read(&input, inner) } else { Ok(filler) }
        })
    })
}

pub fn reshape(d: &mut Decoder, op: &Operation) -> Result<()> {
    let declared = d.result_type(op, 0)?.shape().unwrap_or_default();
    emit(d, op, [Input::operand(d, op, 0)?, Input::list(d, op, 1, "new_shape")?], move |machine, [mut input, sizes]| {
        let (mut sizes, count) = (integers(&sizes), input.words.len() as i64);
        for (size, declared) in sizes.iter_mut().zip(&declared).filter(|(size, _)| **size == -1) {
            *size = declared.unwrap_or(-1);
        }
        let product =
            |sizes: &[i64]| sizes.iter().fold(1i64, |product, size| product.saturating_mul(size.saturating_abs()));
        if let Some(open) = sizes.iter().position(|&size| size == -1) {
            sizes[open] = (count / product(&sizes).max(1)).max(1);
        }
        sizes.iter().try_for_each(|&size| check_positive("a size", size).map(drop))?;
        check_equal("the number of elements", product(&sizes), count)?;
        machine.reserve(&input.shape, 1)?;
        Arc::make_mut(&mut input).shape = sizes.into_iter().map(|size| size as usize).collect();
        Ok(input)
    })
}

pub fn reverse(d: &mut Decoder, op: &Operation) -> Result<()> {
    let axis = axis(op)?;
    emit(d, op, [Input::operand(d, op, 0)?], move |machine, [input]| {
        let last = size_along(&input, axis)? - 1;
        tabulate(machine, &input.sizes(), |_, index| read(&input, with_entry(index, axis, last - index[axis])))
    })
}

pub fn slice(d: &mut Decoder, op: &Operation) -> Result<()> {
    let inputs = [Input::operand(d, op, 0)?, Input::list(d, op, 1, "start")?, Input::list(d, op, 2, "size")?];
    emit(d, op, inputs, |machine, [input, starts, sizes]| {
        let (starts, mut sizes) = (per_dimension(&starts, &input, 1)?, per_dimension(&sizes, &input, 1)?);
        for (axis, ((size, &start), whole)) in sizes.iter_mut().zip(&starts).zip(input.sizes()).enumerate() {
            check_index(axis, start, whole)?;
            *size = check_positive("the size of a slice", if *size == -1 { whole - start } else { *size })?;
            check_index(axis, start.saturating_add(*size - 1), whole)?;
        }
        tabulate(machine, &sizes, |_, index| read(&input, index.iter().zip(&starts).map(|(at, start)| at + start)))
    })
}

pub fn tile(d: &mut Decoder, op: &Operation) -> Result<()> {
    emit(d, op, [Input::operand(d, op, 0)?, Input::list(d, op, 1, "multiples")?], |machine, [input, multiples]| {
        let (own, multiples) = (input.sizes(), per_dimension(&multiples, &input, 1)?);
        if multiples.contains(&-1) {
            return Err(Fault::unsupported("a tile whose number of copies is left open"));
        }
        let sizes: Vec<_> = own.iter().zip(multiples).map(|(size, copies)| size.saturating_mul(copies)).collect();
        tabulate(machine, &sizes, |_, index| read(&input, index.iter().zip(&own).map(|(at, size)| at % size)))
    })
}

pub fn transpose(d: &mut Decoder, op: &Operation) -> Result<()> {
    emit(d, op, [Input::operand(d, op, 0)?, Input::list(d, op, 1, "perms")?], |machine, [input, order]| {
        let order = per_dimension(&order, &input, 1)?;
        let inverse: Option<Vec<_>> =
            (0..order.len() as i64).map(|axis| order.iter().position(|&it| it == axis)).collect();
        let inverse = inverse.ok_or(Undefined::Rule("the order of a transpose is not a permutation"))?;
        let sizes: Vec<_> = order.iter().map(|&axis| input.shape[axis as usize] as i64).collect();
        tabulate(machine, &sizes, |_, index| read(&input, inverse.iter().map(|&axis| index[axis])))
    })
}

pub fn gather(d: &mut Decoder, op: &Operation) -> Result<()> {
    emit(d, op, [Input::operand(d, op, 0)?, Input::list(d, op, 1, "indices")?], |machine, [values, indices]| {
        let ([batches, _, channels], [index_batches, width]) = (sizes(&values)?, sizes(&indices)?);
        check_equal("the batch size", batches, index_batches)?;
        tabulate(machine, &[batches, width, channels], |_, index| {
            read(&values, with_entry(index, 1, read(&indices, [index[0], index[1]])?.bits as i64))
        })
    })
}

pub fn scatter(d: &mut Decoder, op: &Operation) -> Result<()> {
    let inputs = [Input::operand(d, op, 0)?, Input::list(d, op, 1, "indices")?, Input::operand(d, op, 2)?];
    emit(d, op, inputs, |machine, [mut values, indices, updates]| {
        let ([batches, _, channels], [index_batches, width]) = (sizes(&values)?, sizes(&indices)?);
        check_equal("the batch size", batches, index_batches)?;
        let mut expected = [batches, width, channels].into_iter().zip(sizes::<3>(&updates)?);
        expected.try_for_each(|(expected, size)| check_equal("a size", expected, size))?;
        let (mut is_written, out) = (vec![false; machine.reserve(&values.shape, 1)?], Arc::make_mut(&mut values));
        for_each_index(&updates.shape, |index| {
            let row = read(&indices, [index[0], index[1]])?.bits as i64;
            let target = position(out, with_entry(index, 1, row))?;
            require(!std::mem::replace(&mut is_written[target], true), "an index", row.into(), "used only once")?;
            read(&updates, index.iter().copied()).map(|word| out.words.set(target, word))
        })?;
        Ok(values)
    })
}
