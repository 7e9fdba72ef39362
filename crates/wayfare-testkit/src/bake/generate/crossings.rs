//! Builds stairs, ramps and bridges. Each runs along +Z, from the origin to the far end of its [`CrossingSize`].

use glam::{Affine3A, Vec3, vec3};

use super::Kit;
use super::terrain::Terrain;
use crate::bake::scene::Piece;
use crate::primitive::Primitive;
use crate::random::Random;

/// The size of a crossing, in metres.
#[derive(Clone, Copy)]
pub struct CrossingSize {
    pub width: f32,
    pub length: f32,
    pub rise: f32,
}

/// One to three ways over the terrain's chasm, if it has one.
pub fn over_chasm(random: &mut Random, terrain: &Terrain) -> Vec<Piece> {
    let Some(chasm) = terrain.chasm else { return Vec::new() };
    let crossing = |random: &mut Random| {
        let size =
            CrossingSize { width: terrain.passage_width(random), length: 2.0 * chasm.half_width, rise: chasm.rise };
        let piece = if chasm.rise == 0.0 { planks(random, size) } else { ascent(random, terrain.kit, size) };
        piece.moved(Affine3A::from_translation(vec3(random.signed(terrain.half_size - 1.5), 0.0, -chasm.half_width)))
    };
    (0..random.integer(1, 3)).map(|_| crossing(random)).collect()
}

/// Stairs or a ramp.
pub fn ascent(random: &mut Random, kit: Kit, size: CrossingSize) -> Piece {
    match if kit == Kit::Plain { 0 } else { random.integer(0, 4) } {
        0 => stairs(random, size, false),
        1 => stairs(random, size, true),
        _ => ramp(random, size),
    }
}

fn stairs(random: &mut Random, CrossingSize { width, length, rise }: CrossingSize, is_open: bool) -> Piece {
    let wanted = if random.chance(0.8) { random.range(0.14, 0.33) } else { random.range(0.33, 0.6) };
    let count = (rise / wanted).ceil().min((length / 0.2).floor()).max(1.0);
    let (riser, run, nosing) = (rise / count, length / count, random.pick(&[0.0, 0.03, -0.02]));
    let step = |k: usize| {
        let (top, near) = ((k + 1) as f32 * riser, k as f32 * run);
        let (bottom, front) = if is_open { (top - 0.05, near - nosing) } else { (0.0, near) };
        Primitive::block([-width / 2.0, bottom, front], [width / 2.0, top, (k + 1) as f32 * run])
    };
    let kind = if is_open { "open" } else { "box" };
    let name = format!("{kind} stairs, {width:.2} m wide, risers {riser:.2} m, treads {run:.2} m");
    Piece::new(name, (0..count as usize).map(step).collect())
}

pub fn ramp(random: &mut Random, CrossingSize { width, length, rise }: CrossingSize) -> Piece {
    let (left, right) = (-width / 2.0, width / 2.0);
    let top = vec![vec3(left, 0.0, 0.0), vec3(left, rise, length), vec3(right, rise, length), vec3(right, 0.0, 0.0)];
    let side = |x| vec![vec3(x, 0.0, 0.0), vec3(x, rise, length), vec3(x, 0.0, length)];
    let thickness = vec3(0.0, length, -rise).normalize() * random.range(0.05, 0.4);
    let (kind, primitive) = match random.integer(0, 2) {
        0 => ("single-face", Primitive::face(&top)),
        1 => ("wedge", Primitive::loft(&[side(left), side(right)])),
        _ => ("slab", Primitive::loft(&[top.iter().map(|&corner| corner - thickness).collect(), top])),
    };
    let degrees = libm::atan2f(rise, length).to_degrees();
    Piece::new(format!("{kind} ramp, {width:.2} m wide, {degrees:.0} degrees, {rise:.2} m high"), vec![primitive])
}

/// A level bridge of planks with slots between them, which may sag.
pub fn planks(random: &mut Random, CrossingSize { width, length, .. }: CrossingSize) -> Piece {
    let slot = random.pick(&[0.005, 0.01, 0.02, 0.03, 0.035, 0.05, 0.13, 0.2]);
    let count = (length / (slot + random.pick(&[0.04, 0.12, 0.25, 0.4]))).round().max(1.0);
    let (pitch, sag, is_thin) = ((length - slot) / count, random.pick(&[0.0, 0.1, 0.4]), random.chance(0.25));
    let plank = |k: usize| {
        let along = (k as f32 + 0.5) / count;
        let min = vec3(-width / 2.0, -4.0 * sag * along * (1.0 - along), slot + k as f32 * pitch);
        let max = min + vec3(width, 0.0, pitch - slot);
        match is_thin {
            true => Primitive::floor([min.x, min.z], [max.x, max.z], max.y),
            false => Primitive::block((min - 0.04 * Vec3::Y).into(), max.into()),
        }
    };
    let name = format!("plank bridge, {width:.2} m wide, planks {:.2} m, slots {slot} m", pitch - slot);
    Piece::new(name, (0..count as usize).map(plank).collect())
}
