//! What a world holds, and what it has yet to publish.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{Quat, Vec3};

use super::changes::Changes;
use super::index::TileIndex;
use super::items::{AreaVolume, Door, Link, Obstacle};
use super::level::LevelRecord;
use super::reader::WorldReader;
use super::rebuild::Built;
use super::rebuild::{AgentMesh, TileData, links_of};
use crate::bake::Source;
use crate::carve::{Body, Cutter, Effect};
use crate::flight::volume::Volume;
use crate::level::area::{Area, Areas};
use crate::math::geometry::{Rect, lift};
use crate::mesh::{LinkId, NavMesh, TileCoord};
use crate::tasks::Background;

/// Meshes for one or more sizes of agent and a volume for fliers, with the obstacles, areas, doors, links and tiles that come and go.
///
/// Edits wait until [`publish`](Self::publish) applies them all in one step, at a cost that depends only on the tiles
/// that they touch. A [`NavMesh`] taken from the world never changes, so a search never sees half of an edit.
///
/// ```
/// # use wayfare::*;
/// # let mut level = Level::new();
/// # level.add(&TriMesh::cuboid([40.0, 2.0, 40.0])?, Affine3A::from_translation(-Vec3::Y))?;
/// let mut world = World::bake(&level, &[BakeSettings::default()])?;
/// let barrel = world.add_obstacle(Obstacle::new(Shape::cylinder(0.5, 1.0), [0.0, 0.5, 0.0]))?;
/// world.publish()?;
///
/// let (from, to) = ([-5.0, 0.0, 0.0], [5.0, 0.0, 0.0]);
/// let mut query = world.mesh().query();
/// assert!(query.raycast(from, to, &Filter::default())?.blocked);
///
/// world.remove_obstacle(barrel)?;
/// world.publish()?;
/// query.set_mesh(world.mesh());
/// assert!(!query.raycast(from, to, &Filter::default())?.blocked);
/// # Ok::<(), Error>(())
/// ```
pub struct World {
    /// As published.
    pub(super) kinds: Vec<AgentMesh>,
    pub(super) volume: Option<Volume>,
    pub(super) version: u64,
    pub(super) reader: WorldReader,
    pub(super) areas: Areas,
    /// Of those that volumes and links have used.
    pub(super) highest_area: Area,
    /// One series of ids serves every kind of item.
    pub(super) next_id: u64,
    pub(super) obstacles: BTreeMap<u64, Tracked>,
    /// The obstacles that are waiting to be stationary.
    pub(super) moving: BTreeSet<u64>,
    /// Those that agents steer round, since they do not carve.
    pub(super) loose: BTreeSet<u64>,
    pub(super) volumes: BTreeMap<u64, AreaVolume>,
    pub(super) doors: BTreeMap<u64, Door>,
    pub(super) links: BTreeMap<u64, Arc<Link>>,
    /// What the obstacles, volumes and doors do to the mesh.
    pub(super) cutters: BTreeMap<u64, Cutter>,
    pub(super) cutter_index: TileIndex,
    pub(super) link_index: TileIndex,
    pub(super) source: Option<Arc<Source>>,
    /// A world that has a source has this too.
    pub(super) level: Option<Arc<LevelRecord>>,
    /// Tiles whose geometry has changed since they were baked, so that loading one bakes it again.
    pub(super) outdated: BTreeSet<TileCoord>,
    pub(super) pending: Pending,
    pub(super) running: Option<Running>,
    pub(super) threads: usize,
    /// What has been published since a crowd last looked; `None` if none ever did.
    pub(super) journal: Option<Changes>,
}

/// An obstacle and how it has moved.
#[derive(Clone, Debug)]
pub struct Tracked {
    pub obstacle: Obstacle,
    /// Where it was when it last counted as having moved, and where it carves.
    pub anchor: (Vec3, Quat),
    /// Seconds until it is stationary; 0 if it is.
    pub wait: f32,
    /// How far its furthest point is from its zero point.
    pub extent: f32,
}

/// The edits since the last publish.
#[derive(Clone, Default)]
pub struct Pending {
    pub cut: BTreeSet<TileCoord>,
    pub locked: BTreeSet<TileCoord>,
    pub baked: BTreeSet<TileCoord>,
    pub streamed: BTreeMap<TileCoord, Option<TileData>>,
    pub links: BTreeSet<u64>,
    /// Where edited links had their ends.
    pub link_rects: Vec<Rect>,
    /// Types that are yet to get their tiles.
    pub kinds: Vec<AgentMesh>,
    pub bounds: Vec<(Vec3, Vec3)>,
    pub may_open: bool,
    /// Boxes in which the volume's obstacles, and its geometry, have changed.
    pub refilled: Vec<(Vec3, Vec3)>,
    pub rebaked: Vec<(Vec3, Vec3)>,
}

impl Pending {
    /// Takes back a batch that was not published. It is older than the edits here.
    pub fn restore(&mut self, mut older: Self) {
        self.cut.append(&mut older.cut);
        self.locked.append(&mut older.locked);
        self.baked.append(&mut older.baked);
        self.links.append(&mut older.links);
        self.link_rects.append(&mut older.link_rects);
        self.bounds.append(&mut older.bounds);
        self.refilled.append(&mut older.refilled);
        self.rebaked.append(&mut older.rebaked);
        self.may_open |= older.may_open;
        older.streamed.append(&mut self.streamed);
        older.kinds.append(&mut self.kinds);
        (self.streamed, self.kinds) = (older.streamed, older.kinds);
    }
}

/// A batch that is being built in the background.
#[derive(Clone)]
pub struct Running {
    pub batch: Pending,
    /// How many ticks of a crowd have begun since it was started.
    pub age: u32,
    pub work: Arc<Background<Built>>,
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("World").field("version", &self.version).field("mesh", self.mesh()).finish_non_exhaustive()
    }
}

impl World {
    /// A world with one agent type, whose mesh this is. The mesh's links become the world's; whatever was carved
    /// into it stays for good.
    pub fn new(mesh: NavMesh) -> Self {
        let links = links_of(&mesh.0);
        let mut world = Self::of_kinds(vec![AgentMesh::new(mesh)]);
        for (LinkId(id), link) in links {
            world.next_id = world.next_id.max(id.saturating_add(1));
            world.links.insert(id, Arc::new(link));
        }
        world.reindex(0.0);
        world
    }

    pub(super) fn of_kinds(kinds: Vec<AgentMesh>) -> Self {
        let index = TileIndex::new(kinds[0].mesh.tile_size(), 0.0);
        let mut world = Self {
            volume: None,
            version: 0,
            reader: WorldReader::new(kinds.iter().map(|kind| kind.mesh.clone()).collect()),
            areas: kinds[0].mesh.areas().clone(),
            kinds,
            highest_area: Area::GROUND,
            next_id: 0,
            obstacles: BTreeMap::new(),
            moving: BTreeSet::new(),
            loose: BTreeSet::new(),
            volumes: BTreeMap::new(),
            doors: BTreeMap::new(),
            links: BTreeMap::new(),
            cutters: BTreeMap::new(),
            cutter_index: index.clone(),
            link_index: index,
            source: None,
            level: None,
            outdated: BTreeSet::new(),
            pending: Pending::default(),
            running: None,
            threads: 0,
            journal: None,
        };
        world.reindex(0.0);
        world
    }

    /// The published mesh of the first agent type.
    pub fn mesh(&self) -> &NavMesh {
        &self.kinds[0].mesh
    }

    /// How many publishes have changed something.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// A handle through which other threads get the newest published meshes.
    pub fn reader(&self) -> WorldReader {
        self.reader.clone()
    }

    /// The areas, unpublished changes included.
    pub fn areas(&self) -> &Areas {
        &self.areas
    }

    /// The areas, for defining more and changing their default costs and include bits. No polygon is rebuilt for that.
    pub fn areas_mut(&mut self) -> &mut Areas {
        &mut self.areas
    }

    /// The id of the first obstacle, door or link of this name, as bits. No two items of a world have the same bits, so
    /// [`ObstacleId::from_bits`](crate::ObstacleId::from_bits) and its like make an id of the wrong kind a stale one.
    pub fn find_item(&self, name: &str) -> Option<u64> {
        let obstacles = self.obstacles.iter().map(|(id, item)| (id, &item.obstacle.name));
        let doors = self.doors.iter().map(|(id, item)| (id, &item.name));
        let links = self.links.iter().map(|(id, item)| (id, &item.name));
        obstacles.chain(doors).chain(links).find(|item| item.1 == name && !name.is_empty()).map(|item| *item.0)
    }

    pub(super) fn show_readers(&self) {
        self.reader.store(self.kinds.iter().map(|kind| kind.mesh.clone()).collect(), self.volume.clone());
    }

    /// Every type, published or not.
    pub(super) fn all_kinds(&self) -> impl Iterator<Item = &AgentMesh> {
        let running = self.running.iter().flat_map(|running| &running.batch.kinds);
        self.kinds.iter().chain(running).chain(&self.pending.kinds)
    }

    pub(super) fn new_id(&mut self) -> u64 {
        self.next_id += 1;
        self.next_id - 1
    }

    /// Builds the indices anew, with room for every type and for one of `radius`.
    pub(super) fn reindex(&mut self, radius: f32) {
        let radius = self.all_kinds().map(|kind| kind.clearance().radius).fold(radius, f32::max);
        self.cutter_index = TileIndex::new(self.mesh().tile_size(), 1.1 * radius + 0.02);
        self.link_index = self.cutter_index.clone();
        self.cutters.iter().for_each(|(&id, cutter)| self.cutter_index.insert(id, cutter.body.rect()));
        for (&id, link) in &self.links {
            link.rects().into_iter().for_each(|rect| self.link_index.insert(id, rect));
        }
    }

    /// Replaces what an item does to the mesh.
    pub(super) fn set_cutter(&mut self, id: u64, new: Option<(Body, Effect)>) {
        if let Some(old) = self.cutters.remove(&id) {
            self.cutter_index.remove(id, old.body.rect());
            let tiles = self.touch(&old);
            self.pending.cut.extend(tiles);
            self.pending.may_open = true;
        }
        if let Some(new) = new.map(|(body, effect)| Cutter { body: Arc::new(body), effect }) {
            self.cutter_index.insert(id, new.body.rect());
            let tiles = self.touch(&new);
            self.pending.cut.extend(tiles);
            self.pending.may_open |= matches!(new.effect, Effect::Paint(_));
            self.cutters.insert(id, new);
        }
    }

    /// Notes that the ground under a cutter changes, and returns its tiles.
    pub(super) fn touch(&mut self, cutter: &Cutter) -> Vec<TileCoord> {
        let (rect, (low, high)) = (cutter.body.rect(), cutter.body.bounds);
        let (margin, below) = match cutter.effect {
            Effect::Paint(_) => (0.01, 0.1),
            _ => (self.cutter_index.margin, self.all_kinds().map(|kind| kind.clearance().height).fold(0.0, f32::max)),
        };
        if self.volume.is_some() {
            self.pending.refilled.push(cutter.body.bounds);
        }
        self.pending.bounds.push((lift(rect.min - margin, low.y - below), lift(rect.max + margin, high.y + 0.1)));
        if !self.cutter_index.is_vast(rect) {
            return self.cutter_index.tiles(rect).collect();
        }
        // Tiles that do not exist yet are cut when they come, unless they are being built right now.
        let (rect, size) = (rect.grown(self.cutter_index.margin), self.mesh().tile_size());
        let present = self.kinds.iter().flat_map(|kind| kind.bases.within(rect, size)).map(|(_, base)| base.tile.coord);
        present
            .chain(
                self.running
                    .iter()
                    .flat_map(|running| running.batch.baked.iter().chain(running.batch.streamed.keys()).copied()),
            )
            .collect()
    }
}
