//! Builds the whole program after each pass from the dumps.
//!
//! A nested pass dumps one function at a time, interleaved with the passes beside it. Splicing those
//! functions back in gives one stage per pass, from text that grows only with the program.

use std::collections::HashMap;
use std::sync::Arc;

use referee_ir::{Location, Module, Name, Operation};

use crate::Error;
use crate::dumps::{End, PassRun};

/// The program after one pass.
#[derive(Clone, Debug)]
pub struct Stage {
    /// The flag of the pass, without dashes or options.
    pub pass: Name,
    /// Shared with the stage before if the pass changed nothing.
    pub module: Arc<Module>,
}

/// Nearly always tells one function or nested module from the others.
#[derive(PartialEq, Eq, Hash)]
struct Identity(Name, Option<String>, Location);

impl Identity {
    fn of(op: &Operation) -> Identity {
        Identity(op.name.clone(), op.symbol_name().map(Into::into), op.location.clone())
    }

    fn all(module: &Module) -> impl Iterator<Item = Identity> {
        let is_anchor =
            |op: &&Operation| op.id == module.root.id || op.symbol_name().is_some() || op.name.ends_with(".module");
        module.root.descendants().filter(is_anchor).map(Identity::of)
    }
}

/// Operations before and after one pass.
type Changes = HashMap<Identity, Vec<[Arc<Module>; 2]>>;

fn splice(base: &Module, changes: &Changes) -> Module {
    let mut counts = HashMap::new();
    Identity::all(base).for_each(|identity| *counts.entry(identity).or_insert(0) += 1);
    base.spliced(&|op| {
        let identity = Some(op).filter(|op| !op.regions.is_empty() && op.id != base.root.id).map(Identity::of)?;
        let is_this = |[before, _]: &&[Arc<Module>; 2]| {
            counts.get(&identity) == Some(&1) || before.fingerprint(&before.root) == base.fingerprint(op)
        };
        changes.get(&identity)?.iter().find(is_this).map(|[_, after]| &**after)
    })
}

/// The stages of the passes in `runs` that finished.
pub(crate) fn assemble(
    original: &Arc<Module>,
    runs: &[PassRun],
    parse: &dyn Fn(&str) -> Result<Module, Error>,
) -> Result<Vec<Stage>, Error> {
    let (mut stages, mut current) = (Vec::new(), original.clone());
    for group in runs.chunk_by(|a, b| !a.is_on_root() && !b.is_on_root()) {
        if let [run @ PassRun { end: End::After(after), .. }] = group
            && run.is_on_root()
        {
            if *after != run.before {
                current = Arc::new(parse(after)?);
            }
            stages.push(Stage { pass: run.pass.into(), module: current.clone() });
            continue;
        }
        for (pass, changes) in by_pass(group, parse)? {
            if !changes.is_empty() {
                let mut module = splice(&current, &changes);
                module.release = module.release.or(changes.values().flatten().find_map(|[_, after]| after.release));
                current = Arc::new(module);
            }
            stages.push(Stage { pass: pass.into(), module: current.clone() });
        }
    }
    Ok(stages)
}

/// Sorts interleaved nested runs into passes, keeping the order in which each operation met them.
fn by_pass<'a>(
    runs: &[PassRun<'a>],
    parse: &dyn Fn(&str) -> Result<Module, Error>,
) -> Result<Vec<(&'a str, Changes)>, Error> {
    let (mut passes, mut earliest) = (Vec::<(&str, Changes)>::new(), HashMap::new());
    let mut last: Option<(&str, Arc<Module>)> = None;
    for run in runs {
        let End::After(text) = run.end else { continue };
        let before = match last.filter(|(last_text, _)| *last_text == run.before) {
            Some((_, module)) => module,
            None => Arc::new(parse(run.before)?),
        };
        let after = if text == run.before { before.clone() } else { Arc::new(parse(text)?) };
        let first = Identity::all(&before).filter_map(|identity| earliest.get(&identity).copied()).max().unwrap_or(0);
        let index = (first..passes.len()).find(|&index| passes[index].0 == run.pass).unwrap_or_else(|| {
            passes.push((run.pass, Changes::new()));
            passes.len() - 1
        });
        earliest.extend(Identity::all(&after).map(|identity| (identity, index + 1)));
        if text != run.before {
            passes[index].1.entry(Identity::of(&before.root)).or_default().push([before, after.clone()]);
        }
        last = Some((text, after));
    }
    Ok(passes)
}
