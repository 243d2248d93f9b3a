//! Walks back from a wrong output to the first place where the two runs part.
//!
//! Passes keep locations, so a step of the source has counterparts: the target's steps from the same place, with
//! values of the same types. The runs part at the earliest step that leads to the wrong output and whose values none
//! of its counterparts has. That holds however the pass has expanded the operation or reordered the iterations.
//! Where locations do not help, as between two files, each side is searched for a value that the other never has.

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

/// For each step, whether its values are news to the other side; `None` if it cannot be compared.
type Differences = Vec<Option<bool>>;

fn by_place(own: &[TracedStep], other: &[TracedStep]) -> Differences {
    let mut values: FxHashMap<Key, FxHashSet<u64>> = FxHashMap::default();
    for step in other {
        key(step).into_iter().for_each(|key| values.entry(key).or_default().extend(step.digest));
    }
    own.iter().map(|step| Some(!values.get(&key(step)?)?.contains(&step.digest?))).collect()
}

/// A constant is no news by itself, since the other side may have no need of it.
fn by_value(own: &[TracedStep], other: &[TracedStep]) -> Differences {
    fn without_note(shown: &str) -> &str {
        shown.split(" (").next().unwrap_or(shown)
    }
    let shown = other.iter().flat_map(|step| step.operands.iter().chain(&step.results));
    let known: FxHashSet<_> = shown.map(|it| without_note(it)).collect();
    let differs = |step: &TracedStep| {
        let is_computed = step.site.moment == Moment::Computed && !step.operands.is_empty() && !step.types.is_empty();
        is_computed.then(|| step.results.iter().any(|result| !known.contains(without_note(result))))
    };
    own.iter().map(differs).collect()
}

/// The earliest step that differs and leads to `subject`, with the steps that feed it.
fn earliest(steps: &[TracedStep], differs: &Differences, subject: Option<&Subject>) -> Option<Vec<usize>> {
    let mut sources = feeders(steps);
    let effects = || (0..steps.len()).filter(|&number| steps[number].site.moment == Moment::Effect);
    let is_wrong = |&number: &usize| differs[number] == Some(true);
    let is_fed_wrongly = |&number: &usize| differs[number].is_none() && sources[number].iter().flatten().any(is_wrong);
    let wrong_effect = effects().find(is_wrong).or_else(|| effects().find(is_fed_wrongly));
    let root = match subject {
        Some(&Subject::Result(index)) => {
            let returned = sources.last_mut()?;
            *returned = vec![*returned.get(index)?];
            steps.len() - 1
        }
        _ => wrong_effect?,
    };

    let (mut pending, mut seen, mut earliest) = (vec![root], FxHashSet::default(), root);
    while let Some(number) = pending.pop() {
        if !seen.insert(number) || differs[number] == Some(false) {
            continue;
        }
        if is_wrong(&number) {
            earliest = earliest.min(number);
        }
        pending.extend(sources[number].iter().flatten());
        pending.extend(wrong_effect.filter(|&effect| effect < number && steps[number].touches_memory));
    }
    Some(with_feeders(steps, &sources[earliest], earliest))
}

/// The step of `after` that stands for step `number` of `before`.
fn counterpart(before: &[TracedStep], after: &[TracedStep], number: usize) -> Option<usize> {
    let own @ Some(_) = key(&before[number]) else { return after.len().checked_sub(1) };
    let like = |steps: &[TracedStep]| (0..steps.len()).filter(|&at| key(&steps[at]) == own).collect::<Vec<_>>();
    let (ours, theirs) = (like(before), like(after));
    // If each step became several, the last of them has its result.
    let visits = ours.iter().position(|&at| at == number)? + 1;
    theirs.get((visits * theirs.len()).div_ceil(ours.len()).checked_sub(1)?).copied()
}

pub(crate) fn walk_back(before: &[TracedStep], after: &[TracedStep], subject: Option<&Subject>) -> Option<Parting> {
    let shown_after = |number: usize| with_feeders(after, &feeders(after)[number], number);
    let at_one_place = || {
        let differs = Some(by_place(before, after)).filter(|differs| differs.iter().any(Option::is_some))?;
        let ours = earliest(before, &differs, subject)?;
        let theirs = shown_after(counterpart(before, after, *ours.last()?)?);
        Some([ours, theirs])
    };
    let on_each_side = || {
        let ours = earliest(before, &by_value(before, after), subject)?;
        // The target may give its results in another way.
        let last = || matches!(subject, Some(Subject::Result(_))).then_some(shown_after(after.len().checked_sub(1)?));
        Some([ours, earliest(after, &by_value(after, before), subject).or_else(last)?])
    };
    at_one_place().or_else(on_each_side).map(|steps| Parting { steps })
}
