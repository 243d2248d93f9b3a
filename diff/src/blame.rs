//! Finds the source line behind a difference.

use std::hash::BuildHasher;

use referee_ir::{Module, Operation, Position};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::outcome::Subject;

fn is_plumbing(op: &Operation) -> bool {
    ["constant", "yield", "return", ".func", "unrealized_conversion_cast"]
        .iter()
        .any(|ending| op.name.ends_with(ending))
}

/// The operations that `seeds` take their operands from, and so on.
fn backward_slice<'m>(function: &'m Operation, mut seeds: Vec<&'m Operation>) -> FxHashSet<referee_ir::OpId> {
    let definitions: FxHashMap<_, _> =
        function.descendants().flat_map(|op| op.results.iter().map(move |&result| (result, op))).collect();
    let mut slice = FxHashSet::default();
    while let Some(op) = seeds.pop() {
        if slice.insert(op.id) {
            seeds.extend(
                op.operands.iter().filter_map(|operand| definitions.get(operand)).copied().chain(op.children()),
            );
        }
    }
    slice
}

/// Among the operations that the pass rewrote, the last that feeds `subject`.
/// If it only moved things, the last one that feeds `subject` at all.
pub(crate) fn involved(
    before: (&Module, &Operation),
    after: &Operation,
    subject: Option<&Subject>,
) -> Option<Position> {
    let (module, function) = before;
    let key = |op: &Operation| FxBuildHasher.hash_one((&op.name, &op.location, &op.properties, &op.attributes));
    let kept: FxHashSet<_> = after.descendants().map(key).collect();
    let seeds = match subject {
        Some(&Subject::Result(index)) => {
            let returned: Vec<_> = function
                .children()
                .filter(|op| op.name.ends_with("return"))
                .filter_map(|op| op.operands.get(index))
                .collect();
            function.descendants().filter(|op| op.results.iter().any(|result| returned.contains(&result))).collect()
        }
        _ => {
            let has_effect = |op: &&Operation| op.results.is_empty() && op.regions.is_empty() && !is_plumbing(op);
            let on_buffer = |op: &&Operation| {
                op.name.contains("call") == matches!(subject, None | Some(Subject::Call(_)))
                    || op.operands.iter().any(|&it| module.type_of(it).as_memref().is_some())
            };
            function.descendants().filter(has_effect).filter(on_buffer).collect()
        }
    };
    let slice = backward_slice(function, seeds);
    let candidates = function.descendants().filter(|op| !is_plumbing(op) && op.location.position().is_some());
    let best = candidates.max_by_key(|op| (!kept.contains(&key(op)), slice.contains(&op.id)));
    best.unwrap_or(function).location.position().cloned()
}
