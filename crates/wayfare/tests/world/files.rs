//! Tests saving and loading worlds and tiles.

use wayfare_testkit::prelude::*;
use wayfare_testkit::sections::{corrupt, with_checksum, without_checksum};

/// A small world with something of every kind.
fn furnished() -> Result<World, Error> {
    let level = level_of(&[slab(15.0, 7.0), block([2.0, 0.0, 2.0], [4.0, 0.3, 5.0])]);
    let (mut world, mut random) = (World::bake(&level, &[settings_for_radius(0.8)])?, Random::for_test(0));
    let mud = world.areas_mut().define("mud")?;
    world.add_agent_radius(AgentType::default(), 1.0)?;
    let moving =
        world.add_obstacle(with(box_obstacle(1.0, 1.0, 1.0, 1.0), |o| (o.name, o.avoided) = ("cart".into(), false)))?;
    world.move_obstacle(moving, vec3(12.0, 1.0, 2.0), Quat::IDENTITY)?;
    world.advance(0.3)?;
    for _ in 0..3 {
        world.add_obstacle(AnalyticShape::random(&mut random, vec3(6.0, 0.5, 0.0), 1.0).obstacle())?;
    }
    world.add_area_volume(AreaVolume::new(
        Shape::prism([[0.0, 0.0], [3.0, 0.0], [0.0, 3.0]], 1.0),
        vec3(9.0, 0.0, 2.0),
        mud,
    ))?;
    let door = Door::new(Shape::cuboid([0.1, 2.0, 8.0]), vec3(8.0, 1.0, 4.0));
    world.add_door(with(door, |door| (door.name, door.open, door.key) = ("gate".into(), false, Some(4))))?;
    world.add_link(with(Link::new(vec3(1.0, 0.0, 5.0), vec3(13.0, 0.0, 5.0)), |link| {
        (link.name, link.kind, link.two_way, link.width) = ("zip line".into(), LinkKind::Lift, false, 1.0);
        (link.area, link.cost, link.seconds, link.capacity, link.tag) = (mud, Some(2.0), Some(3.0), Some(4), u64::MAX);
    }))?;
    world.publish().map(|_| world)
}

/// A loaded world has the same items, writes the same bytes, and goes on as the saved one does.
#[test]
fn round_trip() -> TestResult {
    let mut saved = furnished()?;
    let bytes = saved.to_bytes()?;
    let mut loaded = World::from_bytes(&bytes)?;
    assert!(loaded.to_bytes()? == bytes);
    assert!(loaded.obstacles().eq(saved.obstacles()) && loaded.area_volumes().eq(saved.area_volumes()));
    assert!(loaded.doors().eq(saved.doors()) && loaded.links().eq(saved.links()));
    assert_same_mesh(&NavMesh::from_bytes(&bytes)?, saved.mesh());
    for world in [&mut saved, &mut loaded] {
        let door = world.doors().next().unwrap().0;
        world.remove_door(door)?;
        world.advance(0.2)?;
        world.publish()?;
        assert!(!is_walkable(world.mesh(), vec3(12.0, 0.0, 2.0)));
    }
    assert!(loaded.to_bytes()? == saved.to_bytes()?);
    Ok(())
}

/// The bytes with one place changed, and the checksum made right again.
fn damaged(bytes: &[u8], random: &mut Random) -> Vec<u8> {
    let mut bytes = without_checksum(bytes);
    // A world's items come last.
    let reach = (bytes.len() - 16).min(if random.one_in(3) { 900 } else { usize::MAX });
    let at = bytes.len() - 4 - random.below(reach);
    corrupt(&mut bytes, at, random);
    with_checksum(bytes)
}

/// Edits every tile and asks for paths. Errors are allowed.
fn exercise(world: &mut World) -> TestResult {
    world.add_obstacle(box_obstacle(8.0, 6.0, 3.0, 0.5))?;
    world.advance(1.0)?;
    world.publish()?;
    for agent in world.agent_types() {
        let (mut query, from, to) = (world.mesh_for(agent)?.query(), vec3(1.0, 0.0, 3.0), vec3(14.0, 0.0, 3.0));
        query.path(from, to, &Filter::default())?;
        query.exact_path(to, from, &filter_with_key(4))?;
    }
    world.unload_tile(TileCoord::default());
    world.publish().map(drop)
}

/// Damage is an error. With the checksum repaired it may load, but then neither edits nor queries panic.
#[test]
fn damage_never_panics() -> TestResult {
    let (world, mut random) = (furnished()?, Random::for_test(1));
    let (whole, bare, tile) =
        (world.to_bytes()?, world.mesh().to_bytes(), world.tile(TileCoord { x: 1, z: 0 }).unwrap().to_bytes());
    assert!(World::from_bytes(&tile).is_err() && TileData::from_bytes(&whole).is_err());
    assert!(World::from_bytes(&whole[..whole.len() - 1]).is_err());
    assert!(World::from_bytes(&with(whole.clone(), |bytes| bytes[99] ^= 1)).is_err());
    let mut survivors = 0;
    for round in 0..1500 {
        let loaded = match round % 3 {
            0 => World::from_bytes(&damaged(&whole, &mut random)),
            1 => World::from_bytes(&damaged(&bare, &mut random)),
            _ => TileData::from_bytes(&damaged(&tile, &mut random))
                .and_then(|tile| World::from_bytes(&whole).and_then(|mut world| world.load_tile(tile).map(|()| world))),
        };
        survivors += usize::from(loaded.and_then(|mut world| exercise(&mut world)).is_ok());
    }
    assert!((100..1400).contains(&survivors), "{survivors}");
    Ok(())
}
