//! The store of a world's items: its fields, its ids, its areas and its tile indices.
//!
//! The methods for each kind of item are in `obstacles`, `area_volumes`, `doors` and `links`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::link::Link;
use super::shaped::{AreaVolume, Door};
use super::tracked_obstacle::TrackedObstacle;
use crate::carve::Cutter;
use crate::error::Error;
use crate::level::area::{Area, Areas};
use crate::math::geometry::Rect;
use crate::world::tile_index::TileIndex;

/// A world's areas, obstacles, area volumes, doors and links, as last edited.
#[derive(Clone)]
pub struct ItemStore {
    pub(super) areas: Areas,
    /// The highest area that an edit has given to an area volume or a link. A publish needs it to be defined still.
    pub(super) highest_area: Area,
    /// One series of ids serves every kind of item, and no id is used twice.
    pub(super) next_id: u64,
    pub(super) obstacles: BTreeMap<u64, TrackedObstacle>,
    /// The obstacles that are waiting to count as stationary.
    pub(super) moving: BTreeSet<u64>,
    /// The obstacles that agents steer round, since they do not carve.
    pub(super) avoided: BTreeSet<u64>,
    pub(super) area_volumes: BTreeMap<u64, AreaVolume>,
    pub(super) doors: BTreeMap<u64, Door>,
    pub(super) links: BTreeMap<u64, Arc<Link>>,
    /// What each carving obstacle, each area volume and each door does to the mesh.
    pub(super) cutters: BTreeMap<u64, Cutter>,
    pub(super) cutter_index: TileIndex,
    pub(super) link_index: TileIndex,
    /// It only tells the world's sight when to look again, and is not saved.
    pub(super) immediate_edits: u64,
}

/// How far beyond its own outline an item can affect the mesh of agents with this radius, in metres.
pub(super) fn margin_for(radius: f32) -> f32 {
    1.1 * radius + 0.02
}

impl ItemStore {
    /// Makes an empty store, whose indices have no margin until [`reindex`](Self::reindex) is called.
    pub fn new(areas: Areas, tile_size: f32) -> Self {
        Self {
            areas,
            highest_area: Area::GROUND,
            next_id: 0,
            obstacles: BTreeMap::new(),
            moving: BTreeSet::new(),
            avoided: BTreeSet::new(),
            area_volumes: BTreeMap::new(),
            doors: BTreeMap::new(),
            links: BTreeMap::new(),
            cutters: BTreeMap::new(),
            cutter_index: TileIndex::new(tile_size, 0.0),
            link_index: TileIndex::new(tile_size, 0.0),
            immediate_edits: 0,
        }
    }

    pub fn areas(&self) -> &Areas {
        &self.areas
    }

    pub fn areas_mut(&mut self) -> &mut Areas {
        &mut self.areas
    }

    pub fn highest_area(&self) -> Area {
        self.highest_area
    }

    pub fn note_area_in_use(&mut self, area: Area) {
        self.highest_area = self.highest_area.max(area);
    }

    /// Refuses an area that is not defined.
    pub fn check_area(&self, area: Area) -> Result<(), Error> {
        let cause = || Error::value("area", format!("number {} is not defined in this world", area.index()));
        self.areas.name(area).map(drop).ok_or_else(cause)
    }

    /// Finds the id of the first obstacle, door or link with this name.
    pub fn find(&self, name: &str) -> Option<u64> {
        let obstacles = self.obstacles.iter().map(|(id, tracked)| (id, &tracked.obstacle.name));
        let doors = self.doors.iter().map(|(id, door)| (id, &door.name));
        let links = self.links.iter().map(|(id, link)| (id, &link.name));
        obstacles.chain(doors).chain(links).find(|item| item.1 == name && !name.is_empty()).map(|item| *item.0)
    }

    /// How far beyond its own outline an item can affect the mesh of any agent type, in metres.
    pub fn margin(&self) -> f32 {
        self.cutter_index.margin()
    }

    /// Rebuilds both tile indices, with the margin for agents of up to this radius.
    pub fn reindex(&mut self, max_radius: f32) {
        let empty = self.cutter_index.empty_with_margin(margin_for(max_radius));
        let (mut cutter_index, mut link_index) = (empty.clone(), empty);
        self.cutter_rects().for_each(|(id, rect)| cutter_index.insert(id, rect));
        self.link_rects().for_each(|(id, rect)| link_index.insert(id, rect));
        (self.cutter_index, self.link_index) = (cutter_index, link_index);
    }

    pub(super) fn cutter_rects(&self) -> impl Iterator<Item = (u64, Rect)> {
        self.cutters.iter().map(|(&id, cutter)| (id, cutter.body.rect()))
    }

    pub(super) fn link_rects(&self) -> impl Iterator<Item = (u64, Rect)> {
        self.links.iter().flat_map(|(&id, link)| link.rects().map(|rect| (id, rect)))
    }

    /// Uses up the next id. Callers first check the new item, so that one that is refused takes no id.
    pub(super) fn take_id(&mut self) -> u64 {
        self.next_id += 1;
        self.next_id - 1
    }
}
