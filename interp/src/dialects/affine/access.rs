//! Memory accesses whose indices come from an affine map.

use referee_ir::Operation;

use super::eval;
use super::loops::take_map;
use crate::Result;
use crate::decode::Decoder;
use crate::dialects::memref::{access, dma};
use crate::fault::OrMalformed;

pub fn load(d: &mut Decoder, op: &Operation) -> Result<()> {
    let memref = d.operand_value(op, 0)?;
    let indices = eval::map(d, eval::map_attribute(op, &["map"])?, &op.operands[1..])?;
    access::load(d, memref, indices, d.result_value(op, 0)?)
}

pub fn store(d: &mut Decoder, op: &Operation) -> Result<()> {
    let memref = d.operand_value(op, 1)?;
    let indices = eval::map(d, eval::map_attribute(op, &["map"])?, &op.operands[2..])?;
    access::store(d, memref, indices, op.operands[0])
}

pub fn dma_start(d: &mut Decoder, op: &Operation) -> Result<()> {
    let mut rest = &op.operands[..];
    let mut end = |map| {
        let memref = *rest.split_off_first().or_malformed("a memref")?;
        take_map(d, eval::map_attribute(op, &[map])?, &mut rest).map(|indices| (memref, indices))
    };
    let (source, target, _tag) = (end("src_map")?, end("dst_map")?, end("tag_map")?);
    dma::copy(d, source, target, rest)
}
