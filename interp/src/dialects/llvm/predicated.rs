//! The vector-predicated intrinsics. A lane is enabled if it is in the mask and below the length, the last two operands.

use referee_ir::Operation;
use referee_ir::float::Rounding;

use crate::decode::Decoder;
use crate::dialects::combine::Combiner::{self, Float, Int};
use crate::dialects::vector::fold::Fold;
use crate::exec::Slot;
use crate::fault::{OrMalformed, well_formed};
use crate::scalar::{Conversion, FloatOp, FloatToInt, IntFn, IntOp, Kernel};
use crate::table::{Decode, OpDef, op};
use crate::{Result, ScalarType, Undefined, Word};

const TOO_LONG: &str = "If the length exceeds the number of lanes.";

const fn lanewise(name: &'static str, meaning: &'static str, decode: Decode) -> OpDef {
    op(name, meaning, decode).poison("In a lane that is not enabled.").undefined(TOO_LONG)
}

#[rustfmt::skip]
pub static OPS: &[OpDef] = &[
    lanewise("llvm.intr.vp.add", "Does `llvm.add` in the enabled lanes.", |d, op| int(d, op, IntOp::Add)),
    lanewise("llvm.intr.vp.sub", "Does `llvm.sub` in the enabled lanes.", |d, op| int(d, op, IntOp::Sub)),
    lanewise("llvm.intr.vp.mul", "Does `llvm.mul` in the enabled lanes.", |d, op| int(d, op, IntOp::Mul)),
    lanewise("llvm.intr.vp.sdiv", "Does `llvm.sdiv` in the enabled lanes.", |d, op| int(d, op, IntOp::DivS)),
    lanewise("llvm.intr.vp.udiv", "Does `llvm.udiv` in the enabled lanes.", |d, op| int(d, op, IntOp::DivU)),
    lanewise("llvm.intr.vp.srem", "Does `llvm.srem` in the enabled lanes.", |d, op| int(d, op, IntOp::RemS)),
    lanewise("llvm.intr.vp.urem", "Does `llvm.urem` in the enabled lanes.", |d, op| int(d, op, IntOp::RemU)),
    lanewise("llvm.intr.vp.shl", "Does `llvm.shl` in the enabled lanes.", |d, op| int(d, op, IntOp::Shl)),
    lanewise("llvm.intr.vp.ashr", "Does `llvm.ashr` in the enabled lanes.", |d, op| int(d, op, IntOp::ShrS)),
    lanewise("llvm.intr.vp.lshr", "Does `llvm.lshr` in the enabled lanes.", |d, op| int(d, op, IntOp::ShrU)),
    lanewise("llvm.intr.vp.and", "Does `llvm.and` in the enabled lanes.", |d, op| int(d, op, IntOp::And)),
    lanewise("llvm.intr.vp.or", "Does `llvm.or` in the enabled lanes.", |d, op| int(d, op, IntOp::Or)),
    lanewise("llvm.intr.vp.xor", "Does `llvm.xor` in the enabled lanes.", |d, op| int(d, op, IntOp::Xor)),
    lanewise("llvm.intr.vp.smax", "Does `llvm.intr.smax` in the enabled lanes.", |d, op| int(d, op, IntOp::MaxS)),
    lanewise("llvm.intr.vp.smin", "Does `llvm.intr.smin` in the enabled lanes.", |d, op| int(d, op, IntOp::MinS)),
    lanewise("llvm.intr.vp.umax", "Does `llvm.intr.umax` in the enabled lanes.", |d, op| int(d, op, IntOp::MaxU)),
    lanewise("llvm.intr.vp.umin", "Does `llvm.intr.umin` in the enabled lanes.", |d, op| int(d, op, IntOp::MinU)),
    lanewise("llvm.intr.vp.fadd", "Does `llvm.fadd` in the enabled lanes.", |d, op| float(d, op, FloatOp::Add)),
    lanewise("llvm.intr.vp.fsub", "Does `llvm.fsub` in the enabled lanes.", |d, op| float(d, op, FloatOp::Sub)),
    lanewise("llvm.intr.vp.fmul", "Does `llvm.fmul` in the enabled lanes.", |d, op| float(d, op, FloatOp::Mul)),
    lanewise("llvm.intr.vp.fdiv", "Does `llvm.fdiv` in the enabled lanes.", |d, op| float(d, op, FloatOp::Div)),
    lanewise("llvm.intr.vp.frem", "Does `llvm.frem` in the enabled lanes.", |d, op| float(d, op, FloatOp::Rem)),
    lanewise("llvm.intr.vp.fneg", "Does `llvm.fneg` in the enabled lanes.", |d, op| float(d, op, FloatOp::Neg)),
    lanewise("llvm.intr.vp.fma", "Does `llvm.intr.fma` in the enabled lanes.", |d, op| float(d, op, FloatOp::Fma)),
    lanewise("llvm.intr.vp.fmuladd", "Does `llvm.intr.fmuladd` in the enabled lanes.", |d, op| float(d, op, FloatOp::MulAdd)),
    lanewise("llvm.intr.vp.trunc", "Does `llvm.trunc` in the enabled lanes.", |d, op| convert(d, op, false)),
    lanewise("llvm.intr.vp.zext", "Does `llvm.zext` in the enabled lanes.", |d, op| convert(d, op, false)),
    lanewise("llvm.intr.vp.sext", "Does `llvm.sext` in the enabled lanes.", |d, op| convert(d, op, true)),
    lanewise("llvm.intr.vp.fptrunc", "Does `llvm.fptrunc` in the enabled lanes.", |d, op| convert(d, op, false)),
    lanewise("llvm.intr.vp.fpext", "Does `llvm.fpext` in the enabled lanes.", |d, op| convert(d, op, false)),
    lanewise("llvm.intr.vp.fptoui", "Does `llvm.fptoui` in the enabled lanes.", |d, op| convert(d, op, false)),
    lanewise("llvm.intr.vp.fptosi", "Does `llvm.fptosi` in the enabled lanes.", |d, op| convert(d, op, true)),
    lanewise("llvm.intr.vp.uitofp", "Does `llvm.uitofp` in the enabled lanes.", |d, op| convert(d, op, false)),
    lanewise("llvm.intr.vp.sitofp", "Does `llvm.sitofp` in the enabled lanes.", |d, op| convert(d, op, true)),
    lanewise("llvm.intr.vp.ptrtoint", "Does `llvm.ptrtoint` in the enabled lanes.", |d, op| convert(d, op, false)),
    lanewise("llvm.intr.vp.inttoptr", "Does `llvm.inttoptr` in the enabled lanes.", |d, op| convert(d, op, false)),
    op("llvm.intr.vp.reduce.add", "Does `llvm.intr.vector.reduce.add` on a start value and the enabled lanes.", |d, op| reduce(d, op, Int(IntOp::Add))).undefined(TOO_LONG),
    op("llvm.intr.vp.reduce.mul", "Does `llvm.intr.vector.reduce.mul` on a start value and the enabled lanes.", |d, op| reduce(d, op, Int(IntOp::Mul))).undefined(TOO_LONG),
    op("llvm.intr.vp.reduce.and", "Does `llvm.intr.vector.reduce.and` on a start value and the enabled lanes.", |d, op| reduce(d, op, Int(IntOp::And))).undefined(TOO_LONG),
    op("llvm.intr.vp.reduce.or", "Does `llvm.intr.vector.reduce.or` on a start value and the enabled lanes.", |d, op| reduce(d, op, Int(IntOp::Or))).undefined(TOO_LONG),
    op("llvm.intr.vp.reduce.xor", "Does `llvm.intr.vector.reduce.xor` on a start value and the enabled lanes.", |d, op| reduce(d, op, Int(IntOp::Xor))).undefined(TOO_LONG),
    op("llvm.intr.vp.reduce.smax", "Does `llvm.intr.vector.reduce.smax` on a start value and the enabled lanes.", |d, op| reduce(d, op, Int(IntOp::MaxS))).undefined(TOO_LONG),
    op("llvm.intr.vp.reduce.smin", "Does `llvm.intr.vector.reduce.smin` on a start value and the enabled lanes.", |d, op| reduce(d, op, Int(IntOp::MinS))).undefined(TOO_LONG),
    op("llvm.intr.vp.reduce.umax", "Does `llvm.intr.vector.reduce.umax` on a start value and the enabled lanes.", |d, op| reduce(d, op, Int(IntOp::MaxU))).undefined(TOO_LONG),
    op("llvm.intr.vp.reduce.umin", "Does `llvm.intr.vector.reduce.umin` on a start value and the enabled lanes.", |d, op| reduce(d, op, Int(IntOp::MinU))).undefined(TOO_LONG),
    op("llvm.intr.vp.reduce.fadd", "Does `llvm.intr.vector.reduce.fadd` on a start value and the enabled lanes.", |d, op| reduce(d, op, Float(FloatOp::Add))).undefined(TOO_LONG),
    op("llvm.intr.vp.reduce.fmul", "Does `llvm.intr.vector.reduce.fmul` on a start value and the enabled lanes.", |d, op| reduce(d, op, Float(FloatOp::Mul))).undefined(TOO_LONG),
    op("llvm.intr.vp.reduce.fmax", "Does `llvm.intr.vector.reduce.fmax` on a start value and the enabled lanes.", |d, op| reduce(d, op, Float(FloatOp::MaxNum))).undefined(TOO_LONG),
    op("llvm.intr.vp.reduce.fmin", "Does `llvm.intr.vector.reduce.fmin` on a start value and the enabled lanes.", |d, op| reduce(d, op, Float(FloatOp::MinNum))).undefined(TOO_LONG),
    op("llvm.intr.vp.select", "Chooses lane by lane.", |d, op| select(d, op, false)).poison("In a lane at or past the length.").undefined(TOO_LONG),
    op("llvm.intr.vp.merge", "Chooses lane by lane, and takes the second choice at and past the length.", |d, op| select(d, op, true)).undefined(TOO_LONG),
];

/// `mask` with every lane at or past the last operand of `op` set to `beyond`.
fn cut_at_length(d: &mut Decoder, op: &Operation, mask: Slot, beyond: Word) -> Result<Slot> {
    let (length, out) = (d.word_operand(op, op.operands.len().saturating_sub(1))?, d.temporary(mask.len as usize)?);
    d.copy(mask, out)?;
    d.emit(move |_, frame| {
        let length = frame.word(length).require("the vector length")?;
        let too_long =
            Undefined::Invalid { what: "the vector length", value: length as i64, rule: "at most the number of lanes" };
        frame[out].get_mut(length as usize..).ok_or(too_long)?.fill(beyond);
        Ok(())
    })?;
    Ok(out)
}

/// The mask of the enabled lanes, of which there are `count` in all.
pub fn enabled_lanes(d: &mut Decoder, op: &Operation, count: usize) -> Result<Slot> {
    let mask = d.mask_of(*op.operands.iter().rev().nth(1).or_malformed("a mask and a length")?, count)?;
    cut_at_length(d, op, mask, Word::ZERO)
}

/// A lane that is not enabled is not computed, so it cannot divide by zero.
fn on_enabled_lanes(d: &mut Decoder, op: &Operation, arity: usize, kernel: Kernel) -> Result<()> {
    let (out, poison) = (d.result_lanes(op, 0)?, Word::POISON.made_by(op.id));
    let operands = (0..arity).map(|index| d.operand_lanes(op, index)).collect::<Result<Vec<_>>>()?;
    well_formed(operands.iter().all(|operand| operand.count() == out.count()), "operands of the result's shape")?;
    let enabled = enabled_lanes(d, op, out.count())?;
    d.emit(move |machine, frame| {
        let (inputs, results) = frame.split(out.slot);
        for (lane, result) in results.chunks_mut(out.scalar.words()).enumerate() {
            if inputs[enabled][lane] != Word::new(1) {
                result.fill(poison);
                continue;
            }
            let operand = |index: usize| operands.get(index).and_then(|lanes| lanes.lane(lane).ok());
            let given = std::array::from_fn(|index| &inputs[operand(index).unwrap_or(Slot::EMPTY)]);
            kernel.apply(&mut machine.latitude, given, result)?;
        }
        Ok(())
    })
}

fn int(d: &mut Decoder, op: &Operation, int_op: IntOp) -> Result<()> {
    on_enabled_lanes(d, op, 2, Kernel::int(IntFn::new(int_op, d.int_width(d.result_value(op, 0)?)?)))
}

fn float(d: &mut Decoder, op: &Operation, float_op: FloatOp) -> Result<()> {
    let kernel = d.float_kernel(float_op, d.float_format(d.result_value(op, 0)?)?, d.freedom(op))?;
    on_enabled_lanes(d, op, float_op.arity(), kernel)
}

fn convert(d: &mut Decoder, op: &Operation, signed: bool) -> Result<()> {
    let kernel = match (d.scalar_type(d.operand_type(op, 0)?)?, d.scalar_type(d.result_type(op, 0)?)?) {
        (ScalarType::Float(from), ScalarType::Float(to)) => Kernel::float_to_float(from, to, None, d.freedom(op)),
        (ScalarType::Float(format), to) => {
            Conversion { format, width: to.width(), signed, rounding: Rounding::TowardZero }
                .float_to_int(FloatToInt::Poison)
        }
        (from, ScalarType::Float(format)) => {
            Conversion { format, width: from.width(), signed, rounding: Rounding::NearestEven }.int_to_float()
        }
        (from, to) => Kernel::int(IntFn::new(IntOp::Resize { signed, to: to.width() }, from.width())),
    };
    on_enabled_lanes(d, op, 1, kernel)
}

fn reduce(d: &mut Decoder, op: &Operation, combiner: Combiner) -> Result<()> {
    let (initial, source, out) = (Some(d.operand(op, 0)?), d.operand_lanes(op, 1)?, d.result_lanes(op, 0)?);
    let mask = Some(enabled_lanes(d, op, source.count())?);
    Fold { initial, mask, ..Fold::of_all(source, out, combiner, d.freedom(op)) }.emit(d)
}

fn select(d: &mut Decoder, op: &Operation, merges: bool) -> Result<()> {
    let ([_, if_true, if_false], out) = (d.operands(op)?, d.result_lanes(op, 0)?);
    well_formed(if_true.len == out.slot.len && if_false.len == out.slot.len, "operands of the result's type")?;
    let (condition, beyond) = (d.mask_of(op.operands[0], out.count())?, if merges { Word::ZERO } else { Word::POISON });
    let condition = cut_at_length(d, op, condition, beyond)?;
    d.apply(Kernel::select(out.scalar.words()), &[condition, if_true, if_false], out.slot)
}
