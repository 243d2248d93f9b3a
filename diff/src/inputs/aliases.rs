//! Inputs in which two parameters are one buffer.

use referee_ir::Operation;

use super::Input;
use crate::port::{Port, PortKind};

/// Parameter `second` is given the buffer of the earlier parameter `first`, and its own datum goes unused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Alias {
    pub first: usize,
    pub second: usize,
}

impl Alias {
    pub fn suits(self, ports: &[Port]) -> bool {
        self.first < self.second
            && matches!(ports[self.first].kind, PortKind::Buffer | PortKind::Pointer)
            && ports[self.first].ty == ports[self.second].ty
    }

    /// All that the signature of `function` allows.
    pub fn all(ports: &[Port], function: &Operation) -> Vec<Alias> {
        let is_free = |&index: &usize| function.argument_attribute(index, "llvm.noalias").is_none();
        let free = || (0..ports.len()).filter(is_free);
        let pairs = free().flat_map(|first| free().map(move |second| Alias { first, second }));
        pairs.filter(|alias| alias.suits(ports)).collect()
    }

    /// The parameter whose buffer parameter `index` is given.
    pub fn target(aliases: &[Alias], index: usize) -> Option<usize> {
        aliases.iter().find(|alias| alias.second == index).map(|alias| alias.first)
    }
}

impl Input {
    pub fn add_alias(&mut self, alias: Alias) {
        self.data[alias.second] = self.data[alias.first].clone();
        self.aliases.push(alias);
    }
}
