//! Jumps, loops and regions.

use referee_ir::{Block, Operation, Region, ValueId};

use super::Decoder;
use crate::exec::{Body, Counter, Instr, Label, Place, Slot};
use crate::fault::{OrMalformed, well_formed};
use crate::{Fault, Result, Value, table};

/// The range of a counted loop.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub lower: Slot,
    pub upper: Slot,
    pub step: Slot,
    pub width: u32,
    pub unsigned: bool,
}

impl Bounds {
    pub fn of_indices(lower: Slot, upper: Slot, step: Slot) -> Bounds {
        Bounds { lower, upper, step, width: 64, unsigned: false }
    }
}

impl<'p> Decoder<'p> {
    pub fn label(&mut self) -> Label {
        self.labels.push(0);
        Label(self.labels.len() as u32 - 1)
    }

    /// Makes `label` stand for the next instruction.
    pub fn mark(&mut self, label: Label) {
        // A jump to the very next instruction is dropped, unless something jumps in between.
        if self.last_label < self.code.instructions.len()
            && matches!(self.code.instructions.last(), Some(Instr::Jump(target)) if *target == label)
        {
            self.code.instructions.pop();
            self.code.ops.pop();
        }
        self.last_label = self.code.instructions.len();
        self.labels[label.0 as usize] = self.last_label as u32;
    }

    /// Jumps to `target` if the `i1` in `condition` is `when`.
    pub fn branch(&mut self, condition: Slot, when: bool, target: Label) {
        self.push(Instr::Branch { condition: condition.start, when, target });
    }

    pub fn copy(&mut self, from: Slot, to: Slot) -> Result<()> {
        well_formed(from.len == to.len, "values whose types agree")?;
        match from.len {
            _ if from == to => {}
            0 => {}
            1 => self.push(Instr::Copy { from: from.start, to: to.start }),
            _ => self.push(Instr::CopyRun { from, to }),
        }
        Ok(())
    }

    /// Copies all of `sources` into `targets` at once, as block arguments are set.
    pub fn transfer(&mut self, sources: &[Place], targets: &[Place]) -> Result<()> {
        well_formed(sources.len() == targets.len(), "as many values as their destination takes")?;
        let (mut words, mut tensors) = (Vec::<(Slot, Slot)>::new(), Vec::new());
        for (&source, &target) in sources.iter().zip(targets) {
            let Place::Words(mut from) = source else {
                tensors.push((source, target));
                continue;
            };
            if words.iter().any(|(_, written)| written.overlaps(from)) {
                let saved = self.temporary(from.len as usize)?;
                self.copy(std::mem::replace(&mut from, saved), saved)?;
            }
            words.push((from, target.slot()?));
        }
        words.into_iter().try_for_each(|(from, to)| self.copy(from, to))?;
        match tensors[..] {
            [] => return Ok(()),
            [(Place::Tensor(from), Place::Tensor(to))] => {
                return self.emit(move |_, frame| frame.tensor(from).map(|tensor| frame.set_tensor(to, tensor)));
            }
            _ => {}
        }
        self.emit(move |_, frame| {
            let values: smallvec::SmallVec<[Value; 4]> =
                tensors.iter().map(|&(source, _)| frame.get(source)).collect::<Result<_>>()?;
            tensors.iter().zip(values).try_for_each(|(&(_, target), value)| frame.set(target, value))
        })
    }

    /// Copies `values` into `targets`. One that the last instruction has just made is made in its target instead.
    pub fn pass(&mut self, values: &[ValueId], targets: &[Place]) -> Result<()> {
        let mut sources = self.places(values)?;
        let last_op = self.code.ops.last().copied().filter(|_| self.last_label < self.code.instructions.len());
        let is_fresh = |&value: &ValueId| {
            self.uses.count(value) == 1 && self.definition(value).is_some_and(|op| Some(op.id) == last_op)
        };
        if let Some(at) = values.iter().position(is_fresh)
            && let (Place::Words(from), Some(&Place::Words(to))) = (sources[at], targets.get(at))
            && from.len == 1
            && to.len == 1
            && !sources.iter().any(|source| source.slot().is_ok_and(|slot| slot.overlaps(to)))
            && self.code.instructions.last_mut().is_some_and(|last| last.redirect(from.start, to.start))
        {
            sources[at] = Place::Words(to);
        }
        self.transfer(&sources, targets)
    }

    /// Goes to successor `index` of `op`, with these block arguments.
    pub fn jump_to_successor(&mut self, op: &Operation, index: usize, arguments: &[ValueId]) -> Result<()> {
        let (label, targets) = self.successor(op, index)?;
        self.pass(arguments, &targets)?;
        self.push(Instr::Jump(label));
        Ok(())
    }

    /// The label and the argument places of successor `index` of `op`.
    pub fn successor(&self, op: &Operation, index: usize) -> Result<(Label, Vec<Place>)> {
        op.successors.get(index).and_then(|&block| self.blocks.get(block)).cloned().or_malformed("a successor")
    }

    /// Region `index` of `op`.
    pub fn region(&self, op: &'p Operation, index: usize) -> Result<&'p Region> {
        op.regions.get(index).or_malformed("a region")
    }

    /// The only block of region `index` of `op`.
    pub fn block(&self, op: &'p Operation, index: usize) -> Result<&'p Block> {
        if let [block] = &self.region(op, index)?.blocks[..] { Some(block) } else { None }
            .or_malformed("a region of one block")
    }

    /// Decodes a block whose arguments are bound, with `finish` in place of its terminator.
    pub fn inline_block(
        &mut self,
        block: &'p Block,
        finish: impl FnOnce(&mut Self, &'p Operation) -> Result<()>,
    ) -> Result<()> {
        let (terminator, rest) = block.operations.split_last().or_malformed("a terminator")?;
        self.traced(block, rest, terminator);
        self.attempt(terminator, |decoder| finish(decoder, terminator));
        Ok(())
    }

    /// Decodes a region into the present code. It reads its `arguments` in place and yields into `results`.
    pub fn inline(&mut self, region: &'p Region, arguments: &[Place], results: &[Place]) -> Result<()> {
        let Some(entry) = region.blocks.first() else {
            return well_formed(results.is_empty(), "a region that yields the results");
        };
        self.bind_all(&entry.arguments, arguments)?;
        let mut blocks = vec![(self.label(), arguments.to_vec())];
        for block in &region.blocks[1..] {
            blocks.push((self.label(), self.define_all(&block.arguments)?));
        }
        let (outer, end) = (std::mem::replace(&mut self.blocks, blocks), self.label());
        let outcome = region.reverse_postorder().into_iter().try_for_each(|index| {
            self.mark(self.blocks[index].0);
            self.inline_block(&region.blocks[index], |decoder, terminator| {
                if table::find(&terminator.name).is_some_and(|def| def.yields) {
                    decoder.pass(&terminator.operands, results)?;
                    decoder.push(Instr::Jump(end));
                    return Ok(());
                }
                decoder.operation(terminator);
                if decoder.is_unknown_return(terminator) {
                    decoder.push(Instr::Return(Default::default()));
                }
                if !matches!(decoder.code.instructions.last(), Some(Instr::Jump(_) | Instr::Return(_) | Instr::Fail(_)))
                {
                    return Err(Fault::unsupported(format_args!("a block that ends in `{}`", terminator.name)));
                }
                Ok(())
            })
        });
        self.blocks = outer;
        match self.code.instructions.last() {
            // With one block, nothing else jumps to the end, so no label stands in the way of later rewrites.
            Some(Instr::Jump(target)) if *target == end && region.blocks.len() == 1 => {
                self.code.instructions.pop();
                self.code.ops.pop();
            }
            _ => self.mark(end),
        }
        outcome
    }

    /// With no successor, an unknown terminator can only leave its function. That says all if there are no results.
    fn is_unknown_return(&self, terminator: &Operation) -> bool {
        let has_no_results =
            || self.program.symbols.get(self.symbol).op.signature().is_some_and(|it| it.results.is_empty());
        self.enclosing.is_empty()
            && table::find(&terminator.name).is_none()
            && terminator.successors.is_empty()
            && has_no_results()
    }

    /// Decodes code of its own, for a closure to run with [`crate::Machine::run_body`].
    /// `decode` returns the places of the arguments and of the results.
    pub fn separately(&mut self, decode: impl FnOnce(&mut Self) -> Result<(Vec<Place>, Vec<Place>)>) -> Result<Body> {
        let outer = (std::mem::take(&mut self.code), std::mem::take(&mut self.last_label));
        let places = decode(self);
        self.push(Instr::End);
        let code = self.finish_code();
        (self.code, self.last_label) = outer;
        places.map(|(arguments, results)| Body { code, arguments, results })
    }

    /// A region as a [`Body`] whose results are what its last block yields.
    pub fn body(&mut self, region: &'p Region) -> Result<Body> {
        let entry = region.blocks.first().or_malformed("a region with a block")?;
        let yielded = region.blocks.last().and_then(Block::terminator).or_malformed("a terminator")?;
        self.separately(|decoder| {
            let arguments = decoder.define_all(&entry.arguments)?;
            let results = decoder.fresh_like(&yielded.operands)?;
            decoder.inline(region, &arguments, &results).map(|()| (arguments, results))
        })
    }

    /// Repeats what `body` emits for each value of the loop variable, whose slot it is given.
    pub fn counted_loop(&mut self, bounds: Bounds, body: impl FnOnce(&mut Self, Slot) -> Result<()>) -> Result<()> {
        let Bounds { lower, upper, step, width, unsigned } = bounds;
        let (variable, trips, start, end) = (self.temporary(1)?, self.temporary(1)?, self.label(), self.label());
        self.push(Instr::EnterLoop(Box::new(Counter { lower, upper, step, variable, trips, width, unsigned }), end));
        self.mark(start);
        body(self, variable)?;
        self.push(Instr::NextTrip {
            variable: variable.start,
            step: step.start,
            trips: trips.start,
            width,
            body: start,
        });
        self.mark(end);
        Ok(())
    }

    /// What `inside` emits for the regions of `op`, after which the stack allocations made there end.
    pub fn allocation_scope(&mut self, op: &Operation, inside: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        fn allocates(op: &Operation) -> bool {
            let has_own_scope = |op: &Operation| matches!(&*op.name, "scf.for" | "affine.for" | "memref.alloca_scope");
            op.children().any(|child| child.is("memref.alloca") || (!has_own_scope(child) && allocates(child)))
        }
        if !allocates(op) {
            return inside(self);
        }
        let height = self.temporary(1)?;
        self.emit(move |_, frame| {
            frame.set_word(height, crate::Word::index(frame.stack.len() as i64));
            Ok(())
        })?;
        inside(self)?;
        self.emit(move |machine, frame| machine.free_stack(frame, frame.word(height).bits as usize))
    }
}
