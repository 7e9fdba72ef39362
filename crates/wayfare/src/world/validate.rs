//! Checks a world's invariants: those of each part, and those that tie the parts together.

use super::agent_type::AgentType;
use super::meshes::{AgentMesh, have_baked_parents};
use super::state::World;
use crate::error::Error;
use crate::limits::MAX_AGENT_TYPES;

impl World {
    /// Checks that the world's internal state is consistent. This is a debugging aid, which looks at every item and
    /// tile, so do not call it every frame in a finished game.
    ///
    /// It should succeed between any two calls, with or without unpublished edits. An [`Error::InvalidValue`] names the
    /// invariant that is broken, and means a bug in Wayfare or a file that Wayfare did not write.
    pub fn validate(&self) -> Result<(), Error> {
        let broken = (self.broken_mesh_invariant())
            .or_else(|| self.items.broken_invariant(self.max_agent_radius()))
            .or_else(|| self.geometry.broken_invariant());
        if let Some(invariant) = broken {
            return Err(Error::value("world", format!("breaks the invariant that {invariant}")));
        }
        self.published.agent_meshes().iter().try_for_each(|agent_mesh| agent_mesh.mesh.validate())
    }

    fn broken_mesh_invariant(&self) -> Option<&'static str> {
        let (published, batches) = (&self.published, || self.publisher.batches());
        let tile_size = published.mesh().tile_size();
        let has_bases = |agent_mesh: &AgentMesh| {
            agent_mesh.mesh.0.linked_tiles.iter().all(|(_, tile)| agent_mesh.base(tile.tile().coord).is_some())
        };
        let mut streamed = batches().flat_map(|batch| &batch.streamed_tiles);
        let last_type = AgentType((published.agent_meshes().len() - 1) as u8);
        let invariants = [
            (self.all_agent_meshes().count() <= MAX_AGENT_TYPES, "the number of agent types is within the limit"),
            (have_baked_parents(self.all_agent_meshes()), "each resized agent type comes after a baked parent"),
            (
                batches().flat_map(|batch| &batch.new_agent_meshes).all(|new| new.parent.is_some()),
                "each unpublished agent type has a parent",
            ),
            (
                self.all_agent_meshes().all(|agent_mesh| agent_mesh.mesh.tile_size() == tile_size),
                "all meshes have one tile size",
            ),
            (published.agent_meshes().iter().all(has_bases), "each published tile has a base tile"),
            (
                streamed.all(|(&coord, tile)| published.check_stored_tile(coord, tile.as_ref()).is_ok()),
                "each tile that waits to be loaded fits the world",
            ),
            (published.reader().mesh_for(last_type).is_ok(), "readers have a mesh for every published agent type"),
        ];
        invariants.into_iter().find(|(holds, _)| !holds).map(|(_, invariant)| invariant)
    }
}

#[cfg(test)]
mod tests {
    use glam::{Affine3A, Quat, Vec3};

    use crate::math::random::Random;
    use crate::{AgentType, Area, AreaVolume, BakeSettings, Door, Level, Link, Obstacle, Shape, TriMesh, World};

    #[test]
    fn holds_after_every_edit_and_after_saving() {
        let mut level = Level::new();
        level.add(&TriMesh::cuboid([14.0, 2.0, 14.0]).unwrap(), Affine3A::from_translation(-Vec3::Y)).unwrap();
        let mut world = World::bake(&level, &[BakeSettings::default()]).unwrap();
        let (mut random, mut unloaded, block) = (Random(7), Vec::new(), TriMesh::cuboid([1.0; 3]).unwrap());
        for step in 0..200 {
            let at = Vec3::new(random.unit() as f32 - 0.5, 0.0, random.unit() as f32 - 0.5) * 12.0;
            let shape = Shape::cuboid([1.0; 3]);
            let obstacle = random.pick(Vec::from_iter(world.obstacles().map(|(id, _)| (id, 1.0))).into_iter());
            let (door, link) = (world.doors().next().map(|door| door.0), world.links().next().map(|link| link.0));
            match random.next() % 16 {
                0 | 1 => _ = world.add_obstacle(Obstacle { carves: step % 3 > 0, ..Obstacle::new(shape, at) }).unwrap(),
                2 | 3 => obstacle.into_iter().for_each(|id| world.move_obstacle(id, at, Quat::IDENTITY).unwrap()),
                4 => _ = obstacle.map(|id| world.remove_obstacle(id).unwrap()),
                5 => world.advance(0.3).unwrap(),
                6 => _ = world.add_door(Door::new(shape, at)).unwrap(),
                7 => door.into_iter().for_each(|id| world.set_door_open(id, step % 2 == 0).unwrap()),
                8 => _ = world.add_link(Link::new(at, -at)).unwrap(),
                9 => link.into_iter().for_each(|id| world.set_link(id, Link::new(at, Vec3::ZERO)).unwrap()),
                10 => _ = world.add_area_volume(AreaVolume::new(shape, at, Area::GROUND)).unwrap(),
                11 => match unloaded.pop() {
                    Some(tile) => world.load_tile(tile).unwrap(),
                    None => {
                        unloaded.extend(world.tile(world.mesh().coord_at(at)));
                        world.unload_tile(world.mesh().coord_at(at));
                    }
                },
                12 => _ = world.add_geometry(&block, Affine3A::from_translation(at)).unwrap(),
                _ if world.is_publishing() => _ = world.finish_publish(),
                13 => world.publish_in_background().unwrap().cancel(),
                14 => _ = world.publish_in_background().unwrap(),
                _ => _ = world.publish().unwrap(),
            }
            if step == 120 {
                world.add_agent_radius(AgentType::default(), 0.8).unwrap();
            }
            assert_eq!(world.validate(), Ok(()), "step {step}");
        }
        _ = world.finish_publish();
        world.publish().unwrap();
        let bytes = world.to_bytes().unwrap();
        let loaded = World::from_bytes(&bytes).unwrap();
        assert_eq!(loaded.validate(), Ok(()));
        assert!(loaded.to_bytes().unwrap() == bytes);

        world.items.reindex(0.0);
        assert!(world.validate().unwrap_err().to_string().contains("margin"));
    }
}
