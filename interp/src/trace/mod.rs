//! What a run reports to its [`crate::Host`] when it is decoded with [`crate::Options::trace`].

mod lanes;
mod pointers;
mod values;

use std::sync::Arc;

use referee_ir::{Name, OpId, Position, ValueId};

pub use lanes::{LaneMap, lane_maps};

use crate::{Memory, Program, Value};

/// How a value that cannot be shown is written.
pub const NOT_AT_HAND: &str = "_";

/// What stands before the number of an allocation.
pub const ALLOCATION: &str = "buffer#";

/// When, in the running of an operation, a step is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Moment {
    /// After an operation that gives results and runs no other code.
    Computed,
    /// Before an operation that gives no results and runs no other code.
    Effect,
    /// Before a call, or an operation with regions.
    Enter,
    /// At the start of a block that has arguments.
    Block,
    /// Before a terminator.
    Leave,
    /// After a call, or an operation with regions, that gives results.
    Resumed,
}

/// A place in the code that reports steps.
#[derive(Debug)]
pub struct Site {
    pub moment: Moment,
    /// For a block, the operation that holds it.
    pub op: OpId,
    pub name: Name,
    pub position: Option<Position>,
    pub function: Name,
    /// How many regions of its function it is nested in.
    pub depth: usize,
    pub operands: Vec<ValueId>,
    /// The results, or the arguments of the block.
    pub results: Vec<ValueId>,
}

/// A GPU thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ThreadName {
    pub block: [u64; 3],
    /// Its number in the block, with x varying fastest.
    pub index: usize,
}

/// One visit to a [`Site`]. A value is `None` if it is no longer at hand, as a tensor is after its last use.
pub struct Step<'a> {
    pub site: &'a Arc<Site>,
    pub operands: Vec<Option<Value>>,
    pub results: Vec<Option<Value>>,
    /// How many calls are in progress.
    pub calls: usize,
    pub thread: Option<ThreadName>,
    pub program: &'a Program<'a>,
    pub(crate) memory: &'a Memory,
}
