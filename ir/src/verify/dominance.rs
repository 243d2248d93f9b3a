//! The dominator tree of a region, by the iteration of Cooper, Harvey and Kennedy.

use crate::Region;

pub(super) enum Visit {
    Enter(usize),
    Leave(usize),
}

/// The reachable blocks, such that those entered and not yet left are the dominators of the next.
pub(super) fn tree_walk(region: &Region) -> Vec<Visit> {
    if region.blocks.len() == 1 {
        return vec![Visit::Enter(0), Visit::Leave(0)];
    }
    let order = region.reverse_postorder();
    let mut children = vec![Vec::new(); region.blocks.len()];
    for (rank, dominator) in immediate_dominators(region, &order).into_iter().enumerate().skip(1).rev() {
        children[order[dominator]].push(order[rank]);
    }
    let (mut walk, mut pending) = (Vec::new(), Vec::from_iter(order.first().copied().map(Visit::Enter)));
    while let Some(visit) = pending.pop() {
        if let Visit::Enter(block) = visit {
            pending.push(Visit::Leave(block));
            pending.extend(children[block].iter().copied().map(Visit::Enter));
        }
        walk.push(visit);
    }
    walk
}

/// Blocks go by their rank in `order`, so a dominator always has the smaller number.
fn immediate_dominators(region: &Region, order: &[usize]) -> Vec<usize> {
    let mut ranks = vec![0; region.blocks.len()];
    order.iter().enumerate().for_each(|(rank, &block)| ranks[block] = rank);
    let mut predecessors = vec![Vec::new(); order.len()];
    for (rank, &block) in order.iter().enumerate().rev() {
        for &successor in region.blocks[block].terminator().iter().flat_map(|op| &op.successors) {
            predecessors[ranks[successor]].push(rank);
        }
    }
    // The earliest predecessor is a first guess that keeps the numbers falling towards the entry.
    let mut dominators: Vec<usize> = predecessors.iter().map(|ranks| ranks.last().copied().unwrap_or(0)).collect();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for rank in 1..order.len() {
            let common = |mut a: usize, mut b: usize| {
                while a != b {
                    (a, b) = (dominators[a.max(b)], a.min(b));
                }
                a
            };
            let dominator = predecessors[rank].iter().copied().reduce(common).unwrap_or(0);
            changed |= std::mem::replace(&mut dominators[rank], dominator) != dominator;
        }
    }
    dominators
}
