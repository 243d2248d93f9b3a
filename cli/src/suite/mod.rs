//! `suite`: checks folders of lit tests by their own RUN lines.

mod record;
mod summary;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use indicatif::ProgressBar;
use rayon::prelude::*;
use referee_diff::{Settings, Verdict};
use referee_passes::Tool;

use crate::arguments::SearchArguments;
use crate::error::Error;
use crate::pipeline::Checker;
use crate::report::{self, Context};
use crate::shard::Shard;
use record::Record;
use summary::Results;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum SuiteFormat {
    Text,
    /// One JSON object for each function
    Jsonl,
    Junit,
}

#[derive(Args)]
pub struct SuiteArguments {
    /// Tests, folders of them, or .jsonl results of earlier runs to merge
    #[arg(required = true)]
    pub paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t = SuiteFormat::Text)]
    pub format: SuiteFormat,
    /// Results of an earlier run, as JSON Lines: only findings that are not in it fail the suite
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Check only this share of the tests
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    pub shard: Shard,
    #[command(flatten)]
    pub search: SearchArguments,
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension == wanted)
}

pub fn tests_under(path: &Path) -> Result<Vec<PathBuf>, Error> {
    let entries = walkdir::WalkDir::new(path).sort_by_file_name().into_iter().collect::<Result<Vec<_>, _>>();
    let entries = entries.map_err(|cause| Error::Usage(cause.to_string()))?;
    let is_test = |entry: &walkdir::DirEntry| {
        entry.path().is_file() && (entry.depth() == 0 || has_extension(entry.path(), "mlir"))
    };
    Ok(entries.into_iter().filter(is_test).map(walkdir::DirEntry::into_path).collect())
}

fn check_file(path: &Path, tool: &Tool, settings: &Settings, search: &SearchArguments) -> Result<Vec<Record>, Error> {
    let source = crate::input::source(path)?;
    let (checker, lines) = (Checker { tool, settings, mutations: &search.mutate }, referee_passes::run_lines(&source));
    if lines.is_empty() {
        return Ok(vec![Record::of_file(
            &source.name,
            Verdict::Skipped,
            "no RUN line gives it to an opt tool with a pass".into(),
        )]);
    }
    let mut records = Vec::new();
    for flags in &lines {
        match checker.check(&source.without_expected_errors(flags.split_input), flags) {
            Ok(report) => {
                let context = Context::of_check(path, &source, tool, flags, search);
                records.extend(Record::of_report(&source.name, &report, |function| {
                    Some(context.replay(function, function.finding.as_ref()?))
                }));
            }
            Err(Error::Tool(referee_passes::Error::BadFlags { .. })) => {
                records.push(Record::of_file(
                    &source.name,
                    Verdict::Unchecked,
                    "the tool does not accept the flags of a RUN line".into(),
                ));
            }
            Err(error) => return Err(error),
        }
    }
    Ok(records)
}

fn check_all(tests: &[PathBuf], search: &SearchArguments) -> Result<Vec<Record>, Error> {
    let (tool, settings) = (search.tool.named_or_default()?, search.settings()?);
    let progress = ProgressBar::new(tests.len() as u64);
    let check = |path: &PathBuf| {
        let outcome = catch_unwind(AssertUnwindSafe(|| check_file(path, &tool, &settings, search)));
        let unchecked = |reason| Ok(vec![Record::of_file(&path.to_string_lossy(), Verdict::Unchecked, reason)]);
        progress.inc(1);
        match outcome {
            Ok(Ok(records)) => Ok(records),
            Ok(Err(fatal @ Error::Tool(referee_passes::Error::CannotRun { .. }))) => Err(fatal),
            Ok(Err(error)) => unchecked(error.to_string()),
            Err(_) => unchecked("the checker itself failed on this file".into()),
        }
    };
    let records = tests.par_iter().with_max_len(1).map(check).collect::<Result<Vec<_>, _>>();
    progress.finish_and_clear();
    Ok(records?.concat())
}

pub fn suite(arguments: &SuiteArguments) -> Result<u8, Error> {
    let baseline = arguments.baseline.as_deref().map_or(Ok(Vec::new()), Record::read_all)?;
    let (earlier, paths): (Vec<_>, Vec<_>) = arguments.paths.iter().partition(|path| has_extension(path, "jsonl"));
    let mut records = earlier.iter().map(|path| Record::read_all(path)).collect::<Result<Vec<_>, _>>()?.concat();
    if !paths.is_empty() {
        let tests = paths.iter().map(|path| tests_under(path)).collect::<Result<Vec<_>, _>>()?.concat();
        if tests.is_empty() {
            return Err(Error::Usage("there is no .mlir file under these paths".into()));
        }
        let own: Vec<_> =
            (0..).zip(tests).filter(|(number, _)| arguments.shard.holds(*number)).map(|(_, path)| path).collect();
        records.extend(check_all(&own, &arguments.search)?);
    }
    records.sort_by(|a, b| a.file.cmp(&b.file));
    let results = Results { records, baseline };
    report::to_stdout(&match arguments.format {
        SuiteFormat::Text => results.text(),
        SuiteFormat::Jsonl => results.json_lines(),
        SuiteFormat::Junit => results.junit().map_err(|cause| Error::Usage(cause.to_string()))?,
    });
    Ok((results.new_findings() > 0).into())
}
