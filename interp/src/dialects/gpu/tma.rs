//! Copies of tiles by the tensor memory accelerator.

use std::sync::Arc;

use referee_ir::{FunctionType, Operation, Type, ValueId};

use super::barriers::{self, Action};
use super::mma::{self, Locate, pointer};
use super::tensor_map::{self, TensorMap};
use crate::decode::Decoder;
use crate::exec::{Frame, Slot};
use crate::memory::Ordering;
use crate::table::{OpDef, hint, op};
use crate::{ExternalCall, Fault, Machine, Result, Tensor, Undefined, Value, Word};

const LOAD: &str =
    "Starts a copy of a tile to shared memory, padded with zeros. It is uninitialised until its barrier is waited for.";
const STORE: &str = "Copies a tile from shared memory, but for what lies outside the tensor.";
const OUTSIDE: &str = "If the tile leaves its allocation.";
const PREFETCH: &str = "Names a tensor map that will be used soon.";
const PROXY: &str = "Orders accesses that take different ways to memory, which are not told apart here.";

#[rustfmt::skip]
pub static OPS: &[OpDef] = &[
    op("nvgpu.tma.create.descriptor", "Describes a tensor, and the tiles in which it is copied.", tensor_map::create),
    op("nvgpu.tma.async.load", LOAD, nvgpu_load).undefined(OUTSIDE),
    op("nvgpu.tma.async.store", STORE, nvgpu_store).undefined(OUTSIDE),
    op("nvvm.cp.async.bulk.tensor.shared.cluster.global", LOAD, nvvm_load).undefined(OUTSIDE),
    op("nvvm.cp.async.bulk.tensor.global.shared.cta", STORE, nvvm_store).undefined(OUTSIDE),
    hint("nvvm.cp.async.bulk.commit.group", "Makes a group of the thread's copies from shared memory, which have finished already."),
    hint("nvvm.cp.async.bulk.wait_group", "Waits for copies from shared memory, which have finished already."),
    hint("nvgpu.tma.prefetch.descriptor", PREFETCH),
    hint("nvvm.prefetch.tensormap", PREFETCH),
    hint("nvgpu.tma.fence.descriptor", PROXY),
    hint("nvvm.fence.proxy", PROXY),
    hint("nvvm.fence.proxy.acquire", PROXY),
    hint("nvvm.fence.proxy.release", PROXY),
    hint("nvvm.fence.mbarrier.init", "Makes the initialisation of a barrier visible to other blocks."),
];

/// One copy, in the terms of PTX.
pub struct TileCopy {
    pub map: Slot,
    pub shared: Locate,
    /// The innermost first.
    pub corner: Vec<Slot>,
    /// Of a load.
    pub barrier: Option<Locate>,
    /// Those of `im2col` mode.
    pub offsets: Vec<Slot>,
    pub multicast: Option<Slot>,
}

impl TileCopy {
    /// A store; a load has more.
    pub fn new(map: Slot, shared: Locate, corner: Vec<Slot>) -> TileCopy {
        TileCopy { map, shared, corner, barrier: None, offsets: Vec::new(), multicast: None }
    }

    fn corner(&self, frame: &Frame) -> Result<Vec<i64>> {
        // An `i32` has no high bits, and an `index` must fit one.
        let coordinate = |&slot: &Slot| match frame.index(slot)? {
            value if i32::try_from(value).is_ok() || u32::try_from(value).is_ok() => Ok(i64::from(value as i32)),
            value => Err(Undefined::Invalid { what: "a coordinate", value, rule: "within 32 bits" }.into()),
        };
        self.corner.iter().map(coordinate).collect()
    }

    fn run(&self, machine: &mut Machine, frame: &Frame) -> Result<()> {
        let (address, shared) = (frame.word(self.map).require("the tensor map")?, (self.shared)(frame)?);
        let barrier = self.barrier.as_ref().map(|barrier| barrier(frame)).transpose()?;
        let Some(map) = TensorMap::at(address, &mut machine.memory)? else {
            return self.hand_to_host(machine, frame, [Some(address), Some(shared), barrier]);
        };
        if !self.offsets.is_empty() || self.multicast.is_some() {
            return Err(Fault::unsupported("a copy in `im2col` mode, or to several blocks"));
        }
        machine.memory.require_room(map.tile_bytes().saturating_mul(size_of::<Word>() as u64))?;
        machine.spend(2 * map.tile_bytes())?;
        let (addresses, memory) = (map.addresses(&self.corner(frame)?, barrier.is_some())?, &mut machine.memory);
        let Some(barrier) = barrier else {
            let mut bytes = (shared..=u64::MAX).zip(addresses).filter_map(|(from, to)| Some((from, to?)));
            return bytes.try_for_each(|(from, to)| memory.copy(from, to, 1));
        };
        let byte = |address: Option<u64>| address.map_or(Ok(Word::ZERO), |address| memory.load_word(address, 8));
        let bytes = addresses.into_iter().map(byte).collect::<Result<_>>()?;
        machine.start_tile(barrier, shared, bytes)?;
        // Whoever lands the tile must be ordered after this.
        barriers::act(machine, barrier, Action::Expect, 0).map(drop)
    }

    /// With a map from outside, nobody knows what is copied, so the copy counts as an unknown operation. It gets its
    /// numbers, the offset and first bytes of each of its `places`, and all that a store might read.
    /// A load never ends its barrier's phase, so nothing can come to depend on its bytes.
    fn hand_to_host(&self, machine: &mut Machine, frame: &Frame, places: [Option<u64>; 3]) -> Result<()> {
        let mut words: Vec<_> = self.corner(frame)?.into_iter().map(Word::index).collect();
        words.extend(self.offsets.iter().chain(&self.multicast).map(|&slot| frame.word(slot)));
        for (at, address) in places.into_iter().flatten().enumerate() {
            let (base, size) = machine.memory.allocation(address).map_or((0, 0), |it| (it.base, it.size));
            let (offset, is_read) = (address.wrapping_sub(base), at == 1 && self.barrier.is_none());
            let length = size.saturating_sub(offset).clamp(1, if is_read { u64::MAX } else { 8 });
            machine.spend(length)?;
            words.push(Word::new(offset));
            for byte in (address..=u64::MAX).take(length as usize) {
                words.push(machine.memory.atomically(Ordering::RELAXED, |memory| memory.load_word(byte, 8))?);
            }
        }
        let name = match (&self.barrier, self.offsets.is_empty(), self.multicast) {
            (None, ..) => "cp.async.bulk.tensor.global.shared",
            (_, true, None) => "cp.async.bulk.tensor.shared.global",
            (_, true, Some(_)) => "cp.async.bulk.tensor.shared.global.multicast",
            (_, false, None) => "cp.async.bulk.tensor.shared.global.im2col",
            (_, false, Some(_)) => "cp.async.bulk.tensor.shared.global.im2col.multicast",
        };
        let signature = FunctionType { inputs: vec![Type::tensor([None], Type::integer(64))], results: Vec::new() };
        let arguments = [Value::Tensor(Arc::new(Tensor { shape: [words.len()][..].into(), words: words[..].into() }))];
        let call = ExternalCall { name, attributes: Some(0), signature: &signature, arguments: &arguments };
        machine.host.call(&mut machine.memory, &call).map(drop)
    }

    pub fn emit(self, d: &mut Decoder, predicate: Option<Slot>) -> Result<()> {
        d.guarded(predicate, true, |d| d.emit(move |machine, frame| self.run(machine, frame)))
    }
}

fn optional(d: &Decoder, values: &[ValueId]) -> Result<Option<Slot>> {
    Ok(d.word_slots(values)?.pop())
}

fn start_of(d: &Decoder, memref: ValueId) -> Result<Locate> {
    let (size, slot) = (d.layout(d.ty(memref).element())?.size, d.slot(memref)?);
    Ok(Box::new(move |frame| frame.view(slot).and_then(|view| view.address(&vec![0; view.rank()], size))))
}

fn misfit() -> Fault {
    Fault::unsupported("a copy of a tile with these operands or in this mode")
}

fn nvgpu_load<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    let [&[shared], &[group], &[map], corner, index, multicast, predicate] = d.groups(op)? else {
        return Err(misfit());
    };
    let copy = TileCopy::new(d.slot(map)?, start_of(d, shared)?, d.word_slots(corner)?);
    TileCopy { barrier: Some(mma::element(d, group, index)?), multicast: optional(d, multicast)?, ..copy }
        .emit(d, optional(d, predicate)?)
}

fn nvgpu_store<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    let [&[shared], &[map], corner, predicate] = d.groups(op)? else { return Err(misfit()) };
    TileCopy::new(d.slot(map)?, start_of(d, shared)?, d.word_slots(corner)?).emit(d, optional(d, predicate)?)
}

fn nvvm_groups(op: &Operation) -> Vec<&[ValueId]> {
    let is_plain = op.keywords("mode").all(|mode| matches!(mode, "tile" | "im2col")) && op.attribute("group").is_none();
    op.operand_groups().filter(|_| is_plain).unwrap_or_default()
}

fn nvvm_load(d: &mut Decoder, op: &Operation) -> Result<()> {
    let [&[shared], &[map], corner, &[barrier], offsets, multicast, _cache_hint, predicate] = nvvm_groups(op)[..]
    else {
        return Err(misfit());
    };
    let copy = TileCopy::new(d.slot(map)?, pointer(d.slot(shared)?), d.word_slots(corner)?);
    let (barrier, offsets) = (Some(pointer(d.slot(barrier)?)), d.word_slots(offsets)?);
    TileCopy { barrier, offsets, multicast: optional(d, multicast)?, ..copy }.emit(d, optional(d, predicate)?)
}

fn nvvm_store(d: &mut Decoder, op: &Operation) -> Result<()> {
    let is_tiled = op.keywords("mode").all(|mode| mode == "tile");
    let (&[&[map], &[shared], corner, .., predicate], true) = (&nvvm_groups(op)[..], is_tiled) else {
        return Err(misfit());
    };
    TileCopy::new(d.slot(map)?, pointer(d.slot(shared)?), d.word_slots(corner)?).emit(d, optional(d, predicate)?)
}
