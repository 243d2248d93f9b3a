//! Integer operations of any width.

use super::{Lane, Number};
use crate::{Result, Undefined, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntOp {
    Add,
    Sub,
    Mul,
    /// The upper half of the double-width product.
    MulHighS,
    MulHighU,
    DivS,
    DivU,
    CeilDivS,
    CeilDivU,
    FloorDivS,
    RemS,
    RemU,
    And,
    Or,
    Xor,
    Shl,
    ShrS,
    ShrU,
    MinS,
    MinU,
    MaxS,
    MaxU,
    /// With a negative exponent, the reciprocal rounded towards zero.
    Pow,
    Abs,
    LeadingZeros,
    TrailingZeros,
    Population,
    ReverseBits,
    SwapBytes,
    FunnelLeft,
    FunnelRight,
    Compare(IntPredicate),
    /// -1, 0 or 1, in a result of width `to`.
    Order {
        signed: bool,
        to: u32,
    },
    Resize {
        signed: bool,
        to: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntPredicate {
    Eq,
    Ne,
    Slt,
    Sle,
    Sgt,
    Sge,
    Ult,
    Ule,
    Ugt,
    Uge,
}

bitflags::bitflags! {
    /// Promises whose breach gives poison, and other answers to overflow.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct IntFlags: u8 {
        const NO_SIGNED_WRAP = 1;
        const NO_UNSIGNED_WRAP = 2;
        /// No remainder is left and no one bit is shifted out.
        const EXACT = 4;
        /// No bit is set in both operands of an `or`.
        const DISJOINT = 8;
        /// The operand of an extension is not negative; that of a bit count is not zero.
        const ORDINARY_OPERAND = 16;
        /// Where a wrap is ruled out, give the nearest number instead of poison.
        const SATURATE = 32;
        /// Give, as an `i1`, whether a wrap that is ruled out happened.
        const REPORT = 64;
    }
}

/// An operation on operands of one width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IntFn {
    pub op: IntOp,
    pub width: u32,
    pub flags: IntFlags,
}

impl IntPredicate {
    /// In the order in which `arith` and `llvm` number them, with their names.
    pub const ALL: [(IntPredicate, &str); 10] = [
        (Self::Eq, "eq"),
        (Self::Ne, "ne"),
        (Self::Slt, "slt"),
        (Self::Sle, "sle"),
        (Self::Sgt, "sgt"),
        (Self::Sge, "sge"),
        (Self::Ult, "ult"),
        (Self::Ule, "ule"),
        (Self::Ugt, "ugt"),
        (Self::Uge, "uge"),
    ];

    #[inline(always)]
    fn holds<N: Number>(self, a: N, b: N, width: u32) -> bool {
        let is_signed = matches!(self, Self::Slt | Self::Sle | Self::Sgt | Self::Sge);
        let (a, b) = if is_signed { (a.signed(width), b.signed(width)) } else { (a, b) };
        match self {
            Self::Eq => a == b,
            Self::Ne => a != b,
            Self::Slt | Self::Ult => a < b,
            Self::Sle | Self::Ule => a <= b,
            Self::Sgt | Self::Ugt => a > b,
            Self::Sge | Self::Uge => a >= b,
        }
    }
}

impl IntOp {
    pub fn arity(self) -> usize {
        use IntOp::*;
        match self {
            Abs | LeadingZeros | TrailingZeros | Population | ReverseBits | SwapBytes | Resize { .. } => 1,
            FunnelLeft | FunnelRight => 3,
            _ => 2,
        }
    }

    fn divides(self) -> bool {
        use IntOp::*;
        matches!(self, DivS | DivU | CeilDivS | CeilDivU | FloorDivS | RemS | RemU)
    }
}

impl IntFn {
    #[inline(always)]
    pub const fn new(op: IntOp, width: u32) -> IntFn {
        IntFn { op, width, flags: IntFlags::empty() }
    }

    #[inline(always)]
    pub fn result_width(self) -> u32 {
        match self.op {
            IntOp::Order { to, .. } | IntOp::Resize { to, .. } => to,
            IntOp::Compare(_) => 1,
            _ if self.flags.contains(IntFlags::REPORT) => 1,
            _ => self.width,
        }
    }

    /// The result for operands and a result of at most 64 bits. Operands that the operation lacks are zero.
    #[inline(always)]
    pub fn on_words(self, a: Word, b: Word, c: Word) -> Result<Word> {
        if a.unknown | b.unknown | c.unknown != 0 {
            return on_partial_words(self.op, self.width, self.flags, [a, b, c]);
        }
        Ok(self
            .on_numbers::<i128>(a.bits.into(), b.bits.into(), c.bits.into())?
            .map_or(Word::POISON, |bits| Word::new(bits as u64)))
    }

    /// The result for operands that may be poison or have undefined bits.
    pub fn on_lanes<N: Number>(self, lanes: [Lane<N>; 3]) -> Result<Lane<N>> {
        let is_defined = |lane: &Lane<N>| matches!(lane, Lane::Bits { unknown, .. } if unknown.is_zero());
        if self.op.divides() && !lanes.iter().all(is_defined) {
            match &lanes[1] {
                Lane::Poison(poison) => return Err(poison.refusal("the divisor")),
                divisor if !is_defined(divisor) => return Err(Word::UNDEFINED.refusal("the divisor")),
                // The dividend could be any number, so try the worst.
                Lane::Bits { bits, .. } => {
                    drop(self.on_numbers(N::one() << (self.width - 1), bits.clone(), N::zero())?)
                }
            }
        }
        // A negative power divides by its base. An operand that is not defined could be the worst.
        if self.op == IntOp::Pow && !lanes.iter().all(is_defined) {
            let worst = |lane: &Lane<N>, worst: N| match lane {
                Lane::Bits { bits, .. } if is_defined(lane) => bits.clone(),
                _ => worst,
            };
            self.on_numbers(worst(&lanes[0], N::zero()), worst(&lanes[1], N::ones(self.width)), N::zero())?;
        }
        let [(a, a_unknown), (b, b_unknown), (c, c_unknown)] = match lanes {
            [Lane::Poison(poison), ..] | [_, Lane::Poison(poison), _] | [.., Lane::Poison(poison)] => {
                return Ok(Lane::Poison(poison));
            }
            [
                Lane::Bits { bits: a, unknown: x },
                Lane::Bits { bits: b, unknown: y },
                Lane::Bits { bits: c, unknown: z },
            ] => [(a, x), (b, y), (c, z)],
        };
        let either = a_unknown.clone() | b_unknown.clone() | c_unknown;
        let plain = IntFn::new(self.op, self.width);
        let (bits, unknown) = match self.op {
            _ if either.is_zero() => (self.on_numbers(a, b, c)?, either),
            IntOp::And => (Some(a.clone() & b.clone()), (a_unknown | a) & (b_unknown | b) & either),
            IntOp::Or => (Some(a.clone() | b.clone()), either & !(a | b)),
            IntOp::Xor => (Some((a ^ b) & !either.clone()), either),
            IntOp::Shl | IntOp::ShrS | IntOp::ShrU | IntOp::Resize { .. } | IntOp::ReverseBits | IntOp::SwapBytes
                if b_unknown.is_zero() =>
            {
                (plain.on_numbers(a, b.clone(), c.clone())?, plain.on_numbers(a_unknown, b, c)?.unwrap_or(N::zero()))
            }
            _ => (Some(N::zero()), N::ones(self.result_width())),
        };
        Ok(bits.map_or(Lane::Poison(Word::POISON), |bits| Lane::Bits { bits, unknown }))
    }

    /// The result for defined operands, read as unsigned; `None` is poison.
    #[inline(always)]
    pub fn on_numbers<N: Number>(self, a: N, b: N, c: N) -> Result<Option<N>> {
        use IntOp::*;
        let IntFn { op, width, flags } = self;
        let signed = |number: &N| number.clone().signed(width);
        let count = |bits: u32| N::from(bits);
        let shift = || b.to_u32().filter(|&amount| amount < width);
        let result = match op {
            Add => return Ok(self.checked(a, width, |x, is_signed| x + if is_signed { signed(&b) } else { b.clone() })),
            Sub => return Ok(self.checked(a, width, |x, is_signed| x - if is_signed { signed(&b) } else { b.clone() })),
            Mul => {
                return Ok(
                    self.checked(a, width, |x, is_signed| x.times(if is_signed { signed(&b) } else { b.clone() }))
                );
            }
            Shl => return Ok(shift().and_then(|amount| self.checked(a, width, |x, _| x << amount))),
            Abs => return Ok(self.checked(a, width, |x, _| x.signed(width).abs())),
            Resize { to, .. } if to < width => return Ok(self.checked(a, to, |x, _| x)),
            Resize { .. } if flags.contains(IntFlags::ORDINARY_OPERAND) && signed(&a).is_negative() => return Ok(None),
            Resize { signed: true, .. } => signed(&a),
            Resize { signed: false, .. } => a,
            MulHighS => signed(&a).times(signed(&b)) >> width,
            MulHighU => a.times(b) >> width,
            DivS | CeilDivS | FloorDivS | RemS => return self.divide(signed(&a), signed(&b)),
            DivU | CeilDivU | RemU => return self.divide(a, b),
            And => a & b,
            Or if flags.contains(IntFlags::DISJOINT) && !(a.clone() & b.clone()).is_zero() => return Ok(None),
            Or => a | b,
            Xor => a ^ b,
            ShrS | ShrU => match shift() {
                Some(amount @ 1..) if flags.contains(IntFlags::EXACT) && !a.clone().wrap(amount).is_zero() => {
                    return Ok(None);
                }
                Some(amount) => (if op == ShrS { signed(&a) } else { a }) >> (amount % N::SHIFT_RANGE),
                None => return Ok(None),
            },
            MinS => signed(&a).min(signed(&b)),
            MaxS => signed(&a).max(signed(&b)),
            MinU => a.min(b),
            MaxU => a.max(b),
            Pow => power(signed(&a), signed(&b), width)?,
            LeadingZeros | TrailingZeros if a.is_zero() && flags.contains(IntFlags::ORDINARY_OPERAND) => {
                return Ok(None);
            }
            LeadingZeros => count(width - a.bit_length()),
            TrailingZeros => count((!a.clone() & (a - N::one())).wrap(width).population()),
            Population => count(a.population()),
            ReverseBits => reverse(a, width, 1),
            SwapBytes => reverse(a, width, 8),
            FunnelLeft | FunnelRight => {
                let amount = (c % count(width)).to_u32().unwrap_or(0);
                let left = if op == FunnelLeft { amount } else { width - amount };
                (a << left).wrap(width) | (b >> (width - left))
            }
            Compare(predicate) => count(predicate.holds(a, b, width).into()),
            Order { signed: is_signed, .. } => (if is_signed { signed(&a) - signed(&b) } else { a - b }).signum(),
        };
        Ok(Some(result.wrap(self.result_width())))
    }

    /// `exact` of `a`, wrapped to `to` bits, under the rules of the flags. `exact` is told which reading `a` is in.
    #[inline(always)]
    fn checked<N: Number>(self, a: N, to: u32, exact: impl Fn(N, bool) -> N) -> Option<N> {
        let unsigned = exact(a.clone(), false);
        let wrapped = unsigned.clone().wrap(to);
        if self.flags.is_empty() {
            return Some(wrapped);
        }
        let signed = exact(a.signed(self.width), true);
        let nearest = if self.flags.contains(IntFlags::NO_SIGNED_WRAP) && signed != wrapped.clone().signed(to) {
            let lowest = N::one() << (to - 1);
            Some(if signed.is_negative() { lowest } else { lowest - N::one() })
        } else if self.flags.contains(IntFlags::NO_UNSIGNED_WRAP) && unsigned != wrapped {
            Some(if self.op == IntOp::Sub { N::zero() } else { N::ones(to) })
        } else {
            None
        };
        match nearest {
            _ if self.flags.contains(IntFlags::REPORT) => Some(N::from(nearest.is_some().into())),
            Some(nearest) => self.flags.contains(IntFlags::SATURATE).then_some(nearest),
            None => Some(wrapped),
        }
    }

    #[inline(always)]
    fn divide<N: Number>(self, a: N, b: N) -> Result<Option<N>> {
        if b.is_zero() {
            return Err(Undefined::DivisionByZero.into());
        }
        let (quotient, remainder) = a.divided(&b);
        if b.is_negative() && quotient != quotient.clone().signed(self.width) {
            return Err(Undefined::DivisionOverflow.into());
        }
        let inexact = !remainder.is_zero();
        let result = match self.op {
            _ if inexact && self.flags.contains(IntFlags::EXACT) => return Ok(None),
            IntOp::RemS | IntOp::RemU => remainder,
            IntOp::CeilDivS | IntOp::CeilDivU if inexact && a.is_negative() == b.is_negative() => quotient + N::one(),
            IntOp::FloorDivS if inexact && a.is_negative() != b.is_negative() => quotient - N::one(),
            _ => quotient,
        };
        Ok(Some(result.wrap(self.width)))
    }
}

/// Takes the function in parts, so that its callers can keep it in registers.
#[cold]
fn on_partial_words(op: IntOp, width: u32, flags: IntFlags, words: [Word; 3]) -> Result<Word> {
    IntFn { op, width, flags }.on_lanes(words.map(|word| Lane::from_word(word, width))).map(Lane::into_word)
}

fn power<N: Number>(base: N, exponent: N, width: u32) -> Result<N> {
    if exponent.is_negative() && !base.abs().is_one() {
        return if base.is_zero() { Err(Undefined::DivisionByZero.into()) } else { Ok(N::zero()) };
    }
    let exponent = exponent.abs();
    Ok((0..exponent.bit_length()).rev().fold(N::one(), |result, bit| {
        let squared = result.clone().times(result).wrap(width);
        if (exponent.clone() >> bit).is_odd() { squared.times(base.clone()).wrap(width) } else { squared }
    }))
}

/// Reverses the order of the `unit`-bit groups.
fn reverse<N: Number>(number: N, width: u32, unit: u32) -> N {
    (0..width / unit)
        .fold(N::zero(), |reversed, group| reversed << unit | (number.clone() >> (group * unit)).wrap(unit))
}
