//! What we read and print again must be the same IR to `mlir-opt`.

use std::path::Path;

use libtest_mimic::{Failed, Trial};
use referee_ir::PrintOptions;
use referee_testkit::{pipe, trial};

fn survives(tool: &str, file: &Path) -> Result<(), Failed> {
    let flags = ["--allow-unregistered-dialect", "--mlir-print-op-generic"];
    let generic = pipe(tool, &[flags[0], flags[1], "--mlir-print-debuginfo"], &std::fs::read_to_string(file)?)?;
    let ours =
        referee_ir::print(&referee_ir::read(&generic, "generic")?, &PrintOptions { locations: true, generic: true });
    let (expected, got) = (pipe(tool, &flags, &generic)?, pipe(tool, &flags, &ours)?);
    if expected == got { Ok(()) } else { Err(format!("expected\n{expected}\ngot\n{got}").into()) }
}

/// We read the custom syntax ourselves, and print it in both forms.
fn reads_alike(file: &Path) -> Result<(), Failed> {
    let text = std::fs::read_to_string(file)?;
    let seen_by_mlir = |text: &str| pipe("mlir-opt-22", &["--mlir-print-op-generic"], text);
    let (module, expected) = (referee_ir::read(&text, "custom")?, seen_by_mlir(&text)?);
    for generic in [true, false] {
        let ours = referee_ir::print(&module, &PrintOptions { locations: false, generic });
        let got = seen_by_mlir(&ours)?;
        if got != expected {
            return Err(format!("expected\n{expected}\ngot\n{got}").into());
        }
        if !generic && ours.contains("\"(") {
            return Err(format!("an op fell to generic form in\n{ours}").into());
        }
    }
    Ok(())
}

pub fn trials() -> Vec<Trial> {
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let files = crate::cases::files(&cases.join("run")).into_iter().map(|file| ("mlir-opt-22", file));
    let attributes = ["mlir-opt-16", "mlir-opt-22"].map(|tool| (tool, cases.join("input/attributes.mlir")));
    let test = |(tool, file): (&'static str, std::path::PathBuf)| {
        trial(format!("printing::{}::{tool}", file.file_stem().unwrap_or_default().display()), &[tool], move || {
            survives(tool, &file)
        })
    };
    let custom = ["scalar", "shaped", "devices"].map(|name| {
        let file = cases.join(format!("syntax/{name}.mlir"));
        trial(format!("printing::syntax::{name}"), &["mlir-opt-22"], move || reads_alike(&file))
    });
    files.chain(attributes).map(test).chain(custom).collect()
}
