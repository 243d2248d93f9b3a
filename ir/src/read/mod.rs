//! Reads MLIR text. The parser works on bytes, with no token stream, since MLIR's tokens depend on context.

mod affine;
mod attribute;
mod cursor;
mod dense;
mod file;
mod location;
mod operation;
mod scopes;
mod spacing;
mod types;

use rustc_hash::FxHashMap;

use crate::{Attribute, Module, Name, OpId, Position, Type, ValueId};
pub(crate) use cursor::is_identifier_byte;
pub(crate) use operation::Argument;
pub(crate) use scopes::ValueUse;

/// Text that is not MLIR as we read it.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{position}: {message}")]
pub struct ReadError {
    pub position: Position,
    pub message: String,
}

#[derive(Clone, Debug)]
pub struct ReadOptions {
    /// The line number of the text's first line, for a chunk of a split file.
    pub first_line: u32,
    /// How deep regions, types, attributes and expressions may nest.
    pub max_nesting: usize,
    /// Whether to put top-level operations into a `builtin.module` unless they are one already.
    pub implicit_module: bool,
    /// MLIR reads a decimal as a double, yet prints an f80 or f128 with all its digits. This reads them as printed.
    pub exact_decimals: bool,
}

impl Default for ReadOptions {
    fn default() -> Self {
        ReadOptions { first_line: 1, max_nesting: 1000, implicit_module: true, exact_decimals: false }
    }
}

/// Reads a program; `file` names it in locations and errors.
pub fn read(text: &str, file: &str) -> std::result::Result<Module, ReadError> {
    read_with(text, file, &ReadOptions::default())
}

pub fn read_with(text: &str, file: &str, options: &ReadOptions) -> std::result::Result<Module, ReadError> {
    Parser::new(text, file, options).file().map_err(|error| *error)
}

/// Reads one attribute. A number or `dense<...>` written without a type takes `ty`.
pub fn read_attribute(text: &str, ty: Option<&Type>) -> std::result::Result<Attribute, ReadError> {
    Parser::whole(text, |parser| parser.attribute_of(ty)).map_err(|error| *error)
}

pub fn read_type(text: &str) -> std::result::Result<Type, ReadError> {
    Parser::whole(text, Parser::ty).map_err(|error| *error)
}

pub(crate) type Result<T> = std::result::Result<T, Box<ReadError>>;

/// What an alias stands for, with the size and depth that it brings to each use.
struct Alias<T> {
    value: T,
    size: usize,
    depth: usize,
}

pub(crate) struct Parser<'t> {
    text: &'t str,
    /// The offset of the next token: white space and comments are skipped after each one.
    pub(crate) at: usize,
    /// The offset just past the last token.
    pub(crate) token_end: usize,
    file: Name,
    options: ReadOptions,
    /// The last offset whose position was asked for, with its line and that line's start.
    line_cache: (usize, u32, usize),
    depth: usize,
    deepest: usize,
    /// Bytes of text that the aliases used so far stand for.
    expanded: usize,
    pub(crate) module: Module,
    names: FxHashMap<&'t str, Name>,
    simple_types: FxHashMap<&'t str, Type>,
    type_aliases: FxHashMap<&'t str, Alias<Type>>,
    attribute_aliases: FxHashMap<&'t str, Alias<Attribute>>,
    /// Uses of location aliases that are defined at the end of the file.
    deferred_locations: FxHashMap<OpId, (&'t str, usize)>,
    scopes: scopes::Scopes<'t>,
    /// Whether an op whose enum MLIR has renumbered was read in generic form, and whether one was in custom syntax.
    renumbered_in_generic: bool,
    renumbered_in_custom: bool,
    /// The values of `spirv.Constant` integers, on which the type of an old `spirv.AccessChain` depends.
    spirv_constants: FxHashMap<ValueId, i64>,
}

impl<'t> Parser<'t> {
    fn new(text: &'t str, file: &str, options: &ReadOptions) -> Self {
        let mut parser = Parser {
            text: text.strip_prefix('\u{feff}').unwrap_or(text),
            at: 0,
            token_end: 0,
            file: file.into(),
            options: options.clone(),
            line_cache: (0, options.first_line, 0),
            depth: 0,
            deepest: 0,
            expanded: 0,
            module: Module::default(),
            names: FxHashMap::default(),
            simple_types: FxHashMap::default(),
            type_aliases: FxHashMap::default(),
            attribute_aliases: FxHashMap::default(),
            deferred_locations: FxHashMap::default(),
            scopes: scopes::Scopes::default(),
            renumbered_in_generic: false,
            renumbered_in_custom: false,
            spirv_constants: FxHashMap::default(),
        };
        parser.advance(0);
        parser
    }

    /// Runs `parse` on `text`, which it must use up.
    pub(crate) fn whole<T>(text: &'t str, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let mut parser = Parser::new(text, "", &ReadOptions::default());
        let value = parse(&mut parser)?;
        if parser.peek().is_some() { parser.expected("the end of the text") } else { Ok(value) }
    }

    fn intern(&mut self, name: &'t str) -> Name {
        self.names.entry(name).or_insert_with(|| name.into()).clone()
    }

    /// Runs `parse` one level deeper.
    pub(crate) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.reach_depth(1)?;
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    fn reach_depth(&mut self, further: usize) -> Result<()> {
        self.deepest = self.deepest.max(self.depth + further);
        if self.depth + further > self.options.max_nesting {
            return self.fail(format!("nesting is deeper than the limit of {}", self.options.max_nesting));
        }
        Ok(())
    }
}
