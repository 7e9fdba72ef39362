//! What an agent knows when it chooses a velocity.

use super::disc::Disc;
use super::program::Limits;

/// What else is near an agent.
pub trait Scenery<V> {
    /// Adds the limits from obstacles.
    fn obstacles(&self, wanted: V, limits: &mut Limits<V>);

    /// Visits the walls within `reach`, each by the unit vector away from it and its distance.
    fn walls(&self, reach: f32, visit: impl FnMut(V, f32));
}

/// What an agent brings to its choice.
#[derive(Clone, Copy, Debug)]
pub struct Situation<V> {
    pub index: u32,
    /// The seconds since its last choice, and the most until its next.
    pub elapsed: f32,
    pub interval: f32,
    /// The seconds that it keeps behind the one ahead.
    pub headway: f32,
    /// How much it has been held up lately, from 0 to 1.
    pub pressure: f32,
    /// The gap that it likes to keep from others.
    pub separation: f32,
    /// Those of its last choice. The second is `None` if it is to be found anew.
    pub deflection: V,
    pub off_wall: Option<V>,
}

/// A neighbour, as an agent sees it.
pub struct Other<'a, V> {
    pub disc: &'a Disc<V>,
    pub offset: V,
    pub toward: V,
    pub gap: f32,
    pub radii: f32,
}
