//! How a level file is to be read.

use std::cell::Cell;
use std::path::PathBuf;

use wayfare::{Area, Areas, DVec3, Error};

/// How to read a level file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Metres per unit of the file: 0.01 for centimetres. Positive; 1 by default.
    pub scale: f64,
    /// The file's axis that points up.
    pub up: Up,
    /// Rules that give triangles an area by name. The first that matches counts; without one a triangle is plain ground.
    pub areas: Vec<AreaRule>,
    /// A folder in which a glTF file's buffers may lie, besides the file's own. A buffer anywhere else is an error,
    /// since a level could otherwise turn any file on the machine into vertices.
    pub buffer_folder: Option<PathBuf>,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self { scale: 1.0, up: Up::Y, areas: Vec::new(), buffer_folder: None }
    }
}

impl ReadOptions {
    /// From the file's space to the world's. It never mirrors.
    pub(super) fn place(&self, point: DVec3) -> DVec3 {
        match self.up {
            Up::Y => point * self.scale,
            Up::Z => DVec3::new(point.x, point.z, 0.0 - point.y) * self.scale,
        }
    }
}

/// The axis of a file that points up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Up {
    /// As in Wayfare and glTF.
    #[default]
    Y,
    /// As in most CAD tools: x, y, z is read as x, z, -y.
    Z,
}

/// Gives an area to the triangles that carry a certain name.
///
/// A triangle carries the names of its OBJ material, object and groups; of its glTF material, mesh, node and the nodes
/// above that; or of its solid in a text STL.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AreaRule {
    /// A whole name, in which `*` stands for any text. Case is ignored.
    pub pattern: String,
    /// The name of the area.
    pub area: String,
}

impl AreaRule {
    /// The rule that gives `area` to names that match `pattern`.
    pub fn new(pattern: impl Into<String>, area: impl Into<String>) -> Self {
        Self { pattern: pattern.into(), area: area.into() }
    }
}

/// The first rule that a name matches. The least of several marks is the one that counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Mark {
    rule: usize,
    pub(super) area: Area,
}

impl Mark {
    pub(super) const NONE: Self = Self { rule: usize::MAX, area: Area::GROUND };
}

/// The area rules, ready for matching.
pub(super) struct Marker(Vec<Rule>);

struct Rule {
    pattern: String,
    area: Area,
    has_matched: Cell<bool>,
}

impl Marker {
    pub(super) fn new(rules: &[AreaRule], areas: &mut Areas) -> Result<Self, Error> {
        let prepare = |rule: &AreaRule| {
            Ok(Rule {
                pattern: rule.pattern.to_lowercase(),
                area: areas.define(&rule.area)?,
                has_matched: false.into(),
            })
        };
        Ok(Self(rules.iter().map(prepare).collect::<Result<_, Error>>()?))
    }

    pub(super) fn mark(&self, name: &str) -> Mark {
        if self.0.is_empty() || name.is_empty() {
            return Mark::NONE;
        }
        let name = name.to_lowercase();
        let matching = self.0.iter().enumerate().filter(|(_, rule)| matches(&rule.pattern, &name));
        matching.fold(Mark::NONE, |first, (number, rule)| {
            rule.has_matched.set(true);
            first.min(Mark { rule: number, area: rule.area })
        })
    }

    /// The numbers of the rules that no name has matched.
    pub(super) fn unmatched(&self) -> Vec<usize> {
        (0..self.0.len()).filter(|&number| !self.0[number].has_matched.get()).collect()
    }
}

fn matches(pattern: &str, name: &str) -> bool {
    let Some((head, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, tail) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = name.strip_prefix(head).and_then(|name| name.strip_suffix(tail));
    inner.and_then(|inner| middle.split('*').try_fold(inner, |left, part| Some(left.split_once(part)?.1))).is_some()
}
