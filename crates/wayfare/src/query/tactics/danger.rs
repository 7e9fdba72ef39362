//! Spheres of danger, and the private copy of a mesh whose polygons are split along them.
//!
//! In that copy each polygon is wholly inside or outside each sphere, so it has one cost and the usual searches apply.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Quat, Vec2, Vec3};

use crate::carve::{PlacedShape, Shape, split_along};
use crate::error::{Error, check_range};
use crate::level::check_named_point;
use crate::limits::{MAX_COST, MAX_DANGER_RADIUS, MIN_COST};
use crate::math::geometry::to_xz;
use crate::mesh::{MeshData, PolyRef, Tile, TileContent, closest_in};
use crate::tasks::Workers;

/// A sphere in which the ground costs more for one query, such as the range of a turret.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Danger {
    /// The centre of the sphere.
    pub center: Vec3,
    /// Its radius in metres, from 0.01 to 1,000.
    pub radius: f32,
    /// How many times its usual cost the ground within it costs, from 0.001 to 1,000. Where spheres overlap, their factors
    /// multiply. Links are not affected.
    pub factor: f32,
}

impl Danger {
    /// A sphere in which the ground costs `factor` times as much.
    pub fn new(center: impl Into<Vec3>, radius: f32, factor: f32) -> Self {
        Self { center: center.into(), radius, factor }
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        check_named_point("danger center", self.center)?;
        check_range("danger radius", self.radius, 0.01, MAX_DANGER_RADIUS)?;
        check_range("danger factor", self.factor, MIN_COST, MAX_COST).map(drop)
    }

    pub(super) fn contains(&self, point: Vec3) -> bool {
        point.distance_squared(self.center) < self.radius * self.radius
    }

    /// Returns whether the sphere's surface passes through a box.
    fn divides(&self, (min, max): (Vec3, Vec3)) -> bool {
        let furthest = (min - self.center).abs().max((max - self.center).abs());
        self.contains(self.center.max(min).min(max)) && !self.contains(self.center + furthest)
    }
}

/// Returns a copy of a mesh that is split along the spheres. It has no landmarks, and its tiles keep their slots.
pub(super) fn split_mesh(mesh: &MeshData, dangers: &[Danger]) -> Result<MeshData, Error> {
    let mut spheres = BTreeMap::<u32, Vec<Arc<PlacedShape>>>::new();
    for danger in dangers {
        let sphere = Shape::capsule(danger.radius, 2.0 * danger.radius);
        let body = Arc::new(PlacedShape::new(&sphere, danger.center, Quat::IDENTITY)?);
        for (slot, linked) in mesh.linked_tiles.within(body.rect(), mesh.header.tile_size) {
            if danger.divides(linked.tile().boxes.bounds) {
                spheres.entry(slot).or_default().push(body.clone());
            }
        }
    }
    let mut changes = Vec::new();
    for (slot, spheres) in spheres {
        let content = &mesh.linked_tile(slot).content;
        if let Some(tile) = split_along(&content.tile, &spheres, mesh.header.tile_size)? {
            changes.push((tile.coord, Some(with_tile(content, tile))));
        }
    }
    let mut split = MeshData { filters: Arc::default(), ..mesh.clone() };
    split.replace(changes, true, Workers::ONE);
    Ok(split)
}

/// Returns the same content on a tile with other polygons.
fn with_tile(content: &TileContent, tile: Tile) -> TileContent {
    let mut ends = content.ends.clone();
    ends.iter_mut().for_each(|end| end.poly = same_ground([&content.tile, &tile], end.poly, to_xz(end.at)));
    ends.sort_by_key(|end| end.poly);
    TileContent { tile: Arc::new(tile), ends, ..content.clone() }
}

/// Given a point of a polygon of one mesh, returns the polygon that holds it in the other. One of the two meshes must be
/// a split copy of the other.
pub(super) fn counterpart(meshes: [&MeshData; 2], poly_ref: PolyRef, at: Vec2) -> PolyRef {
    let tiles = meshes.map(|mesh| mesh.linked_tile(poly_ref.slot).tile());
    let is_shared = std::ptr::eq(tiles[0], tiles[1]);
    PolyRef { index: if is_shared { poly_ref.index } else { same_ground(tiles, poly_ref.index, at) }, ..poly_ref }
}

fn same_ground([from, to]: [&Tile; 2], poly: u32, at: Vec2) -> u32 {
    let attributes = from.polygons.polys[poly as usize].attributes;
    let gap = |&other: &usize| closest_in(to.polygons.corners_of(other), at).distance_squared(at).to_bits();
    let nearest = (0..to.len()).filter(|&other| to.polygons.polys[other].attributes == attributes).min_by_key(gap);
    nearest.expect("splitting keeps the attributes of every polygon") as u32
}

/// Returns a point well inside a polygon.
pub(super) fn centre_of(mesh: &MeshData, poly_ref: PolyRef) -> Vec2 {
    let edges = mesh.edges(poly_ref);
    edges[0].at + edges.iter().map(|edge| edge.at - edges[0].at).sum::<Vec2>() / edges.len() as f32
}
