//! The latest accesses to each part of an allocation, in little room.

use std::iter::once;

use referee_ir::OpId;

use crate::packed::Numbers;

/// Few enough for the times of neighbours that were touched in order to differ by less than a byte holds.
const PAGE: usize = 128;

/// An access; time zero is none.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Stamp {
    pub time: u32,
    pub op: OpId,
}

struct Page {
    /// The time of its first stamp.
    base: u32,
    /// One more than the time since `base`, which wraps; zero for no stamp.
    times: Numbers,
    ops: Numbers,
}

/// A stamp for each granule. A page is made when it gets its first.
#[derive(Default)]
pub(super) struct Stamps(Vec<Option<Box<Page>>>);

/// Granules start as large as the first access allows, and split when a finer one comes.
pub(super) struct Shadow {
    granule_bits: u32,
    pub writes: Stamps,
    /// Accesses that only a change of the bits conflicts with.
    pub reads: Stamps,
    pub atomics: Stamps,
}

impl Stamps {
    #[inline(always)]
    pub fn get(&self, granule: usize) -> Stamp {
        let Some(Some(page)) = self.0.get(granule / PAGE) else { return Stamp::default() };
        let Some(since) = page.times.get(granule % PAGE).checked_sub(1) else { return Stamp::default() };
        Stamp { time: page.base.wrapping_add(since as u32), op: OpId(page.ops.get(granule % PAGE) as u32) }
    }

    #[inline(always)]
    pub fn set(&mut self, granule: usize, Stamp { time, op }: Stamp) {
        if self.0.len() <= granule / PAGE {
            self.0.resize_with(granule / PAGE + 1, || None);
        }
        let fresh = || Box::new(Page { base: time, times: Numbers::Same(0), ops: Numbers::Same(op.0.into()) });
        let page = self.0[granule / PAGE].get_or_insert_with(fresh);
        if time == 0 {
            return page.times.write(PAGE, granule % PAGE, 0, once(0));
        }
        page.times.write(PAGE, granule % PAGE, 0, once(u64::from(time.wrapping_sub(page.base)) + 1));
        page.ops.write(PAGE, granule % PAGE, 0, once(op.0.into()));
    }

    fn split(&mut self, parts: usize) {
        let whole = std::mem::take(self);
        let pages = whole.0.iter().enumerate().filter(|(_, page)| page.is_some());
        for granule in pages.flat_map(|(page, _)| page * PAGE..(page + 1) * PAGE) {
            let stamp = whole.get(granule);
            if stamp.time != 0 {
                (granule * parts..(granule + 1) * parts).for_each(|part| self.set(part, stamp));
            }
        }
    }
}

impl Default for Shadow {
    fn default() -> Shadow {
        let (writes, reads, atomics) = Default::default();
        Shadow { granule_bits: u64::BITS - 1, writes, reads, atomics }
    }
}

impl Shadow {
    /// The granules that hold exactly these bytes.
    #[inline]
    pub fn granules(&mut self, offset: u64, length: u64) -> std::ops::Range<usize> {
        let bits = (offset | length).trailing_zeros();
        if bits < self.granule_bits {
            let parts = 1 << (self.granule_bits - bits);
            [&mut self.writes, &mut self.reads, &mut self.atomics].into_iter().for_each(|stamps| stamps.split(parts));
            self.granule_bits = bits;
        }
        (offset >> self.granule_bits) as usize..((offset + length) >> self.granule_bits) as usize
    }
}
