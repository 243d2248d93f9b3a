//! `fuzz`: checks passes on generated and mutated programs, and keeps each distinct finding as a test.

mod campaign;
mod rounds;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use clap::builder::PossibleValuesParser;
use rayon::prelude::*;
use referee_diff::fuzz::{FAMILIES, Fuzzer, Grammar, Origin};
use referee_passes::{Flags, Source, Tool};

use crate::arguments::{Format, SearchArguments};
use crate::error::Error;
use crate::report::{self, inert};
use crate::shard::Shard;
use campaign::Campaign;

#[derive(Args)]
#[command(mut_arg("inputs", |it| it.default_value("100")), mut_arg("mutate", |it| it.hide(true)))]
#[command(mut_arg("max_steps", |it| it.default_value("10000000")))]
#[command(mut_arg("seed", |it| it.help("Chooses the programs, the pipelines and the inputs")))]
pub struct FuzzArguments {
    /// Programs to mutate, or folders of them [default: generate programs]
    pub seeds: Vec<PathBuf>,
    /// The folder for findings and progress; a campaign that is there goes on
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Start no further round after this long; 0 only reports what the folder holds
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    pub time: u64,
    /// Stop once the campaign, over all shards, has had this many rounds
    #[arg(long, value_name = "COUNT")]
    pub rounds: Option<u64>,
    /// The kinds of programs to generate [default: all, unless there are seeds or a grammar]
    #[arg(long, value_delimiter = ',', value_parser = PossibleValuesParser::new(FAMILIES.map(|(name, _)| name)))]
    pub family: Vec<String>,
    /// A family of your own
    #[arg(long, value_name = "FILE")]
    pub grammar: Vec<PathBuf>,
    /// Run only this share of the rounds
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    pub shard: Shard,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub format: Format,
    #[command(flatten)]
    pub search: SearchArguments,
    /// The tool's own flags [default: passes that suit each family, or each seed's RUN lines]
    #[arg(last = true)]
    pub flags: Vec<String>,
}

/// Each chunk that the tool reads, under each of the file's pipelines.
fn seeds_in(source: &Source, tool: &Tool, given: &Flags) -> Result<Vec<Origin>, Error> {
    let mut pipelines = if given.passes.is_empty() { referee_passes::run_lines(source) } else { vec![given.clone()] };
    if pipelines.is_empty() {
        pipelines.push(Flags { passes: vec!["--canonicalize".into()], ..given.clone() });
    }
    let mut origins = Vec::new();
    for flags in pipelines {
        let reading = Flags { passes: Vec::new(), then: None, split_input: true, ..flags.clone() };
        let programs = match tool.trace(source, &reading) {
            Err(referee_passes::Error::BadOutput { .. }) => continue,
            traces => traces?.into_iter().filter_map(|trace| trace.original),
        };
        origins.extend(programs.map(|module| Origin::Seed(module, Flags { then: None, ..flags.clone() })));
    }
    Ok(origins)
}

/// Where programs come from, and the texts that decide it.
fn origins(arguments: &FuzzArguments, tool: &Tool, given: &Flags) -> Result<(Vec<Origin>, Vec<Source>), Error> {
    let FuzzArguments { seeds, family, grammar, .. } = arguments;
    let takes_all = seeds.is_empty() && family.is_empty() && grammar.is_empty();
    let families = FAMILIES.iter().filter(|(name, _)| takes_all || family.iter().any(|wanted| wanted == name));
    let families = families.map(|(name, text)| Ok(Source::new(name, text.as_bytes())));
    let grammars: Vec<_> =
        families.chain(grammar.iter().map(|path| crate::input::source(path))).collect::<Result<_, _>>()?;
    let parse =
        |source: &Source| Grammar::parse(&source.name, &String::from_utf8_lossy(&source.bytes)).map(Origin::Grammar);
    let mut origins: Vec<_> =
        grammars.iter().map(parse).collect::<Result<_, _>>().map_err(|it| Error::Usage(it.to_string()))?;

    let paths = seeds.iter().map(|path| crate::suite::tests_under(path)).collect::<Result<Vec<_>, _>>()?.concat();
    let sources: Vec<_> = paths.iter().map(|path| crate::input::source(path)).collect::<Result<_, _>>()?;
    let mutable: Vec<_> = sources.par_iter().map(|source| seeds_in(source, tool, given)).collect::<Result<_, _>>()?;
    origins.extend(mutable.into_iter().flatten());
    if origins.is_empty() {
        return Err(Error::Usage(format!("{} can read none of the seeds", tool.name())));
    }
    Ok((origins, [grammars, sources].concat()))
}

pub fn fuzz(arguments: &FuzzArguments) -> Result<u8, Error> {
    let FuzzArguments { out, search, .. } = arguments;
    if !search.mutate.is_empty() {
        return Err(Error::Usage("`fuzz` mutates its seeds by itself, and takes no `--mutate`".into()));
    }
    if arguments.time > 0 {
        let (tool, settings, given) =
            (search.tool.named_or_default()?, search.settings()?, Flags::new(&arguments.flags));
        let (origins, texts) = origins(arguments, &tool, &given)?;
        let texts: Vec<_> = texts.iter().map(|source| &source.bytes).collect();
        let identity = (tool.name(), tool.release().map(|it| it.0), search.seed, &arguments.flags, texts);
        let mut campaign = Campaign::open(out, &identity, arguments.shard).map_err(referee_diff::Error::Save)?;
        let flags = Some(given).filter(|flags| !flags.passes.is_empty());
        let (start, time) = (Instant::now(), Duration::from_secs(arguments.time));
        let numbers = (campaign.next_round()..arguments.rounds.unwrap_or(u64::MAX))
            .filter(|&number| arguments.shard.holds(number))
            .take_while(|_| start.elapsed() < time);
        rounds::play(numbers, &Fuzzer { tool: &tool, settings: &settings, origins, flags }, &mut campaign)?;
    }
    let summary =
        campaign::Summary::of(out).map_err(|cause| Error::Usage(format!("cannot read {}: {cause}", out.display())))?;
    report::to_stdout(&match arguments.format {
        Format::Text => inert(&summary.to_string()),
        Format::Json => format!("{}\n", serde_json::json!(summary)),
    });
    Ok(summary.exit_code())
}
