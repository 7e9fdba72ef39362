//! A stored simulation has every agent, move and edit, and its moves go on to finish.

use crate::fixture_scene::{JUMP, agent_index::*};
use crate::fixtures::*;
use crate::worlds::assert_items;
use wayfare_testkit::prelude::*;

pub fn resume(bytes: &[u8]) -> Result<CrowdSim, Error> {
    Ok(CrowdSim::from_crowd(Crowd::from_snapshot(&Snapshot::from_bytes(bytes)?)))
}

fn agent_ids(sim: &CrowdSim) -> Vec<AgentId> {
    sim.crowd.agents().map(|agent| agent.id()).collect()
}

#[test]
fn a_snapshot_has_every_body_and_move() -> TestResult {
    each_version(|version| {
        let sim = resume(&read("crowd.bin", version))?;
        assert_alike(&describe_agents(&sim.crowd), &String::from_utf8(read("crowd.txt", version)).unwrap());
        assert_items(sim.crowd.world());
        assert_eq!((sim.crowd.tick(), sim.crowd.settings().seed, sim.crowd.settings().crossing_limit), (60, 11, 50.0));
        assert_near(sim.crowd.time() as f32, 2.0, 1e-3);
        let ids = agent_ids(&sim);
        let states = [ON_LIFT, JUMPER, DISABLED].map(|k| sim.agent(ids[k]).state());
        assert_eq!(states, [AgentState::OnLink, AgentState::OnLink, AgentState::Disabled]);
        let waits = [IN_QUEUE, PATROL, PAUSED, STOPPED].map(|k| sim.agent(ids[k]).wait());
        assert_eq!(waits, [Wait::Link, Wait::Post, Wait::Paused, Wait::Stopped].map(Some));
        let members: Vec<_> = sim.crowd.formation_members(FormationId::from_bits(0))?.map(|member| member.0).collect();
        assert_eq!(members, MEMBERS.map(|k| ids[k]));
        Ok(())
    })
}

/// Does what the game owes the stored crowd, and checks that each move ends as it should.
pub fn assert_moves_finish(mut sim: CrowdSim) -> TestResult {
    let (ids, moves) = (agent_ids(&sim), sim.crowd.agents().map(|agent| agent.request()).collect::<Vec<_>>());
    sim.run_until(4.0, |sim| {
        assert!([ON_LIFT, IN_QUEUE].iter().any(|&k| sim.agent(ids[k]).link().is_none()), "the lift takes one");
        sim.agent(ids[ON_LIFT]).link().is_none()
    });
    assert!(sim.agent(ids[JUMPER]).link().is_some() && sim.position(ids[PAUSED]).distance(vec3(11.0, 0.0, 3.0)) < 0.3);
    sim.crowd.complete_crossing(CrossingId::from_bits(JUMP), [28.0, 0.0, 2.0])?;
    sim.crowd.resume_move(moves[PAUSED].unwrap()).and(sim.crowd.resume(ids[STOPPED]))?;
    sim.run(30.0);
    for (k, request) in moves.iter().enumerate().filter_map(|(k, request)| Some((k, (*request)?))) {
        match k == PATROL || MEMBERS.contains(&k) {
            true => assert_eq!(sim.agent(ids[k]).request(), Some(request)),
            false => assert_eq!(sim.result(request), MoveResult::Success, "agent {k}"),
        }
    }
    assert!(MEMBERS.iter().all(|&k| sim.position(ids[k]).distance(sim.position(ids[LEADER])) < 2.5));
    assert!(
        sim.position(ids[IN_QUEUE]).distance(vec3(29.0, 0.0, 10.0)) < 0.6 && sim.count_events("waypoint_passed") >= 4
    );
    let newcomer = sim.spawn_walker(vec3(1.0, 0.0, 3.0), vec3(1.0, 0.0, 5.0));
    assert!(!ids.contains(&newcomer.agent()) && moves.iter().flatten().all(|old| old.number() < newcomer.number()));
    Ok(())
}

#[test]
fn the_moves_of_a_snapshot_finish() -> TestResult {
    each_version(|version| assert_moves_finish(resume(&read("crowd.bin", version))?))
}

pub fn assert_edits_are_published(mut sim: CrowdSim) -> TestResult {
    let points =
        [vec3(4.0, 0.0, 6.0), vec3(10.0, 0.0, 6.0), vec3(7.0, 0.0, 7.0), vec3(13.5, 1.5, 4.5), vec3(20.0, 0.0, 4.0)];
    let walkable = |world: &World| points.map(|point| is_walkable(world.mesh(), point));
    let free = |world: &World| {
        let air = world.volume().unwrap().query();
        [vec3(4.0, 1.0, 6.0), vec3(10.0, 1.0, 6.0), vec3(13.5, 1.0, 4.5)].map(|point| air.is_free(point, 0.2).unwrap())
    };
    let links = |world: &World, to: Vec3| find_path(world.mesh(), vec3(1.0, 0.0, 1.0), to).links().len();
    let world = sim.crowd.world();
    assert_eq!((walkable(world), free(world)), ([false, true, true, false, false], [false, true, true]));
    assert_eq!((links(world, vec3(14.0, 0.0, 1.0)), world.agent_types().count()), (1, 1));
    sim.run(4.0);
    let world = sim.crowd.world();
    assert_eq!((walkable(world), free(world)), ([true, false, false, true, true], [true, false, false]));
    assert_eq!([links(world, vec3(14.0, 0.0, 1.0)), links(world, vec3(13.5, 1.5, 4.5))], [0, 1]);
    assert_eq!(world.mesh().tile_state(TileCoord { x: 3, z: 0 }), TileState::Unloaded);
    assert_eq!(world.mesh_for(AgentType::from_index(1)?)?.settings().unwrap().radius, 0.6);
    assert!(sim.finished_moves().map(|finished| finished.1).eq([MoveResult::Success]));
    Ok(())
}

#[test]
fn the_unpublished_edits_of_a_snapshot_are_published() -> TestResult {
    each_version(|version| assert_edits_are_published(resume(&read("edits.bin", version))?))
}

/// One agent's search is half done, a second is on a ladder with a third in the queue, and a carve is being built.
#[test]
fn a_snapshot_of_version_1_with_a_search_under_way() -> TestResult {
    let mut sim = resume(include_bytes!("../fixtures/busy-1.bin"))?;
    assert_eq!(sim.crowd.agents().filter(|agent| agent.request().is_some()).count(), 3);
    sim.assert_all_succeed(40.0);
    assert!(sim.crowd.agents().all(|agent| (agent.position().y - 3.0).abs() < 0.05));
    assert_eq!(
        [vec3(6.0, 0.0, 3.0), vec3(2.0, 0.0, 5.0)].map(|at| is_walkable(sim.crowd.world().mesh(), at)),
        [false; 2]
    );
    Ok(())
}
