//! The one engine behind `linalg.generic` and all named operations: a body that runs at each point of a nest of loops.

use referee_ir::affine::{AffineExpr, AffineMap};
use referee_ir::{Block, Operation, ValueId};
use smallvec::SmallVec;

use super::contraction::Contraction;
use super::operand::{Cursor, Operand};
use super::rows::Rows;
use crate::decode::Decoder;
use crate::dialects::tensor::operands::TensorResult;
use crate::exec::{Body, Frame, Place, Slot};
use crate::fault::{OrMalformed, check_each, well_formed};
use crate::{Machine, Result, Shape, Undefined, Word, for_each_index};

pub struct Structured {
    /// Those that are tensors or buffers.
    pub operands: Vec<Operand>,
    /// For each loop, the operand and its dimension that give the loop's size.
    loops: Vec<(usize, usize)>,
    /// The loops whose variable the body reads, and where.
    pub variables: Vec<(usize, Slot)>,
    body: Body,
    rows: Option<Rows>,
    contraction: Option<Contraction>,
}

/// Gives each `linalg.index` among `ops` its place. Those in a nested structured operation are that one's.
fn bind_variables(
    d: &mut Decoder,
    ops: &mut dyn Iterator<Item = &Operation>,
    variables: &mut Vec<(usize, Slot)>,
) -> Result<()> {
    for op in ops {
        if op.is("linalg.index") {
            variables.push((op.integer("dim").or_malformed("a dimension")? as usize, d.result(op, 0)?));
        } else if op.dialect() != "linalg" {
            bind_variables(d, &mut op.children(), variables)?;
        }
    }
    Ok(())
}

/// Whether several points fold into one element of an output.
fn reduces(op: &Operation, outputs: &[AffineMap]) -> bool {
    match op.attribute("iterator_types").and_then(|kinds| kinds.as_array()) {
        Some(kinds) => kinds.iter().flat_map(|kind| kind.keywords()).any(|kind| kind == "reduction"),
        None => outputs.iter().any(|map| map.results.len() < map.dimensions),
    }
}

fn is_used(block: &Block, value: ValueId) -> bool {
    block.operations.iter().flat_map(Operation::descendants).any(|op| op.operands.contains(&value))
}

/// Decodes `op`, whose operands are indexed by `maps`. The last are its outputs, one for each yielded value.
pub fn decode<'p>(d: &mut Decoder<'p>, op: &'p Operation, maps: Vec<AffineMap>) -> Result<()> {
    let block = d.block(op, 0)?;
    let yielded = block.terminator().or_malformed("a terminator")?.operands.len();
    let inputs = op.operands.len().checked_sub(yielded).or_malformed("an output for each yielded value")?;
    let dimensions = maps.first().map_or(0, |map| map.dimensions);
    well_formed(
        maps.len() == op.operands.len() && maps.iter().all(|map| map.dimensions == dimensions),
        "an indexing map for each operand",
    )?;
    // Up to MLIR 21, the body of `linalg.map` does not take the output.
    well_formed([inputs, op.operands.len()].contains(&block.arguments.len()), "a block argument for each operand")?;
    if reduces(op, &maps[inputs..]) {
        d.grant_reordering(block, &block.arguments[inputs..]);
    }

    let (mut operands, mut variables) = (Vec::new(), Vec::new());
    for (position, (&value, map)) in op.operands.iter().zip(maps).enumerate() {
        let argument = block.arguments.get(position).copied().filter(|&argument| is_used(block, argument));
        if position < inputs && d.ty(value).as_tensor().is_none() && d.ty(value).as_memref().is_none() {
            argument.map_or(Ok(()), |argument| d.bind(argument, d.place(value)?))?;
            continue;
        }
        let mut operand = Operand::new(d, value, map)?;
        operand.argument = argument.map(|argument| d.define(argument)?.slot()).transpose()?;
        operands.push(operand);
    }
    bind_variables(d, &mut op.children(), &mut variables)?;
    well_formed(variables.iter().all(|&(axis, _)| axis < dimensions), "the index of a loop")?;

    let (body, applications) = d.recording(|d| d.payload(block));
    let (body, first_output, mut results) = (body?, operands.len() - yielded, op.results.iter());
    for ((operand, &value), place) in operands[first_output..].iter_mut().zip(&op.operands[inputs..]).zip(&body.results)
    {
        operand.yielded = Some(place.slot()?);
        if let Place::Tensor(_) = d.place(value)? {
            operand.result = Some(TensorResult::new(d, *results.next().or_malformed("a result for each tensor")?)?);
        }
    }
    let fits = |it: &Operand| {
        it.element.words > 0 && it.argument.iter().chain(&it.yielded).all(|slot| slot.len as usize == it.element.words)
    };
    well_formed(operands.iter().all(fits) && results.len() == 0, "a body on the operands' element types")?;

    let size_of_loop = |axis: usize| {
        let along = |operand: &Operand| operand.map.results.iter().position(|it| *it == AffineExpr::Dimension(axis));
        operands.iter().enumerate().find_map(|(position, operand)| Some((position, along(operand)?)))
    };
    let loops = (0..dimensions).map(size_of_loop).collect::<Option<_>>().or_malformed("a size for each loop")?;
    let rows = Rows::new(&operands, &variables, &body, applications);
    let contraction = rows.as_ref().and_then(|rows| Contraction::of(rows, &operands));
    let structured = Structured { operands, loops, variables, body, rows, contraction };
    d.emit(move |machine, frame| structured.run(machine, frame))
}

/// Loops give a result even where an output overlaps another operand out of step, but passes reorder the points
/// and copy the operands. So such a result is left open: an exploring run stops, and no pass is blamed.
fn check_apart(cursors: &[Cursor]) -> Result<()> {
    for (position, one) in cursors.iter().enumerate() {
        for other in cursors[..position].iter().filter(|other| one.interferes_with(other)) {
            if one.overlaps(other)? {
                return Err(Undefined::Rule("an output overlaps another operand").into());
            }
        }
    }
    Ok(())
}

impl Structured {
    fn run(&self, machine: &mut Machine, frame: &mut Frame) -> Result<()> {
        let mut cursors: SmallVec<[Cursor; 4]> =
            self.operands.iter().map(|operand| operand.open(machine, frame)).collect::<Result<_>>()?;
        let sizes: Shape = self.loops.iter().map(|&(operand, axis)| cursors[operand].size(axis)).collect();
        check_each(&cursors, |_, cursor| cursor.check_fits(&sizes))?;
        if machine.latitude.is_exploring() {
            check_apart(&cursors)?;
        }
        let points = sizes.iter().fold(1u64, |count, &size| count.saturating_mul(size as u64));
        let steps = points.saturating_mul((self.body.code.instructions.len() as u64 - 1).max(1));
        match self.rows.as_ref().and_then(|rows| Some((rows, rows.axis(&cursors, &sizes)?))) {
            Some((rows, axis)) => {
                let at_once = |machine: &mut Machine| match &self.contraction {
                    Some(it) => it.run(rows, machine, frame, &mut cursors, &sizes).map(|has_run| has_run.then_some(())),
                    None => Ok(None),
                };
                if machine.spend_on_sums(steps, at_once)?.is_none() {
                    rows.run(self, machine, frame, &mut cursors, &sizes, axis)?;
                }
            }
            None => {
                machine.foresee(steps)?;
                for_each_index(&sizes, |point| self.run_point(machine, frame, &mut cursors, point))?;
            }
        }
        cursors.into_iter().try_for_each(|cursor| cursor.close(frame))
    }

    pub fn run_point(
        &self,
        machine: &mut Machine,
        frame: &mut Frame,
        cursors: &mut [Cursor],
        point: &[i64],
    ) -> Result<()> {
        for cursor in cursors.iter() {
            if let Some(argument) = cursor.operand.argument {
                cursor.read(&mut machine.memory, cursor.run_from(point, None, 1)?, &mut frame[argument])?;
            }
        }
        self.variables.iter().for_each(|&(axis, slot)| frame.set_word(slot, Word::index(point[axis])));
        machine.run_body(&self.body, frame)?;
        for cursor in cursors {
            if let Some(yielded) = cursor.operand.yielded {
                cursor.write(&mut machine.memory, cursor.run_from(point, None, 1)?, &frame[yielded])?;
            }
        }
        Ok(())
    }
}

impl Machine<'_> {
    /// Stops now if work that is certain to take `steps` cannot finish.
    fn foresee(&mut self, steps: u64) -> Result<()> {
        if self.limits.foresee && steps > self.limits.steps - self.steps_taken() { self.spend(steps) } else { Ok(()) }
    }
}
