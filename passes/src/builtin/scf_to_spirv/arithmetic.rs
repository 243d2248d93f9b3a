//! The `arith` and `index` operations that SPIR-V has one instruction for.

use referee_ir::{Operation, Type};

use super::{constant, convert_all, converted, int};
use crate::builtin::rewrite::{Rewriter, Rewritten};
use crate::builtin::spirv_to_llvm::{FLOAT_TESTS, INTEGER_TESTS};

/// Not `remsi`: Vulkan leaves `SRem` of a negative number undefined.
fn counterpart(name: &str, on_booleans: bool) -> Option<&'static str> {
    Some(match name {
        "select" => "Select",
        "andi" if on_booleans => "LogicalAnd",
        "ori" if on_booleans => "LogicalOr",
        "xori" if on_booleans => "LogicalNotEqual",
        _ if on_booleans => return None,
        "addi" | "add" => "IAdd",
        "subi" | "sub" => "ISub",
        "muli" | "mul" => "IMul",
        "divsi" | "divs" => "SDiv",
        "divui" | "divu" => "UDiv",
        "remui" | "remu" => "UMod",
        "andi" | "and" => "BitwiseAnd",
        "ori" | "or" => "BitwiseOr",
        "xori" | "xor" => "BitwiseXor",
        "shli" | "shl" => "ShiftLeftLogical",
        "shrsi" | "shrs" => "ShiftRightArithmetic",
        "shrui" | "shru" => "ShiftRightLogical",
        "addf" => "FAdd",
        "subf" => "FSub",
        "mulf" => "FMul",
        "divf" => "FDiv",
        "remf" => "FRem",
        "negf" => "FNegate",
        "sitofp" => "ConvertSToF",
        "uitofp" => "ConvertUToF",
        "fptosi" => "ConvertFToS",
        "fptoui" => "ConvertFToU",
        "extsi" | "trunci" | "index_cast" => "SConvert",
        "extui" | "index_castui" => "UConvert",
        "extf" => "FConvert",
        _ => return None,
    })
}

pub fn rewrite(b: &Rewriter, op: &Operation) -> Rewritten {
    let name = op.name.strip_prefix("arith.").or(op.name.strip_prefix("index."))?;
    let all = b.types(&[&op.operands[..], &op.results].concat());
    let types = convert_all(&all).filter(|_| all.iter().all(|ty| ty.as_memref().is_none()) && op.results.len() == 1)?;
    let (result, inputs) = types.split_last()?;
    let is_boolean = |ty: &Type| ty.element().bit_width() == Some(1);
    let test = |tests: &'static str| tests.split(' ').nth(op.integer("predicate")? as usize);
    let instruction = match name {
        "constant" if all[0].is_index() => return Some(vec![int(b, op.integer("value")?)?]),
        "constant" if all[0] == *result => return Some(vec![constant(b, op.attribute("value")?.clone(), result)]),
        "index_cast" | "index_castui" if inputs[0] == *result => return Some(converted(b, &op.operands)),
        "cmpi" if !is_boolean(&inputs[0]) => test(INTEGER_TESTS)?,
        "cmpf" => test(FLOAT_TESTS).filter(|test| test.starts_with('F'))?,
        _ => counterpart(name, types.iter().any(is_boolean))?,
    };
    Some(b.op(&format!("spirv.{instruction}"), &converted(b, &op.operands)).results(std::slice::from_ref(result)))
}
