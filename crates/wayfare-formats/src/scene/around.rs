//! Builds the world of a scene that has `around_agents`. Only the tiles round the agents' starts are baked.

use wayfare::{Agent, AroundSettings, BakeSettings, Error, Level, Progress, TileState, Vec3, World, limits};

use super::build::StageBuilder;
use super::file::Scene;
use crate::error::ReadError;

/// A scene may start this many tiles in each tick for each of its agents, which keeps up with the fastest of them.
const TILES_PER_AGENT: usize = 4;
/// It starts at most this many in all, which is the most that the library allows.
const MAX_TILES_PER_TICK: usize = 4096;

impl StageBuilder<'_> {
    /// Makes a world without tiles. A volume is baked whole, as in any scene.
    pub(super) fn bake_around(
        &self,
        level: &Level,
        agents: &[BakeSettings],
        radius: f32,
        progress: &Progress,
    ) -> Result<World, ReadError> {
        let (scene, options) = (self.scene, &self.options);
        for (key, reach) in [("drop_height", options.drop_height), ("jump_distance", options.jump_distance)] {
            if reach.is_some_and(|reach| reach > 0.0) {
                return Err(
                    self.refuse(key, format!("{key} needs the whole mesh, so it does not go with around_agents"))
                );
            }
        }
        let walkers: usize = scene.script.groups.iter().map(|group| group.numbers.len()).sum();
        let mut settings = AroundSettings::new(radius);
        settings.max_tiles = limits::MAX_TILES as u32;
        settings.tiles_per_tick = (TILES_PER_AGENT * walkers).clamp(1, MAX_TILES_PER_TICK) as u32;
        // The agents' settings are valid, so a radius that is refused by its range is this one.
        let mut world = World::bake_around(level, agents, settings).map_err(|error| match error {
            Error::InvalidValue { name: "radius", cause, .. } if cause.starts_with("must") => {
                self.refuse("around_agents", format!("around_agents {cause}"))
            }
            error => self.locate(error),
        })?;
        if let Some(spec) = &scene.volume {
            let volume = spec.bake(level, &scene.script, &agents[0], progress);
            volume.and_then(|volume| Ok(world.set_volume(volume)?)).map_err(|fault| fault.in_file(&scene.path))?;
        }
        Ok(world)
    }
}

impl Scene {
    /// Bakes the tiles round the places where walkers start, if the world is baked around agents.
    pub(super) fn bake_round_starts(&self, world: &mut World) -> Result<(), Error> {
        if world.around_settings().is_none() {
            return Ok(());
        }
        let (origin, mut starts) = (world.mesh().origin(), Vec::new());
        for group in self.script.groups.iter().filter(|group| !group.flies()) {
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
