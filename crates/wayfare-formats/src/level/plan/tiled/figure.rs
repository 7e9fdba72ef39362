//! Gives an object its outline: a rectangle, an ellipse, a capsule, a polygon or a polyline, turned and put in place.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DAffine2, DVec2};
use wayfare::PlanShape;

use super::schema::{Object, Point};

/// How far a side may lie inside the arc that it stands for, in metres. It is small beside the bake's own error.
const ARC_ERROR: f64 = 0.005;

/// The least and the most sides of a quarter of an ellipse. The least leaves room for a tile to be drawn enlarged.
const QUARTER_SIDES: [u32; 2] = [4, 128];

/// Points this near each other are the same, in cells. Tiled rounds the numbers that it saves.
const SAME_POINT: f64 = 1e-3;

/// A polygon or a polyline.
pub(super) struct Figure {
    pub(super) points: Vec<DVec2>,
    is_closed: bool,
}

impl Figure {
    /// The rectangle from zero to `size`.
    pub(super) fn rectangle(size: DVec2) -> Self {
        Self { points: vec![DVec2::ZERO, size.with_y(0.0), size, size.with_x(0.0)], is_closed: true }
    }

    /// The rectangle from zero to `size`, with a quarter of an ellipse at each corner.
    fn rounded(size: DVec2, radii: DVec2, metres_per_pixel: f64) -> Self {
        let wanted = PI / (32.0 * ARC_ERROR / (radii.abs().max_element() * metres_per_pixel)).sqrt();
        let sides = (wanted.ceil() as u32).clamp(QUARTER_SIDES[0], QUARTER_SIDES[1]);
        let mut points = Vec::new();
        for (quarter, signs) in (0..).zip([[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]]) {
            let center = size / 2.0 + (size / 2.0 - radii) * DVec2::from(signs);
            let angles = (0..=sides).map(|k| FRAC_PI_2 * (f64::from(quarter) + f64::from(k) / f64::from(sides)));
            points.extend(angles.map(|angle| center + DVec2::from_angle(angle) * radii));
        }
        Self { points, is_closed: true }
    }

    pub(super) fn moved(&self, transform: DAffine2) -> Self {
        Self { points: self.points.iter().map(|&point| transform.transform_point2(point)).collect(), ..*self }
    }

    /// Whether this is the square from zero to one.
    pub(super) fn fills_cell(&self) -> bool {
        let corners = Self::rectangle(DVec2::ONE).points;
        let has = |corner: &DVec2| self.points.iter().any(|point| point.abs_diff_eq(*corner, SAME_POINT));
        let is_square = || (0..4).all(|k| self.points[k].distance(self.points[(k + 1) % 4]) < 1.0 + 4.0 * SAME_POINT);
        self.is_closed && self.points.len() == 4 && corners.iter().all(has) && is_square()
    }

    pub(super) fn to_shape(&self, transform: DAffine2) -> PlanShape {
        let points = self.points.iter().map(|&point| transform.transform_point2(point).as_vec2());
        if self.is_closed && self.points.len() >= 3 { PlanShape::polygon(points) } else { PlanShape::line(points, 0.0) }
    }
}

/// An object together with its template's, which supplies what it omits.
#[derive(Clone, Copy)]
pub(super) struct Instance<'a> {
    pub(super) object: &'a Object,
    pub(super) template: Option<&'a Object>,
}

impl Instance<'_> {
    fn get<T>(self, field: impl Fn(&Object) -> Option<T>) -> Option<T> {
        field(self.object).or_else(|| field(self.template?))
    }

    /// The object's size, in which a side that is missing or 0 is that of `default`.
    pub(super) fn size_or(self, default: DVec2) -> DVec2 {
        let stated = DVec2::new(self.get(|own| own.width).unwrap_or(0.0), self.get(|own| own.height).unwrap_or(0.0));
        DVec2::select(stated.cmpeq(DVec2::ZERO), default, stated)
    }

    /// The transform from the object's own pixels to those of its layer.
    pub(super) fn placement(self) -> DAffine2 {
        let angle = self.get(|own| own.rotation).unwrap_or(0.0).to_radians();
        DAffine2::from_angle_translation(angle, DVec2::new(self.object.x, self.object.y))
    }

    /// The outline in the pixels of the object's layer; `None` for a point, a text, or anything else without extent.
    pub(super) fn figure(self, metres_per_pixel: f64) -> Option<Figure> {
        let has_points = |own: &&Object| own.polygon.is_some() || own.polyline.is_some();
        let has_kind = |own: &&Object| has_points(own) || own.ellipse || own.capsule || own.point || own.text.is_some();
        let kind = Some(self.object).filter(has_kind).or(self.template).unwrap_or(self.object);
        let size = self.size_or(DVec2::ZERO);
        let figure = match kind.polygon.as_ref().or(kind.polyline.as_ref()) {
            Some(points) if points.len() < 2 => return None,
            Some(points) => Figure {
                points: points.iter().map(|&Point { x, y }| DVec2::new(x, y)).collect(),
                is_closed: kind.polygon.is_some(),
            },
            None if kind.point || kind.text.is_some() || size == DVec2::ZERO => return None,
            None if kind.ellipse => Figure::rounded(size, size / 2.0, metres_per_pixel),
            None if kind.capsule => Figure::rounded(size, DVec2::splat(size.min_element() / 2.0), metres_per_pixel),
            None => Figure::rectangle(size),
        };
        Some(figure.moved(self.placement()))
    }
}
