//! Variables, pointers into them, and plain and atomic accesses.

use referee_ir::dialects::spirv;
use referee_ir::{Operation, Type, ValueId};

use super::lanes::{operand_width, result_scalar};
use crate::decode::Decoder;
use crate::dialects::combine::Combiner;
use crate::dialects::pointer_access::{Access, fence};
use crate::exec::Slot;
use crate::fault::{OrMalformed, well_formed};
use crate::memory::{Ordering, same_zone};
use crate::scalar::{FloatOp, IntOp, Kernel};
use crate::table::{OpDef, op};
use crate::{Fault, Layout, LayoutKind, Result, ScalarType, Storage, Word};

pub const BAD_ACCESS: &str = "If the pointer is poison, or the bytes are not all within a live allocation.";
/// That of the widest vector, since an access may state it.
pub const VARIABLE_ALIGNMENT: u64 = 128;
const STRAY_INDEX: &str = "If an index is outside its own array, matrix or vector.";

#[rustfmt::skip]
pub static OPS: &[OpDef] = &[
    op("spirv.Variable", "Gives new memory that lasts until the function returns.", variable),
    op("spirv.AccessChain", "Gives a pointer to a member of what a pointer points to.", |d, op| access_chain(d, op, false)).poison(STRAY_INDEX),
    op("spirv.PtrAccessChain", "Steps a pointer by whole elements, then into a member.", |d, op| access_chain(d, op, true)).poison(STRAY_INDEX),
    op("spirv.InBoundsPtrAccessChain", "Steps a pointer by whole elements, then into a member.", |d, op| access_chain(d, op, true)).poison(STRAY_INDEX),
    op("spirv.Load", "Reads a value from memory.", load).undefined(BAD_ACCESS),
    op("spirv.Store", "Writes a value to memory.", store).undefined(BAD_ACCESS),
    op("spirv.CopyMemory", "Copies what the second pointer points to, to the first.", copy).undefined(BAD_ACCESS),
    op("spirv.MemoryBarrier", "Makes the relaxed atomic operations around it acquire or release.", |d, op| fence(d, Ordering::of(op))),
    op("spirv.AtomicAnd", "Clears bits in memory in one step, and gives the old value.", |d, op| atomic(d, op, Combiner::Int(IntOp::And))).undefined(BAD_ACCESS),
    op("spirv.AtomicOr", "Sets bits in memory in one step, and gives the old value.", |d, op| atomic(d, op, Combiner::Int(IntOp::Or))).undefined(BAD_ACCESS),
    op("spirv.AtomicXor", "Flips bits in memory in one step, and gives the old value.", |d, op| atomic(d, op, Combiner::Int(IntOp::Xor))).undefined(BAD_ACCESS),
    op("spirv.AtomicIAdd", "Adds to memory in one step, and gives the old value.", |d, op| atomic(d, op, Combiner::Int(IntOp::Add))).undefined(BAD_ACCESS),
    op("spirv.AtomicISub", "Subtracts from memory in one step, and gives the old value.", |d, op| atomic(d, op, Combiner::Int(IntOp::Sub))).undefined(BAD_ACCESS),
    op("spirv.AtomicIIncrement", "Adds one to memory in one step, and gives the old value.", |d, op| atomic(d, op, Combiner::Int(IntOp::Add))).undefined(BAD_ACCESS),
    op("spirv.AtomicIDecrement", "Subtracts one from memory in one step, and gives the old value.", |d, op| atomic(d, op, Combiner::Int(IntOp::Sub))).undefined(BAD_ACCESS),
    op("spirv.AtomicSMax", "Keeps the signed maximum in memory, and gives the old value.", |d, op| atomic(d, op, Combiner::Int(IntOp::MaxS))).undefined(BAD_ACCESS),
    op("spirv.AtomicSMin", "Keeps the signed minimum in memory, and gives the old value.", |d, op| atomic(d, op, Combiner::Int(IntOp::MinS))).undefined(BAD_ACCESS),
    op("spirv.AtomicUMax", "Keeps the unsigned maximum in memory, and gives the old value.", |d, op| atomic(d, op, Combiner::Int(IntOp::MaxU))).undefined(BAD_ACCESS),
    op("spirv.AtomicUMin", "Keeps the unsigned minimum in memory, and gives the old value.", |d, op| atomic(d, op, Combiner::Int(IntOp::MinU))).undefined(BAD_ACCESS),
    op("spirv.AtomicExchange", "Replaces a value in memory in one step, and gives the old one.", |d, op| atomic(d, op, Combiner::Assign)).undefined(BAD_ACCESS),
    op("spirv.EXT.AtomicFAdd", "Adds a float to memory in one step, and gives the old value.", |d, op| atomic(d, op, Combiner::Float(FloatOp::Add))).undefined(BAD_ACCESS),
    op("spirv.AtomicCompareExchange", "Replaces a value in memory if it is the expected one, and gives the old one.", compare_exchange).undefined(BAD_ACCESS),
    op("spirv.AtomicCompareExchangeWeak", "Replaces a value in memory if it is the expected one, and gives the old one.", compare_exchange).undefined(BAD_ACCESS),
];

pub fn pointee(d: &Decoder, pointer: &Type) -> Result<Layout> {
    d.layout(&spirv::pointee(pointer).or_malformed("a pointer")?)
}

/// The number that `value` is, if a constant defines it.
pub fn constant_integer(d: &Decoder, value: ValueId) -> Option<i64> {
    d.definition(value)
        .filter(|op| matches!(&*op.name, "spirv.Constant" | "arith.constant" | "llvm.mlir.constant"))?
        .integer("value")
}

fn variable(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (layout, out) = (pointee(d, d.result_type(op, 0)?)?, d.result(op, 0)?);
    let initial = op.operands.first().map(|&value| d.slot(value)).transpose()?;
    well_formed(
        initial.is_none_or(|slot| slot.len as usize == layout.words),
        "an initial value of the pointee's type",
    )?;
    d.emit(move |machine, frame| {
        machine.spend(layout.size / 1024)?;
        let address = machine.memory.allocate(layout.size, VARIABLE_ALIGNMENT, Storage::Stack)?;
        frame.stack.push(address);
        frame.set_word(out, Word::new(address));
        initial.map_or(Ok(()), |initial| machine.memory.store(address, &layout, &frame[initial]))
    })
}

/// An index that is known only while running.
struct Step {
    index: Slot,
    width: u32,
    stride: i64,
    allowed: std::ops::Range<i64>,
}

fn access_chain(d: &mut Decoder, op: &Operation, steps_first: bool) -> Result<()> {
    let (base, mut layout) = (d.word_operand(op, 0)?, pointee(d, d.operand_type(op, 0)?)?);
    let (mut offset, mut steps) = (0, Vec::new());
    for position in 1..op.operands.len() {
        let (stride, allowed, inner) = match &layout.kind {
            _ if steps_first && position == 1 => (layout.size, i64::MIN..i64::MAX, layout.clone()),
            LayoutKind::Array { element, count: 0, stride } => (*stride, 0..i64::MAX, Layout::clone(element)),
            LayoutKind::Array { element, count, stride } => (*stride, 0..*count as i64, Layout::clone(element)),
            LayoutKind::Vector { element: ScalarType::Int(1), .. } => {
                return Err(Fault::unsupported("a pointer into a vector of booleans"));
            }
            &LayoutKind::Vector { element, lanes } => {
                (Layout::scalar(element).size, 0..lanes as i64, Layout::scalar(element))
            }
            _ => {
                let member = constant_integer(d, op.operands[position]).and_then(|index| layout.member(index as usize));
                let (_, member_offset, member) = member.or_malformed("a constant index of a member")?;
                (offset, layout) = (offset + member_offset, member.clone());
                continue;
            }
        };
        let (index, width) = (d.word_operand(op, position)?, operand_width(d, op, position)?);
        steps.push(Step { index, width, stride: stride as i64, allowed });
        layout = inner;
    }
    let (out, poison) = (d.result(op, 0)?, Word::POISON.made_by(op.id));
    d.emit(move |_, frame| {
        let base = frame.word(base);
        let advance = |address: u64, step: &Step| {
            let index = Some(frame.word(step.index).signed(step.width)).filter(|index| step.allowed.contains(index))?;
            address.checked_add_signed(index.checked_mul(step.stride)?)
        };
        let address = steps.iter().try_fold(base.bits.wrapping_add(offset), advance);
        let pointer = address.filter(|&address| same_zone(address, base.bits)).map_or(poison, Word::new);
        let taint = Word::taint(steps.iter().map(|step| frame.word(step.index)).chain([base]));
        frame.set_word(out, taint.unwrap_or(pointer));
        Ok(())
    })
}

/// The alignment that the access promises. SPIR-V asks for none otherwise.
fn alignment(op: &Operation) -> u32 {
    op.integer("alignment").map(|align| align as u32).filter(|align| align.is_power_of_two()).unwrap_or(1)
}

fn load(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (pointer, layout, align) = (d.word_operand(op, 0)?, d.layout(d.result_type(op, 0)?)?, alignment(op));
    let out = d.result(op, 0)?;
    Access { pointer, layout, align: align.into(), ordering: None }.load(d, out)
}

fn store(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (pointer, value, layout) = (d.word_operand(op, 0)?, d.operand(op, 1)?, d.layout(d.operand_type(op, 1)?)?);
    Access { pointer, layout, align: alignment(op).into(), ordering: None }.store(d, value)
}

fn copy(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (to, from, layout) = (d.word_operand(op, 0)?, d.word_operand(op, 1)?, pointee(d, d.operand_type(op, 0)?)?);
    let value = d.temporary(layout.words)?;
    d.emit(move |machine, frame| {
        machine.memory.load(frame.word(from).require("the address")?, &layout, &mut frame[value])?;
        machine.memory.store(frame.word(to).require("the address")?, &layout, &frame[value])
    })
}

/// Replaces the word in memory with what `update` makes of it and the `operands`.
fn update_memory(d: &mut Decoder, op: &Operation, update: Kernel, operands: [Slot; 2]) -> Result<()> {
    let (pointer, width, out) = (d.word_operand(op, 0)?, result_scalar(d, op)?.width(), d.result(op, 0)?.part(0, 1)?);
    let ordering = Ordering::of(op);
    d.emit(move |machine, frame| {
        let (address, mut new) = (frame.word(pointer).require("the address")?, [Word::ZERO]);
        machine.memory.atomically(ordering, |memory| {
            frame.set_word(out, memory.load_word(address, width)?);
            update.apply(&mut machine.latitude, [&frame[out], &frame[operands[0]], &frame[operands[1]]], &mut new)?;
            memory.store_word(address, width, new[0])
        })
    })
}

/// An increment or decrement has no operand of its own.
fn atomic(d: &mut Decoder, op: &Operation, combiner: Combiner) -> Result<()> {
    let value = if op.operands.len() > 1 { d.word_operand(op, 1)? } else { d.constant(&[Word::new(1)])? };
    update_memory(d, op, combiner.kernel(d, result_scalar(d, op)?, d.atomic_freedom())?, [value, value])
}

fn compare_exchange(d: &mut Decoder, op: &Operation) -> Result<()> {
    let exchange = Kernel::words(|_, [old, new, expected]| {
        Ok(Word::taint([old, expected]).unwrap_or(if old == expected { new } else { old }))
    });
    update_memory(d, op, exchange, [d.word_operand(op, 1)?, d.word_operand(op, 2)?])
}
