//! The types and places of values.

use referee_ir::{Operation, Type, ValueId};

use super::Decoder;
use crate::exec::{Operands, Place, Slot, TensorSlot};
use crate::fault::{OrMalformed, well_formed};
use crate::{Fault, Layout, Limit, Result, ScalarType, Shape, Word};

/// The most words that one function's values may take together.
const LARGEST_FRAME: usize = 1 << 26;
/// Stands for a dynamic entry in a list of static sizes, offsets or strides.
const DYNAMIC: i64 = i64::MIN;

impl<'p> Decoder<'p> {
    pub fn ty(&self, value: ValueId) -> &'p Type {
        self.program.module.type_of(value)
    }

    pub fn operand_value(&self, op: &Operation, index: usize) -> Result<ValueId> {
        op.operands.get(index).copied().or_malformed("more operands")
    }

    pub fn result_value(&self, op: &Operation, index: usize) -> Result<ValueId> {
        op.results.get(index).copied().or_malformed("more results")
    }

    pub fn operand_type(&self, op: &Operation, index: usize) -> Result<&'p Type> {
        self.operand_value(op, index).map(|value| self.ty(value))
    }

    pub fn result_type(&self, op: &Operation, index: usize) -> Result<&'p Type> {
        self.result_value(op, index).map(|value| self.ty(value))
    }

    pub fn layout(&self, ty: &Type) -> Result<Layout> {
        self.layouts.borrow_mut().entry(ty.clone()).or_insert_with(|| self.program.layout(ty)).clone()
    }

    /// The type of each lane of a scalar, vector or tensor.
    pub fn scalar_type(&self, ty: &Type) -> Result<ScalarType> {
        let layout = self.layout(if ty.as_memref().is_some() { ty } else { ty.element() })?;
        let is_lanes = !matches!(layout.kind, crate::LayoutKind::Struct(_));
        layout
            .first_scalar()
            .filter(|_| is_lanes)
            .ok_or_else(|| Fault::unsupported(format_args!("the type {ty} in this place")))
    }

    /// The sizes of a vector; none for any other type.
    pub fn vector_shape(&self, ty: &Type) -> Shape {
        ty.as_vector().map(|vector| Layout::vector_shape(vector, self.program.options.vscale)).unwrap_or_default()
    }

    /// Words that belong to no value.
    pub fn temporary(&mut self, words: usize) -> Result<Slot> {
        let start = self.template.words.len();
        if words > LARGEST_FRAME - start {
            return Err(Limit::Memory((LARGEST_FRAME * size_of::<Word>()) as u64).into());
        }
        if start + words > self.template.words.capacity() {
            crate::memory::require_address_space(((start + words) * size_of::<Word>()) as u64)?;
        }
        self.template.words.resize(start + words, Word::UNDEFINED);
        Ok(Slot { start: start as u32, len: words as u32 })
    }

    /// A new place for a value of this type.
    pub fn fresh(&mut self, ty: &Type) -> Result<Place> {
        if ty.as_tensor().is_none() {
            return self.temporary(self.layout(ty)?.words).map(Place::Words);
        }
        self.template.tensors.push(None);
        Ok(Place::Tensor(TensorSlot { index: self.template.tensors.len() as u32 - 1, is_last_use: false }))
    }

    /// A slot that holds these words from the start. Nothing may write to it.
    pub fn constant(&mut self, words: &[Word]) -> Result<Slot> {
        if let [word] = words
            && let Some(&slot) = self.constants.get(word)
        {
            return Ok(slot);
        }
        let slot = self.temporary(words.len())?;
        self.template[slot].copy_from_slice(words);
        if let [word] = words {
            self.constants.insert(*word, slot);
        }
        Ok(slot)
    }

    /// The operands of an instruction, which are each one word.
    pub fn scalar_operands(&self, a: Slot, b: Slot, out: Slot) -> Operands {
        let word = self.template.word(b);
        let constant_b = (word.is_defined() && self.constants.get(&word) == Some(&b)).then_some(word.bits);
        Operands { a: a.start, b: b.start, out: out.start, constant_b }
    }

    pub fn index_constant(&mut self, value: i64) -> Result<Slot> {
        self.constant(&[Word::index(value)])
    }

    /// Says where `value` lives. Words may be shared with any value that is defined before it, which costs no copy.
    /// A tensor's place may not, since its last use empties it.
    pub fn bind(&mut self, value: ValueId, place: Place) -> Result<()> {
        let ty = self.ty(value);
        let fits = match place {
            Place::Words(slot) => self.layout(ty)?.words == slot.len as usize,
            Place::Tensor(_) => ty.as_tensor().is_some(),
        };
        well_formed(fits, "operands and results whose types agree")?;
        self.places.insert(value, Ok(place));
        Ok(())
    }

    pub fn bind_all(&mut self, values: &[ValueId], places: &[Place]) -> Result<()> {
        well_formed(values.len() == places.len(), "as many values on both sides")?;
        values.iter().zip(places).try_for_each(|(&value, &place)| self.bind(value, place))
    }

    /// Makes result `index` of `op` the words of `slot`.
    pub fn alias(&mut self, op: &Operation, index: usize, slot: Slot) -> Result<()> {
        self.bind(self.result_value(op, index)?, Place::Words(slot))
    }

    /// Leaves `value` without a place: an operation that uses it fails, if it is reached.
    pub fn fail_at_use(&mut self, value: ValueId, fault: Fault) {
        self.places.insert(value, Err(fault));
    }

    /// Gives `value` a new place.
    pub fn define(&mut self, value: ValueId) -> Result<Place> {
        let place = self.fresh(self.ty(value))?;
        self.places.insert(value, Ok(place));
        Ok(place)
    }

    pub fn define_all(&mut self, values: &[ValueId]) -> Result<Vec<Place>> {
        values.iter().map(|&value| self.define(value)).collect()
    }

    /// Where `value` is, as the operation that is being decoded uses it.
    pub fn place(&self, value: ValueId) -> Result<Place> {
        match self.places.get(&value).or_malformed("a value that is defined before its use")?.clone()? {
            Place::Tensor(slot) => Ok(Place::Tensor(TensorSlot {
                is_last_use: !self.keeps_operands && self.last_uses.contains(value, self.current),
                ..slot
            })),
            words => Ok(words),
        }
    }

    /// Runs `decode` with no operand counting as a last use, so that later code can fetch it again.
    pub fn keeping_operands<T>(&mut self, decode: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.keeps_operands, true);
        let result = decode(self);
        self.keeps_operands = outer;
        result
    }

    pub fn places(&self, values: &[ValueId]) -> Result<Vec<Place>> {
        values.iter().map(|&value| self.place(value)).collect()
    }

    /// A new place for each of `values`, bound to none of them.
    pub fn fresh_like(&mut self, values: &[ValueId]) -> Result<Vec<Place>> {
        values.iter().map(|&value| self.fresh(self.ty(value))).collect()
    }

    pub fn slots(&self, values: &[ValueId]) -> Result<Vec<Slot>> {
        values.iter().map(|&value| self.slot(value)).collect()
    }

    pub fn slot(&self, value: ValueId) -> Result<Slot> {
        self.place(value)?.slot()
    }

    /// The slots of values that are each one word, such as indices.
    pub fn word_slots(&self, values: &[ValueId]) -> Result<Vec<Slot>> {
        let one_word = |slot: Slot| {
            (slot.len == 1).then_some(slot).ok_or_else(|| Fault::unsupported("an index of more than 64 bits"))
        };
        values.iter().map(|&value| one_word(self.slot(value)?)).collect()
    }

    pub fn operand(&self, op: &Operation, index: usize) -> Result<Slot> {
        self.slot(self.operand_value(op, index)?)
    }

    /// The first `N` operands.
    pub fn operands<const N: usize>(&self, op: &Operation) -> Result<[Slot; N]> {
        let mut slots = [Slot::EMPTY; N];
        slots
            .iter_mut()
            .enumerate()
            .try_for_each(|(index, slot)| self.operand(op, index).map(|found| *slot = found))?;
        Ok(slots)
    }

    /// An operand that is one word.
    pub fn word_operand(&self, op: &Operation, index: usize) -> Result<Slot> {
        Ok(self.word_slots(&[self.operand_value(op, index)?])?[0])
    }

    /// The operands from `first` on, each one word.
    pub fn trailing_indices(&self, op: &Operation, first: usize) -> Result<Vec<Slot>> {
        self.word_slots(op.operands.get(first..).or_malformed("more operands")?)
    }

    /// The operands in their `N` declared groups.
    pub fn groups<const N: usize>(&self, op: &'p Operation) -> Result<[&'p [ValueId]; N]> {
        op.operand_groups()
            .and_then(|groups| groups.try_into().ok())
            .or_malformed("operand segment sizes that fit the operands")
    }

    /// A new slot for result `index`.
    pub fn result(&mut self, op: &Operation, index: usize) -> Result<Slot> {
        self.define(self.result_value(op, index)?)?.slot()
    }

    /// A list whose entries are static numbers or, for `None`, the next of `dynamic`.
    pub fn fill_in(&mut self, entries: &[Option<i64>], dynamic: &[ValueId]) -> Result<Vec<Slot>> {
        let mut dynamic = self.word_slots(dynamic)?.into_iter();
        let slot = |entry: &Option<i64>| match *entry {
            Some(value) => self.index_constant(value),
            None => dynamic.next().or_malformed("an operand for each dynamic entry"),
        };
        entries.iter().map(slot).collect()
    }

    /// The list that the attribute `name` and the operands `dynamic` make together.
    pub fn mixed(&mut self, op: &Operation, name: &str, dynamic: &[ValueId]) -> Result<Vec<Slot>> {
        let entries = op.integers(name).or_malformed(name)?;
        self.fill_in(&entries.into_iter().map(|entry| (entry != DYNAMIC).then_some(entry)).collect::<Vec<_>>(), dynamic)
    }
}
