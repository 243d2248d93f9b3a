//! The loop nest behind every reduction and contraction.

use smallvec::{SmallVec, smallvec};

use super::lanes::{Lanes, lane_count};
use crate::decode::Decoder;
use crate::dialects::combine::Combiner;
use crate::exec::Slot;
use crate::fault::well_formed;
use crate::scalar::products::{self, Products};
use crate::scalar::{FloatOp, Freedom, IntOp, Kernel};
use crate::{Packed, Result, ScalarType, Shape, Word, Words, for_each_index};

/// A vector, and how many lanes each loop moves through it.
pub struct Walk {
    pub lanes: Lanes,
    pub strides: Shape,
}

/// At each point of `sizes` in row-major order, combines a term into a lane of `out`.
pub struct Fold {
    pub sizes: Shape,
    /// The term is the product of these one or two.
    pub factors: Vec<Walk>,
    pub out: Walk,
    /// What `out` starts as. Without it, a lane starts as its first term.
    pub initial: Option<Slot>,
    /// Which points take part.
    pub mask: Option<Slot>,
    pub combiner: Combiner,
    pub freedom: Freedom,
    /// Whether each lane has one product, which is added without being rounded.
    pub is_fused: bool,
}

impl Walk {
    fn fits(&self, sizes: &[usize], scalar: ScalarType) -> bool {
        let last: usize = sizes.iter().zip(&self.strides).map(|(size, stride)| (size - 1) * stride).sum();
        self.strides.len() == sizes.len() && last < self.lanes.count() && self.lanes.scalar == scalar
    }

    fn plain(&self) -> products::Walk {
        products::Walk { first: 0, strides: self.strides.iter().map(|&stride| stride as i64).collect() }
    }

    #[inline]
    fn lane_at(&self, point: &[i64]) -> usize {
        point.iter().zip(&self.strides).map(|(&index, stride)| index as usize * stride).sum()
    }
}

impl Fold {
    /// All lanes of `source` into the scalar `out`, in order.
    pub fn of_all(source: Lanes, out: Lanes, combiner: Combiner, freedom: Freedom) -> Fold {
        Fold {
            sizes: smallvec![source.count()],
            factors: vec![Walk { lanes: source, strides: smallvec![1] }],
            out: Walk { lanes: out, strides: smallvec![0] },
            initial: None,
            mask: None,
            combiner,
            freedom,
            is_fused: false,
        }
    }

    fn multiplication(&self, d: &Decoder, is_unordered_sum: bool) -> Result<Kernel> {
        let scalar = self.out.lanes.scalar;
        let multiply = match scalar {
            ScalarType::Float(_) => Combiner::Float(FloatOp::Mul),
            _ => Combiner::Int(IntOp::Mul),
        };
        let fusing = if is_unordered_sum { Freedom::CONTRACT } else { Freedom::empty() };
        multiply.kernel(d, scalar, (self.freedom - Freedom::REORDER) | fusing | d.program.options.freedom)
    }

    /// As [`Self::emit`], but a float sum of the terms is finished before it meets the initial value.
    pub fn emit_with_initial_last(mut self, d: &mut Decoder) -> Result<()> {
        let Some(initial) = self.initial.take_if(|_| self.combiner == Combiner::Float(FloatOp::Add)) else {
            return self.emit(d);
        };
        let (out, add) = (self.out.lanes.slot, self.combiner.kernel(d, self.out.lanes.scalar, self.freedom)?);
        well_formed(initial.len == out.len, "an accumulator of the result's type")?;
        let sums = d.temporary(out.len as usize)?;
        self.out.lanes.slot = sums;
        self.emit(d)?;
        d.apply(add, &[sums, initial], out)
    }

    pub fn emit(self, d: &mut Decoder) -> Result<()> {
        let (scalar, points) = (self.out.lanes.scalar, lane_count(&self.sizes)?);
        let fits = |walk: &Walk| walk.fits(&self.sizes, scalar);
        well_formed(self.factors.iter().all(fits) && fits(&self.out), "operands whose types agree")?;
        let is_sum = self.combiner == Combiner::Float(FloatOp::Add);
        // Adding -0 changes nothing, but gives an unordered sum its chance to include a +0.
        let neutral: Option<Words> = match scalar {
            ScalarType::Float(format) if is_sum && self.freedom.contains(Freedom::REORDER) => {
                let mut words = smallvec![Word::ZERO; scalar.words()];
                Word::split(format.from_f64(-0.0).unwrap_or(0), &mut words);
                Some(words)
            }
            _ => None,
        };
        let multiply = self.multiplication(d, neutral.is_some())?;
        let combine = self.combiner.kernel(d, scalar, self.freedom)?;
        let is_fused = self.is_fused && is_sum && self.initial.is_some();
        let fused = is_fused.then(|| Combiner::Float(FloatOp::Fma).kernel(d, scalar, self.freedom)).transpose()?;
        let (Fold { factors, out, initial, mask, .. }, words) = (&self, scalar.words());
        well_formed(matches!(factors.len(), 1 | 2), "one or two factors")?;
        let start = match initial {
            Some(initial) => *initial,
            // A lone product that is masked off has no value to stand for.
            None if mask.is_some() && self.is_fused => {
                d.constant(&vec![Word::UNDEFINED; out.lanes.slot.len as usize])?
            }
            None => d.constant(&self.combiner.identity(scalar)?.repeat(out.lanes.count()))?,
        };
        d.copy(start, out.lanes.slot)?;
        let has_start = self.initial.is_some() || neutral.is_some();
        let is_plain = has_start && mask.is_none() && !is_fused && factors.len() == 2;
        let products = Products::of(&multiply, &combine).filter(|_| is_plain);
        d.emit(move |machine, frame| {
            machine.spend(points as u64)?;
            let (latitude, (inputs, out)) = (&mut machine.latitude, frame.split(self.out.lanes.slot));
            if let Some(products) = products.filter(|_| !latitude.is_exploring()) {
                let [a, b] = [0, 1].map(|at| Packed::from(&inputs[self.factors[at].lanes.slot]));
                let (walks, mut sums) =
                    ([&self.factors[0], &self.factors[1], &self.out].map(Walk::plain), Packed::from(&*out));
                if products.accumulate(&self.sizes, walks, [&a, &b], &mut sums) {
                    sums.read(0, 1, out);
                    return Ok(());
                }
            }
            let mut has_started: SmallVec<[bool; 64]> = smallvec![has_start; out.len() / words];
            if let (None, Some(neutral), true) = (self.initial, &neutral, latitude.is_exploring()) {
                out.chunks_mut(words).for_each(|lane| lane.copy_from_slice(neutral));
            }
            let mut enabled = self.mask.map(|mask| inputs[mask].iter());
            let (mut product, mut old): (Words, Words) = (smallvec![Word::ZERO; words], smallvec![Word::ZERO; words]);
            for_each_index(&self.sizes, |point| {
                let lane = self.out.lane_at(point);
                let total = &mut out[lane * words..][..words];
                old.copy_from_slice(total);
                let factor = |walk: &Walk| &inputs[walk.lanes.slot][walk.lane_at(point) * words..][..words];
                let term = match (enabled.as_mut().and_then(Iterator::next), &self.factors[..], &neutral, &fused) {
                    (Some(&bit), ..) if !bit.is_defined() => {
                        total.fill(Word::taint([bit, old[0]]).unwrap_or(bit));
                        has_started[lane] = true;
                        return Ok(());
                    }
                    (Some(&Word::ZERO), _, Some(neutral), _) => neutral,
                    (Some(&Word::ZERO), ..) => return Ok(()),
                    (_, [a, b], _, Some(fused)) => return fused.apply(latitude, [factor(a), factor(b), &old], total),
                    (_, [a, b], ..) => {
                        multiply.apply(latitude, [factor(a), factor(b), &[]], &mut product)?;
                        &product
                    }
                    (_, factors, ..) => factor(&factors[0]),
                };
                if std::mem::replace(&mut has_started[lane], true) {
                    return combine.apply(latitude, [&old, term, &[]], total);
                }
                total.copy_from_slice(term);
                Ok(())
            })
        })
    }
}
