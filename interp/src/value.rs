//! Values as they cross the interpreter's boundary.

use std::borrow::Cow;
use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use crate::{Packed, Word};

pub type Words = SmallVec<[Word; 1]>;
pub type Shape = SmallVec<[usize; 4]>;
pub type Indices = SmallVec<[i64; 4]>;

/// Every value but a tensor is a fixed run of words, as its [`crate::Layout`] says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Words(Words),
    Tensor(Arc<Tensor>),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tensor {
    pub shape: Shape,
    /// The words of each element, in row-major order.
    pub words: Packed,
}

impl Value {
    pub fn word(word: Word) -> Value {
        Value::Words(smallvec![word])
    }

    /// Those of a tensor are unpacked into a copy.
    pub fn words(&self) -> Cow<'_, [Word]> {
        match self {
            Value::Words(words) => Cow::Borrowed(words),
            Value::Tensor(tensor) => tensor.words.to_vec().into(),
        }
    }

    pub fn word_count(&self) -> usize {
        match self {
            Value::Words(words) => words.len(),
            Value::Tensor(tensor) => tensor.words.len(),
        }
    }

    fn word_at(&self, at: usize) -> Word {
        match self {
            Value::Words(words) => words[at],
            Value::Tensor(tensor) => tensor.words.get(at),
        }
    }

    pub fn each_word(&self) -> impl Iterator<Item = Word> {
        (0..self.word_count()).map(|at| self.word_at(at))
    }

    /// The words of element `at`, if each has `size`.
    pub(crate) fn element(&self, at: usize, size: usize) -> Option<Words> {
        ((at + 1) * size <= self.word_count())
            .then(|| (at * size..(at + 1) * size).map(|at| self.word_at(at)).collect())
    }
}

/// Calls `visit` with each index of `shape`, in row-major order.
pub fn for_each_index<E>(shape: &[usize], mut visit: impl FnMut(&[i64]) -> Result<(), E>) -> Result<(), E> {
    if shape.contains(&0) {
        return Ok(());
    }
    let Some((&row, outer)) = shape.split_last() else { return visit(&[]) };
    let mut index: Indices = smallvec![0; shape.len()];
    let index = &mut index[..];
    loop {
        for at in 0..row {
            index[outer.len()] = at as i64;
            visit(index)?;
        }
        let has_advanced = index.iter_mut().zip(outer).rev().any(|(at, &size)| {
            *at = if *at as usize + 1 < size { *at + 1 } else { 0 };
            *at != 0
        });
        if !has_advanced {
            return Ok(());
        }
    }
}

/// The numbers in words that must all be defined, as `role` must.
#[inline(always)]
pub(crate) fn defined_indices(words: impl Iterator<Item = Word>, role: &'static str) -> crate::Result<Indices> {
    let mut indices = Indices::new();
    for word in words {
        indices.push(word.require(role)? as i64);
    }
    Ok(indices)
}
