//! The warnings of a bake, each with a kind and a severity so that a check can pass or fail on them.

use std::collections::BTreeSet;
use std::fmt;

use wayfare::{Level, Severity};

use super::file::Scene;
use super::span::TableSpan;
use crate::escape::escape_controls;
use crate::level::{AreaRule, unused_areas};
use crate::text::quote;

/// A probable mistake that a bake found. It has no position in the level, and it prints as a sentence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BakeFinding {
    /// The kind's name, for logs: `unmatched_pattern`, `unused_area` or `no_ground`.
    pub kind: &'static str,
    /// The severity is an error if agents can walk where the scene forbids it, and otherwise a warning.
    pub severity: Severity,
    /// The line of the scene that it is about, if there is one.
    pub line: Option<usize>,
    /// The pattern or the area that it is about, exactly as it was given.
    pub name: Option<String>,
    message: String,
}

impl fmt::Display for BakeFinding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&escape_controls(&self.message))
    }
}

impl BakeFinding {
    /// Reports that a scene with a volume has nothing to walk on.
    pub(super) fn no_ground(span: &TableSpan, error: &wayfare::Error) -> Self {
        let message = format!("{error}; for fliers alone, set ground = false");
        Self { kind: "no_ground", severity: Severity::Warning, line: span.line, name: None, message }
    }
}

impl Scene {
    /// Reports each of the `unmatched` rules, and each other area that no triangle got.
    pub(super) fn area_findings(&self, level: &Level, unmatched: &[&AreaRule]) -> Vec<BakeFinding> {
        let of_rule = |rule: &&AreaRule| {
            let (pattern, area) = (quote(&rule.pattern), quote(&rule.area));
            let spec = self.areas.iter().find(|spec| spec.rules().any(|own| own == **rule));
            let message = format!("the pattern {pattern} of the area {area} matches nothing");
            BakeFinding {
                kind: "unmatched_pattern",
                line: spec.and_then(|spec| spec.span.line_of("match")),
                name: Some(rule.pattern.clone()),
                ..self.area_finding(&rule.area, message)
            }
        };
        let reported: BTreeSet<&str> = unmatched.iter().map(|rule| &*rule.area).collect();
        let unused = unused_areas(level).into_iter().filter(|area| !reported.contains(area));
        let of_area = |area| self.area_finding(area, format!("no triangle got the area {}", quote(area)));
        unmatched.iter().map(of_rule).chain(unused.map(of_area)).collect()
    }

    fn area_finding(&self, area: &str, mut message: String) -> BakeFinding {
        let specs = || self.areas.iter().filter(|spec| spec.name == area);
        let mut severity = Severity::Warning;
        if specs().any(|spec| spec.impassable == Some(true)) {
            severity = Severity::Error;
            message += ", so ground that is meant to be impassable stays walkable";
        }
        let line = specs().next().and_then(|spec| spec.span.line);
        BakeFinding { kind: "unused_area", severity, line, name: Some(area.into()), message }
    }

    /// Formats a finding as a warning that names the file.
    pub(super) fn warning_of(&self, finding: &BakeFinding) -> String {
        self.warning(&TableSpan { line: finding.line, keys: Vec::new() }, "", finding.message.clone())
    }
}
