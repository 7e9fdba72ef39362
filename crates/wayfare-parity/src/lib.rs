//! Runs one scenario that must give one hash on every target. Each binding's tests repeat it through that binding.
//!
//! 200 walkers and 20 fliers cross a wall with two gates four times, while an obstacle comes and goes.

use wayfare::{
    Affine3A, Agent, BakeSettings, Crowd, CrowdSettings, Error, Level, Move, Obstacle, Shape, Vec3, Volume,
    VolumeSettings, World,
};

/// Agents below this number walk, and the rest fly.
pub const WALKERS: u32 = 200;
/// How many agents there are.
pub const AGENTS: u32 = 220;
/// How many steps are made.
pub const TICKS: u32 = 3000;
/// Every agent gets a new goal after this many ticks, which makes four crossings in all.
pub const LEG: u32 = 750;
/// The time step, in seconds. It is a power of two, so that every binding's language writes it exactly.
pub const DT: f32 = 1.0 / 32.0;
/// The ticks during which the obstacle stands in the gate.
pub const BLOCKED: std::ops::Range<u32> = 300..1500;

/// The level's shapes and their places.
pub fn shapes() -> [(Shape, Vec3); 6] {
    let roof = [[-4., 0., -3.], [4., 0., -3.], [-4., 0., 3.], [4., 0., 3.], [-4., 1.5, 0.], [4., 1.5, 0.]];
    [
        (Shape::cuboid([64.0, 2.0, 64.0]), Vec3::new(0.0, -1.0, 0.0)),
        (Shape::cuboid([18.0, 6.0, 1.0]), Vec3::new(-23.0, 3.0, 0.0)),
        (Shape::cuboid([18.0, 6.0, 1.0]), Vec3::new(0.0, 3.0, 0.0)),
        (Shape::cuboid([18.0, 6.0, 1.0]), Vec3::new(23.0, 3.0, 0.0)),
        (Shape::cylinder(2.0, 12.0), Vec3::new(0.0, 6.0, 8.0)),
        (Shape::convex(roof), Vec3::new(-11.0, 0.0, 7.0)),
    ]
}

/// The box that the fliers stay in.
pub fn air() -> VolumeSettings {
    VolumeSettings::new([0.0, 8.0, 0.0], [64.0, 16.0, 64.0])
}

/// What blocks half of a gate for a while.
pub fn obstacle() -> Obstacle {
    Obstacle::new(Shape::cylinder(1.0, 2.0), [13.0, 1.0, 1.0])
}

/// An agent's place on one side of the wall, which is -1 or 1.
pub fn place(agent: u32, side: f32) -> Vec3 {
    let (column, row) = ((agent % 20) as f32, (agent / 20) as f32);
    Vec3::new(side * (2.0 * column - 19.0), if agent < WALKERS { 0.0 } else { 3.0 }, side * (14.0 + 1.5 * row))
}

/// The side that everybody makes for at a step.
pub fn side(tick: u32) -> f32 {
    if (tick / LEG).is_multiple_of(2) { 1.0 } else { -1.0 }
}

/// Runs the scenario on this many threads, and gives the crowd's hash.
pub fn play(threads: usize) -> Result<u64, Error> {
    let mut level = Level::new();
    for (shape, position) in shapes() {
        level.add(&shape.to_mesh()?, Affine3A::from_translation(position))?;
    }
    let (mut ground, mut air, mut settings) = (BakeSettings::default(), air(), CrowdSettings::default());
    (ground.threads, air.threads, settings.threads) = (threads, threads, threads);
    let mut world = World::bake(&level, &[ground])?;
    world.set_volume(Volume::bake(&level, &air)?)?;
    let mut crowd = Crowd::with_settings(world, settings)?;
    let spawn = |agent| crowd.spawn(Agent::at(place(agent, -1.0)).fly(agent >= WALKERS));
    let agents = (0..AGENTS).map(spawn).collect::<Result<Vec<_>, _>>()?;
    let mut blocker = None;
    for tick in 0..TICKS {
        if tick == BLOCKED.start {
            blocker = Some(crowd.world_mut().add_obstacle(obstacle())?);
        }
        if let Some(id) = blocker.filter(|_| tick == BLOCKED.end) {
            crowd.world_mut().remove_obstacle(id)?;
        }
        for (agent, &id) in (0..).zip(&agents).filter(|_| tick.is_multiple_of(LEG)) {
            crowd.start_move(id, Move::to(place(agent, side(tick))))?;
        }
        crowd.step(DT)?;
    }
    Ok(crowd.state_hash())
}

/// Runs the scenario for a WebAssembly host, and gives the hash, or 0 after an error.
// SAFETY: nothing else in the module has this name.
#[cfg(target_arch = "wasm32")]
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
pub extern "C" fn wayfare_parity(threads: usize) -> u64 {
    play(threads).unwrap_or(0)
}

/// The README's program runs as a test here, since no published crate may read a file outside its own folder.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;
