//! A finding as `check` and `path --explain` print it, as text or as JSON.

use std::fmt::{self, Display};

use serde::{Serialize, Serializer};
use wayfare::{DVec3, Finding, Severity};
use wayfare_formats::BakeFinding;

use crate::output::WorldPoint;

#[derive(Serialize)]
pub struct PrintedFinding {
    #[serde(serialize_with = "by_name")]
    pub severity: Severity,
    pub kind: &'static str,
    /// Where the finding is. A finding about a pattern or an area has no position.
    position: Option<WorldPoint>,
    #[serde(skip_serializing_if = "Option::is_none")]
    measure: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    pub message: String,
}

impl PrintedFinding {
    pub fn new(origin: DVec3, finding: &Finding, line: Option<usize>) -> Self {
        Self {
            severity: finding.severity(),
            kind: finding.kind.name(),
            position: Some(WorldPoint::new(origin, finding.position)),
            measure: finding.kind.measure(),
            line,
            name: finding.object.clone(),
            message: finding.to_string(),
        }
    }

    pub fn of_bake(finding: &BakeFinding) -> Self {
        let BakeFinding { severity, kind, line, name, position, .. } = finding.clone();
        let position = position.map(WorldPoint::from);
        Self { severity, kind, position, measure: None, line, name, message: finding.to_string() }
    }
}

fn by_name<S: Serializer>(severity: &Severity, serializer: S) -> std::result::Result<S::Ok, S::Error> {
    serializer.serialize_str(severity.name())
}

impl Display for PrintedFinding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map_or(String::new(), |line| format!("line {line}: "));
        write!(f, "{}: {line}{}", self.severity.name(), self.message)
    }
}
