//! What a function needs of the threads that run it.

use referee_ir::{Operation, SymbolId};
use rustc_hash::FxHashSet;

use super::vendors;
use crate::Program;

/// In rising order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Needs {
    Nothing,
    /// A block to wait for, of any size.
    Block,
    /// A warp, of which it knows nothing but the lanes.
    Warp,
    /// A place in a launch.
    Launch,
}

impl Needs {
    pub fn of(op: &Operation) -> Needs {
        let (dialect, name) = op.name.split_once('.').unwrap_or_default();
        let is_of_warp = ["mma", "ldmatrix", "stmatrix", "async"].iter().any(|part| name.contains(part));
        match (dialect, name) {
            ("gpu", "lane_id") | ("nvvm", "read.ptx.sreg.laneid") => Needs::Warp,
            ("nvgpu" | "nvvm", _)
                if name.contains("mbarrier") || name.contains("bulk") || name.starts_with("tma.async") =>
            {
                Needs::Launch
            }
            ("gpu" | "nvgpu" | "nvvm", _) if is_of_warp => Needs::Warp,
            ("gpu" | "rocdl", "barrier") | ("nvvm", "barrier" | "barrier0") => Needs::Block,
            (_, "call") if vendors::callee(op).is_some_and(vendors::is_thread_function) => Needs::Launch,
            ("nvvm", "rcp.approx.ftz.f") => Needs::Nothing,
            ("nvvm" | "rocdl", _) | (_, "warp_execute_on_lane_0" | "inline_asm") => Needs::Launch,
            ("gpu", "shuffle" | "rotate" | "all_reduce" | "num_subgroups" | "dynamic_shared_memory") => Needs::Launch,
            ("gpu", _) if name.ends_with("_id") || name.contains("_dim") || name.starts_with("subgroup_") => {
                Needs::Launch
            }
            ("spirv", _) if name.contains("CooperativeMatrix") => Needs::Warp,
            _ if crate::dialects::spirv::needs_launch(op) => Needs::Launch,
            _ => Needs::Nothing,
        }
    }
}

impl<'m> Program<'m> {
    /// The operations that a caller of `function` may run itself: not those of the kernels that it launches.
    pub fn own_operations(&self, function: SymbolId) -> Vec<&'m Operation> {
        let (mut found, mut seen) = (Vec::new(), FxHashSet::from_iter([function]));
        let mut pending = vec![(function, self.symbols.get(function).op)];
        while let Some((owner, op)) = pending.pop() {
            found.push(op);
            pending.extend(op.children().filter(|_| !op.is("gpu.launch")).map(|child| (owner, child)));
            let paths =
                op.all_attributes().filter_map(|(_, it)| it.as_symbol_ref()).filter(|_| !op.is("gpu.launch_func"));
            let used = paths.filter_map(|path| self.symbols.resolve(owner, path)).filter(|&symbol| seen.insert(symbol));
            pending.extend(
                used.map(|symbol| (symbol, self.symbols.get(symbol).op))
                    .filter(|(_, op)| !op.name.ends_with(".module")),
            );
        }
        found
    }
}
