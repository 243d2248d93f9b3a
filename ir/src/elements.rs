//! The numbers of a dense attribute.

use std::sync::Arc;

use num_bigint::{BigInt, Sign};
use num_traits::ToPrimitive;

use crate::{Type, TypeKind};

/// Numbers in row-major order, each in whole little-endian bytes with zero padding.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Elements {
    ty: Type,
    /// One element for a splat, else all of them.
    bytes: Arc<[u8]>,
}

impl Elements {
    /// `None` unless `ty` is a static shape of numbers and `bytes` holds one element or all.
    pub fn new(ty: Type, bytes: &[u8]) -> Option<Elements> {
        let (size, count) = (Self::element_size(&ty)?, ty.element_count()?);
        if bytes.len() != size && Some(bytes.len()) != size.checked_mul(count) {
            return None;
        }
        let is_splat = count > 0 && bytes.chunks(size).all(|element| element == &bytes[..size]);
        Some(Elements { ty, bytes: if is_splat { &bytes[..size] } else { bytes }.into() })
    }

    /// Integers, wrapped to the element type of `ty`.
    pub fn from_integers(ty: Type, values: &[i64]) -> Option<Elements> {
        let (width, mut bytes) = (ty.element().bit_width()?, Vec::new());
        values.iter().for_each(|&value| push_integer(&mut bytes, &value.into(), width));
        Elements::new(ty, &bytes)
    }

    /// The type of each number: the element type, or the part of a complex one.
    pub fn number_type(ty: &Type) -> &Type {
        if let TypeKind::Complex(part) = ty.element().kind() { part } else { ty.element() }
    }

    pub(crate) fn element_size(ty: &Type) -> Option<usize> {
        let parts = if matches!(ty.element().kind(), TypeKind::Complex(_)) { 2 } else { 1 };
        Some(parts * number_size(Self::number_type(ty).bit_width()?))
    }

    pub fn ty(&self) -> &Type {
        &self.ty
    }

    pub fn count(&self) -> usize {
        self.ty.element_count().unwrap_or(0)
    }

    pub fn is_splat(&self) -> bool {
        Some(self.bytes.len()) == Self::element_size(&self.ty)
    }

    /// The stored numbers: one element's worth for a splat. A complex element is two numbers.
    pub fn numbers(&self) -> std::slice::Chunks<'_, u8> {
        self.bytes.chunks(number_size(Self::number_type(&self.ty).bit_width().unwrap_or(8)))
    }

    /// Every element of a short list of integers.
    pub fn integers(&self) -> Option<Vec<i64>> {
        const LONGEST_SPLAT: usize = 1 << 20;
        let element = self.ty.element();
        let is_integer = matches!(element.kind(), TypeKind::Integer { .. } | TypeKind::Index);
        if !is_integer || (self.is_splat() && self.count() > LONGEST_SPLAT) {
            return None;
        }
        self.numbers().cycle().take(self.count()).map(|number| integer_value(number, element).to_i64()).collect()
    }
}

fn number_size(width: u32) -> usize {
    width.div_ceil(8).max(1) as usize
}

/// Appends the low `width` bits of `value`.
pub(crate) fn push_integer(bytes: &mut Vec<u8>, value: &BigInt, width: u32) {
    let (start, size) = (bytes.len(), number_size(width));
    bytes.extend(value.to_signed_bytes_le());
    bytes.resize(start + size, if value.sign() == Sign::Minus { 0xff } else { 0 });
    bytes[start + size - 1] &= (0xffu16 >> (size as u32 * 8 - width)) as u8;
}

/// A stored integer as MLIR prints it: signed, unless it is a boolean or its type is unsigned.
pub(crate) fn integer_value(number: &[u8], ty: &Type) -> BigInt {
    let (value, width) = (BigInt::from_bytes_le(Sign::Plus, number), u64::from(ty.bit_width().unwrap_or(64)));
    if width > 1 && !ty.is_unsigned() && value.bit(width - 1) { value - (BigInt::from(1) << width) } else { value }
}

pub(crate) fn float_bits(number: &[u8]) -> u128 {
    number.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte))
}
