//! Floats from and to doubles, and from decimal text.

use num_bigint::BigUint;

use super::{Format, Real, Rounding};

impl Format {
    #[inline]
    pub fn from_f64(self, value: f64) -> Option<u128> {
        match self {
            Format::F64 => Some(value.to_bits().into()),
            Format::F32 => Some((value as f32).to_bits().into()),
            Format::F80 | Format::F128 => self.round_double(value),
            _ => {
                // Among normal numbers, narrowing is a rounded shift and a change of bias.
                let (shape, magnitude) = (self.shape(), value.abs().to_bits());
                let dropped = 52 - shape.fraction_bits;
                let rounded = (magnitude + (1 << (dropped - 1)) - 1 + (magnitude >> dropped & 1)) >> dropped;
                let rank = rounded.wrapping_sub(((1023 - shape.bias) as u64) << shape.fraction_bits);
                if self.is_plainly_normal(rank) {
                    return Some((rank | u64::from(value < 0.0) << self.magnitude_bits()).into());
                }
                self.round_double(value)
            }
        }
    }

    #[inline(never)]
    fn round_double(self, value: f64) -> Option<u128> {
        self.round(Format::F64.unpack(value.to_bits().into()), Rounding::NearestEven)
    }

    /// Whether a rank of a narrow, signed format lies above its lowest normal binade and below its highest exponent.
    #[inline]
    fn is_plainly_normal(self, rank: u64) -> bool {
        let shape = self.shape();
        (2..(1 << shape.exponent_bits) - 1).contains(&(rank >> shape.fraction_bits)) && self != Format::F8E8M0FNU
    }

    /// A decimal such as `-1.5e3`, rounded once.
    pub(crate) fn round_decimal(self, text: &str) -> Option<u128> {
        const FURTHEST_POWER: i32 = 6000;
        let (digits, power) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, fraction) = digits.trim_start_matches('-').split_once('.')?;
        let power =
            power.parse::<i32>().ok()?.saturating_sub(fraction.len() as i32).clamp(-FURTHEST_POWER, FURTHEST_POWER);
        let ten_to = |power: i32| BigUint::from(10u8).pow(power.max(0) as u32);
        let (divisor, number) = (ten_to(-power), format!("{whole}{fraction}").parse::<BigUint>().ok()? * ten_to(power));
        let scale = divisor.bits() + Real::KEPT_BITS;
        let scaled = number << scale;
        let inexact = (&scaled % &divisor).bits() > 0;
        self.round(
            Real::shortened(text.starts_with('-'), scaled / divisor, -(scale as i32), inexact),
            Rounding::NearestEven,
        )
    }

    /// Exact, but for f80 and f128.
    #[inline]
    pub fn to_f64(self, bits: u128) -> f64 {
        match self {
            Format::F64 => f64::from_bits(bits as u64),
            Format::F32 => f32::from_bits(bits as u32).into(),
            Format::F80 | Format::F128 => self.widen(bits),
            _ => {
                let (shape, sign) = (self.shape(), bits as u64 >> self.magnitude_bits());
                match bits as u64 ^ sign << self.magnitude_bits() {
                    0 if bits == 0 && self != Format::F8E8M0FNU => 0.0,
                    rank if self.is_plainly_normal(rank) => f64::from_bits(
                        sign << 63 | ((rank << (52 - shape.fraction_bits)) + (((1023 - shape.bias) as u64) << 52)),
                    ),
                    _ => self.widen(bits),
                }
            }
        }
    }

    #[inline(never)]
    fn widen(self, bits: u128) -> f64 {
        Format::F64
            .round(self.unpack(bits), Rounding::NearestEven)
            .map_or(f64::NAN, |double| f64::from_bits(double as u64))
    }
}

#[cfg(test)]
mod tests {
    use super::Format;

    #[test]
    fn the_shortcuts_through_doubles_agree_with_rounding() {
        for format in Format::all().filter(|format| format.width() < 32) {
            for bits in 0..1 << format.width() {
                let (value, next) =
                    (format.to_f64(bits), format.to_f64(bits + u128::from(bits + 1 < 1 << format.width())));
                assert_eq!(value.to_bits(), format.widen(bits).to_bits());
                let tie = value.midpoint(next);
                for double in [value, tie.next_down(), tie, tie.next_up()] {
                    assert_eq!(format.from_f64(double), format.round_double(double), "{double} in {format:?}");
                }
            }
        }
    }
}
