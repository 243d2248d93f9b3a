//! Every operation that runs: its decoder, its meaning and its edge cases.

use std::sync::LazyLock;

use referee_ir::Operation;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::decode::Decoder;
use crate::{Fault, Result, dialects};

pub(crate) type Decode = for<'p> fn(&mut Decoder<'p>, &'p Operation) -> Result<()>;

pub struct OpDef {
    pub name: &'static str,
    pub meaning: &'static str,
    /// When the result is poison.
    pub poison: Option<&'static str>,
    /// When behaviour is undefined.
    pub undefined: Option<&'static str>,
    /// What the result leaves open.
    pub latitude: Option<&'static str>,
    /// Whether its parent reads it, so that it never runs by itself.
    pub is_declaration: bool,
    /// Whether it hands its operands to the operation that holds its region.
    pub(crate) yields: bool,
    pub(crate) decode: Decode,
}

pub(crate) const fn op(name: &'static str, meaning: &'static str, decode: Decode) -> OpDef {
    OpDef { name, meaning, poison: None, undefined: None, latitude: None, is_declaration: false, yields: false, decode }
}

/// An operation that its parent reads, and that never runs by itself.
pub(crate) const fn declaration(name: &'static str, meaning: &'static str) -> OpDef {
    let refuse: Decode = |_, op| Err(Fault::unsupported(format_args!("`{}` in this place", op.name)));
    OpDef { is_declaration: true, ..op(name, meaning, refuse) }
}

/// The terminator of a region.
pub(crate) const fn yielding(name: &'static str, meaning: &'static str) -> OpDef {
    OpDef { yields: true, ..declaration(name, meaning) }
}

/// An operation that has no effect on what a program means.
pub(crate) const fn hint(name: &'static str, meaning: &'static str) -> OpDef {
    op(name, meaning, |_, _| Ok(()))
}

impl OpDef {
    pub(crate) const fn poison(self, when: &'static str) -> OpDef {
        OpDef { poison: Some(when), ..self }
    }

    pub(crate) const fn undefined(self, when: &'static str) -> OpDef {
        OpDef { undefined: Some(when), ..self }
    }

    pub(crate) const fn latitude(self, what: &'static str) -> OpDef {
        OpDef { latitude: Some(what), ..self }
    }

    pub fn dialect(&self) -> &'static str {
        self.name.split('.').next().unwrap_or_default()
    }
}

pub fn all() -> impl Iterator<Item = &'static OpDef> {
    dialects::TABLES.iter().copied().flatten()
}

pub fn find(name: &str) -> Option<&'static OpDef> {
    static BY_NAME: LazyLock<FxHashMap<&str, &OpDef>> = LazyLock::new(|| all().map(|def| (def.name, def)).collect());
    BY_NAME.get(name).copied()
}

/// Whether this dialect runs, so that an operation of it that the table lacks is unsupported and not opaque.
pub fn knows_dialect(dialect: &str) -> bool {
    static DIALECTS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| all().map(OpDef::dialect).collect());
    DIALECTS.contains(dialect) && !dialects::analysis_probes::is_partly_known(dialect)
}
