//! Every `.mlir` file under `tests/cases` and `examples` says in comments how it is tested:
//!
//! - `// TEST: run %s -e f` starts a test. The binary runs in the file's folder, with `%s` for its name.
//! - `// EXIT: 1` is its exit code; the default is 0.
//! - `// SHOWS: text` must appear in its output or errors, after what the line before showed.
//! - `// JIT: flags` makes its output have to equal that of MLIR's JIT, after `mlir-opt` with those flags.

use std::path::{Path, PathBuf};

use libtest_mimic::{Failed, Trial};

use crate::{Ran, binary};

#[derive(Default)]
struct Case {
    arguments: Vec<String>,
    exit: i32,
    shows: Vec<String>,
    jit: Option<Vec<String>>,
}

pub fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut found: Vec<_> = entries.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect();
    found.retain(|path| path.extension().is_some_and(|extension| extension == "mlir"));
    found.sort();
    found
}

fn cases(text: &str, name: &str) -> Vec<Case> {
    let mut cases: Vec<Case> = Vec::new();
    let words = |value: &str| {
        shlex::split(value).expect("balanced quotes").into_iter().map(|word| word.replace("%s", name)).collect()
    };
    for (key, value) in text.lines().filter_map(|line| line.trim().strip_prefix("// ")?.split_once(':')) {
        match (key, cases.last_mut()) {
            ("TEST", _) => cases.push(Case { arguments: words(value), ..Case::default() }),
            ("EXIT", Some(case)) => case.exit = value.trim().parse().expect("a number"),
            ("SHOWS", Some(case)) => case.shows.push(value.trim().into()),
            ("JIT", Some(case)) => case.jit = Some(words(value)),
            _ => {}
        }
    }
    cases
}

/// Addresses and the sign of NaN differ from run to run.
fn comparable(output: &str) -> String {
    output.split(' ').filter(|word| !word.starts_with("0x")).collect::<Vec<_>>().join(" ").replace("-nan", "nan")
}

fn run(case: &Case, file: &Path, text: &str) -> Result<(), Failed> {
    if case.shows.is_empty() && case.jit.is_none() {
        return Err("a test needs a SHOWS or a JIT line".into());
    }
    let ran = Ran::of(binary().args(&case.arguments).current_dir(file.parent().unwrap_or(file)), b"")?;
    ran.expect(case.exit, &case.shows)?;
    let Some(flags) = &case.jit else { return Ok(()) };
    let expected = referee_testkit::jit(text, &flags.iter().map(String::as_str).collect::<Vec<_>>())?;
    if comparable(&expected) == comparable(&ran.stdout) {
        Ok(())
    } else {
        Err(format!("the JIT printed\n{expected}\nbut we printed\n{}", ran.stdout).into())
    }
}

pub fn trials() -> Vec<Trial> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut trials = Vec::new();
    for file in [files(&root.join("tests/cases")), files(&root.join("../examples"))].concat() {
        let text = String::from_utf8_lossy(&std::fs::read(&file).expect("a readable case")).into_owned();
        let label = file.strip_prefix(root).unwrap_or(&file).display().to_string();
        for (index, case) in
            cases(&text, &file.file_name().unwrap_or_default().to_string_lossy()).into_iter().enumerate()
        {
            let mut tools: Vec<_> =
                case.arguments.iter().filter(|word| word.starts_with("mlir-opt-")).cloned().collect();
            tools.extend(case.jit.iter().flat_map(|_| referee_testkit::JIT.map(String::from)));
            let (file, text, tools) =
                (file.clone(), text.clone(), tools.iter().map(String::as_str).collect::<Vec<_>>());
            trials.push(referee_testkit::trial(format!("{label}#{index}"), &tools, move || run(&case, &file, &text)));
        }
    }
    trials
}
