//! What a scene that has `around_agents` bakes: at first, only the tiles round the agents' starts.

use wayfare::{Agent, AroundSettings, Error, TileState, Vec3, World, limits};

use super::file::Scene;

/// A scene may start this many tiles in each tick for each of its agents, which keeps up with the fastest of them.
const TILES_PER_AGENT: usize = 4;
/// It starts at most this many in all, which is the most that the library allows.
const MAX_TILES_PER_TICK: usize = 4096;

impl Scene {
    /// The settings for baking within `radius` metres of this scene's agents.
    pub(super) fn around_settings(&self, radius: f32) -> AroundSettings {
        let agents: usize = self.script.groups.iter().map(|group| group.numbers.len()).sum();
        let mut settings = AroundSettings::new(radius);
        settings.max_tiles = limits::MAX_TILES as u32;
        settings.tiles_per_tick = (TILES_PER_AGENT * agents).clamp(1, MAX_TILES_PER_TICK) as u32;
        settings
    }

    /// Bakes the tiles round the places where agents start, if the world is baked around them.
    pub(super) fn bake_round_starts(&self, world: &mut World) -> Result<(), Error> {
        if world.around_settings().is_none() {
            return Ok(());
        }
        let (origin, mut starts) = (world.mesh().origin(), Vec::new());
        for group in &self.script.groups {
            // A group that is refused here is reported, with its line, when it is spawned.
            let model = Agent::at(Vec3::ZERO).radius(group.radius());
            starts.extend(group.numbers.clone().map(|number| group.member(&model, number, origin).position));
        }
        starts.retain(|start| start.abs().max_element() <= limits::MAX_COORDINATE);
        world.set_bake_points(&starts).and_then(|()| world.finish_baking())
    }
}

/// Whether a point is in a tile that will be baked when an agent comes near.
pub(super) fn is_not_baked_yet(world: &World, point: Vec3) -> bool {
    let mesh = world.mesh();
    world.around_settings().is_some() && mesh.tile_at(point).is_ok_and(|at| mesh.tile_state(at) == TileState::Unloaded)
}
