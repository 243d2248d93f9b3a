//! The description of a tensor and of its tiles that the tensor memory accelerator reads.

use referee_ir::Operation;

use crate::decode::Decoder;
use crate::fault::OrMalformed;
use crate::word::mask;
use crate::{Fault, Indices, Memory, Result, Storage, View, Word, for_each_index};

/// The first word of a map that the program has made.
const MAGIC: u64 = u64::from_le_bytes(*b"tensrmap");
const WORDS: usize = 16;
const MOST_AXES: usize = 5;
const LONGEST_TILE_SIDE: i64 = 256;
/// Swizzling permutes pieces of this many bytes, differently in each line of 128.
const PIECE: u64 = 16;
/// By `CUtensorMapDataType`, as far as its types are copied unchanged.
const ELEMENT_SIZES: [u64; 10] = [1, 2, 4, 4, 8, 8, 2, 4, 8, 2];

/// Its bytes are opaque to programs, so it lies in them in our own way.
pub struct TensorMap {
    tensor: View,
    tile: Indices,
    element_size: u64,
    /// The bytes within which a row's pieces are permuted; zero for none.
    swizzle: u64,
    fills_with_nan: bool,
}

impl TensorMap {
    fn is_modelled(&self) -> bool {
        let row = self.tile.last().map(|&side| (side as u64).wrapping_mul(self.element_size));
        (1..=MOST_AXES).contains(&self.tile.len())
            && self.tile.len() == self.tensor.rank()
            && self.tile.iter().all(|side| (1..=LONGEST_TILE_SIDE).contains(side))
            && self.tensor.sizes.iter().all(|&size| u32::try_from(size).is_ok())
            && (self.tensor.offset, self.tensor.strides.last()) == (0, Some(&1))
            && (1..=8).contains(&self.element_size)
            && (self.swizzle == 0 || (row == Some(self.swizzle) && [32, 64, 128].contains(&self.swizzle)))
    }

    /// The address of a new copy. A map that we do not model gets no axes, and so fails only if it is used.
    fn place(&self, is_interleaved: bool, memory: &mut Memory) -> Result<u64> {
        let rank = if is_interleaved || !self.is_modelled() { 0 } else { self.tile.len() };
        let head =
            [MAGIC, self.tensor.aligned, self.element_size, self.swizzle, self.fills_with_nan.into(), rank as u64];
        let axis = |at: usize| [(self.tile[at] << 32 | self.tensor.sizes[at]) as u64, self.tensor.strides[at] as u64];
        let words = head.into_iter().chain((0..rank).flat_map(axis)).chain(std::iter::repeat(0)).take(WORDS);
        let address = memory.allocate(8 * WORDS as u64, 64, Storage::Static)?;
        (address..).step_by(8).zip(words).try_for_each(|(at, word)| memory.store_word(at, 64, Word::new(word)))?;
        Ok(address)
    }

    /// `None` for a map that comes from outside the program.
    pub fn at(address: u64, memory: &mut Memory) -> Result<Option<TensorMap>> {
        let mut word = |at: u64| memory.load_word(address.wrapping_add(8 * at), 64)?.require("the tensor map");
        if word(0)? != MAGIC {
            return Ok(None);
        }
        let words = (0..WORDS as u64).map(word).collect::<Result<Vec<_>>>()?;
        let axes = || words[6..].chunks(2).take(words[5] as usize);
        let sizes: Indices = axes().map(|axis| (axis[0] & mask(32)) as i64).collect();
        let map = TensorMap {
            tensor: View { strides: axes().map(|axis| axis[1] as i64).collect(), ..View::contiguous(words[1], &sizes) },
            tile: axes().map(|axis| (axis[0] >> 32) as i64).collect(),
            element_size: words[2],
            swizzle: words[3],
            fills_with_nan: words[4] != 0,
        };
        let refusal = "a tensor map with an offset, with interleaving, or with rows that do not fill their swizzle";
        if map.is_modelled() { Ok(Some(map)) } else { Err(Fault::unsupported(refusal)) }
    }

    pub fn tile_bytes(&self) -> u64 {
        self.tile.iter().product::<i64>() as u64 * self.element_size
    }

    /// For each byte of a tile in shared memory, its address in the tensor, if it lies inside.
    /// `corner` has the innermost coordinate first.
    pub fn addresses(&self, corner: &[i64], is_load: bool) -> Result<Vec<Option<u64>>> {
        crate::fault::check_equal("the number of coordinates", self.tile.len() as i64, corner.len() as i64)?;
        let (mut addresses, mut next) = (vec![None; self.tile_bytes() as usize], 0u64);
        let shape: Vec<_> = self.tile.iter().map(|&side| side as usize).collect();
        for_each_index(&shape, |within| {
            let index: Indices = within.iter().zip(corner.iter().rev()).map(|(at, start)| at + start).collect();
            let is_inside = index.iter().zip(&self.tensor.sizes).all(|(at, &size)| (0..size).contains(at));
            if !is_inside && is_load && self.fills_with_nan {
                return Err(Fault::unsupported("a tile that is padded with NaN"));
            }
            let address = is_inside.then(|| self.tensor.address(&index, self.element_size)).transpose()?;
            for byte in 0..self.element_size {
                let shift = (next / 128) % (self.swizzle / PIECE).max(1) * PIECE;
                addresses[(next ^ shift) as usize] = address.map(|address| address + byte);
                next += 1;
            }
            Ok(())
        })?;
        Ok(addresses)
    }
}

pub fn create(d: &mut Decoder, op: &Operation) -> Result<()> {
    let options = d.result_type(op, 0)?.as_dialect().and_then(|it| it.body.as_deref()).or_malformed("a tensor map")?;
    let options = options.replace(' ', "");
    let swizzle = [32, 64, 128].into_iter().find(|span| options.contains(&format!("=swizzle_{span}b"))).unwrap_or(0);
    let (fills_with_nan, is_interleaved) = (options.contains("oob=nan"), options.contains("=interleave_"));
    let (tensor, sides, out) = (d.operand(op, 0)?, d.trailing_indices(op, 1)?, d.result(op, 0)?);
    let element_size = d.layout(d.operand_type(op, 0)?.element())?.size;
    d.emit(move |machine, frame| {
        let (tensor, tile) = (View::read(&frame[tensor], &mut machine.memory)?, frame.indices(&sides)?);
        let map = TensorMap { tensor, tile, element_size, swizzle, fills_with_nan };
        frame.set_word(out, Word::new(map.place(is_interleaved, &mut machine.memory)?));
        Ok(())
    })
}

/// A call of the runner's `mgpuTensorMapEncodeTiledMemref`.
pub fn encode(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (operands, out) = (d.operands::<8>(op)?, d.result(op, 0)?);
    d.emit(move |machine, frame| {
        let memory = &mut machine.memory;
        let [rank, descriptor, ty, interleave, swizzle, _, fill, sides] =
            operands.map(|slot| frame.word(slot).require("an operand of the tensor map"));
        let (rank, sides, swizzle) = (rank?, sides?, swizzle?);
        let tensor = View::load(memory, descriptor?, rank)?;
        let side =
            |axis: u64| Ok(memory.load_word(sides.wrapping_add(8 * axis), 64)?.require("a side of the tile")? as i64);
        let map = TensorMap {
            tensor,
            tile: (0..rank).map(side).collect::<Result<_>>()?,
            element_size: ELEMENT_SIZES.get(ty? as usize).copied().unwrap_or(0),
            swizzle: if swizzle == 0 { 0 } else { PIECE << swizzle.min(4) },
            fills_with_nan: fill? != 0,
        };
        frame.set_word(out, Word::new(map.place(interleave? != 0, memory)?));
        Ok(())
    })
}
