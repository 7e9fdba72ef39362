//! A shape in its place in the world, divided into convex parts, and what those cover between two heights.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Quat, Vec2, Vec3};

use super::shape::{Shape, ShapeKind};
use crate::error::Error;
use crate::level::check_point;
use crate::math::clip::{Clipper, from_lattice, to_lattice};
use crate::math::geometry::{
    Plane, Rect, clip_span, closest_on_segment, cyclic_pairs, exact_orientation, from_xz, height_range, lerp_clamped,
    orientation, signed_area, to_xz,
};
use crate::math::partition::ConvexPartition;

/// How far the facets of a round shape stand outside it, in metres, up to a radius of 16 m.
const FACET_BULGE: f32 = 0.02;

#[derive(Debug)]
pub struct PlacedShape {
    pub parts: Vec<ConvexPart>,
    pub bounds: (Vec3, Vec3),
}

#[derive(Debug)]
pub struct ConvexPart {
    /// Everything that it covers, seen from above; counter-clockwise.
    pub outline: Vec<Vec2>,
    pub heights: [f32; 2],
    /// Its edges. An upright prism needs none, since its section is the same at every height.
    edges: Vec<[Vec3; 2]>,
}

impl PlacedShape {
    pub fn new(shape: &Shape, position: Vec3, rotation: Quat) -> Result<Self, Error> {
        shape.validate()?;
        Self::check_pose(position, rotation)?;
        // In `f64`, which glam computes alike on every target.
        let turned = rotation.as_dquat().normalize();
        let place = |point: Vec3| (turned * point.as_dvec3() + position.as_dvec3()).as_vec3();
        let is_upright = rotation.x == 0.0 && rotation.z == 0.0;
        let prism = |outline: &[Vec2], height: f32| {
            let rings: [Vec<Vec3>; 2] =
                [-height, height].map(|y| outline.iter().map(|&at| place(from_xz(at, y / 2.0))).collect());
            ConvexPart::of_rings(&rings, is_upright)
        };
        let parts = match &shape.0 {
            &ShapeKind::Cuboid(size) => {
                vec![prism(&Rect { min: to_xz(size) / -2.0, max: to_xz(size) / 2.0 }.corners(), size.y)]
            }
            &ShapeKind::Cylinder { radius, height } => vec![prism(&circle(radius), height)],
            &ShapeKind::Capsule { radius, height } => {
                vec![ConvexPart::of_rings(&capsule_rings(radius, height, place), false)]
            }
            ShapeKind::Convex(points) => {
                vec![ConvexPart::of_points(&points.iter().map(|&point| place(point)).collect::<Vec<_>>())]
            }
            ShapeKind::Prism { outline, height } => {
                convex_pieces(outline).iter().map(|piece| prism(piece, *height)).collect()
            }
        };
        let rect = Rect::around(parts.iter().flat_map(|part| part.outline.iter().copied()));
        let [low, high] = height_range(parts.iter().flat_map(|part| part.heights));
        if parts.is_empty() {
            return Err(Error::value("outline", "encloses no area"));
        }
        Ok(Self { parts, bounds: (from_xz(rect.min, low), from_xz(rect.max, high)) })
    }

    /// The box between two corners, exactly.
    pub fn aligned_box(bounds @ (min, max): (Vec3, Vec3)) -> Self {
        let outline = Rect { min: to_xz(min), max: to_xz(max) }.corners().to_vec();
        Self { parts: vec![ConvexPart { outline, heights: [min.y, max.y], edges: Vec::new() }], bounds }
    }

    pub fn check_pose(position: Vec3, rotation: Quat) -> Result<(), Error> {
        check_point(position).map_err(|cause| Error::value("position", cause))?;
        let is_unit = (0.9..1.1).contains(&rotation.as_dquat().length_squared());
        is_unit
            .then_some(())
            .ok_or_else(|| Error::value("rotation", format!("must be a unit quaternion, not {rotation}")))
    }

    /// Whether it comes within `radius` of a line, seen from above, anywhere between two heights.
    pub fn is_near(&self, [from, to]: [Vec2; 2], radius: f32, heights: [f32; 2]) -> bool {
        let gap = |at: Vec2, a: Vec2, b: Vec2| closest_on_segment(at, a, b).distance(at);
        let is_near = |(a, b): (Vec2, Vec2)| {
            [gap(a, from, to), gap(from, a, b), gap(to, a, b)].iter().any(|&gap| gap < radius)
                || (orientation(a, b, from) * orientation(a, b, to) < 0.0
                    && orientation(from, to, a) * orientation(from, to, b) < 0.0)
        };
        self.parts.iter().filter(|part| part.heights[0] < heights[1] && heights[0] < part.heights[1]).any(|part| {
            let section = part.section(heights);
            let outline = section.as_ref().unwrap_or(&part.outline);
            cyclic_pairs(outline).any(is_near)
                || (outline.len() >= 3 && cyclic_pairs(outline).all(|(a, b)| orientation(a, b, from) > 0.0))
        })
    }

    pub fn rect(&self) -> Rect {
        Rect { min: to_xz(self.bounds.0), max: to_xz(self.bounds.1) }
    }
}

impl ConvexPart {
    fn of_rings(rings: &[Vec<Vec3>], is_upright_prism: bool) -> Self {
        if is_upright_prism {
            let heights = height_range(rings.iter().flatten().map(|point| point.y));
            return Self { heights, ..Self::new(rings[0].iter(), Vec::new()) };
        }
        let round = rings.iter().flat_map(|points| cyclic_pairs(points).map(<[Vec3; 2]>::from));
        let up = rings.windows(2).flat_map(|pair| pair[0].iter().zip(&pair[1]).map(|(&a, &b)| [a, b]));
        Self::new(rings.iter().flatten(), round.chain(up).collect())
    }

    /// Every pair of points stands in for an edge: those that are not lie inside the hull, and do no harm.
    fn of_points(points: &[Vec3]) -> Self {
        Self::new(
            points.iter(),
            (0..points.len()).flat_map(|k| points[k..].iter().map(move |&b| [points[k], b])).collect(),
        )
    }

    fn new<'a>(points: impl Iterator<Item = &'a Vec3> + Clone, edges: Vec<[Vec3; 2]>) -> Self {
        Self {
            outline: hull(points.clone().map(|&p| to_xz(p)).collect()),
            heights: height_range(points.map(|p| p.y)),
            edges,
        }
    }

    pub fn is_upright(&self) -> bool {
        self.edges.is_empty()
    }

    /// What it covers between two heights, where that can be less than its shadow.
    pub fn section(&self, [low, high]: [f32; 2]) -> Option<Vec<Vec2>> {
        if self.is_upright() || (low <= self.heights[0] && self.heights[1] <= high) {
            return None;
        }
        Some(self.section_over(Plane::default(), [low, high]))
    }

    /// What a part that is not upright covers between two heights over a plane.
    pub fn section_over(&self, plane: Plane, band: [f32; 2]) -> Vec<Vec2> {
        hull(self.points_over(plane, band).collect())
    }

    /// The ends of its edges, as far as those are between two heights over a plane.
    pub fn points_over(&self, plane: Plane, [low, high]: [f32; 2]) -> impl Iterator<Item = Vec2> {
        let clipped = move |ends: &[Vec3; 2]| {
            let (mut span, [from, to]) = ([0.0, 1.0], ends.map(|end| end.y - plane.height(to_xz(end))));
            clip_span(&mut span, from - low, to - low);
            clip_span(&mut span, high - from, high - to);
            (span[0] <= span[1]).then(|| span.map(|t| lerp_clamped(to_xz(ends[0]), to_xz(ends[1]), t)))
        };
        self.edges.iter().filter_map(clipped).flatten()
    }
}

/// A polygon that touches the circle from outside.
pub fn circle(radius: f32) -> Vec<Vec2> {
    let count = ((PI * (radius / (2.0 * FACET_BULGE)).sqrt()).ceil() as u32).clamp(8, 64).next_multiple_of(4);
    let reach = radius / libm::cosf(PI / count as f32);
    (0..count).map(|k| Vec2::from(libm::sincosf(TAU * (k as f32 + 0.5) / count as f32)) * reach).collect()
}

fn capsule_rings(radius: f32, height: f32, place: impl Fn(Vec3) -> Vec3) -> Vec<Vec<Vec3>> {
    let (outline, shaft) = (circle(radius), height / 2.0 - radius);
    let count = outline.len() as i32 / 4;
    let stretch = 1.0 / libm::cosf(FRAC_PI_2 / (2 * count) as f32);
    let ring = |k: i32| {
        let (sin, cos) = libm::sincosf(FRAC_PI_2 * (k as f32 + 0.5) / count as f32);
        let y = shaft.copysign(sin) + radius * sin * stretch;
        outline.iter().map(|&at| place(from_xz(at * cos * stretch, y))).collect()
    };
    (-count..count).map(ring).collect()
}

pub fn convex_pieces(outline: &[Vec2]) -> Vec<Vec<Vec2>> {
    let mut points: Vec<_> = outline.iter().map(|&point| to_lattice(point)).collect();
    if signed_area(outline.iter().copied()) < 0.0 {
        points.reverse();
    }
    let (mut clipper, mut partition, mut pieces) = (Clipper::default(), ConvexPartition::default(), Vec::new());
    clipper.add(&points);
    for shape in clipper.finish() {
        partition.run(&shape, |corners| pieces.push(corners.iter().map(|corner| from_lattice(corner.0)).collect()));
    }
    pieces
}

/// The counter-clockwise convex hull, by Andrew's monotone chain. Points in a line give its two ends.
fn hull(mut points: Vec<Vec2>) -> Vec<Vec2> {
    points.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    points.dedup();
    if points.len() < 3 {
        return points;
    }
    let mut hull: Vec<Vec2> = Vec::with_capacity(points.len() + 1);
    for _ in 0..2 {
        let start = hull.len();
        for &point in &points {
            while hull.len() >= start + 2 && exact_orientation(hull[hull.len() - 2], hull[hull.len() - 1], point) <= 0.0
            {
                hull.pop();
            }
            hull.push(point);
        }
        hull.pop();
        points.reverse();
    }
    // Rounding leaves points a hair apart, whose edge would have a direction of its own.
    points.clear();
    points.extend(cyclic_pairs(&hull).filter(|(a, b)| a.distance_squared(*b) > 1e-7).map(|(a, _)| a));
    if points.is_empty() { vec![hull[0]] } else { points }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::Random;

    #[test]
    fn a_hull_is_convex_and_holds_every_point() {
        let mut random = Random(3);
        for count in 5..60 {
            let points = Vec::from_iter((0..count).map(|_| Vec2::new(random.unit() as f32, random.unit() as f32)));
            let outline = hull(points.clone());
            assert!(outline.len() >= 3 && outline.iter().all(|corner| points.contains(corner)));
            assert!(
                cyclic_pairs(&outline).all(|(a, b)| points.iter().all(|&point| exact_orientation(a, b, point) >= 0.0))
            );
        }
    }
}
