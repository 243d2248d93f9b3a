//! The reader, the verifier, the printer and the built-in lowerings never panic, and what is printed reads back.

#![no_main]

use referee_ir::PrintOptions;
use referee_passes::builtin::Pipeline;

const PASSES: [&str; 5] =
    ["lower-affine", "convert-vector-to-scf", "convert-vector-to-gpu", "convert-scf-to-spirv", "convert-spirv-to-llvm"];

fn test(text: &str) {
    let Ok(module) = referee_fuzz::read(text) else { return };
    let is_valid = referee_ir::verify(&module).is_ok();
    let [generic, custom] =
        [true, false].map(|generic| referee_ir::print(&module, &PrintOptions { generic, locations: true }));
    if !is_valid {
        return;
    }
    referee_ir::read(&generic, "generic").expect("generic form reads back");
    referee_ir::read(&custom, "custom").expect("custom syntax reads back");
    for pass in PASSES {
        drop(Pipeline::new(&[pass.into()]).expect("a built-in pass").run(module.clone(), |_, _| {}));
    }
}

libfuzzer_sys::fuzz_target!(init: referee_fuzz::start(), |data: &[u8]| referee_fuzz::attempt(data, test));
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    referee_fuzz::mutate(data, size, most, seed, 40)
});
