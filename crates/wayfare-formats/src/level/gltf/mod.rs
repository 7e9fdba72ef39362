//! Reads glTF 2 and GLB: each mesh once, and then a copy of it for every node and instance that shows it.
//!
//! `gltf` and `gltf-json` do not serve: they hold transforms in `f32`, and have no types for Draco or meshopt.

mod accessor;
mod buffers;
mod container;
mod folders;
mod mesh;
mod meshopt;
mod nodes;
mod pose;
mod primitive;
mod requirements;
mod schema;

use std::borrow::Cow;
use std::collections::btree_map::{BTreeMap, Entry};
use std::path::Path;

use super::names::NameTable;
use super::options::ReadOptions;
use super::soup::{TriangleSoup, check_counts};
use crate::error::ParseError;
use crate::limits::MAX_GLTF_POSE_STEPS;
use buffers::Buffers;
use folders::BufferFolders;
use mesh::MeshGeometry;
use nodes::{Instances, MeshNode, SceneNodes};
use pose::Pose;

/// Reads the file at `path`, whose content is `bytes`.
pub(super) fn read(bytes: &[u8], path: &Path, options: &ReadOptions) -> Result<TriangleSoup, ParseError> {
    let folders = BufferFolders::new(path, options.buffer_folder.as_deref())?;
    let (document, binary_chunk) = container::open(bytes)?;
    let buffers = Buffers::new(&document, &folders, binary_chunk);
    let mut soup = TriangleSoup::default();
    let scene = SceneNodes::new(&document, options.gltf_scene.as_deref(), &mut soup.names)?;
    let meshes = read_meshes(&buffers, &scene.mesh_nodes, &mut soup.names)?;
    let mut skins = BTreeMap::new();
    for node in &scene.mesh_nodes {
        let (mesh, at_node) = (&meshes[&node.mesh.0], |cause| format!("node {}: {cause}", node.index));
        let instances = Instances::new(&buffers, node.source).map_err(at_node)?;
        if mesh.triangle_count == 0 || instances.count == 0 {
            continue;
        }
        if let Some(skin) = node.source.skin.filter(|skin| !skins.contains_key(&skin.0)) {
            skins.insert(skin.0, pose::joint_matrices(&buffers, skin, &scene.transforms).map_err(at_node)?);
        }
        let joint_matrices = node.source.skin.map(|skin| skins[&skin.0].as_slice());
        let pose = Pose { targets: &morph_targets(node, mesh), joint_matrices };
        let posed = (!pose.is_neutral()).then(|| mesh.posed(&buffers, pose)).transpose().map_err(at_node)?;
        let (mesh, owners) = (posed.as_ref().unwrap_or(mesh), soup.names.prepend(mesh.name, node.names));
        for instance in 0..instances.count {
            mesh.copy_to(&mut soup, node.transform * instances.transform(instance), owners);
        }
    }
    Ok(soup)
}

/// Reads each mesh that the nodes show, by its index. The copies are counted here, before any is made, so that a file
/// past the limits is refused at once.
fn read_meshes<'a>(
    buffers: &Buffers<'a>,
    nodes: &[MeshNode<'_>],
    table: &mut NameTable,
) -> Result<BTreeMap<usize, MeshGeometry<'a>>, String> {
    let mut meshes = BTreeMap::new();
    let (mut vertices, mut triangles, mut pose_steps) = (0_usize, 0_usize, 0_usize);
    for node in nodes {
        let mesh = match meshes.entry(node.mesh.0) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => unknown.insert(MeshGeometry::read(buffers, node.mesh, table)?),
        };
        let instances =
            Instances::new(buffers, node.source).map_err(|cause| format!("node {}: {cause}", node.index))?;
        vertices = vertices.saturating_add(mesh.vertex_count.saturating_mul(instances.count));
        triangles = triangles.saturating_add(mesh.triangle_count.saturating_mul(instances.count));
        check_counts(vertices, triangles)?;
        let steps_per_vertex = morph_targets(node, mesh).len() + node.source.skin.map_or(0, |_| mesh.joint_set_count);
        pose_steps = pose_steps.saturating_add(mesh.vertex_count.saturating_mul(steps_per_vertex));
        if pose_steps > MAX_GLTF_POSE_STEPS {
            return Err(format!(
                "its morph targets and skins move vertices more than the limit of {MAX_GLTF_POSE_STEPS} times"
            ));
        }
    }
    Ok(meshes)
}

/// A node's own weights replace those of its mesh.
fn morph_targets<'a>(node: &MeshNode<'_>, mesh: &'a MeshGeometry<'_>) -> Cow<'a, [pose::ActiveTarget]> {
    node.source
        .weights
        .as_deref()
        .map_or(Cow::Borrowed(&mesh.default_targets[..]), |own| pose::active_targets(own).into())
}
