//! The stage of a publish that attaches links: it snaps the ends of each lane to the mesh, and stores them in tiles.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::Vec3;

use crate::carve::{Clearance, PlacedShape};
use crate::math::geometry::{Rect, to_xz};
use crate::mesh::filter::BOLTED;
use crate::mesh::{LinkEnd, LinkId, MeshData, MeshPoint, TileContent, TileCoord};
use crate::world::agent_type::AgentType;
use crate::world::changes::Changes;
use crate::world::edits::EditBatch;
use crate::world::items::{ItemStore, Link};

/// Finds where a link's end attaches. An end in an unloaded tile waits for that tile, whatever else is near. A door
/// with a key does not block the snap, since the end then lands on the door's ground and is locked with it.
pub fn attach_point(mesh: &MeshData, end: Vec3, reach: f32) -> Option<MeshPoint> {
    let is_unloaded = mesh.is_unloaded(TileCoord::containing(to_xz(end), mesh.header.tile_size));
    if is_unloaded { None } else { mesh.snap(end, reach, |_, _, _| true, |lock| lock == BOLTED) }
}

/// Whether a body is in the way of an agent that leaps level from the higher end to above the lower, and then down.
pub fn blocks_leap(body: &PlacedShape, [from, to]: [Vec3; 2], agent: Clearance) -> bool {
    /// A body that reaches less than this many metres above the feet or below the head does not block.
    const HEIGHT_TOLERANCE: f32 = 0.05;
    let (high, low) = if from.y < to.y { (to, from) } else { (from, to) };
    // An end lies a full radius from a carved obstacle, which must not count as being in the way.
    let (radius, head) = (0.9 * agent.radius, high.y + agent.height - HEIGHT_TOLERANCE);
    body.is_near([high, low].map(to_xz), radius, [high.y + HEIGHT_TOLERANCE, head])
        || body.is_near([to_xz(low); 2], radius, [low.y + HEIGHT_TOLERANCE, head])
}

/// Both ends of each lane that has mesh at both and none of the `blockers` in its way, each with its tile.
fn attached_ends(
    mesh: &MeshData,
    id: LinkId,
    link: &Link,
    blockers: &[Arc<PlacedShape>],
    agent: Clearance,
) -> Vec<(TileCoord, LinkEnd)> {
    let mut ends = Vec::new();
    for (points, lane) in link.lanes().zip(0..) {
        let [Some(from), Some(to)] = points.map(|end| attach_point(mesh, end, link.snap + agent.radius)) else {
            continue;
        };
        if blockers.iter().any(|body| blocks_leap(body, [from.position, to.position], agent)) {
            continue;
        }
        let tile = |point: MeshPoint| mesh.linked_tile(point.poly_ref.slot).tile().coord;
        let (cost, area, tag) = (link.cost.unwrap_or(from.position.distance(to.position)), link.area, link.tag);
        for (near, far, end, departs) in [(from, to, 2 * lane, true), (to, from, 2 * lane + 1, link.two_way)] {
            let (poly, at) = (near.poly_ref.index, near.position);
            ends.push((tile(near), LinkEnd { link: id, end, poly, at, far: tile(far), cost, area, departs, tag }));
        }
    }
    ends
}

/// Rebuilds links from the ends that a mesh stores. Each is wide enough to span its lanes, and has the defaults for
/// what a mesh does not store.
pub fn links_of(mesh: &MeshData) -> Vec<(LinkId, Link)> {
    let mut ends: Vec<&LinkEnd> = mesh.linked_tiles.iter().flat_map(|(_, linked)| &linked.content.ends).collect();
    ends.sort_by_key(|end| (end.link, end.end));
    let link = |ends: &[&LinkEnd]| {
        let &[from, to, ..] = ends else { return None };
        let width = ends.iter().step_by(2).map(|end| 2.0 * end.at.distance(from.at)).fold(0.0, f32::max).min(100.0);
        let cost = Some(from.cost.min(1e6));
        Some((
            from.link,
            Link { two_way: to.departs, width, area: from.area, cost, tag: from.tag, ..Link::new(from.at, to.at) },
        ))
    };
    ends.chunk_by(|a, b| a.link == b.link).filter_map(link).filter(|(_, link)| link.validate().is_ok()).collect()
}

/// The new content of each tile that changes; `None` if the tile is removed.
pub type ChangedTiles = BTreeMap<TileCoord, Option<TileContent>>;

/// The links that a batch of edits may move, with a copy of all that is needed to attach them.
pub struct RelinkJob {
    /// The links that were edited or are near the tiles that may change; `None` for one that was removed.
    links: BTreeMap<LinkId, Option<Arc<Link>>>,
    /// For each of those links that can be blocked: the obstacles and shut doors near it.
    blockers: BTreeMap<LinkId, Vec<Arc<PlacedShape>>>,
    /// The tiles that may hold old ends of those links.
    tiles: BTreeSet<TileCoord>,
}

impl RelinkJob {
    /// Gathers the links that the batch edited, and those near the tiles that may change.
    pub fn plan(tiles: impl Iterator<Item = TileCoord>, batch: &EditBatch, items: &ItemStore) -> Self {
        let index = items.link_index();
        let ids = tiles.flat_map(|coord| index.at(coord)).chain(batch.edited_links.iter().copied());
        let links: BTreeMap<_, _> = ids.map(|id| (LinkId(id), items.shared_link(id))).collect();
        let rects = links.values().flatten().flat_map(|link| link.rects()).chain(batch.old_link_rects.iter().copied());
        let leaps = links.iter().filter_map(|(&id, link)| Some((id, link.as_ref().filter(|link| link.is_leap())?)));
        let blockers = leaps.map(|(id, link)| (id, items.blockers_near(link))).collect();
        Self { tiles: rects.flat_map(|rect| index.tiles(rect)).collect(), blockers, links }
    }

    pub fn without_blockers(self) -> Self {
        Self { blockers: BTreeMap::new(), ..self }
    }

    /// Gives the changed tiles their link ends, and adds the tiles in which only those change.
    pub fn attach(
        &self,
        mesh: &MeshData,
        agent: AgentType,
        clearance: Clearance,
        contents: &mut ChangedTiles,
        changes: &mut Changes,
    ) {
        if self.links.is_empty() {
            return;
        }
        let preview = mesh.preview(contents);
        let mut by_tile: BTreeMap<TileCoord, Vec<LinkEnd>> =
            self.tiles.iter().map(|&coord| (coord, Vec::new())).collect();
        for (&id, link) in &self.links {
            let Some(link) = link.as_ref().filter(|link| link.enabled && link.agent_types.contains(agent)) else {
                continue;
            };
            let ends = attached_ends(&preview, id, link, self.blockers.get(&id).map_or(&[], Vec::as_slice), clearance);
            changes.dangling.extend(ends.is_empty().then_some(id));
            ends.into_iter().for_each(|(coord, end)| by_tile.entry(coord).or_default().push(end));
        }
        for (coord, mut ends) in by_tile {
            let old = mesh.linked_tiles.at(coord).map(|(_, linked)| &linked.content);
            let old_ends = old.map_or(&[][..], |old| &old.ends);
            // In a changed tile every link is attached again. Any other keeps the ends of links outside this job.
            if !contents.contains_key(&coord) {
                ends.extend(old_ends.iter().filter(|end| !self.links.contains_key(&end.link)));
            }
            ends.sort_by_key(|end| (end.poly, end.link, end.end));
            report_missing_ends(&ends, old_ends, changes);
            report_missing_ends(old_ends, &ends, changes);
            match (contents.get_mut(&coord), old) {
                (Some(Some(content)), _) => content.ends = ends,
                (None, Some(old)) if old.ends != ends => {
                    drop(contents.insert(coord, Some(TileContent { ends, ..old.clone() })))
                }
                _ => {}
            }
        }
    }
}

/// Reports as changed each of `ends` that `others` lacks. An end whose polygon was only renumbered has not changed.
fn report_missing_ends(ends: &[LinkEnd], others: &[LinkEnd], changes: &mut Changes) {
    let others: BTreeMap<_, _> = others.iter().map(|end| ((end.link, end.end), end)).collect();
    let is_kept = |end: &LinkEnd| {
        others.get(&(end.link, end.end)).is_some_and(|&&other| LinkEnd { poly: end.poly, ..other } == *end)
    };
    for end in ends.iter().filter(|end| !is_kept(end)) {
        changes.links.push(end.link);
        changes.link_ends.push(Rect::around([to_xz(end.at)]));
    }
}
