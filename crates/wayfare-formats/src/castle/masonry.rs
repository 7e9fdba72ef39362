//! The closed shapes that the castle is put together from. Plan positions are (x, z).

use std::ops::Range;

use wayfare::{Affine3A, Error, Level, TriMesh, Vec2, Vec3};

/// Sides of a round tower.
const FACETS: u32 = 24;

/// The point `radius` from `centre`: 0 degrees is +Z, and 90 is +X.
pub(super) fn around(centre: Vec2, radius: f32, degrees: f32) -> Vec2 {
    let turn = Vec2::from_angle(degrees.to_radians());
    centre + radius * Vec2::new(turn.y, turn.x)
}

fn ring(centre: Vec2, radius: f32, y: f32, facets: u32) -> Vec<Vec3> {
    (0..facets).map(|k| lift(around(centre, radius, 360.0 * k as f32 / facets as f32), y)).collect()
}

pub(super) fn lift(plan: Vec2, y: f32) -> Vec3 {
    Vec3::new(plan.x, y, plan.y)
}

/// Adds solids to a level.
pub(super) struct Mason<'a> {
    pub(super) level: &'a mut Level,
    /// Applied to everything that is added.
    pub(super) transform: Affine3A,
}

impl Mason<'_> {
    pub(super) fn block(&mut self, x: Range<f32>, y: Range<f32>, z: Range<f32>) -> Result<(), Error> {
        let plan = [(x.start, z.start), (x.start, z.end), (x.end, z.end), (x.end, z.start)];
        self.prism(&plan.map(Vec2::from), y)
    }

    /// A round tower or, with radii that differ, a buttress or a roof.
    pub(super) fn drum(&mut self, centre: Vec2, radii: [f32; 2], y: Range<f32>) -> Result<(), Error> {
        self.loft(&ring(centre, radii[0], y.start, FACETS), &ring(centre, radii[1], y.end, FACETS))
    }

    /// Like [`drum`](Self::drum), with few sides.
    pub(super) fn rough_drum(&mut self, centre: Vec2, radii: [f32; 2], y: Range<f32>) -> Result<(), Error> {
        self.loft(&ring(centre, radii[0], y.start, 7), &ring(centre, radii[1], y.end, 7))
    }

    /// A straight piece of a ring.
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

    /// A convex outline of (x, y), counter-clockwise seen from +Z, drawn out along Z.
    pub(super) fn extrude(&mut self, outline: &[Vec2], z: Range<f32>) -> Result<(), Error> {
        let at = |z| outline.iter().map(|point| point.extend(z)).collect::<Vec<_>>();
        self.loft(&at(z.start), &at(z.end))
    }

    fn prism(&mut self, plan: &[Vec2], y: Range<f32>) -> Result<(), Error> {
        let at = |y| plan.iter().map(|&point| lift(point, y)).collect::<Vec<_>>();
        self.loft(&at(y.start), &at(y.end))
    }

    /// The solid between two convex rings, both counter-clockwise seen from beyond `top`.
    fn loft(&mut self, bottom: &[Vec3], top: &[Vec3]) -> Result<(), Error> {
        let count = bottom.len() as u32;
        let sides =
            (0..count).map(|a| (a, (a + 1) % count)).flat_map(|(a, b)| [[a, b, count + b], [a, count + b, count + a]]);
        let caps = (1..count - 1).flat_map(|k| [[0, k + 1, k], [count, count + k, count + k + 1]]);
        self.level.add(&TriMesh::new(bottom.iter().chain(top).copied(), sides.chain(caps))?, self.transform).map(drop)
    }
}
