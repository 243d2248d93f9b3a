//! The `cf` dialect. `llvm`'s branches are the same.

use referee_ir::Operation;

use crate::decode::Decoder;
use crate::exec::Instr;
use crate::fault::{OrMalformed, well_formed};
use crate::table::{OpDef, op};
use crate::{Cause, Fault, Layout, Result, Undefined, Word, constant_words, runtime};

pub const UNDEFINED_CONDITION: &str = "If the value that decides is poison or uninitialised.";

#[rustfmt::skip]
pub static OPS: &[OpDef] = &[
    op("cf.br", "Goes to a block.", jump),
    op("cf.cond_br", "Goes to the first block if the condition is true, else to the second.", branch).undefined(UNDEFINED_CONDITION),
    op("cf.switch", "Goes to the block whose case equals the operand, else to the default.", switch).undefined(UNDEFINED_CONDITION),
    op("cf.assert", "Ends the run with a message if the condition is false.", assert).undefined(UNDEFINED_CONDITION),
];

pub fn jump(d: &mut Decoder, op: &Operation) -> Result<()> {
    d.jump_to_successor(op, 0, &op.operands)
}

pub fn branch<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    let ([_, if_true, if_false], condition) = (d.groups(op)?, d.word_operand(op, 0)?);
    if if_false.is_empty() {
        let (target, arguments) = d.successor(op, 1)?;
        well_formed(arguments.is_empty(), "a value for each block argument")?;
        d.branch(condition, false, target);
        return d.jump_to_successor(op, 0, if_true);
    }
    let otherwise = d.label();
    d.branch(condition, false, otherwise);
    d.jump_to_successor(op, 0, if_true)?;
    d.mark(otherwise);
    d.jump_to_successor(op, 1, if_false)
}

pub fn switch<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    let ([_, default, mut rest], value) = (d.groups(op)?, d.operand(op, 0)?);
    let counts = op.integers("case_operand_segments").unwrap_or_default();
    let layout = Layout::array(d.layout(d.operand_type(op, 0)?)?, counts.len())?;
    let words = op
        .attribute("case_values")
        .or(op.attribute("literals"))
        .map_or(Ok(Vec::new()), |values| constant_words(d.program.module, values, &layout))?;
    let cases: Box<[_]> = words.chunks(value.len.max(1) as usize).map(|case| (Box::from(case), d.label())).collect();
    let labels: Vec<_> = cases.iter().map(|(_, label)| *label).collect();
    d.push(Instr::Switch { value, cases });
    d.jump_to_successor(op, 0, default)?;
    for (index, (label, count)) in labels.into_iter().zip(counts).enumerate() {
        d.mark(label);
        d.jump_to_successor(op, index + 1, rest.split_off(..count as usize).or_malformed("operands for each case")?)?;
    }
    Ok(())
}

/// A terminator of an unknown dialect. The host picks the successor; what it passes there cannot be known.
pub fn unknown_branch(d: &mut Decoder, op: &Operation) -> Result<()> {
    let successors = (0..op.successors.len()).map(|index| d.successor(op, index)).collect::<Result<Vec<_>>>()?;
    if successors.iter().any(|(_, arguments)| !arguments.is_empty()) {
        return Err(Fault::unsupported(format_args!("the operation `{}`", op.name)));
    }
    runtime::unknown_operation(d, op)?;
    let (value, count) = (d.temporary(1)?, successors.len());
    d.emit(move |machine, frame| machine.host.successor(count).map(|at| frame.set_word(value, Word::new(at as u64))))?;
    let cases = (0..).zip(successors).skip(1).map(|(at, (label, _))| (Box::from([Word::new(at)]), label)).collect();
    d.push(Instr::Switch { value, cases });
    d.jump_to_successor(op, 0, &[])
}

/// Ends the run with `fault` unless operand 0 is true.
pub fn fail_unless(d: &mut Decoder, op: &Operation, fault: Fault) -> Result<()> {
    let (condition, holds) = (d.word_operand(op, 0)?, d.label());
    d.branch(condition, true, holds);
    d.push(Instr::Fail(fault));
    d.mark(holds);
    Ok(())
}

fn assert(d: &mut Decoder, op: &Operation) -> Result<()> {
    fail_unless(d, op, Cause::AssertionFailed(op.string("msg").unwrap_or_default().into()).into())
}

pub fn unreachable(d: &mut Decoder, _: &Operation) -> Result<()> {
    d.push(Instr::Fail(Undefined::Rule("unreachable code is reached").into()));
    Ok(())
}
