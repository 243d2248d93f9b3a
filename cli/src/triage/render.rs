//! A triage as text, Markdown and JSON.

use referee_diff::{Definedness, Evidence, Sighting};
use serde_json::json;

use super::history::{Row, history};
use super::{Soundness, Triage};
use crate::report::inert;

const HEADINGS: [&str; 4] = ["tool", "result", "pass", "detail"];

impl Soundness {
    fn form(&self, is_accepted: bool) -> String {
        match &self.flaw {
            None => "well formed".into(),
            Some(flaw) if is_accepted => format!("ill formed; the verifier should have rejected this: {flaw}"),
            Some(flaw) => format!("ill formed: {flaw}"),
        }
    }

    fn meaning(&self) -> String {
        match &self.definedness {
            Definedness::Defined => "defined on some input".into(),
            Definedness::Unknown(reason) => format!("not known to be defined: {reason}"),
            Definedness::Undefined { function, fault } => {
                let position = fault.op.and_then(|op| self.module.operation(op)?.location.position());
                let place = position.map_or(String::new(), |position| format!("{position}: "));
                format!("@{function} is undefined on every input tried: {place}{fault}")
            }
        }
    }
}

impl Triage<'_> {
    fn history(&self) -> Vec<String> {
        self.finding().map(|(_, sighting)| history(&self.rows, &sighting.symptom)).unwrap_or_default()
    }

    fn command(&self) -> String {
        let tool = self.finding().map_or("mlir-opt".into(), |(tool, _)| tool.name());
        let run = |(index, flags): (usize, &referee_passes::Flags)| {
            let file = (index == 0).then_some(&*self.subject.source.name);
            let words = [&*tool].into_iter().chain(file).chain(flags.words());
            shlex::Quoter::new().allow_nul(true).join(words).unwrap_or_default()
        };
        self.subject.flags.invocations().enumerate().map(run).collect::<Vec<_>>().join(" | ")
    }

    /// The answers, each with its label.
    fn facts(&self) -> Vec<(&'static str, String)> {
        let is_accepted = self.rows.iter().any(|row| row.examination().is_some());
        let sighting = self.finding().map(|(_, sighting)| sighting);
        let facts = [
            ("finding", Some(sighting.map_or("none".into(), |it| it.symptom.to_string()))),
            ("command", Some(self.command())),
            ("signature", sighting.and_then(|it| it.symptom.signature.clone())),
            ("witness", sighting.and_then(Sighting::call)),
            ("effect", sighting.filter(|it| it.witness().is_some()).map(|it| it.effect().into())),
            ("input", Some(self.soundness.as_ref().map_or("nothing can read it".into(), |it| it.form(is_accepted)))),
            ("meaning", self.soundness.as_ref().map(Soundness::meaning)),
            ("history", Some(self.history().join("; ")).filter(|text| !text.is_empty())),
        ];
        facts.into_iter().filter_map(|(label, text)| Some((label, text?))).collect()
    }

    fn messages(&self) -> Option<String> {
        let Evidence::Failure(failure) = &self.finding()?.1.evidence else { return None };
        Some(failure.first_lines().collect::<Vec<_>>().join("\n"))
    }
}

fn cells(row: &Row) -> [String; 4] {
    [row.tool.name(), row.result(), row.pass().unwrap_or_default().into(), row.detail().into()]
}

pub fn text(triage: &Triage) -> String {
    let table: Vec<_> = [HEADINGS.map(String::from)].into_iter().chain(triage.rows.iter().map(cells)).collect();
    let width = |column: usize| table.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let line = |row: &[String; 4]| {
        let padded: String = (0..3).map(|column| format!("{:1$}  ", row[column], width(column))).collect();
        format!("{}\n", (padded + &row[3]).trim_end())
    };
    let facts: String = triage.facts().iter().map(|(label, text)| format!("{label:>9}: {text}\n")).collect();
    let before = triage.before().map_or(String::new(), |ir| format!("\nbefore the pass:\n{}\n", ir.trim_end()));
    inert(&format!("{facts}\n{}{before}", table.iter().map(line).collect::<String>()))
}

/// More backticks than any run of them in `text`.
fn fence(text: &str, least: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(|run| run.len() + 1).fold(least, usize::max))
}

fn span(text: &str) -> String {
    let (fence, pad) = (fence(text, 1), if text.contains('`') { " " } else { "" });
    if text.is_empty() { String::new() } else { format!("{fence}{pad}{}{pad}{fence}", text.replace('\n', " ")) }
}

fn block(title: &str, language: &str, text: &str) -> String {
    let fence = fence(text, 3);
    format!("\n### {title}\n\n{fence}{language}\n{}\n{fence}\n", text.trim_end())
}

pub fn markdown(triage: &Triage) -> String {
    let facts: String = triage.facts().iter().map(|(label, text)| format!("- **{label}:** {}\n", span(text))).collect();
    // A bar would end its cell even inside code, and a backslash before it could undo the escape.
    let cell = |text: String| span(&text.replace("\\|", "\\ |").replace('|', "\\|"));
    let rows: String = triage.rows.iter().map(|row| format!("| {} |\n", cells(row).map(cell).join(" | "))).collect();
    let program = std::str::from_utf8(&triage.subject.source.bytes).ok().map(|it| it.replace("\r\n", "\n"));
    let blocks = [
        ("Input", "mlir", program),
        ("IR before the pass", "mlir", triage.before()),
        ("Output of the tool", "text", triage.messages()),
    ];
    let blocks: String =
        blocks.iter().filter_map(|(title, language, text)| Some(block(title, language, text.as_ref()?))).collect();
    inert(&format!("{facts}\n| {} |\n| --- | --- | --- | --- |\n{rows}{blocks}", HEADINGS.join(" | ")))
}

pub fn json(triage: &Triage) -> String {
    let row = |row: &Row| {
        let signature = row.sighting().and_then(|it| it.symptom.signature.as_ref());
        json!({"tool": row.tool.name(), "result": row.result(), "culprit": row.pass(), "signature": signature, "detail": row.detail()})
    };
    let (sighting, soundness) = (triage.finding().map(|(_, sighting)| sighting), triage.soundness.as_ref());
    let known = soundness.map(|it| &it.definedness).filter(|it| !matches!(it, Definedness::Unknown(_)));
    let object = json!({
        "verdict": triage.verdict(),
        "culprit": sighting.and_then(|it| it.symptom.pass.as_deref()),
        "signature": sighting.and_then(|it| it.symptom.signature.as_ref()),
        "witness": sighting.and_then(Sighting::call),
        "command": triage.command(),
        "well_formed": soundness.map(|it| it.flaw.is_none()),
        "flaw": soundness.and_then(|it| it.flaw.as_ref()).map(ToString::to_string),
        "defined": known.map(|it| !it.is_undefined()),
        "meaning": soundness.map(Soundness::meaning),
        "history": triage.history(),
        "tools": triage.rows.iter().map(row).collect::<Vec<_>>(),
        "before": triage.before(),
    });
    format!("{object}\n")
}
