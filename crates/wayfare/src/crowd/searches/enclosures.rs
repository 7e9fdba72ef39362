//! The closed spaces that flight searches have found, so that the next flier need not explore them again.

use std::sync::Arc;

use glam::Vec3;

use crate::crowd::space::AirSpace;
use crate::flight::search::Enclosure;
use crate::flight::volume::{Aabb, ItemAccess};
use crate::world::Changes;

/// This many enclosures are kept, the newest.
const MAX_KNOWN: usize = 32;

#[derive(Clone, Debug, Default)]
pub struct Enclosures(pub Vec<KnownEnclosure>);

#[derive(Clone, Debug)]
pub struct KnownEnclosure {
    pub enclosure: Arc<Enclosure>,
    /// The enclosure holds for fliers of this radius or more that have the same `access`.
    pub radius: f32,
    pub access: ItemAccess,
    /// A box round the enclosure, in metres.
    pub bounds: (Vec3, Vec3),
}

impl KnownEnclosure {
    pub fn new(enclosure: &Arc<Enclosure>, air: &AirSpace) -> Self {
        let (tree, enclosure) = (air.tree(), enclosure.clone());
        Self { bounds: tree.frame.aabb_to_metres(enclosure.aabb), radius: air.radius, access: tree.access, enclosure }
    }

    pub fn is_breached_by(&self, changes: &Changes) -> bool {
        let own = Aabb { min: self.bounds.0, max: self.bounds.1 };
        changes.may_have_opened && changes.air.iter().any(|&(min, max)| own.overlaps(Aabb { min, max }))
    }
}

impl Enclosures {
    /// The enclosures that hold for a flier.
    pub fn of(&self, air: &AirSpace) -> impl Iterator<Item = &Arc<Enclosure>> {
        let (radius, access) = (air.radius, air.tree().access);
        self.0
            .iter()
            .filter(move |known| known.radius <= radius && known.access == access)
            .map(|known| &known.enclosure)
    }

    pub fn add(&mut self, found: KnownEnclosure) {
        self.0.retain(|known| (known.radius, known.access, known.bounds) != (found.radius, found.access, found.bounds));
        self.0.drain(..(self.0.len() + 1).saturating_sub(MAX_KNOWN));
        self.0.push(found);
    }
}
