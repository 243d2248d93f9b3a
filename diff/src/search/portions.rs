//! Spreads the inputs of one function over the cores. The portions are fixed, so the result is the same on any number.

use std::ops::Range;

use rayon::prelude::*;

use super::{PORTION, Search};
use crate::chain::{Chain, Variants};
use crate::report::Coverage;

/// After each so many portions, the search sees whether it is over.
const PORTIONS_AT_ONCE: u64 = 64;

impl Search<'_, '_> {
    /// Has `work` do each portion of `numbers` in a search of its own, and takes in what those have seen.
    pub(super) fn in_portions(&mut self, numbers: Range<u64>, work: impl Fn(&mut Search, Range<u64>) + Sync) {
        let split = |range: Range<u64>, size: u64| {
            range.clone().step_by(size as usize).map(move |start| start..start.saturating_add(size).min(range.end))
        };
        if numbers.end <= PORTION {
            return work(self, numbers);
        }
        for wave in split(numbers, PORTION * PORTIONS_AT_ONCE) {
            if !self.is_open() {
                return;
            }
            let Search { settings, end, has_evidence, is_about_shapes, vacuous, source_steps, .. } = *self;
            let (links, interface) = (self.chain.links(), self.chain.interface);
            let run = |portion| {
                let variants = Variants::default();
                let mut search = Search {
                    chain: &mut Chain::new(links.clone(), interface, &variants),
                    coverage: Coverage::default(),
                    found: None,
                    doubt: None,
                    source_fault: None,
                    settings,
                    end,
                    has_evidence,
                    is_about_shapes,
                    vacuous,
                    source_steps,
                };
                work(&mut search, portion);
                let is_opaque = search.chain.has_opaque_code();
                (search.coverage, search.found, search.doubt, search.source_fault, search.has_evidence, is_opaque)
            };
            let seen: Vec<_> = split(wave, PORTION).collect::<Vec<_>>().into_par_iter().map(run).collect();
            for (coverage, found, doubt, source_fault, has_evidence, is_opaque) in seen {
                self.coverage.compared += coverage.compared;
                for (reason, count) in coverage.set_aside {
                    *self.coverage.set_aside.entry(reason).or_default() += count;
                }
                self.note(found);
                self.doubt = self.doubt.take().or(doubt);
                self.source_fault = source_fault.or(self.source_fault.take());
                self.has_evidence |= has_evidence;
                self.chain.has_met_opaque_code |= is_opaque;
            }
        }
    }
}
