//! Builds the large pieces: walls, platforms, ramps and pillars.

use glam::{Affine3A, Quat, vec3};

use super::Kit;
use super::crossings::{CrossingSize, ascent, planks, ramp};
use super::terrain::Terrain;
use crate::bake::scene::Piece;
use crate::primitive::Primitive;
use crate::random::Random;

/// A wall with a door, often right across the terrain.
pub fn wall(random: &mut Random, terrain: &Terrain) -> Vec<Piece> {
    let (door, height) = (terrain.passage_width(random), random.pick(&[1.0, 2.6, 3.0, 3.0]));
    let (thickness, is_two_sided) = (random.pick(&[0.0, 0.0, 0.05, 0.2, 0.6]), random.chance(0.5));
    let panel = |left: f32, right: f32, bottom: f32, top: f32| {
        let surface = Primitive::face(
            &[(left, bottom), (right, bottom), (right, top), (left, top)].map(|(x, y)| vec3(x, y, 0.0)),
        );
        match thickness {
            0.0 if is_two_sided => surface.two_sided(),
            0.0 => surface,
            _ => Primitive::block([left, bottom, 0.0], [right, top, thickness]),
        }
    };
    let placement = terrain.random_pose(random);
    // The wall ends a little past the floor, since every cell that it adds takes time.
    let is_over_terrain =
        |x: f32| placement.transform_point3(vec3(x, 0.0, 0.0)).with_y(0.0).abs().max_element() < terrain.half_size;
    let end = |sign: f32| (4..70).map(|k| sign * 0.5 * k as f32).find(|&x| !is_over_terrain(x)).unwrap_or(2.0 * sign);
    let (left, right) = if random.chance(0.7) { (end(-1.0), end(1.0)) } else { (-3.0, 3.0) };
    let foot = if terrain.is_level() { 0.0 } else { -0.5 };
    let mut primitives = vec![panel(left, -door / 2.0, foot, height), panel(door / 2.0, right, foot, height)];
    let headroom = if height > 2.5 && random.chance(0.5) { random.range(1.7, 2.5) } else { f32::INFINITY };
    primitives.extend(headroom.is_finite().then(|| panel(-door / 2.0, door / 2.0, headroom, height)));
    let name = format!("wall {thickness} m thick, door {door:.2} m wide and {headroom:.2} m high");
    vec![Piece::new(name, primitives).moved(placement)]
}

/// A platform or an upper storey with a way up, and at times a bridge to a second one.
pub fn platform(random: &mut Random, terrain: &Terrain) -> Vec<Piece> {
    let rise = if random.chance(0.5) { random.range(0.3, 1.8) } else { random.range(1.8, 3.2) };
    let (half, depth) = (random.range(1.0, 2.5), random.range(2.0, 4.0));
    let degrees = if random.chance(0.75) { random.range(22.0, 42.0) } else { random.range(42.0, 62.0) };
    let size =
        CrossingSize { width: terrain.passage_width(random), length: rise / libm::tanf(degrees.to_radians()), rise };
    let shift = |x, y, z| Affine3A::from_translation(vec3(x, y, z));
    let way_up = ascent(random, terrain.kit, size).moved(shift(random.signed(0.3), 0.0, -size.length));
    let mut pieces = vec![deck(random, half, depth, rise), way_up];
    if terrain.kit == Kit::Cluttered && random.chance(0.3) {
        let bridge = CrossingSize { width: terrain.passage_width(random), length: random.range(1.0, 3.0), rise: 0.0 };
        let sideways = shift(half, rise, depth / 2.0) * Affine3A::from_quat(Quat::from_rotation_y(90f32.to_radians()));
        pieces.push(planks(random, bridge).moved(sideways));
        pieces.push(deck(random, 1.0, depth, rise).moved(shift(half + bridge.length + 1.0, 0.0, 0.0)));
    }
    let placement = terrain.random_pose(random);
    pieces.into_iter().map(|piece| piece.moved(placement)).collect()
}

fn deck(random: &mut Random, half: f32, depth: f32, top: f32) -> Piece {
    let (kind, primitive) = match random.integer(0, 3) {
        0 => ("single-face", Primitive::floor([-half, 0.0], [half, depth], top)),
        1 => ("slab", Primitive::block([-half, top - 0.2, 0.0], [half, top, depth])),
        _ => ("solid", Primitive::block([-half, random.pick(&[0.0, -0.5]), 0.0], [half, top, depth])),
    };
    Piece::new(format!("{kind} platform, {top:.2} m high"), vec![primitive])
}

/// Two ramps that pass through or over each other.
pub fn crossing_ramps(random: &mut Random, terrain: &Terrain) -> Vec<Piece> {
    let at = terrain.random_point(random, 1.9);
    let one = |_| {
        let length = random.range(3.0, 6.0);
        let size = CrossingSize { width: random.range(1.5, 3.5), length, rise: length * random.range(0.2, 1.05) };
        let shift = Affine3A::from_translation(vec3(random.signed(1.0), -0.1, -length * random.range(0.2, 0.8)));
        ramp(random, size).moved(terrain.upright_at(random, at) * shift)
    };
    (0..2).map(one).collect()
}

/// A pillar without a bottom face, which stands on the floor or is sunk into it. Many have room for a body inside.
pub fn pillar(random: &mut Random, terrain: &Terrain) -> Vec<Piece> {
    let (radius, sides) = (random.range(0.2, 1.8), random.pick(&[4, 4, 6, 12]));
    let foot = if terrain.is_level() { random.pick(&[0.0, -0.3]) } else { -0.6 };
    let primitive = Primitive::cylinder(radius, sides, foot, random.range(2.4, 4.0)).without_bottom();
    let at = terrain.random_point(random, radius + 0.1);
    let name = format!("pillar without a bottom, radius {radius:.2} m, foot at {foot} m");
    vec![Piece::new(name, vec![primitive]).moved(terrain.upright_at(random, at))]
}
