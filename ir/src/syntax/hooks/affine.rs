//! Affine maps whose inputs are SSA values.

use super::{Arguments, Hook};
use crate::affine::{AffineExpr, AffineMap};
use crate::print::Commas;
use crate::read::{Parser, Result, ValueUse};
use crate::syntax::draft::Draft;
use crate::syntax::field::Field;
use crate::syntax::notation::number;
use crate::syntax::print::Writer;
use crate::{Attribute, AttributeKind, Elements, Type, ValueId};

/// The arguments of `applied`, `subscripts` and `bound` are the map's attribute and its operands' group.
pub(super) const HOOKS: &[Hook] = &[
    Hook { name: "applied", read: read_applied, print: print_applied },
    Hook { name: "subscripts", read: read_subscripts, print: print_subscripts },
    Hook { name: "bound", read: read_bound, print: print_bound },
    Hook { name: "parallel_bounds", read: read_parallel_bounds, print: print_parallel_bounds },
    Hook { name: "parallel_steps", read: read_parallel_steps, print: print_parallel_steps },
    Hook { name: "reductions", read: read_reductions, print: print_reductions },
];

fn map_of(attribute: &Attribute) -> Option<&AffineMap> {
    if let AttributeKind::IntegerSet(set) = attribute.kind() { Some(&set.map) } else { attribute.as_affine_map() }
}

/// `#map(dimensions)[symbols]`, or the same with a set.
fn read_applied<'t>(parser: &mut Parser<'t>, draft: &mut Draft<'t>, arguments: Arguments) -> Result<()> {
    let (attribute, dimensions) = (parser.attribute()?, parser.list("(", ")", Parser::value_use)?);
    let symbols = if parser.eat("[") { parser.list_until("]", Parser::value_use)? } else { Vec::new() };
    if map_of(&attribute).is_none_or(|map| (map.dimensions, map.symbols) != (dimensions.len(), symbols.len())) {
        return draft.fail(parser, "needs an affine map or set with one operand for each dimension and symbol");
    }
    draft.add_operands(number(arguments[1]), dimensions.into_iter().chain(symbols));
    draft.set(arguments[0], attribute);
    Ok(())
}

/// The names of a map's dimensions and of its symbols.
fn input_names(writer: &mut Writer, map: &AffineMap, values: &[ValueId]) -> Option<[Vec<String>; 2]> {
    let (dimensions, symbols) = values.split_at_checked(map.dimensions)?;
    (symbols.len() == map.symbols).then(|| [writer.operands(dimensions), writer.operands(symbols)])
}

fn print_applied(writer: &mut Writer, arguments: Arguments) -> Option<()> {
    let attribute = writer.take(arguments[0])?;
    let [dimensions, symbols] = input_names(writer, map_of(attribute)?, writer.groups[number(arguments[1])])?;
    let symbols = if symbols.is_empty() { String::new() } else { format!("[{}]", Commas(symbols)) };
    writer.put(format_args!("{attribute}({}){symbols}", Commas(&dimensions)));
    Some(())
}

/// The values that expressions have named so far: `%x` is a dimension, and `symbol(%x)` a symbol.
#[derive(Default)]
struct Inputs<'t> {
    dimensions: Vec<ValueUse<'t>>,
    symbols: Vec<ValueUse<'t>>,
}

impl<'t> Inputs<'t> {
    fn expression(&mut self, parser: &mut Parser<'t>) -> Result<AffineExpr> {
        parser.affine_expression(&mut |parser| {
            let is_symbol = parser.eat_word("symbol") && parser.eat("(");
            let (used, known) = (parser.value_use()?, if is_symbol { &mut self.symbols } else { &mut self.dimensions });
            let seen = known.iter().position(|other| (other.name, other.index) == (used.name, used.index));
            let position = seen.unwrap_or_else(|| {
                known.push(used);
                known.len() - 1
            });
            if is_symbol {
                parser.expect(")").map(|()| AffineExpr::Symbol(position))
            } else {
                Ok(AffineExpr::Dimension(position))
            }
        })
    }

    fn store(self, results: Vec<AffineExpr>, draft: &mut Draft<'t>, attribute: &str, group: usize) {
        let map = AffineMap { dimensions: self.dimensions.len(), symbols: self.symbols.len(), results };
        draft.set(attribute, AttributeKind::AffineMap(map));
        draft.add_operands(group, self.dimensions.into_iter().chain(self.symbols));
    }
}

/// The results of `map` with the names of `values` in place of its dimensions and symbols.
fn spell_results(writer: &mut Writer, map: &AffineMap, values: &[ValueId]) -> Option<Vec<String>> {
    let [dimensions, symbols] = input_names(writer, map, values)?;
    let substitute = |piece: &str| {
        let word = piece.trim_end_matches([' ', '(', ')']);
        let name = match word.split_at_checked(1).map(|(kind, position)| (kind, position.parse::<usize>())) {
            Some(("d", Ok(position))) => dimensions.get(position)?.clone(),
            Some(("s", Ok(position))) => format!("symbol({})", symbols.get(position)?),
            _ => word.into(),
        };
        Some(name + &piece[word.len()..])
    };
    map.results
        .iter()
        .map(|result| result.to_string().split_inclusive([' ', '(', ')']).map(substitute).collect())
        .collect()
}

fn read_subscripts<'t>(parser: &mut Parser<'t>, draft: &mut Draft<'t>, arguments: Arguments) -> Result<()> {
    let mut inputs = Inputs::default();
    let results = parser.list("[", "]", |parser| inputs.expression(parser))?;
    inputs.store(results, draft, arguments[0], number(arguments[1]));
    Ok(())
}

fn print_subscripts(writer: &mut Writer, arguments: Arguments) -> Option<()> {
    let map = writer.take(arguments[0])?.as_affine_map()?;
    let results = spell_results(writer, map, writer.groups[number(arguments[1])])?;
    writer.put(format_args!("[{}]", Commas(&results)));
    Some(())
}

/// A bound of `affine.for`: a number, a value, or an applied map. The third argument is `min` or `max`.
fn read_bound<'t>(parser: &mut Parser<'t>, draft: &mut Draft<'t>, arguments: Arguments) -> Result<()> {
    parser.eat_word(arguments[2]);
    let mut inputs = Inputs::default();
    let result = match parser.peek() {
        Some(b'%') => parser.value_use().map(|used| inputs.symbols.push(used)).map(|()| AffineExpr::Symbol(0))?,
        _ if parser.at_integer() => AffineExpr::Constant(parser.integer()?),
        _ => return read_applied(parser, draft, arguments),
    };
    inputs.store(vec![result], draft, arguments[0], number(arguments[1]));
    Ok(())
}

fn print_bound(writer: &mut Writer, arguments: Arguments) -> Option<()> {
    let (map, values) = (writer.op.attribute(arguments[0])?.as_affine_map()?, writer.groups[number(arguments[1])]);
    let short = match (&map.results[..], map.dimensions, values) {
        ([AffineExpr::Constant(value)], 0, []) => value.to_string(),
        ([AffineExpr::Symbol(0)], 0, [_]) => writer.operands(values).concat(),
        (results, ..) => {
            writer.put(if results.len() > 1 { arguments[2] } else { "" });
            return print_applied(writer, arguments);
        }
    };
    writer.take(arguments[0]).map(|_| writer.put(short))
}

/// `(bound, max(bound, bound), ...)`. The arguments are `lower` or `upper`, and `max` or `min`.
fn read_parallel_bounds<'t>(parser: &mut Parser<'t>, draft: &mut Draft<'t>, arguments: Arguments) -> Result<()> {
    let mut inputs = Inputs::default();
    let groups = parser.list("(", ")", |parser| match parser.eat_word(arguments[1]) {
        true => parser.list("(", ")", |parser| inputs.expression(parser)),
        false => Ok(vec![inputs.expression(parser)?]),
    })?;
    let sizes: Vec<_> = groups.iter().map(|group| group.len() as i64).collect();
    let sizes = Elements::from_integers(Type::tensor([Some(sizes.len() as i64)], Type::integer(32)), &sizes);
    sizes.into_iter().for_each(|sizes| draft.set(format!("{}BoundsGroups", arguments[0]), AttributeKind::Dense(sizes)));
    inputs.store(groups.concat(), draft, &format!("{}BoundsMap", arguments[0]), 0);
    Ok(())
}

fn print_parallel_bounds(writer: &mut Writer, arguments: Arguments) -> Option<()> {
    let lower = writer.op.attribute("lowerBoundsMap")?.as_affine_map()?;
    let (lower_values, upper_values) = writer.groups[0].split_at_checked(lower.dimensions + lower.symbols)?;
    let map = writer.take(&format!("{}BoundsMap", arguments[0]))?.as_affine_map()?;
    let results = spell_results(writer, map, if arguments[0] == "lower" { lower_values } else { upper_values })?;
    let mut rest = &results[..];
    let group = |size: i64| match rest.split_off(..usize::try_from(size).ok()?)? {
        [only] => Some(only.clone()),
        several => Some(format!("{}({})", arguments[1], Commas(several))),
    };
    let sizes = writer.take(&format!("{}BoundsGroups", arguments[0]))?.as_integers()?;
    let groups: Vec<_> = sizes.into_iter().map(group).collect::<Option<_>>()?;
    rest.is_empty().then(|| writer.put(format_args!("({})", Commas(&groups))))
}

fn read_parallel_steps(parser: &mut Parser, draft: &mut Draft, _: Arguments) -> Result<()> {
    let steps = match parser.eat_word("step") {
        true => parser.list("(", ")", Parser::integer)?,
        false => vec![1; draft.op.integers("lowerBoundsGroups").map_or(0, |groups| groups.len())],
    };
    draft.set(
        "steps",
        AttributeKind::Array(steps.into_iter().map(|n| Attribute::integer(n, Type::integer(64))).collect()),
    );
    Ok(())
}

fn print_parallel_steps(writer: &mut Writer, _: Arguments) -> Option<()> {
    let steps = writer.take("steps")?.as_integers()?;
    if steps.iter().any(|&step| step != 1) {
        writer.put(format_args!("step ({})", Commas(&steps)));
    }
    Some(())
}

/// The kinds of reduction, as `memref.atomic_rmw` numbers them.
fn reduction_kind() -> Option<&'static Field> {
    crate::syntax::forms("memref.atomic_rmw")?.first()?.pieces.iter().find_map(|piece| match piece {
        crate::syntax::form::Piece::Field(_, kind) => Some(kind),
        _ => None,
    })
}

fn read_reductions(parser: &mut Parser, draft: &mut Draft, _: Arguments) -> Result<()> {
    let kinds = parser.list("(", ")", |parser| reduction_kind().unwrap_or(&Field::Any).read(parser))?;
    draft.set("reductions", AttributeKind::Array(kinds));
    Ok(())
}

fn print_reductions(writer: &mut Writer, _: Arguments) -> Option<()> {
    let kinds = writer.take("reductions")?.as_array().filter(|kinds| !kinds.is_empty())?;
    let words = kinds.iter().map(|kind| Some(format!("\"{}\"", reduction_kind()?.spell(kind)?)));
    writer.put_fact(format_args!("({})", Commas(words.collect::<Option<Vec<_>>>()?)));
    Some(())
}
