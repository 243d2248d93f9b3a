//! Loads and stores through a pointer, which `llvm` and `spirv` share.

use crate::decode::Decoder;
use crate::exec::{Instr, PointerAccess, Slot};
use crate::memory::{Ordering, check_alignment};
use crate::{Layout, Memory, Result};

pub struct Access {
    pub pointer: Slot,
    pub layout: Layout,
    pub align: u64,
    /// `None` unless it is atomic.
    pub ordering: Option<Ordering>,
}

impl Access {
    pub fn load(self, d: &mut Decoder, out: Slot) -> Result<()> {
        let Access { pointer, layout, align, ordering } = self;
        if let (Some(scalar), 1, None, Ok(align)) = (layout.as_scalar(), out.len, ordering, align.try_into()) {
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
            ordered(ordering, &mut machine.memory, |memory| memory.load(address, &layout, &mut frame[out]))?;
            check_alignment(address, align)
        })
    }

    pub fn store(self, d: &mut Decoder, value: Slot) -> Result<()> {
        let Access { pointer, layout, align, ordering } = self;
        if let (Some(scalar), 1, None, Ok(align)) = (layout.as_scalar(), value.len, ordering, align.try_into()) {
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
            ordered(ordering, &mut machine.memory, |memory| memory.store(address, &layout, &frame[value]))?;
            check_alignment(address, align)
        })
    }
}

fn ordered(
    ordering: Option<Ordering>,
    memory: &mut Memory,
    access: impl FnOnce(&mut Memory) -> Result<()>,
) -> Result<()> {
    match ordering {
        Some(ordering) => memory.atomically(ordering, access),
        None => access(memory),
    }
}

pub fn fence(d: &mut Decoder, ordering: Ordering) -> Result<()> {
    d.emit(move |machine, _| {
        machine.memory.races.fence(ordering);
        Ok(())
    })
}
