//! The two runs of a miscompile on its witness, step by step.

use std::hash::BuildHasher;
use std::sync::Arc;

use referee_interp::trace::{Moment, NOT_AT_HAND, Site, Step};
use referee_interp::{Layout, ScalarType, Shape};
use referee_ir::Type;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::outcome::{Outcome, Seen, Subject};
use crate::parting::{self, Parting};

/// The most steps that are kept of one run.
pub(crate) const MOST_STEPS: usize = 20_000;
/// The most elements of a value that are kept for a picture of it.
const MOST_CELLS: usize = 1024;

#[derive(Clone, Debug)]
pub struct TracedStep {
    pub site: Arc<Site>,
    pub operands: Vec<String>,
    pub results: Vec<String>,
    /// The types of the numbers that it gives or, with no results, takes. Addresses are left out.
    pub(crate) types: Vec<Type>,
    /// A hash of those numbers; `None` unless all are defined.
    pub(crate) digest: Option<u64>,
    pub(crate) touches_memory: bool,
}

/// A shaped value on both sides.
#[derive(Clone, Debug)]
pub struct Grid {
    pub subject: String,
    pub shape: Shape,
    /// The row-major position of the first cell, which starts a row unless rows are very long.
    pub first: usize,
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug)]
pub struct Cell {
    pub before: String,
    pub after: String,
    pub differs: bool,
}

#[derive(Clone, Debug)]
pub struct Runs {
    /// The first steps before the pass, and after it.
    pub steps: [Vec<TracedStep>; 2],
    pub parting: Option<Parting>,
    pub grid: Option<Grid>,
}

impl TracedStep {
    pub(crate) fn new(step: &Step) -> TracedStep {
        let (site, type_of) = (step.site, |&id| step.program.module.type_of(id));
        let is_address = |ty: &Type| {
            ty.as_memref().is_some()
                || step
                    .program
                    .layout(ty)
                    .is_ok_and(|layout: Layout| layout.first_scalar() == Some(ScalarType::Pointer))
        };
        let (ids, values) =
            if site.results.is_empty() { (&site.operands, &step.operands) } else { (&site.results, &step.results) };
        let (types, numbers): (Vec<_>, Vec<_>) = ids
            .iter()
            .map(type_of)
            .zip(values)
            .filter(|(ty, _)| !is_address(ty))
            .map(|(ty, value)| (ty.clone(), value.as_ref().map(|value| value.words())))
            .unzip();
        let is_defined =
            numbers.iter().all(|words| words.as_ref().is_some_and(|words| words.iter().all(|it| it.is_defined())));
        TracedStep {
            site: site.clone(),
            operands: step.show_operands(),
            results: step.show_results(),
            types,
            digest: is_defined.then(|| FxBuildHasher.hash_one(&numbers)),
            touches_memory: site.operands.iter().map(type_of).any(is_address),
        }
    }

    /// As in "arith.addi(1, 2) = 3".
    pub fn summary(&self) -> String {
        let (name, operands, results) = (&self.site.name, self.operands.join(", "), self.results.join(", "));
        match self.site.moment {
            Moment::Computed if operands.is_empty() => format!("{name} = {results}"),
            Moment::Computed => format!("{name}({operands}) = {results}"),
            Moment::Effect | Moment::Enter | Moment::Leave => format!("{name}({operands})"),
            Moment::Block => format!("a block of {name} starts with {results}"),
            Moment::Resumed => format!("{name} gives {results}"),
        }
    }
}

/// Fills in the tensors that their last use took away, from the steps that made them.
fn recall_operands(steps: &mut [TracedStep]) {
    let mut latest = FxHashMap::<_, String>::default();
    for TracedStep { site, operands, results, .. } in steps {
        for (id, shown) in site.operands.iter().zip(operands).filter(|(_, shown)| *shown == NOT_AT_HAND) {
            latest.get(id).into_iter().for_each(|known| shown.clone_from(known));
        }
        latest.extend(site.results.iter().copied().zip(results.iter().cloned()));
    }
}

impl Grid {
    fn new(subject: &Subject, outcomes: [&Outcome; 2]) -> Option<Grid> {
        let [before, after] =
            outcomes.map(|outcome| outcome.state.iter().find(|it| it.subject == *subject)?.values.first());
        let (Seen::Value(port, before), Seen::Value(_, after)) = (before?, after?) else { return None };
        let (size, row) = (port.element.words.max(1), *before.shape.last().filter(|&&row| row > 0)?);
        if before.shape != after.shape || before.words.len() != after.words.len() {
            return None;
        }
        let (count, show) = (before.words.len() / size, |datum, at| port.show_element(datum, at));
        let differs = |at: usize| {
            let (expected, got) = (port.element_of(before, at), port.element_of(after, at));
            let mut scalars = port.scalars_in(size).map(|(scalar, start)| (scalar, start..start + scalar.words()));
            scalars.any(|(scalar, words)| {
                !crate::refinement::scalar_refines(scalar, &expected[words.clone()], &got[words])
            })
        };
        let first_wrong = (0..count).find(|&at| differs(at))?;
        let first = match first_wrong {
            _ if first_wrong < MOST_CELLS => 0,
            _ if row > MOST_CELLS => first_wrong,
            _ => first_wrong / row * row,
        };
        let cell = |at| Cell { before: show(before, at), after: show(after, at), differs: differs(at) };
        let cells = (first..count).take(MOST_CELLS).map(cell).collect();
        Some(Grid { subject: subject.to_string(), shape: before.shape.clone(), first, cells })
    }
}

impl Runs {
    /// An outcome is `None` if the run ended in a fault.
    pub(crate) fn new(sides: [(Vec<TracedStep>, Option<Outcome>); 2], subject: Option<&Subject>) -> Runs {
        let [(mut before, expected), (mut after, got)] = sides;
        [&mut before, &mut after].into_iter().for_each(|steps| recall_operands(steps));
        let is_whole = got.is_some() && before.len().max(after.len()) < MOST_STEPS;
        let parting = is_whole.then(|| parting::walk_back(&before, &after, subject)).flatten();
        let grid =
            subject.zip(expected.zip(got)).and_then(|(subject, (expected, got))| Grid::new(subject, [&expected, &got]));
        Runs { steps: [before, after], parting, grid }
    }
}
