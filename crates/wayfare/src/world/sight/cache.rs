//! Keeps the forests of a world's last sight, and updates them when it is asked for the next.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::supplied::SuppliedForest;
use super::surfaces::surface_of;
use crate::error::Error;
use crate::level::{GeometryId, TriMesh};
use crate::sight::{Body, Forest, Sight, SightBlocker};
use crate::world::replaced::{BlockingItem, Replaced};
use crate::world::state::World;

#[derive(Default)]
pub struct SightCache(Mutex<Forests>);

#[derive(Clone, Default)]
struct Forests {
    level: Arc<Forest>,
    items: Arc<Forest>,
    supplied: SuppliedForest,
    /// The items that the forest was made from, in the order of their blockers, each with its surface.
    surfaces: Arc<Vec<(BlockingItem, Arc<TriMesh>)>>,
    /// The world's count of changes to the level and to the items, when each forest was updated.
    level_changes: Option<u64>,
    item_changes: Option<u64>,
}

impl SightCache {
    /// Returns a cache for a world with another history, which checks the forests before it uses them.
    pub fn outdated(&self) -> Self {
        Self(Mutex::new(Forests { level_changes: None, item_changes: None, ..self.lock().clone() }))
    }

    fn lock(&self) -> MutexGuard<'_, Forests> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Clone for SightCache {
    fn clone(&self) -> Self {
        Self(Mutex::new(self.lock().clone()))
    }
}

impl Forests {
    fn set_items(&mut self, mut items: Vec<BlockingItem>) -> Result<(), Error> {
        items.sort_by_key(|item| item.blocker);
        let mut old = self.surfaces.iter().peekable();
        let with_surface = |item: BlockingItem| {
            while old.next_if(|old| old.0.blocker < item.blocker).is_some() {}
            let unchanged = old.next_if(|old| old.0 == item).map(|old| Ok(old.1.clone()));
            unchanged.unwrap_or_else(|| surface_of(&item).map(Arc::new)).map(|surface| (item, surface))
        };
        self.surfaces = Arc::new(items.into_iter().map(with_surface).collect::<Result<_, _>>()?);
        let bodies = Vec::from_iter(self.surfaces.iter().map(|(item, surface)| (item.blocker, surface.clone())));
        self.items = Arc::new(self.items.updated(&bodies));
        Ok(())
    }
}

impl World {
    /// The lines of sight of the published world: its level, its enabled obstacles and its shut doors. An obstacle that is
    /// not carving needs no publish, so it counts where it last moved to, within its `move_threshold`. Nor do
    /// [supplied triangles](Self::supply_tile), which count until their tile is dropped.
    ///
    /// The result never changes, so ask again after edits. The first call indexes the level. Later ones index only what has
    /// changed, and cost next to nothing if nothing has.
    ///
    /// A world that was loaded or merged must first be [given its level](Self::set_level).
    pub fn sight(&self) -> Result<Sight, Error> {
        let (level_changes, item_publishes) = self.publisher.sight_changes();
        let item_changes = item_publishes + self.items.immediate_edits();
        let mut forests = self.sight.lock();
        if forests.level_changes != Some(level_changes) {
            forests.level = Arc::new(forests.level.updated(&self.published_geometry()?));
            forests.level_changes = Some(level_changes);
        }
        if forests.item_changes != Some(item_changes) {
            let items = self.undo_unpublished(self.items.blocking_items(), |replaced| &replaced.items);
            forests.set_items(items.map(|(_, item)| item).collect())?;
            forests.item_changes = Some(item_changes);
        }
        forests.supplied.update(self.geometry.around.iter().flat_map(|around| around.supplied_tiles()))?;
        let all = [&forests.level, &forests.items, &forests.supplied.forest].map(Arc::clone);
        Ok(Sight::from_forests(self.mesh().origin(), all))
    }

    fn published_geometry(&self) -> Result<Vec<Body>, Error> {
        let cause = "needs the level's triangles, which a .nav file does not hold; make the world with `World::bake`, \
                     or call `set_level`";
        let meshes = self.geometry.shared_meshes().ok_or_else(|| Error::value("sight", cause))?;
        let published = self.undo_unpublished(meshes, |replaced| &replaced.geometry);
        Ok(published.map(|(id, mesh)| (SightBlocker::Geometry(GeometryId(id)), mesh)).collect())
    }

    /// Turns values as last edited into the published ones, in the order of their ids.
    fn undo_unpublished<K: Copy + Ord, T: Clone>(
        &self,
        edited: impl Iterator<Item = (K, T)>,
        old_values: impl Fn(&Replaced) -> &BTreeMap<K, Option<T>>,
    ) -> impl Iterator<Item = (K, T)> {
        let old = self.publisher.batches().flat_map(|batch| old_values(&batch.replaced));
        let mut all = Vec::from_iter(old.map(|(&id, value)| (id, value.clone())));
        all.extend(edited.map(|(id, value)| (id, Some(value))));
        // The sort is stable, so the oldest value of each id stays first.
        all.sort_by_key(|entry| entry.0);
        all.dedup_by_key(|entry| entry.0);
        all.into_iter().filter_map(|(id, value)| Some((id, value?)))
    }
}
