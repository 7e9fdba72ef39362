//! Reads the list of real levels.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

/// A level of the list, named after its file.
pub struct ListedLevel {
    pub name: String,
    pub path: PathBuf,
    pub scale: f64,
}

/// Reads rows of a level's file, relative to the list, then a tab and its scale.
pub fn read_list(list: &Path) -> Result<Vec<ListedLevel>> {
    let text = fs::read_to_string(list).with_context(|| format!("cannot read {}", list.display()))?;
    let folder = list.parent().unwrap_or(Path::new(""));
    let rows = text.trim_start_matches('\u{feff}').lines().zip(1..).filter(|(row, _)| !row.trim().is_empty());
    let read = |(row, line)| read_row(folder, row).with_context(|| format!("{}, line {line}", list.display()));
    let levels = rows.map(read).collect::<Result<Vec<_>>>()?;
    ensure!(!levels.is_empty(), "{} lists no level", list.display());
    Ok(levels)
}

fn read_row(folder: &Path, row: &str) -> Result<ListedLevel> {
    let (file, scale) = row.split_once('\t').context("a row is a file, a tab and a scale")?;
    let scale: f64 = scale.trim().parse().with_context(|| format!("the scale {scale:?} is not a number"))?;
    let path = folder.join(file);
    let name = path.file_stem().context("the row names no file")?.to_string_lossy().into_owned();
    Ok(ListedLevel { name, path, scale })
}
