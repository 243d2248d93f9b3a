//! Dynamic sizes and index arguments, fitted to what the function needs.
//!
//! A proposal that the source is undefined on is repaired. One that it is defined on is kept, and varied later.

use fastrand::Rng;
use referee_interp::{Cause, Fault, Indices, ScalarType, Shape, Undefined, View, Word, Words};

use super::repair::{Obstacle, Repairer};
use crate::port::{Datum, Placement, Port};

/// The most elements that dynamic sizes may give one value: by chance, and when the function asks for them.
const MOST_ELEMENTS: usize = 1 << 16;
const MOST_NEEDED_ELEMENTS: usize = 1 << 21;
const MOST_KEPT: usize = 64;
/// The ranks that are tried for an unranked value.
const UNRANKED_RANKS: usize = 4;
/// How many runs one repair may take for each entry: while nothing is known to work, and later.
const FIRST_RUNS_PER_ENTRY: usize = 24;
const RUNS_PER_ENTRY: usize = 4;
/// Larger sizes are too costly to draw at random, so each has its turn, once in so many proposals.
const LARGEST_SHORT_SIZE: i64 = 32;
const PROPOSALS_PER_LONG_SIZE: usize = 24;
const MOST_LONG_CONSTANTS: usize = 4;
/// Just past a signed and an unsigned byte.
const LONG_SIZES: [i64; 2] = [131, 259];
/// The most elements for which all sizes are made long at once.
const MOST_LONG_ELEMENTS: i64 = 1 << 13;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Geometry {
    /// Every dynamic size of the parameters in order, then the value of every `index` parameter.
    /// Without the latter, those are chosen like any other number.
    entries: Vec<i64>,
    size_count: usize,
    unranked_rank: usize,
    is_repaired: bool,
}

pub(super) struct Fitter {
    size_count: usize,
    index_count: usize,
    mentioned: Vec<i64>,
    /// The long sizes yet to try, last first. Each is for one entry and those tied to it, or for all sizes.
    long_sizes: Vec<(i64, Option<usize>)>,
    defined: Vec<Geometry>,
    /// The repair in progress: where it began, and how many more runs it may take.
    repair: Option<(Geometry, usize)>,
    repairer: Repairer,
    /// The entries that the last proposal varied on purpose.
    varied: Vec<usize>,
    /// The rank that a fault has asked of unranked values.
    needed_rank: Option<usize>,
    /// By how many the runs that failed outnumber those that did not.
    wasted: usize,
    proposals: usize,
}

fn is_index(port: &Port) -> bool {
    port.is_scalar() && port.scalars == [ScalarType::Index]
}

/// Where a buffer's elements lie, within what its type fixes. With `spread`, dynamic strides leave gaps.
pub(super) fn placement(port: &Port, shape: &Shape, spread: bool, random: &mut Rng) -> Option<Box<Placement>> {
    let sizes: Indices = shape.iter().map(|&size| size as i64).collect();
    let View { offset, strides, .. } =
        View::laid_out(port.layout.as_ref()?, &sizes, || if spread { random.i64(0..3) } else { 0 });
    Some(Box::new(Placement { offset, strides }))
}

impl Geometry {
    /// A datum for each port, with its shape and placement. Only index parameters have their words yet.
    pub fn empty_data(&self, ports: &[Port], random: &mut Rng) -> Vec<Datum> {
        let (sizes, indices) = self.entries.split_at(self.size_count);
        let (mut sizes, mut indices) = (sizes.iter().map(|&size| size as usize), indices.iter());
        let most = if self.is_repaired { MOST_NEEDED_ELEMENTS } else { MOST_ELEMENTS };
        let datum = |port: &Port| {
            let open = vec![None; UNRANKED_RANKS - 1];
            let dimensions = port.shape.as_ref().unwrap_or(&open);
            let mut shape: Shape = dimensions
                .iter()
                .map(|size| size.map_or_else(|| sizes.next().unwrap_or(1), |size| size as usize))
                .collect();
            shape.resize(port.shape.as_ref().map_or(self.unranked_rank, Vec::len), 1);
            while shape.iter().fold(1usize, |count, &size| count.saturating_mul(size)) > most
                && let Some(axis) = (0..shape.len())
                    .filter(|&axis| shape[axis] > 1 && dimensions[axis].is_none())
                    .max_by_key(|&axis| shape[axis])
            {
                shape[axis] /= 2;
            }
            let words: Words = indices.by_ref().take(is_index(port).into()).map(|&index| Word::index(index)).collect();
            Datum { placement: placement(port, &shape, random.u32(..4) > 0, random), shape, words: words[..].into() }
        };
        ports.iter().map(datum).collect()
    }
}

impl Fitter {
    pub fn new(ports: &[Port], mentioned: Vec<i64>) -> Fitter {
        let dynamic = |port: &Port| {
            port.shape.as_ref().map_or(UNRANKED_RANKS - 1, |shape| shape.iter().filter(|size| size.is_none()).count())
        };
        let (size_count, index_count) =
            (ports.iter().map(dynamic).sum(), ports.iter().filter(|port| is_index(port)).count());
        let rank = ports.iter().map(dynamic).max().unwrap_or(0) as u32;
        let long = mentioned.iter().filter(|&&constant| constant > LARGEST_SHORT_SIZE).take(MOST_LONG_CONSTANTS);
        let turns = |size: i64| {
            let all = (rank > 0 && size.saturating_pow(rank) <= MOST_LONG_ELEMENTS).then_some(None);
            all.into_iter().chain((0..size_count).map(Some)).map(move |entry| (size, entry))
        };
        Fitter {
            long_sizes: long
                .map(|constant| constant + 3)
                .chain(LONG_SIZES)
                .flat_map(turns)
                .collect::<Vec<_>>()
                .into_iter()
                .rev()
                .collect(),
            size_count,
            index_count,
            repairer: Repairer::new(size_count, size_count + index_count, mentioned.clone()),
            mentioned,
            defined: Vec::new(),
            repair: None,
            varied: Vec::new(),
            needed_rank: None,
            wasted: 0,
            proposals: 0,
        }
    }

    fn any_size(&self, random: &mut Rng) -> i64 {
        match random.choice(&self.mentioned) {
            Some(&constant)
                if random.u32(..4) == 0
                    && (constant <= LARGEST_SHORT_SIZE || (constant <= 1024 && self.size_count <= 2)) =>
            {
                constant + random.i64(-1..=1)
            }
            // Past a usual tile, a vector and a byte counter.
            _ if self.size_count <= 2 && random.u32(..24) == 0 => {
                [17, 33, 67, 131, 259][random.usize(..if self.size_count < 2 { 5 } else { 3 })]
            }
            _ => [0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 9][random.usize(..13)],
        }
    }

    /// A known geometry in which one entry has changed, along with those tied to it or all that equal it.
    fn vary(&mut self, mut geometry: Geometry, random: &mut Rng) -> Geometry {
        if let Some(chosen) = random.choice(0..geometry.entries.len()) {
            let (all, value) = (random.u32(..3) == 0, self.any_size(random));
            let count = geometry.entries.len();
            self.varied = match all {
                true => (0..count).filter(|&entry| geometry.entries[entry] == geometry.entries[chosen]).collect(),
                false => self.repairer.tied_to(chosen).filter(|&entry| entry < count).collect(),
            };
            self.varied.iter().for_each(|&entry| geometry.entries[entry] = value);
        }
        geometry
    }

    /// The smallest known geometry with the next long size in it.
    fn lengthen(&mut self) -> Option<Geometry> {
        let weight = |it: &&Geometry| it.entries[..self.size_count].iter().map(|size| (size - 2).abs()).sum::<i64>();
        let mut geometry = self.defined.iter().min_by_key(weight)?.clone();
        let (size, entry) = self.long_sizes.pop()?;
        self.varied = match entry {
            Some(entry) => self.repairer.tied_to(entry).filter(|&entry| entry < geometry.entries.len()).collect(),
            None => (0..self.size_count).collect(),
        };
        self.varied.iter().for_each(|&entry| geometry.entries[entry] = size);
        Some(geometry)
    }

    fn fresh(&self, random: &mut Rng) -> Geometry {
        // Equal sizes suit most functions, so they come first and often.
        let shared = if self.proposals <= 2 { Some(3) } else { random.bool().then(|| self.any_size(random)) };
        let mut entries: Vec<_> =
            (0..self.size_count).map(|_| shared.unwrap_or_else(|| self.any_size(random))).collect();
        match if self.proposals <= 2 { self.proposals - 1 } else { random.usize(..8) } {
            0 => entries.extend((0..self.index_count).map(|_| random.i64(0..2))),
            1 => entries.extend(vec![shared.unwrap_or(1); self.index_count]),
            2..=4 => entries.extend((0..self.index_count).map(|_| self.any_size(random))),
            _ => {}
        }
        // A tie may hold on one path through the function only.
        if random.u32(..4) > 0 {
            self.repairer.apply_ties(&mut entries);
        }
        let rank = self.needed_rank.filter(|_| random.u32(..4) > 0).unwrap_or_else(|| random.usize(..UNRANKED_RANKS));
        Geometry { entries, size_count: self.size_count, unranked_rank: rank, is_repaired: false }
    }

    pub fn propose(&mut self, random: &mut Rng) -> Geometry {
        if let Some((start, runs @ 1..)) = &mut self.repair
            && let Some(entries) = self.repairer.propose()
        {
            *runs -= 1;
            return Geometry { entries, is_repaired: true, ..*start };
        }
        (self.proposals, self.repair) = (self.proposals + 1, None);
        self.varied.clear();
        if self.size_count + self.index_count == 0 {
            return Geometry::default();
        }
        if self.proposals.is_multiple_of(PROPOSALS_PER_LONG_SIZE)
            && let Some(geometry) = self.lengthen()
        {
            return geometry;
        }
        match random.choice(&self.defined).cloned() {
            // What took many runs to find is worth as many with other numbers in it.
            Some(known) if random.u32(..4) < if self.wasted > 0 { 3 } else { 1 } => known,
            Some(known) if random.u32(..5) < 2 => self.vary(known, random),
            _ => self.fresh(random),
        }
    }

    fn keep(&mut self, geometry: &Geometry, random: &mut Rng) {
        // With an empty dimension there is little to compute, and chance finds those often enough.
        if self.defined.contains(geometry) || geometry.entries[..self.size_count].contains(&0) {
            return;
        }
        match self.defined.len() {
            MOST_KEPT => self.defined[random.usize(..MOST_KEPT)] = geometry.clone(),
            _ => self.defined.push(geometry.clone()),
        }
    }

    pub fn learn(&mut self, geometry: &Geometry, fault: Option<&Fault>, random: &mut Rng) {
        let count = self.size_count + self.index_count;
        if count == 0 {
            return;
        }
        let Some(fault) = fault else {
            if self.repair.take().is_some() {
                self.repairer.learn_ties(None);
            }
            self.wasted = self.wasted.saturating_sub(1);
            return self.keep(geometry, random);
        };
        self.wasted = if self.defined.is_empty() { 0 } else { self.wasted + 1 };
        if let Cause::Undefined(Undefined::Mismatch { what: "the rank", expected, .. }) = fault.cause {
            (self.repair, self.needed_rank) = (None, Some(expected as usize));
            return;
        }
        let Some(obstacle) = Obstacle::of(fault) else { return };
        let entries = geometry.entries.clone();
        if self.repair.is_some() {
            self.repairer.learn(entries, obstacle, random);
        } else if entries.len() == count && (self.defined.is_empty() || obstacle.has_numbers()) {
            let runs = count * if self.defined.is_empty() { FIRST_RUNS_PER_ENTRY } else { RUNS_PER_ENTRY };
            self.repairer.start(entries, std::mem::take(&mut self.varied), obstacle, random);
            self.repair = Some((geometry.clone(), runs));
        }
    }
}
