//! Running both sides in turn and keeping the best time of each.

use std::time::{Duration, Instant};

use anyhow::Result;
use cpu_time::ProcessTime;

/// A race goes on until it has had this many rounds and has lasted `MIN_RACE`.
const MIN_ROUNDS: usize = 3;
const MIN_RACE: Duration = Duration::from_millis(1500);
/// No round starts after this long.
const MAX_RACE: Duration = Duration::from_secs(60);
/// How long our side runs alone, which is enough for a sampling profiler.
const PROFILE: Duration = Duration::from_secs(5);
/// Until a race has lasted this long, all the peer's settings run in every round, so that noise drops no good one.
const PATIENCE: Duration = Duration::from_secs(5);
/// After that, a setting gets a second try if its first took at most this times the best.
const SECOND_TRY: f64 = 1.15;

/// Which sides run.
#[derive(Clone, Copy, PartialEq)]
pub enum Sides {
    Both,
    Ours,
}

#[derive(Clone, Copy)]
pub(crate) enum Clock {
    /// The CPU time of all this process's threads, which other programs disturb less than they do the wall clock.
    Cpu,
    Wall,
}

impl Clock {
    /// The result of `work`, and the seconds that it took.
    pub(crate) fn time<T>(self, work: impl FnOnce() -> Result<T>) -> Result<(T, f64)> {
        let (cpu, wall) = (ProcessTime::now(), Instant::now());
        let output = work()?;
        let elapsed = match self {
            Self::Cpu => cpu.elapsed(),
            Self::Wall => wall.elapsed(),
        };
        Ok((output, elapsed.as_secs_f64()))
    }
}

/// The fastest run of one side.
pub(crate) struct Best<T> {
    pub output: T,
    pub seconds: f64,
    /// Which of the side's settings it used.
    pub setting: usize,
}

/// The best of each side. The peer is absent if it did not run.
pub(crate) struct Race<A, B> {
    pub ours: Best<A>,
    pub peer: Option<Best<B>>,
}

/// Runs `ours` and `peer` in turn. Each returns its output and its seconds, as from [`Clock::time`].
/// `peer` is tried with every setting below `settings`, and the later rounds of a slow race go to the fastest.
pub(crate) fn race<A, B>(
    sides: Sides,
    mut ours: impl FnMut() -> Result<(A, f64)>,
    settings: usize,
    mut peer: impl FnMut(usize) -> Result<(B, f64)>,
) -> Result<Race<A, B>> {
    let (settings, duration) = if sides == Sides::Both { (settings, MIN_RACE) } else { (0, PROFILE) };
    let mut contenders: Vec<(usize, f64)> = (0..settings).map(|setting| (setting, f64::INFINITY)).collect();
    let (mut best_ours, mut best_peer) = (None, None);
    let start = Instant::now();
    for round in (0..).take_while(|&round| start.elapsed() < if round < MIN_ROUNDS { MAX_RACE } else { duration }) {
        keep_faster(&mut best_ours, 0, ours()?);
        for (setting, seconds) in &mut contenders {
            let run = peer(*setting)?;
            *seconds = seconds.min(run.1);
            keep_faster(&mut best_peer, *setting, run);
        }
        let limit = best_peer.as_ref().map_or(0.0, |best| best.seconds) * if round == 0 { SECOND_TRY } else { 1.0 };
        contenders.retain(|&(_, seconds)| seconds <= limit || start.elapsed() < PATIENCE);
    }
    Ok(Race { ours: best_ours.expect("a race has at least one round"), peer: best_peer })
}

fn keep_faster<T>(best: &mut Option<Best<T>>, setting: usize, (output, seconds): (T, f64)) {
    if best.as_ref().is_none_or(|best| seconds < best.seconds) {
        *best = Some(Best { output, seconds, setting });
    }
}
