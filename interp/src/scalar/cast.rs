//! Conversions between floats and integers.

use num_bigint::BigInt;
use num_traits::Signed;
use referee_ir::float::{Format, Magnitude, Real, Rounding};

use super::float::whole;
use super::{Freedom, Kernel, Lane, Number, Shortcut};
use crate::{ScalarType, Word};

/// What a float that does not fit the integer becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatToInt {
    Poison,
    /// The nearest integer, and zero for NaN.
    Saturate,
}

/// The integer side and the rounding of a conversion.
#[derive(Clone, Copy, Debug)]
pub struct Conversion {
    pub format: Format,
    pub width: u32,
    pub signed: bool,
    pub rounding: Rounding,
}

impl Conversion {
    fn integer_of<N: Number + From<i128>>(self, bits: u128, overflow: FloatToInt) -> Option<N> {
        let real = whole(self.format.unpack(bits), self.rounding);
        let exact = match real.magnitude {
            Magnitude::Nan => return (overflow == FloatToInt::Saturate).then(N::zero),
            Magnitude::Finite { significand: 0, .. } => return Some(N::zero()),
            Magnitude::Finite { significand, exponent } if significand.ilog2() + (exponent as u32) < self.width => {
                N::from(significand as i128) << exponent as u32
            }
            _ => N::one() << self.width,
        };
        let exact = if real.negative { -exact } else { exact };
        let end = N::one() << (self.width - u32::from(self.signed));
        let nearest = exact.clone().clamp(if self.signed { -end.clone() } else { N::zero() }, end - N::one());
        (nearest == exact || overflow == FloatToInt::Saturate).then(|| nearest.wrap(self.width))
    }

    fn has_shortcut(self, rounding: Rounding) -> bool {
        self.rounding == rounding && self.format.width() <= 64
    }

    pub fn float_to_int(self, overflow: FloatToInt) -> Kernel {
        let from = ScalarType::Float(self.format);
        if self.width <= 64 {
            let Conversion { format, width, signed, .. } = self;
            let convert = move |bits| self.integer_of::<i128>(bits, overflow).map(|number| number as u128);
            return Kernel::strict([from], ScalarType::Int(width), move |_, [bits]| Ok(convert(bits))).with_shortcut(
                self.has_shortcut(Rounding::TowardZero).then_some(Shortcut::FloatToInt { format, width, signed }),
            );
        }
        Kernel::lanes([from], ScalarType::Int(self.width), move |_, [float], out| {
            match Word::taint(float.iter().copied())
                .map_or_else(|| self.integer_of(Word::join(float), overflow).ok_or(Word::POISON), Err)
            {
                Ok(number) => Lane::defined(number).write(out),
                Err(word) => out.fill(word),
            }
            Ok(())
        })
    }

    pub fn int_to_float(self) -> Kernel {
        let Conversion { format, width, signed, rounding } = self;
        let (from, to) = (ScalarType::Int(width), ScalarType::Float(format));
        if width <= 64 {
            let kernel = Kernel::strict([from], to, move |_, [bits]| {
                let number = if signed { (bits as i128).signed(width) } else { bits as i128 };
                Ok(format.round(Real::finite(number < 0, number.unsigned_abs(), 0), rounding))
            });
            let shortcut = Shortcut::IntToFloat { width, signed, format };
            return kernel.with_shortcut(self.has_shortcut(Rounding::NearestEven).then_some(shortcut));
        }
        Kernel::lanes([from], to, move |_, [integer], out| {
            let rounded = match Lane::from_words(integer, width) {
                Lane::Bits { bits, unknown } if unknown == BigInt::ZERO => {
                    let number = if signed { bits.signed(width) } else { bits };
                    format.round(Real::shortened(number.is_negative(), number.into_parts().1, 0, false), rounding)
                }
                _ => None,
            };
            match rounded {
                Some(bits) => Word::split(bits, out),
                None => out.fill(Word::taint(integer.iter().copied()).unwrap_or(Word::POISON)),
            }
            Ok(())
        })
    }
}

impl Kernel {
    /// From one float format to another. With no `rounding` given, it is to nearest, as far as `freedom` demands.
    pub fn float_to_float(from: Format, to: Format, rounding: Option<Rounding>, freedom: Freedom) -> Kernel {
        let is_nearest = rounding.is_none_or(|it| it == Rounding::NearestEven) && freedom.is_empty();
        let has_shortcut = is_nearest && from.width().max(to.width()) <= 64;
        Kernel::strict([ScalarType::Float(from)], ScalarType::Float(to), move |latitude, [bits]| {
            let rounding = rounding.unwrap_or_else(|| latitude.rounding(freedom));
            let result = to.round(from.unpack(bits), rounding);
            let result = result.filter(|&result| !freedom.forbids(from, bits) && !freedom.forbids(to, result));
            Ok(result.map(|result| if latitude.is_exploring() { latitude.vary_nan(to, result) } else { result }))
        })
        .with_shortcut(has_shortcut.then_some(Shortcut::FloatToFloat(from, to)))
    }
}
