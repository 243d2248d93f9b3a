//! The decoders, the interpreter and the checker never panic, and no program is a miscompile of itself.
//!
//! An input is one program or a pair. Each passes our verifier, which lets through much that MLIR's would not.

#![no_main]

use std::sync::Arc;

use referee_diff::{Settings, Verdict};
use referee_interp::Limits;
use referee_ir::{Attribute, Module, ValueId};

/// The same program, but not `unchanged`.
fn marked(module: &Module) -> Module {
    let mut copy = module.clone();
    copy.root
        .walk_mut(&mut |op| op.signature().into_iter().for_each(|_| op.set_attribute("mark", Attribute::string(""))));
    copy
}

/// Whether it has a value that is large, yet not so large as to be refused at once.
fn is_slow(module: &Module) -> bool {
    let mut counts =
        (0..module.value_count()).filter_map(|value| module.type_of(ValueId(value as u32)).element_count());
    counts.any(|count| (20_000..=1 << 26).contains(&count))
}

fn test(text: &str) {
    let (first, second) = text.split_once(referee_fuzz::SEPARATOR).map_or((text, None), |(a, b)| (a, Some(b)));
    let Some(before) = referee_fuzz::verified(first) else { return };
    let Some(after) = second.map_or_else(|| Some(marked(&before)), referee_fuzz::verified) else { return };
    if is_slow(&before) || is_slow(&after) {
        return;
    }
    let limits = Limits { steps: 10_000, memory: 1 << 20, call_depth: 50, ..Limits::default() };
    let settings = Settings { inputs: 4, limits, vscale: Some(2), traces_findings: true, ..Settings::default() };
    let report = referee_diff::compare(&Arc::new(before), &Arc::new(after), &settings).expect("no argument is given");
    let is_unique = |name: &str| report.functions.iter().filter(|it| it.name == name).count() == 1;
    let alarm =
        report.functions.iter().find(|it| second.is_none() && is_unique(&it.name) && it.verdict == Verdict::Miscompile);
    assert!(alarm.is_none(), "a program differs from itself: {:?}", alarm.map(|it| &it.reason));
}

libfuzzer_sys::fuzz_target!(init: referee_fuzz::start(), |data: &[u8]| referee_fuzz::attempt(data, test));
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    referee_fuzz::mutate(data, size, most, seed, 3)
});
