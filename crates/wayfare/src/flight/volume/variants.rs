//! Variants of a volume, for fliers that hold keys or keep out of areas.
//!
//! A variant is made when it is first asked for, and shares all cells except those of the doors and areas in which it
//! differs. It follows from the volume alone, so no answer depends on whether it was cached.

use std::sync::Arc;

use super::items::ItemAccess;
use super::octree::{Octree, Variants, Volume};
use crate::mesh::filter::Filter;
use crate::tasks::{Progress, Workers};

/// An edit patches at most this many variants, which bounds its cost. The others are dropped, and made again on demand.
const CARRIED: usize = 8;

impl Volume {
    /// The volume in which the doors that a filter opens are free, and the areas that it excludes are solid.
    #[inline]
    pub(crate) fn filtered(&self, filter: &Filter) -> &Self {
        let (tree, in_use) = (&*self.0, self.0.items.in_use);
        let excluded = (tree.areas.excluded & !filter.included) | filter.excluded;
        let access = ItemAccess { keys: filter.keys & in_use.keys, excluded: excluded & in_use.excluded };
        if access == tree.access { self } else { self.variant(access) }
    }

    /// Returns the volume that the level alone makes, or `None` if this one has no items anyway.
    pub(crate) fn without_items(&self) -> Option<Self> {
        let (root, items, access, variants) =
            (self.0.base.clone(), Arc::default(), ItemAccess::default(), Variants::default());
        (!self.0.items.all.is_empty())
            .then(|| Self(Arc::new(Octree { root, items, access, variants, ..(*self.0).clone() })))
    }

    fn variant(&self, access: ItemAccess) -> &Self {
        let mut list = &self.0.variants;
        loop {
            let (volume, rest) = &**list.0.get_or_init(|| Box::new((self.0.with_access(access), Variants::default())));
            if volume.0.access == access {
                return volume;
            }
            list = rest;
        }
    }
}

impl Octree {
    fn with_access(&self, access: ItemAccess) -> Volume {
        let differs = |role| access.is_stopped_by(role) != self.access.is_stopped_by(role);
        let differing = self.items.all.iter().filter(|item| differs(item.def.kind));
        let dirty: Vec<_> = differing.map(|item| self.frame.bricks_round(item.reach())).collect();
        let mut tree = Self { access, variants: Variants::default(), ..self.clone() };
        tree.fill(&dirty, Workers::ONE, &Progress::new());
        Volume(Arc::new(tree))
    }

    /// Updates the variants after an edit of the items. `patch` brings the cells of one variant up to date.
    pub(super) fn carry_variants(&mut self, patch: impl Fn(&mut Self)) {
        let old = std::mem::take(&mut self.variants);
        let old = std::iter::successors(old.0.get(), |entry| entry.1.0.get()).take(CARRIED);
        self.variants = old.fold(Variants::default(), |rest, entry| {
            let mut tree = Self { access: entry.0.0.access, root: entry.0.0.root.clone(), ..self.clone() };
            patch(&mut tree);
            Variants(Box::new((Volume(Arc::new(tree)), rest)).into())
        });
    }

    /// Replaces the areas' default costs and exclusions.
    pub fn set_areas(&mut self, areas: &crate::level::area::Areas) {
        (self.areas, self.variants) = (Arc::new(areas.clone()), Variants::default());
    }
}
