//! Makes a world that is baked around its agents, and drives that baking.

use std::sync::Arc;

use glam::Vec3;

use crate::bake::{BakeMetrics, MeshInstance, mesh_header};
use crate::error::Error;
use crate::flight::volume::{Volume, VolumeSettings};
use crate::level::{Level, check_named_point};
use crate::math::geometry::{Rect, to_xz};
use crate::mesh::bake_settings::{BakeSettings, resolve_agents};
use crate::mesh::filter::Filter;
use crate::mesh::{LinkId, MeshData, NavMesh, TileCoord};
use crate::tasks::Workers;
use crate::world::around::{AroundBaker, AroundSettings, EditedPlace, Foci, WantedTile};
use crate::world::items::Link;
use crate::world::meshes::AgentMesh;
use crate::world::state::World;

impl World {
    /// A world in which nothing is baked beforehand. Tiles are baked in the background near a [`Crowd`](crate::Crowd)'s
    /// walkers and near [chosen points](Self::set_bake_points), and are dropped behind them. Every other tile is
    /// [unloaded](crate::TileState::Unloaded), and costs nothing.
    ///
    /// The agents become the world's types, as for [`bake`](Self::bake). If the game
    /// [supplies the triangles](AroundSettings::supplied), the level may be empty but for its origin and areas.
    ///
    /// ```
    /// # use wayfare::*;
    /// let mut level = Level::new();
    /// level.add(&TriMesh::cuboid([20_000.0, 2.0, 20_000.0])?, Affine3A::from_translation(-Vec3::Y))?;
    /// let mut world = World::bake_around(&level, &[BakeSettings::default()], AroundSettings::new(30.0))?;
    /// world.set_bake_points(&[Vec3::ZERO])?;
    /// world.finish_baking()?;
    /// world.publish()?;
    /// assert_eq!(world.mesh().tile_count(), 21);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn bake_around(level: &Level, agents: &[BakeSettings], settings: AroundSettings) -> Result<Self, Error> {
        let agents = resolve_agents(agents)?;
        let around = AroundBaker::new(settings, &Vec::from_iter(agents.iter().map(BakeMetrics::new)))?;
        let unbaked = |agent: &BakeSettings| {
            let mut mesh = MeshData::assemble(mesh_header(level, agent), Vec::new(), Workers::ONE);
            mesh.add_landmarks(Filter::default(), Workers::ONE);
            AgentMesh::new(NavMesh(Arc::new(MeshData { baked: Some(Arc::default()), ..mesh })))
        };
        let mut world = Self::from_agent_meshes(agents.iter().map(unbaked).collect());
        (world.geometry.around, world.publisher.threads) = (Some(around), agents[0].threads);
        world.set_level(level).map(|()| world)
    }

    /// As [`bake_around`](Self::bake_around), with a volume that follows too. The air over a tile is baked and dropped
    /// with that tile, from the same triangles, and tiles are baked round fliers as well as walkers. To queries, air
    /// that is not baked is solid.
    ///
    /// The volume's box should cover the whole world; only its height costs time and memory. A tile must be at least
    /// four times as wide as the volume's `cell` and `max_radius` together.
    pub fn bake_around_with_volume(
        level: &Level,
        agents: &[BakeSettings],
        volume: &VolumeSettings,
        settings: AroundSettings,
    ) -> Result<Self, Error> {
        let mut world = Self::bake_around(level, agents, settings)?;
        let mut volume = Volume::unbaked(volume, level.origin(), world.mesh().tile_size())?;
        Arc::make_mut(&mut volume.0).set_areas(world.mesh().areas());
        world.published.set_volume(Some(volume));
        Ok(world)
    }

    /// How the world is baked around agents; `None` if it is not.
    pub fn around_settings(&self) -> Option<&AroundSettings> {
        self.geometry.around.as_ref().map(|around| &around.settings)
    }

    /// Replaces the settings of a world that is baked around agents, from the next tick on.
    pub fn set_around_settings(&mut self, settings: AroundSettings) -> Result<(), Error> {
        settings.validate(self.mesh().tile_size())?;
        self.around_mut().map(|around| around.settings = settings)
    }

    /// Sets the points to bake round besides a crowd's agents, such as the player, or a place where agents are about
    /// to appear. The tiles round them are [wanted](Self::wanted_tiles) at once.
    pub fn set_bake_points(&mut self, points: &[Vec3]) -> Result<(), Error> {
        points.iter().try_for_each(|&point| check_named_point("points", point).map(drop))?;
        points.clone_into(&mut self.around_mut()?.points);
        self.choose_tiles();
        Ok(())
    }

    /// Lets one tick pass for baking around agents. It starts the bake of the nearest tiles that are wanted, and leaves
    /// those that are due, and the drops, for the next publish. A crowd calls this in each step. In a world that is
    /// baked beforehand it does nothing.
    ///
    /// If a tile cannot be baked, that tile gets no ground and the error is returned after an otherwise whole tick.
    pub fn advance_baking(&mut self) -> Result<(), Error> {
        self.choose_tiles();
        let threads = self.publisher.threads;
        self.edit_geometry(|geometry, edits| {
            geometry.around_with_source().map_or(Ok(()), |(around, level)| around.advance(level, threads, edits))
        })
    }

    /// Bakes every tile in range that has its triangles, without the budget of work or the delay, as a loading screen
    /// would. The tiles take effect at the next publish.
    pub fn finish_baking(&mut self) -> Result<(), Error> {
        self.choose_tiles();
        let threads = self.publisher.threads;
        self.edit_geometry(|geometry, edits| {
            geometry.around_with_source().map_or(Ok(()), |(around, level)| around.finish(level, threads, edits))
        })
    }

    /// Whether a tile in range is being baked, or waits for its turn or its triangles.
    pub fn is_baking(&self) -> bool {
        self.geometry.around.as_ref().is_some_and(AroundBaker::is_baking)
    }

    /// The tiles that wait for [`supply_tile`](Self::supply_tile), the nearest to an agent first. A tile stays on the
    /// list until it is supplied or out of range, and is listed again if agents come back after it was dropped.
    pub fn wanted_tiles(&self) -> Vec<WantedTile> {
        self.geometry.around.as_ref().map(|around| around.wanted_tiles(self.published.air_grid())).unwrap_or_default()
    }

    /// Hands in the triangles near a tile, in any tick. They are baked together with the world's own level, for this
    /// tile alone, and are dropped with it. Add each solid whole, even if it reaches beyond the margin. The areas of
    /// `triangles` are taken by their numbers, so define them in the same order as the world's.
    ///
    /// Supplying a tile again replaces its triangles. The result is false if the tile is out of range, so that the
    /// triangles were not kept.
    pub fn supply_tile(&mut self, coord: TileCoord, triangles: &Level) -> Result<bool, Error> {
        let triangles = triangles.relative_to(self.mesh().origin())?;
        triangles.triangles().map(|(_, area)| area).max().map_or(Ok(()), |area| self.items.check_area(area))?;
        if !self.around_mut()?.holds(coord) {
            return Ok(false);
        }
        // No skybox is looked for, since a building can enclose all else that is near one tile.
        let meshes = triangles.instances.iter().map(|mesh| Arc::new(MeshInstance::new(mesh.clone()))).collect();
        self.edit_geometry(|geometry, edits| {
            geometry.around.as_mut().map(|around| around.supply(coord, meshes, edits))
        });
        Ok(true)
    }

    /// Notes where a crowd's agents are, if the world is baked round those.
    pub(crate) fn set_agent_places(&mut self, positions: impl Iterator<Item = Vec3>) {
        let (mesh, Some(around)) = (self.published.mesh(), &mut self.geometry.around) else { return };
        around.agent_tiles.clear();
        if around.settings.follows_agents {
            around.agent_tiles.extend(positions.map(|position| mesh.coord_at(position)));
            around.agent_tiles.sort_unstable();
            around.agent_tiles.dedup();
        }
    }

    /// Whether the volume is baked around agents.
    pub(crate) fn has_tiled_air(&self) -> bool {
        self.published.air_grid().is_some()
    }

    /// Where edits may have opened a way since the last call, in a world that is baked around agents.
    pub(crate) fn take_edited_places(&mut self) -> Vec<EditedPlace> {
        self.geometry.around.as_mut().map(AroundBaker::take_edited_places).unwrap_or_default()
    }

    /// Notes the places of the edits of items that are about to be published. Where no tile is baked, the publish
    /// itself reports nothing.
    pub(super) fn note_edited_places(&mut self) {
        let (pending, Some(around)) = (self.publisher.pending_mut(), &mut self.geometry.around) else { return };
        for &(min, max) in pending.ground_bounds.iter().filter(|_| pending.may_open) {
            around.note_edit(EditedPlace { rect: Rect { min: to_xz(min), max: to_xz(max) }, is_cutter: true });
        }
        for link in pending.edited_links.iter().filter_map(|&id| self.items.link(LinkId(id)).ok()) {
            link.rects().into_iter().for_each(|rect| around.note_edit(EditedPlace { rect, is_cutter: false }));
        }
    }

    /// The enabled links that have an end in or near a tile, in order.
    pub(crate) fn links_near(&self, coord: TileCoord) -> Vec<(LinkId, &Link)> {
        let mut ids = Vec::from_iter(self.items.link_index().at(coord).map(LinkId));
        ids.sort_unstable();
        ids.dedup();
        ids.into_iter().filter_map(|id| Some((id, self.link(id).ok().filter(|link| link.enabled)?))).collect()
    }

    /// Whether an obstacle, a door or an area volume reaches a tile.
    pub(crate) fn has_cutters_in(&self, coord: TileCoord) -> bool {
        !self.items.cutters_in(coord).is_empty()
    }

    fn around_mut(&mut self) -> Result<&mut AroundBaker, Error> {
        let refusal = || Error::value("world", "is baked beforehand; make it with `World::bake_around`");
        self.geometry.around.as_mut().ok_or_else(refusal)
    }

    /// Updates the tiles to hold. Both ends of a link near an agent are baked, since it attaches only then.
    fn choose_tiles(&mut self) {
        let (mesh, Some(around)) = (self.mesh(), &self.geometry.around) else { return };
        let points = around.points.iter().map(|&point| mesh.coord_at(point));
        let occupied = points.chain(around.agent_tiles.iter().copied()).collect();
        let mut foci = Foci { occupied, link_ends: Vec::new() };
        if self.links().next().is_some() {
            let links = foci.occupied.iter().flat_map(|coord| coord.around()).flat_map(|coord| self.links_near(coord));
            foci.link_ends.extend(links.flat_map(|(_, link)| [link.from, link.to].map(|end| mesh.coord_at(end))));
        }
        for tiles in [&mut foci.occupied, &mut foci.link_ends] {
            tiles.sort_unstable();
            tiles.dedup();
        }
        self.edit_geometry(|geometry, edits| geometry.around.as_mut().map(|around| around.set_foci(foci, edits)));
    }
}
