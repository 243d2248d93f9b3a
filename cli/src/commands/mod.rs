//! One module per command. Each returns its exit code.

mod check;
mod opt;
mod run;

pub use check::{check, diff};
pub use opt::{OptArguments, opt};
pub use run::run;
