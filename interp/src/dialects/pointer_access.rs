//! Loads and stores through a pointer, which `llvm` and `spirv` share.

use crate::decode::Decoder;
use crate::exec::{Instr, PointerAccess, Slot};
use crate::memory::check_alignment;
use crate::{Layout, Memory, Result};

pub struct Access {
    pub pointer: Slot,
    pub layout: Layout,
    pub align: u64,
    pub is_atomic: bool,
}

impl Access {
    pub fn load(self, d: &mut Decoder, out: Slot) -> Result<()> {
        let Access { pointer, layout, align, is_atomic } = self;
        if let (Some(scalar), 1, false, Ok(align)) = (layout.as_scalar(), out.len, is_atomic, align.try_into()) {
            d.push(Instr::Load(PointerAccess {
                pointer: pointer.start,
                value: out.start,
                width: scalar.width(),
                align,
            }));
            return Ok(());
        }
        d.emit(move |machine, frame| {
            let address = frame.word(pointer).require("the address")?;
            ordered(is_atomic, &mut machine.memory, |memory| memory.load(address, &layout, &mut frame[out]))?;
            check_alignment(address, align)
        })
    }

    pub fn store(self, d: &mut Decoder, value: Slot) -> Result<()> {
        let Access { pointer, layout, align, is_atomic } = self;
        if let (Some(scalar), 1, false, Ok(align)) = (layout.as_scalar(), value.len, is_atomic, align.try_into()) {
            d.push(Instr::Store(PointerAccess {
                pointer: pointer.start,
                value: value.start,
                width: scalar.width(),
                align,
            }));
            return Ok(());
        }
        d.emit(move |machine, frame| {
            let address = frame.word(pointer).require("the address")?;
            ordered(is_atomic, &mut machine.memory, |memory| memory.store(address, &layout, &frame[value]))?;
            check_alignment(address, align)
        })
    }
}

fn ordered(is_atomic: bool, memory: &mut Memory, access: impl FnOnce(&mut Memory) -> Result<()>) -> Result<()> {
    if is_atomic { memory.atomically(access) } else { access(memory) }
}
