//! Atomic updates through pointers.

use referee_ir::Operation;

use crate::decode::Decoder;
use crate::dialects::combine::Combiner;
use crate::fault::OrMalformed;
use crate::memory::Ordering;
use crate::scalar::{FloatOp, IntFn, IntOp, Kernel};
use crate::word::mask;
use crate::{Fault, Result, ScalarType, Word};

fn update(d: &Decoder, number: i64, scalar: ScalarType) -> Result<Kernel> {
    let custom = |update: fn(u128, u128) -> u128| {
        Ok(Kernel::strict([scalar; 2], scalar, move |_, [old, value]| {
            Ok(Some(update(old, value) & u128::from(mask(scalar.width()))))
        }))
    };
    let combiner = match number {
        0 => Combiner::Assign,
        1..=3 => Combiner::Int([IntOp::Add, IntOp::Sub, IntOp::And][number as usize - 1]),
        5..=10 => Combiner::Int(
            [IntOp::Or, IntOp::Xor, IntOp::MaxS, IntOp::MinS, IntOp::MaxU, IntOp::MinU][number as usize - 5],
        ),
        11..=14 => {
            Combiner::Float([FloatOp::Add, FloatOp::Sub, FloatOp::MaxNum, FloatOp::MinNum][number as usize - 11])
        }
        19 => Combiner::Float(FloatOp::Maximum),
        20 => Combiner::Float(FloatOp::Minimum),
        _ if scalar.width() > 64 => return Err(Fault::unsupported("this atomic operation on more than 64 bits")),
        4 => return custom(|old, value| !(old & value)),
        15 => return custom(|old, limit| if old >= limit { 0 } else { old + 1 }),
        16 => return custom(|old, limit| if old == 0 || old > limit { limit } else { old - 1 }),
        17 => return custom(|old, value| old.checked_sub(value).unwrap_or(old)),
        18 => return custom(u128::saturating_sub),
        _ => return Err(Fault::unsupported(format_args!("atomic operation {number}"))),
    };
    combiner.kernel(d, scalar, d.atomic_freedom())
}

pub fn read_modify_write(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (pointer, value, ty) = (d.word_operand(op, 0)?, d.operand(op, 1)?, d.operand_type(op, 1)?);
    let (kernel, layout) =
        (update(d, op.integer("bin_op").or_malformed("an operation")?, d.scalar_type(ty)?)?, d.layout(ty)?);
    let (old, new, ordering) = (d.result(op, 0)?.part(0, layout.words)?, d.temporary(layout.words)?, Ordering::of(op));
    d.emit(move |machine, frame| {
        let address = frame.word(pointer).require("the address")?;
        machine.memory.atomically(ordering, |memory| {
            memory.load(address, &layout, &mut frame[old])?;
            let (inputs, out) = frame.split(new);
            kernel.apply(&mut machine.latitude, [&inputs[old], &inputs[value], &[]], out)?;
            memory.store(address, &layout, out)
        })
    })
}

pub fn compare_exchange(d: &mut Decoder, op: &Operation) -> Result<()> {
    let ([pointer, expected, new], ty) = (d.operands(op)?, d.operand_type(op, 1)?);
    let (layout, out, ordering) = (d.layout(ty)?, d.result(op, 0)?, Ordering::of(op));
    let equal = Kernel::int(IntFn::new(IntOp::Compare(crate::scalar::IntPredicate::Eq), d.scalar_type(ty)?.width()));
    let (old, succeeded) = (out.part(0, layout.words)?, out.part(layout.words, 1)?);
    d.emit(move |machine, frame| {
        let (address, mut same) = (frame.word(pointer).require("the address")?, [Word::ZERO]);
        machine.memory.atomically(ordering, |memory| {
            memory.load(address, &layout, &mut frame[old])?;
            equal.apply(&mut machine.latitude, [&frame[old], &frame[expected], &[]], &mut same)?;
            frame.set_word(succeeded, same[0]);
            // With undefined bits on either side it may go either way; succeeding lets a retry loop end.
            if !same[0].is_defined() {
                frame.set_word(succeeded, Word::new(1));
            }
            if same[0] == Word::ZERO { Ok(()) } else { memory.store(address, &layout, &frame[new]) }
        })
    })
}
