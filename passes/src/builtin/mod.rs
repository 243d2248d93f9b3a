//! Reference versions of five of MLIR's lowerings, which run in this process.

mod attributes;
mod lower_affine;
mod pipeline;
mod rewrite;
mod scf_to_spirv;
mod spirv_to_llvm;
mod structured;
mod transfer;
mod vector_to_gpu;
mod vector_to_scf;

use std::sync::Arc;

use referee_ir::{Module, Name, Operation, Position, ReadOptions, VerifyError};

use crate::{Chunk, Error, Failure, FailureKind, Flags, Source, Stage, Trace};
pub use pipeline::Pipeline;
use rewrite::Rewriter;

/// What `--opt` calls these passes.
pub const NAME: &str = "builtin";

struct Pass {
    name: &'static str,
    /// MLIR's options for the pass, each with the one value that is implemented.
    defaults: &'static [(&'static str, &'static str)],
    run: fn(&Rewriter, &mut Operation) -> Result<(), VerifyError>,
}

const PASSES: &[Pass] = &[
    Pass { name: "lower-affine", defaults: &[], run: lower_affine::run },
    Pass {
        name: "convert-vector-to-scf",
        defaults: &[
            ("target-rank", "1"),
            ("full-unroll", "false"),
            ("lower-tensors", "false"),
            ("lower-scalable", "false"),
        ],
        run: vector_to_scf::run,
    },
    Pass { name: "convert-vector-to-gpu", defaults: &[("use-nvgpu", "false")], run: vector_to_gpu::run },
    Pass { name: "convert-scf-to-spirv", defaults: &[], run: scf_to_spirv::run },
    Pass { name: "convert-spirv-to-llvm", defaults: &[("client-api", "Unknown")], run: spirv_to_llvm::run },
];

/// Why a chunk could not be read, or a pass did not finish.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub kind: FailureKind,
    pub pass: Option<Name>,
    pub position: Option<Position>,
    pub message: String,
}

impl Diagnostic {
    fn of(error: VerifyError, kind: FailureKind, pass: Option<&str>) -> Diagnostic {
        let message = format!("`{}` {}", error.name, error.message);
        Diagnostic { kind, pass: pass.map(Name::from), position: error.position, message }
    }
}

impl From<Diagnostic> for Failure {
    fn from(Diagnostic { kind, pass, position, message }: Diagnostic) -> Failure {
        let summary = position.map_or(String::new(), |position| format!("{position}: ")) + "error: " + &message;
        Failure { kind, pass, messages: summary.clone(), summary }
    }
}

/// Reads and verifies one chunk of `source`.
pub fn read(source: &Source, chunk: &Chunk, options: &ReadOptions) -> Result<Module, Diagnostic> {
    let kind = FailureKind::InvalidInput;
    let options = ReadOptions { first_line: chunk.first_line, ..options.clone() };
    let text = String::from_utf8_lossy(&source.bytes[chunk.range.clone()]);
    let module = referee_ir::read_with(&text, &source.name, &options).map_err(|error| Diagnostic {
        kind,
        pass: None,
        position: Some(error.position),
        message: error.message,
    })?;
    referee_ir::verify(&module).map_err(|error| Diagnostic::of(error, kind, None))?;
    Ok(module)
}

/// What the passes in `flags` do to each chunk of `source`.
pub(crate) fn trace(source: &Source, flags: &Flags, options: &ReadOptions) -> Result<Vec<Trace>, Error> {
    let pipeline = Pipeline::new(&flags.passes)?;
    let trace = |chunk: &Chunk| match read(source, chunk, options) {
        Err(refusal) => Trace { original: None, stages: Vec::new(), failure: Some(refusal.into()) },
        Ok(module) => {
            let (original, mut stages) = (Some(Arc::new(module.clone())), Vec::new());
            let outcome = pipeline.run(module, |pass, module| {
                stages.push(Stage { pass: pass.into(), module: Arc::new(module.clone()) });
            });
            Trace { original, stages, failure: outcome.err().map(Into::into) }
        }
    };
    Ok(source.chunks(flags.split_input).iter().map(trace).collect())
}
