//! Messages that point into the source.

use std::borrow::Cow;
use std::fmt::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use referee_diff::{Datum, Port};
use referee_interp::{Cause, Fault, Limit, Program, Value, View};
use referee_ir::{OpId, Position, Type};
use referee_passes::Source;

const MOST_CALLERS_SHOWN: usize = 8;
const MOST_ELEMENTS_SHOWN: usize = 16;

pub struct Snippets<'a> {
    files: Vec<(&'a str, Cow<'a, str>)>,
}

fn show_value(value: &Value, ty: &Type, vscale: usize) -> Option<String> {
    let port = Port::new(ty, vscale).ok()?;
    match value {
        Value::Tensor(tensor) => Some(port.show(
            &Datum { shape: tensor.shape.clone(), words: tensor.words.clone(), placement: None },
            MOST_ELEMENTS_SHOWN,
        )),
        Value::Words(words) if ty.as_memref().is_some() => View::from_words(words).ok().map(|view| {
            format!("a view with offset {}, sizes {:?} and strides {:?}", view.offset, view.sizes, view.strides)
        }),
        Value::Words(words) => {
            Some(referee_interp::show_element(words, ty, &referee_interp::Layout::of(ty, vscale).ok()?))
                .filter(|text| text.len() < 400)
        }
    }
}

impl<'a> Snippets<'a> {
    pub fn new(sources: impl IntoIterator<Item = &'a Source>) -> Self {
        Snippets {
            files: sources.into_iter().map(|source| (&*source.name, String::from_utf8_lossy(&source.bytes))).collect(),
        }
    }

    /// The line at `position`, and the offset of its column in it.
    fn line(&self, position: &Position) -> Option<(&str, usize)> {
        let (_, text) = self.files.iter().find(|(name, _)| **name == *position.file)?;
        let line = text.lines().nth((position.line as usize).checked_sub(1)?)?;
        Some((line, (position.column as usize).saturating_sub(1)))
            .filter(|(line, column)| line.is_char_boundary(*column) && !line.contains('\0'))
    }

    /// The word that starts at `position`, such as the name of a parameter.
    pub fn word(&self, position: &Position) -> Option<&str> {
        let (line, column) = self.line(position)?;
        line[column..].split(|c: char| c.is_whitespace() || ":(,".contains(c)).next()
    }

    fn pointing<'s>(&'s self, group: Group<'s>, position: Option<&'s Position>, label: &'s str) -> Group<'s> {
        let Some(position) = position else { return group };
        let Some((line, column)) = self.line(position) else {
            return group.element(
                Origin::path(&*position.file).line(position.line as usize).char_column(position.column as usize),
            );
        };
        let span = column..column + self.word(position).map_or(0, str::len);
        let annotation = AnnotationKind::Primary.span(span).label(Some(label).filter(|label| !label.is_empty()));
        group.element(
            Snippet::source(line).path(&*position.file).line_start(position.line as usize).annotation(annotation),
        )
    }

    fn render(&self, level: Level, title: &str, position: Option<&Position>, label: &str) -> String {
        let title = super::inert(title);
        Renderer::styled().render(&[self.pointing(Group::with_title(level.secondary_title(title)), position, label)])
            + "\n"
    }

    pub fn error(&self, title: &str, position: Option<&Position>, label: &str) -> String {
        self.render(Level::ERROR, title, position, label)
    }

    /// A message that is headed by `kind` in place of "error".
    pub fn finding(&self, kind: &str, title: &str, position: Option<&Position>, label: &str) -> String {
        self.render(Level::ERROR.with_name(kind), title, position, label)
    }

    /// The operation at fault with its operands, the other operations involved, and the calls that led there.
    pub fn fault(&self, fault: &Fault, program: &Program) -> String {
        let operation = |id: OpId| program.module.operation(id);
        let position = |id: OpId| operation(id).and_then(|op| op.location.position());
        let op = fault.op.and_then(operation);
        let mut text = self.error(&fault.to_string(), op.and_then(|op| op.location.position()), "");
        for (index, (&operand, value)) in op.iter().flat_map(|op| op.operands.iter().zip(&fault.operands)).enumerate() {
            let ty = program.module.type_of(operand);
            if let Some(shown) = value.as_ref().and_then(|value| show_value(value, ty, program.options.vscale)) {
                let _ = writeln!(
                    text,
                    "  operand {index} of {}: {shown} : {}",
                    op.map_or("", |op| &op.name),
                    super::inert(&ty.to_string())
                );
            }
        }
        let callers = fault.callers.iter().take(MOST_CALLERS_SHOWN).map(|&call| (call, "called from here"));
        for (op, part) in fault.related.iter().map(|(op, part)| (*op, part.as_str())).chain(callers) {
            text += &self.render(Level::NOTE, part, position(op), "");
        }
        if let Some(more @ 1..) = fault.callers.len().checked_sub(MOST_CALLERS_SHOWN) {
            text += &self.render(Level::NOTE, &format!("and from {more} more calls"), None, "");
        }
        let flag = match fault.cause {
            Cause::Limit(Limit::Steps(_)) => "--max-steps",
            Cause::Limit(Limit::Memory(_)) => "--max-memory",
            Cause::Limit(Limit::CallDepth(_)) => "--max-call-depth",
            _ => return text,
        };
        text + &self.render(Level::HELP, &format!("see `{flag}`"), None, "")
    }
}
