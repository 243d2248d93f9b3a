//! The top level of a file: operations, aliases and resources.

use super::{Alias, Parser, Result};
use crate::{Attribute, AttributeKind, Block, Module, Name, Region, Release, Type};

/// Aliases built from aliases can double with each line, so what one may stand for is bounded.
const LARGEST_ALIAS_EXPANSION: usize = 16 << 20;

impl<'t> Parser<'t> {
    pub(super) fn file(mut self) -> Result<Module> {
        if self.rest().starts_with("ML\u{ef}R".as_bytes()) || self.rest().starts_with("ML\u{fffd}R".as_bytes()) {
            return self.fail("this is MLIR bytecode; pass `--opt mlir-opt` to have MLIR read it");
        }
        let mut operations = Vec::new();
        self.enter_region();
        while let Some(first) = self.peek() {
            match first {
                b'#' => {
                    let (name, alias) = self.alias_definition(b'#', Self::attribute)?;
                    self.attribute_aliases.insert(name, alias);
                }
                b'!' => {
                    let (name, alias) = self.alias_definition(b'!', Self::ty)?;
                    self.type_aliases.insert(name, alias);
                }
                _ if self.eat("{-#") => self.list_until("#-}", Self::resource_section)?,
                _ => operations.push(self.operation()?),
            }
        }
        let mut region = Region { blocks: vec![Block { arguments: Vec::new(), operations }] };
        self.leave_region(&mut region)?;
        self.require_all_defined()?;

        let mut root = match &mut region.blocks[0].operations[..] {
            [only] if only.is("builtin.module") || !self.options.implicit_module => std::mem::take(only),
            _ => crate::Operation { regions: vec![region], ..self.module.new_operation("builtin.module") },
        };
        let mut outcome = Ok(());
        let has_deferred = !self.deferred_locations.is_empty();
        let mut locate = |op: &mut crate::Operation| {
            let Some((name, start)) = self.deferred_locations.remove(&op.id) else { return };
            match self.attribute_alias(name, start).as_deref() {
                Ok(AttributeKind::Location(location)) => op.location = location.clone(),
                _ if outcome.is_ok() => {
                    outcome = self.fail_at(start, format!("`#{name}` is not defined as a location"))
                }
                _ => {}
            }
        };
        if has_deferred {
            root.walk_mut(&mut locate);
        }
        self.module.root = root;
        // Words get MLIR 22's numbers. Bare numbers beside them could be any release's.
        self.module.release = (self.renumbered_in_custom && !self.renumbered_in_generic).then_some(Release(22));
        outcome.map(|()| self.module)
    }

    fn alias_definition<T>(&mut self, sigil: u8, parse: fn(&mut Self) -> Result<T>) -> Result<(&'t str, Alias<T>)> {
        let (start, name) = (self.at, self.sigil_name(sigil)?);
        self.expect("=")?;
        (self.expanded, self.deepest) = (0, 0);
        let value = parse(self)?;
        if self.expanded > LARGEST_ALIAS_EXPANSION {
            return self.fail_at(
                start,
                format!("this alias stands for more than the limit of {LARGEST_ALIAS_EXPANSION} bytes"),
            );
        }
        Ok((name, Alias { value, size: self.expanded + self.token_end - start, depth: self.deepest }))
    }

    fn use_alias<T>(&mut self, alias: Option<(T, usize, usize)>, start: usize) -> Result<T> {
        let Some((value, size, depth)) = alias else { return self.fail_at(start, "this alias is not defined") };
        self.expanded = self.expanded.saturating_add(size);
        self.reach_depth(depth).map(|()| value)
    }

    pub(super) fn type_alias(&mut self, name: &str, start: usize) -> Result<Type> {
        self.use_alias(self.type_aliases.get(name).map(|alias| (alias.value.clone(), alias.size, alias.depth)), start)
    }

    pub(super) fn attribute_alias(&mut self, name: &str, start: usize) -> Result<Attribute> {
        self.use_alias(
            self.attribute_aliases.get(name).map(|alias| (alias.value.clone(), alias.size, alias.depth)),
            start,
        )
    }

    /// `dialect_resources: { owner: { key: value } }`.
    fn resource_section(&mut self) -> Result<()> {
        let section = self.key()?;
        self.expect("{")?;
        self.list_until("}", |parser| {
            let owner = parser.key()?;
            parser.expect("{")?;
            parser.list_until("}", |parser| parser.resource(&section, &owner))
        })
    }

    fn key(&mut self) -> Result<Name> {
        let name = self.name()?;
        self.expect(":").map(|()| name)
    }

    fn resource(&mut self, section: &str, owner: &Name) -> Result<()> {
        let (key, start) = (self.key()?, self.at);
        if section != "dialect_resources" {
            let value = self.attribute()?;
            self.module.external_resources.insert((owner.clone(), key), value);
            return Ok(());
        }
        let Some(Ok(blob)) = self.raw_string()?.strip_prefix("0x").map(hex::decode) else {
            return self.fail_at(start, "expected a blob in hexadecimal, as \"0x...\"");
        };
        self.module.resources.insert(key, blob.into());
        Ok(())
    }
}
