//! Constants, and the members of vectors, arrays, matrices and structs.

use referee_ir::Operation;
use referee_ir::dialects::spirv::SpirvType;

use super::lanes::{concatenate, operand_width};
use crate::decode::Decoder;
use crate::dialects::scalar_ops::{constant, uniform};
use crate::exec::{Frame, Slot};
use crate::fault::{OrMalformed, check_index};
use crate::table::{OpDef, op};
use crate::{Layout, LayoutKind, Result, Word};

const NO_SUCH_LANE: &str = "If there is no such lane.";

#[rustfmt::skip]
pub static OPS: &[OpDef] = &[
    op("spirv.Constant", "Gives a constant.", constant),
    op("spirv.EXT.ConstantCompositeReplicate", "Gives a composite whose members are all one constant.", replicate),
    op("spirv.Undef", "Gives undefined bits.", |d, op| uniform(d, op, Word::UNDEFINED)),
    op("spirv.CompositeConstruct", "Gives a composite of its operands, or a cooperative matrix that one of them fills.", construct),
    op("spirv.CompositeExtract", "Gives a member of a composite.", extract),
    op("spirv.CompositeInsert", "Gives a composite with one member replaced.", insert),
    op("spirv.VectorExtractDynamic", "Gives a lane of a vector.", extract_lane).undefined(NO_SUCH_LANE),
    op("spirv.VectorInsertDynamic", "Gives a vector with one lane replaced.", insert_lane).undefined(NO_SUCH_LANE),
    op("spirv.VectorShuffle", "Gives the lanes of two vectors that a list names; -1 gives undefined bits.", shuffle),
];

fn replicate(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (value, whole) = (op.attribute("value").or_malformed("a value")?, d.layout(d.result_type(op, 0)?)?);
    let out = d.temporary(whole.words)?;
    // An array attribute describes one member, which `constant_words` would take for the whole.
    let member = whole.member(0).filter(|_| value.as_array().is_some()).map_or(&whole, |(.., member)| member);
    let member = d.constant(&crate::constant_words(d.program.module, value, member)?)?;
    let all = d.splat(member, out.len.checked_div(member.len).or_malformed("a member")? as usize)?;
    d.alias(op, 0, all)
}

fn is_cooperative(ty: &referee_ir::Type) -> bool {
    matches!(SpirvType::of(ty), Some(SpirvType::CooperativeMatrix { .. }))
}

fn construct(d: &mut Decoder, op: &Operation) -> Result<()> {
    let ty = d.result_type(op, 0)?;
    let out = if is_cooperative(ty) {
        d.splat(d.word_operand(op, 0)?, d.layout(ty)?.words)?
    } else {
        concatenate(d, d.slots(&op.operands)?)?
    };
    d.alias(op, 0, out)
}

/// The part of `whole`, a value of the type of operand `index`, that the attribute `indices` names.
fn member(d: &Decoder, op: &Operation, index: usize, whole: Slot) -> Result<Slot> {
    let ty = d.operand_type(op, index)?;
    let step = |(first, layout): (usize, Layout), index: i64| match layout.kind {
        LayoutKind::Vector { element, lanes } => {
            usize::try_from(index).ok().filter(|&lane| lane < lanes).map(|lane| (first + lane, Layout::scalar(element)))
        }
        _ => layout.member(index as usize).map(|(skipped, _, inner)| (first + skipped, inner.clone())),
    };
    let path = op.integers("indices").or_malformed("indices")?;
    let (first, layout) =
        path.into_iter().try_fold((0, d.layout(ty)?), step).or_malformed("indices within the type")?;
    whole.part(first, layout.words)
}

fn extract(d: &mut Decoder, op: &Operation) -> Result<()> {
    d.alias(op, 0, member(d, op, 0, d.operand(op, 0)?)?)
}

fn insert(d: &mut Decoder, op: &Operation) -> Result<()> {
    let ([value, whole], out) = (d.operands(op)?, d.result(op, 0)?);
    d.copy(whole, out)?;
    d.copy(value, member(d, op, 1, out)?)
}

/// Finds the lane of `vector` that operand `index` names.
fn lane_of(d: &Decoder, op: &Operation, vector: Slot, index: usize) -> Result<impl Fn(&Frame) -> Result<Slot> + use<>> {
    let (position, width) = (d.word_operand(op, index)?, operand_width(d, op, index)?);
    Ok(move |frame: &Frame| {
        let lane = Word::new(frame.word(position).require("the lane")?).signed(width);
        check_index(0, lane, vector.len.into()).and_then(|()| vector.part(lane as usize, 1))
    })
}

fn extract_lane(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (lane, out) = (lane_of(d, op, d.operand(op, 0)?, 1)?, d.result(op, 0)?.part(0, 1)?);
    d.emit(move |_, frame| lane(frame).map(|lane| frame.copy(lane, out)))
}

fn insert_lane(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (value, out) = (d.word_operand(op, 1)?, d.result(op, 0)?);
    let lane = lane_of(d, op, out, 2)?;
    d.copy(d.operand(op, 0)?, out)?;
    d.emit(move |_, frame| lane(frame).map(|lane| frame.copy(value, lane)))
}

fn shuffle(d: &mut Decoder, op: &Operation) -> Result<()> {
    let ([a, b], undefined) = (d.operands(op)?, d.constant(&[Word::UNDEFINED])?);
    let source = |index: i64| match usize::try_from(index as i32) {
        Ok(lane) if lane < a.len as usize => a.part(lane, 1),
        Ok(lane) => b.part(lane - a.len as usize, 1),
        Err(_) => Ok(undefined),
    };
    let lanes = op.integers("components").or_malformed("components")?.into_iter().map(source).collect::<Result<_>>()?;
    let out = concatenate(d, lanes)?;
    d.alias(op, 0, out)
}
