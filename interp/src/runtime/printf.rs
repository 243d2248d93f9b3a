//! C's format strings.

use referee_ir::Type;
use referee_ir::float::Format;

use crate::host::{exponent_notation, general_notation};
use crate::{Fault, Machine, Printed, Result, Undefined, Word};

/// The widest field and the most digits that a conversion may ask for.
const LONGEST_FIELD: usize = 4096;

/// `%[flags][width][.precision][length]conversion`.
struct Directive<'a> {
    flags: &'a [u8],
    width: usize,
    precision: Option<usize>,
    is_long: bool,
    conversion: u8,
}

impl<'a> Directive<'a> {
    fn read(rest: &mut &'a [u8]) -> Option<Self> {
        let mut run = |set: &[u8]| {
            rest.split_off(..rest.iter().take_while(|byte| set.contains(byte)).count()).unwrap_or_default()
        };
        let number = |digits: &[u8]| {
            digits.iter().fold(0, |sum: usize, digit| (sum * 10 + usize::from(digit - b'0')).min(LONGEST_FIELD))
        };
        let (flags, width, dot) = (run(b"-+ #0"), number(run(b"0123456789")), run(b"."));
        let (precision, length) = (number(run(b"0123456789")), run(b"hlzjt"));
        let (precision, is_long) = ((!dot.is_empty()).then_some(precision), length.iter().any(|&byte| byte != b'h'));
        Some(Directive { flags, width, precision, is_long, conversion: *rest.split_off_first()? })
    }

    fn text(&self, machine: &mut Machine, word: Word, ty: &Type) -> Result<String> {
        if !word.is_defined() {
            return Ok(if word.is_poison() { "poison" } else { "undef" }.into());
        }
        let width = ty.bit_width().unwrap_or(64).min(if self.is_long { 64 } else { 32 });
        let (float, unsigned, digits) = (
            ty.as_float().unwrap_or(Format::F64).to_f64(word.bits.into()),
            word.truncated(width).bits,
            self.precision.unwrap_or(6),
        );
        Ok(match self.conversion {
            b'd' | b'i' if width > 1 => word.signed(width).to_string(),
            b'd' | b'i' | b'u' => unsigned.to_string(),
            b'x' => format!("{unsigned:x}"),
            b'X' => format!("{unsigned:X}"),
            b'o' => format!("{unsigned:o}"),
            b'p' => format!("{:#x}", word.bits),
            b'c' => char::from(word.bits as u8).into(),
            b's' => String::from_utf8_lossy(&machine.memory.c_string(word.bits)?).into(),
            b'f' | b'F' => format!("{float:.digits$}").to_lowercase(),
            b'e' => exponent_notation(float, digits),
            b'g' => general_notation(float, digits),
            other => return Err(Fault::unsupported(format_args!("the conversion `%{}`", char::from(other)))),
        })
    }

    fn padded(&self, text: &str) -> String {
        let (sign, digits) = match text.strip_prefix('-') {
            Some(digits) => ("-", digits),
            None => (if self.flags.contains(&b'+') { "+" } else { "" }, text),
        };
        let (width, whole) = (self.width, format!("{sign}{digits}"));
        match () {
            () if self.flags.contains(&b'-') => format!("{whole:<width$}"),
            () if self.flags.contains(&b'0') => format!("{sign}{digits:0>0$}", width.saturating_sub(sign.len())),
            () => format!("{whole:>width$}"),
        }
    }
}

/// Prints `format` with its directives filled from `arguments`.
pub(crate) fn print<'a>(
    machine: &mut Machine,
    mut format: &[u8],
    mut arguments: impl Iterator<Item = (Word, &'a Type)>,
) -> Result<()> {
    while let Some(at) = format.iter().position(|&byte| byte == b'%') {
        machine.host.print(Printed::Text(&format[..at]))?;
        format = &format[at + 1..];
        let directive =
            Directive::read(&mut format).ok_or(Undefined::Rule("a format string ends inside a directive"))?;
        if directive.conversion == b'%' {
            machine.host.print(Printed::Text(b"%"))?;
            continue;
        }
        let (word, ty) =
            arguments.next().ok_or(Undefined::Rule("a format string has more directives than arguments"))?;
        let text = directive.padded(&directive.text(machine, word, ty)?);
        machine.host.print(match directive.conversion {
            b's' | b'c' => Printed::Text(text.as_bytes()),
            b'p' => Printed::Incidental(&text),
            _ => Printed::Formatted { text: &text, word, ty },
        })?;
    }
    machine.host.print(Printed::Text(format))
}
