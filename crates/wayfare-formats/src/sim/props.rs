//! The things of a world that events act on.

use std::collections::BTreeMap;

use wayfare::{DVec3, DoorId, LinkId, ObstacleId, TileCoord, TileData, World};

use crate::error::Fault;
use crate::origin::to_local;
use crate::scene::{Action, Cue, unknown};
use crate::text::quote;

#[derive(Clone, Copy, Debug)]
enum Prop {
    Obstacle(ObstacleId),
    Door(DoorId),
    Link(LinkId),
}

#[derive(Clone, Debug)]
pub(super) struct Props {
    named: BTreeMap<String, Prop>,
    /// Every tile that was ever unloaded.
    kept: BTreeMap<TileCoord, TileData>,
}

impl Props {
    pub(super) fn new(world: &World) -> Self {
        let obstacles = world.obstacles().map(|(id, obstacle)| (&obstacle.name, Prop::Obstacle(id)));
        let doors = world.doors().map(|(id, door)| (&door.name, Prop::Door(id)));
        let links = world.links().map(|(id, link)| (&link.name, Prop::Link(id)));
        let named = obstacles.chain(doors).chain(links).filter(|(name, _)| !name.is_empty());
        Self { named: named.map(|(name, prop)| (name.clone(), prop)).collect(), kept: BTreeMap::new() }
    }

    /// The thing that an event names, if it names any.
    fn find(&self, cue: &Cue) -> Result<Option<Prop>, Fault> {
        let (Action::Enable(name, _) | Action::Open(name, _) | Action::Move(name, ..)) = &cue.action else {
            return Ok(None);
        };
        let misuse = |what: &str, keys: &str| format!("{} is {what}, which takes {keys}", quote(name));
        let cause = match (self.named.get(name), &cue.action) {
            (Some(&prop @ Prop::Obstacle(_)), Action::Enable(..) | Action::Move(..))
            | (Some(&prop @ Prop::Link(_)), Action::Enable(..))
            | (Some(&prop @ Prop::Door(_)), Action::Open(..)) => return Ok(Some(prop)),
            (Some(Prop::Obstacle(_)), _) => misuse("an obstacle", "enable, disable and move"),
            (Some(Prop::Link(_)), _) => misuse("a link", "enable and disable"),
            (Some(Prop::Door(_)), _) => misuse("a door", "open and shut"),
            (None, _) => unknown("obstacle, door or link", name, self.named.keys().map(String::as_str)),
        };
        Err(cue.spot.fault(cue.key, cause))
    }

    pub(super) fn check(&self, cue: &Cue) -> Result<(), Fault> {
        self.find(cue).map(drop)
    }

    /// Makes the edit that an event asks for, if it asks for any.
    pub(super) fn edit(&mut self, cue: &Cue, world: &mut World) -> Result<(), Fault> {
        let origin = world.mesh().origin();
        let edited = match (self.find(cue)?, &cue.action) {
            (Some(Prop::Obstacle(id)), &Action::Enable(_, enabled)) => {
                let mut obstacle = world.obstacle(id)?.clone();
                obstacle.enabled = enabled;
                world.set_obstacle(id, obstacle)
            }
            (Some(Prop::Obstacle(id)), &Action::Move(_, to, rotation)) => {
                world.move_obstacle(id, to_local(origin, to), rotation.unwrap_or(world.obstacle(id)?.rotation))
            }
            (Some(Prop::Link(id)), &Action::Enable(_, enabled)) => world.set_link_enabled(id, enabled),
            (Some(Prop::Door(id)), &Action::Open(_, open)) => world.set_door_open(id, open),
            (_, &Action::Stream(corners, true)) => {
                let mut tiles = tiles_within(world, corners).into_iter().filter_map(|coord| self.kept.get(&coord));
                tiles.try_for_each(|tile| world.load_tile(tile.clone()))
            }
            (_, &Action::Stream(corners, false)) => {
                for coord in tiles_within(world, corners) {
                    self.kept.extend(world.tile(coord).map(|tile| (coord, tile)));
                    world.unload_tile(coord);
                }
                Ok(())
            }
            _ => Ok(()),
        };
        edited.map_err(|error| cue.spot.blame(error))
    }
}

/// Of any agent type; a tile may come more than once.
fn tiles_within(world: &World, corners: [DVec3; 2]) -> Vec<TileCoord> {
    let [min, max] = corners.map(|corner| to_local(world.mesh().origin(), corner));
    let meshes = world.agent_types().filter_map(|agent| world.mesh_for(agent).ok());
    meshes.flat_map(|mesh| mesh.tiles_within(min, max).unwrap_or_default()).collect()
}
