//! Gives seeded random numbers that are the same on every target, and runs a test for many seeds.

use std::f32::consts::{PI, TAU};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use glam::{Quat, Vec3, vec3};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// A case that takes longer than this is taken to hang. The slowest needs a few seconds.
const CASE_TIMEOUT: Duration = Duration::from_secs(120);

/// Returns the number in the environment variable `WAYFARE_SEED`, which gives the seeded tests other cases.
pub fn seed_from_env() -> Option<u64> {
    std::env::var("WAYFARE_SEED").ok().map(|seed| seed.parse().expect("WAYFARE_SEED is a number"))
}

/// Runs `case` for `count` seeds, from `WAYFARE_SEED` on, and returns each result.
///
/// It fails with the seeds of all cases that panic, or with that of the first one that hangs.
pub fn for_each_seed<T: Send + 'static>(count: usize, case: fn(&mut Random) -> T) -> Vec<T> {
    let (first, mut results, mut failed) = (seed_from_env().unwrap_or(1), Vec::new(), Vec::new());
    for seed in (first..).take(count) {
        let (sender, receiver) = channel();
        let thread = std::thread::Builder::new().name(format!("seed {seed}"));
        thread.spawn(move || _ = sender.send(case(&mut Random::new(seed)))).unwrap();
        match receiver.recv_timeout(CASE_TIMEOUT) {
            Ok(result) => results.push(result),
            Err(RecvTimeoutError::Disconnected) => failed.push(seed),
            Err(RecvTimeoutError::Timeout) => panic!("hangs with WAYFARE_SEED={seed}"),
        }
    }
    assert!(failed.is_empty(), "of {count} cases, these values of WAYFARE_SEED fail: {failed:?}");
    results
}

/// The generator of all tests and judges.
///
/// It maps bits to ranges itself, since `rand` may change its mappings and tests name the seeds that once failed.
#[derive(Clone)]
pub struct Random(SplitMix64);

impl Random {
    /// Starts a sequence that depends on the seed alone.
    pub fn new(seed: u64) -> Self {
        Self(SplitMix64::seed_from_u64(seed))
    }

    /// Starts a sequence that depends on `WAYFARE_SEED` and on `stream`, and prints both for a failure to show.
    pub fn for_test(stream: u64) -> Self {
        let seed = seed_from_env().unwrap_or(1);
        println!("seed {seed}, stream {stream}");
        Self::new(seed << 20 ^ stream)
    }

    /// Draws 64 bits.
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Draws a whole number from 0 up to but excluding `count`.
    pub fn below(&mut self, count: usize) -> usize {
        (self.bits() % count as u64) as usize
    }

    /// Draws a whole number from `least` to `most`, both included.
    pub fn integer(&mut self, least: usize, most: usize) -> usize {
        least + self.below(most - least + 1)
    }

    /// Draws a number from `low` to `high`.
    pub fn range(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * (self.bits() >> 40) as f32 / (1 << 24) as f32
    }

    /// Draws a number from `-most` to `most`.
    pub fn signed(&mut self, most: f32) -> f32 {
        self.range(-most, most)
    }

    /// Returns true with a probability from 0 to 1.
    pub fn chance(&mut self, probability: f32) -> bool {
        self.range(0.0, 1.0) < probability
    }

    /// Returns true once in `count` calls, on average.
    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    /// Draws one of the choices.
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// Puts the items in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|k| items.swap(k, self.below(k + 1)));
    }

    /// Draws a point in a box.
    pub fn point(&mut self, min: [f32; 3], max: [f32; 3]) -> Vec3 {
        Vec3::from([0, 1, 2].map(|axis| self.range(min[axis], max[axis])))
    }

    /// Draws a point at height zero, within `reach` of zero along X and Z.
    pub fn point_xz(&mut self, reach: f32) -> Vec3 {
        vec3(self.signed(reach), 0.0, self.signed(reach))
    }

    /// Draws a horizontal unit vector.
    pub fn heading(&mut self) -> Vec3 {
        Quat::from_rotation_y(self.range(0.0, TAU)) * Vec3::Z
    }

    /// Draws no rotation, a rotation about Y, or one that also tilts, each a third of the time.
    pub fn rotation(&mut self) -> Quat {
        let (yaw, tilt) = (Quat::from_rotation_y(self.range(0.0, TAU)), Quat::from_rotation_x(self.range(0.0, PI)));
        self.pick(&[Quat::IDENTITY, yaw, yaw * tilt])
    }
}
