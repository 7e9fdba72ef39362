//! Obstacles as a filler.

use glam::{DVec3, Quat, Vec2, Vec3};

use super::frame::Frame;
use super::grow::Filler;
use super::span::Span;
use super::tree::Cube;
use super::triangles::GRAZE;
use crate::carve::{Form, Shape, circle, convex_pieces};
use crate::geometry::{Rect, lift, plan, ring, signed_area};

/// A shape in its place.
#[derive(Clone, Debug)]
pub struct Block {
    pub shape: Shape,
    pub position: Vec3,
    pub rotation: Quat,
}

pub struct Convex {
    pub span: Span,
    form: Bound,
}

enum Bound {
    /// Each face's outward unit normal, and how far along that it lies.
    Faces(Vec<(DVec3, f64)>),
    Capsule([DVec3; 2], f64),
}

impl Block {
    /// Its convex parts, in cells.
    pub fn parts(&self, frame: &Frame) -> Vec<Convex> {
        let turn = self.rotation.as_dquat().normalize();
        let place = |point: Vec3| frame.to_exact_cells(turn * point.as_dvec3() + self.position.as_dvec3());
        let prism = |outline: &[Vec2], height: f32| {
            let winding = signed_area(outline.iter().copied()).signum() as f32;
            let sides = ring(outline).map(|(a, b)| (lift((a - b).perp() * winding, 0.0), lift(a, 0.0)));
            let faces = sides.chain([-0.5, 0.5].map(|side| (Vec3::Y * side, Vec3::Y * side * height)));
            let faces = faces.map(|(normal, at)| (turn * normal.as_dvec3().normalize_or_zero(), place(at)));
            let corners = outline.iter().flat_map(|&at| [-0.5, 0.5].map(|side| place(lift(at, side * height))));
            Convex::new(faces, corners.collect())
        };
        match &self.shape.0 {
            &Form::Cuboid(size) => {
                vec![prism(&Rect { min: plan(size) / -2.0, max: plan(size) / 2.0 }.corners(), size.y)]
            }
            &Form::Cylinder { radius, height } => vec![prism(&circle(radius), height)],
            Form::Prism { outline, height } => {
                convex_pieces(outline).iter().map(|piece| prism(piece, *height)).collect()
            }
            Form::Convex(points) => vec![Convex::hull(&self.shape, points, place)],
            &Form::Capsule { radius, height } => {
                let (ends, radius) =
                    ([-1.0, 1.0].map(|side| place(Vec3::Y * side * (height / 2.0 - radius))), radius / frame.unit);
                let span = Span::around(ends.map(|end| end.as_vec3())).grown(radius);
                vec![Convex { span, form: Bound::Capsule(ends, radius.into()) }]
            }
        }
    }
}

impl Convex {
    fn new(faces: impl Iterator<Item = (DVec3, DVec3)>, corners: Vec<DVec3>) -> Self {
        let faces: Vec<_> =
            faces.filter(|face| face.0 != DVec3::ZERO).map(|(normal, at)| (normal, normal.dot(at))).collect();
        let middle = corners.iter().sum::<DVec3>() / corners.len() as f64;
        // One that is too thin to spare what grazes is grown instead, or it could slip between two layers of cells.
        let is_thick = faces.iter().all(|face| face.1 - face.0.dot(middle) > 0.02);
        let graze = if is_thick { GRAZE } else { -GRAZE };
        let span =
            Span::around(corners.iter().map(|corner| corner.as_vec3())).grown(if is_thick { 0.0 } else { 0.005 });
        Self { span, form: Bound::Faces(faces.into_iter().map(|(normal, at)| (normal, at - graze)).collect()) }
    }

    fn hull(shape: &Shape, points: &[Vec3], place: impl Fn(Vec3) -> DVec3) -> Self {
        let (mesh, corners) =
            (shape.to_mesh().unwrap_or_default(), points.iter().map(|&point| place(point)).collect::<Vec<_>>());
        let furthest = |measure: &dyn Fn(DVec3) -> f64| {
            corners.iter().copied().max_by(|&a, &b| measure(a).total_cmp(&measure(b))).unwrap_or_default()
        };
        if mesh.triangles().is_empty() {
            let end = furthest(&|corner| corner.distance(corners[0]));
            let ends = [end, furthest(&|corner| corner.distance(end))];
            return Self {
                span: Span::around(ends.map(|end| end.as_vec3())).grown(0.005),
                form: Bound::Capsule(ends, GRAZE),
            };
        }
        // Each plane is moved out to the furthest point, so that rounding can only make the hull larger.
        let faces = (0..mesh.triangles().len()).map(|triangle| {
            let [a, b, c] = mesh.corners(triangle).map(&place);
            let normal = (b - a).cross(c - a).normalize_or_zero();
            (normal, furthest(&|corner| normal.dot(corner)))
        });
        Self::new(faces, corners.clone())
    }

    /// Whether a cube is inside it, if it is wholly inside or plainly outside.
    fn verdict(&self, cube: Cube) -> Option<bool> {
        let half = f64::from(cube.side()) / 2.0;
        let middle = cube.min.as_dvec3() + half;
        let (nearest, furthest) = match &self.form {
            _ if !self.span.overlaps(cube.span()) => return Some(false),
            Bound::Faces(faces) => faces.iter().fold((f64::MIN, f64::MIN), |(nearest, furthest), &(normal, at)| {
                let (height, reach) = (normal.dot(middle) - at, normal.abs().element_sum() * half);
                (nearest.max(height - reach), furthest.max(height + reach))
            }),
            &Bound::Capsule([a, b], radius) => {
                let along = ((middle - a).dot(b - a) / (b - a).length_squared().max(1e-12)).clamp(0.0, 1.0);
                let (away, distance) = (middle - a - (b - a) * along).normalize_and_length();
                (distance - radius - away.abs().element_sum() * half, distance - radius + 3f64.sqrt() * half)
            }
        };
        (nearest >= 0.0 || furthest <= 0.0).then_some(nearest < 0.0)
    }
}

pub struct Convexes(pub Vec<Convex>);

/// Those that cross a cube; `None` if one holds all of it.
pub type Crossing = Option<Vec<u32>>;

impl Convexes {
    pub fn near(&self, cube: Cube, among: impl Iterator<Item = u32>) -> Crossing {
        let verdicts = among.map(|index| (index, self.0[index as usize].verdict(cube)));
        let touching = verdicts.filter(|found| found.1 != Some(false));
        touching.map(|(index, verdict)| verdict.is_none().then_some(index)).collect()
    }
}

impl Filler for Convexes {
    type Part = Crossing;

    fn verdict(&self, _: Cube, crossing: &Crossing) -> Option<bool> {
        crossing.as_ref().map_or(Some(true), |crossing| crossing.is_empty().then_some(false))
    }

    fn split(&self, cube: Cube, crossing: &Crossing) -> [Crossing; 8] {
        std::array::from_fn(|k| self.near(cube.child(k), crossing.as_ref()?.iter().copied()))
    }
}
