//! Which lane of a warp holds each element of a tensor-core operation.

use referee_ir::{Module, Operation};

use crate::dialects::gpu::fragment::Arrangement;
use crate::exec::WARP_SIZE;

const LARGEST_SIDE: usize = 256;

pub struct LaneMap {
    pub name: &'static str,
    pub columns: usize,
    /// For each element in row-major order, its lane and its number among that lane's elements.
    pub holders: Vec<(usize, usize)>,
}

/// The matrices A, B and C of an `nvgpu.mma.sync`; `None` for any other operation.
pub fn lane_maps(module: &Module, op: &Operation) -> Option<[LaneMap; 3]> {
    let shape: [i64; 3] = op.integers("mmaShape").filter(|_| op.is("nvgpu.mma.sync"))?.try_into().ok()?;
    let [m, n, k] = shape.map(|size| (size as usize).clamp(1, LARGEST_SIDE));
    let map = |operand: usize, name, [rows, columns]: [usize; 2], arrangement: Arrangement| {
        let width = module.type_of(*op.operands.get(operand)?).element().bit_width().filter(|&width| width > 0)?;
        let mut holders = vec![None; rows * columns];
        for (lane, index) in (0..rows * columns).map(|at| (at % WARP_SIZE, at / WARP_SIZE)) {
            let [row, column] = arrangement.place([rows, columns], width, lane, index);
            *holders.get_mut(row * columns + column)? = Some((lane, index));
        }
        Some(LaneMap { name, columns, holders: holders.into_iter().collect::<Option<_>>()? })
    };
    Some([
        map(0, "A", [m, k], Arrangement::A)?,
        map(1, "B", [k, n], Arrangement::B)?,
        map(2, "C", [m, n], Arrangement::C)?,
    ])
}
