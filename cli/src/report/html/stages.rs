//! One function through the pipeline: a row of stages, each with the IR before and after it side by side.

use std::sync::Arc;

use maud::{Markup, html};
use referee_diff::{FunctionReport, Verdict};
use referee_passes::Trace;

use super::sides::side_by_side;
use super::tone;
use crate::report::Context;
use crate::report::text::excerpt;

/// The text of the function at the start and after each stage.
fn texts(name: &str, trace: &Trace, context: &Context) -> Vec<String> {
    let modules: Vec<_> = trace.original.iter().chain(trace.stages.iter().map(|stage| &stage.module)).collect();
    let runs = modules.chunk_by(|a, b| Arc::ptr_eq(a, b));
    runs.flat_map(|same| vec![excerpt(same[0], name, context); same.len()]).collect()
}

/// `number` tells this function's controls from those of the others.
pub fn stages(number: usize, function: &FunctionReport, trace: &Trace, context: &Context) -> Markup {
    let texts = texts(&function.name, trace, context);
    let is_changed = |index: usize| texts[index] != texts[index + 1];
    let all = || 0..trace.stages.len();
    let is_found = |&index: &usize| {
        function.finding.as_ref().is_some_and(|it| Arc::ptr_eq(&it.after, &trace.stages[index].module))
    };
    let is_named = |&index: &usize| is_changed(index) && function.culprit.as_ref() == Some(&trace.stages[index].pass);
    let blamed =
        all().find(is_found).or(all().find(is_named)).filter(|_| trace.failure.is_none() || function.finding.is_some());
    let outcome = |index: usize| match (function.verdict, blamed) {
        (verdict, Some(blamed)) if index == blamed => (verdict.to_string(), tone(verdict)),
        _ if !is_changed(index) => ("unchanged".into(), "quiet"),
        (Verdict::Agree, _) => ("agree".into(), "good"),
        (Verdict::Miscompile, Some(blamed)) if index < blamed => ("no fault found".into(), "good"),
        _ => ("no verdict".into(), "quiet"),
    };
    let opened = blamed.or(all().find(|&index| is_changed(index))).unwrap_or(0);
    html! {
        div.stages role="radiogroup" aria-label="Stages" {
            @for (index, stage) in trace.stages.iter().enumerate() {
                @let (id, (word, tone)) = (format!("stage-{number}-{index}"), outcome(index));
                input type="radio" id=(id) name={ "stages-" (number) } checked[index == opened];
                label for=(id) class=(tone) { b { (stage.pass) } small { (word) } }
                section {
                    @if is_changed(index) { (side_by_side(&texts[index], &texts[index + 1])) }
                    @else { p.note { "This stage leaves the function as it is." } }
                }
            }
            @if let Some(failure) = &trace.failure {
                @let verdict = Verdict::from(failure.kind);
                span class={ "stopped " (tone(verdict)) } { b { (failure.pass.as_deref().unwrap_or("the tool")) } small { (verdict) } }
            }
        }
    }
}
