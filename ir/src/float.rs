//! The floating-point formats, and the one routine that rounds an exact number into any of them.

mod conversions;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// A builtin floating-point type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    F4E2M1FN,
    F6E2M3FN,
    F6E3M2FN,
    F8E3M4,
    F8E4M3,
    F8E4M3FN,
    F8E4M3FNUZ,
    F8E4M3B11FNUZ,
    F8E5M2,
    F8E5M2FNUZ,
    F8E8M0FNU,
    BF16,
    F16,
    TF32,
    F32,
    F64,
    F80,
    F128,
}

/// Which way an inexact result goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    NearestEven,
    Down,
    Up,
    TowardZero,
    NearestAway,
}

/// A float apart from its encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Real {
    pub negative: bool,
    pub magnitude: Magnitude,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Magnitude {
    /// `significand * 2^exponent`.
    Finite {
        significand: u128,
        exponent: i32,
    },
    Infinite,
    Nan,
}

/// How a format spends its encodings on infinities and NaN.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Specials {
    Ieee,
    NanIsAllOnes,
    NanIsNegativeZero,
    None,
}

struct Shape {
    name: &'static str,
    exponent_bits: u32,
    fraction_bits: u32,
    bias: i32,
    specials: Specials,
}

const fn shape(name: &'static str, exponent_bits: u32, fraction_bits: u32, bias: i32, specials: Specials) -> Shape {
    Shape { name, exponent_bits, fraction_bits, bias, specials }
}

static SHAPES: [(Format, Shape); 18] = [
    (Format::F4E2M1FN, shape("f4E2M1FN", 2, 1, 1, Specials::None)),
    (Format::F6E2M3FN, shape("f6E2M3FN", 2, 3, 1, Specials::None)),
    (Format::F6E3M2FN, shape("f6E3M2FN", 3, 2, 3, Specials::None)),
    (Format::F8E3M4, shape("f8E3M4", 3, 4, 3, Specials::Ieee)),
    (Format::F8E4M3, shape("f8E4M3", 4, 3, 7, Specials::Ieee)),
    (Format::F8E4M3FN, shape("f8E4M3FN", 4, 3, 7, Specials::NanIsAllOnes)),
    (Format::F8E4M3FNUZ, shape("f8E4M3FNUZ", 4, 3, 8, Specials::NanIsNegativeZero)),
    (Format::F8E4M3B11FNUZ, shape("f8E4M3B11FNUZ", 4, 3, 11, Specials::NanIsNegativeZero)),
    (Format::F8E5M2, shape("f8E5M2", 5, 2, 15, Specials::Ieee)),
    (Format::F8E5M2FNUZ, shape("f8E5M2FNUZ", 5, 2, 16, Specials::NanIsNegativeZero)),
    (Format::F8E8M0FNU, shape("f8E8M0FNU", 8, 0, 127, Specials::NanIsAllOnes)),
    (Format::BF16, shape("bf16", 8, 7, 127, Specials::Ieee)),
    (Format::F16, shape("f16", 5, 10, 15, Specials::Ieee)),
    (Format::TF32, shape("tf32", 8, 10, 127, Specials::Ieee)),
    (Format::F32, shape("f32", 8, 23, 127, Specials::Ieee)),
    (Format::F64, shape("f64", 11, 52, 1023, Specials::Ieee)),
    (Format::F80, shape("f80", 15, 63, 16383, Specials::Ieee)),
    (Format::F128, shape("f128", 15, 112, 16383, Specials::Ieee)),
];

#[inline]
const fn ones(count: u32) -> u128 {
    (1 << count) - 1
}

impl Real {
    pub const NAN: Real = Real { negative: false, magnitude: Magnitude::Nan };

    pub fn finite(negative: bool, significand: u128, exponent: i32) -> Real {
        Real { negative, magnitude: Magnitude::Finite { significand, exponent } }
    }

    /// More than any format's precision, with room to round.
    pub const KEPT_BITS: u64 = 120;

    /// A long number cut to [`Self::KEPT_BITS`]. The lowest bit stands for all that is dropped, or `inexact` already.
    pub fn shortened(negative: bool, significand: BigUint, exponent: i32, inexact: bool) -> Real {
        let dropped = significand.bits().saturating_sub(Real::KEPT_BITS);
        let sticky = inexact || significand.trailing_zeros().is_some_and(|zeros| zeros < dropped);
        Real::finite(
            negative,
            (significand >> dropped).to_u128().unwrap_or(0) | u128::from(sticky),
            exponent + dropped as i32,
        )
    }

    pub fn is_zero(self) -> bool {
        matches!(self.magnitude, Magnitude::Finite { significand: 0, .. })
    }

    pub fn is_nan(self) -> bool {
        self.magnitude == Magnitude::Nan
    }

    pub fn is_infinite(self) -> bool {
        self.magnitude == Magnitude::Infinite
    }
}

impl Format {
    pub fn all() -> impl Iterator<Item = Format> {
        SHAPES.iter().map(|(format, _)| *format)
    }

    pub fn named(name: &str) -> Option<Format> {
        Self::all().find(|format| format.name() == name)
    }

    #[inline]
    fn shape(self) -> &'static Shape {
        &SHAPES[self as usize].1
    }

    pub fn name(self) -> &'static str {
        self.shape().name
    }

    /// Bits in the encoding.
    #[inline]
    pub fn width(self) -> u32 {
        self.magnitude_bits() + u32::from(self != Format::F8E8M0FNU)
    }

    /// Bits in the significand, the leading one included.
    #[inline]
    pub fn precision(self) -> u32 {
        self.shape().fraction_bits + 1
    }

    /// The sign's bit in the encoding, or zero for the unsigned format.
    #[inline]
    pub fn sign_mask(self) -> u128 {
        u128::from(self != Format::F8E8M0FNU) << self.magnitude_bits()
    }

    #[inline]
    fn magnitude_bits(self) -> u32 {
        self.shape().exponent_bits + self.shape().fraction_bits + u32::from(self == Format::F80)
    }

    /// The exponent of the smallest normal number.
    #[inline]
    pub fn min_exponent(self) -> i32 {
        i32::from(self != Format::F8E8M0FNU) - self.shape().bias
    }

    /// The exponent of the largest finite number.
    pub fn max_exponent(self) -> i32 {
        (self.largest_rank() >> self.shape().fraction_bits) as i32 - self.shape().bias
    }

    /// The position of a magnitude among the format's magnitudes, counted from the smallest.
    #[inline]
    fn rank(self, bits: u128) -> u128 {
        let magnitude = bits & ones(self.magnitude_bits());
        // f80 stores its leading one, which carries no information.
        if self == Format::F80 { (magnitude >> 64 << 63) | (magnitude & ones(63)) } else { magnitude }
    }

    #[inline]
    fn encode(self, negative: bool, rank: u128) -> u128 {
        let magnitude = match self {
            Format::F80 => (rank >> 63 << 64) | (u128::from(rank >> 63 != 0) << 63) | (rank & ones(63)),
            _ => rank,
        };
        let signed = negative && (rank != 0 || self.shape().specials != Specials::NanIsNegativeZero);
        magnitude | if signed { self.sign_mask() } else { 0 }
    }

    #[inline]
    fn largest_rank(self) -> u128 {
        let shape = self.shape();
        let all_ones = ones(shape.exponent_bits + shape.fraction_bits);
        match shape.specials {
            Specials::Ieee => all_ones - (1 << shape.fraction_bits),
            Specials::NanIsAllOnes => all_ones - 1,
            Specials::NanIsNegativeZero | Specials::None => all_ones,
        }
    }

    /// The largest finite number of the given sign.
    pub fn largest(self, negative: bool) -> u128 {
        self.encode(negative, self.largest_rank())
    }

    /// The quiet NaN, where the format has one.
    pub fn nan(self) -> Option<u128> {
        let shape = self.shape();
        match shape.specials {
            Specials::Ieee => Some(self.encode(false, self.largest_rank() + 1 + (1 << (shape.fraction_bits - 1)))),
            Specials::NanIsAllOnes => Some(self.largest_rank() + 1),
            Specials::NanIsNegativeZero => Some(self.sign_mask()),
            Specials::None => None,
        }
    }

    /// What overflow rounds to: an infinity, else NaN, else the largest number.
    pub fn infinity(self, negative: bool) -> u128 {
        match self.shape().specials {
            Specials::Ieee | Specials::NanIsAllOnes => self.encode(negative, self.largest_rank() + 1),
            Specials::NanIsNegativeZero => self.sign_mask(),
            Specials::None => self.largest(negative),
        }
    }

    #[inline]
    pub fn unpack(self, bits: u128) -> Real {
        let shape = self.shape();
        let (negative, rank) = (bits & self.sign_mask() != 0, self.rank(bits));
        if rank > self.largest_rank() || (shape.specials == Specials::NanIsNegativeZero && negative && rank == 0) {
            let infinite = shape.specials == Specials::Ieee && rank == self.largest_rank() + 1;
            return Real { negative, magnitude: if infinite { Magnitude::Infinite } else { Magnitude::Nan } };
        }
        let exponent = (rank >> shape.fraction_bits) as i32 - shape.bias;
        let leading = u128::from(exponent >= self.min_exponent()) << shape.fraction_bits;
        let significand = leading | (rank & ones(shape.fraction_bits));
        Real::finite(negative, significand, exponent.max(self.min_exponent()) - shape.fraction_bits as i32)
    }

    /// Rounds once. `None` for a NaN that the format cannot hold.
    ///
    /// A caller that dropped low bits keeps two more than the precision and sets the lowest.
    #[inline]
    pub fn round(self, real: Real, rounding: Rounding) -> Option<u128> {
        let Real { negative, magnitude } = real;
        let (significand, exponent) = match magnitude {
            Magnitude::Nan => return self.nan(),
            _ if negative && self.sign_mask() == 0 && !real.is_zero() => return self.nan(),
            Magnitude::Infinite => return Some(self.infinity(negative)),
            Magnitude::Finite { significand: 0, .. } => return Some(self.encode(negative, 0)),
            Magnitude::Finite { significand, exponent } => (significand, exponent),
        };
        let shape = self.shape();
        let leading = exponent.saturating_add(significand.ilog2() as i32);
        let scale = leading.clamp(self.min_exponent(), self.max_exponent() + 1);
        let kept = match (scale - shape.fraction_bits as i32).saturating_sub(exponent) {
            _ if leading > scale => 1 << shape.fraction_bits,
            dropped @ 1.. => round_off(significand, dropped as u32, negative, rounding),
            added => significand << -added,
        };
        // A carry out of the fraction lands in the exponent, as it should.
        let rank =
            ((((scale + shape.bias) as u128) << shape.fraction_bits) + kept).saturating_sub(1 << shape.fraction_bits);
        if rank <= self.largest_rank() {
            return Some(self.encode(negative, rank));
        }
        let inward =
            matches!((rounding, negative), (Rounding::TowardZero, _) | (Rounding::Down, false) | (Rounding::Up, true));
        Some(if inward { self.largest(negative) } else { self.infinity(negative) })
    }

    /// Numbers the non-NaN values in order, with -0 just below +0: a difference of ordinals counts ulps.
    pub fn ordinal(self, bits: u128) -> i128 {
        let rank = self.rank(bits) as i128;
        if bits & self.sign_mask() != 0 { !rank } else { rank }
    }

    /// The inverse of [`Self::ordinal`], stopping at the ends of the range.
    pub fn from_ordinal(self, ordinal: i128) -> u128 {
        let end = self.largest_rank() + u128::from(self.shape().specials == Specials::Ieee);
        let ordinal = if self.sign_mask() == 0 { ordinal.max(0) } else { ordinal };
        self.encode(ordinal < 0, (if ordinal < 0 { !ordinal } else { ordinal } as u128).min(end))
    }
}

/// `significand / 2^dropped`, rounded to a whole number.
#[inline]
pub fn round_off(significand: u128, dropped: u32, negative: bool, rounding: Rounding) -> u128 {
    let kept = significand.checked_shr(dropped).unwrap_or(0);
    let rest = significand - kept.checked_shl(dropped).unwrap_or(0);
    let to_half = 1u128.checked_shl(dropped.wrapping_sub(1)).map_or(std::cmp::Ordering::Less, |half| rest.cmp(&half));
    let away = match rounding {
        Rounding::NearestEven => to_half.is_gt() || (to_half.is_eq() && kept & 1 == 1),
        Rounding::NearestAway => to_half.is_ge(),
        Rounding::TowardZero => false,
        Rounding::Down => negative && rest != 0,
        Rounding::Up => !negative && rest != 0,
    };
    kept + u128::from(away)
}
