//! The `affine` dialect.

mod access;
mod basis;
pub mod eval;
mod loops;

use referee_ir::{AttributeKind, Operation};

use super::cf::UNDEFINED_CONDITION;
use super::memref::{OUT_OF_BOUNDS, dma};
use super::scf::{self, ANY_ORDER, RACES};
use crate::decode::Decoder;
use crate::fault::OrMalformed;
use crate::scalar::IntOp;
use crate::table::{OpDef, hint, op, yielding};
use crate::{Result, Word};

const OVERFLOWS: &str = "If an expression overflows `index`, or divides by a number that is not positive.";

#[rustfmt::skip]
pub static OPS: &[OpDef] = &[
    op("affine.apply", "Evaluates an affine expression. Division rounds as named, and `mod` is never negative.", |d, op| extreme(d, op, IntOp::MinS)).undefined(OVERFLOWS),
    op("affine.min", "Gives the least result of an affine map.", |d, op| extreme(d, op, IntOp::MinS)).undefined(OVERFLOWS),
    op("affine.max", "Gives the greatest result of an affine map.", |d, op| extreme(d, op, IntOp::MaxS)).undefined(OVERFLOWS),
    op("affine.for", "Runs its body for each step from the greatest lower bound to below the least upper one.", loops::for_loop).undefined(OVERFLOWS),
    op("affine.parallel", "Runs its body for each point of a grid, in any order, and reduces what they yield.", loops::parallel).undefined(RACES).latitude(ANY_ORDER),
    op("affine.if", "Runs its first region if the operands lie in an integer set, else its second.", if_in_set).undefined(UNDEFINED_CONDITION),
    yielding("affine.yield", "Ends a region and hands values to the operation that holds it."),
    op("affine.load", "Reads the element at the results of an affine map.", access::load).undefined(OUT_OF_BOUNDS),
    op("affine.store", "Writes the element at the results of an affine map.", access::store).undefined(OUT_OF_BOUNDS),
    op("affine.vector_load", "Reads a block of elements that starts at the results of an affine map.", access::load).undefined(OUT_OF_BOUNDS),
    op("affine.vector_store", "Writes a block of elements that starts at the results of an affine map.", access::store).undefined(OUT_OF_BOUNDS),
    op("affine.dma_start", "Copies a run of elements between memrefs, at once.", access::dma_start).undefined(dma::UNDEFINED),
    hint("affine.dma_wait", "Waits for a copy, which has already finished."),
    hint("affine.prefetch", "Names an element that will be accessed soon."),
    op("affine.delinearize_index", "Splits an index into digits of a mixed radix.", basis::delinearize).undefined("If a basis is not positive, or their product overflows."),
    op("affine.linearize_index", "Joins digits of a mixed radix into one index.", basis::linearize).poison("With `disjoint`, if a digit lies outside its basis.").undefined("If the result overflows."),
];

fn extreme(d: &mut Decoder, op: &Operation, pick: IntOp) -> Result<()> {
    let results = eval::map(d, eval::map_attribute(op, &["map"])?, &op.operands)?;
    let slot = eval::extreme(d, &results, pick)?;
    d.alias(op, 0, slot)
}

fn if_in_set<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    let Some(AttributeKind::IntegerSet(set)) = op.attribute("condition").map(|condition| condition.kind()) else {
        return None.or_malformed("an integer set");
    };
    let (values, is_equality, condition) =
        (eval::map(d, &set.map, &op.operands)?, set.is_equality.clone(), d.temporary(1)?);
    d.emit(move |_, frame| {
        let holds = |(&slot, &is_equality)| {
            if is_equality { frame.word(slot).bits == 0 } else { frame.word(slot).signed(64) >= 0 }
        };
        let inside = Word::new(values.iter().zip(&is_equality).all(holds).into());
        frame.set_word(condition, Word::taint(values.iter().map(|&slot| frame.word(slot))).unwrap_or(inside));
        Ok(())
    })?;
    scf::if_else(d, op, condition)
}
