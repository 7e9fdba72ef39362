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

fn floor() -> Mesh {
    let corners = vec![[-10.0, 0.0, -4.0], [-10.0, 0.0, 4.0], [10.0, 0.0, 4.0], [10.0, 0.0, -4.0]];
    Mesh::new(PrimitiveTopology::TriangleList, Default::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners)
        .with_inserted_indices(Indices::U16(vec![0, 1, 2, 0, 2, 3]))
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
    let handle = app.world().resource::<Assets<Mesh>>().reserve_handle();
    app.world_mut().spawn((Mesh3d(handle.clone()), NavGeometry::default()));
    run(&mut app, 3);
    app.world_mut().resource_mut::<Assets<Mesh>>().insert(&handle, floor()).unwrap();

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

fn query(app: &App) -> NavQuery {
    app.world().resource::<Navigation>().query().unwrap()
}

/// Once every edit has been published.
fn are_walkable<const N: usize>(app: &mut App, points: [[f32; 3]; N]) -> [bool; N] {
    run(app, 40);
    let mut query = query(app);
    query.set_snap(0.01).unwrap();
    points.map(|point| query.nearest(point.into(), &Filter::default()).unwrap().is_some())
}

/// Runs for some ticks, and counts the errors.
fn failures(app: &mut App, ticks: u32) -> usize {
    let tick = |_| {
        app.update();
        app.world_mut().resource_mut::<Messages<NavFailed>>().drain().count()
    };
    (0..ticks).map(tick).sum()
}

#[test]
fn the_game_sees_its_own_coordinates_whatever_the_origin_of_a_file() {
    for origin in [Vec3::new(2048.0, 0.0, -3072.0), Vec3::new(0.0, 1024.0, 102_400.0)] {
        let mut level = Level::with_origin(origin.as_dvec3()).unwrap();
        level.add(&TriMesh::cuboid([20.0, 2.0, 8.0]).unwrap(), Affine3A::from_translation(-Vec3::Y)).unwrap();
        let (mut app, world) = (app(), wayfare::World::bake(&level, &[BakeSettings::default()]).unwrap());
        app.add_plugins((bevy_gizmos::GizmoPlugin, WayfareGizmoPlugin));
        let file = app.world_mut().resource_mut::<Assets<NavFile>>().add(NavFile(world));
        app.world_mut().resource_mut::<NavSettings>().file = Some(file);
        let wall = NavObstacle(Obstacle::new(Shape::cuboid([2.0, 2.0, 8.0]), Vec3::Y));
        let mut link = Link::new([-3.0, 0.0, 0.0], [3.0, 0.0, 0.0]);
        link.manual = true;
        app.world_mut().spawn((wall, NavLink(link), Transform::from_translation(origin)));
        let agent =
            app.world_mut().spawn((NavMove::to(origin + EAST), Transform::from_translation(origin + WEST))).id();

        let EventKind::CrossingStarted { crossing, to, .. } = next::<NavEvent>(&mut app).event.kind else { panic!() };
        assert_eq!(to, origin + 3.0 * Vec3::X);
        let mut navigation = app.world_mut().resource_mut::<Navigation>();
        assert_eq!(navigation.agent(agent).unwrap().goal(), Some(origin + EAST));
        navigation.complete_crossing(crossing, to).unwrap();
        assert_eq!(next::<MoveFinished>(&mut app).result, MoveResult::Success);
        assert!(position(&app, agent).distance(origin + EAST) < 0.6);
        app.world_mut().resource_mut::<Navigation>().warp(agent, origin + WEST).unwrap();
        run(&mut app, 2);
        assert_eq!(position(&app, agent), origin + WEST);

        let (ends, filter) = ([origin + WEST, origin + EAST], Filter::default());
        assert_eq!(query(&app).path(ends[0], ends[1], &filter).unwrap().points().last(), Some(&ends[1]));
        let ray = query(&app).raycast(ends[0], ends[1], &filter).unwrap();
        assert!(ray.end.position.distance(origin - 1.5 * Vec3::X) < 0.1);
        let gizmos = app.world().resource::<Assets<bevy_gizmos::GizmoAsset>>();
        let drawn = Vec::from_iter(gizmos.iter().flat_map(|(_, gizmo)| &gizmo.buffer().list_positions));
        assert!(drawn.len() >= 8 && drawn.iter().all(|point| point.distance(origin) < 12.0));
    }
}

#[test]
fn a_scene_is_baked_from_the_meshes_below_its_root() {
    let mut app = app();
    let root = app.world_mut().spawn(NavGeometry::default()).id();
    app.world_mut().spawn((NavMove::to(EAST), Transform::from_translation(WEST)));
    run(&mut app, 3);
    let mesh = Mesh3d(app.world_mut().resource_mut::<Assets<Mesh>>().add(floor()));
    let node = app.world_mut().spawn((Transform::default(), ChildOf(root))).id();
    app.world_mut().spawn((mesh.clone(), ChildOf(node)));
    assert_eq!(next::<MoveFinished>(&mut app).result, MoveResult::Success);

    let annex = app.world_mut().spawn((mesh.clone(), Transform::from_xyz(0.0, 0.0, 20.0), ChildOf(node))).id();
    let door = NavDoor(Door::new(Shape::cuboid(Vec3::ONE), Vec3::ZERO));
    app.world_mut().spawn((mesh, door, Transform::from_xyz(0.0, 0.0, 40.0), ChildOf(node)));
    let spots = [0.0, 20.0, 40.0].map(|z| [5.0, 0.0, z]);
    assert_eq!(are_walkable(&mut app, spots), [true, true, false]);
    app.world_mut().get_mut::<Transform>(root).unwrap().translation.z = 20.0;
    assert_eq!(are_walkable(&mut app, spots), [false, true, true]);
    app.world_mut().entity_mut(annex).remove::<ChildOf>();
    assert_eq!(are_walkable(&mut app, spots), [false, true, false]);
    app.world_mut().entity_mut(root).remove::<NavGeometry>();
    assert_eq!(are_walkable(&mut app, spots), [false; 3]);
}

#[test]
fn agents_wait_for_a_floor_that_loads_later() {
    let (mut app, away) = (hall(), 30.0 * Vec3::Z);
    let handle = app.world().resource::<Assets<Mesh>>().reserve_handle();
    app.world_mut().spawn((Mesh3d(handle.clone()), NavGeometry::default(), Transform::from_translation(away)));
    let formation = NavFormation(Formation::custom([[0.0, -1.0]]));
    let leader = (formation, NavMove::to(away + EAST), Transform::from_translation(away));
    let leader = app.world_mut().spawn(leader).id();
    let soldier = app.world_mut().spawn((NavMove::InFormation(leader), Transform::from_translation(away + WEST))).id();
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
fn items_are_scaled_with_their_entities() {
    let mut app = hall();
    let mut link = Link::new([-1.0, 0.0, 0.0], [1.0, 0.0, 0.0]);
    link.width = 1.0;
    let unit = NavObstacle(Obstacle::new(Shape::cuboid(Vec3::ONE), Vec3::ZERO));
    let block = app.world_mut().spawn((unit, NavLink(link), Transform::from_scale(Vec3::new(6.0, 2.0, 3.0)))).id();
    let spots = [[3.4, 0.0, 0.0], [3.6, 0.0, 0.0], [0.0, 0.0, 1.9], [0.0, 0.0, 2.1]];
    assert_eq!(are_walkable(&mut app, spots), [false, true, false, true]);
    assert!(crowd(&app).world().links().map(|(_, link)| (link.to.x, link.width)).eq([(6.0, 3.0)]));

    // Turning must not count as a new shape, which would carve at once.
    for _ in 0..30 {
        app.world_mut().get_mut::<Transform>(block).unwrap().rotate_y(0.3);
        app.update();
        let world = crowd(&app).world();
        assert_eq!(world.is_carving(world.obstacles().next().unwrap().0), Ok(false));
    }
    app.world_mut().get_mut::<Transform>(block).unwrap().scale = Vec3::ZERO;
    assert_eq!((failures(&mut app, 3), crowd(&app).world().obstacles().count()), (0, 0));
}

#[test]
fn two_sizes_of_agent_bake_together() {
    let mut app = hall();
    app.world_mut().resource_mut::<NavSettings>().agents = [0.4, 2.5].map(|r| BakeSettings::for_agent(r, 2.0)).into();
    next::<NavReady>(&mut app);
    assert_eq!(crowd(&app).world().agent_types().count(), 2);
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
