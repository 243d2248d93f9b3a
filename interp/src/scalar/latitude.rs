//! Shows what a program leaves open, by making its open choices differently from run to run.
//!
//! Run 0 makes the usual choices and takes measurements. Run 1 pushes every error up, runs 2 and 4 down, and later
//! runs choose at random. Every fourth is mild. What is the same in all runs is fixed by the program; the rest spans
//! its latitude.

use referee_ir::float::{Format, Magnitude, Real, Rounding};

use super::gaps::{Gap, Gaps};
use super::{FloatFn, FloatOp, Freedom};

/// The second is mild.
const RUNS_THAT_PUSH_DOWN: [u32; 2] = [2, 4];
/// How far the argument and the result of a transcendental function may be off.
const ARGUMENT_ULPS: i128 = 2;
const RESULT_ULPS: i128 = 4;
/// How far an inexact product may be off when its factors are regrouped.
const PRODUCT_ULPS: i128 = 2;
/// Partial sums in another order are taken to be at most this many doublings larger than those seen.
const SUM_HEADROOM: i32 = 2;

/// The binary places that the terms and results of reorderable sums have covered.
#[derive(Clone, Copy)]
struct Span {
    lowest: i32,
    highest: i32,
}

#[derive(Default)]
pub struct Latitude {
    run: u32,
    random: Option<fastrand::Rng>,
    sums: [Option<Span>; 18],
    gaps: Gaps,
    /// Whether this run has taken the larger or smaller of +0 and -0 where either would do.
    pub(crate) has_met_two_zeros: bool,
}

fn span(format: Format, bits: u128) -> Option<Span> {
    let Magnitude::Finite { significand: significand @ 1.., exponent } = format.unpack(bits).magnitude else {
        return None;
    };
    Some(Span {
        lowest: exponent + significand.trailing_zeros() as i32,
        highest: exponent + significand.ilog2() as i32,
    })
}

impl Latitude {
    /// Prepares for a run. The runs on one input start with number 0.
    pub fn start(&mut self, run: u32) {
        (self.run, self.random) = (run, (run > 0).then(|| fastrand::Rng::with_seed(run.into())));
        self.has_met_two_zeros = false;
        self.gaps.rewind();
        if run == 0 {
            (self.sums, self.gaps) = Default::default();
        }
    }

    /// Whether this run departs from the usual choices.
    pub fn is_exploring(&self) -> bool {
        self.run > 0
    }

    /// Whether this run keeps arguments and makes small errors too. Other runs may all land far from the usual result.
    pub fn is_mild(&self) -> bool {
        self.is_exploring() && self.run.is_multiple_of(4)
    }

    /// An error of at most `bound` in `value`.
    pub fn error(&mut self, value: f64, bound: f64) -> f64 {
        let share = self.random.as_mut().map_or(0.0, fastrand::Rng::f64);
        let size = match self.run {
            0 => return 0.0,
            // Formulas often cancel to exactly zero, and what follows may have a pole there.
            run if run.is_multiple_of(8) && value.abs() <= bound => return -value,
            run if run % 32 == 16 => return 0.0,
            1..=3 => bound,
            _ if self.is_mild() => bound * share,
            // Errors of one size would all round alike later on.
            _ => bound * (1.0 - share / 2.0),
        };
        if self.coin() { size } else { -size }
    }

    /// Bits that the program does not fix: zero in a usual run.
    pub fn any_bits(&mut self) -> u64 {
        self.random.as_mut().map_or(0, |random| if self.run == 1 { !0 } else { random.u64(..) })
    }

    /// A choice between two: false in a usual run.
    pub fn coin(&mut self) -> bool {
        !RUNS_THAT_PUSH_DOWN.contains(&self.run) && self.any_bits() & 1 == 1
    }

    /// Whether to take two numbers that a test for equality finds `gap` apart for equal.
    pub fn coincides(&mut self, gap: Gap) -> bool {
        if !self.is_exploring() {
            self.gaps.remember(gap);
            return false;
        }
        self.gaps.could_close(gap) && self.run % 4 == 3
    }

    /// The direction of an inexact result, for an operation that need not round to nearest.
    pub fn rounding(&mut self, freedom: Freedom) -> Rounding {
        match self.is_exploring() && freedom.intersects(Freedom::INEXACT) {
            false => Rounding::NearestEven,
            true if self.coin() => Rounding::Up,
            true => Rounding::Down,
        }
    }

    /// A number moved by up to `ulps` in an exploring run. NaN stays.
    pub fn nudge(&mut self, format: Format, bits: u128, ulps: i128) -> u128 {
        if !self.is_exploring() || format.unpack(bits).is_nan() {
            return bits;
        }
        format.from_ordinal(format.ordinal(bits) + self.error(0.0, ulps as f64).round() as i128)
    }

    /// The argument of an approximate function, moved a little. Zeros and infinities are exact.
    pub fn nudge_argument(&mut self, format: Format, bits: u128) -> u128 {
        if self.is_mild() {
            return bits;
        }
        let moved = self.nudge(format, bits, ARGUMENT_ULPS);
        if span(format, bits).and(span(format, moved)).is_some() && (moved ^ bits) & format.sign_mask() == 0 {
            moved
        } else {
            bits
        }
    }

    /// The result of an approximate function, moved a little.
    pub fn nudge_result(&mut self, format: Format, bits: u128) -> u128 {
        self.nudge(format, bits, RESULT_ULPS)
    }

    /// An approximation need not tell subnormal numbers from zero or from the smallest normal one.
    fn blur_subnormal(&mut self, format: Format, bits: u128) -> u128 {
        if span(format, bits).is_none_or(|span| span.highest >= format.min_exponent()) {
            return bits;
        }
        let limit = Real::finite(format.unpack(bits).negative, self.coin().into(), format.min_exponent());
        format.round(limit, Rounding::NearestEven).unwrap_or(bits)
    }

    /// Stands for a result that overflow in another order could turn into anything.
    fn anything(&mut self, format: Format) -> u128 {
        let is_negative = !self.coin();
        // Another order may not overflow at all, which shows where the result is then multiplied by zero.
        if self.run % 3 == 1 && self.run > 1 {
            return format.largest(is_negative);
        }
        let infinity = format.infinity(is_negative);
        if self.run.is_multiple_of(3) { format.nan().unwrap_or(infinity) } else { infinity }
    }

    /// One of the results that `function` allows.
    pub fn evaluate(&mut self, function: FloatFn, mut operands: [u128; 3]) -> Option<u128> {
        let FloatFn { op, format, freedom } = function;
        let usual = op.evaluate(format, operands, Rounding::NearestEven)?;
        let is_sum = freedom.contains(Freedom::REORDER)
            && matches!(op, FloatOp::Add | FloatOp::Sub | FloatOp::Fma | FloatOp::MulAdd);
        if !self.is_exploring() {
            if is_sum {
                operands.into_iter().chain([usual]).for_each(|bits| self.measure_sum(format, bits));
            }
            return Some(usual);
        }
        for operand in &mut operands[..op.arity()] {
            *operand = self.vary_zero(function, *operand);
        }
        let [a, b, c] = operands;
        let rounding = self.rounding(freedom);
        let is_extreme = |bits| span(format, bits).is_some_and(|span| span.highest.abs() > format.max_exponent() / 4);
        let regrouped =
            freedom.contains(Freedom::REORDER) || (freedom.contains(Freedom::RECIPROCAL) && op == FloatOp::Div);
        let result = match op {
            FloatOp::Math(_) => {
                let is_estimate = freedom.contains(Freedom::ESTIMATE);
                if is_estimate {
                    operands = operands.map(|bits| self.blur_subnormal(format, bits));
                }
                let moved = op.evaluate(format, operands.map(|bits| self.nudge_argument(format, bits)), rounding)?;
                // The edge of a domain is exact: moving across it is no rounding error.
                let crosses = format.unpack(moved).is_nan() || format.unpack(usual).is_nan();
                let mut moved = if crosses { usual } else { moved };
                // The last third of an approximation's bits may be wrong.
                if is_estimate && span(format, moved).is_some() {
                    moved = self.blur_subnormal(format, moved);
                    moved = self.nudge(format, moved, 1 << (format.precision() / 3));
                }
                self.nudge_result(format, moved)
            }
            // Going by the sign, one run keeps each zero through any number of steps.
            _ if function.has_two_zeros(operands) => format.from_ordinal(-i128::from(!self.coin())),
            _ if op.is_basic() && freedom.contains(Freedom::CANCEL) && format.unpack(usual).is_nan() => {
                self.anything(format)
            }
            FloatOp::Mul | FloatOp::Div
                if regrouped && !self.is_mild() && [a, b, usual].into_iter().any(is_extreme) =>
            {
                self.anything(format)
            }
            // The infinity or the zero may come from a partial product that another order never forms.
            FloatOp::Mul
                if regrouped && [a, b, usual].map(|bits| format.unpack(bits).is_nan()) == [false, false, true] =>
            {
                self.anything(format)
            }
            // Another order may round at every step where this one rounds only here.
            FloatOp::Mul
                if regrouped
                    && op.evaluate(format, operands, Rounding::Up) != op.evaluate(format, operands, Rounding::Down) =>
            {
                self.nudge(format, usual, PRODUCT_ULPS)
            }
            FloatOp::Div | FloatOp::Sqrt if freedom.intersects(Freedom::RECIPROCAL | Freedom::APPROXIMATE) => {
                self.nudge_result(format, usual)
            }
            FloatOp::MulAdd | FloatOp::Fma if (op == FloatOp::MulAdd || is_sum) && self.coin() => {
                let product = FloatOp::Mul.evaluate(format, operands, rounding)?;
                FloatOp::Add.evaluate(format, [product, c, 0], rounding)?
            }
            _ => {
                // Only rounding to nearest gives an exact zero its usual sign.
                let directed = op.evaluate(format, operands, rounding)?;
                if format.unpack(directed).is_zero() {
                    op.evaluate(format, operands, Rounding::NearestEven)
                        .filter(|&bits| format.unpack(bits).is_zero())
                        .unwrap_or(directed)
                } else {
                    directed
                }
            }
        };
        let result =
            if is_sum { self.reorder_sum(format, result, if op.arity() == 2 { b } else { c })? } else { result };
        let keeps_nan_bits = matches!(op, FloatOp::Neg | FloatOp::Abs | FloatOp::CopySign);
        let result = if keeps_nan_bits { result } else { self.vary_nan(format, result) };
        Some(self.vary_zero(function, result))
    }

    fn vary_zero(&mut self, function: FloatFn, bits: u128) -> u128 {
        let FloatFn { format, freedom, .. } = function;
        let is_free = freedom.contains(Freedom::NO_SIGNED_ZERO) && format.unpack(bits).is_zero();
        if is_free { format.from_ordinal(-i128::from(self.coin())) } else { bits }
    }

    /// A computed NaN has any sign and payload.
    pub fn vary_nan(&mut self, format: Format, bits: u128) -> u128 {
        if !format.unpack(bits).is_nan() {
            return bits;
        }
        let random = u128::from(self.any_bits()) << u64::BITS | u128::from(self.any_bits());
        let flips = [format.sign_mask() * u128::from(self.coin()), random & ((1 << (format.precision() - 1)) - 1)];
        flips.into_iter().fold(bits, |bits, flip| if format.unpack(bits ^ flip).is_nan() { bits ^ flip } else { bits })
    }

    fn measure_sum(&mut self, format: Format, bits: u128) {
        let Some(new) = span(format, bits) else { return };
        let known = self.sums[format as usize].get_or_insert(new);
        *known = Span { lowest: known.lowest.min(new.lowest), highest: known.highest.max(new.highest) };
    }

    /// Adds the error that one addition could have in another order: none if every order is exact.
    fn reorder_sum(&mut self, format: Format, sum: u128, term: u128) -> Option<u128> {
        // An unordered sum may include a +0.
        let sum = if format.unpack(sum).is_zero() && self.coin() { 0 } else { sum };
        let Some(Span { lowest, highest }) = self.sums[format as usize] else { return Some(sum) };
        // Some other sum may be so large that its error swamps this one, or overflows what follows.
        let own = [sum, term].into_iter().filter_map(|bits| span(format, bits)).map(|span| span.highest).max();
        let Some(largest) = (if self.is_mild() { own } else { Some(highest) }) else { return Some(sum) };
        let top = largest.min(highest) + SUM_HEADROOM;
        let last_place = top + 1 - format.precision() as i32;
        if top > format.max_exponent() {
            return Some(self.anything(format));
        }
        if last_place <= lowest {
            return Some(sum);
        }
        let error = format.round(Real::finite(!self.coin(), 1, last_place), Rounding::NearestEven)?;
        FloatOp::Add.evaluate(format, [sum, error, 0], Rounding::NearestEven)
    }
}
