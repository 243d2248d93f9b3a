//! Each scalar operation, written once. Dialects choose among these and add only their own edge rules.

mod basic;
mod cast;
mod contrary;
mod exact;
mod float;
mod gaps;
mod int;
mod kernel;
mod latitude;
mod math;
mod number;
pub(crate) mod products;
mod regroup;
mod shortcut;

pub(crate) use basic::{Basic, Builder, Quick};
pub use cast::{Conversion, FloatToInt};
pub use float::{FloatFn, FloatOp, FloatPredicate, Freedom};
pub use int::{IntFlags, IntFn, IntOp, IntPredicate};
pub use kernel::{Kernel, select};
pub use latitude::Latitude;
pub use math::MathFn;
pub use number::{Lane, Number};
pub use regroup::regroup;
pub(crate) use shortcut::Shortcut;
