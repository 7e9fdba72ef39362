//! Interruptions, steering, formations and group orders.

use crate::support::*;

#[test]
fn an_interrupted_move_goes_on_afterwards() {
    let mut app = hall();
    let guard = spawn(&mut app, Vec3::ZERO, NavMove::to(EAST));
    run(&mut app, 5);
    insert(&mut app, guard, NavInterrupt(NavMove::to(3.0 * Vec3::Z)));
    run(&mut app, 5);
    insert(&mut app, guard, NavInterrupt(NavMove::to(WEST)));
    for (result, is_interrupt) in [(MoveResult::Aborted, true), (MoveResult::Success, true)] {
        let finished = next::<MoveFinished>(&mut app);
        assert_eq!((finished.result, finished.is_interrupt), (result, is_interrupt));
    }
    assert_near(position(&app, guard), WEST, 0.7);
    assert!(has::<NavMove>(&app, guard) && !has::<NavInterrupt>(&app, guard));
    assert!(!next::<MoveFinished>(&mut app).is_interrupt && !has::<NavMove>(&app, guard));
    assert_near(position(&app, guard), EAST, 0.7);
}

#[test]
fn an_interruption_that_was_replaced_never_comes_back() {
    let mut app = hall();
    let guard = spawn(&mut app, Vec3::ZERO, NavInterrupt(NavMove::to(EAST)));
    run(&mut app, 5);
    insert(&mut app, guard, NavInterrupt(NavMove::to(WEST)));
    run(&mut app, 300);
    assert_near(position(&app, guard), WEST, 0.6);
}

#[test]
fn a_steered_player_slides_along_the_wall() {
    let mut app = hall();
    let hero = spawn(&mut app, WEST, (player(), NavSteering(Vec3::new(2.0, 0.0, 2.0))));
    run(&mut app, 128);
    let at = position(&app, hero);
    assert!((at.z - 3.5).abs() < 0.05 && at.x > -2.0, "{at}");
    edit::<NavSteering>(&mut app, hero).0 = Vec3::ZERO;
    run(&mut app, 64);
    assert_near(position(&app, hero), at, 0.4);
    app.world_mut().entity_mut(hero).remove::<NavSteering>().insert(Transform::from_translation(EAST));
    run(&mut app, 2);
    assert_near(navigation(&mut app).agent(hero).unwrap().position(), EAST, 0.01);
}

#[test]
fn a_stick_aborts_a_move_unless_it_is_at_rest() {
    let mut app = hall();
    let hero = spawn(&mut app, WEST, NavMove::to(EAST));
    run(&mut app, 5);
    insert(&mut app, hero, NavSteering(Vec3::ZERO));
    assert!(collect::<MoveFinished>(&mut app, 5).is_empty());
    edit::<NavSteering>(&mut app, hero).0 = Vec3::X;
    assert_eq!(next::<MoveFinished>(&mut app).cause, Cause::Abort(AbortReason::ControllerChange));
    run(&mut app, 32);
    assert_near(navigation(&mut app).agent(hero).unwrap().velocity(), Vec3::X, 0.01);
    app.world_mut().entity_mut(hero).remove::<NavSteering>();
    run(&mut app, 32);
    assert_eq!(navigation(&mut app).agent(hero).unwrap().velocity(), Vec3::ZERO);
}

#[test]
fn a_formation_names_its_leader_when_it_has_formed_up() {
    let mut app = hall();
    let leader =
        spawn(&mut app, Vec3::ZERO, NavFormation { spacing: 3.0, ..NavFormation::new(NavFormationShape::Line) });
    let wings = [WEST, EAST].map(|at| spawn(&mut app, at, NavMove::in_formation(leader)));
    assert_eq!(event(&mut app, "formed_up").leader, Some(leader));
    assert_near(position(&app, wings[0]), [-3.0, 0.0, 0.0], 0.3);
    assert_near(position(&app, wings[1]), [3.0, 0.0, 0.0], 0.3);
}

#[test]
fn a_group_is_selected_and_sent() {
    let mut app = hall();
    let squad = [-2.0, 0.0, 2.5].map(|z| spawn(&mut app, WEST + z * Vec3::Z, NavMove::to(WEST + 3.0 * Vec3::X)));
    let idler = spawn(&mut app, [-3.0, 0.0, -3.0], NavAgent::default());
    run(&mut app, 2);
    assert_eq!(navigation(&mut app).agents_within(WEST, 4.0).unwrap(), [squad[1], squad[0], squad[2]]);
    assert_eq!(navigation(&mut app).agents_in_box(Vec3::splat(-4.0), Vec3::ONE).unwrap(), [idler]);

    let order = NavMove { facing: NavFacing::OnArrival(Vec3::X), ..NavMove::to(6.0 * Vec3::X) };
    navigation(&mut app).start_moves_in_formation(&squad, &order, &NavFormation::new(NavFormationShape::Line)).unwrap();
    assert_eq!(event(&mut app, "formed_up").leader, None);
    for (soldier, z) in squad.into_iter().zip([-2.0, 0.0, 2.0]) {
        assert_near(position(&app, soldier), [6.0, 0.0, z], 0.3);
        assert!(!has::<NavMove>(&app, soldier));
    }

    collect::<MoveFinished>(&mut app, 2);
    navigation(&mut app).start_moves_in_rings(&squad, &NavMove::to(Vec3::ZERO), 1.5).unwrap();
    navigation(&mut app).reset_path(squad[0]).unwrap();
    let results = Vec::from_iter(collect::<MoveFinished>(&mut app, 200).iter().map(|finished| finished.result));
    assert_eq!(results, [MoveResult::Aborted, MoveResult::Success, MoveResult::Success]);
    squad[1..].iter().for_each(|&soldier| assert_near(position(&app, soldier), Vec3::ZERO, 2.1));
    let nobody = navigation(&mut app).start_moves_in_rings(&[Entity::PLACEHOLDER], &order, 1.5).unwrap_err();
    assert!(nobody.to_string().ends_with("is not an agent of the crowd"));
}
