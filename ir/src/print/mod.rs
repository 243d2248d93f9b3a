//! Prints IR in generic form, or in custom syntax where an op has one.

mod affine;
mod attribute;
mod types;

use std::fmt::{self, Display, Write};
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::syntax::print_custom;
use crate::{Block, Module, Operation, Region, ValueId};
pub(crate) use attribute::{Identifier, Quoted};

#[derive(Clone, Debug)]
pub struct PrintOptions {
    /// Whether each operation is followed by its `loc(...)`.
    pub locations: bool,
    /// Generic form, the default, suits every release of MLIR. Without it, ops are spelled as MLIR 22 does.
    pub generic: bool,
}

impl Default for PrintOptions {
    fn default() -> Self {
        PrintOptions { locations: false, generic: true }
    }
}

/// The module as text that `mlir-opt` reads.
pub fn print(module: &Module, options: &PrintOptions) -> String {
    let mut printer = Printer {
        module,
        options,
        text: String::new(),
        numbers: vec![None; module.value_count()],
        next_number: 0,
        last_of_name: FxHashMap::default(),
    };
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
            .try_for_each(|(index, item)| if index > 0 { f.write_str(", ") } else { Ok(()) }.and_then(|()| item.fmt(f)))
    }
}

/// Where the parts of an operation in generic form are in the text.
#[derive(Clone)]
struct Printed<'a> {
    op: &'a Operation,
    name: Range<usize>,
    properties: Range<usize>,
    signature: Range<usize>,
}

pub(crate) struct Printer<'a> {
    pub module: &'a Module,
    options: &'a PrintOptions,
    pub text: String,
    /// Values are numbered as they first appear.
    numbers: Vec<Option<u32>>,
    next_number: u32,
    /// Copying text is quicker than formatting it, and an operation is often like the last of its name.
    last_of_name: FxHashMap<&'a str, Printed<'a>>,
}

impl<'a> Printer<'a> {
    pub fn number(&mut self, value: ValueId) -> u32 {
        *self.numbers[value.0 as usize].get_or_insert_with(|| {
            self.next_number += 1;
            self.next_number - 1
        })
    }

    fn values(&mut self, values: &[ValueId], with_types: bool) -> fmt::Result {
        for (index, &value) in values.iter().enumerate() {
            let number = self.number(value);
            self.text.push_str(if index > 0 { ", %" } else { "%" });
            self.text.push_str(itoa::Buffer::new().format(number));
            if with_types {
                write!(self.text, ": {}", self.module.type_of(value))?;
            }
        }
        Ok(())
    }

    fn indent(&mut self, indent: usize) {
        self.text.extend(std::iter::repeat_n(' ', indent));
    }

    fn operation(&mut self, op: &'a Operation, indent: usize) -> fmt::Result {
        self.indent(indent);
        if !op.results.is_empty() {
            self.values(&op.results, false)?;
            self.text.push_str(" = ");
        }
        if self.options.generic || !print_custom(self, op, indent) {
            self.generic_operation(op, indent)?;
        }
        if self.options.locations {
            write!(self.text, " loc({})", op.location)?;
        }
        self.text.write_char('\n')
    }

    /// Copies the `earlier` text, or else calls `write`, and says where such text is.
    fn part(
        &mut self,
        earlier: Option<Range<usize>>,
        write: impl FnOnce(&mut String) -> fmt::Result,
    ) -> Result<Range<usize>, fmt::Error> {
        let start = self.text.len();
        match earlier {
            Some(range) => self.text.extend_from_within(range),
            None => write(&mut self.text)?,
        }
        Ok(start..self.text.len())
    }

    fn generic_operation(&mut self, op: &'a Operation, indent: usize) -> fmt::Result {
        let (module, last) = (self.module, self.last_of_name.get(&*op.name).cloned());
        let name = self.part(last.as_ref().map(|last| last.name.clone()), |text| {
            write!(text, "{}(", Quoted(op.name.as_bytes()))
        })?;
        self.values(&op.operands, false)?;
        self.text.push(')');
        if !op.successors.is_empty() {
            write!(self.text, "[{}]", Commas(op.successors.iter().map(|block| format!("^bb{block}"))))?;
        }
        let earlier =
            last.as_ref().filter(|last| last.op.properties == op.properties).map(|last| last.properties.clone());
        let properties =
            self.part(
                earlier,
                |text| if op.properties.is_empty() { Ok(()) } else { write!(text, " <{}>", op.properties) },
            )?;
        for (index, region) in op.regions.iter().enumerate() {
            self.text.push_str(if index == 0 { " ({" } else { ", {" });
            let has_label =
                region.blocks.first().is_some_and(|entry| !entry.arguments.is_empty() || entry.operations.is_empty());
            self.blocks(region, indent, has_label, false)?;
        }
        if !op.regions.is_empty() {
            self.text.push(')');
        }
        if !op.attributes.is_empty() {
            write!(self.text, " {}", op.attributes)?;
        }
        self.text.push_str(" : ");
        let types = |values: &'a [ValueId]| values.iter().map(|&value| module.type_of(value));
        let is_alike = |last: &Printed<'a>| {
            types(&last.op.operands).eq(types(&op.operands)) && types(&last.op.results).eq(types(&op.results))
        };
        let signature = self.part(last.filter(is_alike).map(|last| last.signature), |text| {
            types::write_signature(text, types(&op.operands), types(&op.results))
        })?;
        self.last_of_name.insert(&op.name, Printed { op, name, properties, signature });
        Ok(())
    }

    /// A region, from after its `{`.
    pub fn blocks(&mut self, region: &'a Region, indent: usize, labels_entry: bool, hides_last: bool) -> fmt::Result {
        self.text.push('\n');
        for (index, block) in region.blocks.iter().enumerate() {
            if index > 0 || labels_entry {
                self.label(block, index, indent)?;
            }
            let hidden = usize::from(hides_last && index + 1 == region.blocks.len());
            block.operations[..block.operations.len() - hidden]
                .iter()
                .try_for_each(|op| self.operation(op, indent + 2))?;
        }
        self.indent(indent);
        self.text.write_char('}')
    }

    fn label(&mut self, block: &Block, index: usize, indent: usize) -> fmt::Result {
        write!(self.text, "{:indent$}^bb{index}", "")?;
        if !block.arguments.is_empty() {
            self.text.push('(');
            self.values(&block.arguments, true)?;
            self.text.push(')');
        }
        self.text.write_str(":\n")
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
