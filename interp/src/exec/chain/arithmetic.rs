//! The links that compute.

use referee_ir::affine::AffineOperator;

use super::{Constant, InFrame, Latest, Link, Source, Then, defined, with_source};
use crate::Word;
use crate::dialects::affine::eval::affine_step;
use crate::exec::{Operands, Scalar};
use crate::scalar::{Basic, Builder, IntFn, IntOp, Quick};

impl Builder for (Link, Operands) {
    type Built = Then;

    fn around(self, quick: impl Quick) -> Then {
        let (link, Operands { a, b, out, constant_b }) = self;
        match constant_b {
            Some(bits) => with_source!(link, a = a, link.binary(a, Constant(bits), out, quick)),
            None if link.latest == Some(b) => link.binary(InFrame(a), Latest, out, quick),
            None => with_source!(link, a = a, link.binary(a, InFrame(b), out, quick)),
        }
    }
}

impl Link {
    fn binary(self, a: impl Source, b: impl Source, out: u32, quick: impl Quick) -> Then {
        self.giving(out, move |words, _, latest| quick(a.get(words, latest)?, b.get(words, latest)?))
    }

    pub(super) fn basic(self, operands: Operands, basic: Basic) -> Then {
        // The host takes many times as long to divide as to shift.
        match (basic, operands.constant_b.filter(|divisor| divisor.is_power_of_two())) {
            (Basic::Int(IntFn { op: IntOp::DivU, flags, .. }), Some(_)) if flags.is_empty() => {
                (self, operands).around(|a, b: u64| Some(a >> b.trailing_zeros()))
            }
            (Basic::Int(IntFn { op: IntOp::RemU, .. }), Some(_)) => (self, operands).around(|a, b| Some(a & (b - 1))),
            _ => basic.build((self, operands)),
        }
    }

    pub(super) fn affine(self, operands: Operands, width: u32, operator: AffineOperator) -> Then {
        let step = |operator, width, a, b| affine_step(operator, a as i64, b as i64, width).ok().map(|it| it as u64);
        let builder = (self, operands);
        match (operator, width) {
            (AffineOperator::Add, 64) => builder.around(move |a: u64, b: u64| step(AffineOperator::Add, 64, a, b)),
            (AffineOperator::Mul, 64) => builder.around(move |a, b| step(AffineOperator::Mul, 64, a, b)),
            _ => builder.around(move |a, b| step(operator, width, a, b)),
        }
    }

    pub(super) fn select(self, condition: u32, Operands { a, b, out, .. }: Operands) -> Then {
        with_source!(self, condition = condition, {
            self.giving(out, move |words, _, latest| {
                defined(words, if condition.get(words, latest)? != 0 { a } else { b })
            })
        })
    }

    pub(super) fn scalar(self, scalar: &Scalar) -> Then {
        let Scalar { kernel, operands, out } = scalar.clone();
        if let Some((shortcut, _)) = kernel.shortcut.as_deref() {
            let constant_b = shortcut.is_unary().then_some(0);
            return shortcut.build((self, Operands { a: operands[0], b: operands[1], out, constant_b }));
        }
        self.giving(out, move |words, machine, _| {
            // An exploring kernel draws choices, which a second try would draw anew.
            if machine.latitude.is_exploring() {
                return None;
            }
            // Copied whole, a word that was just written by halves would make the processor wait.
            let operands = operands.each_ref().map(|&at| std::slice::from_ref(&words[at as usize]));
            let mut result = Word::ZERO;
            kernel.apply(&mut machine.latitude, operands, std::slice::from_mut(&mut result)).ok()?;
            result.is_defined().then_some(result.bits)
        })
    }
}
