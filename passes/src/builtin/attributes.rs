//! Short ways to make attributes and types.

use referee_ir::{Attribute, AttributeKind, DialectText, Elements, Type, TypeKind};

pub fn integer(width: u32, value: i64) -> Attribute {
    Attribute::integer(value, Type::integer(width))
}

/// `array<iN: ...>`.
pub fn array(width: u32, values: impl IntoIterator<Item = i64>) -> Option<Attribute> {
    let values = Vec::from_iter(values);
    let ty = Type::tensor([Some(values.len() as i64)], Type::integer(width));
    Some(AttributeKind::DenseArray(Elements::from_integers(ty, &values)?).into())
}

/// The number with these two's complement bytes, low byte first, in a scalar or in each lane of a vector.
fn of_bytes(ty: &Type, bytes: &[u8]) -> Option<Attribute> {
    let width = ty.element().bit_width()?;
    let mut bytes = bytes.get(..width.div_ceil(8) as usize)?.to_vec();
    *bytes.last_mut()? &= 0xff >> (width.next_multiple_of(8) - width);
    Some(AttributeKind::Dense(Elements::new(ty.clone(), &bytes)?).into())
}

/// An integer of type `ty`, or a vector of that integer.
pub fn int_of(ty: &Type, value: i128) -> Option<Attribute> {
    match ty.as_vector() {
        Some(_) => of_bytes(ty, &value.to_le_bytes()),
        None => ty.bit_width().filter(|&width| width <= 128).map(|_| Attribute::integer(value, ty.clone())),
    }
}

/// A float of type `ty`, or a vector of that float.
pub fn float_of(ty: &Type, value: f64) -> Option<Attribute> {
    let bits = ty.element().as_float()?.from_f64(value)?;
    match ty.as_vector() {
        Some(_) => of_bytes(ty, &bits.to_le_bytes()),
        None => Some(AttributeKind::Float { bits, ty: ty.clone() }.into()),
    }
}

pub fn unit() -> Attribute {
    AttributeKind::Unit.into()
}

pub fn of_type(ty: Type) -> Attribute {
    AttributeKind::Type(ty).into()
}

/// `#name<body>`.
pub fn dialect_attribute(name: &str, body: &str) -> Attribute {
    AttributeKind::Dialect { text: DialectText { name: name.into(), body: Some(body.into()) }, ty: None }.into()
}

/// `!name<body>`.
pub fn dialect_type(name: &str, body: Option<String>) -> Type {
    TypeKind::Dialect(DialectText { name: name.into(), body: body.map(Into::into) }).into()
}

/// The one number of a splat.
pub fn splat(constant: &Attribute) -> Option<Attribute> {
    let AttributeKind::Dense(elements) = constant.kind() else { return None };
    let bytes = elements.numbers().next().filter(|_| elements.is_splat())?;
    let (bits, ty) =
        (bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte)), elements.ty().element().clone());
    Some(if ty.as_float().is_some() { AttributeKind::Float { bits, ty }.into() } else { Attribute::integer(bits, ty) })
}
