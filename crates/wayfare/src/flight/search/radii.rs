//! A flier's radius as each stage of a search uses it, in cells.
//!
//! Each stage takes a slightly smaller radius than the one before, so it finds clear what that one has placed, whatever
//! the rounding.

use crate::flight::volume::Octree;

#[derive(Clone, Copy, Debug, Default)]
pub struct FlierRadii {
    /// The radius for placing points.
    pub placed: f32,
    /// The radius for testing the straight lines between them.
    pub swept: f32,
    /// The radius for testing the final curve.
    pub flown: f32,
    /// The highest level of cube that the flier does not fit in. A search takes such a cube whole, whatever is in it.
    pub min_level: u32,
}

impl FlierRadii {
    /// Derives the radii from the flier's real one, in metres.
    pub fn new(tree: &Octree, radius: f32) -> Self {
        let [flown, swept, placed] =
            [1.0, 2.0, 3.5].map(|margins| radius / tree.frame.unit + margins * tree.frame.margin);
        Self { placed, swept, flown, min_level: ((2.0 * radius / tree.frame.unit) as u32).max(1).ilog2() }
    }
}
