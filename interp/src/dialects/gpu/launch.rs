//! Launches, and the buffers that a kernel declares.

use referee_ir::dialects::gpu::{passed_signature, workgroup_parameters};
use referee_ir::{Attribute, Operation, SymbolId, ValueId};

use super::ids::{self, Id};
use crate::decode::Decoder;
use crate::exec::{Dim3, Frame, Launch, Owner, Slot, Work};
use crate::fault::{OrMalformed, check_equal, well_formed};
use crate::{Fault, Result, ScalarType, Storage, Value, View, Word};

/// Enough for the widest access that a thread makes.
const KERNEL_BUFFER_ALIGNMENT: u64 = 16;

/// The operands that shape a launch: each a slot and a width.
struct Sizes {
    /// Of the grid, the block and, if given, the cluster.
    axes: Vec<(Slot, u32)>,
    dynamic_memory: Option<Slot>,
}

impl Sizes {
    /// `groups` are the operand groups from the grid's size to that of dynamic memory.
    fn new(d: &Decoder, groups: &[&[ValueId]]) -> Result<Sizes> {
        let (memory, axes) = groups.split_last().or_malformed("the sizes of a launch")?;
        let axis = |value| Ok((d.slot(value)?, d.scalar_type(d.ty(value))?.width().min(64)));
        let axes = axes.concat().into_iter().map(axis).collect::<Result<Vec<_>>>()?;
        well_formed(matches!(axes.len(), 6 | 9), "three sizes each for the grid and the block")?;
        Ok(Sizes { axes, dynamic_memory: d.word_slots(memory)?.pop() })
    }

    /// A size below one launches no thread.
    fn launch(&self, frame: &Frame) -> Result<Launch> {
        let size = |slot, width| {
            let word: Word = frame.word(slot);
            word.require("the size of a launch").map(|_| word.signed(width).max(0) as u64)
        };
        let mut sizes = [[1; 3]; 3];
        for (out, &(slot, width)) in sizes.as_flattened_mut().iter_mut().zip(&self.axes) {
            *out = size(slot, width)?;
        }
        let [grid, block, cluster] = sizes;
        let dynamic_memory = self.dynamic_memory.map_or(Ok(0), |slot| size(slot, 32))?;
        Ok(Launch { cluster: cluster.map(|size| size.max(1)), dynamic_memory, ..Launch::new(grid, block) })
    }
}

/// Makes the buffers in `values`: first those that the block shares, then those of each thread.
fn attributions(d: &mut Decoder, op: &Operation, values: &[ValueId]) -> Result<()> {
    let shared = op.integer("workgroup_attributions").unwrap_or(0).clamp(0, values.len() as i64) as usize;
    for (index, &value) in values.iter().enumerate() {
        let (ty, is_shared) = (d.ty(value), index < shared);
        let shape = ty.static_shape().ok_or_else(|| Fault::unsupported("a kernel's buffer of unknown size"))?;
        let (list, at) =
            if is_shared { ("workgroup_attrib_attrs", index) } else { ("private_attrib_attrs", index - shared) };
        let asked = || op.attribute(list)?.as_array()?.get(at)?.as_dictionary()?.get("llvm.align")?.as_integer();
        let align = asked().map_or(0, |align| align as u64).max(KERNEL_BUFFER_ALIGNMENT);
        let (element, mut view) = (d.layout(ty.element())?, View::contiguous(0, &shape));
        ty.as_memref().and_then(|memref| memref.strided_layout()).iter().for_each(|layout| view.adopt(layout));
        let size = view.extent().and_then(|count| count.checked_mul(element.size)).unwrap_or(u64::MAX);
        let (out, align) = (d.define(value)?.slot()?, align.max(element.align));
        d.emit(move |machine, frame| {
            let address = match is_shared {
                true => machine.block_storage(Owner::Value(value), size, align)?,
                false => machine.memory.allocate(size, align, Storage::Stack).inspect(|&it| frame.stack.push(it))?,
            };
            frame.set_words(out, [Word::new(address); 2].into_iter().chain(view.words().skip(2)));
            machine.spend(size / 1024)
        })?;
    }
    Ok(())
}

/// Makes the buffers that follow a kernel's parameters, and says how many parameters it has.
pub(crate) fn function_attributions(d: &mut Decoder, function: &Operation, arguments: &[ValueId]) -> Result<usize> {
    let lowered = workgroup_parameters(function);
    if let Some(count) = arguments.len().checked_sub(lowered.len()).filter(|_| !lowered.is_empty()) {
        for (&value, (length, element)) in arguments[count..].iter().zip(lowered) {
            let (element, out) = (d.layout(&element)?, d.define(value)?.slot()?);
            let (size, align) = (element.size.saturating_mul(length), element.align.max(KERNEL_BUFFER_ALIGNMENT));
            d.emit(move |machine, frame| {
                frame.set_word(out, Word::new(machine.block_storage(Owner::Value(value), size, align)?));
                machine.spend(size / 1024)
            })?;
        }
        return Ok(count);
    }
    let count = function.signature().filter(|_| function.is("gpu.func")).map_or(arguments.len(), |it| it.inputs.len());
    attributions(d, function, arguments.get(count..).or_malformed("an argument for each parameter")?).map(|()| count)
}

pub fn dynamic_memory(d: &mut Decoder, op: &Operation) -> Result<()> {
    let out = d.result(op, 0)?;
    d.emit(move |machine, frame| {
        let size = machine.thread()?.launch.dynamic_memory;
        let address = machine.dynamic_memory()?;
        frame.set_words(out, View::contiguous(address, &[size as i64]).words());
        Ok(())
    })
}

pub fn region<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    const IDS: [Id; 6] = [Id::Block, Id::Thread, Id::GridSize, Id::BlockSize, Id::Cluster, Id::ClusterSize];
    let groups = op.operand_groups().or_malformed("operand segment sizes")?;
    let sizes = Sizes::new(d, groups.get(1..).unwrap_or_default())?;
    let (region, entry) = (d.region(op, 0)?, op.body().or_malformed("a body")?);
    let (places, buffers) = entry.arguments.split_at_checked(2 * sizes.axes.len()).or_malformed("a thread's ids")?;
    let body = d.separately(|d| {
        for (index, &value) in places.iter().enumerate() {
            let out = d.define(value)?.slot()?;
            ids::read(d, IDS[index / 3], index % 3, 0..u64::MAX, out)?;
        }
        attributions(d, op, buffers)?;
        let arguments = d.places(&entry.arguments)?;
        d.inline(region, &arguments, &[]).map(|()| Default::default())
    })?;
    d.emit(move |machine, frame| machine.run_threads(sizes.launch(frame)?, Work::Region(&body, frame)).map(drop))?;
    super::tokens(d, op)
}

/// For each parameter of the kernel, where its words are and how wide each is there.
///
/// A lowered kernel takes a memref as the words of its descriptor or as a bare pointer, and may have a narrow `index`.
fn kernel_arguments(d: &Decoder, kernel: &Operation, operands: &[ValueId]) -> Result<Vec<Vec<(usize, u32)>>> {
    let parameters = passed_signature(kernel).or_malformed("a kernel")?.inputs;
    let widths = |ty| Ok(d.layout(ty)?.scalars().into_iter().flat_map(ScalarType::word_widths).collect());
    let widths: Vec<Vec<u32>> = parameters.iter().map(widths).collect::<Result<_>>()?;
    for is_bare in [false, true] {
        let mut words = Vec::new();
        for &value in operands {
            let slot = d.slot(value)?;
            words.extend(if is_bare && d.ty(value).as_memref().is_some() { slot.part(1, 1)? } else { slot }.range());
        }
        if words.len() == widths.iter().map(Vec::len).sum() {
            let mut words = words.into_iter();
            let take = |widths: &Vec<u32>| widths.iter().zip(words.by_ref()).map(|(&width, at)| (at, width)).collect();
            return Ok(widths.iter().map(take).collect());
        }
    }
    Err(Fault::unsupported("a kernel whose parameters do not match the launch's operands"))
}

/// From `#spirv.entry_point_abi<workgroup_size = [8, 4, 1]>`.
fn workgroup_size(abi: &Attribute) -> Option<Vec<i64>> {
    let (_, list) = abi.as_dialect()?.body.as_deref()?.split_once("workgroup_size = [")?;
    list.split_once(']')?.0.split(',').map(|size| size.trim().parse().ok()).collect()
}

/// The sizes that a kernel says it is launched with: of the grid, and of the block.
pub fn known_sizes(kernel: &Operation) -> [Option<Dim3>; 2] {
    let names: [&[&str]; 2] = [
        &["known_grid_size", "gpu.known_grid_size"],
        &["known_block_size", "gpu.known_block_size", "nvvm.reqntid", "spirv.entry_point_abi"],
    ];
    names.map(|names| {
        let sizes =
            names.iter().find_map(|name| kernel.integers(name).or_else(|| workgroup_size(kernel.attribute(name)?)))?;
        Some(std::array::from_fn(|axis| sizes.get(axis).map_or(1, |&size| size as u64)))
    })
}

fn kernel(d: &Decoder, op: &Operation) -> Result<SymbolId> {
    let with_body = d.referenced(op, "kernel").ok().filter(|&it| d.program.symbols.get(it).op.body().is_some());
    with_body.ok_or_else(|| Fault::unsupported("a launch of a kernel that is compiled or has no body"))
}

pub fn function<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    let groups = op.operand_groups().or_malformed("operand segment sizes")?;
    // MLIR 16 and 17 have neither clusters nor a stream.
    let arguments_at = if groups.len() == 9 { 8 } else { 11 };
    let operands = groups.get(arguments_at).or_malformed("operand segment sizes")?;
    let (sizes, symbol) = (Sizes::new(d, &groups[1..arguments_at])?, kernel(d, op)?);
    let kernel = d.program.symbols.get(symbol).op;
    let (parameters, mut known) = (kernel_arguments(d, kernel, operands)?, known_sizes(kernel));
    // A SPIR-V workgroup size promises nothing about launches, but lowering gives it to a kernel that asks for its size.
    if kernel.attribute("spirv.entry_point_abi").and_then(workgroup_size).is_some()
        && !d.program.own_operations(symbol).iter().any(|op| op.is("gpu.block_dim"))
    {
        known[1] = None;
    }
    d.emit(move |machine, frame| {
        let launch = sizes.launch(frame)?;
        for (known, actual) in known.iter().zip([launch.grid, launch.block]) {
            let mut axes = known.iter().flatten().zip(actual);
            axes.try_for_each(|(&known, actual)| check_equal("the size of a launch", known as i64, actual as i64))?;
        }
        let value = |words: &Vec<(usize, u32)>| {
            Value::Words(words.iter().map(|&(at, width)| frame.words[at].truncated(width)).collect())
        };
        let arguments: Vec<_> = parameters.iter().map(value).collect();
        machine.run_threads(launch, Work::Function(symbol, &|_| arguments.clone())).map(drop)
    })?;
    super::tokens(d, op)
}
