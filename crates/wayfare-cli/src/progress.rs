//! Shows a progress bar on standard error. A second thread draws it while the work runs on the calling one.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use wayfare::Progress;

/// The time between drawings of the bar. Work that is quicker shows none.
const REDRAW: Duration = Duration::from_millis(100);

/// The number of positions that the bar has.
const STEPS: u64 = 1000;

/// Runs a bake, with a bar on standard error if that is a terminal.
pub fn bake<T>(work: impl FnOnce(&Progress) -> T) -> T {
    let progress = Progress::new();
    watch("baking", || progress.fraction(), || work(&progress))
}

/// Runs any work, with a bar on standard error if that is a terminal. `fraction` says how much is done, from 0 to 1.
pub fn watch<T>(verb: &str, fraction: impl Fn() -> f32 + Send, work: impl FnOnce() -> T) -> T {
    let bar = ProgressBar::new(STEPS);
    if bar.is_hidden() {
        return work();
    }
    if let Ok(style) = ProgressStyle::with_template(&format!("{verb} {{bar:40}} {{percent:>3}}%  {{elapsed}}")) {
        bar.set_style(style);
    }
    thread::scope(|scope| {
        // Dropping the sender wakes the drawing thread at once.
        let (_working, finished) = mpsc::channel::<()>();
        scope.spawn(move || {
            while finished.recv_timeout(REDRAW) == Err(RecvTimeoutError::Timeout) {
                bar.set_position((fraction() * STEPS as f32) as u64);
            }
            bar.finish_and_clear();
        });
        work()
    })
}
