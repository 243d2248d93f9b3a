//! The scalar functions of `mlir-runner`'s library.

use referee_ir::float::Format;

use super::Model;
use crate::{Machine, Printed, Result, Word};

/// The clock counts steps, so that a run repeats.
const STEPS_PER_SECOND: f64 = 1e9;

fn print(machine: &mut Machine, printed: Printed) -> Result<Word> {
    machine.host.print(printed).map(|()| Word::ZERO)
}

/// Time is no part of what a program means, so it differs between the runs that explore latitude.
fn ticks(machine: &mut Machine) -> u64 {
    machine.steps_taken() + 1 + (machine.latitude.any_bits() >> 8)
}

pub(super) fn model(name: &str) -> Option<Model> {
    Some(match name {
        "printI64" => |machine, call| print(machine, Printed::Signed(call.word(0)?)),
        "printU64" => |machine, call| print(machine, Printed::Unsigned(call.word(0)?)),
        "printF16" => |machine, call| print(machine, Printed::Float(call.word(0)?, Format::F16)),
        "printBF16" => |machine, call| print(machine, Printed::Float(call.word(0)?, Format::BF16)),
        "printF32" => |machine, call| print(machine, Printed::Float(call.word(0)?, Format::F32)),
        "printF64" => |machine, call| print(machine, Printed::Float(call.word(0)?, Format::F64)),
        "printOpen" => |machine, _| print(machine, Printed::Text(b"( ")),
        "printClose" => |machine, _| print(machine, Printed::Text(b" )")),
        "printComma" => |machine, _| print(machine, Printed::Text(b", ")),
        "printNewline" => |machine, _| print(machine, Printed::Text(b"\n")),
        "printString" | "printCString" => |machine, call| {
            let text = machine.memory.c_string(call.bits(0)?)?;
            print(machine, Printed::Text(&text))
        },
        // It writes to the error stream, which is not observed.
        "printFlops" => |_, _| Ok(Word::ZERO),
        "rtclock" => |machine, _| Ok(Word::new((ticks(machine) as f64 / STEPS_PER_SECOND).to_bits())),
        "nanoTime" | "_mlir_ciface_nanoTime" => |machine, _| Ok(Word::new(ticks(machine))),
        _ => return None,
    })
}
