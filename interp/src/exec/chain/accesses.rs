//! The links that form addresses, load and store.

use super::{Link, Source, Then, defined, with_source};
use crate::exec::{Address, Element, Instr, PointerAccess};
use crate::memory::same_zone;
use crate::scalar::IntFlags;
use crate::{Memory, Word};

/// Finds the address of an access that is aligned and, for a memref, within its dimensions.
trait Locator: Fn(&mut [Word], &Memory, u64) -> Option<u64> + Send + Sync + 'static {}
impl<F: Fn(&mut [Word], &Memory, u64) -> Option<u64> + Send + Sync + 'static> Locator for F {}

fn through(pointer: impl Source, align: u32) -> impl Locator {
    let misaligned = u64::from(align) - 1;
    move |words: &mut [Word], _: &Memory, latest| pointer.get(words, latest).filter(|address| address & misaligned == 0)
}

/// An address that stays in its allocation keeps every promise but one about the sign of its offset.
fn displaced<O: Fn(&[Word], u64) -> Option<i64> + Send + Sync + 'static>(
    address: &Address,
    offset: O,
) -> impl Locator + use<O> {
    let (base, least) = (address.base, if address.flags.contains(IntFlags::NO_UNSIGNED_WRAP) { 0 } else { i64::MIN });
    move |words: &mut [Word], memory: &Memory, latest| {
        let (offset, base) = (offset(words, latest).filter(|&offset| offset >= least)?, defined(words, base)?);
        Some(base.wrapping_add_signed(offset)).filter(|&address| memory.holds_both(base, address))
    }
}

/// The address of an element of an array, and then a load or a store there: two instructions that make one link.
pub(super) struct IndexedAccess<'c> {
    address: &'c Address,
    index: u32,
    scale: i64,
    access: PointerAccess,
    stores: bool,
}

impl IndexedAccess<'_> {
    pub fn starting(instructions: &[Instr]) -> Option<IndexedAccess<'_>> {
        let [Instr::Address(address), second @ (Instr::Load(access) | Instr::Store(access)), ..] = instructions else {
            return None;
        };
        let &[(index, 64, scale)] = &address.terms[..] else { return None };
        let stores = matches!(second, Instr::Store(_));
        (address.offset == 0 && address.out == access.pointer).then_some(IndexedAccess {
            address,
            index,
            scale,
            access: *access,
            stores,
        })
    }
}

fn in_memref<const RANK: usize, const BYTES: usize>(element: &Element) -> impl Locator + use<RANK, BYTES> {
    let (memref, indices) = (element.memref, std::array::from_fn::<_, RANK, _>(|at| element.indices[at]));
    move |words: &mut [Word], _: &Memory, _| {
        let descriptor = words.get(memref as usize + 1..memref as usize + 3 + 2 * RANK)?;
        let (aligned, mut number) = (descriptor[0].bits, descriptor[1].bits);
        for (axis, &index) in indices.iter().enumerate() {
            let index = defined(words, index)? as i64;
            if !(0..descriptor[2 + axis].bits as i64).contains(&index) {
                return None;
            }
            number = number.wrapping_add((index as u64).wrapping_mul(descriptor[2 + RANK + axis].bits));
        }
        let address = aligned.wrapping_add(number.wrapping_mul(BYTES as u64));
        let unknown = descriptor.iter().fold(0, |unknown, word| unknown | word.unknown);
        (unknown == 0 && same_zone(address, aligned) && address.is_multiple_of(BYTES as u64)).then_some(address)
    }
}

/// As [`in_memref`], where only the address has to be read from the descriptor.
fn in_dense<const RANK: usize, const BYTES: usize>(
    element: &Element,
    sizes: &[i64],
) -> impl Locator + use<RANK, BYTES> {
    let (aligned, axes) =
        (element.memref + 1, std::array::from_fn::<_, RANK, _>(|at| (element.indices[at], sizes[at] as u64)));
    move |words: &mut [Word], _: &Memory, _| {
        let inward = |number: u64, &(index, size): &(u32, u64)| {
            Some(number.wrapping_mul(size).wrapping_add(defined(words, index).filter(|&index| index < size)?))
        };
        Some(defined(words, aligned)?.wrapping_add(axes.iter().try_fold(0, inward)?.wrapping_mul(BYTES as u64)))
    }
}

/// Evaluates `$build` with the constant `$bytes` as the size of a number of `$width` bits.
macro_rules! by_size {
    ($link:expr, $bytes:ident = $width:expr, $build:expr) => {
        by_size!($link, $bytes, $width, $build, 8 16 32 64)
    };
    ($link:expr, $bytes:ident, $width:expr, $build:expr, $($bits:literal)*) => {
        match $width {
            $($bits => {
                const $bytes: usize = $bits / 8;
                $build
            })*
            _ => $link.none(),
        }
    };
}

/// Builds the link `$method` for an [`Element`] of its rank and size.
macro_rules! by_rank {
    ($link:expr, $method:ident, $element:expr, dense: $($dense:literal)*, any: $($rank:literal)*) => {
        by_size!($link, BYTES = $element.width, match ($element.indices.len(), &$element.dense_sizes) {
            _ if $element.size != BYTES as u64 => $link.none(),
            $(($dense, Some(sizes)) => {
                $link.$method::<BYTES>(in_dense::<$dense, BYTES>($element, sizes), $element.value)
            })*
            $(($rank, _) => $link.$method::<BYTES>(in_memref::<$rank, BYTES>($element), $element.value),)*
            _ => $link.none(),
        })
    };
}

impl Link {
    fn loading<const BYTES: usize>(self, locate: impl Locator, out: u32) -> Then {
        self.giving(out, move |words, machine, latest| {
            machine.memory.try_load::<BYTES>(locate(words, &machine.memory, latest)?)
        })
    }

    fn storing<const BYTES: usize>(self, locate: impl Locator, value: u32) -> Then {
        self.doing(move |words, machine, latest| {
            let address = locate(words, &machine.memory, latest)?;
            machine.memory.try_store::<BYTES>(address, defined(words, value)?)
        })
    }

    pub(super) fn load(self, PointerAccess { pointer, value, width, align }: PointerAccess) -> Then {
        with_source!(self, pointer = pointer, {
            by_size!(self, BYTES = width, self.loading::<BYTES>(through(pointer, align), value))
        })
    }

    pub(super) fn store(self, PointerAccess { pointer, value, width, align }: PointerAccess) -> Then {
        with_source!(self, pointer = pointer, {
            by_size!(self, BYTES = width, self.storing::<BYTES>(through(pointer, align), value))
        })
    }

    pub(super) fn load_element(self, element: &Element) -> Then {
        by_rank!(self, loading, element, dense: 1 2 3 4, any: 0 1 2 3 4 5 6)
    }

    pub(super) fn store_element(self, element: &Element) -> Then {
        by_rank!(self, storing, element, dense: 1 2 3 4, any: 0 1 2 3 4 5 6)
    }

    pub(super) fn address(self, address: &Address) -> Then {
        let (offset, terms) = (address.offset, address.terms.clone());
        let locate = displaced(address, move |words, _| {
            let add = |sum: i64, &(index, width, scale): &(u32, u32, i64)| {
                sum.checked_add(Word::new(defined(words, index)?).signed(width).checked_mul(scale)?)
            };
            terms.iter().try_fold(offset, add)
        });
        self.giving(address.out, move |words, machine, latest| locate(words, &machine.memory, latest))
    }

    pub(super) fn indexed(self, IndexedAccess { address, index, scale, access, stores }: IndexedAccess) -> Then {
        let (pointer, misaligned) = (access.pointer as usize, u64::from(access.align) - 1);
        with_source!(self, index = index, {
            let find = displaced(address, move |words, latest| (index.get(words, latest)? as i64).checked_mul(scale));
            let locate = move |words: &mut [Word], memory: &Memory, latest| {
                let address = find(words, memory, latest).filter(|address| address & misaligned == 0)?;
                words.get_mut(pointer).map(|word| *word = Word::new(address)).map(|()| address)
            };
            by_size!(
                self,
                BYTES = access.width,
                match stores {
                    true => self.storing::<BYTES>(locate, access.value),
                    false => self.loading::<BYTES>(locate, access.value),
                }
            )
        })
    }
}
