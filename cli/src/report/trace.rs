//! The lines of `run --trace`.

use std::collections::HashMap;
use std::io::Write;

use anstyle::{AnsiColor, Style};
use clap::Args;
use referee_interp::trace::{Moment, NOT_AT_HAND, Site, Step, ThreadName};
use referee_interp::{Cause, Fault, Host, Printed, Result};
use referee_ir::{Name, OpId, Position, ValueId};
use referee_passes::Source;

use super::inert;

const DIM: Style = Style::new().dimmed();
const VALUE: Style = AnsiColor::Cyan.on_default();
const LONGEST_LINE: usize = 100;
/// The column at which values start, if the line is short enough.
const VALUE_COLUMN: usize = 60;
const DEEPEST_INDENT: usize = 24;
const USUAL_REPEATS: u64 = 4;
/// The arguments of a `gpu.launch` region that repeat its operands.
const LAUNCH_SIZES: std::ops::Range<usize> = 6..12;

#[derive(Args, Clone)]
#[command(next_help_heading = "Tracing")]
pub struct TraceArguments {
    /// Print each line that runs, with its values
    #[arg(long)]
    pub trace: bool,
    /// Trace only this function
    #[arg(long, value_name = "NAME")]
    pub trace_function: Option<String>,
    /// Trace only this line
    #[arg(long, value_name = "LINE")]
    pub trace_line: Option<u32>,
    /// Trace only this GPU thread of each block, counted with x varying fastest
    #[arg(long, value_name = "NUMBER")]
    pub trace_thread: Option<usize>,
    /// How often one line is shown
    #[arg(long, value_name = "COUNT", default_value_t = USUAL_REPEATS)]
    pub trace_repeats: u64,
    /// The trace of an example shows each constant once, and makes up what comes from outside the program.
    #[arg(skip)]
    is_of_example: bool,
}

impl TraceArguments {
    pub const FOR_EXAMPLES: TraceArguments = TraceArguments {
        trace: true,
        trace_function: None,
        trace_line: None,
        trace_thread: None,
        trace_repeats: USUAL_REPEATS,
        is_of_example: true,
    };

    /// Limiting a trace asks for one.
    pub fn is_on(&self) -> bool {
        self.trace || self.trace_function.is_some() || self.trace_line.is_some() || self.trace_thread.is_some()
    }

    fn admits(&self, step: &Step) -> bool {
        let Site { function, position, .. } = &**step.site;
        self.trace_function.as_ref().is_none_or(|name| *name.trim_start_matches('@') == **function)
            && self.trace_line.is_none_or(|line| position.as_ref().is_some_and(|position| position.line == line))
            && self.trace_thread.is_none_or(|index| step.thread.is_some_and(|thread| thread.index == index))
    }
}

/// A host that writes a program's output, and the steps of its run in between.
pub struct Tracer<W> {
    pub out: W,
    arguments: TraceArguments,
    file: Name,
    lines: Vec<String>,
    /// By the address of each site, which lasts as long as the program.
    visits: HashMap<usize, u64>,
    hidden: u64,
    /// The indentation of the latest step of each call in progress.
    indents: Vec<usize>,
    thread: Option<ThreadName>,
    /// Output that waits for the end of its line.
    unfinished: Vec<u8>,
    /// The start of a call or of an operation with regions. If its end is the next step, the two make one line.
    entered: Option<(OpId, Line)>,
}

struct Line {
    number: Option<u32>,
    code: String,
    values: String,
}

impl<W: Write> Tracer<W> {
    pub fn new(out: W, source: &Source, arguments: TraceArguments) -> Self {
        let text = if arguments.is_on() { String::from_utf8_lossy(&source.bytes) } else { "".into() };
        let (file, lines) = (source.name.clone(), text.lines().map(String::from).collect());
        let (visits, indents, unfinished) = Default::default();
        Tracer { out, arguments, file, lines, visits, hidden: 0, indents, thread: None, unfinished, entered: None }
    }

    /// Writes what is still held back.
    pub fn finish(&mut self) -> std::io::Result<()> {
        self.flush()?;
        if self.arguments.is_on() && self.visits.is_empty() {
            writeln!(self.out, "{DIM}     | nothing ran within the limits of this trace{DIM:#}")?;
        }
        Ok(())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        self.write_hidden()?;
        self.out.write_all(&std::mem::take(&mut self.unfinished))
    }

    fn write_line(&mut self, Line { number, code, values }: Line) -> std::io::Result<()> {
        write!(self.out, "{DIM}{:>4} |{DIM:#} ", number.map_or(String::new(), |number| number.to_string()))?;
        match values.is_empty() {
            true => writeln!(self.out, "{}", inert(&code)),
            false => writeln!(self.out, "{:VALUE_COLUMN$}  {VALUE}{}{VALUE:#}", inert(&code), inert(&values)),
        }
    }

    fn write_hidden(&mut self) -> std::io::Result<()> {
        self.entered.take().map_or(Ok(()), |(_, line)| self.write_line(line))?;
        match std::mem::take(&mut self.hidden) {
            0 => Ok(()),
            count => writeln!(self.out, "{DIM}     | ... {count} more steps on lines shown before{DIM:#}"),
        }
    }

    fn line(&self, position: &Position) -> Option<&str> {
        self.lines.get((position.line as usize).checked_sub(1)?).filter(|_| position.file == self.file).map(|it| &**it)
    }

    /// `%name = ` if the argument's location spells its name.
    fn argument_label(&self, step: &Step, argument: ValueId) -> Option<String> {
        let position = step.program.module.argument_location(argument)?.position()?;
        let rest = self.line(position)?.get((position.column as usize).checked_sub(1)?..)?;
        let name = rest.split([':', ' ', ',', ')']).next().filter(|name| name.starts_with('%'))?;
        Some(format!("{name} = "))
    }

    /// The line and the name of the block whose arguments a step gives, if it is one that branches lead to.
    fn block_label(&self, step: &Step) -> Option<(u32, &str)> {
        let position = step.program.module.argument_location(*step.site.results.first()?)?.position()?;
        let label = self.line(position)?.trim().split('(').next().filter(|label| label.starts_with('^'))?;
        let owner = step.program.module.operation(step.site.op)?;
        let mut entries = owner.descendants().flat_map(|op| &op.regions).filter_map(|region| region.blocks.first());
        entries.all(|entry| entry.arguments != step.site.results).then_some((position.line, label))
    }

    /// What ran, and its values.
    fn describe(&self, step: &Step) -> (String, String) {
        let site = step.site;
        let line = site.position.as_ref().and_then(|position| self.line(position));
        let code = line.map_or(&*site.name, |line| line.split(" //").next().unwrap_or(line).trim());
        let code = match code.char_indices().nth(LONGEST_LINE) {
            Some((end, _)) => format!("{}...", &code[..end]),
            None => code.into(),
        };
        let listed = |sign, values: Vec<String>| {
            if values.is_empty() { String::new() } else { format!("{sign} {}", values.join(", ")) }
        };
        match site.moment {
            Moment::Computed => (code, listed("=", step.show_results())),
            Moment::Effect | Moment::Enter => (code, listed("with", step.show_operands())),
            // A terminator that is left out of the text has the location of the operation around it.
            Moment::Leave => {
                let is_written = site.name.rsplit('.').next().is_some_and(|name| code.contains(name));
                (if is_written { code } else { site.name.to_string() }, listed("with", step.show_operands()))
            }
            Moment::Resumed => (format!("end of {}", site.name), listed("=", step.show_results())),
            Moment::Block => {
                let label = |(&id, value): (_, String)| self.argument_label(step, id).unwrap_or_default() + &value;
                let is_function = site.depth == 0 && site.name.ends_with("func");
                let owner = if is_function { format!("@{}", site.function) } else { site.name.to_string() };
                let at_hand = site.results.iter().zip(step.show_results()).filter(|(_, value)| value != NOT_AT_HAND);
                let mut arguments: Vec<_> = at_hand.map(label).collect();
                if *site.name == *"gpu.launch" && arguments.len() >= LAUNCH_SIZES.end {
                    arguments.drain(LAUNCH_SIZES);
                }
                let place = self.block_label(step).map_or(format!("in {owner}"), |(_, label)| format!("at {label}"));
                (place, listed("with", arguments))
            }
        }
    }

    fn write_step(&mut self, step: &Step) -> std::io::Result<()> {
        self.indents.resize(step.calls.saturating_sub(1), 0);
        let caller = self.indents.last().filter(|_| self.arguments.trace_function.is_none());
        let indent = caller.map_or(0, |caller| caller + 1) + step.site.depth;
        self.indents.push(indent);
        let is_silent = step.site.moment == Moment::Leave && step.operands.is_empty() && step.site.depth > 0;
        if is_silent || !self.arguments.admits(step) {
            return Ok(());
        }
        let visits = self.visits.entry(std::sync::Arc::as_ptr(step.site).addr()).or_default();
        *visits += 1;
        if *visits > 1 && self.arguments.is_of_example && step.site.name.to_lowercase().ends_with("constant") {
            return Ok(());
        }
        if *visits > self.arguments.trace_repeats {
            self.hidden += 1;
            return Ok(());
        }
        let is_its_end = step.site.moment == Moment::Resumed && self.hidden == 0 && self.thread == step.thread;
        if let Some((_, line)) = self.entered.take_if(|(op, _)| is_its_end && *op == step.site.op) {
            return self.write_line(Line { values: self.describe(step).1, ..line });
        }
        self.write_hidden()?;
        if std::mem::replace(&mut self.thread, step.thread) != step.thread {
            let who = step.thread.map_or("host".into(), |it| format!("thread {} of block {:?}", it.index, it.block));
            writeln!(self.out, "{DIM}     | -- {who} --{DIM:#}")?;
        }
        let (code, values) = self.describe(step);
        let label = (step.site.moment == Moment::Block).then(|| self.block_label(step)).flatten();
        let number = label.map(|(line, _)| line).or(step.site.position.as_ref().map(|position| position.line));
        let line = Line { number, code: "  ".repeat(indent.min(DEEPEST_INDENT)) + &code, values };
        if step.site.moment != Moment::Enter {
            return self.write_line(line);
        }
        self.entered = Some((step.site.op, line));
        Ok(())
    }

    fn write_output(&mut self, printed: Printed) -> std::io::Result<()> {
        if !self.arguments.is_on() {
            return printed.write_to(&mut self.out);
        }
        printed.write_to(&mut self.unfinished)?;
        if self.unfinished.ends_with(b"\n") { self.flush() } else { Ok(()) }
    }
}

/// With nobody reading, there is no point in running on.
impl<W: Write + Send + 'static> Host for Tracer<W> {
    fn print(&mut self, printed: Printed) -> Result<()> {
        self.write_output(printed).map_err(|_| Cause::Exit(0).into())
    }

    fn choose(&mut self, key: u64) -> Result<u64> {
        if self.arguments.is_of_example {
            Ok(key)
        } else {
            Err(Fault::unsupported("a value that comes from outside the program"))
        }
    }

    fn step(&mut self, step: &Step) -> Result<()> {
        self.write_step(step).map_err(|_| Cause::Exit(0).into())
    }
}
