//! Runs decoded code.

mod calls;
mod code;
mod dispatch;
mod frame;
mod globals;
mod machine;

pub(crate) use code::{Address, Body, Call, Callee, Code, Counter, Element, Function, Instr, Label, Operands};
pub(crate) use frame::{Frame, Place, Slot, TensorSlot};
pub use machine::{Limits, Machine};
