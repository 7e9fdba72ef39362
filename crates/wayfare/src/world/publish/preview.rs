//! Makes private variants of a mesh, with obstacles added or all items removed, to answer "what if" questions.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::cut_tile::blocking_prisms;
use super::relink::{ChangedTiles, RelinkJob};
use crate::carve::{Clearance, Cutter, Effect, PlacedShape, cut};
use crate::error::Error;
use crate::mesh::filter::UNLOCKED;
use crate::mesh::{MeshData, NavMesh, TileContent};
use crate::tasks::Workers;
use crate::world::agent_type::AgentType;
use crate::world::changes::Changes;
use crate::world::edits::EditBatch;
use crate::world::items::ItemStore;
use crate::world::meshes::AgentMesh;

/// Makes a type's mesh as it would be if `bodies` were obstacles to an agent that needs `clearance`.
pub fn mesh_with_obstacles(
    agent_mesh: &AgentMesh,
    agent: AgentType,
    items: &ItemStore,
    bodies: &[Arc<PlacedShape>],
    clearance: Clearance,
) -> Result<NavMesh, Error> {
    let (mesh, tile_size) = (&agent_mesh.mesh.0, agent_mesh.mesh.tile_size());
    let mut cutters_by_slot = BTreeMap::<_, Vec<_>>::new();
    for body in bodies {
        for (slot, _) in mesh.linked_tiles.within(body.rect().grown(1.1 * clearance.radius + 0.01), tile_size) {
            cutters_by_slot.entry(slot).or_default().push(Cutter { body: body.clone(), effect: Effect::Remove });
        }
    }
    let mut contents = ChangedTiles::new();
    for (slot, cutters) in cutters_by_slot {
        let content = &mesh.linked_tile(slot).content;
        let Some(base) = agent_mesh.base(content.tile.coord) else { continue };
        let added = blocking_prisms(agent_mesh, &base.tile, &cutters, |_| UNLOCKED);
        let tile = cut(&content.tile, &cutters, clearance, tile_size, &mut Vec::new())?;
        if tile.is_some() || !added.is_empty() {
            let tile = tile.map_or_else(|| content.tile.clone(), Arc::new);
            let prisms = content.prisms.iter().cloned().chain(added).collect();
            contents.insert(tile.coord, Some(TileContent { tile, ends: Vec::new(), prisms, ..content.clone() }));
        }
    }
    let relink = RelinkJob::plan(contents.keys().copied(), &EditBatch::default(), items);
    relink.attach(mesh, agent, agent_mesh.clearance(), &mut contents, &mut Changes::default());
    let mut variant = MeshData::clone(mesh);
    variant.replace(contents.into_iter().collect(), true, Workers::ONE);
    Ok(NavMesh(Arc::new(variant)))
}

/// Makes a type's mesh with its links, but no obstacle, door or area volume. It has no landmarks, to save time.
pub fn mesh_without_items(agent_mesh: &AgentMesh, agent: AgentType, items: &ItemStore) -> NavMesh {
    let (mesh, mut contents) = (&agent_mesh.mesh.0, ChangedTiles::new());
    for (_, linked) in mesh.linked_tiles.iter() {
        let Some(base) = agent_mesh.base(linked.tile().coord) else { continue };
        let content = &linked.content;
        if base.tile.stamp != linked.stamp || !content.prisms.is_empty() || !content.doors.is_empty() {
            let uncut = TileContent { locks: base.locks.clone(), ..TileContent::bare(base.tile.clone()) };
            contents.insert(base.tile.coord, Some(uncut));
        }
    }
    let relink = RelinkJob::plan(contents.keys().copied(), &EditBatch::default(), items).without_blockers();
    relink.attach(mesh, agent, agent_mesh.clearance(), &mut contents, &mut Changes::default());
    let mut variant = MeshData { filters: Arc::default(), ..MeshData::clone(mesh) };
    variant.replace(contents.into_iter().collect(), false, Workers::ONE);
    NavMesh(Arc::new(variant))
}
