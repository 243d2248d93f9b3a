//! Transcendental functions. They are computed in f64 by `libm`, which gives the same bits on every host.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MathFn {
    Acos,
    Acosh,
    Asin,
    Asinh,
    Atan,
    Atan2,
    Atanh,
    Cbrt,
    Cos,
    Cosh,
    Erf,
    Erfc,
    Exp,
    Exp10,
    Exp2,
    Expm1,
    Hypot,
    Log,
    Log10,
    Log1p,
    Log2,
    Pow,
    Rsqrt,
    Sin,
    Sinh,
    Tan,
    Tanh,
}

impl MathFn {
    pub fn arity(self) -> usize {
        if matches!(self, MathFn::Atan2 | MathFn::Hypot | MathFn::Pow) { 2 } else { 1 }
    }

    /// `y` is ignored by the functions of one argument.
    pub fn evaluate(self, x: f64, y: f64) -> f64 {
        match self {
            MathFn::Acos => libm::acos(x),
            // libm takes a large negative argument for its magnitude.
            MathFn::Acosh if x < 1.0 => f64::NAN,
            MathFn::Acosh => libm::acosh(x),
            MathFn::Asin => libm::asin(x),
            MathFn::Asinh => libm::asinh(x),
            MathFn::Atan => libm::atan(x),
            MathFn::Atan2 => libm::atan2(x, y),
            MathFn::Atanh => libm::atanh(x),
            MathFn::Cbrt => libm::cbrt(x),
            MathFn::Cos => libm::cos(x),
            MathFn::Cosh => libm::cosh(x),
            MathFn::Erf => libm::erf(x),
            MathFn::Erfc => libm::erfc(x),
            MathFn::Exp => libm::exp(x),
            MathFn::Exp10 => libm::exp10(x),
            MathFn::Exp2 => libm::exp2(x),
            MathFn::Expm1 => libm::expm1(x),
            MathFn::Hypot => libm::hypot(x, y),
            MathFn::Log => libm::log(x),
            MathFn::Log10 => libm::log10(x),
            MathFn::Log1p => libm::log1p(x),
            MathFn::Log2 => libm::log2(x),
            MathFn::Pow => libm::pow(x, y),
            MathFn::Rsqrt => 1.0 / x.sqrt(),
            MathFn::Sin => libm::sin(x),
            MathFn::Sinh => libm::sinh(x),
            MathFn::Tan => libm::tan(x),
            MathFn::Tanh => libm::tanh(x),
        }
    }
}
