//! Searches for sizes and indices on which a function is defined, led by the numbers in its faults.
//!
//! A change that gets further through the function is kept. One that breaks an earlier check is held fixed while
//! that check is mended in turn. Entries that prove to need the same value are tied, and change together from then on.

use fastrand::Rng;
use referee_interp::{Cause, Fault, Undefined};
use referee_ir::OpId;

const LARGEST_SIZE: i64 = 4096;
/// How many broken checks may wait on each other.
const DEEPEST: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Need {
    Equal(i64, i64),
    Within { index: i64, size: i64 },
    Positive(i64),
    Unknown,
}

/// A check that failed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Obstacle {
    /// Grows along the function: the calls and the operation, the number of its check, and the dimension.
    place: (Vec<OpId>, Vec<usize>, usize),
    need: Need,
}

/// Gives some entries, which have the same value, a new one.
#[derive(Clone, Debug)]
struct Change {
    entries: Vec<usize>,
    value: i64,
    is_extrapolated: bool,
}

/// Values that meet an obstacle, and the changes that are left to try on them, last first.
struct Attempt {
    values: Vec<i64>,
    held: Vec<usize>,
    obstacle: Obstacle,
    changes: Vec<Change>,
    tried: Option<Change>,
}

pub(super) struct Repairer {
    /// The first of the entries are sizes, the rest indices.
    size_count: usize,
    /// The program's constants, in rising order.
    mentioned: Vec<i64>,
    /// For each entry, the first of those that are tied to it.
    leaders: Vec<usize>,
    /// Each but the first meets an obstacle that the change tried in the one before has brought about.
    attempts: Vec<Attempt>,
}

impl Obstacle {
    /// `None` unless the program is to blame.
    pub fn of(fault: &Fault) -> Option<Obstacle> {
        let (need, axis) = match fault.cause {
            Cause::Undefined(Undefined::Mismatch { expected, actual, .. }) => (Need::Equal(expected, actual), 0),
            Cause::Undefined(Undefined::IndexOutOfBounds { axis, index, size }) => (Need::Within { index, size }, axis),
            Cause::Undefined(Undefined::Invalid { value, .. }) => (Need::Positive(value), 0),
            Cause::Undefined(_) | Cause::AssertionFailed(_) => (Need::Unknown, 0),
            _ => return None,
        };
        let path = fault.callers.iter().rev().copied().chain(fault.op).collect();
        Some(Obstacle { place: (path, fault.check.clone(), axis), need })
    }

    pub fn has_numbers(&self) -> bool {
        self.need != Need::Unknown
    }
}

impl Need {
    /// How far it is from being met, and on which side.
    fn excess(self) -> i128 {
        match self {
            Need::Equal(expected, actual) => i128::from(actual) - i128::from(expected),
            Need::Within { index: index @ ..0, .. } => index.into(),
            Need::Within { index, size } => i128::from(index) + 1 - i128::from(size),
            Need::Positive(value) => i128::from(value) - 1,
            Need::Unknown => 0,
        }
    }

    /// Whether a loop has run further than `before`, in a larger dimension.
    fn outgrows(self, before: Need) -> bool {
        matches!((self, before), (Need::Within { index, size }, Need::Within { index: old, size: old_size })
            if index > old && size > old_size && size > old)
    }
}

impl Repairer {
    pub fn new(size_count: usize, count: usize, mentioned: Vec<i64>) -> Repairer {
        Repairer { size_count, mentioned, leaders: (0..count).collect(), attempts: Vec::new() }
    }

    /// The entries that are known to need the same value as `entry`, itself included.
    pub fn tied_to(&self, entry: usize) -> impl Iterator<Item = usize> {
        (0..self.leaders.len()).filter(move |&other| self.leaders[other] == self.leaders[entry])
    }

    /// Makes tied entries equal.
    pub fn apply_ties(&self, values: &mut [i64]) {
        (0..values.len()).for_each(|entry| values[entry] = values[self.leaders[entry]]);
    }

    /// Begins a repair of `values`. The entries in `held` are not changed to get past `obstacle`.
    pub fn start(&mut self, values: Vec<i64>, held: Vec<usize>, obstacle: Obstacle, random: &mut Rng) {
        self.attempts.clear();
        self.push(values, held, obstacle, random);
    }

    /// A size of zero would meet most checks by leaving nothing to compute.
    fn least(&self, entry: usize) -> i64 {
        (entry < self.size_count).into()
    }

    /// The changes that may meet `need`, the likeliest last.
    fn changes(&self, values: &[i64], held: &[usize], need: Need, random: &mut Rng) -> Vec<Change> {
        let free = |entry: &usize| !held.contains(entry);
        let group = |entry| self.tied_to(entry).filter(|&other| values[other] == values[entry]).filter(free).collect();
        let mut groups: Vec<Vec<usize>> = (0..values.len()).filter(free).map(group).collect();
        groups.sort();
        groups.dedup();
        let change = |entries: Vec<usize>, value| Change { entries, value, is_extrapolated: false };
        let replacing = |from: i64, to: i64| {
            let matching: Vec<_> = groups.iter().filter(|group| values[group[0]] == from).cloned().collect();
            let all = (matching.len() > 1 && self.attempts.is_empty()).then(|| matching.concat());
            matching.into_iter().chain(all).map(move |entries| change(entries, to))
        };
        let mut likely: Vec<_> = match need {
            Need::Equal(expected, actual) => replacing(expected, actual).chain(replacing(actual, expected)).collect(),
            Need::Within { index, size } => {
                let constants = self.mentioned.iter().copied().filter(|&constant| constant > index).take(2);
                // An index just past the end is likely to be that of a loop, which would go on.
                let further = constants.chain([index.saturating_mul(2).saturating_add(2)]).filter(|_| index == size);
                let grown = random.choice(further.collect::<Vec<_>>()).unwrap_or(index.saturating_add(1));
                replacing(size, grown).chain(replacing(index, random.i64(0..size.max(1)))).collect()
            }
            Need::Positive(value) => replacing(value, random.i64(1..4)).collect(),
            Need::Unknown => Vec::new(),
        };
        let needs_probes = self.attempts.is_empty() || likely.is_empty();
        let probe = |group: &Vec<usize>| {
            let (value, least) = (values[group[0]], self.least(group[0]));
            let new = match need {
                Need::Within { size, .. } if value > least => random.i64(least..=(value - 1).min(size).max(least)),
                Need::Unknown if random.bool() => values[random.usize(..values.len())],
                Need::Unknown => random.i64(least..3),
                // A number of tiles grows only by large steps.
                _ => value + if random.u32(..4) == 0 { 32 } else { 1 },
            };
            change(group.clone(), new)
        };
        let mut changes: Vec<_> = groups.iter().filter(|_| needs_probes).map(probe).collect();
        random.shuffle(&mut changes);
        random.shuffle(&mut likely);
        changes.append(&mut likely);
        changes
    }

    fn push(&mut self, values: Vec<i64>, held: Vec<usize>, obstacle: Obstacle, random: &mut Rng) {
        let changes = self.changes(&values, &held, obstacle.need, random);
        self.attempts.push(Attempt { values, held, obstacle, changes, tried: None });
    }

    /// The next values to try; `None` once every change has failed.
    pub fn propose(&mut self) -> Option<Vec<i64>> {
        loop {
            let Some(change) = self.attempts.last_mut()?.changes.pop() else {
                self.attempts.pop();
                continue;
            };
            let allowed = self.least(change.entries[0])..=LARGEST_SIZE;
            let attempt = self.attempts.last_mut()?;
            if change.value != attempt.values[change.entries[0]] && allowed.contains(&change.value) {
                let mut values = attempt.values.clone();
                change.entries.iter().for_each(|&entry| values[entry] = change.value);
                attempt.tried = Some(change);
                return Some(values);
            }
        }
    }

    /// Ties two groups where changing the second alike has mended what changing the first broke.
    /// `reached` is the obstacle that came next, if any. Says whether that was news.
    pub fn learn_ties(&mut self, reached: Option<&Obstacle>) -> bool {
        let mut is_news = false;
        for pair in self.attempts.windows(2) {
            let [Some(first), Some(second)] = [&pair[0].tried, &pair[1].tried] else { continue };
            let (from, to) = (pair[0].values[first.entries[0]], first.value);
            let is_one_group =
                |it: &Change| it.entries.iter().all(|&at| self.leaders[at] == self.leaders[it.entries[0]]);
            if [Need::Equal(from, to), Need::Equal(to, from)].contains(&pair[1].obstacle.need)
                && second.value == to
                && reached.is_none_or(|reached| reached.place > pair[1].obstacle.place)
                && is_one_group(first)
                && is_one_group(second)
            {
                let (one, other) = (self.leaders[first.entries[0]], self.leaders[second.entries[0]]);
                is_news |= one != other;
                self.leaders.iter_mut().filter(|it| **it == one.max(other)).for_each(|it| *it = one.min(other));
            }
        }
        is_news
    }

    /// Takes in the obstacle that the last proposal, `values`, met.
    pub fn learn(&mut self, values: Vec<i64>, obstacle: Obstacle, random: &mut Rng) {
        let has_new_ties = self.learn_ties(Some(&obstacle));
        let (Some(first), Some(last)) = (self.attempts.first(), self.attempts.last()) else { return };
        let Some(change) = last.tried.clone() else { return };
        let is_first_check = obstacle.place == first.obstacle.place;
        if obstacle.place > first.obstacle.place || (is_first_check && obstacle.need.outgrows(first.obstacle.need)) {
            self.start(values, Vec::new(), obstacle, random);
            return self.attempts[0].changes.sort_by_key(|next| is_first_check && next.entries == change.entries);
        }
        if has_new_ties && is_first_check {
            let Attempt { values, held, obstacle, .. } = self.attempts.swap_remove(0);
            return self.start(values, held, obstacle, random);
        }
        if obstacle.place == last.obstacle.place {
            self.approach(values, change, obstacle, random);
        } else if self.attempts.len() < DEEPEST && self.attempts.iter().all(|it| it.obstacle != obstacle) {
            let held = [&last.held[..], &change.entries].concat();
            self.push(values, held, obstacle, random);
        }
    }

    /// After `change`, the last attempt's check still fails, perhaps with other numbers.
    fn approach(&mut self, values: Vec<i64>, change: Change, obstacle: Obstacle, random: &mut Rng) {
        let Some(mut attempt) = self.attempts.pop() else { return };
        let (before, after) = (attempt.obstacle.need.excess(), obstacle.need.excess());
        // Most sizes are linear in each entry, so two runs tell where the excess is zero.
        let old = attempt.values[change.entries[0]];
        let distance = before as f64 * (change.value - old) as f64 / (before - after) as f64;
        let value =
            old.saturating_add(distance.abs().ceil().copysign(distance) as i64).max(self.least(change.entries[0]));
        let is_closer = after.abs() < before.abs();
        let goes_on = before != after && (is_closer || !change.is_extrapolated);
        let next = goes_on.then_some(Change { value, is_extrapolated: true, ..change });
        if is_closer {
            let changes = self.changes(&values, &attempt.held, obstacle.need, random);
            attempt = Attempt { values, obstacle, changes, ..attempt };
        }
        attempt.changes.extend(next);
        self.attempts.push(attempt);
    }
}
