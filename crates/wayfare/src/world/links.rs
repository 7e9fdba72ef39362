//! Adding and changing links.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Vec3;

use super::items::{AgentType, Link};
use super::rebuild::{attach_point, blocks_leap};
use super::state::World;
use crate::carve::{Body, Effect};
use crate::error::Error;
use crate::mesh::LinkId;

/// An end of a link that has no mesh in reach on its side of walls, or the start of a generated link that is blocked.
/// It attaches by itself when that changes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DanglingEnd {
    /// The link.
    pub link: LinkId,
    /// The link's name.
    pub name: String,
    /// Where the end is.
    pub position: Vec3,
    /// The type whose mesh it misses.
    pub agent_type: AgentType,
}

impl World {
    /// Adds a link.
    pub fn add_link(&mut self, link: Link) -> Result<LinkId, Error> {
        self.place_link(self.next_id, link)?;
        Ok(LinkId(self.new_id()))
    }

    /// Replaces a link, to move its ends or change anything else.
    pub fn set_link(&mut self, id: LinkId, link: Link) -> Result<(), Error> {
        if *self.link(id)? == link { Ok(()) } else { self.place_link(id.0, link) }
    }

    /// Turns a link on or off.
    pub fn set_link_enabled(&mut self, id: LinkId, enabled: bool) -> Result<(), Error> {
        self.set_link(id, Link { enabled, ..self.link(id)?.clone() })
    }

    /// Removes a link.
    pub fn remove_link(&mut self, id: LinkId) -> Result<Link, Error> {
        let link = self.links.remove(&id.0).ok_or(Error::StaleId)?;
        link.rects().into_iter().for_each(|rect| self.link_index.remove(id.0, rect));
        self.pending.link_rects.extend(link.rects());
        self.pending.links.insert(id.0);
        Ok(Arc::unwrap_or_clone(link))
    }

    /// A link, as last edited.
    pub fn link(&self, id: LinkId) -> Result<&Link, Error> {
        self.links.get(&id.0).map(|link| &**link).ok_or(Error::StaleId)
    }

    /// Every link, in the order of adding.
    pub fn links(&self) -> impl Iterator<Item = (LinkId, &Link)> {
        self.links.iter().map(|(&id, link)| (LinkId(id), &**link))
    }

    /// The ends of enabled links that miss the published mesh of a type that may use them.
    pub fn dangling_ends(&self) -> Vec<DanglingEnd> {
        let mut dangling = Vec::new();
        for (id, link) in self.links().filter(|(_, link)| link.enabled) {
            for (agent_type, kind) in
                self.agent_types().zip(&self.kinds).filter(|(agent, _)| link.agent_types.contains(*agent))
            {
                let (mesh, agent) = (&kind.mesh.0, kind.clearance());
                let attach = |end: Vec3| attach_point(mesh, end, link.snap + agent.radius).map(|place| place.position);
                let is_blocked =
                    |ends| link.is_leap() && self.bodies_near(link).iter().any(|body| blocks_leap(body, ends, agent));
                let misses = |end: usize| {
                    link.lanes().all(|lane| match lane.map(attach) {
                        [Some(from), Some(to)] => end == 0 && is_blocked([from, to]),
                        places => places[end].is_none(),
                    })
                };
                let positions = (0..2).filter(|&end| misses(end)).map(|end| [link.from, link.to][end]);
                dangling.extend(positions.map(|position| DanglingEnd {
                    link: id,
                    name: link.name.clone(),
                    position,
                    agent_type,
                }));
            }
        }
        dangling
    }

    /// The obstacles and shut doors that may be in a link's way.
    pub(super) fn bodies_near(&self, link: &Link) -> Vec<Arc<Body>> {
        let rect = link.rects()[0].grown(2.0 * self.cutter_index.margin);
        let ids: BTreeSet<u64> =
            self.link_index.tiles(link.rects()[0]).flat_map(|at| self.cutter_index.at(at)).collect();
        let blocks = |id: &u64, effect| effect == Effect::Remove || self.doors.get(id).is_some_and(|door| !door.open);
        let cutters = ids.iter().filter_map(|id| self.cutters.get(id).filter(|cutter| blocks(id, cutter.effect)));
        cutters.filter(|cutter| cutter.body.rect().overlaps(rect)).map(|cutter| cutter.body.clone()).collect()
    }

    pub(super) fn place_link(&mut self, id: u64, link: Link) -> Result<(), Error> {
        link.validate().and(self.check_area(link.area))?;
        if self.links.contains_key(&id) {
            self.remove_link(LinkId(id))?;
        }
        link.rects().into_iter().for_each(|rect| self.link_index.insert(id, rect));
        self.pending.links.insert(id);
        self.highest_area = self.highest_area.max(link.area);
        self.links.insert(id, Arc::new(link));
        Ok(())
    }
}
