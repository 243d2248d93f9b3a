//! Conversions, and the unrealized casts that lowering to SPIR-V leaves behind.

use referee_ir::dialects::spirv::{self, SpirvType};
use referee_ir::float::{Format, Magnitude, Real, Rounding, round_off};
use referee_ir::{Operation, Type};

use super::lanes::{self, apply, map, operand_format, operand_scalar, operand_width, partial, result_scalar};
use crate::decode::Decoder;
use crate::dialects::scalar_ops::{convert_float_with, int_to_float, same_words};
use crate::exec::Slot;
use crate::fault::well_formed;
use crate::scalar::{Conversion, FloatToInt, Freedom, IntOp, Kernel};
use crate::table::{OpDef, op};
use crate::{Fault, Layout, LayoutKind, Result, ScalarType, Shape, Tensor, Value, Word};

const OUT_OF_RANGE: &str = "The result is undefined if the operand is NaN or its whole part does not fit.";

#[rustfmt::skip]
pub static OPS: &[OpDef] = &[
    op("spirv.SConvert", "Sign-extends or truncates an integer.", |d, op| resize(d, op, true)),
    op("spirv.UConvert", "Zero-extends or truncates an integer.", |d, op| resize(d, op, false)),
    op("spirv.FConvert", "Gives a float in another format.", |d, op| convert_float_with(d, op, rounding(op))),
    op("spirv.ConvertSToF", "Gives a signed integer as a float.", |d, op| int_to_float(d, op, true, rounding(op).unwrap_or(Rounding::NearestEven))),
    op("spirv.ConvertUToF", "Gives an unsigned integer as a float.", |d, op| int_to_float(d, op, false, rounding(op).unwrap_or(Rounding::NearestEven))),
    op("spirv.ConvertFToS", "Gives the whole part of a float as a signed integer.", |d, op| float_to_int(d, op, true)).latitude(OUT_OF_RANGE),
    op("spirv.ConvertFToU", "Gives the whole part of a float as an unsigned integer.", |d, op| float_to_int(d, op, false)).latitude(OUT_OF_RANGE),
    op("spirv.Bitcast", "Gives the same bits as another type, lowest lanes in the lowest bits.", bitcast),
    op("spirv.ConvertPtrToU", "Gives an address as an integer.", address_cast),
    op("spirv.ConvertUToPtr", "Gives an integer as an address.", address_cast),
    op("spirv.PtrCastToGeneric", "Gives the same pointer in the generic storage class.", same_words),
    op("spirv.GenericCastToPtr", "Gives a generic pointer in its own storage class.", same_words),
    op("spirv.INTEL.ConvertFToBF16", "Rounds an f32 to the bits of a bf16.", |d, op| map::<1>(d, op, Kernel::float_to_float(Format::F32, Format::BF16, None, Freedom::empty()))),
    op("spirv.INTEL.ConvertBF16ToF", "Widens the bits of a bf16 to an f32.", |d, op| map::<1>(d, op, Kernel::float_to_float(Format::BF16, Format::F32, None, Freedom::empty()))),
    op("spirv.INTEL.RoundFToTF32", "Rounds an f32 to ten bits after the point.", round_to_tf32),
];

fn rounding(op: &Operation) -> Option<Rounding> {
    match op.keywords("fp_rounding_mode").next()? {
        "RTZ" => Some(Rounding::TowardZero),
        "RTP" => Some(Rounding::Up),
        "RTN" => Some(Rounding::Down),
        _ => Some(Rounding::NearestEven),
    }
}

fn resize(d: &mut Decoder, op: &Operation, signed: bool) -> Result<()> {
    super::arithmetic::unary(d, op, IntOp::Resize { signed, to: result_scalar(d, op)?.width() })
}

fn float_to_int(d: &mut Decoder, op: &Operation, signed: bool) -> Result<()> {
    let (format, width) = (operand_format(d, op, 0)?, result_scalar(d, op)?.width());
    let conversion = Conversion { format, width, signed, rounding: rounding(op).unwrap_or(Rounding::TowardZero) };
    map::<1>(d, op, lanes::without_poison(conversion.float_to_int(FloatToInt::Poison)))
}

fn round_to_tf32(d: &mut Decoder, op: &Operation) -> Result<()> {
    const DROPPED_BITS: u32 = 13;
    let round = partial(|_, [bits]| match Format::F32.unpack(bits.into()) {
        Real { magnitude: Magnitude::Finite { .. }, .. } => {
            Some((round_off(bits.into(), DROPPED_BITS, false, Rounding::NearestEven) << DROPPED_BITS) as u64)
        }
        _ => Some(bits),
    });
    map::<1>(d, op, round)
}

/// An address carries its provenance in its high bits, so it cannot pass through a narrower integer.
fn address_cast(d: &mut Decoder, op: &Operation) -> Result<()> {
    match (operand_width(d, op, 0)?, result_scalar(d, op)?.width()) {
        (64, 64) => same_words(d, op),
        _ => Err(Fault::unsupported("an address of less than 64 bits")),
    }
}

/// The bits of lanes of width `from`, as lanes of width `to`.
pub fn regroup(d: &mut Decoder, source: Slot, from: u32, to: u32) -> Result<Slot> {
    let bits = u64::from(source.len) * u64::from(from);
    well_formed(bits.is_multiple_of(to.into()) && from.max(to).is_multiple_of(from.min(to)), "types of one size")?;
    if from == to {
        return Ok(source);
    }
    let (out, ratio) = (d.temporary((bits / u64::from(to)) as usize)?, (from.max(to) / from.min(to)) as usize);
    let join = move |whole: Word, part: &Word| match [whole, *part].into_iter().find(|word| word.is_poison()) {
        Some(poison) => poison,
        None => {
            Word { bits: whole.bits << from | part.bits, unknown: whole.unknown << from | part.truncated(from).unknown }
        }
    };
    d.emit(move |_, frame| {
        let (inputs, out) = frame.split(out);
        for (lane, out) in out.iter_mut().enumerate() {
            *out = if from < to {
                inputs[source][lane * ratio..][..ratio].iter().rev().fold(Word::ZERO, join)
            } else {
                let (whole, shift) = (inputs[source][lane / ratio], (lane % ratio) as u32 * to);
                let part = Word { bits: whole.bits >> shift, unknown: whole.unknown >> shift };
                if whole.is_poison() { whole } else { part.truncated(to) }
            };
        }
        Ok(())
    })?;
    Ok(out)
}

fn bitcast(d: &mut Decoder, op: &Operation) -> Result<()> {
    let out = regroup(d, d.operand(op, 0)?, operand_width(d, op, 0)?, result_scalar(d, op)?.width())?;
    d.alias(op, 0, out)
}

/// Decodes an unrealized cast if it belongs to a lowering to SPIR-V.
///
/// Such a cast is either between a memref and a pointer, or between a narrow scalar and the 32-bit one that emulates it.
pub fn unrealized(d: &mut Decoder, op: &Operation) -> Option<Result<()>> {
    let (&[operand], &[result]) = (&op.operands[..], &op.results[..]) else { return None };
    let (from, to) = (d.ty(operand), d.ty(result));
    if let Some((memref, pointee)) = [(from, to), (to, from)]
        .into_iter()
        .find_map(|(memref, pointer)| Some((memref.as_memref().and(Some(memref))?, spirv::pointee(pointer)?)))
    {
        return match has_same_bytes(d, memref, &pointee) {
            false => Some(Err(Fault::unsupported(format_args!("{memref} as a pointer to {pointee}")))),
            true if memref == from => Some(buffer_pointer(d, op)),
            true => None,
        };
    }
    let is_array = |ty| matches!(SpirvType::of(ty), Some(SpirvType::Array { .. }));
    if (from.as_tensor().is_some() && is_array(to)) || (is_array(from) && to.as_tensor().is_some()) {
        return Some(flat_tensor(d, op));
    }
    let is_lanes = |ty: &Type| ty.bit_width().is_some() || ty.as_vector().is_some();
    let (source, target) = (operand_scalar(d, op, 0).ok()?, result_scalar(d, op).ok()?);
    let widths = (source.width().min(target.width()), source.width().max(target.width()));
    let is_spirv = |op: &Operation| op.dialect() == "spirv" || op.attribute("spirv.target_env").is_some();
    if !is_lanes(from)
        || !is_lanes(to)
        || !matches!(widths, (2..32, 32))
        || !d.program.module.root.descendants().any(is_spirv)
    {
        return None;
    }
    // The two casts of a round trip are removed in the end, so the bits that were cut off come back.
    let origin = d.definition(operand).filter(|cast| cast.name == op.name).and_then(|cast| cast.operands.first());
    if let Some(&origin) = origin.filter(|&&origin| d.ty(origin) == to) {
        return Some(d.slot(origin).and_then(|slot| d.alias(op, 0, slot)));
    }
    let kernel = match (source, target) {
        (ScalarType::Float(from), ScalarType::Float(to)) => Kernel::float_to_float(from, to, None, Freedom::empty()),
        (ScalarType::Int(width), ScalarType::Int(to)) => {
            Kernel::int(crate::scalar::IntFn::new(IntOp::Resize { signed: !from.element().is_unsigned(), to }, width))
        }
        _ => return None,
    };
    Some(d.operand(op, 0).and_then(|slot| apply(d, kernel, &[slot])).and_then(|out| d.alias(op, 0, out)))
}

/// Whether the elements of `memref` lie in memory as those of its SPIR-V buffer do.
/// That holds for narrow numbers that are packed into words, if each takes whole bytes.
fn has_same_bytes(d: &Decoder, memref: &Type, pointee: &Type) -> bool {
    let (Ok(element), Ok(buffer)) = (d.layout(memref.element()), d.layout(pointee)) else { return false };
    let content = match (&buffer.kind, buffer.member(0)) {
        (LayoutKind::Struct(_), Some((_, 0, content))) => content,
        _ => &buffer,
    };
    let (theirs, stride): (&Layout, _) = match &content.kind {
        LayoutKind::Array { element, stride, .. } => (element, *stride),
        _ => (content, content.size),
    };
    match (element.first_scalar(), theirs.first_scalar()) {
        (Some(ScalarType::Int(1 | 8 | 16)), Some(ScalarType::Int(8 | 16 | 32))) if element.words == 1 => {
            stride == theirs.size && stride >= element.size
        }
        (Some(ScalarType::Float(ours)), Some(ScalarType::Float(Format::F32))) if ours.width() < 32 => {
            // Only a buffer with fewer words than elements shows that they are packed, and not widened.
            memref.element_count().is_some_and(|count| (1..count * element.words).contains(&buffer.words))
        }
        (Some(ours), Some(scalar)) => {
            ours.width() == scalar.width() && element.words == theirs.words && stride == element.size
        }
        _ => false,
    }
}

fn buffer_pointer(d: &mut Decoder, op: &Operation) -> Result<()> {
    let aligned = d.operand(op, 0)?.part(1, 1)?;
    let word_size = spirv::pointee(d.result_type(op, 0)?)
        .and_then(|pointee| d.layout(&pointee).ok()?.first_scalar())
        .map_or(1, |scalar| Layout::scalar(scalar).size);
    if d.layout(d.operand_type(op, 0)?.element())?.size < word_size {
        d.emit(move |machine, frame| {
            machine.memory.pad(frame.word(aligned).bits, word_size);
            Ok(())
        })?;
    }
    d.alias(op, 0, aligned)
}

/// Between a tensor and the array of its elements.
fn flat_tensor(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (from, to) = (operand_scalar(d, op, 0)?, result_scalar(d, op)?);
    let carry = from.carrier(to).ok_or_else(|| Fault::unsupported("a change of element"))?;
    let (source, out) = (d.place(op.operands[0])?, d.define(op.results[0])?);
    let shape: Option<Shape> =
        d.result_type(op, 0)?.static_shape().map(|it| it.iter().map(|&size| size as usize).collect());
    d.emit(move |_, frame| {
        let words: Vec<_> = frame.get(source)?.words().iter().copied().map(carry).collect();
        let count = |shape: &Shape| shape.iter().try_fold(1usize, |count, &size| count.checked_mul(size));
        let value = match shape.clone().filter(|shape| count(shape) == Some(words.len())) {
            Some(shape) => Value::Tensor(Tensor { shape, words: words[..].into() }.into()),
            None => Value::Words(words.into()),
        };
        frame.set(out, value)
    })
}
