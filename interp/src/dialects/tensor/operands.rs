//! Operands and results that are tensors, or that may be either tensors or buffers.

use std::sync::Arc;

use referee_ir::{Block, Dimension, Operation, ValueId};

use crate::decode::Decoder;
use crate::exec::{Body, Frame, Place, Slot, TensorSlot};
use crate::fault::{OrMalformed, check_each, check_equal, check_same_shape, check_size};
use crate::{Fault, Layout, Limit, Machine, Result, Shape, Tensor, View};

/// Beside an empty dimension any size would fit in memory, but arithmetic on it would overflow.
const LARGEST_SIZE: usize = 1 << 40;
/// A result is checked against its type after all that its operation checks.
const LAST_CHECK: usize = usize::MAX;

/// A tensor result, whose sizes must be those of its type.
pub struct TensorResult {
    slot: TensorSlot,
    shape: Option<Vec<Dimension>>,
    /// The words of one element.
    pub element_words: usize,
}

/// A tensor or a buffer that is read whole.
pub enum Source {
    Tensor(TensorSlot),
    Buffer(Slot, Layout),
}

/// Where an operation puts a whole array: in its result, shaped like an operand, or in a buffer.
pub enum Destination {
    Tensor(TensorSlot, TensorResult),
    Buffer(Slot, Layout),
}

impl TensorResult {
    pub fn new(d: &mut Decoder, value: ValueId) -> Result<TensorResult> {
        let ty = d.ty(value).as_tensor().or_malformed("a tensor result")?;
        if ty.encoding.as_ref().and_then(|it| it.as_dialect()).is_some_and(|it| it.name.starts_with("sparse")) {
            return Err(Fault::unsupported("a sparse tensor"));
        }
        let element_words = d.layout(&ty.element)?.words;
        Ok(TensorResult { slot: d.define(value)?.tensor()?, shape: ty.shape.clone(), element_words })
    }

    /// The first result of `op`.
    pub fn of(d: &mut Decoder, op: &Operation) -> Result<TensorResult> {
        TensorResult::new(d, d.result_value(op, 0)?)
    }

    #[inline]
    pub fn set(&self, frame: &mut Frame, tensor: impl Into<Arc<Tensor>>) -> Result<()> {
        let tensor = tensor.into();
        if let Some(shape) = &self.shape {
            check_equal("the rank", shape.len() as i64, tensor.shape.len() as i64)?;
            check_each(shape.iter().zip(&tensor.shape), |_, (wanted, &size)| {
                check_equal("a size", wanted.unwrap_or(size as i64), size as i64)?;
                Ok(())
            })
            .map_err(|fault| fault.numbered(LAST_CHECK))?;
        }
        frame.set_tensor(self.slot, tensor);
        Ok(())
    }
}

impl Source {
    pub fn new(d: &Decoder, value: ValueId) -> Result<Source> {
        Ok(match d.place(value)? {
            Place::Tensor(slot) => Source::Tensor(slot),
            Place::Words(slot) => Source::Buffer(slot, d.layout(&d.memref_type(value)?.element)?),
        })
    }

    pub fn read(&self, machine: &mut Machine, frame: &mut Frame) -> Result<Arc<Tensor>> {
        match self {
            Source::Tensor(slot) => frame.tensor(*slot),
            Source::Buffer(slot, element) => {
                let view = View::read(&frame[*slot], &mut machine.memory)?;
                machine.reserve(&view.shape(), element.words)?;
                view.load_all(&mut machine.memory, element).map(Arc::new)
            }
        }
    }
}

impl Destination {
    /// For the operand `value` of `op`.
    pub fn new(d: &mut Decoder, op: &Operation, value: ValueId) -> Result<Destination> {
        Ok(match Source::new(d, value)? {
            Source::Tensor(slot) => Destination::Tensor(slot, TensorResult::of(d, op)?),
            Source::Buffer(slot, element) => Destination::Buffer(slot, element),
        })
    }

    /// Puts here what `make` gives for the destination's shape.
    pub fn write(
        &self,
        machine: &mut Machine,
        frame: &mut Frame,
        make: impl FnOnce(&mut Machine, &Frame, &Shape) -> Result<Arc<Tensor>>,
    ) -> Result<()> {
        match self {
            Destination::Tensor(operand, result) => {
                let shape = frame.tensor(*operand)?.shape.clone();
                let made = make(machine, frame, &shape)?;
                check_same_shape(&shape, &made.shape)?;
                result.set(frame, made)
            }
            Destination::Buffer(slot, element) => {
                let view = View::read(&frame[*slot], &mut machine.memory)?;
                let made = make(machine, frame, &view.shape())?;
                check_same_shape(&view.shape(), &made.shape)?;
                machine.spend(made.words.len() as u64)?;
                view.store_tensor(&mut machine.memory, element, &made.words)
            }
        }
    }
}

/// `sizes` as a shape; a negative one is undefined behaviour.
pub fn checked_shape(sizes: &[i64]) -> Result<Shape> {
    let checked = |&size: &i64| match check_size("a size", size)? {
        size @ ..=LARGEST_SIZE => Ok(size),
        _ => Err(Limit::Memory(LARGEST_SIZE as u64).into()),
    };
    sizes.iter().map(checked).collect()
}

impl<'p> Decoder<'p> {
    pub fn tensor_operand(&self, op: &Operation, index: usize) -> Result<TensorSlot> {
        self.place(self.operand_value(op, index)?)?.tensor()
    }

    /// The block that gives the elements of an array, as a [`Body`] whose results stay where they were computed.
    /// Its arguments must be bound.
    pub fn payload(&mut self, block: &'p Block) -> Result<Body> {
        let (terminator, rest) = block.operations.split_last().or_malformed("a terminator")?;
        let has_events = |op: &Operation| op.name.contains("call") || op.name.contains("print");
        if rest.iter().flat_map(Operation::descendants).any(has_events) {
            // Elements are computed in no fixed order.
            self.emit(|machine, _| {
                machine.memory.races.fork();
                machine.memory.races.join();
                Ok(())
            })?;
        }
        self.separately(|d| {
            match d.is_body_written(terminator) {
                true => d.traced(block, rest, terminator),
                false => rest.iter().for_each(|op| d.operation(op)),
            }
            Ok((Vec::new(), d.places(&terminator.operands)?))
        })
    }
}
