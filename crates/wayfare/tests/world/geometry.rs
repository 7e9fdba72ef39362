//! Editing the level of a running world.

use crate::support::*;

/// Adding, moving and removing meshes bakes only the tiles near them, and equals a fresh bake.
#[test]
fn edits_equal_a_fresh_bake() -> Outcome {
    let (mut parts, mut random) = (storeys(), Random::new(0));
    let mut world = bake(&level_of(&parts));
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
            parts[storeys().len() + step - 6] = part;
        }
        assert!(world.publish()?.tiles.len() <= if step < 6 { 9 } else { 18 });
        assert_same(world.mesh(), bake(&level_of(&parts)).mesh());
    }
    added.into_iter().try_for_each(|id| world.remove_geometry(id))?;
    world.publish()?;
    assert_same(world.mesh(), &original);
    Ok(())
}

/// An island too small to keep comes back when ground in the next tile joins it, and goes again with that.
#[test]
fn specks_follow_their_neighbours() -> Outcome {
    let settings = [with(agent(0.5), |agent| agent.min_island_area = 20.0)];
    let parts = [
        block([-16.0, -1.0, 0.0], [-8.0, 0.0, 8.0]),
        block([5.0, -1.0, 0.0], [11.0, 0.0, 3.0]),
        block([11.0, -1.0, 0.0], [20.0, 0.0, 8.0]),
    ];
    let mut world = World::bake(&level_of(&parts[..2]), &settings)?;
    let before = world.mesh().clone();
    let id = world.add_geometry(&parts[2].0, parts[2].1)?;
    world.publish()?;
    assert!(!is_walkable(&before, v(6.0, 0.0, 1.5)) && is_walkable(world.mesh(), v(6.0, 0.0, 1.5)));
    assert_same(world.mesh(), World::bake(&level_of(&parts), &settings)?.mesh());
    world.remove_geometry(id)?;
    world.publish()?;
    assert_same(world.mesh(), &before);
    Ok(())
}

/// A loaded world refuses geometry until it is given its level.
#[test]
fn a_loaded_world_needs_its_level() -> Outcome {
    let parts = storeys();
    let mut world = World::from_bytes(&bake(&level_of(&parts[..1])).to_bytes()?)?;
    assert!(world.add_geometry(&parts[1].0, parts[1].1).unwrap_err().to_string().contains("set_level"));
    assert!(world.set_level(&Level::with_origin([1.0, 0.0, 0.0])?).is_err());
    world.set_level(&level_of(&parts[..1]))?;
    world.add_geometry(&parts[1].0, parts[1].1)?;
    world.publish()?;
    assert_same(world.mesh(), bake(&level_of(&parts[..2])).mesh());
    Ok(())
}
