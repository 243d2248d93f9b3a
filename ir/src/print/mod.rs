//! Prints IR in generic form.

mod affine;
mod attribute;
mod types;

use std::fmt::{self, Display, Write};

use crate::{Block, Module, Operation, Region, ValueId};
use attribute::{Identifier, Quoted};

#[derive(Clone, Debug, Default)]
pub struct PrintOptions {
    /// Whether each operation is followed by its `loc(...)`.
    pub locations: bool,
}

/// The module as text that `mlir-opt` reads.
pub fn print(module: &Module, options: &PrintOptions) -> String {
    let mut printer =
        Printer { module, options, text: String::new(), numbers: vec![None; module.value_count()], next_number: 0 };
    // Writing to a string cannot fail.
    let _ = printer.operation(&module.root, 0).and_then(|()| printer.resources());
    printer.text
}

/// Items separated by commas.
pub(crate) struct Commas<I>(pub I);

impl<I: IntoIterator<Item: Display> + Clone> Display for Commas<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0
            .clone()
            .into_iter()
            .enumerate()
            .try_for_each(|(index, item)| write!(f, "{}{item}", if index > 0 { ", " } else { "" }))
    }
}

struct Printer<'a> {
    module: &'a Module,
    options: &'a PrintOptions,
    text: String,
    /// Values are numbered as they first appear.
    numbers: Vec<Option<u32>>,
    next_number: u32,
}

impl Printer<'_> {
    fn values(&mut self, values: &[ValueId], with_types: bool) -> fmt::Result {
        for (index, &value) in values.iter().enumerate() {
            let number = *self.numbers[value.0 as usize].get_or_insert_with(|| {
                self.next_number += 1;
                self.next_number - 1
            });
            write!(self.text, "{}%{number}", if index > 0 { ", " } else { "" })?;
            if with_types {
                write!(self.text, ": {}", self.module.type_of(value))?;
            }
        }
        Ok(())
    }

    fn operation(&mut self, op: &Operation, indent: usize) -> fmt::Result {
        write!(self.text, "{:indent$}", "")?;
        if !op.results.is_empty() {
            self.values(&op.results, false)?;
            self.text.push_str(" = ");
        }
        write!(self.text, "{}(", Quoted(op.name.as_bytes()))?;
        self.values(&op.operands, false)?;
        self.text.push(')');
        if !op.successors.is_empty() {
            write!(self.text, "[{}]", Commas(op.successors.iter().map(|block| format!("^bb{block}"))))?;
        }
        if !op.properties.is_empty() {
            write!(self.text, " <{}>", op.properties)?;
        }
        for (index, region) in op.regions.iter().enumerate() {
            self.text.push_str(if index == 0 { " (" } else { ", " });
            self.region(region, indent)?;
        }
        if !op.regions.is_empty() {
            self.text.push(')');
        }
        if !op.attributes.is_empty() {
            write!(self.text, " {}", op.attributes)?;
        }
        self.text.push_str(" : ");
        let type_of = |value: &ValueId| self.module.type_of(*value);
        types::write_signature(&mut self.text, op.operands.iter().map(type_of), op.results.iter().map(type_of))?;
        if self.options.locations {
            write!(self.text, " loc({})", op.location)?;
        }
        self.text.write_char('\n')
    }

    fn region(&mut self, region: &Region, indent: usize) -> fmt::Result {
        self.text.push_str("{\n");
        region.blocks.iter().enumerate().try_for_each(|(index, block)| self.block(block, index, indent))?;
        write!(self.text, "{:indent$}}}", "")
    }

    fn block(&mut self, block: &Block, index: usize, indent: usize) -> fmt::Result {
        if index > 0 || !block.arguments.is_empty() || block.operations.is_empty() {
            write!(self.text, "{:indent$}^bb{index}", "")?;
            if !block.arguments.is_empty() {
                self.text.push('(');
                self.values(&block.arguments, true)?;
                self.text.push(')');
            }
            self.text.push_str(":\n");
        }
        block.operations.iter().try_for_each(|op| self.operation(op, indent + 2))
    }

    fn resources(&mut self) -> fmt::Result {
        if self.module.resources.is_empty() {
            return Ok(());
        }
        let entries = self
            .module
            .resources
            .iter()
            .map(|(key, blob)| format!("{}: \"0x{}\"", Identifier(key), hex::encode_upper(blob)));
        writeln!(self.text, "{{-# dialect_resources: {{ builtin: {{ {} }} }} #-}}", Commas(entries))
    }
}
