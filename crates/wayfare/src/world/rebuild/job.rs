//! One batch of edits, with a copy of all that is needed to apply it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::agent_mesh::{AgentMesh, Cut, TileData};
use super::air::AirWork;
use super::attach::{Contents, Relinking};
use crate::bake::{Metrics, Parcel};
use crate::carve::{Cutter, Effect, Part, cut};
use crate::error::Error;
use crate::flight::volume::Volume;
use crate::level::area::Areas;
use crate::math::geometry::Rect;
use crate::mesh::filter::{BOLTED, UNLOCKED};
use crate::mesh::{DoorId, DoorPart, Prism, Tile, TileContent, TileCoord};
use crate::tasks::{Progress, Workers};
use crate::world::changes::Changes;
use crate::world::items::AgentType;

/// With fewer tiles than this, waking other threads costs more than it saves.
const WORTH_SHARING: usize = 8;

/// What is known of a tile that the batch may change.
pub struct TileWork {
    /// In the order in which they apply.
    pub cutters: Vec<Cutter>,
    /// The lock of each door among them.
    pub locks: Vec<(u64, u8)>,
    /// Whether an item in it has changed.
    pub is_edited: bool,
}

impl TileWork {
    fn lock_of(&self, door: u64) -> u8 {
        self.locks.iter().find(|lock| lock.0 == door).map_or(UNLOCKED, |lock| lock.1)
    }
}

pub struct Job {
    pub kinds: Vec<AgentMesh>,
    /// How many of them have been published before.
    pub known_kinds: usize,
    pub areas: Areas,
    pub tiles: BTreeMap<TileCoord, TileWork>,
    pub relinking: Relinking,
    /// The tiles to bake again, and the agents to bake them for.
    pub parcels: Vec<Parcel>,
    pub agents: Vec<Metrics>,
    /// Tiles loaded, or with `None` unloaded.
    pub streamed: BTreeMap<TileCoord, Option<TileData>>,
    /// The loaded tiles round which specks are decided again.
    pub sifted: BTreeSet<TileCoord>,
    pub air: Option<AirWork>,
    /// Whether no edit opens ground or makes it cheaper.
    pub only_blocks: bool,
    pub threads: usize,
}

#[derive(Clone)]
pub struct Built {
    pub kinds: Vec<AgentMesh>,
    pub volume: Option<Volume>,
    pub changes: Changes,
}

impl Job {
    pub fn run(&self, progress: &Progress) -> Result<Built, Error> {
        let is_small = self.tiles.len() < WORTH_SHARING
            && self.air.as_ref().is_none_or(|air| air.rebaked.is_empty())
            && self.kinds.len() == self.known_kinds
            && self.areas == *self.kinds[0].mesh.areas();
        let workers = Workers::new(if is_small { 1 } else { self.threads });
        progress.begin(self.parcels.len() + self.kinds.len() * (self.tiles.len() + 1));
        let (mut kinds, mut changes) = (self.kinds.clone(), Changes::default());
        let mut unloaded = kinds[0].mesh.0.unloaded.clone();
        unloaded.reserve(self.streamed.iter().filter(|(_, data)| data.is_none()).map(|(&coord, _)| coord));
        self.streamed.iter().for_each(|(&coord, data)| unloaded.put(coord, data.is_none().then_some(coord)));
        let rebased = self.update_bases(&mut kinds, &unloaded, progress, workers)?;
        for (index, kind) in kinds.iter_mut().enumerate() {
            let mut contents = self.cut_tiles(kind, &rebased[index], progress, workers)?;
            let (body, mesh) = (kind.clearance(), Arc::make_mut(&mut kind.mesh.0));
            mesh.unloaded = unloaded.clone();
            self.relinking.attach(mesh, AgentType(index as u8), body, &mut contents, &mut changes);
            progress.check()?;
            changes.tiles.extend(contents.keys());
            if !contents.is_empty() {
                mesh.replace(contents.into_iter().collect(), self.only_blocks, workers);
            }
            if mesh.header.areas != self.areas {
                changes.costs_changed |=
                    (mesh.header.areas.costs, mesh.header.areas.excluded) != (self.areas.costs, self.areas.excluded);
                mesh.set_areas(self.areas.clone(), workers);
            }
            progress.advance();
        }
        let volume = self.air.as_ref().map(|air| air.run(&self.areas, &mut changes, workers, progress)).transpose()?;
        Ok(Built { kinds, volume, changes })
    }

    /// The new content of each tile that changes, still without links.
    fn cut_tiles(
        &self,
        kind: &mut AgentMesh,
        rebased: &BTreeSet<TileCoord>,
        progress: &Progress,
        workers: Workers,
    ) -> Result<Contents, Error> {
        let tiles: Vec<_> = self.tiles.iter().collect();
        let results = workers.map(&tiles, |&(&coord, work)| {
            progress.check()?;
            progress.advance();
            (work.is_edited || rebased.contains(&coord)).then(|| cut_tile(kind, coord, work)).transpose()
        });
        let mut contents = Contents::new();
        for (&coord, result) in self.tiles.keys().zip(results) {
            let Some(made) = result? else { continue };
            let (content, last) = made.unzip();
            kind.cuts.put(coord, last.filter(|last| !last.cutters.is_empty()));
            let old = kind.mesh.0.linked_tiles.at(coord).map(|(_, linked_tile)| &linked_tile.content);
            let is_same = |old: &TileContent, new: &TileContent| {
                old.tile.has_same_geometry(&new.tile)
                    && old.locks == new.locks
                    && old.prisms == new.prisms
                    && old.doors == new.doors
                    && old.tile.polygons == new.tile.polygons
            };
            if old.zip(content.as_ref()).map_or(old.is_some() || content.is_some(), |(old, new)| !is_same(old, new)) {
                contents.insert(coord, content);
            }
        }
        Ok(contents)
    }
}

/// A tile's content, and the cut that made it; `None` if there is no such tile.
fn cut_tile(kind: &AgentMesh, coord: TileCoord, work: &TileWork) -> Result<Option<(TileContent, Cut)>, Error> {
    let Some(base) = kind.base(coord) else { return Ok(None) };
    let last = kind.cuts.at(coord).map(|(_, last)| last).filter(|last| last.leads_to(base, &work.cutters));
    let mut made = last.map_or_else(|| Cut::new(base), Cut::clone);
    let new = &work.cutters[made.cutters.len()..];
    if !new.is_empty()
        && let Some(tile) = cut(&made.tile, new, kind.clearance(), kind.mesh.tile_size(), &mut made.gates)?
    {
        made.tile = Arc::new(tile);
    }
    made.cutters.extend_from_slice(new);
    // Ground behind two shut doors with different keys stays shut to all.
    let both = |a: u8, b: u8| {
        if a == UNLOCKED || a == b {
            b
        } else if b == UNLOCKED {
            a
        } else {
            BOLTED
        }
    };
    let locks =
        made.gates.iter().map(|gate| gate.doors.iter().map(|&door| work.lock_of(door)).fold(gate.lock, both)).collect();
    let prisms = prisms_in(kind, &base.tile, &work.cutters, |door| work.lock_of(door)).into();
    let doors = doors_in(kind, coord, work).into();
    Ok(Some((TileContent { tile: made.tile.clone(), ends: Vec::new(), locks, prisms, doors }, made)))
}

/// The parts of the doors that may have ground in a tile.
pub fn doors_in(kind: &AgentMesh, coord: TileCoord, work: &TileWork) -> Vec<DoorPart> {
    let (rect, mut doors) = (coord.rect(kind.mesh.tile_size()).grown(kind.clearance().radius), Vec::new());
    for cutter in &work.cutters {
        let Effect::Door(id) = cutter.effect else { continue };
        let parts = cutter.body.parts.iter().filter(|part| Rect::around(part.shadow.iter().copied()).overlaps(rect));
        let prism = |part: &Part| Prism { outline: part.shadow.clone(), heights: part.heights, lock: work.lock_of(id) };
        doors.extend(parts.map(|part| DoorPart { id: DoorId(id), prism: prism(part) }));
    }
    doors
}

/// The parts of a tile's obstacles and shut doors that are at the height of its agents.
pub fn prisms_in(kind: &AgentMesh, tile: &Tile, cutters: &[Cutter], lock_of: impl Fn(u64) -> u8) -> Vec<Prism> {
    let (rect, headroom) = (tile.coord.rect(kind.mesh.tile_size()), kind.clearance().height);
    let ((low, high), mut prisms) = (tile.boxes.bounds, Vec::new());
    let is_near = |part: &Part| Rect::around(part.shadow.iter().copied()).overlaps(rect);
    for cutter in cutters {
        let lock = match cutter.effect {
            Effect::Remove => BOLTED,
            Effect::Door(door) => lock_of(door),
            Effect::Paint(_) => UNLOCKED,
        };
        let is_level = |part: &Part| part.heights[1] > low.y && part.heights[0] < high.y + headroom;
        let parts = cutter.body.parts.iter().filter(|part| lock != UNLOCKED && is_level(part) && is_near(part));
        prisms.extend(parts.map(|part| Prism { outline: part.shadow.clone(), heights: part.heights, lock }));
    }
    prisms
}
