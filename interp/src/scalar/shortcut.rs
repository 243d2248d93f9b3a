//! The usual cases of conversions and simple float functions, which the host can do at once.
//!
//! A shortcut only saves time. Where it gives nothing, the kernel that it belongs to decides.

use referee_ir::float::Format;

use super::{Builder, FloatOp};
use crate::Word;

/// Every number is of one word.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Shortcut {
    /// To nearest.
    IntToFloat {
        width: u32,
        signed: bool,
        format: Format,
    },
    /// Towards zero.
    FloatToInt {
        format: Format,
        width: u32,
        signed: bool,
    },
    /// From the first format to the second, to nearest.
    FloatToFloat(Format, Format),
    Negate(Format),
    Absolute(Format),
    SquareRoot(Format),
    /// What the operation gives for two different numbers.
    Pick(FloatOp, Format),
}

/// Evaluates `$build` with `$name()` as `$format`, and a constant if that is a usual one.
macro_rules! by_format {
    ($name:ident = $format:expr, $build:expr) => {
        match $format {
            Format::F32 => {
                let $name = || Format::F32;
                $build
            }
            Format::F64 => {
                let $name = || Format::F64;
                $build
            }
            other => {
                let $name = move || other;
                $build
            }
        }
    };
}

#[inline(always)]
fn rounded(format: Format, value: f64) -> Option<u64> {
    value.is_finite().then(|| format.from_f64(value))?.map(|bits| bits as u64)
}

#[inline(always)]
fn int_to_float(bits: u64, width: u32, signed: bool, format: Format) -> Option<u64> {
    let number = if signed { Word::new(bits).signed(width) } else { i64::try_from(bits).ok()? };
    // A number that a double does not hold would be rounded twice.
    (number.unsigned_abs() >> f64::MANTISSA_DIGITS == 0).then(|| rounded(format, number as f64))?
}

impl Shortcut {
    pub fn of_float(op: FloatOp, format: Format) -> Option<Shortcut> {
        // The others may lack a sign, or spend the negative zero on NaN.
        matches!(format, Format::F16 | Format::BF16 | Format::F32 | Format::F64).then_some(match op {
            FloatOp::Neg => Shortcut::Negate(format),
            FloatOp::Abs => Shortcut::Absolute(format),
            FloatOp::Sqrt => Shortcut::SquareRoot(format),
            FloatOp::MaxNum => Shortcut::Pick(FloatOp::Maximum, format),
            FloatOp::MinNum => Shortcut::Pick(FloatOp::Minimum, format),
            _ => return None,
        })
    }

    pub fn is_unary(self) -> bool {
        !matches!(self, Shortcut::Pick(..))
    }

    pub fn build<B: Builder>(self, builder: B) -> B::Built {
        match self {
            Shortcut::IntToFloat { width, signed, format } => {
                by_format!(format = format, builder.around(move |a, _| int_to_float(a, width, signed, format())))
            }
            Shortcut::FloatToInt { format, width, signed } => {
                let (end, mask) = ((1u64 << (width - 1)) as f64, crate::word::mask(width));
                let start = if signed { -end } else { 0.0 };
                by_format!(
                    format = format,
                    builder.around(move |a: u64, _| {
                        let value = format().to_f64(a.into());
                        (start..end).contains(&value).then_some(value as i64 as u64 & mask)
                    })
                )
            }
            Shortcut::FloatToFloat(from, to) => by_format!(
                from = from,
                by_format!(to = to, builder.around(move |a: u64, _| rounded(to(), from().to_f64(a.into()))))
            ),
            Shortcut::Negate(format) => {
                let sign = format.sign_mask() as u64;
                builder.around(move |a, _| Some(a ^ sign))
            }
            Shortcut::Absolute(format) => {
                let magnitude = !format.sign_mask() as u64;
                builder.around(move |a, _| Some(a & magnitude))
            }
            Shortcut::SquareRoot(format) => by_format!(
                format = format,
                builder.around(move |a: u64, _| rounded(format(), format().to_f64(a.into()).sqrt()))
            ),
            Shortcut::Pick(op, format) => {
                let op = move || if op == FloatOp::Maximum { FloatOp::Maximum } else { FloatOp::Minimum };
                by_format!(format = format, builder.around(move |a, b| op().basic_bits(format(), a, b)))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use referee_ir::float::Rounding;

    use super::*;
    use crate::scalar::{Conversion, FloatFn, FloatToInt, Freedom, Kernel, Latitude};

    /// Near a power of two, where ranges end and roundings tie, or anything.
    fn any_bits(random: &mut fastrand::Rng, format: Option<Format>, width: u32) -> Word {
        let power = [1, -1][random.usize(..2)] * (1i128 << random.u32(..66)) * i128::from(random.u32(..20) > 0);
        let near = format.map_or(Some(power as u128), |format| format.from_f64(power as f64)).unwrap_or(0) as u64;
        let bits = if random.bool() { near.wrapping_add_signed(random.i64(-2..3)) } else { random.u64(..) };
        Word::new(bits).truncated(width)
    }

    fn assert_same(kernel: Kernel, format: Option<Format>, width: u32) {
        let Some((shortcut, general)) = kernel.shortcut.as_deref() else { return };
        let (random, latitude) = (&mut fastrand::Rng::with_seed(1), &mut Latitude::default());
        for _ in 0..2000 {
            let operands = [(); 3].map(|()| any_bits(random, format, width));
            let [quick, slow] = [&kernel, general].map(|it| it.on_words(latitude, operands).unwrap());
            assert_eq!(quick, slow, "{shortcut:?} on {operands:x?}");
        }
    }

    #[test]
    fn a_shortcut_gives_what_its_kernel_does() {
        let formats = || Format::all().filter(|format| format.width() <= 64);
        for format in formats() {
            let on_floats = |kernel| assert_same(kernel, Some(format), format.width());
            for (width, signed) in [1, 8, 31, 32, 54, 64].into_iter().flat_map(|width| [(width, false), (width, true)])
            {
                let conversion = |rounding| Conversion { format, width, signed, rounding };
                assert_same(conversion(Rounding::NearestEven).int_to_float(), None, width);
                on_floats(conversion(Rounding::TowardZero).float_to_int(FloatToInt::Poison));
            }
            formats().for_each(|to| on_floats(Kernel::float_to_float(format, to, None, Freedom::empty())));
            for op in [FloatOp::Neg, FloatOp::Abs, FloatOp::Sqrt, FloatOp::MaxNum, FloatOp::MinNum] {
                on_floats(Kernel::float(FloatFn { op, format, freedom: Freedom::empty() }, false));
            }
        }
        assert!(Kernel::float_to_float(Format::F32, Format::F16, None, Freedom::empty()).shortcut.is_some());
    }
}
