//! Seeded cases.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use wayfare::Vec3;

/// A case that takes longer than this is taken to hang.
const PATIENCE: Duration = Duration::from_secs(120);

/// Runs `case` for `count` seeds, from `WAYFARE_SEED` on, and names those that panic or hang.
pub fn cases(count: u64, case: fn(&mut Rng)) {
    let first: u64 = std::env::var("WAYFARE_SEED").map_or(1, |seed| seed.parse().expect("WAYFARE_SEED is a number"));
    let fails = |&seed: &u64| {
        let (done, wait) = channel();
        let thread = std::thread::Builder::new().name(format!("seed {seed}"));
        let run = move || {
            case(&mut Rng::new(seed));
            done.send(())
        };
        thread.spawn(run).unwrap();
        let outcome = wait.recv_timeout(PATIENCE);
        assert_ne!(outcome, Err(RecvTimeoutError::Timeout), "hangs with WAYFARE_SEED={seed}");
        outcome.is_err()
    };
    let failed: Vec<u64> = (first..first + count).filter(fails).collect();
    assert!(failed.is_empty(), "of {count} cases, these values of WAYFARE_SEED fail: {failed:?}");
}

/// A linear congruential generator, of which only the high bits are used.
pub struct Rng(u64);

impl Rng {
    pub fn new(seed: u64) -> Self {
        let mixed = seed.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Self(mixed ^ mixed >> 29)
    }

    pub fn bits(&mut self) -> u32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 32) as u32
    }

    pub fn below(&mut self, count: usize) -> usize {
        ((u64::from(self.bits()) * count as u64) >> 32) as usize
    }

    pub fn range(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * ((self.bits() >> 8) as f32 / (1 << 24) as f32)
    }

    pub fn chance(&mut self, probability: f32) -> bool {
        self.range(0.0, 1.0) < probability
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// A point at height zero, within `reach` of zero along X and Z.
    pub fn spot(&mut self, reach: f32) -> Vec3 {
        Vec3::new(self.range(-reach, reach), 0.0, self.range(-reach, reach))
    }
}
