//! The `scf` dialect.

pub mod parallel;
mod shared_outputs;

use referee_ir::{Operation, ValueId};

use super::cf::UNDEFINED_CONDITION;
use crate::decode::{Bounds, Decoder};
use crate::exec::{Instr, Place, Slot};
use crate::fault::{OrMalformed, well_formed};
use crate::table::{OpDef, declaration, op, yielding};
use crate::{Fault, Result, Word};

pub const BAD_BOUNDS: &str = "If a bound is not defined or the step is not positive.";
pub const RACES: &str = "If a step is not positive, or one iteration changes memory that another accesses.";
pub const ANY_ORDER: &str = "Values are combined in any order.";

#[rustfmt::skip]
pub static OPS: &[OpDef] = &[
    op("scf.for", "Runs its body for each step from the lower bound to below the upper, carrying values along.", for_loop).undefined(BAD_BOUNDS),
    op("scf.while", "Runs its first region and, while that says to go on, its second and then the first again.", while_loop).undefined(UNDEFINED_CONDITION),
    op("scf.if", "Runs its first region if the condition is true, else its second.", |d, op| if_else(d, op, d.word_operand(op, 0)?)).undefined(UNDEFINED_CONDITION),
    op("scf.index_switch", "Runs the region whose case equals the operand, else the default.", index_switch).undefined(UNDEFINED_CONDITION),
    op("scf.execute_region", "Runs its region once.", execute_region),
    op("scf.parallel", "Runs its body for each point of a grid, in any order, and reduces what they give.", parallel::parallel).undefined(RACES).latitude(ANY_ORDER),
    op("scf.forall", "Runs its body for each point of a grid, in any order, and gives the tensors that they insert slices into.", parallel::forall).undefined(RACES),
    op("scf.foreach_thread", "The name of `scf.forall` in MLIR 16.", parallel::forall).undefined(RACES),
    yielding("scf.yield", "Ends a region and hands values to the operation that holds it."),
    yielding("scf.reduce.return", "Gives the combination of a reduction's two arguments."),
    declaration("scf.condition", "Ends the first region of `scf.while`, and says whether to go on."),
    declaration("scf.reduce", "Hands values to the reductions of `scf.parallel`."),
    declaration("scf.forall.in_parallel", "Ends the body of `scf.forall`."),
    declaration("scf.foreach_thread.perform_concurrently", "The name of `scf.forall.in_parallel` in MLIR 16."),
];

/// New places that hold `initial` for now.
fn carry(d: &mut Decoder, initial: &[ValueId]) -> Result<Vec<Place>> {
    let carried = d.fresh_like(initial)?;
    d.pass(initial, &carried).map(|()| carried)
}

/// A loop whose region takes the variable and the carried values, which end up as the results of `op`.
pub fn carrying_loop<'p>(d: &mut Decoder<'p>, op: &'p Operation, bounds: Bounds, initial: &[ValueId]) -> Result<()> {
    let (carried, region) = (carry(d, initial)?, d.region(op, 0)?);
    d.counted_loop(bounds, |d, variable| {
        let arguments: Vec<_> = [Place::Words(variable)].into_iter().chain(carried.iter().copied()).collect();
        d.allocation_scope(op, |d| d.inline(region, &arguments, &carried))
    })?;
    d.bind_all(&op.results, &carried)
}

fn for_loop<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    let ([lower, upper, step], width) = (d.operands(op)?, d.scalar_type(d.operand_type(op, 0)?)?.width());
    if width > 64 {
        return Err(Fault::unsupported("a loop variable of more than 64 bits"));
    }
    // A run with a narrow `index` only asks whether the width matters, and a bound that does not fit says so.
    if let (true, narrow @ ..64) = (d.operand_type(op, 0)?.is_index(), d.program.options.index_width) {
        d.emit(move |_, frame| {
            let fits =
                [lower, upper, step].map(|slot| frame.word(slot)).iter().all(|it| it.signed(narrow) == it.signed(64));
            if fits { Ok(()) } else { Err(Fault::unsupported("a loop bound that is wider than `index`")) }
        })?;
    }
    carrying_loop(d, op, Bounds { lower, upper, step, width, unsigned: op.flag("unsignedCmp") }, &op.operands[3..])
}

fn while_loop<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    let (before, carried, mut results) = (d.block(op, 0)?, carry(d, &op.operands)?, d.define_all(&op.results)?);
    let (start, end) = (d.label(), d.label());
    d.mark(start);
    d.bind_all(&before.arguments, &carried)?;
    d.inline_block(before, |d, terminator| {
        well_formed(terminator.is("scf.condition"), "`scf.condition`")?;
        let condition = d.word_operand(terminator, 0)?;
        let passed = d.places(&terminator.operands[1..])?;
        if passed.iter().all(|place| place.slot().is_ok()) {
            d.bind_all(&op.results, &passed)?;
            results = passed;
        } else {
            d.transfer(&passed, &results)?;
        }
        d.branch(condition, false, end);
        Ok(())
    })?;
    d.inline(d.region(op, 1)?, &results, &carried)?;
    d.push(Instr::Jump(start));
    d.mark(end);
    Ok(())
}

/// Runs the first region of `op` if `condition` is true, else the second.
pub fn if_else<'p>(d: &mut Decoder<'p>, op: &'p Operation, condition: Slot) -> Result<()> {
    let (results, otherwise, end) = (d.define_all(&op.results)?, d.label(), d.label());
    d.branch(condition, false, otherwise);
    d.inline(d.region(op, 0)?, &[], &results)?;
    d.push(Instr::Jump(end));
    d.mark(otherwise);
    d.inline(d.region(op, 1)?, &[], &results)?;
    d.mark(end);
    Ok(())
}

fn index_switch<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    let (value, results, end) = (d.word_operand(op, 0)?, d.define_all(&op.results)?, d.label());
    let cases = op
        .integers("cases")
        .filter(|cases| cases.len() + 1 == op.regions.len())
        .or_malformed("a region for each case")?;
    let labels: Vec<_> = op.regions.iter().map(|_| d.label()).collect();
    d.push(Instr::Switch {
        value,
        cases: cases.iter().zip(&labels[1..]).map(|(&case, &label)| (Box::from([Word::index(case)]), label)).collect(),
    });
    for (region, label) in op.regions.iter().zip(labels) {
        d.mark(label);
        d.inline(region, &[], &results)?;
        d.push(Instr::Jump(end));
    }
    d.mark(end);
    Ok(())
}

pub fn execute_region<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    let results = d.define_all(&op.results)?;
    d.inline(d.region(op, 0)?, &[], &results)
}
