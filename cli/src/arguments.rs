//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum};
use referee_diff::Settings;
use referee_interp::Limits;
use referee_passes::{Tool, ToolLimits};

use crate::error::Error;
use crate::resources::affordable_bytes;

const MIB: u64 = 1 << 20;

fn vscale_parser() -> clap::builder::RangedU64ValueParser<usize> {
    (1..=1024).into()
}

/// Runs MLIR at every level, and names the pass that changed its meaning.
#[derive(Parser)]
#[command(name = "mlir-referee", version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub reading: ReadingLimits,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run a function, and report any undefined behaviour
    #[command(after_help = "Example:\n  mlir-referee run gcd.mlir -e gcd --arg 12 --arg 18 --opt mlir-opt")]
    Run(RunArguments),
    /// Check that one program refines another
    #[command(after_help = "Example:\n  mlir-referee diff before.mlir after.mlir --opt mlir-opt")]
    Diff(DiffArguments),
    /// Run a pipeline, and check the program after each pass
    #[command(after_help = "Example:\n  mlir-referee check f.mlir --opt mlir-opt-22 -- --cse --canonicalize")]
    Check(CheckArguments),
    /// Read and verify a program, run the built-in lowerings, and print it
    #[command(after_help = "Example:\n  mlir-referee opt loops.mlir --lower-affine -o lowered.mlir")]
    Opt(crate::commands::OptArguments),
    /// Say whether a report's input is valid and defined, which pass fails, and in which versions
    #[command(after_help = "Example:\n  mlir-referee triage crash.mlir --format markdown -- --convert-vector-to-scf")]
    Triage(crate::triage::TriageArguments),
    /// Shrink the program, the pipeline and the witness of a finding
    #[command(after_help = "Example:\n  mlir-referee reduce big.mlir -o small.mlir -- --cse --canonicalize")]
    Reduce(crate::reduce::ReduceArguments),
    /// Look for bugs in passes with generated or mutated programs
    #[command(after_help = "Example:\n  mlir-referee fuzz --out findings --family vector,tensor --time 600")]
    Fuzz(crate::fuzz::FuzzArguments),
    /// Check folders of lit tests, each by its own RUN lines
    #[command(after_help = "Example:\n  mlir-referee suite test/Dialect/Arith --opt mlir-opt-22 --mutate bake-inputs")]
    Suite(crate::suite::SuiteArguments),
    /// Say what an operation means, or which operations of a dialect run
    #[command(after_help = "Example:\n  mlir-referee explain arith.shli")]
    Explain(crate::explain::ExplainArguments),
    /// Print a script that completes commands in a shell
    #[command(after_help = "Example:\n  source <(mlir-referee completions bash)")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct RunArguments {
    /// The program; `-` is standard input
    pub file: PathBuf,
    /// The function to run [default: main, else the only function]
    #[arg(short, long)]
    pub entry: Option<String>,
    /// An argument: an MLIR literal such as `5` or `[1.0, 2.5]`, or a .npy file
    #[arg(long = "arg", value_name = "VALUE", allow_hyphen_values = true)]
    pub arguments: Vec<String>,
    /// The factor by which scalable vectors are multiplied
    #[arg(long, value_name = "FACTOR", default_value_t = referee_interp::Options::default().vscale, value_parser = vscale_parser())]
    pub vscale: usize,
    #[command(flatten)]
    pub tool: ToolArguments,
    #[command(flatten)]
    pub limits: LimitArguments,
    #[command(flatten)]
    pub trace: crate::report::TraceArguments,
}

#[derive(Args)]
pub struct DiffArguments {
    /// The source program
    pub before: PathBuf,
    /// The program that should refine it
    pub after: PathBuf,
    #[command(flatten)]
    pub checking: CheckingArguments,
}

#[derive(Args)]
pub struct CheckArguments {
    /// The program; `-` is standard input
    pub file: PathBuf,
    #[command(flatten)]
    pub checking: CheckingArguments,
    /// The tool's own flags, unchanged [default: those of the file's RUN lines]
    #[arg(last = true)]
    pub flags: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

#[derive(Args)]
pub struct CheckingArguments {
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub format: Format,
    /// Also write the report as one web page
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Check only this function
    #[arg(short, long)]
    pub entry: Option<String>,
    /// Try only this input: an MLIR literal or a .npy file for each parameter
    #[arg(long = "arg", value_name = "VALUE", allow_hyphen_values = true, requires = "entry")]
    pub arguments: Vec<String>,
    #[command(flatten)]
    pub search: SearchArguments,
}

#[derive(Args)]
pub struct SearchArguments {
    /// Change each test before the passes see it
    #[arg(long, value_enum, value_delimiter = ',')]
    pub mutate: Vec<crate::pipeline::MutationName>,
    /// A file of functions that define operations of your own dialects
    #[arg(long, value_name = "FILE")]
    pub define: Option<PathBuf>,
    /// Also try inputs in which two parameters of one type are the same buffer
    #[arg(long)]
    pub alias: bool,
    /// Chooses the inputs, and what declared-only functions return
    #[arg(long, default_value_t = Settings::default().seed)]
    pub seed: u64,
    /// The most inputs to try for each function
    #[arg(long, value_name = "COUNT", default_value_t = Settings::default().inputs, value_parser = clap::value_parser!(u64).range(1..))]
    pub inputs: u64,
    /// Check scalable vectors at this factor alone [default: 1, 2 and 4]
    #[arg(long, value_name = "FACTOR", value_parser = vscale_parser())]
    pub vscale: Option<usize>,
    #[command(flatten)]
    pub tool: ToolArguments,
    #[command(flatten)]
    pub limits: LimitArguments,
}

#[derive(Args)]
pub struct ToolArguments {
    /// An mlir-opt, another *-opt tool, or `builtin`. Passes default to $MLIR_OPT, then the newest mlir-opt on the PATH
    #[arg(long, value_name = "TOOL")]
    pub opt: Option<OsString>,
    /// The longest that one run of the tool may take
    #[arg(long, value_name = "SECONDS", default_value_t = ToolLimits::default().time.as_secs(), help_heading = "Limits")]
    pub tool_time: u64,
    /// The tool's address space; 0 for no limit, which sanitizer builds need
    #[arg(long, value_name = "MIB", default_value_t = ToolLimits::default().memory.unwrap_or(0) / MIB, help_heading = "Limits")]
    pub tool_memory: u64,
    /// The most that one run of the tool may print
    #[arg(long, value_name = "MIB", default_value_t = ToolLimits::default().output / MIB, help_heading = "Limits")]
    pub tool_output: u64,
}

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitArguments {
    /// The most steps, each about one scalar operation, in one run
    #[arg(long, value_name = "COUNT")]
    pub max_steps: Option<u64>,
    /// The most memory that a program may hold
    #[arg(long, value_name = "MIB")]
    pub max_memory: Option<u64>,
    /// The deepest nesting of calls
    #[arg(long, value_name = "COUNT")]
    pub max_call_depth: Option<usize>,
}

#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Limits")]
pub struct ReadingLimits {
    /// The largest file that is read
    #[arg(long, value_name = "MIB", default_value_t = 1024, global = true)]
    pub max_file_size: u64,
    /// The deepest nesting of regions, types and attributes
    #[arg(long, value_name = "COUNT", default_value_t = referee_ir::ReadOptions::default().max_nesting, global = true)]
    pub max_nesting: usize,
}

impl LimitArguments {
    pub fn over(&self, defaults: Limits) -> Limits {
        let memory = defaults.memory.min(affordable_bytes());
        Limits {
            steps: self.max_steps.unwrap_or(defaults.steps),
            memory: self.max_memory.map_or(memory, |size| size.saturating_mul(MIB)),
            call_depth: self.max_call_depth.unwrap_or(defaults.call_depth),
            ..defaults
        }
    }
}

impl ToolArguments {
    fn limits(&self) -> ToolLimits {
        let memory = Some(self.tool_memory.saturating_mul(MIB)).filter(|&bytes| bytes > 0);
        ToolLimits {
            time: Duration::from_secs(self.tool_time),
            memory,
            output: self.tool_output.saturating_mul(MIB).min(affordable_bytes() / 2),
        }
    }

    /// The tool that was named, if one was.
    pub fn named(&self) -> Option<Tool> {
        self.opt.as_ref().map(|program| crate::input::with_read_options(Tool::new(program, self.limits())))
    }

    pub fn named_or_default(&self) -> Result<Tool, Error> {
        Ok(self.named().map_or_else(|| Tool::find(self.limits()).map(crate::input::with_read_options), Ok)?)
    }
}

impl SearchArguments {
    pub fn settings(&self) -> Result<Settings, Error> {
        let definitions =
            |path| crate::input::module(&crate::input::source(path)?, self.tool.named().as_ref()).map(Into::into);
        Ok(Settings {
            seed: self.seed,
            inputs: self.inputs,
            vscale: self.vscale,
            aliases: self.alias,
            limits: self.limits.over(Settings::default().limits),
            definitions: self.define.as_deref().map(definitions).transpose()?,
            ..Settings::default()
        })
    }

    /// The options that a replay needs as well.
    pub fn replay_words(&self) -> Vec<std::ffi::OsString> {
        let mutations = self
            .mutate
            .iter()
            .filter_map(ValueEnum::to_possible_value)
            .map(|name| ["--mutate".into(), name.get_name().into()]);
        mutations.chain(self.define.iter().map(|path| ["--define".into(), path.into()])).flatten().collect()
    }
}

impl CheckingArguments {
    pub fn settings(&self) -> Result<Settings, Error> {
        Ok(Settings {
            traces_findings: self.format == Format::Text || self.html.is_some(),
            function: self.entry.as_ref().map(|name| name.trim_start_matches('@').into()),
            arguments: Some(crate::input::arguments(&self.arguments)?).filter(|arguments| !arguments.is_empty()),
            ..self.search.settings()?
        })
    }
}
