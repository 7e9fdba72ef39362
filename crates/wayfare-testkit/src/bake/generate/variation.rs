//! Adds the untidiness of exported levels, none of which should matter to a bake.

use glam::{Affine3A, Vec3, vec3};

use crate::bake::scene::Piece;
use crate::primitive::Primitive;
use crate::random::Random;

/// The furthest that a vertex or a duplicate is moved along each axis, in metres.
const JITTER: f32 = 0.003;

/// Pieces with more triangles than this are not subdivided, to keep bakes short.
const MOST_TO_SUBDIVIDE: usize = 300;

/// A piece that may have been subdivided or shaken, and at times a duplicate of it.
pub fn vary(random: &mut Random, mut piece: Piece) -> Vec<Piece> {
    for _ in 0..2 {
        let triangles: usize = piece.primitives.iter().map(|primitive| primitive.triangles.len()).sum();
        if random.chance(0.15) && triangles <= MOST_TO_SUBDIVIDE {
            piece = with_note(piece.mapped(Primitive::subdivided), "subdivided");
        }
    }
    if random.chance(0.25) {
        let seed = random.bits();
        piece = with_note(piece.mapped(|primitive| primitive.mapped(|point| point + jitter(seed, point))), "shaken");
    }
    let duplicate = random.chance(0.1).then(|| {
        let shift = if random.chance(0.5) { jitter(random.bits(), Vec3::ZERO) } else { Vec3::ZERO };
        with_note(Piece { is_floor: false, ..piece.clone() }.moved(Affine3A::from_translation(shift)), "duplicate")
    });
    [piece].into_iter().chain(duplicate).collect()
}

fn with_note(piece: Piece, note: &str) -> Piece {
    Piece { name: format!("{}, {note}", piece.name), ..piece }
}

/// An offset that depends only on the position, so that a closed shell stays closed.
fn jitter(seed: u64, point: Vec3) -> Vec3 {
    // Adding zero gives both signs of zero the same bits.
    let mix = |seed, coordinate: f32| Random::new(seed ^ u64::from((coordinate + 0.0).to_bits())).bits();
    let mut random = Random::new(point.to_array().into_iter().fold(seed, mix));
    vec3(random.signed(JITTER), random.signed(JITTER), random.signed(JITTER))
}
