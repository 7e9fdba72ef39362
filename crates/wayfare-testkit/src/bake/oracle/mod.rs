//! The body test: where a body can walk, worked out by brute force on a fine grid.
//!
//! A place is walkable if the body fits there and has ground under its foot. The test runs for a strict body and for
//! a lenient one. Where the definition leaves a choice, each takes the reading that suits its name, so that a right
//! mesh covers all that the strict body reaches, and nothing that the lenient one does not.

mod body;
mod clip;
mod columns;
mod erosion;
mod grid;
mod ground;
mod slopes;
mod slots;
mod spans;
mod surface;

pub use ground::Ground;
pub(crate) use {
    columns::{Columns, Fragment},
    erosion::within,
    grid::{CELL, Cell, Grid},
    spans::Span,
};

use crate::bake::scene::Scene;
use body::Body;

/// Where two bodies can walk in a scene, one on either side of its agent.
pub struct Oracle {
    pub(crate) columns: Columns,
    /// For a body 10 cm wider and taller, with 5 cm less climb, 3 degrees less slope and a gap 2 cm narrower.
    pub strict: Ground,
    /// For a body 10 cm narrower and shorter, with 5 cm more climb, 3 degrees more slope and a gap 5 cm wider.
    pub lenient: Ground,
}

impl Oracle {
    /// Runs the body test for both.
    pub fn new(scene: &Scene) -> Self {
        let columns = Columns::new(scene);
        let strict = Ground::new(&columns, Body::strict(&scene.settings));
        let lenient = Ground::new(&columns, Body::lenient(&scene.settings));
        Self { columns, strict, lenient }
    }
}
