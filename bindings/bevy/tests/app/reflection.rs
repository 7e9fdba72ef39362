//! Components as an inspector and a saved scene see them.

use bevy_ecs::entity::EntityHashMap;
use bevy_reflect::structs::Struct;
use bevy_reflect::{GetPath, PartialReflect, Reflect};
use bevy_world_serialization::DynamicWorldBuilder;
use bevy_world_serialization::serde::WorldDeserializer;
use serde::de::DeserializeSeed;

use crate::support::*;

/// Writes every entity that has a transform as the text of a scene.
pub fn save_scene(app: &mut App) -> String {
    app.register_type::<Transform>();
    let entities = Vec::from_iter(app.world_mut().query_filtered::<Entity, With<Transform>>().iter(app.world()));
    let registry = app.world().resource::<AppTypeRegistry>().read();
    let scene = DynamicWorldBuilder::from_world(app.world(), &registry).extract_entities(entities.into_iter()).build();
    scene.serialize(&registry).unwrap()
}

/// Spawns a scene, after enough other entities that none of its own keeps its id. Returns the new id of each.
pub fn load_scene(app: &mut App, text: &str) -> EntityHashMap<Entity> {
    app.register_type::<Transform>();
    (0..100).for_each(|_| _ = app.world_mut().spawn_empty());
    let (registry, mut assets) =
        (app.world().resource::<AppTypeRegistry>().clone(), app.world().resource::<AssetServer>().clone());
    let mut source = ron::Deserializer::from_str(text).unwrap();
    let scene =
        WorldDeserializer { type_registry: &registry.read(), load_from_path: &mut assets }.deserialize(&mut source);
    let mut entities = EntityHashMap::default();
    scene.unwrap().write_to_world(app.world_mut(), &mut entities).unwrap();
    entities
}

/// Changes every number, flag and text in a value, as an inspector would, and counts them.
fn change_fields(value: &mut dyn PartialReflect) -> usize {
    use bevy_reflect::ReflectMut;
    fn change<T: 'static>(value: &mut dyn PartialReflect, edit: fn(&mut T)) -> usize {
        value.try_downcast_mut().map(edit).iter().count()
    }
    match value.reflect_mut() {
        ReflectMut::Struct(own) => (0..own.field_len()).map(|at| change_fields(own.field_at_mut(at).unwrap())).sum(),
        ReflectMut::Enum(own) => (0..own.field_len()).map(|at| change_fields(own.field_at_mut(at).unwrap())).sum(),
        ReflectMut::List(own) => (0..own.len()).map(|at| change_fields(own.get_mut(at).unwrap())).sum(),
        _ => {
            change::<f32>(value, |own| *own += 0.125)
                + change::<bool>(value, |own| *own = !*own)
                + change::<u8>(value, |own| *own ^= 1)
                + change::<u32>(value, |own| *own ^= 2)
                + change::<u64>(value, |own| *own ^= 4)
                + change::<String>(value, |own| own.push_str("\"\\ é"))
        }
    }
}

fn round_trip<C: Component + Reflect + Clone + PartialEq + std::fmt::Debug>(mut component: C) {
    assert!(change_fields(&mut component) > 0);
    let (mut saved, mut loaded) = (app(), app());
    let entity = spawn(&mut saved, WEST, component.clone());
    let entities = load_scene(&mut loaded, &save_scene(&mut saved));
    assert_eq!(loaded.world().get::<C>(entities[&entity]), Some(&component));
}

#[test]
fn every_component_comes_back_from_a_scene() {
    let (outline, hull) = (vec![Vec2::X, Vec2::Y, Vec2::ZERO], vec![Vec3::X, Vec3::Y, Vec3::Z, Vec3::ZERO]);
    round_trip(NavObstacle::new(NavShape::Prism { outline, height: 2.0 }, EAST));
    round_trip(NavDoor { key: Some(4), ..NavDoor::new(NavShape::Convex(hull), EAST) });
    round_trip(NavArea::new(NavShape::Capsule { radius: 1.0, height: 3.0 }, EAST, "mud"));
    round_trip(NavLink {
        kind: NavLinkKind::Ladder,
        cost: Some(2.0),
        agent_types: Some(vec![1]),
        ..Default::default()
    });
    round_trip(NavGeometry { area: Some("mud".into()), ..NavShape::Cylinder { radius: 1.0, height: 2.0 }.into() });
    let filter = NavFilter { costs: vec![("mud".into(), 2.0)], keys: vec![1, 7], ..Default::default() };
    round_trip(NavAgent { filter, avoidance: NavAvoidance::High, altitude: Some([1.0, 2.0]), ..player() });
    round_trip(NavFormation::new(NavFormationShape::Custom(vec![Vec2::ONE])));
    let patrol = NavMove::patrol(NavPatrol::looping().through(WEST, 1.0).through(EAST, 0.0));
    round_trip(NavMove { projection: NavProjection::InBox(Vec3::ONE), facing: NavFacing::Point(EAST), ..patrol });
    round_trip(NavMove { projection: NavProjection::Below(3.0), timeout: Some(4.0), ..NavMove::to_nearest([WEST]) });
}

#[test]
fn saved_triangles_keep_their_areas_and_marks() {
    let areas = (0..12).map(|triangle| Area::from_index(triangle % 3).unwrap());
    let mesh = TriMesh::cuboid([1.0, 2.0, 3.0]).unwrap().with_triangle_areas(areas).unwrap();
    let some: [bool; 12] = std::array::from_fn(|triangle| triangle % 5 == 1);
    for mesh in [mesh.clone().unwalkable(), mesh.clone().with_unwalkable_triangles(&some).unwrap(), mesh] {
        round_trip(NavGeometry::from(mesh));
    }
    round_trip(NavGeometry::from(TriMesh::default()));
}

#[test]
fn a_scene_gives_moves_the_new_entities() {
    let moves = |[lord, wolf]: [Entity; 2]| {
        let escort = NavMove { facing: NavFacing::Agent(wolf), ..NavMove::escort(lord, Vec3::X) };
        [
            (escort, NavMove::flee(NavFlee::until(5.0).from_agent(wolf))),
            (NavMove::in_formation(lord), NavMove::follow(wolf)),
        ]
    };
    let (mut saved, mut loaded) = (app(), app());
    let others = [WEST, EAST].map(|at| spawn(&mut saved, at, NavSteering(at)));
    let agents = moves(others).map(|(own, interrupt)| spawn(&mut saved, WEST, (own, NavInterrupt(interrupt))));
    let entities = load_scene(&mut loaded, &save_scene(&mut saved));
    assert!(entities.iter().all(|(old, new)| old != new));
    assert_eq!(loaded.world().get(entities[&others[1]]), Some(&NavSteering(EAST)));
    for (agent, (own, interrupt)) in agents.iter().zip(moves(others.map(|other| entities[&other]))) {
        assert_eq!(loaded.world().get(entities[agent]), Some(&own));
        assert_eq!(loaded.world().get(entities[agent]), Some(&NavInterrupt(interrupt)));
    }
}

#[test]
fn an_edit_by_reflection_reaches_the_mesh() {
    let mut app = hall();
    let block = spawn(&mut app, Vec3::ZERO, NavObstacle::default());
    assert_eq!(across(&mut app).status(), PathStatus::Complete);
    let registry = app.world().resource::<AppTypeRegistry>().clone();
    let reflect = registry.read().get_with_short_type_path("NavObstacle").unwrap().data::<ReflectComponent>().cloned();
    let mut obstacle = reflect.unwrap().reflect_mut(app.world_mut().entity_mut(block)).unwrap();
    *obstacle.path_mut::<f32>("shape.0.z").unwrap() = 8.0;
    assert_eq!(across(&mut app).status(), PathStatus::Partial);
}

/// Asserts that the library's value has each plain field of a component, but for those that the plugin itself uses.
fn assert_passed_on(component: &dyn Struct, library: impl std::fmt::Debug, own: &[&str]) {
    let library = format!("{library:?}");
    for (name, value) in component.iter_fields().filter(|(name, _)| !own.contains(name)) {
        let is_plain = matches!(value.reflect_ref(), bevy_reflect::ReflectRef::Opaque(_));
        let field = format!(" {name}: {value:?}");
        assert!(
            !is_plain || [",", " }"].iter().any(|end| library.contains(&(field.clone() + end))),
            "{field} in {library}"
        );
    }
}

#[test]
fn every_setting_reaches_the_library() {
    let areas = Areas::default();
    assert_eq!(NavAgent::default().to_agent(&areas), Ok(Agent::at(Vec3::ZERO)));
    assert_eq!(NavDoor::new(slab(), EAST).to_door(), Door::new(slab().to_shape(), EAST));
    assert_eq!(NavLink::new(WEST, EAST).to_link(&areas), Ok(Link::new(WEST, EAST)));
    let (mut agent, mut obstacle, mut door, mut link) = <(NavAgent, NavObstacle, NavDoor, NavLink)>::default();
    for component in [&mut agent as &mut dyn PartialReflect, &mut obstacle, &mut door, &mut link] {
        change_fields(component);
    }
    link.area = "ground".into();
    assert_passed_on(&agent, agent.to_agent(&areas), &["height_offset", "stopped", "enabled", "interpolate"]);
    assert_passed_on(&obstacle, obstacle.to_obstacle(), &[]);
    assert_passed_on(&door, door.to_door(), &[]);
    assert_passed_on(&link, link.to_link(&areas), &["area"]);
}
