//! Levels to bake.

use wayfare::{Affine3A, Area, BakeSettings, Filter, Level, NavMesh, Quat, TriMesh, Vec3};

use super::Rng;

pub fn v(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(x, y, z)
}

/// The default filter.
pub fn any() -> Filter {
    Filter::default()
}

pub fn without(area: Area) -> Filter {
    let mut filter = any();
    filter.set_included(area, false);
    filter
}

pub fn priced(area: Area, cost: f32) -> Filter {
    let mut filter = any();
    filter.set_cost(area, cost).unwrap();
    filter
}

pub fn placed(at: Vec3, yaw: f32) -> Affine3A {
    Affine3A::from_rotation_translation(Quat::from_rotation_y(yaw.to_radians()), at)
}

pub fn moved(mesh: &TriMesh, transform: Affine3A) -> TriMesh {
    let vertices = mesh.vertices().iter().map(|&vertex| transform.transform_point3(vertex));
    TriMesh::new(vertices, mesh.triangles().iter().copied()).unwrap()
}

/// The same faces, looking the other way.
pub fn flipped(mesh: &TriMesh) -> TriMesh {
    TriMesh::new(mesh.vertices().iter().copied(), mesh.triangles().iter().map(|&[a, b, c]| [a, c, b])).unwrap()
}

/// One mesh of all the parts' triangles, with no shared indices.
pub fn merged(parts: &[TriMesh]) -> TriMesh {
    let corners =
        parts.iter().flat_map(|part| part.triangles().as_flattened().iter().map(|&k| part.vertices()[k as usize]));
    loose(corners.collect())
}

/// A triangle for every three corners.
pub fn loose(corners: Vec<Vec3>) -> TriMesh {
    let triangles = (0..corners.len() as u32).step_by(3).map(|k| [k, k + 1, k + 2]);
    TriMesh::new(corners, triangles).unwrap()
}

pub fn quad(corners: [Vec3; 4]) -> TriMesh {
    TriMesh::new(corners, [[0, 1, 2], [0, 2, 3]]).unwrap()
}

/// A face that looks up, and rises along X from the first height to the second.
pub fn incline([x0, z0]: [f32; 2], [x1, z1]: [f32; 2], [y0, y1]: [f32; 2]) -> TriMesh {
    quad([v(x0, y0, z0), v(x0, y0, z1), v(x1, y1, z1), v(x1, y1, z0)])
}

pub fn sheet(min: [f32; 2], max: [f32; 2], y: f32) -> TriMesh {
    incline(min, max, [y, y])
}

/// A square at height zero.
pub fn floor(reach: f32) -> TriMesh {
    sheet([-reach; 2], [reach; 2], 0.0)
}

/// A closed box with exactly these corners.
pub fn block(min: [f32; 3], max: [f32; 3]) -> TriMesh {
    let unit = TriMesh::cuboid([1.0; 3]).unwrap();
    let corners = unit.vertices().iter().map(|p| Vec3::select(p.cmpgt(Vec3::ZERO), max.into(), min.into()));
    TriMesh::new(corners, unit.triangles().iter().copied()).unwrap()
}

/// A closed ramp that rises along X from zero, and reaches a little below that.
pub fn ramp(length: f32, width: f32, rise: f32) -> TriMesh {
    let shape = block([0.0, -0.1, -width / 2.0], [length, rise, width / 2.0]);
    let corners = shape.vertices().iter().map(|&p| if p.x == 0.0 && p.y > 0.0 { p.with_y(0.0) } else { p });
    TriMesh::new(corners, shape.triangles().iter().copied()).unwrap()
}

/// A square heightmap, centred on zero.
pub fn terrain(reach: f32, spacing: f32, height: impl Fn(f32, f32) -> f32) -> TriMesh {
    let columns = (2.0 * reach / spacing) as usize + 1;
    let at = |k: usize| k as f32 * spacing - reach;
    let heights: Vec<f32> = (0..columns * columns).map(|k| height(at(k % columns), at(k / columns))).collect();
    moved(&TriMesh::heightmap(&heights, columns, spacing).unwrap(), placed(v(-reach, 0.0, -reach), 0.0))
}

pub fn hills(x: f32, z: f32) -> f32 {
    1.5 * libm::sinf(x * 0.3) * libm::cosf(z * 0.25)
}

pub fn level(parts: &[TriMesh]) -> Level {
    let mut level = Level::new();
    parts.iter().for_each(|part| _ = level.add(part, Affine3A::IDENTITY).unwrap());
    level
}

/// The default agent, on one thread since tests run side by side.
pub fn tiled(tile_size: f32) -> BakeSettings {
    let mut settings = BakeSettings::default();
    (settings.tile_size, settings.threads) = (tile_size, 1);
    settings
}

pub fn bake_tiled(parts: &[TriMesh], tile_size: f32) -> NavMesh {
    NavMesh::bake(&level(parts), &tiled(tile_size)).unwrap()
}

pub fn bake(parts: &[TriMesh]) -> NavMesh {
    bake_tiled(parts, 16.0)
}

/// One floor with pillars and walls that are too thin to stand on.
pub fn yard(rng: &mut Rng, reach: f32, obstacles: usize) -> Vec<TriMesh> {
    let obstacle = |_| {
        let shape = match rng.below(4) {
            0 => TriMesh::cylinder(rng.range(0.1, 0.45), 6.0),
            _ => TriMesh::cuboid([rng.range(0.5, 12.0), 6.0, rng.range(0.1, 0.9)]),
        };
        moved(&shape.unwrap(), placed(rng.spot(reach), rng.range(0.0, 360.0)))
    };
    (0..obstacles).map(obstacle).chain([floor(reach)]).collect()
}

/// Convex solids on a slab: boxes, cylinders, ramps up to ledges, stairs, thin walls and low ceilings.
pub fn clutter(rng: &mut Rng, reach: f32, things: usize) -> Vec<TriMesh> {
    let mut parts = vec![block([-reach, -1.0, -reach], [reach, 0.0, reach])];
    for _ in 0..things {
        let (length, width) = (rng.range(1.0, 6.0), rng.range(1.0, 5.0));
        let slab = |x0: f32, x1: f32, y0: f32, y1: f32| block([x0, y0, -width / 2.0], [x1, y1, width / 2.0]);
        let (base, height) = (rng.pick(&[0.0, -0.3]), rng.range(0.1, 3.0));
        let thing = match rng.below(6) {
            0 => vec![slab(0.0, length, base, height)],
            1 => vec![TriMesh::cylinder(width / 2.0, 2.0 * height).unwrap()],
            2 => {
                let rise = length * rng.range(0.1, 0.8);
                vec![ramp(length, width, rise), slab(length, length + 3.0, base, rise)]
            }
            3 => {
                let (tread, riser) = (rng.range(0.25, 0.6), rng.range(0.12, 0.3));
                (0..8).map(|k| slab(k as f32 * tread, 8.0 * tread + 2.0, base, (k + 1) as f32 * riser)).collect()
            }
            4 => vec![slab(0.0, rng.range(0.01, 0.1), base, height + 0.5)],
            _ => vec![slab(0.0, length, height + 0.5, height + 0.7)],
        };
        let yaw = if rng.chance(0.25) { 0.0 } else { rng.range(0.0, 360.0) };
        let transform = placed(rng.spot(reach), yaw);
        parts.extend(thing.iter().map(|part| moved(part, transform)));
    }
    parts
}

/// A ground floor, and a ramp from X = -8 up to a deck that covers X from 0 to 10 at a height of 3.
pub fn two_storeys() -> Vec<TriMesh> {
    vec![floor(20.0), incline([-8.0, -3.0], [0.0, 3.0], [0.0, 3.0]), sheet([0.0, -8.0], [10.0, 8.0], 3.0)]
}
