//! Agents' settings and transforms.

use crate::support::*;

#[test]
fn agents_wait_for_a_floor_that_loads_later() {
    let (mut app, away) = (hall(), 30.0 * Vec3::Z);
    let handle = app.world().resource::<Assets<Mesh>>().reserve_handle();
    app.world_mut().spawn((Mesh3d(handle.clone()), NavGeometry::default(), Transform::from_translation(away)));
    let formation = NavFormation::new(NavFormationShape::Custom(vec![Vec2::NEG_Y]));
    let leader = (formation, NavMove::to(away + EAST), Transform::from_translation(away));
    let leader = app.world_mut().spawn(leader).id();
    let soldier = app.world_mut().spawn((NavMove::in_formation(leader), Transform::from_translation(away + WEST))).id();
    assert_eq!(failures(&mut app, 40), 0);
    app.world_mut().resource_mut::<Assets<Mesh>>().insert(&handle, floor()).unwrap();
    assert_eq!(failures(&mut app, 300), 0);
    assert!(position(&app, leader).distance(away + EAST) < 0.6 && position(&app, soldier).x > 4.0);
}

#[test]
fn an_agent_with_no_ground_is_reported_once_and_starts_when_it_has_some() {
    let mut app = hall();
    let agent = app.world_mut().spawn((NavMove::to(EAST), Transform::from_xyz(0.0, 50.0, 0.0))).id();
    assert_eq!(failures(&mut app, 10), 1);
    app.world_mut().get_mut::<Transform>(agent).unwrap().translation.y = 20.0;
    assert_eq!(failures(&mut app, 10), 0);
    app.world_mut().get_mut::<Transform>(agent).unwrap().translation.y = 0.0;
    assert_eq!(next::<MoveFinished>(&mut app).result, MoveResult::Success);
}

#[test]
fn a_height_offset_lifts_the_entity_above_its_feet() {
    let mut app = hall();
    // This offset is further than a spawn snaps, so it must be taken off first.
    let lifted = NavAgent { height_offset: 5.0, ..Default::default() };
    let drone = spawn(&mut app, WEST + 5.0 * Vec3::Y, (lifted.clone(), NavMove::to(Vec3::ZERO)));
    let hero = spawn(&mut app, EAST + 5.0 * Vec3::Y, NavAgent { driver: NavDriver::Player, ..lifted });
    next::<MoveFinished>(&mut app);
    assert_near(position(&app, drone), 5.0 * Vec3::Y, 0.7);
    assert!((position(&app, drone).y - 5.0).abs() < 0.01);
    edit::<Transform>(&mut app, hero).translation.z = 2.0;
    run(&mut app, 1);
    assert_near(navigation(&mut app).agent(hero).unwrap().position(), [8.0, 0.0, 2.0], 0.01);
}

/// Makes four frames in each step, with an agent that is running east at 4 m/s.
fn runner(interpolate: bool) -> (App, Entity) {
    let mut app = hall();
    let agent = spawn(&mut app, WEST, (NavAgent { speed: 4.0, interpolate, ..Default::default() }, NavMove::to(EAST)));
    run(&mut app, 32);
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 128));
    run(&mut app, 4);
    (app, agent)
}

/// How many millimetres the entity is drawn further east in each frame.
fn strides<const N: usize>(app: &mut App, entity: Entity) -> [i32; N] {
    let x = |app: &App| app.world().get::<GlobalTransform>(entity).unwrap().translation().x;
    std::array::from_fn(|_| {
        let before = x(app);
        app.update();
        (1000.0 * (x(app) - before)).round() as i32
    })
}

#[test]
fn transforms_glide_between_steps() {
    let (mut app, agent) = runner(true);
    app.add_systems(
        FixedUpdate,
        move |navigation: Res<Navigation>, transforms: bevy_ecs::system::Query<&Transform>| {
            assert_eq!(transforms.get(agent).unwrap().translation, navigation.agent(agent).unwrap().position());
        },
    );
    assert_eq!(strides(&mut app, agent), [31; 12]);
    let (mut app, agent) = runner(false);
    assert_eq!(strides(&mut app, agent), [0, 0, 0, 125, 0, 0, 0, 125]);
}

#[test]
fn a_turn_is_interpolated_too() {
    let (mut app, agent) = runner(true);
    insert(&mut app, agent, NavMove { facing: NavFacing::Point(1000.0 * Vec3::Z), ..NavMove::to(EAST) });
    run(&mut app, 8);
    for _ in 0..8 {
        let before = forward(&app, agent);
        app.update();
        assert!((before.angle_between(forward(&app, agent)).to_degrees() - 360.0 / 128.0).abs() < 0.1);
    }
}

#[test]
fn a_warp_is_a_clean_jump_and_a_pause_stands_still() {
    #[derive(Resource)]
    struct Paused;

    let (mut app, agent) = runner(true);
    navigation(&mut app).warp(agent, 4.0 * Vec3::X).unwrap();
    assert_eq!(strides::<12>(&mut app, agent).iter().filter(|&&stride| stride > 40).count(), 1);
    app.configure_sets(FixedPostUpdate, NavSystems::Step.run_if(not(resource_exists::<Paused>)));
    run(&mut app, 16);
    app.insert_resource(Paused);
    run(&mut app, 4);
    assert_eq!(strides(&mut app, agent), [0; 8]);
}

#[test]
fn a_teleporter_is_a_clean_jump() {
    let (mut app, agent) = runner(true);
    let ends = NavLink::new([-3.0, 0.0, 0.0], [6.0, 0.0, 0.0]);
    spawn(&mut app, Vec3::ZERO, NavLink { kind: NavLinkKind::Teleporter, cost: Some(0.0), seconds: Some(0.0), ..ends });
    assert_eq!(strides::<128>(&mut app, agent).iter().filter(|&&stride| stride > 200).count(), 1);
}

#[test]
fn the_game_can_turn_an_agent_that_the_crowd_moves() {
    let mut app = hall();
    let agent = spawn(&mut app, WEST, NavMove { facing: NavFacing::Game, ..NavMove::to(EAST) });
    run(&mut app, 5);
    edit::<Transform>(&mut app, agent).look_to(Vec3::Z, Vec3::Y);
    run(&mut app, 64);
    assert!(position(&app, agent).x > -3.0);
    assert_near(forward(&app, agent), Vec3::Z, 1e-5);
    assert_near(navigation(&mut app).agent(agent).unwrap().facing(), Vec3::Z, 1e-5);
}

#[test]
fn an_agent_is_stopped_and_pooled() {
    let mut app = hall();
    let agent = spawn(&mut app, WEST, (NavAgent { stopped: true, ..Default::default() }, NavMove::to(EAST)));
    run(&mut app, 32);
    assert_near(position(&app, agent), WEST, 0.01);
    edit::<NavAgent>(&mut app, agent).stopped = false;
    run(&mut app, 32);
    assert!(position(&app, agent).x > -6.0);

    edit::<NavAgent>(&mut app, agent).enabled = false;
    edit::<Transform>(&mut app, agent).translation = 100.0 * Vec3::Y;
    assert_eq!(next::<MoveFinished>(&mut app).cause, Cause::AgentDisabled);
    assert_eq!(position(&app, agent), 100.0 * Vec3::Y);
    insert(&mut app, agent, (NavAgent::default(), Transform::from_translation(EAST), NavMove::to(Vec3::ZERO)));
    run(&mut app, 3);
    assert_near(position(&app, agent), EAST, 0.1);
    assert_eq!(next::<MoveFinished>(&mut app).result, MoveResult::Success);
}

#[test]
fn an_agent_has_its_own_filter() {
    let mut app = app();
    settings(&mut app).areas.define("water").unwrap();
    app.world_mut().spawn(cuboid([20.0, 2.0, 8.0], -1.0));
    spawn(&mut app, Vec3::ZERO, NavArea::new(slab(), Vec3::ZERO, "water"));
    let filter = NavFilter { excluded: vec!["water".into()], ..Default::default() };
    let cat = spawn(&mut app, WEST, (NavAgent { filter, ..Default::default() }, NavMove::to(EAST)));
    assert_eq!(next::<MoveFinished>(&mut app).result, MoveResult::Partial);
    assert!(position(&app, cat).x < 0.0);
}
