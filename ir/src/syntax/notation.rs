//! Compiles the entries of `forms/*.txt`. The tables are part of the program, so a mistake in one is a panic, which a
//! test would meet first.

use super::derive::derivation;
use super::field::Field;
use super::form::{Count, Ending, Form, Group, Piece, TypeRule, Variable};
use super::hooks::hook;
use crate::{read_attribute, read_type};

type Token = &'static str;

const COMMON_PHRASES: &str = include_str!("forms/common.txt");

/// The paragraphs of a table: each starts at the margin and goes on over indented lines.
fn paragraphs(mut text: &'static str) -> impl Iterator<Item = &'static str> {
    std::iter::from_fn(move || {
        let next_start = text.match_indices('\n').map(|(at, _)| at + 1).find(|&at| !text[at..].starts_with(' '));
        let paragraph;
        (paragraph, text) = text.split_at(next_start.unwrap_or(text.len()));
        (!paragraph.is_empty()).then_some(paragraph)
    })
}

/// The op names of each entry, and the rest of it.
pub(super) fn entries(text: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    paragraphs(text)
        .filter(|paragraph| !paragraph.starts_with(['#', '&', '\n']))
        .map(|paragraph| paragraph.split_once(" : ").unwrap_or((paragraph, "")))
}

/// The tokens of `text`, with each `&phrase` written out.
fn tokens(text: &'static str, table: &'static str) -> Vec<Token> {
    let definition = |name: &str| {
        let mut all = paragraphs(table).chain(paragraphs(COMMON_PHRASES));
        all.find_map(|paragraph| paragraph.strip_prefix(name)?.strip_prefix(" = "))
            .unwrap_or_else(|| panic!("`{name}` is not defined"))
    };
    text.split_whitespace()
        .flat_map(|token| if token.starts_with('&') { tokens(definition(token), table) } else { vec![token] })
        .collect()
}

/// `name(first,second)` as its name and arguments.
pub(super) fn call(token: Token) -> (Token, Vec<Token>) {
    match token.strip_suffix(')').and_then(|open| open.split_once('(')) {
        Some((name, arguments)) => (name, arguments.split(',').filter(|argument| !argument.is_empty()).collect()),
        None => (token, Vec::new()),
    }
}

pub(super) fn variable(token: &str) -> Option<Variable> {
    token.parse().ok().filter(char::is_ascii_uppercase)
}

pub(super) fn number(token: &str) -> usize {
    token.parse().unwrap_or_else(|_| panic!("`{token}` is not a number"))
}

pub(super) fn compile(name: &str, entry: &'static str, table: &'static str) -> Form {
    let (header, pattern) = entry.split_once('\n').unwrap_or((entry, ""));
    let mut form = Form { name: name.into(), ..Form::default() };
    let mut header = tokens(header, table).into_iter();
    form.operands = header.by_ref().take_while(|&token| token != "->").map(group).collect();
    form.results = header.by_ref().take_while(|&token| token != "|").map(group).collect();
    header.for_each(|token| declare(&mut form, token));
    form.pieces = pieces(&mut form, &mut tokens(pattern, table).into_iter());
    form
}

fn group(token: Token) -> Group {
    let count = match token.chars().last() {
        Some('*') => Count::Many,
        Some('?') => Count::Optional,
        _ => Count::One,
    };
    Group { ty: type_rule(token.trim_end_matches(['*', '?'])), count }
}

fn type_rule(token: Token) -> TypeRule {
    match (variable(token), call(token)) {
        (Some(variable), _) => TypeRule::Variable(variable),
        _ if token == "_" => TypeRule::Signature,
        (_, (name, arguments)) if token.ends_with(')') => {
            TypeRule::Derived(derivation(name), arguments.into_iter().filter_map(variable).collect())
        }
        _ => TypeRule::Fixed(read_type(token).expect("a table's type is valid")),
    }
}

/// One of the facts after the `|` of a header.
fn declare(form: &mut Form, token: Token) {
    let (name, default) = token.split_once('=').map_or((token, None), |(name, default)| (name, Some(default)));
    match (name, variable(name)) {
        ("segments", _) => form.has_segments = true,
        ("unprinted", _) => form.unprinted = true,
        (_, Some(variable)) => {
            form.default_types.bind(variable, default.map(|ty| read_type(ty).expect("a table's type is valid")))
        }
        _ => {
            let bare = name.trim_start_matches('-');
            if bare == name { &mut form.properties } else { &mut form.plain }.push(bare.into());
            if let Some(default) = default {
                form.defaults.insert(bare, read_attribute(default, None).expect("a table's default is valid"));
            }
        }
    }
}

fn pieces(form: &mut Form, tokens: &mut impl Iterator<Item = Token>) -> Vec<Piece> {
    let mut sequence = Vec::new();
    while let Some(token) = tokens.next().filter(|&token| token != "?)") {
        sequence.push(if token == "(?" { Piece::Optional(pieces(form, tokens)) } else { piece(form, token) });
    }
    sequence
}

fn piece(form: &mut Form, token: Token) -> Piece {
    match token.split_at(1) {
        ("{", "}") => Piece::Attributes,
        ("^", "") => Piece::Successor,
        ("'", literal) => Piece::Literal(literal),
        ("~", literal) => Piece::Lenient(literal),
        ("%", rest) => operands(form, rest),
        ("$", rest) => structure(form, rest),
        ("!", rest) => {
            let (name, arguments) = call(rest);
            Piece::Hook(hook(name), arguments)
        }
        (first, "") if variable(first).is_some() => Piece::Type(first.as_bytes()[0].into()),
        (first, "*") if variable(first).is_some() => Piece::Types(first.as_bytes()[0].into()),
        _ => match token.split_once('=') {
            Some((name, kind)) if !name.is_empty() => {
                form.properties.push(name.into());
                Piece::Field(name.into(), Field::described(kind))
            }
            _ => Piece::Literal(token),
        },
    }
}

fn operands(form: &Form, token: Token) -> Piece {
    let (group, suffix) = token.split_at(token.find(|c: char| !c.is_ascii_digit()).unwrap_or(token.len()));
    let group = number(group);
    assert!(group < form.operands.len(), "{} has no operand group {group}", form.name);
    match (suffix.strip_prefix('~'), suffix.strip_prefix(':').and_then(variable)) {
        (Some(attribute), _) => {
            let (attribute, width) = attribute.split_once(":i").unwrap_or((attribute, "64"));
            Piece::Mixed { group, attribute: attribute.into(), width: number(width) as u32 }
        }
        (_, Some(variable)) => Piece::Typed(group, variable),
        _ if suffix == "=" => Piece::Bound(group),
        _ => Piece::Operands(group),
    }
}

fn structure(form: &mut Form, token: Token) -> Piece {
    let (name, arguments) = call(token);
    match (name, &arguments[..]) {
        ("signature", []) => Piece::Signature,
        ("indices", []) => Piece::Indices,
        ("results", [types]) => Piece::Results(variable(types).expect("results are a variable")),
        ("argument", [ty, place @ ..]) => {
            Piece::Argument { ty: type_rule(ty), place: place.first().map(|n| number(n)) }
        }
        ("region", ending) => {
            let ending = match *ending {
                [] => Ending::AsWritten,
                ["block"] => Ending::Block,
                [terminator, ..] => Ending::Terminator(terminator),
            };
            form.region_count += 1;
            Piece::Region(form.region_count - 1, ending)
        }
        _ => panic!("`${token}` is not part of the notation"),
    }
}
