//! Pointers and memrefs as the allocation that they reach and the way into it.

use referee_ir::Type;
use referee_ir::dialects::spirv;

use super::{ALLOCATION, Step};
use crate::{Layout, LayoutKind, View, Word};

/// The indices that lead to `offset` in `layout`, as far as `wanted` or else a scalar.
fn path(layout: &Layout, offset: u64, wanted: Option<&Layout>) -> Option<String> {
    if offset == 0 && wanted.map_or(layout.as_scalar().is_some(), |wanted| wanted == layout) {
        return Some(String::new());
    }
    let (index, start, member) = match &layout.kind {
        LayoutKind::Scalar(_) => return None,
        LayoutKind::Vector { element, .. } => {
            let lane = Layout::scalar(*element);
            (offset / lane.size, offset / lane.size * lane.size, lane)
        }
        LayoutKind::Array { element, stride, .. } => {
            let index = offset.checked_div(*stride)?;
            (index, index * stride, (**element).clone())
        }
        LayoutKind::Struct(fields) => {
            let (index, field) = fields.iter().enumerate().rfind(|(_, field)| field.offset <= offset)?;
            (index as u64, field.offset, field.layout.clone())
        }
    };
    Some(format!("[{index}]{}", path(&member, offset - start, wanted)?))
}

impl Step<'_> {
    /// `None` unless the value is a defined memref. With `is_brief`, a plain one is only named.
    pub(super) fn show_memref(&self, ty: &Type, words: &[Word], is_brief: bool) -> Option<String> {
        if ty.as_memref()?.shape.is_none() {
            return words
                .first()
                .filter(|rank| rank.is_defined())
                .map(|rank| format!("a buffer of rank {}", rank.bits));
        }
        let view = View::from_words(words).ok()?;
        let name = self.allocation_name(view.aligned)? + &self.byte_offset(view.aligned)?;
        Some(match view.offset == 0 && view.is_contiguous() {
            true if is_brief => name,
            true => format!("{name} of size {:?}", view.sizes),
            false => {
                format!("{name} of size {:?} at offset {} with strides {:?}", view.sizes, view.offset, view.strides)
            }
        })
    }

    /// A pointer within a value of type `ty`.
    pub(super) fn show_address(&self, ty: &Type, address: u64) -> Option<String> {
        if address == 0 {
            return Some("null".into());
        }
        if let Ok(function) = self.program.function_at(address) {
            return Some(format!("@{}", self.program.symbols.get(function).name));
        }
        let allocation = self.memory.allocation(address)?;
        let offset = address.wrapping_sub(allocation.base);
        let wanted = spirv::pointee(ty).and_then(|pointee| self.program.layout(&pointee).ok());
        let contents = self.contents(address).filter(|_| offset < allocation.size);
        let path = contents.and_then(|contents| path(&contents, offset, wanted.as_ref())).unwrap_or_default();
        Some(format!("{}{path}{}", self.allocation_name(address)?, self.byte_offset(address)?))
    }

    fn byte_offset(&self, address: u64) -> Option<String> {
        let offset = address.wrapping_sub(self.memory.allocation(address)?.base) as i64;
        Some(if offset == 0 { String::new() } else { format!(" at byte {offset}") })
    }

    /// A global's name, or else the allocation's number in the run.
    fn allocation_name(&self, address: u64) -> Option<String> {
        let (number, maker) = self.memory.origin(address)?;
        let maker = maker.and_then(|id| self.program.module.operation(id));
        let global = maker.filter(|op| op.signature().is_none()).and_then(|op| op.symbol_name());
        let state = if self.memory.allocation(address)?.live { "" } else { "freed " };
        Some(global.map_or(format!("{state}{ALLOCATION}{number}"), |name| format!("@{name}")))
    }

    /// The layout of what was allocated, if the allocating operation declares one value.
    fn contents(&self, address: u64) -> Option<Layout> {
        let maker = self.program.module.operation(self.memory.origin(address)?.1?)?;
        let named = ["elem_type", "global_type", "type"].iter().find_map(|name| maker.attribute(name)?.as_type());
        let ty = match named {
            Some(ty) => spirv::pointee(ty).unwrap_or(ty.clone()),
            None => spirv::pointee(self.program.module.type_of(*maker.results.first()?))?,
        };
        let size = self.memory.allocation(address)?.size;
        self.program
            .layout(&ty)
            .ok()
            .filter(|layout| ty.as_memref().is_none() && (layout.size == size || !maker.is("llvm.alloca")))
    }
}
