//! Globals, which get their memory and initial value when first used.

use referee_ir::dialects::spirv;
use referee_ir::{AttributeKind, Operation, SymbolId};

use super::Machine;
use super::launch::is_workgroup_global;
use crate::constant::packed_constant;
use crate::fault::OrMalformed;
use crate::{Fault, Layout, Result, Storage, View};

/// What compiled code gives a global that asks for less.
const LEAST_ALIGNMENT: u64 = 16;

impl Machine<'_> {
    /// The type of a global's contents as an element and a shape: `memref.global`'s own, or one whole element.
    pub fn global_shape(&self, global: &Operation) -> Result<(Layout, Vec<i64>)> {
        let ty = global
            .attribute("type")
            .or(global.attribute("global_type"))
            .and_then(|ty| ty.as_type())
            .or_malformed("a global")?;
        let ty = &spirv::sized_pointee(ty).filter(|_| global.dialect() == "spirv").unwrap_or(ty.clone());
        match ty.as_memref() {
            Some(memref) if !memref.has_identity_layout() => Err(Fault::unsupported("a global with a layout")),
            Some(memref) => {
                Ok((self.program.layout(&memref.element)?, ty.static_shape().or_malformed("a static shape")?))
            }
            None => Ok((self.program.layout(ty)?, global.integers("var_shape").unwrap_or_default())),
        }
    }

    /// The address of a global of any dialect.
    pub fn global(&mut self, symbol: SymbolId) -> Result<u64> {
        if let Some(&address) = self.globals.get(&symbol) {
            return Ok(address);
        }
        let global = self.program.symbols.get(symbol).op;
        let (element, shape) = self.global_shape(global)?;
        if self.block.is_some() && is_workgroup_global(global) && (element.size == 0 || shape.contains(&0)) {
            return self.dynamic_memory();
        }
        let align = global.integer("alignment").map_or(LEAST_ALIGNMENT, |align| (align as u64).max(LEAST_ALIGNMENT));
        let user = self.memory.at.replace(global.id);
        // Initialisation comes before the program, so it races with nothing.
        let races = std::mem::take(&mut self.memory.races);
        let address =
            View::contiguous(0, &shape).allocate(&mut self.memory, &element, align, Storage::Static).and_then(|view| {
                self.globals.insert(symbol, view.aligned);
                self.initialise(symbol, &view, &element)?;
                Ok(view.aligned)
            });
        (self.memory.at, self.memory.races) = (user, races);
        address
    }

    fn initialise(&mut self, symbol: SymbolId, view: &View, element: &Layout) -> Result<()> {
        let (address, layout) = (view.aligned, &Layout::array(element.clone(), view.element_count() as usize)?);
        let global = self.program.symbols.get(symbol).op;
        self.reserve(&[], layout.words)?;
        if let Some(words) = crate::dialects::spirv::globals::initial_value(self.program, symbol, layout) {
            return self.memory.store(address, layout, &words?);
        }
        let is_external = global.is("memref.global")
            || spirv::is_input(global)
            || global.keywords("linkage").any(|linkage| linkage.starts_with("extern"));
        match global.attribute("initial_value").or(global.attribute("value")) {
            Some(value) if *value.kind() == AttributeKind::Unit => {}
            Some(value) => {
                view.store_tensor(&mut self.memory, element, &packed_constant(self.program.module, value, layout)?)?
            }
            None if global.body().is_some() => {
                let results = self.invoke(symbol, &[])?;
                let value = results
                    .first()
                    .filter(|value| value.word_count() == layout.words)
                    .or_malformed("an initial value")?;
                self.memory.store(address, layout, &value.words())?;
            }
            None if is_workgroup_global(global) => {}
            // Nothing else can define a private one, and its lowering leaves it uninitialised.
            None if is_external
                && !self.host.initialise(&mut self.memory, global, address, layout)?
                && !global.is_private() =>
            {
                return Err(Fault::unsupported(format_args!(
                    "the global `@{}`, which is defined elsewhere",
                    self.program.symbols.get(symbol).name
                )));
            }
            None => {}
        }
        if global.flag("constant") {
            self.memory.make_constant(address);
        }
        Ok(())
    }
}
