//! Scenes, oracles and checks that the topics share.

mod checks;
mod random;
mod scenes;
mod solid;

pub use checks::*;
pub use random::Random;
pub use scenes::*;
pub use solid::Solid;
pub use wayfare::*;

pub type Outcome = Result<(), Error>;

pub fn v(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(x, y, z)
}

pub fn plan(point: Vec3) -> Vec2 {
    Vec2::new(point.x, point.z)
}

pub fn path(mesh: &NavMesh, from: Vec3, to: Vec3) -> Path {
    mesh.query().path(from, to, &Filter::default()).unwrap()
}

pub fn reaches(mesh: &NavMesh, from: Vec3, to: Vec3) -> bool {
    path(mesh, from, to).status() == PathStatus::Complete
}

/// The area of the mesh right at a point, if there is any mesh.
pub fn area_at(mesh: &NavMesh, point: Vec3) -> Option<Area> {
    let found = mesh.query().nearest_in_box(point, [0.001, 0.3, 0.001], &Filter::default()).unwrap()?;
    Some(mesh.polygon(found.polygon).unwrap().area())
}

pub fn is_walkable(mesh: &NavMesh, point: Vec3) -> bool {
    area_at(mesh, point).is_some()
}

pub fn with_key(key: u8) -> Filter {
    let mut filter = Filter::default();
    filter.set_key(key, true).unwrap();
    filter
}

/// The value after a change, since the items cannot be built with `..`.
pub fn with<T>(mut value: T, change: impl FnOnce(&mut T)) -> T {
    change(&mut value);
    value
}
