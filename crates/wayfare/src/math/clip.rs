//! Exact operations on polygons with holes, by the `i_overlay` crate. Points are rounded to the integer lattice first.

use glam::Vec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{IntOverlayOptions, Overlay, ShapeType};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;
use i_overlay::string::overlay::StringOverlay;
use i_overlay::string::rule::StringRule;

use crate::math::geometry::{LATTICE_PER_METRE, floor};

/// A point in units of the lattice.
pub type LatticePoint = IntPoint<i32>;
/// A counter-clockwise outline, then its holes.
pub type LatticeShape = Vec<Vec<LatticePoint>>;

/// The lattice point nearest to a position in metres.
pub fn to_lattice(point: Vec2) -> LatticePoint {
    LatticePoint::new(floor(point.x * LATTICE_PER_METRE + 0.5), floor(point.y * LATTICE_PER_METRE + 0.5))
}

pub fn from_lattice(point: LatticePoint) -> Vec2 {
    Vec2::new(point.x as f32, point.y as f32) / LATTICE_PER_METRE
}

/// Unites outlines, reusing its memory.
pub struct Clipper(Overlay<i32>);

impl Default for Clipper {
    fn default() -> Self {
        Self(Overlay::new(0))
    }
}

impl Clipper {
    pub fn add(&mut self, outline: &[LatticePoint]) {
        self.0.add_contour(outline, ShapeType::Subject);
    }

    /// What is inside the added outlines. Clockwise outlines are holes.
    pub fn finish(&mut self) -> Vec<LatticeShape> {
        let shapes = self.0.overlay(OverlayRule::Subject, FillRule::Positive);
        self.0.clear();
        shapes
    }
}

/// Cuts shapes along closed outlines. Pieces that touch share whole edges.
pub fn slice(shapes: Vec<LatticeShape>, cuts: &[Vec<LatticePoint>]) -> Vec<LatticeShape> {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::geometry::{Rect, signed_area};

    fn square(min: f32, max: f32) -> Vec<LatticePoint> {
        Rect { min: Vec2::splat(min), max: Vec2::splat(max) }.corners().map(to_lattice).to_vec()
    }

    fn areas(shapes: &[LatticeShape]) -> Vec<f64> {
        let area = |outline: &Vec<LatticePoint>| signed_area(outline.iter().copied().map(from_lattice));
        let mut areas: Vec<f64> = shapes.iter().map(|shape| shape.iter().map(area).sum()).collect();
        areas.sort_by(f64::total_cmp);
        areas
    }

    #[test]
    fn points_round_to_the_nearest_lattice_point() {
        assert_eq!(to_lattice(Vec2::new(2.6, -2.6) / LATTICE_PER_METRE), LatticePoint::new(3, -3));
        assert_eq!(to_lattice(Vec2::new(2.4, -2.4) / LATTICE_PER_METRE), LatticePoint::new(2, -2));
    }

    #[test]
    fn outlines_unite_and_clockwise_ones_are_holes() {
        let mut clipper = Clipper::default();
        clipper.add(&square(0.0, 2.0));
        clipper.add(&square(1.0, 3.0));
        assert_eq!(areas(&clipper.finish()), [7.0]);
        clipper.add(&square(10.0, 14.0));
        clipper.add(&Vec::from_iter(square(11.0, 12.0).into_iter().rev()));
        assert_eq!(areas(&clipper.finish()), [15.0]);
    }

    #[test]
    fn slicing_keeps_both_sides_of_a_cut() {
        assert_eq!(areas(&slice(vec![vec![square(0.0, 2.0)]], &[square(1.0, 3.0)])), [1.0, 3.0]);
    }
}
