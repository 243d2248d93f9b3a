//! The `memref` dialect.

pub mod access;
pub mod allocation;
pub mod dma;
mod metadata;
pub mod views;

use referee_ir::{MemRefType, ValueId};

use super::scalar_ops::same_words;
use super::scf;
use crate::decode::Decoder;
use crate::fault::OrMalformed;
use crate::table::{OpDef, declaration, hint, op, yielding};
use crate::{Layout, Result};

pub const OUT_OF_BOUNDS: &str = "If an index lies outside its dimension, or the buffer is freed.";
pub const NEGATIVE_SIZE: &str = "If a size is negative.";

#[rustfmt::skip]
pub static OPS: &[OpDef] = &[
    op("memref.alloc", "Gives a new, uninitialised buffer on the heap.", allocation::alloc).undefined(NEGATIVE_SIZE),
    op("memref.alloca", "Gives a new, uninitialised buffer that lasts as long as the enclosing function, loop iteration or scope.", allocation::alloca).undefined(NEGATIVE_SIZE),
    op("memref.realloc", "Moves a buffer to a new one of another size, keeping what fits.", allocation::realloc).undefined("If the buffer is not live on the heap."),
    op("memref.dealloc", "Frees a buffer.", allocation::dealloc).undefined("If the buffer is not live on the heap."),
    op("memref.alloca_scope", "Runs its region, then frees the stack buffers made there.", |d, op| d.allocation_scope(op, |d| scf::execute_region(d, op))),
    yielding("memref.alloca_scope.return", "Ends `memref.alloca_scope` with its results."),
    declaration("memref.global", "Defines a buffer that lasts for the whole run."),
    op("memref.get_global", "Gives a global buffer.", allocation::get_global),
    op("memref.load", "Reads an element.", |d, op| access::load(d, d.operand_value(op, 0)?, d.trailing_indices(op, 1)?, d.result_value(op, 0)?)).undefined(OUT_OF_BOUNDS),
    op("memref.store", "Writes an element.", |d, op| access::store(d, d.operand_value(op, 1)?, d.trailing_indices(op, 2)?, op.operands[0])).undefined(OUT_OF_BOUNDS),
    op("memref.copy", "Copies every element into another memref.", access::copy).undefined("If the shapes differ, or a buffer is freed."),
    op("memref.atomic_rmw", "Combines a value into an element in one step, and gives the old element.", access::atomic).undefined(OUT_OF_BOUNDS),
    op("memref.generic_atomic_rmw", "Replaces an element in one step by what its region makes of it, and gives the old element.", access::generic_atomic).undefined(OUT_OF_BOUNDS),
    yielding("memref.atomic_yield", "Gives the new element of `memref.generic_atomic_rmw`."),
    op("memref.dma_start", "Copies a run of elements between memrefs, at once.", dma::start).undefined(dma::UNDEFINED),
    hint("memref.dma_wait", "Waits for a copy, which has already finished."),
    hint("memref.prefetch", "Names an element that will be accessed soon."),
    op("memref.dim", "Gives the size of a dimension.", metadata::dim).undefined("If there is no such dimension."),
    op("memref.rank", "Gives the number of dimensions.", metadata::rank),
    op("memref.extract_strided_metadata", "Gives the base buffer, the offset, the sizes and the strides.", metadata::strided_metadata),
    op("memref.extract_aligned_pointer_as_index", "Gives the address that offsets count from.", metadata::aligned_pointer).latitude("An address is fixed only in its alignment."),
    op("memref.assume_alignment", "Gives the memref back, with a promise about its address.", metadata::assume_alignment).poison("If the address lacks the alignment."),
    op("memref.distinct_objects", "Gives the memrefs back, with a promise that they do not overlap.", metadata::distinct_objects),
    op("memref.memory_space_cast", "Gives the same buffer in another memory space.", same_words),
    op("memref.cast", "Gives the same view under a more or a less precise type.", views::cast).undefined("If the view is not as the new type says."),
    op("memref.subview", "Gives a view of evenly spaced elements, and may drop dimensions of size one.", views::subview).undefined("If the view reaches outside its source."),
    op("memref.reinterpret_cast", "Gives a view of the same buffer with a new offset, sizes and strides.", views::reinterpret).undefined(NEGATIVE_SIZE),
    op("memref.view", "Gives a dense view of a byte buffer, from a byte offset.", views::view).undefined("If the view reaches outside its source."),
    op("memref.reshape", "Gives a dense view of a dense memref, with the sizes that another memref holds.", views::reshape).undefined("If the number of elements changes."),
    op("memref.expand_shape", "Splits dimensions of a view.", views::expand).undefined("If the new sizes do not multiply to the old."),
    op("memref.collapse_shape", "Merges adjacent dimensions of a view.", views::collapse).undefined("If they are not evenly spaced as one."),
    op("memref.transpose", "Gives a view with its dimensions permuted.", views::transpose),
];

impl<'p> Decoder<'p> {
    pub fn memref_type(&self, value: ValueId) -> Result<&'p MemRefType> {
        self.ty(value).as_memref().or_malformed("a memref")
    }

    /// The layout of the elements of a memref, tensor or vector.
    pub fn element_layout(&self, value: ValueId) -> Result<Layout> {
        self.layout(self.ty(value).element())
    }

    /// The rank of a ranked memref, tensor or vector.
    pub fn rank(&self, value: ValueId) -> Result<usize> {
        self.ty(value).shape().map(|shape| shape.len()).or_malformed("a ranked type")
    }
}
