//! Runs both sides in turn, and keeps the best time of each.

use std::time::{Duration, Instant};

use anyhow::Result;
use cpu_time::ProcessTime;

/// The fewest rounds of a comparison, so that one disturbed run does not decide it.
const MIN_ROUNDS: usize = 3;
/// The least time that a comparison lasts, which gives a fast case many rounds.
const MIN_DURATION: Duration = Duration::from_millis(1500);
/// No round starts once this long has passed since the first ended.
const MAX_DURATION: Duration = Duration::from_secs(30);
/// How long our side runs alone, which is enough for a sampling profiler.
const PROFILE_DURATION: Duration = Duration::from_secs(5);
/// Until a comparison has lasted this long, all the peer's settings run in every round, so that noise drops no good one.
const ALL_SETTINGS_DURATION: Duration = Duration::from_secs(5);
/// After that, a setting is run again only while it takes at most this times the best of its class.
const NEAR_BEST: f64 = 1.15;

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

impl<T> Best<T> {
    fn new(setting: usize, (output, seconds): (T, f64)) -> Self {
        Self { output, seconds, setting }
    }

    fn keep_faster(&mut self, run: (T, f64)) {
        if run.1 < self.seconds {
            *self = Self::new(self.setting, run);
        }
    }
}

/// The best of each side.
pub(crate) struct Timings<A, B> {
    pub ours: Best<A>,
    /// The peer's fastest setting that did the work, or simply its fastest if none did. It is absent if none ran.
    pub peer: Option<Best<B>>,
    /// The peer's other settings that did the work, the fastest first.
    pub others: Vec<Best<B>>,
}

/// Runs `ours` and `peer` in turn. Each returns its output and its seconds, as from [`Clock::time`].
/// `peer` is tried with every setting below `settings`, all of which are taken to do the work.
pub(crate) fn time_sides<A, B>(
    sides: Sides,
    ours: impl FnMut() -> Result<(A, f64)>,
    settings: usize,
    peer: impl FnMut(usize) -> Result<(B, f64)>,
) -> Result<Timings<A, B>> {
    time_sides_checked(sides, ours, &vec![0; settings], peer, |_, _| true)
}

/// As [`time_sides`], but a setting counts only if `does_work` accepts its output beside ours. `classes` has a number for
/// each setting, and the later rounds of a slow comparison go to the fastest settings of each class.
pub(crate) fn time_sides_checked<A, B>(
    sides: Sides,
    mut ours: impl FnMut() -> Result<(A, f64)>,
    classes: &[u8],
    mut peer: impl FnMut(usize) -> Result<(B, f64)>,
    does_work: impl Fn(&A, &B) -> bool,
) -> Result<Timings<A, B>> {
    let (settings, duration) = if sides == Sides::Both { (classes.len(), MIN_DURATION) } else { (0, PROFILE_DURATION) };
    let start = Instant::now();
    let mut best = Best::new(0, ours()?);
    let mut peers = (0..settings).map(|setting| Ok(Best::new(setting, peer(setting)?))).collect::<Result<Vec<_>>>()?;
    if peers.iter().any(|peer| does_work(&best.output, &peer.output)) {
        peers.retain(|peer| does_work(&best.output, &peer.output));
    }
    let deadline = start.elapsed() + MAX_DURATION;
    for _ in (1..).take_while(|&round| start.elapsed() < if round < MIN_ROUNDS { deadline } else { duration }) {
        best.keep_faster(ours()?);
        for index in settings_to_rerun(&peers, classes, start.elapsed()) {
            let run = peer(peers[index].setting)?;
            peers[index].keep_faster(run);
        }
    }
    peers.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    let mut peers = peers.into_iter();
    Ok(Timings { ours: best, peer: peers.next(), others: peers.collect() })
}

/// The indices of those that run in the next round.
fn settings_to_rerun<B>(peers: &[Best<B>], classes: &[u8], elapsed: Duration) -> Vec<usize> {
    let is_much_slower = |peer: &Best<B>| {
        peers
            .iter()
            .any(|other| classes[other.setting] == classes[peer.setting] && NEAR_BEST * other.seconds < peer.seconds)
    };
    (0..peers.len()).filter(|&index| elapsed < ALL_SETTINGS_DURATION || !is_much_slower(&peers[index])).collect()
}
