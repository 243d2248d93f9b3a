//! Matrices that a subgroup holds in a way of its own: `gpu.subgroup_mma_*`, and the tile accesses of `nvvm.wmma`.

use referee_ir::dialects::gpu::{MmaMatrix, held_as};
use referee_ir::float::Format;
use referee_ir::{Operation, Type, ValueId};

use super::fragment::{Arrangement, Fragment};
use super::product::{Element, Operand, multiply_accumulate};
use crate::decode::Decoder;
use crate::exec::{Frame, Member, Slot, WARP_SIZE};
use crate::fault::{OrMalformed, well_formed};
use crate::scalar::{FloatOp, Freedom, IntFlags, IntFn, IntOp, Kernel};
use crate::table::{OpDef, op};
use crate::view::element_address;
use crate::{Fault, Layout, Result, Undefined, Word};

pub const WHOLE_WARP: &str = "Unless all 32 lanes of the warp reach it.";
pub const BAD_TILE: &str = "Unless all 32 lanes reach it with one address, and the tile lies within its allocation.";
pub const OPEN_SUM: &str = "Floats are summed in any order, with at least the result's precision.";

/// `nvvm.wmma` has this many halves in each lane's A and B, whatever their shape.
const HALVES_IN_A_FACTOR: usize = 16;

#[rustfmt::skip]
pub static OPS: &[OpDef] = &[
    op("gpu.subgroup_mma_load_matrix", "Reads a tile whose rows, or with `transpose` columns, are `leadDimension` elements apart.", load_matrix).undefined(BAD_TILE),
    op("gpu.subgroup_mma_store_matrix", "Writes a tile whose rows, or with `transpose` columns, are `leadDimension` elements apart.", store_matrix).undefined(BAD_TILE),
    op("gpu.subgroup_mma_compute", "Gives A * B + C. Integers wrap.", compute).undefined(WHOLE_WARP).latitude("Floats are summed in any order, and f32 factors may be cut to tf32."),
    op("gpu.subgroup_mma_constant_matrix", "Gives a matrix whose elements are all the operand.", constant_matrix),
    op("gpu.subgroup_mma_elementwise", "Applies an operation to each element.", elementwise).latitude("`maxf` and `minf` of two zeros give either."),
    op("gpu.subgroup_mma_extract_thread_local", "Gives one of the elements that this lane holds.", extract).undefined("If the lane holds no such element."),
    op("gpu.subgroup_mma_insert_thread_local", "Replaces one of the elements that this lane holds.", insert).undefined("If the lane holds no such element."),
];

/// What one lane holds of a matrix: as many numbers as its lowering to `nvvm` has.
pub(crate) fn lane_layout(ty: &Type) -> Option<Result<Layout>> {
    let matrix = MmaMatrix::of(ty)?;
    let is_padded = !matrix.is_accumulator && matrix.element.as_float() == Some(Format::F16);
    let count = (matrix.rows * matrix.columns).div_ceil(WARP_SIZE).max(if is_padded { HALVES_IN_A_FACTOR } else { 1 });
    Some(Layout::of(&Type::vector(&[count as i64], matrix.element), 1))
}

fn matrix_type(d: &Decoder, value: ValueId) -> Result<MmaMatrix> {
    MmaMatrix::of(d.ty(value)).or_malformed("a `!gpu.mma_matrix`")
}

fn operand(d: &Decoder, value: ValueId) -> Result<Operand> {
    let matrix = matrix_type(d, value)?;
    let element = match Element::of(&matrix.element)? {
        Element::Float(Format::F32) if !matrix.is_accumulator => Element::F32OrTf32,
        element => element,
    };
    let fragment = Fragment::new(d, &[value], [matrix.rows, matrix.columns], element.width(), Arrangement::Opaque)?;
    Ok(Operand { fragment, element })
}

fn result(d: &mut Decoder, op: &Operation) -> Result<Operand> {
    d.result(op, 0).and_then(|_| operand(d, op.results[0]))
}

/// Finds the address of something from a lane's values.
pub type Locate = Box<dyn Fn(&Frame) -> Result<u64> + Send + Sync>;

pub fn pointer(slot: Slot) -> Locate {
    Box::new(move |frame| frame.word(slot).require("the address"))
}

/// The element of `memref` at `indices`.
pub fn element(d: &Decoder, memref: ValueId, indices: &[ValueId]) -> Result<Locate> {
    let ty = held_as(d.ty(memref)).unwrap_or(d.ty(memref).clone());
    let (size, slot, indices) = (d.layout(ty.element())?.size, d.slot(memref)?, d.word_slots(indices)?);
    well_formed(slot.len as usize == 3 + 2 * indices.len(), "an index for each dimension")?;
    Ok(Box::new(move |frame| frame.view(slot)?.address(&frame.indices(&indices)?, size)))
}

/// A matrix in memory.
pub struct Tile {
    pub fragment: Fragment,
    pub start: Locate,
    /// The elements from one line to the next, as a 32-bit number.
    pub stride: Slot,
    /// Whether the lines are columns.
    pub is_transposed: bool,
}

impl Tile {
    /// The address of each element, in row-major order.
    fn addresses(&self, warp: &[Member]) -> Result<Vec<u64>> {
        let place = |member: &Member| -> Result<_> {
            Ok(((self.start)(member.frame)?, member.frame.word(self.stride).require("the stride")? as i32))
        };
        let (start, stride) = place(&warp[0])?;
        for member in warp {
            if place(member)? != (start, stride) {
                return Err(Undefined::Rule("the lanes of a warp disagree on where its tile is").into());
            }
        }
        let Fragment { rows, columns, width, .. } = self.fragment;
        let address = |position: usize| {
            let (row, column) = ((position / columns) as i64, (position % columns) as i64);
            let (line, along) = if self.is_transposed { (column, row) } else { (row, column) };
            element_address(start, line * i64::from(stride) + along, (width / 8).into())
        };
        (0..rows * columns).map(address).collect()
    }

    fn require_bytes(&self) -> Result<()> {
        self.fragment.width.is_multiple_of(8).then_some(()).ok_or_else(|| Fault::unsupported("a tile of packed bits"))
    }

    pub fn load(self, d: &mut Decoder) -> Result<()> {
        self.require_bytes()?;
        d.whole_warp(move |machine, warp| self.fragment.load(machine, &self.addresses(warp)?, warp))
    }

    pub fn store(self, d: &mut Decoder) -> Result<()> {
        self.require_bytes()?;
        d.whole_warp(move |machine, warp| self.fragment.store(machine, &self.addresses(warp)?, warp))
    }
}

/// `place` is a memref and its indices.
fn tile(d: &mut Decoder, op: &Operation, fragment: Fragment, place: &[ValueId]) -> Result<Tile> {
    let (&memref, indices) = place.split_first().or_malformed("a memref")?;
    let stride = d.index_constant(op.integer("leadDimension").or_malformed("a leading dimension")?)?;
    Ok(Tile { fragment, start: element(d, memref, indices)?, stride, is_transposed: op.flag("transpose") })
}

fn load_matrix(d: &mut Decoder, op: &Operation) -> Result<()> {
    let fragment = result(d, op)?.fragment;
    tile(d, op, fragment, &op.operands)?.load(d)
}

fn store_matrix(d: &mut Decoder, op: &Operation) -> Result<()> {
    let fragment = operand(d, d.operand_value(op, 0)?)?.fragment;
    tile(d, op, fragment, &op.operands[1..])?.store(d)
}

fn compute(d: &mut Decoder, op: &Operation) -> Result<()> {
    let [a, b, c] = [0, 1, 2].map(|index| operand(d, d.operand_value(op, index)?));
    let result = result(d, op)?;
    multiply_accumulate(d, [a?, b?, c?], result, false, None)
}

fn constant_matrix(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (value, count) = (d.word_operand(op, 0)?, d.layout(d.result_type(op, 0)?)?.words);
    let all = d.splat(value, count)?;
    d.alias(op, 0, all)
}

fn elementwise(d: &mut Decoder, op: &Operation) -> Result<()> {
    let name = op.keywords("opType").chain(op.keywords("operation")).next().or_malformed("an operation")?;
    let either_zero = |d: &mut Decoder, float_op| {
        let kernel = d.float_kernel(float_op, d.float_format(d.result_value(op, 0)?)?, Freedom::NO_SIGNED_ZERO)?;
        d.map_op(op, kernel)
    };
    let int = |d: &mut Decoder, int_op| d.int_op(op, int_op, IntFlags::empty());
    match name {
        "addf" => d.float_op(op, FloatOp::Add),
        "subf" => d.float_op(op, FloatOp::Sub),
        "mulf" => d.float_op(op, FloatOp::Mul),
        "divf" => d.float_op(op, FloatOp::Div),
        "negatef" => d.float_op(op, FloatOp::Neg),
        "maxf" => either_zero(d, FloatOp::Maximum),
        "minf" => either_zero(d, FloatOp::Minimum),
        "addi" => int(d, IntOp::Add),
        "subi" => int(d, IntOp::Sub),
        "muli" => int(d, IntOp::Mul),
        "divs" => int(d, IntOp::DivS),
        "divu" => int(d, IntOp::DivU),
        "negates" => {
            let (value, out) = (d.operand(op, 0)?, d.result(op, 0)?);
            well_formed(value.len == out.len, "an operand of the result's type")?;
            let zeros = d.constant(&vec![Word::ZERO; out.len as usize])?;
            d.apply(Kernel::int(IntFn::new(IntOp::Sub, d.int_width(op.results[0])?)), &[zeros, value], out)
        }
        "extf" | "truncf" => {
            let (from, to) = (d.float_format(d.operand_value(op, 0)?)?, d.float_format(d.result_value(op, 0)?)?);
            let (value, out) = (d.operand(op, 0)?, d.result(op, 0)?);
            // One side may hold its elements more often than the other.
            let repeated = d.splat(value, out.len.div_ceil(value.len) as usize)?.part(0, out.len as usize)?;
            d.apply(Kernel::float_to_float(from, to, None, Freedom::empty()), &[repeated], out)
        }
        _ => Err(Fault::unsupported(format_args!("the elementwise operation `{name}`"))),
    }
}

/// The slot of the matrix in operand `at`, how many elements a lane has of it, and the index that follows it.
fn own_element(d: &Decoder, op: &Operation, at: usize) -> Result<(Slot, usize, Slot)> {
    let matrix = matrix_type(d, d.operand_value(op, at)?)?;
    let [index] = d.trailing_indices(op, at + 1)?[..] else {
        return Err(Fault::unsupported("a lane's element under several indices"));
    };
    Ok((d.operand(op, at)?, (matrix.rows * matrix.columns).div_ceil(WARP_SIZE).max(1), index))
}

fn own_index(frame: &Frame, index: Slot, count: usize) -> Result<usize> {
    let index = frame.index(index)?;
    crate::fault::check_index(0, index, count as i64).map(|()| index as usize)
}

fn extract(d: &mut Decoder, op: &Operation) -> Result<()> {
    let ((matrix, count, index), out) = (own_element(d, op, 0)?, d.result(op, 0)?);
    d.emit(move |_, frame| own_index(frame, index, count).map(|at| frame.set_word(out, frame[matrix][at])))
}

fn insert(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (value, (matrix, count, index), out) = (d.word_operand(op, 0)?, own_element(d, op, 1)?, d.result(op, 0)?);
    d.copy(matrix, out)?;
    d.emit(move |_, frame| {
        let (at, word) = (own_index(frame, index, count)?, frame.word(value));
        frame[out].iter_mut().skip(at).step_by(count).for_each(|held| *held = word);
        Ok(())
    })
}
