//! The words of a constant attribute.

use num_bigint::BigInt;
use referee_ir::{Attribute, AttributeKind, Module};

use crate::fault::well_formed;
use crate::scalar::Number;
use crate::{Fault, Layout, Result, Word};

fn push_number(words: &mut Vec<Word>, bytes: &[u8], widths: impl Iterator<Item = u32>) {
    let mut chunks = bytes.chunks(8);
    for width in widths {
        let bits = chunks.next().unwrap_or_default().iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        words.push(Word::new(bits).truncated(width));
    }
}

/// The words of `attribute` as a value of `layout`. A splat is written out, so the caller bounds `layout.words`.
pub fn constant_words(module: &Module, attribute: &Attribute, layout: &Layout) -> Result<Vec<Word>> {
    let Some(scalar) = layout.first_scalar().filter(|_| layout.words > 0) else { return Ok(Vec::new()) };
    let mut words = Vec::new();
    match attribute.kind() {
        AttributeKind::Integer { value, .. } => {
            push_number(&mut words, &BigInt::wrap(value.clone(), scalar.width()).to_bytes_le().1, scalar.word_widths());
        }
        AttributeKind::Float { bits, .. } => push_number(&mut words, &bits.to_le_bytes(), scalar.word_widths()),
        AttributeKind::String { bytes, .. } => words.extend(bytes.iter().map(|&byte| Word::new(byte.into()))),
        AttributeKind::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                let member = layout.member(index).map_or_else(|| Layout::scalar(scalar), |(.., member)| member.clone());
                words.extend(constant_words(module, item, &member)?);
            }
        }
        AttributeKind::Dialect { text, .. } => match &*text.name {
            "ub.poison" | "llvm.poison" => words.push(Word::POISON),
            "llvm.undef" => words.push(Word::UNDEFINED),
            "llvm.zero" => words.push(Word::ZERO),
            name => return Err(Fault::unsupported(format_args!("the constant `#{name}`"))),
        },
        _ => {
            let elements =
                module.elements(attribute).ok_or_else(|| Fault::unsupported("a constant whose data is missing"))?;
            elements.numbers().for_each(|number| push_number(&mut words, number, scalar.word_widths()));
        }
    }
    well_formed(!words.is_empty() && layout.words.is_multiple_of(words.len()), "a constant of the result's type")?;
    Ok(if words.len() == layout.words { words } else { words.repeat(layout.words / words.len()) })
}
