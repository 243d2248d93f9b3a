//! Operations, with their regions and blocks.

use smallvec::SmallVec;

use super::scopes::ValueUse;
use super::{Parser, Result};
use crate::dialects::versions::is_renumbered;
use crate::syntax::Types;
use crate::{Block, Location, Operation, Region, Type, ValueId};

/// `%name:count` before the `=` of an operation.
struct ResultGroup<'t> {
    name: &'t str,
    start: usize,
    count: usize,
}

/// A block argument that is not defined yet. `T` is its type, or says how to find that.
pub(crate) struct Argument<'t, T> {
    name: &'t str,
    start: usize,
    pub location: Location,
    pub ty: T,
}

impl<'t, T> Argument<'t, T> {
    pub fn with_type<U>(self, change: impl FnOnce(T) -> U) -> Argument<'t, U> {
        Argument { name: self.name, start: self.start, location: self.location, ty: change(self.ty) }
    }
}

impl<'t> Parser<'t> {
    pub(crate) fn operation(&mut self) -> Result<Operation> {
        let groups: SmallVec<[_; 1]> = match self.peek() {
            Some(b'%') => self.list_until("=", Self::result_group)?,
            _ => SmallVec::new(),
        };
        let start = self.at;
        let (location, is_generic) = (Location::File(self.position(start)), self.peek() == Some(b'"'));
        let (mut op, result_types) = match self.peek() {
            _ if is_generic => self.generic_operation()?,
            Some(first) if first.is_ascii_alphabetic() => self.custom_operation(&location)?,
            _ => return self.expected("an operation"),
        };
        op.location = self.trailing_location(Some(op.id))?.unwrap_or(location);

        let named = groups.iter().fold(0, |sum, group| group.count.saturating_add(sum));
        if groups.is_empty() {
            op.results = result_types.into_iter().map(|ty| self.module.new_value(ty)).collect();
        } else if named != result_types.len() {
            return self
                .fail_at(start, format!("`{}` has {} results, but {named} are named", op.name, result_types.len()));
        } else {
            for group in groups {
                let values = self.define(group.name, group.start, &result_types[op.results.len()..][..group.count])?;
                op.results.extend_from_slice(&values);
            }
        }
        if is_renumbered(&op) {
            *if is_generic { &mut self.renumbered_in_generic } else { &mut self.renumbered_in_custom } = true;
        } else if op.is("spirv.Constant") {
            self.spirv_constants.extend(op.results.first().copied().zip(op.integer("value")));
        }
        Ok(op)
    }

    fn result_group(&mut self) -> Result<ResultGroup<'t>> {
        let (start, name) = (self.at, self.sigil_name(b'%')?);
        Ok(ResultGroup { name, start, count: if self.eat(":") { self.size()? as usize } else { 1 } })
    }

    fn generic_operation(&mut self) -> Result<(Operation, Types)> {
        let name = self.name()?;
        let mut op = self.module.new_operation(name);
        self.expect("(")?;
        let operands: SmallVec<[ValueUse; 4]> = self.list_until(")", Self::value_use)?;
        if self.eat("[") {
            op.successors = self.list_until("]", Self::label)?;
        }
        if self.peek() == Some(b'<') {
            op.properties = self.angled(Self::dictionary)?;
        }
        if self.eat("(") {
            op.regions = self.list_until(")", Self::region)?;
        }
        if self.peek() == Some(b'{') {
            op.attributes = self.dictionary()?;
        }
        self.expect(":")?;
        let (start, signature) = (self.at, self.function_type()?);
        if signature.inputs.len() != operands.len() {
            return self.fail_at(
                start,
                format!("expected {} operand types, found {}", operands.len(), signature.inputs.len()),
            );
        }
        op.operands = operands
            .into_iter()
            .zip(&signature.inputs)
            .map(|(used, ty)| self.resolve(used, ty))
            .collect::<Result<_>>()?;
        Ok((op, signature.results.into()))
    }

    fn region(&mut self) -> Result<Region> {
        self.region_with(Vec::new())
    }

    /// A region whose first block takes `arguments`, if there are any, and then has no label.
    pub(crate) fn region_with(&mut self, mut arguments: Vec<Argument<'t, Type>>) -> Result<Region> {
        self.expect("{")?;
        self.enter_region();
        let mut region = Region::default();
        while !arguments.is_empty() || !self.eat("}") {
            let mut block = Block::default();
            if !arguments.is_empty() {
                if self.peek() == Some(b'^') {
                    return self.fail("this block's arguments are named before the region, so it can have no label");
                }
                block.arguments =
                    arguments.drain(..).map(|named| self.define_argument(named)).collect::<Result<_>>()?;
            } else if self.peek() == Some(b'^') {
                self.define_label(region.blocks.len())?;
                if self.eat("(") {
                    block.arguments = self.list_until(")", Self::block_argument)?;
                }
                self.expect(":")?;
            }
            while !matches!(self.peek(), Some(b'^' | b'}')) {
                block.operations.push(self.nested(Self::operation)?);
            }
            // Operations are large, so spare room for them would be much of a module's memory.
            block.operations.shrink_to_fit();
            region.blocks.push(block);
        }
        self.leave_region(&mut region).map(|()| region)
    }

    pub(crate) fn argument_name<T>(&mut self, ty: T) -> Result<Argument<'t, T>> {
        let (start, name) = (self.at, self.sigil_name(b'%')?);
        Ok(Argument { name, start, location: Location::File(self.position(start)), ty })
    }

    /// `%name: type`, perhaps with a location.
    pub(crate) fn typed_argument(&mut self) -> Result<Argument<'t, Type>> {
        let mut argument = self.argument_name(())?;
        self.expect(":")?;
        let ty = self.ty()?;
        argument.location = self.trailing_location(None)?.unwrap_or(argument.location);
        Ok(argument.with_type(|()| ty))
    }

    fn define_argument(&mut self, argument: Argument<'t, Type>) -> Result<ValueId> {
        let value = self.define(argument.name, argument.start, &[argument.ty])?[0];
        self.module.set_argument_location(value, argument.location);
        Ok(value)
    }

    fn block_argument(&mut self) -> Result<ValueId> {
        self.typed_argument().and_then(|argument| self.define_argument(argument))
    }
}
