//! Runs the threads of a launch, one at a time, each until it ends or must wait for others.
//!
//! For finding races, blocks are parallel; a block is a series of phases between barriers; a phase has parallel
//! subgroups; and a subgroup is a series of stretches between its collective operations, with parallel lanes.

use referee_ir::{OpId, SymbolId};

use super::calls::{Stop, Task};
use super::launch::{Dim3, Launch, Owner, Thread, coordinates, volume};
use super::{Body, Collective, Frame, Machine, Member, Scope};
use crate::memory::{Actor, Role};
use crate::{Cause, Fault, Result, Undefined, Value};

/// What it costs to start or resume a thread, in steps.
const SWITCH_STEPS: u64 = 16;
/// After an arrival, threads have a round to see it, and one to go on without their paused lanes.
const MOST_IDLE_ROUNDS: u32 = 2;

/// What each thread of a launch runs.
#[derive(Clone, Copy)]
pub(crate) enum Work<'c> {
    Function(SymbolId, &'c dyn Fn(&Thread) -> Vec<Value>),
    /// A region, in a copy of the frame around it.
    Region(&'c Body, &'c Frame),
}

struct Started<'c, 'p> {
    task: Task<'c, 'p>,
    base: Box<Frame>,
}

enum State<'c, 'p> {
    New,
    Ready(Started<'c, 'p>),
    Waiting(Started<'c, 'p>, &'c Collective),
    /// With its results and its last operation.
    Done(Vec<Value>, OpId),
}

impl<'c, 'p> State<'c, 'p> {
    fn waiting(&self) -> Option<(&Task<'c, 'p>, &'c Collective)> {
        if let State::Waiting(started, at) = self { Some((&started.task, at)) } else { None }
    }

    fn wake(&mut self) {
        if let State::Waiting(started, _) = std::mem::replace(self, State::New) {
            *self = State::Ready(started);
        }
    }

    fn is_paused(&self) -> bool {
        self.waiting().is_some_and(|(_, at)| at.scope.is_pause())
    }

    fn waits_at(&self, collective: &Collective) -> bool {
        self.waiting().is_some_and(|(_, at)| std::ptr::eq(at, collective))
    }
}

fn signed(place: Dim3) -> [i64; 3] {
    place.map(|at| at as i64)
}

struct Scheduler<'m, 'c, 'p> {
    machine: &'m mut Machine<'p>,
    work: Work<'c>,
    /// The first thread of the block that is running.
    first: Thread,
    /// How many calls the host is in.
    host_calls: usize,
    /// Copies of a region's frame that no thread is using.
    #[allow(clippy::vec_box, reason = "a thread moves one pointer")]
    spare_frames: Vec<Box<Frame>>,
}

impl<'p> Machine<'p> {
    /// Runs `work` on every thread of `launch`. Returns the results of each thread of the last block.
    pub(crate) fn run_threads(&mut self, launch: Launch, work: Work) -> Result<Vec<Vec<Value>>> {
        if self.block.is_some() {
            return Err(Fault::unsupported("a launch from inside a kernel"));
        }
        let (blocks, threads) = (volume(launch.grid), launch.block_threads());
        if blocks == 0 || threads == 0 {
            return Ok(Vec::new());
        }
        self.spend(blocks.saturating_mul(threads).saturating_mul(SWITCH_STEPS))?;
        self.memory.require_room(threads.saturating_mul(size_of::<State>() as u64))?;
        let (at, first) = (self.memory.at, Thread { launch, block_id: [0; 3], index: 0 });
        let mut scheduler = Scheduler { host_calls: self.depth, machine: self, work, first, spare_frames: Vec::new() };
        scheduler.machine.memory.races.fork();
        let results = (0..blocks).try_fold(Vec::new(), |_, block| scheduler.run_block(coordinates(block, launch.grid)));
        self.memory.races.join();
        (self.block, self.memory.at) = (None, at);
        results
    }
}

impl<'c, 'p: 'c> Scheduler<'_, 'c, 'p> {
    fn thread(&self, index: usize) -> Thread {
        Thread { index, ..self.first }
    }

    fn switch_to(&mut self, index: usize, state: &State) {
        let own_calls = match state {
            State::Ready(it) | State::Waiting(it, _) => {
                it.task.calls() + usize::from(matches!(self.work, Work::Function(..)))
            }
            _ => 0,
        };
        let others = self.machine.depth - self.host_calls - own_calls;
        self.machine.block.iter_mut().for_each(|block| (block.thread.index, block.calls_of_others) = (index, others));
    }

    fn run_block(&mut self, block_id: Dim3) -> Result<Vec<Vec<Value>>> {
        self.first.block_id = block_id;
        self.machine.memory.races.branch(Actor(Role::Block, &signed(block_id)));
        self.machine.start_block(self.first)?;
        let size = self.first.launch.subgroup_size;
        let mut states: Vec<_> = (0..self.first.launch.block_threads()).map(|_| State::New).collect();
        let mut idle_rounds = 0;
        loop {
            let arrivals = self.arrivals();
            self.machine.memory.races.fork();
            for (subgroup, lanes) in states.chunks_mut(size).enumerate() {
                self.machine.memory.races.branch(Actor(Role::Subgroup, &[subgroup as i64]));
                self.run_subgroup(subgroup * size, lanes, idle_rounds == 0)?;
            }
            self.machine.memory.races.join();
            idle_rounds = if self.arrivals() == arrivals { idle_rounds + 1 } else { 0 };
            if states.iter().any(State::is_paused) {
                self.resume_paused(&mut states, &mut idle_rounds)?;
                continue;
            }
            idle_rounds = 0;
            let Some((_, barrier)) = states.iter().find_map(State::waiting) else { break };
            self.release(0, &mut states, barrier)?;
        }
        self.machine.end_block()?;
        let results = |state| if let State::Done(results, _) = state { results } else { Vec::new() };
        Ok(states.into_iter().map(results).collect())
    }

    fn arrivals(&self) -> u64 {
        self.machine.block.as_ref().map_or(0, |block| block.arrivals)
    }

    /// `idle_rounds` is how often in a row the threads have run with no arrival at any barrier.
    fn resume_paused(&mut self, states: &mut [State<'c, 'p>], idle_rounds: &mut u32) -> Result<()> {
        let waiting = || states.iter().enumerate().filter_map(|(index, state)| Some((index, state.waiting()?)));
        if waiting().any(|(_, (_, at))| at.scope == Scope::Yield) {
            *idle_rounds = (*idle_rounds).min(1);
        } else if *idle_rounds > MOST_IDLE_ROUNDS
            && let Some((index, (task, _))) = waiting().find(|(_, (_, at))| at.scope == Scope::Retry)
        {
            let fault = task.locate(Undefined::Rule("a thread waits for arrivals that never come").into());
            return Err(fault.noting(Some(task.op()), format!("this is {}", name(&self.thread(index)))));
        }
        states.iter_mut().filter(|state| state.is_paused()).for_each(State::wake);
        Ok(())
    }

    /// Runs until each lane has ended, has paused or waits for the whole block. `first` is the number of the first one.
    /// If `is_patient`, lanes that may go on without the others still wait for one that has paused.
    fn run_subgroup(&mut self, first: usize, lanes: &mut [State<'c, 'p>], is_patient: bool) -> Result<()> {
        loop {
            self.machine.memory.races.fork();
            for (lane, state) in lanes.iter_mut().enumerate() {
                if matches!(state, State::New | State::Ready(_)) {
                    *state = self.advance(first + lane, std::mem::replace(state, State::New))?;
                }
            }
            self.machine.memory.races.join();
            let is_whole = lanes
                .first()
                .and_then(State::waiting)
                .is_some_and(|(_, at)| lanes.iter().all(|state| state.waits_at(at)));
            let must_wait = |at: &Collective| at.scope == Scope::Subgroup && !is_whole;
            let has_paused = lanes.iter().any(State::is_paused);
            let may_go = |at: &Collective| match at.scope {
                Scope::Block | Scope::Yield | Scope::Retry => false,
                Scope::Subgroup => !has_paused,
                Scope::ActiveLanes | Scope::Lockstep => !(has_paused && is_patient),
            };
            let next =
                lanes.iter().filter_map(State::waiting).filter(|(_, at)| may_go(at)).min_by(|(a, at_a), (b, at_b)| {
                    must_wait(at_a).cmp(&must_wait(at_b)).then_with(|| a.progress().cmp(b.progress()))
                });
            let Some((_, collective)) = next else { return Ok(()) };
            self.release(first, lanes, collective)?;
        }
    }

    fn start(&mut self, thread: &Thread) -> Result<Started<'c, 'p>> {
        match self.work {
            Work::Function(symbol, arguments) => {
                let (function, base) = self.machine.enter_with(symbol, &arguments(thread))?;
                Ok(Started { task: Task::new(&function.code), base })
            }
            Work::Region(body, outer) => {
                self.machine.spend(body.code.instructions.len() as u64)?;
                let base = match self.spare_frames.pop() {
                    Some(frame) => frame,
                    None => {
                        self.machine.spend(outer.words.len() as u64 / 8)?;
                        let bytes = size_of_val(&outer.words[..]) as u64;
                        self.machine.memory.require_room(bytes.saturating_mul(thread.index as u64))?;
                        Box::new(Frame { stack: Vec::new(), ..outer.clone() })
                    }
                };
                Ok(Started { task: Task::new(&body.code), base })
            }
        }
    }

    /// Runs one thread until it ends or waits.
    fn advance(&mut self, index: usize, state: State<'c, 'p>) -> Result<State<'c, 'p>> {
        let thread = self.thread(index);
        self.switch_to(index, &state);
        self.machine.memory.races.branch(Actor(Role::Thread, &signed(thread.id())));
        let Started { mut task, mut base } = match state {
            State::Ready(started) => self.machine.spend(SWITCH_STEPS).map(|()| started)?,
            _ => self.start(&thread)?,
        };
        let forks = self.machine.memory.races.depth();
        let results = loop {
            let stop = self.machine.resume(&mut task, &mut base);
            match stop.map_err(|fault| self.explain(fault, &thread, &base))? {
                Stop::Done(results) => break results,
                Stop::Wait(at) if self.machine.memory.races.depth() == forks => {
                    return Ok(State::Waiting(Started { task, base }, at));
                }
                Stop::Wait(at) => self.machine.skip(at).map_err(|fault| task.locate(fault))?,
            }
        };
        let results = results.iter().map(|&place| base.get(place)).collect::<Result<_>>()?;
        match self.work {
            Work::Function(symbol, _) => self.machine.leave(symbol, base)?,
            Work::Region(..) => {
                self.machine.free_stack(&mut base, 0)?;
                self.spare_frames.push(base);
            }
        }
        Ok(State::Done(results, task.op()))
    }

    /// Says which thread is at fault, with its operands.
    fn explain(&self, mut fault: Fault, thread: &Thread, base: &Frame) -> Fault {
        if let Work::Function(symbol, _) = self.work
            && let Ok(function) = self.machine.program.function(symbol)
        {
            fault = function.complete(fault, base);
        }
        // The frame around a region holds other values than the thread's copy.
        if fault.operands.is_empty() {
            fault.operands.push(None);
        }
        let names_threads = matches!(fault.cause, Cause::Undefined(Undefined::Race { .. }));
        let op = fault.op.filter(|_| fault.is_programs_own() && !names_threads);
        fault.noting(op, format!("this is {}", name(thread)))
    }

    /// Runs `collective` for those of `states` that wait at it. `first` is the number of the first thread.
    fn release(&mut self, first: usize, states: &mut [State<'c, 'p>], collective: &'c Collective) -> Result<()> {
        let Some(leader) = states.iter().position(|state| state.waits_at(collective)) else { return Ok(()) };
        if matches!(collective.scope, Scope::Block | Scope::Subgroup)
            && let Some(absent) = states.iter().position(|state| !state.waits_at(collective))
        {
            return Err(self.divergence((first + leader, &states[leader]), (first + absent, &states[absent])));
        }
        self.switch_to(first + leader, &states[leader]);
        self.machine.memory.at = states[leader].waiting().map(|(task, _)| task.op());
        let (size, mut members) = (self.first.launch.subgroup_size, Vec::new());
        for (index, state) in states.iter_mut().enumerate().filter(|(_, state)| state.waits_at(collective)) {
            if let State::Waiting(Started { task, base }, _) = state {
                members.push(Member { lane: (first + index) % size, frame: task.frame(base) });
            }
        }
        if let Err(mut fault) = (collective.run)(self.machine, &mut members) {
            fault.operands.push(None);
            return Err(states[leader].waiting().into_iter().fold(fault, |fault, (task, _)| task.locate(fault)));
        }
        states.iter_mut().filter(|state| state.waits_at(collective)).for_each(State::wake);
        Ok(())
    }

    #[cold]
    fn divergence(&self, present: (usize, &State), absent: (usize, &State)) -> Fault {
        if self.machine.block.as_ref().is_some_and(|block| block.has(Owner::Barrier(0))) {
            return Fault::unsupported("barrier 0 both with and without a number of threads");
        }
        let [one, other] = [present.0, absent.0].map(|index| name(&self.thread(index)));
        let (op, deed) = match absent.1 {
            State::Done(_, op) => (Some(*op), "ends"),
            state => (state.waiting().map(|(task, _)| task.op()), "waits"),
        };
        let fault = Fault::from(Undefined::Divergence { waiting: one, absent: other.clone() })
            .noting(op, format!("{other} {deed} here"));
        present.1.waiting().into_iter().fold(fault, |fault, (task, _)| task.locate(fault))
    }
}

fn name(thread: &Thread) -> String {
    format!("{} of {}", Actor(Role::Thread, &signed(thread.id())), Actor(Role::Block, &signed(thread.block_id)))
}
