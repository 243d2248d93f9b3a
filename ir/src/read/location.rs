//! `loc(...)`.

use std::sync::Arc;

use super::{Parser, Result};
use crate::{AttributeKind, Location, OpId, Position};

impl Parser<'_> {
    /// The location after an operation or block argument. Only `op`'s may use an alias that is defined later.
    pub(crate) fn trailing_location(&mut self, op: Option<OpId>) -> Result<Option<Location>> {
        if !self.eat_word("loc") {
            return Ok(None);
        }
        self.expect("(")?;
        let start = self.at;
        if self.peek() == Some(b'#') {
            let name = self.sigil_name(b'#')?;
            if !self.attribute_aliases.contains_key(name) && self.eat(")") {
                self.deferred_locations.extend(op.map(|op| (op, (name, start))));
                return Ok(None);
            }
            self.at = start;
        }
        let location = self.location()?;
        self.expect(")").map(|()| Some(location))
    }

    pub(crate) fn parenthesised_location(&mut self) -> Result<Location> {
        self.expect("(")?;
        let location = self.location()?;
        self.expect(")").map(|()| location)
    }

    fn location(&mut self) -> Result<Location> {
        self.nested(|parser| match parser.peek() {
            Some(b'"') => parser.file_or_name_location(),
            Some(b'#') => Ok(match parser.attribute()?.kind() {
                AttributeKind::Location(location) => location.clone(),
                _ => Location::Unknown,
            }),
            _ if parser.eat_word("unknown") => Ok(Location::Unknown),
            _ if parser.eat_word("callsite") => {
                parser.expect("(")?;
                let callee = parser.location()?;
                parser.expect_word("at")?;
                let caller = parser.location()?;
                parser.expect(")").map(|()| Location::CallSite(Arc::new([callee, caller])))
            }
            _ if parser.eat_word("fused") => {
                let metadata = if parser.peek() == Some(b'<') { Some(parser.angled(Self::attribute)?) } else { None };
                Ok(Location::Fused(parser.list("[", "]", Self::location)?.into(), metadata))
            }
            _ => parser.expected("a location"),
        })
    }

    fn file_or_name_location(&mut self) -> Result<Location> {
        let name = self.name()?;
        if !self.eat(":") {
            let child = if self.peek() == Some(b'(') { self.parenthesised_location()? } else { Location::Unknown };
            return Ok(Location::Named(Arc::new((name, child))));
        }
        let line = self.size()? as u32;
        let column = if self.eat(":") { self.size()? as u32 } else { 0 };
        if self.eat_word("to") {
            // Reports point at the start of a range.
            self.advance(self.run_length(0, |byte| byte.is_ascii_digit() || byte == b':'));
        }
        Ok(Location::File(Position { file: name, line, column }))
    }
}
