//! Tests the smallest files of version 1: two floors with a link between them.

use wayfare_testkit::prelude::*;

const WORLD: &[u8] = include_bytes!("../fixtures/world-1.nav");
const TILE: &[u8] = include_bytes!("../fixtures/tile-1.nav");
const SNAPSHOT: &[u8] = include_bytes!("../fixtures/snapshot-1.bin");

#[test]
fn a_world_and_a_tile_of_version_1() -> TestResult {
    let (mut world, ends) = (World::from_bytes(WORLD)?, [vec3(2.0, 0.0, 2.0), vec3(14.0, 0.0, 2.0)]);
    let counts =
        [world.obstacles().count(), world.area_volumes().count(), world.doors().count(), world.links().count()];
    assert_eq!(
        (counts, world.agent_types().count(), world.areas().cost(world.areas().find("mud").unwrap())),
        ([1; 4], 2, 3.0)
    );
    assert_eq!(find_path(world.mesh(), ends[0], ends[1]).links()[0].tag, 7);
    let is_open = |world: &World| {
        (is_walkable(world.mesh(), vec3(4.0, 0.0, 6.0)), world.volume().unwrap().query().is_free([4.0, 1.0, 6.0], 0.2))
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
fn a_snapshot_of_version_1() -> TestResult {
    let mut sim = CrowdSim::from_crowd(Crowd::from_snapshot(&Snapshot::from_bytes(SNAPSHOT)?));
    assert_eq!((sim.crowd.tick(), sim.crowd.agents().filter(|agent| agent.request().is_some()).count()), (20, 3));
    sim.assert_all_succeed(15.0);
    assert_eq!((sim.finished_moves().count(), sim.count_events("crossing_finished")), (3, 2));
    Ok(())
}

#[test]
fn a_level_a_job_and_a_shard_of_version_1() -> TestResult {
    let level = Level::from_bytes(include_bytes!("../fixtures/level-1.bin"))?;
    assert_eq!((level.triangle_count(), level.bounds()), (24, Some((vec3(0.0, -1.0, 0.0), vec3(16.0, 0.0, 8.0)))));
    let job = ShardJob::from_bytes(include_bytes!("../fixtures/job-1.bin"))?;
    let shard = Shard::from_bytes(include_bytes!("../fixtures/shard-1.shard"))?;
    assert_eq!(shard.attachment("note"), Some(&b"kept"[..]));
    for shard in [shard, job.bake(1, &Progress::new())?] {
        assert_eq!(World::merge(&[shard], 1)?.mesh().walkable_area(), 84.0);
    }
    Ok(())
}

#[test]
fn a_mesh_and_a_volume_of_version_1() -> TestResult {
    assert_eq!(NavMesh::from_bytes(include_bytes!("../fixtures/mesh-1.nav"))?.walkable_area(), 84.0);
    let query = Volume::from_bytes(include_bytes!("../fixtures/volume-1.nav"))?.query();
    assert_eq!([-0.5, 1.0].map(|y| query.is_free([4.0, y, 4.0], 0.2)), [Ok(false), Ok(true)]);
    Ok(())
}
