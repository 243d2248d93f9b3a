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
mod resources;
mod shard;
mod subject;
mod suite;
mod triage;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use arguments::{Arguments, Command};

const INTERRUPTED: i32 = 130;

fn main() -> ExitCode {
    let Arguments { command, reading } = Arguments::parse();
    input::set_limits(reading);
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
            // clap_complete 4.6 spells a hyphenated name in two ways, so that bash would complete no subcommand.
            report::to_stdout(&String::from_utf8_lossy(&script).replace("mlir__subcmd__referee", "mlir__referee"));
            Ok(0)
        }
    };
    let outcome = match resources::threads(reading.max_nesting) {
        Ok(pool) => pool.install(run),
        Err(cause) => Err(error::Error::Usage(format!("cannot start threads: {cause}"))),
    };
    outcome.and_then(|code| output::finish_stdout().map(|()| code)).unwrap_or_else(|error| error.report()).into()
}
