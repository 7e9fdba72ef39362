//! Edits a world's areas, obstacles, area volumes and doors.

use glam::{Quat, Vec3};

use crate::error::Error;
use crate::level::area::Areas;
use crate::mesh::DoorId;
use crate::world::agent_type::AgentType;
use crate::world::items::{AreaVolume, AreaVolumeId, Door, Obstacle, ObstacleId};
use crate::world::state::World;

impl World {
    /// The areas, unpublished changes included.
    pub fn areas(&self) -> &Areas {
        self.items.areas()
    }

    /// The areas, for defining more, changing their default costs, or excluding them by default. Such a change
    /// rebuilds no polygon.
    pub fn areas_mut(&mut self) -> &mut Areas {
        self.items.areas_mut()
    }

    /// Finds the first obstacle, door or link with this name, and returns its id as a number.
    ///
    /// Pass that to [`ObstacleId::from_bits`](crate::ObstacleId::from_bits), or to the same function of another id
    /// type. No two items of a world share a number, so an id of the wrong type is refused as stale.
    pub fn find_item(&self, name: &str) -> Option<u64> {
        self.items.find(name)
    }

    /// Adds an obstacle. It counts as stationary, so it carves at the next publish.
    pub fn add_obstacle(&mut self, obstacle: Obstacle) -> Result<ObstacleId, Error> {
        self.edit_items(|items, edits| items.add_obstacle(obstacle, edits))
    }

    /// Replaces an obstacle, to change its shape or its settings. It then counts as stationary.
    pub fn set_obstacle(&mut self, id: ObstacleId, obstacle: Obstacle) -> Result<(), Error> {
        self.edit_items(|items, edits| items.set_obstacle(id, obstacle, edits))
    }

    /// Moves an obstacle; call it as often as the game moves it. Its settings decide when the mesh
    /// follows, and [`advance`](Self::advance) counts the time that it has been still.
    pub fn move_obstacle(&mut self, id: ObstacleId, position: impl Into<Vec3>, rotation: Quat) -> Result<(), Error> {
        self.edit_items(|items, edits| items.move_obstacle(id, position.into(), rotation, edits))
    }

    /// Lets time pass for moving obstacles: those that have been still for long enough carve at the next publish.
    pub fn advance(&mut self, seconds: f32) -> Result<(), Error> {
        self.edit_items(|items, edits| items.advance(seconds, edits))
    }

    /// Removes an obstacle. Its tiles become exactly what they would be had it never been there.
    pub fn remove_obstacle(&mut self, id: ObstacleId) -> Result<Obstacle, Error> {
        self.edit_items(|items, edits| items.remove_obstacle(id, edits))
    }

    /// An obstacle, as last edited.
    pub fn obstacle(&self, id: ObstacleId) -> Result<&Obstacle, Error> {
        self.items.obstacle(id)
    }

    /// Every obstacle, in the order of adding.
    pub fn obstacles(&self) -> impl Iterator<Item = (ObstacleId, &Obstacle)> {
        self.items.obstacles()
    }

    /// Whether an obstacle cuts the mesh, or will at the next publish.
    pub fn is_carving(&self, id: ObstacleId) -> Result<bool, Error> {
        self.items.is_carving(id)
    }

    /// The obstacles that agents steer round, in order.
    pub(crate) fn avoided_obstacles(&self) -> impl Iterator<Item = (ObstacleId, &Obstacle)> {
        self.items.avoided_obstacles()
    }

    /// Finds the obstacle whose hole in a type's mesh contains or borders a point of the ground.
    pub(crate) fn obstacle_at(&self, agent: AgentType, point: Vec3) -> Option<ObstacleId> {
        let clearance = self.published.agent_meshes()[agent.index()].clearance();
        self.items.obstacle_at(self.published.mesh().coord_at(point), point, clearance)
    }

    /// Marks the ground within a shape with an area of this world.
    pub fn add_area_volume(&mut self, volume: AreaVolume) -> Result<AreaVolumeId, Error> {
        self.edit_items(|items, edits| items.add_area_volume(volume, edits))
    }

    /// Replaces a volume. It keeps its place in the order of volumes.
    pub fn set_area_volume(&mut self, id: AreaVolumeId, volume: AreaVolume) -> Result<(), Error> {
        self.edit_items(|items, edits| items.set_area_volume(id, volume, edits))
    }

    /// Removes a volume; its ground gets back the area that it had.
    pub fn remove_area_volume(&mut self, id: AreaVolumeId) -> Result<AreaVolume, Error> {
        self.edit_items(|items, edits| items.remove_area_volume(id, edits))
    }

    /// A volume, as last edited.
    pub fn area_volume(&self, id: AreaVolumeId) -> Result<&AreaVolume, Error> {
        self.items.area_volume(id)
    }

    /// Every volume, in the order of adding.
    pub fn area_volumes(&self) -> impl Iterator<Item = (AreaVolumeId, &AreaVolume)> {
        self.items.area_volumes()
    }

    /// Adds a door.
    pub fn add_door(&mut self, door: Door) -> Result<DoorId, Error> {
        self.edit_items(|items, edits| items.add_door(door, edits))
    }

    /// Replaces a door, to move it or change its key.
    pub fn set_door(&mut self, id: DoorId, door: Door) -> Result<(), Error> {
        self.edit_items(|items, edits| items.set_door(id, door, edits))
    }

    /// Opens or shuts a door. No polygon changes.
    pub fn set_door_open(&mut self, id: DoorId, open: bool) -> Result<(), Error> {
        self.edit_items(|items, edits| items.set_door_open(id, open, edits))
    }

    /// Removes a door.
    pub fn remove_door(&mut self, id: DoorId) -> Result<Door, Error> {
        self.edit_items(|items, edits| items.remove_door(id, edits))
    }

    /// A door, as last edited.
    pub fn door(&self, id: DoorId) -> Result<&Door, Error> {
        self.items.door(id)
    }

    /// Every door, in the order of adding.
    pub fn doors(&self) -> impl Iterator<Item = (DoorId, &Door)> {
        self.items.doors()
    }
}
