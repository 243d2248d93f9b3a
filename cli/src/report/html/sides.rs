//! Two versions of a function side by side.

use std::time::{Duration, Instant};

use maud::{Markup, html};
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

const MOST_ROWS: usize = 2000;

/// A line of code, which goes on under its own start if it is too long.
pub fn code_cell(line: &str, class: Option<&str>, contents: Markup) -> Markup {
    let indent = line.len() - line.trim_start_matches(' ').len();
    html! { td class={ "line " (class.unwrap_or_default()) } style={ "--indent:" (indent) } { (contents) } }
}

/// The lines of `text`, without a bare `module` around them.
fn lines(text: &str) -> Vec<&str> {
    let lines: Vec<_> = text.trim_end().lines().collect();
    let Some(start) = lines
        .iter()
        .position(|&line| matches!(line, "module {" | "builtin.module {"))
        .filter(|_| lines.last() == Some(&"}"))
    else {
        return lines;
    };
    let inside = lines[start + 1..lines.len() - 1].iter().map(|line| line.strip_prefix("  ").unwrap_or(line));
    lines[..start].iter().copied().chain(inside).collect()
}

/// `line` in pieces, of which each second one is the name of a value.
fn pieces(mut line: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    while let Some(start) = line.find('%') {
        let length = line[start + 1..].find(|c: char| !c.is_alphanumeric() && c != '_');
        let end = length.map_or(line.len(), |length| start + 1 + length);
        pieces.extend([&line[..start], &line[start..end]]);
        line = &line[end..];
    }
    pieces.push(line);
    pieces
}

/// `line` with the names marked that `other`, which is otherwise the same, has differently.
fn renamed(line: &str, other: &str) -> Markup {
    let pairs = pieces(line.trim_start()).into_iter().zip(pieces(other.trim_start()));
    code_cell(
        line,
        None,
        html! { @for (own, others) in pairs { @if own == others { (own) } @else { mark { (own) } } } },
    )
}

/// Lines are matched whatever their values are called, since one new line renumbers all that follow.
pub fn side_by_side(before: &str, after: &str) -> Markup {
    let (before, after) = (lines(before), lines(after));
    let [old, new] = [&before, &after].map(|lines| {
        lines.iter().map(|line| pieces(line.trim_start()).into_iter().step_by(2).collect()).collect::<Vec<Vec<_>>>()
    });
    let deadline = Instant::now() + Duration::from_secs(1);
    let changes = capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(deadline));
    let rows = changes.iter().flat_map(|change| {
        let (tag, old, new) = change.as_tag_tuple();
        let (old, new) = (&before[old], &after[new]);
        (0..old.len().max(new.len())).map(move |row| (tag, old.get(row), new.get(row)))
    });
    let rows: Vec<_> = rows.collect();
    html! {
        div.scroll tabindex="0" {
            table.code.sides {
                thead { tr { th { "before" } th { "after" } } }
                @for row in rows.iter().take(MOST_ROWS) {
                    tr {
                        @if let (DiffTag::Equal, Some(old), Some(new)) = row {
                            (renamed(old, new)) (renamed(new, old))
                        } @else {
                            @if let Some(old) = row.1 { (code_cell(old, Some("removed"), html! { del { (old.trim_start()) } })) } @else { td.gap {} }
                            @if let Some(new) = row.2 { (code_cell(new, Some("added"), html! { ins { (new.trim_start()) } })) } @else { td.gap {} }
                        }
                    }
                }
            }
            @if rows.len() > MOST_ROWS { p.note { "and " (rows.len() - MOST_ROWS) " more lines" } }
        }
    }
}
