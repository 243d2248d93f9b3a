//! `explain`, the coverage page and the HTML report.

use std::path::Path;

use libtest_mimic::{Failed, Trial};

use crate::{Ran, binary};

fn explain(name: &str) -> Result<Ran, Failed> {
    Ran::of(binary().args(["explain", name]), b"")
}

fn explains() -> Result<(), Failed> {
    explain("arith.shli")?.expect(0, &["poison: If the amount", "An example", "arith.shli", "= 32"])?;
    explain("tosa")?.expect(0, &["tosa.rescale", "unsupported:", "custom"])?;
    explain("tosa.custom")?.expect(3, &["unsupported"])?;
    explain("arith.shil")?.expect(2, &["did you mean arith.shli?"])?;
    explain("transfer_read")?.expect(2, &["did you mean vector.transfer_read?"])
}

fn mlir_accepts_the_examples() -> Result<(), Failed> {
    let dialects = Ran::of(binary().arg("explain"), b"")?.stdout;
    let names = dialects.lines().filter(|line| !line.contains(" 0 of")).filter_map(|line| line.split(' ').next());
    let programs = names.map(|name| Ok(Ran::of(binary().args(["explain", name, "--example"]), b"")?.stdout));
    let programs = programs.collect::<Result<Vec<_>, Failed>>()?.join("// -----\n");
    let printed = referee_testkit::pipe("mlir-opt-22", &["--split-input-file"], &programs)?;
    if printed.matches("// -----").count() > 1000 { Ok(()) } else { Err("examples are missing".into()) }
}

fn coverage_page_is_current() -> Result<(), Failed> {
    let page = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/coverage.md"))?;
    let is_current = explain("--coverage")?.stdout == page;
    if is_current { Ok(()) } else { Err("run `mlir-referee explain --coverage > docs/coverage.md`".into()) }
}

fn page_keeps_program_text_as_text() -> Result<(), Failed> {
    let (folder, program) = (tempfile::tempdir()?, |last| {
        format!(
            "func.func @\"<script>f\"() -> tensor<2xi8> {{ // </td><img src=x>\n  \
            %0 = arith.constant dense<[1, {last}]> : tensor<2xi8> // <img src=y>\n  return %0 : tensor<2xi8>\n}}"
        )
    });
    std::fs::write(folder.path().join("a.mlir"), program(2))?;
    std::fs::write(folder.path().join("b.mlir"), program(3))?;
    let diff = |page| Ran::of(binary().current_dir(&folder).args(["diff", "a.mlir", "b.mlir", "--html", page]), b"");
    diff("a.mlir")?.expect(2, &["would overwrite"])?;
    diff("page.html")?.expect(1, &["verdict: miscompile"])?;
    let page = std::fs::read_to_string(folder.path().join("page.html"))?;
    if page.contains("<script") || page.contains("<img") {
        return Err(format!("markup got through:\n{page}").into());
    }
    let parts = [
        "@&lt;script&gt;f",
        r#"<td>1</td><td class="expected"><b>2</b>"#,
        r#"class="wrong"><b>3</b>"#,
        "&lt;img src=y&gt;",
    ];
    Ran { exit: Some(0), stdout: String::new(), text: page }.expect(0, &parts)
}

pub fn trials() -> Vec<Trial> {
    vec![
        Trial::test("teaching::explains", explains),
        referee_testkit::trial("teaching::mlir_accepts_the_examples", &["mlir-opt-22"], mlir_accepts_the_examples),
        Trial::test("teaching::coverage_page_is_current", coverage_page_is_current),
        Trial::test("teaching::page_keeps_program_text_as_text", page_keeps_program_text_as_text),
    ]
}
