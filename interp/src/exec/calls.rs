//! Calls and returns. They use a stack of our own, so that deep recursion needs no native stack.

use referee_ir::{OpId, SymbolId};

use super::dispatch::Exit;
use super::{Body, Call, Callee, Code, Collective, Frame, Function, Machine, Place};
use crate::fault::well_formed;
use crate::{Fault, Limit, Result, Storage, Value, Word, runtime};

/// How deep closures may run regions and functions, which does use the native stack.
const DEEPEST_NATIVE_NESTING: usize = 1000;

/// A call in progress, with where to go on after it.
struct Activation<'c, 'p> {
    symbol: SymbolId,
    function: &'p Function,
    frame: Box<Frame>,
    call: &'c Call,
    caller: (&'c Code, usize),
}

/// A run that can be left and taken up again, as a GPU thread is.
pub(super) struct Task<'c, 'p> {
    position: (&'c Code, usize),
    stack: Vec<Activation<'c, 'p>>,
}

pub(super) enum Stop<'c> {
    /// With the places of the results.
    Done(&'c [Place]),
    Wait(&'c Collective),
}

fn op_before((code, next): (&Code, usize)) -> OpId {
    code.ops[next.max(1) - 1]
}

impl<'c> Task<'c, '_> {
    pub fn new(code: &'c Code) -> Self {
        Task { position: (code, 0), stack: Vec::new() }
    }

    /// The operation that ran last.
    pub fn op(&self) -> OpId {
        op_before(self.position)
    }

    /// How many calls it has made that are still in progress.
    pub fn calls(&self) -> usize {
        self.stack.len()
    }

    /// The innermost frame.
    pub fn frame<'f>(&'f mut self, base: &'f mut Frame) -> &'f mut Frame {
        self.stack.last_mut().map_or(base, |activation| &mut activation.frame)
    }

    /// How far it is in each function, outermost first.
    pub fn progress(&self) -> impl Iterator<Item = usize> {
        self.stack.iter().map(|activation| activation.caller.1).chain([self.position.1])
    }

    /// Adds to `fault` where it happened.
    pub fn locate(&self, mut fault: Fault) -> Fault {
        fault.op = fault.op.or(Some(self.op()));
        fault.callers.extend(self.stack.iter().rev().map(|activation| op_before(activation.caller)));
        match self.stack.last() {
            Some(innermost) => innermost.function.complete(fault, &innermost.frame),
            None => fault,
        }
    }
}

#[inline(always)]
fn transfer(sources: &[Place], from: &mut Frame, targets: &[Place], to: &mut Frame) -> Result<()> {
    well_formed(sources.len() == targets.len(), "as many values as the function declares")?;
    for pair in sources.iter().zip(targets) {
        match pair {
            (&Place::Words(source), &Place::Words(target))
                if source.len == 1 && target.len == 1 && from.word(source).is_defined() =>
            {
                // Read whole, a word that was just written by halves would make the processor wait.
                to.set_word(target, Word::new(from.word(source).bits))
            }
            (&source, &target) => transfer_one(source, from, target, to)?,
        }
    }
    Ok(())
}

#[inline(never)]
fn transfer_one(source: Place, from: &mut Frame, target: Place, to: &mut Frame) -> Result<()> {
    match (source, target) {
        (Place::Words(source), Place::Words(target)) if source.len == target.len => {
            to[target].copy_from_slice(&from[source]);
            Ok(())
        }
        _ => to.set(target, from.get(source)?),
    }
}

impl Function {
    /// Adds the operands of the operation at fault, if it is one of this function's.
    pub(super) fn complete(&self, mut fault: Fault, frame: &Frame) -> Fault {
        let Some(operands) = fault.op.and_then(|op| self.operands.get(&op)).filter(|_| fault.operands.is_empty())
        else {
            return fault;
        };
        let value = |value| match *self.places.get(value)?.as_ref().ok()? {
            Place::Words(slot) => Some(Value::Words(frame[slot].into())),
            Place::Tensor(slot) => frame.tensors[slot.index as usize].clone().map(Value::Tensor),
        };
        fault.operands = operands.iter().map(value).collect();
        fault
    }
}

impl<'p> Machine<'p> {
    #[inline(always)]
    fn enter(&mut self, symbol: SymbolId, function: &Function) -> Result<Box<Frame>> {
        self.spend(function.code.instructions.len() as u64)?;
        self.depth += 1;
        if self.depth > self.limits.call_depth {
            return Err(Limit::CallDepth(self.limits.call_depth).into());
        }
        match self.spare_frames[symbol.0 as usize].pop() {
            Some(frame) => Ok(frame),
            None => self.new_frame(function),
        }
    }

    #[cold]
    fn new_frame(&self, function: &Function) -> Result<Box<Frame>> {
        let bytes = size_of_val(&function.template.words[..]) as u64;
        self.memory.require_room(bytes * self.depth as u64).map(|()| Box::new(function.template.clone()))
    }

    #[inline(always)]
    pub(super) fn leave(&mut self, symbol: SymbolId, mut frame: Box<Frame>) -> Result<()> {
        self.depth -= 1;
        if !frame.stack.is_empty() || !frame.tensors.is_empty() {
            self.free_stack(&mut frame, 0)?;
            frame.tensors.fill(None);
            self.forget_tensors(&mut frame);
        }
        self.spare_frames[symbol.0 as usize].push(frame);
        Ok(())
    }

    /// Frees the frame's stack allocations but the first `kept`.
    pub(crate) fn free_stack(&mut self, frame: &mut Frame, kept: usize) -> Result<()> {
        while frame.stack.len() > kept {
            self.memory.free(frame.stack.pop().unwrap_or_default(), Storage::Stack)?;
        }
        Ok(())
    }

    /// A function that has a body, and a frame for it that holds `arguments`.
    pub(super) fn enter_with(&mut self, symbol: SymbolId, arguments: &[Value]) -> Result<(&'p Function, Box<Frame>)> {
        let function = self.program.function(symbol)?;
        well_formed(arguments.len() == function.arguments.len(), "as many arguments as the function declares")?;
        let mut frame = self.enter(symbol, function)?;
        function.arguments.iter().zip(arguments).try_for_each(|(&place, value)| frame.set(place, value.clone()))?;
        Ok((function, frame))
    }

    /// Calls a function that has a body.
    pub(crate) fn invoke(&mut self, symbol: SymbolId, arguments: &[Value]) -> Result<Vec<Value>> {
        let (function, mut frame) = self.enter_with(symbol, arguments)?;
        let outcome = self
            .run(&function.code, &mut frame)
            .and_then(|results| results.iter().map(|&place| frame.get(place)).collect());
        let outcome = outcome.map_err(|fault| function.complete(fault, &frame));
        self.leave(symbol, frame).and(outcome)
    }

    /// Runs a region whose arguments are in place.
    pub(crate) fn run_body(&mut self, body: &Body, frame: &mut Frame) -> Result<()> {
        self.spend(body.code.instructions.len() as u64)?;
        let at = self.memory.at;
        self.run(&body.code, frame)?;
        self.memory.at = at;
        Ok(())
    }

    /// Runs `code` in `base` to its end or its return, and says where the returned values are.
    fn run<'c>(&mut self, code: &'c Code, base: &mut Frame) -> Result<&'c [Place]>
    where
        'p: 'c,
    {
        let mut task = Task::new(code);
        loop {
            match self.resume(&mut task, base)? {
                Stop::Done(results) => return Ok(results),
                Stop::Wait(collective) => self.skip(collective).map_err(|fault| task.locate(fault))?,
            }
        }
    }

    /// Runs `task`, whose outermost frame is `base`, until it ends or must wait for other threads.
    pub(super) fn resume<'c>(&mut self, task: &mut Task<'c, 'p>, base: &mut Frame) -> Result<Stop<'c>>
    where
        'p: 'c,
    {
        if self.native_depth == DEEPEST_NATIVE_NESTING {
            return Err(Limit::CallDepth(DEEPEST_NATIVE_NESTING).into());
        }
        self.native_depth += 1;
        let outcome = self.run_calls(task, base);
        self.native_depth -= 1;
        outcome.map_err(|fault| task.locate(fault))
    }

    fn run_calls<'c>(&mut self, Task { position, stack }: &mut Task<'c, 'p>, base: &mut Frame) -> Result<Stop<'c>>
    where
        'p: 'c,
    {
        loop {
            let frame = stack.last_mut().map_or(&mut *base, |activation| &mut activation.frame);
            match self.dispatch(position.0, &mut position.1, frame)? {
                Exit::End => return Ok(Stop::Done(&[])),
                Exit::Wait(collective) => return Ok(Stop::Wait(collective)),
                Exit::Call(call) => {
                    let symbol = match call.callee {
                        Callee::Direct(symbol) => symbol,
                        Callee::Indirect(slot) => self.program.function_at(frame.word(slot).require("the callee")?)?,
                    };
                    if matches!(call.callee, Callee::Indirect(_)) && self.program.is_declared_only(symbol) {
                        runtime::call_indirectly(self, symbol, call, frame)?;
                        continue;
                    }
                    let function = self.program.function(symbol)?;
                    let mut callee_frame = self.enter(symbol, function)?;
                    transfer(&call.arguments, frame, &function.arguments, &mut callee_frame)?;
                    stack.push(Activation { symbol, function, frame: callee_frame, call, caller: *position });
                    *position = (&function.code, 0);
                }
                Exit::Return(results) => {
                    self.memory.at = Some(position.0.ops[position.1 - 1]);
                    let Some(mut done) = stack.pop() else { return Ok(Stop::Done(results)) };
                    *position = done.caller;
                    let frame = stack.last_mut().map_or(&mut *base, |activation| &mut activation.frame);
                    transfer(results, &mut done.frame, &done.call.results, frame)?;
                    self.leave(done.symbol, done.frame)?;
                }
            }
        }
    }
}
