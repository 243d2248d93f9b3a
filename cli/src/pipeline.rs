//! Checks one file under one pipeline.

use clap::ValueEnum;
use referee_diff::{Mutation, Report, Settings};
use referee_ir::PrintOptions;
use referee_passes::{Flags, Source, Tool, Trace};

use crate::error::Error;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum MutationName {
    /// Return the values that a function computes and drops
    ReturnUnused,
    /// Add copies of each function with constants in place of its arguments
    BakeInputs,
}

pub struct Checker<'a> {
    pub tool: &'a Tool,
    pub settings: &'a Settings,
    pub mutations: &'a [MutationName],
}

impl Checker<'_> {
    pub fn check(&self, source: &Source, flags: &Flags) -> Result<Report, Error> {
        Ok(referee_diff::check(&self.trace(source, flags)?, flags, self.settings)?)
    }

    pub fn trace(&self, source: &Source, flags: &Flags) -> Result<Vec<Trace>, referee_passes::Error> {
        let mutant = if self.mutations.is_empty() { None } else { self.mutant(source, flags)? };
        self.tool.trace(mutant.as_ref().unwrap_or(source), flags)
    }

    /// The chunks that the tool reads, mutated. Their locations still point into `source`.
    fn mutant(&self, source: &Source, flags: &Flags) -> Result<Option<Source>, referee_passes::Error> {
        let reading = Flags { passes: Vec::new(), then: None, ..flags.clone() };
        let originals = self.tool.trace(source, &reading)?.into_iter().filter_map(|trace| trace.original);
        let mutate = |module, name: &MutationName| {
            match name {
                MutationName::ReturnUnused => Mutation::ReturnUnused,
                MutationName::BakeInputs => Mutation::BakeInputs,
            }
            .apply(&module)
        };
        let mutants = originals.map(|module| self.mutations.iter().fold((*module).clone(), mutate));
        let chunks: Vec<_> = mutants
            .map(|module| referee_ir::print(&module, &PrintOptions { locations: true, generic: true }))
            .collect();
        Ok((!chunks.is_empty()).then(|| Source::new(&source.name, chunks.join("// -----\n").as_bytes())))
    }
}
