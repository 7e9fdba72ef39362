//! Rolling back, and saving a game as a scene and bytes.

use bevy_ecs::entity::MapEntities;

use crate::reflection::{load_scene, save_scene};
use crate::support::*;

#[test]
fn a_squad_follows_its_leader_and_can_be_wound_back() {
    let mut app = hall();
    let player = player();
    let player = app.world_mut().spawn((player, Transform::default())).id();
    let leader = (
        NavFormation::new(NavFormationShape::Custom(vec![Vec2::NEG_Y])),
        NavMove::follow(player),
        Transform::from_xyz(-6.0, 0.0, 0.0),
    );
    let leader = app.world_mut().spawn(leader).id();
    let soldier = app.world_mut().spawn((NavMove::in_formation(leader), Transform::from_translation(WEST))).id();
    run(&mut app, 3);
    let snapshot = app.world().resource::<Navigation>().snapshot().unwrap();
    app.world_mut().get_mut::<Transform>(player).unwrap().translation = EAST;
    run(&mut app, 300);
    assert!(position(&app, leader).distance(EAST) < 1.6 && (4.0..5.6).contains(&position(&app, soldier).x));
    app.world_mut().resource_mut::<Navigation>().restore(&snapshot);
    run(&mut app, 1);
    assert!(position(&app, soldier).distance(WEST) < 0.2);
}

#[test]
fn a_rollback_with_the_components_repeats_exactly() {
    let mut app = hall();
    let agent = spawn(&mut app, 5.0 * Vec3::X, NavMove::to(EAST));
    run(&mut app, 5);
    let (snapshot, order) = (navigation(&mut app).snapshot().unwrap(), NavMove::to(EAST));
    // The rollback comes in the very frame in which the plugin has removed the finished move.
    next::<MoveFinished>(&mut app);
    let (ticks, hash) = (crowd(&app).tick() - snapshot.tick(), crowd(&app).state_hash());
    insert(&mut app, agent, order);
    navigation(&mut app).restore(&snapshot);
    assert_eq!(collect::<MoveFinished>(&mut app, ticks as u32).len(), 1);
    assert_eq!((crowd(&app).state_hash(), has::<NavMove>(&app, agent)), (hash, false));
}

/// A game in which a squad is on its way through a door, and a guard has left its patrol. Returns the door and guard.
fn busy_game() -> (App, [Entity; 2]) {
    let mut app = hall();
    let door = spawn(&mut app, Vec3::ZERO, NavDoor::new(slab(), Vec3::ZERO));
    spawn(&mut app, [4.0, 0.0, 3.0], (NavObstacle::default(), NavArea::default(), NavLink::default()));
    let leader = spawn(&mut app, [-5.0, 0.0, 0.0], (NavFormation::new(NavFormationShape::Wedge), NavMove::to(EAST)));
    for z in [-2.0, 2.0] {
        spawn(&mut app, [-7.0, 0.0, z], NavMove::in_formation(leader));
    }
    spawn(&mut app, [9.0, 0.0, -3.0], NavSteering(-0.2 * Vec3::X));
    let patrol = NavMove::patrol(NavPatrol::looping().through(EAST, 0.0).through(3.0 * Vec3::X, 0.0));
    let guard = spawn(&mut app, EAST, (patrol, NavInterrupt(NavMove::to([-2.0, 0.0, -3.0]))));
    run(&mut app, 50);
    (app, [door, guard])
}

#[test]
fn a_saved_game_goes_on_exactly_in_a_new_app() {
    let mut menu = app();
    menu.update();
    load_into(menu);
}

#[test]
fn a_saved_game_replaces_one_that_is_running() {
    let (mut running, _) = busy_game();
    collect::<NavEvent>(&mut running, 20);
    let old = Vec::from_iter(running.world_mut().query_filtered::<Entity, With<Transform>>().iter(running.world()));
    old.into_iter().for_each(|entity| _ = running.world_mut().despawn(entity));
    load_into(running);
}

fn load_into(mut second: App) {
    let (mut first, [door, guard]) = busy_game();
    let (scene, bytes) = (save_scene(&mut first), navigation(&mut first).snapshot().unwrap().to_bytes());
    let (mut entities, mut snapshot) = (load_scene(&mut second, &scene), NavSnapshot::from_bytes(&bytes).unwrap());
    snapshot.map_entities(&mut entities);
    navigation(&mut second).restore(&snapshot);

    collect::<NavEvent>(&mut first, 1);
    assert_eq!(collect::<NavReady>(&mut second, 1).len(), 1);
    second.world_mut().resource_mut::<Messages<NavEvent>>().clear();
    let [wanted, found] = [&mut first, &mut second].map(|app| collect::<NavEvent>(app, 200));
    assert_eq!(crowd(&second).state_hash(), crowd(&first).state_hash());
    let mapped = wanted.iter().map(|own| (entities[&own.entity], own.event, own.door.map(|door| entities[&door])));
    assert!(mapped.eq(found.iter().map(|own| (own.entity, own.event, own.door))));
    assert!(found.iter().any(|own| own.door == Some(entities[&door])));
    assert_eq!(position(&second, entities[&guard]), position(&first, guard));
    assert!(has::<NavMove>(&second, entities[&guard]) && !has::<NavInterrupt>(&second, entities[&guard]));

    // The loaded world still follows its entities.
    second.world_mut().spawn(cuboid([1.0, 3.0, 8.0], 1.5));
    assert_eq!(across(&mut second).status(), PathStatus::Partial);
    assert!(collect::<NavReady>(&mut second, 1).is_empty() && failures(&mut second, 1) == 0);
}

#[test]
fn damaged_bytes_are_refused() {
    let bytes = navigation(&mut hall()).snapshot().unwrap().to_bytes();
    let refusal = |bytes: &[u8]| NavSnapshot::from_bytes(bytes).unwrap_err().to_string();
    assert_eq!(refusal(b"a text file"), "the snapshot does not start with the plugin's signature");
    for at in (8..40).chain([bytes.len() / 2, bytes.len() - 1]) {
        let mut damaged = bytes.clone();
        damaged[at] ^= 1;
        assert!(refusal(&damaged).contains("checksum") && refusal(&bytes[..at]).contains("cut short"));
    }
}
