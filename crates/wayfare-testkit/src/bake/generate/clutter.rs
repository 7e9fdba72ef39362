//! Builds the small pieces, most of which are near the height of a step or of a head.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Affine3A, EulerRot, Quat, Vec3, vec2, vec3};

use super::Kit;
use super::terrain::Terrain;
use crate::bake::scene::Piece;
use crate::primitive::{Primitive, circle, rectangle};
use crate::random::Random;

/// A height that is most often a step, and at times just too high for one.
fn low_height(random: &mut Random) -> f32 {
    if random.chance(0.7) { random.range(0.05, 0.33) } else { random.range(0.33, 0.7) }
}

/// A kerb whose faces are upright, bevelled or overhanging.
pub fn kerb(random: &mut Random, terrain: &Terrain) -> Vec<Piece> {
    let (height, half) = (low_height(random), vec2(random.range(2.0, 5.0), random.range(0.1, 0.8)));
    let bevel = random.pick(&[0.0, 0.0, 0.03, 0.08, -0.04]);
    let ring = |inset: f32, y| rectangle((inset - half).into(), (half - inset).into(), y).to_vec();
    let primitive = Primitive::loft(&[ring(0.0, random.pick(&[0.0, -0.2])), ring(bevel, height)]);
    terrain.place_piece(random, format!("kerb {height:.2} m high, bevel {bevel} m"), vec![primitive])
}

/// A pipe that lies on the floor, or runs above it.
pub fn pipe(random: &mut Random, terrain: &Terrain) -> Vec<Piece> {
    let (radius, half) = (random.range(0.03, 0.28), random.range(1.5, 5.0));
    let (low, high) = (random.range(0.0, 1.0), random.range(1.7, 2.5));
    let underside = random.pick(&[0.0, -radius, low, high]);
    let lay = Affine3A::from_rotation_translation(Quat::from_rotation_z(FRAC_PI_2), Vec3::Y * (underside + radius));
    let primitive = Primitive::cylinder(radius, random.pick(&[6, 8, 16]), -half, half).moved(lay);
    terrain.place_piece(
        random,
        format!("pipe {:.2} m thick, underside at {underside:.2} m", 2.0 * radius),
        vec![primitive],
    )
}

/// A thin bar on posts.
pub fn rail(random: &mut Random, terrain: &Terrain) -> Vec<Piece> {
    let (height, spacing, bays) = (random.pick(&[0.25, 0.55, 0.9, 1.1]), random.range(0.4, 1.8), random.integer(2, 4));
    let half = random.range(0.005, 0.03);
    let bar = |x0: f32, x1: f32, bottom| Primitive::block([x0 - half, bottom, -half], [x1 + half, height, half]);
    let post = |k: usize| (k as f32 - bays as f32 / 2.0) * spacing;
    let mut primitives: Vec<_> = (0..=bays).map(|k| bar(post(k), post(k), -0.2)).collect();
    primitives.push(bar(post(0), post(bays), height - 2.0 * half));
    terrain.place_piece(random, format!("rail {height} m high"), primitives)
}

/// A beam on two posts, near the height of a head.
pub fn lintel(random: &mut Random, terrain: &Terrain) -> Vec<Piece> {
    let (half, headroom, depth) = (random.range(0.7, 2.0), random.range(1.6, 2.5), random.range(0.05, 1.2));
    let post = |x: f32| Primitive::block([x, -0.2, 0.0], [x + 0.2, headroom, depth]);
    let beam = Primitive::block([-half - 0.2, headroom, 0.0], [half + 0.2, headroom + 0.25, depth]);
    terrain.place_piece(random, format!("lintel at {headroom:.2} m"), vec![post(-half - 0.2), post(half), beam])
}

/// Lone leaning triangles that are lower than a step.
pub fn grass(random: &mut Random, terrain: &Terrain) -> Vec<Piece> {
    let (height, lean, is_two_sided) = (random.range(0.1, 0.32), random.pick(&[0.02, 0.1, 0.3]), random.chance(0.3));
    let count = random.integer(20, 150);
    let blades = scatter(random, terrain, count, |random| {
        let tip = vec3(0.0, height * random.range(0.6, 1.0), random.signed(lean));
        let blade = Primitive::face(&[vec3(-0.15, 0.0, 0.0), vec3(0.15, 0.0, 0.0), tip]);
        if is_two_sided { blade.two_sided() } else { blade }
    });
    vec![Piece::new(format!("grass {height:.2} m high"), blades)]
}

/// Leaning cards, of which many are higher than a step.
pub fn foliage(random: &mut Random, terrain: &Terrain) -> Vec<Piece> {
    let (count, is_two_sided) = (random.integer(3, 12), random.chance(0.5));
    let cards = scatter(random, terrain, count, |random| {
        let (half, tip) =
            (vec3(random.range(0.1, 0.4), 0.0, 0.0), vec3(0.0, random.range(0.2, 1.2), random.signed(0.6)));
        let card = Primitive::face(&[-half, half, tip + half, tip - half]);
        if is_two_sided { card.two_sided() } else { card }
    });
    vec![Piece::new("foliage", cards)]
}

/// Bricks and rounded stones that lie half buried at any angle.
pub fn rubble(random: &mut Random, terrain: &Terrain) -> Vec<Piece> {
    let (largest, count) = (random.pick(&[0.1, 0.16, 0.2, 0.4]), random.integer(8, 60));
    let stones = scatter(random, terrain, count, |random| {
        let size = Vec3::from([0; 3].map(|_| largest * random.range(0.3, 1.0)));
        let unit = match random.chance(0.6) {
            true => Primitive::block([-1.0; 3], [1.0; 3]),
            false => Primitive::loft(&[circle(0.6, 5, -1.0), circle(1.1, 5, 0.0), circle(0.5, 5, 1.0)]),
        };
        let turn = Quat::from_euler(EulerRot::XYZ, random.range(0.0, TAU), 0.0, random.range(0.0, TAU));
        unit.moved(Affine3A::from_scale_rotation_translation(size, turn, Vec3::ZERO))
    });
    vec![Piece::new(format!("rubble up to {:.1} m wide", 2.0 * largest), stones)]
}

/// A surface of round cobbles, most of whose triangles are over the slope limit.
pub fn cobbles(random: &mut Random, terrain: &Terrain) -> Vec<Piece> {
    let (width, height, count) = (random.range(0.12, 0.3), random.range(0.03, 0.12), 4 * random.integer(5, 10));
    let bump = |k: usize| libm::sinf(PI * (k % 4) as f32 / 4.0);
    let along = |k: usize| (k as f32 - count as f32 / 2.0) * width / 4.0;
    let surface = Primitive::grid(count, count, |i, j| vec3(along(i), height * (bump(i) * bump(j)).sqrt(), along(j)));
    // A surface that is lifted has an open rim, and no floor in its creases.
    let lift = random.pick(&[0.0, 0.0, 0.2]);
    let name = format!("cobbles {width:.2} m wide and {height:.2} m high, lifted {lift} m");
    terrain.place_piece(random, name, vec![surface.mapped(|point| point + Vec3::Y * lift)])
}

/// Boxes from the size of a step to that of a shed.
pub fn crates(random: &mut Random, terrain: &Terrain) -> Vec<Piece> {
    let one = |random: &mut Random| {
        let (half, tall) = (vec2(random.range(0.2, 1.2), random.range(0.2, 1.2)), random.range(0.6, 2.8));
        let height = if terrain.kit == Kit::Cluttered && random.chance(0.4) { low_height(random) } else { tall };
        let primitive = Primitive::block([-half.x, 0.0, -half.y], [half.x, height, half.y]);
        terrain.place_piece(random, format!("crate {height:.2} m high"), vec![primitive])
    };
    (0..random.integer(1, 3)).flat_map(|_| one(random)).collect()
}

/// Stands shapes on the floor round one spot.
fn scatter(
    random: &mut Random,
    terrain: &Terrain,
    count: usize,
    make: impl Fn(&mut Random) -> Primitive,
) -> Vec<Primitive> {
    let (middle, spread) = (terrain.random_point(random, 1.5), random.range(0.8, 2.5));
    let one = |_| {
        let at = middle + vec2(random.signed(spread), random.signed(spread));
        make(random).moved(terrain.upright_at(random, at))
    };
    (0..count).map(one).collect()
}
