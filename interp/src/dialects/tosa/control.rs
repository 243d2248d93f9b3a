//! Conditionals, loops and variables.

use referee_ir::{Operation, SymbolId};

use super::operands::{Input, emit};
use crate::decode::Decoder;
use crate::exec::{Instr, Place, Slot};
use crate::fault::{OrMalformed, check_equal, check_same_shape};
use crate::{Fault, Layout, Machine, Result, Shape, Tensor, Word};

/// The only element of a tensor.
fn condition(d: &mut Decoder, place: Place) -> Result<Slot> {
    let (tensor, out) = (place.tensor()?, d.temporary(1)?);
    d.emit(move |_, frame| {
        let tensor = frame.tensor(tensor)?;
        check_equal("the number of conditions", 1, tensor.words.len() as i64)?;
        frame.set_word(out, tensor.words.get(0));
        Ok(())
    })?;
    Ok(out)
}

/// New places that hold what `sources` do, one for each of `op`'s operands from `first` on.
fn copies(d: &mut Decoder, op: &Operation, first: usize, sources: &[Place]) -> Result<Vec<Place>> {
    let places = d.fresh_like(&op.operands[first..])?;
    d.transfer(sources, &places).map(|()| places)
}

pub fn conditional<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    let chosen = condition(d, d.place(d.operand_value(op, 0)?)?)?;
    let inputs = copies(d, op, 1, &d.places(&op.operands[1..])?)?;
    let (results, otherwise, end) = (d.define_all(&op.results)?, d.label(), d.label());
    d.branch(chosen, false, otherwise);
    for (index, next) in [otherwise, end].into_iter().enumerate() {
        let arguments = if d.block(op, index)?.arguments.is_empty() { &[] } else { &inputs[..] };
        d.inline(d.region(op, index)?, arguments, &results)?;
        d.push(Instr::Jump(end));
        d.mark(next);
    }
    Ok(())
}

pub fn while_loop<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    let carried = copies(d, op, 0, &d.places(&op.operands)?)?;
    let yielded = d.block(op, 0)?.terminator().or_malformed("a terminator")?;
    let (answer, start, end) = (d.fresh(d.operand_type(yielded, 0)?)?, d.label(), d.label());
    d.mark(start);
    // The test may use up its arguments, and the body needs them again.
    let tested = copies(d, op, 0, &carried)?;
    d.inline(d.region(op, 0)?, &tested, &[answer])?;
    let goes_on = condition(d, answer)?;
    d.branch(goes_on, false, end);
    d.inline(d.region(op, 1)?, &carried, &carried)?;
    d.push(Instr::Jump(start));
    d.mark(end);
    d.bind_all(&op.results, &carried)
}

fn variable(d: &Decoder, op: &Operation) -> Result<SymbolId> {
    let name = op.string("name").or_malformed("the name of a variable")?;
    let symbol = d.program.symbols.resolve(d.symbol, &[name.into()]);
    symbol
        .filter(|&symbol| d.program.symbols.get(symbol).op.is("tosa.variable"))
        .ok_or_else(|| Fault::unsupported("a variable that is not a symbol of the module, as before MLIR 22"))
}

/// The address, shape and layout of a variable.
fn locate(machine: &mut Machine, symbol: SymbolId) -> Result<(u64, Shape, Layout)> {
    let (element, sizes) = machine.global_shape(machine.program.symbols.get(symbol).op)?;
    let shape: Shape = sizes.into_iter().map(|size| size as usize).collect();
    let layout = Layout::array(element, machine.reserve(&shape, 1)?)?;
    Ok((machine.global(symbol)?, shape, layout))
}

pub fn read_variable(d: &mut Decoder, op: &Operation) -> Result<()> {
    let symbol = variable(d, op)?;
    emit(d, op, [], move |machine, []| {
        let (address, shape, layout) = locate(machine, symbol)?;
        let mut words = vec![Word::ZERO; layout.words];
        machine.memory.load(address, &layout, &mut words).map(|()| Tensor { shape, words: words[..].into() })
    })
}

pub fn write_variable(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (symbol, input) = (variable(d, op)?, Input::operand(d, op, 0)?);
    d.emit(move |machine, frame| {
        let ((address, shape, layout), value) = (locate(machine, symbol)?, input.fetch(frame)?);
        check_same_shape(&shape, &value.shape)?;
        machine.memory.store(address, &layout, &value.words.to_vec())
    })
}
