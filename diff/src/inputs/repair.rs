//! Searches for sizes and indices on which a function is defined, led by the numbers in its faults.
//!
//! A change that gets further through the function is kept. One that breaks an earlier check is held fixed while
//! that check is mended in turn, which carries a new size to all the sizes that must match it.

use fastrand::Rng;
use referee_interp::{Cause, Fault, Undefined};
use referee_ir::OpId;

pub(super) const LARGEST_SIZE: i64 = 4096;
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

/// Gives some entries a new value.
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
}

pub(super) struct Repair {
    /// The first of the entries are sizes, the rest indices.
    size_count: usize,
    /// The program's constants, in rising order.
    mentioned: Vec<i64>,
    attempts: Vec<Attempt>,
    tried: Option<Change>,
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

impl Repair {
    /// Starts from `values`. The entries in `held` are not changed to get past the first obstacle.
    pub fn new(
        (values, held): (Vec<i64>, Vec<usize>),
        obstacle: Obstacle,
        size_count: usize,
        mentioned: Vec<i64>,
        random: &mut Rng,
    ) -> Repair {
        let mut repair = Repair { size_count, mentioned, attempts: Vec::new(), tried: None };
        repair.push(values, held, obstacle, random);
        repair
    }

    /// A size of zero would meet most checks by leaving nothing to compute.
    fn least(&self, entry: usize) -> i64 {
        (entry < self.size_count).into()
    }

    /// The changes that may meet `need`, the likeliest last.
    fn changes(&self, values: &[i64], free: &[usize], need: Need, random: &mut Rng) -> Vec<Change> {
        let change = |entries: Vec<usize>, value| Change { entries, value, is_extrapolated: false };
        let replacing = |from: i64, to: i64| {
            let all: Vec<_> = free.iter().copied().filter(|&entry| values[entry] == from).collect();
            let singles: Vec<_> = all.iter().map(|&entry| change(vec![entry], to)).collect();
            singles.into_iter().chain((all.len() > 1).then(|| change(all, to)))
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
        let probe = |&entry: &usize| {
            let (value, least) = (values[entry], self.least(entry));
            let new = match need {
                Need::Within { size, .. } if value > least => random.i64(least..=(value - 1).min(size).max(least)),
                Need::Unknown if random.bool() => values[random.usize(..values.len())],
                Need::Unknown => random.i64(least..3),
                _ => value + 1,
            };
            change(vec![entry], new)
        };
        let mut changes: Vec<_> = free.iter().map(probe).collect();
        random.shuffle(&mut changes);
        random.shuffle(&mut likely);
        changes.append(&mut likely);
        changes
    }

    fn push(&mut self, values: Vec<i64>, held: Vec<usize>, obstacle: Obstacle, random: &mut Rng) {
        let free: Vec<_> = (0..values.len()).filter(|entry| !held.contains(entry)).collect();
        let changes = self.changes(&values, &free, obstacle.need, random);
        self.attempts.push(Attempt { values, held, obstacle, changes });
    }

    /// The next values to try; `None` once every change has failed.
    pub fn propose(&mut self) -> Option<Vec<i64>> {
        loop {
            let attempt = self.attempts.last_mut()?;
            let Some(change) = attempt.changes.pop() else {
                self.attempts.pop();
                continue;
            };
            let (mut values, first) = (attempt.values.clone(), change.entries[0]);
            if change.value != values[first] && (self.least(first)..=LARGEST_SIZE).contains(&change.value) {
                change.entries.iter().for_each(|&entry| values[entry] = change.value);
                self.tried = Some(change);
                return Some(values);
            }
        }
    }

    /// Takes in the obstacle that the last proposal, `values`, met.
    pub fn learn(&mut self, values: Vec<i64>, obstacle: Obstacle, random: &mut Rng) {
        let (Some(change), Some(first)) = (self.tried.take(), self.attempts.first()) else { return };
        let is_same_check = obstacle.place == first.obstacle.place;
        if obstacle.place > first.obstacle.place || (is_same_check && obstacle.need.outgrows(first.obstacle.need)) {
            self.attempts.clear();
            self.push(values, Vec::new(), obstacle, random);
            if is_same_check {
                self.attempts[0].changes.sort_by_key(|next| next.entries == change.entries);
            }
            return;
        }
        let (depth, is_known) = (self.attempts.len(), self.attempts.iter().any(|it| it.obstacle == obstacle));
        let Some(attempt) = self.attempts.last_mut().filter(|_| !is_known) else { return };
        if obstacle.place == attempt.obstacle.place {
            let (before, after) = (attempt.obstacle.need.excess(), obstacle.need.excess());
            if before != after && !change.is_extrapolated {
                // Most sizes are linear in each entry, so two runs tell where the excess is zero.
                let old = attempt.values[change.entries[0]];
                let distance = before as f64 * (change.value - old) as f64 / (before - after) as f64;
                let value = old.saturating_add(distance.abs().ceil().copysign(distance) as i64);
                if value != change.value {
                    let value = value.max((change.entries[0] < self.size_count).into());
                    attempt.changes.push(Change { value, is_extrapolated: true, ..change });
                    return;
                }
            }
            if after.abs() >= before.abs() {
                return;
            }
        }
        if depth < DEEPEST {
            let held = [&attempt.held[..], &change.entries].concat();
            self.push(values, held, obstacle, random);
        }
    }
}
