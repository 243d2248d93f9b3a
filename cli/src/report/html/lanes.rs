//! Pictures of which lane holds which element of a tensor-core operation.

use std::collections::HashSet;

use maud::{Markup, html};
use referee_interp::WARP_SIZE;
use referee_interp::trace::{LaneMap, lane_maps};
use referee_passes::Trace;

/// Operations whose arrangement no program may rely on.
const UNSPECIFIED: [&str; 3] = ["gpu.subgroup_mma_compute", "nvvm.wmma.mma", "spirv.KHR.CooperativeMatrixMulAdd"];

fn picture(map: &LaneMap) -> Markup {
    html! {
        div.scroll tabindex="0" {
            table.lanes {
                caption { (map.name) ": " (map.holders.len() / map.columns) " × " (map.columns) }
                @for row in map.holders.chunks(map.columns) {
                    tr {
                        @for (lane, index) in row {
                            td class={ "lane" (lane) } style={ "--hue:" (lane % 4 * 90 + lane / 4 % 2 * 35) } title={ "lane " (lane) ", element " (index) } { (lane) }
                        }
                    }
                }
            }
        }
    }
}

/// Pointing at an element lights up all that its lane holds.
fn highlights() -> String {
    let lanes: Vec<_> = (0..WARP_SIZE).map(|lane| format!(".matrices:has(.lane{lane}:hover) .lane{lane}")).collect();
    format!("{} {{ background: var(--ink); color: var(--card); }}", lanes.join(", "))
}

/// One set of pictures for each kind of operation in any stage.
pub fn lanes(traces: &[Trace]) -> Markup {
    let modules = traces.iter().flat_map(|trace| trace.original.iter().chain(trace.stages.iter().map(|it| &it.module)));
    let kinds = modules.flat_map(|module| {
        module.root.descendants().filter_map(move |op| match lane_maps(module, op) {
            Some((kind, maps)) => Some((format!("{} {kind}", op.name), Some(maps))),
            None => UNSPECIFIED.contains(&&*op.name).then(|| (op.name.to_string(), None)),
        })
    });
    let mut seen = HashSet::new();
    let kinds: Vec<_> = kinds.filter(|(title, _)| seen.insert(title.clone())).collect();
    html! {
        @if !kinds.is_empty() { style { (highlights()) } }
        @for (title, maps) in &kinds {
            article {
                @if let Some([a, b, c]) = maps {
                    h2 { code { (title) } " " span.detail { "the lane that holds each element" } }
                    div.matrices { (picture(a)) b { "×" } (picture(b)) b { "+" } (picture(c)) }
                } @else {
                    h2 { code { (title) } }
                    p.note { "Which lane holds which element is not specified." }
                }
            }
        }
    }
}
