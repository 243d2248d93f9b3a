//! The tensor-core instructions of `nvvm`.

use referee_ir::float::Format;
use referee_ir::{Operation, ValueId};

use super::fragment::{Arrangement, Fragment};
use super::mma::{Tile, pointer};
use super::nvgpu::{self, Rows, held_element};
use super::product::{Element, Operand, multiply_accumulate};
use crate::decode::Decoder;
use crate::fault::OrMalformed;
use crate::{Fault, Result};

/// The PTX type in the attribute `name`, if there is one.
fn element(op: &Operation, name: &str) -> Option<Result<Element>> {
    op.keywords(name).next().map(ptx_element)
}

pub fn ptx_element(name: &str) -> Result<Element> {
    Ok(match name {
        "f16" => Element::Float(Format::F16),
        "bf16" => Element::Float(Format::BF16),
        "f32" => Element::Float(Format::F32),
        "f64" => Element::Float(Format::F64),
        "tf32" => Element::Tf32,
        "s4" => Element::Signed(4),
        "u4" => Element::Unsigned(4),
        "s8" => Element::Signed(8),
        "u8" => Element::Unsigned(8),
        "s32" => Element::Signed(32),
        other => return Err(Fault::unsupported(format_args!("a matrix of PTX's type `{other}`"))),
    })
}

fn is_by_columns(op: &Operation, name: &str) -> bool {
    op.keywords(name).any(|layout| layout == "col")
}

fn numbers(op: &Operation, name: &str) -> Vec<usize> {
    op.keywords(name).filter_map(|word| word.parse().ok()).collect()
}

pub fn mma_sync<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    if is_by_columns(op, "layoutA") || !is_by_columns(op, "layoutB") {
        return Err(Fault::unsupported("`nvvm.mma.sync` unless A is by rows and B by columns"));
    }
    let shape = numbers(op, "shape").try_into().ok().or_malformed("a shape")?;
    let registers @ [a, b, c] = d.groups(op)?;
    let held = |values: &[ValueId]| held_element(d, *values.first().or_malformed("a register")?);
    let factor = |name, values| element(op, name).unwrap_or_else(|| held(values));
    let elements = [factor("multiplicandAPtxType", a)?, factor("multiplicandBPtxType", b)?, held(c)?];
    let saturates = op.keywords("intOverflowBehavior").any(|word| word == "satfinite");
    nvgpu::multiply(d, op, shape, registers, elements, saturates, None)
}

fn rows(d: &Decoder, op: &Operation, registers: &[ValueId]) -> Result<Rows> {
    if numbers(op, "shape").iter().any(|&size| size != 8) {
        return Err(Fault::unsupported("tiles that are not 8 by 8"));
    }
    Rows::new(d, registers, pointer(d.word_operand(op, 0)?), is_by_columns(op, "layout"))
}

pub fn ldmatrix(d: &mut Decoder, op: &Operation) -> Result<()> {
    d.result(op, 0)?;
    rows(d, op, &op.results)?.load(d)
}

pub fn stmatrix(d: &mut Decoder, op: &Operation) -> Result<()> {
    rows(d, op, op.operands.get(1..).unwrap_or_default())?.store(d)
}

/// The shapes of A, B and C.
fn wmma_shapes(op: &Operation) -> Result<[[usize; 2]; 3]> {
    let size = |name| op.integer(name).and_then(|size| usize::try_from(size).ok()).or_malformed("a shape");
    let (m, n, k) = (size("m")?, size("n")?, size("k")?);
    Ok([[m, k], [k, n], [m, n]])
}

fn wmma_operand(d: &Decoder, op: &Operation, values: &[ValueId], shape: [usize; 2], ty: &str) -> Result<Operand> {
    let element = element(op, ty).or_malformed("an element type")??;
    Ok(Operand { fragment: Fragment::new(d, values, shape, element.width(), Arrangement::Opaque)?, element })
}

/// The first operand is the address, and the last the stride.
fn tile(d: &Decoder, op: &Operation, registers: &[ValueId]) -> Result<Tile> {
    let [a, b, c] = wmma_shapes(op)?;
    let shape = match op.keywords("frag").next() {
        Some("a") => a,
        Some("b") => b,
        _ => c,
    };
    Ok(Tile {
        fragment: wmma_operand(d, op, registers, shape, "eltype")?.fragment,
        start: pointer(d.word_operand(op, 0)?),
        stride: d.word_operand(op, op.operands.len() - 1)?,
        is_transposed: is_by_columns(op, "layout"),
    })
}

pub fn wmma_load(d: &mut Decoder, op: &Operation) -> Result<()> {
    d.result(op, 0)?;
    tile(d, op, &op.results)?.load(d)
}

pub fn wmma_store(d: &mut Decoder, op: &Operation) -> Result<()> {
    let [_, registers @ .., _] = &op.operands[..] else { return Err(Fault::malformed("expected more operands")) };
    tile(d, op, registers)?.store(d)
}

pub fn wmma(d: &mut Decoder, op: &Operation) -> Result<()> {
    let ([a_shape, b_shape, c_shape], out) = (wmma_shapes(op)?, d.result(op, 0)?);
    // C has as many registers as the result. Halves always come in as many for A as for B; other types, in as few as fit.
    let per_register = d.slot(*op.operands.last().or_malformed("operands")?)?.len.max(1);
    let factors = op.operands.len().checked_sub((out.len / per_register) as usize).or_malformed("more operands")?;
    let in_a = match element(op, "eltypeA") {
        Some(Ok(Element::Float(Format::F16))) => factors / 2,
        _ => factors.saturating_mul(c_shape[0]) / c_shape[0].saturating_add(c_shape[1]).max(1),
    };
    let operands = [
        wmma_operand(d, op, &op.operands[..in_a], a_shape, "eltypeA")?,
        wmma_operand(d, op, &op.operands[in_a..factors], b_shape, "eltypeA")?,
        wmma_operand(d, op, &op.operands[factors..], c_shape, "eltypeB")?,
    ];
    let result = wmma_operand(d, op, &op.results, c_shape, "eltypeB")?;
    multiply_accumulate(d, operands, result, false, None)
}
