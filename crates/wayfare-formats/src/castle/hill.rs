//! The hill that the castle stands on, with its road, trees and boulders.

use wayfare::{Affine3A, Area, Error, Level, TriMesh, Vec2};

use super::solids::{SolidBuilder, at_height};

/// The number of terrain cells along each side.
const CELLS: u32 = 32;

/// The side of a cell, in metres.
const CELL: f32 = 2.0;

/// The height of the ground's underside, in metres.
const BASE: f32 = -6.0;

/// The x, z and scale of each tree, and below of each boulder.
const TREES: [(f32, f32, f32); 11] = [
    (-26.0, 25.0, 1.1),
    (-21.5, 28.0, 0.8),
    (-28.0, 18.5, 0.9),
    (-27.0, -8.0, 1.0),
    (-25.0, -25.0, 1.2),
    (-18.0, -27.5, 0.9),
    (22.0, -26.5, 1.1),
    (27.5, -21.5, 0.9),
    (27.0, -2.0, 0.8),
    (28.0, 4.0, 1.0),
    (14.0, 28.0, 0.7),
];
const BOULDERS: [(f32, f32, f32); 4] = [(-6.5, 23.5, 1.2), (23.5, 24.0, 1.3), (25.5, 22.5, 0.8), (24.0, -11.0, 1.0)];

/// Returns the ground's height at (x, z). It is zero on the plateau, which carries the walls.
pub(super) fn height(at: Vec2) -> f32 {
    let beyond = (at.abs() - 14.0).max(Vec2::ZERO).length() - 7.0;
    let fall = (beyond / 12.0).clamp(0.0, 1.0);
    let swell = Vec2::from_angle(0.21 * at.x + 1.0).y * Vec2::from_angle(0.17 * at.y).x;
    0.0 - fall * fall * (3.0 - 2.0 * fall) * (3.4 + 0.9 * swell)
}

/// Adds the terrain as one closed solid, so that pictures show its sides.
pub(super) fn add_ground(level: &mut Level) -> Result<(), Error> {
    let road = level.areas_mut().define("road")?;
    let row = CELLS + 1;
    let plan = |k: u32| (Vec2::new((k % row) as f32, (k / row) as f32) - CELLS as f32 / 2.0) * CELL;
    let mut vertices: Vec<_> = (0..row * row).map(|k| at_height(plan(k), height(plan(k)))).collect();
    let (mut triangles, mut areas) = (Vec::new(), Vec::new());
    for k in (0..row * CELLS).filter(|k| k % row < CELLS) {
        let middle = plan(k) + CELL / 2.0;
        triangles.extend([[k, k + row, k + row + 1], [k, k + row + 1, k + 1]]);
        areas.extend([if middle.x.abs() < 2.0 && middle.y > 4.0 { road } else { Area::GROUND }; 2]);
    }
    let rim: Vec<u32> = (0..CELLS)
        .map(|k| k * row)
        .chain((0..CELLS).map(|k| CELLS * row + k))
        .chain((0..CELLS).map(|k| row * row - 1 - k * row))
        .chain((0..CELLS).map(|k| CELLS - k))
        .collect();
    vertices.extend(rim.iter().map(|&k| at_height(plan(k), BASE)).chain([at_height(Vec2::ZERO, BASE)]));
    let under = |k: usize| row * row + k as u32;
    for (a, b) in (0..rim.len()).map(|a| (a, (a + 1) % rim.len())) {
        triangles.extend([
            [under(a), under(b), rim[b]],
            [under(a), rim[b], rim[a]],
            [under(rim.len()), under(b), under(a)],
        ]);
    }
    areas.resize(triangles.len(), Area::GROUND);
    level.add(&TriMesh::new(vertices, triangles)?.with_triangle_areas(areas)?, Affine3A::IDENTITY).map(drop)
}

pub(super) fn add_trees_and_boulders(builder: &mut SolidBuilder<'_>) -> Result<(), Error> {
    for (x, z, size) in TREES {
        let at = Vec2::new(x, z);
        let up = |metres: f32| height(at) + metres * size;
        builder.rough_frustum(at, [0.35 * size, 0.25 * size], up(-0.8)..up(1.6))?;
        builder.rough_frustum(at, [1.9 * size, 0.6 * size], up(1.4)..up(4.0))?;
        builder.rough_frustum(at, [1.3 * size, 0.02], up(3.6)..up(6.6))?;
    }
    for (x, z, size) in BOULDERS {
        let at = Vec2::new(x, z);
        builder.rough_frustum(at, [1.4 * size, 0.45 * size], height(at) - size..height(at) + 1.1 * size)?;
    }
    Ok(())
}
