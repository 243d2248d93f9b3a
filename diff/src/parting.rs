//! Walks back from a wrong output to the first place where the two runs part.
//!
//! Passes keep locations, so a step of the source has counterparts: the target's steps from the same place, with
//! values of the same types. The runs part at the earliest step that leads to the wrong output and whose values none
//! of its counterparts has. That holds however the pass has expanded the operation or reordered the iterations.

use referee_interp::trace::Moment;
use referee_ir::{Position, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::outcome::Subject;
use crate::runs::TracedStep;

/// How many of the steps that give a step its operands are shown with it.
const MOST_FEEDERS: usize = 3;

#[derive(Clone, Debug)]
pub struct Parting {
    /// On each side, the numbers of the steps that feed the one at which the runs part, and then that one.
    pub steps: [Vec<usize>; 2],
}

type Key<'s> = (&'s Position, bool, &'s [Type]);

fn key(step: &TracedStep) -> Option<Key<'_>> {
    let is_comparable = matches!(step.site.moment, Moment::Computed | Moment::Resumed | Moment::Effect);
    let position = step.site.position.as_ref().filter(|_| is_comparable && !step.types.is_empty())?;
    Some((position, step.site.moment == Moment::Effect, &step.types))
}

/// For each step, the step that last gave each of its operands.
fn feeders(steps: &[TracedStep]) -> Vec<Vec<Option<usize>>> {
    let mut latest = FxHashMap::default();
    let feeders = |(number, step): (usize, &TracedStep)| {
        let found = match step.site.moment {
            // These take their values from the terminator or the call just before.
            Moment::Block | Moment::Resumed => vec![number.checked_sub(1)],
            _ => step.site.operands.iter().map(|operand| latest.get(operand).copied()).collect(),
        };
        latest.extend(step.site.results.iter().map(|&result| (result, number)));
        found
    };
    steps.iter().enumerate().map(feeders).collect()
}

/// `number`, after the computations that gave it its operands.
fn with_feeders(steps: &[TracedStep], feeders: &[Option<usize>], number: usize) -> Vec<usize> {
    // A constant is news only if it is the output itself.
    let is_computed = |&feeder: &usize| match steps[feeder].site.moment {
        Moment::Computed => !steps[feeder].operands.is_empty() || steps[number].site.moment == Moment::Leave,
        moment => moment == Moment::Resumed,
    };
    let mut shown: Vec<_> = feeders.iter().flatten().copied().filter(is_computed).take(MOST_FEEDERS).collect();
    shown.push(number);
    shown.sort_unstable();
    shown.dedup();
    shown
}

pub(crate) fn walk_back(before: &[TracedStep], after: &[TracedStep], subject: Option<&Subject>) -> Option<Parting> {
    let mut values: FxHashMap<Key, FxHashSet<u64>> = FxHashMap::default();
    for step in after {
        key(step).into_iter().for_each(|key| values.entry(key).or_default().extend(step.digest));
    }
    // `None` for a step that cannot be compared.
    let differs = |number: usize| Some(!values.get(&key(&before[number])?)?.contains(&before[number].digest?));
    let wrong_effect =
        (0..before.len()).find(|&number| before[number].site.moment == Moment::Effect && differs(number) == Some(true));
    let mut sources = feeders(before);
    let root = match subject {
        Some(&Subject::Result(index)) => {
            let returned = sources.last_mut()?;
            *returned = vec![*returned.get(index)?];
            before.len() - 1
        }
        _ => wrong_effect?,
    };

    let (mut pending, mut seen, mut earliest) = (vec![root], FxHashSet::default(), root);
    while let Some(number) = pending.pop() {
        if !seen.insert(number) || differs(number) == Some(false) {
            continue;
        }
        if differs(number) == Some(true) {
            earliest = earliest.min(number);
        }
        pending.extend(sources[number].iter().flatten());
        pending.extend(wrong_effect.filter(|&effect| effect < number && before[number].touches_memory));
    }

    let counterpart = match key(&before[earliest]) {
        None => after.len().checked_sub(1)?,
        own => {
            let like = |steps: &[TracedStep]| (0..steps.len()).filter(|&at| key(&steps[at]) == own).collect::<Vec<_>>();
            let (ours, theirs) = (like(before), like(after));
            // If each step became several, the last of them has its result.
            let visits = ours.iter().position(|&number| number == earliest)? + 1;
            *theirs.get((visits * theirs.len()).div_ceil(ours.len()).checked_sub(1)?)?
        }
    };
    let steps = [
        with_feeders(before, &sources[earliest], earliest),
        with_feeders(after, &feeders(after)[counterpart], counterpart),
    ];
    Some(Parting { steps })
}
