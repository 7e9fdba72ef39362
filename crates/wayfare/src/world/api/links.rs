//! Edits a world's links, and finds the ends that do not attach to a mesh.

use glam::Vec3;

use crate::error::Error;
use crate::mesh::LinkId;
use crate::world::agent_type::AgentType;
use crate::world::items::Link;
use crate::world::meshes::AgentMesh;
use crate::world::publish::{attach_point, blocks_leap};
use crate::world::state::World;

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
        self.edit_items(|items, edits| items.add_link(link, edits))
    }

    /// Replaces a link, to move its ends or change anything else.
    pub fn set_link(&mut self, id: LinkId, link: Link) -> Result<(), Error> {
        self.edit_items(|items, edits| items.set_link(id, link, edits))
    }

    /// Turns a link on or off.
    pub fn set_link_enabled(&mut self, id: LinkId, enabled: bool) -> Result<(), Error> {
        self.set_link(id, Link { enabled, ..self.link(id)?.clone() })
    }

    /// Removes a link.
    pub fn remove_link(&mut self, id: LinkId) -> Result<Link, Error> {
        self.edit_items(|items, edits| items.remove_link(id, edits))
    }

    /// A link, as last edited.
    pub fn link(&self, id: LinkId) -> Result<&Link, Error> {
        self.items.link(id)
    }

    /// Every link, in the order of adding.
    pub fn links(&self) -> impl Iterator<Item = (LinkId, &Link)> {
        self.items.links()
    }

    /// The ends of enabled links that miss the published mesh of a type that may use them.
    pub fn dangling_ends(&self) -> Vec<DanglingEnd> {
        let mut dangling = Vec::new();
        for (id, link) in self.links().filter(|(_, link)| link.enabled) {
            for agent_type in self.agent_types().filter(|&agent| link.agent_types.contains(agent)) {
                let agent_mesh = &self.published.agent_meshes()[agent_type.index()];
                for (end, position) in [link.from, link.to].into_iter().enumerate() {
                    if self.is_dangling(link, end, agent_mesh) {
                        dangling.push(DanglingEnd { link: id, name: link.name.clone(), position, agent_type });
                    }
                }
            }
        }
        dangling
    }

    /// Whether a link's start (`end` 0) or finish (1) attaches in none of its lanes. A blocked lane fails at its start.
    fn is_dangling(&self, link: &Link, end: usize, agent_mesh: &AgentMesh) -> bool {
        let (mesh, agent) = (&agent_mesh.mesh.0, agent_mesh.clearance());
        let attach = |end: Vec3| attach_point(mesh, end, link.snap + agent.radius).map(|point| point.position);
        let is_blocked =
            |ends| link.is_leap() && self.items.blockers_near(link).iter().any(|body| blocks_leap(body, ends, agent));
        link.lanes().all(|lane| match lane.map(attach) {
            [Some(from), Some(to)] => end == 0 && is_blocked([from, to]),
            points => points[end].is_none(),
        })
    }
}
