//! The built-in level.

mod hill;
mod masonry;

use std::f32::consts::FRAC_PI_2;
use std::ops::Range;

use wayfare::{Affine3A, Error, Level, Vec2, Vec3};

use masonry::{Mason, around, lift};

/// From the centre to the inner and the outer face of the walls.
const INNER: f32 = 13.0;
const OUTER: f32 = 16.0;

/// Heights of the walls' foot, of the walk along them, and of the tower's top.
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
    [lift(start, hill::height(start)), lift(TOWER + Vec2::new(-1.0, -0.5), SUMMIT)]
}

fn build() -> Result<Level, Error> {
    let mut level = Level::new();
    hill::add_ground(&mut level)?;
    for quarter in 0..4 {
        let mut mason = Mason { level: &mut level, transform: quarter_turns(quarter) };
        if quarter == 0 {
            gatehouse(&mut mason)?;
        } else {
            mason.block(-OUTER..OUTER, FOOT..RAMPART, INNER..OUTER)?;
        }
        battlement(&mut mason)?;
        bastion(&mut mason)?;
    }
    let mut mason = Mason { level: &mut level, transform: Affine3A::IDENTITY };
    stairs(&mut mason, -INNER..-INNER + 2.6, 6.0)?;
    tower(&mut mason)?;
    courtyard(&mut mason)?;
    hill::add_nature(&mut mason)?;
    Ok(level)
}

/// Exact, so that walls stay parallel to the axes.
fn quarter_turns(count: u32) -> Affine3A {
    Affine3A::from_cols_array(&Affine3A::from_rotation_y(count as f32 * FRAC_PI_2).to_cols_array().map(f32::round))
}

/// The south wall, with an arch between two turrets.
fn gatehouse(mason: &mut Mason<'_>) -> Result<(), Error> {
    mason.block(-OUTER..-HALF_GATE, FOOT..RAMPART, INNER..OUTER)?;
    mason.block(HALF_GATE..OUTER, FOOT..RAMPART, INNER..OUTER)?;
    let arch = |k: u32| around(Vec2::new(0.0, 2.6), HALF_GATE, 22.5 * k as f32 - 90.0);
    for (left, right) in (0..8).map(|k| (arch(k), arch(k + 1))) {
        mason.extrude(&[left, right, right.with_y(RAMPART), left.with_y(RAMPART)], INNER..OUTER)?;
    }
    for centre in [-3.6, 3.6].map(|x| Vec2::new(x, OUTER + 1.0)) {
        mason.drum(centre, [1.6, 1.4], FOOT..7.4)?;
        mason.drum(centre, [1.8, 0.02], 7.4..10.4)?;
    }
    Ok(())
}

/// A merlon at each even place and a gap at each odd one. Both are too high to step on.
fn crenel(floor: f32, place: u32) -> Range<f32> {
    floor..floor + if place.is_multiple_of(2) { 1.4 } else { 0.7 }
}

fn battlement(mason: &mut Mason<'_>) -> Result<(), Error> {
    (0..23).try_for_each(|place| {
        let x = place as f32 - 11.5;
        mason.block(x..x + 1.0, crenel(RAMPART, place), OUTER - PARAPET_THICKNESS..OUTER)
    })
}

/// `count` places of 15 degrees each, starting at `from`.
fn round_battlement(
    mason: &mut Mason<'_>,
    centre: Vec2,
    radius: f32,
    floor: f32,
    from: f32,
    count: u32,
) -> Result<(), Error> {
    (0..count).try_for_each(|place| {
        let start = from + 15.0 * place as f32;
        mason.wedge(centre, radius - PARAPET_THICKNESS..radius, start..start + 15.0, crenel(floor, place))
    })
}

/// The round corner to the south-east.
fn bastion(mason: &mut Mason<'_>) -> Result<(), Error> {
    let centre = Vec2::splat(14.75);
    mason.drum(centre, [BASTION_RADIUS + 0.7, BASTION_RADIUS], FOOT..2.0)?;
    mason.drum(centre, [BASTION_RADIUS; 2], 2.0..RAMPART)?;
    round_battlement(mason, centre, BASTION_RADIUS, RAMPART, -82.5, 17)
}

/// A straight flight that rises northwards from `foot` to a landing beside the rampart.
fn stairs(mason: &mut Mason<'_>, x: Range<f32>, foot: f32) -> Result<(), Error> {
    let steps = (RAMPART / STEP_RISE) as u32;
    (1..=steps).try_for_each(|step| {
        let front = foot - 0.5 * (step - 1) as f32;
        let tread = if step == steps { 3.0 } else { 0.5 };
        mason.block(x.clone(), FOOT..STEP_RISE * step as f32, front - tread..front)
    })
}

/// Its stairs leave the north rampart and wind half-way round it, above the courtyard.
fn tower(mason: &mut Mason<'_>) -> Result<(), Error> {
    mason.drum(TOWER, [TOWER_RADIUS; 2], FOOT..SUMMIT)?;
    let (steps, radii) = (((SUMMIT - RAMPART) / STEP_RISE) as u32, TOWER_RADIUS - 0.3..TOWER_RADIUS + 2.4);
    let angle = |step: u32| 6.25 * step as f32 - 82.5;
    for step in 0..steps + 5 {
        let top = (RAMPART + STEP_RISE * (step + 1) as f32).min(SUMMIT);
        mason.wedge(TOWER, radii.clone(), angle(step)..angle(step + 1), top - 0.9..top)?;
    }
    round_battlement(mason, TOWER, TOWER_RADIUS, SUMMIT, 105.0, 21)
}

/// A hall with a roof too steep to walk on, a well and some crates.
fn courtyard(mason: &mut Mason<'_>) -> Result<(), Error> {
    mason.block(7.6..12.4, FOOT..3.0, -4.0..5.0)?;
    mason.extrude(&[(7.2, 3.0), (12.8, 3.0), (10.0, 6.6)].map(Vec2::from), -4.4..5.4)?;
    let well = Vec2::new(-3.0, -1.0);
    for start in (0..12).map(|k| 30.0 * k as f32) {
        mason.wedge(well, 0.8..1.2, start..start + 30.0, FOOT..0.9)?;
    }
    for (x, z, side) in [(-9.0, -11.6, 1.0), (-7.7, -11.9, 0.8), (-8.6, -10.3, 0.7)] {
        mason.block(x..x + side, 0.0..side, z..z + side)?;
    }
    Ok(())
}
