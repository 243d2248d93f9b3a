//! The `linalg` dialect. A named operation carries its scalar body, so only its indexing maps are listed here.

mod contraction;
mod maps;
mod operand;
pub mod pack;
mod rows;
mod softmax;
mod structured;

use super::scf::ANY_ORDER;
use crate::table::{OpDef, op, yielding};

const MISFIT: &str = "If two operands differ in size along a loop, or an index lies outside its dimension.";

/// An operation whose output elements each come from the input elements at the same index.
const fn pointwise(name: &'static str, meaning: &'static str) -> OpDef {
    op(name, meaning, |d, op| structured::decode(d, op, maps::pointwise(d, op)?)).undefined(MISFIT)
}

/// An operation that states its indexing maps.
const fn stated(name: &'static str, meaning: &'static str) -> OpDef {
    op(name, meaning, |d, op| structured::decode(d, op, maps::stated(op)?)).undefined(MISFIT).latitude(ANY_ORDER)
}

/// A reduction whose maps follow from a formula; see [`maps::from_formula`].
macro_rules! named {
    ($name:literal, $formula:literal, $meaning:expr) => {
        op($name, $meaning, |d, op| structured::decode(d, op, maps::from_formula(op, $formula)?))
            .undefined(MISFIT)
            .latitude(ANY_ORDER)
    };
}

const CONVOLVES: &str = "Adds to each output element the products of a window of the input with a filter.";
const QUANTISED: &str = "Adds to each output element the products of a window with a filter, each less its zero point.";
const DEPTHWISE: &str =
    "Adds to each output element the products of a window of one channel with a filter of that channel.";
const SUMS: &str = "Adds to each output element the elements of a window of the input.";
const GREATEST: &str = "Keeps the greatest of each output element and a window of the input.";
const LEAST: &str = "Keeps the least of each output element and a window of the input.";

#[rustfmt::skip]
pub static OPS: &[OpDef] = &[
    stated("linalg.generic", "Runs its body at each point of a nest of loops, on the elements that the indexing maps name."),
    stated("linalg.contract", "Adds to the output the products of the elements that the indexing maps name."),
    op("linalg.index", "Gives the variable of one of the loops of the enclosing operation.", |d, op| d.place(d.result_value(op, 0)?).map(drop)),
    yielding("linalg.yield", "Gives the new element of each output."),
    op("linalg.reduce", "Folds dimensions of the inputs into the outputs with its body.", |d, op| structured::decode(d, op, maps::reduce(d, op)?)).undefined(MISFIT).latitude(ANY_ORDER),
    op("linalg.broadcast", "Repeats the input along new dimensions.", |d, op| structured::decode(d, op, maps::broadcast(d, op)?)).undefined(MISFIT),
    op("linalg.transpose", "Permutes the dimensions of the input.", |d, op| structured::decode(d, op, maps::transpose(d, op)?)).undefined(MISFIT),
    op("linalg.pack", "Cuts the source into tiles, which become the innermost dimensions, and pads partial ones.", pack::pack).undefined(pack::BAD_TILES),
    op("linalg.unpack", "Joins tiles again, and drops what lies beyond the output.", pack::unpack).undefined(pack::WRONG_TILES),
    op("linalg.softmax", "Along a dimension, gives the exponential of each element less the greatest, over the sum of those.", softmax::softmax).undefined("If the shapes differ.").latitude("The sum is taken in any order, and the exponential may be off by a few units in the last place."),
    pointwise("linalg.map", "Gives what its body makes of the input elements at each index."),
    pointwise("linalg.elementwise", "Applies the function that `kind` names to the elements that the indexing maps name."),
    pointwise("linalg.elemwise_unary", "Up to MLIR 20, applies the function that `fun` names to each element."),
    pointwise("linalg.elemwise_binary", "Up to MLIR 20, applies the function that `fun` names to each pair of elements."),
    pointwise("linalg.fill", "Sets every element to a value."),
    pointwise("linalg.fill_rng_2d", "Sets every element to a pseudo-random number in a range, made from a seed and its index."),
    pointwise("linalg.copy", "Copies each element, converted to the output's type."),
    pointwise("linalg.abs", "Gives the magnitude of each element."),
    pointwise("linalg.ceil", "Gives the ceiling of each element."),
    pointwise("linalg.floor", "Gives the floor of each element."),
    pointwise("linalg.round", "Gives the nearest whole number of each element."),
    pointwise("linalg.negf", "Gives the negation of each element."),
    pointwise("linalg.reciprocal", "Gives the reciprocal of each element."),
    pointwise("linalg.square", "Gives the square of each element."),
    pointwise("linalg.sqrt", "Gives the square root of each element."),
    pointwise("linalg.rsqrt", "Gives the reciprocal square root of each element."),
    pointwise("linalg.exp", "Gives the exponential of each element."),
    pointwise("linalg.log", "Gives the natural logarithm of each element."),
    pointwise("linalg.tanh", "Gives the hyperbolic tangent of each element."),
    pointwise("linalg.erf", "Gives the error function of each element."),
    pointwise("linalg.add", "Gives the sum of each pair of elements."),
    pointwise("linalg.sub", "Gives the difference of each pair of elements."),
    pointwise("linalg.mul", "Gives the product of each pair of elements."),
    pointwise("linalg.div", "Gives the quotient of each pair of elements."),
    pointwise("linalg.div_unsigned", "Gives the unsigned quotient of each pair of elements."),
    pointwise("linalg.max", "Gives the greater of each pair of elements."),
    pointwise("linalg.min", "Gives the lesser of each pair of elements."),
    pointwise("linalg.powf", "Gives the power of each pair of elements."),
    pointwise("linalg.select", "Gives the element of the second or the third input, as that of the first says."),
    named!("linalg.dot", "k: k k -", "Adds to the output the dot product of two vectors."),
    named!("linalg.matvec", "mk: mk k m", "Adds to the output a matrix times a vector."),
    named!("linalg.vecmat", "nk: k kn n", "Adds to the output a vector times a matrix."),
    named!("linalg.matmul", "mnk: mk kn mn", "Adds to the output the product of two matrices."),
    named!("linalg.matmul_unsigned", "mnk: mk kn mn", "Adds to the output the product of two matrices, widened as unsigned."),
    named!("linalg.matmul_transpose_a", "mnk: km kn mn", "Adds to the output a transposed matrix times a matrix."),
    named!("linalg.matmul_transpose_b", "mnk: mk nk mn", "Adds to the output a matrix times a transposed matrix."),
    named!("linalg.quantized_matmul", "mnk: mk kn - - mn", "Adds to the output the product of two matrices, each less its zero point."),
    named!("linalg.mmt4d", "mnkijl: mkil nkjl mnij", "Adds to the output a tiled matrix times a transposed tiled matrix."),
    named!("linalg.batch_mmt4d", "bmnkijl: bmkil bnkjl bmnij", "Adds to the output `linalg.mmt4d` of each pair in a batch."),
    named!("linalg.batch_matvec", "bmk: bmk bk bm", "Adds to the output each matrix of a batch times its vector."),
    named!("linalg.batch_vecmat", "bnk: bk bkn bn", "Adds to the output each vector of a batch times its matrix."),
    named!("linalg.batch_matmul", "bmnk: bmk bkn bmn", "Adds to the output the product of each pair of matrices in a batch."),
    named!("linalg.batch_matmul_transpose_a", "bmnk: bkm bkn bmn", "Adds to the output each transposed matrix of a batch times its partner."),
    named!("linalg.batch_matmul_transpose_b", "bmnk: bmk bnk bmn", "Adds to the output each matrix of a batch times its transposed partner."),
    named!("linalg.quantized_batch_matmul", "bmnk: bmk bkn - - bmn", "Adds to the output `linalg.quantized_matmul` of each pair in a batch."),
    named!("linalg.batch_reduce_matmul", "bmnk: bmk bkn mn", "Adds to the output the products of all pairs of matrices in a batch."),
    named!("linalg.conv_1d", "wx: W x w", CONVOLVES),
    named!("linalg.conv_2d", "hwyx: HW yx hw", CONVOLVES),
    named!("linalg.conv_3d", "dhwzyx: DHW zyx dhw", CONVOLVES),
    named!("linalg.conv_1d_nwc_wcf", "nwfxc: nWc xcf nwf", CONVOLVES),
    named!("linalg.conv_1d_ncw_fcw", "nfwcx: ncW fcx nfw", CONVOLVES),
    named!("linalg.conv_2d_nhwc_hwcf", "nhwfyxc: nHWc yxcf nhwf", CONVOLVES),
    named!("linalg.conv_2d_nhwc_hwcf_q", "nhwfyxc: nHWc yxcf - - nhwf", QUANTISED),
    named!("linalg.conv_2d_nhwc_fhwc", "nhwfyxc: nHWc fyxc nhwf", CONVOLVES),
    named!("linalg.conv_2d_nhwc_fhwc_q", "nhwfyxc: nHWc fyxc - - nhwf", QUANTISED),
    named!("linalg.conv_2d_nchw_fchw", "nfhwcyx: ncHW fcyx nfhw", CONVOLVES),
    named!("linalg.conv_2d_nchw_fchw_q", "nfhwcyx: ncHW fcyx - - nfhw", QUANTISED),
    named!("linalg.conv_2d_ngchw_fgchw", "ngfhwcyx: ngcHW fgcyx ngfhw", CONVOLVES),
    named!("linalg.conv_2d_ngchw_gfchw", "ngfhwcyx: ngcHW gfcyx ngfhw", CONVOLVES),
    named!("linalg.conv_2d_ngchw_gfchw_q", "ngfhwcyx: ngcHW gfcyx - - ngfhw", QUANTISED),
    named!("linalg.conv_2d_nhwgc_gfhwc", "nhwgfyxc: nHWgc gfyxc nhwgf", CONVOLVES),
    named!("linalg.conv_2d_nhwgc_gfhwc_q", "nhwgfyxc: nHWgc gfyxc - - nhwgf", QUANTISED),
    named!("linalg.conv_3d_ndhwc_dhwcf", "ndhwfzyxc: nDHWc zyxcf ndhwf", CONVOLVES),
    named!("linalg.conv_3d_ndhwc_dhwcf_q", "ndhwfzyxc: nDHWc zyxcf - - ndhwf", QUANTISED),
    named!("linalg.conv_3d_ncdhw_fcdhw", "nfdhwczyx: ncDHW fczyx nfdhw", CONVOLVES),
    named!("linalg.depthwise_conv_1d_nwc_wc", "nwcx: nWc xc nwc", DEPTHWISE),
    named!("linalg.depthwise_conv_1d_ncw_cw", "nwcx: ncW cx ncw", DEPTHWISE),
    named!("linalg.depthwise_conv_1d_nwc_wcm", "nwcmx: nWc xcm nwcm", DEPTHWISE),
    named!("linalg.depthwise_conv_2d_nhwc_hwc", "nhwcyx: nHWc yxc nhwc", DEPTHWISE),
    named!("linalg.depthwise_conv_2d_nhwc_hwc_q", "nhwcyx: nHWc yxc - - nhwc", QUANTISED),
    named!("linalg.depthwise_conv_2d_nchw_chw", "nhwcyx: ncHW cyx nchw", DEPTHWISE),
    named!("linalg.depthwise_conv_2d_nhwc_hwcm", "nhwcmyx: nHWc yxcm nhwcm", DEPTHWISE),
    named!("linalg.depthwise_conv_2d_nhwc_hwcm_q", "nhwcmyx: nHWc yxcm - - nhwcm", QUANTISED),
    named!("linalg.depthwise_conv_3d_ndhwc_dhwc", "ndhwzyxc: nDHWc zyxc ndhwc", DEPTHWISE),
    named!("linalg.depthwise_conv_3d_ncdhw_cdhw", "ndhwzyxc: ncDHW czyx ncdhw", DEPTHWISE),
    named!("linalg.depthwise_conv_3d_ndhwc_dhwcm", "ndhwmzyxc: nDHWc zyxcm ndhwcm", DEPTHWISE),
    named!("linalg.pooling_nwc_sum", "nwcx: nWc x nwc", SUMS),
    named!("linalg.pooling_nwc_max", "nwcx: nWc x nwc", GREATEST),
    named!("linalg.pooling_nwc_max_unsigned", "nwcx: nWc x nwc", GREATEST),
    named!("linalg.pooling_nwc_min", "nwcx: nWc x nwc", LEAST),
    named!("linalg.pooling_nwc_min_unsigned", "nwcx: nWc x nwc", LEAST),
    named!("linalg.pooling_ncw_sum", "ncwx: ncW x ncw", SUMS),
    named!("linalg.pooling_ncw_max", "ncwx: ncW x ncw", GREATEST),
    named!("linalg.pooling_nhwc_sum", "nhwcyx: nHWc yx nhwc", SUMS),
    named!("linalg.pooling_nhwc_max", "nhwcyx: nHWc yx nhwc", GREATEST),
    named!("linalg.pooling_nhwc_max_unsigned", "nhwcyx: nHWc yx nhwc", GREATEST),
    named!("linalg.pooling_nhwc_min", "nhwcyx: nHWc yx nhwc", LEAST),
    named!("linalg.pooling_nhwc_min_unsigned", "nhwcyx: nHWc yx nhwc", LEAST),
    named!("linalg.pooling_nchw_sum", "nchwyx: ncHW yx nchw", SUMS),
    named!("linalg.pooling_nchw_max", "nchwyx: ncHW yx nchw", GREATEST),
    named!("linalg.pooling_ndhwc_sum", "ndhwczyx: nDHWc zyx ndhwc", SUMS),
    named!("linalg.pooling_ndhwc_max", "ndhwczyx: nDHWc zyx ndhwc", GREATEST),
    named!("linalg.pooling_ndhwc_min", "ndhwczyx: nDHWc zyx ndhwc", LEAST),
];
