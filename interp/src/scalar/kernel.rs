//! A scalar operation, ready to run over any number of lanes.

use std::sync::Arc;

use referee_ir::float::{Format, Rounding};

use super::{FloatFn, FloatOp, FloatPredicate, Freedom, IntFn, IntOp, Lane, Latitude};
use crate::{Result, ScalarType, Word};

type Map = dyn Fn(&mut Latitude, [&[Word]; 3], &mut [Word]) -> Result<()> + Send + Sync;

#[derive(Clone)]
pub struct Kernel {
    map: Arc<Map>,
    pub(crate) inline: Option<Inline>,
}

/// A kernel that has an instruction of its own for one lane.
#[derive(Clone, Copy)]
pub(crate) enum Inline {
    Int(IntFn),
    F32(FloatOp),
    F64(FloatOp),
}

/// `if_true` or `if_false`. The one not chosen does not matter, even if it is poison.
#[inline(always)]
pub fn select(condition: Word, if_true: Word, if_false: Word) -> Word {
    match condition {
        Word { bits: 0, unknown: 0 } => if_false,
        Word { unknown: 0, .. } => if_true,
        _ if condition.is_poison() => condition,
        _ if if_true == if_false => if_true,
        _ => Word::taint([if_true, if_false]).unwrap_or(Word::UNDEFINED),
    }
}

pub(super) fn padded<const N: usize>(operands: [u128; N]) -> [u128; 3] {
    std::array::from_fn(|operand| operands.get(operand).copied().unwrap_or(0))
}

impl Kernel {
    /// Runs on every lane of `out`. Each operand that the kernel has holds as many lanes; the others are ignored.
    #[inline]
    pub fn apply(&self, latitude: &mut Latitude, operands: [&[Word]; 3], out: &mut [Word]) -> Result<()> {
        (self.map)(latitude, operands, out)
    }

    /// From a function of whole runs of lanes.
    pub fn new(map: impl Fn(&mut Latitude, [&[Word]; 3], &mut [Word]) -> Result<()> + Send + Sync + 'static) -> Kernel {
        Kernel { map: Arc::new(map), inline: None }
    }

    /// From a function of one lane, for types of one word.
    pub fn words<const N: usize>(
        lane: impl Fn(&mut Latitude, [Word; N]) -> Result<Word> + Send + Sync + 'static,
    ) -> Kernel {
        Kernel::new(move |latitude, operands, out| {
            let operands: [&[Word]; N] = std::array::from_fn(|operand| &operands[operand][..out.len()]);
            for (at, result) in out.iter_mut().enumerate() {
                *result = lane(latitude, std::array::from_fn(|operand| operands[operand][at]))?;
            }
            Ok(())
        })
    }

    /// From a function of one lane, for types of any width.
    pub fn lanes<const N: usize>(
        operands: [ScalarType; N],
        result: ScalarType,
        lane: impl Fn(&mut Latitude, [&[Word]; N], &mut [Word]) -> Result<()> + Send + Sync + 'static,
    ) -> Kernel {
        let (sizes, result_size) = (operands.map(ScalarType::words), result.words());
        Kernel::new(move |latitude, operands, out| {
            out.chunks_mut(result_size).enumerate().try_for_each(|(at, result)| {
                lane(
                    latitude,
                    std::array::from_fn(|operand| &operands[operand][at * sizes[operand]..][..sizes[operand]]),
                    result,
                )
            })
        })
    }

    /// From a function of defined numbers of up to 128 bits, where `None` is poison.
    /// An operand that is not defined passes that on to the result.
    pub fn strict<const N: usize>(
        operands: [ScalarType; N],
        result: ScalarType,
        lane: impl Fn(&mut Latitude, [u128; N]) -> Result<Option<u128>> + Send + Sync + 'static,
    ) -> Kernel {
        Kernel::lanes(operands, result, move |latitude, operands, out| {
            match Word::taint(operands.into_iter().flatten().copied()) {
                Some(taint) => out.fill(taint),
                None => match lane(latitude, operands.map(Word::join))? {
                    Some(bits) => Word::split(bits, out),
                    None => out.fill(Word::POISON),
                },
            }
            Ok(())
        })
    }

    pub fn int(function: IntFn) -> Kernel {
        if function.width.max(function.result_width()) > 64 {
            return Kernel::wide_int(function);
        }
        // Naming the operation in each arm gives it a loop of its own, with nothing left to decide per lane.
        macro_rules! specialised {
            ($($op:ident),*) => {
                match (function.op, function.op.arity()) {
                    $((IntOp::$op, _) => Kernel::words(move |_, [a, b]| IntFn { op: IntOp::$op, ..function }.on_words(a, b, Word::ZERO)),)*
                    (_, 1) => Kernel::words(move |_, [a]| function.on_any_words(a, Word::ZERO, Word::ZERO)),
                    (_, 2) => Kernel::words(move |_, [a, b]| function.on_any_words(a, b, Word::ZERO)),
                    _ => Kernel::words(move |_, [a, b, c]| function.on_any_words(a, b, c)),
                }
            };
        }
        let inline = (function.op.arity() < 3).then_some(Inline::Int(function));
        Kernel { inline, ..specialised!(Add, Sub, Mul, And, Or, Xor) }
    }

    fn wide_int(function: IntFn) -> Kernel {
        let (size, result_size) =
            (ScalarType::Int(function.width).words(), ScalarType::Int(function.result_width()).words());
        Kernel::new(move |_, operands, out| {
            out.chunks_mut(result_size).enumerate().try_for_each(|(at, result)| {
                let words = |operand: usize| {
                    if operand < function.op.arity() { &operands[operand][at * size..][..size] } else { &[] }
                };
                function
                    .on_lanes(std::array::from_fn(|operand| Lane::from_words(words(operand), function.width)))
                    .map(|lane| lane.write(result))
            })
        })
    }

    /// With `explore`, the kernel asks the [`Latitude`] for every choice, which is slower.
    pub fn float(function: FloatFn, explore: bool) -> Kernel {
        let FloatFn { op, format, freedom } = function;
        let is_plain = op.is_basic() && !explore && !freedom.intersects(Freedom::NO_NAN | Freedom::NO_INFINITY);
        match (format, op) {
            (Format::F32, FloatOp::Add) if is_plain => {
                Kernel::words(|_, [a, b]| Ok(FloatOp::Add.on_f32_words(a, b))).inlined(Inline::F32(op))
            }
            (Format::F32, FloatOp::Mul) if is_plain => {
                Kernel::words(|_, [a, b]| Ok(FloatOp::Mul.on_f32_words(a, b))).inlined(Inline::F32(op))
            }
            (Format::F32, _) if is_plain => {
                Kernel::words(move |_, [a, b]| Ok(op.on_f32_words(a, b))).inlined(Inline::F32(op))
            }
            (Format::F64, _) if is_plain => {
                Kernel::words(move |_, [a, b]| Ok(op.on_f64_words(a, b))).inlined(Inline::F64(op))
            }
            (Format::F16, _) if is_plain => Kernel::words(move |_, [a, b]| Ok(op.on_narrow_words(Format::F16, a, b))),
            _ if is_plain && format.width() < 32 => {
                Kernel::words(move |_, [a, b]| Ok(op.on_narrow_words(format, a, b)))
            }
            _ if op.arity() == 1 => Kernel::general_float::<1>(function, explore),
            _ if op.arity() == 2 => Kernel::general_float::<2>(function, explore),
            _ => Kernel::general_float::<3>(function, explore),
        }
    }

    fn inlined(self, inline: Inline) -> Kernel {
        Kernel { inline: Some(inline), ..self }
    }

    fn general_float<const N: usize>(function: FloatFn, explore: bool) -> Kernel {
        let FloatFn { op, format, freedom } = function;
        let ty = ScalarType::Float(format);
        Kernel::strict([ty; N], ty, move |latitude, given| {
            let operands = padded(given);
            latitude.has_met_two_zeros |= function.has_two_zeros(operands);
            let result = if explore {
                latitude.evaluate(function, operands)
            } else {
                op.evaluate(format, operands, Rounding::NearestEven)
            };
            Ok(result.filter(|&result| !given.into_iter().chain([result]).any(|bits| freedom.forbids(format, bits))))
        })
    }

    pub fn compare_floats(predicate: FloatPredicate, format: Format, freedom: Freedom) -> Kernel {
        Kernel::strict([ScalarType::Float(format); 2], ScalarType::Int(1), move |_, [a, b]| {
            Ok((!freedom.forbids(format, a) && !freedom.forbids(format, b))
                .then(|| predicate.holds(format, a, b).into()))
        })
    }

    /// Chooses lane by lane between values of `words` words.
    pub fn select(words: usize) -> Kernel {
        if words == 1 {
            return Kernel::words(|_, [condition, if_true, if_false]| Ok(select(condition, if_true, if_false)));
        }
        Kernel::new(move |_, [condition, if_true, if_false], out| {
            out.iter_mut()
                .enumerate()
                .for_each(|(at, word)| *word = select(condition[at / words], if_true[at], if_false[at]));
            Ok(())
        })
    }

    /// Gives its first operand.
    pub fn identity() -> Kernel {
        Kernel::words(|_, [word]| Ok(word))
    }
}

impl IntFn {
    /// [`Self::on_words`] compiled once, for callers that do not know the operation.
    #[inline(never)]
    pub(crate) fn on_any_words(self, a: Word, b: Word, c: Word) -> Result<Word> {
        self.on_words(a, b, c)
    }
}
