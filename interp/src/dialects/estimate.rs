//! Results that are computed in f64, for operations whose definitions fix neither a formula nor an accuracy.

use referee_ir::float::Format;

use crate::Word;
use crate::scalar::Latitude;

/// How many units in the last place of its scale an estimate may be off.
const ULPS: f64 = 8.0;

/// Whether a formula with a few products of such numbers could overflow, underflow or meet a NaN.
pub fn is_extreme(format: Format, value: f64) -> bool {
    value != 0.0 && (!value.is_finite() || libm::ilogb(value).abs() > format.max_exponent() / 2 - 1)
}

/// `value`, or in an exploring run a number whose distance from it is a rounding error in numbers of size `scale`.
/// If that size is out of the format's range, an exploring run leaves the result open.
pub fn estimate(latitude: &mut Latitude, format: Format, value: f64, scale: f64) -> Word {
    let mut moved = value;
    if latitude.is_exploring() {
        if !value.is_finite() || !(..=format.to_f64(format.largest(false)) / 4.0).contains(&scale) {
            return Word::UNDEFINED;
        }
        let smallest_normal = libm::ldexp(1.0, format.min_exponent());
        let error = ULPS * libm::ldexp(scale.max(smallest_normal), 1 - format.precision() as i32);
        moved += latitude.error(value, error);
    }
    let bits = if moved.is_nan() { format.nan() } else { format.from_f64(moved) };
    bits.map_or(Word::POISON, |bits| Word::new(bits as u64))
}
