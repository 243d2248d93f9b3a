//! `check` and `diff`.

use std::path::PathBuf;
use std::sync::Arc;

use referee_diff::Report;
use referee_passes::{Failure, FailureKind, Flags, Stage, Trace};

use crate::arguments::{CheckArguments, CheckingArguments, DiffArguments, Format};
use crate::error::Error;
use crate::input;
use crate::pipeline::Checker;
use crate::report::{self, Context};

/// Fails if the page would take the place of one of the `inputs`.
fn check_page_path(checking: &CheckingArguments, inputs: &[&PathBuf]) -> Result<(), Error> {
    let Some(page) = checking.html.as_ref().and_then(|path| path.canonicalize().ok()) else { return Ok(()) };
    let mut inputs = inputs.iter().copied().chain(&checking.search.define);
    match inputs.find(|input| input.canonicalize().is_ok_and(|input| input == page)) {
        Some(input) => Err(Error::Usage(format!("`--html` would overwrite {}", input.display()))),
        None => Ok(()),
    }
}

fn conclude(report: &Report, traces: &[Trace], context: &Context, checking: &CheckingArguments) -> Result<u8, Error> {
    report::to_stdout(&match checking.format {
        Format::Text => report::text(report, context),
        Format::Json => report::json(report, context),
    });
    if let Some(path) = &checking.html {
        crate::output::write_atomically(path, &report::html(report, traces, context))
            .map_err(|cause| Error::Usage(format!("cannot write {cause}")))?;
    }
    Ok(report.verdict().exit_code())
}

pub fn check(arguments: &CheckArguments) -> Result<u8, Error> {
    let CheckArguments { file, checking, .. } = arguments;
    check_page_path(checking, &[file])?;
    let (given, settings, source) = (Flags::new(&arguments.flags), checking.settings()?, input::source(file)?);
    let is_by_run_lines = given.passes.is_empty();
    let pipelines = if is_by_run_lines { referee_passes::run_lines(&source) } else { vec![given] };
    if pipelines.is_empty() {
        let advice = "give the tool's flags after `--`, as in `-- --canonicalize`, or in a RUN line";
        return Err(Error::Usage(format!("there is no pass to check: {advice}")));
    }
    let tool = checking.search.tool.named_or_default()?;
    let checker = Checker { tool: &tool, settings: &settings, mutations: &checking.search.mutate };
    let (mut report, mut traces) = (Report::default(), Vec::new());
    for flags in &pipelines {
        let tested = if is_by_run_lines { source.without_expected_errors(flags.split_input) } else { source.clone() };
        let stages = checker.trace(&tested, flags)?;
        let part = referee_diff::check(&stages, flags, &settings)?;
        traces.extend(stages);
        report.functions.extend(part.functions);
        report.failures.extend(part.failures);
    }
    // A replay of one of several pipelines finds its flags in the file again.
    let reading = input::reading_flags();
    let flags = if let [only] = &pipelines[..] { only } else { &reading };
    conclude(&report, &traces, &Context::of_check(file, &source, &tool, flags, &checking.search), checking)
}

pub fn diff(arguments: &DiffArguments) -> Result<u8, Error> {
    let (settings, tool) = (arguments.checking.settings()?, arguments.checking.search.tool.named());
    if !arguments.checking.search.mutate.is_empty() {
        return Err(Error::Usage("`--mutate` changes what a pass is given, and `diff` runs no pass".into()));
    }
    check_page_path(&arguments.checking, &[&arguments.before, &arguments.after])?;
    let mut traces = Vec::new();
    let (before, after) = (input::source(&arguments.before)?, input::source(&arguments.after)?);
    let report = match rayon::join(|| input::module(&before, tool.as_ref()), || input::module(&after, tool.as_ref())) {
        (Ok(before), Ok(after)) => {
            let (before, after) = (Arc::new(before), Arc::new(after));
            let stage = Stage { pass: arguments.after.to_string_lossy().into(), module: after.clone() };
            traces.push(Trace { original: Some(before.clone()), stages: vec![stage], failure: None });
            referee_diff::compare(&before, &after, &settings)?
        }
        // A program that reads JSON gets its verdict even so.
        (Err(error @ (Error::Syntax { .. } | Error::Refused(_))), _)
        | (_, Err(error @ (Error::Syntax { .. } | Error::Refused(_))))
            if arguments.checking.format == Format::Json =>
        {
            let messages = error.to_string();
            let failure = Failure {
                kind: FailureKind::InvalidInput,
                pass: None,
                summary: messages.lines().next().unwrap_or_default().into(),
                messages,
            };
            Report { functions: Vec::new(), failures: vec![failure] }
        }
        (Err(error), _) | (_, Err(error)) => return Err(error),
    };
    let mut command = vec!["diff".into(), arguments.before.clone().into(), arguments.after.clone().into()];
    command.extend(arguments.checking.search.replay_words());
    conclude(
        &report,
        &traces,
        &Context { command, sources: vec![&before, &after], tool: tool.as_ref(), flags: &input::reading_flags() },
        &arguments.checking,
    )
}
