//! The answer of the commands that choose a place: where it is, and the way there.

use std::fmt::{self, Display};

use serde::Serialize;
use wayfare::{DVec3, Location, Path};

use crate::output::{OFF_MESH, WorldPoint};

#[derive(Serialize)]
pub struct PlaceAnswer {
    status: &'static str,
    position: Option<WorldPoint>,
    cost: Option<f32>,
    points: Vec<WorldPoint>,
}

impl PlaceAnswer {
    pub const NONE: Self = Self { status: "none", position: None, cost: None, points: Vec::new() };
    pub const OFF_MESH: Self = Self { status: "invalid", position: None, cost: None, points: Vec::new() };

    pub fn new(origin: DVec3, place: Location, path: &Path) -> Self {
        let points = path.points().iter().map(|&point| WorldPoint::new(origin, point)).collect();
        Self {
            status: "found",
            position: Some(WorldPoint::new(origin, place.position)),
            cost: Some(path.cost()),
            points,
        }
    }
}

impl Display for PlaceAnswer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.position.zip(self.cost) {
            Some((position, cost)) => write!(f, "found: {position}, cost {cost:.3}"),
            None if self.status == "invalid" => f.write_str(OFF_MESH),
            None => f.write_str("none: no place in range will do"),
        }?;
        self.points.iter().try_for_each(|point| write!(f, "\n  {point}"))
    }
}
