//! Publishes a world's edits, at once or in the background.

use crate::error::{Error, check_threads};
use crate::tasks::Progress;
use crate::world::changes::Changes;
use crate::world::meshes::WorldReader;
use crate::world::state::World;

impl World {
    /// Applies all edits so far in one step, and says what changed. If it fails, nothing changes and the edits stay.
    ///
    /// While a background publish is under way this is [`Error::Unfinished`].
    pub fn publish(&mut self) -> Result<Changes, Error> {
        self.note_edited_places();
        self.publisher.publish(&mut self.published, &self.items, &self.geometry)
    }

    /// Starts applying all edits so far on another thread. The world can be read and edited meanwhile; later edits
    /// wait for the next publish. Nothing is published until [`finish_publish`](Self::finish_publish).
    pub fn publish_in_background(&mut self) -> Result<Progress, Error> {
        self.note_edited_places();
        self.publisher.start_in_background(&self.published, &self.items, &self.geometry)
    }

    /// Whether a background publish is still working, so that [`finish_publish`](Self::finish_publish) would wait.
    pub fn is_busy(&self) -> bool {
        self.publisher.is_busy()
    }

    /// Waits for the background publish and makes it the current version; `None` if there is none.
    ///
    /// For the same result on every machine, call this a fixed number of ticks after starting it. To never wait,
    /// call it once the world [is not busy](Self::is_busy). If it was cancelled, its edits stay pending.
    pub fn finish_publish(&mut self) -> Result<Option<Changes>, Error> {
        self.publisher.finish(&mut self.published)
    }

    /// Whether a background publish has been started and is yet to be [finished](Self::finish_publish).
    pub fn is_publishing(&self) -> bool {
        self.publisher.is_publishing()
    }

    /// Whether any edit is waiting to be published.
    pub fn has_edits(&self) -> bool {
        self.publisher.has_edits(&self.published, &self.items)
    }

    /// Sets how many threads a large publish uses, up to 1024; 0, the default, means all cores.
    pub fn set_threads(&mut self, threads: usize) -> Result<(), Error> {
        check_threads(threads).map(|()| self.publisher.threads = threads)
    }

    /// How many publishes have changed something.
    pub fn version(&self) -> u64 {
        self.published.version()
    }

    /// A handle through which other threads get the newest published meshes.
    pub fn reader(&self) -> WorldReader {
        self.published.reader().clone()
    }

    /// All that was published since the last call, whoever asked for it; `None` at the first call.
    pub(crate) fn take_journal(&mut self) -> Option<Changes> {
        self.publisher.take_journal()
    }

    /// Counts a tick against the background publish, and says how many it has had; `None` if there is none.
    pub(crate) fn count_publish_tick(&mut self) -> Option<u32> {
        self.publisher.count_tick()
    }
}
