//! The built-in level: a castle on a hill, generated from simple solids. Lengths are in metres, and north is -Z.

mod hill;
mod solids;

use std::f32::consts::FRAC_PI_2;
use std::ops::Range;

use wayfare::{Affine3A, Error, Level, Vec2, Vec3};

use solids::{SolidBuilder, around, at_height};

/// The distances from the centre to the inner and the outer face of the walls.
const INNER: f32 = 13.0;
const OUTER: f32 = 16.0;

/// The heights of the walls' foot, of the walk along them, and of the tower's top.
const FOOT: f32 = -1.0;
const RAMPART: f32 = 5.0;
const SUMMIT: f32 = 11.0;

const HALF_GATE: f32 = 1.2;
const PARAPET_THICKNESS: f32 = 0.5;
const STEP_RISE: f32 = 0.25;

const TOWER: Vec2 = Vec2::new(2.0, -14.5);
const TOWER_RADIUS: f32 = 4.2;
const BASTION_RADIUS: f32 = 3.8;

/// A castle on a hill, 64 m square and centred on zero, made for the default agent.
///
/// The courtyard lies at y = 0 within 13 m of the centre. Its gate is 2.4 m wide, at x = 0 from z = 13 to 16.
/// Stairs lead to the ramparts at y = 5, and from there round the tower to its top at y = 11.
/// The way up to the gate has the area `road`, at cost 1.
pub fn castle() -> Level {
    build().expect("the castle is within every limit")
}

/// A start at the foot of the [`castle`]'s hill and a goal on top of its tower.
pub fn castle_route() -> [Vec3; 2] {
    let start = Vec2::new(-14.0, 28.0);
    [at_height(start, hill::height(start)), at_height(TOWER + Vec2::new(-1.0, -0.5), SUMMIT)]
}

fn build() -> Result<Level, Error> {
    let mut level = Level::new();
    hill::add_ground(&mut level)?;
    for quarter in 0..4 {
        let mut builder = SolidBuilder { level: &mut level, transform: quarter_turns(quarter) };
        if quarter == 0 {
            gatehouse(&mut builder)?;
        } else {
            builder.block(-OUTER..OUTER, FOOT..RAMPART, INNER..OUTER)?;
        }
        battlement(&mut builder)?;
        bastion(&mut builder)?;
    }
    let mut builder = SolidBuilder { level: &mut level, transform: Affine3A::IDENTITY };
    stairs(&mut builder, -INNER..-INNER + 2.6, 6.0)?;
    tower(&mut builder)?;
    courtyard(&mut builder)?;
    hill::add_trees_and_boulders(&mut builder)?;
    Ok(level)
}

/// Returns a rotation about Y, rounded to be exact so that walls stay parallel to the axes.
fn quarter_turns(count: u32) -> Affine3A {
    Affine3A::from_cols_array(&Affine3A::from_rotation_y(count as f32 * FRAC_PI_2).to_cols_array().map(f32::round))
}

/// Adds the south wall, with an arch between two turrets.
fn gatehouse(builder: &mut SolidBuilder<'_>) -> Result<(), Error> {
    builder.block(-OUTER..-HALF_GATE, FOOT..RAMPART, INNER..OUTER)?;
    builder.block(HALF_GATE..OUTER, FOOT..RAMPART, INNER..OUTER)?;
    let arch = |k: u32| around(Vec2::new(0.0, 2.6), HALF_GATE, 22.5 * k as f32 - 90.0);
    for (left, right) in (0..8).map(|k| (arch(k), arch(k + 1))) {
        builder.extrude(&[left, right, right.with_y(RAMPART), left.with_y(RAMPART)], INNER..OUTER)?;
    }
    for centre in [-3.6, 3.6].map(|x| Vec2::new(x, OUTER + 1.0)) {
        builder.frustum(centre, [1.6, 1.4], FOOT..7.4)?;
        builder.frustum(centre, [1.8, 0.02], 7.4..10.4)?;
    }
    Ok(())
}

/// Returns the heights that one section of a parapet spans. Even sections are merlons and odd ones are the gaps between
/// them. Both are too high to step on.
fn parapet_heights(floor: f32, section: u32) -> Range<f32> {
    floor..floor + if section.is_multiple_of(2) { 1.4 } else { 0.7 }
}

fn battlement(builder: &mut SolidBuilder<'_>) -> Result<(), Error> {
    (0..23).try_for_each(|section| {
        let x = section as f32 - 11.5;
        builder.block(x..x + 1.0, parapet_heights(RAMPART, section), OUTER - PARAPET_THICKNESS..OUTER)
    })
}

/// Adds a curved parapet of `count` sections of 15 degrees each, starting at the angle `from`.
fn round_battlement(
    builder: &mut SolidBuilder<'_>,
    centre: Vec2,
    radius: f32,
    floor: f32,
    from: f32,
    count: u32,
) -> Result<(), Error> {
    (0..count).try_for_each(|section| {
        let start = from + 15.0 * section as f32;
        builder.wedge(centre, radius - PARAPET_THICKNESS..radius, start..start + 15.0, parapet_heights(floor, section))
    })
}

/// Adds the round corner to the south-east.
fn bastion(builder: &mut SolidBuilder<'_>) -> Result<(), Error> {
    let centre = Vec2::splat(14.75);
    builder.frustum(centre, [BASTION_RADIUS + 0.7, BASTION_RADIUS], FOOT..2.0)?;
    builder.frustum(centre, [BASTION_RADIUS; 2], 2.0..RAMPART)?;
    round_battlement(builder, centre, BASTION_RADIUS, RAMPART, -82.5, 17)
}

/// Adds a straight flight that rises northwards from z = `foot` to a landing beside the rampart.
fn stairs(builder: &mut SolidBuilder<'_>, x: Range<f32>, foot: f32) -> Result<(), Error> {
    let steps = (RAMPART / STEP_RISE) as u32;
    (1..=steps).try_for_each(|step| {
        let front = foot - 0.5 * (step - 1) as f32;
        let tread = if step == steps { 3.0 } else { 0.5 };
        builder.block(x.clone(), FOOT..STEP_RISE * step as f32, front - tread..front)
    })
}

/// Adds the tower. Its stairs leave the north rampart and wind half-way round it, above the courtyard.
fn tower(builder: &mut SolidBuilder<'_>) -> Result<(), Error> {
    builder.frustum(TOWER, [TOWER_RADIUS; 2], FOOT..SUMMIT)?;
    let (steps, radii) = (((SUMMIT - RAMPART) / STEP_RISE) as u32, TOWER_RADIUS - 0.3..TOWER_RADIUS + 2.4);
    let angle = |step: u32| 6.25 * step as f32 - 82.5;
    for step in 0..steps + 5 {
        let top = (RAMPART + STEP_RISE * (step + 1) as f32).min(SUMMIT);
        builder.wedge(TOWER, radii.clone(), angle(step)..angle(step + 1), top - 0.9..top)?;
    }
    round_battlement(builder, TOWER, TOWER_RADIUS, SUMMIT, 105.0, 21)
}

/// Adds a hall with a roof too steep to walk on, a well and some crates.
fn courtyard(builder: &mut SolidBuilder<'_>) -> Result<(), Error> {
    builder.block(7.6..12.4, FOOT..3.0, -4.0..5.0)?;
    builder.extrude(&[(7.2, 3.0), (12.8, 3.0), (10.0, 6.6)].map(Vec2::from), -4.4..5.4)?;
    let well = Vec2::new(-3.0, -1.0);
    for start in (0..12).map(|k| 30.0 * k as f32) {
        builder.wedge(well, 0.8..1.2, start..start + 30.0, FOOT..0.9)?;
    }
    for (x, z, side) in [(-9.0, -11.6, 1.0), (-7.7, -11.9, 0.8), (-8.6, -10.3, 0.7)] {
        builder.block(x..x + side, 0.0..side, z..z + side)?;
    }
    Ok(())
}
