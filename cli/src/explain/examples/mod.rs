//! The examples that `explain` runs. The text files here hold them, with empty lines between.
//!
//! An example is a whole program with a `@main`, or else the body of one, after any declarations and a line `---`.
//!
//! - One that starts with comments serves the operations listed there, each in place of `OP`; the first listing counts.
//!   In a list, `arith.` stands before the names that follow it, a final `*` matches any ending, and `name(a,b)` puts
//!   `a` and `b` in place of `$1` and `$2`. Any other example serves the operations in it.
//! - A body may use the values that `values.txt` defines, and `dense<1...>` counts up.
//! - A body that starts with `LAUNCH 2 4` is a kernel, which runs on 2 blocks of 4 threads.

use referee_interp::{Limits, Machine, Options, Program, show_array};
use referee_passes::Source;

use crate::error::Error;
use crate::input;
use crate::report::{TraceArguments, Tracer};

const FILES: [&str; 8] = [
    include_str!("scalars.txt"),
    include_str!("core.txt"),
    include_str!("tensors.txt"),
    include_str!("vectors.txt"),
    include_str!("llvm.txt"),
    include_str!("spirv.txt"),
    include_str!("tosa.txt"),
    include_str!("gpu.txt"),
];

/// Of a whole warp, one lane is traced. This one's place differs from the first lane's in both row and column.
const SHOWN_LANE: usize = 5;
const WARP: &str = "32";

pub struct Example {
    pub program: String,
    shown: TraceArguments,
}

fn paragraphs(file: &'static str) -> impl DoubleEndedIterator<Item = &'static str> {
    file.trim_end().split("\n\n").collect::<Vec<_>>().into_iter()
}

pub fn has_word(text: &str, wanted: &str) -> bool {
    text.split(|c: char| !c.is_alphanumeric() && !"._%".contains(c)).any(|word| word == wanted)
}

/// `example` filled in for the operation `name`, if its comments list that.
fn filled(example: &str, name: &str) -> Option<String> {
    let (list, body): (Vec<_>, Vec<_>) = example.lines().partition(|line| line.starts_with("//"));
    let mut prefix = "";
    for word in list.iter().flat_map(|line| line.split(' ').skip(1)) {
        if word.ends_with('.') {
            prefix = word;
            continue;
        }
        let (pattern, arguments) = word.strip_suffix(')').and_then(|it| it.split_once('(')).unwrap_or((word, ""));
        let matches = |name: &str| pattern.strip_suffix('*').map_or(name == pattern, |start| name.starts_with(start));
        if name.strip_prefix(prefix).is_some_and(matches) || (pattern.contains('.') && matches(name)) {
            let fill = |text: String, (number, argument)| text.replace(&format!("${number}"), argument);
            return Some((1..).zip(arguments.split(',')).fold(body.join("\n").replace("OP", name), fill));
        }
    }
    None
}

/// `body`, after the definitions of the common values that it uses.
fn with_values(body: &str) -> String {
    paragraphs(include_str!("values.txt")).rfold(body.into(), |body: String, definition| {
        let name = definition.split(' ').next().unwrap_or_default();
        let is_needed = has_word(&body, name) && !body.contains(&format!("{name} = "));
        if is_needed { format!("{definition}\n{body}") } else { body }
    })
}

/// Writes out `dense<1...>` for the shape on its line.
fn counted(line: &str) -> String {
    let Some((_, ty)) = line.split_once(" : ").filter(|_| line.contains("1...")) else { return line.into() };
    let shape: Vec<_> = ty.split(['<', 'x']).skip(1).map_while(|size| size.parse().ok()).collect();
    let point = if ty.contains("xf") { ".0" } else { "" };
    line.replace("1...", &show_array(&shape, usize::MAX, &|at| format!("{}{point}", at + 1)))
}

fn function(name: &str, body: &str) -> String {
    let lines: String = with_values(body).lines().map(|line| format!("  {line}\n")).collect();
    format!("func.func @{name}() {{\n{lines}  return\n}}\n")
}

impl Example {
    pub fn of(name: &str) -> Option<Example> {
        let all = || FILES.into_iter().flat_map(paragraphs);
        let own = || all().filter(|it| !it.starts_with("//") && has_word(it, name)).min_by_key(|it| it.len());
        let text = all().find_map(|example| filled(example, name)).or_else(|| own().map(String::from))?;
        let (declarations, body) = text.split_once("---\n").unwrap_or(("", &text));
        let mut shown = TraceArguments::FOR_EXAMPLES;
        let launch = body.strip_prefix("LAUNCH ").and_then(|rest| rest.split_once('\n'));
        let functions = match launch.and_then(|(sizes, kernel)| Some((sizes.split_once(' ')?, kernel))) {
            Some(((blocks, threads), kernel)) => {
                (shown.trace_function, shown.trace_thread) =
                    (Some("kernel".into()), (threads == WARP).then_some(SHOWN_LANE));
                let launch = format!(
                    "%blocks = arith.constant {blocks} : index\n%threads = arith.constant {threads} : index\n\
                    gpu.launch blocks(%bx, %by, %bz) in (%gx = %blocks, %gy = %c1, %gz = %c1) \
                    threads(%tx, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {{\n  \
                    func.call @kernel() : () -> ()\n  gpu.terminator\n}}"
                );
                function("kernel", kernel) + &function("main", &launch)
            }
            None if body.contains("@main") => body.into(),
            None => function("main", body),
        };
        let program = format!("{declarations}{functions}").lines().map(|line| counted(line) + "\n").collect();
        Some(Example { program, shown })
    }

    /// Runs it, and gives the trace.
    pub fn run(&self) -> Result<String, Error> {
        let source = Source::new("example", self.program.as_bytes());
        let module = input::module(&source, None)?;
        let program = Program::new(&module, Options { trace: true, ..Options::default() });
        let failed = |why: &dyn std::fmt::Display| Error::Usage(format!("the example does not run: {why}"));
        let main = program.symbols.functions().find(|(_, symbol)| symbol.name == "main");
        let (main, _) = main.ok_or_else(|| failed(&"it has no @main"))?;
        let mut machine =
            Machine::new(&program, Limits::default(), Tracer::new(Vec::new(), &source, self.shown.clone()));
        machine.call(main, &[]).map_err(|fault| failed(&fault))?;
        let trace = machine.host::<Tracer<Vec<u8>>>().map(|tracer| {
            let _ = tracer.finish();
            String::from_utf8_lossy(&tracer.out).into_owned()
        });
        Ok(trace.unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Examples go round the operations that end a program, and MLIR 22 has `tosa.variable` only outside functions.
    const NOT_REACHED: [&str; 4] = ["unreachable", "Unreachable", "trap", "tosa.variable"];

    #[test]
    fn each_operation_has_an_example_that_runs_it() {
        let problem = |def: &referee_interp::table::OpDef| {
            let Some(example) = Example::of(def.name) else { return Some("it has no example".into()) };
            let must_run = !def.is_declaration && !NOT_REACHED.iter().any(|ending| def.name.ends_with(ending));
            match example.run() {
                Ok(trace) if has_word(if must_run { &trace } else { &example.program }, def.name) => None,
                Ok(trace) => Some(format!("it does not run in\n{trace}")),
                Err(error) => Some(error.to_string()),
            }
        };
        let problems: Vec<_> =
            referee_interp::table::all().filter_map(|def| Some(format!("{}: {}", def.name, problem(def)?))).collect();
        assert!(problems.is_empty(), "{}", problems.join("\n"));
    }
}
