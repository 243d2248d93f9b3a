//! What the fuzz targets share. `docs/architecture.md` says how to run them.

mod structure;
mod words;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{LazyLock, Mutex};

use fastrand::Rng;
use referee_ir::{Module, PrintOptions, ReadOptions};

/// Separates the two programs of an input that is a pair.
pub const SEPARATOR: &str = "// -----\n";

/// A folder. If it is set, a panic does not end the run, and the shortest input for each place is kept there.
static PANICS: LazyLock<Option<PathBuf>> = LazyLock::new(|| std::env::var_os("PANICS").map(Into::into));
/// The place and the message of the last panic.
static LAST_PANIC: Mutex<Option<(String, String)>> = Mutex::new(None);

pub fn start() {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().expect("no pool yet");
    if let Some(folder) = &*PANICS {
        std::fs::create_dir_all(folder).expect("a folder for panics");
        std::panic::set_hook(Box::new(|panic| {
            let place = panic.location().map(|it| format!("{}-{}", it.file().replace('/', "-"), it.line()));
            *LAST_PANIC.lock().unwrap() = Some((place.unwrap_or_default(), panic.to_string().replace('\n', " ")));
        }));
    }
}

/// Runs `test` on the text in `data`.
pub fn attempt(data: &[u8], test: impl FnOnce(&str)) {
    let text = String::from_utf8_lossy(data);
    let Some(folder) = &*PANICS else { return test(&text) };
    // The hook also sees the panics that the interpreter turns into faults.
    drop(catch_unwind(AssertUnwindSafe(|| test(&text))));
    if let Some((place, message)) = LAST_PANIC.lock().unwrap().take() {
        let (path, record) = (folder.join(format!("{place}.mlir")), format!("{text}\n// {message}\n"));
        if path.metadata().map_or(true, |known| known.len() > record.len() as u64) {
            std::fs::write(path, record).expect("a writable folder");
        }
    }
}

/// libFuzzer's thread has a small stack, so the nesting is held lower than the command holds it.
pub fn read(text: &str) -> Result<Module, referee_ir::ReadError> {
    referee_ir::read_with(text, "fuzz.mlir", &ReadOptions { max_nesting: 100, ..ReadOptions::default() })
}

pub fn verified(text: &str) -> Option<Module> {
    read(text).ok().filter(|module| referee_ir::verify(module).is_ok())
}

/// Mostly one that verifies.
fn mutant(text: &str, random: &mut Rng) -> Option<String> {
    (0..3)
        .find_map(|_| any_mutant(text, random).filter(|it| verified(it).is_some()))
        .or_else(|| any_mutant(text, random))
}

fn any_mutant(text: &str, random: &mut Rng) -> Option<String> {
    if random.u8(..3) == 0 {
        return words::mutate(text, random);
    }
    let mut module = read(text).ok()?;
    if random.bool() {
        (0..random.usize(1..=2)).for_each(|_| structure::mutate(&mut module, random));
        return Some(referee_ir::print(&module, &PrintOptions { generic: true, locations: false }));
    }
    words::mutate(&referee_ir::print(&module, &PrintOptions { generic: random.bool(), locations: false }), random)
}

/// A mutator for libFuzzer. It changes bytes `byte_share` times in a hundred, and else words or structure.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32, byte_share: u8) -> usize {
    let mut random = Rng::with_seed(seed.into());
    let text = String::from_utf8_lossy(&data[..size]).into_owned();
    let mut change = || match text.split_once(SEPARATOR) {
        _ if random.u8(..100) < byte_share => None,
        Some((before, after)) => Some([before, &mutant(after, &mut random)?].join(SEPARATOR)),
        None if random.u8(..8) == 0 => Some([&*text, &mutant(&text, &mut random)?].join(SEPARATOR)),
        None => mutant(&text, &mut random),
    };
    match catch_unwind(AssertUnwindSafe(&mut change)).ok().flatten().filter(|it| it.len() <= max_size) {
        Some(mutant) => {
            data[..mutant.len()].copy_from_slice(mutant.as_bytes());
            mutant.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
}
