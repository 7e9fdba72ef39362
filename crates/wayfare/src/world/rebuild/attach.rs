//! Attaches links to a mesh.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::Vec3;

use crate::carve::{Body, Clearance};
use crate::math::geometry::{Rect, plan};
use crate::mesh::filter::BOLTED;
use crate::mesh::{LinkEnd, LinkId, MeshData, MeshPoint, TileContent, TileCoord};
use crate::world::changes::Changes;
use crate::world::items::{AgentType, Link};

/// Where an end attaches. One that lies in an unloaded tile waits for it, whatever else is near. A door with a key
/// is not in its way, since the ground that it then gets is the door's, and is locked with it.
pub fn attach_point(mesh: &MeshData, end: Vec3, reach: f32) -> Option<MeshPoint> {
    let is_unloaded = mesh.unloaded.at(TileCoord::containing(plan(end), mesh.header.tile_size)).is_some();
    if is_unloaded { None } else { mesh.snap(end, reach, |_, _, _| true, |lock| lock == BOLTED) }
}

/// Whether a body is in the way of an agent that leaps level from the higher end to above the lower, and then down.
pub fn blocks_leap(body: &Body, [from, to]: [Vec3; 2], agent: Clearance) -> bool {
    /// The ends are a radius from what is carved, and what is lower than this carves nothing. In metres.
    const SLACK: f32 = 0.05;
    let (high, low) = if from.y < to.y { (to, from) } else { (from, to) };
    let (radius, head) = (0.9 * agent.radius, high.y + agent.height - SLACK);
    body.is_near([high, low].map(plan), radius, [high.y + SLACK, head])
        || body.is_near([plan(low); 2], radius, [low.y + SLACK, head])
}

/// Both ends of each lane that has mesh at both and none of the `bodies` in its way, each with its tile.
fn ends_of(
    mesh: &MeshData,
    id: LinkId,
    link: &Link,
    bodies: &[Arc<Body>],
    agent: Clearance,
) -> Vec<(TileCoord, LinkEnd)> {
    let mut ends = Vec::new();
    for (points, lane) in link.lanes().zip(0..) {
        let [Some(from), Some(to)] = points.map(|end| attach_point(mesh, end, link.snap + agent.radius)) else {
            continue;
        };
        if bodies.iter().any(|body| blocks_leap(body, [from.position, to.position], agent)) {
            continue;
        }
        let tile = |place: MeshPoint| mesh.linked_tile(place.key.slot).tile().coord;
        let (cost, area, tag) = (link.cost.unwrap_or(from.position.distance(to.position)), link.area, link.tag);
        for (near, far, end, departs) in [(from, to, 2 * lane, true), (to, from, 2 * lane + 1, link.two_way)] {
            let (poly, at) = (near.key.index, near.position);
            ends.push((tile(near), LinkEnd { link: id, end, poly, at, far: tile(far), cost, area, departs, tag }));
        }
    }
    ends
}

/// The links that a mesh has, as far as it knows them: one for each, spanning its lanes.
pub fn links_of(mesh: &MeshData) -> Vec<(LinkId, Link)> {
    let mut ends: Vec<&LinkEnd> =
        mesh.linked_tiles.iter().flat_map(|(_, linked_tile)| &linked_tile.content.ends).collect();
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

/// The new content of each tile that changes; `None` if it goes.
pub type Contents = BTreeMap<TileCoord, Option<TileContent>>;

/// The links that an edit may move.
pub struct Relinking {
    /// Those that were edited or are near the tiles that may change; `None` if they are gone.
    pub links: BTreeMap<LinkId, Option<Arc<Link>>>,
    /// For each of them that can be blocked: the obstacles and shut doors near it.
    pub bodies: BTreeMap<LinkId, Vec<Arc<Body>>>,
    /// The tiles that may hold old ends of those links.
    pub tiles: BTreeSet<TileCoord>,
}

impl Relinking {
    /// Gives the changed tiles their link ends, and adds the tiles in which only those change.
    pub fn attach(
        &self,
        mesh: &MeshData,
        agent: AgentType,
        clearance: Clearance,
        contents: &mut Contents,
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
            let ends = ends_of(&preview, id, link, self.bodies.get(&id).map_or(&[], Vec::as_slice), clearance);
            changes.dangling.extend(ends.is_empty().then_some(id));
            ends.into_iter().for_each(|(coord, end)| by_tile.entry(coord).or_default().push(end));
        }
        for (coord, mut ends) in by_tile {
            let old = mesh.linked_tiles.at(coord).map(|(_, linked_tile)| &linked_tile.content);
            let old_ends = old.map_or(&[][..], |old| &old.ends);
            // Every link near a changed tile is attached afresh.
            if !contents.contains_key(&coord) {
                ends.extend(old_ends.iter().filter(|end| !self.links.contains_key(&end.link)));
            }
            ends.sort_by_key(|end| (end.poly, end.link, end.end));
            for (these, those) in [(&ends[..], old_ends), (old_ends, &ends[..])] {
                let those: BTreeMap<_, _> = those.iter().map(|end| ((end.link, end.end), end)).collect();
                let is_kept = |end: &LinkEnd| {
                    those.get(&(end.link, end.end)).is_some_and(|&&other| LinkEnd { poly: end.poly, ..other } == *end)
                };
                for end in these.iter().filter(|end| !is_kept(end)) {
                    changes.links.push(end.link);
                    changes.link_ends.push(Rect::around([plan(end.at)]));
                }
            }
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
