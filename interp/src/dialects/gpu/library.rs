//! Declared-only functions of the GPU toolchains: libdevice, ROCm's math, and the runner's wrappers of the drivers.

use referee_ir::dialects::llvm::LlvmType;
use referee_ir::float::Magnitude;
use referee_ir::{Operation, Type};

use super::{host, tensor_map, vendors};
use crate::decode::Decoder;
use crate::dialects::scalar_ops::{float_to_int_power, same_words, uniform};
use crate::fault::{OrMalformed, well_formed};
use crate::runtime::printf;
use crate::scalar::{FloatOp, IntFlags, IntOp, Kernel};
use crate::{Cause, Fault, Result, ScalarType, Storage, Word};

type Decode = fn(&mut Decoder, &Operation) -> Result<()>;

/// The name in libm of a function of libdevice or of ROCm's library.
pub(crate) fn libm_name(name: &str) -> &str {
    let of_rocm = || Some(name.strip_prefix("__ocml_")?.rsplit_once("_f")?.0);
    name.strip_prefix("__nv_fast_").or(name.strip_prefix("__nv_")).or_else(of_rocm).unwrap_or(name)
}

/// The decoder of a call to a function that libm does not have.
pub(crate) fn function(name: &str) -> Option<Decode> {
    Some(match name {
        "__nv_abs" | "__nv_llabs" => |d, op| d.int_op(op, IntOp::Abs, IntFlags::empty()),
        "__nv_powi" | "__nv_powif" | "__ocml_pown_f16" | "__ocml_pown_f32" | "__ocml_pown_f64" => float_to_int_power,
        "__nv_fast_fdividef" => |d, op| d.float_op(op, FloatOp::Div),
        "__nv_isnand" | "__nv_isnanf" => |d, op| classify(d, op, |it| matches!(it, Magnitude::Nan)),
        "__nv_isinfd" | "__nv_isinff" => |d, op| classify(d, op, |it| matches!(it, Magnitude::Infinite)),
        "__nv_isfinited" | "__nv_finitef" => |d, op| classify(d, op, |it| matches!(it, Magnitude::Finite { .. })),
        "__nv_sincos" | "__nv_sincosf" | "__nv_fast_sincosf" => sine_and_cosine,
        "vprintf" => vprintf,
        "__ockl_printf_begin" => |d, op| uniform(d, op, Word::ZERO),
        "__ockl_printf_append_string_n" | "__ockl_printf_append_args" => vendors::append_to_message,
        "__assertfail" => assert_fail,
        "mgpuStreamCreate" | "mgpuEventCreate" => |d, op| uniform(d, op, Word::new(1)),
        "mgpuStreamDestroy"
        | "mgpuStreamSynchronize"
        | "mgpuStreamWaitEvent"
        | "mgpuEventDestroy"
        | "mgpuEventSynchronize"
        | "mgpuEventRecord"
        | "mgpuSetDefaultDevice"
        | "mgpuMemHostRegisterMemRef"
        | "mgpuMemHostUnregisterMemRef" => |_, op| well_formed(op.results.is_empty(), "no result"),
        "mgpuMemGetDeviceMemRef1dFloat" | "mgpuMemGetDeviceMemRef1dInt32" => same_words,
        "mgpuTensorMapEncodeTiledMemref" => tensor_map::encode,
        "mgpuMemAlloc" => allocate,
        "mgpuMemFree" => free,
        "mgpuMemcpy" => copy,
        "mgpuMemset16" | "mgpuMemset32" => set,
        "fillI32Buffer" | "fillF32Buffer" => host::memset,
        _ if name.starts_with("fillResource") => host::memset,
        _ if vendors::is_thread_function(name) => vendors::thread_function,
        _ => return None,
    })
}

fn classify(d: &mut Decoder, op: &Operation, test: fn(Magnitude) -> bool) -> Result<()> {
    let (format, result) = (d.float_format(d.operand_value(op, 0)?)?, d.scalar_type(d.result_type(op, 0)?)?);
    let lane = move |_: &mut _, [bits]: [u128; 1]| Ok(Some(test(format.unpack(bits).magnitude).into()));
    d.map_op(op, Kernel::strict([ScalarType::Float(format)], result, lane))
}

fn sine_and_cosine(d: &mut Decoder, op: &Operation) -> Result<()> {
    use crate::scalar::MathFn::{Cos, Sin};
    let (angle, format) = (d.word_operand(op, 0)?, d.float_format(d.operand_value(op, 0)?)?);
    for (index, function) in [(1, Sin), (2, Cos)] {
        let (target, value) = (d.word_operand(op, index)?, d.temporary(1)?);
        d.apply(d.float_kernel(FloatOp::Math(function), format, d.freedom(op))?, &[angle], value)?;
        d.emit(move |machine, frame| {
            machine.memory.store_word(frame.word(target).require("the address")?, format.width(), frame.word(value))
        })?;
    }
    Ok(())
}

/// Its second operand points to a struct of the values, whose types are those that it was allocated with.
fn vprintf(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (format, values) = (d.word_operand(op, 0)?, d.word_operand(op, 1)?);
    let allocated = d.definition(op.operands[1]).and_then(|it| it.attribute("elem_type")?.as_type());
    let Some((Some(LlvmType::Struct { fields, .. }), ty)) = allocated.map(|ty| (LlvmType::of(ty), ty)) else {
        return Err(Fault::unsupported("`vprintf` of values whose types are not at hand"));
    };
    let (layout, types): (_, Vec<Type>) = (d.layout(ty)?, fields);
    well_formed(layout.words == types.len(), "scalars to print")?;
    d.emit(move |machine, frame| {
        let text = machine.memory.c_string(frame.word(format).require("the format")?)?;
        let mut words = vec![Word::ZERO; layout.words];
        machine.memory.load(frame.word(values).require("the address")?, &layout, &mut words)?;
        printf::print(machine, &text, words.into_iter().zip(&types))
    })?;
    op.results.first().map_or(Ok(()), |_| uniform(d, op, Word::UNDEFINED))
}

fn assert_fail(d: &mut Decoder, op: &Operation) -> Result<()> {
    let message = d.word_operand(op, 0)?;
    d.emit(move |machine, frame| {
        let text = machine.memory.c_string(frame.word(message).require("the message")?)?;
        Err(Cause::AssertionFailed(String::from_utf8_lossy(&text).into()).into())
    })
}

fn allocate(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (size, out) = (d.word_operand(op, 0)?, d.result(op, 0)?);
    d.emit(move |machine, frame| {
        let size = frame.word(size).require("the size")?;
        frame.set_word(out, Word::new(machine.memory.allocate(size, host::DEVICE_ALIGNMENT, Storage::Heap)?));
        machine.spend(size / 1024)
    })
}

fn free(d: &mut Decoder, op: &Operation) -> Result<()> {
    let address = d.word_operand(op, 0)?;
    d.emit(move |machine, frame| machine.deallocate(frame.word(address).require("the address")?))
}

fn copy(d: &mut Decoder, op: &Operation) -> Result<()> {
    let operands = d.word_slots(op.operands.get(..3).or_malformed("three operands")?)?;
    d.emit(move |machine, frame| {
        let [to, from, length] = [0, 1, 2].map(|at| frame.word(operands[at]).require("an operand of the copy"));
        let length = length?;
        machine.memory.copy(from?, to?, length).and_then(|()| machine.spend(length / 16))
    })
}

fn set(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (to, value, count) = (d.word_operand(op, 0)?, d.word_operand(op, 1)?, d.word_operand(op, 2)?);
    let layout = d.layout(d.operand_type(op, 1)?)?;
    d.emit(move |machine, frame| {
        let (to, count) = (frame.word(to).require("the address")?, frame.word(count).require("the count")?);
        machine.spend(count)?;
        (0..count).try_for_each(|at| machine.memory.store(to.wrapping_add(at * layout.size), &layout, &frame[value]))
    })
}
