//! The words of a constant attribute.

use num_bigint::BigInt;
use referee_ir::{Attribute, AttributeKind, Module};

use crate::fault::well_formed;
use crate::scalar::Number;
use crate::{Fault, Layout, Packed, Result, ScalarType, Word};

fn number_words(bytes: &[u8], scalar: ScalarType) -> impl Iterator<Item = Word> {
    let chunks = bytes.chunks(8).chain(std::iter::repeat(&[][..]));
    chunks.zip(scalar.word_widths()).map(|(chunk, width)| {
        Word::new(chunk.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))).truncated(width)
    })
}

/// How often `given` words are repeated to fill `layout`.
fn copies(given: usize, layout: &Layout) -> Result<usize> {
    well_formed(given > 0 && layout.words.is_multiple_of(given), "a constant of the result's type")?;
    Ok(layout.words / given)
}

/// As [`constant_words`], for an array that may be large.
pub(crate) fn packed_constant(module: &Module, attribute: &Attribute, layout: &Layout) -> Result<Packed> {
    let Some((scalar, elements)) = layout.first_scalar().filter(|_| layout.words > 0).zip(module.elements(attribute))
    else {
        return constant_words(module, attribute, layout).map(|words| words[..].into());
    };
    let words: Packed = elements.numbers().flat_map(|number| number_words(number, scalar)).collect();
    copies(words.len(), layout).map(|count| words.repeat(count))
}

/// The words of `attribute` as a value of `layout`. A splat is written out, so the caller bounds `layout.words`.
pub fn constant_words(module: &Module, attribute: &Attribute, layout: &Layout) -> Result<Vec<Word>> {
    let Some(scalar) = layout.first_scalar().filter(|_| layout.words > 0) else { return Ok(Vec::new()) };
    let mut words = Vec::new();
    match attribute.kind() {
        AttributeKind::Integer { value, .. } => {
            words.extend(number_words(&BigInt::wrap(value.clone(), scalar.width()).to_bytes_le().1, scalar));
        }
        AttributeKind::Float { bits, .. } => words.extend(number_words(&bits.to_le_bytes(), scalar)),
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
            words.extend(elements.numbers().flat_map(|number| number_words(number, scalar)));
        }
    }
    copies(words.len(), layout).map(|count| if count == 1 { words } else { words.repeat(count) })
}
