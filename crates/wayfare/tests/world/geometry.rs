//! Tests editing the level of a running world.

use wayfare_testkit::prelude::*;

/// Adding, moving and removing meshes bakes only the tiles near them, and equals a fresh bake.
#[test]
fn edits_equal_a_fresh_bake() -> TestResult {
    let (mut parts, mut random) = (deck_with_stairs(), Random::for_test(0));
    let mut world = bake_world(&level_of(&parts));
    let original = world.mesh().clone();
    let mut added = Vec::new();
    for step in 0..12 {
        let (at, size) = (random.point([-4.0, 0.0, -4.0], [28.0, 2.0, 28.0]), random.point([0.5; 3], [4.0; 3]));
        let part = (TriMesh::cuboid(size)?, Affine3A::from_rotation_translation(random.rotation(), at));
        if step < 6 {
            added.push(world.add_geometry(&part.0, part.1)?);
            parts.push(part);
        } else {
            world.set_geometry(added[step - 6], &part.0, part.1)?;
            parts[deck_with_stairs().len() + step - 6] = part;
        }
        assert!(world.publish()?.tiles.len() <= if step < 6 { 9 } else { 18 });
        assert_same_mesh(world.mesh(), bake_world(&level_of(&parts)).mesh());
    }
    added.into_iter().try_for_each(|id| world.remove_geometry(id))?;
    world.publish()?;
    assert_same_mesh(world.mesh(), &original);
    Ok(())
}

/// An island too small to keep comes back when ground in the next tile joins it, and goes again with that.
#[test]
fn specks_follow_their_neighbours() -> TestResult {
    let settings = [with(settings_for_radius(0.5), |agent| agent.min_island_area = 20.0)];
    let parts = [
        block([-16.0, -1.0, 0.0], [-8.0, 0.0, 8.0]),
        block([5.0, -1.0, 0.0], [11.0, 0.0, 3.0]),
        block([11.0, -1.0, 0.0], [20.0, 0.0, 8.0]),
    ];
    let mut world = World::bake(&level_of(&parts[..2]), &settings)?;
    let before = world.mesh().clone();
    let id = world.add_geometry(&parts[2].0, parts[2].1)?;
    world.publish()?;
    assert!(!is_walkable(&before, vec3(6.0, 0.0, 1.5)) && is_walkable(world.mesh(), vec3(6.0, 0.0, 1.5)));
    assert_same_mesh(world.mesh(), World::bake(&level_of(&parts), &settings)?.mesh());
    world.remove_geometry(id)?;
    world.publish()?;
    assert_same_mesh(world.mesh(), &before);
    Ok(())
}

/// A loaded world refuses geometry until it is given its level.
#[test]
fn a_loaded_world_needs_its_level() -> TestResult {
    let parts = deck_with_stairs();
    let mut world = World::from_bytes(&bake_world(&level_of(&parts[..1])).to_bytes()?)?;
    assert!(world.add_geometry(&parts[1].0, parts[1].1).unwrap_err().to_string().contains("set_level"));
    assert!(world.set_level(&Level::with_origin([1.0, 0.0, 0.0])?).is_err());
    world.set_level(&level_of(&parts[..1]))?;
    world.add_geometry(&parts[1].0, parts[1].1)?;
    world.publish()?;
    assert_same_mesh(world.mesh(), bake_world(&level_of(&parts[..2])).mesh());
    Ok(())
}

/// The world of `storeys`, with one mesh removed, one moved, one added and removed again, and a wall added.
fn edited_storeys() -> Result<(World, Vec<Instance>, [GeometryId; 3]), Error> {
    let (mut parts, wall) = (deck_with_stairs(), block([1.0, 0.0, 1.0], [2.0, 3.0, 4.0]));
    let mut world = bake_world(&level_of(&parts));
    let [deck, step] = [1, 2].map(GeometryId::from_bits);
    parts[2].1.translation.z -= 1.0;
    world.set_geometry(step, &parts[2].0, parts[2].1)?;
    world.remove_geometry(deck)?;
    let scaffold = world.add_geometry(&wall.0, wall.1)?;
    world.remove_geometry(scaffold)?;
    let added = world.add_geometry(&wall.0, wall.1)?;
    parts[1] = wall;
    world.publish().map(|_| (world, parts, [deck, scaffold, added]))
}

/// After any number of saves, the original level gives the edited world, with the same ids.
#[test]
fn a_saved_world_keeps_its_geometry_edits() -> TestResult {
    let (saved, mut parts, [deck, scaffold, wall]) = edited_storeys()?;
    let snapshot = Snapshot::from_bytes(&Crowd::new(saved.clone()).snapshot().to_bytes())?;
    let bytes = saved.to_bytes()?;
    assert!(World::from_bytes(&bytes)?.to_bytes()? == bytes);
    assert!(Crowd::from_snapshot(&snapshot).world().to_bytes()? == bytes);
    let mut world = World::from_bytes(&bytes)?;
    world.set_level(&Level::from_bytes(&level_of(&deck_with_stairs()).to_bytes())?)?;
    assert!(world.to_bytes()? == bytes);
    assert_eq!([deck, scaffold].map(|id| world.remove_geometry(id)), [Err(Error::StaleId), Err(Error::StaleId)]);
    let beam = block([0.0, 0.0, 6.0], [24.0, 0.2, 9.0]);
    assert_eq!(world.add_geometry(&beam.0, beam.1)?.to_bits(), wall.to_bits() + 1);
    parts.push(beam);
    world.publish()?;
    assert_same_mesh(world.mesh(), bake_world(&level_of(&parts)).mesh());
    world.remove_geometry(wall).and_then(|()| world.publish())?;
    parts.remove(1);
    assert_same_mesh(world.mesh(), bake_world(&level_of(&parts)).mesh());
    Ok(())
}

/// Only the original level and the one with all edits are taken, by baked, loaded and merged worlds alike.
#[test]
fn another_level_is_refused() -> TestResult {
    let (edited, parts, _) = edited_storeys()?;
    let plan = ShardPlan::new(&level_of(&deck_with_stairs()), &[settings_for_radius(0.5)], 1)?;
    let merged = World::merge(&[plan.job(0)?.bake(1, &Progress::new())?], 1)?;
    let moved = with(deck_with_stairs(), |parts| parts[5].1.translation.x += 0.01);
    for mut world in [World::from_bytes(&edited.to_bytes()?)?, edited.clone(), merged] {
        for other in [&moved[..], &deck_with_stairs()[1..], &parts[..3]] {
            let refusal = world.set_level(&level_of(other)).unwrap_err().to_string();
            assert!(refusal.contains("level is not the one that this world was baked from"), "{refusal}");
        }
        world.set_level(&level_of(&deck_with_stairs()))?;
    }
    let mut world = World::from_bytes(&edited.to_bytes()?)?;
    world.set_level(&level_of(&parts))?;
    world.remove_geometry(GeometryId::from_bits(1)).and_then(|()| world.publish())?;
    assert!(is_walkable(world.mesh(), vec3(1.5, 0.0, 2.5)));
    assert!(world.set_level(&level_of(&deck_with_stairs())).is_err());
    Ok(())
}

/// A world that was baked round an origin takes its level in the game's own coordinates.
#[test]
fn a_level_is_moved_to_the_origin_of_its_world() -> TestResult {
    let (mut level, (floor, place)) = (Level::with_origin([2048.0, 0.0, 0.0])?, slab(7.0, 7.0));
    let id = level.add(&floor, place)?;
    let mut world = World::from_bytes(&bake_world(&level).to_bytes()?)?;
    world.set_level(&level_of(&[block([2048.0, -1.0, 0.0], [2055.0, 0.0, 7.0])]))?;
    let pillar = block([1.0, 0.0, 1.0], [2.0, 3.0, 2.0]);
    world.add_geometry(&pillar.0, pillar.1).and_then(|_| world.publish())?;
    assert_eq!([vec3(1.5, 0.0, 1.5), vec3(5.0, 0.0, 5.0)].map(|at| is_walkable(world.mesh(), at)), [false, true]);
    world.remove_geometry(id)
}
