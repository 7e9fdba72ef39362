//! Brings the uncut tiles up to date with new geometry and with streaming.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::agent_mesh::{AgentMesh, Base};
use super::job::Job;
use crate::bake::{Metrics, bake_parcels, resize_tiles, without_specks};
use crate::error::Error;
use crate::mesh::{Table, Tile, TileCoord};
use crate::tasks::{Progress, Workers};

impl Job {
    /// Updates every type's bases, and returns for each the tiles whose base changed.
    pub(super) fn update_bases(
        &self,
        kinds: &mut [AgentMesh],
        unloaded: &Table<TileCoord>,
        progress: &Progress,
        workers: Workers,
    ) -> Result<Vec<BTreeSet<TileCoord>>, Error> {
        let mut baked = bake_parcels(&self.parcels, &self.agents, progress, workers)?.into_iter();
        let mut changed: Vec<BTreeSet<TileCoord>> = Vec::with_capacity(kinds.len());
        let mut root = 0;
        for index in 0..kinds.len() {
            let mut touched = BTreeSet::new();
            let fresh: Fresh = match kinds[index].parent {
                None => {
                    kinds[index]
                        .bases
                        .reserve(self.streamed.iter().filter(|(_, data)| data.is_some()).map(|(&coord, _)| coord));
                    for (&coord, data) in &self.streamed {
                        kinds[index].bases.put(coord, data.as_ref().and_then(|data| data.bases[root].1.clone()));
                        touched.insert(coord);
                    }
                    root += 1;
                    self.parcels.iter().map(|parcel| parcel.coord).zip(baked.next().unwrap_or_default()).collect()
                }
                Some(parent) => {
                    let mut coords: BTreeSet<TileCoord> =
                        changed[parent].iter().flat_map(|coord| coord.around()).collect();
                    if index >= self.known_kinds {
                        coords.extend(kinds[parent].bases.iter().map(|(_, base)| base.tile.coord));
                    }
                    resized(
                        &kinds[parent],
                        kinds[index].clearance().radius,
                        &Vec::from_iter(coords),
                        progress,
                        workers,
                    )?
                }
            };
            let near = fresh.keys().chain(&self.sifted).flat_map(|coord| coord.around()).collect();
            install(&mut kinds[index], fresh, &mut touched);
            sift(&mut kinds[index], near, unloaded, &mut touched)?;
            changed.push(touched);
        }
        Ok(changed)
    }
}

type Fresh = BTreeMap<TileCoord, Option<Arc<Tile>>>;

fn resized(
    parent: &AgentMesh,
    radius: f32,
    coords: &[TileCoord],
    progress: &Progress,
    workers: Workers,
) -> Result<Fresh, Error> {
    let Some(settings) = parent.mesh.0.header.baked_settings() else { return Ok(Fresh::new()) };
    let find = |coord| parent.base(coord).map(|base| &*base.tile);
    let tiles = resize_tiles(coords, find, &Metrics::new(settings).for_radius(radius), progress, workers)?;
    Ok(coords.iter().copied().zip(tiles).collect())
}

/// Puts freshly baked tiles in place.
fn install(kind: &mut AgentMesh, fresh: Fresh, touched: &mut BTreeSet<TileCoord>) {
    kind.bases.reserve(fresh.iter().filter(|(_, tile)| tile.is_some()).map(|(&coord, _)| coord));
    for (coord, tile) in fresh {
        let old = kind.base(coord).map(|base| &base.whole);
        if old.map(|old| (&old.polygons, &old.geometry)) != tile.as_ref().map(|new| (&new.polygons, &new.geometry)) {
            kind.bases.put(coord, tile.map(Base::new));
            touched.insert(coord);
        }
    }
}

/// Decides again which islands in these tiles are specks.
fn sift(
    kind: &mut AgentMesh,
    near: BTreeSet<TileCoord>,
    unloaded: &Table<TileCoord>,
    touched: &mut BTreeSet<TileCoord>,
) -> Result<(), Error> {
    let Some(settings) = kind.mesh.0.header.baked_settings().cloned().filter(|_| !near.is_empty()) else {
        return Ok(());
    };
    let (metrics, bases) = (Metrics::new(&settings), kind.bases.clone());
    for (coord, (_, base)) in near.into_iter().filter_map(|coord| Some((coord, bases.at(coord)?))) {
        let tile = without_specks(
            &base.whole,
            |coord| bases.at(coord).map(|(_, base)| &*base.whole),
            |coord| unloaded.at(coord).is_some(),
            settings.min_island_area,
            &metrics,
        )?;
        if tile.polygons != base.tile.polygons {
            kind.bases.put(coord, Some(Base { tile, ..base.clone() }));
            touched.insert(coord);
        }
    }
    Ok(())
}
