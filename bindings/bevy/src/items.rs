//! Obstacles, doors, areas and links. The positions in their components are relative to their entities.

use bevy_ecs::prelude::*;
use bevy_transform::prelude::*;
use wayfare::{AreaVolume, AreaVolumeId, Door, DoorId, Error, Link, LinkId, Obstacle, ObstacleId, Quat, Vec3, World};

use crate::messages::{NavFailed, report};
use crate::navigation::{Navigation, key};
use crate::stale::Stale;

/// An obstacle that goes where its entity does. Like all shapes, it is not scaled with that.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
pub struct NavObstacle(pub Obstacle);

/// A door. Set `open` to open it.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
pub struct NavDoor(pub Door);

/// Gives an area to the ground inside a shape.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
pub struct NavArea(pub AreaVolume);

/// A link, whose ends are relative to its entity.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
pub struct NavLink(pub Link);

/// Ids are given as their bits.
pub trait Item: Component {
    fn add(&self, place: &GlobalTransform, world: &mut World) -> Result<u64, Error>;
    fn set(&self, place: &GlobalTransform, world: &mut World, id: u64) -> Result<(), Error>;
    fn remove(world: &mut World, id: u64) -> Result<(), Error>;
}

fn put(place: &GlobalTransform, position: &mut Vec3, rotation: &mut Quat) {
    *position = place.transform_point(*position);
    *rotation = (place.rotation() * *rotation).normalize();
}

/// Implements `Item` by a way to place it and the world's three methods.
macro_rules! item {
    ($name:ident, $id:ident, $add:ident, $set:expr, $remove:ident, |$own:ident, $place:ident| $put:expr) => {
        impl Item for $name {
            fn add(&self, $place: &GlobalTransform, world: &mut World) -> Result<u64, Error> {
                let mut $own = self.0.clone();
                $put;
                world.$add($own).map($id::to_bits)
            }

            fn set(&self, $place: &GlobalTransform, world: &mut World, id: u64) -> Result<(), Error> {
                let mut $own = self.0.clone();
                $put;
                $set(world, $id::from_bits(id), $own)
            }

            fn remove(world: &mut World, id: u64) -> Result<(), Error> {
                world.$remove($id::from_bits(id)).map(drop)
            }
        }
    };
}

item!(NavObstacle, ObstacleId, add_obstacle, set_obstacle, remove_obstacle, |own, place| {
    put(place, &mut own.position, &mut own.rotation)
});
item!(NavDoor, DoorId, add_door, set_door, remove_door, |own, place| put(place, &mut own.position, &mut own.rotation));
item!(NavArea, AreaVolumeId, add_area_volume, World::set_area_volume, remove_area_volume, |own, place| {
    put(place, &mut own.position, &mut own.rotation)
});
item!(NavLink, LinkId, add_link, World::set_link, remove_link, |own, place| {
    (own.from, own.to) = (place.transform_point(own.from), place.transform_point(own.to))
});

/// One that has only moved keeps its rules for moving.
fn set_obstacle(world: &mut World, id: ObstacleId, new: Obstacle) -> Result<(), Error> {
    world.move_obstacle(id, new.position, new.rotation)?;
    world.set_obstacle(id, new)
}

/// One that has only opened or shut changes no polygon.
fn set_door(world: &mut World, id: DoorId, new: Door) -> Result<(), Error> {
    world.set_door_open(id, new.open)?;
    if *world.door(id)? == new { Ok(()) } else { world.set_door(id, new) }
}

pub fn sync<C: Item>(
    items: Query<(Entity, &C, &GlobalTransform)>,
    mut stale: ResMut<Stale<C>>,
    mut navigation: ResMut<Navigation>,
    mut failed: MessageWriter<NavFailed>,
) {
    let Navigation { crowd: Some(crowd), ids, generation, .. } = &mut *navigation else { return };
    for entity in stale.take_for(*generation, items.iter().map(|item| item.0)) {
        let (key, world) = (key::<C>(entity), crowd.world_mut());
        let edited = match (ids.items.get(&key).copied(), items.get(entity)) {
            (Some(id), Ok((_, item, place))) => item.set(place, world, id),
            (None, Ok((_, item, place))) => item.add(place, world).map(|id| _ = ids.items.insert(key, id)),
            (_, Err(_)) => ids.items.remove(&key).map_or(Ok(()), |id| C::remove(world, id)),
        };
        report(&mut failed, Some(entity), edited);
    }
}
