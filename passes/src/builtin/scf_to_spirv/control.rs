//! Loops and conditionals. Values travel as block arguments, so a loop that never runs gives its initial ones.

use referee_ir::{Block, Operation, Type, ValueId};
use rustc_hash::FxHashSet;

use super::{convert_all, converted, int};
use crate::builtin::attributes::dialect_attribute;
use crate::builtin::rewrite::{Rewriter, Rewritten};

// The blocks of a loop and of a selection, after the entry.
const HEADER: usize = 1;
const BODY: usize = 2;
const THEN: usize = 1;
const ELSE: usize = 2;
const MERGE: usize = 3;
/// Each case of a switch nests a selection.
const MOST_CASES: usize = 256;

/// `buffers` are the memrefs that may become pointers.
pub fn rewrite(b: &Rewriter, op: &mut Operation, buffers: &FxHashSet<ValueId>) -> Rewritten {
    let yielded = op.blocks().filter_map(Block::terminator).flat_map(|terminator| &terminator.operands);
    if op.operands.iter().chain(yielded).any(|&value| b.ty(value).as_memref().is_some() && !buffers.contains(&value)) {
        return None;
    }
    let (inputs, results) = (convert_all(&b.types(&op.operands))?, convert_all(&b.types(&op.results))?);
    let operands = converted(b, &op.operands);
    let blocks = |op: &mut Operation| Vec::from_iter(op.regions.drain(..).map(|mut region| region.blocks.pop()));
    match &*op.name {
        "scf.if" => {
            let [then, otherwise] = blocks(op).try_into().ok()?;
            Some(selection(b, operands[0], [then, otherwise], &results))
        }
        "scf.index_switch" => {
            let cases = op
                .integers("cases")
                .filter(|cases| cases.len() + 1 == op.regions.len() && cases.len() <= MOST_CASES)?;
            let matches = |&case: &i64| {
                let case = int(b, i32::try_from(case).ok()?.into())?;
                Some(b.op("spirv.IEqual", &[*operands.first()?, case]).result(&Type::integer(1)))
            };
            let conditions = cases.iter().map(matches).collect::<Option<Vec<_>>>()?;
            let mut blocks = blocks(op).into_iter();
            let mut chain = blocks.next()?.unwrap_or_default();
            for (condition, case) in conditions.into_iter().zip(blocks).rev() {
                chain = b.block(&[], |_| b.scf_yield(&selection(b, condition, [case, Some(chain)], &results)));
            }
            let values = chain.operations.pop()?.operands.to_vec();
            chain.operations.into_iter().for_each(|op| b.emit(op));
            Some(values)
        }
        "scf.for" if inputs[0].bit_width() > Some(1) => {
            let less = if op.flag("unsignedCmp") { "spirv.ULessThan" } else { "spirv.SLessThan" };
            Some(for_loop(b, less, &operands, blocks(op).pop()??))
        }
        "scf.while" if op.body()?.terminator()?.is("scf.condition") => {
            let [before, after] = blocks(op).try_into().ok()?;
            let (mut header, mut body) = (b.retyped(before?, &inputs), b.retyped(after?, &results));
            b.terminate(&mut header, |values| {
                let forwarded = converted(b, &values[1..]);
                branch_on(b, values[0], [BODY, MERGE], [&forwarded, &forwarded]);
            });
            b.terminate(&mut body, |values| b.op("spirv.Branch", &converted(b, values)).branch(&[HEADER]));
            Some(structured_loop(b, &operands, header, body, &results))
        }
        _ => None,
    }
}

fn branch_on(b: &Rewriter, condition: ValueId, blocks: [usize; 2], [first, second]: [&[ValueId]; 2]) {
    b.grouped("spirv.BranchConditional", &[&[condition], first, second]).branch(&blocks);
}

fn merge_block(b: &Rewriter, results: &[Type]) -> Block {
    b.block(results, |values| b.op("spirv.mlir.merge", values).done())
}

fn selection(b: &Rewriter, condition: ValueId, sides: [Option<Block>; 2], results: &[Type]) -> Vec<ValueId> {
    let header = b.block(&[], |_| branch_on(b, condition, [THEN, ELSE], [&[], &[]]));
    let [then, otherwise] = sides.map(|side| {
        let mut side = side.unwrap_or_default();
        b.terminate(&mut side, |values| b.op("spirv.Branch", &converted(b, values)).branch(&[MERGE]));
        side
    });
    let control = dialect_attribute("spirv.selection_control", "None");
    let selection = b.op("spirv.mlir.selection", &[]).with("selection_control", control);
    selection.region([header, then, otherwise, merge_block(b, results)]).results(results)
}

fn structured_loop(b: &Rewriter, initial: &[ValueId], header: Block, body: Block, results: &[Type]) -> Vec<ValueId> {
    let entry = b.block(&[], |_| b.op("spirv.Branch", initial).branch(&[HEADER]));
    let draft = b.op("spirv.mlir.loop", &[]).with("loop_control", dialect_attribute("spirv.loop_control", "None"));
    draft.region([entry, header, body, merge_block(b, results)]).results(results)
}

fn for_loop(b: &Rewriter, less: &str, operands: &[ValueId], body: Block) -> Vec<ValueId> {
    let (upper, step, initial) = (operands[1], operands[2], [&operands[..1], &operands[3..]].concat());
    let (types, boolean) = (b.types(&initial), Type::integer(1));
    let header = b.block(&types, |state| {
        branch_on(b, b.op(less, &[state[0], upper]).result(&boolean), [BODY, MERGE], [state, &state[1..]]);
    });
    let mut body = b.retyped(body, &types);
    let counter = body.arguments[0];
    b.terminate(&mut body, |values| {
        let next = b.binary("spirv.IAdd", counter, step);
        b.op("spirv.Branch", &[vec![next], converted(b, values)].concat()).branch(&[HEADER]);
    });
    structured_loop(b, &initial, header, body, &types[1..])
}
