//! NumPy arrays as dense attributes.

use std::io::{Error, Read, Result};
use std::path::Path;

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};
use referee_interp::for_each_index;
use referee_ir::float::Format;
use referee_ir::{Attribute, AttributeKind, Elements, Type, TypeKind};

pub fn read(path: &Path) -> Result<Attribute> {
    let mut file = std::io::BufReader::new(std::fs::File::open(path)?);
    let (header, mut bytes) = (NpyHeader::from_reader(&mut file)?, Vec::new());
    file.read_to_end(&mut bytes)?;
    let unsupported = || Error::other(format!("its elements are {}, not plain numbers", header.dtype().descr()));
    let DType::Plain(kind) = header.dtype() else { return Err(unsupported()) };
    let size = kind.size_field() as usize;
    let float = |size: usize| {
        [Format::F16, Format::F32, Format::F64]
            .into_iter()
            .find(|format| format.width() as usize == 8 * size)
            .map(Type::float)
            .ok_or_else(unsupported)
    };
    let (element, number_size) = match kind.type_char() {
        TypeChar::Bool => (Type::integer(1), 1),
        TypeChar::Int | TypeChar::Uint => (Type::integer(8 * size as u32), size),
        TypeChar::Float => (float(size)?, size),
        TypeChar::Complex => (TypeKind::Complex(float(size / 2)?).into(), size / 2),
        _ => return Err(unsupported()),
    };
    let shape: Vec<_> = header.shape().iter().map(|&size| size as usize).collect();
    if shape.iter().try_fold(size, |all, &size| all.checked_mul(size)) != Some(bytes.len()) {
        return Err(Error::other("its data does not have the length that its header says"));
    }
    if kind.endianness() == Endianness::Big {
        bytes.chunks_mut(number_size).for_each(<[u8]>::reverse);
    }
    if header.order() == Order::Fortran {
        let by_columns = std::mem::take(&mut bytes);
        for_each_index(&shape, |index| {
            let position: u64 = index.iter().zip(header.strides()).map(|(&index, stride)| index as u64 * stride).sum();
            bytes.extend(&by_columns[position as usize * size..][..size]);
            Result::Ok(())
        })?;
    }
    let elements = Elements::new(Type::tensor(shape.iter().map(|&size| Some(size as i64)), element), &bytes)
        .ok_or_else(unsupported)?;
    Ok(AttributeKind::Dense(elements).into())
}
