//! A miscompile: its witness, where the runs part, the values on each line, and the elements that differ.

use std::collections::BTreeMap;

use maud::{Markup, html};
use referee_diff::{Cell, Finding, FunctionReport, Grid, Runs, TracedStep};
use referee_interp::trace::{ALLOCATION, Moment};
use referee_passes::Source;

use super::sides::code_cell;
use crate::report::text::{parting_lines, witness_lines};
use crate::report::{Context, Snippets};

const MOST_VALUES_PER_LINE: usize = 4;
const MOST_LINES: usize = 400;
const WIDEST_GRID: usize = 32;

fn steps(title: &str, lines: &[String], class: &str) -> Markup {
    html! { div class={ "steps " (class) } { b { (title) } @for line in lines { code { (line) } } } }
}

fn grid(grid: &Grid) -> Markup {
    let row = grid.shape.last().copied().unwrap_or(1);
    let (width, count) = (if row <= WIDEST_GRID { row } else { WIDEST_GRID / 2 }, grid.shape.iter().product::<usize>());
    let index_of = |position: usize| {
        let digits =
            grid.shape.iter().rev().scan(position, |rest, &size| Some(std::mem::replace(rest, *rest / size) % size));
        format!("{:?}", digits.collect::<Vec<_>>().iter().rev().collect::<Vec<_>>())
    };
    let side = |title, text: fn(&Cell) -> &str, class| {
        html! {
            div.scroll tabindex="0" {
                table.grid {
                    caption { (title) }
                    @for (number, cells) in grid.cells.chunks(width).enumerate() {
                        tr {
                            th scope="row" { (index_of(grid.first + number * width)) }
                            @for cell in cells { @if cell.differs { td class=(class) { b { (text(cell)) } } } @else { td { (text(cell)) } } }
                        }
                    }
                }
            }
        }
    };
    html! {
        h3 { "Elements of " (grid.subject) @if grid.cells.len() < count { " (" (grid.cells.len()) " of " (count) ")" } }
        div.pair { (side("before", |cell| &cell.before, "expected")) (side("after", |cell| &cell.after, "wrong")) }
    }
}

/// By line of `source`, what each visit gave or took.
fn values_by_line(steps: &[TracedStep], source: &Source) -> BTreeMap<u32, Vec<String>> {
    let mut lines = BTreeMap::<_, Vec<_>>::new();
    for step in steps.iter().filter(|step| step.site.moment != Moment::Enter) {
        let values = if step.results.is_empty() { &step.operands } else { &step.results };
        let position =
            step.site.position.as_ref().filter(|position| position.file == source.name && !values.is_empty());
        position.into_iter().for_each(|position| lines.entry(position.line).or_default().push(values.join(", ")));
    }
    lines
}

fn listing(finding: &Finding, runs: &Runs, source: &Source) -> Markup {
    let sides = runs.steps.each_ref().map(|steps| values_by_line(steps, source));
    let numbers = || sides.iter().flat_map(BTreeMap::keys).copied();
    let Some((first, last)) = numbers().min().zip(numbers().max()) else { return html! {} };
    let parted = runs.parting.iter().flat_map(|parting| runs.steps.iter().zip(&parting.steps));
    let parted = parted.filter_map(|(steps, shown)| steps[*shown.last()?].site.position.as_ref());
    let parted: Vec<_> = parted.chain(finding.position.as_ref().filter(|_| runs.parting.is_none())).collect();
    // Where both sides visit a line equally often, their numbers can be set against each other.
    let differs = |line, visit: usize| match sides.each_ref().map(|side| side.get(&line)) {
        [Some(before), Some(after)] if before.len() == after.len() => {
            before[visit] != after[visit] && [before, after].iter().all(|side| !side[visit].contains(ALLOCATION))
        }
        _ => false,
    };
    let text = String::from_utf8_lossy(&source.bytes);
    let lines = (1..).zip(text.lines()).filter(|(number, _)| (first..=last).contains(number));
    let shown: Vec<_> = [("before", "expected"), ("after", "wrong")]
        .into_iter()
        .zip(&sides)
        .filter(|(_, side)| !side.is_empty())
        .collect();
    html! {
        div.scroll tabindex="0" {
            table.code.listing {
                thead { tr { th {} th { (source.name) } @for ((title, _), _) in &shown { th { (title) } } } }
                @for (number, line) in lines.take(MOST_LINES) {
                    tr.parted[parted.iter().any(|it| it.line == number && it.file == source.name)] {
                        th scope="row" { (number) }
                        (code_cell(line, None, html! { (line.trim_start()) }))
                        @for ((_, class), side) in &shown {
                            @let values = side.get(&number).map_or(&[][..], Vec::as_slice);
                            td.values {
                                @for (visit, value) in values.iter().enumerate().take(MOST_VALUES_PER_LINE) {
                                    span class=(if differs(number, visit) { class } else { "same" }) { (value) } " "
                                }
                                @if values.len() > MOST_VALUES_PER_LINE { "+" (values.len() - MOST_VALUES_PER_LINE) " more" }
                            }
                        }
                    }
                }
            }
        }
    }
}

pub fn finding(function: &FunctionReport, finding: &Finding, context: &Context) -> Markup {
    let witness = witness_lines(finding, &Snippets::new(context.sources.iter().copied()));
    html! {
        @if !witness.is_empty() { h3 { "Witness" } pre { (witness.join("\n")) } }
        @if let Some(runs) = &finding.runs {
            @if let Some(it) = &runs.grid { (grid(it)) }
            @if let Some([before, after]) = parting_lines(runs) {
                h3 { "Where the runs part" }
                div.pair { (steps("before", &before, "expected")) (steps("after", &after, "wrong")) }
            }
            @if runs.steps.iter().any(|steps| !steps.is_empty()) { h3 { "Values on each line" } }
            @for source in &context.sources { (listing(finding, runs, source)) }
        }
        h3 { "Replay" }
        pre.replay tabindex="0" { (context.replay(function, finding)) }
    }
}
