//! Lets one definition of an integer operation serve machine words and numbers of any width.

use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use num_bigint::{BigInt, Sign};
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive};

use crate::Word;
use crate::word::mask;

/// An integer with room for exact results: `i128` for widths up to 64, `BigInt` beyond.
pub trait Number:
    Clone
    + Integer
    + Signed
    + ToPrimitive
    + From<u32>
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// Shifts right stay below this. Saying so lets a narrow shift compile to one instruction.
    const SHIFT_RANGE: u32;

    /// The low `width` bits, read as unsigned.
    fn wrap(self, width: u32) -> Self;
    /// The low `width` bits, read as signed.
    fn signed(self, width: u32) -> Self;
    /// A product whose low 128 bits, at least, are right.
    fn times(self, other: Self) -> Self;
    /// The quotient, rounded towards zero, and the remainder.
    fn divided(&self, divisor: &Self) -> (Self, Self) {
        self.div_rem(divisor)
    }
    fn bit_length(&self) -> u32;
    fn population(&self) -> u32;

    #[inline(always)]
    fn ones(width: u32) -> Self {
        (-Self::one()).wrap(width)
    }
}

impl Number for i128 {
    const SHIFT_RANGE: u32 = 64;

    #[inline(always)]
    fn wrap(self, width: u32) -> Self {
        (self as u64 & mask(width)).into()
    }

    #[inline(always)]
    fn signed(self, width: u32) -> Self {
        Word::new(self as u64).signed(width).into()
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        self.wrapping_mul(other)
    }

    /// Both magnitudes fit a machine word, whose division is several times quicker.
    #[inline(always)]
    fn divided(&self, divisor: &Self) -> (Self, Self) {
        let (a, b) = (self.unsigned_abs() as u64, divisor.unsigned_abs() as u64);
        let (quotient, remainder) =
            if b.is_power_of_two() { (a >> b.trailing_zeros(), a & (b - 1)) } else { (a / b, a % b) };
        let with_sign = |magnitude: u64, negative| if negative { -i128::from(magnitude) } else { magnitude.into() };
        (with_sign(quotient, (*self < 0) != (*divisor < 0)), with_sign(remainder, *self < 0))
    }

    fn bit_length(&self) -> u32 {
        128 - self.leading_zeros()
    }

    fn population(&self) -> u32 {
        self.count_ones()
    }
}

impl Number for BigInt {
    const SHIFT_RANGE: u32 = u32::MAX;

    fn wrap(self, width: u32) -> Self {
        if !self.is_negative() && self.bits() <= width.into() { self } else { self & ((BigInt::from(1) << width) - 1) }
    }

    fn signed(self, width: u32) -> Self {
        let low = self.wrap(width);
        if low.bit((width - 1).into()) { low - (BigInt::from(1) << width) } else { low }
    }

    fn times(self, other: Self) -> Self {
        self * other
    }

    fn bit_length(&self) -> u32 {
        self.bits() as u32
    }

    fn population(&self) -> u32 {
        self.magnitude().count_ones() as u32
    }
}

/// One integer with what is known of it, as a [`Word`] is for narrow ones.
#[derive(Clone, Debug)]
pub enum Lane<N> {
    Bits { bits: N, unknown: N },
    Poison(Word),
}

impl Lane<i128> {
    pub(super) fn from_word(word: Word, width: u32) -> Self {
        let Word { bits, unknown } = word.truncated(width);
        if word.is_poison() { Lane::Poison(word) } else { Lane::Bits { bits: bits.into(), unknown: unknown.into() } }
    }

    pub(super) fn into_word(self) -> Word {
        match self {
            Lane::Bits { bits, unknown } => Word { bits: bits as u64, unknown: unknown as u64 },
            Lane::Poison(word) => word,
        }
    }
}

impl Lane<BigInt> {
    pub fn from_words(words: &[Word], width: u32) -> Self {
        let join = |field: fn(&Word) -> u64| {
            let digits = words.iter().map(field).flat_map(|word| [word as u32, (word >> 32) as u32]);
            BigInt::new(Sign::Plus, digits.collect()).wrap(width)
        };
        match words.iter().find(|word| word.is_poison()) {
            Some(&poison) => Lane::Poison(poison),
            None => Lane::Bits { bits: join(|word| word.bits), unknown: join(|word| word.unknown) },
        }
    }

    pub fn defined(bits: BigInt) -> Self {
        Lane::Bits { bits, unknown: BigInt::ZERO }
    }

    pub fn write(&self, words: &mut [Word]) {
        match self {
            Lane::Poison(poison) => words.fill(*poison),
            Lane::Bits { bits, unknown } => {
                let (mut bits, mut unknown) = (bits.iter_u64_digits(), unknown.iter_u64_digits());
                words.fill_with(|| Word { bits: bits.next().unwrap_or(0), unknown: unknown.next().unwrap_or(0) });
            }
        }
    }
}
