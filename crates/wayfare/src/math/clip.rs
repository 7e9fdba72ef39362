//! Exact operations on polygons with holes, by the `i_overlay` crate. Points are rounded to the integer lattice first.

use glam::Vec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{IntOverlayOptions, Overlay, ShapeType};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;
use i_overlay::string::overlay::StringOverlay;
use i_overlay::string::rule::StringRule;

use crate::math::geometry::{LATTICE, floor};

/// A point in units of the lattice.
pub type Point = IntPoint<i32>;
/// A counter-clockwise outline, then its holes.
pub type Shape = Vec<Vec<Point>>;

/// The lattice point nearest to a position in metres.
pub fn to_lattice(point: Vec2) -> Point {
    Point::new(floor(point.x * LATTICE + 0.5), floor(point.y * LATTICE + 0.5))
}

pub fn from_lattice(point: Point) -> Vec2 {
    Vec2::new(point.x as f32, point.y as f32) / LATTICE
}

/// Unites outlines, reusing its memory.
pub struct Clipper(Overlay<i32>);

impl Default for Clipper {
    fn default() -> Self {
        Self(Overlay::new(0))
    }
}

impl Clipper {
    pub fn add(&mut self, outline: &[Point]) {
        self.0.add_contour(outline, ShapeType::Subject);
    }

    /// What is inside the added outlines. Clockwise outlines are holes.
    pub fn finish(&mut self) -> Vec<Shape> {
        let shapes = self.0.overlay(OverlayRule::Subject, FillRule::Positive);
        self.0.clear();
        shapes
    }
}

/// Cuts shapes along closed outlines. Pieces that touch share whole edges.
pub fn slice(shapes: Vec<Shape>, cuts: &[Vec<Point>]) -> Vec<Shape> {
    if cuts.is_empty() || shapes.is_empty() {
        return shapes;
    }
    let mut overlay = StringOverlay::with_options(0, IntOverlayOptions::keep_all_points());
    overlay.add_shape_source(&shapes);
    overlay.add_string_contour_source(cuts);
    let graph = overlay.build_graph_view(FillRule::NonZero);
    graph.map_or(Vec::new(), |graph| {
        graph.extract_shapes_custom(StringRule::Slice, IntOverlayOptions::keep_all_points())
    })
}
