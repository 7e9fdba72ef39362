//! The open scene: its text, what that builds, and how far it has played.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use wayfare_formats::is_replaceable;

use crate::document::{Document, Fallible, is_scene};
use crate::loader::{LoadJob, LoadedScene, Loader};

/// How often the files are checked for a change.
const WATCH_INTERVAL: Duration = Duration::from_millis(400);

/// The most time that one frame gives to the simulation.
const FRAME_BUDGET: Duration = Duration::from_millis(25);

pub struct Session {
    pub document: Document,
    pub loaded: Option<LoadedScene>,
    pub error: Option<String>,
    pub is_playing: bool,
    /// The tick to show. Its fraction is the time that has passed towards the next tick.
    pub position: f64,
    pub wants_findings: bool,
    undo_stack: Vec<Document>,
    loader: Loader,
    /// The scene's own file and then the level's, each with the time at which it was last modified.
    watched: Vec<(PathBuf, Option<SystemTime>)>,
    watched_at: Instant,
    /// What this session last read from, or wrote to, each scene file that it has opened or saved.
    known: BTreeMap<PathBuf, Vec<u8>>,
}

impl Session {
    pub fn new(document: Document) -> Self {
        let mut session = Self {
            document,
            loaded: None,
            error: None,
            is_playing: false,
            position: 0.0,
            wants_findings: false,
            undo_stack: Vec::new(),
            loader: Loader::new(),
            watched: Vec::new(),
            watched_at: Instant::now(),
            known: BTreeMap::new(),
        };
        session.note_content(&session.document.path.clone());
        session.watch();
        session.rebuild();
        session
    }

    pub fn progress(&self) -> Option<f32> {
        self.loader.progress()
    }

    /// Saves the document for `undo` to go back to.
    pub fn push_undo(&mut self) {
        self.undo_stack.push(self.document.clone());
    }

    pub fn edit(&mut self, change: impl FnOnce(&mut Document)) {
        self.push_undo();
        change(&mut self.document);
        self.rebuild();
    }

    pub fn can_undo(&self) -> bool {
        !self.undo_stack.is_empty()
    }

    pub fn undo(&mut self) {
        if let Some(document) = self.undo_stack.pop() {
            self.document = document;
            self.rebuild();
        }
    }

    pub fn rebuild(&mut self) {
        let (document, tick) = (self.document.clone(), self.position as u64);
        let bake_key = format!("{:?}\n{}", self.watched, document.bake_key());
        self.loader.request(LoadJob { document, bake_key, tick, wants_findings: self.wants_findings });
    }

    /// Whether saving to `path` would lose no work. A saved scene is the user's work and has no stamp, so only the
    /// session that opened or saved it may replace it without asking.
    pub fn may_replace(&self, path: &Path) -> bool {
        let known = path.canonicalize().ok().and_then(|path| self.known.get(&path));
        known.is_some_and(|known| fs::read(path).is_ok_and(|now| now == *known))
            || is_replaceable(path).unwrap_or(false)
    }

    fn note_content(&mut self, path: &Path) {
        if is_scene(path) {
            self.known.extend(path.canonicalize().ok().zip(fs::read(path).ok()));
        }
    }

    /// Saves the scene, first lengthening it if it has been played past its end.
    pub fn save(&mut self, path: &Path) -> Fallible {
        let simulation = self.loaded.as_ref().map(|loaded| &loaded.playback.simulation);
        if let Some(simulation) = simulation.filter(|simulation| simulation.is_finished()) {
            self.document.set_seconds(simulation.time().ceil());
        }
        self.document.save(path)?;
        self.note_content(path);
        self.watch();
        Ok(())
    }

    /// Reloads changed files and advances playback. Returns whether a new build of the scene has arrived.
    pub fn update(&mut self, seconds: f32) -> bool {
        if self.watched_at.elapsed() > WATCH_INTERVAL {
            self.reload_if_changed();
        }
        let is_new = match self.loader.poll() {
            Some(Ok(loaded)) => {
                (self.loaded, self.error) = (Some(loaded), None);
                true
            }
            Some(Err(error)) => {
                self.error = Some(error.to_string());
                false
            }
            None => false,
        };
        self.play(seconds);
        is_new
    }

    fn play(&mut self, seconds: f32) {
        let Some(LoadedScene { playback, .. }) = self.loaded.as_mut().filter(|_| self.loader.progress().is_none())
        else {
            return;
        };
        // A crowd that is too large for real time plays slowly.
        if self.is_playing && playback.tick() == self.position as u64 {
            self.position += f64::from(seconds.min(0.25)) * playback.simulation.tick_rate();
        }
        if let Err(error) = playback.seek(self.position as u64, FRAME_BUDGET) {
            (self.error, self.is_playing, self.position) = (Some(error.to_string()), false, playback.tick() as f64);
        }
    }

    fn watch(&mut self) {
        let level = self.document.scene().map(|scene| scene.level_files().to_vec()).unwrap_or_default();
        let files = [self.document.path.clone()].into_iter().chain(level);
        self.watched = files.map(|file| (file.clone(), modified(&file))).collect();
    }

    fn reload_if_changed(&mut self) {
        self.watched_at = Instant::now();
        let Some(changed) = self.watched.iter().position(|(file, seen)| modified(file) != *seen) else { return };
        if changed == 0 && is_scene(&self.document.path) {
            match self.document.open_next(&self.document.path) {
                Ok(document) => {
                    self.note_content(&document.path);
                    self.undo_stack.push(std::mem::replace(&mut self.document, document));
                }
                Err(error) => {
                    self.error = Some(error.to_string());
                    return self.watch();
                }
            }
        }
        self.watch();
        self.rebuild();
    }
}

fn modified(file: &Path) -> Option<SystemTime> {
    fs::metadata(file).and_then(|data| data.modified()).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_scene_that_this_session_saved_or_opened_is_replaced_without_asking() -> Fallible {
        let file = std::env::temp_dir().join(format!("wayfare-session-{}.toml", std::process::id()));
        let mut session = Session::new(Document::castle());
        assert!(session.may_replace(&file));
        session.save(&file)?;
        assert!(session.may_replace(&file) && Session::new(Document::open(&file)?).may_replace(&file));
        assert!(!Session::new(Document::castle()).may_replace(&file));
        fs::write(&file, "# My own edits.\n")?;
        assert!(!session.may_replace(&file));
        Ok(fs::remove_file(file)?)
    }
}
