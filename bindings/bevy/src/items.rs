//! Obstacles, doors, areas and links. Their positions, shapes and widths are in their entities' own space.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_transform::prelude::*;
use wayfare::{Affine3A, Shape};
use wayfare::{AreaVolume, AreaVolumeId, Door, DoorId, Error, Link, LinkId, Obstacle, ObstacleId, Quat, Vec3, World};

use crate::messages::{NavFailed, report};
use crate::navigation::{Navigation, key};
use crate::scale::decompose;
use crate::stale::Stale;

/// An obstacle that goes where its entity does. Like all items, it is scaled with that.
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

/// Where an entity is in the library's world.
pub struct Place {
    transform: Affine3A,
    rotation: Quat,
    scale: Vec3,
}

impl Place {
    fn put(&self, shape: &mut Shape, position: &mut Vec3, rotation: &mut Quat) -> Result<(), Error> {
        if self.scale != Vec3::ONE {
            *shape = shape.scaled(self.scale, *rotation)?;
        }
        *position = self.transform.transform_point3(*position);
        *rotation = (self.rotation * *rotation).normalize();
        Ok(())
    }

    fn put_link(&self, link: &mut Link) -> Result<(), Error> {
        if self.scale != Vec3::ONE {
            let across = (link.to - link.from).cross(Vec3::Y).normalize_or(Vec3::X);
            link.width *= (across * self.scale).length();
        }
        [link.from, link.to] = [link.from, link.to].map(|end| self.transform.transform_point3(end));
        Ok(())
    }
}

/// Ids are given as their bits.
pub trait Item: Component {
    fn add(&self, place: &Place, world: &mut World) -> Result<u64, Error>;
    fn set(&self, place: &Place, world: &mut World, id: u64) -> Result<(), Error>;
    fn remove(world: &mut World, id: u64) -> Result<(), Error>;
}

/// Implements `Item` by a way to place it and the world's three methods.
macro_rules! item {
    ($name:ident, $id:ident, $add:ident, $set:expr, $remove:ident, |$own:ident, $place:ident| $put:expr) => {
        impl Item for $name {
            fn add(&self, $place: &Place, world: &mut World) -> Result<u64, Error> {
                let mut $own = self.0.clone();
                $put?;
                world.$add($own).map($id::to_bits)
            }

            fn set(&self, $place: &Place, world: &mut World, id: u64) -> Result<(), Error> {
                let mut $own = self.0.clone();
                $put?;
                $set(world, $id::from_bits(id), $own)
            }

            fn remove(world: &mut World, id: u64) -> Result<(), Error> {
                world.$remove($id::from_bits(id)).map(drop)
            }
        }
    };
}

item!(NavObstacle, ObstacleId, add_obstacle, set_obstacle, remove_obstacle, |own, place| {
    place.put(&mut own.shape, &mut own.position, &mut own.rotation)
});
item!(NavDoor, DoorId, add_door, set_door, remove_door, |own, place| {
    place.put(&mut own.shape, &mut own.position, &mut own.rotation)
});
item!(NavArea, AreaVolumeId, add_area_volume, World::set_area_volume, remove_area_volume, |own, place| {
    place.put(&mut own.shape, &mut own.position, &mut own.rotation)
});
item!(NavLink, LinkId, add_link, World::set_link, remove_link, |own, place| place.put_link(&mut own));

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
    mut scales: Local<EntityHashMap<Vec3>>,
) {
    let coordinates = navigation.coordinates();
    let Navigation { crowd: Some(crowd), ids, generation, .. } = &mut *navigation else { return };
    for entity in stale.take_for(*generation, items.iter().map(|item| item.0)) {
        let (key, world, last_scale) = (key::<C>(entity), crowd.world_mut(), scales.remove(&entity));
        let placed = items.get(entity).ok().and_then(|(_, item, place)| {
            let (rotation, scale) = decompose(place, last_scale)?;
            scales.insert(entity, scale);
            Some((item, Place { transform: coordinates.transform_to_local(place.affine()), rotation, scale }))
        });
        let edited = match (ids.items.get(&key).copied(), placed) {
            (Some(id), Some((item, place))) => item.set(&place, world, id),
            (None, Some((item, place))) => item.add(&place, world).map(|id| _ = ids.items.insert(key, id)),
            (_, None) => ids.items.remove(&key).map_or(Ok(()), |id| C::remove(world, id)),
        };
        report(&mut failed, Some(entity), edited);
    }
}
