//! Custom syntax. Each op's spelling is described once, in `forms/DIALECT.txt`, and that drives both reader and printer.
//!
//! `docs/syntax.md` gives the notation. A dialect's file is indexed when one of its ops first appears, and an entry is
//! compiled when it is first used, so a small program pays for little.

mod derive;
mod draft;
mod field;
mod form;
mod hooks;
mod notation;
mod print;
mod read;

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use form::Form;
pub(crate) use form::Types;
pub(crate) use print::print_custom;

struct Dialect {
    name: &'static str,
    text: &'static str,
    index: OnceLock<FxHashMap<&'static str, Spellings>>,
}

/// The entries that name one op, in the order of the file.
#[derive(Default)]
struct Spellings {
    /// Each entry's text, with the op's name in MLIR 22 if that is another.
    entries: Vec<(&'static str, Option<&'static str>)>,
    forms: OnceLock<Vec<Form>>,
}

macro_rules! dialects {
    ($($name:literal)*) => {
        [$(Dialect { name: $name, text: include_str!(concat!("forms/", $name, ".txt")), index: OnceLock::new() }),*]
    };
}

static DIALECTS: [Dialect; 21] = dialects!(
    "arith" "func" "builtin" "memref" "scf" "llvm" "vector" "affine" "tensor" "linalg" "spirv" "cf" "math" "index" "gpu"
    "bufferization" "tosa" "complex" "ub" "nvgpu" "nvvm"
);

impl Dialect {
    fn index(&self) -> &FxHashMap<&'static str, Spellings> {
        self.index.get_or_init(|| {
            let mut index = FxHashMap::<_, Spellings>::default();
            for (names, entry) in notation::entries(self.text) {
                for name in names.split_whitespace() {
                    let (name, renamed) = name.split_once('>').map_or((name, None), |(old, new)| (old, Some(new)));
                    index.entry(name).or_default().entries.push((entry, renamed));
                }
            }
            index
        })
    }

    fn forms(&'static self, op: &str) -> Option<&'static [Form]> {
        let spellings = self.index().get(op)?;
        Some(spellings.forms.get_or_init(|| {
            let name = format!("{}.{op}", self.name);
            let compile = |&(entry, renamed): &(&'static str, Option<&'static str>)| match (entry, renamed) {
                ("", Some(new)) => forms(new).expect("an op is renamed to a known one").to_vec(),
                _ => vec![notation::compile(renamed.unwrap_or(&name), entry, self.text)],
            };
            spellings.entries.iter().flat_map(compile).collect()
        }))
    }
}

/// The spellings of an op. Those of `func` and `builtin` may go without their dialect.
fn forms(name: &str) -> Option<&'static [Form]> {
    let within = |dialect: &str, op| DIALECTS.iter().find(|known| known.name == dialect)?.forms(op);
    match name.split_once('.') {
        Some((dialect, op)) => within(dialect, op),
        None => within("func", name).or_else(|| within("builtin", name)),
    }
}

#[cfg(test)]
mod tests {
    use super::DIALECTS;

    /// Compiling panics on a mistake in a table.
    #[test]
    fn every_entry_compiles() {
        for dialect in &DIALECTS {
            for op in dialect.index().keys() {
                assert!(dialect.forms(op).is_some_and(|forms| !forms.is_empty()), "{}.{op}", dialect.name);
            }
        }
    }
}
