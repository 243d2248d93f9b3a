//! MLIR text to a tree of operations and back, with no link to LLVM.
//!
//! ```
//! let text = r#"%0 = "arith.constant"() <{value = 7 : i32}> : () -> i32"#;
//! let module = referee_ir::read(text, "seven.mlir").unwrap();
//! let constant = &module.root.regions[0].blocks[0].operations[0];
//! assert_eq!(constant.integer("value"), Some(7));
//! ```

pub mod affine;
mod attribute;
pub mod dialects;
mod elements;
mod fingerprint;
pub mod float;
mod location;
mod module;
mod operation;
mod print;
mod read;
mod symbols;
mod syntax;
mod types;
mod verify;

pub use attribute::{Attribute, AttributeKind, DialectText, Dictionary, StridedLayout};
pub use elements::Elements;
pub use fingerprint::Fingerprints;
pub use location::{Location, Position};
pub use module::{Module, Release};
pub use operation::{Block, OpId, Operation, Region, ValueId};
pub use print::{PrintOptions, print};
pub use read::{ReadError, ReadOptions, read, read_attribute, read_type, read_with};
pub use symbols::{Symbol, SymbolId, SymbolTable};
pub use types::{Dimension, FunctionType, MemRefType, Signedness, TensorType, Type, TypeKind, VectorType};
pub use verify::{VerifyError, verify};

/// A cheaply cloned identifier.
pub type Name = std::sync::Arc<str>;
