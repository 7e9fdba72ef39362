//! A stored world has all of its items, and takes every kind of edit.

use crate::fixture_scene;
use crate::fixtures::*;
use crate::meshes::assert_ground;
use wayfare_testkit::prelude::*;

/// The stored world, with the tile that it lacks streamed in.
fn whole_world(version: u32) -> Result<World, Error> {
    let mut world = World::from_bytes(&read("world.nav", version))?;
    world.load_tile(TileData::from_bytes(&read("tile-unloaded.nav", version))?)?;
    world.publish().map(|_| world)
}

pub fn assert_items(world: &World) {
    let [mud, water] = ["mud", "water"].map(|name| world.areas().find(name).unwrap());
    assert_eq!((world.areas().cost(mud), world.areas().is_included(water)), (3.0, false));
    assert!(world.area_volumes().map(|item| item.1).eq(&[fixture_scene::pond(water)]));
    assert!(world.obstacles().map(|item| item.1).eq(&fixture_scene::obstacles()));
    assert!(world.doors().map(|item| item.1).eq(&fixture_scene::doors()));
    assert!(world.links().map(|item| item.1).eq(&fixture_scene::links(mud)));
    assert_eq!(["crate", "vault", "portal"].map(|name| world.find_item(name)), [1, 7, 12].map(Some));
    let carving: Vec<bool> = world.obstacles().map(|(id, _)| world.is_carving(id).unwrap()).collect();
    assert_eq!(carving, [true, true, false, false, true, false]);
    let settings = world.agent_types().map(|kind| world.mesh_for(kind).unwrap().settings().unwrap());
    assert!(settings.eq(&fixture_scene::agents()));
}

fn tags(mesh: &NavMesh, from: Vec3, to: Vec3) -> Vec<u64> {
    find_path(mesh, from, to).links().iter().map(|link| link.tag).collect()
}

#[test]
fn a_world_has_its_items_and_they_take_effect() -> TestResult {
    each_version(|version| {
        let world = World::from_bytes(&read("world.nav", version))?;
        let (mesh, wide) = (world.mesh(), world.mesh_for(AgentType::from_index(1)?)?);
        assert_items(&world);
        let points = [
            vec3(17.0, 0.0, 1.5),
            vec3(14.0, 3.0, 2.0),
            vec3(30.0, 0.0, 15.0),
            vec3(14.0, 0.0, 2.0),
            vec3(30.5, 0.0, 5.0),
        ];
        assert_eq!(points.map(|point| is_walkable(mesh, point)), [false, false, false, true, true]);
        assert_eq!([mesh, wide].map(|mesh| is_walkable(mesh, vec3(18.4, 0.0, 10.0))), [true, false]);
        let through_the_wall = [vec3(17.0, 0.0, 6.5), vec3(22.0, 0.0, 6.5)];
        assert_length(mesh, through_the_wall, &filter_with_key(3), 5.0);
        assert_length(mesh, through_the_wall, &Filter::default(), 13.4);
        let (near, far) = (vec3(22.0, 0.0, 2.0), vec3(29.0, 0.0, 2.0));
        assert_eq!([tags(mesh, near, far), tags(mesh, far, near), tags(wide, near, far)], [[u64::MAX], [7], [7]]);
        assert_eq!(tags(mesh, vec3(12.0, 3.0, 5.0), vec3(17.5, 0.0, 5.0)), [9]);
        let air = world.volume().unwrap().query();
        assert_eq!([6.5, 14.0].map(|z| air.is_free([19.25, 1.5, z], 0.2)), [Ok(false), Ok(true)]);
        Ok(())
    })
}

#[test]
fn a_world_takes_carving() -> TestResult {
    each_version(|version| {
        let mut world = whole_world(version)?;
        let (area, on_stairs) = (world.mesh().walkable_area(), vec3(6.25, 1.75, 3.0));
        let plug = world.add_obstacle(Obstacle::new(Shape::cuboid([0.5, 2.0, 5.0]), on_stairs))?;
        world.publish()?;
        assert!(!reaches(world.mesh(), vec3(1.0, 0.0, 3.0), vec3(12.0, 3.0, 3.0)));
        world.remove_obstacle(plug).and_then(|_| world.publish())?;
        assert_near(world.mesh().walkable_area() as f32, area as f32, 0.01);
        assert_ground(world.mesh());

        world.remove_obstacle(ObstacleId::from_bits(world.find_item("crate").unwrap()))?;
        world.set_door_open(DoorId::from_bits(world.find_item("vault").unwrap()), true)?;
        world.advance(61.0).and_then(|()| world.publish())?;
        assert_eq!([vec3(17.0, 0.0, 1.5), vec3(30.5, 0.0, 5.0)].map(|at| is_walkable(world.mesh(), at)), [true, false]);
        assert_length(world.mesh(), [vec3(17.0, 0.0, 6.5), vec3(22.0, 0.0, 6.5)], &Filter::default(), 5.0);
        assert!(world.volume().unwrap().query().is_free([19.25, 1.5, 6.5], 0.2)?);
        Ok(())
    })
}

#[test]
fn a_world_takes_streaming() -> TestResult {
    each_version(|version| {
        assert_eq!(World::from_bytes(&read("world.nav", version))?.tiles().len(), 7);
        let (mut world, tile) = (whole_world(version)?, TileData::from_bytes(&read("tile-loaded.nav", version))?);
        assert_ground(world.mesh());
        world.unload_tile(tile.coord());
        world.publish()?;
        assert_eq!(world.mesh().tile_state(tile.coord()), TileState::Unloaded);
        world.load_tile(tile).and_then(|()| world.publish())?;
        assert_ground(world.mesh());
        assert!(!is_walkable(world.mesh(), vec3(14.0, 3.0, 2.0)) && !is_walkable(world.mesh(), vec3(0.9, 0.0, 14.4)));
        Ok(())
    })
}

/// Each tile in turn is baked today, and must join the stored ones round it, on the stairs too.
#[test]
fn new_tiles_join_stored_ones() -> TestResult {
    each_version(|version| {
        let stored = with(whole_world(version)?, |world| world.set_level(&fixture_scene::level()).unwrap());
        assert_eq!((stored.tiles().len(), stored.agent_types().count()), (8, 2));
        for coord in stored.tiles() {
            let mut world = stored.clone();
            world.unload_tile(coord);
            world.publish().and_then(|_| world.bake_tile(coord)).and_then(|()| world.publish())?;
            assert_ground(world.mesh());
            for kind in world.agent_types() {
                let (mesh, before) = (world.mesh_for(kind)?, stored.mesh_for(kind)?);
                let ends = [vec3(12.0, 3.0, 3.0), vec3(29.0, 0.0, 11.0)];
                assert_length(mesh, ends, &Filter::default(), find_path(before, ends[0], ends[1]).length());
                assert_near(mesh.walkable_area() as f32, before.walkable_area() as f32, 3.0);
            }
        }
        Ok(())
    })
}

#[test]
fn a_world_takes_geometry_edits() -> TestResult {
    each_version(|version| {
        let (mut world, (bridge, place)) = (whole_world(version)?, block([23.5, -0.2, 5.0], [27.5, 0.0, 9.0]));
        world.set_level(&Level::from_bytes(&read("level.bin", version))?)?;
        let id = world.add_geometry(&bridge, place)?;
        world.publish()?;
        for kind in world.agent_types() {
            assert_length(world.mesh_for(kind)?, [vec3(21.0, 0.0, 7.0), vec3(29.0, 0.0, 7.0)], &Filter::default(), 8.0);
        }
        assert_ground(world.mesh());
        world.remove_geometry(id).and_then(|()| world.publish())?;
        assert!(!is_walkable(world.mesh(), vec3(25.5, 0.0, 7.0)));
        Ok(())
    })
}

#[test]
fn a_world_takes_a_new_radius_without_its_level() -> TestResult {
    each_version(|version| {
        let mut world = whole_world(version)?;
        let [narrow, wide] = [0.25, 0.6].map(|radius| world.add_agent_radius(AgentType::default(), radius).unwrap());
        world.publish()?;
        for (mesh, radius) in [(world.mesh_for(narrow)?, 0.25), (world.mesh_for(wide)?, 0.6)] {
            let beside_the_wall = |by: f32| is_walkable(mesh, vec3(19.0 - radius + by, 0.0, 10.0));
            assert_eq!([-0.06, 0.06].map(beside_the_wall), [true, false]);
            assert_length(mesh, [vec3(1.0, 0.0, 3.0), vec3(12.0, 3.0, 3.0)], &Filter::default(), 11.4);
            assert_length(mesh, [vec3(10.0, 0.0, 14.0), vec3(14.0, 0.0, 14.0)], &Filter::default(), 4.0);
            assert_eq!(area_at(mesh, vec3(4.0, 0.0, 9.5)), world.areas().find("mud"));
            assert!(!is_walkable(mesh, vec3(7.0, 0.0, 3.0)) && !is_walkable(mesh, vec3(17.0, 0.0, 1.5)));
        }
        Ok(())
    })
}

#[test]
fn a_type_that_got_its_radius_later_follows_its_parent() -> TestResult {
    each_version(|version| {
        let (mut world, wide) = (World::from_bytes(&read("resized-world.nav", version))?, AgentType::from_index(1)?);
        assert_near(world.mesh_for(wide)?.walkable_area() as f32, 25.0, 0.3);
        let tile = world.tile(TileCoord::default()).unwrap();
        world.unload_tile(tile.coord());
        world.publish()?;
        assert_eq!(world.mesh_for(wide)?.tile_count(), 0);
        world.load_tile(tile).and_then(|()| world.publish())?;
        assert_near(world.mesh_for(wide)?.walkable_area() as f32, 25.0, 0.3);
        Ok(())
    })
}

#[test]
fn a_mesh_that_got_its_radius_later_takes_no_other() -> TestResult {
    each_version(|version| {
        let mut world = World::from_bytes(&read("resized-mesh.nav", version))?;
        let refusal = world.add_agent_radius(AgentType::default(), 0.8).unwrap_err();
        assert!(refusal.to_string().contains("after baking"), "{refusal}");
        Ok(())
    })
}

/// Version 1 has no record of a world's level, so the first level that the world is given becomes its own.
#[test]
fn a_world_of_version_1_takes_a_level_on_trust() -> TestResult {
    let mut world = whole_world(1)?;
    world.set_level(&fixture_scene::level_with_room())?;
    let mut world = World::from_bytes(&world.to_bytes()?)?;
    assert!(world.set_level(&fixture_scene::level()).is_err());
    world.set_level(&fixture_scene::level_with_room())
}
