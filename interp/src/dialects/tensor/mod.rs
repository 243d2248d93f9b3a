//! The `tensor` dialect.

pub mod elements;
mod indexed;
pub mod operands;
mod shapes;
pub mod slices;
pub mod window;

use super::linalg::pack;
use super::memref::NEGATIVE_SIZE;
use crate::table::{OpDef, declaration, op, yielding};

const OUT_OF_BOUNDS: &str = "If an index lies outside its dimension.";
const NOT_THE_TYPE: &str = "If the sizes are not those of the new type.";

#[rustfmt::skip]
pub static OPS: &[OpDef] = &[
    op("tensor.empty", "Gives a tensor whose elements are undefined bits.", |d, op| elements::undefined(d, op, &op.operands)).undefined(NEGATIVE_SIZE),
    op("tensor.splat", "Gives a tensor whose elements are all one value.", elements::splat).undefined(NEGATIVE_SIZE),
    op("tensor.from_elements", "Gives a tensor of its operands, in row-major order.", elements::from_elements),
    op("tensor.generate", "Gives a tensor of what its region yields for each index.", elements::generate).undefined(NEGATIVE_SIZE),
    yielding("tensor.yield", "Gives an element of `tensor.generate` or `tensor.pad`."),
    op("tensor.extract", "Gives an element.", elements::extract).undefined(OUT_OF_BOUNDS),
    op("tensor.insert", "Gives the tensor with one element replaced.", elements::insert).undefined(OUT_OF_BOUNDS),
    op("tensor.gather", "Gives the slices at the coordinates that another tensor lists.", indexed::gather).undefined("If a coordinate lies outside its dimension or, with `unique`, repeats."),
    op("tensor.scatter", "Gives the tensor with slices replaced at the coordinates that another tensor lists.", indexed::scatter).undefined("If a coordinate lies outside its dimension or repeats."),
    op("tensor.dim", "Gives the size of a dimension.", shapes::dim).undefined("If there is no such dimension."),
    op("tensor.rank", "Gives the number of dimensions.", shapes::rank),
    op("tensor.cast", "Gives the same tensor under a more or a less precise type.", shapes::cast).undefined(NOT_THE_TYPE),
    op("tensor.bitcast", "Gives the same bits as elements of another type.", shapes::cast).undefined(NOT_THE_TYPE),
    op("tensor.reshape", "Gives the same elements with the sizes that another tensor holds.", shapes::reshape).undefined("If the number of elements changes."),
    op("tensor.expand_shape", "Splits dimensions.", shapes::expand).undefined("If the new sizes do not multiply to the old."),
    op("tensor.collapse_shape", "Merges adjacent dimensions.", shapes::collapse),
    op("tensor.extract_slice", "Gives evenly spaced elements, and may drop dimensions of size one.", slices::extract).undefined("If the slice reaches outside its source."),
    op("tensor.insert_slice", "Gives the tensor with evenly spaced elements replaced.", slices::insert).undefined("If the slice reaches outside the tensor, or its sizes are not those of the new elements."),
    declaration("tensor.parallel_insert_slice", "Gives one iteration's part of a result of `scf.forall`."),
    op("tensor.pad", "Surrounds a tensor with what its region yields for each new index.", slices::pad).undefined("If an amount is negative."),
    op("tensor.concat", "Joins tensors along a dimension.", slices::concat).undefined("If their other sizes differ."),
    op("tensor.pack", "The name of `linalg.pack` up to MLIR 20.", pack::pack).undefined(pack::BAD_TILES),
    op("tensor.unpack", "The name of `linalg.unpack` up to MLIR 20.", pack::unpack).undefined(pack::WRONG_TILES),
];
