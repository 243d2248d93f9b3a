//! A pipeline as a flat list of steps, any of which can be left out.

use referee_passes::Flags;

/// A flag, or one pass of a `--pass-pipeline`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Step {
    /// The operations that the pass is nested in, outermost first; none for a flag.
    anchors: Vec<String>,
    /// With its options.
    text: String,
}

impl Step {
    pub fn name(&self) -> &str {
        self.text.trim_start_matches('-').split(['=', '{']).next().unwrap_or_default()
    }

    /// `None` if it has none.
    pub fn without_options(&self) -> Option<Step> {
        Some(Step { anchors: self.anchors.clone(), text: self.text[..self.text.find(['=', '{'])?].into() })
    }
}

fn parse_nested(pipeline: &str, steps: &mut Vec<Step>) {
    let (mut anchors, mut word, mut braces) = (Vec::new(), String::new(), 0usize);
    for c in pipeline.chars() {
        braces = if c == '}' { braces.saturating_sub(1) } else { braces + usize::from(c == '{') };
        if braces > 0 || !"(,)".contains(c) {
            word.push(c);
            continue;
        }
        let text = std::mem::take(&mut word).trim().to_owned();
        if c == '(' {
            anchors.push(text);
        } else if !text.is_empty() {
            steps.push(Step { anchors: anchors.clone(), text });
        }
        if c == ')' {
            anchors.pop();
        }
    }
}

pub(super) fn steps(flags: &Flags) -> Vec<Step> {
    let mut steps = Vec::new();
    for flag in &flags.passes {
        match flag.trim_start_matches('-').split_once('=') {
            Some(("pass-pipeline" | "p", pipeline)) => parse_nested(pipeline, &mut steps),
            _ => steps.push(Step { anchors: Vec::new(), text: flag.clone() }),
        }
    }
    steps
}

/// `flags` with `steps` for its passes.
pub(super) fn with_steps(flags: &Flags, steps: &[Step]) -> Flags {
    let (plain, nested): (Vec<_>, Vec<_>) = steps.iter().partition(|step| step.anchors.is_empty());
    let wrapped = |step: &&Step| {
        step.anchors[1..].iter().rev().fold(step.text.clone(), |inner, anchor| format!("{anchor}({inner})"))
    };
    let pipeline = nested.first().map(|first| {
        format!("--pass-pipeline={}({})", first.anchors[0], nested.iter().map(wrapped).collect::<Vec<_>>().join(","))
    });
    let mut changed = flags.clone();
    changed.passes = plain.iter().map(|step| step.text.clone()).chain(pipeline).collect();
    changed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_nested_pipeline_keeps_its_anchors_and_options() {
        let flags = Flags::new(["--pass-pipeline=builtin.module(cse, func.func(a{x=1,2 p=b(c)}, d), e)"]);
        let steps = steps(&flags);
        assert_eq!(steps.iter().map(Step::name).collect::<Vec<_>>(), ["cse", "a", "d", "e"]);
        assert_eq!(
            with_steps(&flags, &[steps[1].clone(), steps[3].clone()]).passes,
            ["--pass-pipeline=builtin.module(func.func(a{x=1,2 p=b(c)}),e)"]
        );
    }
}
