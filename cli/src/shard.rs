//! One of several shares of a job, so that a scheduler can spread it over machines.

use std::str::FromStr;

/// `I/N`: share `I` of `N`, counted from one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// Counted from zero.
    pub index: u64,
    pub count: u64,
}

impl Shard {
    /// Whether item number `item` of the job is in this share.
    pub fn holds(self, item: u64) -> bool {
        item % self.count == self.index
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Shard, Self::Err> {
        let numbers = text.split_once('/').and_then(|(share, count)| share.parse::<u64>().ok().zip(count.parse().ok()));
        let shard = numbers.filter(|(share, count)| (1..=*count).contains(share));
        shard.map(|(share, count)| Shard { index: share - 1, count }).ok_or("expected I/N, with I from 1 to N")
    }
}
