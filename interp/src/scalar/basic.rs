//! The commonest operations on one-word scalars, compiled once for each usual operation and width.

use referee_ir::float::{Format, Rounding};

use super::{FloatOp, FloatPredicate, IntFlags, IntFn, IntOp, IntPredicate};
use crate::{Result, Word};

/// An operation on two operands, or on the first of them.
#[derive(Clone, Copy)]
pub(crate) enum Basic {
    Int(IntFn),
    /// An operation that [`FloatOp::is_basic`], in a format that a double serves.
    Float(FloatOp, Format),
    CompareFloats(FloatPredicate, Format),
}

/// The result for defined operands. `None` leaves the answer to [`Basic::on_words`].
pub(crate) trait Quick: Fn(u64, u64) -> Option<u64> + Copy + Send + Sync + 'static {}
impl<F: Fn(u64, u64) -> Option<u64> + Copy + Send + Sync + 'static> Quick for F {}

/// Builds code around a [`Quick`] function, whose type differs with the operation.
pub(crate) trait Builder {
    type Built;
    fn around(self, quick: impl Quick) -> Self::Built;
}

#[inline(always)]
fn integer(op: IntOp, width: u32, flags: IntFlags, a: u64, b: u64) -> Option<u64> {
    IntFn { op, width, flags }.on_numbers::<i128>(a.into(), b.into(), 0).ok()?.map(|bits| bits as u64)
}

/// `plain` on operands of at most `bits` bits, which are too small to wrap. Addresses are computed from such.
fn on_small(bits: u32, plain: impl Quick) -> impl Quick {
    let large = !0 << bits;
    move |a, b| if (a | b) & large == 0u64 { plain(a, b) } else { None }
}

impl Basic {
    #[inline(never)]
    pub fn on_words(self, a: Word, b: Word) -> Result<Word> {
        match self {
            Basic::Int(function) if function.op.arity() == 1 => function.on_words(a, Word::ZERO, Word::ZERO),
            Basic::Int(function) => function.on_words(a, b, Word::ZERO),
            _ if a.unknown | b.unknown != 0 => Ok(Word::taint([a, b]).unwrap_or(a)),
            Basic::Float(op, format) => {
                let result = op.evaluate(format, [a.bits.into(), b.bits.into(), 0], Rounding::NearestEven);
                Ok(result.map_or(Word::POISON, |bits| Word::new(bits as u64)))
            }
            Basic::CompareFloats(predicate, format) => {
                Ok(Word::new(predicate.holds(format, a.bits.into(), b.bits.into()).into()))
            }
        }
    }

    /// Naming the operation, the flags and the width in an arm leaves its closure nothing to decide.
    pub fn build<B: Builder>(self, builder: B) -> B::Built {
        match self {
            Basic::Int(function) => build_int(function, builder),
            Basic::Float(op, format) => build_float(op, format, builder),
            Basic::CompareFloats(predicate, format) => {
                let holds = move |format, a: u64, b: u64| Some(u64::from(predicate.holds(format, a.into(), b.into())));
                match format {
                    Format::F32 => builder.around(move |a, b| holds(Format::F32, a, b)),
                    Format::F64 => builder.around(move |a, b| holds(Format::F64, a, b)),
                    _ => builder.around(move |a, b| holds(format, a, b)),
                }
            }
        }
    }
}

fn build_int<B: Builder>(IntFn { op, width, flags }: IntFn, builder: B) -> B::Built {
    use IntOp::*;
    use IntPredicate::*;
    const PLAIN: IntFlags = IntFlags::empty();
    const NSW: IntFlags = IntFlags::NO_SIGNED_WRAP;
    const NO_WRAP: IntFlags = NSW.union(IntFlags::NO_UNSIGNED_WRAP);
    macro_rules! at_width {
        ($op:expr, $width:expr, $flags:expr) => {
            builder.around(move |a, b| integer($op, $width, $flags, a, b))
        };
    }
    macro_rules! by_width {
        ($op:expr, $flags:expr) => {
            match width {
                32 => at_width!($op, 32, $flags),
                64 => at_width!($op, 64, $flags),
                _ => at_width!($op, width, $flags),
            }
        };
    }
    macro_rules! arms {
        (any_width: $($any:expr),*; plain: $($plain:expr),*; flagged: $($flagged:expr),*) => {
            match (op, flags) {
                $(_ if (op, flags) == ($any, PLAIN) => at_width!($any, 64, PLAIN),)*
                $(_ if (op, flags) == ($plain, PLAIN) => by_width!($plain, PLAIN),)*
                $(_ if (op, flags) == ($flagged, NSW) => by_width!($flagged, NSW),)*
                (Add, NO_WRAP) => builder.around(on_small(width.saturating_sub(2), |a, b| integer(Add, 64, PLAIN, a, b))),
                (Mul, NO_WRAP) => builder.around(on_small((width - 1) / 2, |a, b| integer(Mul, 64, PLAIN, a, b))),
                (Resize { signed, to }, PLAIN) if to <= width || !signed => {
                    at_width!(Resize { signed: false, to }, 64, PLAIN)
                }
                (Resize { to, .. }, PLAIN) => at_width!(Resize { signed: true, to }, width, PLAIN),
                _ => at_width!(op, width, flags),
            }
        };
    }
    arms!(
        any_width: And, Or, Xor, DivU, RemU, MinU, MaxU,
            Compare(Eq), Compare(Ne), Compare(Ult), Compare(Ule), Compare(Ugt), Compare(Uge);
        plain: Add, Sub, Mul, Shl, ShrS, ShrU, DivS, RemS, MinS, MaxS,
            Compare(Slt), Compare(Sle), Compare(Sgt), Compare(Sge);
        flagged: Add, Sub, Mul
    )
}

fn build_float<B: Builder>(op: FloatOp, format: Format, builder: B) -> B::Built {
    macro_rules! by_op {
        ($format:expr) => {
            match op {
                FloatOp::Add => builder.around(|a, b| FloatOp::Add.basic_bits($format, a, b)),
                FloatOp::Sub => builder.around(|a, b| FloatOp::Sub.basic_bits($format, a, b)),
                FloatOp::Mul => builder.around(|a, b| FloatOp::Mul.basic_bits($format, a, b)),
                FloatOp::Div => builder.around(|a, b| FloatOp::Div.basic_bits($format, a, b)),
                FloatOp::Maximum => builder.around(|a, b| FloatOp::Maximum.basic_bits($format, a, b)),
                _ => builder.around(|a, b| FloatOp::Minimum.basic_bits($format, a, b)),
            }
        };
    }
    match format {
        Format::F32 => by_op!(Format::F32),
        Format::F64 => by_op!(Format::F64),
        Format::F16 => by_op!(Format::F16),
        _ => builder.around(move |a, b| op.basic_bits(format, a, b)),
    }
}
