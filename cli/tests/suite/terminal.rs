//! What a shell's user expects of any command.

use std::process::Command;

use libtest_mimic::{Failed, Trial};
use referee_testkit::trial;

use crate::{Ran, binary};

const PROGRAM: &str = "func.func @main() -> i8 {\n%0 = arith.constant 7 : i8\nreturn %0 : i8\n}";

/// Runs `script` in a shell, in which `$REFEREE` is the binary.
fn shell(script: &str, input: &str) -> Result<Ran, Failed> {
    let mut command = Command::new("bash");
    command.args(["-c", script]).env("REFEREE", env!("CARGO_BIN_EXE_mlir-referee")).env("TERM", "xterm");
    for name in ["NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE"] {
        command.env_remove(name);
    }
    Ran::of(&mut command, input.as_bytes())
}

fn each_command_has_an_example() -> Result<(), Failed> {
    let help = Ran::of(binary().arg("--help"), b"")?.stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let names: Vec<_> = names.filter(|name| !matches!(*name, "" | "help")).collect();
    assert!(names.contains(&"check"), "{help}");
    for name in names {
        Ran::of(binary().args([name, "--help"]), b"")?.expect(0, &["Example", &format!("mlir-referee {name} ")])?;
    }
    Ran::of(binary().arg("--version"), b"")?.expect(0, &[concat!("mlir-referee ", env!("CARGO_PKG_VERSION"))])
}

fn bash_completes_an_option() -> Result<(), Failed> {
    let script = r#"eval "$("$REFEREE" completions bash)"
        COMP_WORDS=(mlir-referee fuzz --fam) COMP_CWORD=2
        $(complete -p mlir-referee | grep -o '_mlir[^ ]*') mlir-referee --fam fuzz; echo "[${COMPREPLY[*]}]""#;
    shell(script, "")?.expect(0, &["[--family]"])
}

fn colour_only_on_a_terminal_that_wants_it() -> Result<(), Failed> {
    let has_colour = |script: &str| shell(script, "").map(|ran| ran.text.contains('\x1b'));
    let on_terminal = r#"script -qc '"$REFEREE" run absent.mlir' /dev/null"#;
    assert!(has_colour(on_terminal)?);
    assert!(!has_colour(&format!("NO_COLOR=1 {on_terminal}"))?);
    assert!(!has_colour(r#""$REFEREE" run absent.mlir"#)?);
    Ok(())
}

fn a_full_disk_is_an_error() -> Result<(), Failed> {
    ["run -", "opt", "check - --opt builtin -- --lower-affine"].iter().try_for_each(|command| {
        shell(&format!("\"$REFEREE\" {command} >/dev/full"), PROGRAM)?.expect(2, &["cannot write the output"])
    })
}

pub fn trials() -> Vec<Trial> {
    vec![
        trial("terminal::each_command_has_an_example", &[], each_command_has_an_example),
        trial("terminal::bash_completes_an_option", &["bash"], bash_completes_an_option),
        trial(
            "terminal::colour_only_on_a_terminal_that_wants_it",
            &["script"],
            colour_only_on_a_terminal_that_wants_it,
        ),
        trial("terminal::a_full_disk_is_an_error", &[], a_full_disk_is_an_error),
    ]
}
