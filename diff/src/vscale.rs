//! Checks a function with scalable vectors at several values of `vscale`.

use rayon::prelude::*;
use referee_interp::Options;
use referee_ir::{Module, Operation, SymbolId, Type};
use rustc_hash::FxHashSet;

use crate::chain::Version;
use crate::literal::BadArgument;
use crate::report::{FunctionReport, Verdict};
use crate::search::Settings;

/// Tried after the default. At 1 a scalable vector looks like a fixed one, and 4 outgrows what is sized for 2.
const FURTHER_VSCALES: [usize; 2] = [1, 4];

type Checked = Result<FunctionReport, BadArgument>;

fn is_scalable(ty: &Type) -> bool {
    let is_vector = |ty: &Type| ty.as_vector().is_some_and(|vector| vector.scalable.contains(&true));
    let body = ty.as_dialect().and_then(|text| text.body.as_deref()).unwrap_or_default();
    is_vector(ty) || is_vector(ty.element()) || body.contains("vector<[") || body.contains("? x")
}

fn uses_vscale(module: &Module, function: &Operation) -> bool {
    function.descendants().any(|op| {
        let mut values = op.results.iter().chain(op.blocks().flat_map(|block| &block.arguments));
        op.name.ends_with(".vscale") || values.any(|&value| is_scalable(module.type_of(value)))
    })
}

/// The names of the functions of `version` that use `vscale`, or call one that does.
fn scalable_functions<'v>(version: &'v Version) -> Vec<&'v str> {
    let functions = || version.program.symbols.functions();
    let users: FxHashSet<_> =
        functions().filter(|(_, symbol)| uses_vscale(version.module, symbol.op)).map(|(id, _)| id).collect();
    let reaches = |id| !users.is_empty() && version.fingerprints.closure(id).iter().any(|used| users.contains(used));
    functions().filter(|(id, _)| reaches(*id)).map(|(_, symbol)| symbol.name).collect()
}

fn rescaled<'m>(versions: &[Version<'m>], vscale: usize) -> Vec<Version<'m>> {
    let rescale = |version: &Version<'m>| {
        let mut version = Version::new(version.pass.clone(), version.module, version.grants);
        version.program.options.vscale = vscale;
        version
    };
    versions.iter().map(rescale).collect()
}

/// Says in `report` which `vscale` it is about.
fn marked(mut report: FunctionReport, vscale: usize) -> FunctionReport {
    if report.coverage.compared > 0 || report.finding.is_some() {
        report.coverage.vscales.push(vscale);
    }
    if report.verdict == Verdict::Miscompile {
        report.reason = report.reason.map(|reason| format!("{reason} (at vscale {vscale})"));
    }
    report
}

/// A function need not be defined at every `vscale`, so one at which every input is set aside does not count.
fn merged(mut known: FunctionReport, new: FunctionReport) -> FunctionReport {
    let says_nothing = |report: &FunctionReport| {
        report.verdict == Verdict::Unchecked && report.coverage.compared == 0 && !report.coverage.set_aside.is_empty()
    };
    if says_nothing(&new) || (known.verdict > new.verdict && !says_nothing(&known)) {
        return known;
    }
    if says_nothing(&known) || new.verdict > known.verdict {
        return new;
    }
    let coverage = &mut known.coverage;
    coverage.compared += new.coverage.compared;
    coverage.exhaustive &= new.coverage.exhaustive;
    new.coverage
        .set_aside
        .into_iter()
        .for_each(|(reason, count)| *coverage.set_aside.entry(reason).or_default() += count);
    coverage.vscales.extend(new.coverage.vscales);
    coverage.vscales.sort_unstable();
    known
}

/// The report that `check` makes of each entry, over every `vscale` that is worth trying.
pub(crate) fn check_entries(
    versions: &[Version],
    entries: &[SymbolId],
    settings: &Settings,
    check: impl Fn(&[Version], SymbolId, &Settings) -> Checked + Sync,
) -> Result<Vec<FunctionReport>, BadArgument> {
    let scalable: FxHashSet<_> = versions.iter().flat_map(scalable_functions).collect();
    let first = settings.vscale.unwrap_or(Options::default().vscale);
    let chosen = settings.vscale.map(|vscale| rescaled(versions, vscale));
    // A given input has a shape that fits one `vscale`.
    let tries_further = !scalable.is_empty() && settings.vscale.is_none() && settings.arguments.is_none();
    let further: Vec<_> = FURTHER_VSCALES
        .into_iter()
        .filter(|_| tries_further)
        .map(|vscale| (vscale, rescaled(versions, vscale)))
        .collect();
    let check_entry = |&entry: &SymbolId| {
        let mut report = check(chosen.as_deref().unwrap_or(versions), entry, settings)?;
        if !scalable.contains(versions[0].program.symbols.get(entry).name) {
            return Ok(report);
        }
        report = marked(report, first);
        for (vscale, versions) in &further {
            if matches!(report.verdict, Verdict::Agree | Verdict::Unchecked) {
                report = merged(report, marked(check(versions, entry, settings)?, *vscale));
            }
        }
        Ok(report)
    };
    entries.par_iter().map(check_entry).collect()
}
