//! A scalar operation, ready to run over any number of lanes.

use std::sync::Arc;

use referee_ir::float::{Format, Rounding};

use super::{Basic, Builder, FloatFn, FloatPredicate, Freedom, IntFn, Lane, Latitude, Quick, Shortcut};
use crate::{Result, ScalarType, Word};

type Map = dyn Fn(&mut Latitude, [&[Word]; 3], &mut [Word]) -> Result<()> + Send + Sync;

#[derive(Clone)]
pub struct Kernel {
    map: Arc<Map>,
    pub(crate) basic: Option<Basic>,
    /// With the kernel that it falls back on.
    pub(crate) shortcut: Option<Arc<(Shortcut, Kernel)>>,
    /// The words in a lane of each operand and of the result, where that is known.
    lane_words: Option<([usize; 3], usize)>,
}

impl Builder for Basic {
    type Built = Kernel;

    fn around(self, quick: impl Quick) -> Kernel {
        let lane = move |a: Word, b: Word| match (a.unknown | b.unknown == 0).then(|| quick(a.bits, b.bits)) {
            Some(Some(bits)) => Ok(Word::new(bits)),
            _ => self.on_words(a, b),
        };
        let is_unary = matches!(self, Basic::Int(function) if function.op.arity() == 1);
        let kernel = Kernel::new(move |_, [a, b, _], out| {
            let (a, b) = (&a[..out.len()], &(if is_unary { a } else { b })[..out.len()]);
            out.iter_mut().zip(a).zip(b).try_for_each(|((out, &a), &b)| lane(a, b).map(|word| *out = word))
        });
        Kernel { basic: Some(self), ..kernel.taking(if is_unary { &[1] } else { &[1, 1] }, 1) }
    }
}

impl Builder for Arc<(Shortcut, Kernel)> {
    type Built = Kernel;

    fn around(self, quick: impl Quick) -> Kernel {
        let (shortcut, lane_words) = (Some(self.clone()), self.1.lane_words);
        let kernel = Kernel::new(move |latitude, [a, b, _], out| {
            let (a, b) = (&a[..out.len()], &(if self.0.is_unary() { a } else { b })[..out.len()]);
            for ((out, &a), &b) in out.iter_mut().zip(a).zip(b) {
                *out = match (a.unknown | b.unknown == 0).then(|| quick(a.bits, b.bits)) {
                    Some(Some(bits)) => Word::new(bits),
                    _ => self.1.on_words(latitude, [a, b, b])?,
                };
            }
            Ok(())
        });
        Kernel { shortcut, lane_words, ..kernel }
    }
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

    /// Runs on one lane of one-word scalars.
    #[inline]
    pub fn on_words(&self, latitude: &mut Latitude, operands: [Word; 3]) -> Result<Word> {
        let mut out = [Word::ZERO];
        self.apply(latitude, operands.each_ref().map(std::slice::from_ref), &mut out).map(|()| out[0])
    }

    /// From a function of whole runs of lanes.
    pub fn new(map: impl Fn(&mut Latitude, [&[Word]; 3], &mut [Word]) -> Result<()> + Send + Sync + 'static) -> Kernel {
        Kernel { map: Arc::new(map), basic: None, shortcut: None, lane_words: None }
    }

    fn taking(self, operands: &[usize], result: usize) -> Kernel {
        Kernel { lane_words: Some((std::array::from_fn(|at| operands.get(at).copied().unwrap_or(0)), result)), ..self }
    }

    pub(super) fn with_shortcut(self, shortcut: Option<Shortcut>) -> Kernel {
        match shortcut {
            Some(shortcut) => shortcut.build(Arc::new((shortcut, self))),
            None => self,
        }
    }

    /// Fails unless operands of so many words are enough for a result of so many.
    pub(crate) fn check_sizes(&self, operands: [usize; 3], result: usize) -> Result<()> {
        let fits = |(sizes, result_size): ([usize; 3], usize)| {
            result.is_multiple_of(result_size)
                && sizes.iter().zip(operands).all(|(size, given)| given * result_size >= size * result)
        };
        crate::fault::well_formed(self.lane_words.is_none_or(fits), "operands and a result that suit the operation")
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
        .taking(&[1; N], 1)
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
        .taking(&sizes, result_size)
    }

    /// From a function of defined numbers of up to 128 bits, where `None` is poison.
    /// An operand that is not defined passes that on to the result.
    pub fn strict<const N: usize>(
        operands: [ScalarType; N],
        result: ScalarType,
        lane: impl Fn(&mut Latitude, [u128; N]) -> Result<Option<u128>> + Send + Sync + 'static,
    ) -> Kernel {
        if operands.iter().chain([&result]).all(|ty| ty.words() == 1) {
            return Kernel::words(move |latitude, operands: [Word; N]| {
                if operands.iter().any(|word| !word.is_defined()) {
                    return Ok(Word::taint(operands).unwrap_or(Word::UNDEFINED));
                }
                Ok(lane(latitude, operands.map(|word| word.bits.into()))?
                    .map_or(Word::POISON, |bits| Word::new(bits as u64)))
            });
        }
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
        if function.op.arity() == 3 {
            return Kernel::words(move |_, [a, b, c]| function.on_words(a, b, c));
        }
        Kernel::basic(Basic::Int(function))
    }

    fn basic(basic: Basic) -> Kernel {
        basic.build(basic)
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
        .taking(&[size; 3][..function.op.arity()], result_size)
    }

    /// With `explore`, the kernel asks the [`Latitude`] for every choice, which is slower.
    pub fn float(function: FloatFn, explore: bool) -> Kernel {
        let FloatFn { op, format, freedom } = function;
        let is_plain = !explore && !freedom.intersects(Freedom::NO_NAN | Freedom::NO_INFINITY);
        let kernel = match op.arity() {
            _ if is_plain && op.is_basic() && format.width() <= 64 => Kernel::basic(Basic::Float(op, format)),
            1 => Kernel::general_float::<1>(function, explore),
            2 => Kernel::general_float::<2>(function, explore),
            _ => Kernel::general_float::<3>(function, explore),
        };
        kernel.with_shortcut(Shortcut::of_float(op, format).filter(|_| is_plain))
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

    pub fn compare_floats(predicate: FloatPredicate, format: Format, freedom: Freedom, explore: bool) -> Kernel {
        let explores_equality = explore && predicate.less == predicate.greater;
        if format.width() <= 64 && !explores_equality && !freedom.intersects(Freedom::NO_NAN | Freedom::NO_INFINITY) {
            return Kernel::basic(Basic::CompareFloats(predicate, format));
        }
        Kernel::strict([ScalarType::Float(format); 2], ScalarType::Int(1), move |latitude, [a, b]| {
            let gap = || [format.to_f64(a) - format.to_f64(b), 0.0];
            let other = if explores_equality && latitude.coincides(gap()) { a } else { b };
            Ok((!freedom.forbids(format, a) && !freedom.forbids(format, b))
                .then(|| predicate.holds(format, a, other).into()))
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
        .taking(&[1, words, words], words)
    }

    /// Gives its first operand.
    pub fn identity() -> Kernel {
        Kernel::words(|_, [word]| Ok(word))
    }
}
