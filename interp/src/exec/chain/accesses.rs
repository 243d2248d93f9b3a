//! The links that form addresses, load and store.

use super::{Chain, Link, Next, Source, defined, stop, with_source};
use crate::Word;
use crate::exec::{Address, Element, PointerAccess};
use crate::memory::same_zone;

/// Finds the address of an access that is aligned and, for a memref, within its dimensions.
trait Locator: Fn(&[Word], u64) -> Option<u64> + Send + Sync + 'static {}
impl<F: Fn(&[Word], u64) -> Option<u64> + Send + Sync + 'static> Locator for F {}

fn through(pointer: impl Source, align: u32) -> impl Locator {
    let misaligned = u64::from(align) - 1;
    move |words: &[Word], latest| pointer.get(words, latest).filter(|address| address & misaligned == 0)
}

fn in_memref<const RANK: usize, const BYTES: usize>(element: &Element) -> impl Locator + use<RANK, BYTES> {
    let (memref, indices) = (element.memref, std::array::from_fn::<_, RANK, _>(|at| element.indices[at]));
    move |words: &[Word], _| {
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
            _ => stop(Next::step($link.at)),
        }
    };
}

/// Builds the link `$method` for an [`Element`] of its rank and size.
macro_rules! by_rank {
    ($link:expr, $method:ident, $element:expr, $($rank:literal)*) => {
        by_size!($link, BYTES = $element.width, match $element.indices.len() {
            $($rank if $element.size == BYTES as u64 => {
                $link.$method::<BYTES>(in_memref::<$rank, BYTES>($element), $element.value)
            })*
            _ => stop(Next::step($link.at)),
        })
    };
}

impl Link {
    fn loading<const BYTES: usize>(self, locate: impl Locator, out: u32) -> Chain {
        self.giving(out, move |words, machine, latest| machine.memory.try_load::<BYTES>(locate(words, latest)?))
    }

    fn storing<const BYTES: usize>(self, locate: impl Locator, value: u32) -> Chain {
        self.doing(move |words, machine, latest| {
            machine.memory.try_store::<BYTES>(locate(words, latest)?, defined(words, value)?)
        })
    }

    pub(super) fn load(self, PointerAccess { pointer, value, width, align }: PointerAccess) -> Chain {
        with_source!(self, pointer = pointer, {
            by_size!(self, BYTES = width, self.loading::<BYTES>(through(pointer, align), value))
        })
    }

    pub(super) fn store(self, PointerAccess { pointer, value, width, align }: PointerAccess) -> Chain {
        with_source!(self, pointer = pointer, {
            by_size!(self, BYTES = width, self.storing::<BYTES>(through(pointer, align), value))
        })
    }

    pub(super) fn load_element(self, element: &Element) -> Chain {
        by_rank!(self, loading, element, 0 1 2 3 4 5 6)
    }

    pub(super) fn store_element(self, element: &Element) -> Chain {
        by_rank!(self, storing, element, 0 1 2 3 4 5 6)
    }

    pub(super) fn address(self, address: &Address) -> Chain {
        let Address { base, offset, promises, out, .. } = *address;
        let term = |index: u64, width, scale: i64| Word::new(index).signed(width).checked_mul(scale);
        match address.terms[..] {
            [(index, 64, scale)] if offset == 0 => with_source!(self, index = index, {
                self.giving(out, move |words, machine, latest| {
                    let offset = term(index.get(words, latest)?, 64, scale)?;
                    promises.displace(defined(words, base)?, offset.into(), &machine.memory)
                })
            }),
            _ => {
                let terms = address.terms.clone();
                self.giving(out, move |words, machine, _| {
                    let add =
                        |sum: i64, &(index, width, scale)| sum.checked_add(term(defined(words, index)?, width, scale)?);
                    promises.displace(
                        defined(words, base)?,
                        terms.iter().try_fold(offset, add)?.into(),
                        &machine.memory,
                    )
                })
            }
        }
    }
}
