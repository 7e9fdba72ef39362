//! Reads the level's triangles from entities, and passes changes to them on to the world.

use std::borrow::Cow;

use bevy_asset::{AssetEvent, Assets};
use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_mesh::{Mesh, Mesh3d};
use bevy_transform::prelude::*;
use wayfare::{Affine3A, Error, GeometryId, TriMesh};

use crate::components::NavGeometry;
use crate::messages::{NavFailed, report};
use crate::navigation::{Navigation, key};
use crate::scenes::SceneMeshes;
use crate::stale::Stale;

#[derive(SystemParam)]
pub struct LevelGeometry<'w, 's> {
    marked: Query<'w, 's, (Entity, &'static NavGeometry)>,
    placed: Query<'w, 's, (&'static GlobalTransform, Option<&'static Mesh3d>)>,
    scenes: Res<'w, SceneMeshes>,
    meshes: Option<Res<'w, Assets<Mesh>>>,
}

pub type PlacedMesh<'a> = Result<(Cow<'a, TriMesh>, Affine3A), Error>;

impl LevelGeometry<'_, '_> {
    /// Returns every entity that may have triangles, in no order.
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.marked.iter().map(|marked| marked.0).chain(self.scenes.areas.keys().copied())
    }

    /// Returns an entity's triangles and transform, or `None` if it has none or its mesh is not loaded.
    pub fn placed_mesh(&self, entity: Entity) -> Option<PlacedMesh<'_>> {
        let (transform, mesh) = self.placed.get(entity).ok()?;
        let area = match self.marked.get(entity) {
            Ok((_, NavGeometry::Triangles(own))) => return Some(Ok((Cow::Borrowed(&**own), transform.affine()))),
            Ok((_, NavGeometry::Mesh(area))) => area,
            Err(_) => self.scenes.areas.get(&entity)?,
        };
        let triangles = convert(self.meshes.as_ref()?.get(mesh?)?);
        Some(triangles.map(|own| (Cow::Owned(own.with_area(*area)), transform.affine())))
    }

    /// Whether a scene is yet to be spawned, or a mesh to be loaded.
    pub fn is_loading(&self) -> bool {
        let is_missing = |mesh: &Mesh3d| self.meshes.as_ref().is_some_and(|meshes| !meshes.contains(mesh));
        let mut used = self.entities().filter_map(|entity| self.placed.get(entity).ok()?.1);
        self.scenes.is_loading || used.any(is_missing)
    }
}

fn convert(mesh: &Mesh) -> Result<TriMesh, Error> {
    let refuse = |cause: &dyn std::fmt::Display| Error::InvalidGeometry(format!("its mesh cannot be read: {cause}"));
    if mesh.try_indices_option().map_err(|error| refuse(&error))?.is_none() {
        // Without indices, Bevy draws each three vertices of a list as a triangle.
        let positions = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).map_err(|error| refuse(&error))?.as_float3();
        let is_list = mesh.primitive_topology() == bevy_mesh::PrimitiveTopology::TriangleList;
        return soup(positions.filter(|_| is_list).ok_or_else(|| refuse(&"it is not a list of triangles"))?);
    }
    let triangles = mesh.triangles().map_err(|error| refuse(&error))?;
    soup(&triangles.flat_map(|triangle| triangle.vertices.map(Into::into)).collect::<Vec<_>>())
}

/// Makes a mesh with a triangle for each three corners. The bake matches vertices by position, so they need not be
/// shared.
fn soup(corners: &[[f32; 3]]) -> Result<TriMesh, Error> {
    TriMesh::new(corners.iter().copied(), (0..corners.len() as u32 / 3).map(|t| [3 * t, 3 * t + 1, 3 * t + 2]))
}

/// Marks the geometry whose mesh has been loaded, edited, swapped or removed.
pub fn notice_meshes(
    events: Option<Res<Messages<AssetEvent<Mesh>>>>,
    mut cursor: Local<MessageCursor<AssetEvent<Mesh>>>,
    (geometry, users): (LevelGeometry, Query<Ref<Mesh3d>>),
    mut removed: RemovedComponents<Mesh3d>,
    mut stale: ResMut<Stale<NavGeometry>>,
) {
    let Some(events) = events else { return };
    let changed = cursor.read(&events).filter_map(|event| match event {
        AssetEvent::Added { id } | AssetEvent::Modified { id } => Some(*id),
        _ => None,
    });
    let changed: std::collections::BTreeSet<_> = changed.collect();
    let is_changed = |mesh: Ref<Mesh3d>| mesh.is_changed() || changed.contains(&mesh.id());
    geometry.entities().filter(|&entity| users.get(entity).is_ok_and(is_changed)).for_each(|entity| stale.mark(entity));
    removed.read().filter(|&entity| geometry.marked.contains(entity)).for_each(|entity| stale.mark(entity));
}

pub fn sync(
    geometry: LevelGeometry,
    mut stale: ResMut<Stale<NavGeometry>>,
    mut navigation: ResMut<Navigation>,
    mut failed: MessageWriter<NavFailed>,
) {
    let Navigation { crowd: Some(crowd), ids, takes_geometry: true, .. } = &mut *navigation else { return };
    if stale.is_empty() {
        return;
    }
    let world = crowd.world_mut();
    for entity in stale.take() {
        let (key, placed_mesh) = (key::<NavGeometry>(entity), geometry.placed_mesh(entity));
        let edited = match (ids.items.get(&key).copied().map(GeometryId::from_bits), placed_mesh) {
            (_, Some(Err(error))) => Err(error),
            (Some(id), Some(Ok((mesh, place)))) => world.set_geometry(id, &mesh, place),
            (None, Some(Ok((mesh, place)))) => {
                world.add_geometry(&mesh, place).map(|id| _ = ids.items.insert(key, id.to_bits()))
            }
            (Some(id), None) => world.remove_geometry(id).map(|()| _ = ids.items.remove(&key)),
            (None, None) => Ok(()),
        };
        report(&mut failed, Some(entity), edited);
    }
    // The crowd's step finishes this publish. If one is under way already, the crowd publishes these edits after it.
    _ = world.publish_in_background();
}
