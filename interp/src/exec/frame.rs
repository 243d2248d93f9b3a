//! The values of one activation of a function.

use std::ops::{Index, IndexMut, Range};
use std::sync::Arc;

use crate::fault::OrMalformed;
use crate::value::defined_indices;
use crate::{Indices, Result, Tensor, Value, View, Word};

const DEFINED_TENSOR: &str = "a tensor that is defined before its use";

/// Where a value lies among a frame's words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    pub start: u32,
    pub len: u32,
}

/// Where a tensor lies among a frame's tensors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TensorSlot {
    pub index: u32,
    /// Whether [`Frame::tensor`] may take it away, so that an unshared tensor can be changed in place.
    pub is_last_use: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Words(Slot),
    Tensor(TensorSlot),
}

#[derive(Clone, Default)]
pub struct Frame {
    pub words: Vec<Word>,
    pub tensors: Vec<Option<Arc<Tensor>>>,
    /// Stack allocations that are still live, oldest first.
    pub stack: Vec<u64>,
    /// Its share of the live tensors, when it was last weighed.
    pub tensor_bytes: u64,
}

/// Every word of a frame but those of the result that is being written.
pub struct Inputs<'f> {
    before: &'f [Word],
    after: &'f [Word],
    after_start: usize,
}

impl Slot {
    pub const EMPTY: Slot = Slot { start: 0, len: 0 };

    #[inline(always)]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }

    /// `len` of its words, from word `first`.
    pub fn part(self, first: usize, len: usize) -> Result<Slot> {
        let fits = first.saturating_add(len) <= self.len as usize;
        fits.then(|| Slot { start: self.start + first as u32, len: len as u32 })
            .or_malformed("a part that lies within the value")
    }

    pub fn overlaps(self, other: Slot) -> bool {
        self.start < other.start + other.len && other.start < self.start + self.len
    }
}

impl Place {
    pub fn slot(self) -> Result<Slot> {
        if let Place::Words(slot) = self { Some(slot) } else { None }.or_malformed("a value that is not a tensor")
    }

    pub fn tensor(self) -> Result<TensorSlot> {
        if let Place::Tensor(slot) = self { Some(slot) } else { None }.or_malformed("a tensor")
    }
}

impl Frame {
    /// The first word of a value, which for most scalars is all of it.
    #[inline(always)]
    pub fn word(&self, slot: Slot) -> Word {
        self.words[slot.start as usize]
    }

    #[inline(always)]
    pub fn set_word(&mut self, slot: Slot, word: Word) {
        self.words[slot.start as usize] = word;
    }

    /// An `index` that must be defined.
    #[inline]
    pub fn index(&self, slot: Slot) -> Result<i64> {
        self.word(slot).require("an index").map(|bits| bits as i64)
    }

    #[inline(always)]
    pub fn indices(&self, slots: &[Slot]) -> Result<Indices> {
        defined_indices(slots.iter().map(|&slot| self.word(slot)), "an index")
    }

    /// A ranked memref.
    pub fn view(&self, slot: Slot) -> Result<View> {
        View::from_words(&self[slot])
    }

    pub fn set_words(&mut self, slot: Slot, words: impl IntoIterator<Item = Word>) {
        self[slot].iter_mut().zip(words).for_each(|(target, word)| *target = word);
    }

    #[inline]
    pub fn copy(&mut self, from: Slot, to: Slot) {
        self.words.copy_within(from.range(), to.start as usize);
    }

    /// The words of `result` to write, and all the others to read.
    #[inline]
    pub fn split(&mut self, result: Slot) -> (Inputs<'_>, &mut [Word]) {
        let (before, rest) = self.words.split_at_mut(result.start as usize);
        let (out, after) = rest.split_at_mut(result.len as usize);
        (Inputs { before, after, after_start: result.range().end }, out)
    }

    /// Fetch each operand once: at its last use, this takes the tensor out of the frame.
    #[inline]
    pub fn tensor(&mut self, slot: TensorSlot) -> Result<Arc<Tensor>> {
        let held = &mut self.tensors[slot.index as usize];
        if slot.is_last_use { held.take() } else { held.clone() }.or_malformed(DEFINED_TENSOR)
    }

    /// As [`Self::tensor`], but lends it beside the frame's words, which spares counting a reference.
    #[inline]
    pub fn with_tensor(
        &mut self,
        slot: TensorSlot,
        read: impl FnOnce(&Tensor, &mut [Word]) -> Result<()>,
    ) -> Result<()> {
        let held = &mut self.tensors[slot.index as usize];
        read(held.as_ref().or_malformed(DEFINED_TENSOR)?, &mut self.words)?;
        if slot.is_last_use {
            *held = None;
        }
        Ok(())
    }

    #[inline]
    pub fn set_tensor(&mut self, slot: TensorSlot, tensor: impl Into<Arc<Tensor>>) {
        self.tensors[slot.index as usize] = Some(tensor.into());
    }

    pub fn get(&mut self, place: Place) -> Result<Value> {
        match place {
            Place::Words(slot) => Ok(Value::Words(self[slot].into())),
            Place::Tensor(slot) => self.tensor(slot).map(Value::Tensor),
        }
    }

    pub fn set(&mut self, place: Place, value: Value) -> Result<()> {
        match (place, value) {
            (Place::Words(slot), Value::Words(words)) if words.len() == slot.len as usize => {
                self[slot].copy_from_slice(&words)
            }
            (Place::Tensor(slot), Value::Tensor(tensor)) => self.set_tensor(slot, tensor),
            _ => return None.or_malformed("a value of the declared type"),
        }
        Ok(())
    }
}

impl Index<Slot> for Frame {
    type Output = [Word];

    #[inline(always)]
    fn index(&self, slot: Slot) -> &[Word] {
        &self.words[slot.range()]
    }
}

impl IndexMut<Slot> for Frame {
    #[inline(always)]
    fn index_mut(&mut self, slot: Slot) -> &mut [Word] {
        &mut self.words[slot.range()]
    }
}

impl Index<Slot> for Inputs<'_> {
    type Output = [Word];

    #[inline(always)]
    fn index(&self, slot: Slot) -> &[Word] {
        match (slot.start as usize).checked_sub(self.after_start) {
            Some(start) => &self.after[start..][..slot.len as usize],
            None => &self.before[slot.range()],
        }
    }
}
