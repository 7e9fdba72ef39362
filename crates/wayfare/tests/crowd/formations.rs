//! Followers that keep a shape round a leader.

use crate::play::*;

fn squad(world: World, formation: Formation, count: usize) -> (Play, AgentId, FormationId) {
    let mut play = Play::new(world);
    let leader = play.spawn(Agent::at([24.0, 0.0, 12.0]).speed(2.5));
    let id = play.crowd.add_formation(leader, formation).unwrap();
    for at in ranks(&mut Random::new(1), count, 4, v(24.0, 0.0, 8.0), -Vec3::Z) {
        play.send(Agent::at(at), Move::in_formation(id));
    }
    play.run(6.0);
    (play, leader, id)
}

/// By slot: metres to the leader's right, and ahead of it.
fn offsets(play: &Play, leader: AgentId, id: FormationId) -> Vec<Vec2> {
    let mut members: Vec<_> = play.crowd.formation_members(id).unwrap().collect();
    members.sort_by_key(|member| member.1);
    let ahead = play.view(leader).facing();
    let offset = |at: Vec3| Vec2::new(at.dot(ahead.cross(Vec3::Y)), at.dot(ahead));
    members.into_iter().map(|member| offset(play.at(member.0) - play.at(leader))).collect()
}

#[track_caller]
fn assert_near(found: &[Vec2], wanted: &[[f32; 2]], within: f32) {
    assert!(found.len() == wanted.len(), "{found:?}");
    assert!(found.iter().zip(wanted).all(|(a, &b)| a.distance(b.into()) < within), "{found:?}");
}

#[test]
fn each_shape_forms_up_turns_with_its_leader_and_holds_on_the_march() -> Outcome {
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
        let (mut play, leader, id) = squad(yard(72.0, 48.0), formation, 4);
        assert_near(&offsets(&play, leader, id), &wanted, 0.4);
        play.crowd.start_move(leader, Move::to([64.0, 0.0, 32.0]))?;
        play.run(14.0);
        assert_near(&offsets(&play, leader, id), &wanted, 0.9);
        play.run(9.0);
        assert_near(&offsets(&play, leader, id), &wanted, 0.5);
        play.assert_still();
        assert!(play.overlap < 0.05);
    }
    Ok(())
}

#[test]
fn a_line_squeezes_through_a_door_and_forms_again() -> Outcome {
    let (mut play, leader, id) = squad(bake(&walled(48.0, &[(24.0, 1.6)])), Formation::line(), 6);
    play.crowd.start_move(leader, Move::to([24.0, 0.0, 42.0]))?;
    play.run(20.0);
    assert_near(&offsets(&play, leader, id), &[2.0, -2.0, 4.0, -4.0, 6.0, -6.0].map(|x| [x, 0.0]), 0.5);
    assert!(play.overlap < 0.05);
    Ok(())
}

#[test]
fn when_a_member_leaves_only_one_other_changes_its_slot() -> Outcome {
    let (mut play, leader, id) = squad(yard(48.0, 48.0), Formation::triangle(), 9);
    let before: Vec<_> = play.crowd.formation_members(id)?.collect();
    play.crowd.despawn(before.iter().find(|member| member.1 == 0).unwrap().0)?;
    play.step();
    assert_eq!(play.crowd.formation_members(id)?.filter(|member| !before.contains(member)).count(), 1);
    play.crowd.despawn(leader)?;
    play.step();
    assert_eq!(play.endings().filter(|ending| ending.2 == Cause::TargetGone).count(), 8);
    Ok(())
}
