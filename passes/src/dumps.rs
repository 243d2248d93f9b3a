//! Picks apart what `--mlir-print-ir-before-all` and `--mlir-print-ir-after-all` write.

const HEADER: &str = "// -----// IR Dump ";

/// One run of one pass on one operation.
#[derive(Debug)]
pub(crate) struct PassRun<'a> {
    /// The flag of the pass, without dashes.
    pub pass: &'a str,
    pub before: &'a str,
    pub end: End<'a>,
    /// What the pass, the verifier or a crash wrote meanwhile.
    pub messages: String,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum End<'a> {
    After(&'a str),
    Failed,
    /// The tool died in it.
    Never,
}

impl PassRun<'_> {
    /// Only a dump of the whole program names its locations by alias.
    pub fn is_on_root(&self) -> bool {
        self.before.contains("\n#loc")
    }
}

/// The IR at the start of `text`, and what follows it. `None` if it breaks off.
fn split_ir(text: &str) -> Option<(&str, &str)> {
    let mut end = text.find("\n\n")?;
    if text[end..].trim_start().starts_with("{-#") {
        end += text[end..].find("#-}")? + 3;
    }
    Some(text.split_at(end)).filter(|(ir, _)| !ir.contains("PLEASE submit"))
}

/// The passes of the pipeline itself, in order. Those that a pass runs inside itself count as part of it.
pub(crate) fn parse(stderr: &str) -> Vec<PassRun<'_>> {
    let (mut runs, mut depth) = (Vec::<PassRun>::new(), 0usize);
    // The same words inside a string of the program are no header.
    let is_header = |&at: &usize| stderr[at..].lines().next().is_some_and(|line| line.ends_with("//----- //"));
    let starts: Vec<_> = stderr.match_indices(HEADER).map(|(at, _)| at).filter(is_header).collect();
    for (index, &start) in starts.iter().enumerate() {
        let section = &stderr[start + HEADER.len()..starts.get(index + 1).copied().unwrap_or(stderr.len())];
        let (title, body) = section.split_once('\n').unwrap_or((section, ""));
        let pass = title.rsplit_once('(').and_then(|(_, rest)| rest.split([')', '{']).next()).unwrap_or(title);
        let (ir, rest) = split_ir(body).map_or((None, body), |(ir, rest)| (Some(ir), rest));
        if title.starts_with("Before") {
            if depth == 0 {
                runs.push(PassRun { pass, before: ir.unwrap_or(""), end: End::Never, messages: String::new() });
            }
            depth += 1;
        } else {
            depth = depth.saturating_sub(1);
            if let Some(run) = runs.last_mut().filter(|_| depth == 0) {
                run.end = if title.contains(" Failed") { End::Failed } else { ir.map_or(End::Never, End::After) };
            }
        }
        runs.last_mut().into_iter().for_each(|run| run.messages.push_str(rest.trim_start()));
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::{End, parse};

    #[test]
    fn passes_that_a_pass_runs_belong_to_it() {
        let dump = |title: &str, ir: &str| format!("// -----// IR Dump {title} //----- //\n{ir}\n\n");
        let stderr = [
            dump("Before Inliner (inline)", "a"),
            dump("Before Canonicalizer (canonicalize)", "b"),
            dump("After Canonicalizer (canonicalize)", "c"),
            dump("After Inliner (inline)", "d"),
            dump("Before CSE (cse)", "d"),
            "LLVM ERROR: lost".into(),
        ]
        .concat();
        let runs = parse(&stderr);
        let summary: Vec<_> = runs.iter().map(|run| (run.pass, run.before, &run.end, run.messages.as_str())).collect();
        assert_eq!(summary, [("inline", "a", &End::After("d"), ""), ("cse", "d", &End::Never, "LLVM ERROR: lost")]);
    }
}
