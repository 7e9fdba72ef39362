//! Pockets are the parts of a volume that the level seals off from its largest part.
//!
//! They serve only to prove that a goal is out of reach. An item cannot open a way through the level, so items leave
//! the pockets as they are. A pocket near which the level changes is forgotten.

use std::sync::Arc;

use super::aabb::Aabb;

#[derive(Clone, Debug, Default)]
pub struct Pockets {
    /// Morton codes in order, each with the pocket that the free cells from there on are in.
    pub runs: Arc<[(u64, u32)]>,
    /// A box round each pocket; `None` for the largest part, and for a pocket that has been forgotten.
    pub aabbs: Vec<Option<Aabb>>,
}

impl Pockets {
    /// Forgets the pockets that a change within these boxes may have opened.
    pub fn breach(this: &mut Arc<Self>, dirty: &[Aabb]) {
        let is_touched = |aabb: &Aabb| dirty.iter().any(|dirty| dirty.overlaps(aabb.grown(0.5)));
        if this.aabbs.iter().flatten().any(is_touched) {
            Arc::make_mut(this).aabbs.iter_mut().for_each(|aabb| _ = aabb.take_if(|aabb| is_touched(aabb)));
        }
    }

    pub fn memory(&self) -> usize {
        size_of_val(&*self.runs) + size_of_val(&*self.aabbs)
    }
}
