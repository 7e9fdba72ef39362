//! The settings of a bake, and how those of several agents get one tile size. A mesh keeps the settings that it was
//! baked with.

use glam::Vec3;

use crate::error::{Error, check_range, check_threads};
use crate::level::check_named_point;
use crate::limits::MAX_AGENT_TYPES;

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
    ///
    /// With 0, the default, it is the size that another agent of the bake has set, or else one that suits them all:
    /// 16, or more for radii over 2. A mesh's [settings](crate::NavMesh::settings) have the size that was chosen.
    pub tile_size: f32,
    /// The lowest and the highest corner of a box, outside which nothing is baked. The mesh is cut off at the box's
    /// sides, and does not keep a radius from them. All agents of a bake share the box, so one may set it for all.
    /// Default: none.
    pub bounds: Option<(Vec3, Vec3)>,
    /// Leaves out what only [`add_agent_radius`](crate::World::add_agent_radius) needs, which saves memory and makes
    /// files smaller. That call is then refused, and all else gives the same results. Default: false.
    pub fixed_radius: bool,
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
        let min_island_area = 4.0 * radius * radius;
        let (climb, gap) = ((height / 2.0).min(0.4), (radius / 2.0).min(0.06));
        let (slope, tile_size, bounds, fixed_radius, threads) = (45.0, 0.0, None, false, 0);
        Self { radius, height, climb, slope, gap, min_island_area, tile_size, bounds, fixed_radius, threads }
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
        self.bounds.map_or(Ok(()), check_bounds)?;
        if self.tile_size == 0.0 {
            return Ok(());
        }
        let (least, most) = tile_size_range(self.radius);
        if check_range("tile_size", self.tile_size, least, most)?.fract() != 0.0 {
            return Err(Error::value("tile_size", format!("must be a whole number of metres, not {}", self.tile_size)));
        }
        Ok(())
    }
}

fn check_bounds((min, max): (Vec3, Vec3)) -> Result<(), Error> {
    check_named_point("bounds", min).and(check_named_point("bounds", max))?;
    if min.x < max.x && min.y <= max.y && min.z < max.z {
        return Ok(());
    }
    Err(Error::value("bounds", format!("must be a box from its lowest corner to its highest, not from {min} to {max}")))
}

/// The upper bound keeps a tile's grid of samples small.
fn tile_size_range(radius: f32) -> (f32, f32) {
    ((4.0 * radius).max(4.0), (1024.0 * radius).min(1024.0))
}

/// Checks the agents of one bake, and gives them all the same tile size and bounds.
pub(crate) fn resolve_agents(agents: &[BakeSettings]) -> Result<Vec<BakeSettings>, Error> {
    if !(1..=MAX_AGENT_TYPES).contains(&agents.len()) {
        return Err(Error::value(
            "agents",
            format!("must be from 1 to {MAX_AGENT_TYPES} agent types, not {}", agents.len()),
        ));
    }
    agents.iter().try_for_each(BakeSettings::validate)?;
    let tile_size = given_tile_size(agents)?.map_or_else(|| default_tile_size(agents), Ok)?;
    let bounds = agents.iter().find_map(|agent| agent.bounds);
    if agents.iter().any(|agent| agent.bounds.is_some() && agent.bounds != bounds) {
        return Err(Error::value("bounds", "must be the same for all agents"));
    }
    let resolved: Vec<_> = agents.iter().map(|agent| BakeSettings { tile_size, bounds, ..agent.clone() }).collect();
    resolved.iter().try_for_each(BakeSettings::validate).map(|()| resolved)
}

fn given_tile_size(agents: &[BakeSettings]) -> Result<Option<f32>, Error> {
    let mut sizes = agents.iter().map(|agent| agent.tile_size).filter(|&size| size != 0.0);
    let Some(first) = sizes.next() else { return Ok(None) };
    match sizes.find(|&size| size != first) {
        Some(other) => {
            Err(Error::value("tile_size", format!("must be the same for all agents, not {first} and {other}")))
        }
        None => Ok(Some(first)),
    }
}

/// The size that suits the widest agent, as far as the narrowest allows.
fn default_tile_size(agents: &[BakeSettings]) -> Result<f32, Error> {
    let radii = agents.iter().map(|agent| agent.radius);
    let (narrowest, widest) = (radii.clone().fold(f32::MAX, f32::min), radii.fold(f32::MIN, f32::max));
    let preferred = ((8.0 * widest) as u32).clamp(16, 1024).next_power_of_two() as f32;
    let size = preferred.min(tile_size_range(narrowest).1.floor());
    if size < tile_size_range(widest).0 {
        let cause = format!("of {widest} m is too far from that of {narrowest} m to share tiles; bake them apart");
        return Err(Error::value("radius", cause));
    }
    Ok(size)
}
