//! Pictures of which lane holds which element of a tensor-core operation.

use std::collections::HashSet;

use maud::{Markup, html};
use referee_interp::trace::{LaneMap, lane_maps};
use referee_passes::Trace;

fn picture(map: &LaneMap) -> Markup {
    html! {
        div.scroll tabindex="0" {
            table.lanes {
                caption { (map.name) ": " (map.holders.len() / map.columns) " x " (map.columns) }
                @for row in map.holders.chunks(map.columns) {
                    tr {
                        @for (lane, index) in row {
                            td style={ "--hue:" (lane % 4 * 90 + lane / 4 % 2 * 35) } title={ "lane " (lane) ", element " (index) } { (lane) }
                        }
                    }
                }
            }
        }
    }
}

/// One set of pictures for each kind of operation in any stage.
pub fn lanes(traces: &[Trace]) -> Markup {
    let modules = traces.iter().flat_map(|trace| trace.original.iter().chain(trace.stages.iter().map(|it| &it.module)));
    let kinds = modules.flat_map(|module| {
        module.root.descendants().filter_map(move |op| {
            let maps = lane_maps(module, op)?;
            Some((
                format!("{} {:?} on {}", op.name, op.integers("mmaShape")?, module.type_of(op.operands[0]).element()),
                maps,
            ))
        })
    });
    let mut seen = HashSet::new();
    html! {
        @for (title, maps) in kinds.filter(|(title, _)| seen.insert(title.clone())) {
            article {
                h2 { code { (title) } " " span.detail { "the lane that holds each element" } }
                div.matrices { @for map in &maps { (picture(map)) } }
            }
        }
    }
}
