//! Generates the town: a square of lots, each with one closed box on it.

use std::f32::consts::FRAC_PI_2;

use fastrand::Rng;
use wayfare::{Affine3A, Area, Error, Level, Quat, TriMesh, Vec3};

/// Lots along a side of the usual town, which is 500 m square.
pub const LOTS: u32 = 80;
/// Lots along a side of the town with ten times the area.
pub const TENFOLD_LOTS: u32 = 253;
/// The name of the muddy town's second area.
pub const MUD: &str = "mud";

/// The side of a lot, in metres. It leaves streets of at least 2 m between boxes that are not rotated.
const LOT: f32 = 6.25;
/// The side of a district, which is all mud or all plain ground, in metres.
const DISTRICT: f32 = 4.0 * LOT;
/// The seed of the buildings and of the mud.
const SEED: u64 = 1;

/// Builds a town on one square of plain ground, from zero along +X and +Z.
pub fn plain(lots: u32) -> Result<Level, Error> {
    let mut level = buildings(lots)?;
    level.add(&square(lots as f32 * LOT)?, Affine3A::IDENTITY)?;
    Ok(level)
}

/// Builds the usual town with mud in a quarter of its districts. By default mud costs as much as plain ground.
pub fn muddy() -> Result<Level, Error> {
    let mut level = buildings(LOTS)?;
    let mud = level.areas_mut().define(MUD)?;
    for corner in grid((LOTS as f32 * LOT / DISTRICT) as u32, DISTRICT) {
        let area = if is_mud(corner + DISTRICT / 2.0) { mud } else { Area::GROUND };
        level.add(&square(DISTRICT)?.with_area(area), Affine3A::from_translation(corner))?;
    }
    Ok(level)
}

/// Whether the muddy town has mud here.
pub fn is_mud(point: Vec3) -> bool {
    let (column, row) = ((point.x / DISTRICT) as u64, (point.z / DISTRICT) as u64);
    Rng::with_seed(SEED << 32 | row << 16 | column).f32() < 0.25
}

fn buildings(lots: u32) -> Result<Level, Error> {
    let mut rng = Rng::with_seed(SEED);
    let mut level = Level::new();
    for corner in grid(lots, LOT) {
        let mut between = |low: f32, high: f32| low + (high - low) * rng.f32();
        let size = Vec3::new(LOT * between(0.40, 0.68), between(3.0, 9.0), LOT * between(0.40, 0.68));
        let yaw = if rng.bool() { rng.f32() * FRAC_PI_2 } else { 0.0 };
        let centre = corner + Vec3::new(LOT, size.y, LOT) / 2.0;
        level.add(&TriMesh::cuboid(size)?, Affine3A::from_rotation_translation(Quat::from_rotation_y(yaw), centre))?;
    }
    Ok(level)
}

fn square(side: f32) -> Result<TriMesh, Error> {
    TriMesh::heightmap(&[0.0; 4], 2, side)
}

/// Yields the lowest corner of each of `count` by `count` squares.
fn grid(count: u32, side: f32) -> impl Iterator<Item = Vec3> {
    (0..count * count).map(move |k| Vec3::new((k % count) as f32, 0.0, (k / count) as f32) * side)
}
