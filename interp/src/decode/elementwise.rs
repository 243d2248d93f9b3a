//! Applies a scalar kernel to scalars, vectors and tensors alike.

use std::borrow::Cow;

use referee_ir::float::Format;
use referee_ir::{Block, Operation, ValueId};

use super::Decoder;
use crate::exec::{Instr, Place, Scalar, Slot};
use crate::fault::{OrMalformed, check_same_shape, well_formed};
use crate::scalar::{FloatFn, FloatOp, FloatPredicate, Freedom, IntFlags, IntFn, IntOp, Kernel};
use crate::{Fault, Packed, Result, ScalarType, Value, Word};

/// A kernel that was emitted for `op`.
pub(crate) struct Application {
    pub op: referee_ir::OpId,
    pub kernel: Kernel,
    pub operands: [Slot; 3],
    pub out: Slot,
}

impl<'p> Decoder<'p> {
    /// The width at which arithmetic on this type, or on its lanes, is done.
    pub fn int_width(&self, value: ValueId) -> Result<u32> {
        match self.scalar_type(self.ty(value))? {
            ScalarType::Index => Ok(self.program.options.index_width),
            ScalarType::Int(width) => Ok(width),
            ScalarType::Pointer => Ok(64),
            _ => Err(Fault::unsupported(format_args!("integer arithmetic on {}", self.ty(value)))),
        }
    }

    pub fn float_format(&self, value: ValueId) -> Result<Format> {
        let ScalarType::Float(format) = self.scalar_type(self.ty(value))? else {
            return Err(Fault::unsupported(format_args!("float arithmetic on {}", self.ty(value))));
        };
        Ok(format)
    }

    /// What the fastmath flags of `op` and its surroundings allow.
    pub fn freedom(&self, op: &Operation) -> Freedom {
        Freedom::flagged(op) | self.program.options.freedom | self.granted.get(&op.id).copied().unwrap_or_default()
    }

    /// Marks the operations of `block` that fold `accumulators` into a result as steps of an unordered reduction.
    /// A product that is added to one may be fused with the addition.
    pub fn grant_reordering(&mut self, block: &Block, accumulators: &[ValueId]) {
        let mut carried = accumulators.to_vec();
        for op in &block.operations {
            if op.operands.iter().any(|operand| carried.contains(operand)) {
                carried.extend(&op.results);
                *self.granted.entry(op.id).or_default() |= Freedom::REORDER;
                let terms: Vec<_> = op.operands.iter().filter_map(|&operand| self.definition(operand)).collect();
                for product in terms.into_iter().filter(|term| term.is("arith.mulf")) {
                    *self.granted.entry(product.id).or_default() |= Freedom::CONTRACT;
                }
            }
        }
    }

    pub fn float_kernel(&self, op: FloatOp, format: Format, freedom: Freedom) -> Result<Kernel> {
        if matches!(op, FloatOp::Math(_)) && format.width() > 64 {
            return Err(Fault::unsupported(format_args!("a transcendental function in {}", format.name())));
        }
        Ok(match self.program.options.contrary {
            Some(taken) => Kernel::contrary(FloatFn { op, format, freedom: freedom & taken }),
            None => Kernel::float(FloatFn { op, format, freedom }, self.program.options.explore),
        })
    }

    pub fn float_comparison(&self, predicate: FloatPredicate, format: Format, freedom: Freedom) -> Kernel {
        Kernel::compare_floats(predicate, format, freedom, self.program.options.explore)
    }

    /// The usual decoder of an integer operation: on its first operands, into its first result.
    pub fn int_op(&mut self, op: &Operation, int_op: IntOp, flags: IntFlags) -> Result<()> {
        self.int_result(op, 0, int_op, flags)
    }

    /// As [`Self::int_op`], into result `index`.
    pub fn int_result(&mut self, op: &Operation, index: usize, int_op: IntOp, flags: IntFlags) -> Result<()> {
        let (operands, result) =
            (op.operands.get(..int_op.arity()).or_malformed("more operands")?, self.result_value(op, index)?);
        let function = IntFn { op: int_op, width: self.int_width(operands[0])?, flags };
        well_formed(
            operands.iter().all(|&operand| self.ty(operand).element() == self.ty(operands[0]).element()),
            "operands of one type",
        )?;
        well_formed(self.int_width(result)? == function.result_width(), "a result of the matching width")?;
        self.elementwise(operands, result, Kernel::int(function))
    }

    /// The usual decoder of a float operation: on its first operands, into its first result.
    pub fn float_op(&mut self, op: &Operation, float_op: FloatOp) -> Result<()> {
        self.float_result(op, 0, float_op)
    }

    /// As [`Self::float_op`], into result `index`.
    pub fn float_result(&mut self, op: &Operation, index: usize, float_op: FloatOp) -> Result<()> {
        let (operands, result) =
            (op.operands.get(..float_op.arity()).or_malformed("more operands")?, self.result_value(op, index)?);
        let format = self.float_format(result)?;
        well_formed(
            operands.iter().all(|&operand| self.float_format(operand).is_ok_and(|own| own == format)),
            "operands of the result's type",
        )?;
        self.elementwise(operands, result, self.float_kernel(float_op, format, self.freedom(op))?)
    }

    /// Applies `kernel` to all operands of `op`, into its first result.
    pub fn map_op(&mut self, op: &Operation, kernel: Kernel) -> Result<()> {
        self.elementwise(&op.operands, self.result_value(op, 0)?, kernel)
    }

    /// Applies `kernel` lane by lane. A scalar operand beside shaped ones serves every lane.
    pub fn elementwise(&mut self, operands: &[ValueId], result: ValueId, kernel: Kernel) -> Result<()> {
        well_formed((1..=3).contains(&operands.len()), "one to three operands")?;
        let lane_words = |decoder: &Self, value| match decoder.scalar_type(decoder.ty(value)) {
            Ok(scalar) => Ok(scalar.words()),
            Err(_) => decoder.layout(decoder.ty(value).element()).map(|layout| layout.words.max(1)),
        };
        let (sources, result_words) = (self.places(operands)?, lane_words(self, result)?);
        let given = |at| operands.get(at).and_then(|&value| lane_words(self, value).ok()).unwrap_or(0);
        kernel.check_sizes(std::array::from_fn(given), result_words)?;
        let kernel = self.with_narrow_indices(operands, result, kernel);
        let out = match self.define(result)? {
            Place::Words(out) => out,
            Place::Tensor(out) => {
                return self.emit(move |machine, frame| {
                    let values: smallvec::SmallVec<[Value; 3]> =
                        sources.iter().map(|&place| frame.get(place)).collect::<Result<_>>()?;
                    let mut shapes = values
                        .iter()
                        .filter_map(|value| if let Value::Tensor(tensor) = value { Some(&tensor.shape) } else { None });
                    let shape = shapes.next().or_malformed("a tensor operand")?.clone();
                    shapes.try_for_each(|other| check_same_shape(&shape, other))?;
                    let count = shape.iter().fold(1, |count: usize, &size| count.saturating_mul(size));
                    let lanes = values.iter().map(|value| match value {
                        Value::Tensor(tensor) => Cow::Borrowed(&tensor.words),
                        Value::Words(scalar) => Cow::Owned(Packed::from(&scalar[..]).repeat(count)),
                    });
                    let lanes: smallvec::SmallVec<[_; 3]> = lanes.collect();
                    let operands: smallvec::SmallVec<[_; 3]> = lanes.iter().map(|it| &**it).collect();
                    frame.set_tensor(out, machine.map(&kernel, &operands, shape, result_words)?);
                    Ok(())
                });
            }
        };
        let lanes = out.len as usize / result_words;
        let mut slots = Vec::new();
        for (&value, source) in operands.iter().zip(sources) {
            let (slot, words) = (source.slot()?, lane_words(self, value)?);
            slots.push(if slot.len as usize == words && lanes > 1 { self.splat(slot, lanes)? } else { slot });
            well_formed(slots[slots.len() - 1].len as usize == lanes * words, "operands of the result's shape")?;
        }
        self.apply(kernel, &slots, out)
    }

    /// A new slot with `lanes` copies of `slot`.
    pub fn splat(&mut self, slot: Slot, lanes: usize) -> Result<Slot> {
        let out = self.temporary(slot.len as usize * lanes)?;
        self.emit(move |_, frame| {
            let (inputs, out) = frame.split(out);
            out.chunks_mut(slot.len as usize).for_each(|lane| lane.copy_from_slice(&inputs[slot]));
            Ok(())
        })?;
        Ok(out)
    }

    /// Runs `kernel` on slots that hold the same number of lanes. `out` must not overlap them.
    pub fn apply(&mut self, kernel: Kernel, operands: &[Slot], out: Slot) -> Result<()> {
        let slots: [Slot; 3] = std::array::from_fn(|at| operands.get(at).copied().unwrap_or(Slot::EMPTY));
        kernel.check_sizes(slots.map(|slot| slot.len as usize), out.len as usize)?;
        if let Some(recorded) = &mut self.recorded {
            recorded.push(Application { op: self.current, kernel: kernel.clone(), operands: slots, out });
        }
        if let (Some(basic), 1) = (kernel.basic, out.len) {
            let b = if slots[1].len == 0 { self.constant(&[Word::ZERO])? } else { slots[1] };
            self.push(Instr::Basic(self.scalar_operands(slots[0], b, out), basic));
            return Ok(());
        }
        if !operands.is_empty() && operands.iter().chain([&out]).all(|slot| slot.len == 1) {
            let operands = std::array::from_fn(|at| operands.get(at).unwrap_or(&operands[0]).start);
            self.push(Instr::Scalar(Box::new(Scalar { kernel, operands, out: out.start })));
            return Ok(());
        }
        let op = self.current;
        self.emit(move |machine, frame| {
            let (inputs, out) = frame.split(out);
            kernel.apply(&mut machine.latitude, slots.map(|slot| &inputs[slot]), out)?;
            out.iter_mut().filter(|word| !word.is_defined()).for_each(|word| *word = word.made_by(op));
            Ok(())
        })
    }

    /// Runs `decode`, and lists the kernels that it applies.
    pub fn recording<T>(&mut self, decode: impl FnOnce(&mut Self) -> T) -> (T, Vec<Application>) {
        let outer = self.recorded.replace(Vec::new());
        (decode(self), std::mem::replace(&mut self.recorded, outer).unwrap_or_default())
    }

    /// A narrow `index` is held sign-extended, so that only arithmetic needs to know its width.
    fn with_narrow_indices(&self, operands: &[ValueId], result: ValueId, kernel: Kernel) -> Kernel {
        let (width, is_index) =
            (self.program.options.index_width, |value: &ValueId| self.ty(*value).element().is_index());
        if width == 64 || !operands.iter().chain([&result]).any(is_index) {
            return kernel;
        }
        let (narrowed, extends): ([bool; 3], _) =
            (std::array::from_fn(|at| operands.get(at).is_some_and(is_index)), is_index(&result));
        Kernel::new(move |latitude, operands, out| {
            let narrow = |at: usize| {
                operands[at].iter().map(|word| if narrowed[at] { word.truncated(width) } else { *word }).collect()
            };
            let inputs: [Vec<Word>; 3] = std::array::from_fn(narrow);
            kernel.apply(latitude, inputs.each_ref().map(Vec::as_slice), out)?;
            out.iter_mut().filter(|_| extends).for_each(|word| *word = word.extended(width));
            Ok(())
        })
    }
}
