//! Cutting an array into tiles, and joining them again.

use std::sync::Arc;

use referee_ir::{Operation, ValueId};

use crate::decode::Decoder;
use crate::dialects::tensor::operands::{Destination, Source};
use crate::dialects::tensor::slices::block_of;
use crate::dialects::vector::access::dubious;
use crate::exec::{Frame, Slot};
use crate::fault::{OrMalformed, check_each, check_equal, check_positive, well_formed};
use crate::{Indices, Machine, Result, Shape, View, Word};

pub const BAD_TILES: &str =
    "If the output is not just the tiles that cover the source, or a tile is partial and there is no padding value.";
pub const WRONG_TILES: &str = "If the tiles are not of the stated size, or are not just those that cover the output.";

struct Tiling {
    /// For each dimension of the plain side, the dimension of the packed side that counts its tiles.
    outer: Vec<usize>,
    /// The plain dimension that each dimension of a tile lies along.
    inner: Vec<usize>,
    tiles: Vec<Slot>,
    element_words: usize,
    /// The plain dimensions that may have whole tiles of padding. Releases before 22 allow those, so where all
    /// sizes are static, the verifier has ruled.
    may_exceed: Vec<bool>,
    /// Releases before 22 also make an `unpack` that leaves dynamically many tiles unread.
    is_unpacking: bool,
}

/// A packed array as the plain one that its tiles make up.
struct Joined {
    /// Its elements in the plain order.
    window: View,
    shape: Shape,
    /// The size of a tile along each plain dimension.
    tile: Indices,
}

impl Tiling {
    fn new(d: &mut Decoder, op: &Operation, plain: ValueId, packed: ValueId, dynamic: &[ValueId]) -> Result<Tiling> {
        let rank = d.rank(plain)?;
        let order = op.integers("outer_dims_perm").filter(|order| !order.is_empty());
        let order = order.unwrap_or_else(|| (0..rank as i64).collect());
        let outer = (0..rank as i64).map(|axis| order.iter().position(|&it| it == axis)).collect::<Option<_>>();
        let inner: Vec<_> = op.integers("inner_dims_pos").into_iter().flatten().map(|axis| axis as usize).collect();
        let tiles = d.mixed(op, "static_inner_tiles", dynamic)?;
        let is_axis = |(at, axis): (usize, &usize)| *axis < rank && !inner[..at].contains(axis);
        well_formed(
            (order.len(), tiles.len(), d.rank(packed)?) == (rank, inner.len(), rank + inner.len())
                && inner.iter().enumerate().all(is_axis)
                && d.ty(plain).element() == d.ty(packed).element(),
            "tiles that fit both types",
        )?;
        let outer: Vec<usize> = outer.or_malformed("a permutation")?;
        let (sizes, counts) = (d.ty(plain).shape().unwrap_or_default(), d.ty(packed).shape().unwrap_or_default());
        let is_static = |axis: usize| sizes[axis].and(counts[outer[axis]]).is_some() && dynamic.is_empty();
        let may_exceed = (0..rank).map(is_static).collect();
        Ok(Tiling {
            outer,
            inner,
            tiles,
            element_words: d.element_layout(plain)?.words,
            may_exceed,
            is_unpacking: op.name.ends_with("unpack"),
        })
    }

    /// Undefined behaviour unless `packed` has the tiles that a plain dimension of this size needs.
    fn check_count(
        &self,
        machine: &Machine,
        axis: usize,
        size: usize,
        joined: &Joined,
        packed: &[usize],
    ) -> Result<()> {
        let (needed, count) = (size.div_ceil(joined.tile[axis] as usize), packed[self.outer[axis]]);
        match check_equal("the number of tiles", needed as i64, count as i64) {
            Err(_) if count > needed && self.may_exceed[axis] => Ok(()),
            Err(fault) if count > needed && self.is_unpacking => dubious(machine, fault),
            checked => checked,
        }
    }

    fn join(&self, frame: &Frame, packed: &[usize]) -> Result<Joined> {
        let whole = View::contiguous(0, &packed.iter().map(|&size| size as i64).collect::<Indices>());
        let window = View::contiguous(0, &[]);
        let mut joined = Joined { window, shape: Shape::new(), tile: Indices::new() };
        check_each(&self.outer, |axis, &outer| {
            let (mut parts, mut tile) = (vec![outer], 1);
            if let Some(position) = self.inner.iter().position(|&tiled| tiled == axis) {
                tile = check_positive("the size of a tile", frame.index(self.tiles[position])?)?;
                parts.push(self.outer.len() + position);
                check_equal("the size of a tile", tile, whole.sizes[parts[1]])?;
            }
            joined.window.sizes.extend(parts.iter().map(|&part| whole.sizes[part]));
            joined.window.strides.extend(parts.iter().map(|&part| whole.strides[part]));
            joined.shape.push(packed[outer].saturating_mul(tile as usize));
            joined.tile.push(tile);
            Ok(())
        })?;
        Ok(joined)
    }
}

pub fn pack<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    let [&[plain], &[packed], padding, tiles] = d.groups(op)? else {
        return None.or_malformed("a source and an output");
    };
    let (tiling, padding) =
        (Tiling::new(d, op, plain, packed, tiles)?, padding.first().map(|&it| d.slot(it)).transpose()?);
    well_formed(padding.is_none_or(|slot| slot.len as usize == tiling.element_words), "padding of the element type")?;
    let (source, destination) = (Source::new(d, plain)?, Destination::new(d, op, packed)?);
    d.emit(move |machine, frame| {
        let source = source.read(machine, frame)?;
        destination.write(machine, frame, |machine, frame, shape| {
            let joined = tiling.join(frame, shape)?;
            check_each(&source.shape, |axis, &size| {
                tiling.check_count(machine, axis, size, &joined, shape)?;
                if padding.is_none() {
                    check_equal("the size that is packed without padding", joined.shape[axis] as i64, size as i64)?;
                }
                Ok(())
            })
            .map_err(|fault| fault.numbered(tiling.outer.len()))?;
            let filler = padding.map_or_else(|| vec![Word::ZERO; tiling.element_words], |slot| frame[slot].to_vec());
            let (mut padded, mut packed) =
                (machine.filled(joined.shape, &filler)?, machine.filled(shape.clone(), &filler)?);
            padded.paste(&block_of(&padded, &[], source.sizes()), &source.words, 0, tiling.element_words)?;
            packed.paste(&joined.window, &padded.words, 0, tiling.element_words)?;
            Ok(Arc::new(packed))
        })
    })
}

pub fn unpack<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    let [packed, plain, ref tiles @ ..] = op.operands[..] else { return None.or_malformed("a source and an output") };
    let tiling = Tiling::new(d, op, plain, packed, tiles)?;
    let (source, destination) = (Source::new(d, packed)?, Destination::new(d, op, plain)?);
    d.emit(move |machine, frame| {
        let source = source.read(machine, frame)?;
        destination.write(machine, frame, |machine, frame, shape| {
            let joined = tiling.join(frame, &source.shape)?;
            check_each(shape, |axis, &size| tiling.check_count(machine, axis, size, &joined, &source.shape))
                .map_err(|fault| fault.numbered(tiling.outer.len()))?;
            let mut padded = machine.cut(&source, &joined.window, tiling.element_words)?;
            padded.shape = joined.shape;
            let window = block_of(&padded, &[], shape.iter().map(|&size| size as i64).collect());
            machine.cut(&padded, &window, tiling.element_words).map(Arc::new)
        })
    })
}
