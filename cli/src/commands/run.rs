//! `run`.

use std::io::{BufWriter, Write};

use referee_interp::{Cause, Fault, Limits, Machine, Options, Program};
use referee_ir::SymbolId;

use crate::arguments::RunArguments;
use crate::error::{BAD_INPUT, Error};
use crate::input;
use crate::report::{self, Snippets, Tracer};

type Output = Tracer<BufWriter<Box<dyn Write + Send>>>;

fn entry(program: &Program, wanted: Option<&str>) -> Result<SymbolId, Error> {
    let functions: Vec<_> =
        program.symbols.functions().filter(|(_, symbol)| symbol.op.dialect() != "transform").collect();
    let named = |name: &str| {
        functions
            .iter()
            .filter(|(_, symbol)| symbol.name == name)
            .min_by_key(|(_, symbol)| symbol.parent)
            .map(|(id, _)| *id)
    };
    let names =
        || functions.iter().take(20).map(|(_, symbol)| format!("@{}", symbol.name)).collect::<Vec<_>>().join(", ");
    match (wanted, &functions[..]) {
        (_, []) => Err(Error::Usage("the file has no function with a body".into())),
        (Some(name), _) => named(name.trim_start_matches('@'))
            .ok_or_else(|| Error::Usage(format!("there is no function `{name}` with a body; there is {}", names()))),
        (None, [(only, _)]) => Ok(*only),
        (None, _) => {
            named("main").ok_or_else(|| Error::Usage(format!("there is no @main: choose one of {} with `-e`", names())))
        }
    }
}

fn exit_code(fault: &Fault) -> u8 {
    match fault.cause {
        Cause::Exit(0) => 0,
        Cause::Undefined(_) | Cause::AssertionFailed(_) | Cause::Assumption(_) | Cause::Exit(_) => 1,
        Cause::Malformed(_) => BAD_INPUT,
        Cause::Unsupported(_) | Cause::Limit(_) => 3,
    }
}

pub fn run(arguments: &RunArguments) -> Result<u8, Error> {
    let source = input::source(&arguments.file)?;
    let module = input::module(&source, arguments.tool.named().as_ref())?;
    let program = Program::new(
        &module,
        Options { vscale: arguments.vscale, trace: arguments.trace.is_on(), ..Options::default() },
    );
    let (function, vscale) = (entry(&program, arguments.entry.as_deref())?, program.options.vscale);
    let signature = program
        .symbols
        .get(function)
        .op
        .signature()
        .ok_or_else(|| Error::Usage("the entry is not a function that can be called".into()))?;

    // Only a trace has colours to strip. A program's own output passes as it is.
    let stdout: Box<dyn Write + Send> =
        if arguments.trace.is_on() { Box::new(anstream::stdout()) } else { Box::new(std::io::stdout()) };
    let mut machine = Machine::new(
        &program,
        arguments.limits.over(Limits::default()),
        Output::new(BufWriter::new(stdout), &source, arguments.trace.clone()),
    );
    let values = referee_diff::parse_arguments(
        &signature,
        &input::arguments(&arguments.arguments)?,
        vscale,
        &mut machine.memory,
    )?;
    let results = values.and_then(|values| machine.call(function, &values));
    let lines =
        results.and_then(|results| referee_diff::show_results(&signature, &results, vscale, &mut machine.memory));
    if let Some(tracer) = machine.host::<Output>() {
        let (_, out) = (tracer.finish(), &mut tracer.out);
        crate::output::note_stdout(
            lines.iter().flatten().try_for_each(|line| writeln!(out, "{line}")).and_then(|()| out.flush()),
        );
    }
    let Err(fault) = lines else { return Ok(0) };
    if exit_code(&fault) != 0 {
        report::to_stderr(&Snippets::new([&source]).fault(&fault, &program));
    }
    Ok(exit_code(&fault))
}
