//! Checks structure and types. What it does not know, it accepts: an unknown operation may be anything.

mod control;
mod dominance;
mod shaped;
mod traits;
mod types;

use rustc_hash::FxHashMap;

use crate::{Block, Module, Name, OpId, Operation, Position, Region, Type, ValueId};
use dominance::Visit;

/// The first operation that breaks a rule.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}`{name}` {message}", .position.as_ref().map_or(String::new(), |position| format!("{position}: ")))]
pub struct VerifyError {
    pub op: OpId,
    pub name: Name,
    pub position: Option<Position>,
    /// Reads on from the operation's name.
    pub message: String,
}

impl VerifyError {
    pub fn new(op: &Operation, message: impl Into<String>) -> VerifyError {
        let position = op.location.position().cloned();
        VerifyError { op: op.id, name: op.name.clone(), position, message: message.into() }
    }
}

/// Checks dominance, isolation, terminators, symbols, and the types of the common operations.
pub fn verify(module: &Module) -> Result<(), VerifyError> {
    let mut verifier = Verifier { module, visible: vec![HIDDEN; module.value_count()], level: 1, tables: Vec::new() };
    verifier.regions(&module.root)
}

/// A rule's complaint about the operation that it was given.
type Check<T = ()> = Result<T, String>;

fn require(holds: bool, complaint: &str) -> Check {
    if holds { Ok(()) } else { Err(complaint.into()) }
}

const HIDDEN: u32 = 0;

struct Verifier<'m> {
    module: &'m Module,
    /// For each value that may be used here, the `level` at which it was defined.
    visible: Vec<u32>,
    /// Counts the enclosing operations that are isolated from above.
    level: u32,
    /// The enclosing operations that may hold symbols, with those symbols.
    tables: Vec<(&'m Operation, FxHashMap<&'m str, &'m Operation>)>,
}

fn defined_in(block: &Block) -> impl Iterator<Item = &ValueId> {
    block.arguments.iter().chain(block.operations.iter().flat_map(|op| &op.results))
}

impl<'m> Verifier<'m> {
    fn ty(&self, value: ValueId) -> &'m Type {
        self.module.type_of(value)
    }

    fn types(&self, values: &[ValueId]) -> Vec<Type> {
        values.iter().map(|&value| self.ty(value).clone()).collect()
    }

    fn mark<'a>(&mut self, values: impl IntoIterator<Item = &'a ValueId>, level: u32) {
        values.into_iter().for_each(|value| self.visible[value.0 as usize] = level);
    }

    fn regions(&mut self, op: &'m Operation) -> Result<(), VerifyError> {
        let (level, tables) = (self.level, self.tables.len());
        self.level += u32::from(traits::is_isolated(op));
        if (traits::is_module(op) || op.is("func.func")) && op.regions.len() != 1 {
            return Err(VerifyError::new(op, "needs one region"));
        }
        if traits::is_module(op) || !traits::is_known(op) {
            let mut symbols = FxHashMap::default();
            for (name, child) in op.children().filter_map(|child| Some((child.symbol_name()?, child))) {
                if symbols.insert(name, child).is_some() && traits::is_module(op) {
                    return Err(VerifyError::new(child, format!("defines @{name} a second time")));
                }
            }
            self.tables.push((op, symbols));
        }
        op.regions.iter().try_for_each(|region| self.region(region, op))?;
        self.level = level;
        self.tables.truncate(tables);
        Ok(())
    }

    fn region(&mut self, region: &'m Region, parent: &'m Operation) -> Result<(), VerifyError> {
        region.blocks.iter().try_for_each(|block| traits::check_ending(block, region, parent))?;
        let is_graph = region.blocks.len() == 1 && (traits::is_module(parent) || !traits::is_known(parent));
        let mut unordered = vec![true; region.blocks.len()];
        for visit in if is_graph { Vec::new() } else { dominance::tree_walk(region) } {
            match visit {
                Visit::Enter(index) => {
                    unordered[index] = false;
                    self.block(&region.blocks[index], region, parent)?;
                }
                Visit::Leave(index) => self.mark(defined_in(&region.blocks[index]), HIDDEN),
            }
        }
        // A graph, or a block that is never reached, may use any value of its region.
        if unordered.contains(&true) {
            self.mark(region.blocks.iter().flat_map(defined_in), self.level);
            for (block, _) in region.blocks.iter().zip(unordered).filter(|(_, unordered)| *unordered) {
                self.block(block, region, parent)?;
            }
            self.mark(region.blocks.iter().flat_map(defined_in), HIDDEN);
        }
        Ok(())
    }

    fn block(&mut self, block: &'m Block, region: &'m Region, parent: &'m Operation) -> Result<(), VerifyError> {
        self.mark(&block.arguments, self.level);
        for op in &block.operations {
            self.operation(op, region, parent).map_err(|message| VerifyError::new(op, message))?;
            if !op.regions.is_empty() {
                self.regions(op)?;
            }
            self.mark(&op.results, self.level);
        }
        Ok(())
    }

    fn operation(&self, op: &Operation, region: &Region, parent: &Operation) -> Check {
        for (index, operand) in op.operands.iter().enumerate() {
            match self.visible[operand.0 as usize] {
                level if level == self.level => {}
                HIDDEN => return Err(format!("uses operand {index} where its definition does not dominate")),
                _ => return Err(format!("takes operand {index} from outside a region that is isolated from above")),
            }
        }
        match op.name.split_once('.') {
            Some(("arith", name)) => self.arith(op, name),
            Some(("math", name)) => self.math(op, name),
            Some(("index", name)) => self.index(op, name),
            Some(("memref" | "tensor" | "vector" | "linalg", _)) => self.shaped(op),
            Some(("affine", _)) => self.shaped(op).and_then(|()| self.control(op, region, parent)),
            Some(("tosa", _)) if op.operands.iter().any(|&operand| self.ty(operand).as_memref().is_some()) => {
                Err("takes a buffer, but TOSA has only tensors".into())
            }
            Some(("llvm" | "spirv", _)) => self.low_level(op).and_then(|()| self.control(op, region, parent)),
            _ => self.control(op, region, parent),
        }
    }

    /// The symbol called `name` in the nearest module.
    fn symbol(&self, name: &str) -> Option<&'m Operation> {
        let nearest = self.tables.iter().rposition(|(op, _)| traits::is_module(op)).unwrap_or(0);
        self.tables[nearest..].iter().rev().find_map(|(_, symbols)| symbols.get(name).copied())
    }
}
