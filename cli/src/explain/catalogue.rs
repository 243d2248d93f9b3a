//! The interpreter's table beside the operations of MLIR 22, which `scripts/list-mlir-ops` lists.

use std::collections::BTreeMap;
use std::fmt::Write;

use referee_interp::table::{self, OpDef};

const MOST_SUGGESTIONS: usize = 4;
const LEAST_LIKENESS: f64 = 0.6;

#[derive(Default)]
pub struct Dialect {
    pub name: &'static str,
    /// By name. Some are of other releases.
    pub supported: Vec<&'static OpDef>,
    /// The operations of MLIR 22 that the table lacks, without the dialect's name.
    pub missing: Vec<&'static str>,
    /// The operations of MLIR 22 that the table has.
    pub current: Vec<&'static OpDef>,
}

impl Dialect {
    fn covered(&self) -> usize {
        self.current.len()
    }

    /// How many operations it has in MLIR 22.
    fn size(&self) -> usize {
        self.covered() + self.missing.len()
    }

    pub fn tally(&self) -> String {
        let others = self.supported.len() - self.covered();
        let others = if others == 0 { String::new() } else { format!(", and {others} others") };
        format!("{} of MLIR 22's {} operations{others}", self.covered(), self.size())
    }
}

pub fn dialects() -> Vec<Dialect> {
    let mut dialects = BTreeMap::new();
    for (name, operations) in include_str!("mlir-22-ops.txt").lines().filter_map(|line| line.split_once(' ')) {
        let find = |op: &str| table::find(&format!("{name}.{op}"));
        let missing = operations.split(' ').filter(|op| find(op).is_none()).collect();
        dialects.insert(
            name,
            Dialect { name, supported: Vec::new(), missing, current: operations.split(' ').filter_map(find).collect() },
        );
    }
    let mut known: Vec<_> = table::all().collect();
    known.sort_by_key(|def| def.name);
    known.dedup_by_key(|def| def.name);
    for def in known {
        let name = def.dialect();
        dialects.entry(name).or_insert(Dialect { name, ..Dialect::default() }).supported.push(def);
    }
    dialects.into_values().collect()
}

/// The names that are most like `wanted`, which may lack its dialect.
pub fn near_misses(wanted: &str, dialects: &[Dialect]) -> Vec<String> {
    let names = dialects.iter().flat_map(|dialect| {
        let missing = dialect.missing.iter().map(|op| format!("{}.{op}", dialect.name));
        dialect.supported.iter().map(|def| def.name.into()).chain(missing).chain([dialect.name.into()])
    });
    let likeness = |name: &str| {
        let compared = if wanted.contains('.') { name } else { name.rsplit('.').next().unwrap_or(name) };
        strsim::normalized_damerau_levenshtein(&wanted.to_lowercase(), &compared.to_lowercase())
    };
    let mut scored: Vec<_> = names.map(|name: String| (likeness(&name), name)).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let best = scored.first().map_or(1.0, |(score, _)| score.max(LEAST_LIKENESS));
    scored.into_iter().take_while(|(score, _)| *score >= best).take(MOST_SUGGESTIONS).map(|(_, name)| name).collect()
}

pub fn page(dialects: &[Dialect]) -> String {
    let mut page = String::from(
        "# Coverage\n\n\
        Which of MLIR 22's operations the interpreter knows. Some run only on certain types or attributes; a run that meets\n\
        another says `unsupported`. `mlir-referee explain DIALECT` lists them with their meanings.\n\n\
        `mlir-referee explain --coverage > docs/coverage.md` writes this page.\n\n\
        | dialect | known | unsupported |\n| --- | --- | --- |\n",
    );
    let (known, unknown): (Vec<_>, Vec<_>) =
        dialects.iter().filter(|it| it.size() > 0).partition(|it| it.covered() > 0);
    for dialect in known {
        let missing: Vec<_> = dialect.missing.iter().map(|op| format!("`{op}`")).collect();
        let _ = writeln!(
            page,
            "| `{}` | {} of {} | {} |",
            dialect.name,
            dialect.covered(),
            dialect.size(),
            missing.join(" ")
        );
    }
    let unknown: Vec<_> = unknown.iter().map(|dialect| format!("`{}`", dialect.name)).collect();
    page + &format!("\nNo operation of these dialects runs: {}.\n", unknown.join(", "))
}
