//! Runs functions that only make sense on GPU threads.
//!
//! If the original asks where its thread stands, every stage runs under the same launch, which the input's seed picks.
//! If only a later stage needs lanes, a pass has spread the function over a warp, and that stage runs as one.

use std::hash::BuildHasher;

use referee_interp::{
    Cause, Dim3, Fault, Launch, Machine, Needs, Program, Result, ScalarType, Thread, Undefined, Value, WARP_SIZE, Word,
    known_sizes,
};
use referee_ir::float::Format;
use referee_ir::{Operation, SymbolId};
use rustc_hash::FxBuildHasher;

use crate::outcome::Outcome;

const WARP: u64 = WARP_SIZE as u64;
/// Grids and blocks: whole and partial warps, and sizes that differ on each axis.
const SHAPES: &[(Dim3, Dim3)] = &[
    ([1, 1, 1], [WARP, 1, 1]),
    ([1, 1, 1], [1, 1, 1]),
    ([2, 1, 1], [4, 1, 1]),
    ([1, 2, 3], [3, 2, 1]),
    ([1, 1, 1], [2 * WARP, 1, 1]),
    ([3, 2, 1], [1, 1, 1]),
    ([1, 1, 1], [2, 3, 4]),
    ([1, 1, 1], [WARP + 8, 1, 1]),
    ([2, 2, 1], [2, 2, 1]),
    ([3, 1, 1], [WARP, 1, 1]),
    ([1, 2, 1], [8, 4, 1]),
];
/// For code that works on tiles, which passes take to run on whole warps along x.
const WHOLE_WARPS: &[(Dim3, Dim3)] =
    &[([1, 1, 1], [WARP, 1, 1]), ([2, 1, 1], [WARP, 1, 1]), ([1, 1, 1], [2 * WARP, 1, 1]), ([1, 2, 1], [WARP, 2, 1])];
const DYNAMIC_MEMORY: u64 = 48 << 10;

/// How the original's threads are launched.
pub(crate) struct Kernel {
    /// The grid and the block, where the function states them.
    known: [Option<Dim3>; 2],
    shapes: &'static [(Dim3, Dim3)],
    subgroup_size: usize,
    /// For each word of the parameters, whether it stands for the lane's id.
    lane_ids: Vec<bool>,
    /// The floats among the parameters, if threads may be given different ones.
    own_floats: Option<Vec<Format>>,
}

/// How one stage's function runs.
#[derive(Clone, Copy)]
pub(crate) enum Start<'k> {
    Call,
    Launch(&'k Kernel),
    /// As one block of this many threads, which together stand for the original.
    StandIn(u64),
}

fn needs(operations: &[&Operation]) -> Needs {
    operations.iter().map(|op| Needs::of(op)).max().unwrap_or(Needs::Nothing)
}

/// The floats among a function's parameters: for each, its parameter, its word there and its format.
fn float_parameters(program: &Program, function: SymbolId) -> Vec<(usize, usize, Format)> {
    let (mut floats, signature) = (Vec::new(), program.symbols.get(function).op.signature().unwrap_or_default());
    for (parameter, ty) in signature.inputs.iter().enumerate() {
        let mut word = 0;
        for scalar in program.layout(ty).map(|layout| layout.scalars()).unwrap_or_default() {
            if let ScalarType::Float(format @ (Format::F16 | Format::F32 | Format::F64)) = scalar {
                floats.push((parameter, word, format));
            }
            word += scalar.words();
        }
    }
    floats
}

/// The words of all values but tensors. Expanding a memref into several parameters leaves them as they are.
fn plain_words(values: &mut [Value]) -> impl Iterator<Item = &mut Word> {
    values.iter_mut().flat_map(|value| if let Value::Words(words) = value { &mut words[..] } else { &mut [] })
}

/// A float near `word`: with another sign and other leading digits, so that small whole numbers stay short.
fn varied(word: Word, format: Format, choice: u64) -> Word {
    let digits = if format.unpack(word.bits.into()).is_zero() { 0 } else { (choice & 3) << (format.precision() - 3) };
    Word { bits: word.bits ^ digits ^ ((choice >> 2 & 1) * format.sign_mask() as u64), ..word }
}

impl Kernel {
    /// `None` if the function runs as well with no threads.
    pub fn of(program: &Program, function: SymbolId) -> Option<Kernel> {
        let (op, operations) = (program.symbols.get(function).op, program.own_operations(function));
        if needs(&operations) == Needs::Nothing {
            return None;
        }
        let warp_regions: Vec<_> =
            operations.iter().filter(|op| op.name.ends_with(".warp_execute_on_lane_0")).collect();
        let lane_id_words = |parameter| {
            let is_lane_id = warp_regions.iter().any(|region| region.operands.first() == Some(parameter));
            let words = program.layout(program.module.type_of(*parameter)).map_or(0, |layout| layout.words);
            std::iter::repeat_n(is_lane_id, words)
        };
        let is_tiled = |op: &&Operation| {
            (Needs::of(op) == Needs::Warp && !op.is("gpu.lane_id"))
                || matches!(&*op.name, "vector.contract" | "gpu.subgroup_reduce")
        };
        let warp_size = warp_regions.first().and_then(|region| region.integer("warp_size")).map(|it| it.clamp(1, 1024));
        let [grid, block] = known_sizes(op);
        let is_kernel =
            op.all_attributes().any(|(name, _)| name.ends_with("kernel") || name.ends_with("entry_point_abi"));
        Some(Kernel {
            known: match warp_size {
                Some(size) => [grid.or(Some([1; 3])), block.or(Some([size as u64, 1, 1]))],
                None => [grid, block],
            },
            shapes: if operations.iter().any(is_tiled) { WHOLE_WARPS } else { SHAPES },
            subgroup_size: warp_size
                .or(op.integer("intel_reqd_sub_group_size"))
                .map_or(WARP_SIZE, |size| size.clamp(1, 1024) as usize),
            lane_ids: op.body().iter().flat_map(|body| &body.arguments).flat_map(lane_id_words).collect(),
            own_floats: (!is_kernel).then(|| float_parameters(program, function).iter().map(|it| it.2).collect()),
        })
    }

    fn launch(&self, seed: u64) -> Launch {
        let (grid, block) = self.shapes[(seed % self.shapes.len() as u64) as usize];
        let launch = Launch::new(self.known[0].unwrap_or(grid), self.known[1].unwrap_or(block));
        Launch { subgroup_size: self.subgroup_size, dynamic_memory: DYNAMIC_MEMORY, ..launch }
    }

    /// The thread of the last block whose results count.
    fn observed(&self, seed: u64) -> u64 {
        FxBuildHasher.hash_one(seed) % self.launch(seed).block_threads().max(1)
    }

    /// Whether each thread gets floats of its own, so that it matters which lane a value comes from.
    fn varies_floats(&self, seed: u64) -> bool {
        self.own_floats.as_ref().is_some_and(|floats| !floats.is_empty()) && seed / self.shapes.len() as u64 % 2 == 1
    }

    /// How the input with this seed is run, as words to follow a finding.
    pub fn describe(&self, seed: u64, has_results: bool) -> String {
        let Launch { grid, block, .. } = self.launch(seed);
        let [grid, block] = [grid, block].map(|[x, y, z]| format!("{x}x{y}x{z}"));
        let thread = has_results.then(|| format!(", in thread {} of the last block", self.observed(seed)));
        let floats = if self.varies_floats(seed) { ", with float arguments varied by thread" } else { "" };
        format!(" (on {grid} blocks of {block} threads{}{floats})", thread.unwrap_or_default())
    }

    fn run(&self, machine: &mut Machine, function: SymbolId, arguments: &[Value], seed: u64) -> Result<Vec<Value>> {
        let floats = if self.varies_floats(seed) { float_parameters(machine.program, function) } else { Vec::new() };
        let has_other_floats = !self.own_floats.iter().flatten().eq(floats.iter().map(|(.., format)| format));
        if (self.varies_floats(seed) && has_other_floats)
            || (self.lane_ids.contains(&true) && self.lane_ids.len() != plain_words(&mut arguments.to_vec()).count())
        {
            return Err(Fault::unsupported("a change to parameters that differ from thread to thread"));
        }
        let own_arguments = |thread: &Thread| {
            let mut own = arguments.to_vec();
            for (word, _) in plain_words(&mut own).zip(&self.lane_ids).filter(|(_, is_lane_id)| **is_lane_id) {
                *word = Word::new(thread.lane() as u64);
            }
            for (number, &(parameter, word, format)) in floats.iter().enumerate() {
                if let Value::Words(words) = &mut own[parameter] {
                    words[word] = varied(words[word], format, FxBuildHasher.hash_one((thread.index, number, seed)));
                }
            }
            own
        };
        let results = machine.launch(function, self.launch(seed), &own_arguments)?;
        results
            .into_iter()
            .nth(self.observed(seed) as usize)
            .ok_or_else(|| Fault::unsupported("a launch of no threads"))
    }
}

fn stand_in(machine: &mut Machine, function: SymbolId, arguments: &[Value], threads: u64) -> Result<Vec<Value>> {
    let launch = Launch { is_one_program: true, ..Launch::new([1; 3], [threads, 1, 1]) };
    let lanes = machine.launch(function, launch, &|_| arguments.to_vec()).map_err(|fault| {
        // Code that the pass left alone now runs 32 times over. Only one store that races with itself is surely new.
        let is_race = matches!(fault.cause, Cause::Undefined(Undefined::Race { .. }));
        match is_race && fault.related.iter().all(|(op, _)| Some(*op) != fault.op) {
            true => Fault::unsupported("a function that has become a warp, but still updates memory as one thread"),
            false => fault,
        }
    })?;
    Ok(lanes.into_iter().next().unwrap_or_default())
}

impl<'k> Start<'k> {
    /// `kernel` is that of the original.
    pub fn new(kernel: Option<&'k Kernel>, program: &Program, function: SymbolId) -> Start<'k> {
        let operations = program.own_operations(function);
        kernel.map(Start::Launch).unwrap_or_else(|| match needs(&operations) {
            Needs::Block => Start::StandIn(1),
            Needs::Warp => Start::StandIn(WARP),
            // A kernel that asks for the size of its block fits itself to any, and the original ran as one thread.
            Needs::Launch
                if program.symbols.get(function).op.flag("gpu.kernel")
                    && operations.iter().any(|op| op.is("gpu.block_dim")) =>
            {
                Start::StandIn(1)
            }
            // With no known launch, a call fails as unsupported at the first question about one.
            Needs::Nothing | Needs::Launch => Start::Call,
        })
    }

    pub fn run(self, machine: &mut Machine, function: SymbolId, arguments: &[Value], seed: u64) -> Result<Vec<Value>> {
        match self {
            Start::Call => machine.call(function, arguments),
            Start::Launch(kernel) => kernel.run(machine, function, arguments, seed),
            Start::StandIn(threads) => stand_in(machine, function, arguments, threads),
        }
    }

    /// Adds to the outcome of a run what follows from how it started.
    pub fn finish(self, outcome: &mut Outcome) -> Result<()> {
        outcome.used_seed |= matches!(self, Start::Launch(_));
        if matches!(self, Start::StandIn(2..)) && !outcome.events.is_empty() {
            return Err(Fault::unsupported("output or calls from a function that has moved to GPU threads"));
        }
        Ok(())
    }
}

/// Which symbols some `gpu.launch_func` launches. Only the launch knows the sizes that they are written for.
pub(crate) fn launched(program: &Program) -> Vec<SymbolId> {
    let kernels = program.symbols.functions().flat_map(|(caller, symbol)| {
        let launches = symbol.op.descendants().filter(|op| op.is("gpu.launch_func"));
        launches.filter_map(move |op| program.symbols.resolve(caller, op.attribute("kernel")?.as_symbol_ref()?))
    });
    kernels.collect()
}
