//! Finds what lies under the pointer, by casting a ray from the eye.

use glam::Vec3;
use wayfare::Surface;

#[derive(Clone, Copy)]
pub struct PickRay {
    pub eye: Vec3,
    /// The ray's direction, of unit length.
    pub direction: Vec3,
    /// The height above which everything is hidden, and so cannot be picked.
    pub ceiling: f32,
}

impl PickRay {
    /// Returns the nearest point at which the ray hits one of the surfaces.
    pub fn hit<'a>(&self, surfaces: impl IntoIterator<Item = &'a Surface>) -> Option<Vec3> {
        let triangles = surfaces.into_iter().flat_map(|surface| &surface.triangles);
        let hits = triangles.filter_map(|&triangle| self.distance(triangle));
        hits.filter(|&distance| self.at(distance).y <= self.ceiling).min_by(f32::total_cmp).map(|far| self.at(far))
    }

    /// Returns the point at which the ray meets a horizontal plane.
    pub fn at_height(&self, height: f32) -> Option<Vec3> {
        Some((height - self.eye.y) / self.direction.y).filter(|far| (0.0..1e5).contains(far)).map(|far| self.at(far))
    }

    /// Returns the item of the nearest ball that the ray passes through. Each ball is an item, a centre and a radius.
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
