//! Reads an op by following its form.

use super::draft::{ArgumentType, Draft};
use super::field::dense_array;
use super::form::{Count, Piece, Types};
use crate::read::{Parser, ReadError, Result, ValueUse};
use crate::{FunctionType, Location, Operation, Type};

fn is_word(literal: &str) -> bool {
    literal.starts_with(|first: char| first.is_ascii_alphabetic())
}

impl<'t> Parser<'t> {
    /// An op in custom syntax, from its name on, and the types of its results.
    pub(crate) fn custom_operation(&mut self, location: &Location) -> Result<(Operation, Types)> {
        let (start, name) = (self.at, self.word()?);
        let Some(forms) = super::forms(name) else {
            let advice = "write it in generic form, or pass `--opt mlir-opt` to have MLIR read the file";
            return self.fail_at(start, format!("the syntax of `{name}` is not known; {advice}"));
        };
        let after_name = (self.at, self.token_end);
        let mut furthest: Option<(usize, Box<ReadError>)> = None;
        for form in forms {
            (self.at, self.token_end) = after_name;
            let mut draft = Draft::new(&mut self.module, form, start, location);
            let is_ambiguous = forms.len() > 1;
            let outcome = self.pieces(&form.pieces, &mut draft).and_then(|()| {
                // One spelling can be the beginning of another.
                if is_ambiguous && !self.at_operation_end() { self.expected("an operation") } else { draft.types(self) }
            });
            match outcome {
                Ok((operands, results)) => return Ok((draft.finish(self, &operands)?, results)),
                Err(error) if draft.committed => return Err(error),
                Err(error) if furthest.as_ref().is_none_or(|(at, _)| *at < self.at) => {
                    furthest = Some((self.at, error))
                }
                Err(_) => {}
            }
        }
        furthest.map_or_else(|| self.expected("an operation"), |(_, error)| Err(error))
    }

    fn at_operation_end(&self) -> bool {
        match (self.peek(), self.peek_word()) {
            (None | Some(b'%' | b'"' | b'^' | b'}' | b'#' | b'!'), _) | (_, "loc") => true,
            (_, "") => self.rest().starts_with(b"{-#"),
            (_, word) => word.contains('.') || super::forms(word).is_some(),
        }
    }

    /// Whether an operand is next, and not the results of the next op.
    fn at_operand(&mut self) -> bool {
        let saved = (self.at, self.token_end);
        let found = self.peek() == Some(b'%');
        while self.peek() == Some(b'%') && self.value_use().is_ok() {
            if self.eat(":") {
                self.advance(self.run_length(0, |byte| byte.is_ascii_digit()));
            }
            if !self.eat(",") {
                break;
            }
        }
        let is_result = self.peek() == Some(b'=');
        (self.at, self.token_end) = saved;
        found && !is_result
    }

    pub(super) fn at_brace(&self) -> bool {
        self.peek() == Some(b'{') && !self.rest().starts_with(b"{-#")
    }

    fn eat_literal(&mut self, literal: &str) -> bool {
        if is_word(literal) { self.eat_word(literal) } else { self.eat(literal) }
    }

    /// Whether an optional part is there, by its first piece; a comma says too little, so then by its second.
    fn starts(&mut self, pieces: &[Piece]) -> bool {
        let saved = (self.at, self.token_end);
        let found = match pieces {
            [Piece::Literal(","), rest @ ..] => self.eat(",") && self.starts(rest),
            [Piece::Literal(literal), ..] => self.eat_literal(literal),
            [Piece::Lenient(literal), rest @ ..] => self.eat_literal(literal) || self.starts(rest),
            [Piece::Operands(_), ..] => self.at_operand(),
            [Piece::Field(_, field), ..] => field.starts(self),
            [Piece::Region(..), ..] => self.at_brace(),
            _ => true,
        };
        (self.at, self.token_end) = saved;
        found
    }

    fn pieces(&mut self, pieces: &'static [Piece], draft: &mut Draft<'t>) -> Result<()> {
        pieces.iter().try_for_each(|piece| self.piece(piece, draft))
    }

    fn piece(&mut self, piece: &'static Piece, draft: &mut Draft<'t>) -> Result<()> {
        match piece {
            Piece::Literal(literal) if self.eat_literal(literal) => {}
            Piece::Literal(literal) => return self.expected(&format!("`{literal}`")),
            Piece::Lenient(literal) => drop(self.eat_literal(literal)),
            Piece::Optional(pieces) if self.starts(pieces) => self.pieces(pieces, draft)?,
            Piece::Optional(_) => {}
            &Piece::Operands(group) if draft.form.operands[group].count == Count::Many => {
                let uses = self.operand_list()?;
                draft.add_operands(group, uses);
            }
            &Piece::Operands(group) => draft.uses.push((group, self.value_use()?)),
            Piece::Mixed { group, attribute, width } => {
                let values = self.mixed_list(draft, *group, *width)?;
                draft.set(attribute.clone(), dense_array(*width, &values));
            }
            &Piece::Bound(group) => self.bound_list(draft, group)?,
            &Piece::Typed(group, variable) => {
                let pairs = self.unless_closed(|parser| {
                    let used = parser.value_use()?;
                    parser.expect(":")?;
                    Ok((used, parser.ty()?))
                })?;
                draft.add_operands(group, pairs.iter().map(|(used, _)| *used));
                draft.bindings.bind(variable, pairs.into_iter().map(|(_, ty)| ty));
            }
            &Piece::Type(variable) => draft.bindings.bind(variable, [self.ty()?]),
            &Piece::Types(variable) => draft.bindings.bind(variable, self.unless_closed(Self::ty)?),
            &Piece::Results(variable) => draft.bindings.bind(variable, self.result_types()?),
            Piece::Signature => draft.signature = self.signature()?,
            Piece::Attributes if self.at_brace() => draft.absorb(&self.dictionary()?),
            Piece::Attributes => {}
            Piece::Field(name, field) => draft.set(name.clone(), field.read(self)?),
            Piece::Successor => draft.op.successors.push(self.label()?),
            Piece::Argument { ty, place } => {
                draft.arguments.push((place.unwrap_or(usize::MAX), self.argument_name(ArgumentType::Rule(ty))?))
            }
            Piece::Indices => {
                let indices = self.unless_closed(|parser| parser.argument_name(Type::index()))?;
                indices.into_iter().for_each(|index| draft.add_argument(index));
            }
            &Piece::Region(index, ending) => draft.op.regions[index] = draft.region(self, ending)?,
            Piece::Hook(hook, arguments) => (hook.read)(self, draft, arguments)?,
        }
        Ok(())
    }

    /// A function type, or an alias of one.
    pub(super) fn signature(&mut self) -> Result<FunctionType> {
        let (start, ty) = (self.at, self.ty()?);
        ty.as_function().cloned().map_or_else(|| self.fail_at(start, "expected a function type"), Ok)
    }

    /// One or more items with commas between them.
    pub(super) fn separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn unless_closed<T>(&mut self, item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        if matches!(self.peek(), Some(b')' | b']')) { Ok(Vec::new()) } else { self.separated(item) }
    }

    pub(super) fn operand_list(&mut self) -> Result<Vec<ValueUse<'t>>> {
        if self.at_operand() { self.separated(Self::value_use) } else { Ok(Vec::new()) }
    }

    fn mixed_list(&mut self, draft: &mut Draft<'t>, group: usize, width: u32) -> Result<Vec<i64>> {
        self.unless_closed(|parser| {
            if parser.peek() != Some(b'%') {
                let value = parser.integer_within(width)?;
                // MLIR 16 gave the positions of `vector.extract` a type.
                return parser.trailing_type(None).map(|_| value);
            }
            draft.uses.push((group, parser.value_use()?));
            Ok(-1 << (width - 1))
        })
    }

    fn bound_list(&mut self, draft: &mut Draft<'t>, group: usize) -> Result<()> {
        let mut index = 0;
        let pair = |parser: &mut Self| {
            draft.arguments.push((usize::MAX, parser.argument_name(ArgumentType::LikeOperand { group, index })?));
            index += 1;
            parser.expect("=")?;
            parser.value_use().map(|used| draft.uses.push((group, used)))
        };
        self.unless_closed(pair).map(drop)
    }
}
