//! A report as one web page. It has no script and loads nothing, and all text from a program is escaped.

mod finding;
mod lanes;
mod sides;
mod stages;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use referee_diff::{FunctionReport, Report, Verdict};
use referee_passes::{Failure, Trace};

use super::Context;

/// How many functions, gravest first, are shown with their stages. The rest get a line each.
const MOST_DETAILED: usize = 12;

/// The class that colours a verdict.
fn tone(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Skipped | Verdict::Unchanged => "quiet",
        Verdict::Agree => "good",
        Verdict::Unchecked | Verdict::Rejected => "open",
        _ => "bad",
    }
}

fn badge(verdict: Verdict) -> Markup {
    html! { span class={ "badge " (tone(verdict)) } { (verdict) } }
}

fn headline(report: &Report) -> String {
    let who = report.culprit().map_or("The target".into(), |pass| format!("--{pass}"));
    let miscompiled = report.functions.iter().find(|function| function.finding.is_some());
    match (report.verdict(), miscompiled) {
        (Verdict::Miscompile, Some(function)) => format!("{who} changes the meaning of @{}", function.name),
        (Verdict::Agree, _) => "Every stage agrees on the inputs tried".into(),
        (Verdict::Unchanged, _) => "Nothing changed".into(),
        (Verdict::Unchecked, _) => "No conclusion".into(),
        (Verdict::InvalidInput, _) => "The input was refused".into(),
        (Verdict::Crash, _) => format!("{who} crashes"),
        (Verdict::InvalidOutput, _) => format!("{who} makes invalid IR"),
        _ => format!("{who} did not finish"),
    }
}

fn detail(function: &FunctionReport) -> String {
    function
        .reason
        .clone()
        .or((function.verdict == Verdict::Agree).then(|| super::text::coverage(&function.coverage)))
        .unwrap_or_default()
}

fn failure(failure: &Failure) -> Markup {
    html! {
        article {
            h2 { (badge(failure.kind.into())) " " @if let Some(pass) = &failure.pass { code { "--" (pass) } ": " } (failure.summary) }
            pre tabindex="0" { (failure.messages) }
        }
    }
}

/// The chunk of function `index` of the report. Chunks may repeat a name, and the report keeps their order.
fn chunk_of<'t>(report: &Report, index: usize, traces: &'t [Trace]) -> Option<&'t Trace> {
    let name = &report.functions[index].name;
    let defines = |trace: &&Trace| {
        let mut operations = trace.original.iter().flat_map(|module| module.root.descendants());
        operations.any(|op| op.symbol_name() == Some(name) && op.body().is_some())
    };
    traces.iter().filter(defines).nth(report.functions[..index].iter().filter(|other| other.name == *name).count())
}

/// `traces` are the stages that were checked, for each chunk.
pub fn html(report: &Report, traces: &[Trace], context: &Context) -> String {
    let mut order: Vec<_> = (0..report.functions.len()).collect();
    order.sort_by_key(|&index| {
        std::cmp::Reverse((report.functions[index].finding.is_some(), report.functions[index].verdict))
    });
    let (detailed, listed) = order.split_at(order.len().min(MOST_DETAILED));
    let files = context.sources.iter().map(|source| &*source.name).collect::<Vec<_>>().join(" and ");
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { (report.verdict()) ": " (files) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                header {
                    p.about { "mlir-referee · " (files) @if let Some(tool) = context.tool { " · " (tool.name()) } }
                    h1 { (badge(report.verdict())) " " (headline(report)) }
                }
                main {
                    @for it in &report.failures { (failure(it)) }
                    @for &index in detailed {
                        @let function = &report.functions[index];
                        article {
                            h2 { code { "@" (function.name) } " " (badge(function.verdict)) " " span.detail { (detail(function)) } }
                            @if let Some(trace) = chunk_of(report, index, traces) { (stages::stages(index, function, trace, context)) }
                            @if let Some(found) = &function.finding { (finding::finding(function, found, context)) }
                        }
                    }
                    (lanes::lanes(traces))
                    @for function in listed.iter().map(|&index| &report.functions[index]) {
                        p { code { "@" (function.name) } " " (badge(function.verdict)) " " (detail(function)) }
                    }
                }
            }
        }
    };
    page.into_string()
}
