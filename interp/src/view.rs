//! A memref, unpacked from its descriptor.

use std::ops::Range;

use referee_ir::{MemRefType, StridedLayout};
use smallvec::smallvec;

use crate::fault::{check_equal, check_index, check_size};
use crate::memory::{Run, same_zone};
use crate::packed::CHUNK;
use crate::value::defined_indices;
use crate::{
    Indices, Layout, Limit, Memory, Packed, Result, Shape, Storage, Tensor, Undefined, Word, Words, for_each_index,
};

/// The words of a memref are these fields in this order, as in its lowering to LLVM.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct View {
    /// What `memref.dealloc` frees.
    pub allocated: Word,
    pub aligned: u64,
    pub offset: i64,
    pub sizes: Indices,
    pub strides: Indices,
}

/// The address of element number `element` from `aligned`, which must keep its provenance.
#[inline(always)]
pub(crate) fn element_address(aligned: u64, element: i64, element_size: u64) -> Result<u64> {
    let address = aligned.wrapping_add((element as u64).wrapping_mul(element_size));
    if same_zone(address, aligned) { Ok(address) } else { Err(Undefined::WildPointer.into()) }
}

impl View {
    pub fn row_major_strides(sizes: &[i64]) -> Indices {
        let mut strides: Indices = smallvec![1; sizes.len()];
        (1..sizes.len()).rev().for_each(|axis| strides[axis - 1] = strides[axis].wrapping_mul(sizes[axis]));
        strides
    }

    pub fn contiguous(address: u64, sizes: &[i64]) -> View {
        View {
            allocated: Word::new(address),
            aligned: address,
            offset: 0,
            sizes: sizes.into(),
            strides: View::row_major_strides(sizes),
        }
    }

    /// Allocates room for every element that this view reaches, and points it there.
    pub fn allocate(mut self, memory: &mut Memory, element: &Layout, align: u64, storage: Storage) -> Result<View> {
        self.sizes.iter().try_for_each(|&size| check_size("the size of an allocation", size).map(drop))?;
        let bytes = self.extent().and_then(|elements| elements.checked_mul(element.size));
        self.aligned = memory.allocate(bytes.unwrap_or(u64::MAX), align.max(element.align), storage)?;
        self.allocated = Word::new(self.aligned);
        Ok(self)
    }

    /// One more than the number of the furthest element; `None` if that overflows.
    pub fn extent(&self) -> Option<u64> {
        if self.sizes.contains(&0) {
            return Some(0);
        }
        self.sizes.iter().try_fold(1i64, |count, &size| count.checked_mul(size))?;
        let reach =
            |last: i64, (&size, &stride): (&i64, &i64)| last.checked_add((size - 1).checked_mul(stride.max(0))?);
        u64::try_from(self.sizes.iter().zip(&self.strides).try_fold(self.offset, reach)?).ok().map(|last| last + 1)
    }

    /// From the words of a ranked memref.
    pub fn from_words(words: &[Word]) -> Result<View> {
        let [allocated, aligned, offset, rest @ ..] = words else {
            return Err(crate::Fault::malformed("expected a ranked memref"));
        };
        let (sizes, strides) = rest.split_at(rest.len() / 2);
        Ok(View {
            allocated: *allocated,
            aligned: aligned.require("the memref")?,
            offset: offset.require("the memref")? as i64,
            sizes: defined_indices(sizes.iter().copied(), "the memref")?,
            strides: defined_indices(strides.iter().copied(), "the memref")?,
        })
    }

    /// From the words of a ranked memref, or the two of an unranked one.
    pub fn read(words: &[Word], memory: &mut Memory) -> Result<View> {
        let [rank, pointer] = words else { return View::from_words(words) };
        View::load(memory, pointer.require("the memref")?, rank.require("the memref")?)
    }

    /// From a descriptor in memory.
    pub fn load(memory: &mut Memory, address: u64, rank: u64) -> Result<View> {
        let word = |at: u64| memory.load_word(address.wrapping_add(8 * at), 64);
        View::from_words(&(0..rank.saturating_mul(2).saturating_add(3)).map(word).collect::<Result<Vec<_>>>()?)
    }

    pub fn words(&self) -> impl Iterator<Item = Word> {
        let numbers = [&self.offset].into_iter().chain(&self.sizes).chain(&self.strides).copied();
        [self.allocated, Word::new(self.aligned)].into_iter().chain(numbers.map(Word::index))
    }

    /// The two words of this view as an unranked memref.
    pub fn unranked_words(&self, memory: &mut Memory) -> Result<Words> {
        let words: Vec<Word> = self.words().collect();
        if !memory.descriptors.contains_key(&words) {
            let layout = Layout::descriptor(Some(self.rank()))?;
            let address = memory.allocate(layout.size, 8, Storage::Descriptor)?;
            // Shared between parallel iterations, so it must not count as a plain write.
            let races = std::mem::take(&mut memory.races);
            let stored = memory.store(address, &layout, &words);
            memory.races = races;
            stored?;
            memory.descriptors.insert(words.clone(), address);
        }
        Ok(smallvec![Word::index(self.rank() as i64), Word::new(memory.descriptors[&words])])
    }

    pub fn rank(&self) -> usize {
        self.sizes.len()
    }

    pub fn shape(&self) -> Shape {
        self.sizes.iter().map(|&size| size.max(0) as usize).collect()
    }

    pub fn element_count(&self) -> u64 {
        self.shape().iter().fold(1, |count, &size| count.saturating_mul(size as u64))
    }

    /// Whether the elements follow each other in row-major order.
    pub fn is_contiguous(&self) -> bool {
        let expected = View::row_major_strides(&self.sizes);
        self.sizes.contains(&0)
            || (0..self.rank()).all(|axis| self.sizes[axis] == 1 || self.strides[axis] == expected[axis])
    }

    /// The address of an element, with each index checked against its dimension.
    #[inline]
    pub fn address(&self, indices: &[i64], element_size: u64) -> Result<u64> {
        let mut element = self.offset;
        for (axis, ((&index, &size), &stride)) in indices.iter().zip(&self.sizes).zip(&self.strides).enumerate() {
            check_index(axis, index, size)?;
            element = element.wrapping_add(index.wrapping_mul(stride));
        }
        element_address(self.aligned, element, element_size)
    }

    /// The offset and strides that `ty` promises for a view of these sizes; `None` where it leaves one open.
    fn promised(&self, ty: &MemRefType) -> Option<StridedLayout> {
        let row_major = || StridedLayout {
            strides: View::row_major_strides(&self.sizes).into_iter().map(Some).collect(),
            offset: Some(0),
        };
        if ty.has_identity_layout() { ty.shape.as_ref().map(|_| row_major()) } else { ty.strided_layout() }
    }

    /// Undefined behaviour unless this view is one that `ty` describes.
    pub fn check_type(&self, ty: &MemRefType) -> Result<()> {
        let Some(shape) = &ty.shape else { return Ok(()) };
        check_equal("the rank", shape.len() as i64, self.rank() as i64)?;
        shape
            .iter()
            .zip(&self.sizes)
            .try_for_each(|(wanted, &size)| check_equal("a size", wanted.unwrap_or(size), size))?;
        let Some(layout) = self.promised(ty).filter(|_| !self.sizes.contains(&0)) else { return Ok(()) };
        check_equal("the offset", layout.offset.unwrap_or(self.offset), self.offset)?;
        let mut spanning = (0..self.rank()).filter(|&axis| self.sizes[axis] > 1);
        spanning.try_for_each(|axis| {
            check_equal("a stride", layout.strides[axis].unwrap_or(self.strides[axis]), self.strides[axis])
        })
    }

    /// Takes the offset and the strides that `layout` fixes, as compiled code does.
    pub fn adopt(&mut self, layout: &StridedLayout) {
        self.offset = layout.offset.unwrap_or(self.offset);
        self.strides.iter_mut().zip(&layout.strides).for_each(|(stride, fixed)| *stride = fixed.unwrap_or(*stride));
    }

    /// How many words its elements have, if there is room for a copy.
    fn word_count(&self, memory: &Memory, element: &Layout) -> Result<usize> {
        let count = self.element_count().checked_mul(element.words as u64).ok_or(Limit::Memory(u64::MAX))?;
        memory.require_room(count.saturating_mul(element.size.min(8))).map(|()| count as usize)
    }

    /// Every element.
    pub fn load_all(&self, memory: &mut Memory, element: &Layout) -> Result<Tensor> {
        let mut words = Packed::filled(Word::ZERO, self.word_count(memory, element)?);
        let mut chunk = Vec::new();
        self.for_each_run(element, |run, range| {
            chunk.resize(range.len(), Word::ZERO);
            memory.load_run(run, element, &mut chunk).map(|()| words.write(range.start, 1, &chunk))
        })?;
        Ok(Tensor { shape: self.shape(), words })
    }

    /// The words of every element, in row-major order.
    pub fn load_words(&self, memory: &mut Memory, element: &Layout) -> Result<Vec<Word>> {
        let mut words = vec![Word::ZERO; self.word_count(memory, element)?];
        self.for_each_run(element, |run, range| memory.load_run(run, element, &mut words[range])).map(|()| words)
    }

    /// Overwrites every element, in row-major order.
    pub fn store_all(&self, memory: &mut Memory, element: &Layout, words: &[Word]) -> Result<()> {
        self.for_each_run(element, |run, range| memory.store_run(run, element, words.get(range).unwrap_or_default()))
    }

    /// As [`Self::store_all`], from the words of a tensor.
    pub fn store_tensor(&self, memory: &mut Memory, element: &Layout, words: &Packed) -> Result<()> {
        let mut chunk = Vec::new();
        self.for_each_run(element, |run, range| {
            chunk.resize(range.len(), Word::ZERO);
            words.read(range.start, 1, &mut chunk);
            memory.store_run(run, element, &chunk)
        })
    }

    /// Visits its elements in short runs, each with where its words stand in row-major order.
    fn for_each_run(&self, element: &Layout, mut visit: impl FnMut(Run, Range<usize>) -> Result<()>) -> Result<()> {
        let (mut shape, mut done) = (self.shape(), 0);
        let (length, step) = match self.is_contiguous() {
            true => (shape.drain(..).fold(1, usize::saturating_mul), 1),
            false => (shape.pop().unwrap_or(1), self.strides.last().copied().unwrap_or(0)),
        };
        for_each_index(&shape, |index| {
            let steps = index.iter().zip(&self.strides).map(|(at, &stride)| at.wrapping_mul(stride));
            let row = steps.fold(self.offset, i64::wrapping_add);
            (0..length).step_by(CHUNK).try_for_each(|start| {
                let (first, count) = (row.wrapping_add(step.wrapping_mul(start as i64)), CHUNK.min(length - start));
                done += count * element.words;
                visit(Run { aligned: self.aligned, first, step, count }, done - count * element.words..done)
            })
        })
    }

    /// Whether it is plain that no two indices name one element.
    pub fn has_distinct_elements(&self) -> bool {
        let mut dimensions: Vec<_> = self.strides.iter().zip(&self.sizes).filter(|&(_, &size)| size > 1).collect();
        dimensions.sort();
        let next_free =
            |free: i64, (&stride, &size): (&i64, &i64)| (stride >= free).then(|| stride.saturating_mul(size));
        dimensions.into_iter().try_fold(1, next_free).is_some()
    }

    /// Copies every element into `target`, which must have the same shape.
    pub fn copy_to(&self, target: &View, memory: &mut Memory, element_size: u64) -> Result<()> {
        crate::fault::check_same_shape(&self.shape(), &target.shape())?;
        // Whole rows go at once where both sides are dense.
        let dense_from = |axis: usize| {
            [self, target].iter().all(|view| {
                View { sizes: view.sizes[axis..].into(), strides: view.strides[axis..].into(), ..**view }
                    .is_contiguous()
            })
        };
        let outer = (0..self.rank()).find(|&axis| dense_from(axis)).unwrap_or(self.rank());
        let shape = self.shape();
        let run = shape[outer..].iter().fold(element_size, |bytes, &size| bytes.saturating_mul(size as u64));
        for_each_index(&shape[..outer], |index| {
            memory.copy(self.address(index, element_size)?, target.address(index, element_size)?, run)
        })
    }
}
