//! A suite's results, for people and for CI systems.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use referee_diff::Verdict;

use super::record::Record;
use crate::report::counted;

const REASONS_SHOWN: usize = 15;

pub struct Results {
    pub records: Vec<Record>,
    pub baseline: Vec<Record>,
}

/// A reason without the details that differ from function to function.
fn kind_of(reason: &str) -> String {
    let general = reason
        .strip_prefix("after ")
        .and_then(|rest| rest.split_once([':', ',']))
        .map_or(reason, |(_, rest)| rest.trim());
    let end = [", as in", " could explain", " from the signature", " where the source", " @", " of type"]
        .iter()
        .filter_map(|detail| general.find(detail))
        .min();
    general[..end.unwrap_or(general.len())].into()
}

impl Results {
    /// Each record, and whether it is a finding that the baseline lacks.
    fn judged(&self) -> impl Iterator<Item = (&Record, bool)> {
        let known: HashSet<_> = self.baseline.iter().map(Record::identity).collect();
        self.records.iter().map(move |record| (record, record.is_finding() && !known.contains(&record.identity())))
    }

    pub fn new_findings(&self) -> usize {
        self.judged().filter(|(_, is_new)| *is_new).count()
    }

    pub fn json_lines(&self) -> String {
        self.records.iter().filter_map(|record| serde_json::to_string(record).ok()).map(|line| line + "\n").collect()
    }

    pub fn text(&self) -> String {
        let (mut out, mut counts, mut reasons) =
            (String::new(), BTreeMap::<_, usize>::new(), BTreeMap::<_, usize>::new());
        for (record, is_new) in self.judged() {
            let reason = record.reason.as_deref().unwrap_or_default();
            *counts.entry(record.verdict).or_default() += 1;
            if record.verdict == Verdict::Unchecked {
                *reasons.entry(kind_of(reason)).or_default() += 1;
            }
            if is_new {
                let function = record.function.as_ref().map_or(String::new(), |name| format!(" @{name}"));
                let culprit = record.culprit.as_ref().map_or(String::new(), |pass| format!(" in --{pass}"));
                let _ = writeln!(out, "{}{function}: {}{culprit}: {reason}", record.file, record.verdict);
                out.extend(record.replay.iter().map(|command| format!("  replay: {command}\n")));
            }
        }
        let mut ranked: Vec<_> = reasons.into_iter().collect();
        ranked.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        out.extend(ranked.first().map(|_| "unchecked because:\n"));
        out.extend(ranked.iter().take(REASONS_SHOWN).map(|(reason, count)| format!("{count:>7}  {reason}\n")));
        let files: HashSet<_> = self.records.iter().map(|record| &record.file).collect();
        let counts: Vec<_> = counts.iter().rev().map(|(verdict, count)| format!("{count} {verdict}")).collect();
        let _ = writeln!(out, "{}: {}", counted(files.len(), "file"), counts.join(", "));
        let known = self.records.iter().filter(|record| record.is_finding()).count() - self.new_findings();
        let _ = writeln!(out, "{}, {known} in the baseline", counted(self.new_findings(), "new finding"));
        crate::report::inert(&out)
    }

    pub fn junit(&self) -> Result<String, quick_junit::SerializeError> {
        let mut suites = BTreeMap::new();
        for (record, is_new) in self.judged() {
            let mut status = match record.verdict {
                _ if is_new => TestCaseStatus::non_success(NonSuccessKind::Failure),
                Verdict::Agree | Verdict::Unchanged => TestCaseStatus::success(),
                _ => TestCaseStatus::skipped(),
            };
            status.set_type(record.verdict.to_string()).set_message(record.reason.as_deref().unwrap_or_default());
            status.set_description(record.replay.as_deref().unwrap_or_default());
            let case = TestCase::new(record.function.as_deref().unwrap_or("(file)"), status);
            suites.entry(&record.file).or_insert_with(|| TestSuite::new(record.file.as_str())).add_test_case(case);
        }
        quick_junit::Report::new("mlir-referee").add_test_suites(suites.into_values()).to_string()
    }
}
