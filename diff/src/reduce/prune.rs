//! Takes operations out of live code, and mends what used or fed them.

use referee_ir::{Block, Module, Name, OpId, Operation, ValueId};
use rustc_hash::FxHashSet;

use super::tree::{self, Renames};
use super::values::Observed;

/// What stands in for a result that is still used. If that cannot be had, the other kinds are tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Substitute {
    /// An operand of the same type.
    Operand,
    /// A new parameter of the function.
    Parameter,
    Constant,
}

/// What becomes of values and symbols that lose their last use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Orphans {
    Sweep,
    /// They become results or public, and so stay live.
    Expose,
    /// Nothing changes, for a failure that needs dead code.
    Leave,
}

pub(super) struct Pruning<'a> {
    pub doomed: &'a FxHashSet<OpId>,
    pub substitute: Substitute,
    pub orphans: Orphans,
    pub observed: &'a Observed,
}

/// What a function gains while its body is walked.
#[derive(Default)]
struct Frame {
    /// Whether its signature may change.
    is_open: bool,
    dialect: String,
    parameters: Vec<ValueId>,
    results: Vec<ValueId>,
}

/// Goes backwards through the program, so that every use of a value is met before its definition.
struct Walk<'a> {
    pruning: &'a Pruning<'a>,
    module: &'a mut Module,
    once_used: FxHashSet<ValueId>,
    still_mentioned: FxHashSet<Name>,
    needed: FxHashSet<ValueId>,
    renames: Renames,
}

enum StandIn {
    Value(ValueId),
    Parameter,
    Constant(Box<Operation>),
}

impl Walk<'_> {
    fn stand_in(&mut self, op: &Operation, value: ValueId, frame: &Frame) -> Option<StandIn> {
        let kinds = [self.pruning.substitute, Substitute::Parameter, Substitute::Constant, Substitute::Operand];
        kinds.into_iter().find_map(|kind| match kind {
            Substitute::Operand => {
                let is_alike = |operand: &ValueId| self.module.type_of(*operand) == self.module.type_of(value);
                op.operands.iter().copied().find(is_alike).map(StandIn::Value)
            }
            Substitute::Parameter => frame.is_open.then_some(StandIn::Parameter),
            Substitute::Constant => {
                // Zero is the safest index, and one the safest divisor.
                let otherwise = u8::from(!self.module.type_of(value).is_index());
                let constant = self.pruning.observed.constant(self.module, value, otherwise, &frame.dialect);
                constant.map(|op| StandIn::Constant(Box::new(op)))
            }
        })
    }

    /// The operations to put in place of `op`; `None` if it has to stay.
    fn replace(&mut self, op: &Operation, frame: &mut Frame) -> Option<Vec<Operation>> {
        let wanted: Vec<_> = op.results.iter().copied().filter(|result| self.needed.contains(result)).collect();
        let stand_ins: Vec<_> = wanted.iter().map(|&value| self.stand_in(op, value, frame)).collect::<Option<_>>()?;
        let mut constants = Vec::new();
        for (value, stand_in) in wanted.into_iter().zip(stand_ins) {
            match stand_in {
                StandIn::Value(other) => {
                    self.renames.insert(value, other);
                    self.needed.insert(other);
                }
                StandIn::Parameter => frame.parameters.push(value),
                StandIn::Constant(constant) => constants.push(*constant),
            }
        }
        Some(constants)
    }

    fn block(&mut self, block: &mut Block, frame: &mut Frame, can_return: bool) {
        let mut kept = Vec::new();
        for mut op in std::mem::take(&mut block.operations).into_iter().rev() {
            let is_doomed = self.pruning.doomed.contains(&op.id) && !tree::is_symbol(&op);
            if let Some(constants) = is_doomed.then(|| self.replace(&op, frame)).flatten() {
                kept.extend(constants);
                continue;
            }
            let lost: Vec<_> = op.results.iter().copied().filter(|result| self.once_used.contains(result)).collect();
            if !lost.is_empty() && !op.results.iter().any(|result| self.needed.contains(result)) {
                match self.pruning.orphans {
                    Orphans::Sweep => continue,
                    Orphans::Expose if tree::is_constant(&op) => continue,
                    Orphans::Expose if can_return => frame.results.extend(lost),
                    Orphans::Expose | Orphans::Leave => {}
                }
            }
            self.operation(&mut op, frame);
            kept.push(op);
        }
        block.operations.extend(kept.into_iter().rev());
    }

    fn operation(&mut self, op: &mut Operation, frame: &mut Frame) {
        if tree::is_function(op) {
            return self.function(op);
        }
        for block in op.regions.iter_mut().flat_map(|region| &mut region.blocks).rev() {
            self.block(block, frame, false);
        }
        self.needed.extend(&op.operands);
    }

    fn function(&mut self, function: &mut Operation) {
        let is_open = function.symbol_name().is_some_and(|name| !self.still_mentioned.contains(name));
        let mut frame = Frame { is_open, dialect: function.dialect().into(), ..Frame::default() };
        let is_exposing = is_open && self.pruning.orphans == Orphans::Expose;
        let blocks = &mut function.regions[0].blocks;
        let can_return = is_exposing && blocks.len() == 1 && blocks[0].terminator().is_some_and(tree::is_return);
        if let Some((exit, rest)) = blocks[0].operations.split_last_mut().filter(|_| can_return) {
            let doomed = rest.iter().filter(|op| self.pruning.doomed.contains(&op.id));
            let gone: FxHashSet<_> = doomed.flat_map(|op| &op.results).collect();
            exit.operands.retain(|value| !gone.contains(value));
        }
        blocks.iter_mut().rev().for_each(|block| self.block(block, &mut frame, can_return));
        if is_open {
            let Block { arguments, operations } = &mut blocks[0];
            arguments.retain(|value| self.pruning.orphans == Orphans::Leave || self.needed.contains(value));
            arguments.extend(frame.parameters.iter().rev());
            operations.last_mut().into_iter().for_each(|exit| exit.operands.extend(frame.results.drain(..).rev()));
            tree::retype(self.module, function);
        }
    }
}

impl Pruning<'_> {
    /// `module` is `original`, perhaps after another edit.
    pub fn apply(&self, module: &mut Module, original: &Module) {
        let survivors = module.root.descendants().filter(|op| !self.doomed.contains(&op.id));
        let (once_used, still_mentioned) = (tree::used_values(&original.root), tree::mentioned(survivors));
        tree::with_root(module, |module, root| {
            let (needed, renames) = Default::default();
            let mut walk = Walk { pruning: self, module, once_used, still_mentioned, needed, renames };
            walk.operation(root, &mut Frame::default());
            tree::rename(root, &walk.renames);
        });
        let once_mentioned = tree::mentioned(original.root.descendants());
        while self.drop_symbols(&mut module.root, &once_mentioned) {}
    }

    /// Returns whether any went, which may orphan others.
    fn drop_symbols(&self, root: &mut Operation, once_mentioned: &FxHashSet<Name>) -> bool {
        let (mentioned, mut has_dropped) = (tree::mentioned(root.descendants()), false);
        let mut stays = |op: &mut Operation| {
            let name = op.symbol_name().unwrap_or_default();
            if !tree::is_symbol(op) || mentioned.contains(name) {
                return true;
            }
            let is_orphan = once_mentioned.contains(name) && self.orphans != Orphans::Leave;
            let is_exposed = is_orphan && self.orphans == Orphans::Expose && op.body().is_some();
            if is_exposed {
                op.remove_attribute("sym_visibility");
            }
            let goes = self.doomed.contains(&op.id) || (is_orphan && !is_exposed);
            has_dropped |= goes;
            !goes
        };
        root.walk_mut(&mut |op| {
            let blocks = op.regions.iter_mut().flat_map(|region| &mut region.blocks);
            blocks.for_each(|block| block.operations.retain_mut(&mut stays));
        });
        has_dropped
    }
}
