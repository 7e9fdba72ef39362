//! A stored simulation has every agent, move and edit, and its moves go on to finish.

use crate::depot::{JUMP, cast::*};
use crate::fixtures::*;
use crate::play::*;
use crate::worlds::assert_items;

pub fn resume(bytes: &[u8]) -> Result<Play, Error> {
    Ok(Play { crowd: Crowd::from_snapshot(&Snapshot::from_bytes(bytes)?), ..Play::new(yard(8.0, 8.0)) })
}

fn ids(play: &Play) -> Vec<AgentId> {
    play.crowd.agents().map(|agent| agent.id()).collect()
}

#[test]
fn a_snapshot_has_every_body_and_move() -> Outcome {
    each_version(|version| {
        let play = resume(&read("crowd.bin", version))?;
        assert_alike(&describe_agents(&play.crowd), &String::from_utf8(read("crowd.txt", version)).unwrap());
        assert_items(play.crowd.world());
        assert_eq!(
            (play.crowd.tick(), play.crowd.settings().seed, play.crowd.settings().crossing_limit),
            (60, 11, 50.0)
        );
        assert_near(play.crowd.time() as f32, 2.0, 1e-3);
        let ids = ids(&play);
        let states = [ON_LIFT, JUMPER, DISABLED].map(|k| play.view(ids[k]).state());
        assert_eq!(states, [AgentState::OnLink, AgentState::OnLink, AgentState::Disabled]);
        let waits = [IN_QUEUE, PATROL, PAUSED, STOPPED].map(|k| play.view(ids[k]).wait());
        assert_eq!(waits, [Wait::Link, Wait::Post, Wait::Paused, Wait::Stopped].map(Some));
        let members: Vec<_> = play.crowd.formation_members(FormationId::from_bits(0))?.map(|member| member.0).collect();
        assert_eq!(members, MEMBERS.map(|k| ids[k]));
        Ok(())
    })
}

/// Does what the game owes the stored crowd, and checks that each move ends as it should.
pub fn assert_moves_finish(mut play: Play) -> Outcome {
    let (ids, moves) = (ids(&play), play.crowd.agents().map(|agent| agent.request()).collect::<Vec<_>>());
    play.until(4.0, |play| {
        assert!([ON_LIFT, IN_QUEUE].iter().any(|&k| play.view(ids[k]).link().is_none()), "the lift takes one");
        play.view(ids[ON_LIFT]).link().is_none()
    });
    assert!(play.view(ids[JUMPER]).link().is_some() && play.at(ids[PAUSED]).distance(v(11.0, 0.0, 3.0)) < 0.3);
    play.crowd.complete_crossing(CrossingId::from_bits(JUMP), [28.0, 0.0, 2.0])?;
    play.crowd.resume_move(moves[PAUSED].unwrap()).and(play.crowd.resume(ids[STOPPED]))?;
    play.run(30.0);
    for (k, request) in moves.iter().enumerate().filter_map(|(k, request)| Some((k, (*request)?))) {
        match k == PATROL || MEMBERS.contains(&k) {
            true => assert_eq!(play.view(ids[k]).request(), Some(request)),
            false => assert_eq!(play.result(request), MoveResult::Success, "agent {k}"),
        }
    }
    assert!(MEMBERS.iter().all(|&k| play.at(ids[k]).distance(play.at(ids[LEADER])) < 2.5));
    assert!(play.at(ids[IN_QUEUE]).distance(v(29.0, 0.0, 10.0)) < 0.6 && play.count("waypoint_passed") >= 4);
    let newcomer = play.go(v(1.0, 0.0, 3.0), v(1.0, 0.0, 5.0));
    assert!(!ids.contains(&newcomer.agent()) && moves.iter().flatten().all(|old| old.number() < newcomer.number()));
    Ok(())
}

#[test]
fn the_moves_of_a_snapshot_finish() -> Outcome {
    each_version(|version| assert_moves_finish(resume(&read("crowd.bin", version))?))
}

pub fn assert_edits_are_published(mut play: Play) -> Outcome {
    let points = [v(4.0, 0.0, 6.0), v(10.0, 0.0, 6.0), v(7.0, 0.0, 7.0), v(13.5, 1.5, 4.5), v(20.0, 0.0, 4.0)];
    let walkable = |world: &World| points.map(|point| is_walkable(world.mesh(), point));
    let free = |world: &World| {
        let air = world.volume().unwrap().query();
        [v(4.0, 1.0, 6.0), v(10.0, 1.0, 6.0), v(13.5, 1.0, 4.5)].map(|point| air.is_free(point, 0.2).unwrap())
    };
    let links = |world: &World, to: Vec3| path(world.mesh(), v(1.0, 0.0, 1.0), to).links().len();
    let world = play.crowd.world();
    assert_eq!((walkable(world), free(world)), ([false, true, true, false, false], [false, true, true]));
    assert_eq!((links(world, v(14.0, 0.0, 1.0)), world.agent_types().count()), (1, 1));
    play.run(4.0);
    let world = play.crowd.world();
    assert_eq!((walkable(world), free(world)), ([true, false, false, true, true], [true, false, false]));
    assert_eq!([links(world, v(14.0, 0.0, 1.0)), links(world, v(13.5, 1.5, 4.5))], [0, 1]);
    assert_eq!(world.mesh().tile_state(TileCoord { x: 3, z: 0 }), TileState::Unloaded);
    assert_eq!(world.mesh_for(AgentType::from_index(1)?)?.settings().unwrap().radius, 0.6);
    assert!(play.endings().map(|ending| ending.1).eq([MoveResult::Success]));
    Ok(())
}

#[test]
fn the_unpublished_edits_of_a_snapshot_are_published() -> Outcome {
    each_version(|version| assert_edits_are_published(resume(&read("edits.bin", version))?))
}

/// One agent's search is half done, a second is on a ladder with a third in the queue, and a carve is being built.
#[test]
fn a_snapshot_of_version_1_with_a_search_under_way() -> Outcome {
    let mut play = resume(include_bytes!("../fixtures/busy-1.bin"))?;
    assert_eq!(play.crowd.agents().filter(|agent| agent.request().is_some()).count(), 3);
    play.succeed(40.0);
    assert!(play.crowd.agents().all(|agent| (agent.position().y - 3.0).abs() < 0.05));
    assert_eq!([v(6.0, 0.0, 3.0), v(2.0, 0.0, 5.0)].map(|at| is_walkable(play.crowd.world().mesh(), at)), [false; 2]);
    Ok(())
}
