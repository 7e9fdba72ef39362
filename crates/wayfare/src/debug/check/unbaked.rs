//! What a check can know of a world that is baked around agents. It must not take missing ground for a mistake, nor bake
//! the rest of a level that may be endless.

use std::collections::BTreeSet;

use glam::Vec3;

use super::finding::FindingKind;
use crate::error::Error;
use crate::level::Level;
use crate::limits::MAX_TILES;
use crate::math::geometry::from_xz;
use crate::mesh::bake_settings::BakeSettings;
use crate::mesh::{NavMesh, PolyRef, TileState};
use crate::world::{AroundSettings, World};

/// If a point's tile is missing, returns the kind of finding for that, and the words for the tile's state.
pub fn missing_tile(mesh: &NavMesh, point: Vec3) -> Option<(FindingKind, &'static str)> {
    (mesh.tile_state(mesh.coord_at(point)) == TileState::Unloaded).then(|| match mesh.0.baked {
        Some(_) => (FindingKind::NotBaked, "not baked yet"),
        None => (FindingKind::Unloaded, "not loaded"),
    })
}

/// The islands that lead into a tile that is not baked yet.
pub fn unfinished_islands(NavMesh(mesh): &NavMesh) -> BTreeSet<u32> {
    let mut islands = BTreeSet::new();
    for (slot, linked) in mesh.linked_tiles.iter().filter(|_| mesh.baked.is_some()) {
        let on_border = (0..).zip(linked.nodes.iter()).filter(|&(node, _)| linked.end_of(node).is_none());
        let leading_on = on_border.filter(|(_, node)| mesh.is_unloaded(linked.tile().coord.beside(node.side)));
        islands.extend(leading_on.map(|(_, node)| mesh.island(PolyRef { slot, index: node.poly })));
    }
    islands
}

/// Bakes the level of a mesh for another agent: all of it, or if the mesh is baked around agents, the part round its tiles.
pub fn bake_as_far_as(mesh: &NavMesh, level: &Level, agent: &BakeSettings) -> Result<NavMesh, Error> {
    let Some(baked) = &mesh.0.baked else { return NavMesh::bake(level, agent) };
    let mut settings = AroundSettings::new(0.0);
    settings.max_tiles = MAX_TILES as u32;
    let mut world = World::bake_around(level, std::slice::from_ref(agent), settings)?;
    // Each point brings the tiles round it, and those at the edge of the baked ground came in that way too.
    let inner = baked.iter().filter(|coord| coord.around().all(|near| !mesh.0.is_unloaded(near)));
    let rects = inner.map(|coord| coord.rect(mesh.tile_size()));
    world.set_bake_points(&Vec::from_iter(rects.map(|rect| from_xz(rect.min.midpoint(rect.max), 0.0))))?;
    world.finish_baking()?;
    world.publish().map(|_| world.mesh().clone())
}
