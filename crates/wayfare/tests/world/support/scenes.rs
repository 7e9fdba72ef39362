//! Small levels. Tiles are 8 m, so that they have many borders.

use wayfare::*;

use super::{v, with};

pub fn agent(radius: f32) -> BakeSettings {
    with(BakeSettings::for_agent(radius, 2.0), |settings| settings.tile_size = 8.0)
}

/// A box by its lowest and highest corner.
pub fn block(min: [f32; 3], max: [f32; 3]) -> (TriMesh, Affine3A) {
    let (min, max) = (Vec3::from(min), Vec3::from(max));
    (TriMesh::cuboid(max - min).unwrap(), Affine3A::from_translation(min.midpoint(max)))
}

pub fn level_of<'a>(parts: impl IntoIterator<Item = &'a (TriMesh, Affine3A)>) -> Level {
    let mut level = Level::new();
    for (mesh, transform) in parts {
        level.add(mesh, *transform).unwrap();
    }
    level
}

pub fn slab(width: f32, depth: f32) -> (TriMesh, Affine3A) {
    block([0.0, -1.0, 0.0], [width, 0.0, depth])
}

pub fn bake(level: &Level) -> World {
    World::bake(level, &[agent(0.5)]).unwrap()
}

/// A floor at height 0, from zero to `width` along X and `depth` along Z.
pub fn yard(width: f32, depth: f32) -> World {
    bake(&level_of(&[slab(width, depth)]))
}

/// Terrain of 24 m by 24, with a vertex every metre.
pub fn terrain(height: impl Fn(f32, f32) -> f32) -> Level {
    let heights: Vec<f32> = (0..25 * 25).map(|k| height((k % 25) as f32, (k / 25) as f32)).collect();
    level_of(&[(TriMesh::heightmap(&heights, 25, 1.0).unwrap(), Affine3A::IDENTITY)])
}

pub fn rolling(x: f32, z: f32) -> f32 {
    libm::sinf(0.5 * x) + libm::cosf(0.4 * z)
}

/// A floor of 24 m by 24, and stairs up to a deck 3 m above it.
pub fn storeys() -> Vec<(TriMesh, Affine3A)> {
    let steps = (0..12).map(|k| block([3.0 + 0.5 * k as f32, 0.0, 6.0], [9.0, 0.25 * (k + 1) as f32, 11.0]));
    [slab(24.0, 24.0), block([9.0, 2.8, 5.0], [21.0, 3.0, 19.0])].into_iter().chain(steps).collect()
}

/// A box 2 m high that stands on height 0.
pub fn crate_at(x: f32, z: f32, width: f32, depth: f32) -> Obstacle {
    Obstacle::new(Shape::cuboid([width, 2.0, depth]), v(x, 1.0, z))
}
