//! Splits the shapes of items into convex parts, and tests those against segments and cubes.

use glam::{DVec3, Quat, Vec2, Vec3};

use super::aabb::Aabb;
use super::frame::VolumeFrame;
use super::node::Cube;
use crate::carve::{Shape, ShapeKind, circle, convex_pieces};
use crate::math::geometry::{Rect, cyclic_pairs, from_xz, signed_area, to_xz};

/// A shape with its position and rotation, in metres.
#[derive(Clone, Debug, PartialEq)]
pub struct ItemShape {
    pub shape: Shape,
    pub position: Vec3,
    pub rotation: Quat,
}

/// A convex polyhedron or a capsule, in cells.
pub struct ItemPart {
    pub aabb: Aabb,
    form: PartForm,
}

enum PartForm {
    /// Each face's outward unit normal, and the face's distance from zero along it.
    Faces(Vec<(DVec3, f64)>),
    /// The ends of the axis, and the radius.
    Capsule([DVec3; 2], f64),
}

impl ItemShape {
    /// Returns the shape's convex parts, in cells.
    pub fn parts(&self, frame: &VolumeFrame) -> Vec<ItemPart> {
        let turn = self.rotation.as_dquat().normalize();
        let place = |point: Vec3| frame.to_exact_cells(turn * point.as_dvec3() + self.position.as_dvec3());
        let prism = |outline: &[Vec2], height: f32| {
            let winding = signed_area(outline.iter().copied()).signum() as f32;
            let sides = cyclic_pairs(outline).map(|(a, b)| (from_xz((a - b).perp() * winding, 0.0), from_xz(a, 0.0)));
            let faces = sides.chain([-0.5, 0.5].map(|side| (Vec3::Y * side, Vec3::Y * side * height)));
            let faces = faces.map(|(normal, at)| (turn * normal.as_dvec3().normalize_or_zero(), place(at)));
            let corners = outline.iter().flat_map(|&at| [-0.5, 0.5].map(|side| place(from_xz(at, side * height))));
            ItemPart::new(faces, corners.collect(), frame.graze)
        };
        match &self.shape.0 {
            &ShapeKind::Cuboid(size) => {
                vec![prism(&Rect { min: to_xz(size) / -2.0, max: to_xz(size) / 2.0 }.corners(), size.y)]
            }
            &ShapeKind::Cylinder { radius, height } => vec![prism(&circle(radius), height)],
            ShapeKind::Prism { outline, height } => {
                convex_pieces(outline).iter().map(|piece| prism(piece, *height)).collect()
            }
            ShapeKind::Convex(points) => vec![ItemPart::hull(&self.shape, points, place, frame.graze)],
            &ShapeKind::Capsule { radius, height } => {
                let (ends, radius) =
                    ([-1.0, 1.0].map(|side| place(Vec3::Y * side * (height / 2.0 - radius))), radius / frame.unit);
                let aabb = Aabb::around(ends.map(|end| end.as_vec3())).grown(radius);
                vec![ItemPart { aabb, form: PartForm::Capsule(ends, radius.into()) }]
            }
        }
    }
}

impl ItemPart {
    fn new(faces: impl Iterator<Item = (DVec3, DVec3)>, corners: Vec<DVec3>, graze: f64) -> Self {
        let faces: Vec<_> =
            faces.filter(|face| face.0 != DVec3::ZERO).map(|(normal, at)| (normal, normal.dot(at))).collect();
        let middle = corners.iter().sum::<DVec3>() / corners.len() as f64;
        // A part is shrunk by `graze`, so that it does not fill cells that it only touches. A very thin part is grown
        // instead, or it could slip between two layers of cells.
        let is_thick = faces.iter().all(|face| face.1 - face.0.dot(middle) > 40.0 * graze);
        let (growth, graze) = if is_thick { (0.0, graze) } else { (10.0 * graze as f32, -graze) };
        let aabb = Aabb::around(corners.iter().map(|corner| corner.as_vec3())).grown(growth);
        Self { aabb, form: PartForm::Faces(faces.into_iter().map(|(normal, at)| (normal, at - graze)).collect()) }
    }

    /// Makes the convex hull of some points. A hull without triangles becomes a thin capsule.
    fn hull(shape: &Shape, points: &[Vec3], place: impl Fn(Vec3) -> DVec3, graze: f64) -> Self {
        let (mesh, corners) =
            (shape.to_mesh().unwrap_or_default(), points.iter().map(|&point| place(point)).collect::<Vec<_>>());
        let furthest = |measure: &dyn Fn(DVec3) -> f64| {
            corners.iter().copied().max_by(|&a, &b| measure(a).total_cmp(&measure(b))).unwrap_or_default()
        };
        if mesh.triangles().is_empty() {
            let end = furthest(&|corner| corner.distance(corners[0]));
            let ends = [end, furthest(&|corner| corner.distance(end))];
            return Self {
                aabb: Aabb::around(ends.map(|end| end.as_vec3())).grown(10.0 * graze as f32),
                form: PartForm::Capsule(ends, graze),
            };
        }
        // Each plane is moved out to the furthest point, so that rounding can only make the hull larger.
        let faces = (0..mesh.triangles().len()).map(|triangle| {
            let [a, b, c] = mesh.corners(triangle).map(&place);
            let normal = (b - a).cross(c - a).normalize_or_zero();
            (normal, furthest(&|corner| normal.dot(corner)))
        });
        Self::new(faces, corners.clone(), graze)
    }

    /// Returns the fractions of a segment at which it enters and leaves this part.
    pub fn clip(&self, ends: [Vec3; 2]) -> Option<[f32; 2]> {
        let [from, to] = ends.map(|end| end.as_dvec3());
        let shares = match &self.form {
            PartForm::Faces(faces) => faces.iter().try_fold([0.0, 1.0], |shares, &(normal, at)| {
                behind(shares, normal.dot(from) - at, normal.dot(to) - at)
            }),
            &PartForm::Capsule([a, b], radius) => {
                let (axis, length) = (b - a).normalize_and_length();
                let [start, end] = [from, to].map(|point| (point - a).dot(axis));
                let shaft = within(from - a - axis * start, to - from - axis * (end - start), radius)
                    .and_then(|shares| behind(behind(shares, -start, -end)?, start - length, end - length));
                let pieces = [within(from - a, to - from, radius), within(from - b, to - from, radius), shaft];
                let on_segment = pieces.into_iter().flatten().filter(|shares| shares[0] <= 1.0 && shares[1] >= 0.0);
                on_segment.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
            }
        };
        shares.map(|shares| shares.map(|share| share.clamp(0.0, 1.0) as f32 + 0.0))
    }

    /// Returns `Some(true)` if a cube is wholly inside this part, `Some(false)` if it is plainly outside, and otherwise
    /// `None`.
    pub fn contains_cube(&self, cube: Cube) -> Option<bool> {
        let half = f64::from(cube.side()) / 2.0;
        let middle = cube.min.as_dvec3() + half;
        let (nearest, furthest) = match &self.form {
            _ if !self.aabb.overlaps(cube.aabb()) => return Some(false),
            PartForm::Faces(faces) => faces.iter().fold((f64::MIN, f64::MIN), |(nearest, furthest), &(normal, at)| {
                let (height, reach) = (normal.dot(middle) - at, normal.abs().element_sum() * half);
                (nearest.max(height - reach), furthest.max(height + reach))
            }),
            &PartForm::Capsule([a, b], radius) => {
                let along = ((middle - a).dot(b - a) / (b - a).length_squared().max(1e-12)).clamp(0.0, 1.0);
                let (away, distance) = (middle - a - (b - a) * along).normalize_and_length();
                (distance - radius - away.abs().element_sum() * half, distance - radius + 3f64.sqrt() * half)
            }
        };
        (nearest >= 0.0 || furthest <= 0.0).then_some(nearest < 0.0)
    }
}

/// Returns the range of `t` for which `start + t * way` is within `radius` of zero.
fn within(start: DVec3, way: DVec3, radius: f64) -> Option<[f64; 2]> {
    let (along, squared, excess) = (start.dot(way), way.length_squared(), start.length_squared() - radius * radius);
    if squared < 1e-18 {
        return (excess <= 0.0).then_some([0.0, 1.0]);
    }
    let root = Some(along * along - squared * excess).filter(|&square| square >= 0.0)?.sqrt();
    Some([(-along - root) / squared, (-along + root) / squared])
}

/// Narrows a range of fractions to where a value that runs linearly from `start` at 0 to `end` at 1 is not positive.
fn behind([first, last]: [f64; 2], start: f64, end: f64) -> Option<[f64; 2]> {
    let shares = match (start > 0.0, end > 0.0) {
        (true, true) => return None,
        (true, false) => [first.max(start / (start - end)), last],
        (false, true) => [first, last.min(start / (start - end))],
        (false, false) => [first, last],
    };
    (shares[0] <= shares[1]).then_some(shares)
}
