//! The flags that a lit test gives its tool.
//!
//! RUN lines are data: no shell and no program that they name is run, and flags that would write files,
//! start programs or load code are dropped.

use std::path::Path;

use crate::{Flags, Source};

/// Parts of a flag's name that mark it as writing a file or loading code.
const UNSAFE_IN_NAME: [&str; 8] = ["plugin", "-file", "-dir", "output", "dump", "reproducer", "actions-to", "-path"];
const SAFE_NAMES: [&str; 2] = ["split-input-file", "irdl-file"];
/// Passes and options that write files or start programs, wherever in a flag or a transform script they stand.
const UNSAFE_ANYWHERE: [&str; 7] = [
    "snapshot-op-locations",
    "gpu-module-to-binary",
    "gpu-lower-to-",
    "-to-cubin",
    "-to-hsaco",
    "filename=",
    "dump-to",
];
/// Substitutions may refer to each other this many levels deep, and grow a line to this length.
const SUBSTITUTION_ROUNDS: usize = 8;
const LONGEST_LINE: usize = 1 << 16;

fn is_safe(flag: &str) -> bool {
    let name = flag.trim_start_matches('-').split('=').next().unwrap_or_default();
    // A pass may have such a word in its name, but takes no file name as its whole value.
    let names_a_file = UNSAFE_IN_NAME.iter().any(|part| name.contains(part)) && !SAFE_NAMES.contains(&name);
    let is_pass = !name.contains("reproducer") && flag.split_once('=').is_none_or(|(_, value)| value.contains('='));
    (is_pass || !names_a_file)
        && !name.contains("plugin")
        && !flag.contains("%t")
        && !UNSAFE_ANYWHERE.iter().any(|part| flag.contains(part))
}

/// Each `RUN:` command, with continuations joined and `DEFINE:`d names replaced.
fn commands(text: &str) -> Vec<String> {
    let (mut commands, mut definitions, mut pending) = (Vec::new(), Vec::<(String, String)>::new(), String::new());
    for line in text.lines().filter_map(|line| line.trim().strip_prefix("//")) {
        let Some((keyword @ ("RUN" | "DEFINE" | "REDEFINE"), rest)) = line.trim().split_once(':') else { continue };
        pending += rest.strip_suffix('\\').unwrap_or(rest);
        if rest.ends_with('\\') {
            continue;
        }
        let mut whole = std::mem::take(&mut pending);
        if keyword == "RUN" {
            for (name, value) in definitions.iter().cycle().take(definitions.len() * SUBSTITUTION_ROUNDS) {
                if whole.len() + whole.matches(name).count() * value.len() <= LONGEST_LINE {
                    whole = whole.replace(name, value);
                }
            }
            commands.push(whole);
        } else if let Some((name, value)) = whole.split_once('=').filter(|(name, _)| name.trim().starts_with("%{")) {
            definitions.retain(|(known, _)| known != name.trim());
            definitions.push((name.trim().into(), value.trim().into()));
        }
    }
    commands
}

/// The flags of one invocation of an opt tool, and whether it reads the test itself.
fn invocation(words: &[String], file: &Path) -> Option<(Flags, bool)> {
    let (program, mut rest) = words.split_first()?;
    let (mut flags, mut reads_test) = (Vec::new(), false);
    let folder =
        file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new(".")).to_string_lossy();
    while let Some(word) = rest.split_off_first() {
        match word.as_str() {
            "%s" | "<%s" => reads_test = true,
            "-pass-pipeline" | "--pass-pipeline" | "-p" => {
                flags.push(format!("--pass-pipeline={}", rest.split_off_first()?))
            }
            // Its value may be a separate word, which must not be left to stand for the input or the next flag.
            _ if word.len() > 1 && word.starts_with('-') && !takes_separate_file(word) => flags.push(word.clone()),
            _ => {}
        }
    }
    let substituted = flags
        .iter()
        .filter(|flag| is_safe(flag))
        .map(|flag| flag.replace("%S", &folder).replace("%p", &folder).replace("%s", &file.to_string_lossy()));
    program.ends_with("-opt").then(|| (Flags::new(substituted), reads_test))
}

fn takes_separate_file(flag: &str) -> bool {
    let name = flag.trim_start_matches('-');
    name == "o"
        || (!name.contains('=')
            && name != SAFE_NAMES[0]
            && ["-file", "-dir", "-to", "-output", "-path"].iter().any(|end| name.ends_with(end)))
}

/// The flags of each RUN line that gives the test to an opt tool with some pass. Tools that it pipes into follow on.
pub fn run_lines(source: &Source) -> Vec<Flags> {
    let text = String::from_utf8_lossy(&source.bytes);
    let is_code = |line: &&str| !line.trim_start().starts_with("//");
    if text.lines().filter(is_code).any(|line| UNSAFE_ANYWHERE.iter().any(|part| line.contains(part))) {
        return Vec::new();
    }
    let mut found: Vec<Flags> = Vec::new();
    for words in commands(&text).iter().filter_map(|command| shlex::split(command)) {
        for pipeline in words.split(|word| matches!(word.as_str(), "&&" | "||" | ";")) {
            let mut steps =
                pipeline.split(|word| word == "|").map_while(|step| invocation(step, Path::new(&*source.name)));
            let Some((first, true)) = steps.next() else { continue };
            let flags =
                steps.take_while(|(_, reads_test)| !reads_test).fold(first, |all, (next, _)| all.followed_by(next));
            if flags.invocations().any(|flags| !flags.passes.is_empty()) && !found.contains(&flags) {
                found.push(flags);
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passes(text: &str) -> Vec<Vec<Vec<String>>> {
        let lines = run_lines(&Source::new("tests/a.mlir", text.as_bytes()));
        lines.iter().map(|line| line.invocations().map(|flags| flags.passes.clone()).collect()).collect()
    }

    #[test]
    fn continuations_definitions_and_pipes_are_followed() {
        let text = "// DEFINE: %{first} = mlir-opt %s %{flag}\n// DEFINE: %{flag} = -cse\n\
                    // RUN: %{first} \\\r\n// RUN:   -a=\"library=%S/b.mlir size=2\" | mlir-opt -sccp | FileCheck %s -x\n\
                    // RUN: own-opt -pass-pipeline 'any(cse)' < %s | mlir-opt -sccp\n// RUN: mlir-opt %s | mlir-opt\n";
        let first = vec![vec!["-cse", "-a=library=tests/b.mlir size=2", "-sccp"]];
        assert_eq!(passes(text), [first, vec![vec!["--pass-pipeline=any(cse)"], vec!["-sccp"]]]);
    }

    #[test]
    fn nothing_that_writes_or_loads_is_kept() {
        let text = "// RUN: rm -r x && mlir-opt %s -cse -o out --load-pass-plugin=a.so --log-actions-to log @more \
                    --remarks-output-file=r --snapshot-op-locations='filename=x' --run-reproducer -a=b=%t > kept";
        assert_eq!(passes(text), [[["-cse"]]]);
        assert!(passes("// RUN: mlir-opt %s -transform-interpreter\napply_pass \"snapshot-op-locations\"").is_empty());
    }
}
