//! Pointers and the memory that they reach.

use referee_ir::dialects::llvm::LlvmType;
use referee_ir::{Operation, Type};

use super::atomics;
use crate::decode::Decoder;
use crate::dialects::func;
use crate::dialects::pointer_access::{Access, fence};
use crate::dialects::scalar_ops::same_words;
use crate::exec::{Address, Instr, Slot};
use crate::fault::{OrMalformed, well_formed};
use crate::memory::Ordering;
use crate::scalar::{IntFlags, IntFn, IntOp, Kernel};
use crate::table::{OpDef, declaration, hint, op};
use crate::{Fault, Layout, LayoutKind, Memory, Result, Storage, Undefined, Word};

pub const BAD_ACCESS: &str = "If the bytes are not all within a live allocation, or the address lacks the alignment.";
/// Stands for a dynamic index among the constant ones.
const DYNAMIC_INDEX: i64 = i32::MIN as i64;

#[rustfmt::skip]
pub static OPS: &[OpDef] = &[
    declaration("llvm.mlir.global", "Defines memory that lasts for the whole run."),
    op("llvm.mlir.addressof", "Gives the address of a global or a function.", address_of),
    op("llvm.alloca", "Gives new, uninitialised memory that lasts until the function returns.", alloca),
    op("llvm.getelementptr", "Gives the address of an element or a member.", element_pointer).poison("With `inbounds`, if it leaves the allocation; with `nusw` or `nuw`, if the offset wraps."),
    op("llvm.load", "Reads a value from memory.", load).undefined(BAD_ACCESS),
    op("llvm.store", "Writes a value to memory.", store).undefined(BAD_ACCESS),
    op("llvm.atomicrmw", "Combines a value into memory in one step, and gives the old value.", atomics::read_modify_write).undefined(BAD_ACCESS),
    op("llvm.cmpxchg", "Replaces a value in memory if it is the expected one; gives the old value and whether it was.", atomics::compare_exchange).undefined(BAD_ACCESS),
    op("llvm.fence", "Makes the relaxed atomic operations around it acquire or release.", |d, op| fence(d, Ordering::of(op))),
    op("llvm.intr.memcpy", "Copies bytes.", |d, op| copy(d, op, false)).undefined("If the ranges overlap without being the same, or leave their allocations."),
    op("llvm.intr.memcpy.inline", "Copies a fixed number of bytes.", |d, op| copy(d, op, false)).undefined("As `llvm.intr.memcpy`."),
    op("llvm.intr.memmove", "Copies bytes between ranges that may overlap.", |d, op| copy(d, op, true)).undefined(BAD_ACCESS),
    op("llvm.intr.memset", "Sets bytes to one value.", set).undefined(BAD_ACCESS),
    op("llvm.intr.memset.inline", "Sets a fixed number of bytes to one value.", set).undefined(BAD_ACCESS),
    op("llvm.intr.stacksave", "Marks the stack allocations made so far.", stack_save),
    op("llvm.intr.stackrestore", "Frees the stack allocations made since a mark.", stack_restore),
    op("llvm.intr.lifetime.start", "Makes stack memory uninitialised.", forget),
    op("llvm.intr.lifetime.end", "Makes stack memory uninitialised.", forget),
    op("llvm.intr.invariant.start", "Promises that memory will not change.", |d, op| crate::dialects::scalar_ops::uniform(d, op, Word::ZERO)),
    hint("llvm.intr.invariant.end", "Ends a promise that memory will not change."),
    op("llvm.intr.launder.invariant.group", "Gives the same pointer.", same_words),
    op("llvm.intr.strip.invariant.group", "Gives the same pointer.", same_words),
    op("llvm.intr.threadlocal.address", "Gives the address of a thread-local global.", same_words),
    op("llvm.intr.ptrmask", "Clears bits of an address.", |d, op| d.map_op(op, Kernel::int(IntFn::new(IntOp::And, 64)))),
    hint("llvm.intr.prefetch", "Names memory that will be accessed soon."),
];

/// The type in the attribute `elem_type`, or else the one that a typed `pointer` names.
fn pointee(d: &Decoder, op: &Operation, pointer: &Type) -> Result<Layout> {
    match (op.attribute("elem_type").and_then(|ty| ty.as_type()), LlvmType::of(pointer)) {
        (Some(ty), _) => d.layout(ty),
        (None, Some(LlvmType::Pointer { pointee: Some(ty), .. })) => d.layout(&ty),
        _ => None.or_malformed("an element type"),
    }
}

/// The attribute `alignment`, or else `default`.
pub fn alignment(op: &Operation, default: u64) -> u64 {
    op.integer("alignment").map(|align| align as u64).filter(|align| align.is_power_of_two()).unwrap_or(default)
}

fn address_of(d: &mut Decoder, op: &Operation) -> Result<()> {
    let symbol = d.referenced(op, "global_name")?;
    match &*d.program.symbols.get(symbol).op.name {
        "llvm.mlir.global" => {}
        "llvm.func" | "func.func" => return func::function_address(d, op, "global_name"),
        other => return Err(Fault::unsupported(format_args!("the address of an `{other}`"))),
    }
    let out = d.result(op, 0)?;
    d.emit(move |machine, frame| machine.global(symbol).map(|address| frame.set_word(out, Word::new(address))))
}

fn alloca(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (element, count) = (pointee(d, op, d.result_type(op, 0)?)?, d.word_operand(op, 0)?);
    // LLVM prefers eight bytes for a struct, even a packed one.
    let preferred = if matches!(element.kind, LayoutKind::Struct(_)) { 8 } else { 1 };
    // With a count that is computed, it moves the stack pointer, which stays a multiple of 16.
    let is_fixed = d.definition(op.operands[0]).is_some_and(|count| count.name.ends_with("constant"));
    let preferred = if is_fixed { preferred } else { 16 };
    let (align, out) = (alignment(op, preferred).max(element.align), d.result(op, 0)?);
    let is_workgroup = matches!(LlvmType::of(d.result_type(op, 0)?), Some(LlvmType::Pointer { address_space: 3, .. }));
    let id = op.id;
    d.emit(move |machine, frame| {
        let size = frame.word(count).require("the number of elements")?.saturating_mul(element.size);
        let allocate = |memory: &mut Memory| memory.allocate(size, align, Storage::Stack);
        let address = match is_workgroup && machine.thread().is_ok() {
            true => machine.shared_allocation(id, Storage::Stack, allocate)?,
            false => allocate(&mut machine.memory).inspect(|&address| frame.stack.push(address))?,
        };
        frame.set_word(out, Word::new(address));
        machine.spend(size / 1024)
    })
}

fn element_pointer(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (base, whole) = (d.operand(op, 0)?, Layout::array(pointee(d, op, d.operand_type(op, 0)?)?, 1)?);
    let (mut layout, mut dynamic, mut offset, mut terms) = (whole, op.operands[1..].iter(), 0i64, Vec::new());
    for index in op.integers("rawConstantIndices").or_malformed("indices")? {
        let (scale, inner) = match &layout.kind {
            LayoutKind::Array { element, stride, .. } => (*stride as i64, Layout::clone(element)),
            LayoutKind::Vector { element, .. } => (Layout::scalar(*element).size as i64, Layout::scalar(*element)),
            _ => {
                let (_, field_offset, field) =
                    layout.member(index as usize).or_malformed("a constant index of a member")?;
                (offset, layout) = (offset.wrapping_add(field_offset as i64), field.clone());
                continue;
            }
        };
        if index == DYNAMIC_INDEX {
            let value = *dynamic.next().or_malformed("an operand for each dynamic index")?;
            terms.push((d.slot(value)?, d.scalar_type(d.ty(value))?.width().min(64), scale));
        } else {
            offset = offset.wrapping_add(index.wrapping_mul(scale));
        }
        layout = inner;
    }
    let no_wrap = op.integer("noWrapFlags").unwrap_or(if op.flag("inbounds") { 3 } else { 0 });
    let (in_bounds, flags, out) =
        (no_wrap & 1 != 0, IntFlags::from_bits_truncate(no_wrap as u8 >> 1 & 3), d.result(op, 0)?);
    // With vector operands, each lane is an address of its own.
    for lane in 0..out.len {
        let word = |slot: Slot| slot.start + if slot.len == out.len { lane } else { 0 };
        let terms = terms.iter().map(|&(slot, width, scale)| (word(slot), width, scale)).collect();
        d.push(Instr::Address(Box::new(Address {
            base: word(base),
            offset,
            terms,
            in_bounds,
            flags,
            out: out.start + lane,
        })));
    }
    Ok(())
}

fn load(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (pointer, layout, out) = (d.word_operand(op, 0)?, d.layout(d.result_type(op, 0)?)?, d.result(op, 0)?);
    let (align, ordering) = (alignment(op, layout.access_align()), op.flag("ordering").then(|| Ordering::of(op)));
    Access { pointer, layout, align, ordering }.load(d, out)
}

fn store(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (value, pointer, layout) = (d.operand(op, 0)?, d.word_operand(op, 1)?, d.layout(d.operand_type(op, 0)?)?);
    let (align, ordering) = (alignment(op, layout.access_align()), op.flag("ordering").then(|| Ordering::of(op)));
    Access { pointer, layout, align, ordering }.store(d, value)
}

/// The number of bytes: the attribute `len`, or else operand 2.
fn length(d: &mut Decoder, op: &Operation) -> Result<Slot> {
    match op.integer("len") {
        Some(length) => d.index_constant(length),
        None => d.word_operand(op, 2),
    }
}

fn copy(d: &mut Decoder, op: &Operation, may_overlap: bool) -> Result<()> {
    let (to, from, length) = (d.word_operand(op, 0)?, d.word_operand(op, 1)?, length(d, op)?);
    d.emit(move |machine, frame| {
        let length = frame.word(length).require("the length")?;
        if length == 0 {
            return Ok(());
        }
        let (from, to) = (frame.word(from).require("the address")?, frame.word(to).require("the address")?);
        machine.memory.copy(from, to, length)?;
        if !may_overlap && (1..length).contains(&from.abs_diff(to)) {
            return Err(Undefined::Rule("the ranges of a memcpy overlap").into());
        }
        machine.spend(length / 16)
    })
}

fn set(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (to, byte, length) = (d.word_operand(op, 0)?, d.word_operand(op, 1)?, length(d, op)?);
    d.emit(move |machine, frame| {
        let length = frame.word(length).require("the length")?;
        machine.memory.fill(frame.word(to).require("the address")?, length, frame.word(byte))?;
        machine.spend(length / 16)
    })
}

fn stack_save(d: &mut Decoder, op: &Operation) -> Result<()> {
    let out = d.result(op, 0)?;
    d.emit(move |_, frame| {
        frame.set_word(out, Word::index(frame.stack.len() as i64));
        Ok(())
    })
}

fn stack_restore(d: &mut Decoder, op: &Operation) -> Result<()> {
    let mark = d.word_operand(op, 0)?;
    d.emit(move |machine, frame| machine.free_stack(frame, frame.word(mark).require("the stack mark")? as usize))
}

fn forget(d: &mut Decoder, op: &Operation) -> Result<()> {
    well_formed(op.operands.len() == 1, "one pointer")?;
    let pointer = d.word_operand(op, 0)?;
    d.emit(move |machine, frame| {
        let pointer = frame.word(pointer);
        match machine
            .memory
            .allocation(pointer.bits)
            .filter(|it| pointer.is_defined() && it.live && it.storage == Storage::Stack)
        {
            Some(allocation) => machine.memory.fill(allocation.base, allocation.size, Word::UNDEFINED),
            None => Ok(()),
        }
    })
}
