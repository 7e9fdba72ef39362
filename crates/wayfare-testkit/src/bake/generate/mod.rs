//! Generates small levels from a seed and a kit of pieces.
//!
//! Each piece is built round the origin with its foot at height 0, and is then put somewhere on the terrain.

mod buildings;
mod clutter;
mod crossings;
mod terrain;
mod variation;

use glam::{Affine3A, Quat, vec3};

use crate::bake::scene::{Piece, Scene};
use crate::random::Random;
use terrain::Terrain;

/// What a level is built of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Kit {
    /// A level floor with upright walls, doors, crates, and platforms with stairs of boxes.
    Plain,
    /// Every piece, on any floor, and tilted, duplicated, subdivided and shaken.
    Cluttered,
}

/// Builds one piece, or several that belong together, in the terrain's coordinates.
type Builder = fn(&mut Random, &Terrain) -> Vec<Piece>;

/// The builders of the plain kit. One that is listed twice is picked twice as often.
const PLAIN: &[Builder] = &[buildings::wall, buildings::wall, buildings::platform, clutter::crates];

/// The builders of the cluttered kit's large pieces.
const STRUCTURES: &[Builder] = &[
    buildings::wall,
    buildings::wall,
    buildings::platform,
    buildings::platform,
    buildings::platform,
    buildings::crossing_ramps,
    buildings::pillar,
];

/// The builders of the cluttered kit's small pieces.
const CLUTTER: &[Builder] = &[
    clutter::kerb,
    clutter::pipe,
    clutter::rail,
    clutter::lintel,
    clutter::grass,
    clutter::foliage,
    clutter::rubble,
    clutter::cobbles,
    clutter::crates,
];

/// The level of a seed. It is 12 to 24 m square, and the same on every target.
pub fn generate(seed: u64, kit: Kit) -> Scene {
    let random = &mut Random::new(seed);
    let mut scene = Scene::new(Vec::new());
    scene.settings.radius = random.pick(&[0.5, 0.5, 0.5, 0.4, 0.3]);
    scene.settings.tile_size = random.pick(&[16.0, 16.0, 16.0, 8.0, 32.0]);
    scene.is_one_mesh = random.chance(0.5);
    let terrain = Terrain::new(random, kit, scene.settings.radius);
    let mut pieces = terrain.floors(random);
    pieces.extend(crossings::over_chasm(random, &terrain));
    let plan: &[_] = if kit == Kit::Plain { &[(PLAIN, 2, 6)] } else { &[(STRUCTURES, 1, 4), (CLUTTER, 2, 8)] };
    for &(builders, least, most) in plan {
        for _ in 0..random.integer(least, most) {
            pieces.extend(random.pick(builders)(random, &terrain));
        }
    }
    if kit == Kit::Cluttered {
        pieces = pieces.into_iter().flat_map(|piece| variation::vary(random, piece)).collect();
    }
    let placement = placement(random, scene.settings.tile_size);
    scene.pieces = pieces.into_iter().map(|piece| piece.moved(placement)).collect();
    scene
}

/// Puts a terrain on a corner of four tiles, in the middle of one, or anywhere.
fn placement(random: &mut Random, tile_size: f32) -> Affine3A {
    let anywhere = vec3(random.signed(40.0), random.signed(3.0), random.signed(40.0));
    let shift = random.pick(&[vec3(0.0, 0.0, 0.0), vec3(0.5, 0.0, 0.5) * tile_size, anywhere, anywhere]);
    let yaw = if random.chance(0.5) { random.range(0.0, 360.0) } else { 0.0 };
    Affine3A::from_rotation_translation(Quat::from_rotation_y(yaw.to_radians()), shift)
}
