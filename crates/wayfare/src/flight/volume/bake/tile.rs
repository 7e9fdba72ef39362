//! Bakes the air over one tile, and puts such tiles into a volume or takes them out.
//!
//! A tile is baked from its own triangles alone, into a tree of its own that is solid outside its column. The volume
//! then takes over the nodes in that column.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::builder::TreeBuilder;
use super::openings::{OpeningFinder, refined};
use super::triangles::TriangleSource;
use crate::bake::{MeshInstance, TriangleSolids};
use crate::error::Error;
use crate::flight::volume::aabb::Aabb;
use crate::flight::volume::frame::VolumeFrame;
use crate::flight::volume::geometry::IndexedGeometry;
use crate::flight::volume::node::OctreeNode;
use crate::flight::volume::octree::{Octree, Volume};
use crate::flight::volume::settings::VolumeSettings;
use crate::flight::volume::snap::{thin_depth, thin_parts};
use crate::flight::volume::tiles::{BakedTiles, TileGrid};
use crate::level::TriMesh;
use crate::math::geometry::{Bounds, greater};
use crate::mesh::TileCoord;
use crate::tasks::{Progress, Workers};

/// The baked air over one tile.
#[derive(Clone)]
pub struct AirTile {
    cells: OctreeNode,
    /// The triangles that a point could be snapped through.
    surfaces: Option<Arc<MeshInstance>>,
}

impl AirTile {
    /// A tile with no free space.
    pub const SOLID: Self = Self { cells: OctreeNode::Solid, surfaces: None };
}

impl Volume {
    /// Makes a volume that is to be baked in tiles of this size, and has none yet.
    pub(crate) fn unbaked(settings: &VolumeSettings, origin: DVec3, tile_size: f32) -> Result<Self, Error> {
        let frame = refined(VolumeFrame::new(settings, origin, 0)?, &[], settings.cell);
        let tree = Octree::new(frame, OctreeNode::Solid);
        let tiles = BakedTiles { grid: TileGrid::new(tree.frame.clone(), tile_size)?, surfaces: Default::default() };
        Ok(Self(Arc::new(Octree { tiles: Some(Arc::new(tiles)), ..tree })))
    }
}

impl TileGrid {
    /// How far beyond a tile the bake of its air looks, in metres. A column sticks out by up to half a brick.
    pub fn margin(&self) -> f32 {
        2.0 * self.frame.settings.cell + self.influence()
    }

    /// How far beyond a column a triangle can matter to it, in metres.
    fn influence(&self) -> f32 {
        let openings = (self.frame.refinement > 0).then(|| OpeningFinder::new(&self.frame.settings).influence());
        greater(thin_depth(&self.frame), openings.unwrap_or(0.0))
    }

    /// Bakes the air over a tile on this thread. The instances may reach any distance beyond it.
    pub fn bake<'a>(
        &self,
        coord: TileCoord,
        instances: impl Iterator<Item = &'a Arc<MeshInstance>>,
        progress: &Progress,
    ) -> Result<AirTile, Error> {
        let (frame, workers, Some(column)) = (&*self.frame, Workers::ONE, self.column(coord)) else {
            return Ok(AirTile::SOLID);
        };
        let (min, max) = frame.aabb_to_metres(column);
        let round = |by: f32| ((min - by).with_y(f32::MIN), (max + by).with_y(f32::MAX));
        let geometry = IndexedGeometry::new(parts_in(instances, round(self.influence())));
        let own = geometry.surfaces(frame).filter(|(aabb, _)| column.overlaps(aabb.grown(1.0)));
        frame.check_surfaces(own.map(|(aabb, area)| (aabb.grown(1.0).clipped(column), area)))?;
        let openings = match frame.refinement {
            0 => Vec::new(),
            _ => OpeningFinder::new(&frame.settings).find(&geometry, &[Aabb { min, max }], workers, progress),
        };
        let (source, near) = TriangleSource::new(frame, &geometry, &openings, &[column], workers);
        let builder = TreeBuilder { frame, source: &source, workers, progress };
        let cells = builder.patch(frame.root, &near, [&OctreeNode::Solid, &OctreeNode::Free], &[column]);
        let close = round(thin_depth(frame));
        let surfaces = joined(&thin_parts(&parts_in(geometry.instances.iter(), close), frame, workers), close)?;
        progress.check().map(|()| AirTile { cells, surfaces })
    }
}

/// The triangles of each instance that reach into a box, so that a tile of a large terrain costs only what it holds.
fn parts_in<'a>(instances: impl Iterator<Item = &'a Arc<MeshInstance>>, (min, max): Bounds) -> Vec<Arc<MeshInstance>> {
    let part = |instance: &Arc<MeshInstance>| {
        let mut triangles = Vec::new();
        instance.bvh().in_box((min, max), |triangle| triangles.push(triangle));
        triangles.sort_unstable();
        let is_whole = triangles.len() == instance.mesh().triangles().len();
        if is_whole { instance.clone() } else { Arc::new(instance.subset(&triangles)) }
    };
    let near = instances.filter(|instance| instance.bounds.0.cmple(max).all() && instance.bounds.1.cmpge(min).all());
    near.map(part).collect()
}

/// Joins instances into one that is looked for only within a box, so that a publish has one to index for each tile.
fn joined(parts: &[Arc<MeshInstance>], (min, max): Bounds) -> Result<Option<Arc<MeshInstance>>, Error> {
    let (mut vertices, mut triangles, mut solids) = (Vec::<Vec3>::new(), Vec::new(), TriangleSolids::default());
    for part in parts {
        let (mesh, first) = (part.mesh(), vertices.len() as u32);
        vertices.extend(mesh.vertices());
        triangles.extend(mesh.triangles().iter().map(|corners| corners.map(|index| first + index)));
        (0..mesh.triangles().len()).for_each(|triangle| solids.push(part.solid(triangle)));
    }
    if triangles.is_empty() {
        return Ok(None);
    }
    let mut whole = MeshInstance::with_solids(Arc::new(TriMesh::new(vertices, triangles)?), solids);
    whole.bounds = (whole.bounds.0.clamp(min, max), whole.bounds.1.clamp(min, max));
    // The hierarchy is built here, and not by the first step that snaps a point.
    whole.bvh();
    Ok(Some(Arc::new(whole)))
}

impl Octree {
    /// Puts in these tiles, or with `None` takes them out, and fills the items into them. Returns a box round each
    /// column that has changed, in metres.
    pub fn replace_tiles(
        &mut self,
        new: &[(TileCoord, Option<AirTile>)],
        workers: Workers,
        progress: &Progress,
    ) -> Vec<Bounds> {
        let Some(tiles) = self.tiles.as_mut().map(Arc::make_mut) else { return Vec::new() };
        let mut columns = Vec::new();
        for (coord, tile) in new {
            let old = match tile {
                Some(tile) => tiles.surfaces.insert(*coord, tile.surfaces.clone()),
                None => tiles.surfaces.remove(coord),
            };
            if let Some(column) = tiles.grid.column(*coord).filter(|_| old.is_some() || tile.is_some()) {
                let cells = tile.as_ref().map_or(&OctreeNode::Solid, |tile| &tile.cells);
                self.base = self.base.with_box_from(cells, self.frame.root, column);
                columns.push(column);
            }
        }
        self.surfaces = Arc::new(IndexedGeometry::new(tiles.surfaces.values().flatten().cloned().collect()));
        self.fill(&columns, workers, progress);
        self.carry_variants(|variant| variant.fill(&columns, workers, progress));
        columns.into_iter().map(|column| self.frame.aabb_to_metres(column)).collect()
    }
}
