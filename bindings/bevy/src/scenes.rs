//! The meshes that are part of the level because an ancestor has [`NavGeometry`], such as those of a glTF scene.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_mesh::Mesh3d;
use bevy_transform::prelude::*;
use wayfare::Area;

use crate::components::{NavAgent, NavArea, NavDoor, NavGeometry, NavObstacle};
use crate::stale::Stale;

#[derive(Resource, Default)]
pub struct SceneMeshes {
    /// Each mesh entity, with the area of its scene's root.
    pub areas: EntityHashMap<Area>,
    /// Whether a root has no children yet.
    pub is_loading: bool,
}

/// Leaves out agents, obstacles, doors and areas, whose meshes and descendants are not part of the level.
type NotBaked = (Without<NavAgent>, Without<NavObstacle>, Without<NavDoor>, Without<NavArea>);
type Nodes<'w, 's> = Query<'w, 's, (Option<&'static Children>, Has<Mesh3d>, Has<NavGeometry>), NotBaked>;

/// Marks the meshes that have joined or left a scene, or have moved. Walking the scenes in each frame notices every
/// way in which a hierarchy can change.
pub fn notice(
    roots: Query<(&NavGeometry, Option<&Children>), Without<Mesh3d>>,
    nodes: Nodes,
    moved: Query<(), Changed<GlobalTransform>>,
    mut scenes: ResMut<SceneMeshes>,
    mut stale: ResMut<Stale<NavGeometry>>,
) {
    let mut found = SceneMeshes { areas: EntityHashMap::with_capacity(scenes.areas.len()), is_loading: false };
    for (geometry, children) in &roots {
        let &NavGeometry::Mesh(area) = geometry else { continue };
        found.is_loading |= children.is_none();
        visit_meshes(children, &nodes, |entity| _ = found.areas.insert(entity, area));
    }
    let changed =
        found.areas.iter().filter(|&(&entity, area)| scenes.areas.get(&entity) != Some(area) || moved.contains(entity));
    changed.for_each(|(&entity, _)| stale.mark(entity));
    scenes.areas.keys().filter(|&entity| !found.areas.contains_key(entity)).for_each(|&entity| stale.mark(entity));
    *scenes = found;
}

/// A descendant that has its own [`NavGeometry`] decides for itself and for those below it.
fn visit_meshes(children: Option<&Children>, nodes: &Nodes, mut visit: impl FnMut(Entity)) {
    let mut waiting: Vec<Entity> = children.map(|children| children.to_vec()).unwrap_or_default();
    while let Some(entity) = waiting.pop() {
        let Ok((children, has_mesh, false)) = nodes.get(entity) else { continue };
        if has_mesh {
            visit(entity);
        }
        waiting.extend(children.into_iter().flatten());
    }
}
