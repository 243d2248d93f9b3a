//! A list of numbers that are held as narrow as the largest allows.

use std::borrow::Cow;

/// Its length is kept by its owner.
#[derive(Clone, Debug)]
pub(crate) enum Numbers {
    Same(u64),
    U8(Vec<u8>),
    U16(Vec<u16>),
    U32(Vec<u32>),
    U64(Vec<u64>),
}

/// A type that [`Numbers`] can be held in.
pub(crate) trait Narrow: Copy + Default + Into<u64> {
    fn cut(number: u64) -> Self;
    fn list(numbers: &Numbers) -> Option<&[Self]>;
    fn own(numbers: Numbers) -> Result<Vec<Self>, Numbers>;
    fn numbers(list: Vec<Self>) -> Numbers;
}

macro_rules! narrow {
    ($($ty:ty => $variant:ident),*) => {$(
        impl Narrow for $ty {
            #[inline(always)]
            fn cut(number: u64) -> Self {
                number as Self
            }

            fn list(numbers: &Numbers) -> Option<&[Self]> {
                if let Numbers::$variant(list) = numbers { Some(list) } else { None }
            }

            fn own(numbers: Numbers) -> Result<Vec<Self>, Numbers> {
                if let Numbers::$variant(list) = numbers { Ok(list) } else { Err(numbers) }
            }

            fn numbers(list: Vec<Self>) -> Numbers {
                Numbers::$variant(list)
            }
        }
    )*};
}
narrow!(u8 => U8, u16 => U16, u32 => U32, u64 => U64);

/// Evaluates `$listed` with the list at any width, or `$same` with the one number.
macro_rules! either {
    ($numbers:expr, $number:pat => $same:expr, $list:ident => $listed:expr) => {
        match $numbers {
            Numbers::Same($number) => $same,
            Numbers::U8($list) => $listed,
            Numbers::U16($list) => $listed,
            Numbers::U32($list) => $listed,
            Numbers::U64($list) => $listed,
        }
    };
}

#[inline(always)]
fn wide(number: impl Narrow) -> u64 {
    number.into()
}

fn positions(first: usize, step: isize) -> impl Iterator<Item = usize> {
    (0..).map(move |at: isize| first.wrapping_add_signed(at.wrapping_mul(step)))
}

impl Default for Numbers {
    fn default() -> Self {
        Numbers::Same(0)
    }
}

impl Numbers {
    #[inline(always)]
    pub fn get(&self, at: usize) -> u64 {
        either!(self, number => *number, list => wide(list[at]))
    }

    /// Gives `put` each of `out` with a number, from number `first` on and `step` apart.
    #[inline(always)]
    pub fn read<T>(&self, first: usize, step: isize, out: &mut [T], put: impl Fn(&mut T, u64)) {
        either!(self, number => out.iter_mut().for_each(|out| put(out, *number)), list => match step {
            1 => list[first..][..out.len()].iter().zip(out).for_each(|(&number, out)| put(out, wide(number))),
            _ => out.iter_mut().zip(positions(first, step)).for_each(|(out, at)| put(out, wide(list[at]))),
        })
    }

    /// The reverse of [`Self::read`], in a list of `len` numbers.
    #[inline(always)]
    pub fn write(&mut self, len: usize, first: usize, step: isize, new: impl ExactSizeIterator<Item = u64> + Clone) {
        if let Numbers::Same(same) = *self
            && new.clone().fold(0, |difference, number| difference | number ^ same) == 0
        {
            return;
        }
        let ones = new.clone().fold(0, |ones, number| ones | number);
        if self.largest().is_none_or(|largest| ones > largest) {
            self.widen(len, ones);
        }
        either!(self, _ => {}, list => match step {
            1 => list[first..][..new.len()].iter_mut().zip(new).for_each(|(old, new)| *old = Narrow::cut(new)),
            _ => new.zip(positions(first, step)).for_each(|(new, at)| list[at] = Narrow::cut(new)),
        })
    }

    /// Copies `count` numbers of `source`, from number `from` on, to number `to` of these `len`.
    #[inline]
    pub fn copy(&mut self, len: usize, to: usize, source: &Numbers, from: usize, count: usize) {
        either!(
            source,
            number => self.write(len, to, 1, std::iter::repeat_n(*number, count)),
            list => self.write(len, to, 1, list[from..][..count].iter().map(|&number| wide(number)))
        )
    }

    /// What its list can hold, if it has one.
    #[inline(always)]
    fn largest(&self) -> Option<u64> {
        match self {
            Numbers::Same(_) => None,
            Numbers::U8(_) => Some(u8::MAX.into()),
            Numbers::U16(_) => Some(u16::MAX.into()),
            Numbers::U32(_) => Some(u32::MAX.into()),
            Numbers::U64(_) => Some(u64::MAX),
        }
    }

    /// Makes it a list with room for `ones`.
    #[inline(never)]
    fn widen(&mut self, len: usize, ones: u64) {
        *self = match ones | self.largest().unwrap_or_else(|| self.get(0)) {
            ..=0xFF => Numbers::U8(self.to_list(len)),
            0x100..=0xFFFF => Numbers::U16(self.to_list(len)),
            0x1_0000..=0xFFFF_FFFF => Numbers::U32(self.to_list(len)),
            _ => Numbers::U64(self.to_list(len)),
        }
    }

    fn to_list<T: Narrow>(&self, len: usize) -> Vec<T> {
        either!(self, number => vec![T::cut(*number); len], list => list.iter().map(|&it| T::cut(wide(it))).collect())
    }

    /// The low bits of each of its `len` numbers.
    pub fn as_list<T: Narrow>(&self, len: usize) -> Cow<'_, [T]> {
        T::list(self).map_or_else(|| self.to_list(len).into(), Cow::Borrowed)
    }

    pub fn into_list<T: Narrow>(self, len: usize) -> Vec<T> {
        T::own(self).unwrap_or_else(|other| other.to_list(len))
    }

    /// The new numbers are arbitrary.
    pub fn grow(&mut self, len: usize) {
        either!(self, _ => {}, list => list.resize(len, 0))
    }

    /// Whether two lists of `len` numbers hold the same, at whatever widths.
    pub fn equals(&self, other: &Numbers, len: usize) -> bool {
        match (self, other) {
            (Numbers::Same(a), Numbers::Same(b)) => a == b || len == 0,
            (Numbers::U8(a), Numbers::U8(b)) => a == b,
            (Numbers::U16(a), Numbers::U16(b)) => a == b,
            (Numbers::U32(a), Numbers::U32(b)) => a == b,
            (Numbers::U64(a), Numbers::U64(b)) => a == b,
            _ => (0..len).all(|at| self.get(at) == other.get(at)),
        }
    }

    pub fn is_zero(&self) -> bool {
        either!(self, number => *number == 0, list => list.iter().fold(0, |ones, number| ones | number) == 0)
    }

    pub fn bytes(&self) -> usize {
        either!(self, _ => 0, list => size_of_val(&list[..]))
    }
}
