//! Makes a space for fliers from a seed: partitions at any angle with doors, tunnels and shafts, rooms, and clutter.

use glam::{Affine3A, Quat, Vec2, Vec3, vec3};
use wayfare::{Error, Level, TriMesh, VolumeSettings};

use crate::primitive::Primitive;
use crate::random::Random;

/// The box that fliers stay in, in cells.
const SIZE: Vec3 = vec3(44.0, 32.0, 40.0);

/// A level, how to bake it, and who flies through it.
#[derive(Clone, Debug)]
pub struct Case {
    /// The triangles to fly among.
    pub level: Level,
    /// How to bake their volume.
    pub settings: VolumeSettings,
    /// The flier's radius, in metres.
    pub radius: f32,
}

/// One to three partitions across the whole volume, most of them pierced, with rooms and loose things between them.
pub fn interior(seed: u64) -> Result<Case, Error> {
    let mut random = Random::new(seed);
    let cell = random.pick(&[0.25, 0.5, 0.5, 1.0]);
    let (size, radius) = (SIZE * cell, cell * random.pick(&[0.3, 0.6, 1.0, 1.0, 1.4, 2.0, 3.0]));
    let mut settings = VolumeSettings::new(point(&mut random, Vec3::splat(50.0)), size);
    (settings.cell, settings.max_radius, settings.refine, settings.threads) = (cell, radius, random.chance(0.7), 1);
    let mut level = Level::new();
    let mut add = |primitives: Vec<Primitive>, random: &mut Random| {
        let place = Affine3A::from_rotation_translation(turn(random), settings.center + point(random, size * 0.3));
        primitives.iter().try_for_each(|primitive| level.add(&mesh(primitive)?, place).map(drop))
    };
    for _ in 0..random.integer(1, 3) {
        let depth = cell * random.pick(&[0.0, 0.2, 0.4, 2.0, 6.0, 12.0]);
        add(partition(Vec2::splat(size.length()), depth, hole(&mut random, radius, cell)), &mut random)?;
    }
    for _ in 0..random.integer(0, 2) {
        let half = Vec3::splat(2.0 * radius + 3.0 * cell) + point(&mut random, Vec3::splat(3.0 * cell)).abs();
        add(room(half, cell * random.pick(&[0.0, 0.4]), hole(&mut random, radius, cell)), &mut random)?;
    }
    for _ in 0..random.integer(0, 6) {
        let half = (point(&mut random, Vec3::splat(6.0 * cell)).abs() + 0.1 * cell)
            .with_y(cell * random.pick(&[0.1, 0.2, 2.0]));
        add(vec![Primitive::block((-half).into(), half.into())], &mut random)?;
    }
    Ok(Case { level, settings, radius })
}

fn point(random: &mut Random, most: Vec3) -> Vec3 {
    most * Vec3::from([0; 3].map(|_| random.signed(1.0)))
}

/// Square to the grid, upright, or at any angle.
fn turn(random: &mut Random) -> Quat {
    let upright = Quat::from_rotation_x(std::f32::consts::FRAC_PI_2 * random.integer(0, 1) as f32);
    match random.integer(0, 3) {
        0 => upright,
        1 => Quat::from_rotation_y(random.range(0.0, 6.3)) * upright,
        _ => Quat::from_scaled_axis(point(random, Vec3::splat(2.0))),
    }
}

fn mesh(primitive: &Primitive) -> Result<TriMesh, Error> {
    let numbers = (0..primitive.triangles.len() as u32).map(|k| [3 * k, 3 * k + 1, 3 * k + 2]);
    TriMesh::new(primitive.triangles.iter().flatten().copied(), numbers)
}

/// The corners of a hole, from too small for a flier to ample.
fn hole(random: &mut Random, radius: f32, cell: f32) -> Vec<Vec2> {
    let (sides, inner) = (random.pick(&[3, 4, 4, 4, 6, 12]), radius + cell * random.range(-0.25, 3.2));
    let (step, stretch) = (std::f32::consts::TAU / sides as f32, random.pick(&[1.0, 1.0, 1.8]));
    let corner = |k: usize| {
        let (sin, cos) = libm::sincosf(step * (k as f32 + 0.5));
        Vec2::new(sin, cos * stretch) * inner / libm::cosf(step / 2.0)
    };
    (0..sides).map(corner).collect()
}

/// A level slab round a hole, as one piece for each side of that. With no depth it is a single surface.
fn partition(half: Vec2, depth: f32, hole: Vec<Vec2>) -> Vec<Primitive> {
    let side = |k: usize| {
        let [a, b] = [hole[k], hole[(k + 1) % hole.len()]];
        let outer = |corner: Vec2| corner.normalize() * 2.0 * half.length();
        slab(&[a, outer(a), outer(b), b], depth)
    };
    (0..hole.len()).map(side).collect()
}

fn slab(corners: &[Vec2], depth: f32) -> Primitive {
    let ring = |y: f32| Vec::from_iter(corners.iter().map(|corner| vec3(corner.x, y, corner.y)));
    if depth > 0.0 { Primitive::loft(&[ring(-depth / 2.0), ring(depth / 2.0)]) } else { Primitive::face(&ring(0.0)) }
}

/// A box of walls, with a hatch the size of the hole in its top.
fn room(half: Vec3, depth: f32, hole: Vec<Vec2>) -> Vec<Primitive> {
    let rectangle = |min: Vec2, max: Vec2| slab(&[min, Vec2::new(min.x, max.y), max, Vec2::new(max.x, min.y)], depth);
    let (top, hatch) = (Vec2::new(half.x, half.z), hole.iter().fold(Vec2::ZERO, |most, corner| most.max(corner.abs())));
    let hatch = hatch.min(0.9 * top);
    let roof = [
        (-top, top.with_x(-hatch.x)),
        ((-top).with_x(hatch.x), top),
        (-top, top.with_y(-hatch.y)),
        ((-top).with_y(hatch.y), top),
    ];
    let mut primitives =
        Vec::from(roof.map(|(min, max)| rectangle(min, max).moved(Affine3A::from_translation(Vec3::Y * half.y))));
    for normal in [Vec3::NEG_Y, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
        let turn = Quat::from_rotation_arc(Vec3::Y, normal);
        let sides = (turn.inverse() * half).abs() + depth / 2.0;
        let sides = Vec2::new(sides.x, sides.z);
        primitives.push(rectangle(-sides, sides).moved(Affine3A::from_rotation_translation(turn, normal * half)));
    }
    primitives
}
