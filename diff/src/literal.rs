//! Arguments and results as MLIR literals, so that a witness can be typed back in.

use referee_interp::{Layout, Memory, Packed, ScalarType, Value, constant_words};
use referee_ir::{AttributeKind, Elements, FunctionType, MemRefType, Module, StridedLayout, Type, TypeKind};

use crate::bridge::Bridge;
use crate::inputs::{Alias, Input};
use crate::port::{Datum, LARGEST_DATUM, Placement, Port, PortKind, Signature};

/// With a number after it, stands for the buffer of that earlier argument.
pub(crate) const ALIAS_PREFIX: &str = "%arg";

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadArgument(pub String);

impl Port {
    /// The type that each number is written in, and how many of those make an element if that is not one.
    /// An element that is no number or vector of numbers is written as its 64-bit words.
    fn spelling(&self) -> (Type, Option<usize>) {
        match self.element_type.kind() {
            _ if self.element_type.bit_width().is_some() => (self.element_type.clone(), None),
            TypeKind::Complex(_) => (self.element_type.clone(), None),
            TypeKind::Vector(vector) if vector.element.bit_width().is_some() => {
                (vector.element.clone(), Some(self.scalars.len()))
            }
            _ => (Type::integer(64), Some(self.element.words)),
        }
    }

    /// What [`Self::parse`] turns back into `datum`.
    pub(crate) fn literal(&self, datum: &Datum) -> String {
        if self.is_scalar() && self.element_type.bit_width().is_some() {
            return self.show_element(datum, 0);
        }
        let (number, per_element) = self.spelling();
        let shape: Vec<_> = datum.shape.iter().copied().chain(per_element).map(|size| Some(size as i64)).collect();
        let ty = match datum.placement.as_deref() {
            Some(Placement { offset, strides }) => {
                let layout = StridedLayout {
                    strides: strides.iter().copied().chain(per_element.map(|_| 1)).map(Some).collect(),
                    offset: Some(*offset),
                };
                TypeKind::MemRef(MemRefType {
                    shape: Some(shape),
                    element: number,
                    layout: Some(AttributeKind::Strided(layout).into()),
                    memory_space: None,
                })
                .into()
            }
            None => Type::tensor(shape, number),
        };
        let widths = ScalarType::Int(Elements::number_type(&ty).bit_width().unwrap_or(64)).word_widths().cycle();
        let bytes: Vec<u8> = datum
            .words
            .iter()
            .zip(widths)
            .flat_map(|(word, width)| word.bits.to_le_bytes().into_iter().take(width.div_ceil(8) as usize))
            .collect();
        Elements::new(ty, &bytes)
            .map(|elements| referee_ir::Attribute::from(AttributeKind::Dense(elements)).to_string())
            .unwrap_or_default()
    }

    /// Reads `5`, `-0.0`, `[1, 2]`, `dense<0>` or `dense<[1, 2]> : tensor<2xi8>` as a value of this port.
    pub fn parse(&self, text: &str) -> Result<Datum, String> {
        let (number, per_element) = self.spelling();
        let text = text.trim();
        let is_dense = text.starts_with("dense");
        let (listed, typed_scalar) =
            (written_shape(text.strip_prefix("dense<").unwrap_or(text)), !is_dense && text.contains(':'));
        let fixed = self.shape.as_ref().and_then(|shape| {
            shape.iter().copied().chain(per_element.map(|count| Some(count as i64))).collect::<Option<Vec<_>>>()
        });
        let shape = if listed.is_empty() { fixed.unwrap_or_default() } else { listed };
        let attribute = match typed_scalar {
            true => referee_ir::read_attribute(text, None),
            false => {
                let text = if number.as_float().is_some() { with_decimal_points(text) } else { text.into() };
                referee_ir::read_attribute(
                    &if is_dense { text } else { format!("dense<{text}>") },
                    Some(&Type::tensor(shape.into_iter().map(Some), number.clone())),
                )
            }
        };
        self.datum_of(&attribute.map_err(|error| error.message)?)
    }

    /// The value of a number or dense attribute, which must suit this port.
    pub fn datum_of(&self, attribute: &referee_ir::Attribute) -> Result<Datum, String> {
        let (number, per_element) = self.spelling();
        let ty = attribute.ty().ok_or("it is not a number or an array of numbers")?;
        let is_integer = |ty: &Type| ty.as_float().is_none() && ty.bit_width().is_some();
        if *ty.element() != number
            && !(is_integer(ty.element()) && is_integer(&number) && ty.element().bit_width() == number.bit_width())
        {
            return Err(format!("its numbers are {}, not {number}", ty.element()));
        }
        let mut shape = ty.static_shape().unwrap_or_default();
        let has_inner = per_element.is_none_or(|count| shape.pop() == Some(count as i64));
        let fits = |wanted: &Vec<Option<i64>>| {
            wanted.len() == shape.len()
                && wanted.iter().zip(&shape).all(|(wanted, size)| wanted.is_none_or(|wanted| wanted == *size))
        };
        if !has_inner || !(self.kind == PortKind::Pointer || self.shape.as_ref().is_none_or(fits)) {
            return Err(format!("it has the shape {shape:?}"));
        }
        let count = Some(ty.element_count().unwrap_or(1))
            .filter(|&count| count <= LARGEST_DATUM)
            .ok_or("it has too many elements")?;
        let words = Layout::of(&number, 1)
            .and_then(|number| constant_words(&Module::default(), attribute, &Layout::array(number, count)?));
        let widths = self.scalars.iter().flat_map(|scalar| scalar.word_widths()).cycle();
        let words = words.map_err(|fault| fault.to_string())?.into_iter().zip(widths);
        let words: Packed = words.map(|(word, width)| word.truncated(width)).collect();
        let mut datum = Datum::new(shape.iter().map(|&size| size as usize).collect(), words);
        datum.placement =
            match ty.as_memref().filter(|memref| memref.layout.is_some()).and_then(MemRefType::strided_layout) {
                Some(given) => Some(Box::new(Placement {
                    offset: given.offset.unwrap_or(0),
                    strides: given.strides.iter().take(shape.len()).map(|stride| stride.unwrap_or(1)).collect(),
                })),
                None => crate::inputs::dense_placement(self, &datum.shape),
            };
        self.ty
            .as_memref()
            .map_or(Ok(()), |memref| datum.view().check_type(memref))
            .map_err(|_| "its strides or offset are not those of the type")?;
        Ok(datum)
    }
}

/// The shape of a nested list, judged by its first items.
fn written_shape(text: &str) -> Vec<i64> {
    let mut shape = vec![1; text.chars().take_while(|&c| c == '[' || c.is_whitespace()).filter(|&c| c == '[').count()];
    let (mut depth, mut open, mut previous) = (0usize, shape.len(), ' ');
    for c in text.chars().filter(|c| !c.is_whitespace()) {
        match c {
            '[' | '(' => depth += 1,
            ']' | ')' => {
                if previous == '[' && depth == open && open > 0 {
                    shape[open - 1] = 0;
                }
                depth = depth.saturating_sub(1);
                open = open.min(depth);
            }
            ',' if depth == open && open > 0 => shape[open - 1] += 1,
            _ => {}
        }
        previous = c;
    }
    shape
}

/// MLIR wants `1.0` and `1.0e9` where people write `1` and `1e9`.
fn with_decimal_points(text: &str) -> String {
    let (values, ty) = text.split_at(text.find(':').unwrap_or(text.len()));
    let is_separator = |c: char| "<>[](), ".contains(c);
    let pieces = values.split_inclusive(is_separator).map(|piece| {
        let number = piece.trim_end_matches(is_separator);
        let digits = number.find(['e', 'E']).unwrap_or(number.len());
        if number[..digits].parse::<i128>().is_ok() {
            format!("{}.0{}", &piece[..digits], &piece[digits..])
        } else {
            piece.into()
        }
    });
    pieces.chain([ty.into()]).collect()
}

/// One argument as the user gave it.
#[derive(Clone, Debug)]
pub enum Argument {
    Literal(String),
    /// Read from a file.
    Array(referee_ir::Attribute),
}

pub(crate) fn parse_input(ports: &[Port], arguments: &[Argument]) -> Result<Input, BadArgument> {
    if ports.len() != arguments.len() {
        let types: Vec<_> = ports.iter().map(|port| port.ty.to_string()).collect();
        return Err(BadArgument(format!(
            "the function takes {} arguments ({}), but {} were given with `--arg`",
            ports.len(),
            types.join(", "),
            arguments.len()
        )));
    }
    let mut input = Input { data: vec![Datum::default(); ports.len()], ..Input::default() };
    for (index, (port, argument)) in ports.iter().zip(arguments).enumerate() {
        let parsed = match argument {
            Argument::Literal(text) if text.starts_with(ALIAS_PREFIX) => (text[ALIAS_PREFIX.len()..].parse().ok())
                .map(|first| Alias { first, second: index })
                .filter(|alias| alias.suits(ports))
                .map(|alias| input.add_alias(alias))
                .ok_or_else(|| format!("`{text}` is no earlier buffer of that type")),
            Argument::Literal(text) => port.parse(text).map(|datum| input.data[index] = datum),
            Argument::Array(attribute) => port.datum_of(attribute).map(|datum| input.data[index] = datum),
        };
        parsed.map_err(|why| BadArgument(format!("argument {index} is not a value of type {}: {why}", port.ty)))?;
    }
    Ok(input)
}

fn own_bridge(ty: &FunctionType, vscale: usize) -> referee_interp::Result<(Signature, Bridge)> {
    let signature = Signature::new(ty, vscale)?;
    let bridge = Bridge::new(&signature, ty, vscale)
        .ok_or_else(|| referee_interp::Fault::unsupported(format_args!("the signature {ty}")))?;
    Ok((signature, bridge))
}

/// The values to call a function of type `ty` with. Buffers are allocated in `memory`.
pub fn parse_arguments(
    ty: &FunctionType,
    arguments: &[Argument],
    vscale: usize,
    memory: &mut Memory,
) -> Result<referee_interp::Result<Vec<Value>>, BadArgument> {
    let (signature, bridge) = match own_bridge(ty, vscale) {
        Ok(found) => found,
        Err(fault) => return Ok(Err(fault)),
    };
    let Input { data, aliases, .. } = parse_input(&signature.parameters, arguments)?;
    Ok(bridge.parameters.lower(signature.parameters.iter().zip(&data), &aliases, memory, &mut Vec::new()))
}

/// Each result of a function of type `ty`, in full.
pub fn show_results(
    ty: &FunctionType,
    results: &[Value],
    vscale: usize,
    memory: &mut Memory,
) -> referee_interp::Result<Vec<String>> {
    let ((signature, bridge), mut data) = (own_bridge(ty, vscale)?, Vec::new());
    bridge.results.lift(signature.results.iter(), results, memory, |datum, _| data.push(datum));
    signature.results.iter().zip(data).map(|(port, datum)| Ok(port.show(&datum?, usize::MAX))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::inputs::Inputs;

    fn port(ty: &str) -> Port {
        Port::new(&referee_ir::read_type(ty).unwrap(), 2).unwrap()
    }

    #[test]
    fn every_generated_input_reads_back_from_its_literal() {
        let types = [
            "i1",
            "i128",
            "ui8",
            "index",
            "f16",
            "f80",
            "f128",
            "vector<2x[2]xi4>",
            "complex<f32>",
            "tensor<?x2xbf16>",
            "tensor<*xi1>",
            "memref<?x?xf64, strided<[?, ?], offset: ?>>",
            "memref<2xvector<3xf32>>",
            "!llvm.struct<(i8, f32)>",
            "!llvm.ptr",
        ];
        let ports = types.map(port);
        let mut inputs = Inputs::new(&ports, std::iter::empty(), 1);
        for _ in 0..200 {
            for (port, datum) in ports.iter().zip(inputs.next().data) {
                assert_eq!(port.parse(&port.literal(&datum)), Ok(datum.clone()), "{}", port.literal(&datum));
            }
        }
    }

    #[test]
    fn people_may_leave_out_types_and_decimal_points() {
        let parsed = port("tensor<?x2xf32>").parse("[[1, -2.5], [1e3, 0x7F800000]]").unwrap();
        assert_eq!(
            parsed.words.iter().map(|word| f32::from_bits(word.bits as u32)).collect::<Vec<_>>(),
            [1.0, -2.5, 1000.0, f32::INFINITY]
        );
        assert_eq!(port("i8").parse("-1 : i8").unwrap().words.get(0), referee_interp::Word::new(255));
        assert_eq!(port("memref<3xi8>").parse("7").unwrap().words.len(), 3);
        assert_eq!(port("i8").parse("256"), Err("this integer does not fit i8".into()));
        assert_eq!(port("memref<3xi8>").parse("[1, 2]"), Err("it has the shape [2]".into()));
    }
}
