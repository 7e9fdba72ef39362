//! Keeps only the ground and the air that can be reached from chosen points.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Vec3;

use crate::error::{Error, check_count};
use crate::flight::volume::Volume;
use crate::level::check_named_point;
use crate::limits::MAX_KEEP_POINTS;
use crate::mesh::{LinkId, Tile};
use crate::world::agent_type::AgentType;
use crate::world::meshes::BaseTile;
use crate::world::state::World;
use crate::world::streaming::{POINT_SNAP, ReachFlood};

/// What a flood from the chosen points finds for one agent type.
struct Reached {
    /// The base tiles that change.
    bases: Vec<BaseTile>,
    /// Whether each point has ground.
    has_ground: Vec<bool>,
    /// The generated links that the type may use, each with whether it starts on dropped ground.
    leaps: Vec<(LinkId, bool)>,
}

impl World {
    /// Drops all ground that cannot be reached from any of these points, such as roofs and sealed rooms, for every
    /// agent type. It takes effect at once. No points bring all ground back.
    ///
    /// Ground is reached on foot and over links, in their own direction. Add the links first, generated ones included;
    /// those generated links that start on dropped ground are removed. Obstacles, doors, excluded areas and disabled
    /// links can all change, so none of them stops the way.
    ///
    /// In the volume, the free space that no flier can reach from any point becomes solid, such as the space under the
    /// terrain. A point on the ground counts for the air above it.
    ///
    /// The choice is saved with the world, and holds through later edits. What was dropped comes back if an edit of the
    /// geometry or a new link leads to it. What an edit cuts off is kept, since agents may be there.
    ///
    /// It is an error if a point is over 2 m from every mesh and from free space, if a type has no ground or the volume
    /// no air at any point, or if a tile is unloaded. With edits that are not yet published this is [`Error::Unfinished`].
    pub fn keep_reachable_from(&mut self, points: &[Vec3]) -> Result<(), Error> {
        self.check_all_published()?;
        check_count("keep_from", points.len(), MAX_KEEP_POINTS)?;
        points.iter().try_for_each(|&point| check_named_point("keep_from", point).map(drop))?;
        if self.around_settings().is_some() {
            return Err(Error::value("keep_from", "needs the whole mesh, so it does not go with baking around agents"));
        }
        if self.mesh().0.unloaded.iter().next().is_some() {
            return Err(Error::value("keep_from", "needs every tile to be loaded"));
        }
        let reached = self.agent_types().map(|agent| self.reached(agent, points)).collect::<Result<Vec<_>, _>>()?;
        let mut volume = self.volume().cloned();
        let has_air = volume.as_mut().map(|volume| Arc::make_mut(&mut volume.0).keep_reachable_from(points));
        self.check_points(points, &reached, has_air.as_deref())?;
        let leaps = || reached.iter().flat_map(|reached| &reached.leaps);
        let in_use: BTreeSet<LinkId> = leaps().filter(|leap| !leap.1).map(|leap| leap.0).collect();
        let unused: BTreeSet<LinkId> = leaps().map(|leap| leap.0).filter(|id| !in_use.contains(id)).collect();
        unused.into_iter().try_for_each(|id| self.remove_link(id).map(drop))?;
        self.replace_bases(reached.into_iter().map(|reached| reached.bases));
        volume.into_iter().for_each(|volume| self.replace_air(volume));
        self.geometry.keep_from = points.to_vec();
        self.publish().map(drop)
    }

    fn reached(&self, agent: AgentType, points: &[Vec3]) -> Result<Reached, Error> {
        let agent_mesh = self.published.agent_mesh(agent)?;
        let links = || self.links().filter(|(_, link)| link.agent_types.contains(agent));
        let was_kept = |tile: &Tile| vec![points.is_empty(); tile.region_areas.len()];
        let mut flood = ReachFlood::new(agent_mesh, &agent_mesh.mesh.0.unloaded, links().map(|own| own.1), &was_kept);
        flood.start_in(agent_mesh.coords());
        let has_ground = points.iter().map(|&point| flood.start_at(point)).collect::<Result<_, _>>()?;
        flood.spread()?;
        let radius = agent_mesh.clearance().radius;
        let leaps = links().filter(|(_, link)| link.is_leap());
        let leaps = leaps.map(|(id, link)| Ok((id, flood.is_dropped(link.from, radius)?)));
        Ok(Reached { has_ground, leaps: leaps.collect::<Result<_, Error>>()?, bases: flood.finish()? })
    }

    /// Refuses points that would keep nothing, which is more likely a slip than a wish.
    fn check_points(&self, points: &[Vec3], reached: &[Reached], has_air: Option<&[bool]>) -> Result<(), Error> {
        let is_stray =
            |&k: &usize| reached.iter().all(|reached| !reached.has_ground[k]) && has_air.is_none_or(|air| !air[k]);
        if let Some(stray) = (0..points.len()).find(is_stray) {
            let what = if has_air.is_some() { "mesh or free space" } else { "mesh" };
            let at = (self.mesh().origin() + points[stray].as_dvec3()).as_vec3();
            return Err(Error::value("keep_from", format!("has the point {at}, with no {what} within {POINT_SNAP} m")));
        }
        has_air.map_or(Ok(()), check_has_air)?;
        let needs_ground = !points.is_empty() && !self.published.is_for_fliers_alone();
        match reached.iter().position(|reached| needs_ground && !reached.has_ground.contains(&true)) {
            Some(agent) => Err(Error::value("keep_from", format!("has no point on the mesh of agent type {agent}"))),
            None => Ok(()),
        }
    }

    /// Replaces some base tiles of each type, and has the next publish cut the items into them.
    fn replace_bases(&mut self, bases: impl Iterator<Item = Vec<BaseTile>>) {
        let (mut agent_meshes, pending) = (self.published.agent_meshes().to_vec(), self.publisher.pending_mut());
        for (agent_mesh, bases) in agent_meshes.iter_mut().zip(bases) {
            for base in bases {
                pending.recut_tiles.insert(base.tile.coord);
                pending.ground_bounds.push(base.unfiltered.boxes.bounds);
                pending.may_open = true;
                agent_mesh.bases.put(base.tile.coord, Some(base));
            }
        }
        self.published.replace(agent_meshes, self.volume().cloned());
    }

    /// Installs a volume in which other space is dropped, and has the next publish fill the items into it.
    fn replace_air(&mut self, volume: Volume) {
        let pending = self.publisher.pending_mut();
        pending.volume_item_bounds.push(volume.0.extent());
        pending.may_open = true;
        self.published.set_volume(Some(volume));
    }
}

/// Refuses points of which none has air, since they would leave nothing of a volume.
pub(super) fn check_has_air(has_air: &[bool]) -> Result<(), Error> {
    let is_any = has_air.is_empty() || has_air.contains(&true);
    is_any.then_some(()).ok_or_else(|| Error::value("keep_from", "has no point in or under the volume's free space"))
}
