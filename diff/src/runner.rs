//! Runs one stage's version of a function on an input, and observes it in the original's terms.

mod interface;

use referee_interp::{Assumption, Cause, Fault, Limits, Machine, Program, Result, Storage, View, Word};
use referee_ir::{Name, SymbolId};

use crate::bridge::{Bridge, GAP_BYTE, Route, contents};
use crate::encoding::Encoding;
use crate::inputs::{Alias, Input};
use crate::kernels::Start;
use crate::outcome::{Observation, Outcome, Seen, Subject};
use crate::port::{Datum, Port, PortKind};
use crate::recorder::Recorder;
pub(crate) use interface::Interface;

/// What it costs to read a word of an output or of an opaque call's arguments, and to compare it.
const STEPS_PER_OBSERVED_WORD: u64 = 4;
/// An event costs as much as this many words.
const WORDS_PER_EVENT: u64 = 16;

pub(crate) struct Runner<'p> {
    interface: &'p Interface,
    function: SymbolId,
    start: Start<'p>,
    pub bridge: Bridge,
    /// This stage's symbol for each of the interface's globals.
    globals: Vec<Result<Option<SymbolId>>>,
    machine: Machine<'p>,
    /// How many words were read out after the last run.
    observed: u64,
    has_used_seed: bool,
    has_met_unsupported: bool,
    /// An unknown operation that the last run met.
    unknown_op: Option<Name>,
}

impl<'p> Runner<'p> {
    /// `None` if the function's signature has no bridge. `earlier` is the bridge to the stage before.
    pub fn new(
        program: &'p Program<'p>,
        function: SymbolId,
        interface: &'p Interface,
        earlier: Option<&Bridge>,
    ) -> Option<Runner<'p>> {
        let vscale = program.options.vscale;
        let bridge =
            Bridge::to_entry(&interface.signature, program.module, program.symbols.get(function).op, vscale, earlier)?;
        let globals =
            interface.globals.iter().map(|(name, _)| interface.lineage.find(name, program, function)).collect();
        let machine = Machine::new(
            program,
            Limits::default(),
            Recorder::new(interface.declarations.clone(), interface.semantics.clone(), vscale),
        );
        Some(Runner {
            interface,
            function,
            start: Start::new(interface.kernel.as_ref(), program, function),
            bridge,
            globals,
            machine,
            observed: 0,
            has_used_seed: false,
            has_met_unsupported: false,
            unknown_op: None,
        })
    }

    /// The steps that a traced program has reported.
    pub fn take_steps(&mut self) -> Vec<crate::TracedStep> {
        self.machine.host::<Recorder>().map(|recorder| std::mem::take(&mut recorder.steps)).unwrap_or_default()
    }

    /// Reading the outputs counts too: a few steps can return a huge buffer.
    pub fn steps_taken(&self) -> u64 {
        self.machine.steps_taken() + STEPS_PER_OBSERVED_WORD * self.observed
    }

    /// An unknown operation that the last run met, whether it finished or not.
    pub fn unknown_op(&self) -> Option<Name> {
        self.unknown_op.clone()
    }

    pub fn has_exceeded_bound(&self) -> bool {
        self.machine.has_exceeded_bound
    }

    pub fn has_met_two_zeros(&self) -> bool {
        self.machine.has_met_two_zeros()
    }

    pub fn has_used_seed(&self) -> bool {
        self.has_used_seed
    }

    pub fn has_met_unsupported(&self) -> bool {
        self.has_met_unsupported
    }

    /// `run` numbers the runs that explore latitude. Out-parameters are sized like the results of `original`.
    pub fn run(&mut self, input: &Input, original: Option<&Outcome>, limits: Limits, run: u32) -> Result<Outcome> {
        let outcome = self.observe_run(input, original, limits, run);
        // Every stage has a machine, and their buffers would add up.
        self.machine.memory.release();
        outcome
    }

    fn observe_run(&mut self, input: &Input, original: Option<&Outcome>, limits: Limits, run: u32) -> Result<Outcome> {
        let Interface { parameters, results, .. } = self.interface;
        let (machine, bridge) = (&mut self.machine, &self.bridge);
        machine.reset(limits, run);
        self.observed = 0;
        machine.host::<Recorder>().into_iter().for_each(|recorder| recorder.start(input.seed, original, limits.memory));

        let mut exposed = Vec::new();
        for (symbol, port) in self
            .interface
            .public_globals
            .iter()
            .filter_map(|&at| Some((self.globals[at].clone().ok()??, &self.interface.globals[at].1)))
        {
            let sizes: Vec<_> = port.shape.iter().flatten().flatten().copied().collect();
            exposed.push((port.clone(), View::contiguous(machine.global(symbol)?, &sizes)));
        }
        for (view, port, words) in
            machine.host::<Recorder>().map(|recorder| recorder.expose(exposed)).unwrap_or_default()
        {
            view.store_tensor(&mut machine.memory, &port.element, &words)?;
        }

        let is_out = |index: usize| bridge.routes[index] == Route::OutParameter;
        let empty_result = |index: usize| {
            let expected = original.and_then(|outcome| outcome.state[index].values[0].datum());
            Datum::unwritten(expected.map(|datum| datum.shape.clone()).unwrap_or_default())
        };
        let outs: Vec<_> = results
            .iter()
            .enumerate()
            .filter(|&(index, _)| is_out(index))
            .map(|(index, port)| (&**port, empty_result(index)))
            .collect();
        let data = parameters
            .iter()
            .map(|port| &**port)
            .zip(&input.data)
            .chain(outs.iter().map(|(port, datum)| (*port, datum)));
        let mut views = Vec::new();
        let arguments = bridge.parameters.lower(data, &input.aliases, &mut machine.memory, &mut views)?;

        let returned = self.start.run(machine, self.function, &arguments, input.seed);
        self.observed = machine.host::<Recorder>().map_or(0, |recorder| recorder.recorded_words as u64);
        let mut outcome = machine.host::<Recorder>().map(Recorder::finish).unwrap_or_default();
        self.observed += WORDS_PER_EVENT * outcome.events.len() as u64;
        let returned = self.start.finish(&mut outcome).and(returned);
        self.unknown_op = outcome.unknown_op.clone();
        self.has_used_seed |= outcome.used_seed;
        self.has_met_unsupported |=
            returned.as_ref().is_err_and(|fault| matches!(fault.cause, Cause::Unsupported(_) | Cause::Malformed(_)));
        let (returned, exit) = match returned {
            Ok(values) => (Some(values), None),
            Err(fault) => {
                if let Cause::Exit(status) = fault.cause {
                    (None, Some(status))
                } else {
                    return Err(fault);
                }
            }
        };
        // A huge bound that the program itself asks for is one that passes have to cope with.
        let counts = |assumption: &Assumption| {
            *assumption != Assumption::HugeLoopBound
                || outcome.used_seed
                || input.has_large_number(&self.interface.signature.parameters)
        };
        if let Some(assumption) = machine.broken_assumption().filter(counts) {
            return Err(assumption.into());
        }
        (outcome.steps, outcome.is_unordered) = (machine.steps_taken(), machine.memory.has_run_in_parallel());
        outcome
            .events
            .extend(exit.map(|status| Observation { subject: Subject::Exit(status), values: Default::default() }));

        let mut lifted = smallvec::SmallVec::<[_; 2]>::new();
        if let Some(values) = &returned {
            bridge.results.lift(
                results
                    .iter()
                    .zip(&bridge.routes)
                    .filter(|(_, route)| **route == Route::Returned)
                    .map(|(port, _)| &**port),
                values,
                &mut machine.memory,
                |datum, _| lifted.push(datum),
            );
        }
        let mut lifted = lifted.into_iter();
        let mut out_views = views.iter().enumerate().skip(parameters.len()).zip(&outs);
        for (index, port) in results.iter().enumerate() {
            let datum = if let Route::Argument(at) = bridge.routes[index] {
                let shape = &input.data[at].shape;
                views[at]
                    .as_ref()
                    .map(|view| bridge.parameters.contents(at, &parameters[at], shape, view, &mut machine.memory))
            } else if is_out(index) {
                out_views.next().and_then(|((at, view), (_, empty))| {
                    Some(bridge.parameters.contents(at, port, &empty.shape, view.as_ref()?, &mut machine.memory))
                })
            } else {
                lifted.next()
            };
            outcome.state.push(Observation::of(
                Subject::Result(index),
                datum.map_or(Ok(Seen::Absent), |datum| Seen::new(port, datum))?,
            ));
        }
        self.observe_memory(input, &views, &mut outcome.state)?;
        let data = outcome.state.iter().flat_map(|it| &it.values).filter_map(Seen::datum);
        self.observed += data.map(|datum| datum.words.len() as u64).sum::<u64>();
        Ok(outcome)
    }

    /// A former tensor's buffer is the stage's own to overwrite, so only the original's buffers count.
    fn observe_memory(&mut self, input: &Input, views: &[Option<View>], state: &mut Vec<Observation>) -> Result<()> {
        for (index, (port, view)) in self.interface.parameters.iter().zip(views).enumerate() {
            let is_own = port.kind != PortKind::Tensor && Alias::target(&input.aliases, index).is_none();
            let Some(view) = view.as_ref().filter(|_| is_own) else { continue };
            let (shape, memory) = (&input.data[index].shape, &mut self.machine.memory);
            let datum = self.bridge.parameters.contents(index, port, shape, view, memory);
            state.push(Observation::of(Subject::Argument(index), Seen::new(port, datum)?));
            if input.data[index].placement.is_some() {
                let gaps = self.bridge.parameters.keeps_placement(index).then(|| self.gaps(port, view));
                let seen = gaps.map_or(Ok(Seen::Absent), |gaps| Seen::new(&self.interface.bytes, gaps))?;
                state.push(Observation::of(Subject::Gaps(index), seen));
            }
        }
        for ((name, port), symbol) in self.interface.globals.iter().zip(&self.globals) {
            let (mut seen, symbol) = (Seen::Absent, symbol.clone()?);
            if let Some(address) = symbol.map(|symbol| self.machine.global(symbol)).transpose()? {
                let program = self.machine.program;
                let ty = symbol.and_then(|symbol| program.symbols.get(symbol).op.attribute("type")?.as_type());
                let encoding = ty.and_then(|ty| Encoding::of_buffer(port, ty, program.options.vscale));
                let (original, port) = (port, encoding.as_ref().map_or(&**port, |encoding| &encoding.carrier));
                let view =
                    View::contiguous(address, &port.shape.iter().flatten().flatten().copied().collect::<Vec<_>>());
                let is_same_size = |it: &referee_interp::Allocation| {
                    it.size == view.element_count() * port.element.size && it.storage != Storage::Constant
                };
                if !self.machine.memory.allocation(address).is_some_and(is_same_size) {
                    return Err(Fault::unsupported(format_args!(
                        "the global `@{name}`, whose type a pass has changed"
                    )));
                }
                let mut datum = contents(port, &view, &mut self.machine.memory);
                if let Some(encoding) = &encoding {
                    datum = datum.and_then(|carried| encoding.decode(carried, original.fixed_shape()));
                }
                seen = Seen::new(original, datum)?;
            }
            state.push(Observation::of(Subject::Global(name.clone()), seen));
        }
        Ok(())
    }

    /// The whole allocation behind `view`, with the view's own elements painted over.
    fn gaps(&mut self, port: &Port, view: &View) -> Result<Datum> {
        let (memory, size) = (&mut self.machine.memory, port.element.size);
        referee_interp::for_each_index(&view.shape(), |index| {
            memory.fill(view.address(index, size)?, size, Word::new(GAP_BYTE))
        })?;
        contents(
            &self.interface.bytes,
            &View::contiguous(view.aligned, &[(view.extent().unwrap_or(0) * size) as i64]),
            memory,
        )
    }
}
