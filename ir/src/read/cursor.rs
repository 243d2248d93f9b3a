//! Tokens and errors.

use super::{Parser, ReadError, Result};
use crate::Position;

#[inline]
pub(crate) fn is_identifier_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.')
}

impl<'t> Parser<'t> {
    #[inline]
    pub(crate) fn rest(&self) -> &'t [u8] {
        &self.text.as_bytes()[self.at..]
    }

    #[inline]
    pub(crate) fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    /// Steps over a token of `length` bytes and any white space and comments after it.
    #[inline]
    pub(crate) fn advance(&mut self, length: usize) {
        self.at += length;
        self.token_end = self.at;
        loop {
            match self.rest() {
                [b' ' | b'\t' | b'\n' | b'\r', ..] => self.at += 1,
                [b'/', b'/', ..] => self.at += memchr::memchr2(b'\n', b'\r', self.rest()).unwrap_or(self.rest().len()),
                _ => return,
            }
        }
    }

    #[inline]
    pub(crate) fn take(&mut self, length: usize) -> &'t str {
        let token = &self.text[self.at..self.at + length];
        self.advance(length);
        token
    }

    /// How many bytes, `skip` bytes ahead, satisfy `accept`.
    #[inline]
    pub(crate) fn run_length(&self, skip: usize, accept: impl Fn(u8) -> bool) -> usize {
        self.rest().iter().skip(skip).take_while(|&&byte| accept(byte)).count()
    }

    /// Takes `punctuation` if it is next.
    #[inline(always)]
    pub(crate) fn eat(&mut self, punctuation: &str) -> bool {
        let found = punctuation.bytes().enumerate().all(|(at, byte)| self.rest().get(at) == Some(&byte));
        if found {
            self.advance(punctuation.len());
        }
        found
    }

    #[inline]
    pub(crate) fn expect(&mut self, punctuation: &str) -> Result<()> {
        if self.eat(punctuation) { Ok(()) } else { self.expected(&format!("`{punctuation}`")) }
    }

    /// The bare identifier that is next, or an empty string.
    pub(crate) fn peek_word(&self) -> &'t str {
        let starts_word = self.peek().is_some_and(|byte| byte.is_ascii_alphabetic() || byte == b'_');
        if starts_word { &self.text[self.at..][..self.run_length(0, is_identifier_byte)] } else { "" }
    }

    pub(crate) fn word(&mut self) -> Result<&'t str> {
        match self.peek_word().len() {
            0 => self.expected("an identifier"),
            length => Ok(self.take(length)),
        }
    }

    pub(crate) fn eat_word(&mut self, word: &str) -> bool {
        self.peek_word() == word && self.eat(word)
    }

    pub(crate) fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { self.expected(&format!("`{word}`")) }
    }

    /// The name after `sigil`, as in `%0`, `^bb1`, `#map` or `!llvm.ptr`.
    pub(crate) fn sigil_name(&mut self, sigil: u8) -> Result<&'t str> {
        let length = match self.rest() {
            [_, b'0'..=b'9', ..] => self.run_length(1, |byte| byte.is_ascii_digit()),
            _ => self.run_length(1, |byte| is_identifier_byte(byte) || byte == b'-'),
        };
        if self.peek() != Some(sigil) || length == 0 {
            return self.expected(&format!("a name that starts with `{}`", sigil as char));
        }
        Ok(&self.take(length + 1)[1..])
    }

    /// A decimal or hexadecimal integer that fits 64 signed bits.
    pub(crate) fn integer(&mut self) -> Result<i64> {
        let start = self.at;
        let sign = if self.eat("-") { -1 } else { 1 };
        let magnitude = self.magnitude()?;
        i64::try_from(magnitude * sign).or_else(|_| self.fail_at(start, "this integer does not fit 64 bits"))
    }

    pub(crate) fn magnitude(&mut self) -> Result<num_bigint::BigInt> {
        let (skip, radix) =
            if matches!(self.rest(), [b'0', b'x', digit, ..] if digit.is_ascii_hexdigit()) { (2, 16) } else { (0, 10) };
        let length = self.run_length(skip, |byte| char::from(byte).is_digit(radix));
        let Some(value) = num_bigint::BigInt::parse_bytes(&self.rest()[skip..skip + length], radix) else {
            return self.expected("an integer");
        };
        self.advance(skip + length);
        Ok(value)
    }

    /// The text between the quotes of a string, with its escapes still in it.
    pub(crate) fn raw_string(&mut self) -> Result<&'t str> {
        if self.peek() != Some(b'"') {
            return self.expected("a string");
        }
        let mut length = 1;
        loop {
            match self.rest().get(length) {
                Some(b'"') => return Ok(&self.take(length + 1)[1..length]),
                Some(b'\\') => length += 2,
                Some(b'\n') | None => return self.fail("this string has no closing quote"),
                Some(_) => length += 1,
            }
        }
    }

    pub(crate) fn string(&mut self) -> Result<Vec<u8>> {
        let start = self.at;
        let raw = self.raw_string()?;
        self.unescape(raw, start)
    }

    fn unescape(&mut self, raw: &str, start: usize) -> Result<Vec<u8>> {
        let (mut rest, mut bytes) = (raw.as_bytes(), Vec::with_capacity(raw.len()));
        loop {
            let (byte, length) = match *rest {
                [] => return Ok(bytes),
                [b'\\', b'n', ..] => (b'\n', 2),
                [b'\\', b't', ..] => (b'\t', 2),
                [b'\\', quoted @ (b'"' | b'\\'), ..] => (quoted, 2),
                [b'\\', ..] => match rest.get(1..3).map(hex::decode) {
                    Some(Ok(decoded)) => (decoded[0], 3),
                    _ => return self.fail_at(start, "this string has an unknown escape"),
                },
                [plain, ..] => (plain, 1),
            };
            bytes.push(byte);
            rest = &rest[length..];
        }
    }

    /// A bare identifier or a quoted name.
    pub(crate) fn name(&mut self) -> Result<crate::Name> {
        let start = self.at;
        let raw = if self.peek() == Some(b'"') { self.raw_string()? } else { self.word()? };
        Ok(if raw.contains('\\') {
            String::from_utf8_lossy(&self.unescape(raw, start)?).into()
        } else {
            self.intern(raw)
        })
    }

    /// Comma-separated items up to `close`; the opening bracket is already taken.
    pub(crate) fn list_until<T, C: Default + Extend<T>>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<C> {
        let mut items = C::default();
        if self.eat(close) {
            return Ok(items);
        }
        loop {
            items.extend([item(self)?]);
            if self.eat(close) {
                return Ok(items);
            }
            if !self.eat(",") {
                return self.expected(&format!("`,` or `{close}`"));
            }
        }
    }

    pub(crate) fn list<T>(
        &mut self,
        open: &str,
        close: &str,
        item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.expect(open)?;
        self.list_until(close, item)
    }

    pub(crate) fn angled<T>(&mut self, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect("<")?;
        let value = inside(self)?;
        self.expect(">").map(|()| value)
    }

    /// Counts lines from the last position asked for, so that asking nearly in order takes linear time.
    pub(crate) fn position(&mut self, offset: usize) -> Position {
        let (mut from, mut line, mut line_start) = self.line_cache;
        while offset < line_start {
            line_start = self.text[..line_start - 1].rfind('\n').map_or(0, |end| end + 1);
            line -= 1;
        }
        from = from.min(offset);
        for index in memchr::memchr_iter(b'\n', &self.text.as_bytes()[from..offset]) {
            (line, line_start) = (line + 1, from + index + 1);
        }
        self.line_cache = (offset, line, line_start);
        Position { file: self.file.clone(), line, column: (offset - line_start + 1) as u32 }
    }

    #[cold]
    pub(crate) fn fail_at<T>(&mut self, offset: usize, message: impl Into<String>) -> Result<T> {
        Err(Box::new(ReadError { position: self.position(offset), message: message.into() }))
    }

    pub(crate) fn fail<T>(&mut self, message: impl Into<String>) -> Result<T> {
        self.fail_at(self.at, message)
    }

    #[cold]
    pub(crate) fn expected<T>(&mut self, wanted: &str) -> Result<T> {
        match (self.peek_word(), self.text[self.at..].chars().next()) {
            (_, None) => self.fail_at(self.token_end, format!("expected {wanted}, but the text ends here")),
            ("", Some(found)) => self.fail(format!("expected {wanted}, found `{}`", found.escape_debug())),
            (word, _) => self.fail(format!("expected {wanted}, found `{word}`")),
        }
    }
}
