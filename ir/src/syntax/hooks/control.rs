//! Switches, reductions and the other irregular parts of control flow.

use super::{Arguments, Hook, cannot_print, prints_nothing};
use crate::print::Commas;
use crate::read::{Parser, Result};
use crate::syntax::draft::{Draft, implied};
use crate::syntax::field::dense_array;
use crate::syntax::form::Ending;
use crate::syntax::print::Writer;
use crate::{Attribute, AttributeKind, Elements, Type};

pub(super) const HOOKS: &[Hook] = &[
    Hook { name: "cases", read: read_cases, print: print_cases },
    Hook { name: "case_regions", read: read_case_regions, print: print_case_regions },
    Hook { name: "regions", read: read_regions, print: print_regions },
    Hook { name: "merge_reductions", read: merge_reductions, print: prints_nothing },
    Hook { name: "unit_steps", read: set_unit_steps, print: hide_unit_steps },
    Hook { name: "forget_arguments", read: forget_arguments, print: cannot_print },
];

const CASE_SIZES: &str = "case_operand_segments";

/// `value: ^block(operands : types), ...`. The arguments are the attribute of the values and, if the list goes on
/// from a default case, `continued`. The flag's type is `T`, and the operands are group 2, of types `C`.
fn read_cases<'t>(parser: &mut Parser<'t>, draft: &mut Draft<'t>, arguments: Arguments) -> Result<()> {
    let (flag, mut values, mut sizes, mut types) = (draft.ty('T'), Vec::new(), Vec::new(), Vec::new());
    while (values.is_empty() && parser.at_integer()) || parser.eat(",") {
        values.push(parser.integer_within(flag.bit_width().unwrap_or(64))?);
        parser.expect(":")?;
        draft.op.successors.push(parser.label()?);
        let mut count = 0;
        if parser.eat("(") {
            let operands = parser.operand_list()?;
            count = operands.len();
            draft.add_operands(2, operands);
            parser.eat(":");
            types.extend(parser.list_until::<_, Vec<_>>(")", Parser::ty)?);
        }
        sizes.push(count as i64);
    }
    if !values.is_empty() {
        let Some(values) = Elements::from_integers(Type::vector(&[values.len() as i64], flag), &values) else {
            return draft.fail(parser, "needs an integer to switch on");
        };
        draft.set(arguments[0], AttributeKind::Dense(values));
    }
    draft.set(CASE_SIZES, dense_array(32, &sizes));
    draft.bindings.bind('C', types);
    Ok(())
}

fn print_cases(writer: &mut Writer, arguments: Arguments) -> Option<()> {
    let values = writer.take(arguments[0]).map_or(Some(Vec::new()), Attribute::as_integers)?;
    let sizes = writer.take(CASE_SIZES)?.as_integers().filter(|sizes| sizes.len() == values.len())?;
    let mut rest = writer.groups[2];
    for (index, (value, size)) in values.into_iter().zip(sizes).enumerate() {
        if index > 0 || arguments.contains(&"continued") {
            writer.put(",");
        }
        writer.put(format_args!("{value}:"));
        writer.successor()?;
        let operands = rest.split_off(..usize::try_from(size).ok()?)?;
        if !operands.is_empty() {
            let text = format!("({} : {})", Commas(writer.operands(operands)), Commas(writer.types(operands)));
            writer.put(text);
        }
    }
    Some(())
}

fn read_case_regions<'t>(parser: &mut Parser<'t>, draft: &mut Draft<'t>, _: Arguments) -> Result<()> {
    let mut values = Vec::new();
    while parser.eat_word("case") {
        values.push(parser.integer()?);
        let region = draft.region(parser, Ending::Terminator("scf.yield"))?;
        draft.op.regions.push(region);
    }
    draft.set("cases", dense_array(64, &values));
    Ok(())
}

fn print_case_regions(writer: &mut Writer, _: Arguments) -> Option<()> {
    for (value, region) in writer.take("cases")?.as_integers()?.into_iter().zip(&writer.op.regions[1..]) {
        writer.new_line();
        writer.put(format_args!("case {value}"));
        // MLIR adds no terminator here.
        writer.region(region, Ending::AsWritten)?;
    }
    writer.new_line();
    Some(())
}

/// One region for each operand.
fn read_regions<'t>(parser: &mut Parser<'t>, draft: &mut Draft<'t>, _: Arguments) -> Result<()> {
    if draft.operands(0).next().is_some() {
        draft.op.regions = parser.separated(|parser| draft.region(parser, Ending::AsWritten))?;
    }
    Ok(())
}

fn print_regions(writer: &mut Writer, _: Arguments) -> Option<()> {
    (writer.op.regions.len() == writer.op.operands.len()).then_some(())?;
    for (index, region) in writer.op.regions.iter().enumerate() {
        writer.put(if index > 0 { "," } else { "" });
        writer.region(region, Ending::AsWritten)?;
    }
    Some(())
}

/// Before MLIR 18, `scf.parallel` held one `scf.reduce` for each result and ended in `scf.yield`.
fn merge_reductions(parser: &mut Parser, draft: &mut Draft, _: Arguments) -> Result<()> {
    let Some(body) = draft.op.regions[0].blocks.last_mut().map(|block| &mut block.operations) else { return Ok(()) };
    let is_old = body.pop_if(|last| last.is("scf.yield") && last.operands.is_empty()).is_some();
    if is_old || body.iter().filter(|op| op.is("scf.reduce")).count() > 1 {
        let mut merged = implied(&mut parser.module, "scf.reduce", &draft.op.location);
        for reduction in body.extract_if(.., |op| op.is("scf.reduce")) {
            merged.operands.extend(reduction.operands);
            merged.regions.extend(reduction.regions);
        }
        body.push(merged);
    }
    Ok(())
}

/// The short form of `scf.forall` counts from 0 by 1.
fn unit_steps(upper_bounds: Option<Vec<i64>>) -> [(&'static str, Attribute); 2] {
    let all = |value| dense_array(64, &vec![value; upper_bounds.as_ref().map_or(0, Vec::len)]);
    [("staticLowerBound", all(0)), ("staticStep", all(1))]
}

fn set_unit_steps(_: &mut Parser, draft: &mut Draft, _: Arguments) -> Result<()> {
    unit_steps(draft.op.integers("staticUpperBound")).into_iter().for_each(|(name, value)| draft.set(name, value));
    Ok(())
}

fn hide_unit_steps(writer: &mut Writer, _: Arguments) -> Option<()> {
    unit_steps(writer.op.integers("staticUpperBound")).iter().try_for_each(|(name, value)| writer.take_if(name, value))
}

/// `tosa.cond_if` names its regions' arguments, and each region then declares them again.
fn forget_arguments(_: &mut Parser, draft: &mut Draft, _: Arguments) -> Result<()> {
    draft.forget_arguments();
    Ok(())
}
