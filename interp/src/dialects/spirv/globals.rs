//! Global variables and specialisation constants.

use referee_ir::dialects::spirv;
use referee_ir::{OpId, Operation, SymbolId};

use super::memory::{VARIABLE_ALIGNMENT, pointee};
use crate::decode::Decoder;
use crate::dialects::gpu::ids::Id;
use crate::exec::{Owner, Slot, Thread};
use crate::fault::{OrMalformed, well_formed};
use crate::table::{OpDef, declaration, op};
use crate::{Fault, Layout, Program, Result, ScalarType, Word, constant_words};

/// How deep composites of specialisation constants may nest, which also ends a cycle.
const DEEPEST_NESTING: usize = 64;

#[rustfmt::skip]
pub static OPS: &[OpDef] = &[
    declaration("spirv.GlobalVariable", "Defines memory of a storage class, or names a built-in value."),
    op("spirv.mlir.addressof", "Gives a pointer to a global variable.", address_of),
    declaration("spirv.SpecConstant", "Defines a constant that the host may replace; here it keeps its default."),
    declaration("spirv.SpecConstantComposite", "Defines a composite of specialisation constants."),
    declaration("spirv.EXT.SpecConstantCompositeReplicate", "Defines a composite whose members are all one specialisation constant."),
    op("spirv.mlir.referenceof", "Gives the value of a specialisation constant.", reference_of),
];

/// In a launch, each workgroup has its own `Workgroup` variables and each invocation its own `Private` ones.
fn address_of(d: &mut Decoder, op: &Operation) -> Result<()> {
    let symbol = d.referenced(op, "variable")?;
    let global = d.program.symbols.get(symbol).op;
    let ty = global.attribute("type").and_then(|ty| ty.as_type()).or_malformed("a global variable")?;
    let (size, out) = (pointee(d, ty)?.size, d.result(op, 0)?);
    if global.flag("aliased") {
        return Err(Fault::unsupported("a global variable that shares its memory with others"));
    }
    if let Some(name) = global.string("built_in") {
        return built_in(d, global.id, name, pointee(d, ty)?, out);
    }
    let class = spirv::storage_class(ty).or_malformed("a pointer")?;
    let (is_private, is_shared) = (&*class == "Private", &*class == "Workgroup");
    let (id, is_initialised) = (global.id, global.attribute("initializer").is_some());
    d.emit(move |machine, frame| {
        let address = match machine.thread().ok().filter(|_| is_private || is_shared) {
            Some(_) if is_initialised => return Err(Fault::unsupported("an initialised variable of each invocation")),
            Some(thread) => {
                let owner = Owner::Op(id, if is_private { thread.index as u32 } else { 0 });
                machine.block_storage(owner, size, VARIABLE_ALIGNMENT)?
            }
            None => machine.global(symbol)?,
        };
        frame.set_word(out, Word::new(address));
        Ok(())
    })
}

fn built_in(d: &mut Decoder, global: OpId, name: &str, layout: Layout, out: Slot) -> Result<()> {
    let value: fn(&Thread, usize) -> u64 = match name {
        "LocalInvocationId" => |thread, axis| Id::Thread.of(thread, axis),
        "GlobalInvocationId" => |thread, axis| Id::Global.of(thread, axis),
        "WorkgroupId" => |thread, axis| Id::Block.of(thread, axis),
        "WorkgroupSize" | "EnqueuedWorkgroupSize" => |thread, axis| Id::BlockSize.of(thread, axis),
        "NumWorkgroups" => |thread, axis| Id::GridSize.of(thread, axis),
        "GlobalSize" => |thread, axis| thread.launch.grid[axis] * thread.launch.block[axis],
        "LocalInvocationIndex" => |thread, _| thread.index as u64,
        "SubgroupLocalInvocationId" => |thread, _| Id::Lane.of(thread, 0),
        "SubgroupId" => |thread, _| Id::Subgroup.of(thread, 0),
        "SubgroupSize" | "SubgroupMaxSize" => |thread, _| Id::SubgroupSize.of(thread, 0),
        "NumSubgroups" | "NumEnqueuedSubgroups" => |thread, _| Id::Subgroups.of(thread, 0),
        _ => return Err(Fault::unsupported(format_args!("the built-in variable `{name}`"))),
    };
    let width = match layout.first_scalar() {
        Some(ScalarType::Int(width @ ..=64)) if layout.words <= 3 => width,
        _ => return Err(Fault::unsupported(format_args!("this type for the built-in variable `{name}`"))),
    };
    d.emit(move |machine, frame| {
        let thread = *machine.thread()?;
        let words: [Word; 3] = std::array::from_fn(|axis| Word::new(value(&thread, axis)).truncated(width));
        let address = machine.block_storage(Owner::Op(global, thread.index as u32), layout.size, VARIABLE_ALIGNMENT)?;
        frame.set_word(out, Word::new(address));
        machine.memory.store(address, &layout, &words[..layout.words])
    })
}

fn reference_of(d: &mut Decoder, op: &Operation) -> Result<()> {
    let layout = d.layout(d.result_type(op, 0)?)?;
    d.temporary(layout.words)?;
    let slot = d.constant(&default_value(d.program, d.referenced(op, "spec_const")?, &layout, 0)?)?;
    d.alias(op, 0, slot)
}

/// The words that a global variable starts with, if it names an initialiser.
pub(crate) fn initial_value(program: &Program, global: SymbolId, layout: &Layout) -> Option<Result<Vec<Word>>> {
    let path = program.symbols.get(global).op.attribute("initializer")?.as_symbol_ref()?;
    let initialiser = program.symbols.resolve(global, path).or_malformed("an initialiser that is defined");
    Some(initialiser.and_then(|initialiser| default_value(program, initialiser, layout, 0)))
}

fn default_value(program: &Program, symbol: SymbolId, layout: &Layout, depth: usize) -> Result<Vec<Word>> {
    let op = program.symbols.get(symbol).op;
    if let Some(value) = op.attribute("default_value") {
        return constant_words(program.module, value, layout);
    }
    let members = op.attribute("constituents").and_then(|all| all.as_array());
    let members = members.or(op.attribute("constituent").map(std::slice::from_ref)).filter(|_| depth < DEEPEST_NESTING);
    let mut words = Vec::new();
    for member in members.ok_or_else(|| Fault::unsupported(format_args!("the value of a `{}`", op.name)))? {
        let member = member.as_symbol_ref().and_then(|path| program.symbols.resolve(symbol, path));
        let member = member.or_malformed("a specialisation constant")?;
        let definition = program.symbols.get(member).op;
        let ty = definition.attribute("type").and_then(|ty| ty.as_type());
        let ty = ty.or(definition.attribute("default_value").and_then(|value| value.ty())).or_malformed("a type")?;
        let own = program.layout(ty)?;
        well_formed(words.len() + own.words <= layout.words, "members that fit the composite")?;
        words.extend(default_value(program, member, &own, depth + 1)?);
    }
    well_formed(!words.is_empty() && layout.words.is_multiple_of(words.len()), "members that fill the composite")?;
    Ok(words.repeat(layout.words / words.len()))
}
