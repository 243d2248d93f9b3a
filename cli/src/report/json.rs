//! The JSON form of a report.

use referee_diff::{FunctionReport, Report, Verdict};
use serde_json::{Value, json};

use super::Context;

fn function(function: &FunctionReport, context: &Context) -> Value {
    let finding = function.finding.as_ref();
    json!({
        "name": function.name,
        "verdict": function.verdict,
        "reason": function.reason,
        "culprit": function.culprit.as_deref(),
        "inputs": function.coverage,
        "witness": finding.map(|finding| &finding.witness),
        "location": finding.and_then(|finding| finding.position.as_ref()).map(ToString::to_string),
        "replay": finding.map(|finding| context.replay(function, finding)),
    })
}

pub fn json(report: &Report, context: &Context) -> String {
    let failure = |failure: &referee_passes::Failure| json!({"verdict": Verdict::from(failure.kind), "culprit": failure.pass.as_deref(), "reason": failure.summary, "messages": failure.messages});
    let object = json!({
        "verdict": report.verdict(),
        "culprit": report.culprit().map(|pass| &**pass),
        "tool": context.tool.map(|tool| tool.name()),
        "functions": report.functions.iter().map(|it| function(it, context)).collect::<Vec<_>>(),
        "failures": report.failures.iter().map(failure).collect::<Vec<_>>(),
    });
    format!("{object}\n")
}
