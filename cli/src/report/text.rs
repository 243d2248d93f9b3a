//! The text form of a report.

use std::fmt::{Result, Write};

use anstyle::{AnsiColor, Style};
use referee_diff::{Coverage, Finding, FunctionReport, Report, Runs, SetAside, TracedStep, Verdict, WitnessArgument};
use referee_ir::{Module, PrintOptions};
use referee_passes::Failure;
use similar::{ChangeTag, TextDiff};

use super::{Context, Snippets, inert};

const BOLD: Style = Style::new().bold();
const MOST_DIFF_LINES: usize = 80;

fn style(verdict: Verdict) -> Style {
    match verdict.exit_code() {
        0 => AnsiColor::Green,
        3 => AnsiColor::Yellow,
        _ => AnsiColor::Red,
    }
    .on_default()
    .bold()
}

pub fn coverage(coverage: &Coverage) -> String {
    let reasons = coverage.set_aside.iter().map(|(reason, count)| match reason {
        SetAside::Undefined => format!("{count} undefined in the source"),
        SetAside::Overflow => format!("{count} with an overflowing affine expression or loop counter"),
        SetAside::PromisedSize => format!("{count} that are larger than the transform script promises"),
        SetAside::IndexWidth => format!("{count} that depend on the width of index"),
        SetAside::Unspecified => format!("{count} whose outcome the source leaves open"),
        SetAside::Limit => format!("{count} over a limit"),
    });
    let reasons = if coverage.set_aside.is_empty() {
        String::new()
    } else {
        format!(" ({})", reasons.collect::<Vec<_>>().join(", "))
    };
    let all = if coverage.exhaustive { "; that is every input" } else { "" };
    let vscales: Vec<_> = coverage.vscales.iter().map(usize::to_string).collect();
    let vscales = if vscales.is_empty() { String::new() } else { format!(" at vscale {}", vscales.join(", ")) };
    format!(
        "{} compared{vscales}, {} set aside{reasons}{all}",
        super::counted(coverage.compared, "input"),
        coverage.set_aside.values().sum::<u64>()
    )
}

/// The function `name` and what it uses, in the tool's custom syntax, or else in ours.
pub fn excerpt(module: &Module, name: &str, context: &Context) -> String {
    let module = module.only(name);
    context
        .tool
        .and_then(|tool| tool.print_custom(&module, context.flags))
        .unwrap_or_else(|| referee_ir::print(&module, &PrintOptions { generic: false, ..PrintOptions::default() }))
}

fn write_diff(out: &mut String, before: &str, after: &str) -> Result {
    let diff = TextDiff::from_lines(before, after);
    let changes: Vec<_> = diff.grouped_ops(3).iter().flatten().flat_map(|op| diff.iter_changes(op)).collect();
    for change in changes.iter().take(MOST_DIFF_LINES).filter(|change| !change.value().trim().is_empty()) {
        let style = match change.tag() {
            ChangeTag::Delete => AnsiColor::Red.on_default(),
            ChangeTag::Insert => AnsiColor::Green.on_default(),
            ChangeTag::Equal => Style::new(),
        };
        writeln!(out, "  {style}{} {}{style:#}", change.tag(), inert(change.value().trim_end()))?;
    }
    if changes.len() > MOST_DIFF_LINES {
        writeln!(out, "  ... and {} more lines", changes.len() - MOST_DIFF_LINES)
    } else {
        Ok(())
    }
}

pub fn witness_lines(finding: &Finding, snippets: &Snippets) -> Vec<String> {
    let line = |(index, argument): (usize, &WitnessArgument)| {
        let name = argument.position.as_ref().and_then(|position| snippets.word(position));
        let name = name.filter(|word| word.starts_with('%')).map_or(format!("%arg{index}"), String::from);
        format!("{name} = {} : {}", argument.brief, argument.ty)
    };
    finding.witness.iter().enumerate().map(line).collect()
}

/// On each side, the step at which the runs part, after those that feed it.
pub fn parting_lines(runs: &Runs) -> Option<[Vec<String>; 2]> {
    let line = |step: &TracedStep| match &step.site.position {
        Some(position) => format!("line {}: {}", position.line, step.summary()),
        None => step.summary(),
    };
    let shown = &runs.parting.as_ref()?.steps;
    Some([0, 1].map(|side| shown[side].iter().map(|&number| line(&runs.steps[side][number])).collect()))
}

fn write_labelled(out: &mut String, label: &str, lines: &[String]) -> Result {
    let labels = [label].into_iter().chain(std::iter::repeat(""));
    labels.zip(lines).try_for_each(|(label, line)| writeln!(out, "{BOLD}{label:>9}{BOLD:#} {}", inert(line)))
}

fn write_finding(
    out: &mut String,
    function: &FunctionReport,
    finding: &Finding,
    context: &Context,
    snippets: &Snippets,
) -> Result {
    let who = function.culprit.as_ref().map_or("the target".into(), |pass| format!("--{pass}"));
    *out += &snippets.finding(
        "miscompile",
        &format!("{who} changes the meaning of @{}", function.name),
        finding.position.as_ref(),
        "",
    );
    write_labelled(out, "witness:", &witness_lines(finding, snippets))?;
    writeln!(out, "{BOLD}  effect:{BOLD:#} {}", inert(function.reason.as_deref().unwrap_or_default()).trim_start())?;
    if let Some([before, after]) = finding.runs.as_deref().and_then(parting_lines) {
        write_labelled(out, "parting:", &["walking back from there, the runs first differ here".into()])?;
        write_labelled(out, "before:", &before)?;
        write_labelled(out, "after:", &after)?;
    }
    let (before, after) = rayon::join(
        || excerpt(&finding.before, &function.name, context),
        || excerpt(&finding.after, &function.name, context),
    );
    writeln!(out, "{BOLD}  change:{BOLD:#}")?;
    write_diff(out, &before, &after)?;
    writeln!(out, "{BOLD}  replay:{BOLD:#} {}\n", inert(&context.replay(function, finding)))
}

fn write_failure(out: &mut String, failure: &Failure, snippets: &Snippets) -> Result {
    let title = failure.pass.as_ref().map_or(failure.summary.clone(), |pass| format!("--{pass}: {}", failure.summary));
    *out += &snippets.finding(&Verdict::from(failure.kind).to_string(), &title, None, "");
    failure.first_lines().try_for_each(|line| writeln!(out, "  | {}", inert(line)))?;
    writeln!(out)
}

fn write_report(out: &mut String, report: &Report, context: &Context) -> Result {
    let snippets = Snippets::new(context.sources.iter().copied());
    for function in &report.functions {
        function.finding.iter().try_for_each(|finding| write_finding(out, function, finding, context, &snippets))?;
    }
    report.failures.iter().try_for_each(|failure| write_failure(out, failure, &snippets))?;
    for function in report.functions.iter().filter(|function| function.finding.is_none()) {
        let detail =
            function.reason.clone().or((function.verdict == Verdict::Agree).then(|| coverage(&function.coverage)));
        let (style, line) = (
            style(function.verdict),
            format!("@{}{}", function.name, detail.map_or(String::new(), |detail| format!(": {detail}"))),
        );
        writeln!(out, "{style}{:<10}{style:#} {}", function.verdict.to_string(), inert(&line))?;
    }
    let (verdict, style) = (report.verdict(), style(report.verdict()));
    let culprit = report.culprit().map_or(String::new(), |pass| format!(" in --{pass}"));
    let has_none =
        report.failures.is_empty() && report.functions.iter().all(|function| function.verdict == Verdict::Skipped);
    let tool = context.tool.map_or(String::new(), |tool| format!(" ({})", tool.name()));
    writeln!(
        out,
        "verdict: {style}{verdict}{style:#}{}",
        inert(&format!("{culprit}{}{tool}", if has_none { ": there is no function to check" } else { "" }))
    )
}

pub fn text(report: &Report, context: &Context) -> String {
    let mut out = String::new();
    // Writing to a string cannot fail.
    let _ = write_report(&mut out, report, context);
    out
}
