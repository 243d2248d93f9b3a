//! What has become of the original's globals in a later stage.

use referee_interp::{Fault, Program, Result};
use referee_ir::{Attribute, Name, Operation, SymbolId};
use rustc_hash::FxHashSet;

/// All that declares a global but its name.
#[derive(PartialEq)]
struct Declaration {
    kind: Name,
    attributes: Vec<(Name, Attribute)>,
}

pub(crate) struct Lineage {
    /// The variables that the function uses, each with whether it is private.
    used: Vec<(Name, Declaration, bool)>,
    /// Every symbol of the original.
    names: FxHashSet<String>,
}

/// Whether `op` declares a global that can be written.
pub(crate) fn is_variable(op: &Operation) -> bool {
    matches!(&*op.name, "memref.global" | "llvm.mlir.global" | "tosa.variable") && !op.flag("constant")
}

impl Declaration {
    fn of(op: &Operation) -> Declaration {
        let others = op.all_attributes().filter(|(name, _)| &***name != "sym_name");
        Declaration { kind: op.name.clone(), attributes: others.map(|(name, it)| (name.clone(), it.clone())).collect() }
    }
}

impl Lineage {
    pub fn new(original: &Program, used: &[SymbolId]) -> Lineage {
        let variables = used.iter().map(|&id| original.symbols.get(id)).filter(|symbol| is_variable(symbol.op));
        let used: Vec<_> = variables.map(|it| (it.name.into(), Declaration::of(it.op), it.op.is_private())).collect();
        let symbols = original.symbols.iter().take_while(|_| !used.is_empty());
        Lineage { names: symbols.map(|(_, symbol)| symbol.name.into()).collect(), used }
    }

    /// The global that `function` of `stage` knows as the original's `name`, or else the only new one that is
    /// declared alike. `None` if it was private and nothing can have taken its place.
    pub fn find(&self, name: &Name, stage: &Program, function: SymbolId) -> Result<Option<SymbolId>> {
        let resolve = |name| stage.symbols.resolve(function, std::slice::from_ref(name));
        let lost = self.used.iter().filter(|(known, ..)| resolve(known).is_none());
        let Some((_, declaration, is_private)) = lost.clone().find(|(known, ..)| known == name) else {
            return Ok(resolve(name));
        };
        let new = stage.symbols.iter().filter(|(_, it)| is_variable(it.op) && !self.names.contains(it.name));
        let new: Vec<_> = new.map(|(id, symbol)| (id, Declaration::of(symbol.op))).collect();
        let twins: Vec<_> = new.iter().filter(|(_, other)| other == declaration).collect();
        match twins[..] {
            [] if *is_private && new.is_empty() => Ok(None),
            [&(twin, _)] if *is_private && lost.filter(|(_, other, _)| other == declaration).count() == 1 => {
                Ok(Some(twin))
            }
            _ => Err(Fault::unsupported(format_args!("the global `@{name}`, which a pass has removed or renamed"))),
        }
    }
}
