//! Values of no size, such as `!llvm.struct<()>`. They have no word for an operation to read or write.

use referee_ir::Operation;

use super::Decoder;
use crate::{Fault, Result};

/// The last part of the name of each operation that only makes values or hands them on.
const HANDING_ON: [&str; 12] = [
    "undef",
    "poison",
    "zero",
    "insertvalue",
    "extractvalue",
    "load",
    "store",
    "call",
    "return",
    "br",
    "cond_br",
    "unrealized_conversion_cast",
];

impl Decoder<'_> {
    pub(super) fn refuse_empty_values(&self, op: &Operation) -> Result<()> {
        let types = op.operands.iter().chain(&op.results).map(|&value| self.ty(value));
        let mut empty = types.filter(|ty| {
            ty.element().as_dialect().is_some() && self.layout(ty.element()).is_ok_and(|layout| layout.words == 0)
        });
        let hands_on = || op.name.rsplit('.').next().is_some_and(|name| HANDING_ON.contains(&name));
        // The shape of a tensor of rank zero is a list of no sizes.
        let is_shape = |ty: &referee_ir::Type| {
            op.dialect() == "tosa" && ty.as_dialect().is_some_and(|text| &*text.name == "tosa.shape")
        };
        match empty.find(|&ty| ty != ty.element() || !(hands_on() || is_shape(ty))) {
            Some(ty) => Err(Fault::unsupported(format_args!("`{}` on the empty type {ty}", op.name))),
            None => Ok(()),
        }
    }
}
