//! The irregular parts of syntax. A form calls one as `!name(arguments)`.

mod affine;
mod control;
mod function;
mod linalg;
mod payload;
mod shaped;
mod spirv;

use super::draft::Draft;
use super::print::Writer;
use crate::read::{Parser, Result};

/// What the form gives a hook in parentheses.
type Arguments<'a> = &'a [&'static str];

pub(super) struct Hook {
    name: &'static str,
    pub read: for<'t> fn(&mut Parser<'t>, &mut Draft<'t>, Arguments) -> Result<()>,
    /// `None` leaves the op to another form, or to generic form.
    pub print: fn(&mut Writer, Arguments) -> Option<()>,
}

fn prints_nothing(_: &mut Writer, _: Arguments) -> Option<()> {
    Some(())
}

fn cannot_print(_: &mut Writer, _: Arguments) -> Option<()> {
    None
}

pub(super) fn hook(name: &str) -> &'static Hook {
    let all = [affine::HOOKS, control::HOOKS, function::HOOKS, linalg::HOOKS, shaped::HOOKS, spirv::HOOKS];
    all.into_iter().flatten().find(|hook| hook.name == name).unwrap_or_else(|| panic!("`!{name}` is not a hook"))
}
