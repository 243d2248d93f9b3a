//! The `nvgpu` dialect, and what `nvvm` shares with it.

use referee_ir::float::{Format, Rounding};
use referee_ir::{Operation, ValueId};

use super::fragment::{Arrangement, Fragment};
use super::mma::{self, Locate, OPEN_SUM, WHOLE_WARP};
use super::product::{Element, Operand, Sparsity, multiply_accumulate};
use super::tokens;
use crate::decode::Decoder;
use crate::exec::{Member, Slot, WARP_SIZE};
use crate::fault::{OrMalformed, well_formed};
use crate::memory::check_alignment;
use crate::scalar::{FloatOp, Kernel};
use crate::table::{OpDef, op};
use crate::{Fault, Result, ScalarType, Undefined, Word};

pub const BAD_ROWS: &str = "Unless all 32 lanes reach it, and each row that is used lies within its allocation.";
pub const RECIPROCAL: &str = "The result may be off by one unit in the last place.";

#[rustfmt::skip]
pub static OPS: &[OpDef] = &[
    op("nvgpu.mma.sync", "Gives A * B + C, each lane holding the elements that PTX assigns it. Integers are signed, and wrap.", mma_sync).undefined(WHOLE_WARP).latitude(OPEN_SUM),
    op("nvgpu.mma.sp.sync", "As `nvgpu.mma.sync`, with two of each four elements of A given, and their places in the metadata.", mma_sync).undefined("Unless all 32 lanes reach it, and the two places of each pair differ.").latitude(OPEN_SUM),
    op("nvgpu.ldmatrix", "Reads tiles of 8 rows of 16 bytes; lane `8t + r` points to row `r` of tile `t`.", ldmatrix).undefined(BAD_ROWS),
    op("nvgpu.device_async_copy", "Starts a copy, padded with zeros. Until it is waited for, the target is uninitialised.", async_copy).undefined("If it leaves an allocation, is not aligned to its size, or reads more than it writes."),
    op("nvgpu.device_async_create_group", "Makes a group of the thread's copies that are in none yet.", commit_copies),
    op("nvgpu.device_async_wait", "Finishes the thread's groups of copies, but for the newest `numGroups`.", |d, op| await_copies(d, op, "numGroups")),
    op("nvgpu.rcp", "Gives 1 / x, with subnormal numbers taken as zero.", reciprocal).latitude(RECIPROCAL),
];

/// Emits `mma.sync` with these m, n and k. `registers` and `elements` are those of A, B and C.
pub fn multiply(
    d: &mut Decoder,
    op: &Operation,
    [m, n, k]: [usize; 3],
    registers: [&[ValueId]; 3],
    elements: [Element; 3],
    saturates: bool,
    sparsity: Option<Sparsity>,
) -> Result<()> {
    let operand = |d: &Decoder, values, element: Element, shape, how| -> Result<Operand> {
        Ok(Operand { fragment: Fragment::new(d, values, shape, element.width(), how)?, element })
    };
    let operands = [
        operand(d, registers[0], elements[0], [m, if sparsity.is_some() { k / 2 } else { k }], Arrangement::A)?,
        operand(d, registers[1], elements[1], [k, n], Arrangement::B)?,
        operand(d, registers[2], elements[2], [m, n], Arrangement::C)?,
    ];
    d.result(op, 0)?;
    let result = operand(d, &op.results, held_element(d, op.results[0])?, [m, n], Arrangement::C)?;
    multiply_accumulate(d, operands, result, saturates, sparsity)
}

/// The element of a register that holds its numbers as what they are.
pub fn held_element(d: &Decoder, value: ValueId) -> Result<Element> {
    match d.layout(d.ty(value))?.first_scalar() {
        Some(ScalarType::Float(format)) if format.width() <= 64 => Ok(Element::Float(format)),
        Some(ScalarType::Int(width @ ..=32)) => Ok(Element::Signed(width)),
        _ => Err(Fault::unsupported(format_args!("a matrix in {}", d.ty(value)))),
    }
}

fn mma_sync(d: &mut Decoder, op: &Operation) -> Result<()> {
    let shape = op.integers("mmaShape").and_then(|shape| <[i64; 3]>::try_from(shape).ok()).or_malformed("a shape")?;
    let [a, b, c, ref places @ ..] = op.operands[..] else { return Err(Fault::malformed("expected three operands")) };
    let factor = |value| if op.flag("tf32Enabled") { Ok(Element::Tf32) } else { held_element(d, value) };
    let elements = [factor(a)?, factor(b)?, held_element(d, c)?];
    let selector = op.integer("sparsitySelector").unwrap_or(0) as usize;
    let sparsity = d.slots(places)?.pop().map(|places| Sparsity { places, selector });
    multiply(d, op, shape.map(|size| size as usize), [&[a], &[b], &[c]], elements, false, sparsity)
}

/// The registers of `ldmatrix` and `stmatrix`: for each lane, one of 32 bits per tile.
pub struct Rows {
    fragment: Fragment,
    start: Locate,
    is_transposed: bool,
}

impl Rows {
    pub fn new(d: &Decoder, registers: &[ValueId], start: Locate, is_transposed: bool) -> Result<Rows> {
        let scalars =
            registers.iter().map(|&it| Ok(d.layout(d.ty(it))?.scalars())).collect::<Result<Vec<_>>>()?.concat();
        let bits: usize = scalars.iter().map(|scalar| scalar.width() as usize).sum();
        well_formed(
            matches!(bits, 32 | 64 | 128) && scalars[0].width().is_power_of_two(),
            "one, two or four registers",
        )?;
        // As a matrix, each lane's registers are one row of units: bytes, or less if its numbers are smaller.
        let width = scalars[0].width().min(8);
        let fragment = Fragment::new(d, registers, [WARP_SIZE, bits / width as usize], width, Arrangement::Opaque)?;
        Ok(Rows { fragment, start, is_transposed })
    }

    /// The address of each unit of each lane's registers. In memory, even a smaller unit has a byte to itself.
    fn addresses(&self, warp: &[Member]) -> Result<Vec<u64>> {
        let per_half = 16 / self.fragment.width as usize;
        let tiles = self.fragment.columns / (2 * per_half);
        // The other lanes' addresses are not used, so they may be anything.
        let rows = warp[..8 * tiles].iter().map(|member| (self.start)(member.frame)).collect::<Result<Vec<_>>>()?;
        let address = |at: usize| {
            let (register, unit) = (at / (2 * per_half), at % (2 * per_half));
            let (lane, tile) = (register / tiles, register % tiles);
            let (line, half) = (lane / 4, lane % 4 * 2 + unit / per_half);
            let (row, column) = if self.is_transposed { (half, line) } else { (line, half) };
            rows[8 * tile + row].wrapping_add((column * per_half + unit % per_half) as u64)
        };
        Ok((0..WARP_SIZE * self.fragment.columns).map(address).collect())
    }

    pub fn load(self, d: &mut Decoder) -> Result<()> {
        d.whole_warp(move |machine, warp| self.fragment.load(machine, &self.addresses(warp)?, warp))
    }

    pub fn store(self, d: &mut Decoder) -> Result<()> {
        d.whole_warp(move |machine, warp| self.fragment.store(machine, &self.addresses(warp)?, warp))
    }
}

fn ldmatrix(d: &mut Decoder, op: &Operation) -> Result<()> {
    let start = mma::element(d, d.operand_value(op, 0)?, &op.operands[1..])?;
    d.result(op, 0)?;
    Rows::new(d, &op.results, start, op.flag("transpose"))?.load(d)
}

/// Starts a copy of `size` bytes. If `read` is given, only so many units of so many bits come from the source.
pub fn start_copy(d: &mut Decoder, [target, source]: [Locate; 2], size: u64, read: Option<(Slot, u32)>) -> Result<()> {
    well_formed(matches!(size, 4 | 8 | 16), "a copy of 4, 8 or 16 bytes")?;
    d.emit(move |machine, frame| {
        let length = match read {
            Some((count, bits)) => frame.word(count).require("the length")?.saturating_mul(bits.into()) / 8,
            None => size,
        };
        if length > size {
            return Err(Undefined::Rule("an asynchronous copy reads more than it writes").into());
        }
        let mut bytes = vec![Word::ZERO; size as usize];
        if length > 0 {
            let from = source(frame)?;
            check_alignment(from, size)?;
            for (offset, byte) in (0..length).zip(&mut bytes) {
                *byte = machine.memory.load_word(from.wrapping_add(offset), 8)?;
            }
        }
        let to = target(frame)?;
        check_alignment(to, size).and_then(|()| machine.start_copy(to, bytes))
    })
}

fn async_copy<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    let [&[target], target_indices, &[source], source_indices, read] = d.groups(op)? else {
        return Err(Fault::malformed("expected two memrefs"));
    };
    let element = d.ty(target).element();
    let bits = element.bit_width().map_or_else(|| d.layout(element).map(|it| 8 * it.size as u32), Ok)?;
    if bits < 8 {
        return Err(Fault::unsupported("a copy of elements smaller than a byte"));
    }
    let count = op.integer("dstElements").or_malformed("a number of elements")? as u64;
    let places = [mma::element(d, target, target_indices)?, mma::element(d, source, source_indices)?];
    let read = d.word_slots(read)?.pop().map(|slot| (slot, bits));
    start_copy(d, places, count.saturating_mul(bits.into()) / 8, read)?;
    tokens(d, op)
}

pub fn commit_copies(d: &mut Decoder, op: &Operation) -> Result<()> {
    d.emit(|machine, _| machine.commit_copies())?;
    tokens(d, op)
}

/// The attribute `name` says how many groups may go on.
pub fn await_copies(d: &mut Decoder, op: &Operation, name: &str) -> Result<()> {
    let left = op.integer(name).unwrap_or(0).max(0) as u64;
    d.emit(move |machine, _| machine.await_copies(left))
}

pub fn reciprocal(d: &mut Decoder, op: &Operation) -> Result<()> {
    const F32: Format = Format::F32;
    well_formed(d.float_format(d.operand_value(op, 0)?)? == F32, "an f32")?;
    let flush = |bits: u128| if f32::from_bits(bits as u32).is_subnormal() { bits & F32.sign_mask() } else { bits };
    let kernel = Kernel::strict([ScalarType::Float(F32)], ScalarType::Float(F32), move |latitude, [bits]| {
        let exact = FloatOp::Div.evaluate(F32, [1f32.to_bits().into(), flush(bits), 0], Rounding::NearestEven);
        Ok(exact.map(|exact| flush(latitude.nudge(F32, exact, 1))))
    });
    d.map_op(op, kernel)
}
