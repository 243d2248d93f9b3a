//! What a program can do to the world outside it: print, and call code that it does not contain.

use std::any::Any;
use std::io::Write;

use referee_ir::float::Format;
use referee_ir::{FunctionType, Operation, Type};

use crate::{Cause, Fault, Layout, Memory, Result, Value, Word};

/// A piece of printed output. Numbers stay numbers, so that a checker can compare them as such.
#[derive(Clone, Copy, Debug)]
pub enum Printed<'a> {
    Text(&'a [u8]),
    Signed(Word),
    Unsigned(Word),
    /// Shown as C's `%g` does.
    Float(Word, Format),
    /// A number of type `ty` that a format string has turned into `text`.
    Formatted {
        text: &'a str,
        word: Word,
        ty: &'a Type,
    },
    /// Shown, but no part of what the program means, as an address is.
    Incidental(&'a str),
}

/// A call to a declared-only function, or an operation of an unknown dialect.
pub struct ExternalCall<'a> {
    pub name: &'a str,
    /// For an operation, a hash of its attributes; `None` for a function.
    pub attributes: Option<u64>,
    pub signature: &'a FunctionType,
    pub arguments: &'a [Value],
}

pub trait Host: Any + Send {
    fn print(&mut self, printed: Printed) -> Result<()>;

    /// Sees a step of a run that is traced.
    fn step(&mut self, _step: &crate::trace::Step) -> Result<()> {
        Ok(())
    }

    /// Gives the results of code that the program does not contain.
    fn call(&mut self, _memory: &mut Memory, call: &ExternalCall) -> Result<Vec<Value>> {
        Err(Fault::unsupported(match call.attributes {
            Some(_) => format!("the operation `{}`", call.name),
            None => format!("a call to `@{}`, which has no body", call.name),
        }))
    }

    /// Which of its `count` successors the terminator of an unknown dialect that was just called goes to.
    fn successor(&mut self, _count: usize) -> Result<usize> {
        Err(Fault::unsupported("a branch of an unknown dialect"))
    }

    /// Bits that come from outside the program, and are the same for the same `key` throughout a run.
    fn choose(&mut self, _key: u64) -> Result<u64> {
        Err(Fault::unsupported("a value that comes from outside the program"))
    }

    /// Fills a global that is defined outside the program, or says that it cannot.
    fn initialise(
        &mut self,
        _memory: &mut Memory,
        _global: &Operation,
        _address: u64,
        _layout: &Layout,
    ) -> Result<bool> {
        Ok(false)
    }
}

/// A host that writes output as `mlir-runner` would.
pub struct Printer<W>(pub W);

impl<W> Printer<W> {
    pub fn new(out: W) -> Self {
        Printer(out)
    }
}

impl<W: Write + Send + 'static> Host for Printer<W> {
    fn print(&mut self, printed: Printed) -> Result<()> {
        // With nobody reading, there is no point in running on.
        printed.write_to(&mut self.0).map_err(|_| Cause::Exit(0).into())
    }
}

impl Printed<'_> {
    pub fn write_to(self, out: &mut impl Write) -> std::io::Result<()> {
        match self {
            Printed::Text(text) => out.write_all(text),
            Printed::Formatted { text, .. } | Printed::Incidental(text) => out.write_all(text.as_bytes()),
            Printed::Signed(word) | Printed::Unsigned(word) | Printed::Float(word, _) if !word.is_defined() => {
                out.write_all(if word.is_poison() { b"poison" } else { b"undef" })
            }
            Printed::Signed(word) => write!(out, "{}", word.bits as i64),
            Printed::Unsigned(word) => write!(out, "{}", word.bits),
            Printed::Float(word, format) => {
                out.write_all(general_notation(format.to_f64(word.bits.into()), 6).as_bytes())
            }
        }
    }
}

/// C's `%e`: at least two digits in the exponent.
pub(crate) fn exponent_notation(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$e}").to_lowercase();
    match text.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
        Some((digits, exponent)) => format!("{digits}e{exponent:+03}"),
        None => text,
    }
}

/// C's `%g` with this many significant digits.
pub(crate) fn general_notation(value: f64, digits: usize) -> String {
    let scientific = exponent_notation(value, digits.max(1) - 1);
    let Some((mantissa, exponent)) = scientific.split_once('e') else { return scientific };
    let trimmed = |text: &str| {
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }.to_string()
    };
    match exponent.parse::<i64>() {
        Ok(power) if (-4..digits.max(1) as i64).contains(&power) => {
            trimmed(&format!("{value:.*}", (digits.max(1) as i64 - 1 - power) as usize))
        }
        _ => format!("{}e{exponent}", trimmed(mantissa)),
    }
}
