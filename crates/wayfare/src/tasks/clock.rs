//! Measures time for reports. On a target without a clock, every time is zero.

use std::time::{Duration, Instant};

pub struct Clock(Option<Instant>);

impl Clock {
    pub fn start() -> Self {
        Self((!cfg!(all(target_arch = "wasm32", target_os = "unknown"))).then(Instant::now))
    }

    /// The time since the last lap, or since the start.
    pub fn lap(&mut self) -> Duration {
        let last = std::mem::replace(self, Self::start());
        self.0.zip(last.0).map_or(Duration::ZERO, |(now, last)| now - last)
    }
}
