//! The state of a run.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use referee_ir::SymbolId;
use rustc_hash::FxHashMap;

use super::launch::Block;
use super::{Frame, Launch, Thread, Work};
use crate::scalar::Latitude;
use crate::{Assumption, Fault, Host, Limit, Memory, Program, Result, Value};

/// What a word of a tensor is expected to take. Weighing finds what it does take.
const USUAL_BYTES_PER_WORD: u64 = 8;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// A step is about one scalar operation.
    pub steps: u64,
    /// Bytes of live allocations and tensors.
    pub memory: u64,
    pub call_depth: usize,
    /// Stop at the start of a loop that cannot finish within the steps, even if it would fail sooner.
    pub foresee: bool,
}

impl Default for Limits {
    fn default() -> Self {
        Limits { steps: 4_000_000_000, memory: 4 << 30, call_depth: 100_000, foresee: false }
    }
}

/// Runs the functions of one [`Program`]. Memory and globals last until [`Machine::reset`].
pub struct Machine<'p> {
    pub program: &'p Program<'p>,
    pub memory: Memory,
    pub(crate) latitude: Latitude,
    pub(crate) host: Box<dyn Host>,
    pub(crate) limits: Limits,
    pub(super) steps_left: u64,
    /// Of the tensors made since a frame was last weighed.
    pub(super) unweighed_words: usize,
    pub(super) depth: usize,
    pub(super) native_depth: usize,
    /// Per symbol, frames that hold its constants already.
    #[allow(clippy::vec_box, reason = "a call moves one pointer")]
    pub(super) spare_frames: Vec<Vec<Box<Frame>>>,
    pub(super) globals: FxHashMap<SymbolId, u64>,
    pub(super) broken_assumption: Option<Assumption>,
    /// Whether a size was larger than the mask or the padded size that was to hold it.
    pub has_exceeded_bound: bool,
    /// The block of GPU threads that is running.
    pub(super) block: Option<Box<Block>>,
}

impl<'p> Machine<'p> {
    pub fn new(program: &'p Program<'p>, limits: Limits, host: impl Host) -> Self {
        let mut machine = Machine {
            program,
            memory: Memory::default(),
            latitude: Latitude::default(),
            host: Box::new(host),
            limits,
            steps_left: 0,
            unweighed_words: 0,
            depth: 0,
            native_depth: 0,
            spare_frames: vec![Vec::new(); program.symbols.iter().len()],
            globals: FxHashMap::default(),
            broken_assumption: None,
            has_exceeded_bound: false,
            block: None,
        };
        machine.reset(limits, 0);
        machine
    }

    /// Forgets all memory and globals. `run` numbers the runs that explore one input's [`Latitude`]; it is 0 otherwise.
    pub fn reset(&mut self, limits: Limits, run: u32) {
        self.memory.reset(limits.memory);
        self.memory.displacement = run.into();
        self.latitude.start(run);
        self.globals.clear();
        self.has_exceeded_bound = false;
        self.block = None;
        self.unweighed_words = 0;
        (self.limits, self.steps_left, self.depth, self.native_depth, self.broken_assumption) =
            (limits, limits.steps, 0, 0, None);
    }

    /// Runs a function to its end.
    pub fn call(&mut self, function: SymbolId, arguments: &[Value]) -> Result<Vec<Value>> {
        self.guarded(|machine| machine.invoke(function, arguments))
    }

    /// Runs a function as a kernel, on every thread of `launch`. Returns the results of each thread of the last block.
    pub fn launch(
        &mut self,
        function: SymbolId,
        launch: Launch,
        arguments: &dyn Fn(&Thread) -> Vec<Value>,
    ) -> Result<Vec<Vec<Value>>> {
        self.guarded(|machine| machine.run_threads(launch, Work::Function(function, arguments)))
    }

    fn guarded<T>(&mut self, run: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        // Decoders check what they rely on, but IR that no verifier has seen must not take the process down.
        catch_unwind(AssertUnwindSafe(|| run(self))).unwrap_or_else(|panic| {
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            let mut fault =
                Fault::unsupported(format_args!("the interpreter failed here ({})", message.unwrap_or("no detail")));
            fault.op = self.memory.at;
            Err(fault)
        })
    }

    /// The host, if it is an `H`.
    pub fn host<H: Host>(&mut self) -> Option<&mut H> {
        (&mut *self.host as &mut dyn Any).downcast_mut()
    }

    /// How many calls are in progress, without those of GPU threads that wait.
    pub(crate) fn call_depth(&self) -> usize {
        self.depth - self.block.as_ref().map_or(0, |block| block.calls_of_others)
    }

    pub fn steps_taken(&self) -> u64 {
        self.limits.steps - self.steps_left
    }

    /// Whether the run has taken the larger or smaller of +0 and -0 where either would do.
    pub fn has_met_two_zeros(&self) -> bool {
        self.latitude.has_met_two_zeros
    }

    /// An assumption that the run broke and went on.
    pub fn broken_assumption(&self) -> Option<Assumption> {
        self.broken_assumption
    }

    /// Counts work against the limit. An operation whose work has no static bound must call this.
    #[inline(always)]
    pub(crate) fn spend(&mut self, steps: u64) -> Result<()> {
        if self.try_spend(steps) { Ok(()) } else { Err(Limit::Steps(self.limits.steps).into()) }
    }

    #[inline(always)]
    pub(super) fn try_spend(&mut self, steps: u64) -> bool {
        self.steps_left.checked_sub(steps).map(|left| self.steps_left = left).is_some()
    }

    /// Pays for sums of products that take `steps` one by one, and less if `at_once` can make them.
    /// A run that foresees pays in full, since its steps are the measure of what a lowering of it may take.
    pub(crate) fn spend_on_sums<T>(
        &mut self,
        steps: u64,
        at_once: impl FnOnce(&mut Self) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        const SPEEDUP: u64 = 16;
        let first = if self.limits.foresee { steps } else { steps / SPEEDUP };
        self.spend(first)?;
        let sums = at_once(self)?;
        self.spend(if sums.is_some() { 0 } else { steps - first }).map(|()| sums)
    }

    /// Pays for a tensor of this shape, and returns how many words it has.
    pub(crate) fn reserve(&mut self, shape: &[usize], element_words: usize) -> Result<usize> {
        let words = shape.iter().fold(element_words, |words, &size| words.saturating_mul(size));
        self.memory.require_room((words as u64).saturating_mul(USUAL_BYTES_PER_WORD))?;
        self.unweighed_words = self.unweighed_words.saturating_add(words);
        self.spend(words as u64).map(|()| words)
    }
}
