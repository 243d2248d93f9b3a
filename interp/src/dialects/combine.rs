//! The operations that reductions and atomics fold with.

use referee_ir::dialects::versions::AtomicKind;
use referee_ir::float::Format;

use crate::decode::Decoder;
use crate::scalar::{FloatOp, Freedom, IntFn, IntOp, Kernel, Lane, Number};
use crate::{Fault, Result, ScalarType, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combiner {
    Int(IntOp),
    Float(FloatOp),
    /// Keeps the newer value.
    Assign,
}

impl Combiner {
    /// The kind that `memref.atomic_rmw` and `affine.parallel` write as `number`.
    pub fn from_atomic_kind(d: &Decoder, number: i64) -> Result<Combiner> {
        let unknown = || {
            Fault::unsupported(format_args!(
                "atomic kind {number}, whose meaning depends on the MLIR release: name the tool with `--opt`"
            ))
        };
        Ok(match AtomicKind::from_number(number, d.program.module.release).ok_or_else(unknown)? {
            AtomicKind::AddF => Combiner::Float(FloatOp::Add),
            AtomicKind::MulF => Combiner::Float(FloatOp::Mul),
            AtomicKind::MaximumF => Combiner::Float(FloatOp::Maximum),
            AtomicKind::MinimumF => Combiner::Float(FloatOp::Minimum),
            AtomicKind::MaxNumF => Combiner::Float(FloatOp::MaxNum),
            AtomicKind::MinNumF => Combiner::Float(FloatOp::MinNum),
            AtomicKind::AddI => Combiner::Int(IntOp::Add),
            AtomicKind::MulI => Combiner::Int(IntOp::Mul),
            AtomicKind::AndI => Combiner::Int(IntOp::And),
            AtomicKind::OrI => Combiner::Int(IntOp::Or),
            AtomicKind::XorI => Combiner::Int(IntOp::Xor),
            AtomicKind::MaxS => Combiner::Int(IntOp::MaxS),
            AtomicKind::MaxU => Combiner::Int(IntOp::MaxU),
            AtomicKind::MinS => Combiner::Int(IntOp::MinS),
            AtomicKind::MinU => Combiner::Int(IntOp::MinU),
            AtomicKind::Assign => Combiner::Assign,
        })
    }

    /// The kind that `vector` and `gpu` both call `name`.
    pub fn from_name(name: &str, scalar: ScalarType) -> Option<Combiner> {
        let is_float = matches!(scalar, ScalarType::Float(_));
        Some(match name {
            "add" if is_float => Combiner::Float(FloatOp::Add),
            "mul" if is_float => Combiner::Float(FloatOp::Mul),
            "add" => Combiner::Int(IntOp::Add),
            "mul" => Combiner::Int(IntOp::Mul),
            "and" => Combiner::Int(IntOp::And),
            "or" => Combiner::Int(IntOp::Or),
            "xor" => Combiner::Int(IntOp::Xor),
            "minui" => Combiner::Int(IntOp::MinU),
            "minsi" => Combiner::Int(IntOp::MinS),
            "maxui" => Combiner::Int(IntOp::MaxU),
            "maxsi" => Combiner::Int(IntOp::MaxS),
            "minnumf" => Combiner::Float(FloatOp::MinNum),
            "maxnumf" => Combiner::Float(FloatOp::MaxNum),
            "minimumf" => Combiner::Float(FloatOp::Minimum),
            "maximumf" => Combiner::Float(FloatOp::Maximum),
            _ => return None,
        })
    }

    fn mismatch(self, scalar: ScalarType) -> Fault {
        Fault::malformed(format_args!("{self:?} cannot combine values of {scalar:?}"))
    }

    /// A kernel of the accumulator and the new value.
    pub fn kernel(self, d: &Decoder, scalar: ScalarType, freedom: Freedom) -> Result<Kernel> {
        match (self, scalar) {
            (Combiner::Assign, _) => Ok(Kernel::words(|_, [_, new]| Ok(new))),
            (Combiner::Int(op), ScalarType::Int(_) | ScalarType::Index) => {
                Ok(Kernel::int(IntFn::new(op, scalar.width())))
            }
            (Combiner::Float(op), ScalarType::Float(format)) => d.float_kernel(op, format, freedom),
            _ => Err(self.mismatch(scalar)),
        }
    }

    /// The result of combining no values.
    pub fn identity(self, scalar: ScalarType) -> Result<Vec<Word>> {
        let (mut words, width) = (vec![Word::ZERO; scalar.words()], scalar.width());
        match (self, scalar) {
            (Combiner::Int(op), ScalarType::Int(_) | ScalarType::Index) => Lane::defined(match op {
                IntOp::Mul => 1.into(),
                IntOp::And | IntOp::MinU => Number::ones(width),
                IntOp::MinS => num_bigint::BigInt::ones(width) >> 1u32,
                IntOp::MaxS => num_bigint::BigInt::from(1) << (width - 1),
                _ => 0.into(),
            })
            .write(&mut words),
            (Combiner::Float(op), ScalarType::Float(format)) => {
                Word::split(float_identity(op, format).ok_or_else(|| self.mismatch(scalar))?, &mut words)
            }
            _ => return Err(self.mismatch(scalar)),
        }
        Ok(words)
    }
}

fn float_identity(op: FloatOp, format: Format) -> Option<u128> {
    let extreme = |negative| {
        Some(format.infinity(negative))
            .filter(|&bits| format.unpack(bits).is_infinite())
            .unwrap_or(format.largest(negative))
    };
    match op {
        FloatOp::Mul => format.from_f64(1.0),
        FloatOp::Maximum => Some(extreme(true)),
        FloatOp::Minimum => Some(extreme(false)),
        FloatOp::MaxNum | FloatOp::MinNum => format.nan().or(Some(extreme(op == FloatOp::MaxNum))),
        _ => Some(0),
    }
}
