//! `triage`: answers what a maintainer asks about a report.

mod history;
mod render;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use clap::{ArgAction, ArgMatches, Args, FromArgMatches, ValueEnum};
use rayon::prelude::*;
use referee_diff::{Definedness, Examination, Settings, Sighting, Verdict};
use referee_ir::{Module, PrintOptions, VerifyError};
use referee_passes::Tool;

use crate::arguments::{SearchArguments, ToolArguments};
use crate::error::{BAD_INPUT, Error};
use crate::report;
use crate::subject::Subject;
use history::Row;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum TriageFormat {
    Text,
    /// Ready to paste into an issue
    Markdown,
    Json,
}

/// Every value of `--opt`, which other commands take once.
pub struct ToolNames(Vec<OsString>);

impl FromArgMatches for ToolNames {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(ToolNames(matches.get_many("opt").into_iter().flatten().cloned().collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|names| *self = names)
    }
}

impl Args for ToolNames {
    fn augment_args(command: clap::Command) -> clap::Command {
        command
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        command
    }
}

const TOOLS_HELP: &str = "A tool to try; repeat it, oldest first [default: every mlir-opt on the PATH]";

#[derive(Args)]
#[command(mut_arg("opt", |opt| opt.action(ArgAction::Append).help(TOOLS_HELP)))]
pub struct TriageArguments {
    /// The program, a test with a RUN line, or a crash reproducer; `-` is standard input
    pub file: PathBuf,
    #[arg(long, value_enum, default_value_t = TriageFormat::Text)]
    pub format: TriageFormat,
    #[command(flatten)]
    pub tools: ToolNames,
    #[command(flatten)]
    pub search: SearchArguments,
    /// The tool's own flags, unchanged [default: those in the file]
    #[arg(last = true)]
    pub flags: Vec<String>,
}

/// What we make of the program itself.
struct Soundness {
    module: Arc<Module>,
    flaw: Option<VerifyError>,
    definedness: Definedness,
}

struct Triage<'a> {
    subject: &'a Subject,
    rows: Vec<Row<'a>>,
    /// `None` if nobody can read the program.
    soundness: Option<Soundness>,
}

impl Soundness {
    /// Of the worst among `programs`.
    fn of(programs: Vec<Arc<Module>>, settings: &Settings) -> Option<Soundness> {
        let judge = |module: Arc<Module>| {
            let flaw = referee_ir::verify(&module).err();
            let definedness = match flaw {
                Some(_) => Definedness::Unknown("it is ill formed".into()),
                None => Definedness::of(&module, settings),
            };
            Soundness { module, flaw, definedness }
        };
        let badness = |it: &Soundness| {
            (it.flaw.is_some(), it.definedness.is_undefined(), matches!(it.definedness, Definedness::Unknown(_)))
        };
        programs.into_iter().rev().map(judge).max_by_key(badness)
    }
}

impl<'a> Triage<'a> {
    fn of(
        subject: &'a Subject,
        tools: &'a [Tool],
        settings: &Settings,
        search: &SearchArguments,
    ) -> Result<Self, Error> {
        let row = |tool| Row::new(tool, subject.examine(tool, settings, search));
        let rows: Vec<_> = tools.par_iter().map(row).collect::<Result<_, _>>()?;
        let mut triage = Triage { subject, rows, soundness: None };
        let read = |row: &Row| row.examination().map(|it| it.programs.clone()).filter(|it| !it.is_empty());
        let programs = (triage.finding().and_then(|(_, sighting)| sighting.program.clone()).map(|it| vec![it]))
            .or_else(|| triage.rows.iter().rev().find_map(read))
            .or_else(|| crate::input::module(&subject.source, None).ok().map(|module| vec![module.into()]));
        triage.soundness = Soundness::of(programs.unwrap_or_default(), settings);
        Ok(triage)
    }

    /// The gravest sighting, in the last tool that has it.
    fn finding(&self) -> Option<(&Tool, &Sighting)> {
        self.rows.iter().filter_map(|row| Some((row.tool, row.sighting()?))).max_by_key(|(_, it)| it.symptom.verdict)
    }

    /// A tool that cannot read the file or its flags counts only if none can.
    fn verdict(&self) -> Verdict {
        let verdicts = self.rows.iter().filter_map(Row::examination).map(|it: &Examination| it.report.verdict());
        verdicts.max().unwrap_or(Verdict::InvalidInput)
    }

    /// The program just before the pass at fault, in the syntax of the tool that fails.
    fn before(&self) -> Option<String> {
        let (tool, sighting) = self.finding()?;
        let whole = sighting.before.as_deref()?;
        let module = sighting.witness().map_or_else(|| whole.clone(), |(function, _)| whole.only(function));
        let generic = || referee_ir::print(&module, &PrintOptions::default());
        Some(tool.print_custom(&module, &self.subject.flags).unwrap_or_else(generic))
    }
}

fn tools(arguments: &TriageArguments) -> Result<Vec<Tool>, Error> {
    let (given, defaults) = (&arguments.tools.0, &arguments.search.tool);
    let names = if given.is_empty() { Tool::installed().into_iter().map(Into::into).collect() } else { given.clone() };
    let tools: Vec<_> =
        names.into_iter().filter_map(|name| ToolArguments { opt: Some(name), ..*defaults }.named()).collect();
    if tools.is_empty() { Ok(vec![defaults.named_or_default()?]) } else { Ok(tools) }
}

pub fn triage(arguments: &TriageArguments) -> Result<u8, Error> {
    let (tools, settings) = (tools(arguments)?, arguments.search.settings()?);
    let subjects = Subject::load(&arguments.file, &arguments.flags)?;
    let all = subjects.iter().rev().map(|subject| Triage::of(subject, &tools, &settings, &arguments.search));
    let Some(triage) = all.collect::<Result<Vec<_>, _>>()?.into_iter().max_by_key(Triage::verdict) else {
        return Ok(BAD_INPUT);
    };
    report::to_stdout(&match arguments.format {
        TriageFormat::Text => render::text(&triage),
        TriageFormat::Markdown => render::markdown(&triage),
        TriageFormat::Json => render::json(&triage),
    });
    Ok(triage.verdict().exit_code())
}
