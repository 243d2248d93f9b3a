//! The `mlir-referee` command.

mod arguments;
mod commands;
mod error;
mod explain;
mod fuzz;
mod input;
mod npy;
mod output;
mod pipeline;
mod reduce;
mod report;
mod shard;
mod subject;
mod suite;
mod triage;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use arguments::{Arguments, Command};

/// Nested IR is read, decoded and dropped by recursion. Only the part of a stack that is in use is ever touched.
const STACK_BYTES_PER_LEVEL: usize = 16 << 10;
const LEAST_STACK_BYTES: usize = 16 << 20;
const INTERRUPTED: i32 = 130;

fn main() -> ExitCode {
    let Arguments { command, reading } = Arguments::parse();
    input::set_limits(reading);
    let stack_bytes = reading.max_nesting.saturating_mul(STACK_BYTES_PER_LEVEL).max(LEAST_STACK_BYTES);
    // Without the handler, a tool is only left to finish by itself.
    let _ = ctrlc::set_handler(|| {
        let _no_more_tools = referee_passes::kill_running_tools();
        std::process::exit(INTERRUPTED);
    });
    let run = || match &command {
        Command::Run(arguments) => commands::run(arguments),
        Command::Opt(arguments) => commands::opt(arguments),
        Command::Diff(arguments) => commands::diff(arguments),
        Command::Check(arguments) => commands::check(arguments),
        Command::Triage(arguments) => triage::triage(arguments),
        Command::Reduce(arguments) => reduce::reduce(arguments),
        Command::Fuzz(arguments) => fuzz::fuzz(arguments),
        Command::Suite(arguments) => suite::suite(arguments),
        Command::Explain(arguments) => explain::explain(arguments),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Arguments::command(), "mlir-referee", &mut script);
            report::to_stdout(&String::from_utf8_lossy(&script));
            Ok(0)
        }
    };
    let outcome = match rayon::ThreadPoolBuilder::new().stack_size(stack_bytes).build() {
        Ok(pool) => pool.install(run),
        Err(cause) => Err(error::Error::Usage(format!("cannot start threads: {cause}"))),
    };
    outcome.unwrap_or_else(|error| error.report()).into()
}
