//! Float operations in every format, correctly rounded.

use std::cmp::Ordering;
use std::ops::{Add, Div, Mul, Sub};

use referee_ir::float::{Format, Magnitude, Real, Rounding, round_off};

use super::{MathFn, exact};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatOp {
    Add,
    Sub,
    Mul,
    Div,
    /// C's `fmod`.
    Rem,
    Fma,
    /// A multiplication and an addition that may or may not be fused.
    MulAdd,
    Sqrt,
    Neg,
    Abs,
    CopySign,
    /// NaN if either operand is; -0 is below +0.
    Maximum,
    Minimum,
    /// The other operand if one is NaN; either of two zeros.
    MaxNum,
    MinNum,
    /// To a whole number.
    Round(Rounding),
    /// A function whose accuracy is not specified.
    Math(MathFn),
}

bitflags::bitflags! {
    /// What an operation leaves open: its fastmath flags, or what its place in a reduction implies.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Freedom: u16 {
        const NO_NAN = 1;
        const NO_INFINITY = 2;
        const NO_SIGNED_ZERO = 4;
        const RECIPROCAL = 8;
        const CONTRACT = 16;
        const APPROXIMATE = 32;
        const REORDER = 64;
        /// A transcendental function may be replaced by an approximation.
        const ESTIMATE = 128;
        /// Terms may be cancelled as real numbers would, whatever infinity or NaN they hold.
        const CANCEL = 256;
    }
}

/// The outcomes for which a comparison holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FloatPredicate {
    pub less: bool,
    pub equal: bool,
    pub greater: bool,
    pub unordered: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FloatFn {
    pub op: FloatOp,
    pub format: Format,
    pub freedom: Freedom,
}

impl Freedom {
    /// Those under which a result that is not poison may be one of several.
    pub const CHOICES: Freedom = Freedom::all().difference(Freedom::NO_NAN).difference(Freedom::NO_INFINITY);
    /// Those under which an inexact result need not be the nearest.
    pub(super) const INEXACT: Freedom =
        Freedom::CONTRACT.union(Freedom::REORDER).union(Freedom::RECIPROCAL).union(Freedom::APPROXIMATE);

    const KEYWORDS: [(&str, Freedom); 7] = [
        ("nnan", Freedom::NO_NAN),
        ("ninf", Freedom::NO_INFINITY),
        ("nsz", Freedom::NO_SIGNED_ZERO),
        ("arcp", Freedom::RECIPROCAL),
        ("contract", Freedom::CONTRACT),
        ("afn", Freedom::APPROXIMATE.union(Freedom::ESTIMATE)),
        ("reassoc", Freedom::REORDER.union(Freedom::CANCEL)),
    ];

    pub fn from_keyword(keyword: &str) -> Freedom {
        let named = Freedom::KEYWORDS.into_iter().filter(|&(name, _)| keyword == name || keyword == "fast");
        named.map(|(_, freedom)| freedom).collect()
    }

    /// What the fastmath flags of `op` say.
    pub fn flagged(op: &referee_ir::Operation) -> Freedom {
        op.keywords("fastmath").chain(op.keywords("fastmathFlags")).map(Freedom::from_keyword).collect()
    }

    pub fn keywords(self) -> impl Iterator<Item = &'static str> {
        Freedom::KEYWORDS.into_iter().filter(move |&(_, freedom)| self.intersects(freedom)).map(|(name, _)| name)
    }

    /// Whether this value is one that the flags promised away, which makes the result poison.
    #[inline]
    pub fn forbids(self, format: Format, bits: u128) -> bool {
        self.intersects(Freedom::NO_NAN | Freedom::NO_INFINITY)
            && match format.unpack(bits).magnitude {
                Magnitude::Nan => self.contains(Freedom::NO_NAN),
                Magnitude::Infinite => self.contains(Freedom::NO_INFINITY),
                Magnitude::Finite { .. } => false,
            }
    }
}

impl FloatPredicate {
    /// In the order in which `arith` and `llvm` number them.
    pub const NAMES: [&str; 16] = [
        "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule", "une", "uno",
        "true",
    ];

    pub fn named(name: &str) -> Option<FloatPredicate> {
        let (less, equal, greater) = match name.get(1..)? {
            _ if matches!(name, "false" | "uno") => (false, false, false),
            _ if matches!(name, "true" | "ord") => (true, true, true),
            "eq" => (false, true, false),
            "gt" => (false, false, true),
            "ge" => (false, true, true),
            "lt" => (true, false, false),
            "le" => (true, true, false),
            "ne" => (true, false, true),
            _ => return None,
        };
        Some(FloatPredicate { less, equal, greater, unordered: name.starts_with(['u', 't']) })
    }

    #[inline(always)]
    pub fn holds(self, format: Format, a: u128, b: u128) -> bool {
        match compare(format, a, b) {
            Some(Ordering::Less) => self.less,
            Some(Ordering::Equal) => self.equal,
            Some(Ordering::Greater) => self.greater,
            None => self.unordered,
        }
    }
}

#[inline(always)]
fn compare(format: Format, a: u128, b: u128) -> Option<Ordering> {
    match format {
        Format::F32 | Format::F64 => format.to_f64(a).partial_cmp(&format.to_f64(b)),
        _ => compare_unpacked(format, a, b),
    }
}

fn compare_unpacked(format: Format, a: u128, b: u128) -> Option<Ordering> {
    match [a, b].map(|bits| format.unpack(bits)) {
        [x, y] if x.is_nan() || y.is_nan() => None,
        [x, y] if x.is_zero() && y.is_zero() => Some(Ordering::Equal),
        _ => Some(format.ordinal(a).cmp(&format.ordinal(b))),
    }
}

impl FloatOp {
    pub fn arity(self) -> usize {
        match self {
            FloatOp::Sqrt | FloatOp::Neg | FloatOp::Abs | FloatOp::Round(_) => 1,
            FloatOp::Fma | FloatOp::MulAdd => 3,
            FloatOp::Math(function) => function.arity(),
            _ => 2,
        }
    }

    /// Whether it is one of the four rules of arithmetic, or picks the greater or the lesser.
    pub(super) fn is_basic(self) -> bool {
        use FloatOp::*;
        matches!(self, Add | Sub | Mul | Div | Maximum | Minimum)
    }

    #[inline(always)]
    fn basic<F: Add<Output = F> + Sub<Output = F> + Mul<Output = F> + Div<Output = F>>(self, a: F, b: F) -> F {
        match self {
            FloatOp::Add => a + b,
            FloatOp::Sub => a - b,
            FloatOp::Mul => a * b,
            _ => a / b,
        }
    }

    /// A basic operation in a format that a double serves. `None` for a NaN, whose bits vary by host, or two zeros to pick from.
    #[inline(always)]
    pub(super) fn basic_bits(self, format: Format, a: u64, b: u64) -> Option<u64> {
        if matches!(self, FloatOp::Maximum | FloatOp::Minimum) {
            let (x, y) = (format.to_f64(a.into()), format.to_f64(b.into()));
            let picks_first = (x > y) == (self == FloatOp::Maximum);
            return (!x.is_nan() && !y.is_nan() && (x != y || a == b)).then_some(if picks_first { a } else { b });
        }
        if format == Format::F32 {
            let result = self.basic(f32::from_bits(a as u32), f32::from_bits(b as u32));
            return (!result.is_nan()).then(|| result.to_bits().into());
        }
        let result = self.basic(format.to_f64(a.into()), format.to_f64(b.into()));
        if result.is_nan() { None } else { format.from_f64(result).map(|bits| bits as u64) }
    }

    /// The result for defined operands. `None` for a NaN in a format that has none.
    #[inline]
    pub fn evaluate(self, format: Format, [a, b, c]: [u128; 3], rounding: Rounding) -> Option<u128> {
        use FloatOp::*;
        let is_nan = |bits| compare(format, bits, bits).is_none();
        let negated = |bits| {
            if format.nan() == Some(format.sign_mask()) && bits & !format.sign_mask() == 0 {
                bits
            } else {
                bits ^ format.sign_mask()
            }
        };
        let with_sign = |bits, sign| if (bits ^ sign) & format.sign_mask() == 0 { bits } else { negated(bits) };
        // Twice the precision and two bits make a second rounding harmless, so f64 serves every narrower format.
        let in_f64 = format.width() <= 64 && rounding == Rounding::NearestEven;
        let (real, double) = (|bits| format.unpack(bits), |bits| format.to_f64(bits));
        let result = match self {
            Neg => return Some(negated(a)),
            Abs => return Some(with_sign(a, 0)),
            CopySign => return Some(with_sign(a, b)),
            Maximum | Minimum if is_nan(a) || is_nan(b) => return format.nan(),
            MaxNum | MinNum if is_nan(a) || is_nan(b) => return Some(if is_nan(a) { b } else { a }),
            Maximum | MaxNum => return Some(std::cmp::max_by_key(a, b, |&bits| format.ordinal(bits))),
            Minimum | MinNum => return Some(std::cmp::min_by_key(a, b, |&bits| format.ordinal(bits))),
            Add | Sub | Mul | Div if in_f64 => return from_double(format, self.basic(double(a), double(b))),
            Rem if in_f64 => return from_double(format, libm::fmod(double(a), double(b))),
            Sqrt if in_f64 => return from_double(format, double(a).sqrt()),
            Fma | MulAdd if in_f64 && format == Format::F64 => {
                return from_double(format, libm::fma(double(a), double(b), double(c)));
            }
            Fma | MulAdd if in_f64 => return from_double(format, add_to_odd(double(a) * double(b), double(c))),
            Math(function) => return from_double(format, function.evaluate(double(a), double(b))),
            Add => exact::add(real(a), real(b), rounding),
            Sub => exact::add(real(a), Real { negative: !real(b).negative, ..real(b) }, rounding),
            Mul => exact::multiply(real(a), real(b)),
            Div => exact::divide(real(a), real(b)),
            Rem => exact::remainder(real(a), real(b)),
            Sqrt => exact::square_root(real(a)),
            Fma | MulAdd => exact::multiply_add(real(a), real(b), real(c), rounding),
            Round(direction) => whole(real(a), direction),
        };
        format.round(result, rounding)
    }
}

#[inline]
pub(super) fn from_double(format: Format, value: f64) -> Option<u128> {
    if value.is_nan() { format.nan() } else { format.from_f64(value) }
}

/// `a + b` with an inexact result made odd, which a later rounding to fewer bits treats as the exact sum.
fn add_to_odd(a: f64, b: f64) -> f64 {
    let sum = a + b;
    let b_part = sum - a;
    let error = (a - (sum - b_part)) + (b - b_part);
    match error.partial_cmp(&0.0) {
        Some(Ordering::Greater) if sum.to_bits() & 1 == 0 => sum.next_up(),
        Some(Ordering::Less) if sum.to_bits() & 1 == 0 => sum.next_down(),
        _ => sum,
    }
}

/// Rounded to a whole number.
pub(super) fn whole(real: Real, rounding: Rounding) -> Real {
    match real.magnitude {
        Magnitude::Finite { significand, exponent: exponent @ ..0 } => {
            Real::finite(real.negative, round_off(significand, exponent.unsigned_abs(), real.negative, rounding), 0)
        }
        _ => real,
    }
}
