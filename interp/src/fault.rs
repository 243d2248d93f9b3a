//! The ways in which a run stops early.

use std::fmt;
use std::ops::{Deref, DerefMut};

use referee_ir::OpId;
use thiserror::Error;

use crate::{Value, Word};

pub type Result<T> = std::result::Result<T, Fault>;

/// Why and where a run stopped. Boxed, so that a `Result` stays small.
#[derive(Clone, Debug)]
pub struct Fault(Box<Details>);

#[derive(Clone, Debug)]
pub struct Details {
    pub cause: Cause,
    pub op: Option<OpId>,
    /// Which of the checks of `op` failed, as positions in nested lists; later checks compare greater.
    pub check: Vec<usize>,
    /// The operands of `op`; `None` for one that is no longer at hand.
    pub operands: Vec<Option<Value>>,
    /// The calls that led to `op`, innermost first.
    pub callers: Vec<OpId>,
    /// Other operations that have a part in it, each with that part.
    pub related: Vec<(OpId, String)>,
}

#[derive(Clone, Debug, Error)]
pub enum Cause {
    #[error("undefined behaviour: {0}")]
    Undefined(#[from] Undefined),
    #[error("assertion failed: {0}")]
    AssertionFailed(String),
    #[error("undefined behaviour: {0}")]
    Assumption(#[from] Assumption),
    #[error("unsupported: {0}")]
    Unsupported(String),
    #[error("ill-formed IR: {0}")]
    Malformed(String),
    #[error("{0}")]
    Limit(#[from] Limit),
    /// The program called `exit`, or the host stopped listening.
    #[error("the program exited with status {0}")]
    Exit(i32),
}

#[derive(Clone, Debug, Error)]
pub enum Undefined {
    #[error("division by zero")]
    DivisionByZero,
    #[error("signed division overflows")]
    DivisionOverflow,
    #[error("{0} is poison")]
    Poison(&'static str),
    #[error("{0} is uninitialised")]
    Uninitialised(&'static str),
    #[error("index {index} is outside dimension {axis}, of size {size}")]
    IndexOutOfBounds { axis: usize, index: i64, size: i64 },
    #[error("{what} is {actual} where {expected} is required")]
    Mismatch { what: &'static str, expected: i64, actual: i64 },
    #[error("{what} is {value}, but must be {rule}")]
    Invalid { what: &'static str, value: i64, rule: &'static str },
    #[error("access to {length} bytes at offset {offset} of an allocation of {size} bytes")]
    OutsideAllocation { offset: i64, length: u64, size: u64 },
    #[error("access through a null pointer")]
    NullPointer,
    #[error("access through a pointer to no allocation")]
    WildPointer,
    #[error("use of memory after its lifetime has ended")]
    UseAfterFree,
    #[error("write to constant memory")]
    WriteToConstant,
    #[error("access that needs an alignment of {0} bytes at an address that lacks it")]
    Misaligned(u64),
    #[error("data race between {earlier} and {later}")]
    Race { earlier: String, later: String },
    #[error("{waiting} waits for {absent}, which never comes")]
    Divergence { waiting: String, absent: String },
    /// A broken rule that has no values to show.
    #[error("{0}")]
    Rule(&'static str),
}

/// Something that passes take for granted, so that no comparison counts on an input that breaks it.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub enum Assumption {
    #[error("an affine expression overflows")]
    AffineOverflow,
    #[error("a loop counter overflows")]
    CounterOverflow,
    /// Loop transformations add and multiply bounds, trusting that there is room.
    #[error("a loop has a bound or step beyond 2^40")]
    HugeLoopBound,
}

#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub enum Limit {
    #[error("the run takes more than the limit of {0} steps")]
    Steps(u64),
    #[error("the run needs more than the limit of {0} bytes of memory")]
    Memory(u64),
    #[error("the system has no room for {0} more bytes of memory")]
    System(u64),
    #[error("calls nest deeper than the limit of {0}")]
    CallDepth(usize),
}

impl<C: Into<Cause>> From<C> for Fault {
    #[cold]
    fn from(cause: C) -> Fault {
        Fault(Box::new(Details {
            cause: cause.into(),
            op: None,
            check: Vec::new(),
            operands: Vec::new(),
            callers: Vec::new(),
            related: Vec::new(),
        }))
    }
}

impl Fault {
    pub fn unsupported(what: impl fmt::Display) -> Fault {
        Cause::Unsupported(what.to_string()).into()
    }

    #[cold]
    pub fn malformed(what: impl fmt::Display) -> Fault {
        Cause::Malformed(what.to_string()).into()
    }

    /// Adds an operation that has a part in the fault.
    pub fn noting(mut self, op: Option<OpId>, part: impl Into<String>) -> Fault {
        self.related.extend(op.map(|op| (op, part.into())));
        self
    }

    /// Puts `position` before the number of the failed check, which came from a list within that item.
    pub(crate) fn numbered(mut self, position: usize) -> Fault {
        self.check.insert(0, position);
        self
    }

    /// Whether the program is to blame, and not the interpreter or a limit.
    pub fn is_programs_own(&self) -> bool {
        matches!(self.cause, Cause::Undefined(_) | Cause::AssertionFailed(_) | Cause::Assumption(_))
    }
}

impl Deref for Fault {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl DerefMut for Fault {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cause.fmt(f)
    }
}

impl std::error::Error for Fault {}

impl Word {
    /// The bits of a word that must be defined, as `role` must.
    #[inline(always)]
    pub fn require(self, role: &'static str) -> Result<u64> {
        if self.is_defined() { Ok(self.bits) } else { Err(self.refusal(role)) }
    }

    #[cold]
    pub(crate) fn refusal(self, role: &'static str) -> Fault {
        let cause = if self.is_poison() { Undefined::Poison(role) } else { Undefined::Uninitialised(role) };
        Fault::from(cause).noting(self.poison_origin(), "the poison was made here")
    }
}

/// Turns the absence of something that the verifier guarantees into a fault.
pub(crate) trait OrMalformed<T> {
    fn or_malformed(self, what: &str) -> Result<T>;
}

impl<T> OrMalformed<T> for Option<T> {
    #[inline]
    fn or_malformed(self, what: &str) -> Result<T> {
        self.ok_or_else(|| Fault::malformed(format_args!("expected {what}")))
    }
}

/// Fails as ill-formed IR unless `holds`.
#[inline]
pub(crate) fn well_formed(holds: bool, what: &str) -> Result<()> {
    holds.then_some(()).or_malformed(what)
}

/// Undefined behaviour unless `0 <= index < size`.
#[inline]
pub(crate) fn check_index(axis: usize, index: i64, size: i64) -> Result<()> {
    if (0..size).contains(&index) { Ok(()) } else { Err(Undefined::IndexOutOfBounds { axis, index, size }.into()) }
}

/// Undefined behaviour unless `actual == expected`.
#[inline]
pub(crate) fn check_equal(what: &'static str, expected: i64, actual: i64) -> Result<()> {
    if expected == actual { Ok(()) } else { Err(Undefined::Mismatch { what, expected, actual }.into()) }
}

/// Undefined behaviour if `value` is negative.
pub(crate) fn check_size(what: &'static str, value: i64) -> Result<usize> {
    usize::try_from(value).map_err(|_| Undefined::Invalid { what, value, rule: "zero or more" }.into())
}

/// Undefined behaviour unless `value` is positive.
pub(crate) fn check_positive(what: &'static str, value: i64) -> Result<i64> {
    if value > 0 { Ok(value) } else { Err(Undefined::Invalid { what, value, rule: "positive" }.into()) }
}

/// Runs `check` on each item and its position, and numbers the fault by that position.
pub(crate) fn check_each<T>(
    items: impl IntoIterator<Item = T>,
    mut check: impl FnMut(usize, T) -> Result<()>,
) -> Result<()> {
    items.into_iter().enumerate().try_for_each(|(at, item)| check(at, item).map_err(|fault| fault.numbered(at)))
}

/// Undefined behaviour unless the two shapes are the same.
pub(crate) fn check_same_shape(expected: &[usize], actual: &[usize]) -> Result<()> {
    check_equal("the rank", expected.len() as i64, actual.len() as i64)?;
    check_each(expected.iter().zip(actual), |_, (&expected, &actual)| {
        check_equal("a size", expected as i64, actual as i64)
    })
}
