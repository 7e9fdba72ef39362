//! Runs the chosen cases and prints their results.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;

use crate::cases::{self, Case, Run, TABLES};
use crate::output::{json, markdown};
use crate::report::{Report, Row};
use crate::scenes::{Absent, Scene, Scenes};
use crate::summary::summarise;
use crate::timing::Sides;

/// What the command line asks for.
pub struct Options {
    /// Cases or the starts of their names. None means every case.
    pub prefixes: Vec<String>,
    pub levels: PathBuf,
    pub sides: Sides,
    pub json: bool,
}

impl Options {
    /// A whole name means that case alone, so that `path/town` can run without `path/town-filtered`.
    fn selects(&self, case: &str) -> bool {
        let is_whole = |prefix| cases::all().any(|case| case.name == prefix);
        let selects = |prefix| if is_whole(prefix) { case == prefix } else { case.starts_with(prefix) };
        self.prefixes.is_empty() || self.prefixes.iter().map(String::as_str).any(selects)
    }

    /// The levels that are asked for by name, as in `real/bake/house`.
    fn named_levels(&self, case: &Case) -> Vec<&str> {
        self.prefixes.iter().filter_map(|prefix| case.level_in(prefix)).collect()
    }
}

/// Whether every case that ran passed its checks.
pub fn run(options: &Options) -> bool {
    let mut runner = Runner { options, scenes: &Scenes::new(options.levels.clone()), rows: Vec::new(), passed: true };
    for (title, cases) in TABLES {
        cases.iter().for_each(|case| runner.run_case(case));
        let rows = std::mem::take(&mut runner.rows);
        if !options.json && !rows.is_empty() {
            println!("{}", markdown::table(title, &rows));
        }
    }
    runner.passed
}

struct Runner<'a> {
    options: &'a Options,
    scenes: &'a Scenes,
    /// The rows of the table in hand.
    rows: Vec<Row>,
    passed: bool,
}

impl Runner<'_> {
    fn run_case(&mut self, case: &Case) {
        let (options, scenes) = (self.options, self.scenes);
        match case.run {
            Run::Once(measure) if options.selects(case.name) => {
                self.measure(case.name, case.target, || measure(scenes, options.sides));
            }
            Run::EachLevel(measure) if options.selects(case.name) || !options.named_levels(case).is_empty() => {
                if let Err(error) = self.run_levels(case, measure) {
                    self.note_error(case.name, &error);
                }
            }
            _ => {}
        }
    }

    /// Adds a row for each chosen level, and a summary if all the list has run.
    fn run_levels(&mut self, case: &Case, measure: fn(&Scene, Sides) -> Result<Report>) -> Result<()> {
        let (options, levels, first_row) = (self.options, self.scenes.real()?, self.rows.len());
        let named = options.named_levels(case);
        for name in &named {
            anyhow::ensure!(levels.iter().any(|level| level.name == *name), "the list has no level {name:?}");
        }
        for level in levels.iter().filter(|level| options.selects(case.name) || named.contains(&&*level.name)) {
            self.measure(&format!("{}/{}", case.name, level.name), None, || measure(&level.scene, options.sides));
        }
        if let Some(report) = summarise(&self.rows[first_row..]).filter(|_| self.rows.len() - first_row == levels.len())
        {
            self.add(Row { case: case.name.to_owned(), target: case.target, report });
        }
        Ok(())
    }

    fn measure(&mut self, case: &str, target: Option<f64>, measure: impl FnOnce() -> Result<Report>) {
        let start = Instant::now();
        match measure() {
            Ok(report) => {
                // A table is printed only once it is whole, so this shows that the run is getting on.
                eprintln!("{case}: ran for {:.0} s", start.elapsed().as_secs_f64());
                self.add(Row { case: case.to_owned(), target, report });
            }
            Err(error) => self.note_error(case, &error),
        }
    }

    fn add(&mut self, row: Row) {
        if self.options.json {
            println!("{}", json::line(&row));
        }
        row.report.faults.iter().for_each(|fault| self.fail(&row.case, fault));
        self.rows.push(row);
    }

    fn note_error(&mut self, case: &str, error: &anyhow::Error) {
        if error.is::<Absent>() {
            eprintln!("{case}: skipped: {error}");
        } else {
            self.fail(case, &format!("{error:#}"));
        }
    }

    fn fail(&mut self, case: &str, fault: &str) {
        eprintln!("{case}: FAILED: {fault}");
        self.passed = false;
    }
}
