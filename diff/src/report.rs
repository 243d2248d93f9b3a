//! What a check found.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use referee_interp::Fault;
use referee_ir::{Module, Name, Position};
use referee_passes::{Failure, FailureKind};
use serde::{Deserialize, Serialize};

/// From the mildest to the gravest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Skipped,
    Unchanged,
    Agree,
    Unchecked,
    Rejected,
    InvalidInput,
    Hang,
    InvalidOutput,
    Crash,
    Miscompile,
}

impl Verdict {
    pub fn exit_code(self) -> u8 {
        match self {
            Verdict::Skipped | Verdict::Unchanged | Verdict::Agree => 0,
            Verdict::Miscompile | Verdict::Crash | Verdict::Hang | Verdict::InvalidOutput => 1,
            Verdict::InvalidInput => 2,
            Verdict::Rejected | Verdict::Unchecked => 3,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl From<FailureKind> for Verdict {
    fn from(kind: FailureKind) -> Verdict {
        match kind {
            FailureKind::InvalidInput => Verdict::InvalidInput,
            FailureKind::Crash => Verdict::Crash,
            FailureKind::Hang => Verdict::Hang,
            FailureKind::InvalidOutput => Verdict::InvalidOutput,
            FailureKind::Rejected => Verdict::Rejected,
            FailureKind::OverLimit => Verdict::Unchecked,
        }
    }
}

/// Why an input says nothing about a pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum SetAside {
    /// The source has undefined behaviour or fails an assertion.
    Undefined,
    /// An affine expression or a loop counter overflows.
    Overflow,
    /// The result depends on the width of `index`, which a pass narrowed.
    IndexWidth,
    /// A size is larger than a transform script has promised.
    PromisedSize,
    /// The difference is in something that the source leaves open, such as an address.
    Unspecified,
    Limit,
}

/// How much a verdict rests on.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Coverage {
    pub compared: u64,
    pub set_aside: BTreeMap<SetAside, u64>,
    /// Whether every possible input was tried.
    pub exhaustive: bool,
    /// For a function with scalable vectors, each `vscale` that the verdict is about.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub vscales: Vec<usize>,
}

#[derive(Clone, Debug, Serialize)]
pub struct WitnessArgument {
    /// A literal that `--arg` takes.
    pub value: String,
    /// Shorter, for people.
    #[serde(skip)]
    pub brief: String,
    #[serde(rename = "type")]
    pub ty: String,
    /// Where the parameter is declared.
    #[serde(skip)]
    pub position: Option<Position>,
}

/// A miscompile, with what it takes to see it again.
#[derive(Clone, Debug)]
pub struct Finding {
    pub witness: Vec<WitnessArgument>,
    /// Decides what declared-only functions return, if any was called.
    pub opaque_seed: Option<u64>,
    /// The source line involved.
    pub position: Option<Position>,
    /// How `after` went wrong, if it has undefined behaviour.
    pub fault: Option<Fault>,
    /// What both sides do on the witness, if [`crate::Settings::traces_findings`].
    pub runs: Option<Arc<crate::Runs>>,
    /// The program on both sides of the pass at fault.
    pub before: Arc<Module>,
    pub after: Arc<Module>,
}

#[derive(Clone, Debug)]
pub struct FunctionReport {
    pub name: String,
    pub verdict: Verdict,
    pub reason: Option<String>,
    pub culprit: Option<Name>,
    pub coverage: Coverage,
    pub finding: Option<Finding>,
}

impl FunctionReport {
    pub(crate) fn new(name: &str, verdict: Verdict, reason: Option<String>) -> Self {
        FunctionReport {
            name: name.into(),
            verdict,
            reason,
            culprit: None,
            coverage: Coverage::default(),
            finding: None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Report {
    /// Every function with a body, of every chunk.
    pub functions: Vec<FunctionReport>,
    /// How the tool failed, for each chunk on which it did.
    pub failures: Vec<Failure>,
}

impl Report {
    /// Each verdict with its culprit.
    fn verdicts(&self) -> impl Iterator<Item = (Verdict, Option<&Name>)> {
        let of_functions = self.functions.iter().map(|function| (function.verdict, function.culprit.as_ref()));
        of_functions.chain(self.failures.iter().map(|failure| (failure.kind.into(), failure.pass.as_ref())))
    }

    /// The gravest verdict. With nothing checked, nothing has agreed.
    pub fn verdict(&self) -> Verdict {
        self.verdicts()
            .map(|(verdict, _)| verdict)
            .max()
            .filter(|&verdict| verdict != Verdict::Skipped)
            .unwrap_or(Verdict::Unchecked)
    }

    /// The pass behind the gravest verdict.
    pub fn culprit(&self) -> Option<&Name> {
        let gravest = self.verdict();
        self.verdicts().filter(|(verdict, _)| *verdict == gravest).find_map(|(_, culprit)| culprit)
    }
}
