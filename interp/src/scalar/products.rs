//! Sums of products over a nest of loops, on the host's own numbers. It is what matrix products and convolutions come to.
//!
//! Each sum gets its terms in the order of the loops and is rounded at each step, so the bits are those of the kernels.

use referee_ir::float::Format;
use smallvec::SmallVec;

use super::{Basic, FloatOp, IntFlags, IntOp, Kernel};
use crate::packed::Narrow;
use crate::word::mask;
use crate::{Indices, Packed};

/// A row of this many adjacent elements is worth more than a longer, scattered one.
const ENOUGH_LANES: usize = 4;

/// The type in which products are formed and added. Integers wrap.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Products {
    F32,
    F64,
    Int(u32),
}

/// The element of an array that each point of the loops touches.
pub(crate) struct Walk {
    pub first: i64,
    pub strides: Indices,
}

/// With its strides through the two factors and the sums.
#[derive(Clone, Copy)]
struct Loop {
    size: usize,
    strides: [isize; 3],
}

struct Nest<'a, T, F> {
    factors: [&'a [T]; 2],
    sums: &'a mut [T],
    row: Loop,
    add_product: F,
}

impl Loop {
    fn is_adjacent(&self) -> bool {
        matches!(self.strides, [0 | 1, 1, 1] | [1, 0, 1])
    }
}

impl<T: Copy, F: Fn(T, T, T) -> T> Nest<'_, T, F> {
    #[inline(always)]
    fn run_row(&mut self, [a, b, sum]: [usize; 3]) {
        let Nest { factors: [left, right], sums, row: Loop { size, strides }, add_product } = self;
        let mut scale = |factor: T, others: &[T]| {
            let pairs = sums[sum..][..*size].iter_mut().zip(&others[..*size]);
            pairs.for_each(|(sum, &other)| *sum = add_product(*sum, factor, other));
        };
        match *strides {
            [0, 1, 1] => scale(left[a], &right[b..]),
            [1, 0, 1] => scale(right[b], &left[a..]),
            [1, 1, 1] => {
                let triples = sums[sum..][..*size].iter_mut().zip(&left[a..][..*size]).zip(&right[b..][..*size]);
                triples.for_each(|((sum, &a), &b)| *sum = add_product(*sum, a, b));
            }
            _ => {
                let mut at = [a, b, sum];
                for _ in 0..*size {
                    sums[at[2]] = add_product(sums[at[2]], left[at[0]], right[at[1]]);
                    at = advance(at, *strides);
                }
            }
        }
    }

    fn run(&mut self, loops: &[Loop], mut at: [usize; 3]) {
        let [outer, inner @ ..] = loops else { return self.run_row(at) };
        for _ in 0..outer.size {
            if inner.is_empty() {
                self.run_row(at)
            } else {
                self.run(inner, at)
            }
            at = advance(at, outer.strides);
        }
    }
}

#[inline(always)]
fn advance(at: [usize; 3], strides: [isize; 3]) -> [usize; 3] {
    std::array::from_fn(|array| at[array].wrapping_add_signed(strides[array]))
}

/// `tidy` gives the bits that a finished sum has.
fn accumulate<T: Narrow>(
    (sizes, walks, factors, sums): (&[usize], [Walk; 3], [&Packed; 2], &mut Packed),
    add_product: impl Fn(T, T, T) -> T,
    tidy: impl Fn(T) -> T,
) {
    let along =
        |(axis, &size): (usize, &usize)| Loop { size, strides: walks.each_ref().map(|it| it.strides[axis] as isize) };
    let mut loops: SmallVec<[Loop; 8]> = sizes.iter().enumerate().map(along).filter(|it| it.size != 1).collect();
    // Any loop that moves through the sums may go innermost. Of the others, only the last one.
    let merit = |&axis: &usize| {
        let it = &loops[axis];
        (it.strides[2] != 0, it.is_adjacent() && it.size >= ENOUGH_LANES, if it.strides[2] != 0 { it.size } else { 0 })
    };
    let row = (0..loops.len()).max_by_key(merit).map_or(Loop { size: 1, strides: [0; 3] }, |axis| loops.remove(axis));
    let ([left, right], len) = (factors.map(|factor| factor.bits().as_list(factor.len())), sums.len());
    sums.change_bits(|bits| {
        let mut sums = bits.into_list(len);
        Nest { factors: [&left, &right], sums: &mut sums, row, add_product }
            .run(&loops, walks.map(|it| it.first as usize));
        sums.iter_mut().for_each(|sum| *sum = tidy(*sum));
        T::numbers(sums)
    })
}

impl Products {
    /// The type in which these kernels multiply and add, if they do nothing else.
    pub fn of(multiply: &Kernel, add: &Kernel) -> Option<Products> {
        match (multiply.basic?, add.basic?) {
            (Basic::Float(FloatOp::Mul, format), Basic::Float(FloatOp::Add, _)) => match format {
                Format::F32 => Some(Products::F32),
                Format::F64 => Some(Products::F64),
                _ => None,
            },
            (Basic::Int(multiply), Basic::Int(add)) => {
                let is_plain =
                    (multiply.op, add.op, multiply.flags | add.flags) == (IntOp::Mul, IntOp::Add, IntFlags::empty());
                is_plain.then_some(Products::Int(add.width))
            }
            _ => None,
        }
    }

    /// Adds the products of `factors` to `sums` if all three are defined, and says whether they are.
    ///
    /// The walks must stay in their arrays and reach every sum. Points that differ in a loop that moves through the
    /// sums must have different sums.
    pub fn accumulate(self, sizes: &[usize], walks: [Walk; 3], factors: [&Packed; 2], sums: &mut Packed) -> bool {
        if sizes.contains(&0) || !factors.into_iter().chain([&*sums]).all(Packed::is_defined) {
            return false;
        }
        let (work, nan) = ((sizes, walks, factors, sums), |format: Format| format.nan().unwrap_or(0));
        match self {
            Products::F32 => {
                let (real, nan) = (f32::from_bits, nan(Format::F32) as u32);
                let tidy = |sum| if real(sum).is_nan() { nan } else { sum };
                accumulate(work, |sum, a, b| (real(sum) + real(a) * real(b)).to_bits(), tidy)
            }
            Products::F64 => {
                let (real, nan) = (f64::from_bits, nan(Format::F64) as u64);
                let tidy = |sum| if real(sum).is_nan() { nan } else { sum };
                accumulate(work, |sum, a, b| (real(sum) + real(a) * real(b)).to_bits(), tidy)
            }
            Products::Int(width @ ..=32) => {
                accumulate(work, |sum: u32, a, b| sum.wrapping_add(a.wrapping_mul(b)), |sum| sum & mask(width) as u32)
            }
            Products::Int(width) => {
                accumulate(work, |sum: u64, a, b| sum.wrapping_add(a.wrapping_mul(b)), |sum| sum & mask(width))
            }
        }
        true
    }
}
