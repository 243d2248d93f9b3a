//! The intrinsics that access memory lane by lane.

use referee_ir::Operation;
use smallvec::SmallVec;

use super::memory::alignment;
use super::predicated::enabled_lanes;
use crate::decode::Decoder;
use crate::dialects::vector::lanes::Lanes;
use crate::dialects::vector::shuffles::natural;
use crate::exec::{Frame, Slot};
use crate::fault::well_formed;
use crate::memory::check_alignment;
use crate::table::{OpDef, op};
use crate::view::element_address;
use crate::{Fault, Layout, Result, Undefined, Word};

const BAD_LANE: &str = "If an enabled lane is not within a live allocation, or an address lacks the alignment.";
const DISABLED: &str = "In a lane that is not enabled.";

#[rustfmt::skip]
pub static OPS: &[OpDef] = &[
    op("llvm.intr.masked.load", "Reads the lanes that a mask enables, and takes the others from a vector.", |d, op| masked_read(d, op, Spacing::Dense)).undefined(BAD_LANE),
    op("llvm.intr.masked.store", "Writes the lanes that a mask enables.", |d, op| masked_write(d, op, Spacing::Dense)).undefined(BAD_LANE),
    op("llvm.intr.masked.gather", "Reads each enabled lane through its own pointer.", |d, op| masked_read(d, op, Spacing::OwnPointer)).undefined(BAD_LANE),
    op("llvm.intr.masked.scatter", "Writes each enabled lane through its own pointer, from the first to the last.", |d, op| masked_write(d, op, Spacing::OwnPointer)).undefined(BAD_LANE),
    op("llvm.intr.masked.expandload", "Reads consecutive elements into the lanes that a mask enables.", |d, op| masked_read(d, op, Spacing::Packed)).undefined(BAD_LANE),
    op("llvm.intr.masked.compressstore", "Writes the lanes that a mask enables to consecutive elements.", |d, op| masked_write(d, op, Spacing::Packed)).undefined(BAD_LANE),
    op("llvm.intr.vp.load", "Reads the enabled lanes.", |d, op| predicated_read(d, op, Spacing::Dense)).poison(DISABLED).undefined(BAD_LANE),
    op("llvm.intr.vp.store", "Writes the enabled lanes.", |d, op| predicated_write(d, op, Spacing::Dense)).undefined(BAD_LANE),
    op("llvm.intr.experimental.vp.strided.load", "Reads the enabled lanes, a number of bytes apart.", |d, op| predicated_read(d, op, byte_stride(d, op, 1)?)).poison(DISABLED).undefined(BAD_LANE),
    op("llvm.intr.experimental.vp.strided.store", "Writes the enabled lanes, a number of bytes apart.", |d, op| predicated_write(d, op, byte_stride(d, op, 2)?)).undefined(BAD_LANE),
    op("llvm.intr.matrix.column.major.load", "Reads a matrix whose columns start a number of elements apart.", matrix_load).undefined(BAD_LANE),
    op("llvm.intr.matrix.column.major.store", "Writes a matrix whose columns start a number of elements apart.", matrix_store).undefined(BAD_LANE),
];

#[derive(Clone, Copy)]
enum Spacing {
    Dense,
    /// The enabled lanes follow each other.
    Packed,
    OwnPointer,
    Bytes {
        stride: Slot,
        width: u32,
    },
    Columns {
        stride: Slot,
        rows: usize,
    },
}

struct LaneAccess {
    vector: Lanes,
    element: Layout,
    pointer: Slot,
    mask: Option<Slot>,
    spacing: Spacing,
    alignment: u64,
}

impl LaneAccess {
    fn new(op: &Operation, vector: Lanes, pointer: Slot, mask: Option<Slot>, spacing: Spacing) -> Result<LaneAccess> {
        let element = Layout::scalar(vector.scalar);
        let is_own = matches!(spacing, Spacing::OwnPointer);
        if u64::from(vector.scalar.width()) != 8 * element.size && matches!(spacing, Spacing::Dense) {
            return Err(Fault::unsupported("a masked access to lanes that are not whole bytes"));
        }
        well_formed(pointer.len as usize == if is_own { vector.count() } else { 1 }, "a pointer for the lanes")?;
        Ok(LaneAccess { vector, element, pointer, mask, spacing, alignment: alignment(op, 1) })
    }

    /// Each enabled lane, with its address.
    fn addresses(&self, frame: &Frame) -> Result<SmallVec<[(Slot, u64); 32]>> {
        let mut found = SmallVec::new();
        for lane in 0..self.vector.count() {
            if self.mask.map_or(Ok(1), |mask| frame[mask][lane].require("a lane of the mask"))? == 0 {
                continue;
            }
            let pointer = frame[self.pointer].get(lane).unwrap_or(&frame[self.pointer][0]).require("the address")?;
            let (steps, size) = match self.spacing {
                Spacing::Dense => (lane as i64, self.element.size),
                Spacing::Packed => (found.len() as i64, self.element.size),
                Spacing::OwnPointer => (0, 0),
                Spacing::Bytes { stride, width } => {
                    (Word::new(frame.word(stride).require("the stride")?).signed(width), lane as u64)
                }
                Spacing::Columns { stride, rows } => {
                    let stride = frame.word(stride).require("the stride")? as i64;
                    if stride < rows as i64 {
                        let rule = "at least the number of rows";
                        return Err(Undefined::Invalid { what: "the stride", value: stride, rule }.into());
                    }
                    (stride.wrapping_mul((lane / rows) as i64).wrapping_add((lane % rows) as i64), self.element.size)
                }
            };
            check_alignment(pointer, self.alignment)?;
            found.push((self.vector.lane(lane)?, element_address(pointer, steps, size)?));
        }
        Ok(found)
    }

    /// The lanes that are not enabled come from `otherwise`, or are poison.
    fn emit_read(self, d: &mut Decoder, op: &Operation, otherwise: Option<Slot>) -> Result<()> {
        let otherwise = otherwise.map_or_else(|| d.poison(op, self.vector.slot.len as usize), Ok)?;
        d.copy(otherwise, self.vector.slot)?;
        d.emit(move |machine, frame| {
            machine.spend(self.vector.count() as u64)?;
            let lanes = self.addresses(frame)?;
            lanes.into_iter().try_for_each(|(lane, at)| machine.memory.load(at, &self.element, &mut frame[lane]))
        })
    }

    fn emit_write(self, d: &mut Decoder) -> Result<()> {
        d.emit(move |machine, frame| {
            machine.spend(self.vector.count() as u64)?;
            let lanes = self.addresses(frame)?;
            lanes.into_iter().try_for_each(|(lane, at)| machine.memory.store(at, &self.element, &frame[lane]))
        })
    }
}

fn masked_read(d: &mut Decoder, op: &Operation, spacing: Spacing) -> Result<()> {
    let out = d.result_lanes(op, 0)?;
    let (mask, otherwise) = (d.mask_of(d.operand_value(op, 1)?, out.count())?, op.operands.get(2));
    let otherwise = otherwise.map(|&value| d.slot(value)).transpose()?;
    LaneAccess::new(op, out, d.operand(op, 0)?, Some(mask), spacing)?.emit_read(d, op, otherwise)
}

fn masked_write(d: &mut Decoder, op: &Operation, spacing: Spacing) -> Result<()> {
    let value = d.operand_lanes(op, 0)?;
    let mask = d.mask_of(d.operand_value(op, 2)?, value.count())?;
    LaneAccess::new(op, value, d.operand(op, 1)?, Some(mask), spacing)?.emit_write(d)
}

fn byte_stride(d: &Decoder, op: &Operation, operand: usize) -> Result<Spacing> {
    Ok(Spacing::Bytes { stride: d.word_operand(op, operand)?, width: d.int_width(op.operands[operand])? })
}

fn predicated_read(d: &mut Decoder, op: &Operation, spacing: Spacing) -> Result<()> {
    let out = d.result_lanes(op, 0)?;
    let mask = enabled_lanes(d, op, out.count())?;
    LaneAccess::new(op, out, d.operand(op, 0)?, Some(mask), spacing)?.emit_read(d, op, None)
}

fn predicated_write(d: &mut Decoder, op: &Operation, spacing: Spacing) -> Result<()> {
    let value = d.operand_lanes(op, 0)?;
    let mask = enabled_lanes(d, op, value.count())?;
    LaneAccess::new(op, value, d.operand(op, 1)?, Some(mask), spacing)?.emit_write(d)
}

fn columns(d: &Decoder, op: &Operation, stride: usize) -> Result<Spacing> {
    Ok(Spacing::Columns { stride: d.word_operand(op, stride)?, rows: natural(op, "rows")?.max(1) })
}

fn matrix_load(d: &mut Decoder, op: &Operation) -> Result<()> {
    let out = d.result_lanes(op, 0)?;
    LaneAccess::new(op, out, d.operand(op, 0)?, None, columns(d, op, 1)?)?.emit_read(d, op, None)
}

fn matrix_store(d: &mut Decoder, op: &Operation) -> Result<()> {
    LaneAccess::new(op, d.operand_lanes(op, 0)?, d.operand(op, 1)?, None, columns(d, op, 2)?)?.emit_write(d)
}
