//! Prints an op by following its form. Whatever would not read back as the same op falls to generic form.

use std::fmt::{Display, Write};

use super::field::dense_array;
use super::form::{Bindings, Count, Ending, Form, Group, Piece, SEGMENTS, TypeRule, Variable, is_terminator};
use crate::dialects::versions::is_renumbered;
use crate::print::{Commas, Printer};
use crate::{Attribute, Dictionary, FunctionType, Module, Name, Operation, Region, Release, Type, ValueId};

/// Prints `op` from its name on; `false`, with nothing printed, if no form fits it.
pub(crate) fn print_custom<'a>(printer: &mut Printer<'a>, op: &'a Operation, indent: usize) -> bool {
    if is_renumbered(op) && printer.module.release < Some(Release(22)) {
        return false;
    }
    let start = printer.text.len();
    let forms = super::forms(&op.name).unwrap_or_default();
    forms.iter().filter(|form| !form.unprinted && form.name == op.name).any(|form| {
        // The rehearsal skips regions, and finds what is left for the attribute dictionary.
        let leftover = Writer::new(printer, form, op, indent, None).and_then(Writer::run);
        printer.text.truncate(start);
        let printed = leftover.and_then(|rest| Writer::new(printer, form, op, indent, Some(rest))?.run()).is_some();
        if !printed {
            printer.text.truncate(start);
        }
        printed
    })
}

pub(super) struct Writer<'p, 'a> {
    printer: &'p mut Printer<'a>,
    form: &'static Form,
    pub module: &'a Module,
    pub op: &'a Operation,
    pub groups: Vec<&'a [ValueId]>,
    pub bindings: Bindings,
    indent: usize,
    /// Where the op's name ends in the text.
    name_end: usize,
    /// The attributes that no piece spells; `None` during the rehearsal.
    leftover: Option<Dictionary>,
    has_dictionary: bool,
    done: Progress,
}

/// How much of the op is printed.
#[derive(Clone, Default)]
struct Progress {
    attributes: Vec<Name>,
    operands: usize,
    successors: usize,
    regions: usize,
    /// Arguments of the next region.
    arguments: usize,
    /// Pieces that said something; an optional part without one is left out.
    facts: usize,
}

/// Shares `values` out among `groups`. Groups of no fixed size get equal shares.
fn split<'a>(mut values: &'a [ValueId], groups: &[Group]) -> Option<Vec<&'a [ValueId]>> {
    let fixed = groups.iter().filter(|group| group.count == Count::One).count();
    let share = values.len().checked_sub(fixed)?.checked_div(groups.len() - fixed).unwrap_or(0);
    let take = |group: &Group| values.split_off(..if group.count == Count::One { 1 } else { share });
    groups.iter().map(take).collect::<Option<_>>().filter(|_| values.is_empty())
}

impl<'p, 'a> Writer<'p, 'a> {
    fn new(
        printer: &'p mut Printer<'a>,
        form: &'static Form,
        op: &'a Operation,
        indent: usize,
        leftover: Option<Dictionary>,
    ) -> Option<Self> {
        let groups = if form.has_segments { op.operand_groups()? } else { split(&op.operands, &form.operands)? };
        let (module, name_end) = (printer.module, printer.text.len() + op.name.len());
        let (bindings, done) = (Bindings::default(), Progress::default());
        let mut writer = Writer {
            printer,
            form,
            module,
            op,
            groups,
            bindings,
            indent,
            name_end,
            leftover,
            has_dictionary: false,
            done,
        };
        (writer.groups.len() == form.operands.len() && op.regions.len() >= form.region_count).then_some(())?;
        writer.bind_types().map(|()| writer)
    }

    pub fn types(&self, values: &[ValueId]) -> Vec<Type> {
        values.iter().map(|&value| self.module.type_of(value).clone()).collect()
    }

    /// Gives each variable its types, and checks that all other types follow from them.
    fn bind_types(&mut self) -> Option<()> {
        let results = split(&self.op.results, &self.form.results)?;
        let all = || self.form.operands.iter().zip(&self.groups).chain(self.form.results.iter().zip(&results));
        let mut bindings = Bindings::default();
        for (group, values) in all().filter(|(_, values)| !values.is_empty()) {
            if let TypeRule::Variable(variable) = group.ty {
                bindings.bind(variable, self.types(values));
            }
        }
        let fits = all().enumerate().all(|(index, (group, values))| {
            let expected = match group.ty {
                TypeRule::Signature => Some(self.types(values).into()),
                _ if index < self.groups.len() => group.operand_types(values.len(), &bindings, self.op),
                _ => group.ty.evaluate(&bindings, self.op),
            };
            let is_counted = matches!((group.count, values.len()), (Count::Many, _) | (_, 1) | (Count::Optional, 0));
            is_counted && expected.is_some_and(|expected| expected[..] == self.types(values))
        });
        self.bindings = bindings;
        fits.then_some(())
    }

    /// Returns the attributes that no piece spelled.
    fn run(mut self) -> Option<Dictionary> {
        let op = self.op;
        self.printer.text.push_str(&op.name);
        self.pieces(&self.form.pieces)?;
        let mut rest = Dictionary::default();
        for (name, value) in op.all_attributes() {
            let is_sizes = self.form.has_segments && matches!(&**name, SEGMENTS | "operand_segment_sizes");
            if !is_sizes && !self.done.attributes.contains(name) && self.form.defaults.get(name) != Some(value) {
                rest.insert(name.clone(), value.clone());
            }
        }
        let Progress { operands, successors, regions, .. } = self.done;
        let filled_regions = op.regions.iter().filter(|region| !region.blocks.is_empty()).count();
        let is_whole = (operands, successors, regions) == (op.operands.len(), op.successors.len(), filled_regions);
        (is_whole && (self.has_dictionary || rest.is_empty())).then_some(rest)
    }

    /// Appends text, after a space unless it reads better without.
    pub fn put(&mut self, text: impl Display) {
        let (text, before) = (text.to_string(), &mut self.printer.text);
        let after_name = before.len() == self.name_end;
        let after_word = before.ends_with(|last: char| last.is_ascii_alphanumeric())
            && ![" to", " step", " in", " into", " by", " if"].iter().any(|word| before.ends_with(word));
        let touches = match text.bytes().next() {
            None | Some(b',' | b')' | b']' | b'>') => true,
            Some(b'(') => after_word,
            Some(b'[' | b'<') => after_word && !after_name,
            _ => false,
        };
        if !touches && !before.ends_with(['(', '[', '<']) {
            before.push(' ');
        }
        before.push_str(&text);
    }

    /// Appends text that makes an optional part worth printing.
    pub fn put_fact(&mut self, text: impl Display) {
        let before = self.printer.text.len();
        self.put(text);
        self.done.facts += usize::from(self.printer.text.len() > before);
    }

    pub fn name(&mut self, value: ValueId) -> String {
        format!("%{}", self.printer.number(value))
    }

    /// The names of some operands, which now count as printed.
    pub fn operands(&mut self, values: &[ValueId]) -> Vec<String> {
        self.done.operands += values.len();
        values.iter().map(|&value| self.name(value)).collect()
    }

    /// An attribute, which now counts as printed.
    pub fn take(&mut self, name: &str) -> Option<&'a Attribute> {
        let value = self.op.attribute(name).filter(|_| !self.done.attributes.iter().any(|done| &**done == name))?;
        self.done.attributes.push(name.into());
        Some(value)
    }

    /// Leaves out an attribute if it has the value that reading would give it.
    pub fn take_if(&mut self, name: &str, implied: &Attribute) -> Option<()> {
        (self.op.attribute(name) == Some(implied)).then(|| self.take(name)).map(drop)
    }

    pub fn ty(&self, variable: Variable) -> Option<Type> {
        self.bindings.get(variable).first().cloned()
    }

    pub fn successor(&mut self) -> Option<()> {
        self.put_fact(format_args!("^bb{}", self.op.successors.get(self.done.successors)?));
        self.done.successors += 1;
        Some(())
    }

    /// The arguments of the first region that are not printed yet.
    pub fn arguments_left(&self) -> &'a [ValueId] {
        self.op.body().and_then(|body| body.arguments.get(self.done.arguments..)).unwrap_or_default()
    }

    /// The name of an argument of the first region, by default the next one.
    pub fn argument(&mut self, place: Option<usize>, ty: &Type) -> Option<String> {
        let value = *self.op.body()?.arguments.get(place.unwrap_or(self.done.arguments))?;
        self.done.arguments += 1;
        (self.module.type_of(value) == ty).then(|| self.name(value))
    }

    pub fn dictionary(&mut self) {
        self.has_dictionary = true;
        if let Some(rest) = self.leftover.as_mut().map(std::mem::take).filter(|rest| !rest.is_empty()) {
            self.put_fact(rest);
        }
    }

    /// Counts the op's only region as printed, since reading builds it again.
    pub fn imply_region(&mut self) {
        self.done.regions += 1;
    }

    pub fn region(&mut self, region: &'a Region, ending: Ending) -> Option<()> {
        let named = std::mem::take(&mut self.done.arguments);
        let (Some(entry), Some(last)) = (region.blocks.first(), region.blocks.last()) else {
            return (ending == Ending::AsWritten).then(|| self.put("{}"));
        };
        (named == 0 || named == entry.arguments.len()).then_some(())?;
        let hides_terminator = match (ending, &last.operations[..]) {
            (Ending::Terminator(name), [.., end]) if is_terminator(&end.name) => {
                end.is(name) && end.operands.is_empty() && end.regions.is_empty() && end.all_attributes().count() == 0
            }
            (Ending::Terminator(_), _) => return None,
            _ => false,
        };
        let needs_label = entry.arguments.len() > named || (entry.operations.is_empty() && ending == Ending::AsWritten);
        self.done.regions += 1;
        self.put_fact("{");
        if self.leftover.is_some() {
            self.printer.blocks(region, self.indent, needs_label && named == 0, hides_terminator).ok()?;
        }
        Some(())
    }

    pub fn new_line(&mut self) {
        let _ = write!(self.printer.text, "\n{:1$}", "", self.indent.saturating_sub(1));
    }

    fn pieces(&mut self, pieces: &[Piece]) -> Option<()> {
        pieces.iter().try_for_each(|piece| self.piece(piece))
    }

    fn piece(&mut self, piece: &Piece) -> Option<()> {
        match piece {
            Piece::Literal(literal) | Piece::Lenient(literal) => self.put(literal),
            Piece::Optional(pieces) => {
                let (length, before) = (self.printer.text.len(), self.done.clone());
                if self.pieces(pieces).is_none() || self.done.facts == before.facts {
                    self.printer.text.truncate(length);
                    self.done = before;
                }
            }
            &Piece::Operands(group) => {
                (self.form.operands[group].count == Count::Many || self.groups[group].len() == 1).then_some(())?;
                let names = self.operands(self.groups[group]);
                self.put_fact(Commas(names));
            }
            Piece::Mixed { group, attribute, width } => self.mixed_list(*group, attribute, *width)?,
            &Piece::Bound(group) => {
                let operands = self.operands(self.groups[group]).into_iter().zip(self.types(self.groups[group]));
                let pairs = operands.map(|(name, ty)| Some(format!("{} = {name}", self.argument(None, &ty)?)));
                let pairs: Vec<_> = pairs.collect::<Option<_>>()?;
                self.put_fact(Commas(pairs));
            }
            &Piece::Typed(group, _) => {
                let operands = self.operands(self.groups[group]).into_iter().zip(self.types(self.groups[group]));
                self.put_fact(Commas(operands.map(|(name, ty)| format!("{name} : {ty}"))));
            }
            &Piece::Type(variable) => match self.ty(variable)? {
                ty if self.form.default_types.get(variable).contains(&ty) => self.put(ty),
                ty => self.put_fact(ty),
            },
            &Piece::Types(variable) => self.put_fact(Commas(self.bindings.get(variable).to_vec())),
            &Piece::Results(variable) => match self.bindings.get(variable).to_vec() {
                types if types.is_empty() => self.put("()"),
                types if types.len() == 1 && types[0].as_function().is_none() => self.put_fact(&types[0]),
                types => self.put_fact(format_args!("({})", Commas(&types))),
            },
            Piece::Signature => {
                self.put(FunctionType { inputs: self.types(&self.op.operands), results: self.types(&self.op.results) })
            }
            Piece::Attributes => self.dictionary(),
            Piece::Field(name, field) => {
                let value = self.take(name)?;
                let text = field.spell(value)?;
                if self.form.defaults.get(name) == Some(value) { self.put(text) } else { self.put_fact(text) }
            }
            Piece::Successor => self.successor()?,
            Piece::Argument { ty, place } => {
                let name = self.argument(*place, ty.evaluate(&self.bindings, self.op)?.first()?)?;
                self.put(name);
            }
            Piece::Indices => {
                // A later `%argument = %operand` list names the rest.
                let count = self.arguments_left().iter().take_while(|&&value| self.module.type_of(value).is_index());
                let names: Vec<_> =
                    (0..count.count()).map(|_| self.argument(None, &Type::index())).collect::<Option<_>>()?;
                self.put(Commas(names));
            }
            &Piece::Region(index, ending) => self.region(&self.op.regions[index], ending)?,
            Piece::Hook(hook, arguments) => (hook.print)(self, arguments)?,
        }
        Some(())
    }

    fn mixed_list(&mut self, group: usize, attribute: &str, width: u32) -> Option<()> {
        let stored = self.take(attribute)?;
        let values = stored.as_integers().filter(|values| *stored == dense_array(width, values))?;
        let mut names = self.operands(self.groups[group]).into_iter();
        let item = |&value: &i64| if value == -1 << (width - 1) { names.next() } else { Some(value.to_string()) };
        let items: Vec<_> = values.iter().map(item).collect::<Option<_>>()?;
        names.next().is_none().then(|| self.put_fact(Commas(items)))
    }
}
