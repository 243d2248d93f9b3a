//! Constants that lie where folders and lowerings tend to go wrong.

use fastrand::Rng;
use num_bigint::BigInt;
use referee_ir::float::Format;
use referee_ir::{Attribute, AttributeKind, Elements, Type};

const MOST_ELEMENTS: usize = 4096;
const WIDEST_INTEGER: u32 = 1024;
const PLAIN_FLOATS: [f64; 14] = [0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 2.0, 3.0, 0.5, 1.5, 2.5, 0.75, 0.1, 7.0];
const EDGE_FLOATS: [f64; 8] = [f64::INFINITY, f64::INFINITY, f64::NAN, 255.0, 65504.0, 2147483648.0, 1e30, 1e-40];

fn integer(random: &mut Rng, width: u32) -> BigInt {
    let sign = BigInt::from(1) << width.saturating_sub(1);
    match random.u8(..16) {
        0..=4 => random.i8(-1..=1).into(),
        5..=8 => random.i8(-4..=9).into(),
        9 | 10 => sign + random.i8(-1..=1),
        11 => (i64::from(width) - random.i64(0..=1)).into(),
        12 | 13 => (BigInt::from(1) << random.u32(..width.max(1))) - random.u8(0..=1),
        14 => -(BigInt::from(1) << random.u32(..width.max(1))),
        _ => random.i64(..).into(),
    }
}

fn float(random: &mut Rng, format: Format) -> u128 {
    let choices = if random.u8(..4) == 0 { &EDGE_FLOATS[..] } else { &PLAIN_FLOATS[..] };
    let value = choices[random.usize(..choices.len())];
    format.from_f64(if random.u8(..3) == 0 { -value } else { value }).unwrap_or(0)
}

/// A constant of type `ty`, if that is a number or a small static shape of them.
pub(super) fn literal(random: &mut Rng, ty: &Type) -> Option<Attribute> {
    let (element, width) =
        (ty.element(), ty.element().bit_width().filter(|width| (1..=WIDEST_INTEGER).contains(width))?);
    if ty == element {
        return Some(match ty.as_float() {
            Some(format) => AttributeKind::Float { bits: float(random, format), ty: ty.clone() }.into(),
            None => Attribute::integer(integer(random, width), ty.clone()),
        });
    }
    let count = ty.element_count().filter(|&count| count <= MOST_ELEMENTS)?;
    let (mut bytes, mask) = (Vec::new(), (BigInt::from(1) << width) - 1);
    for _ in 0..if random.bool() { count } else { 1 } {
        let bits: BigInt = match element.as_float() {
            Some(format) => float(random, format).into(),
            None => integer(random, width) & &mask,
        };
        bytes.extend(bits.to_bytes_le().1.into_iter().chain(std::iter::repeat(0)).take(width.div_ceil(8) as usize));
    }
    Elements::new(ty.clone(), &bytes).map(|elements| AttributeKind::Dense(elements).into())
}
