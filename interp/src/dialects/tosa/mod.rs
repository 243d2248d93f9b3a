//! The `tosa` dialect, by the TOSA specification. What that requires or calls an error is undefined behaviour.

mod control;
mod element;
mod elementwise;
mod images;
mod movement;
mod operands;
mod quantised;
mod reductions;
mod shapes;
mod windows;

use element::Element;
pub(crate) use element::layout;
use elementwise::{compare, float, int, map, shift};
use reductions::reduce;
use referee_ir::float::Rounding;
use shapes::{divide, each, logarithm};
use windows::{Convolution, convolve};

use super::scalar_ops::{APPROXIMATE, EITHER_ZERO, SIGNED_DIVISOR};
use crate::scalar::{FloatOp, Freedom, IntOp, Kernel, MathFn};
use crate::table::{Decode, OpDef, hint, op, yielding};

const OVERFLOW: &str = "If an integer result does not fit.";
const LONG_SHIFT: &str = "If the amount is negative or not below the width.";
const BAD_SCALE: &str = "If the multiplier is negative, the shift is not from 2 to 62, or a 32-bit scale meets a value of more bits than the shift.";
const BAD_SIZES: &str = "If the sizes do not fit together.";
const BAD_DIVISION: &str = "If the dividend is negative or the divisor is not positive.";
const ANY_ORDER: &str = "Floats may be combined in any order.";
const NO_FORMULA: &str = "A float may be off by a few units in the last place of the sum of its inputs' magnitudes.";

const fn approximate(name: &'static str, meaning: &'static str, decode: Decode) -> OpDef {
    op(name, meaning, decode).latitude(APPROXIMATE)
}

const fn accumulating(name: &'static str, meaning: &'static str, decode: Decode) -> OpDef {
    op(name, meaning, decode)
        .undefined(
            "If the sizes do not fit together, an integer sum overflows, or a type other than i8 has a zero point.",
        )
        .latitude(ANY_ORDER)
}

#[rustfmt::skip]
pub static OPS: &[OpDef] = &[
    op("tosa.const", "Gives the tensor in its attribute.", movement::constant),
    op("tosa.identity", "Gives its operand.", movement::identity),
    op("tosa.add", "Adds element by element.", |d, op| map(d, op, 2, Element::result(d, op)?.add(d, Freedom::empty())?)).undefined(OVERFLOW),
    op("tosa.sub", "Subtracts element by element.", elementwise::subtract).undefined(OVERFLOW),
    op("tosa.mul", "Multiplies element by element. An integer product wraps, or is shifted right with rounding.", elementwise::multiply).undefined("If a shifted product does not fit, or a type other than i32 is shifted."),
    op("tosa.intdiv", "Divides signed integers, rounding towards zero.", |d, op| int(d, op, IntOp::DivS)).undefined(SIGNED_DIVISOR),
    op("tosa.int_div", "The name of `tosa.intdiv` in MLIR 19 and 20.", |d, op| int(d, op, IntOp::DivS)).undefined(SIGNED_DIVISOR),
    op("tosa.div", "The name of `tosa.intdiv` in MLIR 16 and 17.", |d, op| int(d, op, IntOp::DivS)).undefined(SIGNED_DIVISOR),
    op("tosa.abs", "Gives the magnitude of each element.", elementwise::absolute).undefined(OVERFLOW),
    op("tosa.negate", "Negates each element about the zero points. A narrow integer saturates.", elementwise::negate).undefined("If the lowest i32 is negated."),
    op("tosa.maximum", "Gives the larger element. `nan_mode` says whether NaN wins or loses.", |d, op| map(d, op, 2, Element::result(d, op)?.extreme(op, true))).latitude(EITHER_ZERO),
    op("tosa.minimum", "Gives the smaller element. `nan_mode` says whether NaN wins or loses.", |d, op| map(d, op, 2, Element::result(d, op)?.extreme(op, false))).latitude(EITHER_ZERO),
    op("tosa.clamp", "Limits each element to a range. NaN stays, or with `IGNORE` gives the lower end.", elementwise::clamp).undefined("If the lower end is above the upper.").latitude(EITHER_ZERO),
    op("tosa.bitwise_and", "Keeps the bits that both elements have.", |d, op| int(d, op, IntOp::And)),
    op("tosa.bitwise_or", "Keeps the bits that either element has.", |d, op| int(d, op, IntOp::Or)),
    op("tosa.bitwise_xor", "Keeps the bits that just one element has.", |d, op| int(d, op, IntOp::Xor)),
    op("tosa.bitwise_not", "Flips every bit.", elementwise::not),
    op("tosa.logical_and", "Tells where both elements are true.", |d, op| int(d, op, IntOp::And)),
    op("tosa.logical_or", "Tells where either element is true.", |d, op| int(d, op, IntOp::Or)),
    op("tosa.logical_xor", "Tells where just one element is true.", |d, op| int(d, op, IntOp::Xor)),
    op("tosa.logical_not", "Tells where an element is false.", elementwise::not),
    op("tosa.clz", "Counts the zeros above the highest set bit.", |d, op| int(d, op, IntOp::LeadingZeros)),
    op("tosa.logical_left_shift", "Shifts left, filling with zeros.", |d, op| shift(d, op, IntOp::Shl)).undefined(LONG_SHIFT),
    op("tosa.logical_right_shift", "Shifts right, filling with zeros.", |d, op| shift(d, op, IntOp::ShrU)).undefined(LONG_SHIFT),
    op("tosa.arithmetic_right_shift", "Shifts right, keeping the sign. With `round`, halves round up.", |d, op| shift(d, op, IntOp::ShrS)).undefined(LONG_SHIFT),
    op("tosa.equal", "Tells where elements are equal. NaN equals nothing.", |d, op| compare(d, op, "oeq")),
    op("tosa.greater", "Tells where the first element is larger. NaN gives false.", |d, op| compare(d, op, "ogt")),
    op("tosa.greater_equal", "Tells where the first element is at least the second. NaN gives false.", |d, op| compare(d, op, "oge")),
    op("tosa.select", "Chooses element by element between two tensors.", |d, op| map(d, op, 3, Kernel::select(1))),
    op("tosa.ceil", "Rounds up to whole numbers.", |d, op| float(d, op, FloatOp::Round(Rounding::Up))),
    op("tosa.floor", "Rounds down to whole numbers.", |d, op| float(d, op, FloatOp::Round(Rounding::Down))),
    approximate("tosa.cos", "Gives the cosine.", |d, op| float(d, op, FloatOp::Math(MathFn::Cos))),
    approximate("tosa.sin", "Gives the sine.", |d, op| float(d, op, FloatOp::Math(MathFn::Sin))),
    approximate("tosa.erf", "Gives the error function.", |d, op| float(d, op, FloatOp::Math(MathFn::Erf))),
    approximate("tosa.exp", "Raises e to each element.", |d, op| float(d, op, FloatOp::Math(MathFn::Exp))),
    approximate("tosa.log", "Gives the natural logarithm.", |d, op| float(d, op, FloatOp::Math(MathFn::Log))),
    approximate("tosa.rsqrt", "Gives one over the square root.", |d, op| float(d, op, FloatOp::Math(MathFn::Rsqrt))),
    approximate("tosa.tanh", "Gives the hyperbolic tangent.", |d, op| float(d, op, FloatOp::Math(MathFn::Tanh))),
    approximate("tosa.reciprocal", "Gives one over each element.", |d, op| elementwise::reciprocal(d, op, false)),
    approximate("tosa.sigmoid", "Gives 1 / (1 + e^-x).", |d, op| elementwise::reciprocal(d, op, true)),
    approximate("tosa.pow", "Raises each element to a power.", elementwise::power).undefined("If an operand is not finite, the base is negative, or zero is raised to a power that is not positive."),
    op("tosa.cast", "Converts each element. Floats round to nearest even, and saturate in an integer; integers wrap.", |d, op| map(d, op, 1, Element::operand(d, op, 0)?.convert(Element::result(d, op)?, Freedom::empty()))).poison("If NaN is converted to an integer."),
    op("tosa.apply_scale", "Multiplies an integer and shifts it right, with halves rounded up.", quantised::scale_op).undefined("As `tosa.mul` if it rounds a 32-bit value once, and else as `tosa.rescale`."),
    op("tosa.rescale", "Subtracts a zero point, multiplies, shifts right with rounding, adds a zero point and saturates.", quantised::rescale).undefined(BAD_SCALE).latitude("`INEXACT_ROUND` may round once or twice."),
    op("tosa.table", "Looks each element up in a table. For i16, it interpolates, with 7 bits of fraction.", quantised::table).undefined("If the table has the wrong length, or a step of it does not fit i16."),
    op("tosa.reduce_all", "Tells whether all elements along an axis are true.", |d, op| reduce(d, op, Element::result(d, op)?.extreme(op, false))),
    op("tosa.reduce_any", "Tells whether any element along an axis is true.", |d, op| reduce(d, op, Element::result(d, op)?.extreme(op, true))),
    op("tosa.reduce_max", "Gives the largest element along an axis.", |d, op| reduce(d, op, Element::result(d, op)?.extreme(op, true))).latitude(EITHER_ZERO),
    op("tosa.reduce_min", "Gives the smallest element along an axis.", |d, op| reduce(d, op, Element::result(d, op)?.extreme(op, false))).latitude(EITHER_ZERO),
    op("tosa.reduce_product", "Multiplies the elements along an axis.", |d, op| reduce(d, op, Element::result(d, op)?.multiply(d, Freedom::REORDER)?)).latitude(ANY_ORDER),
    op("tosa.reduce_prod", "The name of `tosa.reduce_product` before MLIR 21.", |d, op| reduce(d, op, Element::result(d, op)?.multiply(d, Freedom::REORDER)?)).latitude(ANY_ORDER),
    op("tosa.reduce_sum", "Adds the elements along an axis.", reductions::sum).undefined(OVERFLOW).latitude(ANY_ORDER),
    op("tosa.argmax", "Gives the index of the first largest element along an axis. NaN is largest, or with `IGNORE` smallest.", reductions::argmax),
    accumulating("tosa.matmul", "Multiplies batches of matrices, less their zero points.", reductions::matmul),
    accumulating("tosa.fully_connected", "Multiplies by transposed weights and adds a bias. MLIR 21 dropped it.", |d, op| convolve(d, op, Convolution::Plain(0))),
    accumulating("tosa.conv2d", "Slides filters over two dimensions, summing across channels, and adds a bias.", |d, op| convolve(d, op, Convolution::Plain(2))),
    accumulating("tosa.conv3d", "Slides filters over three dimensions, summing across channels, and adds a bias.", |d, op| convolve(d, op, Convolution::Plain(3))),
    accumulating("tosa.depthwise_conv2d", "Slides filters over each channel by itself, and adds a bias.", |d, op| convolve(d, op, Convolution::Depthwise)),
    accumulating("tosa.transpose_conv2d", "Spreads each input element over the output through the filters, and adds a bias.", |d, op| convolve(d, op, Convolution::Transposed)),
    accumulating("tosa.avg_pool2d", "Averages each window. Padding does not count.", windows::average_pool),
    op("tosa.max_pool2d", "Gives the largest element of each window. Padding does not count.", windows::max_pool).undefined("If the padding is as large as the kernel.").latitude(EITHER_ZERO),
    op("tosa.resize", "Samples an image at another scale: the nearest pixel, or a blend of four. An integer blend stays scaled up.", images::resize).undefined("If a scale, offset or border is out of range, or does not give a whole size.").latitude(NO_FORMULA),
    op("tosa.fft2d", "Gives the Fourier transform of complex images, or its unscaled inverse.", images::fourier).undefined("If a size is not a power of two.").latitude(NO_FORMULA),
    op("tosa.rfft2d", "Gives the first half of each row of the Fourier transform of real images.", images::fourier).undefined("If a size is not a power of two.").latitude(NO_FORMULA),
    op("tosa.concat", "Joins tensors along an axis.", movement::concat).undefined(BAD_SIZES),
    op("tosa.pad", "Surrounds a tensor with a constant.", movement::pad).undefined("If an amount is negative."),
    op("tosa.reshape", "Gives the same elements another shape. One size may be -1, for whatever fits.", movement::reshape).undefined(BAD_SIZES),
    op("tosa.reverse", "Reverses the elements along an axis.", movement::reverse),
    op("tosa.slice", "Cuts a block out of a tensor. A size of -1 reaches to the end.", movement::slice).undefined("If the block is empty or not inside the tensor."),
    op("tosa.tile", "Repeats a tensor along each dimension.", movement::tile).undefined("If a count is not positive."),
    op("tosa.transpose", "Reorders the dimensions.", movement::transpose),
    op("tosa.gather", "Picks rows of each batch by index.", movement::gather).undefined("If an index is out of range."),
    op("tosa.scatter", "Replaces rows of each batch by index.", movement::scatter).undefined("If an index is out of range or is used twice."),
    op("tosa.cond_if", "Runs its first region if the condition is true, else its second.", control::conditional).undefined(super::cf::UNDEFINED_CONDITION),
    op("tosa.while_loop", "Runs its second region for as long as its first yields true.", control::while_loop).undefined(super::cf::UNDEFINED_CONDITION),
    yielding("tosa.yield", "Ends a region and hands values to the operation that holds it."),
    OpDef { is_declaration: true, ..hint("tosa.variable", "Declares a tensor that lasts from one call to the next.") },
    op("tosa.variable_read", "Gives the value of a variable.", control::read_variable),
    op("tosa.variable_write", "Sets a variable.", control::write_variable).undefined(BAD_SIZES),
    op("tosa.const_shape", "Gives the list of sizes in its attribute.", movement::constant),
    op("tosa.dim", "Gives one size of a tensor, as a shape.", shapes::dimension),
    op("tosa.concat_shape", "Joins shapes.", movement::concat),
    op("tosa.slice_shape", "Gives a run of the entries of a shape.", movement::slice).undefined("If the run is empty or not inside the shape."),
    op("tosa.add_shape", "Adds shapes entry by entry.", |d, op| each(d, op, |[a, b]| Ok(a + b))).undefined(OVERFLOW),
    op("tosa.sub_shape", "Subtracts shapes entry by entry.", |d, op| each(d, op, |[a, b]| Ok(a - b))).undefined(OVERFLOW),
    op("tosa.mul_shape", "Multiplies shapes entry by entry.", |d, op| each(d, op, |[a, b]| Ok(a * b))).undefined(OVERFLOW),
    op("tosa.max_shape", "Gives the larger of each two entries.", |d, op| each(d, op, |[a, b]| Ok(a.max(b)))),
    op("tosa.min_shape", "Gives the smaller of each two entries.", |d, op| each(d, op, |[a, b]| Ok(a.min(b)))),
    op("tosa.div_floor_shape", "Divides shapes entry by entry, rounding down.", |d, op| each(d, op, |pair| divide(pair).map(|(whole, _)| whole))).undefined(BAD_DIVISION),
    op("tosa.div_ceil_shape", "Divides shapes entry by entry, rounding up.", |d, op| each(d, op, |pair| divide(pair).map(|(whole, rest)| whole + rest.signum()))).undefined(BAD_DIVISION),
    op("tosa.mod_shape", "Gives the remainder of each two entries.", |d, op| each(d, op, |pair| divide(pair).map(|(_, rest)| rest))).undefined(BAD_DIVISION),
    op("tosa.exp2_shape", "Raises two to each entry.", |d, op| each(d, op, shapes::power_of_two)).undefined("If an entry is not from 0 to 62."),
    op("tosa.log2_floor_shape", "Gives the logarithm to base two of each entry, rounded down.", |d, op| each(d, op, |[size]| logarithm(size, false))).undefined("If an entry is not positive."),
    op("tosa.log2_ceil_shape", "Gives the logarithm to base two of each entry, rounded up.", |d, op| each(d, op, |[size]| logarithm(size, true))).undefined("If an entry is not positive."),
];
