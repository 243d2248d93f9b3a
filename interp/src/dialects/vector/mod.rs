//! The `vector` dialect. A vector is a flat run of words, its lanes in row-major order.

pub(super) mod access;
mod elements;
pub mod fold;
pub mod lanes;
mod masks;
mod memory;
pub mod print;
pub mod reductions;
pub mod shuffles;

use super::llvm::arithmetic::bitcast;
use super::scalar_ops::same_words;
use crate::scalar::FloatOp;
use crate::table::{OpDef, op, yielding};

const NO_SUCH_POSITION: &str = "If a position lies outside its dimension.";
pub const DOES_NOT_FIT: &str = "If the part does not fit at this `vscale`.";
pub const ANY_ORDER: &str = "Floats may be combined in any order.";
pub const FUSED_IN_ANY_ORDER: &str = "Floats may be combined in any order, and products need not be rounded.";
const OUTSIDE_BUFFER: &str = "If a lane lies outside the allocation, or the address lacks the alignment.";
const OUTSIDE_BASE: &str = "If a lane that the mask enables lies outside the base.";
const BAD_TRANSFER: &str = "If an enabled lane has a negative index, or one past a dimension that must be in bounds.";

#[rustfmt::skip]
pub static OPS: &[OpDef] = &[
    op("vector.broadcast", "Repeats a scalar or a vector along new leading dimensions and those of size one.", shuffles::broadcast),
    op("vector.splat", "Repeats a scalar in every lane, up to MLIR 21.", shuffles::broadcast),
    op("vector.shape_cast", "Gives the same lanes in another shape.", same_words),
    op("vector.bitcast", "Reads the bits of each row as lanes of another type, with lane 0 in the lowest.", bitcast).poison("In a lane that takes bits from a poison one."),
    op("vector.transpose", "Permutes the dimensions.", shuffles::transpose),
    op("vector.flat_transpose", "Transposes a column-major matrix, up to MLIR 21.", shuffles::transpose_matrix),
    op("vector.shuffle", "Gives the rows of two vectors that a list names.", shuffles::shuffle).poison("In a row whose entry is -1."),
    op("vector.interleave", "Takes lanes from two vectors in turn.", shuffles::interleave),
    op("vector.deinterleave", "Gives the even lanes and the odd lanes.", shuffles::deinterleave),
    op("vector.extract_strided_slice", "Gives a block of a vector.", shuffles::extract_block),
    op("vector.insert_strided_slice", "Gives a vector with a block replaced.", shuffles::insert_block),
    op("vector.scalable.extract", "Gives a run of lanes. The position of a scalable run counts in multiples of `vscale`.", shuffles::extract_run).poison(DOES_NOT_FIT),
    op("vector.scalable.insert", "Replaces a run of lanes. The position of a scalable run counts in multiples of `vscale`.", |d, op| shuffles::insert_run(d, op, 0, 1)).poison(DOES_NOT_FIT),
    op("vector.reshape", "Reshapes an array that is held in tiles, up to MLIR 19. Lanes that hold no element are undefined.", shuffles::reshape_tiles).undefined("If the shapes differ in their number of elements, or do not fit the vectors."),
    op("vector.extract", "Gives the lane or the sub-vector at a position.", elements::extract).poison(NO_SUCH_POSITION),
    op("vector.insert", "Gives a vector with the lane or the sub-vector at a position replaced.", elements::insert).poison(NO_SUCH_POSITION),
    op("vector.extractelement", "Gives a lane, up to MLIR 21.", elements::extract).poison(NO_SUCH_POSITION),
    op("vector.insertelement", "Gives a vector with one lane replaced, up to MLIR 21.", elements::insert).poison(NO_SUCH_POSITION),
    op("vector.from_elements", "Makes a vector of scalars.", elements::from_elements),
    op("vector.to_elements", "Gives every lane as a scalar.", elements::to_elements),
    op("vector.step", "Gives each lane its own number.", elements::step),
    op("vector.vscale", "Gives the factor by which scalable dimensions are multiplied.", elements::vscale),
    op("vector.constant_mask", "Sets the lanes whose every index is below a constant bound.", masks::constant),
    op("vector.create_mask", "Sets the lanes whose every index is below a signed bound.", masks::create),
    op("vector.mask", "Runs the operation in its region on the lanes that a mask enables.", masks::masked_region),
    yielding("vector.yield", "Ends a region and hands values to the operation that holds it."),
    op("vector.fma", "Multiplies two floats and adds a third, rounding once.", |d, op| d.float_op(op, FloatOp::Fma)),
    op("vector.reduction", "Combines all lanes, and an accumulator if there is one.", reductions::reduction).latitude(ANY_ORDER),
    op("vector.multi_reduction", "Combines the lanes along some dimensions into an accumulator.", reductions::multi_reduction).latitude(ANY_ORDER),
    op("vector.scan", "Gives the running combinations along a dimension, and the last of them. Only an exclusive scan uses the initial value.", reductions::scan).latitude(ANY_ORDER),
    op("vector.contract", "Combines products of lanes into an accumulator, after extending them to its type with their sign.", reductions::contract).latitude(FUSED_IN_ANY_ORDER),
    op("vector.outerproduct", "Multiplies every pair of lanes, and combines that into an accumulator. A float sum rounds once.", reductions::outer_product),
    op("vector.matrix_multiply", "Multiplies two column-major matrices, up to MLIR 21.", reductions::matrix_product).latitude(FUSED_IN_ANY_ORDER),
    op("vector.transfer_read", "Reads a permuted or repeated block. Lanes that are masked off or past the end take the padding.", memory::transfer_read).undefined(BAD_TRANSFER),
    op("vector.transfer_write", "Writes a permuted block, except for lanes that are masked off or past the end.", memory::transfer_write).undefined(BAD_TRANSFER),
    op("vector.load", "Reads a block of elements.", memory::load).undefined(OUTSIDE_BUFFER),
    op("vector.store", "Writes a block of elements.", memory::store).undefined(OUTSIDE_BUFFER),
    op("vector.maskedload", "Reads the lanes of a block that a mask enables, and takes the others from a vector.", memory::masked_load).undefined(OUTSIDE_BASE),
    op("vector.maskedstore", "Writes the lanes of a block that a mask enables.", memory::masked_store).undefined(OUTSIDE_BASE),
    op("vector.expandload", "Reads consecutive elements into the lanes that a mask enables.", memory::expand_load).undefined(OUTSIDE_BASE),
    op("vector.compressstore", "Writes the lanes that a mask enables to consecutive elements.", memory::compress_store).undefined(OUTSIDE_BASE),
    op("vector.gather", "Reads each enabled lane at its own signed offset along the innermost dimension.", memory::gather).undefined(OUTSIDE_BASE),
    op("vector.scatter", "Writes each enabled lane at its own signed offset along the innermost dimension.", memory::scatter).undefined(OUTSIDE_BASE).latitude("The outcome is open if two enabled lanes have one offset."),
    op("vector.type_cast", "Gives the same buffer with dimensions moved into or out of its vector element.", memory::type_cast),
];

pub use elements::{step, vscale};
