//! `check` and `diff`.

use std::ffi::OsStr;
use std::sync::Arc;

use referee_diff::Report;
use referee_passes::{Failure, FailureKind, Flags};

use crate::arguments::{CheckArguments, DiffArguments, Format};
use crate::error::Error;
use crate::input;
use crate::report::{self, Context};

fn conclude(report: &Report, context: &Context, format: Format) -> u8 {
    report::to_stdout(&match format {
        Format::Text => report::text(report, context),
        Format::Json => report::json(report, context),
    });
    report.verdict().exit_code()
}

pub fn check(arguments: &CheckArguments) -> Result<u8, Error> {
    let (flags, settings) = (Flags::new(&arguments.flags), arguments.checking.settings()?);
    if flags.passes.is_empty() {
        return Err(Error::Usage(
            "there is no pass to check: give the tool's flags after `--`, as in `-- --canonicalize`".into(),
        ));
    }
    let (source, tool) = (input::source(&arguments.file)?, arguments.checking.tool.named_or_default()?);
    let report = referee_diff::check(&tool.trace(&source, &flags)?, &flags, &settings)?;
    let command = vec![OsStr::new("check"), arguments.file.as_os_str()];
    Ok(conclude(
        &report,
        &Context { command, sources: vec![&source], tool: Some(&tool), flags: &flags },
        arguments.checking.format,
    ))
}

pub fn diff(arguments: &DiffArguments) -> Result<u8, Error> {
    let (settings, tool) = (arguments.checking.settings()?, arguments.checking.tool.named());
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
    let command = vec![OsStr::new("diff"), arguments.before.as_os_str(), arguments.after.as_os_str()];
    Ok(conclude(
        &report,
        &Context { command, sources: vec![&before, &after], tool: tool.as_ref(), flags: &input::reading_flags() },
        arguments.checking.format,
    ))
}
