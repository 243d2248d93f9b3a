//! Moves the elements of tensors. A window is a [`View`] whose offset and strides count a tensor's elements.

use std::ops::Range;
use std::sync::Arc;

use crate::fault::{check_index, check_same_shape};
use crate::scalar::Kernel;
use crate::{Indices, Machine, Packed, Result, Shape, Tensor, View, Word, for_each_index};

impl Tensor {
    pub(crate) fn sizes(&self) -> Indices {
        self.shape.iter().map(|&size| size as i64).collect()
    }

    /// The window onto all of it.
    pub(crate) fn window(&self) -> View {
        View::contiguous(0, &self.sizes())
    }

    /// The words of one element, with each index checked against its dimension.
    #[inline]
    pub(crate) fn words_of(&self, indices: &[i64], element_words: usize) -> Result<Range<usize>> {
        let mut element = 0;
        for (axis, (&index, &size)) in indices.iter().zip(&self.shape).enumerate() {
            check_index(axis, index, size as i64)?;
            element = element * size + index as usize;
        }
        Ok(element * element_words..(element + 1) * element_words)
    }

    /// Overwrites the elements in `window`, which must lie within this tensor, with `words` from number `from` on.
    pub(crate) fn paste(&mut self, window: &View, words: &Packed, mut from: usize, element_words: usize) -> Result<()> {
        for_each_run(window, element_words, |run| {
            self.words.copy(run.start, words, from..from + run.len());
            from += run.len();
        })
    }

    /// The reverse of [`Self::paste`].
    pub(crate) fn copy_out(
        &self,
        window: &View,
        words: &mut Packed,
        mut to: usize,
        element_words: usize,
    ) -> Result<()> {
        for_each_run(window, element_words, |run| {
            words.copy(to, &self.words, run.clone());
            to += run.len();
        })
    }
}

/// Visits the words of `window` in its row-major order, in runs of adjacent ones.
fn for_each_run(window: &View, element_words: usize, mut visit: impl FnMut(Range<usize>)) -> Result<()> {
    let (shape, mut outer, mut run) = (window.shape(), window.rank(), 1);
    if shape.contains(&0) {
        return Ok(());
    }
    while outer > 0 && (shape[outer - 1] == 1 || window.strides[outer - 1] == run as i64) {
        outer -= 1;
        run *= shape[outer];
    }
    for_each_index(&shape[..outer], |index| {
        let first = window.offset + index.iter().zip(&window.strides).map(|(at, stride)| at * stride).sum::<i64>();
        visit(first as usize * element_words..(first as usize + run) * element_words);
        Ok(())
    })
}

impl Machine<'_> {
    /// A tensor whose elements are all `element`.
    pub(crate) fn filled(&mut self, shape: Shape, element: &[Word]) -> Result<Tensor> {
        let count = self.reserve(&shape, element.len())? / element.len().max(1);
        Ok(Tensor { shape, words: Packed::from(element).repeat(count) })
    }

    /// The elements of `tensor` in `window`.
    pub(crate) fn cut(&mut self, tensor: &Tensor, window: &View, element_words: usize) -> Result<Tensor> {
        let mut words = Packed::filled(Word::ZERO, self.reserve(&window.shape(), element_words)?);
        tensor.copy_out(window, &mut words, 0, element_words)?;
        Ok(Tensor { shape: window.shape(), words })
    }

    /// Overwrites `window` of `target` with `source`, which must have the window's shape.
    pub(crate) fn paste(&mut self, target: &mut Tensor, window: &View, source: &Tensor, words: usize) -> Result<()> {
        check_same_shape(&window.shape(), &source.shape)?;
        self.spend(source.words.len() as u64)?;
        target.paste(window, &source.words, 0, words)
    }

    /// `kernel` on each element of `operands`, which have this shape.
    pub(crate) fn map(
        &mut self,
        kernel: &Kernel,
        operands: &[&Packed],
        shape: Shape,
        result_words: usize,
    ) -> Result<Tensor> {
        let len = self.reserve(&shape, result_words)?;
        let mut lanes: [Vec<Word>; 3] = Default::default();
        let words = Packed::build(len, result_words, |start, out| {
            for (lanes, operand) in lanes.iter_mut().zip(operands) {
                let words = operand.len() / (len / result_words);
                lanes.resize(out.len() / result_words * words, Word::ZERO);
                operand.read(start / result_words * words, 1, lanes);
            }
            kernel.apply(&mut self.latitude, lanes.each_ref().map(Vec::as_slice), out)
        })?;
        Ok(Tensor { shape, words })
    }

    /// `tensor` to change in place. It is copied only if another value shares it.
    #[inline]
    pub(crate) fn unshared<'t>(&mut self, tensor: &'t mut Arc<Tensor>) -> Result<&'t mut Tensor> {
        if Arc::strong_count(tensor) > 1 {
            self.reserve(&[tensor.words.len()], 1)?;
        }
        Ok(Arc::make_mut(tensor))
    }
}
