//! Carries out the events that edit the world: those for obstacles, doors and links by name, and for streaming tiles.

use std::collections::BTreeMap;

use wayfare::{DVec3, DoorId, LinkId, ObstacleId, TileCoord, TileData, World};

use crate::error::ParseError;
use crate::origin::to_local;
use crate::scene::{Action, ScriptEvent, unknown};
use crate::text::quote;

#[derive(Clone, Copy, Debug)]
enum ItemId {
    Obstacle(ObstacleId),
    Door(DoorId),
    Link(LinkId),
}

/// The world's items by name, and the tiles that events have unloaded.
#[derive(Clone, Debug)]
pub(super) struct SceneItems {
    named: BTreeMap<String, ItemId>,
    /// Every tile that was ever unloaded, so that a later event can load it again.
    unloaded: BTreeMap<TileCoord, TileData>,
}

impl SceneItems {
    pub(super) fn new(world: &World) -> Self {
        let obstacles = world.obstacles().map(|(id, obstacle)| (&obstacle.name, ItemId::Obstacle(id)));
        let doors = world.doors().map(|(id, door)| (&door.name, ItemId::Door(id)));
        let links = world.links().map(|(id, link)| (&link.name, ItemId::Link(id)));
        let named = obstacles.chain(doors).chain(links).filter(|(name, _)| !name.is_empty());
        Self { named: named.map(|(name, item)| (name.clone(), item)).collect(), unloaded: BTreeMap::new() }
    }

    /// Returns the item that an event names, if it names one. It is an error if the action does not suit the item.
    fn find(&self, event: &ScriptEvent) -> Result<Option<ItemId>, ParseError> {
        let (Action::Enable { name, .. } | Action::Open { name, .. } | Action::Move { name, .. }) = &event.action
        else {
            return Ok(None);
        };
        let misuse = |what: &str, keys: &str| format!("{} is {what}, which takes {keys}", quote(name));
        let cause = match (self.named.get(name), &event.action) {
            (Some(&item @ ItemId::Obstacle(_)), Action::Enable { .. } | Action::Move { .. })
            | (Some(&item @ ItemId::Link(_)), Action::Enable { .. })
            | (Some(&item @ ItemId::Door(_)), Action::Open { .. }) => return Ok(Some(item)),
            (Some(ItemId::Obstacle(_)), _) => misuse("an obstacle", "enable, disable and move"),
            (Some(ItemId::Link(_)), _) => misuse("a link", "enable and disable"),
            (Some(ItemId::Door(_)), _) => misuse("a door", "open and shut"),
            (None, _) => unknown("obstacle, door or link", name, self.named.keys().map(String::as_str)),
        };
        Err(event.span.fault(event.key, cause))
    }

    pub(super) fn check(&self, event: &ScriptEvent) -> Result<(), ParseError> {
        self.find(event).map(drop)
    }

    /// Makes the edit that an event asks for, if it asks for any.
    pub(super) fn edit(&mut self, event: &ScriptEvent, world: &mut World) -> Result<(), ParseError> {
        let origin = world.mesh().origin();
        let edited = match (self.find(event)?, &event.action) {
            (Some(ItemId::Obstacle(id)), &Action::Enable { enabled, .. }) => {
                let mut obstacle = world.obstacle(id)?.clone();
                obstacle.enabled = enabled;
                world.set_obstacle(id, obstacle)
            }
            (Some(ItemId::Obstacle(id)), &Action::Move { to, rotation, .. }) => {
                world.move_obstacle(id, to_local(origin, to), rotation.unwrap_or(world.obstacle(id)?.rotation))
            }
            (Some(ItemId::Link(id)), &Action::Enable { enabled, .. }) => world.set_link_enabled(id, enabled),
            (Some(ItemId::Door(id)), &Action::Open { open, .. }) => world.set_door_open(id, open),
            (_, &Action::Stream { corners, load: true }) => {
                let mut tiles = tiles_within(world, corners).into_iter().filter_map(|coord| self.unloaded.get(&coord));
                tiles.try_for_each(|tile| world.load_tile(tile.clone()))
            }
            (_, &Action::Stream { corners, load: false }) => {
                for coord in tiles_within(world, corners) {
                    self.unloaded.extend(world.tile(coord).map(|tile| (coord, tile)));
                    world.unload_tile(coord);
                }
                Ok(())
            }
            _ => Ok(()),
        };
        edited.map_err(|error| event.span.locate(error))
    }
}

/// Returns the tiles in a box for all agent types, so a tile may come more than once.
fn tiles_within(world: &World, corners: [DVec3; 2]) -> Vec<TileCoord> {
    let [min, max] = corners.map(|corner| to_local(world.mesh().origin(), corner));
    let meshes = world.agent_types().filter_map(|agent| world.mesh_for(agent).ok());
    meshes.flat_map(|mesh| mesh.tiles_within(min, max).unwrap_or_default()).collect()
}
