//! Calls and returns. They use a stack of our own, so that deep recursion needs no native stack.

use referee_ir::SymbolId;

use super::dispatch::Exit;
use super::{Body, Call, Callee, Code, Frame, Function, Machine, Place};
use crate::fault::well_formed;
use crate::{Fault, Limit, Result, Storage, Value, runtime};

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

#[inline(always)]
fn transfer(sources: &[Place], from: &mut Frame, targets: &[Place], to: &mut Frame) -> Result<()> {
    well_formed(sources.len() == targets.len(), "as many values as the function declares")?;
    for pair in sources.iter().zip(targets) {
        match pair {
            (&Place::Words(source), &Place::Words(target)) if source.len == 1 && target.len == 1 => {
                to.set_word(target, from.word(source))
            }
            (&source, &target) => to.set(target, from.get(source)?)?,
        }
    }
    Ok(())
}

impl Function {
    /// Adds the operands of the operation at fault, if it is one of this function's.
    fn complete(&self, mut fault: Fault, frame: &Frame) -> Fault {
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
    #[inline]
    fn enter(&mut self, symbol: SymbolId, function: &Function) -> Result<Box<Frame>> {
        self.spend(function.code.instructions.len() as u64)?;
        self.depth += 1;
        if self.depth > self.limits.call_depth {
            return Err(Limit::CallDepth(self.limits.call_depth).into());
        }
        match self.spare_frames[symbol.0 as usize].pop() {
            Some(frame) => Ok(frame),
            None => {
                let bytes = size_of_val(&function.template.words[..]) as u64;
                self.memory.require_room(bytes * self.depth as u64).map(|()| Box::new(function.template.clone()))
            }
        }
    }

    #[inline]
    fn leave(&mut self, symbol: SymbolId, mut frame: Box<Frame>) -> Result<()> {
        self.depth -= 1;
        self.free_stack(&mut frame, 0)?;
        frame.tensors.fill(None);
        self.spare_frames[symbol.0 as usize].push(frame);
        Ok(())
    }

    /// Frees the frame's stack allocations but the first `kept`.
    #[inline]
    pub(crate) fn free_stack(&mut self, frame: &mut Frame, kept: usize) -> Result<()> {
        while frame.stack.len() > kept {
            self.memory.free(frame.stack.pop().unwrap_or_default(), Storage::Stack)?;
        }
        Ok(())
    }

    /// Calls a function that has a body.
    pub(crate) fn invoke(&mut self, symbol: SymbolId, arguments: &[Value]) -> Result<Vec<Value>> {
        let function = self.program.function(symbol)?;
        well_formed(arguments.len() == function.arguments.len(), "as many arguments as the function declares")?;
        let mut frame = self.enter(symbol, function)?;
        function.arguments.iter().zip(arguments).try_for_each(|(&place, value)| frame.set(place, value.clone()))?;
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
        if self.native_depth == DEEPEST_NATIVE_NESTING {
            return Err(Limit::CallDepth(DEEPEST_NATIVE_NESTING).into());
        }
        self.native_depth += 1;
        let (mut position, mut stack) = ((code, 0), Vec::new());
        let outcome = self.run_calls(&mut position, &mut stack, base);
        self.native_depth -= 1;
        outcome.map_err(|mut fault| {
            let op_before = |(code, next): (&Code, usize)| code.ops[next.max(1) - 1];
            fault.op = fault.op.or(Some(op_before(position)));
            fault.callers.extend(stack.iter().rev().map(|activation| op_before(activation.caller)));
            match stack.last() {
                Some(innermost) => innermost.function.complete(fault, &innermost.frame),
                None => fault,
            }
        })
    }

    fn run_calls<'c>(
        &mut self,
        position: &mut (&'c Code, usize),
        stack: &mut Vec<Activation<'c, 'p>>,
        base: &mut Frame,
    ) -> Result<&'c [Place]>
    where
        'p: 'c,
    {
        loop {
            let frame = stack.last_mut().map_or(&mut *base, |activation| &mut activation.frame);
            match self.dispatch(position.0, &mut position.1, frame)? {
                Exit::End => return Ok(&[]),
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
                    let Some(mut done) = stack.pop() else { return Ok(results) };
                    *position = done.caller;
                    let frame = stack.last_mut().map_or(&mut *base, |activation| &mut activation.frame);
                    transfer(results, &mut done.frame, &done.call.results, frame)?;
                    self.leave(done.symbol, done.frame)?;
                }
            }
        }
    }
}
