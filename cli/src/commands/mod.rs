//! One module per command. Each returns its exit code.

mod check;
mod run;

pub use check::{check, diff};
pub use run::run;
