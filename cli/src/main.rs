//! The `mlir-referee` command.

mod arguments;
mod commands;
mod error;
mod input;
mod npy;
mod report;

use std::process::ExitCode;

use clap::Parser;

use arguments::{Arguments, Command};

/// Deeply nested IR is read, decoded and dropped by recursion. Only the part in use is ever touched.
const STACK_BYTES: usize = 64 << 20;
const INTERRUPTED: i32 = 130;

fn main() -> ExitCode {
    let Arguments { command } = Arguments::parse();
    // Without the handler, a tool is only left to finish by itself.
    let _ = ctrlc::set_handler(|| {
        let _no_more_tools = referee_passes::kill_running_tools();
        std::process::exit(INTERRUPTED);
    });
    let run = || match &command {
        Command::Run(arguments) => commands::run(arguments),
        Command::Diff(arguments) => commands::diff(arguments),
        Command::Check(arguments) => commands::check(arguments),
    };
    let outcome = match rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build() {
        Ok(pool) => pool.install(run),
        Err(cause) => Err(error::Error::Usage(format!("cannot start threads: {cause}"))),
    };
    outcome.unwrap_or_else(|error| error.report()).into()
}
