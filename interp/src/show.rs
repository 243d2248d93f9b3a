//! Values as text, in the spelling of MLIR literals where there is one.

use referee_ir::float::Magnitude;
use referee_ir::{Type, TypeKind};

use crate::scalar::{Lane, Number};
use crate::{Layout, LayoutKind, ScalarType, Word};

#[derive(Clone, Copy)]
struct Style<'a> {
    is_unsigned: bool,
    /// A trace names addresses, and need not spell floats as literals.
    name_address: Option<&'a dyn Fn(u64) -> Option<String>>,
}

fn show_scalar(words: &[Word], scalar: ScalarType, style: Style) -> String {
    let lane = Lane::from_words(words, scalar.width());
    match (lane, scalar) {
        (Lane::Poison(_), _) => "poison".into(),
        (Lane::Bits { unknown, .. }, _) if unknown == Number::ones(scalar.width()) => "undef".into(),
        (Lane::Bits { bits, unknown }, _) if unknown.bits() > 0 => {
            format!("{bits:#x} with undefined bits {unknown:#x}")
        }
        (_, ScalarType::Float(format)) => match (format.unpack(Word::join(words)).magnitude, style.name_address) {
            (Magnitude::Nan | Magnitude::Infinite, Some(_)) => {
                format.to_f64(Word::join(words)).to_string().to_lowercase()
            }
            _ => format.literal(Word::join(words)),
        },
        (_, ScalarType::Pointer | ScalarType::Opaque) => {
            let name =
                style.name_address.filter(|_| scalar == ScalarType::Pointer).and_then(|name| name(words[0].bits));
            name.unwrap_or_else(|| format!("{:#x}", Word::join(words)))
        }
        (_, ScalarType::Int(1)) => (Word::join(words) == 1).to_string(),
        (Lane::Bits { bits, .. }, _) => if style.is_unsigned { bits } else { bits.signed(scalar.width()) }.to_string(),
    }
}

fn show_layout(mut words: &[Word], layout: &Layout, style: Style) -> String {
    let (open, items, close): (_, Vec<_>, _) = match &layout.kind {
        LayoutKind::Scalar(scalar) => return show_scalar(words, *scalar, style),
        LayoutKind::Vector { element, .. } => {
            ("[", words.chunks(element.words()).map(|lane| show_scalar(lane, *element, style)).collect(), "]")
        }
        LayoutKind::Array { element, .. } => {
            ("[", words.chunks(element.words.max(1)).map(|item| show_layout(item, element, style)).collect(), "]")
        }
        LayoutKind::Struct(fields) => {
            let show = |field: &crate::Field| {
                show_layout(words.split_off(..field.layout.words).unwrap_or_default(), &field.layout, style)
            };
            ("(", fields.iter().map(show).collect(), ")")
        }
    };
    format!("{open}{}{close}", items.join(", "))
}

/// One value of type `ty`, which is not a tensor.
pub fn show_element(words: &[Word], ty: &Type, layout: &Layout) -> String {
    show_naming_addresses(words, ty, layout, None)
}

pub(crate) fn show_naming_addresses(
    words: &[Word],
    ty: &Type,
    layout: &Layout,
    name_address: Option<&dyn Fn(u64) -> Option<String>>,
) -> String {
    let number = if let TypeKind::Complex(part) = ty.kind() { part } else { ty.element() };
    show_layout(words, layout, Style { is_unsigned: number.is_unsigned(), name_address })
}

/// Nested lists of at most `most` elements, each shown by `element` from its row-major position.
pub fn show_array(shape: &[usize], most: usize, element: &dyn Fn(usize) -> String) -> String {
    fn nested(shape: &[usize], next: &mut usize, most: usize, element: &dyn Fn(usize) -> String) -> String {
        let Some((&size, inner)) = shape.split_first() else {
            *next += 1;
            return element(*next - 1);
        };
        let mut items = Vec::new();
        while items.len() < size.min(most) && *next < most {
            items.push(nested(inner, next, most, element));
        }
        format!("[{}{}]", items.join(", "), if items.len() < size { ", ..." } else { "" })
    }
    nested(shape, &mut 0, most, element)
}
