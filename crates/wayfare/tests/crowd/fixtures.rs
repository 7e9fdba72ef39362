//! A file of each kind and format version must open, whole, in every later version.

use crate::play::*;

const WORLD: &[u8] = include_bytes!("../fixtures/world-1.nav");
const TILE: &[u8] = include_bytes!("../fixtures/tile-1.nav");
const SNAPSHOT: &[u8] = include_bytes!("../fixtures/snapshot-1.bin");

#[test]
fn a_world_and_a_tile_of_version_1() -> Outcome {
    let (mut world, ends) = (World::from_bytes(WORLD)?, [v(2.0, 0.0, 2.0), v(14.0, 0.0, 2.0)]);
    let counts =
        [world.obstacles().count(), world.area_volumes().count(), world.doors().count(), world.links().count()];
    assert_eq!(
        (counts, world.agent_types().count(), world.areas().cost(world.areas().find("mud").unwrap())),
        ([1; 4], 2, 3.0)
    );
    assert_eq!(path(world.mesh(), ends[0], ends[1]).links()[0].tag, 7);
    let is_open = |world: &World| {
        (is_walkable(world.mesh(), v(4.0, 0.0, 6.0)), world.volume().unwrap().query().is_free([4.0, 1.0, 6.0], 0.2))
    };
    assert_eq!(is_open(&world), (false, Ok(false)));

    let (barrel, tile) = (world.obstacles().next().unwrap().0, TileData::from_bytes(TILE)?);
    world.remove_obstacle(barrel)?;
    world.unload_tile(tile.coord());
    world.publish().and_then(|_| world.load_tile(tile)).and_then(|()| world.publish())?;
    assert_eq!(is_open(&world), (true, Ok(true)));
    Ok(())
}

#[test]
fn a_snapshot_of_version_1() -> Outcome {
    let mut play = Play { crowd: Crowd::from_snapshot(&Snapshot::from_bytes(SNAPSHOT)?), ..Play::new(yard(8.0, 8.0)) };
    assert_eq!((play.crowd.tick(), play.crowd.agents().filter(|agent| agent.request().is_some()).count()), (20, 3));
    play.succeed(15.0);
    assert_eq!((play.endings().count(), play.count("crossing_finished")), (3, 2));
    Ok(())
}

#[test]
fn a_level_a_job_and_a_shard_of_version_1() -> Outcome {
    let level = Level::from_bytes(include_bytes!("../fixtures/level-1.bin"))?;
    assert_eq!((level.triangle_count(), level.bounds()), (24, Some((v(0.0, -1.0, 0.0), v(16.0, 0.0, 8.0)))));
    let job = ShardJob::from_bytes(include_bytes!("../fixtures/job-1.bin"))?;
    let shard = Shard::from_bytes(include_bytes!("../fixtures/shard-1.shard"))?;
    assert_eq!(shard.attachment("note"), Some(&b"kept"[..]));
    for shard in [shard, job.bake(1, &Progress::new())?] {
        assert_eq!(World::merge(&[shard], 1)?.mesh().walkable_area(), 84.0);
    }
    Ok(())
}

#[test]
fn a_mesh_and_a_volume_of_version_1() -> Outcome {
    assert_eq!(NavMesh::from_bytes(include_bytes!("../fixtures/mesh-1.nav"))?.walkable_area(), 84.0);
    let query = Volume::from_bytes(include_bytes!("../fixtures/volume-1.nav"))?.query();
    assert_eq!([-0.5, 1.0].map(|y| query.is_free([4.0, y, 4.0], 0.2)), [Ok(false), Ok(true)]);
    Ok(())
}

/// How they were made. A new format version gets new files beside the old ones.
#[test]
#[ignore = "it writes the fixtures"]
fn write_fixtures() -> Outcome {
    let write = |name: &str, bytes: Vec<u8>| {
        std::fs::write(format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR")), bytes).unwrap()
    };
    let level = level_of(&[slab(7.0, 8.0), block([9.0, -1.0, 0.0], [16.0, 0.0, 8.0])]);
    let job = ShardPlan::new(&level, &[agent(0.5)], 1)?.job(0)?;
    write("level-1.bin", level.to_bytes());
    write("job-1.bin", job.to_bytes());
    write(
        "shard-1.shard",
        with(job.bake(1, &Progress::new())?, |shard| shard.attach("note", b"kept".into())).to_bytes(),
    );
    write("mesh-1.nav", NavMesh::bake(&level, &agent(0.5))?.to_bytes());
    write("volume-1.nav", Volume::bake(&level, &VolumeSettings::new([8.0, 1.0, 4.0], [16.0, 6.0, 8.0]))?.to_bytes());
    let mut world = World::bake(&level, &[agent(0.5), agent(0.8)])?;
    world.set_volume(Volume::bake(&level, &VolumeSettings::new([8.0, 3.0, 4.0], [16.0, 6.0, 8.0]))?)?;
    let mud = world.areas_mut().define("mud")?;
    world.areas_mut().set_cost(mud, 3.0)?;
    world.add_area_volume(AreaVolume::new(Shape::cuboid([2.0; 3]), [12.0, 0.0, 6.0], mud))?;
    world.add_obstacle(Obstacle::new(Shape::cylinder(0.5, 2.0), [4.0, 1.0, 6.0]))?;
    world.add_door(Door::new(Shape::cuboid([0.2, 2.0, 2.0]), [14.0, 1.0, 7.0]))?;
    world.add_link(with(Link::new([6.0, 0.0, 2.0], [10.0, 0.0, 2.0]), |link| {
        (link.tag, link.capacity) = (7, Some(1))
    }))?;
    world.publish()?;
    write("world-1.nav", world.to_bytes()?);
    write("tile-1.nav", world.tile(world.mesh().tile_at([4.0, 0.0, 6.0]).unwrap()).unwrap().to_bytes());

    let mut play = Play::new(world);
    play.go(v(5.0, 0.0, 2.0), v(14.0, 0.0, 2.0));
    play.send(Agent::at([2.0, 0.0, 4.0]).flow(true), Move::to([14.0, 0.0, 4.0]));
    play.send(Agent::at([1.0, 1.0, 6.0]).fly(true), Move::to([10.0, 1.0, 6.0]));
    (0..20).for_each(|_| play.step());
    write("snapshot-1.bin", play.crowd.snapshot().to_bytes());
    Ok(())
}
