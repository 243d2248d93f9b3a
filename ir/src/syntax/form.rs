//! One spelling of one op, compiled from its table entry.

use smallvec::SmallVec;

use super::derive::Derivation;
use super::field::Field;
use super::hooks::Hook;
use crate::{Dictionary, Name, Operation, Type};

pub(super) const SEGMENTS: &str = "operandSegmentSizes";

pub(crate) type Types = SmallVec<[Type; 2]>;

/// A capital letter that stands for a list of types, most often of one.
pub(super) type Variable = char;

#[derive(Clone, Default)]
pub(super) struct Form {
    pub name: Name,
    pub operands: Vec<Group>,
    pub results: Vec<Group>,
    /// Whether the op records the size of each operand group.
    pub has_segments: bool,
    /// An old spelling, or one that cannot be rebuilt from the op.
    pub unprinted: bool,
    /// The op's own attributes, which generic form writes as `<{...}>`.
    pub properties: Vec<Name>,
    /// Attributes that the syntax spells although they are no properties.
    pub plain: Vec<Name>,
    pub defaults: Dictionary,
    pub default_types: Bindings,
    pub region_count: usize,
    pub pieces: Vec<Piece>,
}

/// Operands or results that are declared together.
#[derive(Clone)]
pub(super) struct Group {
    pub ty: TypeRule,
    pub count: Count,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Count {
    One,
    Optional,
    Many,
}

#[derive(Clone)]
pub(super) enum TypeRule {
    /// Written in the op's function type.
    Signature,
    Variable(Variable),
    Fixed(Type),
    Derived(Derivation, Vec<Variable>),
}

#[derive(Clone)]
pub(super) enum Piece {
    Literal(&'static str),
    /// A literal that older releases left out.
    Lenient(&'static str),
    Optional(Vec<Piece>),
    Operands(usize),
    /// Operands among integers; the attribute holds the integers and a marker for each operand.
    Mixed {
        group: usize,
        attribute: Name,
        width: u32,
    },
    /// `%argument = %operand, ...`
    Bound(usize),
    /// `%operand : type, ...`
    Typed(usize, Variable),
    Type(Variable),
    Types(Variable),
    /// One type, or several in parentheses.
    Results(Variable),
    Signature,
    Attributes,
    Field(Name, Field),
    Successor,
    /// An argument of the next region, at `place` if the text has them out of order.
    Argument {
        ty: TypeRule,
        place: Option<usize>,
    },
    /// Arguments of the next region, all of type `index`.
    Indices,
    Region(usize, Ending),
    Hook(&'static Hook, Vec<&'static str>),
}

/// What a region has even if the text does not show it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ending {
    AsWritten,
    Block,
    Terminator(&'static str),
}

#[derive(Clone, Default)]
pub(super) struct Bindings(SmallVec<[(Variable, Types); 2]>);

impl Bindings {
    pub fn get(&self, variable: Variable) -> &[Type] {
        self.0.iter().rfind(|(name, _)| *name == variable).map_or(&[], |(_, types)| types)
    }

    pub fn bind(&mut self, variable: Variable, types: impl IntoIterator<Item = Type>) {
        self.0.push((variable, types.into_iter().collect()));
    }
}

impl TypeRule {
    pub fn evaluate(&self, bindings: &Bindings, op: &Operation) -> Option<Types> {
        match self {
            TypeRule::Signature => None,
            TypeRule::Variable(variable) => Some(bindings.get(*variable).iter().cloned().collect()),
            TypeRule::Fixed(ty) => Some([ty.clone()].into_iter().collect()),
            TypeRule::Derived(derive, variables) => {
                let from: Types = variables.iter().flat_map(|&variable| bindings.get(variable)).cloned().collect();
                derive(&from, op)
            }
        }
    }
}

impl Group {
    /// The types of `count` operands. A type that is not written out serves any number of them.
    pub fn operand_types(&self, count: usize, bindings: &Bindings, op: &Operation) -> Option<Types> {
        let is_written = matches!(self.ty, TypeRule::Variable(_));
        if count == 0 && (self.count == Count::Optional || !is_written) {
            return Some(Types::new());
        }
        let types = self.ty.evaluate(bindings, op)?;
        match &types[..] {
            _ if types.len() == count => Some(types),
            [only] if !is_written => Some(Types::from_elem(only.clone(), count)),
            _ => None,
        }
    }
}

impl Form {
    pub fn is_property(&self, name: &str) -> bool {
        self.properties.iter().any(|property| &**property == name)
    }
}

/// Whether an op of this name ends a block that would otherwise get an implicit terminator. An unknown op does not.
pub(super) fn is_terminator(name: &str) -> bool {
    [".yield", ".return", "scf.reduce", "scf.forall.in_parallel"].iter().any(|ending| name.ends_with(ending))
        && super::forms(name).is_some()
}
