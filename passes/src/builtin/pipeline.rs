//! Pass flags and `--pass-pipeline`, for the built-in passes.

use referee_ir::{Module, Operation, VerifyError};

use super::{Diagnostic, NAME, PASSES, Pass, Rewriter};
use crate::{Error, FailureKind};

pub struct Pipeline(Vec<Step>);

struct Step {
    pass: &'static Pass,
    /// The names of the operations from below the root down to those that the pass runs on.
    anchors: Vec<String>,
}

/// The pass called `name`, provided that `options` ask for nothing but its defaults.
fn find(name: &str, options: &str) -> Result<&'static Pass, String> {
    let Some(pass) = PASSES.iter().find(|pass| pass.name == name) else {
        let names: Vec<_> = PASSES.iter().map(|pass| format!("--{}", pass.name)).collect();
        return Err(format!("`{name}` is not one of its passes: {}", names.join(", ")));
    };
    for option in options.split_whitespace() {
        let setting = option.split_once('=').unwrap_or((option, "true"));
        if !pass.defaults.contains(&setting) {
            return Err(format!("its --{name} runs only with MLIR's default options, so not with `{option}`"));
        }
    }
    Ok(pass)
}

/// Text such as `builtin.module(func.func(lower-affine), convert-vector-to-scf{target-rank=1})`.
fn parse_nested(mut text: &str, steps: &mut Vec<Step>) -> Result<(), String> {
    let mut anchors: Vec<String> = Vec::new();
    while let Some(end) = text.find(['(', ')', ',', '{']) {
        let (name, mark) = (text[..end].trim(), &text[end..=end]);
        text = &text[end + 1..];
        if mark == "(" {
            anchors.push(name.into());
            continue;
        }
        let mut options = "";
        if mark == "{" {
            (options, text) = text.split_once('}').ok_or("the pipeline has a `{` that is not closed")?;
        }
        let inner = anchors.get(1..).ok_or("the pipeline must be wrapped in `builtin.module(...)`")?;
        if !name.is_empty() {
            steps.push(Step { pass: find(name, options)?, anchors: inner.into() });
        }
        if mark == ")" {
            anchors.pop();
        }
    }
    let is_whole = anchors.is_empty() && text.trim().is_empty();
    if is_whole { Ok(()) } else { Err("the pipeline must be wrapped in `builtin.module(...)`".into()) }
}

impl Pipeline {
    /// From flags such as `--lower-affine` and `--pass-pipeline=...`.
    pub fn new(flags: &[String]) -> Result<Pipeline, Error> {
        let mut steps = Vec::new();
        let outcome = flags.iter().map(|flag| flag.trim_start_matches('-')).try_for_each(|flag| {
            match flag.split_once('=').unwrap_or((flag, "")) {
                ("pass-pipeline" | "p", text) => parse_nested(text, &mut steps),
                (name, options) => find(name, options).map(|pass| steps.push(Step { pass, anchors: Vec::new() })),
            }
        });
        outcome.map(|()| Pipeline(steps)).map_err(|message| Error::BadFlags { tool: NAME.into(), message })
    }

    /// Runs each pass on a verified `module`, verifies what it made, and shows that to `after_pass`.
    pub fn run(&self, mut module: Module, mut after_pass: impl FnMut(&str, &Module)) -> Result<Module, Diagnostic> {
        for Step { pass, anchors } in &self.0 {
            let failure = |kind| move |error| Diagnostic::of(error, kind, Some(pass.name));
            let mut root = std::mem::take(&mut module.root);
            let rewriter = Rewriter::new(module);
            run_under(pass, anchors, &rewriter, &mut root).map_err(failure(FailureKind::Rejected))?;
            module = rewriter.finish(root);
            referee_ir::verify(&module).map_err(failure(FailureKind::InvalidOutput))?;
            after_pass(pass.name, &module);
        }
        Ok(module)
    }
}

fn run_under(pass: &Pass, anchors: &[String], rewriter: &Rewriter, op: &mut Operation) -> Result<(), VerifyError> {
    let Some((anchor, inner)) = anchors.split_first() else { return (pass.run)(rewriter, op) };
    op.children_mut()
        .filter(|child| child.is(anchor) || (anchor == "any" && child.symbol_name().is_some()))
        .try_for_each(|child| run_under(pass, inner, rewriter, child))
}
