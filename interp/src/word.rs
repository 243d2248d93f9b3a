//! The unit that every value is made of.

use referee_ir::OpId;

/// Up to 64 bits of a value, with what is known of them.
///
/// Bits above the value's width are zero, and so are undefined bits. A bit set in both fields marks poison,
/// which leaves room to record the operation that made it. A wider number takes several words, lowest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Word {
    pub bits: u64,
    pub unknown: u64,
}

impl Word {
    pub const ZERO: Word = Word::new(0);
    /// What uninitialised memory holds.
    pub const UNDEFINED: Word = Word { bits: 0, unknown: !0 };
    pub const POISON: Word = Word { bits: !0, unknown: !0 };

    #[inline(always)]
    pub const fn new(bits: u64) -> Word {
        Word { bits, unknown: 0 }
    }

    #[inline(always)]
    pub const fn index(value: i64) -> Word {
        Word::new(value as u64)
    }

    #[inline(always)]
    pub const fn is_defined(self) -> bool {
        self.unknown == 0
    }

    #[inline(always)]
    pub const fn is_poison(self) -> bool {
        self.bits & self.unknown != 0
    }

    /// The low `width` bits; poison stays poison.
    #[inline(always)]
    pub const fn truncated(self, width: u32) -> Word {
        if self.is_poison() {
            self
        } else {
            Word { bits: self.bits & mask(width), unknown: self.unknown & mask(width) }
        }
    }

    /// The signed reading of a `width`-bit number.
    #[inline(always)]
    pub const fn signed(self, width: u32) -> i64 {
        (self.bits << (64 - width)) as i64 >> (64 - width)
    }

    /// A `width`-bit number sign-extended to 64 bits.
    pub const fn extended(self, width: u32) -> Word {
        let unknown = Word::new(self.unknown).signed(width) as u64;
        if self.is_poison() { self } else { Word { bits: self.signed(width) as u64, unknown } }
    }

    /// Records `op` as the maker of poison that has none yet.
    #[inline(always)]
    pub fn made_by(self, op: OpId) -> Word {
        if self == Word::POISON { Word { bits: 1 << 63 | u64::from(op.0), unknown: !0 } } else { self }
    }

    /// The operation that made this poison.
    pub fn poison_origin(self) -> Option<OpId> {
        (self.is_poison() && self != Word::POISON).then_some(OpId(self.bits as u32))
    }

    /// What an operation that needs all of its operands' bits gives, if one of them is not defined.
    #[inline]
    pub fn taint(words: impl IntoIterator<Item = Word>) -> Option<Word> {
        let mut found = None;
        for word in words.into_iter().filter(|word| !word.is_defined()) {
            if word.is_poison() {
                return Some(word);
            }
            found = Some(Word::UNDEFINED);
        }
        found
    }

    /// The defined bits of a number of one or two words.
    #[inline]
    pub fn join(words: &[Word]) -> u128 {
        words.iter().rev().fold(0, |bits, word| bits << 64 | u128::from(word.bits))
    }

    /// Writes a number into one or two words.
    #[inline]
    pub fn split(mut bits: u128, words: &mut [Word]) {
        for word in words {
            *word = Word::new(bits as u64);
            bits >>= 64;
        }
    }
}

/// Ones in the low `width` bits, for a width from 1 to 64.
#[inline(always)]
pub const fn mask(width: u32) -> u64 {
    !0 >> (64 - width)
}
