//! Builds triangle meshes whose vertices are already in place, and bakes navmeshes from them.

use glam::vec3;
use wayfare::{Affine3A, BakeSettings, Level, NavMesh, Quat, TriMesh, Vec3};

use crate::random::Random;

/// Returns a rotation about Y by `yaw` degrees, followed by a translation.
pub fn yaw_transform(at: Vec3, yaw: f32) -> Affine3A {
    Affine3A::from_rotation_translation(Quat::from_rotation_y(yaw.to_radians()), at)
}

/// Applies a transform to every vertex.
pub fn transformed(mesh: &TriMesh, transform: Affine3A) -> TriMesh {
    let vertices = mesh.vertices().iter().map(|&vertex| transform.transform_point3(vertex));
    TriMesh::new(vertices, mesh.triangles().iter().copied()).unwrap()
}

/// Reverses the winding of every triangle.
pub fn flipped(mesh: &TriMesh) -> TriMesh {
    TriMesh::new(mesh.vertices().iter().copied(), mesh.triangles().iter().map(|&[a, b, c]| [a, c, b])).unwrap()
}

/// Makes one mesh of the triangles of all parts, with no shared indices.
pub fn merged(parts: &[TriMesh]) -> TriMesh {
    let corners =
        parts.iter().flat_map(|part| part.triangles().as_flattened().iter().map(|&k| part.vertices()[k as usize]));
    triangle_soup(corners.collect())
}

/// Makes a triangle of every three corners.
pub fn triangle_soup(corners: Vec<Vec3>) -> TriMesh {
    let triangles = (0..corners.len() as u32).step_by(3).map(|k| [k, k + 1, k + 2]);
    TriMesh::new(corners, triangles).unwrap()
}

/// Makes two triangles of four corners.
pub fn quad(corners: [Vec3; 4]) -> TriMesh {
    TriMesh::new(corners, [[0, 1, 2], [0, 2, 3]]).unwrap()
}

/// Makes a rectangle that faces up, between two corners given as X and Z. It rises along X from `y0` to `y1`.
pub fn sloped_quad([x0, z0]: [f32; 2], [x1, z1]: [f32; 2], [y0, y1]: [f32; 2]) -> TriMesh {
    quad([vec3(x0, y0, z0), vec3(x0, y0, z1), vec3(x1, y1, z1), vec3(x1, y1, z0)])
}

/// Makes a rectangle that faces up at height `y`, between two corners given as X and Z.
pub fn horizontal_quad(min: [f32; 2], max: [f32; 2], y: f32) -> TriMesh {
    sloped_quad(min, max, [y, y])
}

/// Makes a square at height zero, from `-reach` to `reach` along X and Z.
pub fn square_floor(reach: f32) -> TriMesh {
    horizontal_quad([-reach; 2], [reach; 2], 0.0)
}

/// Makes a closed box whose vertices are exactly at these bounds, with no rounding from a transform.
pub fn box_mesh(min: [f32; 3], max: [f32; 3]) -> TriMesh {
    let unit = TriMesh::cuboid([1.0; 3]).unwrap();
    let corners = unit.vertices().iter().map(|p| Vec3::select(p.cmpgt(Vec3::ZERO), max.into(), min.into()));
    TriMesh::new(corners, unit.triangles().iter().copied()).unwrap()
}

/// Makes a closed ramp that rises along X from zero, and reaches 0.1 m below that.
pub fn ramp(length: f32, width: f32, rise: f32) -> TriMesh {
    let shape = box_mesh([0.0, -0.1, -width / 2.0], [length, rise, width / 2.0]);
    let corners = shape.vertices().iter().map(|&p| if p.x == 0.0 && p.y > 0.0 { p.with_y(0.0) } else { p });
    TriMesh::new(corners, shape.triangles().iter().copied()).unwrap()
}

/// Makes a heightmap from `-reach` to `reach` along X and Z.
pub fn terrain(reach: f32, spacing: f32, height: impl Fn(f32, f32) -> f32) -> TriMesh {
    let columns = (2.0 * reach / spacing) as usize + 1;
    let at = |k: usize| k as f32 * spacing - reach;
    let heights: Vec<f32> = (0..columns * columns).map(|k| height(at(k % columns), at(k / columns))).collect();
    transformed(&TriMesh::heightmap(&heights, columns, spacing).unwrap(), yaw_transform(vec3(-reach, 0.0, -reach), 0.0))
}

/// Returns the height of hills whose slopes reach 24 degrees.
pub fn gentle_hills(x: f32, z: f32) -> f32 {
    1.5 * libm::sinf(x * 0.3) * libm::cosf(z * 0.25)
}

/// Puts meshes in a new level, untransformed.
pub fn level_of_meshes(parts: &[TriMesh]) -> Level {
    let mut level = Level::new();
    parts.iter().for_each(|part| _ = level.add(part, Affine3A::IDENTITY).unwrap());
    level
}

/// Returns the settings for the default agent. They use one thread, since tests run side by side.
pub fn settings_with_tile_size(tile_size: f32) -> BakeSettings {
    let mut settings = BakeSettings::default();
    (settings.tile_size, settings.threads) = (tile_size, 1);
    settings
}

/// Bakes for the default agent, on tiles of this many metres.
pub fn bake_mesh_tiled(parts: &[TriMesh], tile_size: f32) -> NavMesh {
    NavMesh::bake(&level_of_meshes(parts), &settings_with_tile_size(tile_size)).unwrap()
}

/// Bakes for the default agent, on tiles of 16 m.
pub fn bake_mesh(parts: &[TriMesh]) -> NavMesh {
    bake_mesh_tiled(parts, 16.0)
}

/// Lists random pillars and walls, all too thin to stand on, and the square floor under them.
pub fn floor_with_obstacles(random: &mut Random, reach: f32, obstacles: usize) -> Vec<TriMesh> {
    let obstacle = |_| {
        let shape = match random.below(4) {
            0 => TriMesh::cylinder(random.range(0.1, 0.45), 6.0),
            _ => TriMesh::cuboid([random.range(0.5, 12.0), 6.0, random.range(0.1, 0.9)]),
        };
        transformed(&shape.unwrap(), yaw_transform(random.point_xz(reach), random.range(0.0, 360.0)))
    };
    (0..obstacles).map(obstacle).chain([square_floor(reach)]).collect()
}

/// Lists a slab and random convex solids on it: boxes, cylinders, ramps up to ledges, stairs, thin walls and low
/// ceilings.
pub fn random_clutter(random: &mut Random, reach: f32, things: usize) -> Vec<TriMesh> {
    let mut parts = vec![box_mesh([-reach, -1.0, -reach], [reach, 0.0, reach])];
    for _ in 0..things {
        let (length, width) = (random.range(1.0, 6.0), random.range(1.0, 5.0));
        let slab = |x0: f32, x1: f32, y0: f32, y1: f32| box_mesh([x0, y0, -width / 2.0], [x1, y1, width / 2.0]);
        let (base, height) = (random.pick(&[0.0, -0.3]), random.range(0.1, 3.0));
        let thing = match random.below(6) {
            0 => vec![slab(0.0, length, base, height)],
            1 => vec![TriMesh::cylinder(width / 2.0, 2.0 * height).unwrap()],
            2 => {
                let rise = length * random.range(0.1, 0.8);
                vec![ramp(length, width, rise), slab(length, length + 3.0, base, rise)]
            }
            3 => {
                let (tread, riser) = (random.range(0.25, 0.6), random.range(0.12, 0.3));
                (0..8).map(|k| slab(k as f32 * tread, 8.0 * tread + 2.0, base, (k + 1) as f32 * riser)).collect()
            }
            4 => vec![slab(0.0, random.range(0.01, 0.1), base, height + 0.5)],
            _ => vec![slab(0.0, length, height + 0.5, height + 0.7)],
        };
        let yaw = if random.chance(0.25) { 0.0 } else { random.range(0.0, 360.0) };
        let transform = yaw_transform(random.point_xz(reach), yaw);
        parts.extend(thing.iter().map(|part| transformed(part, transform)));
    }
    parts
}

/// Lists a floor, and a ramp from X = -8 up to a deck that covers X from 0 to 10 at a height of 3 m.
pub fn deck_with_ramp() -> Vec<TriMesh> {
    vec![
        square_floor(20.0),
        sloped_quad([-8.0, -3.0], [0.0, 3.0], [0.0, 3.0]),
        horizontal_quad([0.0, -8.0], [10.0, 8.0], 3.0),
    ]
}
