//! What each tool does with the program, and where a finding begins and ends.

use referee_diff::{Error, Examination, Sighting, Symptom, Verdict};
use referee_passes::Tool;

enum Outcome {
    Examined(Examination),
    /// With the first line of the tool's complaint.
    DoesNotParse(String),
    RefusesFlags(String),
}

pub struct Row<'a> {
    pub tool: &'a Tool,
    outcome: Outcome,
}

impl<'a> Row<'a> {
    pub fn new(tool: &'a Tool, examination: Result<Examination, Error>) -> Result<Self, Error> {
        let outcome = match examination {
            Ok(it) if it.report.verdict() == Verdict::InvalidInput && it.sightings.is_empty() => {
                Outcome::DoesNotParse(it.report.failures.first().map(|it| it.summary.clone()).unwrap_or_default())
            }
            Ok(examination) => Outcome::Examined(examination),
            Err(Error::Tool(referee_passes::Error::BadFlags { message, .. })) => {
                Outcome::RefusesFlags(message.lines().next().unwrap_or_default().into())
            }
            Err(error) => return Err(error),
        };
        Ok(Row { tool, outcome })
    }

    /// `None` if no pass ran.
    pub fn examination(&self) -> Option<&Examination> {
        if let Outcome::Examined(examination) = &self.outcome { Some(examination) } else { None }
    }

    pub fn sighting(&self) -> Option<&Sighting> {
        self.examination()?.sightings.first()
    }

    /// The verdict, or why there is none.
    pub fn result(&self) -> String {
        match &self.outcome {
            Outcome::Examined(examination) => examination.report.verdict().to_string(),
            Outcome::DoesNotParse(_) => "does-not-parse".into(),
            Outcome::RefusesFlags(_) => "refuses-flags".into(),
        }
    }

    pub fn pass(&self) -> Option<&str> {
        self.sighting()?.symptom.pass.as_deref()
    }

    pub fn detail(&self) -> &str {
        match &self.outcome {
            Outcome::DoesNotParse(message) | Outcome::RefusesFlags(message) => message,
            Outcome::Examined(Examination { report, .. }) => {
                let unchecked = report.functions.iter().find(|function| function.verdict == Verdict::Unchecked);
                let reason = || unchecked.and_then(|function| function.reason.as_deref());
                self.sighting().map(Sighting::effect).or_else(reason).unwrap_or_default()
            }
        }
    }

    /// Whether this tool has `symptom`; `None` if that cannot be told. Signatures vary with the build, and do not count.
    fn has(&self, symptom: &Symptom) -> Option<bool> {
        let Examination { report, sightings, .. } = self.examination()?;
        let is_alike = |it: &Sighting| (it.symptom.verdict, &it.symptom.pass) == (symptom.verdict, &symptom.pass);
        let is_clear = match symptom.verdict {
            Verdict::Miscompile => report.verdict().exit_code() == 0,
            _ => report.failures.is_empty(),
        };
        if sightings.iter().any(is_alike) { Some(true) } else { is_clear.then_some(false) }
    }
}

/// Sentences such as "fixed in mlir-opt-17", for `rows` from the oldest tool to the newest.
pub fn history(rows: &[Row], symptom: &Symptom) -> Vec<String> {
    let known: Vec<_> = rows.iter().enumerate().filter_map(|(at, row)| Some((at, row.has(symptom)?))).collect();
    let changes = known.iter().zip(known.iter().skip(1)).filter(|((_, had), (_, has))| had != has);
    let describe = |(&(earlier, _), &(later, has)): (&(usize, bool), &(usize, bool))| {
        let doubt = if later > earlier + 1 { " or earlier" } else { "" };
        format!("{} in {}{doubt}", if has { "new" } else { "fixed" }, rows[later].tool.name())
    };
    let mut sentences: Vec<_> = changes.map(describe).collect();
    if let Some(&(last, true)) = known.last() {
        let name = rows[last].tool.name();
        sentences.push(match last + 1 == rows.len() {
            true => format!("present in {name}"),
            false => format!("last seen in {name}; later tools cannot tell, so it is not known to be fixed"),
        });
    }
    sentences
}
