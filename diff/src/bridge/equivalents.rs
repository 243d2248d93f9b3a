//! Results that are just one of the function's buffer arguments. A pass may drop those from the signature.

use referee_ir::{Module, Operation, ValueId};

/// For each result of `function`, the argument that every return gives there, if there is one.
pub(crate) fn returned_arguments(module: &Module, function: &Operation) -> Vec<Option<usize>> {
    let arguments = function.body().map_or(&[][..], |entry| &entry.arguments);
    let casts: Vec<_> = function.children().filter(|op| op.is("memref.cast")).collect();
    let source = |value: &ValueId| casts.iter().find(|cast| cast.results.contains(value))?.operands.first().copied();
    let argument = |&value: &ValueId| {
        let origin = std::iter::successors(Some(value), source).take(casts.len() + 1).last()?;
        arguments.iter().position(|&it| it == origin).filter(|_| module.type_of(origin).as_memref().is_some())
    };
    let returns = function.children().filter(|op| op.is("func.return"));
    let common =
        |all: Vec<_>, one: Vec<_>| all.into_iter().zip(one).map(|(a, b)| if a == b { a } else { None }).collect();
    returns.map(|op| op.operands.iter().map(argument).collect()).reduce(common).unwrap_or_default()
}
