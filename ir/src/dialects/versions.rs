//! Enums that generic form prints as numbers, and that MLIR has renumbered.

use crate::{Module, Operation, Release};

/// The operation of `memref.atomic_rmw` and of an `affine.parallel` reduction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AtomicKind {
    AddF,
    AddI,
    AndI,
    Assign,
    MaximumF,
    MaxNumF,
    MaxS,
    MaxU,
    MinimumF,
    MinNumF,
    MinS,
    MinU,
    MulF,
    MulI,
    OrI,
    XorI,
}

impl AtomicKind {
    /// The kinds in the order in which `release` numbers them.
    pub fn numbering(release: Release) -> &'static [AtomicKind] {
        use AtomicKind::*;
        if release < Release(22) {
            &[AddF, AddI, Assign, MaximumF, MaxS, MaxU, MinimumF, MinS, MinU, MulF, MulI, OrI, AndI, MaxNumF, MinNumF]
        } else {
            &[
                AddF, AddI, AndI, Assign, MaximumF, MaxNumF, MaxS, MaxU, MinimumF, MinNumF, MinS, MinU, MulF, MulI,
                OrI, XorI,
            ]
        }
    }

    /// The kind with this number. With no release known, `None` unless all releases agree.
    pub fn from_number(number: i64, release: Option<Release>) -> Option<AtomicKind> {
        let in_release = |release| Self::numbering(release).get(usize::try_from(number).ok()?).copied();
        match release {
            Some(release) => in_release(release),
            None => in_release(Release(22)).filter(|&kind| in_release(Release(21)).is_none_or(|older| older == kind)),
        }
    }
}

/// Whether the meaning of `module` depends on which release printed it. Asking a tool costs a process.
pub fn needs_release(module: &Module) -> bool {
    module.root.descendants().any(|op| is_renumbered(op) || op.is("llvm.intr.vector.insert"))
}

pub(crate) fn is_renumbered(op: &Operation) -> bool {
    op.is("memref.atomic_rmw") || (op.is("affine.parallel") && !op.results.is_empty())
}
