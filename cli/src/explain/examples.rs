//! The examples that `explain` runs. `examples.txt` holds them, with empty lines between.
//!
//! An example is the body of a function, or a whole program with a `@main`. One that starts with a comment serves
//! the operations listed there, each in place of `OP`. Any other serves the operations in it.

use referee_interp::{Limits, Machine, Options, Program};
use referee_passes::Source;

use crate::error::Error;
use crate::input;
use crate::report::{TraceArguments, Tracer};

fn examples() -> impl Iterator<Item = &'static str> {
    include_str!("examples.txt").split("\n\n").map(str::trim_end)
}

/// The program that shows the operation `name`.
fn program(name: &str) -> Option<String> {
    let has_word =
        |text: &str| text.split(|c: char| !c.is_alphanumeric() && !"._".contains(c)).any(|word| word == name);
    let listed =
        examples().filter_map(|example| example.strip_prefix("//")?.split_once('\n')).find(|(list, _)| has_word(list));
    let own = || examples().filter(|it| !it.starts_with("//") && has_word(it)).min_by_key(|it| it.len());
    let text = listed.map(|(_, template)| template.replace("OP", name)).or_else(|| own().map(String::from))?;
    Some(if text.contains("@main") { text } else { format!("func.func @main() {{\n{text}\nreturn\n}}") })
}

/// The trace of the example of `name`, if there is one.
pub fn run(name: &str) -> Result<Option<String>, Error> {
    let Some(text) = program(name) else { return Ok(None) };
    let source = Source::new("example", text.as_bytes());
    let module = input::module(&source, None)?;
    let program = Program::new(&module, Options { trace: true, ..Options::default() });
    let failed = |why: &dyn std::fmt::Display| Error::Usage(format!("the example of `{name}` does not run: {why}"));
    let main = program.symbols.child(None, "main").ok_or_else(|| failed(&"it has no @main"))?;
    let mut machine =
        Machine::new(&program, Limits::default(), Tracer::new(Vec::new(), &source, TraceArguments::EVERY_LINE));
    machine.call(main, &[]).map_err(|fault| failed(&fault))?;
    Ok(machine.host::<Tracer<Vec<u8>>>().map(|tracer| {
        let _ = tracer.finish();
        String::from_utf8_lossy(&tracer.out).into_owned()
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_example_runs_its_operation() {
        let mut count = 0;
        for def in referee_interp::table::all() {
            let trace = run(def.name).unwrap_or_else(|error| panic!("{}: {error}", def.name));
            count += usize::from(trace.is_some_and(|trace| trace.contains(def.name)));
        }
        assert!(count >= 400, "only {count} operations have an example");
    }
}
