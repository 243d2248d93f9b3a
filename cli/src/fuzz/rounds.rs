//! Plays rounds on all cores and records them in order, so that a campaign is the same on any number.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use indicatif::ProgressBar;
use rayon::prelude::*;
use referee_diff::fuzz::{Fuzzer, Group, Round};
use referee_diff::{Case, Error, Start, Verdict};

use super::campaign::Campaign;
use crate::report::{self, inert};

/// How many rounds each thread may play ahead of the record, which bounds the work that is left when time is up.
const ROUNDS_AHEAD_PER_THREAD: usize = 128;

/// The rounds that are played but not yet recorded, with their numbers, by their turn in this run.
type Played = Mutex<BTreeMap<usize, (u64, Round)>>;

struct Recorder<'a> {
    fuzzer: &'a Fuzzer<'a>,
    campaign: &'a mut Campaign,
    progress: ProgressBar,
    next_turn: usize,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Recorder<'_> {
    /// Reduces `case` and saves it, unless a known finding explains it.
    fn keep(&mut self, case: Case) -> Result<Option<PathBuf>, Error> {
        let Fuzzer { tool, settings, .. } = self.fuzzer;
        if self.campaign.knows(&Group::of(&case.sighting)) {
            return Ok(None);
        }
        let mut best = match referee_diff::reduce(case.clone(), tool, settings, Start::Culprit, &mut |_| Ok(())) {
            // The round gave up early on a tool that was merely slow.
            Err(Error::Fleeting(symptom)) if symptom.verdict == Verdict::Hang => return Ok(None),
            Err(Error::Fleeting(_)) => case,
            outcome => outcome?,
        };
        let group = Group::of(&best.sighting);
        self.campaign.take_in_other_shards()?;
        if self.campaign.knows(&group) {
            return Ok(None);
        }
        let text = best.polish(tool, settings);
        Ok(Some(self.campaign.add_finding(&best.sighting.symptom, group, &text)?))
    }

    /// Saves the findings of each round whose turn has come, and then that it is done.
    fn catch_up(&mut self, played: &Played) -> Result<(), Error> {
        let take = |turn| locked(played).remove(&turn);
        while let Some((number, mut round)) = take(self.next_turn) {
            round.cases.sort_by_cached_key(Case::operation_count);
            for case in round.cases {
                if let Some(path) = self.keep(case)? {
                    self.progress.suspend(|| report::to_stderr(&inert(&format!("found {}\n", path.display()))));
                }
            }
            self.campaign.finish_round(number, &round.tally)?;
            self.progress.set_message(self.campaign.status());
            self.next_turn += 1;
        }
        Ok(())
    }
}

pub fn play(numbers: impl Iterator<Item = u64> + Send, fuzzer: &Fuzzer, campaign: &mut Campaign) -> Result<(), Error> {
    let progress = ProgressBar::new_spinner();
    progress.enable_steady_tick(Duration::from_millis(200));
    let (played, recorder) = (Played::default(), Mutex::new(Recorder { fuzzer, campaign, progress, next_turn: 0 }));
    numbers.enumerate().par_bridge().try_for_each(|(turn, number)| {
        // A fault of our own costs its round. Else the campaign would stop there each time that it is taken up.
        let round = catch_unwind(AssertUnwindSafe(|| fuzzer.round(number))).unwrap_or_else(|_| Ok(Round::default()))?;
        locked(&played).insert(turn, (number, round));
        // While one thread reduces a finding, the others go on.
        let is_far_ahead = locked(&played).len() > ROUNDS_AHEAD_PER_THREAD * rayon::current_num_threads();
        let free = if is_far_ahead { Some(locked(&recorder)) } else { recorder.try_lock().ok() };
        free.map_or(Ok(()), |mut recorder| recorder.catch_up(&played))
    })?;
    let mut recorder = locked(&recorder);
    recorder.catch_up(&played).map(|()| recorder.progress.finish_and_clear())
}
