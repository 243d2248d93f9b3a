//! Random changes to a seed program that keep its types.

use fastrand::Rng;
use referee_ir::{Module, Operation, ValueId};

use super::literals::literal;
use crate::Mutation;

/// Operations that take and give the same types.
const SIBLINGS: &[&str] = &[
    "arith.addi arith.subi arith.muli arith.shli",
    "arith.andi arith.ori arith.xori arith.maxsi arith.minsi arith.maxui arith.minui arith.remsi arith.remui",
    "arith.divsi arith.divui arith.shrsi arith.shrui arith.ceildivsi arith.ceildivui arith.floordivsi",
    "arith.addf arith.subf arith.mulf arith.divf arith.maximumf arith.minimumf",
    "arith.extsi arith.extui",
    "arith.sitofp arith.uitofp",
    "arith.index_cast arith.index_castui",
    "math.floor math.ceil math.round math.roundeven math.trunc math.absf",
    "index.add index.sub index.mul index.maxs index.mins index.maxu index.minu index.divs index.divu",
    "tosa.add tosa.sub tosa.maximum tosa.minimum",
];

/// `None` if `op` stays as it is. `earlier` are the values that come before it in its block.
fn change(module: &Module, op: &mut Operation, earlier: &[ValueId], random: &mut Rng) -> Option<()> {
    if op.is("arith.constant") {
        let value = literal(random, module.type_of(*op.results.first()?))?;
        op.set_attribute("value", value);
    } else if let Some(group) =
        SIBLINGS.iter().find(|it| it.split(' ').any(|name| op.is(name))).filter(|_| random.bool())
    {
        op.name = random.choice(group.split(' ').collect::<Vec<_>>())?.into();
    } else {
        let operand = random.choice(&mut op.operands)?;
        let is_alike = |other: &&ValueId| *other != operand && module.type_of(**other) == module.type_of(*operand);
        *operand = *random.choice(earlier.iter().filter(is_alike).collect::<Vec<_>>())?;
    }
    Some(())
}

/// `seed` with a few constants, operands or operations changed, and with what it drops returned.
pub(super) fn mutant(seed: &Module, random: &mut Rng) -> Module {
    let (mut root, count) = (seed.root.clone(), seed.root.descendants().count());
    let expected_changes = random.usize(1..=4);
    root.walk_mut(&mut |parent| {
        for block in parent.regions.iter_mut().flat_map(|region| &mut region.blocks) {
            let mut earlier = block.arguments.clone();
            for op in &mut block.operations {
                if random.usize(..count) <= expected_changes {
                    change(seed, op, &earlier, random);
                }
                earlier.extend(&op.results);
            }
        }
    });
    let mut mutant = seed.clone();
    mutant.root = root;
    let mutant = Mutation::ReturnUnused.apply(&mutant);
    if random.u8(..8) == 0 { Mutation::BakeInputs.apply(&mutant) } else { mutant }
}
