//! What lies under the pointer.

use glam::Vec3;
use wayfare::Surface;

#[derive(Clone, Copy)]
pub struct Sight {
    pub eye: Vec3,
    /// Of unit length.
    pub direction: Vec3,
    /// What is higher than this is not seen.
    pub ceiling: f32,
}

impl Sight {
    /// The nearest point of some triangles.
    pub fn hit<'a>(&self, surfaces: impl IntoIterator<Item = &'a Surface>) -> Option<Vec3> {
        let triangles = surfaces.into_iter().flat_map(|surface| &surface.triangles);
        let hits = triangles.filter_map(|&triangle| self.distance(triangle));
        hits.filter(|&distance| self.at(distance).y <= self.ceiling).min_by(f32::total_cmp).map(|far| self.at(far))
    }

    /// Where it meets a level plane.
    pub fn at_height(&self, height: f32) -> Option<Vec3> {
        Some((height - self.eye.y) / self.direction.y).filter(|far| (0.0..1e5).contains(far)).map(|far| self.at(far))
    }

    /// Of those balls that it passes through, the nearest.
    pub fn first<T>(&self, balls: impl Iterator<Item = (T, Vec3, f32)>) -> Option<T> {
        let met = balls.filter_map(|(item, center, radius)| {
            let along = (center - self.eye).dot(self.direction);
            let is_met = along > 0.0 && center.y <= self.ceiling && self.at(along).distance(center) <= radius;
            is_met.then_some((item, along))
        });
        met.min_by(|a, b| a.1.total_cmp(&b.1)).map(|met| met.0)
    }

    fn at(&self, distance: f32) -> Vec3 {
        self.eye + self.direction * distance
    }

    fn distance(&self, corners: [Vec3; 3]) -> Option<f32> {
        let [a, b, c] = corners.map(|corner| corner - self.eye);
        let sides = [(a, b), (b, c), (c, a)].map(|(from, to)| from.cross(to - from).dot(self.direction));
        let is_inside = sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0);
        let normal = (b - a).cross(c - a);
        Some(normal.dot(a) / normal.dot(self.direction)).filter(|&far| is_inside && far > 0.0 && far.is_finite())
    }
}
