//! Indices as digits of a mixed radix.

use referee_ir::{Operation, ValueId};

use super::eval::fitting;
use crate::decode::Decoder;
use crate::exec::Slot;
use crate::fault::{check_positive, well_formed};
use crate::{Result, Word};

/// The basis of `digits` digits: the bound of the first, if it is given, and the radices of the others.
fn basis(d: &mut Decoder, op: &Operation, dynamic: &[ValueId], digits: usize) -> Result<(Option<Slot>, Vec<Slot>)> {
    let mut all = if op.attribute("static_basis").is_some() {
        d.mixed(op, "static_basis", dynamic)?
    } else {
        d.word_slots(dynamic)?
    };
    let bound = (all.len() == digits && digits > 0).then(|| all.remove(0));
    well_formed(all.len() + 1 == digits, "a basis for each digit").map(|()| (bound, all))
}

pub fn delinearize(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (linear, width) = (d.word_operand(op, 0)?, d.program.options.index_width);
    let (bound, radices) = basis(d, op, &op.operands[1..], op.results.len())?;
    let digits = (0..op.results.len()).map(|index| d.result(op, index)).collect::<Result<Vec<_>>>()?;
    d.emit(move |machine, frame| {
        let mut all = bound.iter().chain(&radices).map(|&slot| check_positive("a basis", frame.index(slot)?));
        let total = all.try_fold(1i64, |product, radix| fitting(product.checked_mul(radix?), width))?;
        let linear = frame.word(linear);
        let mut rest = linear.signed(64);
        // The outer bound plays no part in the results, but passes may take it for a promise about the index.
        let is_open = machine.latitude.is_exploring() && bound.is_some() && !(0..total).contains(&rest);
        let taint = Word::taint([linear]).or(is_open.then_some(Word::POISON));
        for (&digit, &radix) in digits[1..].iter().zip(&radices).rev() {
            let radix = frame.index(radix)?;
            frame.set_word(digit, taint.unwrap_or(Word::index(rest.rem_euclid(radix))));
            rest = rest.div_euclid(radix);
        }
        frame.set_word(digits[0], taint.unwrap_or(Word::index(rest)));
        Ok(())
    })
}

pub fn linearize<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    let ([digits, dynamic], disjoint, width) = (d.groups(op)?, op.flag("disjoint"), d.program.options.index_width);
    let (bound, radices) = basis(d, op, dynamic, digits.len())?;
    let (digits, out) = (d.word_slots(digits)?, d.result(op, 0)?);
    d.emit(move |machine, frame| {
        if let Some(taint) = Word::taint(digits.iter().chain(&radices).map(|&slot| frame.word(slot))) {
            frame.set_word(out, taint);
            return Ok(());
        }
        let number = |slot: Slot| frame.word(slot).signed(64);
        let (mut sum, mut stride) = (number(digits[digits.len() - 1]), 1i64);
        for (&digit, &radix) in digits.iter().zip(&radices).rev() {
            stride = fitting(stride.checked_mul(number(radix)), width)?;
            sum = fitting(sum.checked_add(fitting(number(digit).checked_mul(stride), width)?), width)?;
        }
        let overlaps =
            digits[1..].iter().zip(&radices).any(|(&digit, &radix)| !(0..number(radix)).contains(&number(digit)));
        let is_past_bound = bound.is_some_and(|bound| number(bound) < 0 || number(digits[0]) >= number(bound));
        let is_open =
            if disjoint { overlaps || is_past_bound } else { is_past_bound && machine.latitude.is_exploring() };
        frame.set_word(out, if is_open { Word::POISON } else { Word::index(sum) });
        Ok(())
    })
}
