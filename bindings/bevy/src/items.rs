//! Keeps the world's obstacles, doors, areas and links in step with their entities. A component's positions, shapes and
//! widths are in its entity's own space.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_transform::prelude::*;
use wayfare::{
    Affine3A, AreaVolumeId, Door, DoorId, Error, Link, LinkId, Obstacle, ObstacleId, Quat, Shape, Vec3, World,
};

use crate::components::{NavArea, NavDoor, NavLink, NavObstacle};
use crate::messages::{NavFailed, report};
use crate::navigation::{Navigation, key};
use crate::scale::decompose;
use crate::stale::Stale;

/// Where an entity is in the library's world.
pub struct Placement {
    transform: Affine3A,
    rotation: Quat,
    scale: Vec3,
}

impl Placement {
    fn apply(&self, shape: &mut Shape, position: &mut Vec3, rotation: &mut Quat) -> Result<(), Error> {
        if self.scale != Vec3::ONE {
            *shape = shape.scaled(self.scale, *rotation)?;
        }
        *position = self.transform.transform_point3(*position);
        *rotation = (self.rotation * *rotation).normalize();
        Ok(())
    }

    fn apply_to_link(&self, link: &mut Link) -> Result<(), Error> {
        if self.scale != Vec3::ONE {
            let across = (link.to - link.from).cross(Vec3::Y).normalize_or(Vec3::X);
            link.width *= (across * self.scale).length();
        }
        [link.from, link.to] = [link.from, link.to].map(|end| self.transform.transform_point3(end));
        Ok(())
    }
}

/// A component that stands for an item of the world. Ids are passed as their bits, since each kind has its own type.
pub trait ItemComponent: Component {
    fn add(&self, place: &Placement, world: &mut World) -> Result<u64, Error>;
    fn set(&self, place: &Placement, world: &mut World, id: u64) -> Result<(), Error>;
    fn remove(world: &mut World, id: u64) -> Result<(), Error>;
}

/// Implements `ItemComponent`, given the world's three methods and a way to move the item into the world's space.
macro_rules! item {
    ($name:ident, $id:ident, $add:ident, $set:expr, $remove:ident, |$own:ident, $place:ident| $apply:expr) => {
        impl ItemComponent for $name {
            fn add(&self, $place: &Placement, world: &mut World) -> Result<u64, Error> {
                let mut $own = self.0.clone();
                $apply?;
                world.$add($own).map($id::to_bits)
            }

            fn set(&self, $place: &Placement, world: &mut World, id: u64) -> Result<(), Error> {
                let mut $own = self.0.clone();
                $apply?;
                $set(world, $id::from_bits(id), $own)
            }

            fn remove(world: &mut World, id: u64) -> Result<(), Error> {
                world.$remove($id::from_bits(id)).map(drop)
            }
        }
    };
}

item!(NavObstacle, ObstacleId, add_obstacle, set_obstacle, remove_obstacle, |own, place| {
    place.apply(&mut own.shape, &mut own.position, &mut own.rotation)
});
item!(NavDoor, DoorId, add_door, set_door, remove_door, |own, place| {
    place.apply(&mut own.shape, &mut own.position, &mut own.rotation)
});
item!(NavArea, AreaVolumeId, add_area_volume, World::set_area_volume, remove_area_volume, |own, place| {
    place.apply(&mut own.shape, &mut own.position, &mut own.rotation)
});
item!(NavLink, LinkId, add_link, World::set_link, remove_link, |own, place| place.apply_to_link(&mut own));

/// Updates an obstacle. It is moved first, so that one that has only moved keeps its rules for moving.
fn set_obstacle(world: &mut World, id: ObstacleId, new: Obstacle) -> Result<(), Error> {
    world.move_obstacle(id, new.position, new.rotation)?;
    world.set_obstacle(id, new)
}

/// Updates a door. One that has only opened or shut is not replaced, so no polygon changes.
fn set_door(world: &mut World, id: DoorId, new: Door) -> Result<(), Error> {
    world.set_door_open(id, new.open)?;
    if *world.door(id)? == new { Ok(()) } else { world.set_door(id, new) }
}

pub fn sync<C: ItemComponent>(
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
            Some((item, Placement { transform: coordinates.transform_to_local(place.affine()), rotation, scale }))
        });
        let edited = match (ids.items.get(&key).copied(), placed) {
            (Some(id), Some((item, place))) => item.set(&place, world, id),
            (None, Some((item, place))) => item.add(&place, world).map(|id| _ = ids.items.insert(key, id)),
            (_, None) => ids.items.remove(&key).map_or(Ok(()), |id| C::remove(world, id)),
        };
        report(&mut failed, Some(entity), edited);
    }
}
