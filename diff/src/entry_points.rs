//! Decides which functions of a program are checked, and what the others inherit.

use std::sync::Arc;

use rayon::prelude::*;
use referee_ir::{Module, Operation, SymbolId};
use referee_passes::{Flags, Trace};

use crate::chain::{Chain, Link, Variants, Version};
use crate::definitions::{DEFINITIONS, define_operations};
use crate::grants::Grants;
use crate::literal::BadArgument;
use crate::report::{FunctionReport, Report, Verdict};
use crate::runner::Interface;
use crate::search::{Settings, check_function};
use crate::spirv;

/// Checks every function of every chunk through the passes that finished. `flags` are those that the tool was given.
pub fn check(traces: &[Trace], flags: &Flags, settings: &Settings) -> Result<Report, BadArgument> {
    let chunks: Vec<_> =
        traces.par_iter().map(|trace| check_trace(trace, flags, settings)).collect::<Result<_, _>>()?;
    let report = Report {
        functions: chunks.concat(),
        failures: traces.iter().filter_map(|trace| trace.failure.clone()).collect(),
    };
    require_function(report, settings)
}

/// Checks that each function of `after` refines its namesake in `before`.
pub fn compare(before: &Arc<Module>, after: &Arc<Module>, settings: &Settings) -> Result<Report, BadArgument> {
    let mut modules = [before, after].map(|module| defined(module, settings));
    spirv::adapt(&mut modules);
    let [before, after] = &modules;
    let grants = Grants::default().after("", &Flags::default(), [before, after]);
    let functions =
        check_versions(&[Version::new(None, before, Grants::default()), Version::new(None, after, grants)], settings)?;
    require_function(Report { functions, failures: Vec::new() }, settings)
}

fn defined(module: &Arc<Module>, settings: &Settings) -> Arc<Module> {
    settings.definitions.as_ref().map_or_else(|| module.clone(), |library| Arc::new(define_operations(module, library)))
}

fn require_function(report: Report, settings: &Settings) -> Result<Report, BadArgument> {
    match &settings.function {
        Some(name) if report.functions.is_empty() && report.failures.is_empty() => {
            Err(BadArgument(format!("there is no function `@{name}` with a body")))
        }
        _ => Ok(report),
    }
}

fn check_trace(trace: &Trace, flags: &Flags, settings: &Settings) -> Result<Vec<FunctionReport>, BadArgument> {
    let Some(original) = &trace.original else { return Ok(Vec::new()) };
    let (mut changed, mut grants, mut last) = (vec![(None, original, Grants::default())], Grants::default(), original);
    for stage in &trace.stages {
        let before = std::mem::replace(&mut last, &stage.module);
        if !Arc::ptr_eq(before, &stage.module) {
            grants = grants.after(&stage.pass, flags, [before, &stage.module]);
            changed.push((Some(stage.pass.clone()), &stage.module, grants));
        }
    }
    let mut modules: Vec<_> = changed.iter().map(|(_, module, _)| defined(module, settings)).collect();
    spirv::adapt(&mut modules);
    let versions: Vec<_> = changed
        .into_par_iter()
        .zip(&modules)
        .map(|((pass, _, grants), module)| Version::new(pass, module, grants))
        .collect();
    let mut reports = check_versions(&versions, settings)?;
    // A pipeline that did not finish has agreed on nothing; a miscompile before that still stands.
    for (report, failure) in reports
        .iter_mut()
        .filter(|report| !matches!(report.verdict, Verdict::Miscompile | Verdict::Skipped))
        .zip(trace.failure.iter().cycle())
    {
        (report.verdict, report.reason, report.culprit) =
            (failure.kind.into(), Some(failure.summary.clone()), failure.pass.clone());
    }
    Ok(reports)
}

fn check_versions(versions: &[Version], settings: &Settings) -> Result<Vec<FunctionReport>, BadArgument> {
    let Version { program, fingerprints, .. } = &versions[0];
    let is_own = |id: &SymbolId| program.symbols.path(*id)[0] != DEFINITIONS;
    let functions: Vec<_> = program.symbols.functions().map(|(id, _)| id).filter(is_own).collect();
    let function = |id: SymbolId| program.symbols.get(id);
    // A private function that another calls may be specialised for its callers, so only they are run.
    let mut is_called = vec![false; program.symbols.iter().len()];
    for &caller in &functions {
        program
            .symbols
            .references(caller)
            .into_iter()
            .filter(|&callee| callee != caller)
            .for_each(|callee| is_called[callee.0 as usize] = true);
    }
    let is_wanted = |id: &SymbolId| settings.function.as_ref().is_none_or(|name| name == function(*id).name);
    let launched = if settings.function.is_none() { crate::kernels::launched(program) } else { Vec::new() };
    let is_entry =
        |id: &SymbolId| !(function(*id).op.is_private() || launched.contains(id)) || !is_called[id.0 as usize];
    let entries: Vec<_> = functions.iter().copied().filter(is_entry).filter(is_wanted).collect();
    let checked = crate::vscale::check_entries(versions, &entries, settings, check_entry)?;

    let mut reports: Vec<Option<FunctionReport>> = vec![None; is_called.len()];
    for (&entry, report) in entries.iter().zip(&checked).filter(|_| settings.function.is_none()) {
        for callee in fingerprints.closure(entry).into_iter().filter(|callee| !is_entry(callee)) {
            let known = &mut reports[callee.0 as usize];
            if known.as_ref().is_none_or(|known| known.verdict < report.verdict) {
                let reason = format!("as its caller @{}", report.name);
                *known = Some(FunctionReport {
                    culprit: report.culprit.clone(),
                    ..FunctionReport::new(function(callee).name, report.verdict, Some(reason))
                });
            }
        }
    }
    entries.iter().zip(checked).for_each(|(entry, report)| reports[entry.0 as usize] = Some(report));
    let report = |id: SymbolId| match reports[id.0 as usize].take() {
        _ if !is_entry(&id) && links(versions, id).is_ok_and(|links| links.len() == 1) => {
            FunctionReport::new(function(id).name, Verdict::Unchanged, None)
        }
        Some(report) => report,
        None => FunctionReport::new(
            function(id).name,
            Verdict::Skipped,
            Some("it is private, and no entry point that was checked calls it".into()),
        ),
    };
    Ok(functions.iter().copied().filter(is_wanted).map(report).collect())
}

/// The function in the original and in each version that changes it or anything that it uses.
/// If a version lacks it: the links up to there, and that version.
fn links<'p>(
    versions: &'p [Version<'p>],
    function: SymbolId,
) -> Result<Vec<Link<'p>>, (Vec<Link<'p>>, &'p Version<'p>)> {
    let symbols = &versions[0].program.symbols;
    // Modules without a name are told apart by their order.
    let namesakes = |version: &'p Version<'p>, path: &[&str]| {
        let table = &version.program.symbols;
        match path.contains(&"") {
            true => table.functions().map(|(id, _)| id).filter(|&id| table.path(id) == path).collect::<Vec<_>>(),
            false => path
                .iter()
                .try_fold(None, |scope, name| table.child(scope, name).map(Some))
                .flatten()
                .filter(|&id| table.get(id).op.body().is_some())
                .into_iter()
                .collect(),
        }
    };
    let path = symbols.path(function);
    let rank = namesakes(&versions[0], &path).iter().position(|&id| id == function).unwrap_or(0);
    let (mut links, mut fingerprint) =
        (vec![Link { version: &versions[0], symbol: function }], versions[0].fingerprints.of(function));
    for version in &versions[1..] {
        let Some(&symbol) = namesakes(version, &path).get(rank) else { return Err((links, version)) };
        if std::mem::replace(&mut fingerprint, version.fingerprints.of(symbol)) != fingerprint {
            links.push(Link { version, symbol });
        }
    }
    Ok(links)
}

/// Whether a pass has treated a function as dead: taken away parameters or results, or all of its work.
fn is_gutted(before: &Operation, after: &Operation) -> bool {
    let counts = |function: &Operation| function.signature().map_or([0, 0], |it| [it.inputs.len(), it.results.len()]);
    let lost_values = after.name == before.name
        && counts(after).into_iter().zip(counts(before)).any(|(after, before)| after < before)
        && counts(after)[0] <= counts(before)[0];
    let is_hollow = |function: &Operation| {
        function.descendants().skip(1).all(|op| op.dialect() == "ub" || op.name.ends_with(".return"))
    };
    lost_values || (is_hollow(after) && !is_hollow(before) && after.descendants().any(|op| op.dialect() == "ub"))
}

fn check_entry(versions: &[Version], function: SymbolId, settings: &Settings) -> Result<FunctionReport, BadArgument> {
    let symbol = versions[0].program.symbols.get(function);
    let plain = |verdict, reason: &str| {
        Ok(FunctionReport::new(symbol.name, verdict, Some(reason.into()).filter(|_| !reason.is_empty())))
    };
    if symbol.op.dialect() == "transform" {
        return plain(Verdict::Skipped, "it is a transform script");
    }
    let (links, lost_in) =
        links(versions, function).map_or_else(|(links, version)| (links, Some(version)), |links| (links, None));
    if symbol.op.is_private()
        && (lost_in.is_some() || links.windows(2).any(|pair| is_gutted(pair[0].function(), pair[1].function())))
    {
        return plain(Verdict::Skipped, "it is dead private code, which a pass removed");
    }
    let mut report = match Interface::new(
        &versions[0].program,
        function,
        &versions[0].fingerprints.closure(function),
        settings.semantics.clone(),
    ) {
        _ if links.len() == 1 => plain(Verdict::Unchanged, "")?,
        Ok(mut interface) => {
            links.iter().for_each(|link| interface.require_same_globals(&link.version.program, link.symbol));
            check_function(symbol.name, &mut Chain::new(links, &interface, &Variants::default()), settings)?
        }
        Err(fault) => plain(Verdict::Unchecked, &fault.to_string())?,
    };
    if let Some(version) = lost_in.filter(|_| report.verdict < Verdict::Unchecked) {
        let place = version.pass.as_ref().map_or("in the target".into(), |pass| format!("after {pass}"));
        (report.verdict, report.reason, report.culprit) =
            (Verdict::Unchecked, Some(format!("there is no function of this name {place}")), version.pass.clone());
    }
    Ok(report)
}
