//! Describes the ground under a convex outline by its range of heights and the plane that fits it best.

use glam::{Vec2, Vec3};

use crate::math::geometry::{Plane, Rect, ceil, cyclic_pairs, from_xz, height_range, lerp_clamped, to_xz};
use crate::mesh::HeightSurface;

/// The heights of uneven ground are read this many metres apart, which is finer than the smallest piece that is cut.
const SPACING: f32 = 0.5;

/// A close reading takes about this many steps from the middle of a small outline to its furthest corner.
const CLOSE_STEPS: f32 = 6.0;

pub struct GroundProfile {
    /// The lowest and the highest ground.
    pub heights: [f32; 2],
    /// The plane that fits it best, if that was asked for.
    pub plane: Option<Plane>,
    /// The least and the most by which the ground is above that plane.
    pub deviation: [f32; 2],
}

impl GroundProfile {
    /// For ground whose shape between these heights does not matter.
    pub fn level(heights: [f32; 2]) -> Self {
        Self { heights, plane: None, deviation: [0.0; 2] }
    }

    pub fn under(surface: &HeightSurface, outline: &[Vec2]) -> Self {
        Self::sampled(surface, outline, SPACING)
    }

    /// As [`under`](Self::under), for a cut that depends on the deviation. A small outline has so few points at the
    /// usual spacing that those on a stair may all lie in one plane.
    pub fn closely_under(surface: &HeightSurface, outline: &[Vec2]) -> Self {
        let Rect { min, max } = Rect::around(outline.iter().copied());
        Self::sampled(surface, outline, (min.distance(max) / (2.0 * CLOSE_STEPS)).clamp(SPACING / 10.0, SPACING))
    }

    fn sampled(surface: &HeightSurface, outline: &[Vec2], spacing: f32) -> Self {
        if let Some(plane) = surface.plane {
            let heights = height_range(outline.iter().map(|&at| surface.height(at)));
            return Self { heights, plane: Some(plane), deviation: [0.0; 2] };
        }
        let points: Vec<Vec3> = samples(outline, spacing).map(|at| from_xz(at, surface.height(at))).collect();
        let plane = fit(&points);
        let deviation = height_range(points.iter().map(|&point| point.y - plane.height(to_xz(point))));
        Self { heights: height_range(points.iter().map(|point| point.y)), plane: Some(plane), deviation }
    }
}

/// Points all over a convex outline, on copies of it that shrink towards its middle.
fn samples(outline: &[Vec2], spacing: f32) -> impl Iterator<Item = Vec2> {
    let middle = outline[0] + outline.iter().map(|&at| at - outline[0]).sum::<Vec2>() / outline.len() as f32;
    let shares = move |a: Vec2, b: Vec2| {
        let count = ceil(a.distance(b) / spacing).max(1);
        (0..count).map(move |k| k as f32 / count as f32)
    };
    let rungs = cyclic_pairs(outline)
        .flat_map(move |(a, b)| shares(a, middle).map(move |t| [a, b].map(|end| lerp_clamped(end, middle, t))));
    rungs.flat_map(move |[a, b]| shares(a, b).map(move |t| lerp_clamped(a, b, t))).chain([middle])
}

/// The plane of least squares. Across points that lie in a line, it is level.
fn fit(points: &[Vec3]) -> Plane {
    /// This many square metres are added for each point, which keeps the equations solvable.
    const DAMPING: f32 = 1e-5;
    let count = points.len() as f32;
    let centre = points[0] + points.iter().map(|&point| point - points[0]).sum::<Vec3>() / count;
    let (mut squares, mut product, mut rise) = (Vec2::splat(DAMPING * count), 0.0, Vec2::ZERO);
    for offset in points.iter().map(|&point| point - centre) {
        squares += to_xz(offset) * to_xz(offset);
        product += offset.x * offset.z;
        rise += to_xz(offset) * offset.y;
    }
    let slope = Vec2::new(rise.x * squares.y - rise.y * product, rise.y * squares.x - rise.x * product);
    let slope = slope / (squares.x * squares.y - product * product);
    Plane { point: centre, slope: if slope.is_finite() { slope } else { Vec2::ZERO } }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fitted_plane_is_the_one_that_the_points_lie_in() {
        let outline = [Vec2::new(100.0, 7.0), Vec2::new(103.0, 7.0), Vec2::new(101.0, 9.0)];
        let points: Vec<Vec3> = samples(&outline, SPACING).map(|at| from_xz(at, 0.5 * at.x - 0.25 * at.y)).collect();
        assert!(fit(&points).slope.abs_diff_eq(Vec2::new(0.5, -0.25), 1e-3));
    }
}
