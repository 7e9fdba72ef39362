//! The warnings of a bake, each with a kind and a severity so that a check can pass or fail on them.

use std::collections::BTreeSet;
use std::fmt;

use wayfare::{DVec3, Error, Finding, FindingKind, Level, Severity};

use super::file::Scene;
use super::span::TableSpan;
use crate::escape::escape_controls;
use crate::level::{AreaRule, unmatched_warning, unused_areas};
use crate::origin::to_world;
use crate::text::quote;

/// How many pieces that have lost their ground are named, so that a level with hundreds stays readable.
const MAX_NAMED_PIECES: usize = 10;

/// A probable mistake that a bake found. It prints as a sentence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BakeFinding {
    /// The kind's name, for logs: `unmatched_pattern`, `unused_area`, `no_ground`, or one of those of
    /// [`World::lost_ground`](wayfare::World::lost_ground).
    pub kind: &'static str,
    /// The severity is an error if agents can walk where the scene forbids it, and otherwise a warning.
    pub severity: Severity,
    /// The line of the scene that it is about, if there is one.
    pub line: Option<usize>,
    /// The pattern, the area or the object that it is about, exactly as it was given.
    pub name: Option<String>,
    /// Where it is, in the level's own coordinates, if it has a place.
    pub position: Option<DVec3>,
    message: String,
}

impl fmt::Display for BakeFinding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&escape_controls(&self.message))
    }
}

impl BakeFinding {
    /// Reports that a scene with a volume has nothing to walk on.
    pub(super) fn no_ground(span: &TableSpan, error: &Error) -> Self {
        let message = format!("{error}; for fliers alone, set ground = false");
        Self { kind: "no_ground", severity: Severity::Warning, line: span.line, name: None, position: None, message }
    }

    /// Reports a pattern of the option `key` that chose no triangle.
    pub(super) fn unmatched_pattern(key: &str, pattern: String, line: Option<usize>) -> Self {
        let (kind, message) = ("unmatched_pattern", unmatched_warning(key, &pattern));
        Self { kind, severity: Severity::Warning, line, name: Some(pattern), position: None, message }
    }

    /// Reports the first pieces that have lost their ground, each with the flag that settles it.
    pub(super) fn of_lost_ground(lost: &[Finding], origin: DVec3) -> Vec<Self> {
        let describe = |finding: &Finding| {
            let pattern = format!("{:?}", finding.object.as_deref().unwrap_or("*"));
            let remedy = match finding.kind {
                FindingKind::ZUp => "if so, pass --up z".to_owned(),
                FindingKind::SolidSky if finding.object.is_none() => "if it is a sky, name it and pass --ignore".into(),
                FindingKind::SolidSky => format!("if it is a sky, pass --ignore {pattern}"),
                _ => format!("if that is a mistake, pass --two-sided {pattern}"),
            };
            Self {
                kind: finding.kind.name(),
                severity: finding.severity(),
                line: None,
                name: finding.object.clone(),
                position: Some(to_world(origin, finding.position)),
                message: format!("{finding}; {remedy}"),
            }
        };
        let mut findings = Vec::from_iter(lost.iter().take(MAX_NAMED_PIECES).map(describe));
        if let Some(last) = findings.last_mut().filter(|_| lost.len() > MAX_NAMED_PIECES) {
            last.message += &format!("; {} more pieces have lost their ground", lost.len() - MAX_NAMED_PIECES);
        }
        findings
    }
}

/// Adds to the library's guess at why nothing is walkable the flag that would settle it.
pub(super) fn with_remedy(error: Error) -> Error {
    match error {
        Error::NothingWalkable(cause) if cause.contains("Z up") => Error::NothingWalkable(cause + ", by --up z"),
        Error::NothingWalkable(cause) if cause.contains("face downwards") => {
            Error::NothingWalkable(cause + ", unless you pass --two-sided \"*\"")
        }
        error => error,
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
        BakeFinding { kind: "unused_area", severity, line, name: Some(area.into()), position: None, message }
    }

    /// Formats a finding as a warning that names the file.
    pub(super) fn warning_of(&self, finding: &BakeFinding) -> String {
        self.warning(&TableSpan { line: finding.line, keys: Vec::new() }, "", finding.message.clone())
    }
}
