//! `check` and `diff`.

use std::sync::Arc;

use referee_diff::Report;
use referee_passes::{Failure, FailureKind, Flags};

use crate::arguments::{CheckArguments, DiffArguments, Format};
use crate::error::Error;
use crate::input;
use crate::pipeline::Checker;
use crate::report::{self, Context};

fn conclude(report: &Report, context: &Context, format: Format) -> u8 {
    report::to_stdout(&match format {
        Format::Text => report::text(report, context),
        Format::Json => report::json(report, context),
    });
    report.verdict().exit_code()
}

pub fn check(arguments: &CheckArguments) -> Result<u8, Error> {
    let CheckArguments { file, checking, .. } = arguments;
    let (given, settings, source) = (Flags::new(&arguments.flags), checking.settings()?, input::source(file)?);
    let is_by_run_lines = given.passes.is_empty();
    let pipelines = if is_by_run_lines { referee_passes::run_lines(&source) } else { vec![given] };
    if pipelines.is_empty() {
        let advice = "give the tool's flags after `--`, as in `-- --canonicalize`, or in a RUN line";
        return Err(Error::Usage(format!("there is no pass to check: {advice}")));
    }
    let tool = checking.search.tool.named_or_default()?;
    let checker = Checker { tool: &tool, settings: &settings, mutations: &checking.search.mutate };
    let mut report = Report::default();
    for flags in &pipelines {
        let tested = if is_by_run_lines { source.without_expected_errors(flags.split_input) } else { source.clone() };
        let part = checker.check(&tested, flags)?;
        report.functions.extend(part.functions);
        report.failures.extend(part.failures);
    }
    // A replay of one of several pipelines finds its flags in the file again.
    let reading = input::reading_flags();
    let flags = if let [only] = &pipelines[..] { only } else { &reading };
    Ok(conclude(&report, &Context::of_check(file, &source, &tool, flags, &checking.search), checking.format))
}

pub fn diff(arguments: &DiffArguments) -> Result<u8, Error> {
    let (settings, tool) = (arguments.checking.settings()?, arguments.checking.search.tool.named());
    if !arguments.checking.search.mutate.is_empty() {
        return Err(Error::Usage("`--mutate` changes what a pass is given, and `diff` runs no pass".into()));
    }
    let (before, after) = (input::source(&arguments.before)?, input::source(&arguments.after)?);
    let report = match rayon::join(|| input::module(&before, tool.as_ref()), || input::module(&after, tool.as_ref())) {
        (Ok(before), Ok(after)) => referee_diff::compare(&Arc::new(before), &Arc::new(after), &settings)?,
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
    Ok(conclude(
        &report,
        &Context { command, sources: vec![&before, &after], tool: tool.as_ref(), flags: &input::reading_flags() },
        arguments.checking.format,
    ))
}
