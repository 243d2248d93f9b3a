//! Runs decoded code.

mod calls;
mod chain;
mod code;
mod collective;
mod copies;
mod dispatch;
mod frame;
mod globals;
mod launch;
mod machine;
mod threads;
mod weighing;

pub(crate) use code::{
    Address, Body, Call, Callee, Code, Counter, Element, Function, Instr, Label, Operands, PointerAccess, Scalar,
};
pub(crate) use collective::{Collective, Member, Scope};
pub(crate) use frame::{Frame, Place, Slot, TensorSlot};
pub use launch::{Dim3, Launch, Thread, WARP_SIZE};
pub(crate) use launch::{Owner, is_workgroup_memory};
pub use machine::{Limits, Machine};
pub(crate) use threads::Work;
