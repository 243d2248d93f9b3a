//! The intrinsics that rearrange and reduce vectors and matrices.

use referee_ir::float::{Magnitude, Real, Rounding};
use referee_ir::{Operation, Release};

use crate::decode::Decoder;
use crate::dialects::combine::Combiner::{self, Float, Int};
use crate::dialects::scalar_ops::{EITHER_ZERO, FASTMATH};
use crate::dialects::vector::fold::Fold;
use crate::dialects::vector::{self, DOES_NOT_FIT, FUSED_IN_ANY_ORDER, reductions, shuffles};
use crate::fault::well_formed;
use crate::scalar::{FloatOp, Freedom, IntOp, Kernel};
use crate::table::{OpDef, op};
use crate::word::mask;
use crate::{Result, ScalarType, Word};

const REASSOCIATED: &str = "With `reassoc`, the lanes may be combined in any order.";

#[rustfmt::skip]
pub static OPS: &[OpDef] = &[
    op("llvm.intr.vscale", "Gives the factor by which scalable vectors are multiplied.", vector::vscale),
    op("llvm.intr.stepvector", "Gives each lane its own number.", vector::step),
    op("llvm.intr.experimental.stepvector", "Gives each lane its own number, up to MLIR 19.", vector::step),
    op("llvm.intr.get.active.lane.mask", "Sets the lanes whose number plus a base is below an unsigned bound.", active_lanes),
    op("llvm.intr.vector.extract", "Gives a run of lanes.", shuffles::extract_run).poison(DOES_NOT_FIT),
    op("llvm.intr.vector.insert", "Replaces a run of lanes.", insert_run).poison(DOES_NOT_FIT),
    op("llvm.intr.vector.interleave2", "Takes lanes from two vectors in turn.", shuffles::interleave),
    op("llvm.intr.vector.deinterleave2", "Gives the even lanes and the odd lanes.", |d, op| d.assemble(op, &shuffles::alternate_lanes(d, op)?.concat())),
    op("llvm.intr.matrix.transpose", "Transposes a column-major matrix.", shuffles::transpose_matrix),
    op("llvm.intr.matrix.multiply", "Multiplies two column-major matrices.", reductions::matrix_product).latitude(FUSED_IN_ANY_ORDER),
    op("llvm.intr.vector.reduce.add", "Adds all lanes, wrapping.", |d, op| reduce(d, op, Int(IntOp::Add))),
    op("llvm.intr.vector.reduce.mul", "Multiplies all lanes, wrapping.", |d, op| reduce(d, op, Int(IntOp::Mul))),
    op("llvm.intr.vector.reduce.and", "Keeps the bits that are set in all lanes.", |d, op| reduce(d, op, Int(IntOp::And))),
    op("llvm.intr.vector.reduce.or", "Keeps the bits that are set in any lane.", |d, op| reduce(d, op, Int(IntOp::Or))),
    op("llvm.intr.vector.reduce.xor", "Keeps the bits that are set in an odd number of lanes.", |d, op| reduce(d, op, Int(IntOp::Xor))),
    op("llvm.intr.vector.reduce.smax", "Gives the greatest signed lane.", |d, op| reduce(d, op, Int(IntOp::MaxS))),
    op("llvm.intr.vector.reduce.smin", "Gives the least signed lane.", |d, op| reduce(d, op, Int(IntOp::MinS))),
    op("llvm.intr.vector.reduce.umax", "Gives the greatest unsigned lane.", |d, op| reduce(d, op, Int(IntOp::MaxU))),
    op("llvm.intr.vector.reduce.umin", "Gives the least unsigned lane.", |d, op| reduce(d, op, Int(IntOp::MinU))),
    op("llvm.intr.vector.reduce.fadd", "Adds the lanes to a start value, in order.", |d, op| reduce(d, op, Float(FloatOp::Add))).poison(FASTMATH).latitude(REASSOCIATED),
    op("llvm.intr.vector.reduce.fmul", "Multiplies a start value by the lanes, in order.", |d, op| reduce(d, op, Float(FloatOp::Mul))).poison(FASTMATH).latitude(REASSOCIATED),
    op("llvm.intr.vector.reduce.fmax", "Gives the greatest lane, ignoring NaN.", |d, op| reduce(d, op, Float(FloatOp::MaxNum))).poison(FASTMATH).latitude(EITHER_ZERO),
    op("llvm.intr.vector.reduce.fmin", "Gives the least lane, ignoring NaN.", |d, op| reduce(d, op, Float(FloatOp::MinNum))).poison(FASTMATH).latitude(EITHER_ZERO),
    op("llvm.intr.vector.reduce.fmaximum", "Gives the greatest lane, or NaN if any is.", |d, op| reduce(d, op, Float(FloatOp::Maximum))).poison(FASTMATH),
    op("llvm.intr.vector.reduce.fminimum", "Gives the least lane, or NaN if any is.", |d, op| reduce(d, op, Float(FloatOp::Minimum))).poison(FASTMATH),
    op("llvm.intr.frexp", "Splits a float into a fraction from a half to below one, and a power of two.", fraction_and_exponent).latitude("The power of an infinity or a NaN may be any."),
];

/// The last operand is the vector; one before it is the start value.
fn reduce(d: &mut Decoder, op: &Operation, combiner: Combiner) -> Result<()> {
    let source = d.operand_lanes(op, op.operands.len().saturating_sub(1))?;
    let initial = (op.operands.len() > 1).then(|| d.operand(op, 0)).transpose()?;
    let freedom = d.freedom(op) | if op.flag("reassoc") { Freedom::REORDER } else { Freedom::empty() };
    Fold { initial, ..Fold::of_all(source, d.result_lanes(op, 0)?, combiner, freedom) }.emit(d)
}

/// Up to MLIR 17 the part comes first.
fn insert_run(d: &mut Decoder, op: &Operation) -> Result<()> {
    let whole = d.result_type(op, 0)?;
    let is_old = d.program.module.release.is_some_and(|release| release < Release(18));
    let is_part_first = d.operand_type(op, 0)? != whole || (d.operand_type(op, 1)? == whole && is_old);
    if is_part_first { shuffles::insert_run(d, op, 0, 1) } else { shuffles::insert_run(d, op, 1, 0) }
}

fn active_lanes(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (base, bound, out) = (d.word_operand(op, 0)?, d.word_operand(op, 1)?, d.result(op, 0)?);
    d.emit(move |_, frame| {
        let (base, bound) = (frame.word(base), frame.word(bound));
        let (taint, active) = (Word::taint([base, bound]), bound.bits.saturating_sub(base.bits));
        frame.set_words(out, (0..).map(|lane| taint.unwrap_or(Word::new((lane < active).into())).truncated(1)));
        Ok(())
    })
}

fn fraction_and_exponent(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (source, layout) = (d.operand_lanes(op, 0)?, d.layout(d.result_type(op, 0)?)?);
    let format = d.float_format(op.operands[0])?;
    let power = layout.member(1).and_then(|(.., member)| member.first_scalar()).unwrap_or(ScalarType::Opaque);
    well_formed(matches!(power, ScalarType::Int(..=64)), "an exponent of at most 64 bits")?;
    let fraction = Kernel::strict([source.scalar], source.scalar, move |_, [bits]| {
        let real = format.unpack(bits);
        let Magnitude::Finite { significand: significand @ 1.., .. } = real.magnitude else { return Ok(Some(bits)) };
        let scaled = Real::finite(real.negative, significand, -1 - significand.ilog2() as i32);
        Ok(format.round(scaled, Rounding::NearestEven))
    });
    let exponent = Kernel::strict([source.scalar], power, move |latitude, [bits]| {
        let exponent = match format.unpack(bits).magnitude {
            Magnitude::Finite { significand: 0, .. } => 0,
            Magnitude::Finite { significand, exponent } => i64::from(exponent + significand.ilog2() as i32 + 1) as u64,
            _ => latitude.any_bits(),
        };
        Ok(Some((exponent & mask(power.width())).into()))
    });
    super::intrinsics::pair(d, op, [fraction, exponent])
}
