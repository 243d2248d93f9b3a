//! `explain`: what an operation means, and which operations run.

mod catalogue;
mod examples;

use std::fmt::Write;

use anstyle::Style;
use catalogue::Dialect;
use clap::Args;
use examples::Example;
use referee_interp::table::{self, OpDef};

use crate::error::Error;
use crate::report;

const BOLD: Style = Style::new().bold();
const UNSUPPORTED: u8 = 3;

#[derive(Args)]
pub struct ExplainArguments {
    /// An operation such as `arith.shli`, or a dialect such as `vector` [default: list the dialects]
    name: Option<String>,
    /// Print the coverage page, in Markdown
    #[arg(long, conflicts_with = "name")]
    coverage: bool,
    /// Print only the example, as a program; for a dialect, those of its operations in MLIR 22, for `--split-input-file`
    #[arg(long, requires = "name")]
    example: bool,
}

fn operation(def: &OpDef) -> Result<String, Error> {
    let mut text = format!("{BOLD}{}{BOLD:#}\n  {}\n\n", def.name, def.meaning);
    for (title, rule) in [("poison", def.poison), ("undefined", def.undefined), ("latitude", def.latitude)] {
        let _ = writeln!(text, "{BOLD}{title:>11}:{BOLD:#} {}", rule.unwrap_or("None of its own."));
    }
    if let Some(example) = Example::of(def.name) {
        let trace = example.run()?;
        if !examples::has_word(&trace, def.name) {
            let _ = write!(text, "\n{BOLD}In a program:{BOLD:#}\n{}", example.program);
        }
        let _ = write!(text, "\n{BOLD}An example, run just now:{BOLD:#}\n{trace}");
    }
    Ok(text)
}

fn dialect(dialect: &Dialect) -> String {
    let width = dialect.supported.iter().map(|def| def.name.len()).max().unwrap_or(0);
    let mut text = format!("{BOLD}{}{BOLD:#}: {}\n", dialect.name, dialect.tally());
    for def in &dialect.supported {
        let _ = writeln!(text, "  {:width$}  {}", def.name, def.meaning);
    }
    if !dialect.missing.is_empty() {
        let _ = writeln!(text, "\n{BOLD}unsupported:{BOLD:#} {}", dialect.missing.join(", "));
    }
    text
}

fn programs<'a>(operations: impl IntoIterator<Item = &'a OpDef>) -> String {
    let mut programs: Vec<_> = operations.into_iter().filter_map(|def| Some(Example::of(def.name)?.program)).collect();
    programs.dedup();
    programs.join("// -----\n")
}

pub fn explain(arguments: &ExplainArguments) -> Result<u8, Error> {
    let dialects = catalogue::dialects();
    let Some(name) = arguments.name.as_deref().map(|name| name.trim_matches(['"', '.'])) else {
        let line = |dialect: &Dialect| format!("{:<15} {}\n", dialect.name, dialect.tally());
        let text = if arguments.coverage { catalogue::page(&dialects) } else { dialects.iter().map(line).collect() };
        report::to_stdout(&text);
        return Ok(0);
    };
    let is_missing = |dialect: &Dialect| dialect.missing.iter().any(|op| name == format!("{}.{op}", dialect.name));
    let (text, exit) = if let Some(def) = table::find(name) {
        (if arguments.example { programs([def]) } else { operation(def)? }, 0)
    } else if let Some(found) = dialects.iter().find(|dialect| dialect.name == name) {
        (if arguments.example { programs(found.current.iter().copied()) } else { dialect(found) }, 0)
    } else if dialects.iter().any(is_missing) {
        (format!("{name} is an operation of MLIR 22 that is unsupported\n"), UNSUPPORTED)
    } else {
        let near = catalogue::near_misses(name, &dialects);
        let advice = if near.is_empty() {
            "`explain` alone lists the dialects".into()
        } else {
            format!("did you mean {}?", near.join(", "))
        };
        return Err(Error::Usage(format!("there is no operation or dialect `{name}`; {advice}")));
    };
    report::to_stdout(&text);
    Ok(exit)
}
