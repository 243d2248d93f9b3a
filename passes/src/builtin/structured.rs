//! Builds `arith` and `scf` operations.

use referee_ir::{Attribute, Type, ValueId};

use super::attributes;
use super::rewrite::Rewriter;

/// The predicates of `arith.cmpi` and `llvm.icmp`, which number them alike.
#[derive(Clone, Copy)]
pub enum Compare {
    Equal = 0,
    AtLeast = 5,
}

impl Rewriter<'_> {
    pub fn constant(&self, value: Attribute, ty: &Type) -> ValueId {
        self.op("arith.constant", &[]).with("value", value).result(ty)
    }

    pub fn index(&self, value: i64) -> ValueId {
        self.constant(Attribute::integer(value, Type::index()), &Type::index())
    }

    pub fn compare(&self, left: ValueId, predicate: Compare, right: ValueId) -> ValueId {
        let predicate = attributes::integer(64, predicate as i64);
        self.op("arith.cmpi", &[left, right]).with("predicate", predicate).result(&Type::integer(1))
    }

    /// `values` combined by the binary operation `name`; `None` if there are none.
    pub fn fold(&self, name: &str, values: impl IntoIterator<Item = ValueId>) -> Option<ValueId> {
        values.into_iter().reduce(|left, right| self.binary(name, left, right))
    }

    pub fn scf_yield(&self, values: &[ValueId]) {
        self.op("scf.yield", values).done();
    }
}
