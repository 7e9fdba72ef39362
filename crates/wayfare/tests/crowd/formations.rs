//! Tests followers that keep a shape round a leader.

use wayfare_testkit::prelude::*;

fn squad(world: World, formation: Formation, count: usize) -> (CrowdSim, AgentId, FormationId) {
    let mut sim = CrowdSim::new(world);
    let leader = sim.spawn(Agent::at([24.0, 0.0, 12.0]).speed(2.5));
    let id = sim.crowd.add_formation(leader, formation).unwrap();
    for at in start_positions(&mut Random::for_test(1), count, 4, vec3(24.0, 0.0, 8.0), -Vec3::Z) {
        sim.spawn_with_move(Agent::at(at), Move::in_formation(id));
    }
    sim.run(6.0);
    (sim, leader, id)
}

/// Lists how many metres each member is to the leader's right and ahead of it, in the order of their slots.
fn offsets(sim: &CrowdSim, leader: AgentId, id: FormationId) -> Vec<Vec2> {
    let mut members: Vec<_> = sim.crowd.formation_members(id).unwrap().collect();
    members.sort_by_key(|member| member.1);
    let ahead = sim.agent(leader).facing();
    let offset = |at: Vec3| Vec2::new(at.dot(ahead.cross(Vec3::Y)), at.dot(ahead));
    members.into_iter().map(|member| offset(sim.position(member.0) - sim.position(leader))).collect()
}

#[track_caller]
fn assert_offsets(found: &[Vec2], wanted: &[[f32; 2]], within: f32) {
    assert!(found.len() == wanted.len(), "{found:?}");
    assert!(found.iter().zip(wanted).all(|(a, &b)| a.distance(b.into()) < within), "{found:?}");
}

#[test]
fn each_shape_forms_up_turns_with_its_leader_and_holds_on_the_march() -> TestResult {
    let shapes = [
        (Formation::line(), [[2.0, 0.0], [-2.0, 0.0], [4.0, 0.0], [-4.0, 0.0]]),
        (Formation::wedge(), [[1.41, -1.41], [-1.41, -1.41], [2.83, -2.83], [-2.83, -2.83]]),
        (Formation::triangle(), [[-1.0, -1.73], [1.0, -1.73], [-2.0, -3.46], [0.0, -3.46]]),
        (Formation::circle(), [[0.0, -2.0], [-2.0, 0.0], [0.0, 2.0], [2.0, 0.0]]),
        (
            Formation::custom([[1.0, 1.0], [0.0, -1.0]]).spacing(3.0),
            [[3.0, 3.0], [0.0, -3.0], [0.0, -6.0], [0.0, -9.0]],
        ),
    ];
    for (formation, wanted) in shapes {
        let (mut sim, leader, id) = squad(flat_world(72.0, 48.0), formation, 4);
        assert_offsets(&offsets(&sim, leader, id), &wanted, 0.4);
        sim.crowd.start_move(leader, Move::to([64.0, 0.0, 32.0]))?;
        sim.run(14.0);
        assert_offsets(&offsets(&sim, leader, id), &wanted, 0.9);
        sim.run(9.0);
        assert_offsets(&offsets(&sim, leader, id), &wanted, 0.5);
        sim.assert_still();
        assert!(sim.overlap < 0.05);
    }
    Ok(())
}

#[test]
fn a_line_squeezes_through_a_door_and_forms_again() -> TestResult {
    let (mut sim, leader, id) = squad(bake_world(&wall_with_doorways(48.0, &[(24.0, 1.6)])), Formation::line(), 6);
    sim.crowd.start_move(leader, Move::to([24.0, 0.0, 42.0]))?;
    sim.run(20.0);
    assert_offsets(&offsets(&sim, leader, id), &[2.0, -2.0, 4.0, -4.0, 6.0, -6.0].map(|x| [x, 0.0]), 0.5);
    assert!(sim.overlap < 0.05);
    Ok(())
}

#[test]
fn when_a_member_leaves_only_one_other_changes_its_slot() -> TestResult {
    let (mut sim, leader, id) = squad(flat_world(48.0, 48.0), Formation::triangle(), 9);
    let before: Vec<_> = sim.crowd.formation_members(id)?.collect();
    sim.crowd.despawn(before.iter().find(|member| member.1 == 0).unwrap().0)?;
    sim.step();
    assert_eq!(sim.crowd.formation_members(id)?.filter(|member| !before.contains(member)).count(), 1);
    sim.crowd.despawn(leader)?;
    sim.step();
    assert_eq!(sim.finished_moves().filter(|finished| finished.2 == Cause::TargetGone).count(), 8);
    Ok(())
}
