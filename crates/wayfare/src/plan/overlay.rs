//! Merges and subtracts a plan's shapes exactly, by the `i_overlay` crate.
//!
//! Each drawn ring is first resolved alone into outlines that have its inside on their left. Rings of opposite winding
//! would otherwise cancel where they overlap.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{IntOverlayOptions, Overlay, ShapeType};
use i_overlay::core::overlay_rule::OverlayRule;

use super::shape::{Outlines, Ring};
use crate::math::clip::LatticeShape;

/// All that lies in any of the shapes, with straight runs of edges joined.
pub fn unite<'a>(shapes: impl IntoIterator<Item = &'a Outlines>) -> Vec<LatticeShape> {
    let (mut all, mut holed, mut scratch) = (Overlay::new(0), Overlay::new(0), Overlay::new(0));
    for shape in shapes {
        let target = if shape.holes.is_empty() { &mut all } else { &mut holed };
        for ring in &shape.rings {
            match shape.is_traced {
                true => target.add_contour(ring, ShapeType::Subject),
                false => target.add_source(&resolve(ring, &mut scratch), ShapeType::Subject),
            }
        }
        if !shape.holes.is_empty() {
            shape.holes.iter().for_each(|hole| holed.add_source(&resolve(hole, &mut scratch), ShapeType::Clip));
            all.add_source(&holed.overlay(OverlayRule::Difference, FillRule::NonZero), ShapeType::Subject);
            holed.clear();
        }
    }
    all.overlay(OverlayRule::Subject, FillRule::NonZero)
}

fn resolve(ring: &Ring, scratch: &mut Overlay<i32>) -> Vec<LatticeShape> {
    scratch.clear();
    scratch.add_contour(ring, ShapeType::Subject);
    scratch.overlay(OverlayRule::Subject, FillRule::NonZero)
}

/// The part of `ground` that is outside `cutter`, ready to be triangulated.
pub fn subtract(ground: &[LatticeShape], cutter: &[LatticeShape]) -> Vec<LatticeShape> {
    combine(ground, cutter, OverlayRule::Difference)
}

/// The parts of `ground` that are inside and outside `cutter`, ready to be triangulated.
pub fn divide(ground: &[LatticeShape], cutter: &[LatticeShape]) -> [Vec<LatticeShape>; 2] {
    [OverlayRule::Intersect, OverlayRule::Difference].map(|rule| combine(ground, cutter, rule))
}

fn combine(ground: &[LatticeShape], cutter: &[LatticeShape], rule: OverlayRule) -> Vec<LatticeShape> {
    // Where a hole touches the middle of an edge, the triangulator needs that edge to have a vertex.
    let mut overlay = Overlay::new_custom(0, IntOverlayOptions::keep_output_points(), Default::default());
    overlay.add_source(ground, ShapeType::Subject);
    overlay.add_source(cutter, ShapeType::Clip);
    overlay.overlay(rule, FillRule::NonZero)
}
