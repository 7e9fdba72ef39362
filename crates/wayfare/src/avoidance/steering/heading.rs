//! Picks a heading round agents that will not make way, by scoring a fan of headings, four at a time.

use wide::f32x4;

use crate::avoidance::linear_program::VelocityConstraints;
use crate::avoidance::neighbours::MAX_NEIGHBOURS;
use crate::avoidance::vector::Vector;

/// A heading that is free for this many seconds is as good as a clear one.
pub const FREE_TIME: f32 = 1.0;

/// The bonus for keeping to the last heading, as a share of a heading's score. It stops dithering.
const HYSTERESIS: f32 = 0.08;

/// The cosines and sines of the turns that are tried to either side: 0, 10, 22, 36, 52, 68, 86 and 100 degrees.
const COSINES: [f32; 8] =
    [1.0, 0.984_807_7, 0.927_183_9, 0.809_017, 0.615_661_5, 0.374_606_6, 0.069_756_47, -0.173_648_18];
const SINES: [f32; 8] =
    [0.0, 0.173_648_18, 0.374_606_6, 0.587_785_24, 0.788_010_8, 0.927_183_9, 0.997_564, 0.984_807_7];

/// This is added to the cosine of each turn, since even a step straight aside may open the way.
const MIN_PROGRESS: f32 = 0.2;

/// The agents to go round, each as its offset, its velocity and the sum of both radii.
#[derive(Default)]
pub struct Blockers<V> {
    items: [(V, V, f32); MAX_NEIGHBOURS],
    count: usize,
}

impl<V: Vector> Blockers<V> {
    #[inline]
    pub fn clear(&mut self) {
        self.count = 0;
    }

    #[inline]
    pub fn push(&mut self, offset: V, velocity: V, radii: f32) {
        debug_assert!(self.count < MAX_NEIGHBOURS, "each neighbour is added at most once");
        self.items[self.count % MAX_NEIGHBOURS] = (offset, velocity, radii);
        self.count += 1;
    }

    /// Whether an agent with this velocity hits any of them within `horizon` seconds.
    #[inline]
    pub fn is_hit_by(&self, velocity: V, horizon: f32) -> bool {
        self.items[..self.count].iter().any(|&(offset, theirs, radii)| {
            let closing = velocity - theirs;
            let time = (offset.dot(closing) / closing.squared()).clamp(0.0, horizon);
            time > 0.0 && (offset - closing * time).squared() < radii * radii
        })
    }

    /// Returns the heading with the best product of progress and time to collision. `last` is the direction in which
    /// the agent moves now. Each wall's threshold is its distance, negated.
    pub fn best_heading(&self, heading: V, pace: f32, last: V, walls: &VelocityConstraints<V>) -> V {
        let (aside, mut best) = (heading.perpendicular().direction_and_length().0, (f32::NEG_INFINITY, heading));
        // A flier may also go over or under.
        let up = V::from_world(aside.to_world().cross(heading.to_world()));
        let sides = [aside, -aside, up, -up].into_iter().take(2 * (V::AXES - 1));
        for (side, first) in sides.flat_map(|side| [(side, 0), (side, 4)]) {
            let [cosine, sine] = [COSINES, SINES].map(|all| f32x4::from_array(std::array::from_fn(|k| all[first + k])));
            let along = |vector: V| cosine * heading.dot(vector) + sine * side.dot(vector);
            let mut free = f32x4::splat(FREE_TIME);
            for &(offset, theirs, radii) in &self.items[..self.count] {
                let approach = along(offset) * pace - offset.dot(theirs);
                let closing_squared = f32x4::splat(pace * pace + theirs.squared()) - along(theirs) * (2.0 * pace);
                let clearance = (offset.squared() - radii * radii).max(1e-6);
                let root = approach * approach - closing_squared * clearance;
                let meets = approach.simd_gt(f32x4::ZERO) & root.simd_gt(f32x4::ZERO);
                let time = f32x4::splat(clearance) / (approach + (root & meets).sqrt());
                free = (meets & time.simd_lt(free)).select(time, free);
            }
            for wall in walls.iter() {
                // An agent that meets a wall at a shallow angle only slides along it, so that does not count.
                let approach = -along(wall.normal) * pace - 0.2 * pace;
                let time = f32x4::splat(-wall.threshold) / approach;
                free = (approach.simd_gt(f32x4::ZERO) & time.simd_lt(free)).select(time, free);
            }
            let scores = (cosine + MIN_PROGRESS) * free * (along(last) * HYSTERESIS + 1.0);
            for (k, score) in (first..).zip(scores.to_array()) {
                if score > best.0 {
                    best = (score, heading * COSINES[k] + side * SINES[k]);
                }
            }
        }
        best.1
    }
}
