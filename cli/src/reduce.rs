//! `reduce`.

use std::path::{Path, PathBuf};

use clap::Args;
use indicatif::ProgressBar;
use referee_diff::{Case, Examination, Report, Start, Verdict};
use referee_ir::Module;

use crate::arguments::SearchArguments;
use crate::error::Error;
use crate::output::write_atomically;
use crate::report::{self, inert};
use crate::subject::Subject;

const NOTHING_TO_REDUCE: u8 = 3;

#[derive(Args)]
pub struct ReduceArguments {
    /// The program, a test with a RUN line, or a crash reproducer; `-` is standard input
    pub file: PathBuf,
    /// Where the smallest program so far is kept; `-` prints the last one
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// Let the output replace the input
    #[arg(long)]
    pub overwrite: bool,
    /// Start from the IR just before the pass at fault, so that this pass alone is left
    #[arg(long)]
    pub isolate: bool,
    /// Look for a miscompile only in this function
    #[arg(short, long)]
    pub entry: Option<String>,
    #[command(flatten)]
    pub search: SearchArguments,
    /// The tool's own flags, unchanged [default: those in the file]
    #[arg(last = true)]
    pub flags: Vec<String>,
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

fn no_finding(report: &Report, tool: &str) -> Result<u8, Error> {
    if let Some(refusal) = report.failures.iter().find(|_| report.verdict() == Verdict::InvalidInput) {
        return Err(Error::Refused(refusal.messages.clone()));
    }
    let gravest = report.functions.iter().filter(|function| function.verdict == report.verdict());
    let reason = gravest.filter_map(|it| it.reason.as_ref()).next().map_or(String::new(), |it| format!(" ({it})"));
    let verdict = report.verdict();
    report::to_stderr(&inert(&format!(
        "there is no finding to reduce: with {tool} the verdict is {verdict}{reason}\n"
    )));
    Ok(NOTHING_TO_REDUCE)
}

pub fn reduce(arguments: &ReduceArguments) -> Result<u8, Error> {
    let ReduceArguments { file, output, search, .. } = arguments;
    if is_same_file(file, output) && !arguments.overwrite {
        return Err(Error::Usage("the output is the input; choose another, or pass `--overwrite`".into()));
    }
    let (tool, settings) = (search.tool.named_or_default()?, search.settings()?);
    let function = arguments.entry.as_ref().map(|name| name.trim_start_matches('@').into());
    let first_settings = referee_diff::Settings { function, ..settings.clone() };
    let (mut found, mut all) = (Vec::new(), Report::default());
    for subject in Subject::load(file, &arguments.flags)? {
        let Examination { report, sightings, .. } = subject.examine(&tool, &first_settings, search)?;
        all.functions.extend(report.functions);
        all.failures.extend(report.failures);
        found.extend(sightings.into_iter().next().map(|sighting| (sighting, subject)));
    }
    let Some((sighting, subject)) = found.into_iter().rev().max_by_key(|(sighting, _)| sighting.symptom.verdict) else {
        return no_finding(&all, &tool.name());
    };
    // A tool that dies while reading leaves the reading to us.
    let read = || crate::input::module(&subject.source, None);
    let module = sighting.program.as_deref().map_or_else(read, |module| Ok(Module::clone(module)))?;
    let case = Case { module, flags: subject.flags, sighting };

    let (first_count, progress, is_piped) = (case.operation_count(), ProgressBar::new_spinner(), output == "-");
    let mut save = |case: &Case| {
        progress.set_message(format!(
            "{}: {} of {first_count} operations",
            case.sighting.symptom,
            case.operation_count()
        ));
        if output.is_file() || !(is_piped || output.exists()) {
            write_atomically(output, &case.draft(&tool))
        } else {
            Ok(())
        }
    };
    let start = if arguments.isolate { Start::Culprit } else { Start::Source };
    progress.enable_steady_tick(std::time::Duration::from_millis(200));
    let mut best = referee_diff::reduce(case, &tool, &settings, start, &mut save)?;
    let text = best.polish(&tool, &settings);
    progress.finish_and_clear();
    match is_piped {
        true => report::to_stdout(&text),
        false => write_atomically(output, &text).map_err(referee_diff::Error::Save)?,
    }
    let (symptom, count) = (&best.sighting.symptom, best.operation_count());
    report::to_stderr(&inert(&format!("{symptom}: reduced from {first_count} operations to {count}\n")));
    Ok(0)
}
