//! Walks the tree of nodes to find where the scene's meshes are, and which names they carry.

use glam::{DAffine3, DMat4, DQuat, DVec4};

use super::accessor::AccessorReader;
use super::buffers::Buffers;
use super::schema::{Document, InstanceAttributes, Node, Unsigned, entry};
use crate::level::names::{NameListId, NameTable};

/// A node that shows a mesh.
pub(super) struct MeshNode<'a> {
    pub(super) node: usize,
    pub(super) mesh: Unsigned,
    pub(super) transform: DAffine3,
    /// The names of the node and of those above it.
    pub(super) names: NameListId,
    pub(super) instances: Option<&'a InstanceAttributes>,
}

/// Lists the scene's nodes that have a mesh, depth first in the file's order.
pub(super) fn mesh_nodes<'a>(document: &'a Document, table: &mut NameTable) -> Result<Vec<MeshNode<'a>>, String> {
    let mut waiting: Vec<_> =
        roots(document)?.into_iter().rev().map(|root| (root, DAffine3::IDENTITY, NameListId::default())).collect();
    let (mut seen, mut found) = (vec![false; document.nodes.len()], Vec::new());
    while let Some((index, parent, parent_names)) = waiting.pop() {
        let node = entry(&document.nodes, "node", index)?;
        if std::mem::replace(&mut seen[index.0], true) {
            return Err(format!("node {} has two parents or contains itself", index.0));
        }
        let transform = parent * local_transform(node);
        let names = table.add_before(node.name.as_deref().unwrap_or_default(), parent_names);
        waiting.extend(node.children.iter().rev().map(|&child| (child, transform, names)));
        let instances =
            node.extensions.as_ref().and_then(|extensions| Some(&extensions.instancing.as_ref()?.attributes));
        found.extend(node.mesh.map(|mesh| MeshNode { node: index.0, mesh, transform, names, instances }));
    }
    Ok(found)
}

/// Returns the root nodes of the default scene, or else of the first. Without scenes, every parentless node is one.
fn roots(document: &Document) -> Result<Vec<Unsigned>, String> {
    if !document.scenes.is_empty() {
        return Ok(entry(&document.scenes, "scene", document.scene.unwrap_or_default())?.nodes.clone());
    }
    let mut is_root = vec![true; document.nodes.len()];
    for &child in document.nodes.iter().flat_map(|node| &node.children) {
        entry(&is_root, "node", child)?;
        is_root[child.0] = false;
    }
    Ok((0..is_root.len()).filter(|&node| is_root[node]).map(Unsigned).collect())
}

fn local_transform(node: &Node) -> DAffine3 {
    match node.matrix {
        // Some exporters write an identity matrix beside the real translation, rotation and scale.
        Some(matrix) if matrix != DMat4::IDENTITY.to_cols_array() => {
            DAffine3::from_mat4(DMat4::from_cols_array(&matrix))
        }
        _ => compose(node.translation, node.rotation, node.scale),
    }
}

fn compose(translation: Option<[f64; 3]>, rotation: Option<[f64; 4]>, scale: Option<[f64; 3]>) -> DAffine3 {
    let rotation = rotation.map_or(DVec4::W, |rotation| DVec4::from(rotation).normalize_or(DVec4::W));
    let (scale, translation) = (scale.unwrap_or([1.0; 3]), translation.unwrap_or_default());
    DAffine3::from_scale_rotation_translation(scale.into(), DQuat::from_vec4(rotation), translation.into())
}

/// The copies of a mesh within its node: one, unless the node uses `EXT_mesh_gpu_instancing`.
pub(super) struct Instances<'a> {
    translations: Option<AccessorReader<'a, 3>>,
    rotations: Option<AccessorReader<'a, 4>>,
    scales: Option<AccessorReader<'a, 3>>,
    pub(super) count: usize,
}

impl<'a> Instances<'a> {
    pub(super) fn new(buffers: &'a Buffers<'_>, attributes: Option<&InstanceAttributes>) -> Result<Self, String> {
        let translations =
            attributes.and_then(|a| a.translation).map(|index| AccessorReader::new(buffers, index)).transpose()?;
        let rotations =
            attributes.and_then(|a| a.rotation).map(|index| AccessorReader::new(buffers, index)).transpose()?;
        let scales = attributes.and_then(|a| a.scale).map(|index| AccessorReader::new(buffers, index)).transpose()?;
        let counts = [
            translations.as_ref().map(|v| v.count),
            rotations.as_ref().map(|v| v.count),
            scales.as_ref().map(|v| v.count),
        ];
        let mut counts = counts.into_iter().flatten();
        let count = counts.next().unwrap_or(1);
        if counts.any(|other| other != count) {
            return Err("its instances' translations, rotations and scales differ in number".into());
        }
        Ok(Self { translations, rotations, scales, count })
    }

    pub(super) fn transform(&self, index: usize) -> DAffine3 {
        compose(
            self.translations.as_ref().map(|values| values.get(index)),
            self.rotations.as_ref().map(|values| values.get(index)),
            self.scales.as_ref().map(|values| values.get(index)),
        )
    }
}
