//! A module, decoded on demand.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use referee_ir::{Module, SymbolId, SymbolTable, Type};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::decode::Decoder;
use crate::exec::Function;
use crate::scalar::Freedom;
use crate::{Layout, Result, Undefined};

/// Choices that are built into the decoded code, so that they cost nothing when off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// Whether float operations consult the machine's [`crate::scalar::Latitude`].
    pub explore: bool,
    /// Freedom that every float operation has, beyond its own flags.
    pub freedom: Freedom,
    /// If given, float operations make the unusual choice between two zeros, and under those of their flags.
    pub contrary: Option<Freedom>,
    /// The width at which `index` arithmetic wraps. Values are held sign-extended to 64 bits.
    pub index_width: u32,
    pub vscale: usize,
    /// Whether each step is reported to [`crate::Host::step`].
    pub trace: bool,
}

impl Default for Options {
    fn default() -> Self {
        Options { explore: false, freedom: Freedom::empty(), contrary: None, index_width: 64, vscale: 2, trace: false }
    }
}

/// Shared by any number of [`crate::Machine`]s, on any threads.
pub struct Program<'m> {
    pub module: &'m Module,
    pub symbols: SymbolTable<'m>,
    pub options: Options,
    functions: Vec<OnceLock<Result<Function>>>,
    by_address: OnceLock<FxHashMap<u64, SymbolId>>,
}

impl<'m> Program<'m> {
    pub fn new(module: &'m Module, options: Options) -> Self {
        let symbols = SymbolTable::new(module);
        let functions = symbols.iter().map(|_| OnceLock::new()).collect();
        Program { module, symbols, options, functions, by_address: OnceLock::new() }
    }

    pub fn layout(&self, ty: &Type) -> Result<Layout> {
        Layout::of(ty, self.options.vscale)
    }

    #[inline]
    pub(crate) fn function(&self, symbol: SymbolId) -> Result<&Function> {
        self.functions[symbol.0 as usize].get_or_init(|| Decoder::function(self, symbol)).as_ref().map_err(Clone::clone)
    }

    /// Whether a function's meaning lies outside the program. Lowering gives such a function a body that
    /// only packs its arguments for a declared `_mlir_ciface_` twin; it stays the same function.
    pub fn is_declared_only(&self, symbol: SymbolId) -> bool {
        let symbol = self.symbols.get(symbol);
        let twin = || self.symbols.child(symbol.parent, &format!("_mlir_ciface_{}", symbol.name));
        symbol.op.body().is_none()
            || (symbol.op.flag("llvm.emit_c_interface")
                && twin().is_some_and(|twin| self.symbols.get(twin).op.body().is_none()))
    }

    /// It depends on the name alone, so that it survives passes, and lies where no allocation does.
    pub fn function_address(&self, symbol: SymbolId) -> u64 {
        1 << 33 | FxBuildHasher.hash_one(self.symbols.path(symbol)) >> 32
    }

    pub(crate) fn function_at(&self, address: u64) -> Result<SymbolId> {
        let functions = || self.symbols.iter().filter(|(_, symbol)| symbol.op.attribute("function_type").is_some());
        let by_address =
            self.by_address.get_or_init(|| functions().map(|(id, _)| (self.function_address(id), id)).collect());
        by_address.get(&address).copied().ok_or_else(|| Undefined::Rule("the callee is not a function").into())
    }
}
