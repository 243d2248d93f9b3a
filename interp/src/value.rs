//! Values as they cross the interpreter's boundary.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use crate::Word;

pub type Words = SmallVec<[Word; 1]>;
pub type Shape = SmallVec<[usize; 4]>;
pub type Indices = SmallVec<[i64; 4]>;

/// Every value but a tensor is a fixed run of words, as its [`crate::Layout`] says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Words(Words),
    Tensor(Arc<Tensor>),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Tensor {
    pub shape: Shape,
    /// The words of each element, in row-major order.
    pub words: Vec<Word>,
}

impl Value {
    pub fn word(word: Word) -> Value {
        Value::Words(smallvec![word])
    }

    pub fn words(&self) -> &[Word] {
        match self {
            Value::Words(words) => words,
            Value::Tensor(tensor) => &tensor.words,
        }
    }
}

/// Calls `visit` with each index of `shape`, in row-major order.
pub fn for_each_index<E>(shape: &[usize], mut visit: impl FnMut(&[i64]) -> Result<(), E>) -> Result<(), E> {
    if shape.contains(&0) {
        return Ok(());
    }
    let mut index: Indices = smallvec![0; shape.len()];
    loop {
        visit(&index)?;
        let Some(axis) = (0..shape.len()).rfind(|&axis| index[axis] as usize + 1 < shape[axis]) else { return Ok(()) };
        index[axis] += 1;
        index[axis + 1..].fill(0);
    }
}
