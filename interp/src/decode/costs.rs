//! Charges for operations that take far longer than one step, or that keep tensors alive.

use referee_ir::{Operation, ValueId};

use super::Decoder;
use crate::Result;
use crate::exec::Place;

/// A smaller charge is not worth the instruction that makes it.
const LEAST_CHARGE: u64 = 32;
const LANES_PER_STEP: u64 = 8;
const STEPS_PER_ALLOCATION: u64 = 32;
const STEPS_PER_PRINTED_NUMBER: u64 = 32;

impl Decoder<'_> {
    fn words(&self, value: ValueId) -> u64 {
        self.slot(value).map_or(0, |slot| slot.len.into())
    }

    /// What an operation with no regions costs, as far as its types tell.
    fn static_steps(&self, op: &Operation) -> u64 {
        let (first, written) = (op.operands.first().copied(), op.results.iter().map(|&it| self.words(it)).sum::<u64>());
        let read = first.map_or(0, |value| self.words(value));
        let width = u64::from(first.and_then(|value| self.ty(value).element().bit_width()).unwrap_or(0));
        match op.name.rsplit('.').next().unwrap_or_default() {
            "alloc" | "alloca" | "realloc" => STEPS_PER_ALLOCATION,
            "print" => {
                let text = op.attribute("stringLiteral").and_then(|text| text.as_bytes()).unwrap_or_default();
                STEPS_PER_PRINTED_NUMBER * read.max(1) + text.len() as u64
            }
            // Wide integers are multiplied and divided digit by digit.
            "ipowi" => read * width.div_ceil(64) * width / 4,
            _ if width > 128 => read * width.div_ceil(64),
            "extract" | "extractelement" | "extractvalue" | "extract_strided_slice" => written / LANES_PER_STEP,
            _ => written.max(read) / LANES_PER_STEP,
        }
    }

    /// Follows the instructions of `op` with those that count it against the limits.
    pub(super) fn charge(&mut self, op: &Operation) -> Result<()> {
        let steps = if op.regions.is_empty() { self.static_steps(op) } else { 0 };
        if steps >= LEAST_CHARGE {
            self.emit(move |machine, _| machine.spend(steps))?;
        }
        if op.results.iter().any(|&result| matches!(self.place(result), Ok(Place::Tensor(_)))) {
            self.emit(|machine, frame| machine.weigh_tensors(frame))?;
        }
        Ok(())
    }
}
