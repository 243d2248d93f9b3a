//! The links that compute.

use referee_ir::affine::AffineOperator;

use super::{Constant, InFrame, Latest, Link, Source, Then, defined, with_source};
use crate::Word;
use crate::dialects::affine::eval::affine_step;
use crate::exec::{Operands, Scalar};
use crate::scalar::{Basic, Builder, Quick};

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
        basic.build((self, operands))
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
        self.giving(out, move |words, machine, _| {
            // An exploring kernel draws choices, which a second try would draw anew.
            if machine.latitude.is_exploring() {
                return None;
            }
            let result: Word = kernel.on_words(&mut machine.latitude, operands.map(|at| words[at as usize])).ok()?;
            result.is_defined().then_some(result.bits)
        })
    }
}
