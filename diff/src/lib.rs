//! Checks that each stage of a program refines the one before, and names the pass that broke it.
//!
//! [`check`] takes what a pipeline did to a file; [`compare`] takes two programs.

mod blame;
mod bridge;
mod chain;
mod definedness;
mod definitions;
mod encoding;
mod entry_points;
pub mod fuzz;
mod grants;
mod inputs;
mod kernels;
mod lineage;
mod literal;
mod mutation;
mod outcome;
mod parting;
mod port;
mod recorder;
mod reduce;
mod refinement;
mod report;
mod runner;
mod runs;
mod search;
mod shrink;
mod spirv;
mod symptom;
mod vscale;

pub use definedness::Definedness;
pub use definitions::{Semantics, define_operations};
pub use entry_points::{check, compare};
pub use literal::{Argument, BadArgument, parse_arguments, show_results};
pub use mutation::Mutation;
pub use parting::Parting;
pub use port::{Datum, Port};
pub use reduce::{Case, Start, reduce};
pub use report::{Coverage, Finding, FunctionReport, Report, SetAside, Verdict, WitnessArgument};
pub use runs::{Cell, Grid, Runs, TracedStep};
pub use search::Settings;
pub use symptom::{Error, Evidence, Examination, Sighting, Symptom};
