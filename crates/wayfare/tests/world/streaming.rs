//! Tests loading and unloading tiles.

use wayfare_testkit::prelude::*;

/// Tiles that went through bytes, loaded in any order, give the same meshes, with the world's obstacles and links.
#[test]
fn any_order() -> TestResult {
    let (mut world, mut random) = (
        World::bake(&level_of(&deck_with_stairs()), &[settings_for_radius(0.5), settings_for_radius(1.0)])?,
        Random::for_test(0),
    );
    world.add_agent_radius(AgentType::default(), 0.7)?;
    world.add_obstacle(box_obstacle(16.0, 16.0, 3.0, 3.0))?;
    world.add_link(Link::new(vec3(19.0, 3.0, 7.0), vec3(2.0, 0.0, 20.0)))?;
    world.publish()?;
    let whole = World::from_bytes(&world.to_bytes()?)?;
    let mut files: Vec<_> = world.tiles().into_iter().map(|coord| world.tile(coord).unwrap().to_bytes()).collect();
    assert_at_least(files.len(), 9, "tiles");
    for _ in 0..3 {
        world.tiles().into_iter().for_each(|coord| world.unload_tile(coord));
        world.publish()?;
        assert_eq!(world.mesh().polygon_count(), 0);
        random.shuffle(&mut files);
        for file in &files {
            let tile = TileData::from_bytes(file)?;
            assert_eq!(&tile.to_bytes(), file);
            world.load_tile(tile)?;
            world.publish()?;
            assert_valid_mesh(world.mesh());
        }
        for agent in world.agent_types() {
            assert_same_mesh(world.mesh_for(agent)?, whole.mesh_for(agent)?);
            assert_queries_agree(world.mesh_for(agent)?, &Filter::default(), &mut random, 10);
        }
    }
    Ok(())
}

/// A tile that is not loaded is told from an empty one, in its state, in paths and in a file.
#[test]
fn unloaded_is_not_empty() -> TestResult {
    let mut world = flat_world(24.0, 8.0);
    let (here, away, nowhere) = (vec3(4.0, 0.0, 4.0), vec3(20.0, 0.0, 4.0), vec3(44.0, 0.0, 4.0));
    [away, nowhere].into_iter().for_each(|at| world.unload_tile(world.mesh().tile_at(at).unwrap()));
    world.publish()?;
    for mesh in [world.mesh(), World::from_bytes(&world.to_bytes()?)?.mesh()] {
        let states = [here, away, nowhere].map(|at| mesh.tile_state(mesh.tile_at(at).unwrap()));
        assert_eq!(states, [TileState::Loaded, TileState::Unloaded, TileState::Empty]);
        let statuses =
            [(here, away), (away, here), (here, nowhere)].map(|(from, to)| find_path(mesh, from, to).status());
        let reasons = [InvalidReason::GoalUnloaded, InvalidReason::StartUnloaded, InvalidReason::GoalOffMesh];
        assert_eq!(statuses, reasons.map(PathStatus::Invalid));
    }
    Ok(())
}

/// A tile of another agent or tile size is refused.
#[test]
fn foreign_tiles() -> TestResult {
    for other in [settings_for_radius(0.6), BakeSettings::default()] {
        let tile = World::bake(&level_of(&[slab(8.0, 8.0)]), &[other])?.tile(TileCoord::default()).unwrap();
        assert!(matches!(flat_world(8.0, 8.0).load_tile(tile), Err(Error::InvalidValue { name: "tile", .. })));
    }
    Ok(())
}

/// Geometry edited in or near an unloaded tile is right once that loads. A scrap of ground whose rest lies in the
/// unloaded tile is not taken for a speck.
#[test]
fn edits_while_unloaded() -> TestResult {
    let ground = [block([0.0, -1.0, 0.0], [12.0, 0.0, 8.0]), block([15.2, -1.0, 2.0], [24.0, 0.0, 5.0])];
    for x in [3.0, 12.0, 20.0] {
        let (mut world, pillar) = (bake_world(&level_of(&ground)), block([x, 0.0, 4.5], [x + 1.0, 3.0, 5.5]));
        let tile = world.tile(TileCoord { x: 2, z: 0 }).unwrap();
        world.unload_tile(tile.coord());
        world.publish()?;
        world.add_geometry(&pillar.0, pillar.1)?;
        world.publish()?;
        assert_eq!(world.mesh().tile_state(tile.coord()), TileState::Unloaded);
        world.load_tile(tile)?;
        world.publish()?;
        assert_same_mesh(world.mesh(), bake_world(&level_of(ground.iter().chain([&pillar]))).mesh());
    }
    Ok(())
}

/// A world that has its level can load a tile that nobody kept.
#[test]
fn baking_a_tile_back() -> TestResult {
    let (mut world, coord) = (flat_world(24.0, 8.0), TileCoord { x: 1, z: 0 });
    let before = world.mesh().clone();
    world.unload_tile(coord);
    world.publish()?;
    assert!(World::from_bytes(&world.to_bytes()?)?.bake_tile(coord).is_err());
    [coord, TileCoord { x: i32::MAX, z: i32::MIN }].into_iter().try_for_each(|coord| world.bake_tile(coord))?;
    world.publish()?;
    assert_same_mesh(world.mesh(), &before);
    Ok(())
}
