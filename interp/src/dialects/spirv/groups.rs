//! Barriers and reductions over a subgroup or a workgroup, as operations and as the calls that they are lowered to.

use referee_ir::{Operation, ValueId};

use super::memory::constant_integer;
use crate::decode::Decoder;
use crate::dialects::combine::Combiner;
use crate::exec::Scope;
use crate::fault::OrMalformed;
use crate::scalar::{FloatOp, Freedom, IntOp};
use crate::table::{OpDef, hint, op};
use crate::{Fault, Result, Undefined, Word, Words};

pub const PART_OF_GROUP: &str = "If some invocations of the scope reach it and others do not.";
const BAD_CLUSTER: &str = "If the cluster size is not a power of two within the subgroup's size.";

/// In the order of their numbers.
const SCOPES: [&str; 4] = ["CrossDevice", "Device", "Workgroup", "Subgroup"];
const GROUP_OPERATIONS: [&str; 4] = ["Reduce", "InclusiveScan", "ExclusiveScan", "ClusteredReduce"];

#[rustfmt::skip]
pub static OPS: &[OpDef] = &[
    op("spirv.ControlBarrier", "Waits for all invocations of a scope, and orders their memory accesses.", barrier).undefined(PART_OF_GROUP),
    hint("spirv.INTEL.ControlBarrierArrive", "Begins a barrier, which takes effect at its wait."),
    op("spirv.INTEL.ControlBarrierWait", "Ends a barrier that was begun before.", barrier).undefined(PART_OF_GROUP),
    op("spirv.GroupIAdd", "Sums or scans integers over a whole scope.", fold).undefined(PART_OF_GROUP),
    op("spirv.GroupFAdd", "Sums or scans floats over a whole scope, in any order.", fold).undefined(PART_OF_GROUP),
    op("spirv.KHR.GroupIMul", "Multiplies or scans integers over a whole scope.", fold).undefined(PART_OF_GROUP),
    op("spirv.KHR.GroupFMul", "Multiplies or scans floats over a whole scope, in any order.", fold).undefined(PART_OF_GROUP),
    op("spirv.GroupSMax", "Gives the signed maximum, or its scan, over a whole scope.", fold).undefined(PART_OF_GROUP),
    op("spirv.GroupSMin", "Gives the signed minimum, or its scan, over a whole scope.", fold).undefined(PART_OF_GROUP),
    op("spirv.GroupUMax", "Gives the unsigned maximum, or its scan, over a whole scope.", fold).undefined(PART_OF_GROUP),
    op("spirv.GroupUMin", "Gives the unsigned minimum, or its scan, over a whole scope.", fold).undefined(PART_OF_GROUP),
    op("spirv.GroupFMax", "Gives the largest number, or its scan, over a whole scope.", fold).undefined(PART_OF_GROUP),
    op("spirv.GroupFMin", "Gives the smallest number, or its scan, over a whole scope.", fold).undefined(PART_OF_GROUP),
    op("spirv.GroupNonUniformIAdd", "Sums or scans integers over the active invocations.", fold).undefined(BAD_CLUSTER),
    op("spirv.GroupNonUniformFAdd", "Sums or scans floats over the active invocations, in any order.", fold).undefined(BAD_CLUSTER),
    op("spirv.GroupNonUniformIMul", "Multiplies or scans integers over the active invocations.", fold).undefined(BAD_CLUSTER),
    op("spirv.GroupNonUniformFMul", "Multiplies or scans floats over the active invocations, in any order.", fold).undefined(BAD_CLUSTER),
    op("spirv.GroupNonUniformSMax", "Gives the signed maximum, or its scan, over the active invocations.", fold).undefined(BAD_CLUSTER),
    op("spirv.GroupNonUniformSMin", "Gives the signed minimum, or its scan, over the active invocations.", fold).undefined(BAD_CLUSTER),
    op("spirv.GroupNonUniformUMax", "Gives the unsigned maximum, or its scan, over the active invocations.", fold).undefined(BAD_CLUSTER),
    op("spirv.GroupNonUniformUMin", "Gives the unsigned minimum, or its scan, over the active invocations.", fold).undefined(BAD_CLUSTER),
    op("spirv.GroupNonUniformFMax", "Gives the largest number, or its scan, over the active invocations.", fold).undefined(BAD_CLUSTER),
    op("spirv.GroupNonUniformFMin", "Gives the smallest number, or its scan, over the active invocations.", fold).undefined(BAD_CLUSTER),
    op("spirv.GroupNonUniformBitwiseAnd", "Folds or scans bits with `and` over the active invocations.", fold).undefined(BAD_CLUSTER),
    op("spirv.GroupNonUniformBitwiseOr", "Folds or scans bits with `or` over the active invocations.", fold).undefined(BAD_CLUSTER),
    op("spirv.GroupNonUniformBitwiseXor", "Folds or scans bits with `xor` over the active invocations.", fold).undefined(BAD_CLUSTER),
    op("spirv.GroupNonUniformLogicalAnd", "Folds or scans booleans with `and` over the active invocations.", fold).undefined(BAD_CLUSTER),
    op("spirv.GroupNonUniformLogicalOr", "Folds or scans booleans with `or` over the active invocations.", fold).undefined(BAD_CLUSTER),
    op("spirv.GroupNonUniformLogicalXor", "Folds or scans booleans with `xor` over the active invocations.", fold).undefined(BAD_CLUSTER),
    op("spirv.GroupNonUniformAll", "Whether a condition holds in every active invocation.", fold),
    op("spirv.GroupNonUniformAny", "Whether a condition holds in some active invocation.", fold),
];

/// Whom the instruction `name` waits for, in the scope that SPIR-V calls `scope`.
fn scope_named(name: &str, scope: Option<&str>) -> Result<Scope> {
    match scope.unwrap_or("Subgroup") {
        "Workgroup" => Ok(Scope::Block),
        "Subgroup" if name.contains("NonUniform") || name.contains("Barrier") => Ok(Scope::ActiveLanes),
        "Subgroup" => Ok(Scope::Subgroup),
        other => Err(Fault::unsupported(format_args!("a group operation in the scope `{other}`"))),
    }
}

pub fn scope(op: &Operation) -> Result<Scope> {
    scope_named(&op.name, op.keywords("execution_scope").next())
}

fn barrier(d: &mut Decoder, op: &Operation) -> Result<()> {
    d.collective(scope(op)?, |_, _| Ok(()))
}

/// What the instruction `name` folds with.
fn combiner(name: &str) -> Option<Combiner> {
    let name = name.split_once("Group")?.1.trim_start_matches("NonUniform").trim_end_matches("KHR");
    Some(match name.trim_start_matches("Bitwise").trim_start_matches("Logical") {
        "IAdd" => Combiner::Int(IntOp::Add),
        "IMul" => Combiner::Int(IntOp::Mul),
        "SMax" => Combiner::Int(IntOp::MaxS),
        "SMin" => Combiner::Int(IntOp::MinS),
        "UMax" => Combiner::Int(IntOp::MaxU),
        "UMin" => Combiner::Int(IntOp::MinU),
        "And" | "All" => Combiner::Int(IntOp::And),
        "Or" | "Any" => Combiner::Int(IntOp::Or),
        "Xor" => Combiner::Int(IntOp::Xor),
        "FAdd" => Combiner::Float(FloatOp::Add),
        "FMul" => Combiner::Float(FloatOp::Mul),
        "FMax" => Combiner::Float(FloatOp::MaxNum),
        "FMin" => Combiner::Float(FloatOp::MinNum),
        _ => return None,
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Whole,
    Inclusive,
    Exclusive,
}

impl Extent {
    pub fn named(group_operation: Option<&str>) -> Result<Extent> {
        match group_operation.unwrap_or("Reduce") {
            "Reduce" | "ClusteredReduce" => Ok(Extent::Whole),
            "InclusiveScan" => Ok(Extent::Inclusive),
            "ExclusiveScan" => Ok(Extent::Exclusive),
            other => Err(Fault::unsupported(format_args!("the group operation `{other}`"))),
        }
    }
}

/// The size of a cluster, which must fit the subgroup.
pub fn cluster_size(size: Word, subgroup_size: usize) -> Result<usize> {
    let size = size.require("the cluster size")?;
    let rule = "a power of two within the subgroup's size";
    let refusal = || Undefined::Invalid { what: "the cluster size", value: size as i64, rule }.into();
    (size.is_power_of_two() && size <= subgroup_size as u64).then_some(size as usize).ok_or_else(refusal)
}

fn fold(d: &mut Decoder, op: &Operation) -> Result<()> {
    let extent = Extent::named(op.keywords("group_operation").next())?;
    fold_values(d, op, (combiner(&op.name).or_malformed("a reduction")?, scope(op)?, extent), &op.operands)
}

/// `operands` are the value and, for a clustered reduction, the cluster's size.
fn fold_values(
    d: &mut Decoder,
    op: &Operation,
    (combiner, scope, extent): (Combiner, Scope, Extent),
    operands: &[ValueId],
) -> Result<()> {
    let (&value, rest) = operands.split_first().or_malformed("a value")?;
    let (scalar, value, cluster) = (d.scalar_type(d.ty(value))?, d.slot(value)?, d.word_slots(rest)?.pop());
    let (kernel, out) = (combiner.kernel(d, scalar, Freedom::REORDER)?, d.result(op, 0)?);
    // A scan of extremes starts at an infinity, where a fold that skips NaN would start at NaN.
    let start = match combiner {
        Combiner::Float(FloatOp::MaxNum) => Combiner::Float(FloatOp::Maximum),
        Combiner::Float(FloatOp::MinNum) => Combiner::Float(FloatOp::Minimum),
        other => other,
    };
    let identity: Words = start.identity(scalar)?.into_iter().cycle().take(value.len as usize).collect();
    d.collective(scope, move |machine, members| {
        let lanes = machine.thread()?.launch.subgroup_size;
        let size = cluster.map(|slot| cluster_size(members[0].frame.word(slot), lanes)).transpose()?;
        for cluster in members.chunk_by_mut(|a, b| size.is_none_or(|size| a.lane / size == b.lane / size)) {
            let mut total = identity.clone();
            for (position, member) in cluster.iter_mut().enumerate() {
                let mut next = Words::from(&member.frame[value]);
                if position > 0 {
                    kernel.apply(&mut machine.latitude, [&total, &member.frame[value], &[]], &mut next)?;
                }
                let before = std::mem::replace(&mut total, next);
                member.frame.set_words(out, if extent == Extent::Exclusive { before } else { total.clone() });
            }
            if extent == Extent::Whole {
                cluster.iter_mut().for_each(|member| member.frame.set_words(out, total.iter().copied()));
            }
        }
        Ok(())
    })
}

/// The instruction that a function such as `_Z17__spirv_GroupIAddiij` stands for, if it is a barrier or a reduction.
pub fn builtin_instruction(function: &str) -> Option<&str> {
    let (length, rest) = function.strip_prefix("_Z")?.split_once("__spirv_")?;
    let name = rest.get(..length.parse::<usize>().ok()?.checked_sub("__spirv_".len())?)?;
    (name.starts_with("ControlBarrier") || combiner(name).is_some()).then_some(name)
}

/// Decodes a call that stands for the instruction `name`. The scope and the group operation are its first operands.
pub fn builtin_call(d: &mut Decoder, op: &Operation, name: &str, operands: &[ValueId]) -> Result<()> {
    let keyword = |index: usize, keywords: [&'static str; 4]| {
        let number = operands.get(index).and_then(|&value| constant_integer(d, value));
        let found = number.and_then(|number| keywords.get(number as usize).copied());
        found.ok_or_else(|| Fault::unsupported(format_args!("a call of `{name}` with this operand {index}")))
    };
    let scope = scope_named(name, Some(keyword(0, SCOPES)?))?;
    match combiner(name) {
        Some(combiner) => {
            let extent = Extent::named(Some(keyword(1, GROUP_OPERATIONS)?))?;
            fold_values(d, op, (combiner, scope, extent), &operands[2..])
        }
        None if name.contains("Arrive") => Ok(()),
        None => d.collective(scope, |_, _| Ok(())),
    }
}
