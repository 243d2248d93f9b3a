//! Float arithmetic without rounding, for the formats and rounding modes that the hardware lacks.
//!
//! Each result keeps more bits than any format's precision, the lowest standing for all that were dropped,
//! so that [`referee_ir::float::Format::round`] rounds it correctly.

use num_bigint::{BigInt, BigUint, Sign};
use num_integer::Integer;
use num_traits::Zero;
use referee_ir::float::Magnitude::{Finite, Infinite, Nan};
use referee_ir::float::{Real, Rounding};

const KEPT_BITS: u64 = Real::KEPT_BITS;

fn infinity(negative: bool) -> Real {
    Real { negative, magnitude: Infinite }
}

/// `a * b + c`.
pub(super) fn multiply_add(a: Real, b: Real, c: Real, rounding: Rounding) -> Real {
    let negative = a.negative != b.negative;
    match (a.magnitude, b.magnitude, c.magnitude) {
        (Nan, ..) | (_, Nan, _) | (.., Nan) => Real::NAN,
        (Infinite, ..) | (_, Infinite, _)
            if a.is_zero() || b.is_zero() || (c.is_infinite() && c.negative != negative) =>
        {
            Real::NAN
        }
        (Infinite, ..) | (_, Infinite, _) => infinity(negative),
        (.., Infinite) => c,
        (
            Finite { significand: x, exponent: p },
            Finite { significand: y, exponent: q },
            Finite { significand: z, exponent: r },
        ) => {
            let exponent = (p + q).min(r);
            let term = |negative, magnitude: BigUint, scale: i32| {
                BigInt::from_biguint(if negative { Sign::Minus } else { Sign::Plus }, magnitude << (scale - exponent))
            };
            let (sign, sum) =
                (term(negative, BigUint::from(x) * y, p + q) + term(c.negative, z.into(), r)).into_parts();
            let zero_is_negative = if negative == c.negative { negative } else { rounding == Rounding::Down };
            Real::shortened(if sum.is_zero() { zero_is_negative } else { sign == Sign::Minus }, sum, exponent, false)
        }
    }
}

pub(super) fn add(a: Real, b: Real, rounding: Rounding) -> Real {
    multiply_add(a, Real::finite(false, 1, 0), b, rounding)
}

pub(super) fn multiply(a: Real, b: Real) -> Real {
    multiply_add(a, b, Real::finite(a.negative != b.negative, 0, 0), Rounding::NearestEven)
}

pub(super) fn divide(a: Real, b: Real) -> Real {
    let negative = a.negative != b.negative;
    match (a.magnitude, b.magnitude) {
        (Nan, _) | (_, Nan) | (Infinite, Infinite) => Real::NAN,
        (_, Finite { significand: 0, .. }) if a.is_zero() => Real::NAN,
        (Infinite, _) | (_, Finite { significand: 0, .. }) => infinity(negative),
        (_, Infinite) => Real::finite(negative, 0, 0),
        (Finite { significand: x, exponent: p }, Finite { significand: y, exponent: q }) => {
            let (quotient, rest) = (BigUint::from(x) << (2 * KEPT_BITS)).div_rem(&y.into());
            Real::shortened(negative, quotient, p - q - 2 * KEPT_BITS as i32, !rest.is_zero())
        }
    }
}

/// C's `fmod`.
pub(super) fn remainder(a: Real, b: Real) -> Real {
    match (a.magnitude, b.magnitude) {
        (Nan | Infinite, _) | (_, Nan | Finite { significand: 0, .. }) => Real::NAN,
        (_, Infinite) => a,
        (Finite { significand: x, exponent: p }, Finite { significand: y, exponent: q }) => {
            let exponent = p.min(q);
            Real::shortened(
                a.negative,
                (BigUint::from(x) << (p - exponent)) % (BigUint::from(y) << (q - exponent)),
                exponent,
                false,
            )
        }
    }
}

pub(super) fn square_root(a: Real) -> Real {
    match a.magnitude {
        _ if a.is_zero() => a,
        _ if a.negative => Real::NAN,
        Nan | Infinite => a,
        Finite { significand, exponent } => {
            let scale = 2 * KEPT_BITS as i32 + exponent.rem_euclid(2);
            let scaled = BigUint::from(significand) << scale;
            let root = scaled.sqrt();
            let inexact = &root * &root != scaled;
            Real::shortened(false, root, (exponent - scale) / 2, inexact)
        }
    }
}
