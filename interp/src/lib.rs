//! A reference interpreter for MLIR that detects undefined behaviour.
//!
//! A [`Program`] decodes each function once, into instructions over numbered slots. A [`Machine`] runs them.
//!
//! ```
//! use referee_interp::{Limits, Machine, Options, Printer, Program, Value, Word};
//!
//! let module = referee_ir::read(r#"
//!   "func.func"() <{function_type = (i8) -> i8, sym_name = "double"}> ({
//!   ^bb0(%x: i8):
//!     %0 = "arith.addi"(%x, %x) : (i8, i8) -> i8
//!     "func.return"(%0) : (i8) -> ()
//!   }) : () -> ()"#, "double.mlir").unwrap();
//! let program = Program::new(&module, Options::default());
//! let double = program.symbols.child(None, "double").unwrap();
//! let mut machine = Machine::new(&program, Limits::default(), Printer::new(std::io::sink()));
//! let results = machine.call(double, &[Value::word(Word::new(200))]).unwrap();
//! assert_eq!(*results[0].words(), [Word::new(144)]);
//! ```

mod constant;
mod decode;
mod dialects;
mod exec;
mod fault;
mod host;
mod layout;
mod memory;
mod packed;
mod program;
mod runtime;
pub mod scalar;
mod show;
mod spirv_layout;
pub mod table;
pub mod trace;
mod value;
mod view;
mod word;

pub use constant::constant_words;
pub use dialects::affine::eval::evaluate as evaluate_affine;
pub use dialects::gpu::{Needs, known_sizes};
pub use exec::{Dim3, Launch, Limits, Machine, Thread, WARP_SIZE};
pub use fault::{Assumption, Cause, Fault, Limit, Result, Undefined};
pub use host::{ExternalCall, Host, Printed, Printer};
pub use layout::{Field, Layout, LayoutKind, ScalarType};
pub use memory::{Allocation, Memory, Storage};
pub use packed::Packed;
pub use program::{Options, Program};
pub use runtime::is_library_function;
pub use show::{show_array, show_element};
pub use value::{Indices, Shape, Tensor, Value, Words, for_each_index};
pub use view::View;
pub use word::Word;
