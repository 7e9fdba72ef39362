//! Builds small levels from instances, which a world can also add and remove, and bakes worlds from them.

use glam::vec3;
use wayfare::{Affine3A, BakeSettings, Level, Obstacle, Shape, TriMesh, Vec3, World};

use crate::with;

/// The side of a tile, in metres. It is half of the default, so that a small level has many borders.
const TILE_SIZE: f32 = 8.0;

/// A mesh and the transform that places it.
pub type Instance = (TriMesh, Affine3A);

/// Returns the settings for an agent 2 m high, on small tiles.
pub fn settings_for_radius(radius: f32) -> BakeSettings {
    with(BakeSettings::for_agent(radius, 2.0), |settings| settings.tile_size = TILE_SIZE)
}

/// Bakes a world for one agent type of radius 0.5 m, on small tiles.
pub fn bake_world(level: &Level) -> World {
    World::bake(level, &[settings_for_radius(0.5)]).unwrap()
}

/// Puts instances in a new level.
pub fn level_of<'a>(parts: impl IntoIterator<Item = &'a Instance>) -> Level {
    let mut level = Level::new();
    for (mesh, transform) in parts {
        level.add(mesh, *transform).unwrap();
    }
    level
}

/// Returns a box, given its lowest and its highest corner.
pub fn block(min: [f32; 3], max: [f32; 3]) -> Instance {
    let (min, max) = (Vec3::from(min), Vec3::from(max));
    (TriMesh::cuboid(max - min).unwrap(), Affine3A::from_translation(min.midpoint(max)))
}

/// Returns a floor 1 m thick whose top is at height 0, from zero to `width` along X and to `depth` along Z.
pub fn slab(width: f32, depth: f32) -> Instance {
    block([0.0, -1.0, 0.0], [width, 0.0, depth])
}

/// Returns a box 2 m high that stands on height 0, centred on `x` and `z`.
pub fn box_obstacle(x: f32, z: f32, width: f32, depth: f32) -> Obstacle {
    Obstacle::new(Shape::cuboid([width, 2.0, depth]), vec3(x, 1.0, z))
}

/// Bakes a world that is one empty [`slab`].
pub fn flat_world(width: f32, depth: f32) -> World {
    bake_world(&level_of(&[slab(width, depth)]))
}

/// Bakes a world of two floors 16 m deep, from 0 to 14 m and from 18 to 32 m along X.
pub fn world_with_gap() -> World {
    bake_world(&level_of(&[slab(14.0, 16.0), block([18.0, -1.0, 0.0], [32.0, 0.0, 16.0])]))
}

/// Builds a square floor with a wall along X across its middle. Each doorway is given by its centre and its width.
pub fn wall_with_doorways(size: f32, doorways: &[(f32, f32)]) -> Level {
    let mut edges = vec![0.0, size];
    edges.splice(1..1, doorways.iter().flat_map(|&(x, width)| [x - width / 2.0, x + width / 2.0]));
    let walls = edges.chunks(2).map(|x| block([x[0], 0.0, size / 2.0 - 0.25], [x[1], 3.0, size / 2.0 + 0.25]));
    level_of(&walls.chain([slab(size, size)]).collect::<Vec<_>>())
}

/// Lists a floor of 24 m by 24, a deck 3 m above it, and the steps of the stairs between them.
pub fn deck_with_stairs() -> Vec<Instance> {
    let steps = (0..12).map(|k| block([3.0 + 0.5 * k as f32, 0.0, 6.0], [9.0, 0.25 * (k + 1) as f32, 11.0]));
    [slab(24.0, 24.0), block([9.0, 2.8, 5.0], [21.0, 3.0, 19.0])].into_iter().chain(steps).collect()
}

/// Builds terrain from zero to 24 m along X and Z, with a vertex every metre.
pub fn terrain_level(height: impl Fn(f32, f32) -> f32) -> Level {
    let heights: Vec<f32> = (0..25 * 25).map(|k| height((k % 25) as f32, (k / 25) as f32)).collect();
    level_of(&[(TriMesh::heightmap(&heights, 25, 1.0).unwrap(), Affine3A::IDENTITY)])
}

/// Returns the height of hills whose slopes reach 33 degrees.
pub fn steep_hills(x: f32, z: f32) -> f32 {
    libm::sinf(0.5 * x) + libm::cosf(0.4 * z)
}
