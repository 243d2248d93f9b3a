//! Builds an operation out of scalar kernels, and says what a result is where SPIR-V leaves it undefined.

use referee_ir::Operation;
use referee_ir::float::Format;

use crate::decode::Decoder;
use crate::exec::Slot;
use crate::fault::{OrMalformed, well_formed};
use crate::scalar::{FloatOp, Freedom, IntFn, IntOp, Kernel, Latitude};
use crate::{Fault, Result, ScalarType, Word};

/// An undefined result. Releases of the specification read it as arbitrary bits or as poison, so code that is
/// judged gives the first, and a source, whose choices are explored, promises no more than the second.
pub fn undefined_result(latitude: &Latitude) -> Word {
    if latitude.is_exploring() { Word::POISON } else { Word::UNDEFINED }
}

/// `kernel`, with an [`undefined_result`] for the poison that it makes.
pub fn without_poison(kernel: Kernel) -> Kernel {
    Kernel::new(move |latitude, operands, out| {
        kernel.apply(latitude, operands, out)?;
        for (lane, word) in out.iter_mut().enumerate().filter(|(_, word)| word.is_poison()) {
            if !operands.iter().filter_map(|operand| operand.get(lane)).any(|operand| operand.is_poison()) {
                *word = undefined_result(latitude);
            }
        }
        Ok(())
    })
}

/// A kernel from a function of defined bits, where `None` is an [`undefined_result`].
pub fn partial<const N: usize>(
    lane: impl Fn(&mut Latitude, [u64; N]) -> Option<u64> + Send + Sync + 'static,
) -> Kernel {
    Kernel::words(move |latitude, operands: [Word; N]| {
        Ok(Word::taint(operands).unwrap_or_else(|| {
            lane(latitude, operands.map(|word| word.bits)).map_or_else(|| undefined_result(latitude), Word::new)
        }))
    })
}

fn one_word(scalar: ScalarType) -> Result<ScalarType> {
    (scalar.words() == 1).then_some(scalar).ok_or_else(|| Fault::unsupported("a SPIR-V number of more than 64 bits"))
}

pub fn operand_scalar(d: &Decoder, op: &Operation, index: usize) -> Result<ScalarType> {
    one_word(d.scalar_type(d.operand_type(op, index)?)?)
}

pub fn result_scalar(d: &Decoder, op: &Operation) -> Result<ScalarType> {
    one_word(d.scalar_type(d.result_type(op, 0)?)?)
}

pub fn operand_width(d: &Decoder, op: &Operation, index: usize) -> Result<u32> {
    operand_scalar(d, op, index).map(ScalarType::width)
}

pub fn operand_format(d: &Decoder, op: &Operation, index: usize) -> Result<Format> {
    operand_scalar(d, op, index).and_then(|_| d.float_format(op.operands[index]))
}

/// Runs `kernel` into a new slot. An operand of one lane serves every lane.
pub fn apply(d: &mut Decoder, kernel: Kernel, operands: &[Slot]) -> Result<Slot> {
    let lanes = operands.iter().map(|slot| slot.len).max().or_malformed("an operand")?;
    well_formed(operands.iter().all(|slot| slot.len == lanes || slot.len == 1), "operands of one shape")?;
    let widen = |&slot: &Slot| if slot.len == lanes { Ok(slot) } else { d.splat(slot, lanes as usize) };
    let operands = operands.iter().map(widen).collect::<Result<Vec<_>>>()?;
    let out = d.temporary(lanes as usize)?;
    d.apply(kernel, &operands, out).map(|()| out)
}

/// Makes result 0 what `kernel` gives for the first `N` operands.
pub fn map<const N: usize>(d: &mut Decoder, op: &Operation, kernel: Kernel) -> Result<()> {
    let operands = d.operands::<N>(op)?;
    let out = apply(d, kernel, &operands)?;
    d.alias(op, 0, out)
}

pub fn int(d: &mut Decoder, op: IntOp, width: u32, operands: &[Slot]) -> Result<Slot> {
    apply(d, Kernel::int(IntFn::new(op, width)), operands)
}

/// The words of `parts`, one after the other.
pub fn concatenate(d: &mut Decoder, parts: Vec<Slot>) -> Result<Slot> {
    let out = d.temporary(parts.iter().map(|part| part.len as usize).sum())?;
    d.emit(move |_, frame| {
        let (inputs, out) = frame.split(out);
        out.iter_mut().zip(parts.iter().flat_map(|&part| &inputs[part])).for_each(|(out, word)| *out = *word);
        Ok(())
    })?;
    Ok(out)
}

/// The lanes of `whole` at `positions`.
pub fn pick(d: &mut Decoder, whole: Slot, positions: impl IntoIterator<Item = usize>) -> Result<Slot> {
    let parts = positions.into_iter().map(|position| whole.part(position, 1)).collect::<Result<_>>()?;
    concatenate(d, parts)
}

/// The steps of a float formula.
pub struct Formula<'d, 'p> {
    pub d: &'d mut Decoder<'p>,
    pub format: Format,
    freedom: Freedom,
}

impl<'d, 'p> Formula<'d, 'p> {
    /// In the format of operand 0, each step rounded to nearest.
    pub fn exact(d: &'d mut Decoder<'p>, op: &Operation) -> Result<Self> {
        Ok(Formula { format: operand_format(d, op, 0)?, freedom: d.freedom(op), d })
    }

    /// For a formula whose order and precision are the implementation's.
    pub fn loose(d: &'d mut Decoder<'p>, op: &Operation) -> Result<Self> {
        let exact = Formula::exact(d, op)?;
        Ok(Formula { freedom: exact.freedom | Freedom::CONTRACT | Freedom::APPROXIMATE, ..exact })
    }

    pub fn kernel(&self, op: FloatOp) -> Result<Kernel> {
        self.d.float_kernel(op, self.format, self.freedom)
    }

    pub fn step(&mut self, op: FloatOp, operands: &[Slot]) -> Result<Slot> {
        let kernel = self.kernel(op)?;
        apply(self.d, kernel, operands)
    }

    pub fn number(&mut self, value: f64) -> Result<Slot> {
        self.d.constant(&[Word::new(self.format.from_f64(value).unwrap_or(0) as u64)])
    }

    /// The lane-wise sum of `terms`, in any order.
    pub fn sum(&mut self, terms: &[Slot]) -> Result<Slot> {
        let add = self.d.float_kernel(FloatOp::Add, self.format, self.freedom | Freedom::REORDER)?;
        let (&first, rest) = terms.split_first().or_malformed("a term")?;
        rest.iter().try_fold(first, |sum, &term| apply(self.d, add.clone(), &[sum, term]))
    }

    pub fn dot(&mut self, a: Slot, b: Slot) -> Result<Slot> {
        let products = self.step(FloatOp::Mul, &[a, b])?;
        self.sum(&(0..products.len as usize).map(|lane| products.part(lane, 1)).collect::<Result<Vec<_>>>()?)
    }

    /// Makes `value` the result of `op`.
    pub fn finish(self, op: &Operation, value: Slot) -> Result<()> {
        self.d.alias(op, 0, value)
    }
}
