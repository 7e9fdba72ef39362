//! The plugin in an app with no window, which makes one fixed step in each update.

use std::time::{Duration, Instant};

use bevy_app::prelude::*;
use bevy_asset::prelude::*;
use bevy_ecs::prelude::*;
use bevy_mesh::{Indices, Mesh, Mesh3d, MeshPlugin, PrimitiveTopology};
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;
use bevy_wayfare::wayfare::*;
use bevy_wayfare::*;
use wayfare_parity as parity;

const WEST: Vec3 = Vec3::new(-8.0, 0.0, 0.0);
const EAST: Vec3 = Vec3::new(8.0, 0.0, 0.0);

fn app_in(folder: &std::path::Path) -> App {
    let mut app = App::new();
    let assets = AssetPlugin { file_path: folder.display().to_string(), ..Default::default() };
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, TransformPlugin, assets, MeshPlugin, WayfarePlugin));
    app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1)).insert_resource(Time::<Fixed>::from_hz(32.0));
    app
}

fn app() -> App {
    app_in(&std::env::temp_dir())
}

fn cuboid(size: [f32; 3], y: f32) -> impl Bundle {
    (NavGeometry::from(TriMesh::cuboid(size).unwrap()), Transform::from_xyz(0.0, y, 0.0))
}

fn hall() -> App {
    let mut app = app();
    app.world_mut().spawn(cuboid([20.0, 2.0, 8.0], -1.0));
    next::<NavReady>(&mut app);
    app
}

#[track_caller]
fn next<M: Message>(app: &mut App) -> M {
    let start = Instant::now();
    loop {
        app.update();
        if let Some(message) = app.world_mut().resource_mut::<Messages<M>>().drain().next() {
            return message;
        }
        assert!(start.elapsed() < Duration::from_secs(120), "no {} came", std::any::type_name::<M>());
    }
}

fn run(app: &mut App, ticks: u32) {
    (0..ticks).for_each(|_| app.update());
}

fn crowd(app: &App) -> &Crowd {
    app.world().resource::<Navigation>().crowd().unwrap()
}

/// Once every edit has been published.
fn across(app: &mut App) -> Path {
    run(app, 40);
    crowd(app).world().mesh().query().path(WEST, EAST, &Filter::default()).unwrap()
}

fn position(app: &App, entity: Entity) -> Vec3 {
    app.world().get::<Transform>(entity).unwrap().translation
}

#[test]
fn a_move_waits_for_the_bake_and_ends_in_a_message() {
    let mut app = app();
    let agent = app.world_mut().spawn((NavMove::to(EAST), Transform::from_translation(WEST))).id();
    run(&mut app, 3);
    let corners = vec![[-10.0, 0.0, -4.0], [-10.0, 0.0, 4.0], [10.0, 0.0, 4.0], [10.0, 0.0, -4.0]];
    let floor = Mesh::new(PrimitiveTopology::TriangleList, Default::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners)
        .with_inserted_indices(Indices::U16(vec![0, 1, 2, 0, 2, 3]));
    let handle = app.world().resource::<Assets<Mesh>>().reserve_handle();
    app.world_mut().spawn((Mesh3d(handle.clone()), NavGeometry::default()));
    run(&mut app, 3);
    app.world_mut().resource_mut::<Assets<Mesh>>().insert(&handle, floor).unwrap();

    let finished = next::<MoveFinished>(&mut app);
    assert_eq!((finished.entity, finished.result), (agent, MoveResult::Success));
    assert!(position(&app, agent).distance(EAST) < 0.6 && app.world().get::<NavMove>(agent).is_none());
    assert!(app.world().get::<Transform>(agent).unwrap().forward().x > 0.99);
}

#[test]
fn geometry_and_settings_are_baked_again() {
    let mut app = hall();
    let wall = app.world_mut().spawn(cuboid([1.0, 3.0, 8.0], 1.5)).id();
    assert_eq!(across(&mut app).status(), PathStatus::Partial);
    app.world_mut().get_mut::<Transform>(wall).unwrap().translation.z = 1.5;
    assert_eq!(across(&mut app).status(), PathStatus::Complete);
    app.world_mut().resource_mut::<NavSettings>().agents[0].radius = 1.0;
    next::<NavReady>(&mut app);
    assert_eq!(across(&mut app).status(), PathStatus::Partial);
    app.world_mut().despawn(wall);
    assert_eq!(across(&mut app).points().len(), 2);
}

#[test]
fn items_follow_their_entities() {
    let mut app = hall();
    let mud = app.world_mut().resource_mut::<NavSettings>().areas.define("mud").unwrap();
    app.world_mut().resource_mut::<NavSettings>().areas.set_cost(mud, 3.0).unwrap();
    let slab = Shape::cuboid([2.0, 2.0, 8.0]);
    let obstacle = app.world_mut().spawn(NavObstacle(Obstacle::new(slab.clone(), Vec3::Y))).id();
    next::<NavReady>(&mut app);
    assert_eq!(across(&mut app).status(), PathStatus::Partial);
    let link = (NavLink(Link::new([0.0; 3], [6.0, 0.0, 0.0])), Transform::from_xyz(-3.0, 0.0, 0.0));
    let link = app.world_mut().spawn(link).id();
    assert_eq!(across(&mut app).links().len(), 1);
    app.world_mut().entity_mut(link).remove::<NavLink>();
    app.world_mut().get_mut::<Transform>(obstacle).unwrap().translation.z = 6.0;
    app.world_mut().spawn(NavArea(AreaVolume::new(slab, Vec3::ZERO, mud)));
    let path = across(&mut app);
    assert!(path.links().is_empty() && (path.cost() - 20.0).abs() < 0.1, "{path:?}");
}

#[test]
fn moves_end_with_their_component_or_their_entity() {
    let mut app = hall();
    let agent = app.world_mut().spawn((NavMove::to(EAST), Transform::from_translation(WEST))).id();
    run(&mut app, 5);
    app.world_mut().entity_mut(agent).remove::<NavMove>();
    assert_eq!(next::<MoveFinished>(&mut app).result, MoveResult::Aborted);
    app.world_mut().entity_mut(agent).insert(NavMove::to(Vec3::NAN));
    assert_eq!(next::<NavFailed>(&mut app).entity, Some(agent));
    app.world_mut().entity_mut(agent).insert(NavMove::to(EAST));
    run(&mut app, 5);
    app.world_mut().despawn(agent);
    assert_eq!(next::<MoveFinished>(&mut app).entity, agent);
    run(&mut app, 2);
    assert_eq!(crowd(&app).agents().count(), 0);
}

#[test]
fn a_squad_follows_its_leader_and_can_be_wound_back() {
    let mut app = hall();
    let player = NavAgent(Agent::at(Vec3::ZERO).driver(Driver::Player));
    let player = app.world_mut().spawn((player, Transform::default())).id();
    let leader =
        (NavFormation(Formation::custom([[0.0, -1.0]])), NavMove::Follow(player), Transform::from_xyz(-6.0, 0.0, 0.0));
    let leader = app.world_mut().spawn(leader).id();
    let soldier = app.world_mut().spawn((NavMove::InFormation(leader), Transform::from_translation(WEST))).id();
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
fn a_file_is_loaded_and_drawn() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("hall.nav"), crowd(&hall()).world().to_bytes().unwrap()).unwrap();
    let mut app = app_in(folder.path());
    app.add_plugins((bevy_gizmos::GizmoPlugin, WayfareGizmoPlugin));
    let file = app.world().resource::<AssetServer>().load("hall.nav");
    app.world_mut().resource_mut::<NavSettings>().file = Some(file);
    next::<NavReady>(&mut app);
    assert_eq!(across(&mut app).status(), PathStatus::Complete);
    let drawn = app.world().resource::<Assets<bevy_gizmos::GizmoAsset>>();
    assert!(drawn.iter().any(|(_, gizmo)| gizmo.buffer().list_positions.len() >= 8));
}

#[test]
fn the_hash_is_that_of_the_library() {
    let mut app = app();
    app.world_mut().resource_mut::<NavSettings>().volume = Some(parity::air());
    for (shape, position) in parity::shapes() {
        app.world_mut().spawn((NavGeometry::from(shape.to_mesh().unwrap()), Transform::from_translation(position)));
    }
    let spawn = |agent| {
        let along_z =
            Transform::from_translation(parity::place(agent, -1.0)).with_rotation(Quat::from_xyzw(0.0, 1.0, 0.0, 0.0));
        app.world_mut().spawn((NavAgent(Agent::at(Vec3::ZERO).fly(agent >= parity::WALKERS)), along_z)).id()
    };
    let agents: Vec<Entity> = (0..parity::AGENTS).map(spawn).collect();
    let blocker = app.world_mut().spawn_empty().id();
    next::<NavReady>(&mut app);
    for tick in 0..parity::TICKS {
        for (agent, &entity) in (0..).zip(&agents).filter(|_| tick.is_multiple_of(parity::LEG)) {
            app.world_mut().entity_mut(entity).insert(NavMove::to(parity::place(agent, parity::side(tick))));
        }
        // Items are read after the step, so these count for the next.
        match tick + 1 {
            next if next == parity::BLOCKED.start => {
                _ = app.world_mut().entity_mut(blocker).insert(NavObstacle(parity::obstacle()))
            }
            next if next == parity::BLOCKED.end => _ = app.world_mut().despawn(blocker),
            _ => {}
        }
        app.update();
    }
    // `bindings/test` knows it already.
    let wanted = std::env::var("WAYFARE_HASH").unwrap_or_else(|_| format!("{:016x}", parity::play(0).unwrap()));
    assert_eq!(format!("{:016x}", crowd(&app).state_hash()), wanted);
}
