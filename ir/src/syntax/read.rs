//! Reads an op by following its form.

use smallvec::SmallVec;

use super::field::dense_array;
use super::form::{Bindings, Count, Ending, Form, Piece, SEGMENTS, TypeRule, Types, Variable, is_terminator};
use crate::read::{Argument, Parser, ReadError, Result, ValueUse};
use crate::{Attribute, Block, Dictionary, FunctionType, Location, Module, Name, Operation, Region, Type};

/// An op whose text is partly read. Types come late in the text, so operands stay names until the end.
pub(super) struct Draft<'t> {
    pub form: &'static Form,
    pub op: Operation,
    pub bindings: Bindings,
    pub signature: FunctionType,
    /// A word that one hook leaves for a later one.
    pub note: &'t str,
    start: usize,
    uses: SmallVec<[(usize, ValueUse<'t>); 4]>,
    /// The arguments of the next region, each with its place.
    arguments: Vec<(usize, Argument<'t, ArgumentType>)>,
    /// Reading a region defines names, so no other spelling can be tried afterwards.
    committed: bool,
}

enum ArgumentType {
    Known(Type),
    Rule(&'static TypeRule),
    LikeOperand { group: usize, index: usize },
}

impl<'t> Draft<'t> {
    pub fn set(&mut self, name: impl Into<Name>, value: impl Into<Attribute>) {
        self.op.properties.insert(name, value.into());
    }

    /// Adds what an attribute dictionary held.
    pub fn absorb(&mut self, entries: &Dictionary) {
        for (name, value) in entries.iter() {
            let is_own = self.form.is_property(name) || self.form.plain.contains(name);
            if is_own { &mut self.op.properties } else { &mut self.op.attributes }.insert(name.clone(), value.clone());
        }
    }

    pub fn add_operands(&mut self, group: usize, uses: impl IntoIterator<Item = ValueUse<'t>>) {
        self.uses.extend(uses.into_iter().map(|used| (group, used)));
    }

    pub fn operands(&self, group: usize) -> impl Iterator<Item = ValueUse<'t>> {
        self.uses.iter().filter(move |(within, _)| *within == group).map(|(_, used)| *used)
    }

    pub fn add_argument(&mut self, argument: Argument<'t, Type>) {
        self.arguments.push((usize::MAX, argument.with_type(ArgumentType::Known)));
    }

    pub fn forget_arguments(&mut self) {
        self.arguments.clear();
    }

    /// The type that `variable` stands for, which an earlier piece of the form has read.
    pub fn ty(&self, variable: Variable) -> Type {
        self.bindings.get(variable).first().cloned().unwrap_or_else(|| crate::TypeKind::None.into())
    }

    pub fn fail<T>(&self, parser: &mut Parser, message: impl std::fmt::Display) -> Result<T> {
        parser.fail_at(self.start, format!("`{}` {message}", self.form.name))
    }

    fn operand_types(&self, parser: &mut Parser, group: usize) -> Result<Types> {
        let (declared, count) = (&self.form.operands[group], self.operands(group).count());
        let types = match declared.ty {
            TypeRule::Signature => {
                let is_listed = |within: &usize| matches!(self.form.operands[*within].ty, TypeRule::Signature);
                let listed = self.uses.iter().map(|(within, _)| *within).filter(is_listed);
                let (all, earlier) = (listed.clone().count(), listed.filter(|&within| within < group).count());
                (self.signature.inputs.len() == all).then(|| self.signature.inputs[earlier..][..count].into())
            }
            _ => declared.operand_types(count, &self.bindings, &self.op),
        };
        types.map_or_else(|| self.fail(parser, "has operands that do not fit the types written"), Ok)
    }

    /// The types of the operands, then those of the results.
    fn types(&self, parser: &mut Parser) -> Result<(SmallVec<[Type; 4]>, Vec<Type>)> {
        let (mut operands, mut results) = (SmallVec::new(), Vec::new());
        for group in 0..self.form.operands.len() {
            operands.extend(self.operand_types(parser, group)?);
        }
        for group in &self.form.results {
            let types = match group.ty {
                TypeRule::Signature => Some(self.signature.results.iter().cloned().collect()),
                _ => group.ty.evaluate(&self.bindings, &self.op),
            };
            match types.filter(|types| group.count != Count::One || types.len() == 1) {
                Some(types) => results.extend(types),
                None => return self.fail(parser, "has no result type that fits what is written"),
            }
        }
        Ok((operands, results))
    }

    /// Reads a region whose arguments are those named since the last one.
    pub fn region(&mut self, parser: &mut Parser<'t>, ending: Ending) -> Result<Region> {
        let mut pending = std::mem::take(&mut self.arguments);
        pending.sort_by_key(|(place, _)| *place);
        let (mut arguments, mut bound) = (Vec::new(), Types::new());
        for (_, argument) in pending {
            let ty = match &argument.ty {
                ArgumentType::Known(ty) => Some(ty.clone()),
                ArgumentType::Rule(rule) => rule.evaluate(&self.bindings, &self.op).and_then(|mut types| types.pop()),
                &ArgumentType::LikeOperand { group, index } => {
                    if index == 0 {
                        bound = self.operand_types(parser, group)?;
                    }
                    bound.get(index).cloned()
                }
            };
            let Some(ty) = ty else { return self.fail(parser, "has a region argument without a type") };
            arguments.push(argument.with_type(|_| ty));
        }
        self.committed |= parser.peek() == Some(b'{');
        let mut region = parser.region_with(arguments)?;
        if ending != Ending::AsWritten && region.blocks.is_empty() {
            region.blocks.push(Block::default());
        }
        if let (Ending::Terminator(name), Some(block)) = (ending, region.blocks.last_mut())
            && !block.terminator().is_some_and(|last| is_terminator(&last.name))
        {
            block.operations.push(implied(&mut parser.module, name, &self.op.location));
        }
        Ok(region)
    }
}

/// An op that the text leaves out, with its default attributes and empty regions.
pub(super) fn implied(module: &mut Module, name: &str, location: &Location) -> Operation {
    let mut op = Operation { location: location.clone(), ..module.new_operation(name) };
    if let Some([form, ..]) = super::forms(name) {
        op.properties = form.defaults.clone();
        op.regions = vec![Region { blocks: vec![Block::default()] }; form.region_count];
    }
    op
}

fn is_word(literal: &str) -> bool {
    literal.starts_with(|first: char| first.is_ascii_alphabetic())
}

impl<'t> Parser<'t> {
    /// An op in custom syntax, from its name on, and the types of its results.
    pub(crate) fn custom_operation(&mut self, location: &Location) -> Result<(Operation, Vec<Type>)> {
        let (start, name) = (self.at, self.word()?);
        let Some(forms) = super::forms(name) else {
            let advice = "write it in generic form, or pass `--opt mlir-opt` to have MLIR read the file";
            return self.fail_at(start, format!("the syntax of `{name}` is not known; {advice}"));
        };
        let after_name = (self.at, self.token_end);
        let mut furthest: Option<(usize, Box<ReadError>)> = None;
        for form in forms {
            (self.at, self.token_end) = after_name;
            let mut draft = self.draft(form, start, location);
            let is_ambiguous = forms.len() > 1;
            let outcome = self.pieces(&form.pieces, &mut draft).and_then(|()| {
                // One spelling can be the beginning of another.
                if is_ambiguous && !self.at_operation_end() { self.expected("an operation") } else { draft.types(self) }
            });
            match outcome {
                Ok((operands, results)) => return Ok((self.finish(draft, &operands)?, results)),
                Err(error) if draft.committed => return Err(error),
                Err(error) if furthest.as_ref().is_none_or(|(at, _)| *at < self.at) => {
                    furthest = Some((self.at, error))
                }
                Err(_) => {}
            }
        }
        furthest.map_or_else(|| self.expected("an operation"), |(_, error)| Err(error))
    }

    fn draft(&mut self, form: &'static Form, start: usize, location: &Location) -> Draft<'t> {
        let mut op = self.module.new_operation(form.name.clone());
        (op.location, op.properties) = (location.clone(), form.defaults.clone());
        op.regions.resize_with(form.region_count, Region::default);
        Draft {
            form,
            op,
            bindings: form.default_types.clone(),
            signature: FunctionType::default(),
            note: "",
            start,
            uses: SmallVec::new(),
            arguments: Vec::new(),
            committed: false,
        }
    }

    fn finish(&mut self, mut draft: Draft<'t>, types: &[Type]) -> Result<Operation> {
        if draft.form.has_segments {
            let sizes: Vec<_> = (0..draft.form.operands.len()).map(|n| draft.operands(n).count() as i64).collect();
            draft.op.attributes.remove("operand_segment_sizes");
            draft.op.attributes.remove(SEGMENTS);
            draft.set(SEGMENTS, dense_array(32, &sizes));
        }
        let Draft { form, mut op, mut uses, .. } = draft;
        for name in &form.plain {
            op.properties.remove(name).map(|value| op.attributes.insert(name.clone(), value));
        }
        uses.sort_by_key(|(group, _)| *group);
        for ((_, used), ty) in uses.into_iter().zip(types) {
            op.operands.push(self.resolve(used, ty)?);
        }
        Ok(op)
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
