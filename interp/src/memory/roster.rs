//! Who was running at each time of the race detector's clock, for naming the two sides of a race.
//!
//! Branches mostly follow each other in step, so a run of them is kept as its first one and a stride.

use std::fmt;

/// What the branches of a fork are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Iteration,
    Block,
    Subgroup,
    Thread,
}

/// Names a branch in a report, as in `iteration (2, 0)`.
#[derive(Clone, Copy)]
pub(crate) struct Actor<'i>(pub Role, pub &'i [i64]);

impl fmt::Display for Actor<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let index: Vec<_> = self.1.iter().map(i64::to_string).collect();
        write!(f, "{} ({})", format!("{:?}", self.0).to_lowercase(), index.join(", "))
    }
}

/// Nested branches, outermost first: each one's role, and where its index ends among the coordinates.
type Levels = Vec<(Role, usize)>;

/// Branches that began `pace` apart, and differ by `step` in one coordinate.
struct Run {
    since: u32,
    pace: u32,
    count: u32,
    axis: u32,
    step: i64,
    /// Positions in the roster's lists, for the first branch.
    levels: u32,
    coordinates: usize,
}

#[derive(Default)]
pub(super) struct Roster {
    levels: Levels,
    coordinates: Vec<i64>,
    /// When the present branch began or was taken up again, until it is listed.
    unlisted_since: Option<u32>,
    runs: Vec<Run>,
    known_levels: Vec<Levels>,
    first_coordinates: Vec<i64>,
}

impl Roster {
    pub fn clear(&mut self) {
        self.resume(0, 0);
        self.runs.clear();
        self.first_coordinates.clear();
    }

    pub fn depth(&self) -> usize {
        self.levels.len()
    }

    /// Goes back to the branch at `depth`.
    pub fn resume(&mut self, depth: usize, now: u32) {
        self.levels.truncate(depth);
        self.coordinates.truncate(self.levels.last().map_or(0, |&(_, end)| end));
        self.unlisted_since = Some(now);
    }

    /// Starts a branch within the one at `depth`.
    #[inline]
    pub fn enter(&mut self, depth: usize, Actor(role, index): Actor, now: u32) {
        self.resume(depth, now);
        index.iter().for_each(|&at| self.coordinates.push(at));
        self.levels.push((role, self.coordinates.len()));
    }

    /// Makes sure that the present branch can be named later. One that touches no memory takes no room.
    #[inline]
    pub fn list(&mut self) {
        let Some(since) = self.unlisted_since.take() else { return };
        if self.extend_run(since).is_some() {
            return;
        }
        let levels = self.known_levels.iter().position(|known| *known == self.levels).unwrap_or_else(|| {
            self.known_levels.push(self.levels.clone());
            self.known_levels.len() - 1
        }) as u32;
        let coordinates = self.first_coordinates.len();
        self.runs.push(Run { since, pace: 1, count: 1, axis: 0, step: 0, levels, coordinates });
        self.first_coordinates.extend(&self.coordinates);
    }

    fn extend_run(&mut self, since: u32) -> Option<()> {
        let run = self.runs.last_mut().filter(|run| self.known_levels[run.levels as usize] == self.levels)?;
        let pairs = self.coordinates.iter().zip(&self.first_coordinates[run.coordinates..]);
        let mut changes =
            (0..).zip(pairs.map(|(own, first)| own.wrapping_sub(*first))).filter(|&(_, change)| change != 0);
        let ((axis, change), None) = (changes.next()?, changes.next()) else { return None };
        if run.count == 1 {
            (run.pace, run.axis, run.step) = (since - run.since, axis, change);
        }
        let expected = (run.pace.checked_mul(run.count)?, run.axis, run.step.wrapping_mul(run.count.into()));
        ((since - run.since, axis, change) == expected).then(|| run.count += 1)
    }

    /// As in `thread (3, 0, 0) of subgroup (0) of block (1, 0, 0)`.
    pub fn name(&self, time: u32) -> String {
        let Some(run) = self.runs[..self.runs.partition_point(|run| run.since <= time)].last() else {
            return String::new();
        };
        let levels = &self.known_levels[run.levels as usize];
        let mut coordinates =
            self.first_coordinates[run.coordinates..][..levels.last().map_or(0, |&(_, end)| end)].to_vec();
        let steps = ((time - run.since) / run.pace.max(1)).min(run.count - 1);
        if let Some(moving) = coordinates.get_mut(run.axis as usize) {
            *moving = moving.wrapping_add(run.step.wrapping_mul(steps.into()));
        }
        let starts = [0].into_iter().chain(levels.iter().map(|&(_, end)| end));
        let mut names: Vec<_> =
            starts.zip(levels).map(|(start, &(role, end))| Actor(role, &coordinates[start..end]).to_string()).collect();
        names.reverse();
        names.join(" of ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_listed_time_keeps_its_name() {
        let (mut random, mut roster, mut now, mut expected) =
            (fastrand::Rng::with_seed(1), Roster::default(), 0, Vec::new());
        for block in 0..20 {
            now += 1;
            roster.enter(0, Actor(Role::Block, &[block]), now);
            for thread in 0..100 {
                let index = [thread % 10 * 3, thread / 10];
                now += 1;
                roster.enter(1, Actor(Role::Thread, &index), now);
                if random.u8(..20) > 0 {
                    now += u32::from(random.u8(..20) == 0);
                    roster.list();
                    expected.push((now, format!("thread ({}, {}) of block ({block})", index[0], index[1])));
                }
            }
            now += 1;
            roster.resume(1, now);
            roster.list();
            expected.push((now, format!("block ({block})")));
        }
        assert!(roster.runs.len() < expected.len() / 3);
        expected.into_iter().for_each(|(time, name)| assert_eq!(roster.name(time), name));
    }
}
