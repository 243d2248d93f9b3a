//! `mlir-opt`'s flags, as users paste them.

/// Flags that change how the input is read.
const READING: &[&str] = &[
    "allow-unregistered-dialect",
    "no-implicit-module",
    "irdl-file",
    "load-dialect-plugin",
    "mlir-very-unsafe-disable-verifier-on-parsing",
];

/// Beginnings of flags that only change what is printed or where. We ask for our own.
const PRINTING: &[&str] = &[
    "mlir-print-",
    "mlir-elide-",
    "mlir-pretty-",
    "mlir-timing",
    "mlir-pass-statistics",
    "mlir-disable-threading",
    "mlir-use-nameloc",
    "mlir-pass-pipeline-",
    "mlir-generate-reproducer",
    "emit-bytecode",
    "dump-pass-pipeline",
    "output-split-marker",
    "verify-diagnostics",
    "verify-each",
    "verify-roundtrip",
];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Flags {
    /// What the tool needs to read the input.
    pub reading: Vec<String>,
    /// Passes, pipelines and all else, in order.
    pub passes: Vec<String>,
    pub split_input: bool,
    /// A further run of the tool, on the output of this one.
    pub then: Option<Box<Flags>>,
}

/// `--name=value` or `-name` without its dashes and value.
fn name_of(flag: &str) -> Option<&str> {
    flag.strip_prefix('-')?.trim_start_matches('-').split('=').next()
}

impl Flags {
    pub fn new(words: impl IntoIterator<Item = impl Into<String>>) -> Flags {
        let (mut flags, mut words) = (Flags::default(), words.into_iter().map(Into::<String>::into).peekable());
        while let Some(mut word) = words.next() {
            // A value may stand apart from its flag, as in `-o out.mlir`.
            let takes_value = matches!(
                name_of(&word),
                Some("o" | "p" | "pass-pipeline" | "irdl-file" | "load-dialect-plugin" | "load-pass-plugin")
            );
            if let Some(value) = words.next_if(|_| takes_value && !word.contains('=')) {
                word = format!("{word}={value}");
            }
            match name_of(&word) {
                Some("split-input-file") => flags.split_input = true,
                Some("o") => {}
                Some(name) if PRINTING.iter().any(|start| name.starts_with(start)) => {}
                Some(name) if READING.contains(&name) => flags.reading.push(word),
                _ => flags.passes.push(word),
            }
        }
        flags
    }

    /// These flags, then `next` on their output. They become one run where the tool allows that.
    pub fn followed_by(mut self, next: Flags) -> Flags {
        let is_plain =
            |flags: &Flags| flags.passes.iter().all(|flag| !matches!(name_of(flag), Some("p" | "pass-pipeline")));
        match self.then.take() {
            Some(later) => self.then = Some(Box::new(later.followed_by(next))),
            None if next.passes.is_empty() => {}
            None if self.passes.is_empty() || (is_plain(&self) && is_plain(&next)) => self.passes.extend(next.passes),
            None => self.then = Some(Box::new(Flags { split_input: false, ..next })),
        }
        self
    }

    /// The flags of each run of the tool.
    pub fn invocations(&self) -> impl Iterator<Item = &Flags> {
        std::iter::successors(Some(self), |flags| flags.then.as_deref())
    }

    /// Flags that mean the same as those of the first run.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.reading
            .iter()
            .chain(&self.passes)
            .map(String::as_str)
            .chain(self.split_input.then_some("--split-input-file"))
    }

    /// Whether the pass option `name` is given and not switched off.
    pub fn has_option(&self, name: &str) -> bool {
        self.option_values(name).any(|value| !matches!(value, "false" | "0"))
    }

    /// The value of each mention of the pass option `name`; empty where it has none.
    pub fn option_values<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.invocations()
            .flat_map(|flags| &flags.passes)
            .flat_map(move |flag| flag.match_indices(name).map(move |(at, _)| &flag[at + name.len()..]))
            .map(|rest| {
                rest.strip_prefix('=').and_then(|value| value.split([' ', ',', '}', '"', '\'']).next()).unwrap_or("")
            })
    }
}

#[cfg(test)]
mod tests {
    use super::Flags;

    #[test]
    fn output_flags_are_dropped_and_reading_flags_set_apart() {
        let flags = Flags::new([
            "-cse",
            "-o",
            "x.mlir",
            "--mlir-print-local-scope",
            "-allow-unregistered-dialect",
            "-split-input-file",
            "--pass-pipeline",
            "any(cse)",
        ]);
        assert_eq!(flags.passes, ["-cse", "--pass-pipeline=any(cse)"]);
        assert_eq!(flags.reading, ["-allow-unregistered-dialect"]);
        assert!(flags.split_input);
    }

    #[test]
    fn an_option_that_is_switched_off_does_not_count() {
        assert!(Flags::new(["--a=size=4 fast=true"]).has_option("fast"));
        assert!(Flags::new(["--pass-pipeline=any(a{fast})"]).has_option("fast"));
        assert!(!Flags::new(["--a=fast=false size=4"]).has_option("fast"));
    }
}
