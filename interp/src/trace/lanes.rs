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

/// The m, n and k of an `mma.sync`, the name of its factors' type, and their width.
fn kind(module: &Module, op: &Operation) -> Option<(Vec<i64>, String, u32)> {
    let held = || op.operands.first().map(|&factor| module.type_of(factor).element());
    let (shape, ty) = match &*op.name {
        "nvgpu.mma.sync" => (op.integers("mmaShape")?, held()?.to_string()),
        "nvvm.mma.sync" => (
            op.keywords("shape").filter_map(|word| word.parse().ok()).collect(),
            op.keywords("multiplicandAPtxType").next().map(String::from).or_else(|| Some(held()?.to_string()))?,
        ),
        _ => return None,
    };
    let width = ty.trim_start_matches(char::is_alphabetic).parse().ok().filter(|&width| width > 0)?;
    Some((shape, ty, width))
}

/// The kind of an `mma.sync`, as in `m8n8k16 on i8`, and its matrices A, B and C. `None` for any other operation.
pub fn lane_maps(module: &Module, op: &Operation) -> Option<(String, [LaneMap; 3])> {
    let (shape, ty, width) = kind(module, op)?;
    let [m, n, k] = <[i64; 3]>::try_from(shape).ok()?.map(|size| (size as usize).clamp(1, LARGEST_SIDE));
    let map = |name, [rows, columns]: [usize; 2], arrangement: Arrangement| {
        let mut holders = vec![None; rows * columns];
        for (lane, index) in (0..rows * columns).map(|at| (at % WARP_SIZE, at / WARP_SIZE)) {
            let [row, column] = arrangement.place([rows, columns], width, lane, index);
            *holders.get_mut(row * columns + column)? = Some((lane, index));
        }
        Some(LaneMap { name, columns, holders: holders.into_iter().collect::<Option<_>>()? })
    };
    let maps =
        [map("A", [m, k], Arrangement::A)?, map("B", [k, n], Arrangement::B)?, map("C", [m, n], Arrangement::C)?];
    Some((format!("m{m}n{n}k{k} on {ty}"), maps))
}
