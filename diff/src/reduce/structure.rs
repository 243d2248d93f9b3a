//! Edits of regions, calls, branches and signatures. Each returns `None` if it does not apply.

use referee_ir::{AttributeKind, Block, Elements, Module, OpId, Operation, Region, ValueId};

use super::tree::{self, Renames};
use super::values::Observed;

const SEGMENT_SIZES: [&str; 2] = ["operandSegmentSizes", "operand_segment_sizes"];

/// Puts the operations of `body` in place of the operation `id`, as if they ran once.
fn splice(module: &mut Module, root: &mut Operation, id: OpId, mut body: Block) -> Option<()> {
    let (block, at) = tree::place_of(root, id)?;
    let (op, mut renames, mut constants) = (&block.operations[at], Renames::default(), Vec::new());
    let is_alike = |module: &Module, a: ValueId, b: ValueId| module.type_of(a) == module.type_of(b);
    // Values that are carried in come last on both sides. A counter before them starts at the first operand.
    let carried = if op.is("scf.while") || op.regions.is_empty() { op.operands.len() } else { op.results.len() };
    for (from_end, &argument) in body.arguments.iter().rev().enumerate() {
        let initial = if from_end < carried { op.operands.iter().rev().nth(from_end) } else { op.operands.first() };
        match initial.filter(|&&initial| is_alike(module, initial, argument)) {
            Some(&initial) => drop(renames.insert(argument, initial)),
            None => constants.push(Observed::default().constant(module, argument, 0, op.dialect())?),
        }
    }
    let exit = if tree::is_symbol(op) { None } else { body.operations.pop() };
    let yielded = exit.iter().flat_map(|exit| exit.operands.iter().rev());
    for (&result, &value) in op.results.iter().rev().zip(yielded) {
        renames.insert(result, Some(value).filter(|&value| is_alike(module, value, result))?);
    }
    block.operations.splice(at..=at, constants.into_iter().chain(body.operations));
    tree::rename(root, &renames);
    Some(())
}

fn only_block(region: &Region) -> Option<Block> {
    if let [block] = &region.blocks[..] { Some(block.clone()) } else { None }
}

pub(super) fn unwrap_region(module: &mut Module, id: OpId, region: usize) -> Option<()> {
    let body = only_block(module.operation(id)?.regions.get(region)?)?;
    tree::with_root(module, |module, root| splice(module, root, id, body))
}

/// Only for the one call of a function, whose body then moves and needs no new values.
pub(super) fn inline_call(module: &mut Module, id: OpId) -> Option<()> {
    let name = tree::callee(module.operation(id)?)?;
    let callee = module.root.descendants().find(|op| op.symbol_name() == Some(name))?;
    let is_mentioned_elsewhere = tree::mentioned(module.root.descendants().filter(|op| op.id != id)).contains(name);
    let (body, callee) = (only_block(callee.regions.first()?).filter(|_| !is_mentioned_elsewhere)?, callee.id);
    tree::with_root(module, |module, root| {
        tree::place_of(root, callee).map(|(block, at)| block.operations.remove(at))?;
        splice(module, root, id, body)
    })
}

fn take<T: Copy>(items: &mut smallvec::SmallVec<[T; 4]>, index: usize) -> Option<T> {
    (index < items.len()).then(|| items.remove(index))
}

/// Applies `change` to the function `id` and `at_call` to each of its calls.
fn change_signature(
    module: &mut Module,
    id: OpId,
    change: impl FnOnce(&mut Operation) -> Option<()>,
    at_call: impl Fn(&mut Operation),
) -> Option<()> {
    tree::with_root(module, |module, root| {
        let function = tree::find_mut(root, id)?;
        change(function)?;
        tree::retype(module, function);
        let name = function.symbol_name()?.to_owned();
        root.walk_mut(&mut |op| {
            if tree::callee(op) == Some(&name) {
                at_call(op);
            }
        });
        Some(())
    })
}

/// The parameter becomes a constant, which is swept if nothing uses it.
pub(super) fn drop_parameter(module: &mut Module, id: OpId, value: ValueId, observed: &Observed) -> Option<()> {
    let function = module.operation(id)?;
    let index = function.body()?.arguments.iter().position(|&parameter| parameter == value)?;
    let (is_used, dialect) = (tree::used_values(function).contains(&value), function.dialect().to_owned());
    let constant = if is_used { Some(observed.constant(module, value, 1, &dialect)?) } else { None };
    let change = |function: &mut Operation| {
        let entry = function.regions.first_mut()?.blocks.first_mut()?;
        entry.arguments.remove(index);
        entry.operations.splice(..0, constant);
        Some(())
    };
    change_signature(module, id, change, |call| _ = take(&mut call.operands, index))
}

/// Keeps the results of a function whose index `is_kept`.
pub(super) fn keep_results(module: &mut Module, id: OpId, is_kept: impl Fn(usize) -> bool) -> Option<()> {
    let filter = |values: &mut smallvec::SmallVec<[ValueId; 4]>| {
        *values = values.iter().enumerate().filter(|(index, _)| is_kept(*index)).map(|(_, &value)| value).collect();
    };
    let change = |function: &mut Operation| {
        function.children_mut().filter(|op| tree::is_return(op)).for_each(|exit| filter(&mut exit.operands));
        Some(())
    };
    change_signature(module, id, change, |call| filter(&mut call.results))
}

/// Takes one from the size of the last group of operands, if `op` has groups.
fn shorten_last_group(op: &mut Operation) -> Option<()> {
    let Some(name) = SEGMENT_SIZES.into_iter().find(|name| op.attribute(name).is_some()) else { return Some(()) };
    let (AttributeKind::DenseArray(old), mut sizes) = (op.attribute(name)?.kind(), op.integers(name)?) else {
        return None;
    };
    *sizes.last_mut()? -= 1;
    let sizes = Elements::from_integers(old.ty().clone(), &sizes)?;
    op.set_attribute(name, AttributeKind::DenseArray(sizes).into());
    Some(())
}

/// Drops a result of a loop or conditional, with what yields it. A loop's value stays at its initial one.
pub(super) fn drop_yielded(module: &mut Module, id: OpId, result: ValueId) -> Option<()> {
    let op = tree::find_mut(&mut module.root, id)?;
    let index = op.results.iter().position(|&other| other == result)?;
    let (from_end, mut renames) = (op.results.len() - index, Renames::default());
    op.results.remove(index);
    for block in op.regions.iter_mut().flat_map(|region| &mut region.blocks) {
        let yielded = &mut block.operations.last_mut()?.operands;
        take(yielded, yielded.len().checked_sub(from_end)?)?;
    }
    if op.blocks().any(|block| !block.arguments.is_empty()) {
        let initial = op.operands.len().checked_sub(from_end).and_then(|at| take(&mut op.operands, at))?;
        shorten_last_group(op)?;
        renames.insert(result, initial);
        for block in op.regions.iter_mut().flat_map(|region| &mut region.blocks) {
            renames.insert(block.arguments.remove(block.arguments.len().checked_sub(from_end)?), initial);
        }
    }
    tree::rename(&mut module.root, &renames);
    Some(())
}

/// Drops unreachable blocks, and joins each block to the only one that jumps to it.
fn straighten(region: &mut Region, renames: &mut Renames) {
    let successors = |block: &Block| block.terminator().map_or(Vec::new(), |exit| exit.successors.clone());
    let mut entries = vec![0; region.blocks.len()];
    let reachable = region.reverse_postorder();
    reachable.iter().flat_map(|&block| successors(&region.blocks[block])).for_each(|target| entries[target] += 1);
    for block in reachable {
        while let [target] = successors(&region.blocks[block])[..]
            && entries[target] == 1
            && target != block
        {
            let (next, joined) = (std::mem::take(&mut region.blocks[target]), &mut region.blocks[block].operations);
            renames.extend(next.arguments.into_iter().zip(joined.pop().unwrap_or_default().operands));
            joined.extend(next.operations);
        }
    }
    let order = region.reverse_postorder();
    region.blocks = order.iter().map(|&block| std::mem::take(&mut region.blocks[block])).collect();
    let targets = region.blocks.iter_mut().filter_map(|block| block.operations.last_mut());
    for target in targets.flat_map(|exit| &mut exit.successors) {
        *target = order.iter().position(|block| block == target).unwrap_or(0);
    }
}

/// Makes a conditional branch always go to one side. A plain one is only joined with its target.
pub(super) fn take_branch(module: &mut Module, id: OpId, side: usize) -> Option<()> {
    let mut jump = module.new_operation("");
    let branch = tree::find_mut(&mut module.root, id)?;
    if let Some(dialect) = branch.name.strip_suffix(".cond_br") {
        jump.name = format!("{dialect}.br").into();
        jump.operands = (*branch.operand_groups()?.get(1 + side)?).into();
        jump.successors = vec![*branch.successors.get(side)?];
        *branch = jump;
    }
    let mut renames = Renames::default();
    module.root.walk_mut(&mut |op| {
        op.regions.iter_mut().filter(|it| it.blocks.len() > 1).for_each(|region| straighten(region, &mut renames));
    });
    tree::rename(&mut module.root, &renames);
    Some(())
}

/// Points the uses of each constant at the first equal one in its block.
pub(super) fn merge_constants(module: &mut Module) {
    let mut renames = Renames::default();
    for block in module.root.descendants().flat_map(Operation::blocks) {
        let mut firsts = rustc_hash::FxHashMap::default();
        for op in block.operations.iter().filter(|op| tree::is_constant(op)) {
            let (value, attributes) = (op.results[0], op.all_attributes().collect::<Vec<_>>());
            let first = *firsts.entry((&op.name, attributes, module.type_of(value))).or_insert(value);
            renames.extend((first != value).then_some((value, first)));
        }
    }
    tree::rename(&mut module.root, &renames);
}
