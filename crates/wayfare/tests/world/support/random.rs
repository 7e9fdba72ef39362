//! Seeded random numbers.

use wayfare::{Quat, Vec3};

#[derive(Clone)]
pub struct Random(u64);

impl Random {
    /// Each `stream` gives other numbers.
    pub fn new(stream: u64) -> Self {
        let seed = std::env::var("WAYFARE_SEED").map_or(1, |seed| seed.parse().expect("WAYFARE_SEED is a number"));
        println!("seed {seed}, stream {stream}");
        Self(seed << 20 ^ stream)
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.next() % count as u64) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * (self.below(1 << 24) as f32 / (1 << 24) as f32)
    }

    pub fn point(&mut self, min: [f32; 3], max: [f32; 3]) -> Vec3 {
        Vec3::from([0, 1, 2].map(|axis| self.between(min[axis], max[axis])))
    }

    /// A level unit vector.
    #[allow(dead_code)]
    pub fn heading(&mut self) -> Vec3 {
        Quat::from_rotation_y(self.between(0.0, 6.3)) * Vec3::Z
    }

    /// None, a turn about Y, or any.
    pub fn rotation(&mut self) -> Quat {
        let (turn, tilt) = (self.between(0.0, 6.3), self.between(0.0, 3.2));
        let yaw = Quat::from_rotation_y(turn);
        [Quat::IDENTITY, yaw, yaw * Quat::from_rotation_x(tilt)][self.below(3)]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|k| items.swap(k, self.below(k + 1)));
    }
}
