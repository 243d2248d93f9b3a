//! The folder of a campaign. No two shards write one progress file, and equal findings get equal names, so shards may
//! share the folder or be copied together.

use std::hash::{BuildHasher, Hash};
use std::io::Result;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use referee_diff::fuzz::{Group, Tally};
use referee_diff::{Symptom, Verdict};
use serde::{Deserialize, Serialize};

use crate::output::write_atomically;
use crate::shard::Shard;

/// Starts the last line of a finding.
const GROUP_KEY: &str = "// GROUP: ";
const PROGRESS_PREFIX: &str = "progress-";

#[derive(Default, Serialize, Deserialize)]
struct Progress {
    next_round: u64,
    tally: Tally,
}

pub struct Campaign {
    folder: PathBuf,
    progress_file: PathBuf,
    progress: Progress,
    groups: Vec<Group>,
}

/// All that a folder holds, of every shard and campaign.
#[derive(Serialize)]
pub struct Summary {
    #[serde(flatten)]
    tally: Tally,
    findings: Vec<PathBuf>,
}

fn digest(value: &impl Hash) -> String {
    format!("{:08x}", rustc_hash::FxBuildHasher.hash_one(value) >> 32)
}

fn files(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let mut paths = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|own| own == extension));
    paths.sort();
    Ok(paths)
}

fn findings(folder: &Path) -> Result<Vec<(PathBuf, Group)>> {
    let group = |path: &Path| serde_json::from_str(fs::read_to_string(path).ok()?.rsplit_once(GROUP_KEY)?.1).ok();
    Ok(files(folder, "mlir")?.into_iter().filter_map(|path| group(&path).map(|group| (path, group))).collect())
}

fn read_progress(path: &Path) -> Result<Progress> {
    serde_json::from_slice(&fs::read(path)?)
        .map_err(|cause| std::io::Error::other(format!("{}: {cause}", path.display())))
}

impl Campaign {
    /// `identity` is all that decides which programs a round has.
    pub fn open(folder: &Path, identity: &impl Hash, shard: Shard) -> Result<Campaign> {
        fs::create_dir_all(folder)?;
        let progress_file =
            folder.join(format!("{PROGRESS_PREFIX}{}-{}-of-{}.json", digest(identity), shard.index + 1, shard.count));
        let progress = if progress_file.exists() { read_progress(&progress_file)? } else { Progress::default() };
        let mut campaign = Campaign { folder: folder.into(), progress_file, progress, groups: Vec::new() };
        campaign.take_in_other_shards().map(|()| campaign)
    }

    /// Learns of all findings that are in the folder by now.
    pub fn take_in_other_shards(&mut self) -> Result<()> {
        self.groups = findings(&self.folder)?.into_iter().map(|(_, group)| group).collect();
        Ok(())
    }

    pub fn next_round(&self) -> u64 {
        self.progress.next_round
    }

    pub fn knows(&self, group: &Group) -> bool {
        self.groups.iter().any(|known| known.explains(group))
    }

    pub fn add_finding(&mut self, symptom: &Symptom, group: Group, test: &str) -> Result<PathBuf> {
        let pass = symptom.pass.as_deref().unwrap_or("reading").replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        let path = self.folder.join(format!("{}-{pass}-{}.mlir", symptom.verdict, digest(&group)));
        write_atomically(&path, &format!("{test}{GROUP_KEY}{}\n", serde_json::json!(group)))?;
        self.groups.push(group);
        Ok(path)
    }

    /// Call it once the round's findings are saved, so that a kill loses none.
    pub fn finish_round(&mut self, number: u64, tally: &Tally) -> Result<()> {
        self.progress.next_round = number + 1;
        self.progress.tally.add(tally);
        write_atomically(&self.progress_file, &format!("{}\n", serde_json::json!(self.progress)))
    }

    pub fn status(&self) -> String {
        format!("{} programs, {} findings", self.progress.tally.programs(), self.groups.len())
    }
}

impl Summary {
    pub fn of(folder: &Path) -> Result<Summary> {
        let is_progress =
            |path: &&PathBuf| path.file_name().is_some_and(|it| it.to_string_lossy().starts_with(PROGRESS_PREFIX));
        let mut tally = Tally::default();
        for path in files(folder, "json")?.iter().filter(is_progress) {
            tally.add(&read_progress(path)?.tally);
        }
        Ok(Summary { tally, findings: findings(folder)?.into_iter().map(|(path, _)| path).collect() })
    }

    /// A campaign in which no pass was seen to be right has shown nothing.
    pub fn exit_code(&self) -> u8 {
        match self.findings.is_empty() {
            false => Verdict::Miscompile,
            true if self.tally.verdicts.contains_key(&Verdict::Agree) => Verdict::Agree,
            true => Verdict::Unchecked,
        }
        .exit_code()
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.findings.iter().try_for_each(|path| writeln!(f, "{}", path.display()))?;
        write!(
            f,
            "{} in {}",
            crate::report::counted(self.findings.len(), "finding"),
            crate::report::counted(self.tally.programs(), "program")
        )?;
        self.tally.verdicts.iter().try_for_each(|(verdict, count)| write!(f, ", {count} {verdict}"))?;
        match self.tally.refused_pipelines {
            0 => writeln!(f),
            count => writeln!(f, "; {count} rounds were lost to passes or options that the tool lacks"),
        }
    }
}
