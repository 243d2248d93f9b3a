//! The parts of libc that lowered programs call.

use referee_ir::float::Format;

use super::{Model, printf};
use crate::{Cause, ExternalCall, Machine, Printed, Result, Storage, Word};

const MALLOC_ALIGNMENT: u64 = 16;

pub(super) fn model(name: &str) -> Option<Model> {
    Some(match name {
        "malloc" | "mlirAlloc" | "_mlir_memref_to_llvm_alloc" | "_mlir_alloc" => {
            |machine, call| allocate(machine, call.bits(0)?, MALLOC_ALIGNMENT)
        }
        "aligned_alloc" | "mlirAlignedAlloc" | "_mlir_memref_to_llvm_aligned_alloc" => {
            |machine, call| allocate(machine, call.bits(1)?, call.bits(0)?.max(MALLOC_ALIGNMENT))
        }
        "calloc" => calloc,
        "logbf" => |_, call| exponent(call.word(0)?, Format::F32),
        "logb" => |_, call| exponent(call.word(0)?, Format::F64),
        "free" | "mlirFree" | "mlirAlignedFree" | "_mlir_memref_to_llvm_free" | "_mlir_free" => {
            |machine, call| match call.bits(0)? {
                0 => Ok(Word::ZERO),
                // Lowered code frees the descriptor of an unranked memref that a call has returned.
                address if machine.memory.allocation(address).is_some_and(|it| it.storage == Storage::Descriptor) => {
                    Ok(Word::ZERO)
                }
                address => machine.memory.free(address, Storage::Heap).map(|()| Word::ZERO),
            }
        }
        "memcpy" | "memmove" => |machine, call| {
            machine.memory.copy(call.bits(1)?, call.bits(0)?, call.bits(2)?)?;
            machine.spend(call.bits(2)? / 16).and(call.word(0))
        },
        "memset" => |machine, call| {
            machine.memory.fill(call.bits(0)?, call.bits(2)?, call.word(1)?)?;
            machine.spend(call.bits(2)? / 16).and(call.word(0))
        },
        "abort" => |_, _| Err(Cause::AssertionFailed("the program aborted".into()).into()),
        "exit" => |_, call| Err(Cause::Exit(call.bits(0)? as i32).into()),
        "putchar" => |machine, call| machine.host.print(Printed::Text(&[call.bits(0)? as u8])).and(call.word(0)),
        "puts" => |machine, call| {
            let line = [machine.memory.c_string(call.bits(0)?)?, b"\n".to_vec()].concat();
            machine.host.print(Printed::Text(&line)).map(|()| Word::ZERO)
        },
        "printf" | "_Z6printfPU3AS2Kcz" => |machine, call| {
            let format = machine.memory.c_string(call.bits(0)?)?;
            let arguments = call.arguments.iter().zip(&call.signature.inputs).skip(1);
            printf::print(machine, &format, arguments.filter_map(|(value, ty)| Some((*value.words().first()?, ty))))
                .map(|()| Word::ZERO)
        },
        _ => return None,
    })
}

fn allocate(machine: &mut Machine, size: u64, align: u64) -> Result<Word> {
    let address = machine.memory.allocate(size, align, Storage::Heap)?;
    machine.spend(size / 1024).map(|()| Word::new(address))
}

fn calloc(machine: &mut Machine, call: &ExternalCall) -> Result<Word> {
    let size = call.bits(0)?.saturating_mul(call.bits(1)?);
    let address = allocate(machine, size, MALLOC_ALIGNMENT)?;
    machine.memory.fill(address.bits, size, Word::ZERO).map(|()| address)
}

/// The binary exponent of a float, as a float.
fn exponent(word: Word, format: Format) -> Result<Word> {
    let value = format.to_f64(word.bits.into()).abs();
    let exponent = if value.is_finite() && value > 0.0 { libm::ilogb(value).into() } else { libm::log2(value) };
    Ok(Word::taint([word]).unwrap_or(Word::new(format.from_f64(exponent).unwrap_or(0) as u64)))
}
