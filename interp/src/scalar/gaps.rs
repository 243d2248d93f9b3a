//! Whether two floats that a test finds unequal could be equal. Random errors seldom make them so.

use rustc_hash::FxHashSet;

/// A gap may close if an exploring run changes it by at least this share.
const TELLING_CHANGE: f64 = 0.25;
const MOST_REMEMBERED: usize = 1 << 18;

/// The difference of two numbers: its real and its imaginary part.
pub type Gap = [f64; 2];

/// The gaps at the tests for equality of the usual run, in order.
#[derive(Default)]
pub struct Gaps {
    usual: Vec<Gap>,
    known: FxHashSet<[u64; 2]>,
    /// How many tests the current run has made.
    tests: usize,
}

impl Gaps {
    pub fn rewind(&mut self) {
        self.tests = 0;
    }

    pub fn remember(&mut self, gap: Gap) {
        if self.usual.len() < MOST_REMEMBERED {
            self.usual.push(gap);
            self.known.insert(gap.map(f64::to_bits));
        }
    }

    /// Whether the gap at the next test of an exploring run is small beside the error that it shows.
    pub fn could_close(&mut self, gap: Gap) -> bool {
        self.tests += 1;
        // A gap that the usual run had too shows no error, even if this run has skipped a test.
        let usual = self.usual.get(self.tests - 1).filter(|_| !self.known.contains(&gap.map(f64::to_bits)));
        usual.is_some_and(|usual| {
            let mut parts = usual.iter().zip(gap).map(|(usual, part)| (usual.abs(), (part - usual).abs()));
            parts.all(|(size, change)| change.is_finite() && change >= size * TELLING_CHANGE)
        })
    }
}
