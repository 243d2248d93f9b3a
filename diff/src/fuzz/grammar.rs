//! The language in which families of programs are described. `docs/fuzzing.md` is its manual.

use rustc_hash::FxHashMap;

const MOST_NESTING: usize = 64;
const COMMON: &str = include_str!("grammars/common.txt");

/// The built-in families, each with its grammar.
pub const FAMILIES: [(&str, &str); 13] = [
    ("integer", include_str!("grammars/integer.txt")),
    ("float", include_str!("grammars/float.txt")),
    ("complex", include_str!("grammars/complex.txt")),
    ("scf", include_str!("grammars/scf.txt")),
    ("affine", include_str!("grammars/affine.txt")),
    ("memref", include_str!("grammars/memref.txt")),
    ("vector", include_str!("grammars/vector.txt")),
    ("tensor", include_str!("grammars/tensor.txt")),
    ("linalg", include_str!("grammars/linalg.txt")),
    ("tosa", include_str!("grammars/tosa.txt")),
    ("spirv", include_str!("grammars/spirv.txt")),
    ("llvm", include_str!("grammars/llvm.txt")),
    ("gpu", include_str!("grammars/gpu.txt")),
];

#[derive(Debug, thiserror::Error)]
#[error("{family}:{line}: {message}")]
pub struct BadGrammar {
    family: String,
    line: usize,
    message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Directive {
    Choice,
    Use,
    Def,
    Arg,
    Param,
    Scope,
    Body,
    Local,
    Top,
    Literal,
    Range,
    Calc,
    Set,
    If,
    Bits,
    Shaped,
}

/// Each directive's name, and how many arguments it takes.
const DIRECTIVES: [(&str, Directive, usize); 15] = [
    ("use", Directive::Use, 1),
    ("def", Directive::Def, 1),
    ("arg", Directive::Arg, 1),
    ("param", Directive::Param, 1),
    ("scope", Directive::Scope, 1),
    ("body", Directive::Body, 1),
    ("local", Directive::Local, 1),
    ("top", Directive::Top, 1),
    ("literal", Directive::Literal, 1),
    ("range", Directive::Range, 2),
    ("calc", Directive::Calc, 1),
    ("set", Directive::Set, 2),
    ("if", Directive::If, 1),
    ("bits", Directive::Bits, 1),
    ("shaped", Directive::Shaped, 2),
];

#[derive(Debug)]
pub(super) enum Piece {
    Text(String),
    Rule(String),
    Call(Directive, Vec<Template>),
}

pub(super) type Template = Vec<Piece>;

#[derive(Debug, Default)]
pub(super) struct Rule {
    pub alternatives: Vec<Template>,
    /// Whether it is expanded once for a whole program.
    pub is_fixed: bool,
}

/// A family of programs, with the pipelines that apply to them.
#[derive(Debug)]
pub struct Grammar {
    pub name: String,
    pub(super) rules: FxHashMap<String, Rule>,
}

/// Reads up to the end of `rest` or, if `depth` is above zero, the `|` or `)` that ends an argument.
fn template(rest: &mut &str, depth: usize) -> Result<Template, String> {
    let (mut pieces, mut text, mut parentheses) = (Vec::new(), String::new(), 0usize);
    while let Some(c) = rest.chars().next().filter(|c| depth == 0 || parentheses > 0 || !"|)".contains(*c)) {
        *rest = &rest[c.len_utf8()..];
        parentheses = if c == ')' { parentheses.saturating_sub(1) } else { parentheses + usize::from(c == '(') };
        match c {
            '$' => pieces.extend([Piece::Text(std::mem::take(&mut text)), reference(rest, depth)?]),
            _ => text.push(c),
        }
    }
    pieces.push(Piece::Text(text));
    Ok(pieces)
}

/// What follows a `$`.
fn reference(rest: &mut &str, depth: usize) -> Result<Piece, String> {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_';
    let is_capital = rest.starts_with(|c: char| c.is_ascii_uppercase());
    let name;
    (name, *rest) = rest.split_at(if is_capital { 1 } else { rest.find(|c| !is_plain(c)).unwrap_or(rest.len()) });
    let (directive, count) = match DIRECTIVES.iter().find(|(known, ..)| *known == name) {
        Some(&(_, directive, count)) => (directive, Some(count)),
        None if name.is_empty() => (Directive::Choice, None),
        None => return Ok(Piece::Rule(name.into())),
    };
    let mut arguments = Vec::new();
    while let Some(after) =
        rest.strip_prefix(if arguments.is_empty() { '(' } else { '|' }).filter(|_| depth < MOST_NESTING)
    {
        *rest = after;
        arguments.push(template(rest, depth + 1)?);
    }
    let after = rest.strip_prefix(')').filter(|_| !arguments.is_empty());
    *rest = after.ok_or_else(|| format!("`${name}` needs arguments in parentheses that match"))?;
    match count {
        Some(count) if count != arguments.len() => Err(format!("`${name}` takes {count} arguments")),
        _ => Ok(Piece::Call(directive, arguments)),
    }
}

/// Each definition with the lines that continue it, and the number of its first.
fn definitions(text: &str) -> Vec<(usize, String)> {
    let mut found: Vec<(usize, String)> = Vec::new();
    for (index, line) in text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty() && !line.starts_with('#'))
    {
        match found.last_mut().filter(|_| line.starts_with(' ')) {
            Some((_, definition)) => definition.extend(["\n", line]),
            None => found.push((index + 1, line.into())),
        }
    }
    found
}

/// The first rule that `template` names and `rules` lacks. A capital letter may be given by `$set`.
fn unknown_rule<'t>(template: &'t Template, rules: &FxHashMap<String, Rule>) -> Option<&'t str> {
    template.iter().find_map(|piece| match piece {
        Piece::Text(_) => None,
        Piece::Rule(name) => (name.len() > 1 && !rules.contains_key(name)).then_some(&**name),
        Piece::Call(_, arguments) => arguments.iter().find_map(|argument| unknown_rule(argument, rules)),
    })
}

impl Grammar {
    /// The rules of `text`, which replace the common ones of the same name.
    pub fn parse(name: &str, text: &str) -> Result<Grammar, BadGrammar> {
        let bad = |line, message: String| BadGrammar { family: name.into(), line, message };
        let (mut rules, mut places) = (FxHashMap::default(), Vec::new());
        for text in [COMMON, text] {
            let mut own = FxHashMap::<String, Rule>::default();
            places.clear();
            for (line, definition) in definitions(text) {
                let (head, body) =
                    definition.split_once('=').ok_or_else(|| bad(line, "expected `name = text`".into()))?;
                let key = head.trim_end_matches(':').trim().to_owned();
                let rule = own.entry(key.clone()).or_default();
                places.push((line, key, rule.alternatives.len()));
                rule.is_fixed |= head.ends_with(':');
                rule.alternatives.push(template(&mut body.trim(), 0).map_err(|message| bad(line, message))?);
            }
            rules.extend(own);
        }
        for (line, key, alternative) in places {
            if let Some(unknown) = unknown_rule(&rules[&key].alternatives[alternative], &rules) {
                return Err(bad(line, format!("there is no rule `{unknown}`")));
            }
        }
        if !rules.contains_key("op") {
            return Err(bad(1, "there is no rule `op`".into()));
        }
        Ok(Grammar { name: name.into(), rules })
    }
}
