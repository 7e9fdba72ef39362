//! Reads and writes the stored files, and compares their answers with tolerances.

use crate::fixture_scene;
use wayfare_testkit::prelude::*;

/// The format versions that have fixtures. The last is the one that is written.
pub const VERSIONS: [u32; 2] = [1, 2];

fn path_of(name: &str, version: u32) -> String {
    let (stem, extension) = name.split_once('.').unwrap();
    format!("{}/tests/fixtures/depot-{stem}-{version}.{extension}", env!("CARGO_MANIFEST_DIR"))
}

pub fn read(name: &str, version: u32) -> Vec<u8> {
    std::fs::read(path_of(name, version)).unwrap()
}

/// Runs a test for each version, and prints which, so that a failure shows it.
pub fn each_version(test: impl Fn(u32) -> TestResult) -> TestResult {
    VERSIONS.into_iter().inspect(|version| println!("version {version}")).try_for_each(test)
}

/// The path is complete, and its length is right to 3%.
#[track_caller]
pub fn assert_length(mesh: &NavMesh, [from, to]: [Vec3; 2], filter: &Filter, length: f32) {
    let path = mesh.query().path(from, to, filter).unwrap();
    assert_eq!(path.status(), PathStatus::Complete);
    assert_near(path.length(), length, 0.03 * length);
}

/// A line for each agent, with its body and its move.
pub fn describe_agents(crowd: &Crowd) -> String {
    let numbers = |v: Vec3| format!("{:.3} {:.3} {:.3}", v.x, v.y, v.z);
    let line = |agent: AgentView| {
        let (id, kind, state) = (agent.id().to_bits(), agent.agent_type().index(), agent.state().name());
        let [position, velocity, facing] = [agent.position(), agent.velocity(), agent.facing()].map(numbers);
        let Agent { radius, speed, flow, fly, .. } = *agent.settings();
        let link = agent.link().map_or("none".into(), |link| format!("#{}", link.to_bits()));
        let request = agent.request().map_or("none".into(), |request| format!("#{}", request.number()));
        let (goal, stopped) = (agent.goal().map_or("none".into(), numbers), agent.is_stopped());
        format!(
            "agent #{id} type #{kind} radius {radius} speed {speed} flow {flow} fly {fly} {state} at {position} velocity \
             {velocity} facing {facing} stopped {stopped} link {link} move {request} goal {goal}\n"
        )
    };
    crowd.agents().map(line).collect()
}

/// The words are the same, and the numbers are within 2 cm.
#[track_caller]
pub fn assert_alike(found: &str, expected: &str) {
    assert_eq!(found.lines().count(), expected.lines().count());
    assert_at_least(found.lines().count(), 1, "agents");
    let is_alike = |(a, b): (&str, &str)| match (a.parse::<f32>(), b.parse::<f32>()) {
        (Ok(a), Ok(b)) => (a - b).abs() <= 0.02,
        _ => a == b,
    };
    for (found, expected) in found.lines().zip(expected.lines()) {
        assert_eq!(found.split(' ').count(), expected.split(' ').count(), "{found}");
        assert!(found.split(' ').zip(expected.split(' ')).all(is_alike), "found\n{found}\nin place of\n{expected}");
    }
}

/// A new format version gets new files beside the old ones.
#[test]
#[ignore = "it writes the fixtures"]
fn write_fixtures() -> TestResult {
    let version = VERSIONS[VERSIONS.len() - 1];
    let write = |name: &str, bytes: Vec<u8>| std::fs::write(path_of(name, version), bytes).unwrap();
    let (level, agents) = (fixture_scene::level(), fixture_scene::agents());
    assert_eq!(level.to_bytes()[8..12], version.to_le_bytes(), "add the new version to VERSIONS");
    write("level.bin", level.to_bytes());
    write("volume.nav", Volume::bake(&fixture_scene::level_with_room(), &fixture_scene::volume_settings())?.to_bytes());

    let mut mesh = NavMesh::bake(&level, &agents[0])?;
    mesh.register_filter(&fixture_scene::without_mud(level.areas()))?;
    write("mesh.nav", mesh.to_bytes());
    let mut world = World::bake(&level_of(&[slab(7.0, 7.0)]), &agents[..1])?;
    let wide = world.add_agent_radius(AgentType::default(), 1.0)?;
    world.publish()?;
    write("resized-world.nav", world.to_bytes()?);
    write("resized-mesh.nav", world.mesh_for(wide)?.to_bytes());

    let plan = ShardPlan::new(&level, &agents, 2)?;
    let shard = plan.job(0)?.bake(1, &Progress::new())?;
    write("shard.shard", with(shard, |shard| shard.attach("note", b"kept".into())).to_bytes());
    write("job.bin", plan.job(1)?.to_bytes());

    let (mut world, corner) = (fixture_scene::world()?, TileCoord { x: 0, z: 1 });
    write("tile-loaded.nav", world.tile(TileCoord { x: 1, z: 0 }).unwrap().to_bytes());
    write("tile-unloaded.nav", world.tile(corner).unwrap().to_bytes());
    world.unload_tile(corner);
    write("world.nav", world.publish().and_then(|_| world.to_bytes())?);

    let CrowdSim { crowd, events, .. } = fixture_scene::crowd()?;
    let jump = events.iter().find_map(|event| match event.kind {
        EventKind::CrossingStarted { crossing, manual: true, .. } => Some(crossing.to_bits()),
        _ => None,
    });
    assert_eq!(jump, Some(fixture_scene::JUMP), "the game's id of the manual crossing");
    write("crowd.bin", crowd.snapshot().to_bytes());
    write("crowd.txt", describe_agents(&crowd).into());
    write("edits.bin", fixture_scene::crowd_with_edits()?.snapshot().to_bytes());
    Ok(())
}
