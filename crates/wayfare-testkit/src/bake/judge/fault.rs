//! Defines the faults that the judge reports.

use std::fmt;

use glam::Vec3;

use crate::bake::oracle::CELL;

/// A way in which a mesh can be wrong. The most severe come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum FaultKind {
    /// The bake returned an error, or panicked.
    BakeFailed,
    /// The mesh joins two places that the lenient body cannot walk between.
    InventedConnection,
    /// The strict body walks between two places on the mesh that no complete path joins.
    LostConnection,
    /// Neighbouring polygons meet at heights more than the climb apart.
    HighPortal,
    /// A leg of a path crosses a wall, a ledge, or from one storey to another.
    ImpassableLeg,
    /// There is mesh where the lenient body cannot stand.
    InventedGround,
    /// There is no mesh where the strict body can stand.
    LostGround,
    /// The mesh is more than 0.1 m from the ground, and no step is near.
    WrongHeight,
}

impl FaultKind {
    /// Whether it changes where an agent can go. The other kinds concern a patch of ground, most often a sliver at an
    /// edge, or rubble on which the definition of a step leaves a choice.
    pub fn is_severe(self) -> bool {
        self < Self::InventedGround
    }
}

impl fmt::Display for FaultKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(clap::ValueEnum::to_possible_value(self).ok_or(fmt::Error)?.get_name())
    }
}

/// One fault of a mesh.
#[derive(Clone, Debug)]
pub struct Fault {
    /// What is wrong.
    pub kind: FaultKind,
    /// Where it is.
    pub position: Vec3,
    /// How large it is, or which other place it concerns.
    pub detail: String,
}

impl Fault {
    pub(super) fn new(kind: FaultKind, position: Vec3, detail: String) -> Self {
        Self { kind, position, detail }
    }

    /// One fault for a patch of cells, at the one nearest to its middle.
    pub(super) fn of_patch(kind: FaultKind, points: &[Vec3]) -> Self {
        let middle = points.iter().sum::<Vec3>() / points.len() as f32;
        let position = points.iter().min_by(|a, b| a.distance_squared(middle).total_cmp(&b.distance_squared(middle)));
        Self::new(kind, *position.unwrap_or(&middle), format!("{:.3} m²", points.len() as f32 * CELL * CELL))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {}: {}", self.kind, place(self.position), self.detail)
    }
}

/// A point as the command line takes it.
pub(super) fn place(Vec3 { x, y, z }: Vec3) -> String {
    format!("{x:.2},{y:.2},{z:.2}")
}
