//! An op while its custom syntax is being read.

use smallvec::SmallVec;

use super::field::dense_array;
use super::form::{Bindings, Count, Ending, Form, SEGMENTS, TypeRule, Types, Variable, is_terminator};
use crate::read::{Argument, Parser, Result, ValueUse};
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
    pub uses: SmallVec<[(usize, ValueUse<'t>); 4]>,
    /// The arguments of the next region, each with its place.
    pub arguments: Vec<(usize, Argument<'t, ArgumentType>)>,
    /// Reading a region defines names, so no other spelling can be tried afterwards.
    pub committed: bool,
}

pub(super) enum ArgumentType {
    Known(Type),
    Rule(&'static TypeRule),
    LikeOperand { group: usize, index: usize },
}

impl<'t> Draft<'t> {
    pub fn new(module: &mut Module, form: &'static Form, start: usize, location: &Location) -> Self {
        let mut op = module.new_operation(form.name.clone());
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
    pub fn types(&self, parser: &mut Parser) -> Result<(SmallVec<[Type; 4]>, Types)> {
        let (mut operands, mut results) = (SmallVec::new(), Types::new());
        for group in 0..self.form.operands.len() {
            match self.form.operands[group].ty {
                // The usual case needs no list of its own.
                TypeRule::Variable(variable) if self.bindings.get(variable).len() == self.operands(group).count() => {
                    self.bindings.get(variable).iter().for_each(|ty| operands.push(ty.clone()))
                }
                _ => operands.extend(self.operand_types(parser, group)?),
            }
        }
        for group in &self.form.results {
            let types = match group.ty {
                TypeRule::Signature => Some(self.signature.results.iter().cloned().collect()),
                _ => group.ty.evaluate(&self.bindings, &self.op),
            };
            match types.filter(|types| group.count != Count::One || types.len() == 1) {
                Some(types) if results.is_empty() => results = types,
                Some(types) => results.extend(types),
                None => return self.fail(parser, "has no result type that fits what is written"),
            }
        }
        Ok((operands, results))
    }

    /// The op, once its operands are known to have `types`.
    pub fn finish(mut self, parser: &mut Parser<'t>, types: &[Type]) -> Result<Operation> {
        if self.form.has_segments {
            let sizes: Vec<_> = (0..self.form.operands.len()).map(|n| self.operands(n).count() as i64).collect();
            self.op.attributes.remove("operand_segment_sizes");
            self.op.attributes.remove(SEGMENTS);
            self.set(SEGMENTS, dense_array(32, &sizes));
        }
        let Draft { form, mut op, mut uses, .. } = self;
        for name in &form.plain {
            op.properties.remove(name).map(|value| op.attributes.insert(name.clone(), value));
        }
        uses.sort_by_key(|(group, _)| *group);
        for ((_, used), ty) in uses.into_iter().zip(types) {
            op.operands.push(parser.resolve(used, ty)?);
        }
        Ok(op)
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
