//! Counts live tensors against the limit on memory. They are shared and dropped freely, so frames are weighed now and then.

use std::sync::Arc;

use super::{Frame, Machine};
use crate::{Result, Tensor};

/// Weighing waits for this many new words, and for one more for each tensor that it would look at.
const WORDS_BETWEEN_WEIGHINGS: usize = 1 << 14;

impl Machine<'_> {
    #[inline]
    pub(crate) fn weigh_tensors(&mut self, frame: &mut Frame) -> Result<()> {
        // The frames of GPU threads are copies, which never give their share back.
        if self.unweighed_words < WORDS_BETWEEN_WEIGHINGS + frame.tensors.len() || self.block.is_some() {
            return Ok(());
        }
        // A uniform tensor takes no room yet, but the first change to it does.
        let share =
            |tensor: &Arc<Tensor>| (tensor.words.bytes().max(tensor.words.len()) / Arc::strong_count(tensor)) as u64;
        self.forget_tensors(frame);
        (self.unweighed_words, frame.tensor_bytes) = (0, frame.tensors.iter().flatten().map(share).sum());
        self.memory.tensor_bytes += frame.tensor_bytes;
        self.memory.require_room(0)
    }

    #[inline]
    pub(super) fn forget_tensors(&mut self, frame: &mut Frame) {
        self.memory.tensor_bytes = self.memory.tensor_bytes.saturating_sub(std::mem::take(&mut frame.tensor_bytes));
    }
}
