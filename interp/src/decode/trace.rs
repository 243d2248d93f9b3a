//! Adds the instructions that report steps. Without [`crate::Options::trace`] there are none.

use std::sync::Arc;

use referee_ir::{Block, Operation, ValueId};

use super::Decoder;
use crate::Value;
use crate::exec::{Frame, Instr, Place};
use crate::trace::{Moment, Site, Step, ThreadName};

/// The values at `places`, with no tensor taken away.
fn peek(frame: &Frame, places: &[Option<Place>]) -> Vec<Option<Value>> {
    let value = |place: &Option<Place>| match (*place)? {
        Place::Words(slot) => Some(Value::Words(frame[slot].into())),
        Place::Tensor(slot) => frame.tensors[slot.index as usize].clone().map(Value::Tensor),
    };
    places.iter().map(value).collect()
}

impl<'p> Decoder<'p> {
    fn report(&mut self, moment: Moment, op: &Operation, operands: &[ValueId], results: &[ValueId]) {
        if !self.program.options.trace {
            return;
        }
        let site = Arc::new(Site {
            moment,
            op: op.id,
            name: op.name.clone(),
            position: op.location.position().cloned(),
            function: self.program.symbols.get(self.symbol).name.into(),
            depth: self.enclosing.len(),
            operands: operands.into(),
            results: results.into(),
        });
        let [operands, results] =
            [operands, results].map(|values| values.iter().map(|&value| self.place(value).ok()).collect::<Vec<_>>());
        self.push(Instr::Closure(Box::new(move |machine, frame| {
            let thread = machine.thread().ok().map(|thread| ThreadName { block: thread.block_id, index: thread.index });
            let (operands, results, calls) = (peek(frame, &operands), peek(frame, &results), machine.call_depth());
            let (program, memory) = (machine.program, &machine.memory);
            machine.host.step(&Step { site: &site, operands, results, calls, thread, program, memory })
        })));
    }

    /// Reports the start of `block`, whose arguments are bound.
    pub fn report_block(&mut self, block: &Block) {
        let owner = self.enclosing.last().copied().unwrap_or(self.program.symbols.get(self.symbol).op);
        if !block.arguments.is_empty() {
            self.report(Moment::Block, owner, &[], &block.arguments);
        }
    }

    /// Reports an operation that its parent carries out.
    pub fn report_read(&mut self, moment: Moment, op: &Operation) {
        self.report(moment, op, &op.operands, &[]);
    }

    /// Decodes `op`, and reports it.
    pub fn step(&mut self, op: &'p Operation) {
        let runs_code = !op.regions.is_empty() || op.name.contains("call") || op.name.contains("Call");
        if runs_code || op.results.is_empty() {
            self.report_read(if runs_code { Moment::Enter } else { Moment::Effect }, op);
        }
        self.enclosing.push(op);
        self.operation(op);
        self.enclosing.pop();
        match runs_code {
            _ if op.results.is_empty() => {}
            true => self.report(Moment::Resumed, op, &[], &op.results),
            false => self.report(Moment::Computed, op, &op.operands, &op.results),
        }
    }

    /// Decodes `operations`, which start `block`, and reports the `terminator` that follows them.
    pub fn traced(&mut self, block: &Block, operations: &'p [Operation], terminator: &Operation) {
        self.report_block(block);
        operations.iter().for_each(|op| self.step(op));
        self.report_read(Moment::Leave, terminator);
    }

    /// Whether the present operation's body is in its text. That of a named `linalg` operation is not.
    pub fn is_body_written(&self, terminator: &Operation) -> bool {
        self.enclosing.last().is_some_and(|owner| match owner.dialect() {
            "linalg" => {
                matches!(&*owner.name, "linalg.generic" | "linalg.map" | "linalg.reduce")
                    && owner.location.position() != terminator.location.position()
            }
            _ => true,
        })
    }
}
