//! The camera, the light, the level and the agents.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_wayfare::{NavAgent, NavArea, NavDoor, NavFilter, NavFormation, NavGeometry, NavMove, NavObstacle};
use bevy_wayfare::{NavDriver, NavFormationShape, NavPatrol, NavShape, NavSteering};

use crate::Visitors;

const GROUND: Color = Color::srgb(0.8, 0.8, 0.76);
const STONE: Color = Color::srgb(0.62, 0.62, 0.66);
const WOOD: Color = Color::srgb(0.6, 0.4, 0.2);
const SOLDIER: Color = Color::srgb(0.2, 0.4, 0.85);
const PLAYER: Color = Color::srgb(0.15, 0.65, 0.3);
const SCOUT: Color = Color::srgb(0.95, 0.7, 0.15);

/// Spawns entities that can be seen.
#[derive(SystemParam)]
pub struct Props<'w, 's> {
    commands: Commands<'w, 's>,
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<StandardMaterial>>,
}

impl Props<'_, '_> {
    fn spawn(&mut self, mesh: impl Into<Mesh>, color: Color, at: [f32; 3], rest: impl Bundle) -> Entity {
        let look = (Mesh3d(self.meshes.add(mesh)), MeshMaterial3d(self.materials.add(color)));
        self.commands.spawn((look, Transform::from_translation(at.into()), rest)).id()
    }

    /// A capsule's origin is at its middle, so its agent needs a height offset.
    fn walker(&mut self, color: Color, [x, y, z]: [f32; 3], agent: NavAgent, rest: impl Bundle) -> Entity {
        self.spawn(Capsule3d::new(0.4, 1.2), color, [x, y + 1.0, z], (NavAgent { height_offset: 1.0, ..agent }, rest))
    }
}

pub fn add_view(mut commands: Commands) {
    let eye = Transform::from_xyz(-6.0, 20.0, 20.5).looking_at(Vec3::new(-0.6, 0.0, 0.9), Vec3::Y);
    // The default tone mapping needs a feature that this package leaves out.
    commands.spawn((Camera3d::default(), Tonemapping::None, eye));
    let sun = DirectionalLight { illuminance: 2800.0, shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, Transform::from_xyz(-4.0, 10.0, 5.0).looking_at(Vec3::ZERO, Vec3::Y)));
    commands.insert_resource(GlobalAmbientLight { brightness: 400.0, ..default() });
    commands.insert_resource(ClearColor(Color::WHITE));
}

pub fn add_level(mut props: Props) {
    for (size, at, color) in [
        ([28.0, 1.0, 18.0], [0.0, -0.5, 0.0], GROUND),
        ([0.6, 2.5, 7.0], [0.0, 1.25, -5.5], STONE),
        ([0.6, 2.5, 7.0], [0.0, 1.25, 5.5], STONE),
        ([6.0, 2.0, 5.0], [11.0, 1.0, -6.5], STONE),
    ] {
        props.spawn(Cuboid::from_size(size.into()), color, at, NavGeometry::default());
    }
    let size = Vec3::new(0.3, 2.5, 4.0);
    let door = NavDoor { open: false, key: Some(0), ..NavDoor::new(NavShape::Cuboid(size), Vec3::ZERO) };
    props.spawn(Cuboid::from_size(size), WOOD, [0.0, 1.25, 0.0], (door, Visitors::default()));
    let barrel = NavObstacle::new(NavShape::Cylinder { radius: 0.8, height: 1.4 }, Vec3::ZERO);
    props.spawn(Cylinder::new(0.8, 1.4), WOOD, [5.5, 0.7, 2.5], barrel);
    props.commands.spawn(NavArea::new(NavShape::cuboid([5.0, 1.0, 3.5]), [-7.0, 0.0, -5.5], "mud"));
}

pub fn add_agents(mut props: Props) {
    let keeper = NavAgent { filter: NavFilter { keys: vec![0], ..default() }, wait_at_doors: true, ..default() };
    let round = |from: [f32; 3], to| NavMove::patrol(NavPatrol::looping().through(to, 1.0).through(from, 1.0));
    let march = (NavFormation::new(NavFormationShape::Wedge), round([-9.0, 0.0, 2.0], [10.0, 0.0, 5.0]));
    let leader = props.walker(SOLDIER, [-9.0, 0.0, 2.0], keeper.clone(), march);
    for [x, z] in [[-10.5, 0.5], [-10.5, 3.5], [-12.0, -1.0], [-12.0, 5.0]] {
        props.walker(SOLDIER, [x, 0.0, z], keeper.clone(), NavMove::in_formation(leader));
    }
    props.walker(SCOUT, [13.0, 2.0, -8.0], NavAgent { speed: 1.0, ..keeper }, NavMove::to([3.0, 0.0, -4.0]));
    let player = NavAgent { driver: NavDriver::Player, ..default() };
    props.walker(PLAYER, [-9.0, 0.0, 6.5], player, NavSteering::default());
    let bird = (NavAgent { fly: true, speed: 2.0, ..default() }, round([-11.0, 1.5, -7.0], [5.0, 1.5, -7.0]));
    props.spawn(Sphere::new(0.4), SCOUT, [-11.0, 1.5, -7.0], bird);
}
