//! Dynamic sizes and index arguments, fitted to what the function needs.
//!
//! A proposal that the source is undefined on is repaired from the numbers in the fault. One that it is
//! defined on is kept, and varied later.

use fastrand::Rng;
use referee_interp::{Cause, Fault, Indices, ScalarType, Shape, Undefined, Word, Words};

use crate::port::{Datum, Placement, Port};

/// The most elements that dynamic sizes may give one value.
const MOST_ELEMENTS: usize = 1 << 16;
const LARGEST_SIZE: i64 = 4096;
const MOST_KEPT: usize = 64;
/// The ranks that are tried for an unranked value.
const UNRANKED_RANKS: usize = 4;

/// Every dynamic size of the parameters in order, then the value of every `index` parameter.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Geometry {
    sizes: Vec<i64>,
    /// `None` leaves the index parameters to be chosen like any other number.
    indices: Option<Vec<i64>>,
    unranked_rank: usize,
}

pub(super) struct Fitter {
    size_count: usize,
    index_count: usize,
    mentioned: Vec<i64>,
    defined: Vec<Geometry>,
    /// A repaired proposal, and how many repairs led to it.
    repaired: Option<Geometry>,
    repairs: usize,
    proposals: usize,
}

fn is_index(port: &Port) -> bool {
    port.is_scalar() && port.scalars == [ScalarType::Index]
}

/// Where a buffer's elements lie, within what its type fixes. With `spread`, dynamic strides leave gaps.
pub(super) fn placement(port: &Port, shape: &Shape, spread: bool, random: &mut Rng) -> Option<Box<Placement>> {
    let layout = port.layout.as_ref()?;
    let span = |axis: usize, stride: i64| stride.saturating_abs().saturating_mul(shape[axis].max(1) as i64);
    let mut strides: Indices = layout.strides.iter().map(|stride| stride.unwrap_or(0)).collect();
    // Dynamic strides start beyond all static ones that are not outer to them, so that no two elements meet.
    let first_dynamic = layout.strides.iter().position(Option::is_none).unwrap_or(0);
    let mut reach = (first_dynamic..shape.len())
        .filter_map(|axis| Some(span(axis, layout.strides[axis]?)))
        .max()
        .unwrap_or(1)
        .max(1);
    for axis in (0..shape.len()).rev().filter(|&axis| layout.strides[axis].is_none()) {
        strides[axis] = reach.saturating_add(if spread { random.i64(0..3) } else { 0 });
        reach = span(axis, strides[axis]);
    }
    let below: i64 = (0..shape.len())
        .filter(|&axis| strides[axis] < 0)
        .map(|axis| span(axis, strides[axis]))
        .fold(0, i64::saturating_add);
    Some(Box::new(Placement {
        offset: layout.offset.unwrap_or(below.saturating_add(if spread { random.i64(0..4) } else { 0 })),
        strides,
    }))
}

impl Geometry {
    /// A datum for each port, with its shape and placement. Only index parameters have their words yet.
    pub fn empty_data(&self, ports: &[Port], random: &mut Rng) -> Vec<Datum> {
        let (mut sizes, mut indices) = (self.sizes.iter().map(|&size| size as usize), self.indices.iter().flatten());
        let datum = |port: &Port| {
            let open = vec![None; UNRANKED_RANKS - 1];
            let dimensions = port.shape.as_ref().unwrap_or(&open);
            let mut shape: Shape = dimensions
                .iter()
                .map(|size| size.map_or_else(|| sizes.next().unwrap_or(1), |size| size as usize))
                .collect();
            shape.truncate(port.shape.as_ref().map_or(self.unranked_rank, Vec::len));
            while shape.iter().fold(1usize, |count, &size| count.saturating_mul(size)) > MOST_ELEMENTS
                && let Some(axis) = (0..shape.len())
                    .filter(|&axis| dimensions[axis].is_none() && shape[axis] > 1)
                    .max_by_key(|&axis| shape[axis])
            {
                shape[axis] /= 2;
            }
            let words: Words = indices.by_ref().take(is_index(port).into()).map(|&index| Word::index(index)).collect();
            Datum { placement: placement(port, &shape, random.u32(..4) > 0, random), shape, words }
        };
        ports.iter().map(datum).collect()
    }

    fn entries(&mut self) -> Vec<&mut i64> {
        self.sizes.iter_mut().chain(self.indices.iter_mut().flatten()).collect()
    }

    /// Changes some of the entries that equal `from`, and says whether there were any.
    fn replace(&mut self, from: i64, to: i64, random: &mut Rng) -> bool {
        let mut matching: Vec<_> = self.entries().into_iter().filter(|entry| **entry == from).collect();
        random.shuffle(&mut matching);
        let count = if random.u32(..3) == 0 { matching.len() } else { 1 };
        matching.iter_mut().take(count).for_each(|entry| **entry = to);
        !matching.is_empty()
    }

    fn repair(&mut self, cause: &Undefined, random: &mut Rng) {
        let is_mended = match *cause {
            Undefined::Mismatch { what: "the rank", expected, .. } => {
                self.unranked_rank = expected as usize;
                true
            }
            Undefined::Mismatch { expected, actual, .. } => {
                let (from, to) = if random.bool() { (expected, actual) } else { (actual, expected) };
                self.replace(from, to, random) || self.replace(to, from, random)
            }
            Undefined::IndexOutOfBounds { index, size, .. }
                if (0..LARGEST_SIZE).contains(&index) && self.sizes.contains(&size) && random.u32(..4) > 0 =>
            {
                let grown = if random.bool() { index + 1 } else { index * 2 + 2 };
                self.sizes
                    .iter_mut()
                    .filter(|other| **other == size && random.u32(..4) > 0)
                    .for_each(|other| *other = grown);
                true
            }
            Undefined::IndexOutOfBounds { index, size, .. } => self.replace(index, random.i64(0..size.max(1)), random),
            Undefined::Invalid { value, .. } => self.replace(value, random.i64(1..4), random),
            _ => false,
        };
        if !is_mended && let Some(entry) = random.choice(self.entries()) {
            *entry = random.i64(0..3);
        }
        self.sizes.iter_mut().for_each(|size| *size = (*size).clamp(0, LARGEST_SIZE));
    }
}

impl Fitter {
    pub fn new(ports: &[Port], mentioned: Vec<i64>) -> Fitter {
        let dynamic = |port: &Port| {
            port.shape.as_ref().map_or(UNRANKED_RANKS - 1, |shape| shape.iter().filter(|size| size.is_none()).count())
        };
        let (size_count, index_count) =
            (ports.iter().map(dynamic).sum(), ports.iter().filter(|port| is_index(port)).count());
        Fitter { size_count, index_count, mentioned, defined: Vec::new(), repaired: None, repairs: 0, proposals: 0 }
    }

    fn any_size(&self, random: &mut Rng) -> i64 {
        match random.choice(&self.mentioned) {
            Some(&constant)
                if random.u32(..4) == 0 && (constant <= 32 || self.size_count <= 2 || self.defined.is_empty()) =>
            {
                constant + random.i64(-1..=1)
            }
            _ => [0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 9][random.usize(..13)],
        }
    }

    pub fn propose(&mut self, random: &mut Rng) -> Geometry {
        if let Some(repaired) = self.repaired.take() {
            return repaired;
        }
        (self.proposals, self.repairs) = (self.proposals + 1, 0);
        if self.size_count + self.index_count == 0 {
            return Geometry::default();
        }
        if let Some(known) = random.choice(&self.defined).filter(|_| random.bool()) {
            let mut varied = known.clone();
            if let Some(from) = random.choice(varied.entries()).map(|entry| *entry).filter(|_| random.bool()) {
                varied.replace(from, self.any_size(random), random);
            }
            return varied;
        }
        // Equal sizes suit most functions, so they come first and often.
        let shared = if self.proposals <= 2 { Some(3) } else { random.bool().then(|| self.any_size(random)) };
        let sizes = (0..self.size_count).map(|_| shared.unwrap_or_else(|| self.any_size(random))).collect();
        let indices = match if self.proposals <= 2 { self.proposals - 1 } else { random.usize(..8) } {
            0 => Some((0..self.index_count).map(|_| random.i64(0..2)).collect()),
            1 => Some(vec![shared.unwrap_or(1); self.index_count]),
            2..=4 => Some((0..self.index_count).map(|_| self.any_size(random)).collect()),
            _ => None,
        };
        Geometry { sizes, indices, unranked_rank: random.usize(..UNRANKED_RANKS) }
    }

    pub fn learn(&mut self, geometry: &Geometry, fault: Option<&Fault>, random: &mut Rng) {
        let entries = self.size_count + self.index_count;
        match fault.map(|fault| &fault.cause) {
            _ if entries == 0 => {}
            None if self.defined.contains(geometry) => {}
            None if self.defined.len() < MOST_KEPT => self.defined.push(geometry.clone()),
            None => self.defined[random.usize(..MOST_KEPT)] = geometry.clone(),
            Some(Cause::Undefined(cause))
                if self.repairs < 2 * entries + 2 && (self.size_count > 0 || geometry.indices.is_some()) =>
            {
                self.repairs += 1;
                self.repaired.insert(geometry.clone()).repair(cause, random);
            }
            Some(_) => {}
        }
    }
}
