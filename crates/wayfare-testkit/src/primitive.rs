//! Builds the open surfaces and convex solids that generated levels are made of.

use glam::{Affine3A, Vec3, vec3};

/// The corners of a triangle, counter-clockwise as seen from its front.
pub type Triangle = [Vec3; 3];

/// An open surface of triangles, or a convex solid.
#[derive(Clone, Debug, Default)]
pub struct Primitive {
    /// What the bake is given.
    pub(crate) triangles: Vec<Triangle>,
    /// The bottom that a solid lacks. Only the oracle sees it, to know how far down the solid goes.
    pub(crate) missing_bottom: Vec<Triangle>,
    pub(crate) is_solid: bool,
}

impl Primitive {
    /// One convex face, which looks to the side from which its corners run counter-clockwise.
    pub fn face(corners: &[Vec3]) -> Self {
        Self { triangles: fan(corners).collect(), ..Self::default() }
    }

    /// A level rectangle that faces up, between two corners given as X and Z.
    pub fn floor(min: [f32; 2], max: [f32; 2], y: f32) -> Self {
        Self::face(&rectangle(min, max, y))
    }

    /// A solid box that is square to the axes.
    pub fn block(min: [f32; 3], max: [f32; 3]) -> Self {
        let ring = |y| rectangle([min[0], min[2]], [max[0], max[2]], y).to_vec();
        Self::loft(&[ring(min[1]), ring(max[1])])
    }

    /// A solid through rings of equally many corners. Each runs counter-clockwise as seen from the next.
    pub fn loft(rings: &[Vec<Vec3>]) -> Self {
        let first: Vec<_> = rings[0].iter().rev().copied().collect();
        let mut triangles: Vec<_> = fan(&first).chain(fan(&rings[rings.len() - 1])).collect();
        for (lower, upper) in rings.iter().zip(&rings[1..]) {
            for (k, next) in (0..lower.len()).map(|k| (k, (k + 1) % lower.len())) {
                triangles.extend(fan(&[lower[k], lower[next], upper[next], upper[k]]));
            }
        }
        Self { triangles, missing_bottom: Vec::new(), is_solid: true }
    }

    /// An upright solid with regular sides.
    pub fn cylinder(radius: f32, sides: usize, bottom: f32, top: f32) -> Self {
        Self::loft(&[circle(radius, sides, bottom), circle(radius, sides, top)])
    }

    /// A surface that faces up, through the points of a grid whose columns go along X and whose rows go along Z.
    pub fn grid(columns: usize, rows: usize, point: impl Fn(usize, usize) -> Vec3) -> Self {
        let mut triangles = Vec::new();
        for (i, j) in (0..columns).flat_map(|i| (0..rows).map(move |j| (i, j))) {
            triangles.extend(fan(&[point(i, j), point(i, j + 1), point(i + 1, j + 1), point(i + 1, j)]));
        }
        Self { triangles, ..Self::default() }
    }

    /// Deletes the faces that look straight down. The solid must then stand in the ground to remain one.
    pub fn without_bottom(mut self) -> Self {
        let looks_down = |&[a, b, c]: &Triangle| (b - a).cross(c - a).normalize_or_zero().y < -0.99;
        (self.missing_bottom, self.triangles) = self.triangles.into_iter().partition(looks_down);
        self
    }

    /// Gives an open surface a back face.
    pub fn two_sided(mut self) -> Self {
        self.triangles = self.triangles.iter().flat_map(|&[a, b, c]| [[a, b, c], [c, b, a]]).collect();
        self
    }

    /// Applies a transform that does not mirror.
    pub fn moved(self, transform: Affine3A) -> Self {
        self.mapped(|point| transform.transform_point3(point))
    }

    pub(crate) fn mapped(mut self, map: impl Fn(Vec3) -> Vec3) -> Self {
        for triangle in self.triangles.iter_mut().chain(&mut self.missing_bottom) {
            *triangle = triangle.map(&map);
        }
        self
    }

    /// Cuts each triangle into four.
    pub(crate) fn subdivided(self) -> Self {
        let quarters = |[a, b, c]: Triangle| {
            let (ab, bc, ca) = ((a + b) / 2.0, (b + c) / 2.0, (c + a) / 2.0);
            [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]
        };
        let cut = |triangles: Vec<Triangle>| triangles.into_iter().flat_map(quarters).collect();
        Self { triangles: cut(self.triangles), missing_bottom: cut(self.missing_bottom), ..self }
    }
}

/// A level ring that runs counter-clockwise as seen from above.
pub fn circle(radius: f32, sides: usize, y: f32) -> Vec<Vec3> {
    let angles = (0..sides).map(|k| std::f32::consts::TAU * k as f32 / sides as f32);
    angles.map(|angle| vec3(radius * libm::sinf(angle), y, radius * libm::cosf(angle))).collect()
}

/// A level rectangle that runs counter-clockwise as seen from above.
pub fn rectangle([x0, z0]: [f32; 2], [x1, z1]: [f32; 2], y: f32) -> [Vec3; 4] {
    [vec3(x0, y, z0), vec3(x0, y, z1), vec3(x1, y, z1), vec3(x1, y, z0)]
}

fn fan(corners: &[Vec3]) -> impl Iterator<Item = Triangle> {
    corners[1..].windows(2).map(|pair| [corners[0], pair[0], pair[1]])
}
