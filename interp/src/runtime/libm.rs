//! The functions of libm, which are the operations of the same meaning.

use referee_ir::float::Rounding;

use crate::scalar::{FloatOp, MathFn};

pub(super) fn function(name: &str) -> Option<FloatOp> {
    for_doubles(name).or_else(|| for_doubles(name.strip_suffix('f')?))
}

fn for_doubles(name: &str) -> Option<FloatOp> {
    Some(match name {
        "fabs" => FloatOp::Abs,
        "copysign" => FloatOp::CopySign,
        "fma" => FloatOp::Fma,
        "fmod" => FloatOp::Rem,
        "fmax" => FloatOp::MaxNum,
        "fmin" => FloatOp::MinNum,
        "sqrt" => FloatOp::Sqrt,
        "ceil" => FloatOp::Round(Rounding::Up),
        "floor" => FloatOp::Round(Rounding::Down),
        "trunc" => FloatOp::Round(Rounding::TowardZero),
        "round" => FloatOp::Round(Rounding::NearestAway),
        "roundeven" | "rint" | "nearbyint" => FloatOp::Round(Rounding::NearestEven),
        _ => FloatOp::Math(match name {
            "acos" => MathFn::Acos,
            "acosh" => MathFn::Acosh,
            "asin" => MathFn::Asin,
            "asinh" => MathFn::Asinh,
            "atan" => MathFn::Atan,
            "atan2" => MathFn::Atan2,
            "atanh" => MathFn::Atanh,
            "cbrt" => MathFn::Cbrt,
            "cos" => MathFn::Cos,
            "cosh" => MathFn::Cosh,
            "erf" => MathFn::Erf,
            "erfc" => MathFn::Erfc,
            "exp" => MathFn::Exp,
            "exp10" => MathFn::Exp10,
            "exp2" => MathFn::Exp2,
            "expm1" => MathFn::Expm1,
            "hypot" => MathFn::Hypot,
            "log" => MathFn::Log,
            "log10" => MathFn::Log10,
            "log1p" => MathFn::Log1p,
            "log2" => MathFn::Log2,
            "pow" => MathFn::Pow,
            "rsqrt" => MathFn::Rsqrt,
            "sin" => MathFn::Sin,
            "sinh" => MathFn::Sinh,
            "tan" => MathFn::Tan,
            "tanh" => MathFn::Tanh,
            _ => return None,
        }),
    })
}
