//! What a bake is asked for.

use crate::error::{Error, check_range, check_threads};

/// The agent that a mesh is for, and how to bake it. Lengths are metres.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BakeSettings {
    /// How far the mesh keeps from walls and ledges, from 0.05 to 50. Halving it makes a bake up to four times slower.
    pub radius: f32,
    /// The least room above the ground, from 0.1 to 200.
    pub height: f32,
    /// The highest step, up or down, from 0 to 90% of `height`. Default: 0.4, or half of the height if that is less.
    pub climb: f32,
    /// The steepest ground, from 0 to 80 degrees. Past 60 it makes a bake slower.
    pub slope: f32,
    /// The widest slot in the ground that is bridged, from 0 to 0.5. Default: 0.06, or half of the radius if that is less.
    pub gap: f32,
    /// Islands of mesh smaller than this many square metres are dropped.
    pub min_island_area: f32,
    /// The side of a tile: a whole number of metres from 4 to 1024, and at least four times `radius`.
    /// Smaller tiles make edits cheaper; larger ones make fewer polygons.
    pub tile_size: f32,
    /// How many threads to bake on, up to 1024; 0 means all cores. It never changes the result, and is not saved.
    pub threads: usize,
}

impl Default for BakeSettings {
    /// A person: radius 0.5, height 2, climb 0.4, slope 45, gap 0.06.
    fn default() -> Self {
        Self::for_agent(0.5, 2.0)
    }
}

impl BakeSettings {
    /// Settings for an agent of this size, with the rest derived from it.
    pub fn for_agent(radius: f32, height: f32) -> Self {
        let tile_size = ((8.0 * radius) as u32).clamp(16, 1024).next_power_of_two() as f32;
        let min_island_area = 4.0 * radius * radius;
        let (climb, gap) = ((height / 2.0).min(0.4), (radius / 2.0).min(0.06));
        Self { radius, height, climb, slope: 45.0, gap, min_island_area, tile_size, threads: 0 }
    }

    /// Refuses, by name, the first setting that is out of range. A bake does this itself.
    pub fn validate(&self) -> Result<(), Error> {
        check_range("radius", self.radius, 0.05, 50.0)?;
        check_range("height", self.height, 0.1, 200.0)?;
        check_range("climb", self.climb, 0.0, 0.9 * self.height)?;
        check_range("slope", self.slope, 0.0, 80.0)?;
        check_range("gap", self.gap, 0.0, 0.5)?;
        check_range("min_island_area", self.min_island_area, 0.0, 1e6)?;
        check_threads(self.threads)?;
        // The upper bound keeps a tile's grid of samples small.
        let (least, most) = ((4.0 * self.radius).max(4.0), (1024.0 * self.radius).min(1024.0));
        if check_range("tile_size", self.tile_size, least, most)?.fract() != 0.0 {
            return Err(Error::value("tile_size", format!("must be a whole number of metres, not {}", self.tile_size)));
        }
        Ok(())
    }
}
