//! The edits that may make a program smaller, from the boldest to the finest.
//!
//! An edit names operations and values by id, so it stays meaningful after others have been accepted.

use std::ops::Range;
use std::sync::Arc;

use referee_ir::{Module, Name, OpId, Operation, ValueId};
use rustc_hash::FxHashSet;

use super::prune::{Orphans, Pruning, Substitute};
use super::sizes::Resize;
use super::values::Observed;
use super::{structure, tree};

/// Keeping one part alone is tried until the program is cut into this many.
const MOST_PARTS_KEPT_ALONE: usize = 32;

const MENDINGS: [(Substitute, Orphans); 5] = [
    (Substitute::Parameter, Orphans::Expose),
    (Substitute::Operand, Orphans::Sweep),
    (Substitute::Constant, Orphans::Sweep),
    (Substitute::Parameter, Orphans::Sweep),
    (Substitute::Parameter, Orphans::Leave),
];

#[derive(Clone, Debug)]
pub(super) enum Edit {
    Remove(Arc<FxHashSet<OpId>>, Substitute, Orphans),
    Unwrap { op: OpId, region: usize },
    Inline(OpId),
    TakeBranch { op: OpId, side: usize },
    KeepResult { function: OpId, index: usize },
    DropResult { function: OpId, index: usize },
    DropParameter { function: OpId, value: ValueId },
    DropYielded { op: OpId, result: ValueId },
    DropAttribute { op: OpId, name: Name },
    MergeConstants,
    Resize(Resize),
}

/// The operations that can go, in the order of the text. Each comes with the index just past all that it holds.
#[derive(Default)]
struct Outline(Vec<(OpId, usize)>);

impl Outline {
    /// Constants are left out, since they go with their last use.
    fn add_inside(&mut self, parent: &Operation) {
        for block in parent.blocks() {
            let exit = block.terminator().filter(|op| op.results.is_empty() && !tree::is_symbol(op)).map(|op| op.id);
            for op in block.operations.iter().filter(|op| Some(op.id) != exit && !tree::is_constant(op)) {
                let at = self.0.len();
                self.0.push((op.id, 0));
                self.add_inside(op);
                self.0[at].1 = self.0.len();
            }
        }
    }

    /// The operations that lie in `range` with all that they hold.
    fn within(&self, range: Range<usize>) -> impl Iterator<Item = OpId> {
        self.0[range.clone()].iter().filter(move |(_, end)| *end <= range.end).map(|(id, _)| *id)
    }

    /// For ever smaller parts: all but the part, then the part. Last, each operation that holds others or none.
    fn selections(&self) -> Vec<FxHashSet<OpId>> {
        let (count, mut selections) = (self.0.len(), Vec::new());
        let parts = |size: usize| (0..count).step_by(size).map(move |start| start..count.min(start + size));
        let sizes = || std::iter::successors(Some(count / 2), |size| Some(size / 2)).take_while(|&size| size > 0);
        let coarse: Vec<_> = sizes().filter(|size| count / size <= MOST_PARTS_KEPT_ALONE).collect();
        for part in coarse.into_iter().flat_map(parts) {
            selections.push(self.within(0..part.start).chain(self.within(part.end..count)).collect());
        }
        selections.extend(sizes().filter(|&size| size > 1).flat_map(parts).map(|part| self.within(part).collect()));
        selections.extend((0..count).rev().map(|at| self.within(at..self.0[at].1).collect()));
        selections
    }
}

fn removals(selections: impl IntoIterator<Item = FxHashSet<OpId>>) -> impl Iterator<Item = Edit> {
    selections
        .into_iter()
        .map(Arc::new)
        .flat_map(|doomed| MENDINGS.map(|(substitute, orphans)| Edit::Remove(doomed.clone(), substitute, orphans)))
}

fn structural(op: &Operation) -> Vec<Edit> {
    let (id, mut edits) = (op.id, Vec::new());
    if tree::is_function(op) {
        let results = 0..op.signature().map_or(0, |signature| signature.results.len());
        edits.extend(results.clone().map(|index| Edit::KeepResult { function: id, index }));
        edits.extend(results.rev().map(|index| Edit::DropResult { function: id, index }));
    } else if !op.regions.is_empty() {
        edits.extend((0..op.regions.len()).map(|region| Edit::Unwrap { op: id, region }));
        edits.extend(op.results.iter().map(|&result| Edit::DropYielded { op: id, result }));
    }
    edits.extend((0..op.successors.len().min(2)).map(|side| Edit::TakeBranch { op: id, side }));
    edits.extend(tree::callee(op).map(|_| Edit::Inline(id)));
    edits
}

fn cosmetic(op: &Operation) -> Vec<Edit> {
    // An attribute with a dialect's prefix is one that the operation can do without.
    let optional = op.attributes.iter().map(|(name, _)| name).filter(|name| name.contains('.'));
    let parameters = op.body().filter(|_| tree::is_function(op)).into_iter().flat_map(|body| &body.arguments);
    let parameters = parameters.map(|&value| Edit::DropParameter { function: op.id, value });
    optional.map(|name| Edit::DropAttribute { op: op.id, name: name.clone() }).chain(parameters).collect()
}

impl Edit {
    pub fn all(module: &Module) -> Vec<Edit> {
        let (mut outline, used) = (Outline::default(), tree::used_values(&module.root));
        outline.add_inside(&module.root);
        let inner = || module.root.descendants().skip(1);
        let is_dead = |op: &&Operation| !op.results.is_empty() && !op.results.iter().any(|it| used.contains(it));
        let constants = inner().filter(|op| tree::is_constant(op)).map(|op| FxHashSet::from_iter([op.id]));
        removals([inner().filter(is_dead).map(|op| op.id).collect()])
            .chain(removals(outline.selections()))
            .chain(inner().flat_map(structural))
            .chain([Edit::MergeConstants])
            .chain(removals(constants))
            .chain(Resize::all(module).into_iter().map(Edit::Resize))
            .chain(module.root.descendants().flat_map(cosmetic))
            .collect()
    }

    /// `None` if the edit does not apply. What it gives need not be valid.
    pub fn apply(&self, original: &Module, observed: &Observed) -> Option<Module> {
        let (mut module, nothing) = (original.clone(), FxHashSet::default());
        let mut pruning =
            Pruning { doomed: &nothing, substitute: Substitute::Operand, orphans: Orphans::Sweep, observed };
        match *self {
            Edit::Remove(ref doomed, substitute, orphans) => {
                pruning = Pruning { doomed, substitute, orphans, observed };
            }
            Edit::Unwrap { op, region } => structure::unwrap_region(&mut module, op, region)?,
            Edit::Inline(call) => structure::inline_call(&mut module, call)?,
            Edit::TakeBranch { op, side } => structure::take_branch(&mut module, op, side)?,
            Edit::KeepResult { function, index } => structure::keep_results(&mut module, function, |it| it == index)?,
            Edit::DropResult { function, index } => structure::keep_results(&mut module, function, |it| it != index)?,
            Edit::DropParameter { function, value } => {
                structure::drop_parameter(&mut module, function, value, observed)?;
            }
            Edit::DropYielded { op, result } => structure::drop_yielded(&mut module, op, result)?,
            Edit::DropAttribute { op, ref name } => module.root.walk_mut(&mut |it| {
                if it.id == op {
                    it.attributes.remove(name);
                }
            }),
            Edit::MergeConstants => structure::merge_constants(&mut module),
            Edit::Resize(resize) => {
                resize.apply(&mut module);
                pruning.orphans = Orphans::Leave;
            }
        }
        pruning.apply(&mut module, original);
        Some(module)
    }
}
