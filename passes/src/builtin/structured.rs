//! Builds `arith` and `scf` operations.

use referee_ir::{Attribute, Operation, Type, ValueId};

use super::attributes;
use super::rewrite::Rewriter;

/// The predicates of `arith.cmpi` and `llvm.icmp`, which number them alike.
#[derive(Clone, Copy)]
pub enum Compare {
    Equal = 0,
    AtLeast = 5,
    UnsignedBelow = 6,
}

/// Whether each block of `op` ends in a terminator of its own dialect, and not in an unknown operation.
pub fn has_known_terminators(op: &Operation) -> bool {
    op.blocks().all(|block| block.terminator().is_some_and(|last| last.dialect() == op.dialect()))
}

impl Rewriter {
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

    /// An `scf.for` from zero. `body` takes the counter and the carried values, and gives the next ones.
    pub fn count_to(
        &self,
        end: ValueId,
        initial: &[ValueId],
        body: impl FnOnce(ValueId, &[ValueId]) -> Vec<ValueId>,
    ) -> Vec<ValueId> {
        let (operands, types) = ([&[self.index(0), end, self.index(1)], initial].concat(), self.types(initial));
        let body =
            self.block(&[&[Type::index()], &types[..]].concat(), |state| self.scf_yield(&body(state[0], &state[1..])));
        self.op("scf.for", &operands).region([body]).results(&types)
    }

    /// An `scf.if` that runs `then`, or else gives the values `otherwise`.
    pub fn choose(
        &self,
        condition: ValueId,
        then: impl FnOnce() -> Vec<ValueId>,
        otherwise: &[ValueId],
    ) -> Vec<ValueId> {
        let then = self.block(&[], |_| self.scf_yield(&then()));
        let fallback = (!otherwise.is_empty()).then(|| self.block(&[], |_| self.scf_yield(otherwise)));
        self.op("scf.if", &[condition]).region([then]).region(fallback).results(&self.types(otherwise))
    }

    pub fn scf_yield(&self, values: &[ValueId]) {
        self.op("scf.yield", values).done();
    }
}
