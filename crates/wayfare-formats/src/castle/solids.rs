//! The closed shapes that the castle is put together from. Plan positions are (x, z).

use std::ops::Range;

use wayfare::{Affine3A, Error, Level, TriMesh, Vec2, Vec3};

/// The number of sides of a round tower.
const FACETS: u32 = 24;

/// Returns the point at `radius` from `centre`, where 0 degrees is towards +Z and 90 is towards +X.
pub(super) fn around(centre: Vec2, radius: f32, degrees: f32) -> Vec2 {
    let turn = Vec2::from_angle(degrees.to_radians());
    centre + radius * Vec2::new(turn.y, turn.x)
}

fn ring(centre: Vec2, radius: f32, y: f32, facets: u32) -> Vec<Vec3> {
    (0..facets).map(|k| at_height(around(centre, radius, 360.0 * k as f32 / facets as f32), y)).collect()
}

pub(super) fn at_height(plan: Vec2, y: f32) -> Vec3 {
    Vec3::new(plan.x, y, plan.y)
}

/// Adds solids to a level.
pub(super) struct SolidBuilder<'a> {
    pub(super) level: &'a mut Level,
    /// The transform that is applied to every solid.
    pub(super) transform: Affine3A,
}

impl SolidBuilder<'_> {
    pub(super) fn block(&mut self, x: Range<f32>, y: Range<f32>, z: Range<f32>) -> Result<(), Error> {
        let plan = [(x.start, z.start), (x.start, z.end), (x.end, z.end), (x.end, z.start)];
        self.prism(&plan.map(Vec2::from), y)
    }

    /// Adds a round solid with a bottom and a top radius: a tower, a buttress or a roof.
    pub(super) fn frustum(&mut self, centre: Vec2, radii: [f32; 2], y: Range<f32>) -> Result<(), Error> {
        self.loft(&ring(centre, radii[0], y.start, FACETS), &ring(centre, radii[1], y.end, FACETS))
    }

    /// Adds a [`frustum`](Self::drum) with only seven sides, for trees and boulders.
    pub(super) fn rough_frustum(&mut self, centre: Vec2, radii: [f32; 2], y: Range<f32>) -> Result<(), Error> {
        self.loft(&ring(centre, radii[0], y.start, 7), &ring(centre, radii[1], y.end, 7))
    }

    /// Adds a segment of a ring, with straight sides.
    pub(super) fn wedge(
        &mut self,
        centre: Vec2,
        radii: Range<f32>,
        degrees: Range<f32>,
        y: Range<f32>,
    ) -> Result<(), Error> {
        let plan = [
            (radii.start, degrees.start),
            (radii.end, degrees.start),
            (radii.end, degrees.end),
            (radii.start, degrees.end),
        ];
        self.prism(&plan.map(|(radius, degrees)| around(centre, radius, degrees)), y)
    }

    /// Adds a convex outline of (x, y) points, extruded along Z. They run counter-clockwise when seen from +Z.
    pub(super) fn extrude(&mut self, outline: &[Vec2], z: Range<f32>) -> Result<(), Error> {
        let at = |z| outline.iter().map(|point| point.extend(z)).collect::<Vec<_>>();
        self.loft(&at(z.start), &at(z.end))
    }

    fn prism(&mut self, plan: &[Vec2], y: Range<f32>) -> Result<(), Error> {
        let at = |y| plan.iter().map(|&point| at_height(point, y)).collect::<Vec<_>>();
        self.loft(&at(y.start), &at(y.end))
    }

    /// Adds the solid between two convex rings, which both run counter-clockwise when seen from beyond `top`.
    fn loft(&mut self, bottom: &[Vec3], top: &[Vec3]) -> Result<(), Error> {
        let count = bottom.len() as u32;
        let sides =
            (0..count).map(|a| (a, (a + 1) % count)).flat_map(|(a, b)| [[a, b, count + b], [a, count + b, count + a]]);
        let caps = (1..count - 1).flat_map(|k| [[0, k + 1, k], [count, count + k, count + k + 1]]);
        self.level.add(&TriMesh::new(bottom.iter().chain(top).copied(), sides.chain(caps))?, self.transform).map(drop)
    }
}
