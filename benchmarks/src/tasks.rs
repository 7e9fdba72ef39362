//! What Wayfare's search for neighbours needs of its threads, for peers that run on one.

/// As in the library.
pub const CHUNK: usize = 128;

pub struct Team;

impl Team {
    /// Calls `work` once for each chunk, with the index of the chunk's first item.
    pub fn each<T>(&mut self, chunks: impl Iterator<Item = T>, work: impl Fn(usize, T)) {
        chunks.enumerate().for_each(|(number, chunk)| work(number * CHUNK, chunk));
    }
}
