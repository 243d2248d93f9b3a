//! The `vector` dialect.

pub mod print;
