//! Matrices that the lanes of a subgroup hold between them, arranged as those of `gpu.subgroup_mma_*` are.

use referee_ir::dialects::spirv::SpirvType;
use referee_ir::{Operation, ValueId};

use super::memory::pointee;
use crate::decode::Decoder;
use crate::dialects::gpu::fragment::{Arrangement, Fragment};
use crate::dialects::gpu::mma::{BAD_TILE, OPEN_SUM, Tile, WHOLE_WARP, pointer};
use crate::dialects::gpu::product::{Element, Operand, multiply_accumulate};
use crate::fault::OrMalformed;
use crate::scalar::IntOp;
use crate::table::{OpDef, op};
use crate::{Fault, Result};

#[rustfmt::skip]
pub static OPS: &[OpDef] = &[
    op("spirv.KHR.CooperativeMatrixLoad", "Reads a tile whose rows or columns lie a stride apart.", load).undefined(BAD_TILE),
    op("spirv.KHR.CooperativeMatrixStore", "Writes a tile whose rows or columns lie a stride apart.", store).undefined(BAD_TILE),
    op("spirv.KHR.CooperativeMatrixMulAdd", "Gives `A * B + C`. Integers are unsigned unless a flag says otherwise.", multiply).undefined(WHOLE_WARP).latitude(OPEN_SUM),
    op("spirv.KHR.CooperativeMatrixLength", "Gives how many elements of a matrix each lane holds.", length),
];

fn operand(d: &Decoder, value: ValueId, is_signed: bool) -> Result<Operand> {
    let Some(SpirvType::CooperativeMatrix { rows, columns, element }) = SpirvType::of(d.ty(value)) else {
        return Err(Fault::malformed("expected a cooperative matrix"));
    };
    let element = match Element::of(&element)? {
        Element::Signed(width) | Element::Unsigned(width) if is_signed => Element::Signed(width),
        Element::Signed(width) => Element::Unsigned(width),
        other => other,
    };
    let fragment = Fragment::new(d, &[value], [rows as usize, columns as usize], element.width(), Arrangement::Opaque)?;
    Ok(Operand { fragment, element })
}

/// The stride is the last operand. It counts what the pointer points to, which may be several elements.
fn tile(d: &mut Decoder, op: &Operation, matrix: ValueId) -> Result<Tile> {
    let (fragment, start) = (operand(d, matrix, false)?.fragment, pointer(d.word_operand(op, 0)?));
    let unit = pointee(d, d.operand_type(op, 0)?)?.size * 8;
    if !unit.is_multiple_of(fragment.width.into()) {
        return Err(Fault::unsupported("a stride that counts parts of an element"));
    }
    let factors =
        [d.word_operand(op, op.operands.len() - 1)?, d.index_constant((unit / u64::from(fragment.width)) as i64)?];
    let stride = super::lanes::int(d, IntOp::Mul, 64, &factors)?;
    Ok(Tile { fragment, start, stride, is_transposed: op.keywords("matrix_layout").any(|it| it == "ColumnMajor") })
}

fn load(d: &mut Decoder, op: &Operation) -> Result<()> {
    d.result(op, 0)?;
    tile(d, op, op.results[0])?.load(d)
}

fn store(d: &mut Decoder, op: &Operation) -> Result<()> {
    tile(d, op, d.operand_value(op, 1)?)?.store(d)
}

fn multiply(d: &mut Decoder, op: &Operation) -> Result<()> {
    let has = |flag: &str| op.keywords("matrix_operands").any(|keyword| keyword == flag);
    if has("AccSat") && !has("ResultSigned") {
        return Err(Fault::unsupported("an unsigned sum that saturates"));
    }
    let [a, b, c] = [(0, "ASigned"), (1, "BSigned"), (2, "CSigned")]
        .map(|(index, flag)| operand(d, d.operand_value(op, index)?, has(flag)));
    let result = d.result(op, 0).and_then(|_| operand(d, op.results[0], has("ResultSigned")))?;
    multiply_accumulate(d, [a?, b?, c?], result, has("AccSat"), None)
}

fn length(d: &mut Decoder, op: &Operation) -> Result<()> {
    let ty = op.attribute("cooperative_matrix_type").and_then(|ty| ty.as_type()).or_malformed("a matrix type")?;
    let count = d.index_constant(d.layout(ty)?.words as i64)?;
    d.alias(op, 0, count)
}
