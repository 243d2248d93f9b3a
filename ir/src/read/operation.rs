//! Operations in generic form, with their regions and blocks.

use smallvec::SmallVec;

use super::scopes::ValueUse;
use super::{Parser, Result};
use crate::{Block, Location, Operation, Region, Type, ValueId};

/// `%name:count` before the `=` of an operation.
struct ResultGroup<'t> {
    name: &'t str,
    start: usize,
    count: usize,
}

impl<'t> Parser<'t> {
    pub(crate) fn operation(&mut self) -> Result<Operation> {
        let groups: SmallVec<[_; 1]> = match self.peek() {
            Some(b'%') => self.list_until("=", Self::result_group)?,
            _ => SmallVec::new(),
        };
        let start = self.at;
        let position = self.position(start);
        let (mut op, result_types) = match (self.peek(), self.peek_word()) {
            (Some(b'"'), _) => self.generic_operation()?,
            (_, "") => return self.expected("an operation"),
            (_, name) => {
                return self.fail(format!(
                    "`{name}` is not in generic form; pass `--opt mlir-opt` to have MLIR read the file"
                ));
            }
        };
        op.location = self.trailing_location(Some(op.id))?.unwrap_or(Location::File(position));

        let named = groups.iter().fold(0, |sum, group| group.count.saturating_add(sum));
        if groups.is_empty() {
            op.results = result_types.into_iter().map(|ty| self.module.new_value(ty)).collect();
        } else if named != result_types.len() {
            return self
                .fail_at(start, format!("`{}` has {} results, but {named} are named", op.name, result_types.len()));
        } else {
            for group in groups {
                let values = self.define(group.name, group.start, &result_types[op.results.len()..][..group.count])?;
                op.results.extend(values);
            }
        }
        Ok(op)
    }

    fn result_group(&mut self) -> Result<ResultGroup<'t>> {
        let (start, name) = (self.at, self.sigil_name(b'%')?);
        Ok(ResultGroup { name, start, count: if self.eat(":") { self.size()? as usize } else { 1 } })
    }

    fn generic_operation(&mut self) -> Result<(Operation, Vec<Type>)> {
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
        Ok((op, signature.results))
    }

    pub(crate) fn region(&mut self) -> Result<Region> {
        self.expect("{")?;
        self.enter_region();
        let mut region = Region::default();
        while !self.eat("}") {
            let mut block = Block::default();
            if self.peek() == Some(b'^') {
                self.define_label(region.blocks.len())?;
                if self.eat("(") {
                    block.arguments = self.list_until(")", Self::block_argument)?;
                }
                self.expect(":")?;
            }
            while !matches!(self.peek(), Some(b'^' | b'}')) {
                block.operations.push(self.nested(Self::operation)?);
            }
            region.blocks.push(block);
        }
        self.leave_region(&mut region).map(|()| region)
    }

    fn block_argument(&mut self) -> Result<ValueId> {
        let (start, name) = (self.at, self.sigil_name(b'%')?);
        let position = self.position(start);
        self.expect(":")?;
        let ty = self.ty()?;
        let value = self.define(name, start, &[ty])?[0];
        let location = self.trailing_location(None)?.unwrap_or(Location::File(position));
        self.module.set_argument_location(value, location);
        Ok(value)
    }
}
