//! All that can be observed of one run.

use std::fmt;
use std::sync::Arc;

use referee_ir::Name;
use rustc_hash::FxHashSet;

use crate::port::{Datum, Port};

/// What an observation is of.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Subject {
    Result(usize),
    Argument(usize),
    /// The bytes of a strided argument's allocation that its view skips.
    Gaps(usize),
    Global(Name),
    Text(Vec<u8>),
    Number,
    Call(Name),
    Exit(i32),
}

#[derive(Clone, Debug)]
pub(crate) enum Seen {
    Value(Arc<Port>, Datum),
    /// A buffer that was freed, or a memref that is poison; with the reason.
    Unreadable(String),
    /// This stage no longer has it, and need not.
    Absent,
}

#[derive(Clone, Debug)]
pub(crate) struct Observation {
    pub subject: Subject,
    /// One value, but for a call, which has its arguments, and for text, which has none.
    pub values: smallvec::SmallVec<[Seen; 1]>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Outcome {
    /// Results, buffers and globals: the same subjects in every run of a function.
    pub state: Vec<Observation>,
    /// Output and calls, in order.
    pub events: Vec<Observation>,
    /// Whether some of the events may have had no fixed order.
    pub is_unordered: bool,
    /// The calls that were made among parallel iterations, each as its callee and its number among the calls to that.
    pub parallel_calls: Arc<FxHashSet<(Name, u64)>>,
    /// An operation of an unknown dialect that ran.
    pub unknown_op: Option<Name>,
    /// Whether it depends on the seed of opaque code.
    pub used_seed: bool,
    pub steps: u64,
}

impl Seen {
    pub fn new(port: &Arc<Port>, datum: referee_interp::Result<Datum>) -> referee_interp::Result<Seen> {
        match datum {
            Ok(datum) => Ok(Seen::Value(port.clone(), datum)),
            Err(fault) if fault.is_programs_own() => Ok(Seen::Unreadable(fault.to_string())),
            Err(fault) => Err(fault),
        }
    }

    pub fn datum(&self) -> Option<&Datum> {
        if let Seen::Value(_, datum) = self { Some(datum) } else { None }
    }

    pub fn show(&self) -> String {
        match self {
            Seen::Value(port, datum) => port.show(datum, 8),
            Seen::Unreadable(why) => format!("nothing readable ({why})"),
            Seen::Absent => "nothing".into(),
        }
    }
}

impl Observation {
    pub fn of(subject: Subject, seen: Seen) -> Observation {
        Observation { subject, values: [seen].into() }
    }

    /// As in "expected a call @f(1)".
    pub fn show_event(&self) -> String {
        let values = self.values.iter().map(Seen::show).collect::<Vec<_>>().join(", ");
        match &self.subject {
            Subject::Call(name) => format!("a call @{name}({values})"),
            Subject::Text(text) => format!("the output \"{}\"", text.escape_ascii()),
            Subject::Exit(status) => format!("an exit with status {status}"),
            _ => format!("the output {values}"),
        }
    }
}

impl Outcome {
    pub fn data(&self) -> impl Iterator<Item = &Datum> {
        self.state.iter().chain(&self.events).flat_map(|it| &it.values).filter_map(Seen::datum)
    }

    pub fn is_fully_defined(&self) -> bool {
        self.data().all(|datum| datum.words.is_defined())
    }

    /// Whether it has outputs and none holds any defined bit, so that any target would refine it.
    pub fn is_vacuous(&self) -> bool {
        let outputs = || self.state.iter().flat_map(|it| &it.values).filter(|seen| !matches!(seen, Seen::Absent));
        let is_open = |seen: &Seen| match seen {
            Seen::Value(port, datum) => {
                let is_unknown = |(scalar, start): (referee_interp::ScalarType, usize)| {
                    datum.words.get(start).unknown.count_ones() >= scalar.width().min(64)
                };
                port.scalars_in(datum.words.len()).all(is_unknown)
            }
            _ => true,
        };
        self.events.is_empty() && outputs().next().is_some() && outputs().all(is_open)
    }

    /// Whether it returns an array, which has a shape even if it holds nothing.
    pub fn returns_array(&self) -> bool {
        let results = self.state.iter().filter(|it| matches!(it.subject, Subject::Result(_)));
        results.flat_map(|it| &it.values).any(|seen| matches!(seen, Seen::Value(port, _) if port.is_array()))
    }

    /// The same, with the events in an order that does not depend on the run.
    pub fn sorted(&self) -> Outcome {
        let mut sorted = self.clone();
        sorted.events.sort_by_cached_key(|event| {
            (event.subject.clone(), event.values.iter().map(|seen| seen.datum().cloned()).collect::<Vec<_>>())
        });
        sorted
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Subject::Result(index) => write!(f, "result {index}"),
            Subject::Argument(index) => write!(f, "argument {index}"),
            Subject::Gaps(index) => write!(f, "memory around the elements of argument {index}"),
            Subject::Global(name) => write!(f, "global @{name}"),
            Subject::Call(name) => write!(f, "an argument of @{name}"),
            Subject::Text(_) | Subject::Number | Subject::Exit(_) => f.write_str("output"),
        }
    }
}
