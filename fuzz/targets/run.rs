//! The decoders, the interpreter and the checker never panic, and no program is a miscompile of itself.
//!
//! An input is one program or a pair. It need not verify: with `--opt`, our verifier never sees it.

#![no_main]

use std::sync::Arc;

use referee_diff::{Settings, Verdict};
use referee_interp::Limits;
use referee_ir::{Attribute, Module};

/// The same program, but not `unchanged`.
fn marked(module: &Module) -> Module {
    let mut copy = module.clone();
    copy.root.walk_mut(&mut |op| op.signature().into_iter().for_each(|_| op.set_attribute("mark", Attribute::string(""))));
    copy
}

fn test(text: &str) {
    let (first, second) = text.split_once(referee_fuzz::SEPARATOR).map_or((text, None), |(a, b)| (a, Some(b)));
    let Ok(before) = referee_fuzz::read(first) else { return };
    let Ok(after) = second.map_or_else(|| Ok(marked(&before)), referee_fuzz::read) else { return };
    let limits = Limits { steps: 10_000, memory: 1 << 20, call_depth: 50, ..Limits::default() };
    let settings = Settings { inputs: 4, limits, vscale: Some(2), traces_findings: true, ..Settings::default() };
    let report = referee_diff::compare(&Arc::new(before), &Arc::new(after), &settings).expect("no argument is given");
    let alarm = report.functions.iter().find(|it| second.is_none() && it.verdict == Verdict::Miscompile);
    assert!(alarm.is_none(), "a program differs from itself: {:?}", alarm.map(|it| &it.reason));
}

libfuzzer_sys::fuzz_target!(init: referee_fuzz::start(), |data: &[u8]| referee_fuzz::attempt(data, test));
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    referee_fuzz::mutate(data, size, most, seed, 3)
});
