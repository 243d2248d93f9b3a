//! TOSA's element types, and arithmetic on them.

use referee_ir::float::{Format, Rounding};
use referee_ir::{Operation, Type, TypeKind};

use crate::decode::Decoder;
use crate::scalar::{Conversion, FloatFn, FloatOp, FloatToInt, Freedom, Kernel, Latitude};
use crate::{Fault, Layout, Result, ScalarType, Undefined, Word};

/// The type of an element, which fits one word. A quantised type is the integer that stores it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    Int(Int),
    Float(Format),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Int {
    pub width: u32,
    pub unsigned: bool,
}

/// The integer behind `!quant.uniform<u8<0:255>:f32, ...>` and its like.
fn quantised_storage(ty: &Type) -> Option<Int> {
    let text = ty.as_dialect().filter(|text| matches!(&*text.name, "quant.uniform" | "quant.any"))?;
    let storage = text.body.as_deref()?.split([':', '<']).next()?.trim();
    let width = storage.trim_start_matches(['u', 's', 'i']).parse().ok().filter(|width| (1..=64).contains(width))?;
    Some(Int { width, unsigned: storage.starts_with('u') })
}

/// The layout of `!tosa.shape<N>`, which is its sizes, or of a quantised type.
pub fn layout(ty: &Type) -> Option<Layout> {
    match ty.as_dialect()? {
        text if &*text.name == "tosa.shape" => {
            Layout::array(Layout::scalar(ScalarType::Index), text.body.as_deref()?.trim().parse().ok()?).ok()
        }
        _ => quantised_storage(ty).map(|int| Layout::scalar(ScalarType::Int(int.width))),
    }
}

/// Undefined behaviour unless `holds`, as the specification's `REQUIRE` and `ERROR_IF` are.
pub fn require(holds: bool, what: &'static str, value: i128, rule: &'static str) -> Result<()> {
    let value = value.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
    if holds { Ok(()) } else { Err(Undefined::Invalid { what, value, rule }.into()) }
}

impl Int {
    pub const I32: Int = Int::signed(32);
    pub const I64: Int = Int::signed(64);

    pub const fn signed(width: u32) -> Int {
        Int { width, unsigned: false }
    }

    pub fn read(self, word: Word) -> i128 {
        if self.unsigned { word.bits.into() } else { word.signed(self.width).into() }
    }

    pub fn wrap(self, value: i128) -> Word {
        Word::new(value as u64).truncated(self.width)
    }

    pub fn clip(self, value: i128) -> i128 {
        let end = 1 << (self.width - u32::from(!self.unsigned));
        value.clamp(if self.unsigned { 0 } else { -end }, end - 1)
    }

    /// `value`, which must fit.
    pub fn fit(self, value: i128) -> Result<i128> {
        require(self.clip(value) == value, "the exact result", value, "within its type's range").map(|()| value)
    }
}

/// A kernel from a function of exact numbers, whose result is wrapped.
pub fn exact<const N: usize>(
    operands: [Int; N],
    result: Int,
    lane: impl Fn([i128; N]) -> Result<i128> + Send + Sync + 'static,
) -> Kernel {
    Kernel::words(move |_, words: [Word; N]| match Word::taint(words) {
        Some(taint) => Ok(taint),
        None => lane(std::array::from_fn(|at| operands[at].read(words[at]))).map(|value| result.wrap(value)),
    })
}

/// A kernel of signed arithmetic whose exact result must fit.
pub fn checked<const N: usize>(width: u32, lane: fn([i128; N]) -> i128) -> Kernel {
    let int = Int::signed(width);
    exact([int; N], int, move |operands| int.fit(lane(operands)))
}

/// Runs a kernel on one lane.
pub fn on_words(kernel: &Kernel, latitude: &mut Latitude, a: Word, b: Word) -> Result<Word> {
    let mut out = [Word::ZERO];
    kernel.apply(latitude, [&[a], &[b], &[]], &mut out).map(|()| out[0])
}

impl Element {
    /// The element of a tensor, vector or shape, or a scalar's own type.
    pub fn of(ty: &Type) -> Result<Element> {
        let ty = ty.element();
        match *ty.kind() {
            TypeKind::Integer { width: width @ 1..=64, .. } => {
                Ok(Element::Int(Int { width, unsigned: ty.is_unsigned() || width == 1 }))
            }
            TypeKind::Float(format) if format.width() <= 64 => Ok(Element::Float(format)),
            _ => quantised_storage(ty)
                .or((ty.is_index() || layout(ty).is_some()).then_some(Int::I64))
                .map(Element::Int)
                .ok_or_else(|| Fault::unsupported(format_args!("TOSA arithmetic on {ty}"))),
        }
    }

    pub fn operand(d: &Decoder, op: &Operation, index: usize) -> Result<Element> {
        Element::of(d.operand_type(op, index)?)
    }

    pub fn result(d: &Decoder, op: &Operation) -> Result<Element> {
        Element::of(d.result_type(op, 0)?)
    }

    pub fn int(self) -> Result<Int> {
        if let Element::Int(int) = self { Ok(int) } else { Err(Fault::unsupported("this operation on floats")) }
    }

    pub fn float(self) -> Result<Format> {
        if let Element::Float(format) = self {
            Ok(format)
        } else {
            Err(Fault::unsupported("this operation on integers"))
        }
    }

    pub fn add(self, d: &Decoder, freedom: Freedom) -> Result<Kernel> {
        match self {
            Element::Int(int) => Ok(checked(int.width, |[a, b]| a + b)),
            Element::Float(format) => d.float_kernel(FloatOp::Add, format, freedom),
        }
    }

    /// An integer product wraps.
    pub fn multiply(self, d: &Decoder, freedom: Freedom) -> Result<Kernel> {
        match self {
            Element::Int(int) => Ok(exact([int; 2], int, |[a, b]| Ok(a.wrapping_mul(b)))),
            Element::Float(format) => d.float_kernel(FloatOp::Mul, format, freedom),
        }
    }

    /// The larger or smaller of two, under the `nan_mode` of `op`.
    pub fn extreme(self, op: &Operation, larger: bool) -> Kernel {
        let format = match self {
            Element::Int(int) => {
                return exact([int; 2], int, move |[a, b]| Ok(if larger { a.max(b) } else { a.min(b) }));
            }
            Element::Float(format) => format,
        };
        let (ty, propagates) = (ScalarType::Float(format), !ignores_nan(op));
        let (strict, lenient) =
            if larger { (FloatOp::Maximum, FloatOp::MaxNum) } else { (FloatOp::Minimum, FloatOp::MinNum) };
        Kernel::strict([ty; 2], ty, move |latitude, [a, b]| {
            let op =
                if propagates && [a, b].iter().any(|&bits| format.unpack(bits).is_nan()) { strict } else { lenient };
            Ok(latitude.evaluate(FloatFn { op, format, freedom: Freedom::empty() }, [a, b, 0]))
        })
    }

    /// What `tosa.cast` does.
    pub fn convert(self, to: Element, freedom: Freedom) -> Kernel {
        let conversion = |format, Int { width, unsigned }| Conversion {
            format,
            width,
            signed: !unsigned,
            rounding: Rounding::NearestEven,
        };
        match (self, to) {
            _ if self == to => Kernel::identity(),
            (Element::Int(from), Element::Int(to)) => {
                exact([from], to, move |[value]| Ok(if to.width == 1 { (value != 0).into() } else { value }))
            }
            (Element::Int(from), Element::Float(to)) => conversion(to, from).int_to_float(),
            (Element::Float(from), Element::Float(to)) => Kernel::float_to_float(from, to, None, freedom),
            (Element::Float(from), Element::Int(Int { width: 1, .. })) => {
                Kernel::strict([ScalarType::Float(from)], ScalarType::Int(1), move |_, [bits]| {
                    Ok(Some((!from.unpack(bits).is_zero()).into()))
                })
            }
            (Element::Float(from), Element::Int(to)) => {
                let saturate = conversion(from, to).float_to_int(FloatToInt::Saturate);
                Kernel::words(move |latitude, [word]| {
                    match word.is_defined() && from.unpack(word.bits.into()).is_nan() {
                        true => Ok(Word::POISON),
                        false => on_words(&saturate, latitude, word, word),
                    }
                })
            }
        }
    }

    /// Where a sum starts. The zero need not be added at all, which for floats is the same as adding -0.
    pub fn empty_sum(self, latitude: &mut Latitude) -> Word {
        match self {
            // A sum stays -0 only in a run that adds no +0 either, and that is the run in which no coin is true.
            Element::Float(format) if latitude.is_exploring() && !latitude.coin() => {
                Word::new(format.from_f64(-0.0).unwrap_or(0) as u64)
            }
            _ => Word::ZERO,
        }
    }
}

pub fn ignores_nan(op: &Operation) -> bool {
    op.keywords("nan_mode").any(|mode| mode == "IGNORE")
}
