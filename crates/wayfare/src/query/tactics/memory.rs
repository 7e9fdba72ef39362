//! The memory that a query object keeps for tactical queries. It is made on first use, so other queries do not pay for it.

use glam::{Vec2, Vec3};

use crate::mesh::MeshPoint;
use crate::mesh::filter::FilterRules;
use crate::search::{CostField, TileValues};

#[derive(Clone, Debug)]
pub struct TacticsMemory {
    /// The costs from the asker, and those from its threats.
    pub own: CostField,
    pub threats: CostField,
    pub points: Vec<MeshPoint>,
    /// The threats that cannot walk to the asker.
    pub distant: Vec<Vec3>,
    pub part: Vec<Vec2>,
    /// The cost of a metre in each polygon, for a query that has costs of its own.
    pub rates: TileValues<f32>,
}

impl TacticsMemory {
    /// Takes the memory out of `kept`, or makes it if there is none. The caller puts it back.
    pub fn take(kept: &mut Option<Box<Self>>, rules: &FilterRules) -> Box<Self> {
        kept.take().unwrap_or_else(|| {
            let (own, threats) = (CostField::new(rules.clone()), CostField::new(rules.clone()));
            let (points, distant, part, rates) = Default::default();
            Box::new(Self { own, threats, points, distant, part, rates })
        })
    }
}
