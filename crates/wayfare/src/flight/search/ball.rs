//! A flier's size as each stage takes it. Each is a margin smaller than the last, so that what one stage places, the
//! next finds clear whatever the rounding.

use crate::flight::volume::Octree;

#[derive(Clone, Copy, Debug, Default)]
pub struct Ball {
    /// For placing points.
    pub placed: f32,
    /// For testing the lines between them.
    pub swept: f32,
    /// For testing the curve.
    pub flown: f32,
    /// The highest level of a cube that it does not fit in. A search takes such a cube whole, whatever is in it.
    pub floor: u32,
}

impl Ball {
    /// `radius` is in metres.
    pub fn new(tree: &Octree, radius: f32) -> Self {
        let [flown, swept, placed] =
            [1.0, 2.0, 3.5].map(|margins| radius / tree.frame.unit + margins * tree.frame.margin);
        Self { placed, swept, flown, floor: ((2.0 * radius / tree.frame.unit) as u32).max(1).ilog2() }
    }
}
