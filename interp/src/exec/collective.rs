//! Operations at which a GPU thread waits for others.

use super::launch::outside_launch;
use super::{Frame, Machine};
use crate::{Fault, Result};

/// Which threads an operation waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Every thread of the block must come.
    Block,
    /// Every lane of the subgroup must come.
    Subgroup,
    /// The lanes of the subgroup that come. Those that are furthest behind go first, so that paths meet again.
    ActiveLanes,
    /// As `ActiveLanes`, but where a thread cannot wait, or there is none, the operation is skipped.
    Lockstep,
    /// None: the thread goes on once all others have run as far as they can.
    Yield,
    /// As `Yield`, for a thread that only another's arrival at a barrier can help.
    Retry,
}

impl Scope {
    pub(super) fn is_pause(self) -> bool {
        matches!(self, Scope::Yield | Scope::Retry)
    }
}

/// A thread that takes part in a collective operation.
pub struct Member<'f> {
    pub lane: usize,
    pub frame: &'f mut Frame,
}

/// Runs once for all members, which are in the order of their threads.
pub type GroupClosure = Box<dyn Fn(&mut Machine, &mut [Member]) -> Result<()> + Send + Sync>;

/// An operation that threads do together. It orders their memory accesses.
pub struct Collective {
    pub scope: Scope,
    pub run: GroupClosure,
}

impl Machine<'_> {
    /// Goes past a collective operation at which no thread can wait, if that is allowed.
    pub(super) fn skip(&self, collective: &Collective) -> Result<()> {
        match (collective.scope, &self.block) {
            (Scope::Lockstep, _) => Ok(()),
            (_, None) => Err(outside_launch()),
            (_, Some(_)) => Err(Fault::unsupported("a collective operation in a parallel loop or an operation's body")),
        }
    }
}
