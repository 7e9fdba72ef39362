//! Removes the temporary files of unfinished outputs when the command is interrupted.

#[cfg(any(unix, windows))]
use wayfare_formats::discard_unfinished_files;

/// Starts a thread that waits for SIGINT or SIGTERM, cleans up, and lets the signal end the process as usual.
#[cfg(unix)]
pub fn clean_up_when_interrupted() {
    use signal_hook::consts::{SIGINT, SIGTERM};
    use signal_hook::iterator::Signals;
    use signal_hook::low_level::emulate_default_handler;

    let (report_ready, ready) = std::sync::mpsc::channel::<()>();
    // The thread takes the signals over itself, so that they still end the process if no thread can start.
    let spawned = std::thread::Builder::new().spawn(move || {
        let signals = Signals::new([SIGINT, SIGTERM]);
        drop(report_ready);
        if let Some(signal) = signals.ok().and_then(|mut signals| signals.forever().next()) {
            discard_unfinished_files(|| drop(emulate_default_handler(signal)));
        }
    });
    if spawned.is_ok() {
        _ = ready.recv();
    }
}

/// Cleans up on Ctrl+C or Ctrl+Break, and exits with the status that Windows gives a process that they end.
#[cfg(windows)]
pub fn clean_up_when_interrupted() {
    const STATUS_CONTROL_C_EXIT: u32 = 0xC000_013A;
    _ = ctrlc::set_handler(|| discard_unfinished_files(|| std::process::exit(STATUS_CONTROL_C_EXIT.cast_signed())));
}

#[cfg(not(any(unix, windows)))]
pub fn clean_up_when_interrupted() {}
