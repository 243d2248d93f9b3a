//! Dialect types compare as text, so those that people write by hand are respelled as MLIR prints them.

use crate::DialectText;

pub(super) fn regular(text: DialectText) -> DialectText {
    let is_known = ["llvm.", "spirv.", "gpu."].iter().any(|dialect| text.name.starts_with(dialect));
    let body = match text.body {
        Some(body) if is_known => {
            Some(respelled(&text.name, &body)).filter(|body| !(&*text.name == "llvm.ptr" && body == "0"))
        }
        other => other.map(String::from),
    };
    DialectText { name: text.name, body: body.map(Into::into) }
}

/// Words, strings and single marks.
fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = text.trim_start();
        let is_word = |c: char| c.is_ascii_alphanumeric() || "_.!#$".contains(c);
        let length = match text.chars().next()? {
            '"' => text[1..].find('"').map_or(text.len(), |end| end + 2),
            '-' if text.starts_with("->") => 2,
            first if is_word(first) => text.find(|c| !is_word(c)).unwrap_or(text.len()),
            mark => mark.len_utf8(),
        };
        let token;
        (token, text) = text.split_at(length);
        Some(token)
    })
}

fn respelled(name: &str, body: &str) -> String {
    if body.contains("//") || body.contains('\\') {
        return body.into();
    }
    let (mut text, mut container, mut previous) = (String::new(), name, "<");
    for token in tokens(body) {
        let token = if name.starts_with("llvm.") { token.strip_prefix("!llvm.").unwrap_or(token) } else { token };
        let is_count = previous == "<" && token.starts_with(|first: char| first.is_ascii_digit());
        let is_array = matches!(container.rsplit('.').next(), Some("array" | "matrix" | "vec"));
        let touches = matches!(previous, "" | "<" | "(" | "[" | "?" | "-" | "=")
            || matches!(token, "," | ">" | ")" | "]" | "<" | "=" | ":")
            || (!is_array && (token.starts_with('x') || previous.ends_with('x') && previous != "index"));
        text.push_str(if touches { "" } else { " " });
        match token.split_once('x') {
            Some((count, element)) if is_count && is_array => text += format!("{count} x {element}").trim_end(),
            _ => text += token,
        }
        if token == "<" {
            container = previous;
        }
        previous = token;
    }
    text
}
