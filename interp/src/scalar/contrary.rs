//! The other result that a float operation allows, where it is certain that there is one.
//!
//! [`super::Latitude`] errs on the wide side, which suits a source. These choices are held against a target.

use referee_ir::float::Rounding;

use super::{FloatFn, FloatOp, Freedom, Kernel};
use crate::ScalarType;

impl FloatFn {
    /// Whether it is free to give either operand, and they differ.
    #[inline]
    pub(super) fn has_two_zeros(self, [a, b, _]: [u128; 3]) -> bool {
        matches!(self.op, FloatOp::MaxNum | FloatOp::MinNum)
            && a != b
            && [a, b].into_iter().all(|bits| self.format.unpack(bits).is_zero())
    }

    fn contrary(self, operands: [u128; 3]) -> Option<u128> {
        let FloatFn { op, format, freedom } = self;
        let usual = op.evaluate(format, operands, Rounding::NearestEven)?;
        if format.unpack(usual).is_zero() {
            let has_any_sign = self.has_two_zeros(operands) || freedom.contains(Freedom::NO_SIGNED_ZERO);
            return if has_any_sign {
                FloatOp::Neg.evaluate(format, [usual; 3], Rounding::NearestEven)
            } else {
                Some(usual)
            };
        }
        let directions = [Rounding::Up, Rounding::Down].into_iter().filter(|_| freedom.intersects(Freedom::INEXACT));
        directions.filter_map(|it| op.evaluate(format, operands, it)).find(|&bits| bits != usual).or(Some(usual))
    }
}

impl Kernel {
    /// Gives the other zero, or rounds the other way, wherever `function` may.
    pub fn contrary(function: FloatFn) -> Kernel {
        fn of_arity<const N: usize>(function: FloatFn) -> Kernel {
            let ty = ScalarType::Float(function.format);
            Kernel::strict([ty; N], ty, move |_, given| Ok(function.contrary(super::kernel::padded(given))))
        }
        [of_arity::<1>, of_arity::<2>, of_arity::<3>][function.op.arity() - 1](function)
    }
}
