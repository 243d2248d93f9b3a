//! Passes that carry a value in elements of another width: wide and narrow integer emulation,
//! flattening, and the normalising of layouts.

use std::convert::Infallible;
use std::sync::Arc;

use referee_interp::scalar::regroup;
use referee_interp::{Fault, Packed, Result, ScalarType, Shape, Word, evaluate_affine, for_each_index};
use referee_ir::dialects::gpu::MmaMatrix;
use referee_ir::{AttributeKind, Type};

use crate::port::{Datum, Port, PortKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    /// Each integer is two of half its width, the low one first.
    Halves,
    /// The bytes that a lane holds of a matrix lie four to a register.
    Registers,
    /// Each integer of less than a byte is zero-extended.
    Widened,
    /// The elements lie bit to bit in one dimension of words, the first in the lowest bits.
    Packed,
    /// Each element lies where the layout map of its original type puts it.
    Mapped,
}

/// How the data of a port stand as data of another.
#[derive(Clone, Debug)]
pub(crate) struct Encoding {
    kind: Kind,
    own: ScalarType,
    theirs: ScalarType,
    /// If mapped: for each element, its row-major position in the carrier.
    positions: Arc<[usize]>,
    pub carrier: Port,
}

/// The type of every scalar of a port, if they have one type.
fn only_scalar(port: &Port) -> Option<ScalarType> {
    port.scalars.first().copied().filter(|first| port.scalars.iter().all(|scalar| scalar == first))
}

/// Where the layout map of `port` puts each element, if `carrier` is a plain buffer with a dimension for each result.
fn mapped_positions(port: &Port, carrier: &Port) -> Option<Arc<[usize]>> {
    let AttributeKind::AffineMap(map) = port.ty.as_memref()?.layout.as_deref()? else { return None };
    let (shape, sizes) = (port.fixed_shape()?, carrier.fixed_shape()?);
    let is_plain = carrier.ty.as_memref()?.has_identity_layout() && carrier.element_type == port.element_type;
    if !is_plain || map.symbols > 0 || map.dimensions != shape.len() || map.results.len() != sizes.len() {
        return None;
    }
    let mut positions = Vec::new();
    for_each_index(&shape, |index| {
        positions.push(map.results.iter().zip(&sizes).try_fold(0, |position, (result, &size)| {
            let at = usize::try_from(evaluate_affine(result, map.dimensions, 64, &|axis| index[axis]).ok()?).ok()?;
            (at < size).then_some(position * size + at)
        }));
        Result::Ok(())
    })
    .ok()?;
    let mut taken = rustc_hash::FxHashSet::default();
    positions.into_iter().map(|position| position.filter(|&position| taken.insert(position))).collect()
}

impl Encoding {
    /// The ways in which a scalar or a vector of integers may be passed.
    pub fn of_plain(port: &Port) -> Vec<Encoding> {
        if MmaMatrix::of(&port.ty).is_some_and(|matrix| matrix.element.bit_width() == Some(8)) {
            let registers = Type::vector(&[port.scalars.len().div_ceil(4) as i64], Type::integer(32));
            let (own, theirs, positions) = (ScalarType::Int(8), ScalarType::Int(32), Arc::default());
            let encoding = |carrier| Encoding { kind: Kind::Registers, own, theirs, positions, carrier };
            return Vec::from_iter(Port::new(&registers, 1).map(encoding));
        }
        let (PortKind::Plain, Some(own @ ScalarType::Int(width)), Some(shape)) =
            (port.kind, port.element.as_scalar(), port.fixed_shape())
        else {
            return Vec::new();
        };
        let lanes = shape.iter().product::<usize>() as i64;
        let encoding = |(kind, width, lanes)| {
            let carrier = Port::new(&Type::vector(&[lanes], Type::integer(width)), 1).ok()?;
            Some(Encoding { kind, own, theirs: ScalarType::Int(width), positions: Arc::default(), carrier })
        };
        let halves = (width >= 4 && width.is_power_of_two()).then_some((Kind::Halves, width / 2, 2 * lanes));
        let widened = (2..8).contains(&width).then_some((Kind::Widened, 8, lanes));
        halves.into_iter().chain(widened).filter_map(encoding).collect()
    }

    /// How the memref type `ty` holds the array `port`, if it does so in other elements or in one dimension.
    pub fn of_buffer(port: &Port, ty: &Type, vscale: usize) -> Option<Encoding> {
        let carrier = Port::new(ty, vscale).ok().filter(|it| it.kind == PortKind::Buffer && port.is_array())?;
        let (own, theirs) = (only_scalar(port)?, only_scalar(&carrier)?);
        if let Some(positions) = mapped_positions(port, &carrier) {
            return Some(Encoding { kind: Kind::Mapped, own, theirs, positions, carrier });
        }
        let is_halved = matches!((own, theirs), (ScalarType::Int(wide), ScalarType::Int(half)) if wide == 2 * half)
            && carrier.scalars.len() == 2 * port.scalars.len()
            && carrier.element.size == port.element.size
            && carrier.shape == port.shape;
        let is_dense = |port: &Port| port.layout.is_none() && port.element.as_scalar().is_some();
        let holds_several =
            matches!(theirs, ScalarType::Int(word) if word > own.width() && word.is_multiple_of(own.width()));
        let is_packed = is_dense(port) && is_dense(&carrier) && (own == theirs || holds_several);
        let kind = if is_halved { Kind::Halves } else { Some(Kind::Packed).filter(|_| is_packed)? };
        let encoding = Encoding { kind, own, theirs, positions: Arc::default(), carrier };
        let words = port.fixed_shape().filter(|_| !is_halved).map(|shape| encoding.packed_length(&shape) as i64);
        let fits = match encoding.carrier.shape.as_deref()? {
            _ if is_halved => true,
            [] => words == Some(1),
            [length] => port.shape.is_some() && (length.is_none() || *length == words),
            _ => false,
        };
        fits.then_some(encoding)
    }

    fn packed_length(&self, shape: &[usize]) -> usize {
        shape.iter().product::<usize>().div_ceil((self.theirs.width() / self.own.width()) as usize)
    }

    pub fn is_mapped(&self) -> bool {
        self.kind == Kind::Mapped
    }

    /// Whether the carrier no longer says what shape the data have.
    pub fn loses_shape(&self) -> bool {
        matches!(self.kind, Kind::Packed | Kind::Mapped)
    }

    /// `count` scalars of type `to` with the bits of `words`. Bits past their end are padding.
    fn regrouped(words: &Packed, from: ScalarType, to: ScalarType, count: usize) -> Packed {
        let ([from_bits, to_bits], padding) =
            ([from, to].map(|it| it.width() as usize), Word::new(!0).truncated(from.width().min(64)));
        // Each part starts where a scalar of both types does.
        let unit = from_bits.div_ceil(to_bits) * to.words();
        let Ok(out) = Packed::build::<Infallible>(count * to.words(), unit, |start, out| {
            let source = |word: usize| (word / to.words() * to_bits).div_ceil(from_bits) * from.words();
            let padded = |at| if at < words.len() { words.get(at) } else { padding };
            regroup(&(source(start)..source(start + out.len())).map(padded).collect::<Vec<_>>(), from, out, to);
            Ok(())
        });
        out
    }

    /// The carrier of a mapped datum. What the map skips is undefined.
    fn scattered(&self, datum: &Datum) -> Datum {
        let (shape, size) = (self.carrier.fixed_shape().unwrap_or_default(), self.carrier.element.words);
        let mut words = Packed::filled(Word::UNDEFINED, shape.iter().product::<usize>() * size);
        for (&position, start) in self.positions.iter().zip((0..datum.words.len()).step_by(size)) {
            words.copy(position * size, &datum.words, start..start + size);
        }
        Datum::new(shape, words)
    }

    /// A datum without words stands for a buffer that is yet to be written, and stays one.
    pub fn encode(&self, datum: &Datum) -> Datum {
        let scalars = datum.words.len() / self.own.words();
        let (shape, count) = match self.kind {
            Kind::Widened => return datum.clone(),
            Kind::Mapped => return self.scattered(datum),
            Kind::Registers => (datum.shape.clone(), scalars.div_ceil(4)),
            Kind::Halves => (datum.shape.clone(), 2 * scalars),
            Kind::Packed => {
                let length = self.packed_length(&datum.shape);
                (self.carrier.shape.iter().flatten().map(|_| length).collect(), length.min(scalars))
            }
        };
        let words = Encoding::regrouped(&datum.words, self.own, self.theirs, count);
        Datum { shape, words, placement: datum.placement.clone() }
    }

    /// `shape` is that of the decoded data, where it is known apart from the carrier.
    pub fn decode(&self, carried: Datum, shape: Option<Shape>) -> Result<Datum> {
        let scalars = carried.words.len() / self.theirs.words();
        let shape = match shape {
            None if self.loses_shape() => return Err(Fault::unsupported("a flattened buffer of unknown shape")),
            Some(shape) if self.loses_shape() || self.carrier.kind == PortKind::Plain => shape,
            _ => carried.shape,
        };
        let words = match self.kind {
            Kind::Widened => carried.words.iter().map(|word| word.truncated(self.own.width())).collect(),
            Kind::Mapped => {
                let size = self.carrier.element.words;
                if self.positions.iter().any(|&at| (at + 1) * size > carried.words.len()) {
                    return Err(Fault::unsupported("a buffer that is too short for its layout"));
                }
                self.positions.iter().flat_map(|&at| carried.words.part(at * size..(at + 1) * size)).collect()
            }
            Kind::Registers => Encoding::regrouped(&carried.words, self.theirs, self.own, 4 * scalars),
            Kind::Halves => Encoding::regrouped(&carried.words, self.theirs, self.own, scalars / 2),
            Kind::Packed if scalars < self.packed_length(&shape) => {
                return Err(Fault::unsupported("a flattened buffer that is too short for its shape"));
            }
            Kind::Packed => Encoding::regrouped(&carried.words, self.theirs, self.own, shape.iter().product()),
        };
        Ok(Datum::new(shape, words))
    }
}

impl Port {
    /// The shape, if the type gives all of it.
    pub(crate) fn fixed_shape(&self) -> Option<Shape> {
        self.shape.as_ref()?.iter().map(|size| size.map(|size| size as usize)).collect()
    }
}
